//! Grades in every form that people and programs read, one file per format. All prose about a mark
//! is made here.
//!
//! Nothing here reads a clock, so the same grades always give the same bytes.

mod alike;
pub mod changes;
pub mod checklist;
mod common_cause;
mod disclosure;
pub mod feedback;
pub mod findings;
pub mod fix;
pub mod github;
pub mod gradebook;
pub mod gradescope;
mod highlight;
mod holds;
pub mod html;
pub mod json;
pub mod junit;
pub mod line_notes;
pub mod listing;
pub mod notes;
mod plain;
mod problem_mark;
pub mod reasons;
#[cfg(test)]
mod specimens;
pub mod sum;
pub mod terminal;
mod view;
pub mod words;

pub use common_cause::common_causes;
pub use view::{Audience, StudentView, View};
