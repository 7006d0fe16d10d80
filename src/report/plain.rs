//! Findings as plain text, for the formats that wrap text: JUnit, GitHub and Gradescope.

use super::terminal::{self, Page};
use super::words;
use crate::model::{CaseResult, Failure, Grade, RuleResult};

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

fn rule(rule: &RuleResult) -> String {
    let remarks = rule.remarks.iter().map(|remark| format!("\n  {remark}"));
    format!("Rule {}: {}{}", rule.name, words::rule(rule), remarks.collect::<String>())
}

/// What there is to say beside the cases, a paragraph each. The mark is not among it.
pub fn remarks(grade: &Grade) -> Vec<String> {
    let mut paragraphs = Vec::from_iter(grade.build_log.clone());
    paragraphs.extend(grade.rules.iter().filter(|rule| rule.needs_attention()).map(rule));
    paragraphs.extend(grade.diagnoses.iter().map(|cause| format!("Likely cause: {cause}")));
    paragraphs.extend(grade.smallest_failure.as_deref().map(|smallest| {
        format!("The smallest input found on which the program is wrong:\n{}", failure(smallest))
    }));
    paragraphs.extend(words::comment(grade).map(|comment| format!("Comment: {comment}")));
    paragraphs
}
