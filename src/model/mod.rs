//! Plain types that every other module shares. Nothing here does I/O.

mod building;
mod case;
mod check;
mod execution;
mod finding;
mod grade;
mod judgement;
mod limits;
mod outcome;
mod points;
mod policy;
mod problem;
mod program;
mod rule;
mod sample;
mod submission;

pub use building::*;
pub use case::*;
pub use check::*;
pub use execution::*;
pub use finding::*;
pub use grade::*;
pub use judgement::*;
pub use limits::*;
pub use outcome::*;
pub use points::*;
pub use policy::*;
pub use problem::*;
pub use program::*;
pub use rule::*;
pub use sample::*;
pub use submission::*;
