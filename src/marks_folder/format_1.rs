//! Reads a folder of format 1, in which `results.json` was the record too.

use std::io::Read;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::record::Record;
use crate::model::{
    CaseResult, Credit, Decisions, Evidence, ExerciseEvidence, Failure, Isolation, MarksRow,
    PartEvidence, PastResult, Points, Policy, Provenance, Receipt, Remark, RuleResult, Score,
    Share, Stage, Standing, Status, Student, UnclearCase, Work,
};
use crate::score::{self, LastShown};

#[derive(Deserialize)]
struct Results {
    format: u32,
    results: Vec<OldResult>,
}

#[derive(Deserialize)]
struct OldResult {
    problem: String,
    submission: String,
    isolation: Isolation,
    student: Option<Student>,
    status: Status,
    score: Option<Score>,
    provisional_score: Score,
    parts: Vec<OldPart>,
    rules: Vec<RuleResult>,
    cases: Vec<CaseResult>,
    #[serde(default)]
    repairs: Vec<String>,
    build_log: Option<String>,
    #[serde(default)]
    diagnoses: Vec<Remark>,
    smallest_failure: Option<Box<Failure>>,
    first_output: Option<String>,
    /// Its `hand_in` is the work that the row was tied to.
    judgement: Option<MarksRow>,
    #[serde(default)]
    receipt: Receipt,
    provenance: Provenance,
    checked: Checked,
}

#[derive(Deserialize)]
struct OldPart {
    name: String,
    score: Score,
    max_score: Score,
}

#[derive(Deserialize)]
struct Checked {
    status: Status,
    reason: String,
    points: Points,
    max_points: Points,
    #[serde(default)]
    unclear: Vec<Arc<str>>,
    points_if_accepted: Option<Points>,
    #[serde(default)]
    doubts: Vec<String>,
}

pub fn read(from: impl Read, policy: &Policy, each: impl Fn(&mut Evidence)) -> Result<Record> {
    let Results { format, results } = serde_json::from_reader(from)?;
    ensure!(
        format == 1,
        "it has format {format}, and this casegrade reads format 1; update casegrade"
    );
    let mut record = Record { policy: policy.clone(), ..Record::default() };
    for mut old in results {
        let standing = Standing {
            status: old.status,
            score: old.score,
            provisional_score: old.provisional_score,
            max_score: old.checked.max_points.round(),
        };
        let (submission, row) = (old.submission.clone(), old.judgement.take());
        let mut evidence = evidence(old);
        each(&mut evidence);
        record
            .decisions
            .extend(row.map(|row| (submission.clone(), decisions(row, &evidence, policy))));
        record.ever_present.insert(submission.clone());
        record.results.insert(submission, PastResult { evidence, standing });
    }
    Ok(record)
}

/// A row that was tied to this work answered all that the work was held or flagged for.
fn decisions(row: MarksRow, evidence: &Evidence, policy: &Policy) -> Decisions {
    let mut decisions = score::decide(&row, None, LastShown::NoRun, (evidence, policy));
    // Format 1 had one label for all that was no program, and none for work that it failed on.
    match evidence.exercises[0].stage {
        Stage::Aborted { .. } if !decisions.work.has_program() => {
            decisions.work = Work::labelled(evidence, "")
        }
        Stage::Rejected { .. } if !decisions.work.has_program() => {
            decisions.work = Work::labelled(evidence, Work::UNUSABLE)
        }
        _ => {}
    }
    decisions.replies.iter_mut().for_each(|reply| reply.work = decisions.work.clone());
    decisions
}

fn evidence(old: OldResult) -> Evidence {
    let (parts, checked) = (parts(&old.parts, &old.checked), old.checked);
    let stage = match checked.status {
        Status::Missing => Stage::Missing,
        Status::Rejected => Stage::Rejected { cause: checked.reason, digest: String::new() },
        Status::BuildFailed => Stage::BuildFailed { log: old.build_log.unwrap_or_default() },
        Status::Incomplete if old.cases.is_empty() => {
            Stage::Aborted { cause: checked.reason, log: old.build_log }
        }
        _ => Stage::Ran,
    };
    let exercise = ExerciseEvidence {
        problem: old.problem,
        isolation: old.isolation,
        stage,
        parts,
        rules: old.rules,
        cases: old.cases,
        manual_parts: Vec::new(),
        shape: None,
        likeness: None,
        unclear: Vec::from_iter(
            checked.unclear.into_iter().map(|name| UnclearCase { name, digest: String::new() }),
        ),
        guesses: checked.doubts,
        outside_causes: Vec::new(),
        repairs: old.repairs,
        diagnoses: old.diagnoses,
        fix: None,
        smallest_failure: old.smallest_failure,
        first_output: old.first_output,
        provenance: old.provenance,
    };
    Evidence {
        student: old.student,
        receipt: old.receipt,
        ..Evidence::of_program(&old.submission, exercise)
    }
}

/// Format 1 kept exact totals, but only rounded parts. These parts add up to those totals again.
fn parts(old: &[OldPart], checked: &Checked) -> Vec<PartEvidence> {
    let mut maxima = Vec::from_iter(old.iter().map(|part| Points::from(part.max_score)));
    let rest = &checked.max_points - &maxima.iter().cloned().sum();
    maxima.iter_mut().max().into_iter().for_each(|largest| *largest = &*largest + &rest);
    let rounded = Vec::from_iter(old.iter().map(|part| Points::from(part.score)));
    let earned = adjusted(rounded, &maxima, &checked.points);
    let accepted = checked.points_if_accepted.as_ref().unwrap_or(&checked.points);
    let if_accepted = adjusted(earned.clone(), &maxima, accepted);
    let part = |(index, part): (usize, &OldPart)| {
        let (max, earned, if_accepted) = (&maxima[index], &earned[index], &if_accepted[index]);
        let unclear = Share {
            unclear: checked.unclear.clone(),
            ..Share::new(if_accepted - earned, Credit::Unclear)
        };
        PartEvidence {
            name: part.name.clone(),
            max_points: max.clone(),
            shares: vec![
                Share::new(earned.clone(), Credit::Full),
                unclear,
                Share::new(max - if_accepted, Credit::Nothing),
            ],
            ..PartEvidence::default()
        }
    };
    old.iter().enumerate().map(part).collect()
}

/// Moves `points` within their maxima until they add up to `total`. Partly earned parts go first,
/// as only they were rounded.
fn adjusted(mut points: Vec<Points>, maxima: &[Points], total: &Points) -> Vec<Points> {
    let mut order = Vec::from_iter(0..points.len());
    order.sort_by_key(|&it| points[it].is_zero() || points[it] == maxima[it]);
    for index in order {
        let rest = total - &points.iter().cloned().sum();
        points[index] = (&points[index] + &rest).min(maxima[index].clone()).max(Points::zero());
    }
    points
}
