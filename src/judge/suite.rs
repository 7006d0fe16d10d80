//! A suite's tests: found by running the reference, then run together, and alone where that fails.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{Fault, Judge, PreparedCase, Runner};
use crate::build::{Builder, Memo};
use crate::model::{EntryStatus, Execution, Input, Problem, ReportEntry, RunKind, Test};
use crate::{load, text};

/// How many tests' time the reference gets for all of them.
const TIMES_THE_LIMIT: u32 = 20;
const FAILS_IN_TURN: &str = "it fails after the tests that it builds on";
const KEEPS_STATE: &str = "it passes a test that it fails after the others have run, so it may keep data from one use to the next";

/// What one program did with all the tests of each folder.
#[derive(Default)]
pub struct JointRuns(Memo<Arc<Vec<ReportEntry>>>);

/// Gives each problem that has a suite its tests as cases.
pub fn find_tests(problems: &mut [Problem], builder: &Builder) -> Result<()> {
    for problem in problems.iter_mut().filter(|problem| problem.awaits_tests()) {
        let folder = problem.folder.display().to_string();
        let tests = Judge::without_cases(problem, builder)?.tests_of_reference();
        load::add_tests(
            problem,
            tests.with_context(|| format!("cannot find the tests of {folder}"))?,
        )?;
    }
    Ok(())
}

impl Judge<'_> {
    /// Each with its folder. Those that the reference skips are none.
    fn tests_of_reference(&self) -> Result<Vec<(String, Test)>> {
        let reference = self.reference()?;
        let cpu = self.limits.cpu.saturating_mul(TIMES_THE_LIMIT).min(Duration::from_secs(600));
        let runner =
            Runner::new(self, &reference.program, self.limits.with_cpu(cpu.max(self.limits.cpu)));
        let mut found = Vec::new();
        for folder in self.problem.build.harness.suite.iter().flat_map(|suite| &suite.folders) {
            let name = &folder.name;
            let run = runner.run(&input_for(name, Vec::new()))?;
            let last_words = text::excerpt(&run.stderr, 12);
            let is_about_all =
                |it: &&ReportEntry| it.status == EntryStatus::Failed && it.test.id.is_empty();
            if let Some(failure) = run.report.iter().find(is_about_all) {
                bail!(
                    "{name}/ does not run with the reference:\n{}\n{last_words}",
                    text::excerpt(failure.text.as_bytes(), 40)
                );
            } else if run.report.iter().all(|it| it.status != EntryStatus::End) {
                let fault = Fault::of(&run, runner.limits(), false);
                let how = fault.map_or("ended early".to_owned(), |it| it.description);
                bail!("with the tests in {name}/, the reference {how}\n{last_words}");
            }
            let has_run =
                |it: &ReportEntry| it.status == EntryStatus::Passed || it.status.is_failure();
            let before = found.len();
            found.extend(run.report.into_iter().filter(has_run).map(|it| (name.clone(), it.test)));
            ensure!(found.len() > before, "the framework finds no test to run in {name}/");
        }
        Ok(found)
    }

    /// Nothing is shown of the joint run but a pass. It is the same whatever cases are selected.
    pub(super) fn run_test(&self, runner: &Runner, prepared: &PreparedCase) -> Result<Execution> {
        let with = |entry| Ok(Execution { report: vec![entry], ..Execution::default() });
        let among_others = match self.entry_among_others(runner, prepared)? {
            Some(entry) if entry.status == EntryStatus::Passed => return with(entry),
            entry => entry,
        };
        let alone = runner.run(&prepared.case.input)?;
        match (among_others, has_passed(prepared, &alone)) {
            // Without the tests that it builds on, it may pass for nothing.
            (Some(entry), true)
                if self.every_case().iter().any(|it| self.needs_earlier_tests(it)) =>
            {
                with(ReportEntry { text: FAILS_IN_TURN.to_owned(), ..entry })
            }
            (None, false) if self.needs_earlier_tests(prepared) => {
                bail!(
                    "the test builds on those before it, and the program did not get through them"
                )
            }
            _ => Ok(alone),
        }
    }

    /// Whether the reference fails a test when that is run alone.
    fn needs_earlier_tests(&self, prepared: &PreparedCase) -> bool {
        let find_out = || {
            let reference = self.built_reference().context("there is no reference")?;
            Ok(!has_passed(prepared, &self.reference_runner(reference).run(&prepared.case.input)?))
        };
        prepared.case.input.kind.only_test().is_some()
            && self.needs_earlier_tests.get(&prepared.case.name, find_out).unwrap_or(false)
    }

    /// For a test that has passed. The framework's own run would have failed it.
    pub(super) fn sign_of_kept_state(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
    ) -> Option<String> {
        let entry = self.entry_among_others(runner, prepared).ok()??;
        entry.status.is_failure().then(|| KEEPS_STATE.to_owned())
    }

    fn entry_among_others(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
    ) -> Result<Option<ReportEntry>> {
        let kind = &prepared.case.input.kind;
        let (RunKind::Tests { folder, .. }, Some(test)) = (kind, kind.only_test()) else {
            return Ok(None);
        };
        let joined = self.problem.build.harness.suite.iter().find_map(|it| it.joined.as_ref());
        let is_beside = |it: &&RunKind| matches!(it, RunKind::Tests { folder: own, .. } if own == folder || joined.is_some());
        let folder = joined.map_or(folder, |it| &it.name);
        let run_all = || {
            let kinds = self.every_case().into_iter().map(|it| &it.case.input.kind);
            let tests = kinds.filter(is_beside).filter_map(RunKind::only_test).cloned().collect();
            Ok(Arc::new(runner.run(&input_for(folder, tests))?.report))
        };
        let report = runner.joint_runs.0.get(folder, run_all)?;
        Ok(report.iter().find(|entry| entry.test.id == test.id).cloned())
    }
}

fn has_passed(prepared: &PreparedCase, run: &Execution) -> bool {
    let entry = ReportEntry::deciding(&run.report, prepared.case.input.kind.only_test());
    entry.is_some_and(|it| it.status == EntryStatus::Passed)
}

fn input_for(folder: &str, tests: Vec<Test>) -> Input {
    Input { kind: RunKind::Tests { folder: folder.to_owned(), tests }, ..Input::default() }
}
