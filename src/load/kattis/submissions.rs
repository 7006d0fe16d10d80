//! The example submissions of a package, whose folder names the verdict.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::disk;
use crate::model::Verdict::{
    BadExit, Crashed, DiskLimit, MemoryLimit, OutputLimit, Passed, ProcessLimit, TimeLimit,
    WrongOutput,
};
use crate::model::{Expectation, Sample, Status, Verdict};

const RUN_TIME_ERROR: [Verdict; 6] =
    [Crashed, BadExit, MemoryLimit, OutputLimit, DiskLimit, ProcessLimit];

/// Those in the languages most often installed come first.
pub fn accepted(problem_folder: &Path) -> Result<Vec<PathBuf>> {
    let mut solutions = disk::children(&problem_folder.join("submissions/accepted"))?;
    solutions.sort_by_key(|path| {
        let extension = path.extension().unwrap_or_default();
        ["cpp", "cc", "c", "py", "java"]
            .iter()
            .position(|known| extension == *known)
            .unwrap_or(usize::MAX)
    });
    Ok(solutions)
}

pub fn samples(submissions: &Path) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for folder in disk::children(submissions)? {
        for path in disk::children(&folder)? {
            let expectation = expectation(&disk::file_name(&folder));
            samples.push(Sample { name: disk::name_below(submissions, &path), path, expectation });
        }
    }
    Ok(samples)
}

fn expectation(folder: &str) -> Option<Expectation> {
    let built = Expectation { status: Some(Status::Graded), ..Expectation::default() };
    let and_errors = |others: &[Verdict]| [others, &RUN_TIME_ERROR].concat();
    let (some_of, none_of) = match folder {
        "accepted" => return Some(Expectation { verdicts: Some(vec![Passed]), ..built }),
        "partially_accepted" => return Some(Expectation { partial: true, ..built }),
        "wrong_answer" => (vec![WrongOutput], and_errors(&[TimeLimit])),
        "time_limit_exceeded" => (vec![TimeLimit], and_errors(&[])),
        "run_time_error" => (and_errors(&[]), vec![]),
        "brute_force" => (and_errors(&[TimeLimit]), vec![WrongOutput]),
        "rejected" => (and_errors(&[TimeLimit, WrongOutput]), vec![]),
        _ => return None,
    };
    Some(Expectation { some_of, none_of, ..built })
}
