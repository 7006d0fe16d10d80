//! Compiles the instructor's code again and again, each time without what the compiler complained of.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::declarations::{self, Stub};
use super::{Job, products};
use crate::build::compile::Step;
use crate::model::File;

/// A compiler tells of a faulty template only once, so each round may find just one more use of it.
const MOST_ROUNDS: usize = 60;
pub const DOES_NOT_COMPILE: &str = "it does not compile with your code";

pub struct Mended {
    /// Or else the first error that no cut takes away.
    pub products: Result<Vec<File>, String>,
    /// What the compiler said at first, if it failed.
    pub complaints: Option<String>,
}

/// `cuttable` names the files of `step` from which declarations may be cut.
pub fn compile_what_can_be(
    job: &Job,
    mut step: Step,
    cuttable: &[String],
    stub: &Stub,
) -> Result<Mended> {
    let mut complaints = None;
    for _ in 0..MOST_ROUNDS {
        let compiled = job.compile(&step)?;
        if compiled.products.is_some() {
            return Ok(Mended { products: Ok(products(compiled)), complaints });
        }
        let (errors, mut has_cut) = (read(&compiled.messages), false);
        complaints.get_or_insert(compiled.log);
        for file in step.files.iter_mut().filter(|file| cuttable.contains(&file.name)) {
            let own = errors.iter().filter(|it| it.file == file.name);
            let own = Vec::from_iter(
                own.map(|it| (it.line, format!("{DOES_NOT_COMPILE}: {}", it.message))),
            );
            if let Some(bytes) = declarations::without_errors(&file.bytes, &own, stub) {
                (file.bytes, has_cut) = (bytes, true);
            }
        }
        if !has_cut {
            let first = errors.first().map(|it| format!("{}:{}: {}", it.file, it.line, it.message));
            return Ok(Mended { products: Err(first.unwrap_or_default()), complaints });
        }
    }
    bail!("too many of the tests do not compile with this code to tell which")
}

pub struct Error {
    pub file: String,
    pub line: usize,
    pub message: String,
}

/// The errors of GCC, Clang or `javac`. One in a template is also given for the line that led to it.
pub fn read(messages: &str) -> Vec<Error> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        let kinds =
            "(?:fatal )?error: (.*)| +(required from here)|note: .*(requested|required) here";
        Regex::new(&format!(r"^(?:\./)?(.+?):(\d+):(?:\d+:)? (?:{kinds})"))
            .expect("a fixed pattern")
    });
    let (mut errors, mut waiting) = (Vec::<Error>::new(), Vec::new());
    for line in messages.lines() {
        if let (Some(symbol), Some(last)) = (line.trim().strip_prefix("symbol:"), errors.last_mut())
        {
            last.message += &format!(": {}", symbol.trim());
        }
        let Some(found) = LINE.captures(line) else { continue };
        let (file, line) = (found[1].to_owned(), found[2].parse().unwrap_or(0));
        if let Some(message) =
            found.get(3).map(|it| it.as_str().chars().take(300).collect::<String>())
        {
            waiting.insert(0, (file, line));
            errors.extend(waiting.drain(..).map(|(file, line)| Error {
                file,
                line,
                message: message.clone(),
            }));
        } else if found.get(4).is_some() {
            // GCC names the line before the error, and Clang after it.
            waiting.push((file, line));
        } else if let Some(message) = errors.last().map(|it| it.message.clone()) {
            errors.push(Error { file, line, message });
        }
    }
    errors
}
