//! Writes a problem's expected outputs from its reference, or finds where they have drifted.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::judge::{Judge, Runner};
use crate::model::{Answer, Case, Comparison, Layout, Mistake, Mode, Program, Reference};
use crate::parallel::{self, Tick};
use crate::{compare, disk, scan, text};

const UNSTEADY: &str = "the reference gives another answer each time it runs, so no program could match it. \
    Read a seed from the input, sort what comes from a set, or judge the output with a checker";

/// An expected file that is not what the reference gives.
pub struct Drift {
    pub case: String,
    pub path: PathBuf,
    /// `None` where the file is not there yet.
    pub difference: Option<Mistake>,
    fresh: Vec<u8>,
}

#[derive(Default)]
pub struct Blessing {
    pub drifts: Vec<Drift>,
    /// Cases on which the reference failed, each with the cause. Nothing is stored for them.
    pub failures: Vec<(String, String)>,
    pub unchanged: usize,
}

/// Runs the reference on every case. It writes nothing.
pub fn examine(judge: &Judge, case_done: Tick) -> Result<Blessing> {
    let problem = judge.problem;
    let folder = problem.folder.display();
    ensure!(
        problem.layout != Layout::Kattis,
        "{folder} is a Kattis package, whose answers `bless` leaves alone"
    );
    ensure!(!problem.is_interactive(), "{folder} is interactive, so it has no outputs to bless");
    let reference = judge.reference()?;
    let runner = judge.runner(&reference.program);
    // A test has no answer to store.
    let (tests, cases): (Vec<_>, Vec<_>) =
        problem.cases.iter().partition(|it| it.input.kind.only_test().is_some());
    let answers =
        parallel::map(&cases, |case| judge.answer(&runner, case).inspect(|_| case_done()))?;
    let answers = only_steady(judge, &reference.program, &cases, answers)?;
    let mut blessing = Blessing { unchanged: tests.len(), ..Blessing::default() };
    for (case, answer) in cases.into_iter().zip(answers) {
        match answer.map(|answer| drifts(case, answer, problem.is_exact())) {
            Ok(drifts) if drifts.is_empty() => blessing.unchanged += 1,
            Ok(drifts) => blessing.drifts.extend(drifts),
            Err(cause) => blessing.failures.push((case.name.to_string(), cause)),
        }
    }
    Ok(blessing)
}

/// Runs the reference again, and refuses each answer that the second run does not pass.
fn only_steady(
    judge: &Judge,
    reference: &Program,
    cases: &[&Case],
    answers: Vec<Result<Answer, String>>,
) -> Result<Vec<Result<Answer, String>>> {
    let Some(Reference::Source(path)) = &judge.problem.reference else { return Ok(answers) };
    // A generator that is seeded with the time repeats itself for a second.
    let sources = disk::read_tree(path).unwrap_or_default();
    if !cases.is_empty() && sources.iter().any(|file| scan::mentions(&file.bytes, "time")) {
        std::thread::sleep(Duration::from_secs(1));
    }
    let mut reference = reference.clone();
    reference.env.push(("PYTHONHASHSEED".to_owned(), "1".to_owned()));
    let (runner, pairs) =
        (judge.runner(&reference), Vec::from_iter(cases.iter().copied().zip(answers)));
    parallel::map(&pairs, |(case, answer)| {
        let Ok(first) = answer else { return Ok(answer.clone()) };
        let blessed = Case { answer: Some(first.clone()), ..(*case).clone() };
        let again = judge.examine(&runner, &judge.prepare(&blessed)?, Runner::run_afresh)?;
        let is_same = again.run.stdout == **first.stdout
            && again.run.files == first.files
            && first.value.is_none();
        Ok(if is_same || again.is_flawless() { answer.clone() } else { Err(UNSTEADY.to_owned()) })
    })
}

impl Blessing {
    pub fn write(&self) -> Result<()> {
        self.drifts.iter().try_for_each(|drift| disk::replace(&drift.path, &drift.fresh))
    }
}

fn drifts(case: &Case, fresh: Answer, exact: bool) -> Vec<Drift> {
    let stored = case.answer.as_ref();
    let stored_text = stored.map(Answer::text);
    let stdout = (case.answer_path.clone(), stored_text.as_ref(), fresh.text());
    let files = fresh.files.into_iter().map(|(name, bytes)| {
        (
            case.expected_folder().join(&name),
            stored.and_then(|answer| answer.files.get(&name)),
            bytes,
        )
    });
    // A checkout with other line ends has not drifted.
    let plain = |bytes: &[u8]| {
        if exact { bytes.to_vec() } else { text::with_plain_line_ends(bytes.to_vec()) }
    };
    let byte_for_byte = Comparison { mode: Mode::Exact, ..Comparison::default() };
    let drift = |(path, stored, fresh): (PathBuf, Option<&Vec<u8>>, Vec<u8>)| {
        let difference = match stored {
            Some(stored) => {
                Some(compare::compare_text(&byte_for_byte, &plain(stored), &plain(&fresh))?)
            }
            None => None,
        };
        let difference = difference.map(|difference| Mistake {
            summary: "the stored file (expected) is not what the reference gives (actual)"
                .to_owned(),
            ..difference
        });
        Some(Drift { case: case.name.to_string(), path, difference, fresh })
    };
    std::iter::once(stdout).chain(files).filter_map(drift).collect()
}
