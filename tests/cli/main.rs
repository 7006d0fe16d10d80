//! casegrade as its users meet it: the real binary, real compilers, one topic a file.

#![cfg(unix)]

mod support;
