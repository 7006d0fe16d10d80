//! Turns a proven draft into the `Fix` that is stored and shown.

use super::draft::Draft;
use super::panel;
use crate::judge::Judge;
use crate::model::{Answer, Case, Fix, FixedLine, Points, Verdict};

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
    // An edit that only secret cases need would tell what they hold.
    let is_seen_to_fail = smallest.is_some() || !verdicts.iter().any(|it| it.is_fault());
    let problem = judge.problem;
    let automatic: Points = problem.parts.iter().map(|part| part.points.clone()).sum();
    let each = problem.fix_deduction.clone().unwrap_or(&automatic / &Points::from(10));
    Fix {
        is_shown: problem.shows_fix && is_seen_to_fail && !quotes_a_secret(judge, &lines),
        deduction: &each * &Points::from(causes.len() as i64),
        rests_on_samples: problem.is_kit,
        smallest_case: smallest.map(|it| it.case.name.to_string()),
        lines,
        causes,
    }
}

/// Whether an edit brings in a word or a number that stands in a secret case, and in no other.
fn quotes_a_secret(judge: &Judge, lines: &[FixedLine]) -> bool {
    let has = |is_open: bool, word: &str| {
        let mut cases = judge
            .cases
            .iter()
            .map(|it| it.case)
            .filter(|it| it.disclosure.is_everything() == is_open);
        cases.any(|Case { input, answer, .. }| {
            let files = input.files.iter().map(|file| &file.bytes[..]);
            let answer = answer.as_ref().map(Answer::text).unwrap_or_default();
            let mut texts = files
                .chain(input.args.iter().map(String::as_bytes))
                .chain([&input.stdin[..], &answer]);
            texts.any(|text| memchr::memmem::find(text, word.as_bytes()).is_some())
        })
    };
    lines.iter().any(|FixedLine { from, to, .. }| {
        let to = to.replace("\\n", " ").replace("\\t", " ");
        let drawings = to.split(['"', '\'']).filter(|it| !it.contains(char::is_alphanumeric));
        let words = to.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.starts_with('0'));
        let mut new = words.chain(drawings).filter(|it| it.trim().len() > 1 && !from.contains(it));
        new.any(|word| has(false, word) && !has(true, word))
    })
}
