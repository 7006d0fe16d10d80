//! What changes when casegrade runs as a step of GitHub Actions.

use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::format::Format;
use crate::model::Grade;
use crate::report::github::{self, Guard, Syntax};

/// The format of standard output. It is set only on Actions.
static FORMAT: OnceLock<Format> = OnceLock::new();

pub fn detect(format: Format) {
    if env::var_os("GITHUB_ACTIONS").is_some_and(|value| !value.is_empty() && value != "false") {
        _ = FORMAT.set(format);
    }
}

pub fn is_detected() -> bool {
    FORMAT.get().is_some()
}

pub fn guard_stdout<'a>(out: impl Write + 'a) -> Box<dyn Write + 'a> {
    match FORMAT.get() {
        None => Box::new(out),
        Some(Format::Text) => Box::new(Guard::new(out, Syntax::Text)),
        Some(Format::Json) => Box::new(Guard::new(out, Syntax::Json)),
        Some(Format::Junit) => Box::new(Guard::new(out, Syntax::Xml)),
    }
}

pub fn guard_stderr<'a>(out: impl Write + 'a) -> Box<dyn Write + 'a> {
    if FORMAT.get().is_some() { Box::new(Guard::new(out, Syntax::Text)) } else { Box::new(out) }
}

/// Writes the annotations and the step summary.
pub fn publish(grades: &[Grade], program: Option<&Path>) -> Result<()> {
    let path_of =
        |file: &str| program.and_then(|it| in_repository(it, file)).unwrap_or(file.to_owned());
    // The runner reads both streams, and JSON or XML must have standard output to itself.
    _ = match FORMAT.get() {
        None => return Ok(()),
        Some(Format::Text) => github::annotate(grades, &path_of, io::stdout().lock()),
        Some(_) => github::annotate(grades, &path_of, io::stderr().lock()),
    };
    let Some(path) = crate::disk::path_variable("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let file = fs::File::options().append(true).create(true).open(&path);
    file.and_then(|mut file| file.write_all(github::summary(grades).as_bytes()))
        .with_context(|| format!("cannot write the step summary {}", path.display()))
}

/// The path from the repository's root of the file called `file` in or beside `program`.
fn in_repository(program: &Path, file: &str) -> Option<String> {
    const MOST_DEPTH: usize = 8;
    let program = dunce::canonicalize(program).ok()?;
    let folder = if program.is_dir() { &program } else { program.parent()? };
    let entries =
        WalkDir::new(folder).max_depth(MOST_DEPTH).sort_by_file_name().into_iter().flatten();
    let nearest = entries.filter(|it| it.path().ends_with(file)).min_by_key(|it| it.depth());
    // A lone file may have been graded under the name that the problem asks for.
    let path =
        nearest.map(walkdir::DirEntry::into_path).or(program.is_file().then(|| program.clone()))?;
    let root = crate::disk::path_variable("GITHUB_WORKSPACE").unwrap_or(".".into());
    let root = dunce::canonicalize(root).ok().filter(|root| path.starts_with(root))?;
    Some(crate::disk::name_below(&root, &path))
}
