//! `casegrade test`: one program on the cases.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::format::Format;
use super::{Common, TROUBLE, WRONG, console, watch};
use crate::batch::Grader;
use crate::build::{self, Builder, Purpose};
use crate::judge::Judge;
use crate::load::FoundProblem;
use crate::model::{Effort, Grade, Problem, Status};
use crate::report::terminal::{self, Page};
use crate::{disk, load, parallel};

const DEFAULT_CASES: &str = "cases";

/// Run one program on the cases, and show what it gets wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade test main.cpp                       in a student's kit
  casegrade test cases/go assign7.zip           a hand-in, with the hand-in rules
  casegrade test cases/go -- python3 main.py    a command line
  casegrade test cases/go main.cpp --case ring  the cases with `ring` in their name
  casegrade test                                every problem's reference")]
pub struct Args {
    /// A problem's folder, or any folder above some [default: cases]
    cases: Option<PathBuf>,
    /// An executable, source file, folder or archive [default: the problem's reference]
    program: Option<PathBuf>,
    /// A command line to run in place of PROGRAM
    #[arg(last = true, conflicts_with = "program")]
    command: Vec<String>,
    /// The problem to use, where CASES holds several
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
    /// Only these cases: a name, a folder, a wildcard or part of a name. May be repeated
    #[arg(long = "case", visible_alias = "filter", value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Show every failure in full, not only the first few distinct ones
    #[arg(long)]
    all: bool,
    /// Run again whenever the program or a case is saved
    #[arg(long)]
    watch: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    if !args.watch {
        return run_once(args, common);
    }
    let (cases, program) = args.paths();
    let named = args.command.iter().map(Path::new).filter(|path| path.is_file());
    let watched: Vec<&Path> = named.chain(program).chain([cases]).collect();
    watch::repeat(&watched, || run_once(args, common))
}

impl Args {
    /// The cases and the program. A lone file is the program.
    fn paths(&self) -> (&Path, Option<&Path>) {
        let looks_like_file =
            |path: &Path| path.is_file() || (!path.exists() && path.extension().is_some());
        match (self.cases.as_deref(), self.program.as_deref()) {
            (Some(lone), None) if self.command.is_empty() && looks_like_file(lone) => {
                (Path::new(DEFAULT_CASES), Some(lone))
            }
            (cases, program) => (cases.unwrap_or(Path::new(DEFAULT_CASES)), program),
        }
    }

    fn rerun(&self, problem: &Problem, case: &str) -> String {
        let folder = problem.folder.to_string_lossy();
        let program = self.paths().1.map(Path::to_string_lossy);
        let mut words = vec!["casegrade", "test", &folder];
        words.extend(program.as_deref());
        words.extend(["--case", case]);
        if !self.command.is_empty() {
            words.extend(["--"].into_iter().chain(self.command.iter().map(String::as_str)));
        }
        shlex::try_join(words).unwrap_or_default()
    }
}

fn run_once(args: &Args, common: &Common) -> Result<ExitCode> {
    let (cases, program) = args.paths();
    if let Some(program) = program {
        ensure!(program.exists(), "there is no program {}", program.display());
    }
    let found = load::named(cases, args.problem.as_deref())?;
    if program.is_some() || !args.command.is_empty() {
        load::only(cases, &found)?;
    }
    let mut hidden: Vec<PathBuf> = found.iter().map(|problem| problem.folder.clone()).collect();
    hidden.push(cases.to_owned());
    // Reading the cases and starting the sandbox each take as long as a few runs.
    let read_one = if common.format == Format::Json {
        FoundProblem::read
    } else {
        FoundProblem::read_unhashed
    };
    let read = || found.iter().map(read_one).collect::<Result<Vec<_>>>();
    let (builder, problems) = parallel::both(|| common.builder(&[], &hidden), read);
    let (mut problems, builder) = (problems?, builder?);
    console::warn_about(&problems);
    load::select(&mut problems, &args.patterns)?;

    let (mut grades, mut page) = (Vec::new(), Page::default());
    for problem in &problems {
        let grade = test(args, problem, &builder)?;
        terminal::program(&mut page, &grade, &|case| args.rerun(problem, case));
        grades.push(grade);
    }
    if program.is_none() && args.command.is_empty() {
        page.gap();
        page.line(0, "No program was named, so this tested the reference. For your own: casegrade test CASES PROGRAM");
    }
    console::print_grades(common.format, &grades, &page)?;
    let is_right = |grade: &Grade| {
        grade.passed_cases() == grade.cases.len()
            && grade.status == Status::Graded
            && grade.score == Some(grade.max_score)
    };
    Ok(match grades.iter().any(|grade| grade.status == Status::Incomplete) {
        true => ExitCode::from(TROUBLE),
        false if grades.iter().all(is_right) => ExitCode::SUCCESS,
        false => ExitCode::from(WRONG),
    })
}

fn test(args: &Args, problem: &Problem, builder: &Builder) -> Result<Grade> {
    let judge = Judge::new(problem, builder)?;
    let progress = console::progress(problem.cases.len(), "cases");
    let grader = Grader {
        keeps_all: args.all,
        diagnosis: problem.diagnosis.unwrap_or(Effort::Thorough),
        case_done: &|| progress.inc(1),
        ..Grader::new(&judge, Purpose::Trying)
    };
    let Some(path) = args.paths().1 else {
        return match args.command.as_slice() {
            [] => grader.program("reference", &judge.reference()?.program),
            words => {
                grader.program(&words.join(" "), &builder.command_line(words, problem)?.program)
            }
        };
    };
    let name = disk::file_name(&dunce::canonicalize(path)?).into_owned();
    if build::is_executable(path, &problem.build.languages) {
        return grader.program(&name, &builder.executable(path, problem)?.program);
    }
    grader.hand_in(&name, &build::open_program(path, &problem.build, &problem.rules)?)
}
