//! Runs one program on a problem's cases and says what each run deserves.

mod answer;
mod calibrate;
mod case;
mod checker;
mod dialogue;
mod ending;
mod extra_input;
mod harness_report;
mod harnessed;
mod outside_cause;
mod passed_runs;
mod reference;
mod runner;
mod shown;
mod suite;
mod typed;
mod witnesses;

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};

pub use case::{Examined, PreparedCase, without_detail};
pub use ending::Fault;
pub use outside_cause::{PASTED_ANSWER, lacks_module, missing_module};
pub use runner::Runner;
pub use suite::find_tests;

use crate::build::{Builder, Built, Memo, MissingTool};
use crate::compare::{BadCheck, Comparer, Lesson};
use crate::digest::Digest;
use crate::model::{
    Answer, Assignment, Case, CheckKind, Input, Limits, Problem, Program, Reference, RunKind,
};
use crate::{load, rules, text};

/// A problem made ready to judge with.
pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub builder: &'a Builder,
    /// The problem's limits, with the time limit worked out where it gives none.
    pub limits: Limits,
    /// The problem's cases that have an answer.
    pub cases: Vec<PreparedCase<'a>>,
    comparer: Comparer,
    checker: Option<Built>,
    /// The cases that a filter left out.
    unselected: Vec<PreparedCase<'a>>,
    /// The cases that show how a program says things, by their places among all cases.
    witnesses: Vec<usize>,
    /// Of what decides a call or a test, besides the program and the case.
    harness_key: String,
    model_fault: OnceLock<Option<String>>,
    reference_runs: reference::ReferenceRuns,
    /// By the name of each test.
    needs_earlier_tests: Memo<bool>,
}

impl<'a> Judge<'a> {
    /// Fails on anything in the problem that would make a verdict unfair.
    pub fn new(problem: &'a Problem, builder: &'a Builder) -> Result<Self> {
        ensure!(!problem.awaits_tests(), "the tests of {} have not been found", problem.name);
        load::require_answers(problem)?;
        let mut judge = Self::without_cases(problem, builder)?;
        let all = Vec::from_iter(problem.cases.iter().chain(&problem.unselected));
        let answers = judge.answers(&all)?;
        if problem.checks.iter().any(|check| check.kind.is_learned() || check.kind.reads_meaning())
        {
            let mut known = Vec::from_iter(
                all.iter().zip(&answers).filter_map(|(case, it)| Some((case, it.as_deref()?))),
            );
            known.retain(|(case, it)| case.input.kind == RunKind::Program || !it.stdout.is_empty());
            known.sort_by(|left, right| text::natural_order(&left.0.name, &right.0.name));
            let known = Vec::from_iter(known.into_iter().map(|(case, it)| (&case.input, it)));
            judge.comparer = comparer(problem, &known)?;
        }
        let mut prepared =
            all.iter().zip(&answers).map(|(case, it)| judge.prepare_with(case, it.as_deref()));
        let cases = prepared.by_ref().take(problem.cases.len()).collect::<Result<_>>()?;
        let unselected = prepared.flatten().collect();
        (judge.cases, judge.unselected) = (cases, unselected);
        judge.choose_witnesses();
        judge.limits = judge.calibrated_limits()?;
        Ok(judge)
    }

    /// One for each exercise.
    pub fn for_grading(assignment: &'a Assignment, builder: &'a Builder) -> Result<Vec<Self>> {
        let judge = |problem| {
            Self::new(problem, builder).and_then(|it| it.ensure_every_part_counts().map(|()| it))
        };
        assignment.exercises.iter().map(judge).collect()
    }

    /// For work that needs no expected outputs, such as writing them.
    pub fn without_cases(problem: &'a Problem, builder: &'a Builder) -> Result<Self> {
        for (rule, origin) in problem.rules.iter().zip(&problem.origins.rules) {
            rules::validate(&rule.kind)
                .map_err(|message| anyhow!("{origin}: rule `{}`: {message}", rule.name))?;
        }
        let (comparer, harness) = (comparer(problem, &[])?, &problem.build.harness);
        let checker = problem
            .checker
            .as_ref()
            .map(|checker| builder.utility(&checker.source, problem))
            .transpose()?;
        Ok(Self {
            problem,
            builder,
            limits: problem.limits,
            cases: Vec::new(),
            comparer,
            checker,
            unselected: Vec::new(),
            witnesses: Vec::new(),
            harness_key: Digest::default()
                .add_suite(&harness.suite)
                .add_all(&harness.called_functions)
                .hex(),
            model_fault: OnceLock::new(),
            needs_earlier_tests: Memo::default(),
            reference_runs: reference::ReferenceRuns::new(problem.cases.len()),
        })
    }

    /// Reads what the checks expect from a case's answer. The case need not be one of the problem's.
    pub fn prepare<'c>(&self, case: &'c Case) -> Result<PreparedCase<'c>> {
        self.prepare_with(case, self.answers(&[case])?[0].as_deref())
    }

    fn prepare_with<'c>(
        &self,
        case: &'c Case,
        answer: Option<&Answer>,
    ) -> Result<PreparedCase<'c>> {
        let about = || match case.answer_path.as_os_str().is_empty() {
            true => format!("the reference's output for {}", case.name),
            false => case.answer_path.display().to_string(),
        };
        let answer = answer.with_context(|| format!("{} is missing", about()))?;
        let expected = self
            .comparer
            .expect(&case.input, answer, &case.checker_args)
            .map_err(|bad| bad_check(self.problem, bad).context(about()))?;
        let checks = &self.problem.checks;
        let reads_output = |index: usize| {
            expected.applies(index) && !matches!(checks[index].kind, CheckKind::Sanitizers)
        };
        ensure!(
            self.problem.is_dialogue || (0..checks.len()).any(reads_output),
            "{}: no check finds anything to compare in it",
            about()
        );
        Ok(PreparedCase::new(case, expected, self.problem))
    }

    /// What `mode = "meaning"` learned.
    pub fn lesson(&self) -> Option<&Lesson> {
        self.comparer.lesson()
    }

    /// A mark out of the full total needs a case for every part.
    pub fn ensure_every_part_counts(&self) -> Result<()> {
        for (index, part) in self.problem.parts.iter().enumerate() {
            let counts = |prepared: &PreparedCase| {
                !prepared.checks_by_part[index].is_empty() && !prepared.case.weight.is_zero()
            };
            ensure!(
                self.cases.iter().chain(&self.unselected).any(counts),
                "{}: no case counts for the part `{}`",
                self.problem.folder.display(),
                part.name
            );
        }
        Ok(())
    }

    /// Where the instructor's own solution does not build, a student's failure to build proves nothing.
    /// With the usual command and no supplied files, it is built only if `is_machine_suspect`.
    pub fn ensure_model_builds(&self, is_machine_suspect: bool) -> Result<()> {
        let Problem { model, reference, build, .. } = self.problem;
        let solution = model.as_ref().or(match reference {
            Some(Reference::Source(path)) => Some(path),
            _ => None,
        });
        let may_share_cause = build.command.is_some()
            || !build.include.is_empty()
            || !build.jars.is_empty()
            || is_machine_suspect;
        let Some(solution) = solution.filter(|_| may_share_cause) else {
            return Ok(());
        };
        let fault = self.model_fault.get_or_init(|| {
            let error = self.builder.solution(solution, self.problem).err()?;
            (!error.is::<MissingTool>()).then(|| format!("{error:#}"))
        });
        fault.clone().map_or(Ok(()), |fault| Err(anyhow!(fault)))
    }

    /// For what is learnt from other cases, so that a filter changes no verdict.
    fn every_case(&self) -> Vec<&PreparedCase<'a>> {
        let mut all: Vec<_> = self.cases.iter().chain(&self.unselected).collect();
        if !self.unselected.is_empty() {
            all.sort_by(|left, right| text::natural_order(&left.case.name, &right.case.name));
        }
        all
    }

    /// Runs that remember their results where the program has a key.
    pub fn runner<'r>(&'r self, program: &'r Program) -> Runner<'r> {
        Runner::new(self, program, self.limits)
    }

    pub fn reference(&self) -> Result<Built> {
        match &self.problem.reference {
            Some(Reference::Builtin(solver)) => self.builder.solver(*solver),
            Some(Reference::Source(path)) => self.builder.solution(path, self.problem),
            None => Err(anyhow!(
                "{} has no reference solution; name a program, or set `reference` in its problem.toml",
                self.problem.folder.display()
            )),
        }
    }
}

fn comparer(problem: &Problem, cases: &[(&Input, &Answer)]) -> Result<Comparer> {
    Comparer::new(&problem.checks, problem.is_dialogue, cases)
        .map_err(|bad| bad_check(problem, bad))
}

fn bad_check(problem: &Problem, BadCheck { index, message }: BadCheck) -> anyhow::Error {
    anyhow!("{}: check `{}`: {message}", problem.origins.checks[index], problem.checks[index].name)
}
