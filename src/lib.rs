//! A grader for programming assignments. The README and `docs/` are its manual.

mod build;
mod cache;
mod compare;
mod diagnose;
mod digest;
mod disk;
#[allow(unsafe_code)]
mod exec;
mod intake;
mod judge;
mod load;
mod model;
mod report;
mod rules;
mod sheets;
mod solvers;
mod text;
