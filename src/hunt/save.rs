//! Keeps a find as one of the problem's cases.

use anyhow::{Context, Result};

use super::edits;
use crate::digest::Digest;
use crate::disk;
use crate::model::{Case, Problem, is_secret};

/// Where finds go, as the start of a case's name. A student's kit has no secret cases to join.
pub fn folder(problem: &Problem) -> &'static str {
    if problem.cases.iter().any(|case| is_secret(&case.name)) { "secret/found" } else { "found" }
}

/// Gives the case's name. That follows from the input, so saving never replaces another case.
pub fn save(problem: &Problem, case: &Case) -> Result<String> {
    let texts: Vec<_> = edits::texts(&case.input).collect();
    let name = format!("{}/{}", folder(problem), &Digest::default().add_all(&texts).hex()[..10]);
    let path = |ending: &str| problem.folder.join(format!("{name}.{ending}"));
    let answer = case.answer.as_ref().context("the case has no answer")?;
    for file in &case.input.files {
        disk::replace(&path("files").join(&file.name), &file.bytes)?;
    }
    for (file, bytes) in &answer.files {
        disk::replace(&path("expected").join(file), bytes)?;
    }
    // In this order, whatever an interruption leaves is either ignored or mended by `bless`.
    disk::replace(&path(case.input.extension()), &case.input.stdin)?;
    disk::replace(&path("ans"), answer.text())?;
    Ok(name)
}
