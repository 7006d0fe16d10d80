//! `casegrade audit`: how many planted bugs the cases catch.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use super::format::Format;
use super::hunt::{SearchArgs, find_as_json};
use super::{Common, WRONG, console};
use crate::author::audit::{Audit, Auditor, Bug, Survivor};
use crate::hunt;
use crate::judge::Judge;
use crate::report::terminal::{self, BAD, GOOD, NOTICE, Page, STRONG, paint};
use crate::text::{self, count};

/// Measure how many planted bugs the cases catch, and find cases for the rest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade audit cases/go
  casegrade audit cases/go --save                  add a case for each survivor that can be exposed
  casegrade audit cases/bill --model solution.c
  casegrade audit cases/bill --at-least 90         fail unless 90% of the bugs are caught")]
pub struct Args {
    /// The problem's folder
    #[arg(value_name = "PROBLEM")]
    folder: PathBuf,
    /// A right solution in C or C++ [default: the problem's model, or else its reference]
    #[arg(long, value_name = "PROGRAM")]
    model: Option<PathBuf>,
    /// The most bugs to plant
    #[arg(long, value_name = "N", default_value = "400")]
    bugs: NonZeroUsize,
    /// Exit with status 1 if the cases catch a smaller share of the bugs
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    at_least: Option<u8>,
    /// Do not search for inputs that expose the survivors
    #[arg(long, conflicts_with = "save")]
    no_hunt: bool,
    #[command(flatten)]
    search: SearchArgs,
}

struct Report<'a> {
    audit: Audit<'a>,
    left_out: usize,
    /// The most inputs tried on each survivor, or why none were.
    hunted: Result<usize, &'static str>,
    /// One for each new case.
    saved: Vec<Option<String>>,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    ensure!(common.format != Format::Junit, "`audit` prints text or json");
    let (problem, builder) = common.one_problem(&args.folder, args.search.problem.as_deref())?;
    let judge = Judge::new(&problem, &builder)?;
    let hunter = match hunt::obstacle(&problem).or(args.no_hunt.then_some("--no-hunt was given")) {
        Some(obstacle) => Err(obstacle),
        None => Ok(args.search.hunter(&judge)?),
    };
    let auditor = Auditor::new(&judge, args.model.as_deref(), args.bugs.get())?;
    let progress = console::progress(auditor.bugs.len(), "bugs");
    let mut audit = auditor.run(&|| progress.inc(1))?;
    drop(progress);
    if let Ok(hunter) = &hunter {
        let progress = console::progress(audit.survivors.len(), "survivors");
        auditor.expose(&mut audit, hunter, &|| progress.inc(1))?;
    }
    let saved = audit.new_cases.iter().map(|find| args.search.save(&problem, &find.case));
    let (saved, hunted) = (saved.collect::<Result<_>>()?, hunter.map(|hunter| hunter.budget));
    let report = Report { audit, left_out: auditor.left_out, hunted, saved };
    match common.format {
        Format::Json => console::print_json(&report.as_json())?,
        _ => console::print(&report.as_page())?,
    }
    let is_weak = args.at_least.is_some_and(|least| report.percent() < least.into());
    let has_gap = !report.audit.new_cases.is_empty();
    Ok(if is_weak || has_gap { ExitCode::from(WRONG) } else { ExitCode::SUCCESS })
}

impl Report<'_> {
    fn planted(&self) -> usize {
        self.audit.caught + self.audit.survivors.len()
    }

    /// Rounded down, so that 100 means all.
    fn percent(&self) -> usize {
        100 * self.audit.caught / self.planted().max(1)
    }

    fn exposed(&self) -> usize {
        self.audit.survivors.iter().filter(|survivor| survivor.exposed_by.is_some()).count()
    }

    fn as_json(&self) -> Value {
        let describe = |Survivor { bug, exposed_by, .. }: &Survivor| {
            let diff: String = diff(bug).iter().map(|line| format!("{line}\n")).collect();
            json!({
                "file": bug.file.name,
                "line": bug.mutant.line,
                "description": bug.mutant.description,
                "diff": diff,
                "exposed_by": exposed_by,
            })
        };
        let new_cases = self.audit.new_cases.iter().zip(self.saved.clone());
        json!({
            "format": 1,
            "caught": self.audit.caught,
            "survived": self.audit.survivors.len(),
            "exposed": self.hunted.map(|_| self.exposed()).ok(),
            "not_compiling": self.audit.not_compiling,
            "left_out": self.left_out,
            "survivors": Value::from_iter(self.audit.survivors.iter().map(describe)),
            "new_cases": Value::from_iter(new_cases.map(|(find, saved)| find_as_json(find, saved))),
        })
    }

    fn as_page(&self) -> Page {
        let mut page = Page::default();
        for survivor in &self.audit.survivors {
            self.show_survivor(&mut page, survivor);
        }
        for (index, (find, saved)) in self.audit.new_cases.iter().zip(&self.saved).enumerate() {
            let saved = saved.as_ref().map_or(String::new(), |name| format!(", saved as {name}"));
            page.line(0, paint(STRONG, format!("New case {}{saved}", index + 1)));
            find.result.failure.iter().for_each(|failure| terminal::failure(&mut page, failure));
            page.gap();
        }
        self.sum_up(&mut page);
        page
    }

    fn show_survivor(&self, page: &mut Page, Survivor { bug, exposed_by, .. }: &Survivor) {
        let place = format!("{}:{}: {}", bug.file.name, bug.mutant.line, bug.mutant.description);
        page.line(0, format!("{} {}", paint(NOTICE.bold(), "survived"), text::printable(place)));
        for line in diff(bug) {
            let style = if line.starts_with('-') { GOOD } else { BAD };
            page.line(2, paint(style, text::excerpt(line.replace('\t', "    ").as_bytes(), 1)));
        }
        if let Some(index) = exposed_by {
            page.line(2, format!("New case {} catches it.", index + 1));
        }
        page.gap();
    }

    fn sum_up(&self, page: &mut Page) {
        let Audit { caught, not_compiling, survivors, new_cases } = &self.audit;
        let planted = count(self.planted(), "planted bug");
        page.line(
            0,
            paint(STRONG, format!("The cases catch {caught} of {planted} ({}%).", self.percent())),
        );
        if *not_compiling > 0 {
            page.line(0, format!("Not counted: {not_compiling} more that did not compile."));
        }
        if self.left_out > 0 {
            page.line(0, format!("Not planted: {} more; raise --bugs to try them.", self.left_out));
        }
        let (exposed, rest) = (self.exposed(), survivors.len() - self.exposed());
        if exposed > 0 {
            let advice =
                if self.saved.contains(&None) { " Add --save to keep what was found." } else { "" };
            let cases = count(new_cases.len(), "new case");
            page.line(0, format!("{cases} would catch {exposed} more.{advice}"));
        }
        let rest_named = count(rest, "survivor");
        match self.hunted {
            _ if rest == 0 => {}
            Ok(inputs) => page.line(0, format!("No input out of {inputs} exposed {rest_named}; such changes are often harmless.")),
            Err(obstacle) => page.line(0, format!("No input was sought for the {rest_named}: {obstacle}.")),
        }
    }
}

/// The lines that the bug changes, each after `-` or `+`.
fn diff(bug: &Bug) -> Vec<String> {
    let (before, after) = (text::decode(&bug.file.bytes), text::decode(&bug.mutant.source));
    let diff = TextDiff::from_lines(&before, &after);
    let changes = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
    changes.map(|change| format!("{} {}", change.tag(), change.value().trim_end())).collect()
}
