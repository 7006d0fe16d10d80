//! Which function leads to which. Functions are known by their index.

/// The functions that a call may run, each with how sure that is.
pub type Targets = Vec<(usize, CallCertainty)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CallCertainty {
    /// One of several readings.
    Possible,
    /// Handed to other code or overriding: surely in use, but perhaps not called from here.
    Indirect,
    Sure,
}

pub struct CallGraph {
    onward: Vec<Targets>,
    roots: Targets,
}

impl CallGraph {
    pub fn new(functions: usize) -> Self {
        Self { onward: vec![Vec::new(); functions], roots: Vec::new() }
    }

    /// Without `from`, the call is made from outside every function.
    pub fn add(&mut self, from: Option<usize>, to: usize, link: CallCertainty) {
        from.map_or(&mut self.roots, |from| &mut self.onward[from]).push((to, link));
    }

    /// For each function, whether the program reaches it by links at least as sure as `least`.
    pub fn in_use(&self, least: CallCertainty) -> Vec<bool> {
        self.reached(self.roots.iter().filter(|root| root.1 >= least).map(|root| root.0), least)
    }

    /// The same, from the functions in `start`, which count as reached.
    pub fn reached(
        &self,
        start: impl IntoIterator<Item = usize>,
        least: CallCertainty,
    ) -> Vec<bool> {
        let mut is_reached = vec![false; self.onward.len()];
        let mut pending: Vec<_> = start.into_iter().collect();
        while let Some(function) = pending.pop() {
            if !std::mem::replace(&mut is_reached[function], true) {
                pending.extend(self.callees(function, least));
            }
        }
        is_reached
    }

    fn callees(&self, function: usize, least: CallCertainty) -> impl Iterator<Item = usize> {
        self.onward[function].iter().filter(move |call| call.1 >= least).map(|call| call.0)
    }

    /// The functions that can lead back to themselves.
    pub fn recursive(&self, least: CallCertainty) -> Vec<usize> {
        let returns =
            |&function: &usize| self.reached(self.callees(function, least), least)[function];
        (0..self.onward.len()).filter(returns).collect()
    }
}
