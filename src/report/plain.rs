//! Findings as plain text, for JUnit, GitHub, Gradescope, and feedback that cannot be a page.

use super::line_notes::LineNote;
use super::sum::Sum;
use super::terminal::{self, Page};
use super::view::{ExerciseView, RuleView, View};
use super::words;
use crate::model::{CaseResult, Failure};

/// All that is known of a case that did not pass.
pub fn case(case: &CaseResult) -> String {
    match &case.failure {
        Some(details) => format!("{}\n{}", words::verdict(case.verdict), failure(details)),
        None => words::symptom(case).to_owned(),
    }
}

/// As the terminal shows it, without the colours.
pub fn failure(failure: &Failure) -> String {
    let mut page = Page::default();
    terminal::failure(&mut page, failure);
    anstream::adapter::strip_str(page.as_str().trim_end()).to_string()
}

pub fn rule(rule: &RuleView) -> String {
    let remarks = rule.remarks.iter().map(|remark| format!("\n  {remark}"));
    format!("Rule {}: {}{}", rule.name, rule.standing(), remarks.collect::<String>())
}

/// What there is to say beside the cases, a paragraph each. The mark is not among it.
pub fn remarks(exercise: &ExerciseView) -> Vec<String> {
    let mut paragraphs = Vec::from_iter(exercise.build_log.map(str::to_owned));
    paragraphs.extend(exercise.unmet_rules().map(rule));
    paragraphs.extend(causes(exercise));
    paragraphs
}

/// Why the program fails, a paragraph each.
pub fn causes(exercise: &ExerciseView) -> Vec<String> {
    let mut paragraphs = Vec::from_iter(exercise.fix.iter().map(|fix| {
        let hints = fix.hints.iter().map(ToString::to_string).chain([fix.summary.clone()]);
        let lines = hints.chain(fix.diff().into_iter().map(|(_, row)| format!("  {row}")));
        format!("Where to look:{}", String::from_iter(lines.map(|line| format!("\n  {line}"))))
    }));
    let title = exercise.title_of_diagnoses();
    paragraphs.extend(exercise.diagnoses.iter().map(|cause| format!("{title}: {cause}")));
    paragraphs.extend(exercise.smallest_failure.map(|smallest| {
        format!("The smallest input found on which the program is wrong:\n{}", failure(smallest))
    }));
    paragraphs
}

/// A paragraph for each comment, and for each note on a line.
pub fn comments(view: &View) -> Vec<String> {
    let on_lines = view.line_notes.iter().map(|LineNote { place, label, text, .. }| {
        format!("{}:{}: {label}: {text}", place.file, place.line)
    });
    view.comments.iter().map(|comment| format!("Comment: {comment}")).chain(on_lines).collect()
}

/// A paragraph for each reason why there is no mark yet.
pub fn holds(view: &View) -> Vec<String> {
    let paragraph = |hold: &super::holds::Hold| {
        let remarks = String::from_iter(hold.remarks.iter().map(|remark| format!("\n  {remark}")));
        format!("{}{remarks}\n{}", hold.reason, hold.advice)
    };
    view.holds.iter().map(paragraph).collect()
}

pub fn sum(sum: &Sum) -> String {
    let width = sum.lines.iter().map(|line| line.label.chars().count()).fold(5, usize::max);
    let mut text = String::new();
    for line in &sum.lines {
        text += &format!("{:width$}  {}\n", line.label, line.amount());
        text.extend(line.why.iter().flat_map(|why| why.lines()).map(|why| format!("  {why}\n")));
    }
    text + &format!("{:width$}  {} / {}", "Total", sum.total, sum.max)
}
