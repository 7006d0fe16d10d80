//! casegrade as its users meet it: the real binary, real compilers, one topic a file.

#![cfg(unix)]

mod classroom;
mod downloads;
mod hand_ins;
mod marks_file;
mod regrading;
mod rosters;
mod support;
