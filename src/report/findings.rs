//! What was found in one submission, as HTML. The feedback page and the report both show it.

use askama::Template;

use super::words;
use crate::model::{
    CaseResult, Difference, Disclosure, Failure, Grade, Grids, RuleResult, Side, Verdict,
};
use crate::text::{count, printable};

pub const STYLE: &str = include_str!("../../templates/pages/base.css");

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Student,
    Instructor,
}

#[derive(Template)]
#[template(path = "pages/findings.html")]
pub struct Findings<'a> {
    grade: &'a Grade,
    reader: Reader,
}

/// Cases that went wrong in one way.
struct Trouble<'a> {
    title: &'a str,
    verdict: Verdict,
    example: &'a CaseResult,
    /// Those of the cases whose runs were kept, the example first.
    runs: Vec<(&'a str, Run<'a>)>,
    others: usize,
}

impl<'a> Findings<'a> {
    pub fn new(grade: &'a Grade, reader: Reader) -> Self {
        Self { grade, reader }
    }

    /// Without what the page says under a heading of its own.
    fn note(&self) -> String {
        let said = || self.grade.review.iter().chain(&self.grade.adjustments);
        let unsaid = self.grade.note.split("; ").filter(|piece| said().all(|said| said != piece));
        Vec::from_iter(unsaid).join("; ")
    }

    /// Those that need attention first.
    fn rules(&self) -> Vec<&'a RuleResult> {
        let mut rules = Vec::from_iter(&self.grade.rules);
        rules.sort_by_key(|rule| !rule.needs_attention());
        rules
    }

    fn troubles(&self) -> Vec<Trouble<'a>> {
        let mut troubles = Vec::from_iter(
            words::alike(self.grade).into_iter().filter_map(|cases| self.trouble(&cases)),
        );
        // Where nothing ran, the status has said so already.
        if self.grade.cases.iter().all(|case| case.verdict == Verdict::Skipped) {
            troubles.clear();
        }
        troubles.sort_by_key(|trouble| trouble.runs.is_empty());
        troubles
    }

    fn trouble(&self, cases: &[&'a CaseResult]) -> Option<Trouble<'a>> {
        let example = *cases.iter().find(|case| case.failure.is_some()).or(cases.first())?;
        let run = |case: &&'a CaseResult| {
            let shown = self.disclosure(case);
            Some((&*case.name, Run { shown, ..self.run(case.failure.as_deref()?) }))
        };
        Some(Trouble {
            title: words::symptom(example),
            verdict: example.verdict,
            example,
            runs: cases.iter().filter_map(run).collect(),
            others: cases.len() - 1,
        })
    }

    fn disclosure(&self, case: &CaseResult) -> Disclosure {
        if self.reader == Reader::Student { case.disclosure } else { Disclosure::Everything }
    }

    fn run(&self, failure: &'a Failure) -> Run<'a> {
        Run::new(failure, self.reader)
    }
}

/// One failed run.
#[derive(Template)]
#[template(path = "pages/run.html")]
pub struct Run<'a> {
    failure: &'a Failure,
    reader: Reader,
    /// Tells output that is hidden from output that is empty.
    shown: Disclosure,
}

impl<'a> Run<'a> {
    pub fn new(failure: &'a Failure, reader: Reader) -> Self {
        Self { failure, reader, shown: Disclosure::Everything }
    }

    fn actual(&self) -> &'static str {
        if self.reader == Reader::Student { "Yours" } else { "Printed" }
    }
}

/// Each row's number, and its cells with whether they are wrong.
fn rows(grids: &Grids, board: &[String]) -> Vec<(usize, Vec<(char, bool)>)> {
    let row = |(row, cells): (usize, &String)| {
        let cell = |(column, cell)| (cell, grids.wrong.contains(&(row, column)));
        (row + grids.origin, cells.chars().enumerate().map(cell).collect())
    };
    board.iter().enumerate().map(row).collect()
}

fn columns(grids: &Grids) -> std::ops::Range<usize> {
    grids.origin..grids.origin + grids.expected.first().map_or(0, |row| row.chars().count())
}
