//! Builds a program again with other flags, in the sandbox and through the cache.

use anyhow::{Context, Result, anyhow};

use crate::build::{Build, Built, Command, Recipe};
use crate::exec;
use crate::judge::Judge;

/// The starts of flags that would hide a warning, make it fatal, or clash with a sanitizer.
const IN_THE_WAY: [&str; 7] = [
    "-Werror",
    "-Wextra",
    "-Wno-",
    "-static",
    "-fsanitize",
    "-ftrivial-auto-var-init",
    "-fdiagnostics-",
];

/// Uses the first of `choices` with which the program builds, as compilers differ in their flags.
pub fn build(judge: &Judge, recipe: &Recipe, choices: &[Vec<&str>]) -> Result<Built> {
    let is_kept = |word: &&String| {
        !["-w", "-s", "-pedantic", "-pedantic-errors"].contains(&word.as_str())
            && !IN_THE_WAY.iter().any(|start| word.starts_with(start))
    };
    let not_plain =
        "the build command is not one call of a C or C++ compiler that names its sources";
    let words = recipe.with_flags(&[]).and_then(|plain| plain.command).context(not_plain)?;
    let command = Command::Direct(words.words().iter().filter(is_kept).cloned().collect());
    let plain = Recipe { command: Some(command), ..recipe.clone() };
    let mut last_log = String::new();
    for flags in choices {
        match judge.builder.build(&plain.with_flags(flags).context(not_plain)?, &judge.limits) {
            Ok(Build::Ready(built)) => return Ok(built),
            Ok(Build::Failed(log) | Build::Stopped { log, .. }) => last_log = log,
            // A flag that this compiler refuses fails even an empty program.
            Err(error) if !exec::interrupted() => last_log = format!("{error:#}"),
            Err(error) => return Err(error),
        }
    }
    Err(anyhow!("{last_log}"))
}
