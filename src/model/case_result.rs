//! How one case ended, and what is kept of a failed run.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Disclosure, Mistake};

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
}

pub fn count_passed(cases: &[CaseResult]) -> usize {
    cases.iter().filter(|case| case.verdict == Verdict::Passed).count()
}
