//! The result of `test` for one program.

use super::{BAD, FAINT, GOOD, NOTICE, Page, STRONG, failure, paint};
use crate::model::{CaseResult, Grade, RuleOutcome, Status, Verdict};
use crate::text::{self, printable};

const MOST_NAMES: usize = 10;

/// `rerun` gives the command that runs one case again.
pub fn program(page: &mut Page, grade: &Grade, rerun: &dyn Fn(&str) -> String) {
    page.gap();
    page.line(0, paint(STRONG, printable(format!("{}: {}", grade.problem, grade.submission))));
    for repair in grade.repairs.iter().chain(&grade.checked.doubts) {
        page.line(0, format!("{} {}", paint(NOTICE, "note:"), printable(repair)));
    }
    for case in &grade.cases {
        let Some(evidence) = &case.failure else { continue };
        page.gap();
        page.line(
            0,
            format!(
                "{} {}: {}",
                paint(BAD.bold(), "FAIL"),
                paint(STRONG, printable(&*case.name)),
                case.verdict.name()
            ),
        );
        failure(page, evidence);
        page.line(2, format!("{} {}", paint(FAINT, "rerun:"), printable(rerun(&case.name))));
    }
    other_failures(page, &grade.cases);
    if let Some(log) = &grade.build_log {
        page.gap();
        failure::block(page, "the compiler said", log);
    }
    if !grade.diagnoses.is_empty() {
        page.gap();
        page.line(0, paint(STRONG, "Likely causes"));
        grade.diagnoses.iter().for_each(|diagnosis| page.text(2, &diagnosis.to_string()));
    }
    rules(page, grade);
    summary(page, grade);
}

fn other_failures(page: &mut Page, cases: &[CaseResult]) {
    let mut groups: Vec<Vec<&CaseResult>> = Vec::new();
    for case in
        cases.iter().filter(|case| case.verdict != Verdict::Passed && case.failure.is_none())
    {
        match groups.iter_mut().find(|group| group[0].symptom == case.symptom) {
            Some(group) => group.push(case),
            None => groups.push(vec![case]),
        }
    }
    for group in &groups {
        page.gap();
        let symptom = printable(group[0].symptom.as_deref().unwrap_or_default());
        let label = if group[0].verdict == Verdict::Skipped {
            paint(NOTICE.bold(), "SKIP")
        } else {
            paint(BAD.bold(), "FAIL")
        };
        page.line(0, format!("{label} {}: {symptom}", text::count(group.len(), "more case")));
        group.iter().take(MOST_NAMES).for_each(|case| page.text(2, &case.name));
        if group.len() > MOST_NAMES {
            page.line(
                2,
                paint(
                    FAINT,
                    format!("and {} more; --all shows every failure", group.len() - MOST_NAMES),
                ),
            );
        }
    }
}

fn rules(page: &mut Page, grade: &Grade) {
    if grade.rules.is_empty() {
        return;
    }
    page.gap();
    let (met, others): (Vec<_>, Vec<_>) =
        grade.rules.iter().partition(|rule| rule.outcome == RuleOutcome::Met);
    if !met.is_empty() {
        let names: Vec<&str> = met.iter().map(|rule| rule.name.as_str()).collect();
        page.line(0, format!("{} {}", paint(GOOD, "Rules met:"), printable(names.join(", "))));
    }
    for rule in others {
        page.line(
            0,
            paint(NOTICE, printable(format!("Rule {}: {}", rule.name, rule.outcome.name()))),
        );
        rule.remarks.iter().for_each(|remark| page.text(2, &remark.to_string()));
    }
}

fn summary(page: &mut Page, grade: &Grade) {
    page.gap();
    if grade.cases.is_empty() {
        page.line(
            0,
            format!(
                "{} {}",
                paint(BAD.bold(), format!("{}:", grade.status.name())),
                printable(&grade.note)
            ),
        );
        return;
    }
    let width = grade.parts.iter().map(|part| part.name.chars().count()).max().unwrap_or(0);
    for part in grade.parts.iter().filter(|_| grade.parts.len() > 1) {
        page.line(
            2,
            format!("{:width$} {:>6} / {}", printable(&part.name), part.score, part.max_score),
        );
    }
    grade.adjustments.iter().for_each(|adjustment| page.text(2, adjustment));
    let style = if grade.passed_cases() == grade.cases.len() { GOOD } else { BAD };
    let passed = paint(
        style.bold(),
        format!("{} of {} passed", grade.passed_cases(), text::count(grade.cases.len(), "case")),
    );
    let score = grade.score.unwrap_or(grade.provisional_score);
    match grade.status {
        Status::Graded if grade.parts.is_empty() => page.line(0, passed),
        Status::Graded => page.line(0, format!("{passed}, score {score} / {}", grade.max_score)),
        status => {
            page.line(0, format!("{passed}, provisional score {score} / {}", grade.max_score));
            page.line(
                0,
                format!(
                    "{} {}",
                    paint(NOTICE.bold(), format!("{}:", status.name())),
                    printable(&grade.note)
                ),
            );
        }
    }
}
