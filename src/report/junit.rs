//! JUnit XML: a suite for each submission, and a test for each case.

use std::io::Write;

use anyhow::Result;
use askama::Template;

use super::{plain, words};
use crate::model::{CaseResult, Grade, Status, Verdict};

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suite<'a> {
    grade: &'a Grade,
    name: String,
    tests: Vec<Test<'a>>,
}

struct Test<'a> {
    name: &'a str,
    /// The element that says what went wrong; none for a pass.
    element: Option<&'static str>,
    kind: &'static str,
    message: &'a str,
    details: String,
}

/// Writes one suite at a time, as a class can have hundreds of thousands of tests.
pub fn write(grades: &[Grade], mut out: impl Write) -> Result<()> {
    let (mut tests, mut failures, mut errors) = (0, 0, 0);
    for suite in grades.iter().map(Suite::of) {
        tests += suite.tests.len();
        failures += suite.count("failure");
        errors += suite.count("error");
    }
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuites name="casegrade" tests="{tests}" failures="{failures}" errors="{errors}">"#
    )?;
    for grade in grades {
        writeln!(out, "{}", legal(&Suite::of(grade).render()?))?;
    }
    Ok(writeln!(out, "</testsuites>")?)
}

/// Some characters cannot stand in XML even when escaped.
fn legal(xml: &str) -> String {
    words::printable_lines(xml).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl<'a> Suite<'a> {
    fn of(grade: &'a Grade) -> Self {
        let tests = Test::of_status(grade).into_iter().chain(grade.cases.iter().map(Test::of_case));
        let name = format!("{}/{}", grade.problem, grade.submission);
        Self { grade, name, tests: tests.collect() }
    }

    fn count(&self, element: &str) -> usize {
        self.tests.iter().filter(|test| test.element == Some(element)).count()
    }
}

impl<'a> Test<'a> {
    /// Without it, work that was never run would look like a suite with nothing wrong.
    fn of_status(grade: &'a Grade) -> Option<Self> {
        let (name, element) = match grade.status {
            Status::Graded => return None,
            Status::BuildFailed => ("build", "failure"),
            Status::Rejected | Status::Missing | Status::Held => ("hand-in", "failure"),
            Status::Incomplete => ("grading", "error"),
        };
        Some(Self {
            name,
            element: Some(element),
            kind: grade.status.name(),
            message: &grade.note,
            details: grade.build_log.clone().unwrap_or_default(),
        })
    }

    fn of_case(case: &'a CaseResult) -> Self {
        let element = match case.verdict {
            Verdict::Passed => None,
            Verdict::Skipped => Some("skipped"),
            Verdict::GraderError => Some("error"),
            _ => Some("failure"),
        };
        Self {
            name: &case.name,
            element,
            kind: case.verdict.name(),
            message: words::symptom(case),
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
        assert_eq!(Vec::from_iter(counts), [(0, 0), (2, 0), (1, 0), (1, 0), (0, 1), (1, 0)]);
        assert_eq!((report.failures, report.errors), (5, 1));
    }

    #[test]
    fn hostile_text_stays_text() {
        let xml = written(|out| write(&[hostile()], out));
        assert!(!xml.contains(['\x1b', '\0', '\u{ffff}']) && !xml.contains("]]>"), "{xml}");
        let name = parsed(&[hostile()]).test_suites[0].name.to_string();
        assert!(name.contains(HOSTILE.split('\x1b').next().unwrap()), "{name}");
    }
}
