//! Runs a call or some tests: builds the harness when it is first needed, and reads its report.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::Runner;
use crate::build::{Harnessed, Memo, REPORT, Target};
use crate::model::{EntryStatus, Execution, Input, Program, ReportEntry, RunKind, Test};

const NOT_REACHED: &str = "the test could not be run with your code";

/// One program's harnesses, or why each could not be built.
#[derive(Default)]
pub struct Harnesses(Memo<Result<Arc<Harnessed>, String>>);

/// How a harness is started.
pub type Start<'a> = &'a dyn Fn(&Program, &Input) -> Result<Execution>;

impl Runner<'_> {
    pub(super) fn run_harnessed(&self, input: &Input, start: Start) -> Result<Execution> {
        let settings = &self.problem.build.harness;
        let RunKind::Tests { folder, tests } = &input.kind else {
            let alone = std::slice::from_ref(&input.stdin);
            let group = settings.calls.iter().position(|calls| calls.contains(&input.stdin));
            let calls = group.map_or(alone, |group| &settings.calls[group]);
            let harness = match group {
                Some(group) => self.shared_harness(&group.to_string(), Target::Calls(calls))?,
                None => self.harness(Target::Calls(calls))?.into(),
            };
            let number = calls.iter().position(|call| *call == input.stdin).unwrap_or(0);
            return self.start(
                &harness,
                &Input { args: vec![number.to_string()], ..input.clone() },
                start,
                &HashMap::new(),
            );
        };
        let suite = settings.suite.as_ref().context("the problem has no suite")?;
        let found = suite.folders.iter().chain(&suite.joined).find(|it| it.name == *folder);
        let found = found.with_context(|| format!("the suite has no folder {folder}"))?;
        let harness = self.shared_harness(folder, Target::Tests(suite, found))?;
        // A test's proof is unknown to the student's code, so that cannot write a pass itself.
        let secret = RandomState::new();
        let proof = |test: &Test| format!("{:016x}", secret.hash_one(&test.id));
        let request = String::from_iter(
            tests.iter().map(|it| format!("{}\t{}\n", proof(it), escaped(&it.id))),
        );
        let proofs = HashMap::from_iter(tests.iter().map(|it| (it.id.clone(), proof(it))));
        let mut run = self.start(
            &harness,
            &Input { stdin: request.into(), ..Input::default() },
            start,
            &proofs,
        )?;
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
        proofs: &HashMap<String, String>,
    ) -> Result<Execution> {
        let mut run = Execution::default();
        if let Some(built) = &harness.built {
            let mut program = built.program.clone();
            let is_setting =
                |(name, _): &&(String, String)| !["PATH", "PYTHONPATH"].contains(&&**name);
            program.env.extend(self.program().env.iter().filter(is_setting).cloned());
            run = start(&program, input)?;
        }
        let report = run.files.remove(REPORT).unwrap_or_default();
        let report = String::from_utf8_lossy(&report);
        let entries =
            report.split_inclusive('\n').filter_map(|line| entry(line.strip_suffix('\n')?, proofs));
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

/// A line is `name=value` pairs with tabs between them. `None` for a pass without its proof.
fn entry(line: &str, proofs: &HashMap<String, String>) -> Option<ReportEntry> {
    let fields =
        HashMap::<_, _>::from_iter(line.split('\t').filter_map(|pair| pair.split_once('=')));
    let field = |name| fields.get(name).map(|it| unescaped(it)).filter(|it| !it.is_empty());
    let status = match *fields.get("status")? {
        "passed" => EntryStatus::Passed,
        "failed" => EntryStatus::Failed,
        "skipped" => EntryStatus::Skipped,
        "returned" if proofs.is_empty() => EntryStatus::Returned,
        "raised" if proofs.is_empty() => EntryStatus::Raised,
        "end" => EntryStatus::End,
        _ => return None,
    };
    let test = Test {
        id: field("id").unwrap_or_default(),
        file: field("file").unwrap_or_default().trim_start_matches("./").to_owned(),
        name: field("name").unwrap_or_default(),
        weight: field("weight"),
        visibility: field("visibility"),
        hint: field("hint"),
    };
    let is_proven = proofs.is_empty()
        || proofs.get(&test.id).is_some_and(|it| Some(it) == field("proof").as_ref());
    let (text, score) = (field("text").unwrap_or_default(), field("score"));
    (is_proven || status != EntryStatus::Passed).then_some(ReportEntry {
        status,
        text,
        test,
        score,
    })
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t")
}

fn unescaped(text: &str) -> String {
    let pieces = text.split("\\\\").map(|piece| piece.replace("\\n", "\n").replace("\\t", "\t"));
    Vec::from_iter(pieces).join("\\")
}
