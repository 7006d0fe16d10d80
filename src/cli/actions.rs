//! What changes when casegrade runs as a step of GitHub Actions.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::{env, fs};

use super::common::Format;
use super::console;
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

/// Annotations and the step summary. They are extras, so trouble with them fails nothing.
pub fn publish(grades: &[Grade]) {
    // The runner reads both streams, and JSON or XML must have standard output to itself.
    _ = match FORMAT.get() {
        None => return,
        Some(Format::Text) => github::annotate(grades, io::stdout().lock()),
        Some(_) => github::annotate(grades, io::stderr().lock()),
    };
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    let summary = fs::File::options().append(true).create(true).open(&path);
    if let Err(error) =
        summary.and_then(|mut file| file.write_all(github::summary(grades).as_bytes()))
    {
        console::warn(&format!("cannot write the step summary {}: {error}", path.display()));
    }
}
