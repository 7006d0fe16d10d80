//! From evidence, settings and decisions to a mark, in exact arithmetic. Nothing here does I/O.

mod by_hand;
mod decide;
mod lateness;
mod mark;
mod parts;
mod running_total;
#[cfg(test)]
mod tests;

pub use decide::{LastShown, decide, unmatched_names};
pub use mark::{grade, mark};
