//! The instructor's choices for one grading run.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::Points;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// Names of rules that have no effect.
    pub waived: Vec<String>,
    /// The best attempt counts, not the latest.
    pub best_attempt: bool,
    pub due: Option<DateTime>,
    pub grace: SignedDuration,
    /// Percent of the maximum, for each day begun.
    pub late_penalty: Points,
}
