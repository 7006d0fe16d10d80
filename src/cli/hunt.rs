//! `casegrade hunt`: the smallest input on which a program is wrong.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::format::Format;
use super::{Common, WRONG, console};
use crate::build::{self, Builder, Built};
use crate::hunt::{self, DEFAULT_SEED, Find, Hunt, Hunter};
use crate::judge::Judge;
use crate::model::{Case, Problem};
use crate::report::terminal::{self, BAD, GOOD, Page, paint};
use crate::text::{self, count};

/// Search generated inputs for the smallest on which a program is wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade hunt cases/go main.cpp
  casegrade hunt cases/go main.cpp --seed 7 --inputs 20000    a longer search of other inputs
  casegrade hunt cases/go main.cpp --save                     keep the find as a case
  casegrade hunt cases/go -- python3 main.py")]
pub struct Args {
    /// The problem's folder
    #[arg(value_name = "PROBLEM")]
    folder: PathBuf,
    /// An executable, source file, folder or archive
    program: Option<PathBuf>,
    /// A command line to run in place of PROGRAM
    #[arg(last = true, conflicts_with = "program")]
    command: Vec<String>,
    #[command(flatten)]
    search: SearchArgs,
}

/// What `hunt` and `audit` both take.
#[derive(clap::Args)]
pub struct SearchArgs {
    /// The problem to use, where PROBLEM holds several
    #[arg(long, value_name = "NAME")]
    pub problem: Option<String>,
    /// Chooses the generated inputs. The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// How many inputs to try [default: 3000, or 300 with a generator program]
    #[arg(long, visible_alias = "budget", value_name = "N")]
    inputs: Option<NonZeroUsize>,
    /// Keep what is found among the problem's cases
    #[arg(long)]
    save: bool,
}

impl SearchArgs {
    pub fn hunter<'a>(&self, judge: &'a Judge<'a>) -> Result<Hunter<'a>> {
        let mut hunter = Hunter::new(judge)?;
        hunter.seed = self.seed;
        hunter.budget = self.inputs.map_or(hunter.budget, usize::from);
        Ok(hunter)
    }

    /// The name under which the case was saved, if that was asked for.
    pub fn save(&self, problem: &Problem, case: &Case) -> Result<Option<String>> {
        if self.save && !problem.parts.iter().any(|part| part.covers(case)) {
            console::warn("no part's `cases` covers the saved case, so it earns no points yet");
        }
        self.save.then(|| hunt::save(problem, case)).transpose()
    }
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    ensure!(common.format != Format::Junit, "`hunt` prints text or json");
    let (folder, program) = match (&args.program, args.command.is_empty()) {
        (None, true) if args.folder.is_file() => (Path::new("cases"), Some(&args.folder)),
        (None, true) => bail!("name a program: casegrade hunt PROBLEM PROGRAM"),
        (program, _) => (args.folder.as_path(), program.as_ref()),
    };
    let (problem, builder) = common.one_problem(folder, args.search.problem.as_deref())?;
    let judge = Judge::new(&problem, &builder)?;
    let hunter = args.search.hunter(&judge)?;
    let built = match program {
        Some(path) => built(&builder, path, &problem)?,
        None => builder.command_line(&args.command, &problem)?,
    };
    let progress = console::progress(hunter.budget, "inputs");
    let typed = judge.typed_if_needed(&built.program)?;
    let hunt = hunter.hunt(typed.as_ref().unwrap_or(&built.program), &|| progress.inc(1))?;
    drop(progress);

    if hunt.refused > 0 {
        let refused = count(hunt.refused, "generated input");
        console::warn(&format!("the input validator refused {refused}"));
    }
    let saved = hunt.find.as_ref().map(|find| args.search.save(&problem, &find.case));
    let saved = saved.transpose()?.flatten();
    match common.format {
        Format::Json => console::print_json(&as_json(&hunt, hunter.seed, saved))?,
        _ => console::print(&as_page(&hunt, hunter.seed, saved))?,
    }
    Ok(if hunt.find.is_some() { ExitCode::from(WRONG) } else { ExitCode::SUCCESS })
}

fn built(builder: &Builder, path: &Path, problem: &Problem) -> Result<Built> {
    ensure!(path.exists(), "there is no program {}", path.display());
    match build::is_executable(path, &problem.build.languages) {
        true => builder.executable(path, problem),
        false => builder.solution(path, problem),
    }
}

/// The whole input and answer, where `failure` holds only what fits on a screen.
pub fn find_as_json(Find { case, result }: &Find, saved: Option<String>) -> Value {
    let text = |bytes: &[u8]| json!(String::from_utf8_lossy(bytes));
    let files = case.input.files.iter().map(|file| (file.name.clone(), text(&file.bytes)));
    json!({
        "stdin": text(&case.input.stdin),
        "files": Value::Object(files.collect()),
        "args": case.input.args,
        "expected": case.answer.as_ref().map(|answer| text(&answer.stdout)),
        "verdict": result.verdict,
        "failure": result.failure.as_deref().map(crate::report::json::Failure::of),
        "saved": saved,
    })
}

fn as_json(hunt: &Hunt, seed: u64, saved: Option<String>) -> Value {
    let mut all = hunt.find.as_ref().map_or(json!({}), |find| find_as_json(find, saved));
    all["format"] = json!(1);
    all["found"] = json!(hunt.find.is_some());
    all["seed"] = json!(seed);
    all["tried"] = json!(hunt.tried);
    all["tried_to_shrink"] = json!(hunt.tried_to_shrink);
    all["unclear"] = json!(hunt.unclear);
    all
}

fn as_page(hunt: &Hunt, seed: u64, saved: Option<String>) -> Page {
    let mut page = Page::default();
    let tried = format!("{} (seed {seed})", count(hunt.tried, "input"));
    match &hunt.find {
        None => page.line(0, format!("{} in {tried}.", paint(GOOD, "No failure found"))),
        Some(Find { result, .. }) => {
            let verdict = paint(BAD.bold(), result.verdict.name());
            page.line(0, format!("{verdict} on the smallest failing input found:"));
            result.failure.iter().for_each(|failure| terminal::failure(&mut page, failure));
            page.gap();
            page.line(
                0,
                format!("Tried {tried}, then {} more to shrink it.", hunt.tried_to_shrink),
            );
            match saved {
                Some(name) => page.line(0, format!("Saved as the case {}.", text::printable(name))),
                None => page.line(0, "Add --save to keep it as a case."),
            }
        }
    }
    if hunt.unclear > 0 {
        page.line(0, format!("On {} of them the output could be read two ways.", hunt.unclear));
    }
    page
}
