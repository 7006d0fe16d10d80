//! Runs a graded program again, for a person who wants to see more than was kept.

use anyhow::Result;

use super::Grader;
use super::cases::TYPED;
use super::second_opinion::Version;
use crate::build::{self, Build, Built};
use crate::intake::Opened;
use crate::judge::PreparedCase;
use crate::model::{Execution, ExerciseEvidence, Input, JudgedCase, Program, Verdict};

impl Grader<'_> {
    /// With the repairs that `recorded` had. None where there is no program.
    pub fn build_as_graded(
        &self,
        opened: &Opened,
        recorded: &ExerciseEvidence,
    ) -> Result<Option<Built>> {
        let Opened::Usable(submission) = opened else { return Ok(None) };
        let Ok(recipe) = build::plan(submission, &self.judge.problem.build, self.purpose) else {
            return Ok(None);
        };
        let is_usual = |it: &String| {
            it == TYPED || submission.repairs.contains(it) || recipe.notes.contains(it)
        };
        let was_repaired = !recorded.repairs.iter().all(is_usual);
        let mut version = self.first_version(submission, recipe)?;
        // Choosing among repairs runs every case, so it is done only where one was made.
        if was_repaired {
            version = self.best_version(version)?.0;
        }
        Ok(match version {
            Version { build: Build::Ready(built), .. } => Some(built),
            _ => None,
        })
    }

    /// The run that gave the `recorded` verdict, which may be one with typed input.
    pub fn inspect(
        &self,
        program: &Program,
        prepared: &PreparedCase,
        recorded: Verdict,
    ) -> Result<(JudgedCase, Execution)> {
        let attempt = |program: &Program| {
            let mut run = Execution::default();
            let judged = self.judge.case(&self.judge.runner(program), prepared, |examined| {
                run = examined.run.clone();
                Ok(())
            })?;
            anyhow::Ok((judged, run))
        };
        let plain = attempt(program)?;
        for last_enter in [true, false] {
            if plain.0.result.verdict.merit() < recorded.merit() {
                let typed = attempt(&self.judge.typed(program, last_enter))?;
                if typed.0.result.verdict == recorded {
                    return Ok(typed);
                }
            }
        }
        Ok(plain)
    }

    /// On an input that is none of the cases, typed where the program needed that.
    pub fn try_input(
        &self,
        program: &Program,
        input: &Input,
        recorded: &ExerciseEvidence,
    ) -> Result<Execution> {
        let is_typed = recorded.repairs.iter().any(|repair| repair == TYPED);
        let typed = is_typed.then(|| self.judge.typed(program, true));
        self.judge.runner(typed.as_ref().unwrap_or(program)).run_afresh(input)
    }
}
