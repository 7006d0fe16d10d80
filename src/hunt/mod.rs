//! Searches generated inputs for the smallest on which a program is wrong.
//!
//! Inputs are judged in parallel, but only the first failure in their order ever counts. So a seed
//! gives the same result however many run at once.

mod edits;
mod feedback;
mod save;
mod search;
mod supply;
mod variations;

use std::collections::HashSet;
use std::sync::OnceLock;

use anyhow::{Result, ensure};

pub use save::save;
pub use variations::of as variations;

use crate::digest::Digest;
use crate::judge::{Judge, Runner};
use crate::model::{
    Case, CaseResult, CheckKind, Finding, Input, Problem, Program, Reference, Verdict,
};
use crate::parallel::Tick;
use search::Search;
use supply::Supply;

pub const DEFAULT_SEED: u64 = 1;

/// One problem, made ready for hunts on any number of programs.
pub struct Hunter<'a> {
    judge: &'a Judge<'a>,
    supply: Supply<'a>,
    pub seed: u64,
    /// How many inputs to try before giving up.
    pub budget: usize,
    /// After a find is shrunk, looks for another that shrinks further.
    seeks_rivals: bool,
    /// Fingerprints of the inputs that must never be the result.
    barred: HashSet<String>,
    /// The first thing that stopped a hunt for feedback.
    trouble: OnceLock<String>,
}

#[derive(Default)]
pub struct Hunt {
    /// Distinct generated inputs, up to the first that failed.
    pub tried: usize,
    /// Further inputs that were run to make the failing one smaller.
    pub tried_to_shrink: usize,
    /// Of those tried, how many gave output that could be read two ways. That accuses nobody.
    pub unclear: usize,
    /// Generated inputs that the validator refused.
    pub refused: usize,
    pub find: Option<Find>,
}

/// A case, with the reference's answer, and how a program fails it.
pub struct Find {
    pub case: Case,
    pub result: CaseResult,
}

impl<'a> Hunter<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Result<Self> {
        let supply = Supply::new(judge)?;
        let (budget, (barred, trouble)) = (supply.usual_budget(), Default::default());
        Ok(Self { judge, supply, seed: DEFAULT_SEED, budget, seeks_rivals: true, barred, trouble })
    }

    pub fn hunt(&self, program: &Program, input_done: Tick) -> Result<Hunt> {
        let hunt = Search::new(self, program).run(self.budget, input_done)?;
        ensure!(
            hunt.tried > 0,
            "{}: the input validator refused every generated input; it must exit with status 0 or 42 \
             for a legal one",
            self.judge.problem.folder.display()
        );
        Ok(hunt)
    }

    /// The first generated case that the program fails, as large as it came.
    pub fn first_failure(&self, program: &Program) -> Result<Option<Case>> {
        let found = Search::new(self, program).first_find(self.budget, &|| {})?;
        Ok(found.map(|(find, _)| find.case))
    }
}

/// Judges a generated case with the problem's own checks.
pub fn trial(judge: &Judge, runner: &Runner, case: &Case) -> Result<CaseResult> {
    let prepared = judge.prepare(case)?;
    let mut examined = judge.examine(runner, &prepared, Runner::run_afresh)?;
    if prepared.checks_by_part.iter().all(Vec::is_empty) {
        // Every part names its cases, so a check that ignores the answer holds only for those.
        for (check, finding) in judge.problem.checks.iter().zip(&mut examined.findings) {
            use CheckKind::{Contains, Exit, Lacks, Regex};
            if matches!(check.kind, Contains(_) | Lacks(_) | Regex(_) | Exit(_)) {
                *finding = Finding::NotApplicable;
            }
        }
    }
    Ok(judge.outcome(&prepared, examined).result)
}

/// Why nobody can hunt in a problem, if that is so.
pub fn obstacle(problem: &Problem) -> Option<&'static str> {
    match &problem.reference {
        None => Some("it has no reference solution to give the right answers"),
        Some(Reference::Source(_)) if problem.generator.is_none() => {
            Some("its problem.toml names no `generator` to make inputs")
        }
        _ if problem.build.harness.serves_all_cases && !problem.build.harness.has_calls() => {
            Some("its cases are the tests of a suite")
        }
        _ if problem.is_interactive() => Some("it is interactive"),
        _ => None,
    }
}

pub fn is_failure(result: &CaseResult) -> bool {
    !matches!(result.verdict, Verdict::Passed | Verdict::Unclear)
}

/// The same for inputs that differ only in white space.
fn fingerprint(input: &Input) -> String {
    let mut digest = Digest::default();
    for text in edits::texts(input) {
        let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        digest.add(words.collect::<Vec<_>>().join(&b' '));
    }
    digest.hex()
}
