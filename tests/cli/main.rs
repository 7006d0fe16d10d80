//! casegrade as its users meet it: the real binary, real compilers, one topic a file.

#![cfg(unix)]

mod audit;
mod classroom;
mod downloads;
mod hand_ins;
mod hunt;
mod marks_file;
mod outside;
mod regrading;
mod rosters;
mod solvers;
mod support;
