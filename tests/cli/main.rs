//! casegrade as its users meet it: the real binary, real compilers, one topic a file.

#![cfg(unix)]

mod assignments;
mod audit;
mod blessing;
mod bounds;
mod classroom;
mod comparing;
mod decisions;
mod diagnosis;
mod dialogue;
mod downloads;
mod hand_ins;
mod hunt;
mod isolation;
mod isolation_leftovers;
mod isolation_ordinary;
mod isolation_support;
mod kattis;
mod languages;
mod limits;
mod lms_variants;
mod marks_file;
mod meaning;
mod new;
mod outside;
mod outside_faults;
mod pack;
mod problems;
mod regrading;
mod repairs;
mod reports;
mod rosters;
mod rubrics;
mod rules;
mod secrets;
mod shards;
mod shortcuts;
mod solvers;
mod stored;
mod support;
mod testing;
mod typing;
mod wordings;
mod workbooks;
