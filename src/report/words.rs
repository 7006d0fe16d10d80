//! Wording and small look-ups that several formats share.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use askama::filters::{Html, escape};

use crate::model::{CaseResult, Evidence, Grade, RaisedConcern, Reply, Score, Status, Verdict};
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

/// The student's name, or failing that the submission's.
pub fn who(Grade { evidence, .. }: &Grade) -> String {
    let name = evidence.student.as_ref().and_then(|student| student.name.as_ref());
    printable(name.unwrap_or(&evidence.submission))
}

/// All that a student can be found by: the submission, the name, ids, logins and the email.
pub fn names(Evidence { submission, student, .. }: &Evidence) -> Vec<&str> {
    let known = student
        .iter()
        .flat_map(|it| it.name.iter().chain(&it.id).chain(&it.email).chain(&it.other_ids));
    known.chain([submission]).map(String::as_str).collect()
}

pub fn state(raised: &RaisedConcern) -> &'static str {
    match raised.reply {
        None if raised.is_hold => "Hold",
        None => "Flag",
        given => reply(given),
    }
}

pub fn reply(reply: Option<Reply>) -> &'static str {
    match reply {
        Some(Reply::Accepted) => "Accepted",
        Some(Reply::Rejected) => "Rejected",
        Some(Reply::Superseded | Reply::Noted) => "Seen",
        None => "Opened again",
    }
}

/// The start of a sentence that goes on with another student's name.
pub fn same_program(grade: &Grade, exercise: usize) -> String {
    match grade.evidence.exercise_name(exercise) {
        "" => "The same program as that of".to_owned(),
        name => format!("In {name}, the same program as that of"),
    }
}

/// "80 / 100", or why there is no mark.
pub fn mark(Grade { mark, .. }: &Grade) -> String {
    match mark.score() {
        Some(score) => format!("{score} / {}", mark.max_points.round()),
        None => status(mark.status).to_owned(),
    }
}

/// "`accept` gives 80 / 100", for held work.
pub fn if_accepted(Grade { mark, .. }: &Grade) -> Option<String> {
    let can_be_accepted = mark.open_concerns().all(|it| !it.is_hold || it.concern.name().is_some());
    let points = mark.if_accepted.as_ref().filter(|_| can_be_accepted)?;
    Some(format!("`accept` gives {} / {}", mark.rounded(points), mark.max_points.round()))
}

/// A score for each part of a lone problem, or for each exercise of an assignment.
pub fn columns(grade: &Grade) -> Vec<(&str, Option<Score>)> {
    let mut columns = Vec::new();
    for (exercise, mark) in grade.exercises() {
        let is_known = mark.judged_status.was_checked() || grade.mark.status.has_mark();
        let known = |score| is_known.then_some(score);
        match grade.evidence.assignment {
            Some(_) => {
                let is_marked = mark.manual_parts.iter().all(|part| part.points.is_some());
                let score = known(mark.rounded(&mark.points));
                columns.push((&*exercise.problem, score.filter(|_| is_marked)));
            }
            None => {
                columns.extend(mark.parts.iter().map(|part| (&*part.name, known(part.score()))));
                columns.extend(mark.manual_parts.iter().map(|part| (&*part.name, part.score())));
            }
        }
    }
    columns
}

/// The names of the `columns` of a class.
pub fn column_names(grades: &[Grade]) -> Vec<&str> {
    distinct(grades.iter().flat_map(columns).map(|(name, _)| name))
}

/// A grade's score under each of `names`.
pub fn column_scores(grade: &Grade, names: &[&str]) -> Vec<Option<Score>> {
    let own = columns(grade);
    names.iter().map(|name| own.iter().find(|(own, _)| own == name)?.1).collect()
}

/// Whether the program ran and did not pass. Unlike a fault, that includes unclear output.
pub fn is_failure(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Passed | Verdict::Skipped | Verdict::GraderError)
}

pub fn failed(case: &CaseResult) -> bool {
    is_failure(case.verdict)
}

/// The compiler's first complaint without its place, which differs from student to student.
pub fn first_error(log: &str) -> Option<&str> {
    log.lines().find_map(|line| {
        let start =
            ["undefined reference", "error:", "error["].iter().find_map(|w| line.find(w))?;
        line.get(start..)
    })
}

pub fn verdict_in_a_sentence(of: Verdict) -> String {
    verdict(of).to_lowercase()
}

pub fn symptom(case: &CaseResult) -> &str {
    case.symptom.as_deref().unwrap_or(verdict(case.verdict))
}

/// The cases that did not pass, with those together that went wrong alike.
pub fn alike(cases: &[CaseResult]) -> Vec<Vec<&CaseResult>> {
    let unpassed = cases.iter().filter(|case| case.verdict != Verdict::Passed);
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

/// HTML in which what stands between « and » is marked.
pub fn marked(slot: &str) -> String {
    let parts =
        slot.split_once('«').and_then(|(before, rest)| Some((before, rest.rsplit_once('»')?)));
    match parts {
        Some((before, (own, after))) => {
            format!("{}<mark>{}</mark>{}", html(before), html(own), html(after))
        }
        None => html(slot),
    }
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
