//! One input with its answer.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::{File, Points, RunKind};

/// All that a run is given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub kind: RunKind,
    /// For a call, its text.
    pub stdin: Vec<u8>,
    pub files: Vec<File>,
    pub args: Vec<String>,
}

/// All that a run should produce.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// Shared with the checks, since it can be very large.
    pub stdout: Arc<Vec<u8>>,
    pub files: BTreeMap<String, Vec<u8>>,
    /// In a dialogue, `stdout` cut at each line of the input: the opening, then each line's reply.
    pub replies: Vec<String>,
    /// What a call returns, or `raises` and its exception.
    pub value: Option<String>,
}

impl Input {
    /// Of the file that holds it.
    pub fn extension(&self) -> &'static str {
        if self.kind == RunKind::Call { "call" } else { "in" }
    }
}

impl Answer {
    /// As `NAME.ans` holds it: a call's value is its first line.
    pub fn text(&self) -> Vec<u8> {
        let value = self.value.iter().flat_map(|value| value.bytes().chain(*b"\n"));
        value.chain(self.stdout.iter().copied()).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: Arc<str>,
    pub input: Input,
    /// Absent until the case is blessed.
    pub answer: Option<Answer>,
    /// Where the expected output is, or belongs.
    pub answer_path: PathBuf,
    pub weight: Points,
    /// The score that a checker gives to a fully right output.
    pub full_score: Points,
    pub may_exceed_full_score: bool,
    pub hints: Vec<String>,
    /// A non-zero exit status is no fault.
    pub any_exit: bool,
    pub disclosure: Disclosure,
    pub checker_args: Vec<String>,
}

impl Case {
    pub fn new(name: &str, input: Input, answer: Option<Answer>) -> Self {
        Self {
            name: name.into(),
            input,
            answer,
            answer_path: PathBuf::new(),
            weight: Points::from(1),
            full_score: Points::from(1),
            may_exceed_full_score: false,
            hints: Vec::new(),
            any_exit: false,
            disclosure: if is_secret(name) { Disclosure::Verdict } else { Disclosure::Everything },
            checker_args: Vec::new(),
        }
    }

    /// The folder of the files that the program should write.
    pub fn expected_folder(&self) -> PathBuf {
        self.answer_path.with_extension("expected")
    }
}

/// Whether a case of this name lies in a folder called `secret`, at any depth.
pub fn is_secret(case_name: &str) -> bool {
    case_name.rsplit('/').skip(1).any(|folder| folder.eq_ignore_ascii_case("secret"))
}

/// Whether students must not be given the case itself.
pub fn is_withheld(case_name: &str, disclosure: Disclosure) -> bool {
    is_secret(case_name) || !disclosure.is_everything()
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

/// Picks cases by name, by a folder above them, or with `*` and `?`.
#[derive(Clone, Debug)]
pub struct Selector(Vec<WildMatch>);

impl Selector {
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut matchers = Vec::new();
        for pattern in patterns {
            let pattern = pattern.as_ref().trim_end_matches('/');
            matchers.extend([WildMatch::new(pattern), WildMatch::new(&format!("{pattern}/*"))]);
        }
        Self(matchers)
    }

    pub fn matches(&self, case_name: &str) -> bool {
        self.0.iter().any(|matcher| matcher.matches(case_name))
    }
}
