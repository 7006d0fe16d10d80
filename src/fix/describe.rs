//! Turns a proven draft into the `Fix` that is stored and shown.

use super::draft::Draft;
use super::{distance, panel};
use crate::judge::Judge;
use crate::model::{Cause, Fix, FixedLine, Points, Slip, Verdict};

pub fn describe(judge: &Judge, verdicts: &[Verdict], draft: Draft) -> Fix {
    let (lines, mut causes) = (draft.fixed_lines(), draft.causes);
    for cause in &mut causes {
        let is_fixed =
            |line: &usize| lines.iter().any(|it| it.line == *line && it.file == cause.file);
        cause.lines = cause.lines.iter().copied().filter(is_fixed).collect();
    }
    causes.retain(|it| !it.lines.is_empty());
    causes.sort_by(|one, other| (&one.file, &one.lines).cmp(&(&other.file, &other.lines)));
    let failed = judge
        .cases
        .iter()
        .zip(verdicts)
        .filter(|(it, verdict)| verdict.is_fault() && it.case.disclosure.is_everything());
    let smallest = failed.map(|(it, _)| it).min_by_key(|it| panel::size(it));
    let problem = judge.problem;
    let automatic: Points = problem.parts.iter().map(|part| part.points.clone()).sum();
    let each = problem.fix_deduction.clone().unwrap_or(&automatic / &Points::from(10));
    Fix {
        is_shown: problem.shows_fix && !quotes_a_secret(judge, &lines, &causes),
        deduction: &each * &Points::from(causes.len() as i64),
        smallest_case: smallest.map(|it| it.case.name.to_string()),
        lines,
        causes,
    }
}

/// Only an edit of printed text takes anything from an answer.
fn quotes_a_secret(judge: &Judge, lines: &[FixedLine], causes: &[Cause]) -> bool {
    let open = judge.cases.iter().filter(|it| it.case.disclosure.is_everything());
    let open = Vec::from_iter(
        open.filter_map(|it| Some(distance::start(&it.case.answer.as_ref()?.text()))),
    );
    let is_reworded = |it: &&FixedLine| {
        causes.iter().any(|cause| cause.slip == Slip::Wording && cause.lines.contains(&it.line))
    };
    lines.iter().filter(is_reworded).any(|FixedLine { from, to, .. }| {
        let to = to.replace("\\n", " ").replace("\\t", " ");
        let mut words = to.split(|it: char| !it.is_alphabetic());
        words.any(|word| !from.contains(word) && !open.iter().any(|it| it.contains(word)))
    })
}
