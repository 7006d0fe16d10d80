//! Turns folders on disk into problems.

mod cases;
mod config;
mod groups;
mod kattis;
mod languages;
mod native;
mod rubric;
mod rules;
mod samples;
mod source;
mod units;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

pub use cases::{require_answers, select};
pub use config::Config;
pub use languages::languages;
pub use samples::samples;
pub use units::{parse_duration, parse_size};

use crate::digest::Digest;
use crate::model::{Layout, Problem};
use crate::{disk, text};

pub const PROBLEM_FILE: &str = "problem.toml";
const KATTIS_FILE: &str = "problem.yaml";

/// A problem that has been found but not read.
pub struct FoundProblem {
    pub name: String,
    pub folder: PathBuf,
    layout: Layout,
}

/// The problems in or below `folder`, in natural order. There is always at least one.
fn find(folder: &Path) -> Result<Vec<FoundProblem>> {
    ensure!(folder.exists(), "there is no folder {}", folder.display());
    ensure!(
        folder.is_dir(),
        "{} is a file, but the problem's folder comes first, then one program: a file, or a folder of several. Unpack a problem that is an archive",
        folder.display()
    );
    let mut found = Vec::new();
    let mut walk = WalkDir::new(folder).follow_links(true).into_iter();
    while let Some(entry) = walk.next() {
        // What cannot be read here is reported if it turns out to be among the cases.
        let Ok(entry) = entry else { continue };
        if !entry.file_type().is_dir() {
            continue;
        }
        if entry.depth() > 0 && cases::is_ignored(entry.path()) {
            walk.skip_current_dir();
        } else if let Some(layout) = layout_of(entry.path()) {
            walk.skip_current_dir();
            let name = match entry.depth() {
                0 => own_name(folder),
                _ => disk::name_below(folder, entry.path()),
            };
            found.push(FoundProblem { name, folder: entry.into_path(), layout });
        }
    }
    if found.is_empty() {
        found.push(FoundProblem {
            name: own_name(folder),
            folder: folder.to_owned(),
            layout: Layout::Plain,
        });
    }
    found.sort_by(|left, right| text::natural_order(&left.name, &right.name));
    Ok(found)
}

/// The problems in or below `folder`, or just the one called `name`.
pub fn all(folder: &Path, name: Option<&str>) -> Result<Vec<Problem>> {
    named(folder, name)?.iter().map(FoundProblem::read).collect()
}

/// The problem called `name`, or the only one there is.
pub fn one(folder: &Path, name: Option<&str>) -> Result<Problem> {
    only(folder, &named(folder, name)?)?.read()
}

/// One program is for one problem.
pub fn only<'a>(folder: &Path, found: &'a [FoundProblem]) -> Result<&'a FoundProblem> {
    match found {
        [only] => Ok(only),
        several => bail!(
            "{} holds several problems; pick one with --problem NAME: {}",
            folder.display(),
            names(several)
        ),
    }
}

/// The problems that `all` would read.
pub fn named(folder: &Path, name: Option<&str>) -> Result<Vec<FoundProblem>> {
    let mut found = find(folder)?;
    if let Some(name) = name {
        let known = names(&found);
        found.retain(|problem| problem.name == name || own_name(&problem.folder) == name);
        ensure!(!found.is_empty(), "{} has no problem `{name}`; it has: {known}", folder.display());
    }
    Ok(found)
}

fn names(found: &[FoundProblem]) -> String {
    found.iter().map(|problem| problem.name.as_str()).collect::<Vec<_>>().join(", ")
}

fn layout_of(folder: &Path) -> Option<Layout> {
    let files = [(PROBLEM_FILE, Layout::Native), (KATTIS_FILE, Layout::Kattis)];
    files.into_iter().find(|(file, _)| folder.join(file).exists()).map(|(_, layout)| layout)
}

fn own_name(folder: &Path) -> String {
    match folder.file_name() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => disk::file_name(&dunce::canonicalize(folder).unwrap_or_default()).into_owned(),
    }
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
            Layout::Kattis => kattis::read(&mut problem, &mut digest)?,
            Layout::Native | Layout::Plain => native::read(&mut problem, &mut digest)?,
        }
        Ok((problem, digest))
    }
}

/// `digest` already holds the configuration.
fn hash(problem: &Problem, mut digest: Digest) -> Result<String> {
    digest.add(format!("{:?}", problem.limits)).add_files(&problem.build.include);
    digest.add_files(problem.build.include_by_language.values().flatten());
    if let Some(checker) = &problem.checker {
        digest.add_files(&disk::read_tree(&checker.source)?);
    }
    for case in &problem.cases {
        digest.add(&*case.name).add_input(&case.input);
        if let Some(answer) = &case.answer {
            answer.files.values().fold(digest.add(&*answer.stdout), Digest::add);
        }
    }
    Ok(digest.hex())
}
