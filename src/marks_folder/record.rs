//! `record.jsonl`: the evidence and the decisions of the last run, from which its marks follow.
//!
//! The first line has the format, the policy, the groups that were decided and the markers' steps.
//! Each further line is one student.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::{BufRead, Write};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::groups::Groups;
use super::manifest::FORMAT;
use crate::markers::StepIds;
use crate::model::{Decisions, Evidence, Grade, PastResult, Policy, Stage, Standing};

#[derive(Default)]
pub struct Record {
    pub policy: Policy,
    /// By submission.
    pub results: HashMap<String, PastResult>,
    /// By submission. They are kept while a student is absent, for the day that the work is back.
    pub decisions: BTreeMap<String, Decisions>,
    /// The decisions of rows that the last run did not find. Such a row is no new one when it is back.
    pub dormant: BTreeMap<String, Decisions>,
    /// Every submission that a run has had, so that its row never passes to a namesake.
    pub ever_present: BTreeSet<String>,
    pub groups: Groups,
    /// The markers' steps that the marks rest on.
    pub steps: StepIds,
}

#[derive(Serialize, Deserialize)]
struct FirstLine {
    format: u32,
    #[serde(default)]
    policy: Policy,
    /// So that a file that was cut short is noticed.
    #[serde(default)]
    students: usize,
    #[serde(default, skip_serializing_if = "Groups::is_empty")]
    groups: Groups,
    #[serde(default, skip_serializing_if = "StepIds::is_empty")]
    steps: StepIds,
}

#[derive(Serialize, Deserialize)]
struct StudentLine<'a> {
    submission: Cow<'a, str>,
    standing: Option<Standing>,
    decisions: Option<Cow<'a, Decisions>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dormant: Option<Cow<'a, Decisions>>,
    /// None for a student who is absent.
    evidence: Option<Cow<'a, Evidence>>,
}

impl Record {
    /// `each` may drop what the caller has no use for, before the next student is read.
    pub fn read(from: impl BufRead, each: impl Fn(&mut Evidence)) -> Result<Self> {
        let mut lines = from.lines();
        let first: FirstLine = serde_json::from_str(&lines.next().context("it is empty")??)?;
        ensure!(
            first.format <= FORMAT,
            "it has format {}, and this casegrade reads format {FORMAT}; update casegrade",
            first.format
        );
        let (mut record, mut count) = (
            Self {
                policy: first.policy,
                groups: first.groups,
                steps: first.steps,
                ..Self::default()
            },
            0,
        );
        for line in lines {
            count += 1;
            let StudentLine { submission, standing, decisions, dormant, evidence } =
                serde_json::from_str(&line?).with_context(|| format!("line {}", count + 1))?;
            record.ever_present.insert(submission.to_string());
            record.decisions.extend(decisions.map(|it| (submission.to_string(), it.into_owned())));
            record.dormant.extend(dormant.map(|it| (submission.to_string(), it.into_owned())));
            if let (Some(mut evidence), Some(standing)) = (evidence.map(Cow::into_owned), standing)
            {
                each(&mut evidence);
                record.results.insert(submission.into_owned(), PastResult { evidence, standing });
            }
        }
        ensure!(count == first.students, "it is cut short");
        Ok(record)
    }

    pub fn has_work(&self, submission: &str, hash: &str) -> bool {
        let mut exercises =
            self.results.get(submission).into_iter().flat_map(|it| &it.evidence.exercises);
        exercises.any(|it| it.provenance.submission_hash.as_deref() == Some(hash))
    }

    /// What the student's row was last tied to.
    pub fn last_decisions(&self, submission: &str) -> Option<&Decisions> {
        self.decisions.get(submission).filter(|it| it.has_row()).or(self.dormant.get(submission))
    }

    /// Writes the record that follows this one. `emptied` are the submissions whose row is blank.
    pub fn write_next(
        &self,
        grades: &[Grade],
        policy: &Policy,
        emptied: &HashSet<String>,
        groups: &Groups,
        steps: StepIds,
        mut out: impl Write,
    ) -> Result<()> {
        let present = HashSet::<_>::from_iter(grades.iter().map(|it| &it.evidence.submission));
        let absent = self.ever_present.iter().filter(|submission| !present.contains(submission));
        let absent = Vec::from_iter(absent.map(|submission| StudentLine {
            submission: submission.into(),
            standing: None,
            decisions: self.decisions.get(submission).map(Cow::Borrowed),
            dormant: self.dormant.get(submission).map(Cow::Borrowed),
            evidence: None,
        }));
        let first = FirstLine {
            format: FORMAT,
            policy: policy.clone(),
            students: grades.len() + absent.len(),
            groups: groups.clone(),
            steps,
        };
        writeln!(out, "{}", serde_json::to_string(&first)?)?;
        let lines = grades.iter().map(|Grade { evidence, decisions, mark, .. }| StudentLine {
            submission: (&evidence.submission).into(),
            standing: Some(mark.standing()),
            decisions: decisions.as_ref().map(Cow::Borrowed),
            dormant: self
                .last_decisions(&evidence.submission)
                .filter(|_| {
                    !decisions.as_ref().is_some_and(Decisions::has_row)
                        && !emptied.contains(&evidence.submission)
                })
                .map(Cow::Borrowed),
            evidence: Some(Cow::Borrowed(evidence)),
        });
        for line in lines.chain(absent) {
            writeln!(out, "{}", serde_json::to_string(&line)?)?;
        }
        Ok(())
    }
}

/// Drops the kept runs and logs, which are large and play no part in a mark.
pub fn drop_details(evidence: &mut Evidence) {
    for exercise in &mut evidence.exercises {
        (exercise.smallest_failure, exercise.first_output) = (None, None);
        if let Stage::BuildFailed { log } | Stage::BuildStopped { log, .. } = &mut exercise.stage {
            *log = String::new();
        }
        for case in &mut exercise.cases {
            (case.symptom, case.failure) = (None, None);
        }
    }
}
