//! A grader for programming assignments. The README and `docs/` are its manual.

mod author;
mod batch;
mod build;
mod cache;
mod cli;
mod compare;
mod diagnose;
mod digest;
mod disk;
mod edits;
#[allow(unsafe_code)]
mod exec;
mod file_kinds;
mod fix;
mod history;
mod hunt;
mod intake;
mod judge;
mod load;
mod markers;
mod marks_folder;
mod model;
mod panics;
mod parallel;
mod reading;
mod repair;
mod report;
mod review;
mod rules;
mod scan;
mod score;
mod sheets;
mod solvers;
#[cfg(feature = "parser")]
mod syntax;
mod text;

pub use cli::run;
