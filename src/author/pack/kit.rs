//! The students' kit. It is put together from what is known to be public, never by leaving out.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use askama::Template;

use super::{as_cases, copy_of, folder_name, kit_config, libraries, name_within, solutions};
use crate::author::files::{self, file};
use crate::build::{self, Builder, Purpose};
use crate::judge::Judge;
use crate::model::{Assignment, Case, File, Layout, Problem, is_secret, is_withheld};
use crate::{disk, intake, load};

/// What a Kattis package needs besides its samples and its validator.
const KATTIS_PARTS: [&str; 5] =
    ["problem.yaml", ".timelimit", "data/testdata.yaml", "data/test_group.yaml", "data/sample"];

#[derive(Template)]
#[template(path = "pack/TESTING.md")]
struct Guide<'a> {
    name: &'a str,
    program: String,
    has_include: bool,
}

#[derive(Template)]
#[template(path = "pack/TESTING-assignment.md")]
struct AssignmentGuide<'a> {
    name: &'a str,
    /// Each exercise, with the file or the folder that a student's work on it goes in.
    exercises: Vec<(&'a str, String)>,
    has_include: bool,
}

/// The statements and the starter files at the top, and the problems with their samples in `cases/`.
pub fn kit(assignment: &Assignment) -> Result<Vec<File>> {
    let (mut contents, mut extras) = match &assignment.exercises[..] {
        [problem] if assignment.is_lone_problem => {
            top_of_problem(problem, folder_name(assignment))?
        }
        _ => top_of_assignment(assignment)?,
    };
    if let Some(guide) = extras.iter_mut().find(|file| file.name == "TESTING.md") {
        guide.bytes.extend(libraries::guide(assignment)?.bytes());
    }
    for extra in extras {
        if contents.iter().all(|file| file.name != extra.name) {
            contents.push(extra);
        }
    }
    contents.extend(as_cases(assignment, public_part)?);
    assignment.exercises.iter().try_for_each(|problem| ensure_no_solution(problem, &contents))?;
    Ok(contents)
}

/// A kit has no reference, so a dialogue's answers go into it already cut into replies.
pub fn add_replies(problem: &mut Problem, builder: &Builder) -> Result<()> {
    let answers =
        Judge::without_cases(problem, builder)?.answers(&Vec::from_iter(&problem.cases))?;
    let answers = Vec::from_iter(answers.into_iter().map(|answer| answer.map(Cow::into_owned)));
    problem.cases.iter_mut().zip(answers).for_each(|(case, answer)| case.answer = answer);
    Ok(())
}

/// The starter files, and what is added where they have no file of that name.
fn top_of_problem(problem: &Problem, name: &str) -> Result<(Vec<File>, Vec<File>)> {
    let starter = crate::load::starter(problem)?;
    let guide = Guide {
        name,
        program: program(problem, &starter),
        has_include: !problem.build.include.is_empty(),
    };
    let extras =
        statement(&problem.folder)?.into_iter().chain([file("TESTING.md", guide.render()?)]);
    Ok((starter, extras.collect()))
}

/// Starter files lie side by side where their names tell their exercises, and else in a folder each.
fn top_of_assignment(assignment: &Assignment) -> Result<(Vec<File>, Vec<File>)> {
    let wanted = build::wanted_by(assignment, Purpose::Grading);
    let (mut contents, mut extras, mut exercises) =
        (Vec::new(), statement(&assignment.folder)?, Vec::new());
    for (index, problem) in assignment.exercises.iter().enumerate() {
        let starter = crate::load::starter(problem)?;
        let mut names = Vec::from_iter(
            problem.build.files.iter().chain(starter.iter().map(|it| &it.name)).cloned(),
        );
        names.sort();
        names.dedup();
        let is_telling = |name: &String| {
            !name.contains('/') && intake::exercises_of_file(name, &wanted) == [index]
        };
        let (place, starter) = match names.iter().all(is_telling) {
            true if names.is_empty() => {
                (format!("a file or a folder named `{}`", problem.name), starter)
            }
            true => (format!("`{}`", names.join("`, `")), starter),
            false => (
                format!("the folder `{}`: `{}`", problem.name, names.join("`, `")),
                files::below(&problem.name, starter),
            ),
        };
        contents.extend(starter);
        extras.extend(files::below(
            &format!("statements/{}", problem.name),
            statement(&problem.folder)?,
        ));
        exercises.push((problem.name.as_str(), place));
    }
    let has_include = assignment.exercises.iter().any(|problem| !problem.build.include.is_empty());
    let guide = AssignmentGuide { name: folder_name(assignment), exercises, has_include };
    extras.push(file("TESTING.md", guide.render()?));
    Ok((contents, extras))
}

fn statement(folder: &Path) -> Result<Vec<File>> {
    let mut found = Vec::new();
    for path in disk::children(folder)? {
        let name = disk::file_name(&path);
        let stem = name.split('.').next().unwrap_or_default().to_lowercase();
        if ["statement", "problem_statement"].contains(&stem.as_str()) {
            found.extend(copy_of(folder, &name)?);
        }
    }
    // A Kattis package may keep its editorial beside its statement.
    found.retain(|file| !disk::file_name(Path::new(&file.name)).starts_with("solution"));
    Ok(found)
}

/// What the student gives to `test`.
fn program(problem: &Problem, starter: &[File]) -> String {
    let is_source = |file: &&File| {
        problem.build.languages.values().any(|known| known.extensions.contains(&file.extension()))
    };
    let sources = starter.iter().filter(is_source).map(|file| &file.name);
    let named = match problem.build.files.is_empty() {
        true => Vec::from_iter(sources),
        false => Vec::from_iter(&problem.build.files),
    };
    match named.as_slice() {
        [] => "YOUR-SOURCE-FILE".to_owned(),
        [only] => shlex::try_quote(only).unwrap_or_default().into_owned(),
        _ => "cases .".to_owned(),
    }
}

fn public_part(problem: &Problem) -> Result<Vec<File>> {
    let samples = samples(problem)?;
    let mut names = Vec::from_iter((problem.layout != Layout::Plain).then(|| "include".to_owned()));
    if let Some(checker) = &problem.checker {
        names.extend(name_within(problem, &checker.source));
    }
    let mut contents = Vec::new();
    if problem.layout == Layout::Kattis {
        names.extend(KATTIS_PARTS.map(str::to_owned));
    } else {
        contents.push(file(load::PROBLEM_FILE, kit_config::for_students(problem, &samples)?));
        let (tests, others): (Vec<&Case>, Vec<_>) =
            samples.iter().partition(|it| it.input.kind.only_test().is_some());
        contents.extend(others.into_iter().flat_map(files::of_case));
        contents.extend(public_suite(problem, &tests)?);
    }
    for name in names {
        contents.extend(copy_of(&problem.folder, &name)?);
    }
    if let Some(leak) = contents.iter().find(|file| is_secret(&file.name)) {
        bail!("the kit would need {}, which is secret", problem.folder.join(&leak.name).display());
    }
    Ok(contents)
}

/// The files of `sample/` but for those with a hidden test, the libraries, and the list of `tests`.
fn public_suite(problem: &Problem, tests: &[&Case]) -> Result<Vec<File>> {
    let folders = problem.build.harness.suite.iter().flat_map(|suite| &suite.folders);
    let Some(folder) = folders.into_iter().find(|it| it.name == "sample" && !tests.is_empty())
    else {
        return Ok(Vec::new());
    };
    let is_left_out = |file: &&File| {
        let path = problem.folder.join(&folder.name).join(&file.name);
        problem.cases.iter().any(|it| it.answer_path == path)
            && tests.iter().all(|it| it.answer_path != path)
    };
    let mut contents =
        files::below(&folder.name, folder.own.iter().filter(|it| !is_left_out(it)).cloned());
    contents.extend(folder.borrowed.iter().cloned());
    let listed = tests.iter().filter_map(|case| case.input.kind.only_test()).cloned();
    contents.push(file(load::TESTS_FILE, load::text_of_tests(listed.collect())?));
    Ok(contents)
}

/// The cases in `sample/`, or where there are none, all that students are shown in full.
pub fn samples(problem: &Problem) -> Result<Vec<&Case>> {
    let is_public = |case: &&Case| !is_withheld(&case.name, case.disclosure);
    let is_sample = |case: &Case| case.name.starts_with("sample/");
    let mut samples = Vec::from_iter(problem.cases.iter().filter(is_public));
    // A file goes into the kit whole, so one hidden test keeps all its tests out.
    let withheld = Vec::from_iter(
        problem.cases.iter().filter(|case| !is_public(case)).map(|it| &it.answer_path),
    );
    samples.retain(|case| !withheld.contains(&&case.answer_path));
    if problem.cases.iter().any(is_sample) {
        samples.retain(|case| is_sample(case));
    }
    let folder = problem.folder.display();
    ensure!(
        !samples.is_empty(),
        "{folder} has no case that students may see; put one in sample/, and if it is a test, in a file with no hidden one"
    );
    Ok(samples)
}

/// A solution can get in as a starter file, an included file, a link, or part of the checker.
fn ensure_no_solution(problem: &Problem, contents: &[File]) -> Result<()> {
    for path in solutions(problem) {
        let solution = disk::read_tree(path)?;
        let copy = |part: &File| contents.iter().find(|file| file.bytes == part.bytes);
        let copies: Option<Vec<_>> = solution.iter().map(copy).collect();
        if let Some(copy) = copies.iter().flatten().next() {
            bail!("the kit would give away the solution {}, as {}", path.display(), copy.name);
        }
    }
    Ok(())
}
