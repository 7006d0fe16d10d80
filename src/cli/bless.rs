//! `casegrade bless`: expected outputs from the reference.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::json;

use super::format::Format;
use super::{Common, TROUBLE, WRONG, console};
use crate::author::bless::{self, Blessing};
use crate::judge::{self, Judge};
use crate::load;
use crate::report::checklist::{self, Item, ItemResult};
use crate::report::terminal::{self, BAD, GOOD, NOTICE, Page, paint};
use crate::text::{self, printable};

const MOST_DIFFS: usize = 20;

/// Write each case's expected output from the problem's reference
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade bless cases/go    after adding or changing an input
  casegrade bless --check     in CI: write nothing, and fail if anything would change")]
pub struct Args {
    /// A problem's folder, or any folder above some
    #[arg(default_value = "cases")]
    cases: PathBuf,
    /// Write nothing; show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
    /// Only this problem, where CASES holds several
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
    /// Only these cases: a name, a folder, a wildcard or part of a name. May be repeated
    #[arg(long = "case", visible_alias = "filter", value_name = "PATTERN")]
    patterns: Vec<String>,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let mut problems = load::all(&args.cases, args.problem.as_deref())?;
    let builder = common.builder(&problems, &[])?;
    judge::find_tests(&mut problems, &builder)?;
    load::select(&mut problems, &args.patterns)?;
    let progress =
        console::progress(problems.iter().map(|problem| problem.cases.len()).sum(), "cases");
    let mut blessings = Vec::new();
    for problem in &problems {
        blessings.push((
            problem.name.as_str(),
            bless::examine(&Judge::without_cases(problem, &builder)?, &|| progress.inc(1))?,
        ));
    }
    drop(progress);
    ensure!(!crate::exec::interrupted(), "interrupted");
    if !args.check {
        blessings.iter().try_for_each(|(_, blessing)| blessing.write())?;
    }
    match common.format {
        Format::Text => console::print(&page(&blessings, args.check))?,
        Format::Json => console::print_json(
            &json!({ "format": 1, "written": !args.check, "problems": blessings.iter().map(as_json).collect::<Vec<_>>() }),
        )?,
        Format::Junit => {
            console::print_with(|out| checklist::write_junit(&items(&blessings, args.check), out))?
        }
    }
    let mut status = 0;
    for (problem, blessing) in &blessings {
        for (case, cause) in blessing.failures.iter().take(MOST_DIFFS) {
            console::error(&anyhow::anyhow!("{problem}: nothing is stored for {case}: {cause}"));
            status = TROUBLE;
        }
        status = status.max(if args.check && !blessing.drifts.is_empty() { WRONG } else { 0 });
    }
    Ok(ExitCode::from(status))
}

fn page(blessings: &[(&str, Blessing)], check: bool) -> Page {
    let mut page = Page::default();
    for (problem, blessing) in blessings {
        for (index, drift) in blessing.drifts.iter().enumerate() {
            let word = match (check, drift.difference.is_some()) {
                (true, true) => paint(BAD, "drifted"),
                (true, false) => paint(BAD, "missing"),
                (false, true) => paint(NOTICE, "changed"),
                (false, false) => paint(GOOD, "created"),
            };
            page.line(0, format!("{word} {}", printable(drift.path.to_string_lossy().as_bytes())));
            if let Some(difference) =
                drift.difference.as_ref().filter(|_| check && index < MOST_DIFFS)
            {
                terminal::mistake(&mut page, difference);
                page.gap();
            }
        }
        let mut counts = vec![format!("{} up to date", text::count(blessing.unchanged, "case"))];
        if !blessing.drifts.is_empty() {
            let fate = if check { "to be written by `casegrade bless`" } else { "written" };
            counts.push(format!("{} {fate}", text::count(blessing.drifts.len(), "file")));
        }
        if !blessing.failures.is_empty() {
            counts.push(format!("{} failed", blessing.failures.len()));
        }
        page.text(0, &format!("{problem}: {}", counts.join(", ")));
    }
    page
}

fn as_json((problem, blessing): &(&str, Blessing)) -> serde_json::Value {
    let changed = blessing.drifts.iter().map(|drift| json!({ "case": drift.case, "file": drift.path.to_string_lossy(), "new": drift.difference.is_none() }));
    let failed =
        blessing.failures.iter().map(|(case, cause)| json!({ "case": case, "cause": cause }));
    json!({ "problem": problem, "unchanged": blessing.unchanged, "changed": changed.collect::<Vec<_>>(), "failed": failed.collect::<Vec<_>>() })
}

fn items(blessings: &[(&str, Blessing)], check: bool) -> Vec<Item> {
    let item = |(problem, blessing): &(&str, Blessing)| {
        let drifted = blessing
            .drifts
            .iter()
            .filter(|_| check)
            .map(|drift| format!("{} has drifted", drift.path.display()));
        let failed = blessing.failures.iter().map(|(case, cause)| format!("{case}: {cause}"));
        let details: Vec<String> = drifted.chain(failed).collect();
        let result = if details.is_empty() { ItemResult::Passed } else { ItemResult::Failed };
        Item {
            problem: (*problem).to_owned(),
            name: "expected outputs".to_owned(),
            result,
            details,
        }
    };
    blessings.iter().map(item).collect()
}
