//! Groups the programs of one exercise by their shape.

use std::collections::HashMap;

use crate::model::Shape;

/// A group of this size counts in any class.
const ALWAYS_RARE: usize = 4;
/// Nobody writes the same program of so many tokens by chance.
const LONG: usize = 400;
/// More students than this with one long program have had it from the course.
const RARE_IF_LONG: usize = 20;
/// A larger group counts if it is at most one in so many of the class.
const ONE_IN: usize = 20;

/// The groups that share a shape, by their first index. A shape that is common here is left out.
pub fn copies(shapes: &[Option<&Shape>]) -> Vec<Vec<usize>> {
    let mut groups = HashMap::<&str, Vec<usize>>::new();
    for (index, shape) in shapes.iter().enumerate() {
        if let Some(shape) = shape {
            groups.entry(&shape.digest).or_default().push(index);
        }
    }
    let is_rare = |group: &Vec<usize>| {
        let is_long = shapes[group[0]].is_some_and(|shape| shape.tokens >= LONG);
        let most = if is_long { RARE_IF_LONG } else { ALWAYS_RARE };
        (2..=most.max(shapes.len() / ONE_IN)).contains(&group.len())
    };
    let mut groups = Vec::from_iter(groups.into_values().filter(is_rare));
    groups.sort();
    groups
}
