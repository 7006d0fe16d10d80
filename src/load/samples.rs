//! A problem's sample submissions, with the results recorded for them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::Spanned;

use super::kattis;
use super::source::Source;
use crate::disk;
use crate::model::{Expectation, Layout, Problem, Sample};

const RECORD: &str = "expected.toml";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ExpectedFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    submissions: BTreeMap<String, Spanned<Expectation>>,
}

pub fn samples(problem: &Problem) -> Result<Vec<Sample>> {
    let folder = problem.folder.join("submissions");
    if problem.layout == Layout::Kattis {
        return kattis::samples(&folder);
    }
    let path = folder.join(RECORD);
    let source = if path.exists() { Source::read(&path)? } else { Source::default() };
    let mut recorded = source.parse::<ExpectedFile>()?.submissions;
    let mut samples = Vec::new();
    for entry in disk::children(&folder)?.into_iter().filter(|entry| *entry != path) {
        let name = disk::file_name(&entry).into_owned();
        let expectation = recorded.remove(&name).with_context(|| {
            format!(
                "{} has no recorded result: add [submissions.{name:?}] to {}",
                entry.display(),
                path.display()
            )
        })?;
        if *expectation.get_ref() == Expectation::default() {
            return Err(source.mistake(
                expectation.span(),
                "give `status`, `score`, `parts`, `verdicts` or `broken`",
            ));
        }
        samples.push(Sample { name, path: entry, expectation: Some(expectation.into_inner()) });
    }
    match recorded.pop_first() {
        Some((name, extra)) => {
            Err(source
                .mistake(extra.span(), format!("there is no {}", folder.join(name).display())))
        }
        None => Ok(samples),
    }
}
