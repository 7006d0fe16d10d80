//! What the command line chose for one grading run. `regrade` repeats it.

use std::path::PathBuf;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::{Points, Shard};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The folder of the problem or the assignment. Format 1 did not record it.
    pub cases: Option<PathBuf>,
    /// The one problem in that folder to use.
    pub chosen_problem: Option<String>,
    pub downloads: Vec<PathBuf>,
    pub roster: Option<PathBuf>,
    pub column: Option<String>,
    /// The marks file, where it is not the folder's own.
    pub marks: Option<PathBuf>,
    pub shard: Option<Shard>,
    pub policy: Policy,
    /// The value of `--isolation`.
    pub isolation: Option<String>,
    /// The value of `TZ`, which decides what Gradescope's times mean.
    pub time_zone: Option<String>,
}

impl Settings {
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let Self { cases, downloads, roster, marks, .. } = self;
        cases.iter_mut().chain(downloads).chain(roster).chain(marks)
    }
}

/// The settings that go into a mark.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// Rules that have no effect, as `RULE` or `EXERCISE/RULE`.
    pub waived: Vec<String>,
    /// The best attempt counts, not the latest.
    pub best_attempt: bool,
    pub due: Option<DateTime>,
    pub grace: SignedDuration,
    /// Percent of the maximum, for each day begun.
    pub late_penalty: Points,
}

impl Policy {
    pub fn waives(&self, exercise: &str, rule: &str) -> bool {
        self.waived.iter().any(|name| name == rule || *name == format!("{exercise}/{rule}"))
    }
}
