//! The zip that Gradescope takes as an autograder.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{as_cases, copy_of, elf, is_pack, libraries, name_within, solutions};
use crate::author::files::file;
use crate::disk;
use crate::exec::OwnProgram;
use crate::model::{Assignment, File, Layout, MIB, Problem};
use crate::report::gradescope::{self, Visibility};

const SETUP: &str = include_str!("../../../templates/pack/setup.sh");
const SETUP_PACKAGES: &str = include_str!("../../../templates/pack/setup-packages.sh");
const RUN: &str = include_str!("../../../templates/pack/run_autograder");
const START: &str = include_str!("../../../templates/pack/casegrade");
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
    let binary = binary_files(binary)?;
    let mut ungraded = Vec::new();
    gradescope::write_ungraded(&mut ungraded)?;
    let run = RUN
        .replace("@UNGRADED@", String::from_utf8_lossy(&ungraded).trim_end())
        .replace("@VISIBILITY@", secret.name());
    let cases = as_cases(assignment, problem_files)?;
    let mut setup = SETUP.replace("@PACKAGES@", &packages(assignment, &cases).join(" "));
    let for_pip = libraries::pip_arguments(assignment);
    if !for_pip.is_empty() {
        setup += &SETUP_PACKAGES.replace("@PACKAGES@", &for_pip);
    }
    let own = [file("setup.sh", setup), file("run_autograder", run)];
    Ok(own.into_iter().chain(binary).chain(cases).collect())
}

/// `casegrade`, and whatever it needs to start on any Linux.
fn binary_files(given: Option<&Path>) -> Result<Vec<File>> {
    let path = match given {
        Some(path) => path.to_owned(),
        None => std::env::current_exe().context("cannot find the running casegrade")?,
    };
    let bytes = disk::read(&path, 1024 * MIB)?;
    let Some(obstacle) = elf::obstacle(&bytes) else { return Ok(vec![file("casegrade", bytes)]) };
    if obstacle == elf::DYNAMIC && given.is_none() {
        return with_libraries(bytes);
    }
    bail!(
        "Gradescope needs a statically linked casegrade for x86-64 Linux, and {} is {obstacle}\n\
         Give one with --binary PATH: the Linux binary of a release, or one built on Linux with\n\
         cargo rustc --release --bin casegrade -- -C target-feature=+crt-static",
        path.display()
    )
}

/// Gradescope's C library may be older than this machine's, so the running binary brings its own.
fn with_libraries(binary: Vec<u8>) -> Result<Vec<File>> {
    let libraries =
        OwnProgram::libraries().context("cannot list the libraries that casegrade needs")?;
    let names = Vec::from_iter(libraries.iter().map(|path| disk::file_name(path)));
    let loader = names
        .iter()
        .find(|name| name.starts_with("ld-"))
        .context("cannot find the dynamic loader")?;
    let mut files =
        vec![file("casegrade", START.replace("@LOADER@", loader)), file("lib/casegrade", binary)];
    for (path, name) in libraries.iter().zip(&names) {
        files.push(file(format!("lib/{name}"), disk::read(path, 1024 * MIB)?));
    }
    Ok(files)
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
        let has_jars = *command == "java" && builds().any(|build| !build.jars.is_empty());
        has_jars
            || names().any(|name| name.ends_with(ending))
            || words().any(|word| word == *command)
    });
    let suites = builds().filter_map(|build| build.harness.suite.as_ref());
    let frameworks = suites.flat_map(|suite| suite.framework.packages()).copied();
    ["g++", "make", "python3"]
        .into_iter()
        .chain(asked.map(|(package, ..)| package))
        .chain(frameworks)
        .collect()
}
