//! From evidence, settings and decisions to a mark, in exact arithmetic. Nothing here does I/O.

mod decide;
mod lateness;
mod mark;
mod parts;
#[cfg(test)]
mod tests;

pub use decide::{LastShown, decide, unmatched_names};
pub use mark::grade;
