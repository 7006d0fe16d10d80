//! Starts a problem, blank or as a copy of a bundled one.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::files::{self, file};
use crate::load::{Config, PROBLEM_FILE};
use crate::model::{Answer, Case, File, Solver};
use crate::{disk, solvers, text};

/// Each file's problem, name and content. `build.rs` writes the list.
const BUNDLED: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));
const BLANK: &str = "blank";
/// The template for `mode = "meaning"`.
pub const MEANING: &str = "meaning";
const SCHEMA_FILE: &str = "problem.schema.json";

/// The problems that can be copied.
pub fn bundled() -> impl Iterator<Item = &'static str> {
    let configured = BUNDLED.iter().filter(|(_, name, _)| *name == PROBLEM_FILE);
    configured.map(|(problem, ..)| *problem).filter(|problem| ![BLANK, MEANING].contains(problem))
}

/// The JSON Schema of `problem.toml`, in the draft that TOML editors read.
pub fn schema() -> Result<String> {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    Ok(serde_json::to_string_pretty(&generator.into_root_schema_for::<Config>())? + "\n")
}

/// With a seed, the secret cases are generated afresh. `folder` must be new or empty.
pub fn create(folder: &Path, from: Option<&str>, seed: Option<u64>) -> Result<()> {
    let problem = from.unwrap_or(BLANK);
    let mut contents = vec![file(SCHEMA_FILE, schema()?)];
    for &(_, name, bytes) in BUNDLED.iter().filter(|(owner, ..)| *owner == problem) {
        match name {
            PROBLEM_FILE => contents.push(file(name, configuration(&text::decode(bytes)))),
            _ if seed.is_some() && name.starts_with("secret/") => {}
            _ => contents.push(file(name, bytes)),
        }
    }
    if let Some(seed) = seed {
        contents.extend(fresh_cases(problem, seed)?);
    }
    ensure_free(folder)?;
    let existed = folder.exists();
    files::write(folder, &contents).inspect_err(|_| {
        // Half a problem would stand in the way of the next attempt.
        let made = if existed { disk::children(folder) } else { Ok(vec![folder.to_owned()]) };
        made.iter().flatten().for_each(|path| _ = disk::remove(path));
    })
}

/// Points editors at the schema, and sets aside the keys that name a model answer.
fn configuration(bundled: &str) -> String {
    let mut lines = vec![format!("#:schema ./{SCHEMA_FILE}")];
    for line in bundled.lines() {
        lines.push(match line.split_once(" = \"submissions/") {
            Some((key, path)) => {
                let name = path.rsplit('/').next().unwrap_or_default();
                format!("# {key} = \"solution/{name}    # once you have written one")
            }
            None => line.to_owned(),
        });
    }
    lines.join("\n") + "\n"
}

fn fresh_cases(problem: &str, seed: u64) -> Result<Vec<File>> {
    let solver = Solver::ALL.into_iter().find(|solver| solver.name() == problem);
    let solver = solver.with_context(|| {
        let able = Solver::ALL.map(Solver::name).join(" or ");
        format!("--seed needs a problem whose cases can be generated: --from {able}")
    })?;
    let mut contents = Vec::new();
    for (name, input) in solvers::fresh_cases(solver, seed) {
        let stdout = solvers::solve(solver, &input)?.into_bytes();
        let answer = Answer { stdout: stdout.into(), ..Answer::default() };
        contents.extend(files::of_case(&Case::new(&format!("secret/{name}"), input, Some(answer))));
    }
    Ok(contents)
}

/// Hidden entries such as `.git` may be there, as no file of a problem is hidden.
fn ensure_free(folder: &Path) -> Result<()> {
    let shown = folder.display();
    ensure!(
        folder.is_dir() || fs::symlink_metadata(folder).is_err(),
        "{shown} exists and is not a folder; choose another name"
    );
    match disk::children(folder)?.first() {
        None => Ok(()),
        Some(entry) => bail!(
            "{shown} already holds {}, and `new` overwrites nothing; choose a new or empty folder",
            disk::file_name(entry)
        ),
    }
}
