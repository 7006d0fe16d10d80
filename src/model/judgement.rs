//! What a person decided about a submission: one row of the marks file.

use serde::{Deserialize, Serialize};

use super::Points;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Judgement {
    pub deduction: Option<Points>,
    pub decision: Option<Decision>,
    /// Replaces what the checks, the rules and lateness gave.
    #[serde(rename = "override")]
    pub overriding: Option<Points>,
    /// Days added to this student's deadline.
    pub extension: Option<Points>,
    pub comment: Option<String>,
    /// The start of the hash of the submission that was judged.
    pub hand_in: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// Releases held work with the mark that the checks gave.
    Accept,
    Zero,
    Hold,
}

impl Judgement {
    /// Stands in `hand_in` where there was nothing to judge.
    pub const NO_HAND_IN: &str = "none";

    /// Whether it was made about other work than that with this hash. An extension alone is about
    /// the student, not the work.
    pub fn is_stale(&self, hash: Option<&str>) -> bool {
        let Self { deduction, decision, overriding, comment, .. } = self;
        let is_about_work =
            deduction.is_some() || decision.is_some() || overriding.is_some() || comment.is_some();
        let is_other = |judged: &String| !hash.unwrap_or(Self::NO_HAND_IN).starts_with(judged);
        is_about_work && self.hand_in.as_ref().is_some_and(is_other)
    }
}
