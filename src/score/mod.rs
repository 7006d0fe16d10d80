//! From judged cases to a mark, in exact arithmetic. Nothing here does I/O.

mod lateness;
mod parts;
mod settle;

pub use parts::{skip_unmet_prerequisites, tally};
pub use settle::{bind_judgement, settle};
