//! The cases on which edits are tried, and how a program stands on them.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::budget::{self, Budget};
use super::distance;
use crate::edits::{Mismatch, Outputs};
use crate::judge::{Judge, PreparedCase, Runner};
use crate::model::{Ending, Resource, RunKind, Verdict};

const MOST_FAILED: usize = 12;
const MOST_PASSED: usize = 20;
const MOST_TIME_OUTS: usize = 2;
const MOST_MISMATCHES: usize = 3;
const MOST_ANSWERS: usize = 200;

pub struct Panel<'a> {
    judge: &'a Judge<'a>,
    budget: &'a Budget,
    /// The smallest first, and then any that are not the problem's own.
    pub cases: Vec<&'a PreparedCase<'a>>,
    /// Their places, with the one first that last showed an edit to be wrong.
    order: RefCell<Vec<usize>>,
    is_python: bool,
    /// Of the runs that came to their end.
    pub slowest: Cell<Duration>,
}

/// One run, as far as the search cares.
#[derive(Clone)]
pub struct Trial {
    /// 0 if it passed.
    pub distance: u32,
    pub ending: Ending,
    printed: String,
}

/// A trial for each case of the panel.
#[derive(Clone)]
pub struct Standing(pub Vec<Trial>);

impl Standing {
    pub fn distance(&self) -> u32 {
        self.0.iter().map(|trial| trial.distance).sum()
    }

    /// The smallest failed case, which every useful edit must bring nearer to passing.
    pub fn target(&self) -> Option<usize> {
        self.0.iter().position(|trial| trial.distance > 0)
    }
}

pub fn size(prepared: &PreparedCase) -> usize {
    let input = &prepared.case.input;
    input.stdin.len() + input.files.iter().map(|file| file.bytes.len()).sum::<usize>()
}

impl<'a> Panel<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        budget: &'a Budget,
        (verdicts, further): (&[Verdict], &'a [PreparedCase<'a>]),
        is_python: bool,
    ) -> Self {
        let mut all = Vec::from_iter(judge.cases.iter().zip(verdicts.iter().copied()));
        all.sort_by_key(|(prepared, _)| size(prepared));
        let mut room = [MOST_PASSED, MOST_TIME_OUTS, MOST_FAILED];
        all.retain(|(_, verdict)| {
            let kind = [Verdict::Passed, Verdict::TimeLimit].iter().position(|it| it == verdict);
            let left = &mut room[kind.unwrap_or(2)];
            std::mem::replace(left, left.saturating_sub(1)) > 0
        });
        all.extend(further.iter().map(|it| (it, Verdict::WrongOutput)));
        let (order, slowest) = (RefCell::new((0..all.len()).collect()), Cell::default());
        let cases = all.into_iter().map(|(prepared, _)| prepared).collect();
        Self { judge, budget, cases, order, is_python, slowest }
    }

    pub fn trial(&self, runner: &Runner, case: usize) -> Result<Trial> {
        ensure!(!self.budget.is_out_of_time(), "the program is too slow for a search");
        let (prepared, began) = (self.cases[case], Instant::now());
        let examined = self.judge.examine(runner, prepared, Runner::run_afresh)?;
        let (ending, cpu) = (examined.run.ending, examined.run.cpu);
        let units = match (ending, &prepared.case.input.kind) {
            (Ending::Exceeded(Resource::Cpu | Resource::Wall), _) => budget::TIME_OUT,
            (_, RunKind::Tests { .. }) => budget::TEST_RUN,
            _ if self.is_python => budget::PYTHON_RUN,
            _ => budget::RUN,
        };
        self.budget.spend(units, began.elapsed());
        if !matches!(ending, Ending::Exceeded(_)) {
            self.slowest.set(self.slowest.get().max(cpu));
        }
        let printed = distance::start(&examined.run.stdout);
        let distance = match examined.is_flawless() {
            true => 0,
            false => distance::of_failure(prepared.case, &examined),
        };
        // A check that counts for no part may fail.
        let has_passed = distance == 0
            || self.judge.outcome(prepared, examined).result.verdict == Verdict::Passed;
        Ok(Trial { distance: if has_passed { 0 } else { distance }, ending, printed })
    }

    pub fn standing(&self, runner: &Runner) -> Result<Standing> {
        (0..self.cases.len())
            .map(|case| self.trial(runner, case))
            .collect::<Result<_>>()
            .map(Standing)
    }

    /// `None` unless it does better than `before` on the target, and fails no case that passed.
    pub fn improvement(&self, runner: &Runner, before: &Standing) -> Result<Option<Standing>> {
        let Some(target) = before.target() else { return Ok(None) };
        let mut after = before.clone();
        after.0[target] = self.trial(runner, target)?;
        if after.0[target].distance >= before.0[target].distance {
            return Ok(None);
        }
        let mut order = self.order.borrow().clone();
        order.retain(|&case| case != target);
        order.sort_by_key(|&case| before.0[case].distance > 0);
        for case in order {
            after.0[case] = self.trial(runner, case)?;
            let is_stopped = |it: &Standing| matches!(it.0[case].ending, Ending::Exceeded(_));
            let is_broken = before.0[case].distance == 0 && after.0[case].distance > 0;
            if is_broken || is_stopped(&after) && !is_stopped(before) {
                self.order.borrow_mut().sort_by_key(|&other| other != case);
                return Ok(None);
            }
        }
        Ok((after.distance() < before.distance()).then_some(after))
    }

    pub fn outputs(&self, standing: &Standing) -> Outputs {
        let answer = |it: &PreparedCase| Some(distance::start(&it.case.answer.as_ref()?.text()));
        let mut answers =
            Vec::from_iter(self.judge.cases.iter().take(MOST_ANSWERS).filter_map(answer));
        answers.sort();
        answers.dedup();
        let failed = self.cases.iter().zip(&standing.0).filter(|(_, trial)| trial.distance > 0);
        let mismatches = failed.filter_map(|(prepared, trial)| {
            Some(Mismatch { printed: trial.printed.clone(), expected: answer(prepared)? })
        });
        Outputs { mismatches: mismatches.take(MOST_MISMATCHES).collect(), answers }
    }
}
