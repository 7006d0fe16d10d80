//! Runs made on demand: any case in full, and an input of the marker's own.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use askama::Template;
use serde::Deserialize;

use super::{Asked, about_student};
use crate::batch::Grader;
use crate::judge::{Fault, Judge, PreparedCase};
use crate::model::{
    Case, CaseResult, Credit, EntryStatus, Execution, Failure, Grade, Input, Limits, Points,
    Program, ReportEntry, RunKind, Scoring, Verdict,
};
use crate::report::findings::Run;
use crate::report::{Audience, words};
use crate::review::{Review, lock};
use crate::text::{self, excerpt, printable};

const MOST_LINES: usize = 2000;
const LARGEST_EDITED: usize = 64 << 10;

/// A caption, and the text under it.
type Figure = (String, String);

#[derive(Template)]
#[template(path = "review/cases.html")]
struct Cases<'a> {
    grade: &'a Grade,
}

struct CaseRow<'a> {
    exercise: usize,
    /// Among the cases of its exercise.
    index: usize,
    case: &'a CaseResult,
    folder: String,
    name: String,
}

#[derive(Default, Template)]
#[template(path = "review/run.html")]
struct ShownRun<'a> {
    case: Option<&'a CaseResult>,
    failure: Option<Failure>,
    facts: Vec<String>,
    warnings: Vec<String>,
    inputs: Vec<Figure>,
    outputs: Vec<Figure>,
}

#[derive(Template)]
#[template(path = "review/own_input.html")]
struct OwnInput<'a> {
    grade: &'a Grade,
    exercise: usize,
    /// The case that the form starts from.
    case: &'a str,
    is_call: bool,
    arguments: String,
    stdin: String,
    files: Vec<Figure>,
}

#[derive(Deserialize)]
pub struct RunForm {
    student: String,
    exercise: usize,
    case: String,
    arguments: String,
    stdin: String,
    files: BTreeMap<String, String>,
}

pub fn cases(grade: &Grade) -> Result<String> {
    Ok(Cases { grade }.render()?)
}

impl Cases<'_> {
    /// Those that did not pass come first.
    fn rows(&self) -> Vec<CaseRow<'_>> {
        let (evidence, mut rows) = (&self.grade.evidence, Vec::new());
        for (exercise, found) in evidence.exercises.iter().enumerate() {
            rows.extend(found.cases.iter().enumerate().map(|(index, case)| {
                let whole = evidence.qualified(exercise, &case.name);
                let (folder, name) = whole.rsplit_once('/').unwrap_or(("", &whole));
                CaseRow { exercise, index, case, folder: folder.to_owned(), name: name.to_owned() }
            }));
        }
        rows.sort_by_key(|it| {
            (it.case.verdict == Verdict::Passed, it.case.verdict == Verdict::Skipped)
        });
        rows
    }
}

impl CaseRow<'_> {
    fn shares_folder(&self, other: &Self) -> bool {
        self.folder == other.folder
    }
}

fn with_program<T>(
    review: &Review,
    (grade, exercise): (&Grade, usize),
    work: impl FnOnce(&Grader, &Program) -> Result<T>,
) -> Result<T> {
    let materials = review.materials()?;
    materials.with_program((&grade.evidence, exercise), &**lock(&review.make_builder), work)
}

fn recorded_case<'a>(grade: &'a Grade, asked: &Asked) -> Option<&'a CaseResult> {
    grade.evidence.exercises.get(asked.exercise)?.cases.get(asked.item?)
}

pub fn case(review: &Review, grade: &Grade, asked: &Asked) -> Result<String> {
    let recorded = recorded_case(grade, asked).context("There is no such case.")?;
    let problem_hash = &grade.evidence.exercises[asked.exercise].provenance.problem_hash;
    let shown = with_program(review, (grade, asked.exercise), |grader, program| {
        let judge = grader.judge;
        let prepared = judge.cases.iter().find(|it| it.case.name == recorded.name);
        let prepared = prepared.context("The problem no longer has this case.")?;
        let (judged, run) = grader.inspect(program, prepared, recorded.verdict)?;
        let mut shown = ShownRun {
            case: Some(recorded),
            failure: judged.result.failure.map(|it| *it),
            facts: vec![cost(judge, prepared, &judged.credits), time(&run, &judge.limits)],
            inputs: inputs(&prepared.case.input),
            outputs: [expected(prepared.case), outputs("Printed", &prepared.case.input, &run)]
                .concat(),
            ..ShownRun::default()
        };
        if judge.problem.hash != *problem_hash {
            shown
                .warnings
                .push("The problem has been edited since the class was graded.".to_owned());
        }
        if judged.result.verdict != recorded.verdict {
            let now = words::verdict(judged.result.verdict);
            shown.warnings.push(format!("Run by itself just now, it ended otherwise: {now}."));
        }
        Ok(shown)
    });
    // Where it cannot be run, what was kept of it is still worth seeing.
    let kept = |error| ShownRun {
        case: Some(recorded),
        failure: recorded.failure.as_deref().cloned(),
        warnings: vec![format!("{error:#}")],
        ..ShownRun::default()
    };
    Ok(shown.unwrap_or_else(kept).render()?)
}

/// What the case is worth in each part, and how much of that is lost.
fn cost(judge: &Judge, prepared: &PreparedCase, credits: &[Credit]) -> String {
    let (mut worth, mut lost) = (Vec::new(), Vec::new());
    for (index, (part, credit)) in judge.problem.parts.iter().zip(credits).enumerate() {
        let counted = judge.cases.iter().filter(|it| !it.checks_by_part[index].is_empty());
        let share = &prepared.case.weight / &counted.map(|it| it.case.weight.clone()).sum();
        let points = if part.scoring == Scoring::AllOrNothing {
            part.points.clone()
        } else {
            &share * &part.points
        };
        let missed = match credit {
            Credit::NotCounted => continue,
            Credit::Full => Points::zero(),
            Credit::Partial(earned) => &points * &(&Points::from(1) - earned).max(Points::zero()),
            Credit::Nothing | Credit::Unclear => points.clone(),
        };
        let rest = if part.scoring == Scoring::UntilFirstFailure {
            ", and the cases after it"
        } else {
            ""
        };
        lost.extend(
            (!missed.is_zero()).then(|| format!("{} in {}{rest}", missed.round(), part.name)),
        );
        worth.push(format!("{} in {}", points.round(), part.name));
    }
    match (lost.is_empty(), worth.is_empty()) {
        (_, true) => "It counts for no part".to_owned(),
        (true, _) => format!("Worth {}", worth.join(", ")),
        _ if credits.contains(&Credit::Unclear) => format!("Points at stake: {}", lost.join(", ")),
        (false, _) => format!("Points lost: {}", lost.join(", ")),
    }
}

fn time(run: &Execution, limits: &Limits) -> String {
    format!("CPU time: {} ms of {}", run.cpu.as_millis(), limits.cpu.as_millis())
}

fn figure(caption: &str, bytes: &[u8]) -> Option<Figure> {
    (!bytes.is_empty()).then(|| (printable(caption), excerpt(bytes, MOST_LINES)))
}

fn inputs(input: &Input) -> Vec<Figure> {
    let own = [
        figure("Arguments", input.args.join(" ").as_bytes()),
        figure(if input.kind == RunKind::Call { "Call" } else { "Input" }, &input.stdin),
    ];
    own.into_iter()
        .chain(input.files.iter().map(|it| figure(&it.name, &it.bytes)))
        .flatten()
        .collect()
}

fn expected(case: &Case) -> Vec<Figure> {
    let Some(answer) = &case.answer else { return Vec::new() };
    let files =
        answer.files.iter().map(|(name, bytes)| figure(&format!("Expected in {name}"), bytes));
    [figure("Expected", &answer.text())].into_iter().chain(files).flatten().collect()
}

fn outputs(caption: &str, input: &Input, run: &Execution) -> Vec<Figure> {
    // What a test reported is in its failure.
    let ending = ReportEntry::deciding(&run.report, None).filter(|_| input.kind == RunKind::Call);
    let values = ending.into_iter().map(|entry| match entry.status {
        EntryStatus::Returned => figure(&format!("{caption}: the value"), entry.text.as_bytes()),
        EntryStatus::Raised => figure(&format!("{caption}: the exception"), entry.text.as_bytes()),
        status if status.is_failure() => {
            figure(&format!("{caption}: the fault"), entry.text.as_bytes())
        }
        _ => None,
    });
    let files = run.files.iter().map(|(name, bytes)| figure(&format!("{caption}: {name}"), bytes));
    let printed = figure(caption, &run.stdout)
        .or(run.report.is_empty().then(|| (format!("{caption}: nothing"), String::new())));
    let errors =
        figure("Standard error", &run.stderr).map(|(it, shown)| (it, text::with_indents(&shown)));
    values.chain([printed]).chain(files).chain([errors]).flatten().collect()
}

/// The case of this name, or else the first that has an input. A test has none.
fn starting_case<'a>(cases: &'a [Case], name: &str) -> Option<&'a Case> {
    let mut with_input =
        cases.iter().filter(|it| matches!(it.input.kind, RunKind::Program | RunKind::Call));
    with_input.clone().find(|it| *it.name == *name).or(with_input.next())
}

pub fn form(review: &Review, grade: &Grade, asked: &Asked) -> Result<String> {
    let materials = review.materials()?;
    let problem =
        materials.assignment.exercises.get(asked.exercise).context("There is no such exercise.")?;
    let case = starting_case(&problem.cases, recorded_case(grade, asked).map_or("", |it| &it.name));
    let input = case.map(|case| case.input.clone()).unwrap_or_default();
    let editable = |bytes: &[u8]| {
        String::from_utf8(bytes.to_vec())
            .ok()
            .filter(|it| it.len() <= LARGEST_EDITED && !it.contains('\0'))
    };
    let form = OwnInput {
        grade,
        exercise: asked.exercise,
        case: case.map_or("", |case| &case.name),
        is_call: case.is_none() || input.kind == RunKind::Call,
        arguments: shlex::try_join(input.args.iter().map(String::as_str)).unwrap_or_default(),
        stdin: editable(&input.stdin).unwrap_or_default(),
        files: input
            .files
            .iter()
            .filter_map(|it| Some((it.name.clone(), editable(&it.bytes)?)))
            .collect(),
    };
    Ok(form.render()?)
}

pub fn own_run(review: &Review, form: &RunForm) -> Result<String> {
    let args = shlex::split(&form.arguments).context("A quote in the arguments is not closed.")?;
    about_student(review, &form.student, |grade| {
        with_program(review, (grade, form.exercise), |grader, program| {
            let judge = grader.judge;
            let start =
                starting_case(&judge.problem.cases, &form.case).map(|case| case.input.clone());
            let start = start.unwrap_or(Input { kind: RunKind::Call, ..Input::default() });
            let mut input = Input { args, stdin: form.stdin.clone().into_bytes(), ..start };
            for file in &mut input.files {
                form.files
                    .get(&file.name)
                    .into_iter()
                    .for_each(|it| file.bytes = it.clone().into_bytes());
            }
            let run =
                grader.try_input(program, &input, &grade.evidence.exercises[form.exercise])?;
            let ending = Fault::of(&run, &judge.limits, false)
                .map(|it| format!("The program {}.", it.description));
            let of_reference =
                judge.reference().and_then(|it| judge.runner(&it.program).run_afresh(&input));
            let of_reference =
                of_reference.map(|run| outputs("The reference", &input, &run)).unwrap_or_default();
            let shown = ShownRun {
                facts: vec![time(&run, &judge.limits)],
                warnings: Vec::from_iter(ending),
                outputs: [outputs("This program", &input, &run), of_reference].concat(),
                ..ShownRun::default()
            };
            Ok(shown.render()?)
        })
    })
}
