//! What was found in one submission, as HTML. The feedback page and the report both show it.

use askama::Template;

use super::sum::Sum;
use super::view::{Audience, ExerciseView, RuleView, View};
use super::words;
use crate::model::{CaseResult, Difference, Disclosure, Failure, Grids, Side, Status, Verdict};
use crate::text::printable;

pub const STYLE: &str = include_str!("../../templates/pages/base.css");
/// The instructor sees every kept run, since they decide each unclear one.
const MOST_RUNS_FOR_STUDENTS: usize = 3;

#[derive(Template)]
#[template(path = "pages/findings.html")]
pub struct Findings<'a> {
    view: &'a View<'a>,
}

#[derive(Template)]
#[template(path = "pages/exercise.html")]
struct ExerciseFindings<'a> {
    exercise: &'a ExerciseView<'a>,
    audience: Audience,
    /// In an assignment, each exercise has a heading and a folder of sources.
    is_one_of_several: bool,
}

#[derive(Template)]
#[template(path = "pages/sum.html")]
struct SumTable<'a> {
    sum: &'a Sum,
}

/// Cases that went wrong in one way.
struct AlikeCases<'a> {
    title: &'a str,
    verdict: Verdict,
    example: &'a CaseResult,
    /// Those of the cases whose runs were kept, the example first.
    runs: Vec<(&'a str, Run<'a>)>,
    others: usize,
}

impl<'a> Findings<'a> {
    pub fn new(view: &'a View<'a>) -> Self {
        Self { view }
    }

    fn exercise(&self, exercise: &'a ExerciseView<'a>) -> ExerciseFindings<'a> {
        ExerciseFindings {
            exercise,
            audience: self.view.audience,
            is_one_of_several: self.view.is_assignment,
        }
    }
}

fn table(sum: &Sum) -> SumTable<'_> {
    SumTable { sum }
}

impl<'a> ExerciseFindings<'a> {
    /// The unmet ones first.
    fn rules(&self) -> Vec<&'a RuleView<'a>> {
        let mut rules = Vec::from_iter(&self.exercise.rules);
        rules.sort_by_key(|rule| !rule.is_unmet());
        rules
    }

    /// Where the report finds a file that a remark names.
    fn source_path(&self, file: &str) -> String {
        printable(if self.is_one_of_several {
            format!("{}/{file}", self.exercise.name)
        } else {
            file.to_owned()
        })
    }

    fn alike_cases(&self) -> Vec<AlikeCases<'a>> {
        let mut alike_cases = Vec::from_iter(
            words::alike(&self.exercise.cases).into_iter().filter_map(|cases| self.alike(&cases)),
        );
        // Where nothing ran, the status has said so already.
        if self.exercise.cases.iter().all(|case| case.verdict == Verdict::Skipped) {
            alike_cases.clear();
        }
        alike_cases.sort_by_key(|alike| (alike.verdict != Verdict::Unclear, alike.runs.is_empty()));
        alike_cases
    }

    fn alike(&self, cases: &[&'a CaseResult]) -> Option<AlikeCases<'a>> {
        let example = *cases.iter().find(|case| case.failure.is_some()).or(cases.first())?;
        let run = |case: &&'a CaseResult| {
            let shown = self.disclosure(case);
            Some((&*case.name, Run { shown, ..self.run(case.failure.as_deref()?) }))
        };
        let most_runs =
            if self.audience == Audience::Student { MOST_RUNS_FOR_STUDENTS } else { usize::MAX };
        Some(AlikeCases {
            title: words::symptom(example),
            verdict: example.verdict,
            example,
            runs: cases.iter().filter_map(run).take(most_runs).collect(),
            others: cases.len() - 1,
        })
    }

    fn disclosure(&self, case: &CaseResult) -> Disclosure {
        if self.audience == Audience::Student { case.disclosure } else { Disclosure::Everything }
    }

    fn run(&self, failure: &'a Failure) -> Run<'a> {
        Run::new(failure, self.audience)
    }
}

/// One failed run.
#[derive(Template)]
#[template(path = "pages/run.html")]
pub struct Run<'a> {
    failure: &'a Failure,
    audience: Audience,
    /// Tells output that is hidden from output that is empty.
    shown: Disclosure,
    has_texts: bool,
}

impl<'a> Run<'a> {
    pub fn new(failure: &'a Failure, audience: Audience) -> Self {
        Self { failure, audience, shown: Disclosure::Everything, has_texts: true }
    }

    /// For where the input and the output are shown in full beside it.
    pub fn without_texts(self, are_beside_it: bool) -> Self {
        Self { has_texts: !are_beside_it, ..self }
    }

    fn actual(&self) -> &'static str {
        if self.audience == Audience::Student { "Yours" } else { "Printed" }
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
