//! The ways in which the items of a sequence can lie among the other numbers of an output.

use crate::compare::meaning::printout::Printout;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    All,
    /// `Term 1: 0`
    LastOfLine,
    /// `6 is even`
    FirstOfLine,
    /// `6 -> 3`, then `3 -> 10`: the first number of all, and the last of each line.
    Chain,
    /// One in so many, from a start: `F(1) = 1, F(2) = 1`.
    Every(usize, usize),
}

impl View {
    pub const ALL: [Self; 9] = [
        Self::All,
        Self::LastOfLine,
        Self::FirstOfLine,
        Self::Chain,
        Self::Every(2, 0),
        Self::Every(2, 1),
        Self::Every(3, 0),
        Self::Every(3, 1),
        Self::Every(3, 2),
    ];

    /// `words` says that they count as well as numbers.
    pub fn pick(self, printout: &Printout, words: bool) -> Vec<usize> {
        let all = (0..printout.pieces.len()).filter(|&at| {
            printout.pieces[at].is_number() || (words && !printout.continues_word(at))
        });
        let all = Vec::from_iter(all);
        let lines = || all.chunk_by(|&a, &b| printout.pieces[a].line == printout.pieces[b].line);
        match self {
            Self::All => all,
            Self::LastOfLine => lines().map(|line| line[line.len() - 1]).collect(),
            Self::FirstOfLine => lines().map(|line| line[0]).collect(),
            Self::Chain => {
                let mut picked: Vec<usize> = Vec::new();
                for line in lines() {
                    let (first, last) = (line[0], line[line.len() - 1]);
                    let repeats = |&before: &usize| {
                        printout.pieces[before].text == printout.pieces[first].text
                    };
                    picked.extend(
                        (first != last && !picked.last().is_some_and(repeats)).then_some(first),
                    );
                    picked.push(last);
                }
                picked
            }
            Self::Every(step, start) => all.into_iter().skip(start).step_by(step).collect(),
        }
    }
}
