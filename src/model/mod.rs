//! Plain types that every other module shares. Nothing here does I/O.

mod check;
mod execution;
mod finding;
mod grade;
mod judgement;
mod limits;
mod points;
mod problem;
mod program;
mod rule;
mod submission;

pub use check::*;
pub use execution::*;
pub use finding::*;
pub use grade::*;
pub use judgement::*;
pub use limits::*;
pub use points::*;
pub use problem::*;
pub use program::*;
pub use rule::*;
pub use submission::*;
