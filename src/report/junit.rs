//! JUnit XML: a suite for each problem and submission, and a test for each case.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use askama::Template;

use super::problem_mark::ProblemMark;
use super::reasons::Reasons;
use super::view::{RuleView, View};
use super::{plain, words};
use crate::model::{Action, CaseResult, Grade, Isolation, RuleOutcome, Score, Status, Verdict};

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suite<'a> {
    name: String,
    status: Status,
    score: Option<Score>,
    max_score: Score,
    isolation: Isolation,
    remarks: Vec<String>,
    tests: Vec<Test<'a>>,
}

struct Test<'a> {
    name: Cow<'a, str>,
    /// The element that says what went wrong; none for a pass.
    element: Option<&'static str>,
    kind: &'static str,
    message: String,
    details: String,
}

/// Writes one suite at a time, as a class can have hundreds of thousands of tests.
pub fn write(grades: &[Grade], mut out: impl Write) -> Result<()> {
    let (mut tests, mut failures, mut errors) = (0, 0, 0);
    for suite in grades.iter().flat_map(Suite::all_of) {
        tests += suite.tests.len();
        failures += suite.count("failure");
        errors += suite.count("error");
    }
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites name="casegrade" tests="{tests}" failures="{failures}" errors="{errors}">"#
    )?;
    for suite in grades.iter().flat_map(Suite::all_of) {
        writeln!(out, "{}", legal(&suite.render()?))?;
    }
    Ok(writeln!(out, "</testsuites>")?)
}

/// Some characters cannot stand in XML even when escaped.
fn legal(xml: &str) -> String {
    words::printable_lines(xml).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl<'a> Suite<'a> {
    fn all_of(grade: &'a Grade) -> Vec<Self> {
        let view = View::for_instructor(grade);
        let suite = |(index, exercise): (usize, &'a crate::model::ExerciseEvidence)| {
            let ProblemMark { status, points, max_points } = ProblemMark::of(grade, index);
            let note = Reasons::of_exercise(grade, index).note();
            let of_status = Test::of_status(status, note, exercise.stage.log());
            let mut remarks = plain::remarks(&view.exercises[index]);
            remarks.extend(plain::comments(&view));
            let mut tests = Vec::from_iter(of_status);
            tests.extend(exercise.cases.iter().map(Test::of_case));
            // GitLab shows nothing but the test cases.
            if let Some(first) = tests.iter_mut().find(|test| test.element == Some("failure")) {
                first.details.extend(
                    plain::causes(&view.exercises[index]).iter().map(|it| format!("\n\n{it}")),
                );
            }
            tests.extend(view.exercises[index].unmet_rules().map(Test::of_rule));
            Self {
                name: format!("{}/{}", exercise.problem, grade.evidence.submission),
                status,
                score: points.map(|points| points.round_below(max_points)),
                max_score: max_points.round(),
                isolation: exercise.isolation,
                remarks,
                tests,
            }
        };
        grade.evidence.exercises.iter().enumerate().map(suite).collect()
    }

    fn count(&self, element: &str) -> usize {
        self.tests.iter().filter(|test| test.element == Some(element)).count()
    }
}

impl<'a> Test<'a> {
    /// Without it, work that was never run would look like a suite with nothing wrong.
    fn of_status(status: Status, note: String, log: Option<&str>) -> Option<Self> {
        let (name, element) = match status {
            Status::Graded => return None,
            Status::BuildFailed => ("build", "failure"),
            Status::Rejected | Status::Missing | Status::Held => ("hand-in", "failure"),
            Status::Incomplete => ("grading", "error"),
        };
        Some(Self {
            name: name.into(),
            element: Some(element),
            kind: status.name(),
            message: note,
            details: log.unwrap_or_default().to_owned(),
        })
    }

    /// A rule that only flags fails nothing.
    fn of_rule(rule: &RuleView) -> Self {
        let is_failure = rule.outcome == RuleOutcome::Broken && *rule.action != Action::Flag;
        Self {
            name: format!("rule {}", rule.name).into(),
            element: Some(if is_failure { "failure" } else { "skipped" }),
            kind: rule.outcome.name(),
            message: if is_failure { rule.standing().to_owned() } else { plain::rule(rule) },
            details: plain::rule(rule),
        }
    }

    fn of_case(case: &'a CaseResult) -> Self {
        let element = match case.verdict {
            Verdict::Passed => None,
            Verdict::Skipped => Some("skipped"),
            Verdict::GraderError => Some("error"),
            _ => Some("failure"),
        };
        Self {
            name: Cow::Borrowed(&case.name),
            element,
            kind: case.verdict.name(),
            message: words::symptom(case).to_owned(),
            details: case.failure.as_deref().map(plain::failure).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::specimens::{HOSTILE, class, hostile, written, wrong};

    fn parsed(grades: &[Grade]) -> quick_junit::Report {
        // This reader knows references by name only.
        let names = [(34, "quot"), (38, "amp"), (39, "apos"), (60, "lt"), (62, "gt")];
        let xml = names.iter().fold(written(|out| write(grades, out)), |xml, (code, name)| {
            xml.replace(&format!("&#{code};"), &format!("&{name};"))
        });
        quick_junit::Report::deserialize_from_str(&xml).unwrap()
    }

    #[test]
    fn a_failure_carries_its_evidence() {
        insta::assert_snapshot!(written(|out| write(&[wrong("ben")], out)));
    }

    #[test]
    fn work_that_never_ran_is_not_green() {
        let report = parsed(&class());
        let counts = report.test_suites.iter().map(|suite| (suite.failures, suite.errors));
        assert_eq!(Vec::from_iter(counts), [(0, 0), (2, 0), (1, 0), (2, 0), (0, 1), (1, 0)]);
        assert_eq!((report.failures, report.errors), (6, 1));
    }

    #[test]
    fn hostile_text_stays_text() {
        let xml = written(|out| write(&[hostile()], out));
        assert!(!xml.contains(['\x1b', '\0', '\u{ffff}']) && !xml.contains("]]>"), "{xml}");
        let name = parsed(&[hostile()]).test_suites[0].name.to_string();
        assert!(name.contains(HOSTILE.split('\x1b').next().unwrap()), "{name}");
    }
}
