//! Tells the problem of a students' kit from the instructor's own.

use crate::model::{Problem, is_secret};

/// The first line of each text file that `pack` writes, and the comment of each zip.
pub const SIGNATURE: &str = "# Made by casegrade pack.";

/// `configuration` is the text of its `problem.toml`.
pub fn is_kit(problem: &Problem, configuration: &str) -> bool {
    // Kits of format 1 have no signature, but their file is exactly as the TOML writer leaves it.
    let rewritten = || toml::to_string(&configuration.parse::<toml::Table>().ok()?).ok();
    !problem.cases.iter().any(|case| is_secret(&case.name))
        && (configuration.starts_with(SIGNATURE)
            || rewritten().is_some_and(|it| it == configuration))
}
