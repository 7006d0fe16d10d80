//! `casegrade verify`: whether a problem marks its reference and its samples as recorded.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::json;

use super::format::Format;
use super::{Common, TROUBLE, WRONG, console};
use crate::author::checks;
use crate::author::verify::{self, Verification, Verified};
use crate::compare::Lesson;
use crate::judge::{self, Judge};
use crate::load;
use crate::model::{Assignment, Layout, Points, Problem, Status};
use crate::report::checklist::{self, Item, ItemResult};
use crate::report::terminal::{self, BAD, GOOD, NOTICE, Page, paint};
use crate::text::printable;

/// Check problems: the configuration, the reference, and each sample submission's result
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade verify             every problem under cases
  casegrade verify cases/go
  casegrade verify cases/bmi --checks   what mode \"meaning\" learned, as [[check]] tables")]
pub struct Args {
    /// A problem's folder, or any folder above some
    #[arg(default_value = "cases")]
    cases: PathBuf,
    /// Only this problem, where CASES holds several
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
    /// Only print what mode "meaning" learned, as [[check]] tables to put in place of [compare]
    #[arg(long)]
    checks: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    if args.checks {
        return print_checks(args, common);
    }
    let found = load::named(&args.cases, args.problem.as_deref())?;
    let mut problems = found.iter().map(load::FoundProblem::read).collect::<Result<Vec<_>>>()?;
    let builder = common.builder(&problems, &[])?;
    problems.iter().try_for_each(|problem| builder.ensure_libraries(&problem.build))?;
    judge::find_tests(&mut problems, &builder)?;
    let (mut items, mut page, mut status) = (Vec::new(), Page::default(), 0);
    let mut learned = Vec::new();
    for problem in &problems {
        let samples = load::samples(problem)?;
        let progress = console::progress(samples.len(), "sample submissions");
        let judge = Judge::new(problem, &builder)?;
        let all = verify::verify(&judge, &samples, &|| progress.inc(1))?;
        let is_right =
            |it: &Verified| it.name == "reference" && matches!(it.verdict, Verification::Right);
        let may_be_pasted = problem.layout != Layout::Kattis
            && !problem.is_interactive()
            && !all.iter().any(is_right);
        if let Some(pasted) = judge.cases.iter().find(|it| may_be_pasted && judge.looks_pasted(it))
        {
            console::warn(&format!(
                "{}: {}",
                pasted.case.answer_path.display(),
                judge::PASTED_ANSWER
            ));
        }
        page.gap();
        page.text(
            0,
            &format!("{}: {}", problem.name, crate::text::count(problem.cases.len(), "case")),
        );
        show_tests(&mut page, problem);
        if let Some(lesson) = judge.lesson() {
            show_lesson(&mut page, lesson);
            let about = |warning| format!("{}: {warning}", problem.name);
            lesson.warnings.iter().for_each(|warning| console::warn(&about(warning)));
            let checks = lesson.checks.iter().zip(&lesson.descriptions);
            let checks = checks.map(|(check, wants)| json!({ "name": check.name, "wants": wants }));
            let (checks, warnings) = (Vec::from_iter(checks), &lesson.warnings);
            learned
                .push(json!({ "problem": problem.name, "checks": checks, "warnings": warnings }));
        }
        if all.is_empty() {
            page.line(
                2,
                "the configuration is sound; there is no reference or sample submission to run",
            );
        }
        for verified in all {
            let item = item(&problem.name, &verified);
            show(&mut page, &item, &verified);
            let is_incomplete =
                verified.grade.is_some_and(|grade| grade.mark.status == Status::Incomplete);
            if item.result == ItemResult::Failed {
                status = status.max(if is_incomplete { TROUBLE } else { WRONG });
            }
            items.push(item);
        }
    }
    let mut listings = Vec::from_iter(found.iter().filter_map(|it| it.listed_in.as_ref()));
    listings.dedup();
    for listing in listings {
        show_assignment(&mut page, &load::assignment(&listing.folder, None)?);
    }
    match common.format {
        Format::Text => console::print(&page)?,
        Format::Json if learned.is_empty() => {
            console::print_json(&json!({ "format": 1, "verified": items }))?
        }
        Format::Json => {
            console::print_json(&json!({ "format": 1, "verified": items, "learned": learned }))?
        }
        Format::Junit => console::print_with(|out| checklist::write_junit(&items, out))?,
    }
    Ok(ExitCode::from(status))
}

fn print_checks(args: &Args, common: &Common) -> Result<ExitCode> {
    ensure!(common.format == Format::Text, "--checks prints TOML, so it takes no --format");
    let (problem, builder) = common.one_problem(&args.cases, args.problem.as_deref())?;
    let tables = checks::tables(&Judge::new(&problem, &builder)?)?;
    console::print_with(|out| Ok(out.write_all(tables.as_bytes())?))?;
    Ok(ExitCode::SUCCESS)
}

/// The names are what `[[cases]]` and parts pick tests by.
fn show_tests(page: &mut Page, problem: &Problem) {
    let tests =
        Vec::from_iter(problem.cases.iter().filter(|it| it.input.kind.only_test().is_some()));
    if !tests.is_empty() {
        let total: Points = tests.iter().map(|it| it.weight.clone()).sum();
        page.line(2, format!("tests, with weights that add up to {}:", total.round()));
    }
    for test in tests {
        let hidden = if test.disclosure.is_everything() { "" } else { " (hidden)" };
        page.text(4, &format!("{:>4}  {}{hidden}", test.weight.round().to_string(), test.name));
    }
}

fn show_lesson(page: &mut Page, lesson: &Lesson) {
    if !lesson.checks.is_empty() {
        page.line(2, "learned from the answers, to be found in any wording:");
    }
    for (check, description) in lesson.checks.iter().zip(&lesson.descriptions) {
        page.text(4, &format!("{}: {description}", check.name));
    }
}

fn show_assignment(page: &mut Page, assignment: &Assignment) {
    let total: Points = assignment.exercises.iter().map(Problem::points).sum();
    let each = Vec::from_iter(
        assignment.exercises.iter().map(|it| format!("{} {}", it.name, it.points().round())),
    );
    page.gap();
    page.text(
        0,
        &format!(
            "{}: an assignment of {} points ({})",
            assignment.name,
            total.round(),
            each.join(", ")
        ),
    );
    assignment.warnings.iter().for_each(|warning| console::warn(warning));
}

fn item(problem: &str, verified: &Verified) -> Item {
    let (result, details) = match &verified.verdict {
        Verification::Right => (ItemResult::Passed, Vec::new()),
        Verification::Wrong(differences) => (ItemResult::Failed, differences.clone()),
        Verification::Skipped(reason) => (ItemResult::Skipped, vec![reason.clone()]),
    };
    Item { problem: problem.to_owned(), name: verified.name.clone(), result, details }
}

fn show(page: &mut Page, item: &Item, verified: &Verified) {
    let name = printable(&item.name);
    match (item.result, &verified.grade) {
        (ItemResult::Passed, Some(grade)) => {
            let score = grade.mark.score().unwrap_or(grade.mark.standing().provisional_score);
            page.line(
                2,
                format!("{} {name}: {}, {score}", paint(GOOD, "ok  "), grade.mark.status.name()),
            );
        }
        (ItemResult::Failed, Some(grade)) => {
            page.line(2, format!("{} {name}", paint(BAD, "FAIL")));
            let evidence = &grade.evidence.exercises[0];
            item.details
                .iter()
                .map(String::as_str)
                .chain(evidence.stage.log())
                .for_each(|detail| page.text(7, detail));
            if let Some((case, failure)) =
                evidence.cases.iter().find_map(|case| Some((case, case.failure.as_ref()?)))
            {
                page.text(7, &format!("its first failure is {}:", case.name));
                terminal::failure(page, failure);
                page.gap();
            }
        }
        _ => page.line(
            2,
            format!("{} {name}: {}", paint(NOTICE, "skip"), printable(item.details.join("; "))),
        ),
    }
}
