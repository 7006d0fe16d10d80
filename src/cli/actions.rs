//! What changes when casegrade runs as a step of GitHub Actions.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result};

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
pub fn publish(grades: &[Grade]) -> Result<()> {
    // The runner reads both streams, and JSON or XML must have standard output to itself.
    _ = match FORMAT.get() {
        None => return Ok(()),
        Some(Format::Text) => github::annotate(grades, io::stdout().lock()),
        Some(_) => github::annotate(grades, io::stderr().lock()),
    };
    let Some(path) = crate::disk::path_variable("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let file = fs::File::options().append(true).create(true).open(&path);
    file.and_then(|mut file| file.write_all(github::summary(grades).as_bytes()))
        .with_context(|| format!("cannot write the step summary {}", path.display()))
}
