//! Legal inputs for a problem, with the reference's answers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};

use super::{edits, save};
use crate::build::Built;
use crate::disk;
use crate::exec::Request;
use crate::judge::{Fault, Judge, Runner};
use crate::model::{
    Answer, Case, Ending, Execution, Input, Limits, Program, Reference, RunKind, Solver,
};
use crate::solvers::{self, Weight};
use crate::text;

pub const LARGEST_SIZE: usize = 100;
/// Generated cases up to this size are kept for the next program's hunt.
const LARGEST_KEPT: usize = 64 * 1024;
const MOST_KEPT: usize = 4000;

/// The seed and the size that a generator is given.
pub type Order = (u32, u32);

pub struct Supply<'a> {
    judge: &'a Judge<'a>,
    generator: Source,
    reference: Source,
    validator: Option<Built>,
    /// The case whose arguments generated cases take.
    pub template: Option<&'a Case>,
    kept: Mutex<HashMap<Order, Option<Case>>>,
}

enum Source {
    Builtin(Solver),
    Program(Box<Built>, PathBuf),
}

impl<'a> Supply<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Result<Self> {
        let (problem, folder) = (judge.problem, judge.problem.folder.display());
        if let Some(obstacle) = super::obstacle(problem) {
            bail!("cannot hunt in {folder}: {obstacle}");
        }
        let utility = |path: &Path| judge.builder.utility(path, problem);
        let reference = match &problem.reference {
            Some(Reference::Builtin(solver)) => Source::Builtin(*solver),
            _ => Source::Program(judge.reference()?.into(), PathBuf::new()),
        };
        let generator = match (&problem.generator, &reference) {
            (None, Source::Builtin(solver)) => Source::Builtin(*solver),
            (path, _) => {
                let path = path.clone().context("there is no generator")?;
                Source::Program(utility(&path)?.into(), path)
            }
        };
        let validator = problem.input_validator.as_deref().map(utility).transpose()?;
        Ok(Self {
            judge,
            generator,
            reference,
            validator,
            template: problem.cases.last(),
            kept: Mutex::default(),
        })
    }

    /// About five seconds' worth, for a program in C++.
    pub fn usual_budget(&self) -> usize {
        match self.is_built_in() && self.validator.is_none() {
            true => 3000,
            false if self.compiles_each_input() => 30,
            false => 300,
        }
    }

    /// A generator prints calls where no case starts the submission as a program.
    fn kind(&self) -> RunKind {
        if self.judge.problem.build.harness.serves_all_cases {
            RunKind::Call
        } else {
            RunKind::Program
        }
    }

    fn compiles_each_input(&self) -> bool {
        let Source::Program(built, _) = &self.reference else { return false };
        self.kind() == RunKind::Call
            && built.program.sources.iter().any(|it| !it.command.is_empty())
    }

    /// The sizes to draw in search of a failure lighter than one that was generated at `size`.
    pub fn sizes_to_beat(&self, weight: Weight, size: u32) -> Vec<u32> {
        let draws = match self.generator {
            Source::Builtin(Solver::Go) => 600,
            // Each of these inputs holds dozens of games.
            Source::Builtin(Solver::NInARow) => 200,
            Source::Program(..) => {
                let each = if self.compiles_each_input() { 3 } else { 40 };
                return (1..=size).cycle().take(each * size.min(5) as usize).collect();
            }
        };
        // Built-in sizes count pieces. Every other draw has as many as would still be fewer.
        let below = || (0..weight.pieces.min(LARGEST_SIZE) as u32).rev();
        below().cycle().flat_map(|any| below().take(1).chain([any])).take(draws).collect()
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.generator, Source::Builtin(_))
    }

    /// Tells this supply from any that could give other cases, where that can be known.
    pub fn keys(&self) -> Option<Vec<&str>> {
        let sources = [&self.generator, &self.reference].map(|source| match source {
            Source::Builtin(solver) => Some(solver.name()),
            Source::Program(built, _) => built.program.key.as_deref(),
        });
        let validator = self.validator.iter().map(|built| built.program.key.as_deref());
        sources.into_iter().chain(validator).collect()
    }

    /// `None` where the validator refuses what was generated.
    pub fn generate(&self, order @ (seed, size): Order) -> Result<Option<Case>> {
        if let Some(case) = self.kept().get(&order) {
            return Ok(case.clone());
        }
        let about = || format!("the input generated from seed {seed} and size {size}");
        let input = match &self.generator {
            Source::Builtin(solver) => solvers::generate(*solver, seed.into(), size),
            Source::Program(built, path) => self
                .run_generator(&built.program, order)
                .with_context(|| format!("{} {seed} {size}", path.display()))?,
        };
        let case = match self.is_legal(&input)? {
            true => Some(self.answered(input)?.map_err(anyhow::Error::msg).with_context(about)?),
            false => None,
        };
        let mut kept = self.kept();
        if kept.len() < MOST_KEPT && case.as_ref().map_or(0, bytes_of) <= LARGEST_KEPT {
            kept.insert(order, case.clone());
        }
        Ok(case)
    }

    /// `None` where the validator or the reference will not have the input.
    pub fn accept(&self, input: &Input) -> Result<Option<Case>> {
        Ok(if self.is_legal(input)? { self.answered(input.clone())?.ok() } else { None })
    }

    /// Without a validator nothing says which edits are legal, so there are none.
    pub fn shrink(&self, input: &Input) -> Box<dyn Iterator<Item = Input>> {
        match (&self.generator, &self.validator) {
            (Source::Builtin(solver), _) => solvers::shrink(*solver, input),
            (_, Some(_)) => Box::new(edits::shrink(input)),
            (_, None) => Box::new(std::iter::empty()),
        }
    }

    pub fn weigh(&self, input: &Input) -> Result<Weight> {
        match self.generator {
            Source::Builtin(solver) => Ok(solvers::weigh(solver, input)?),
            Source::Program(..) => Ok(edits::weigh(input)),
        }
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<Order, Option<Case>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_generator(&self, generator: &Program, (seed, size): Order) -> Result<Input> {
        let sandbox = &self.judge.builder.sandbox;
        let folder = tempfile::tempdir_in(sandbox.scratch())?;
        let run = sandbox.run(&Request {
            command: [&generator.command[..], &[seed.to_string(), size.to_string()]].concat(),
            env: generator.env.clone(),
            files: generator.files.iter().collect(),
            readable: generator.readable.clone(),
            limits: Limits::TOOL,
            keep: Some(folder.path().to_owned()),
            ..Request::default()
        })?;
        if let Some(fault) = Fault::of(&run, &Limits::TOOL, false) {
            bail!("the generator {}\n{}", fault.description, text::excerpt(&run.stderr, 10));
        }
        let mut files = disk::read_tree(folder.path())?;
        files.retain(|file| generator.files.iter().all(|own| own.name != file.name));
        Ok(Input { kind: self.kind(), stdin: run.stdout, files, args: Vec::new() })
    }

    fn is_legal(&self, input: &Input) -> Result<bool> {
        let Some(validator) = &self.validator else { return Ok(true) };
        let plain = Input { kind: RunKind::Program, args: Vec::new(), ..input.clone() };
        let run = self.run_utility(&validator.program, &plain)?;
        // Kattis's validators say yes with 42.
        Ok(matches!(run.ending, Ending::Exited(0 | 42)))
    }

    /// The input as a case like the problem's own, or why the reference has no answer to it.
    fn answered(&self, input: Input) -> Result<Result<Case, String>> {
        let problem = self.judge.problem;
        let mut case = Case::new(&format!("{}/new", save::folder(problem)), input, None);
        case.any_exit = problem.cases.iter().any(|other| other.any_exit);
        if let Some(usual) = self.template {
            case.input.args.clone_from(&usual.input.args);
            case.checker_args.clone_from(&usual.checker_args);
        }
        let answer = match &self.reference {
            Source::Builtin(solver) => solvers::solve(*solver, &case.input)
                .map(|text| Answer { stdout: text.into_bytes().into(), ..Answer::default() })
                .map_err(|bad| bad.to_string()),
            Source::Program(built, _) => {
                self.judge.answer(&self.judge.runner(&uncached(&built.program)), &case)?
            }
        };
        Ok(answer.map(|answer| Case { answer: Some(answer), ..case }))
    }

    fn run_utility(&self, program: &Program, input: &Input) -> Result<Execution> {
        Runner::as_it_is(self.judge, Cow::Owned(uncached(program)), Limits::TOOL).run_afresh(input)
    }
}

/// With no key, a runner does not load the runs that the cache holds.
fn uncached(program: &Program) -> Program {
    Program { key: None, ..program.clone() }
}

fn bytes_of(case: &Case) -> usize {
    let answer =
        case.answer.iter().flat_map(|answer| answer.files.values().chain([&*answer.stdout]));
    edits::texts(&case.input).chain(answer).map(Vec::len).sum()
}
