//! A sample submission, with the result that it must get.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::{Score, Status, Verdict};

#[derive(Clone, Debug)]
pub struct Sample {
    pub name: String,
    pub path: PathBuf,
    /// `None` in a Kattis folder whose name promises nothing.
    pub expectation: Option<Expectation>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    pub status: Option<Status>,
    pub score: Option<Score>,
    pub parts: BTreeMap<String, Score>,
    /// The exact set of its cases' verdicts.
    pub verdicts: Option<Vec<Verdict>>,
    /// The exact set of its broken rules.
    pub broken: Option<Vec<String>>,
    /// Some case has one of these verdicts.
    #[serde(skip)]
    pub some_of: Vec<Verdict>,
    /// No case has one of these verdicts.
    #[serde(skip)]
    pub none_of: Vec<Verdict>,
    /// It gets some of the points, but not all.
    #[serde(skip)]
    pub partial: bool,
}
