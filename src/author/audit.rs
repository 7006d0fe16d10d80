//! Measures a problem's cases by planting small bugs in a model solution, one at a time.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::batch;
use crate::build::{self, Build, Built, Purpose, Recipe};
use crate::edits::{self, Mutant};
use crate::hunt::{self, Find, Hunter};
use crate::judge::{Judge, PreparedCase, Runner};
use crate::model::{Case, File, Limits, Program, Reference, Submission, Verdict};
use crate::parallel::{self, Tick};
use crate::{rules, text};

/// A model solution that passes every case, and the bugs to plant in it.
pub struct Auditor<'a> {
    judge: &'a Judge<'a>,
    path: &'a Path,
    recipe: Recipe<'a>,
    model: Built,
    limits: Limits,
    pub bugs: Vec<Bug>,
    /// How many more bugs there were than were asked for.
    pub left_out: usize,
}

pub struct Bug {
    /// As it is without the bug.
    pub file: File,
    pub mutant: Mutant,
}

#[derive(Default)]
pub struct Audit<'a> {
    pub caught: usize,
    pub not_compiling: usize,
    pub survivors: Vec<Survivor<'a>>,
    /// Inputs that would catch survivors, each with the first of them failing it.
    pub new_cases: Vec<Find>,
}

pub struct Survivor<'a> {
    pub bug: &'a Bug,
    /// An index into the new cases.
    pub exposed_by: Option<usize>,
    built: Built,
}

enum Fate {
    NotCompiling,
    Caught,
    Survived(Box<Built>),
}

impl<'a> Auditor<'a> {
    /// `model` takes the place of the problem's own. At most `most` bugs are planted.
    pub fn new(judge: &'a Judge<'a>, model: Option<&'a Path>, most: usize) -> Result<Self> {
        let problem = judge.problem;
        let path = match (model.or(problem.model.as_deref()), &problem.reference) {
            (Some(path), _) => path,
            (None, Some(Reference::Source(path))) => path,
            _ => bail!(
                "{} has no solution to plant bugs in; set `model` in its problem.toml, or give --model",
                problem.folder.display()
            ),
        };
        ensure!(path.exists(), "there is no model solution {}", path.display());
        let recipe = build::plan(&open(path, judge)?, &problem.build, Purpose::Trying)
            .map_err(|reason| anyhow::anyhow!("{}: {reason}", path.display()))?;
        let mut bugs = all_bugs(&recipe).with_context(|| path.display().to_string())?;
        let left_out = thin_out(&mut bugs, most);
        let model = judge.builder.solution(path, problem)?;
        let limits = limits_for_bugs(judge, &model.program, path)?;
        Ok(Self { judge, path, recipe, model, limits, bugs, left_out })
    }

    pub fn run(&self, bug_done: Tick) -> Result<Audit<'_>> {
        batch::prepare_shortcuts(self.judge.builder, &self.bugs, |bug, take| {
            take(&self.planted(bug))
        })?;
        let fates = parallel::map(&self.bugs, |bug| self.fate(bug).inspect(|_| bug_done()))?;
        let mut audit = Audit::default();
        for (bug, fate) in self.bugs.iter().zip(fates) {
            match fate {
                Fate::NotCompiling => audit.not_compiling += 1,
                Fate::Caught => audit.caught += 1,
                Fate::Survived(built) => {
                    audit.survivors.push(Survivor { bug, exposed_by: None, built: *built })
                }
            }
        }
        let path = self.path.display();
        ensure!(audit.not_compiling < self.bugs.len(), "no bug planted in {path} compiles");
        Ok(audit)
    }

    /// Hunts for an input on which each survivor is wrong, unless an earlier find will do.
    pub fn expose(&self, audit: &mut Audit, hunter: &Hunter, survivor_done: Tick) -> Result<()> {
        for survivor in &mut audit.survivors {
            let program = &survivor.built.program;
            let fails = |find: &Find| self.fails(program, &find.case);
            survivor.exposed_by =
                parallel::map(&audit.new_cases, fails)?.iter().position(|&fails| fails);
            if survivor.exposed_by.is_none()
                && let Some(find) = hunter.hunt(program, &|| {})?.find
            {
                ensure!(
                    !self.fails(&self.model.program, &find.case)?,
                    "the model {} disagrees with the reference on a generated input; \
                     `casegrade hunt` shows one",
                    self.path.display()
                );
                survivor.exposed_by = Some(audit.new_cases.len());
                audit.new_cases.push(find);
            }
            survivor_done();
        }
        Ok(())
    }

    fn fails(&self, program: &Program, case: &Case) -> Result<bool> {
        Ok(hunt::is_failure(&hunt::trial(self.judge, &self.judge.runner(program), case)?))
    }

    fn planted(&self, bug: &Bug) -> Recipe<'a> {
        let mut recipe = self.recipe.clone();
        for file in recipe.files.iter_mut().filter(|file| file.name == bug.file.name) {
            file.bytes.clone_from(&bug.mutant.source);
        }
        recipe
    }

    fn fate(&self, bug: &Bug) -> Result<Fate> {
        let judge = self.judge;
        let Build::Ready(built) = judge.builder.build(&self.planted(bug), &self.limits)? else {
            return Ok(Fate::NotCompiling);
        };
        let runner = Runner::new(judge, &built.program, self.limits);
        for prepared in &judge.cases {
            if try_case(judge, &runner, prepared)?.0 != Verdict::Passed {
                return Ok(Fate::Caught);
            }
        }
        drop(runner);
        Ok(Fate::Survived(built.into()))
    }
}

fn open(path: &Path, judge: &Judge) -> Result<Submission> {
    let opened = build::open_program(path, &judge.problem.build, &[])?;
    opened.usable().map_err(|cause| anyhow::anyhow!("{}: {cause}", path.display()))
}

fn all_bugs(recipe: &Recipe) -> Result<Vec<Bug>> {
    let mut sources = recipe.own_files();
    sources.retain(|file| crate::file_kinds::is_c_or_cpp(&file.name));
    ensure!(!sources.is_empty(), "bugs can be planted only in C or C++; name such a `model`");
    let mut bugs = Vec::new();
    for file in sources {
        let mutants = edits::mutants(file, &rules::compiled_lines(file))?;
        bugs.extend(mutants.into_iter().map(|mutant| Bug { file: file.clone(), mutant }));
    }
    ensure!(!bugs.is_empty(), "there is no place in it to plant a bug");
    Ok(bugs)
}

/// Keeps `most`, spread evenly, and says how many went.
fn thin_out(bugs: &mut Vec<Bug>, most: usize) -> usize {
    let (all, mut place) = (bugs.len(), 0);
    let kept = most.min(all);
    bugs.retain(|_| {
        place += 1;
        place * kept / all > (place - 1) * kept / all
    });
    all - kept
}

fn try_case(
    judge: &Judge,
    runner: &Runner,
    prepared: &PreparedCase,
) -> Result<(Verdict, Duration)> {
    let examined = judge.examine(runner, prepared, Runner::run_afresh)?;
    let cpu = examined.run.cpu;
    Ok((judge.outcome(prepared, examined).result.verdict, cpu))
}

/// Many bugs loop for ever. One that is this much slower than the model need not be waited for.
fn limits_for_bugs(judge: &Judge, model: &Program, path: &Path) -> Result<Limits> {
    let runner = judge.runner(model);
    let runs = parallel::map(&judge.cases, |prepared| try_case(judge, &runner, prepared))?;
    let mut slowest = Duration::ZERO;
    for (prepared, (verdict, cpu)) in judge.cases.iter().zip(runs) {
        ensure!(
            verdict == Verdict::Passed,
            "the model {} must pass every case before bugs are planted, but on {} it gets {}",
            path.display(),
            text::printable(&*prepared.case.name),
            verdict.name()
        );
        slowest = slowest.max(cpu);
    }
    let cpu = judge.limits.cpu.min(Duration::from_millis(500) + slowest * 50);
    Ok(Limits { cpu, ..judge.limits })
}
