//! A problem's `[tests]`: the suite's files, and its tests as cases.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::config::TestsConfig;
use super::source::Source;
use crate::file_kinds::{base_name, extension, stem};
use crate::model::{
    Answer, Case, Disclosure, File, Input, Points, Problem, Reference, RunKind, Suite, Test,
    TestFolder,
};
use crate::{disk, scan, text};

/// A kit has no reference to find its tests with, so it lists them here.
pub const TESTS_FILE: &str = "tests.toml";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TestsFile {
    format: u32,
    /// Those of `sample/`.
    test: Vec<Test>,
}

pub fn read(problem: &mut Problem, config: &TestsConfig) -> Result<()> {
    let tree = |name: &str| {
        let folder = problem.folder.join(name);
        let mut files = if folder.is_dir() { disk::read_tree(&folder)? } else { Vec::new() };
        // Tests may read inputs and answers of their own.
        let reads_inputs = |file: &File| {
            scan::is_test_source(file)
                && [".in\"", ".in'"]
                    .iter()
                    .any(|it| memchr::memmem::find(&file.bytes, it.as_bytes()).is_some())
        };
        let inputs = if files.iter().any(reads_inputs) { &["call"][..] } else { &["call", "in"] };
        files.retain(|file| !is_of_a_case(&folder, &file.name, inputs) && !is_leftover(&file.name));
        files.iter_mut().filter(|it| is_code(it)).for_each(|it| it.bytes = as_utf8(&it.bytes));
        anyhow::Ok(files)
    };
    let library =
        tree("lib")?.into_iter().map(|file| File { name: format!("lib/{}", file.name), ..file });
    let (mut borrowed, mut folders) = (Vec::from_iter(library), Vec::new());
    for name in ["sample", "secret"] {
        let own = tree(name)?;
        borrowed.retain(|file| own.iter().all(|it| it.name != file.name));
        if own.iter().any(scan::is_test_source) {
            folders.push(TestFolder {
                name: name.to_owned(),
                own: own.clone(),
                borrowed: borrowed.clone(),
            });
        }
        borrowed.extend(own);
    }
    let shown = problem.folder.display();
    ensure!(!folders.is_empty(), "{shown} has [tests], but no test file in sample/ or secret/");
    ensure_no_solution(problem, &folders)?;
    let joined = joined(&folders).filter(|_| config.framework.language() != "cpp");
    let suite = Suite {
        joined,
        framework: config.framework,
        runs_disabled: config.run_disabled,
        folders,
        is_listed: false,
    };
    problem.build.harness.suite = Some(suite);
    Ok(())
}

fn joined(folders: &[TestFolder]) -> Option<TestFolder> {
    let [sample, secret] = folders else { return None };
    let is_apart =
        |file: &File| secret.own.iter().all(|it| base_name(&it.name) != base_name(&file.name));
    let own = [&sample.own[..], &secret.own].concat();
    let joined = TestFolder { name: "joined".to_owned(), own, borrowed: sample.borrowed.clone() };
    sample.own.iter().all(is_apart).then_some(joined)
}

fn is_code(file: &File) -> bool {
    crate::file_kinds::is_c_or_cpp(&file.name) || ["py", "java"].contains(&&*file.extension())
}

/// Python may declare another encoding, so only a byte-order mark and line ends are changed there.
fn as_utf8(bytes: &[u8]) -> Vec<u8> {
    let plain = text::with_plain_line_ends(bytes.to_vec());
    let start = &plain[..plain.len().min(200)];
    if scan::mentions(start, "coding") { plain } else { text::decode(&plain).into_bytes() }
}

/// `inputs` are the extensions that make a case.
fn is_of_a_case(folder: &Path, name: &str, inputs: &[&str]) -> bool {
    let mut starts = name.match_indices('.').map(|(dot, _)| &name[..dot]);
    starts.any(|start| inputs.iter().any(|it| folder.join(format!("{start}.{it}")).is_file()))
}

/// An editor's or a compiler's copy of a hidden test would give that away.
fn is_leftover(name: &str) -> bool {
    let is_hidden = name.split('/').any(|part| part.starts_with(['.', '#']));
    is_hidden
        || name.ends_with('~')
        || text::is_among("bak orig old swp pyc class o", &extension(name))
}

/// What cannot be read is reported when the reference is built.
pub fn files_of_reference(problem: &Problem) -> Vec<File> {
    let Some(Reference::Source(path)) = &problem.reference else { return Vec::new() };
    let mut files = disk::read_tree(path).unwrap_or_default();
    files
        .iter_mut()
        .filter(|_| path.is_file())
        .for_each(|it| it.name = disk::file_name(path).into_owned());
    files
}

/// A suite's files replace the student's of the same name, so everyone would get that file's mark.
fn ensure_no_solution(problem: &Problem, folders: &[TestFolder]) -> Result<()> {
    let own = files_of_reference(problem);
    let names = Vec::from_iter(
        own.iter().map(|it| &it.name).chain(&problem.build.files).map(|it| base_name(it)),
    );
    for (folder, file) in
        folders.iter().flat_map(|folder| folder.own.iter().map(move |it| (folder, it)))
    {
        let name = base_name(&file.name);
        let is_for_tests = scan::is_test_source(file)
            || scan::is_framework_header(name)
            || ["__init__.py", "conftest.py"].contains(&name);
        ensure!(
            !is_code(file) || is_for_tests || !names.contains(&name),
            "{} would take the place of each student's {name}; take it out of there, or out of the reference if it is a helper",
            problem.folder.join(&folder.name).join(&file.name).display()
        );
    }
    Ok(())
}

/// The tests that a kit lists. `None` where the reference has to show them.
pub fn listed(problem: &Problem) -> Result<Option<Vec<(String, Test)>>> {
    if problem.reference.is_some() {
        return Ok(None);
    }
    let path = problem.folder.join(TESTS_FILE);
    ensure!(
        path.exists(),
        "{}: [tests] needs a `reference`, which shows what tests there are",
        problem.folder.display()
    );
    let tests = Source::read(&path)?.parse::<TestsFile>()?.test;
    Ok(Some(tests.into_iter().map(|test| ("sample".to_owned(), test)).collect()))
}

pub fn text_of_tests(tests: Vec<Test>) -> Result<String> {
    Ok(toml::to_string(&TestsFile { format: 1, test: tests })?)
}

/// As on Gradescope, a test without a weight earns nothing where others have one.
pub fn cases(
    problem: &Problem,
    tests: Vec<(String, Test)>,
    secret: Option<Disclosure>,
) -> Result<Vec<Case>> {
    let has_weights = tests.iter().any(|(_, test)| test.weight.is_some());
    let (mut cases, mut names) = (Vec::new(), BTreeSet::new());
    for (folder, test) in tests {
        let above = test.file.strip_suffix(base_name(&test.file)).unwrap_or_default();
        let mut name =
            text::printable(format!("{folder}/{above}{}/{}", stem(&test.file), test.name));
        while !names.insert(name.clone()) {
            name.push('\'');
        }
        let weight = |text: &String| {
            let number = text.parse().ok().filter(|it: &f64| *it >= 0.0).and_then(Points::from_f64);
            number.with_context(|| {
                format!(
                    "{}: the weight `{text}` of {name} is no number from 0 up",
                    problem.folder.display()
                )
            })
        };
        let kind = RunKind::Tests { folder: folder.clone(), tests: vec![test.clone()] };
        let mut case =
            Case::new(&name, Input { kind, ..Input::default() }, Some(Answer::default()));
        case.answer_path = problem.folder.join(&folder).join(&test.file);
        case.weight =
            test.weight.as_ref().map_or(Ok(Points::from(i64::from(!has_weights))), weight)?;
        case.disclosure = match test.visibility.as_deref() {
            Some("visible") => Disclosure::Everything,
            Some(_) => Disclosure::Verdict,
            None if case.disclosure.is_everything() => Disclosure::Everything,
            None => secret.unwrap_or(case.disclosure),
        };
        if let Some(hint) = test.hint {
            case.disclosure = case.disclosure.min(Disclosure::Hint);
            case.hints.push(hint);
        }
        cases.push(case);
    }
    Ok(cases)
}
