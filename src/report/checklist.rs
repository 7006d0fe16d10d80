//! A list of things that were checked about problems, for `verify` and `bless`.

use std::io::Write;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use crate::text::printable;

#[derive(Serialize)]
pub struct Item {
    pub problem: String,
    pub name: String,
    pub result: ItemResult,
    pub details: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ItemResult {
    Passed,
    Failed,
    Skipped,
}

pub fn write_junit(items: &[Item], out: impl Write) -> Result<()> {
    let mut report = Report::new("casegrade");
    for of_one_problem in items.chunk_by(|one, next| one.problem == next.problem) {
        let mut suite = TestSuite::new(printable(&of_one_problem[0].problem));
        for item in of_one_problem {
            let mut status = match item.result {
                ItemResult::Passed => TestCaseStatus::success(),
                ItemResult::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
                ItemResult::Skipped => TestCaseStatus::skipped(),
            };
            status.set_message(printable(item.details.join("; ")));
            suite.add_test_case(TestCase::new(printable(&item.name), status));
        }
        report.add_test_suite(suite);
    }
    Ok(report.serialize(out)?)
}
