//! The result of `test` for one program.

use super::{BAD, FAINT, GOOD, NOTICE, Page, STRONG, failure, paint};
use crate::model::{CaseResult, Fix, Grade, Remark, RuleOutcome, Status, Verdict, count_passed};
use crate::report::fix::FixView;
use crate::report::problem_mark::ProblemMark;
use crate::report::reasons::Reasons;
use crate::report::sum::Sum;
use crate::report::view::{Audience, ExerciseView, View};
use crate::report::words;
use crate::text::{self, printable};

const MOST_NAMES: usize = 10;

/// `rerun` gives the command that runs one case of one exercise again.
pub fn program(page: &mut Page, grade: &Grade, rerun: &dyn Fn(usize, &str) -> String) {
    let view = View::for_instructor(grade);
    for (index, shown) in view.exercises.iter().enumerate() {
        page.gap();
        page.line(
            0,
            paint(STRONG, printable(format!("{}: {}", shown.name, grade.evidence.submission))),
        );
        notes(page, shown.repairs.iter().chain(&grade.evidence.exercises[index].guesses));
        exercise(page, shown, &|case| rerun(index, case));
        summary(page, grade, index);
        let found = &grade.evidence.exercises[index];
        found.fix.iter().for_each(|it| fix(page, it, &found.diagnoses, None));
    }
    if view.is_assignment {
        total(page, grade, &view);
    }
}

/// `exercise` is named where the page is about several.
pub fn fix(page: &mut Page, fix: &Fix, diagnoses: &[Remark], exercise: Option<&str>) {
    let view = FixView::of(fix, diagnoses, Audience::Student);
    let place = exercise.map_or(String::new(), |name| format!(" in {name}"));
    page.gap();
    page.line(0, paint(STRONG, printable(format!("Where to look{place}"))));
    view.hints.iter().for_each(|hint| page.text(2, &hint.to_string()));
    page.text(2, &view.summary);
    for (kind, row) in view.diff() {
        let styles = [("from", BAD), ("to", GOOD)];
        page.line(4, paint(styles.iter().find(|it| it.0 == kind).map_or(FAINT, |it| it.1), row));
    }
}

/// A second opinion may still clear it, so it is no part of the report.
pub fn early_failure(page: &mut Page, case: &CaseResult) {
    let symptom = case.symptom.as_deref().unwrap_or_default();
    let what = printable(format!(
        "{}: {} ({symptom})",
        case.name,
        words::verdict_in_a_sentence(case.verdict)
    ));
    page.line(0, format!("{} {} {what}", paint(FAINT, "so far:"), paint(BAD.bold(), "FAIL")));
}

fn count_not_run(cases: &[CaseResult]) -> usize {
    cases.iter().filter(|case| case.is_left_out()).count()
}

fn notes<'a>(page: &mut Page, notes: impl Iterator<Item = &'a String>) {
    notes.for_each(|note| page.line(0, format!("{} {}", paint(NOTICE, "note:"), printable(note))));
}

fn total(page: &mut Page, grade: &Grade, view: &View) {
    page.gap();
    page.line(0, paint(STRONG, printable(view.title)));
    notes(page, view.hand_in.iter().chain(&grade.evidence.guesses));
    let sum = Sum::of(grade);
    let width = sum.lines.iter().map(|line| line.label.chars().count()).max().unwrap_or(0);
    for line in &sum.lines {
        page.text(2, &format!("{:width$}  {}", line.label, line.amount()));
    }
    let label = match view.score {
        _ if grade.evidence.exercises.iter().any(|it| count_not_run(&it.cases) > 0) => {
            "Total so far"
        }
        Some(_) => "Total",
        None => "Provisional total",
    };
    page.line(0, paint(STRONG, format!("{label} {} / {}", sum.total, sum.max)));
}

fn exercise(page: &mut Page, exercise: &ExerciseView, rerun: &dyn Fn(&str) -> String) {
    for case in exercise.cases.iter() {
        let Some(evidence) = &case.failure else { continue };
        page.gap();
        page.line(
            0,
            format!(
                "{} {}: {}",
                paint(BAD.bold(), "FAIL"),
                paint(STRONG, printable(&*case.name)),
                words::verdict_in_a_sentence(case.verdict)
            ),
        );
        failure(page, evidence);
        page.line(2, format!("{} {}", paint(FAINT, "rerun:"), printable(rerun(&case.name))));
    }
    other_failures(page, &exercise.cases);
    if let Some(log) = exercise.build_log {
        page.gap();
        failure::block(page, "the compiler said", log);
    }
    if !exercise.diagnoses.is_empty() {
        page.gap();
        page.line(0, paint(STRONG, "Likely causes"));
        exercise.diagnoses.iter().for_each(|diagnosis| page.text(2, &diagnosis.to_string()));
    }
    rules(page, exercise);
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
    // The summary counts those.
    groups.retain(|group| !group[0].is_left_out());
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

fn rules(page: &mut Page, exercise: &ExerciseView) {
    if exercise.rules.is_empty() {
        return;
    }
    page.gap();
    let (met, others): (Vec<_>, Vec<_>) =
        exercise.rules.iter().partition(|rule| rule.outcome == RuleOutcome::Met);
    if !met.is_empty() {
        let names: Vec<&str> = met.iter().map(|rule| rule.name).collect();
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

fn summary(page: &mut Page, grade: &Grade, index: usize) {
    let (cases, mark) = (&grade.evidence.exercises[index].cases, &grade.mark.exercises[index]);
    let (reasons, status) =
        (Reasons::of_exercise(grade, index), ProblemMark::of(grade, index).status);
    let explain = |style: anstyle::Style| {
        format!(
            "{} {}",
            paint(style.bold(), format!("{}:", status.name())),
            printable(reasons.plain_note())
        )
    };
    page.gap();
    if cases.is_empty() {
        return page.line(0, explain(BAD));
    }
    if let not_run @ 1.. = count_not_run(cases) {
        let (passed, run) = (count_passed(cases), text::count(cases.len() - not_run, "case"));
        let counts = format!("Stopped early: {passed} of {run} passed, and {not_run} not run.");
        let advice = "There is no score yet; --all runs every case.";
        return page.line(0, format!("{} {advice}", paint(BAD.bold(), counts)));
    }
    let width = mark.parts.iter().map(|part| part.name.chars().count()).max().unwrap_or(0);
    for (part, line) in mark.parts.iter().zip(Sum::of_exercise(mark).lines) {
        if mark.parts.len() > 1 {
            page.line(
                2,
                format!(
                    "{:width$} {:>6} / {}",
                    printable(&part.name),
                    part.score(),
                    part.max_points.round()
                ),
            );
        }
        line.why.iter().for_each(|why| page.text(4, why));
    }
    reasons.adjustments().iter().for_each(|adjustment| page.text(2, adjustment));
    let style = if count_passed(cases) == cases.len() { GOOD } else { BAD };
    let passed = paint(
        style.bold(),
        format!("{} of {} passed", count_passed(cases), text::count(cases.len(), "case")),
    );
    let score = format!("score {} / {}", mark.rounded(&mark.points), mark.max_points.round());
    match status {
        Status::Graded if mark.parts.is_empty() => page.line(0, passed),
        Status::Graded => page.line(0, format!("{passed}, {score}")),
        _ => {
            page.line(0, format!("{passed}, provisional {score}"));
            page.line(0, explain(NOTICE));
        }
    }
}
