//! Asks the reference before a case costs marks. Where it fails too, the fault is the problem's.

use std::sync::OnceLock;

use anyhow::Result;

use super::case::unjudged;
use super::harnessed::Harnesses;
use super::{Judge, PreparedCase, Runner};
use crate::build::{self, Built};
use crate::model::{Credit, JudgedCase, Verdict};
use crate::{exec, parallel};

/// Each is worked out when it is first needed, so a class that passes runs nothing.
pub struct ReferenceRuns {
    /// `None` where there is none, or it cannot be built here.
    built: OnceLock<Option<Built>>,
    /// All its runners share these.
    harnesses: Harnesses,
    /// For each case, how the reference fails it: as the cache has it, and when it is run afresh.
    failures: Vec<[OnceLock<Option<ReferenceFailure>>; 2]>,
}

/// With the cause in words.
type ReferenceFailure = (Verdict, String);

impl ReferenceRuns {
    pub fn new(cases: usize) -> Self {
        let (built, harnesses) = Default::default();
        Self { built, harnesses, failures: vec![Default::default(); cases] }
    }
}

impl Judge<'_> {
    /// Turns the failures that the reference shares into errors of ours. `judged` has an entry for each case.
    pub fn consult_reference(&self, judged: &mut [JudgedCase]) -> Result<()> {
        let failures = &self.reference_runs.failures;
        let failed =
            Vec::from_iter((0..judged.len()).filter(|&it| judged[it].result.verdict.is_fault()));
        if failed.is_empty() {
            return Ok(());
        }
        let Some(built) = self.built_reference() else { return Ok(()) };
        // The cache may remember a pass from before a library was removed.
        let may_lack = |it: &JudgedCase| {
            it.result.failure.iter().any(|it| build::lacks_something(it.stderr.as_bytes()))
        };
        let is_afresh = judged.iter().any(may_lack);
        let failure = |index: usize| &failures[index][usize::from(is_afresh)];
        let unknown =
            Vec::from_iter(failed.iter().filter(|&&index| failure(index).get().is_none()));
        if !unknown.is_empty() {
            let runner = self.reference_runner(built);
            let runner = if is_afresh { runner.uncached() } else { runner };
            parallel::map(&unknown, |&&index| {
                failure(index)
                    .get_or_init(|| self.failure_of_reference(&runner, &self.cases[index]));
                anyhow::ensure!(!exec::interrupted(), "interrupted");
                Ok(())
            })?;
        }
        for index in failed {
            let Some(Some((verdict, cause))) = failure(index).get() else { continue };
            // A reference that is only slow or large says nothing about a wrong answer.
            let is_broken =
                matches!(verdict, Verdict::WrongOutput | Verdict::BadExit | Verdict::Crashed);
            if is_broken || *verdict == judged[index].result.verdict {
                judged[index] = unjudged(&self.cases[index], cause);
            }
        }
        Ok(())
    }

    pub(super) fn built_reference(&self) -> Option<&Built> {
        self.reference_runs.built.get_or_init(|| self.reference().ok()).as_ref()
    }

    pub(super) fn reference_runner<'r>(&'r self, built: &'r Built) -> Runner<'r> {
        let mut runner = self.runner(&built.program);
        runner.harnesses = self.reference_runs.harnesses.clone();
        runner
    }

    fn failure_of_reference(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
    ) -> Option<ReferenceFailure> {
        let JudgedCase { result, credits, .. } = self.case(runner, prepared, |_| Ok(())).ok()?;
        let is_test = prepared.case.input.kind.only_test().is_some();
        // A test that gives scores need not give the reference the highest.
        let is_scored = is_test && credits.iter().any(|it| matches!(it, Credit::Partial(_)));
        let failure = result.failure.filter(|_| result.verdict.is_fault() && !is_scored)?;
        let how = match (&failure.ending, super::missing_module(&failure.stderr)) {
            (_, Some(module)) => format!("it {}", super::lacks_module(module)),
            (Some(ending), _) => {
                let last_words = Vec::from_iter(failure.stderr.lines());
                format!(
                    "it {ending}\n{}",
                    last_words[last_words.len().saturating_sub(5)..].join("\n")
                )
            }
            (None, _) if is_test => failure.mistakes.iter().map(|it| &*it.summary).collect(),
            (None, _) if self.looks_pasted(prepared) => super::PASTED_ANSWER.to_owned(),
            (None, _) => format!(
                "its output is not the answer in {}; `casegrade bless --check` shows how",
                prepared.case.answer_path.display()
            ),
        };
        Some((result.verdict, format!("the reference fails {} too: {how}", prepared.case.name)))
    }
}
