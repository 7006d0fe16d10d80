//! The zip that Gradescope takes as an autograder.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{as_cases, copy_of, elf, is_pack, name_within, solutions};
use crate::author::files::file;
use crate::disk;
use crate::model::{Assignment, File, Layout, MIB, Problem};
use crate::report::gradescope::{self, Visibility};

const SETUP: &str = include_str!("../../../templates/pack/setup.sh");
const RUN: &str = include_str!("../../../templates/pack/run_autograder");
/// Ubuntu's packages for the larger languages, with a source's ending and a command that ask for each.
const ON_DEMAND: [(&str, &str, &str); 3] = [
    ("default-jdk-headless", ".java", "java"),
    ("rustc", ".rs", "rustc"),
    ("nodejs", ".js", "node"),
];

/// `binary` is the casegrade to ship; by default the running one.
pub fn autograder(
    assignment: &Assignment,
    binary: Option<&Path>,
    secret: Visibility,
) -> Result<Vec<File>> {
    let binary = static_binary(binary)?;
    let mut ungraded = Vec::new();
    gradescope::write_ungraded(&mut ungraded)?;
    let run = RUN
        .replace("@UNGRADED@", String::from_utf8_lossy(&ungraded).trim_end())
        .replace("@VISIBILITY@", secret.name());
    let cases = as_cases(assignment, problem_files)?;
    let setup = SETUP.replace("@PACKAGES@", &packages(assignment, &cases).join(" "));
    let own = [file("setup.sh", setup), file("run_autograder", run), file("casegrade", binary)];
    Ok(own.into_iter().chain(cases).collect())
}

fn static_binary(given: Option<&Path>) -> Result<Vec<u8>> {
    let path = match given {
        Some(path) => path.to_owned(),
        None => std::env::current_exe().context("cannot find the running casegrade")?,
    };
    let bytes = disk::read(&path, 1024 * MIB)?;
    let Some(obstacle) = elf::obstacle(&bytes) else { return Ok(bytes) };
    bail!(
        "Gradescope needs a statically linked casegrade for x86-64 Linux, and {} is {obstacle}\n\
         Give one with --binary PATH: the Linux binary of a release, or one built on Linux with\n\
         cargo rustc --release --bin casegrade -- -C target-feature=+crt-static",
        path.display()
    )
}

/// All of the problem but earlier packs and the sample submissions that grading has no use for.
fn problem_files(problem: &Problem) -> Result<Vec<File>> {
    let mut names = Vec::new();
    for path in disk::children(&problem.folder)?.iter().filter(|path| !is_pack(path)) {
        names.push(disk::file_name(path).into_owned());
    }
    names.push(".timelimit".to_owned());
    if problem.layout == Layout::Native {
        names.retain(|name| name != "submissions");
        names.extend(solutions(problem).filter_map(|path| name_within(problem, path)));
    }
    let copies = names.iter().map(|name| copy_of(&problem.folder, name));
    Ok(copies.collect::<Result<Vec<_>>>()?.concat())
}

fn packages(assignment: &Assignment, files: &[File]) -> Vec<&'static str> {
    let builds = || assignment.exercises.iter().map(|problem| &problem.build);
    let names =
        || files.iter().map(|file| &file.name).chain(builds().flat_map(|build| &build.files));
    let words = || {
        builds().flat_map(|it| it.command.iter().chain(&it.run)).flat_map(|line| line.split(' '))
    };
    let asked = ON_DEMAND.into_iter().filter(|(_, ending, command)| {
        names().any(|name| name.ends_with(ending)) || words().any(|word| word == *command)
    });
    ["g++", "make", "python3"].into_iter().chain(asked.map(|(package, ..)| package)).collect()
}
