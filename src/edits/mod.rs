//! Small edits of a source: the bugs that `audit` plants, and the candidates for a fix. Pure.

mod revision;
#[cfg_attr(not(feature = "parser"), path = "without_parser.rs")]
mod source;
#[cfg(all(test, feature = "parser"))]
mod tests;

use std::ops::Range;

pub use revision::Revision;
pub use source::{Source, mutants};

use crate::model::Slip;

/// A source file with one small bug planted in it.
#[derive(Clone, Debug)]
pub struct Mutant {
    /// From 1.
    pub line: usize,
    pub description: String,
    pub source: Vec<u8>,
}

/// One change, in one place or the same in several.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub slip: Slip,
    /// In the order of the text. Each covers all the code whose meaning it changes.
    pub splices: Vec<Splice>,
    /// Lower for the slips that beginners make more often. At 0 the output or the source shows it.
    pub rarity: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Splice {
    pub bytes: Range<usize>,
    pub text: String,
}

/// What a program printed on a failed case, and what it should have.
#[cfg_attr(not(feature = "parser"), expect(dead_code))]
pub struct Mismatch {
    pub printed: String,
    pub expected: String,
}

/// What the cases tell about the text to print.
#[derive(Default)]
#[cfg_attr(not(feature = "parser"), expect(dead_code))]
pub struct Outputs {
    pub mismatches: Vec<Mismatch>,
    /// The starts of the cases' answers, each once.
    pub answers: Vec<String>,
}

/// The variable that tells a shared build which of its edits to make. They count from 1.
pub const SWITCH: &str = "CASEGRADE_EDIT";
/// In a shared build, the compiler finds the code of an edit from its number times this line on.
pub const LINES_PER_EDIT: usize = 100_000;
