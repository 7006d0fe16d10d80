//! A judged case, before it is scored.

use serde::{Deserialize, Serialize};

use super::{CaseResult, Points};

#[derive(Clone, Debug)]
pub struct JudgedCase {
    pub result: CaseResult,
    /// One for each part of the problem.
    pub credits: Vec<Credit>,
    /// What the program printed, kept only for a first case that passed.
    pub output: Option<String>,
    /// The limit at which its run was ended.
    pub exceeded: Option<super::Resource>,
    /// The standard error of a run that failed, which its `Failure` holds only the start of.
    pub stderr: Vec<u8>,
    /// The program read the Enter that followed its typed input.
    pub has_paused: bool,
    /// What may have failed it, other than a mistake of the student's.
    pub outside_cause: Option<String>,
}

impl JudgedCase {
    /// Higher for a better result.
    pub fn merit(&self) -> (usize, usize) {
        (self.result.verdict.merit(), self.credits.iter().filter(|it| **it == Credit::Full).count())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Credit {
    /// The case has nothing to say about the part.
    NotCounted,
    Full,
    /// From a checker's score: the share of the case that was earned.
    Partial(Points),
    Nothing,
    /// Nothing for now; a person must decide.
    Unclear,
}
