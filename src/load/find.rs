//! Finds the problems in or below a folder, and the assignments that list them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;
use walkdir::WalkDir;

use super::cases;
use super::kit::SIGNATURE;
use super::source::Source;
use super::units::Amount;
use crate::model::{Layout, Points};
use crate::{disk, text};

pub const PROBLEM_FILE: &str = "problem.toml";
pub const ASSIGNMENT_FILE: &str = "assignment.toml";
pub(super) const KATTIS_FILE: &str = "problem.yaml";

/// A problem that has been found but not read.
pub struct FoundProblem {
    pub name: String,
    pub folder: PathBuf,
    pub(super) layout: Layout,
    /// The `assignment.toml` that lists it.
    pub listed_in: Option<Arc<AssignmentFile>>,
    /// The points that it has there.
    pub(super) points: Option<Points>,
}

#[derive(PartialEq)]
pub struct AssignmentFile {
    pub folder: PathBuf,
    pub is_kit: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AssignmentConfig {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default, rename = "exercise")]
    exercises: Vec<ExerciseConfig>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExerciseConfig {
    problem: Spanned<String>,
    points: Option<Amount>,
}

/// The problems in or below `folder`, or just the one called `name`. There is always at least one.
pub fn named(folder: &Path, name: Option<&str>) -> Result<Vec<FoundProblem>> {
    let mut found = find(folder)?;
    if let Some(name) = name {
        let known = names(&found);
        found.retain(|problem| problem.name == name || own_name(&problem.folder) == name);
        ensure!(!found.is_empty(), "{} has no problem `{name}`; it has: {known}", folder.display());
        // A problem that is picked by name stands alone.
        for problem in &mut found {
            (problem.listed_in, problem.points) = (None, None);
        }
    }
    Ok(found)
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

/// In natural order, and within an assignment in the order of its file.
fn find(folder: &Path) -> Result<Vec<FoundProblem>> {
    ensure!(folder.exists(), "there is no folder {}", folder.display());
    ensure!(
        folder.is_dir(),
        "{} is a file, but the problem's folder comes first, then one program: a file, or a folder of several. Unpack a problem that is an archive",
        folder.display()
    );
    let mut found = Vec::new();
    let in_order = |left: &walkdir::DirEntry, right: &walkdir::DirEntry| {
        text::natural_order(&disk::file_name(left.path()), &disk::file_name(right.path()))
    };
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by(in_order).into_iter();
    while let Some(entry) = walk.next() {
        // What cannot be read here is reported if it turns out to be among the cases.
        let Ok(entry) = entry else { continue };
        let path = entry.path();
        if !entry.file_type().is_dir() {
            continue;
        }
        if entry.depth() > 0 && cases::is_ignored(path) {
            walk.skip_current_dir();
        } else if layout_of(path) != Layout::Plain {
            walk.skip_current_dir();
            found.push(FoundProblem::at(path, folder));
        } else if path.join(ASSIGNMENT_FILE).is_file() {
            walk.skip_current_dir();
            found.extend(listed(path, folder)?);
        }
    }
    if found.is_empty() {
        found.push(FoundProblem::at(folder, folder));
    }
    Ok(found)
}

impl FoundProblem {
    /// `top` is the folder that the user named.
    fn at(folder: &Path, top: &Path) -> Self {
        let name = if folder == top { own_name(top) } else { disk::name_below(top, folder) };
        let layout = layout_of(folder);
        Self { name, folder: folder.to_owned(), layout, listed_in: None, points: None }
    }
}

/// The exercises of an assignment's file. One that lists none takes every folder that holds cases.
fn listed(folder: &Path, top: &Path) -> Result<Vec<FoundProblem>> {
    let source = Source::read(&folder.join(ASSIGNMENT_FILE))?;
    let config: AssignmentConfig = source.parse()?;
    let is_kit = source.text.starts_with(SIGNATURE);
    let file = Arc::new(AssignmentFile { folder: folder.to_owned(), is_kit });
    let exercise = |path: &Path, points| FoundProblem {
        listed_in: Some(file.clone()),
        points,
        ..FoundProblem::at(path, top)
    };
    let beside = folders_with_cases(folder);
    if config.exercises.is_empty() {
        ensure!(!beside.is_empty(), "{}: no folder beside it holds cases", source.path.display());
        return Ok(beside.iter().map(|path| exercise(path, None)).collect());
    }
    let mut found: Vec<FoundProblem> = Vec::new();
    for ExerciseConfig { problem, points } in config.exercises {
        let (name, span) = (problem.get_ref(), problem.span());
        let path: PathBuf = folder.join(name).components().collect();
        if !path.is_dir() || Path::new(name).file_name().is_none() {
            let known = Vec::from_iter(beside.iter().map(|path| own_name(path)));
            let advice = text::suggestion(name, known.iter().map(String::as_str));
            return Err(
                source.mistake(span, format!("there is no folder `{name}` beside it{advice}"))
            );
        }
        if found.iter().any(|earlier| earlier.folder == path) {
            return Err(source.mistake(span, format!("`{name}` is listed twice")));
        }
        found.push(exercise(&path, points.map(|points| points.0)));
    }
    Ok(found)
}

/// The folders directly in `folder` that could each be a problem.
pub(super) fn folders_with_cases(folder: &Path) -> Vec<PathBuf> {
    let is_input = |entry: walkdir::DirEntry| {
        entry.path().extension().is_some_and(|it| it == "in" || it == "call")
    };
    let holds_cases = |path: &PathBuf| {
        let is_own = !cases::is_ignored(path) && !disk::file_name(path).contains("submissions");
        let inside = || WalkDir::new(path).max_depth(2).into_iter().flatten();
        path.is_dir() && (layout_of(path) != Layout::Plain || (is_own && inside().any(is_input)))
    };
    disk::children(folder).unwrap_or_default().into_iter().filter(holds_cases).collect()
}

fn names(found: &[FoundProblem]) -> String {
    found.iter().map(|problem| problem.name.as_str()).collect::<Vec<_>>().join(", ")
}

fn layout_of(folder: &Path) -> Layout {
    let files = [(PROBLEM_FILE, Layout::Native), (KATTIS_FILE, Layout::Kattis)];
    let found = files.into_iter().find(|(file, _)| folder.join(file).exists());
    found.map_or(Layout::Plain, |(_, layout)| layout)
}

pub(super) fn own_name(folder: &Path) -> String {
    match folder.file_name() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => disk::file_name(&dunce::canonicalize(folder).unwrap_or_default()).into_owned(),
    }
}
