//! Rules about a submission's source and the way it was handed in.

use serde::{Deserialize, Serialize};

use super::Points;

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub kind: RuleKind,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum RuleKind {
    /// With `touching`, a recursive function or something it calls must use that literal.
    Recursion {
        touching: Option<String>,
    },
    NoGlobals,
    NoClass,
    Require(Features),
    Ban(Features),
    /// Decided by running the program, in `judge`.
    ExtraInput,
    ArchiveName(String),
    FileNames(Vec<String>),
    /// Patterns for the name of a file or folder, such as `.git` or `*history*`.
    WorkHistory(Vec<String>),
}

#[derive(Clone, Debug, Default)]
pub struct Features {
    pub calls: Vec<String>,
    pub headers: Vec<String>,
    pub constructs: Vec<String>,
}

/// What a broken rule does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Flag,
    Deduct(Points),
    Hold,
    Zero,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleResult {
    pub name: String,
    pub outcome: RuleOutcome,
    pub action: Action,
    /// Why it is broken or undetermined.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleOutcome {
    Met,
    Broken,
    Undetermined,
}

impl RuleOutcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Broken => "broken",
            Self::Undetermined => "undetermined",
        }
    }
}

/// Something to say about a submission, with its place in the source where it has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    /// From 1.
    pub line: usize,
}

impl std::fmt::Display for Remark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(Place { file, line }) = &self.place {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(&self.message)
    }
}
