//! The result for one submission. This is the layout of `results.json`, so names here are promises.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Disclosure, Isolation, Judgement, Mistake, Points, Receipt, Remark, RuleResult, Score, Student,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub problem: String,
    pub submission: String,
    pub isolation: Isolation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
    pub status: Status,
    /// The mark. There is none for held, incomplete or missing work.
    pub score: Option<Score>,
    /// What the checks gave, before rules, lateness and a person's judgement.
    pub provisional_score: Score,
    pub max_score: Score,
    /// The mark before rounding, so that scaling it does not round twice.
    pub exact_score: Option<Points>,
    /// The short reason for the status and the mark. It holds no data of any case.
    pub note: String,
    pub parts: Vec<PartScore>,
    pub rules: Vec<RuleResult>,
    pub cases: Vec<CaseResult>,
    /// What was taken off or put in place of the provisional score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<String>,
    /// Why a person should look. For the instructor only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub review: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<String>,
    /// The compiler's messages, where the build failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_log: Option<String>,
    /// Likely causes of the failures. They hold no data of a secret case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnoses: Vec<Remark>,
    /// The smallest generated input on which the program is wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub smallest_failure: Option<Box<Failure>>,
    /// What the program printed on the first case, where it passed. For the instructor only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_output: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judgement: Option<Judgement>,
    #[serde(default)]
    pub receipt: Receipt,
    pub provenance: Provenance,
    #[serde(default)]
    pub checked: Checked,
}

/// What judging gave. The status and the mark follow from it, and can be worked out again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub status: Status,
    pub reason: String,
    pub points: Points,
    pub max_points: Points,
    /// The cases whose mark depends on how an unclear output is read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unclear: Vec<Arc<str>>,
    /// The points if those outputs are read as right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points_if_accepted: Option<Points>,
    /// Guesses that were made on the student's behalf.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Graded,
    BuildFailed,
    Rejected,
    Missing,
    Held,
    Incomplete,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::BuildFailed => "build-failed",
            Self::Rejected => "rejected",
            Self::Missing => "missing",
            Self::Held => "held",
            Self::Incomplete => "incomplete",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartScore {
    pub name: String,
    pub score: Score,
    pub max_score: Score,
}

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
    /// Kept only for the first case with each of the first few symptoms.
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

/// What produced a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub casegrade: String,
    pub compiler: Option<String>,
    pub problem_hash: String,
    pub submission_hash: Option<String>,
}

impl Grade {
    pub fn passed_cases(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::Passed).count()
    }
}
