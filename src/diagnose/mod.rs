//! Says why a program failed. The cheapest means go first, and none of them changes a mark.

mod exceptions;
mod java_errors;
mod java_exceptions;
mod meaning;
mod paths;
mod python_exceptions;
mod python_syntax;
mod report;
mod sanitizer_check;
mod sanitizers;
mod side_build;
mod slips;
mod trace;
mod warnings;

use std::time::Duration;

use anyhow::Result;

pub use sanitizer_check::Sanitized;

use crate::build::{Built, Recipe};
use crate::judge::{Judge, PreparedCase, Runner};
use crate::model::{CaseResult, Effort, Execution, Input, Limits, Remark, RunKind, Verdict};
use crate::{exec, rules};
use exceptions::TraceReader;

const MOST_DIAGNOSES: usize = 3;

/// A program that was built from source and judged.
pub struct JudgedProgram<'a> {
    pub judge: &'a Judge<'a>,
    pub recipe: &'a Recipe<'a>,
    pub built: &'a Built,
    pub runner: &'a Runner<'a>,
    /// One for each of the judge's cases.
    pub results: &'a [CaseResult],
    /// For each of those that failed, what its run wrote on standard error.
    pub stderr: &'a [Vec<u8>],
}

/// `log` is what the compiler said.
pub fn failed_build(recipe: &Recipe, log: &str, effort: Effort) -> Vec<Remark> {
    Vec::from_iter(java_errors::explain(recipe, log).filter(|_| effort != Effort::Off))
}

/// A failed case.
#[derive(Clone, Copy)]
struct Failed<'a> {
    prepared: &'a PreparedCase<'a>,
    verdict: Verdict,
    stderr: &'a [u8],
}

impl Failed<'_> {
    fn is_open(self) -> bool {
        self.prepared.case.disclosure.is_everything()
    }
}

impl<'a> JudgedProgram<'a> {
    /// `Err` only where we were interrupted: a diagnosis that fails is just not made.
    pub fn diagnose(&self, effort: Effort) -> Result<Vec<Remark>> {
        let failed = self.failed();
        if failed.is_empty() || effort == Effort::Off {
            return Ok(Vec::new());
        }
        let (mut found, unexplained) = self.exceptions(&failed);
        found.extend(or_nothing(slips::find(self, &unexplained))?);
        if found.is_empty() {
            for remark in self.rebuild(&failed, effort)? {
                add_if_new(&mut found, remark);
            }
        }
        found.truncate(MOST_DIAGNOSES);
        Ok(found)
    }

    /// What the exceptions mean, and the cases that are left to guess about.
    fn exceptions(&self, failed: &[Failed<'a>]) -> (Vec<Remark>, Vec<Failed<'a>>) {
        let (mut found, mut unexplained) = (Vec::new(), failed.to_vec());
        let Some(reader) = TraceReader::new(self.recipe) else { return (found, unexplained) };
        unexplained.retain(|case| {
            let has_harness = case.prepared.case.input.kind != RunKind::Program;
            // A program that went on after an exception has caught it.
            if !has_harness && case.verdict != Verdict::BadExit {
                return true;
            }
            let explained = reader.read(case.stderr, has_harness);
            // The guesses can tell which file should have been opened.
            let is_left = explained.iter().all(|it| it.is_about_a_file);
            explained.into_iter().for_each(|it| add_if_new(&mut found, it.remark));
            is_left
        });
        (found, unexplained)
    }

    /// Those that the student may see come first, and among them the crashes.
    fn failed(&self) -> Vec<Failed<'a>> {
        let all = self.judge.cases.iter().zip(self.results).zip(self.stderr);
        let mut failed: Vec<_> = all
            .filter(|((_, result), _)| result.verdict.is_fault())
            .map(|((prepared, result), stderr)| Failed {
                prepared,
                verdict: result.verdict,
                stderr,
            })
            .collect();
        failed.sort_by_key(|case| (!case.is_open(), case.verdict != Verdict::Crashed));
        failed
    }

    fn rebuild(&self, failed: &[Failed], effort: Effort) -> Result<Vec<Remark>> {
        if self.recipe.with_flags(&[]).is_none() {
            return Ok(Vec::new());
        }
        let is_thorough = effort == Effort::Thorough;
        let own = self.recipe.own_files();
        let suspects = rules::possibly_unset(&own);
        let mut found = Vec::new();
        if is_thorough || suspects.as_ref().is_none_or(|suspects| !suspects.is_empty()) {
            found = or_nothing(warnings::find(self, failed, &suspects.unwrap_or_default()))?;
        }
        found.extend(warnings::read(&self.built.log, &own));
        let has_crashed = failed.iter().any(|case| case.verdict == Verdict::Crashed);
        if is_thorough || has_crashed || (found.is_empty() && self.suggests_memory_error(failed)) {
            // What was seen to happen outranks what a compiler suspects, but an unset variable
            // is the cause of whatever it leads to.
            let seen = or_nothing(sanitizers::find(self, failed))?;
            let (unset, others) = found.into_iter().partition(warnings::is_about_unset);
            found = [unset, seen, others].concat();
        }
        Ok(found)
    }

    /// A program that is wrong nearly always has a plain mistake, which no sanitizer would show.
    fn suggests_memory_error(&self, failed: &[Failed]) -> bool {
        let is_garbage = |run: Execution| {
            let is_odd = |byte: &u8| matches!(byte, 0..=6 | 14..=26 | 28..=31);
            run.stdout.iter().any(is_odd) || std::str::from_utf8(&run.stdout).is_err()
        };
        self.passed() * 3 >= self.results.len()
            || failed
                .iter()
                .any(|case| matches!(case.verdict, Verdict::TimeLimit | Verdict::MemoryLimit))
            || failed
                .iter()
                .take(3)
                .any(|case| self.runner.run(&case.prepared.case.input).is_ok_and(is_garbage))
    }

    fn passed(&self) -> usize {
        self.results.iter().filter(|result| result.verdict == Verdict::Passed).count()
    }

    /// Whether the case passes when `run` stands in for the program's run.
    fn passes(&self, case: Failed, run: impl FnOnce(&Input) -> Result<Execution>) -> Result<bool> {
        if self.is_interactive() {
            return Ok(false);
        }
        let examined = self.judge.examine(self.runner, case.prepared, |_, input| run(input))?;
        Ok(self.judge.outcome(case.prepared, examined).result.verdict == Verdict::Passed)
    }

    fn is_interactive(&self) -> bool {
        self.judge.problem.is_interactive()
    }
}

/// For running again what timed out: a cause that shows at all shows soon.
fn brief(limits: &Limits) -> Limits {
    let (cpu, wall) = (Duration::from_millis(500), Duration::from_secs(1));
    Limits { cpu: limits.cpu.min(cpu), wall: limits.wall.min(wall), ..*limits }
}

/// One remark is enough for a line.
fn add_if_new(found: &mut Vec<Remark>, remark: Remark) {
    if remark.place.is_none() || found.iter().all(|other| other.place != remark.place) {
        found.push(remark);
    }
}

fn or_nothing(found: Result<Vec<Remark>>) -> Result<Vec<Remark>> {
    found.or_else(|error| if exec::interrupted() { Err(error) } else { Ok(Vec::new()) })
}
