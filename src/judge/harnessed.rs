//! Runs a call or some tests: builds the harness when it is first needed, and reads its report.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::Runner;
use super::harness_report::Proofs;
use crate::build::{Harnessed, Memo, REPORT, Target};
use crate::model::{EntryStatus, Execution, File, Input, Program, ReportEntry, RunKind, Test};
use crate::{file_kinds, scan};

const NOT_REACHED: &str = "the test could not be run with your code";

/// One program's harnesses, or why each could not be built.
#[derive(Clone, Default)]
pub struct Harnesses(Arc<Memo<Result<Arc<Harnessed>, String>>>);

/// How a harness is started.
pub type Start<'a> = &'a dyn Fn(&Program, &Input) -> Result<Execution>;

impl Runner<'_> {
    pub(super) fn run_harnessed(&self, input: &Input, start: Start) -> Result<Execution> {
        match &input.kind {
            RunKind::Tests { folder, tests } => self.run_tests(folder, tests, start),
            _ => self.run_call(input, start),
        }
    }

    fn run_call(&self, input: &Input, start: Start) -> Result<Execution> {
        let settings = &self.problem.build.harness;
        let lots = [("shown", &settings.shown_calls), ("withheld", &settings.withheld_calls)];
        let place = |calls: &[Vec<u8>]| calls.iter().position(|call| *call == input.stdin);
        let (harness, number) = match lots.into_iter().find_map(|it| Some((it, place(it.1)?))) {
            Some(((name, calls), number)) => {
                (self.shared_harness(name, Target::Calls(calls))?, number)
            }
            None => (self.harness(Target::Calls(std::slice::from_ref(&input.stdin)))?.into(), 0),
        };
        let numbered = Input { args: vec![number.to_string()], ..input.clone() };
        let mut run = self.start(&harness, &numbered, start, &Proofs::default())?;
        let has_ended = run.report.first().is_some_and(|it| it.status != EntryStatus::Failed);
        if let Some(name) = self.borrowed_function(&input.stdin).filter(|_| has_ended) {
            run.report.insert(0, ReportEntry::failure("", &format!("your code has no `{name}`")));
        }
        Ok(run)
    }

    /// One that the reference writes itself, such as `max`, and that the library gave in the student's place.
    fn borrowed_function(&self, call: &[u8]) -> Option<String> {
        let (sources, settings) = (self.program().sources.as_ref()?, &self.problem.build.harness);
        let is_lacking = |name: &String| {
            let is_code =
                |file: &&File| file.extension() == "py" || file_kinds::is_c_or_cpp(&file.name);
            let mut code = sources.files.iter().filter(is_code).peekable();
            settings.called_functions.contains(name)
                && code.peek().is_some()
                && !code.any(|file| scan::defines(file, name))
        };
        scan::bare_calls(call).into_iter().find(is_lacking)
    }

    fn run_tests(&self, folder: &str, tests: &[Test], start: Start) -> Result<Execution> {
        let suite =
            self.problem.build.harness.suite.as_ref().context("the problem has no suite")?;
        let found = suite.folders.iter().chain(&suite.joined).find(|it| it.name == folder);
        let found = found.with_context(|| format!("the suite has no folder {folder}"))?;
        let (harness, proofs) =
            (self.shared_harness(folder, Target::Tests(suite, found))?, Proofs::new(tests));
        let request = Input { stdin: proofs.request().into(), ..Input::default() };
        let mut run = self.start(&harness, &request, start, &proofs)?;
        match (&harness.complaints, tests.is_empty()) {
            // With a test cut out, the list would be short.
            (Some(complaints), true) => run.report.insert(0, ReportEntry::failure("", complaints)),
            _ if !tests.is_empty() && run.report.iter().any(|it| it.status == EntryStatus::End) => {
                run.report.push(ReportEntry::failure("", NOT_REACHED));
            }
            _ => {}
        }
        Ok(run)
    }

    fn start(
        &self,
        harness: &Harnessed,
        input: &Input,
        start: Start,
        proofs: &Proofs,
    ) -> Result<Execution> {
        let mut run = Execution::default();
        if let Some(built) = &harness.built {
            let mut program = built.program.clone();
            let is_setting =
                |(name, _): &&(String, String)| !["PATH", "PYTHONPATH"].contains(&&**name);
            program.env.extend(self.program().env.iter().filter(is_setting).cloned());
            run = start(&program, input)?;
        }
        let entries = proofs.read(&run.files.remove(REPORT).unwrap_or_default());
        run.report = harness.failures.iter().cloned().chain(entries).collect();
        Ok(run)
    }

    fn shared_harness(&self, name: &str, target: Target) -> Result<Arc<Harnessed>> {
        let build = || match self.harness(target) {
            Err(error) if crate::exec::interrupted() => Err(error),
            built => Ok(built.map(Arc::new).map_err(|error| format!("{error:#}"))),
        };
        self.harnesses.0.get(name, build)?.map_err(|cause| anyhow!(cause))
    }

    fn harness(&self, target: Target) -> Result<Harnessed> {
        let sources = self.program().sources.as_ref().context(
            "calls and tests need the program's source in Python 3, C, C++ or Java; name its file or its folder",
        )?;
        self.builder.harness(sources, &self.problem.build, self.limits(), target)
    }
}
