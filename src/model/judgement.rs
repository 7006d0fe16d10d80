//! What a person decided about a submission: one row of the marks file.

use serde::{Deserialize, Serialize};

use super::Points;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Judgement {
    pub deduction: Option<Points>,
    pub decision: Option<Decision>,
    /// Replaces the mark, whatever else holds.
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
