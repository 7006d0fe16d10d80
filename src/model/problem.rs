//! An assignment: its cases, and how they are marked.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Check, File, Limits, Points, Rule};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    /// As the user named it.
    pub folder: PathBuf,
    pub reference: Option<Reference>,
    /// A C or C++ solution for `audit` to plant bugs in.
    pub model: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub input_validator: Option<PathBuf>,
    pub limits: Limits,
    /// In natural order.
    pub cases: Vec<Case>,
    pub checks: Vec<Check>,
    pub parts: Vec<Part>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reference {
    Builtin(Solver),
    Source(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    Go,
    NInARow,
}

impl Solver {
    pub const ALL: [Self; 2] = [Self::Go, Self::NInARow];

    pub fn name(self) -> &'static str {
        match self {
            Self::Go => "go",
            Self::NInARow => "n-in-a-row",
        }
    }
}

/// All that a run is given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub stdin: Vec<u8>,
    pub files: Vec<File>,
    pub args: Vec<String>,
}

/// All that a run should produce.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    pub stdout: Vec<u8>,
    pub files: BTreeMap<String, Vec<u8>>,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: Input,
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub points: Points,
}

/// How much of a failed case its student is shown. Each level includes those before it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Disclosure {
    /// The case's name and verdict.
    Verdict,
    /// Which checks failed, and the hints.
    Hint,
    /// The input.
    Input,
    /// The expected and the actual output.
    #[default]
    Everything,
}

impl Disclosure {
    pub fn is_everything(&self) -> bool {
        *self == Self::Everything
    }
}
