//! Findings as plain text, for the formats that wrap text: JUnit, GitHub and Gradescope.

use super::words;
use crate::model::{CaseResult, DiffLine, Evidence, Failure, Grade, Grids, RuleResult, Side};

/// All that is known of a case that did not pass.
pub fn case(case: &CaseResult) -> String {
    match &case.failure {
        Some(details) => format!("{}\n{}", words::verdict(case.verdict), failure(details)),
        None => words::symptom(case).to_owned(),
    }
}

pub fn failure(failure: &Failure) -> String {
    let mut lines = Vec::from_iter(failure.ending.clone());
    for mistake in &failure.mistakes {
        lines.push(format!("{}: {}", mistake.check, mistake.summary));
        match &mistake.evidence {
            Some(Evidence::Diff(diff)) => {
                lines.push("  (- expected, + yours)".to_owned());
                lines.extend(diff.iter().map(diff_line));
            }
            Some(Evidence::Grids(grids)) => lines.extend(side_by_side(grids)),
            None => {}
        }
    }
    lines.extend(failure.hints.iter().map(|hint| format!("Hint: {hint}")));
    let mut section = |title: &str, text: &str| {
        if !text.is_empty() {
            lines.push(format!("{title}:"));
            lines.extend(text.lines().map(|line| format!("  | {line}")));
        }
    };
    section("Arguments", &failure.args.join(" "));
    section("Input", &failure.stdin);
    failure.files.iter().for_each(|(name, text)| section(name, text));
    section("Output", &failure.stdout);
    section("Standard error", &failure.stderr);
    lines.join("\n")
}

fn diff_line(line: &DiffLine) -> String {
    let sign = match line.side {
        Side::Gap => return "         ...".to_owned(),
        Side::Both => ' ',
        Side::Expected => '-',
        Side::Actual => '+',
    };
    let text: String = line.spans.iter().map(|span| &*span.text).collect();
    format!("{:>6} {sign} {text}", line.number)
}

fn side_by_side(grids: &Grids) -> Vec<String> {
    let draw = |row: usize, cells: &str| -> String {
        let cell = |(column, cell)| match grids.wrong.contains(&(row, column)) {
            true => format!("[{cell}]"),
            false => format!(" {cell} "),
        };
        cells.chars().enumerate().map(cell).collect()
    };
    let width = grids.expected.first().map_or(0, |row| 3 * row.chars().count()).max(9);
    let mut lines = vec![format!("     {:width$}    {}", " expected", " yours")];
    for (row, (expected, actual)) in grids.expected.iter().zip(&grids.actual).enumerate() {
        let (number, expected, actual) =
            (row + grids.origin, draw(row, expected), draw(row, actual));
        lines.push(format!("{number:>4} {expected:width$}    {}", actual.trim_end()));
    }
    lines
}

pub fn rule(rule: &RuleResult) -> String {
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
