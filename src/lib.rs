//! A grader for programming assignments. The README and `docs/` are its manual.

mod compare;
mod diagnose;
mod disk;
#[allow(unsafe_code)]
mod exec;
mod intake;
mod model;
mod report;
mod rules;
mod sheets;
mod solvers;
mod text;
