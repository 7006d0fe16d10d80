//! `casegrade test`: one program on the cases.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;

use anyhow::{Result, ensure};

use super::format::Format;
use super::{Common, TROUBLE, WRONG, actions, console, watch};
use crate::batch::{Audience, Grader, HandInGrader};
use crate::build::{self, Builder, Purpose};
use crate::fix::{self, Failing};
use crate::judge::{self, Judge};
use crate::load::FoundProblem;
use crate::model::{
    Assignment, CaseResult, Effort, Evidence, ExerciseEvidence, Grade, Policy, Problem, Status,
    count_passed,
};
use crate::report::terminal::{self, Page};
use crate::{disk, intake, load, parallel, score};

const DEFAULT_CASES: &str = "cases";

/// Run one program on the cases, and show what it gets wrong
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade test main.cpp                       in a student's kit
  casegrade test                                in an assignment's kit: every exercise
  casegrade test cases/go assign7.zip           a hand-in, with the hand-in rules
  casegrade test cases/go -- python3 main.py    a command line
  casegrade test cases/go main.cpp --case ring  the cases with `ring` in their name
  casegrade test cases                          every problem's reference")]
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
    /// Run every case even after several time-outs, and show every failure in full
    #[arg(long)]
    all: bool,
    /// Run again whenever the program or a case is saved
    #[arg(long)]
    watch: bool,
}

/// What the command line comes to.
struct Request<'a> {
    args: &'a Args,
    cases: &'a Path,
    program: Option<&'a Path>,
    format: Format,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let request = Request::of(args, common.format);
    if !args.watch {
        return request.run(common);
    }
    let named = args.command.iter().map(Path::new).filter(|path| path.is_file());
    let watched: Vec<&Path> = named.chain(request.program).chain([request.cases]).collect();
    watch::repeat(&watched, || request.run(common))
}

impl<'a> Request<'a> {
    /// A lone file is the program. In an assignment's kit so is a lone folder, by default this one.
    fn of(args: &'a Args, format: Format) -> Self {
        let default = Path::new(DEFAULT_CASES);
        let looks_like_file =
            |path: &Path| path.is_file() || (!path.exists() && path.extension().is_some());
        let is_in_kit = || {
            let found = load::named(default, None).unwrap_or_default();
            found.first().and_then(|it| it.listed_in.as_ref()).is_some_and(|file| file.is_kit)
        };
        let (cases, program) = match (args.cases.as_deref(), args.program.as_deref()) {
            (cases, None) if !args.command.is_empty() => (cases.unwrap_or(default), None),
            (Some(lone), None) if looks_like_file(lone) => (default, Some(lone)),
            (lone, None)
                if lone.is_none_or(|it| it == default || !it.starts_with(default))
                    && is_in_kit() =>
            {
                (default, Some(lone.filter(|it| *it != default).unwrap_or(Path::new("."))))
            }
            (cases, program) => (cases.unwrap_or(default), program),
        };
        Self { args, cases, program, format }
    }

    fn run(&self, common: &Common) -> Result<ExitCode> {
        let Self { args, cases, program, .. } = *self;
        if let Some(program) = program {
            ensure!(program.exists(), "there is no program {}", program.display());
        }
        ensure!(
            !cases.is_file(),
            "{} is a file, and no folder of cases; name one program, or the folder that holds its files",
            cases.display()
        );
        let found = load::named(cases, args.problem.as_deref())?;
        if !args.command.is_empty() || (program.is_some() && args.problem.is_some()) {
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
        judge::find_tests(&mut problems, &builder)?;

        let mut page = Page::default();
        let grades = match program.filter(|_| found.len() > 1 || found[0].listed_in.is_some()) {
            Some(path) => {
                let assignment = load::assemble(cases, &found, problems)?;
                self.test_assignment(assignment, path, &builder, &mut page)?
            }
            None => self.test_each(problems, &builder, &mut page)?,
        };
        if !self.has_program() {
            page.gap();
            page.line(0, "No program was named, so this tested the reference. For your own: casegrade test CASES PROGRAM");
        }
        console::print_grades(common.format, &grades, program, &page)?;
        Ok(exit_status(&grades))
    }

    /// A file or folder that is named for an exercise is tested on that alone, and any other
    /// folder or archive on all of them.
    fn test_assignment(
        &self,
        mut assignment: Assignment,
        path: &Path,
        builder: &Builder,
        page: &mut Page,
    ) -> Result<Vec<Grade>> {
        let wanted = build::wanted_by(&assignment, Purpose::Trying);
        let named_for = intake::exercises_of_path(&dunce::canonicalize(path)?, &wanted);
        let names = Vec::from_iter(assignment.exercises.iter().map(|it| it.name.clone()));
        if let Some(&only) = named_for.first().filter(|_| named_for.len() == 1) {
            return self.test_each(vec![assignment.exercises.swap_remove(only)], builder, page);
        }
        ensure!(
            path.is_dir() || !named_for.is_empty() || intake::is_archive(path),
            "{} holds several problems, and {} is named for none of them; rename it, or pick one with --problem NAME: {}",
            self.cases.display(),
            path.display(),
            names.join(", ")
        );
        console::warn_about(&assignment.exercises);
        let mut hand_in = intake::open_hand_in(path, &wanted)?;
        load::select(&mut assignment.exercises, &self.args.patterns)?;
        let mut is_selected =
            names.iter().map(|name| assignment.exercises.iter().any(|it| it.name == *name));
        hand_in.exercises.retain(|_| is_selected.next() == Some(true));

        let judges =
            assignment.exercises.iter().map(|it| judge(it, builder)).collect::<Result<Vec<_>>>()?;
        let progress = console::progress(judges.iter().map(|it| it.cases.len()).sum(), "cases");
        let case_done = || progress.inc(1);
        let tell = |case: &CaseResult| console::print_early(&progress, case);
        let audience = self.audience(&tell);
        let postponed = Vec::from_iter(judges.iter().map(|_| OnceLock::new()));
        let grader = |(judge, slot)| self.grader(judge, &case_done, audience.as_ref(), slot);
        let graders = judges.iter().zip(&postponed).map(grader).collect();
        let mut evidence = HandInGrader { assignment: &assignment, graders }
            .grade(&program_name(path)?, &hand_in)?;
        progress.finish_and_clear();
        evidence.exercises.iter_mut().zip(&judges).for_each(withhold_edits);
        let grade = score::grade(evidence, &Policy::default(), None);
        terminal::program(page, &grade, &|index, case| {
            self.rerun(self.cases, &grade.evidence.qualified(index, case))
        });
        self.name_uncounted_parts(&assignment.exercises, &grade, page);
        for (judge, failing) in judges.iter().zip(&postponed) {
            look_for_fix(judge, failing.get(), true, page)?;
        }
        Ok(vec![grade])
    }

    fn test_each(
        &self,
        mut problems: Vec<Problem>,
        builder: &Builder,
        page: &mut Page,
    ) -> Result<Vec<Grade>> {
        console::warn_about(&problems);
        load::select(&mut problems, &self.args.patterns)?;
        let mut grades = Vec::new();
        for problem in &problems {
            let (judge, failing) = (judge(problem, builder)?, OnceLock::new());
            let grade = score::grade(self.test(&judge, &failing)?, &Policy::default(), None);
            terminal::program(page, &grade, &|_, case| self.rerun(&problem.folder, case));
            self.name_uncounted_parts(std::slice::from_ref(problem), &grade, page);
            look_for_fix(&judge, failing.get(), false, page)?;
            grades.push(grade);
        }
        Ok(grades)
    }

    fn test(&self, judge: &Judge, postponed: &OnceLock<Failing>) -> Result<Evidence> {
        let (problem, builder) = (judge.problem, judge.builder);
        let progress = console::progress(problem.cases.len(), "cases");
        let case_done = || progress.inc(1);
        let tell = |case: &CaseResult| console::print_early(&progress, case);
        let audience = self.audience(&tell);
        let grader = self.grader(judge, &case_done, audience.as_ref(), postponed);
        let (name, mut evidence) = match (self.program, self.args.command.as_slice()) {
            (None, []) => ("reference".to_owned(), grader.program(&judge.reference()?.program)?),
            (None, words) => {
                (words.join(" "), grader.program(&builder.command_line(words, problem)?.program)?)
            }
            (Some(path), _) if build::is_executable(path, &problem.build.languages) => {
                (program_name(path)?, grader.program(&builder.executable(path, problem)?.program)?)
            }
            (Some(path), _) => (
                program_name(path)?,
                grader.opened(&build::open_program(path, &problem.build, &problem.rules)?)?,
            ),
        };
        withhold_edits((&mut evidence, judge));
        Ok(Evidence::of_program(&name, evidence))
    }

    /// Nobody waits for JSON or JUnit, and GitHub Actions publishes the score.
    fn audience<'t>(&self, tell: &'t (dyn Fn(&CaseResult) + Sync)) -> Option<Audience<'t>> {
        let may_stop = !self.args.all && !actions::is_detected();
        (self.format == Format::Text && self.has_program()).then(|| Audience::new(tell, may_stop))
    }

    /// Otherwise the reference is tested.
    fn has_program(&self) -> bool {
        self.program.is_some() || !self.args.command.is_empty()
    }

    fn grader<'j>(
        &self,
        judge: &'j Judge<'j>,
        case_done: parallel::Tick<'j>,
        audience: Option<&'j Audience<'j>>,
        postponed: &'j OnceLock<Failing>,
    ) -> Grader<'j> {
        Grader {
            // Annotations are made from the evidence, so there the fix must be in it.
            postponed: audience.filter(|_| !actions::is_detected()).map(|_| postponed),
            audience,
            keeps_all: self.args.all,
            diagnosis: judge.problem.diagnosis.unwrap_or(Effort::Thorough),
            case_done,
            is_reference: !self.has_program(),
            ..Grader::new(judge, Purpose::Trying)
        }
    }

    /// Explains why the score is out of less than the statement says.
    fn name_uncounted_parts(&self, problems: &[Problem], grade: &Grade, page: &mut Page) {
        for (index, problem) in
            problems.iter().enumerate().filter(|_| self.args.patterns.is_empty())
        {
            let counted = &grade.evidence.exercises[index].parts;
            for part in
                problem.parts.iter().filter(|part| counted.iter().all(|it| it.name != part.name))
            {
                let (name, points) =
                    (grade.evidence.qualified(index, &part.name), part.points.round());
                page.text(
                    0,
                    &format!("The part {name} ({points} points) is marked on secret cases alone."),
                );
            }
            for part in &problem.rubric.parts {
                let (name, points) =
                    (grade.evidence.qualified(index, &part.name), part.points.round());
                page.text(0, &format!("The part {name} ({points} points) is marked by a person."));
            }
        }
    }

    fn rerun(&self, cases: &Path, case: &str) -> String {
        let (cases, program) = (cases.to_string_lossy(), self.program.map(Path::to_string_lossy));
        let mut words = vec!["casegrade", "test", &cases];
        words.extend(program.as_deref());
        words.extend(["--case", case]);
        if !self.args.command.is_empty() {
            words.extend(["--"].into_iter().chain(self.args.command.iter().map(String::as_str)));
        }
        shlex::try_join(words).unwrap_or_default()
    }
}

/// What `page` holds is printed first, so that nobody need wait for the search.
fn look_for_fix(
    judge: &Judge,
    failing: Option<&Failing>,
    is_one_of_several: bool,
    page: &mut Page,
) -> Result<()> {
    let Some(failing) = failing else { return Ok(()) };
    console::print(&page.take())?;
    let spinner = console::spinner("Looking for the line that is wrong. Ctrl-C stops.");
    let found = fix::find(judge, failing)?;
    spinner.finish_and_clear();
    let exercise = Some(&*judge.problem.name).filter(|_| is_one_of_several);
    found.iter().for_each(|fix| terminal::fix(page, fix, &[], exercise));
    Ok(())
}

/// A kit's user is a student, whatever the format.
fn withhold_edits((evidence, judge): (&mut ExerciseEvidence, &Judge)) {
    if let Some(fix) = evidence.fix.as_mut().filter(|it| judge.problem.is_kit && !it.is_shown) {
        fix.lines.clear();
    }
}

fn judge<'a>(problem: &'a Problem, builder: &'a Builder) -> Result<Judge<'a>> {
    let judge = Judge::new(problem, builder)?;
    if !problem.is_kit {
        judge.ensure_every_part_counts()?;
    }
    Ok(judge)
}

fn program_name(path: &Path) -> Result<String> {
    Ok(disk::file_name(&dunce::canonicalize(path)?).into_owned())
}

fn exit_status(grades: &[Grade]) -> ExitCode {
    let is_right = |Grade { evidence, mark, .. }: &Grade| {
        let has_passed = |it: &ExerciseEvidence| {
            !it.cases.is_empty() && count_passed(&it.cases) == it.cases.len()
        };
        evidence.exercises.iter().all(has_passed)
            && mark.status == Status::Graded
            && mark.points == mark.max_points
    };
    match grades.iter().any(|grade| grade.mark.status == Status::Incomplete) {
        true => ExitCode::from(TROUBLE),
        false if grades.iter().all(is_right) => ExitCode::SUCCESS,
        false => ExitCode::from(WRONG),
    }
}
