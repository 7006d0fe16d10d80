//! Turns folders on disk into problems.

mod assignment;
mod cases;
mod config;
mod example;
mod find;
mod groups;
mod kattis;
mod kit;
mod languages;
mod libraries;
mod manual;
mod native;
mod replies;
mod rubric;
mod rules;
mod samples;
mod source;
mod suite;
mod units;

use std::path::Path;

use anyhow::Result;

pub use assignment::{assemble, assignment};
pub use cases::{require_answers, select};
pub use config::Config;
pub use find::{ASSIGNMENT_FILE, FoundProblem, PROBLEM_FILE, named, only};
pub use kit::SIGNATURE;
pub use languages::languages;
pub use native::add_tests;
pub use replies::text_of_replies;
pub use samples::samples;
pub use suite::{TESTS_FILE, text_of_tests};
pub use units::{parse_duration, parse_size};

use crate::digest::Digest;
use crate::disk;
use crate::model::{File, Layout, Limits, Problem};

/// The problems in or below `folder`, or just the one called `name`.
pub fn all(folder: &Path, name: Option<&str>) -> Result<Vec<Problem>> {
    named(folder, name)?.iter().map(FoundProblem::read).collect()
}

/// The problem called `name`, or the only one there is.
pub fn one(folder: &Path, name: Option<&str>) -> Result<Problem> {
    only(folder, &named(folder, name)?)?.read()
}

/// The files that students are given to start from.
pub fn starter(problem: &Problem) -> Result<Vec<File>> {
    let name = if problem.layout == Layout::Kattis { "attachments" } else { "starter" };
    let folder = problem.folder.join(name);
    if folder.is_dir() { disk::read_tree(&folder) } else { Ok(Vec::new()) }
}

impl FoundProblem {
    pub fn read(&self) -> Result<Problem> {
        let (mut problem, digest) = self.read_contents()?;
        problem.hash = hash(&problem, digest)?;
        Ok(problem)
    }

    /// For results that are only shown: hashing large cases takes as long as comparing them.
    pub fn read_unhashed(&self) -> Result<Problem> {
        Ok(self.read_contents()?.0)
    }

    fn read_contents(&self) -> Result<(Problem, Digest)> {
        let mut problem = Problem {
            name: self.name.clone(),
            folder: self.folder.clone(),
            layout: self.layout,
            ..Problem::default()
        };
        problem.build.languages = languages()?;
        let mut digest = Digest::default();
        match self.layout {
            Layout::Kattis => {
                kattis::read(&mut problem, &mut digest)?;
                problem.is_kit = kit::is_kit(&problem, "");
            }
            Layout::Native | Layout::Plain => native::read(&mut problem, &mut digest)?,
        }
        Ok((problem, digest))
    }
}

/// `digest` already holds the configuration.
fn hash(problem: &Problem, mut digest: Digest) -> Result<String> {
    let Limits { cpu, wall, memory, output, disk, processes, .. } = problem.limits;
    // Stored results hold this hash, so its form stays as it is. The configuration gives the stack.
    let limits = format!(
        "Limits {{ cpu: {cpu:?}, wall: {wall:?}, memory: {memory}, output: {output}, disk: {disk}, \
         processes: {processes} }}"
    );
    digest.add(limits).add_files(&problem.build.include);
    digest.add_files(problem.build.include_by_language.values().flatten());
    // With no jar nothing is added, so that the hashes in stored results still hold.
    for jar in problem.build.jars.iter().filter_map(|jar| jar.file.as_ref()) {
        digest.add(&jar.bytes);
    }
    digest.add_suite(&problem.build.harness.suite);
    if let Some(checker) = &problem.checker {
        digest.add_files(&disk::read_tree(&checker.source)?);
    }
    for case in &problem.cases {
        digest.add(&*case.name).add_case(case);
    }
    Ok(digest.hex())
}
