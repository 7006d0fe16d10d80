//! One program on every case: with its input in a file, and typed where that helps it.

use std::sync::Mutex;

use anyhow::Result;

use super::Grader;
use crate::diagnose::Sanitized;
use crate::judge::{self, Runner};
use crate::model::{JudgedCase, Verdict};
use crate::{parallel, text};

pub(super) const TYPED: &str = "its input was typed, a line at a time and with a last Enter, since it fails when the input comes from a file";
const TYPED_FOR_NO_REASON: &str =
    "it passes only when its input is typed, and the reason is not clear; it may be luck";

const MOST_CAUGHT_UP: usize = 2;

/// What typing did for a program.
pub struct TypingNotes {
    pub repair: String,
    pub guess: Option<String>,
}

impl Grader<'_> {
    /// An entry for each case. Those that passed in `earlier` are not run again.
    pub(super) fn run_cases(
        &self,
        runner: &Runner,
        sanitized: Option<&Sanitized>,
        earlier: &[JudgedCase],
    ) -> Result<Vec<JudgedCase>> {
        let check = sanitized.map(Sanitized::check);
        let untold = Mutex::default();
        let judge_one = |index: usize| {
            let prepared = &self.judge.cases[index];
            if let Some(passed) =
                earlier.get(index).filter(|it| it.result.verdict == Verdict::Passed)
            {
                return Ok(passed.clone());
            }
            let amend =
                |examined: &mut _| check.as_ref().map_or(Ok(()), |it| it.amend(prepared, examined));
            let judged = self.judge.case(runner, prepared, amend)?;
            if earlier.is_empty() {
                (self.case_done)();
                if let Some(audience) = self.audience {
                    audience.tell_failures(runner, self.judge, &untold, (prepared, &judged))?;
                }
            }
            Ok(judged)
        };
        let cases = Vec::from_iter(0..self.judge.cases.len());
        let Some(patience) = self.judge.problem.stop_after_timeouts else {
            return match self.audience {
                Some(audience) => {
                    audience.run_cases(runner, self.judge, earlier.is_empty(), judge_one)
                }
                None => parallel::map(&cases, |&index| judge_one(index)),
            };
        };
        // One at a time, so that "in a row" means the same on every machine.
        let stopped = format!("skipped after {} in a row", text::count(patience, "time-out"));
        let (mut outcomes, mut in_a_row) = (Vec::new(), 0);
        for (index, prepared) in self.judge.cases.iter().enumerate() {
            if in_a_row >= patience {
                outcomes.push(judge::without_detail(prepared, Verdict::Skipped, Some(&stopped)));
                continue;
            }
            let outcome = judge_one(index)?;
            in_a_row = if outcome.result.verdict == Verdict::TimeLimit { in_a_row + 1 } else { 0 };
            outcomes.push(outcome);
        }
        Ok(outcomes)
    }

    /// Makes up for the first cases that were left out and that fail typed, so that their failure can be shown.
    pub(super) fn catch_up(
        &self,
        runner: &Runner,
        judged: &mut [JudgedCase],
        typed: &[JudgedCase],
    ) -> Result<()> {
        let is_owed =
            |&it: &usize| judged[it].result.is_left_out() && typed[it].result.verdict.is_fault();
        let owed = Vec::from_iter((0..judged.len()).filter(is_owed).take(MOST_CAUGHT_UP));
        let plain =
            parallel::map(&owed, |&it| self.judge.case(runner, &self.judge.cases[it], |_| Ok(())))?;
        // Where sanitizers count, this run cannot show a pass.
        let made = owed.into_iter().zip(plain).filter(|(_, plain)| plain.result.verdict.is_fault());
        made.for_each(|(index, plain)| judged[index] = plain);
        Ok(())
    }

    /// Takes from `typed` the cases that it does better. None if there is no such case.
    pub(super) fn keep_better(
        &self,
        judged: &mut [JudgedCase],
        typed: Vec<JudgedCase>,
    ) -> Option<TypingNotes> {
        let (mut has_helped, mut is_unexplained) = (false, false);
        for ((plain, typed), prepared) in judged.iter_mut().zip(typed).zip(&self.judge.cases) {
            // With its input in a file, a case that was left out might have done better.
            let is_unknown = plain.result.is_left_out() && typed.result.verdict != Verdict::Passed;
            if typed.merit() > plain.merit() && !is_unknown {
                // With the input in a file, a pause or a second reader ends in an error or a loop.
                // Wrong output or a crash has a known cause only where the last newline is missing.
                is_unexplained |=
                    matches!(plain.result.verdict, Verdict::WrongOutput | Verdict::Crashed)
                        && prepared.case.input.stdin.ends_with(b"\n")
                        && !typed.has_paused;
                (*plain, has_helped) = (typed, true);
            }
        }
        let guess = is_unexplained.then(|| TYPED_FOR_NO_REASON.to_owned());
        has_helped.then(|| TypingNotes { repair: TYPED.to_owned(), guess })
    }
}
