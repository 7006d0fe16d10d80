//! From judged cases to a mark, in exact arithmetic. Nothing here does I/O.

mod lateness;
mod parts;
mod settle;

pub use parts::{points_if_accepted, skip_unmet_prerequisites, tally};
pub use settle::{bind_judgement, if_accepted, settle};
