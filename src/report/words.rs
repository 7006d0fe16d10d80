//! Wording and small look-ups that several formats share.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use askama::filters::{Html, escape};

use crate::model::{
    Action, CaseResult, Grade, PartScore, RuleOutcome, RuleResult, Status, Verdict,
};
use crate::text::printable;

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "Passed",
        Verdict::WrongOutput => "Wrong output",
        Verdict::TimeLimit => "Took too long",
        Verdict::MemoryLimit => "Used too much memory",
        Verdict::OutputLimit => "Printed too much",
        Verdict::DiskLimit => "Wrote too much to disk",
        Verdict::ProcessLimit => "Started too many processes",
        Verdict::Skipped => "Not run",
        Verdict::Crashed => "Crashed",
        Verdict::BadExit => "Ended with an error status",
        Verdict::Unclear => "Could be read two ways",
        Verdict::GraderError => "The grader failed",
    }
}

/// A sign for each verdict, so that colour never has to speak alone.
pub fn sign(verdict: Verdict) -> char {
    match verdict {
        Verdict::Passed => '✓',
        Verdict::WrongOutput => '✗',
        Verdict::TimeLimit => 'T',
        Verdict::MemoryLimit => 'M',
        Verdict::OutputLimit => 'O',
        Verdict::DiskLimit => 'D',
        Verdict::ProcessLimit => 'P',
        Verdict::Skipped => '–',
        Verdict::Crashed => 'C',
        Verdict::BadExit => 'E',
        Verdict::Unclear => '?',
        Verdict::GraderError => '!',
    }
}

/// The style sheet's name for the colour of a verdict.
pub fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "good",
        Verdict::Skipped => "quiet",
        Verdict::Unclear | Verdict::GraderError => "doubt",
        _ => "bad",
    }
}

pub fn status(status: Status) -> &'static str {
    match status {
        Status::Graded => "Graded",
        Status::BuildFailed => "Did not build",
        Status::Rejected => "Nothing usable",
        Status::Missing => "Not handed in",
        Status::Held => "Held",
        Status::Incomplete => "Incomplete",
    }
}

/// What a status means for its student.
pub fn meaning(status: Status) -> Option<&'static str> {
    Some(match status {
        Status::Graded => return None,
        Status::BuildFailed => "Your program could not be built, so no case was run.",
        Status::Rejected => "Nothing that could be graded was found in what you handed in.",
        Status::Missing => "No hand-in was found for you.",
        Status::Held => "Your instructor has to look at this work before its mark is settled.",
        Status::Incomplete => {
            "The grader could not finish. That is not your fault, and it is not a zero."
        }
    })
}

pub fn rule(rule: &RuleResult) -> &'static str {
    match (rule.outcome, &rule.action) {
        (RuleOutcome::Met, _) => "met",
        _ if rule.waived => "set aside by the instructor",
        (RuleOutcome::Undetermined, _) => "could not be decided automatically",
        (RuleOutcome::Broken, Action::Flag) => "not met; pointed out to the instructor",
        (RuleOutcome::Broken, _) => "not met",
    }
}

/// The verdict whose sign and colour suit a rule's outcome.
pub fn rule_verdict(rule: &RuleResult) -> Verdict {
    match rule.outcome {
        RuleOutcome::Met => Verdict::Passed,
        _ if rule.waived => Verdict::Skipped,
        RuleOutcome::Undetermined => Verdict::Unclear,
        RuleOutcome::Broken => Verdict::WrongOutput,
    }
}

/// The student's name, or failing that the submission's.
pub fn who(grade: &Grade) -> String {
    let name = grade.student.as_ref().and_then(|student| student.name.as_ref());
    printable(name.unwrap_or(&grade.submission))
}

/// "80 / 100", or why there is no mark.
pub fn mark(grade: &Grade) -> String {
    match grade.score {
        Some(score) => format!("{score} / {}", grade.max_score),
        None => status(grade.status).to_owned(),
    }
}

pub fn comment(grade: &Grade) -> Option<&str> {
    grade.judgement.as_ref()?.comment.as_deref().filter(|comment| !comment.trim().is_empty())
}

/// Whether the parts' scores say anything about the work.
pub fn was_checked(grade: &Grade) -> bool {
    !matches!(grade.status, Status::Missing | Status::Incomplete)
}

pub fn part_named<'a>(grade: &'a Grade, name: &str) -> Option<&'a PartScore> {
    grade.parts.iter().find(|part| part.name == name)
}

/// Whether the program ran and did not do as it should.
pub fn is_fault(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Passed | Verdict::Skipped | Verdict::GraderError)
}

pub fn failed(case: &CaseResult) -> bool {
    is_fault(case.verdict)
}

pub fn symptom(case: &CaseResult) -> &str {
    case.symptom.as_deref().unwrap_or(verdict(case.verdict))
}

/// The cases that did not pass, with those together that went wrong alike.
pub fn alike(grade: &Grade) -> Vec<Vec<&CaseResult>> {
    let unpassed = grade.cases.iter().filter(|case| case.verdict != Verdict::Passed);
    gather(unpassed, |case| (case.verdict.name(), symptom(case)))
}

/// Puts items with the same key together, in order of first appearance.
pub fn gather<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

/// Each name once, in order of first appearance.
pub fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

pub fn html(text: &str) -> String {
    let Ok(escaped) = escape(text, Html);
    escaped.to_string()
}

/// HTML in which what stands between backticks is code, where they pair up beyond doubt.
pub fn prose(text: &str) -> String {
    let escaped = html(text);
    let pieces = Vec::from_iter(escaped.split('`'));
    if pieces.len() % 2 == 0 || escaped.contains("``") {
        return escaped;
    }
    let pair = |pair: &[&str]| match pair {
        [words, code] => format!("{words}<code>{code}</code>"),
        last => last.concat(),
    };
    pieces.chunks(2).map(pair).collect()
}

/// Lines in which nothing can steer a terminal or hide. Tabs stay, as source code needs them.
pub fn printable_lines(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return text.strip_suffix('\n').unwrap_or(text).to_owned();
    }
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backticks_become_code_only_in_pairs() {
        assert_eq!(prose("`<b>`, not `-`"), "<code>&#60;b&#62;</code>, not <code>-</code>");
        assert_eq!(prose("`a`, not ```"), "`a`, not ```");
    }
}
