//! Grades in every form that people and programs read, one file per format.
//!
//! Nothing here reads a clock, so the same grades always give the same bytes.

pub mod checklist;
pub mod feedback;
mod findings;
pub mod github;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
mod plain;
mod redact;
#[cfg(test)]
mod specimens;
pub mod terminal;
mod words;

pub use redact::{StudentView, for_student};
