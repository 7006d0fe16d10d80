//! Groups the programs of one exercise by their shape.

use std::collections::HashMap;

/// A group of this size counts in any class.
const ALWAYS_RARE: usize = 4;
/// A larger group counts if it is at most one in so many of the class.
const ONE_IN: usize = 20;

/// The groups that share a shape, by their first index. A shape that is common here is left out.
pub fn copies(shapes: &[Option<&str>]) -> Vec<Vec<usize>> {
    let mut groups = HashMap::<&str, Vec<usize>>::new();
    for (index, shape) in shapes.iter().enumerate() {
        if let Some(shape) = shape {
            groups.entry(shape).or_default().push(index);
        }
    }
    let sizes = 2..=ALWAYS_RARE.max(shapes.len() / ONE_IN);
    let mut groups: Vec<_> = groups.into_values().filter(|it| sizes.contains(&it.len())).collect();
    groups.sort();
    groups
}
