//! Tries a failing program as its author did: at a terminal, a line at a time.

use std::cmp::Reverse;

use anyhow::Result;

use super::{Examined, Fault, Judge, PreparedCase, Runner};
use crate::file_kinds;
use crate::model::{Execution, JudgedCase, Layout, Program, RunKind, Typing, Verdict};

/// One for each way of failing. A program that typing helps nearly always shows it on the first.
const MOST_TRIALS: usize = 3;
const RUNS_FOR_STEADINESS: usize = 3;
const UNSTEADY: &str =
    "it passed a case when that was run again with typed input, but its runs differ";
const PAUSES_WITH_A_PROMPT: &str =
    "the output is right but for its last line, at which the program waits for Enter";

impl Judge<'_> {
    /// The same program with typed input, if that helps it. Otherwise some of the failures in
    /// `judged`, which has an entry for each case, get a transcript.
    pub fn try_typing(
        &self,
        runner: &Runner,
        judged: &mut [JudgedCase],
    ) -> Result<Option<Program>> {
        let program = runner.program();
        let chosen = self.failures_to_type(judged);
        if self.problem.is_interactive() {
            chosen
                .into_iter()
                .for_each(|it| self.record(program, &self.cases[it], &mut judged[it]));
            return Ok(None);
        }
        for index in chosen.into_iter().filter(|&index| self.may_type(&self.cases[index])) {
            let (prepared, plain) = (&self.cases[index], &mut judged[index]);
            let (typed_program, typed) = self.best_typing(runner, prepared, plain)?;
            let is_other_output =
                [&*plain, &typed].iter().all(|it| it.result.verdict == Verdict::WrongOutput)
                    && printed(plain) != printed(&typed);
            plain.outside_cause = plain.outside_cause.take().or(typed.outside_cause.clone());
            if typed.merit() > plain.merit() || is_other_output {
                // A program that varies from run to run must not get a second throw.
                if self.is_steady(program, prepared, plain)?
                    && self.is_steady(&typed_program, prepared, &typed)?
                {
                    return Ok(Some(typed_program));
                } else if typed.result.verdict == Verdict::Passed {
                    plain.outside_cause = Some(UNSTEADY.to_owned());
                }
            } else if let (Some(kept), Some(seen)) =
                (&mut plain.result.failure, typed.result.failure)
                && plain.result.verdict == typed.result.verdict
            {
                // A terminal keeps the output that a crash loses.
                (kept.stdout, kept.transcript) = (seen.stdout, seen.transcript);
            }
        }
        Ok(None)
    }

    /// The same, going by the first case alone.
    pub fn typed_if_needed(&self, program: &Program) -> Result<Option<Program>> {
        let Some(first) = self.cases.first() else { return Ok(None) };
        let runner = self.runner(program);
        self.try_typing(&runner, &mut [self.case(&runner, first, |_| Ok(()))?])
    }

    /// Makes the run that `try_typing` would start with, should this case fail.
    pub fn begin_typing(&self, runner: &Runner, prepared: &PreparedCase) -> Result<()> {
        match self.may_type(prepared) {
            true => self.typed_trial(runner, prepared, true).map(drop),
            false => Ok(()),
        }
    }

    pub fn is_better_typed(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        plain: &JudgedCase,
    ) -> Result<bool> {
        Ok(self.may_type(prepared)
            && self.best_typing(runner, prepared, plain)?.1.merit() > plain.merit())
    }

    fn may_type(&self, prepared: &PreparedCase) -> bool {
        // There the input's bytes are part of the specification.
        let has_fixed_input = self.problem.is_exact() || self.problem.layout == Layout::Kattis;
        prepared.case.input.kind == RunKind::Program
            && !has_fixed_input
            && !self.problem.is_interactive()
    }

    fn typed_trial(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        last_enter: bool,
    ) -> Result<(Program, JudgedCase)> {
        let program = self.typed(runner.program(), last_enter);
        let judge = || self.case(&self.runner(&program), prepared, |_| Ok(()));
        let judged =
            runner.typed_trials.get(&format!("{last_enter} {}", prepared.case.name), judge)?;
        Ok((program, judged))
    }

    /// The first case of each way of failing. Those that the student may see come first.
    fn failures_to_type(&self, judged: &[JudgedCase]) -> Vec<usize> {
        // Typing also shows where a prompt ends and an answer starts.
        let may_help = |verdict: Verdict| {
            verdict.may_be_fault() || (verdict == Verdict::Unclear && self.lesson().is_some())
        };
        let mut failed =
            Vec::from_iter((0..judged.len()).filter(|&it| may_help(judged[it].result.verdict)));
        failed.retain(|&index| self.cases[index].case.input.kind == RunKind::Program);
        failed.sort_by_key(|&index| Reverse(judged[index].result.disclosure));
        let way = |index: usize| {
            let result = &judged[index].result;
            let error = result.failure.as_ref().and_then(|failure| failure.last_complaint());
            let ends_in_newline = self.cases[index].case.input.stdin.ends_with(b"\n");
            (result.verdict, error.and_then(|line| line.split(':').next()), ends_in_newline)
        };
        let mut chosen: Vec<usize> = Vec::new();
        for index in failed {
            if chosen.len() < MOST_TRIALS && chosen.iter().all(|&other| way(other) != way(index)) {
                chosen.push(index);
            }
        }
        chosen
    }

    /// A program that reads on after its input either pauses, or reads to the end of the input.
    fn best_typing(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        plain: &JudgedCase,
    ) -> Result<(Program, JudgedCase)> {
        let attempt = |last_enter| self.typed_trial(runner, prepared, last_enter);
        let with_enter = attempt(true)?;
        // Without a terminal we cannot see a pause, but one changes nothing that is printed.
        let is_last_pause =
            cfg!(target_os = "linux") || printed(plain).is_some_and(|it| !it.is_empty());
        let has_helped = with_enter.1.result.verdict == Verdict::Passed && is_last_pause;
        if has_helped || (cfg!(target_os = "linux") && !with_enter.1.has_paused) {
            return Ok(with_enter);
        }
        let without = attempt(false)?;
        Ok(if is_last_pause && with_enter.1.merit() > without.1.merit() {
            with_enter
        } else {
            without
        })
    }

    fn is_steady(
        &self,
        program: &Program,
        prepared: &PreparedCase,
        first: &JudgedCase,
    ) -> Result<bool> {
        let (runner, is_wrong) =
            (self.runner(program), first.result.verdict == Verdict::WrongOutput);
        let is_slow = first.result.verdict == Verdict::TimeLimit;
        for _ in 0..if is_slow { 1 } else { RUNS_FOR_STEADINESS } {
            let again = self.case_by(&runner, prepared, Runner::run_afresh, |_| Ok(()))?;
            if again.result.verdict != first.result.verdict
                || (is_wrong && printed(&again) != printed(first))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The extra Enter is only for a last pause, so the work must be done before it.
    pub(super) fn weigh_pause(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        mut examined: Examined,
    ) -> Result<Examined> {
        let Some(pause) = examined.run.paused_at.filter(|_| examined.fault.is_none()) else {
            return Ok(examined);
        };
        let run = examined.run.clone();
        let (before, after) = run.stdout.split_at(pause.min(run.stdout.len()));
        let is_right = |stdout: &[u8]| {
            let run = Execution { stdout: stdout.to_vec(), ..run.clone() };
            self.examine_run(runner, prepared, run, None).map(|it| it.is_flawless())
        };
        if !after.trim_ascii().is_empty() {
            if !is_right(before)? {
                examined.fault = Some(Fault {
                    verdict: Verdict::BadExit,
                    description: "waited for more input than it is given".to_owned(),
                    hint: None,
                });
            }
        } else if !examined.is_flawless() {
            let text = before.trim_ascii_end();
            let (answer, prompt) =
                text.split_at(memchr::memrchr(b'\n', text).map_or(0, |it| it + 1));
            if !prompt.iter().any(u8::is_ascii_digit) && is_right(answer)? {
                examined.doubt("a prompt for a last pause", PAUSES_WITH_A_PROMPT);
            }
        }
        Ok(examined)
    }

    pub fn typed(&self, program: &Program, last_enter: bool) -> Program {
        // With a terminal on both sides, Python sends the prompts of `input` to standard error.
        let is_python = program.command.iter().any(|word| word.contains("python"))
            || program.files.iter().any(|file| file_kinds::extension(&file.name) == "py");
        let awaits_every_line = self.problem.is_dialogue;
        let mut typed = program.clone();
        typed.typing = Some(Typing { last_enter, has_screen: !is_python, awaits_every_line });
        if program.typing.is_none() {
            typed.env.push(("PYTHONUNBUFFERED".to_owned(), "1".to_owned()));
        }
        typed
    }
}

fn printed(judged: &JudgedCase) -> Option<&str> {
    judged.result.failure.as_ref().map(|failure| failure.stdout.as_str())
}
