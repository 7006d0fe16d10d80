//! How one case ended, and what is kept of a failed run.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Disclosure, Mistake};

/// The symptom of a case that `test` did not wait for.
pub const STOPPED_EARLY: &str = "not run, after the time-outs above";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: Arc<str>,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Disclosure::is_everything")]
    pub disclosure: Disclosure,
    /// The way it failed, in words with no data of the case, such as "Liberties: too high".
    /// Cases and submissions with the same symptom failed alike.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symptom: Option<Arc<str>>,
    /// Kept for unclear outputs, and for the first case with each of the first few symptoms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<Failure>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    WrongOutput,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    DiskLimit,
    ProcessLimit,
    Skipped,
    Crashed,
    BadExit,
    Unclear,
    GraderError,
}

impl Verdict {
    /// Whether the program ran, and surely failed.
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped | Self::Unclear | Self::GraderError)
    }

    /// The same, or else we could not tell.
    pub fn may_be_fault(self) -> bool {
        self.is_fault() || self == Self::GraderError
    }

    /// Higher for a run that got further. One that we could not judge may have been right.
    pub fn merit(self) -> usize {
        match self {
            Self::Passed => 4,
            Self::Unclear => 3,
            Self::GraderError => 2,
            Self::WrongOutput => 1,
            _ => 0,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::WrongOutput => "wrong-output",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::DiskLimit => "disk-limit",
            Self::ProcessLimit => "process-limit",
            Self::Skipped => "skipped",
            Self::Crashed => "crashed",
            Self::BadExit => "bad-exit",
            Self::Unclear => "unclear",
            Self::GraderError => "grader-error",
        }
    }
}

/// All that is shown of a failed run. The texts are cut short and safe to print on a terminal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// How the run ended, where that is the fault: "crashed with a segmentation fault".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<String>,
    pub mistakes: Vec<Mistake>,
    pub hints: Vec<String>,
    pub args: Vec<String>,
    pub stdin: String,
    pub files: BTreeMap<String, String>,
    pub stdout: String,
    pub stderr: String,
    /// Output and input in the order in which they came, where that was recorded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transcript: Vec<Turn>,
    /// What a Kattis validator wrote for the judges alone.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub judge_message: String,
    /// The input is an interactor's, which the program never saw.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_input_for_judges: bool,
}

/// The names of the checks that a call and a test bring with them.
pub const VALUE_CHECK: &str = "Call";
pub const TEST_CHECK: &str = "Test";
/// The sort of their mistake where the student's code was never reached.
pub const NOT_RUN: &str = "cannot be run";
pub const FILE_NOT_RUN: &str = "its file cannot be loaded";

impl Failure {
    /// A call or a test need not print anything.
    pub fn is_about_output(&self) -> bool {
        self.mistakes.iter().all(|it| ![VALUE_CHECK, TEST_CHECK].contains(&&*it.check))
    }

    /// The last line of standard error that is not indented, which is where a traceback names its error.
    pub fn last_complaint(&self) -> Option<&str> {
        self.stderr.lines().rfind(|line| !line.starts_with([' ', '\\']))
    }
}

/// A stretch of a transcript. It keeps its line ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub is_input: bool,
    pub text: String,
}

impl CaseResult {
    /// `test` stopped before it, so nothing is known of it.
    pub fn is_left_out(&self) -> bool {
        self.symptom.as_deref() == Some(STOPPED_EARLY)
    }
}

pub fn count_passed(cases: &[CaseResult]) -> usize {
    cases.iter().filter(|case| case.verdict == Verdict::Passed).count()
}
