//! Looks for a few small edits with which a failing program passes every case. No mark depends on it.

mod budget;
mod choice;
mod describe;
mod distance;
mod draft;
mod further;
mod panel;
mod proof;
mod search;
mod suspects;
mod workshop;

use anyhow::Result;

use crate::build::{self, Purpose, Recipe};
use crate::digest::Digest;
use crate::exec;
use crate::judge::Judge;
use crate::model::{Fix, Submission, Verdict};
use crate::panics::catch_panic;

/// A program that does not build, or fails some cases.
pub struct Failing {
    /// As it was judged, with any repairs.
    pub submission: Submission,
    pub purpose: Purpose,
    /// It needs its input typed.
    pub is_typed: bool,
    /// One for each of the judge's cases.
    pub verdicts: Vec<Verdict>,
}

/// `Err` only where we were interrupted: a search that goes wrong finds nothing.
pub fn find(judge: &Judge, failing: &Failing) -> Result<Option<Fix>> {
    let Ok(recipe) = build::plan(&failing.submission, &judge.problem.build, failing.purpose) else {
        return Ok(None);
    };
    let (cache, key) = (&judge.builder.cache, key(judge, &recipe, failing));
    let stored = key.as_ref().and_then(|key| cache.get::<String>(key));
    if let Some(fix) = stored.and_then(|json| serde_json::from_str(&json).ok()) {
        return Ok(fix);
    }
    let budget = budget::Budget::default();
    let workshop = workshop::Workshop::new(judge, &recipe, failing.is_typed, &budget);
    let describe = |draft| describe::describe(judge, &failing.verdicts, draft);
    match catch_panic(|| Ok(choice::best(&workshop, &failing.verdicts)?.map(describe))) {
        Ok(fix) => {
            if let (Some(key), Ok(json)) = (key, serde_json::to_string(&fix)) {
                cache.put(&key, &json);
            }
            Ok(fix)
        }
        Err(error) if exec::interrupted() => Err(error),
        Err(_) => Ok(None),
    }
}

fn key(
    judge: &Judge,
    recipe: &Recipe,
    Failing { is_typed, verdicts, .. }: &Failing,
) -> Option<String> {
    let (problem, mut digest) = (judge.problem, Digest::default());
    digest.add("fix").add(Some(&problem.hash).filter(|it| !it.is_empty())?);
    digest
        .add(judge.builder.key_of(recipe)?)
        .add(format!("{:?} {is_typed} {verdicts:?}", judge.limits));
    Some(digest.hex())
}
