//! Finds and reads a problem's cases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::replies;
use crate::disk::{LARGEST_FILE, read_tree};
use crate::model::{Answer, Case, File, Input, Layout, MIB, Problem, RunKind, Selector};
use crate::{disk, parallel, text};

const MOST_BYTES: u64 = 4096 * MIB;
const MOST_CASES: usize = 100_000;
/// The folders of a problem that hold no cases.
const RESERVED: [&str; 3] = ["include", "starter", "submissions"];

/// What lies on disk under one case name.
#[derive(Default)]
struct Paths {
    input: Option<PathBuf>,
    ans: Option<PathBuf>,
    out: Option<PathBuf>,
    replies: Option<PathBuf>,
    files: Option<PathBuf>,
    expected: Option<PathBuf>,
    /// Of all of those, in bytes.
    size: u64,
}

/// Reads the cases in `folder` into a problem whose checks are already known.
pub fn read(problem: &mut Problem, folder: &Path) -> Result<()> {
    let (exact, has_suite) = (problem.is_exact(), problem.build.harness.suite.is_some());
    let folders = problem.build.harness.suite.iter().flat_map(|suite| &suite.folders);
    let suite_files = Vec::from_iter(
        folders.flat_map(|it| it.own.iter().map(|file| folder.join(&it.name).join(&file.name))),
    );
    let mut found = Vec::new();
    for (name, paths) in list(folder, problem.layout, has_suite)? {
        match (&paths.input, &paths.ans, paths.out.as_ref()) {
            // It may be data for the tests.
            (None, ..) if has_suite => {}
            (Some(input), ..) if suite_files.contains(input) => {}
            (None, Some(orphan), _) => {
                bail!("{} has no input beside it; add {name}.in, even if empty", orphan.display())
            }
            (None, None, out) => {
                let ignored = |orphan: &PathBuf| {
                    format!("{} is ignored: there is no {name}.in", orphan.display())
                };
                problem.warnings.extend(out.or(paths.files.as_ref()).map(ignored));
            }
            (Some(input), ans, out) => {
                let ignored = |(_, out): (_, &PathBuf)| {
                    format!("{} is ignored: {name}.ans is the answer", out.display())
                };
                problem.warnings.extend(ans.as_ref().zip(out).map(ignored));
                found.push((name, input.clone(), paths));
            }
        }
    }
    let size: u64 = found.iter().map(|(_, _, paths)| paths.size).sum();
    ensure!(
        size <= MOST_BYTES,
        "the cases in {} hold {}, and pass the limit of {}",
        folder.display(),
        text::size(size),
        text::size(MOST_BYTES)
    );
    problem.cases =
        parallel::map(&found, |(name, input, paths)| read_case(name, input, paths, exact))?;
    ensure!(
        !problem.cases.is_empty() || has_suite,
        "{} holds no cases: a case is a file NAME.in with NAME.ans or NAME.out beside it. A program's folder goes after the cases, as in `casegrade test cases FOLDER`",
        folder.display()
    );
    problem.cases.sort_by(|left, right| text::natural_order(&left.name, &right.name));
    Ok(())
}

fn list(folder: &Path, layout: Layout, has_suite: bool) -> Result<BTreeMap<String, Paths>> {
    let mut found = BTreeMap::<String, Paths>::new();
    let mut walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    while let Some(entry) = walk.next() {
        // An editor's lock on a file is a hidden link to nowhere.
        if entry.as_ref().is_err_and(|error| error.path().is_some_and(is_ignored)) {
            continue;
        }
        let entry =
            entry.with_context(|| format!("cannot list the cases in {}", folder.display()))?;
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let full_name = disk::name_below(folder, path);
        let ignored = is_ignored(path)
            || (layout == Layout::Native && RESERVED.contains(&&*full_name))
            || (has_suite && full_name == "lib");
        let (name, extension) = full_name.rsplit_once('.').unwrap_or_default();
        let slot: Option<fn(&mut Paths) -> &mut Option<PathBuf>> =
            match (&*extension.to_lowercase(), is_folder) {
                _ if ignored => None,
                ("in", false) => Some(|paths| &mut paths.input),
                ("call", false) if layout != Layout::Kattis => Some(|paths| &mut paths.input),
                ("ans", false) => Some(|paths| &mut paths.ans),
                ("out", false) => Some(|paths| &mut paths.out),
                ("replies", false) => Some(|paths| &mut paths.replies),
                ("files", true) => Some(|paths| &mut paths.files),
                ("expected", true) => Some(|paths| &mut paths.expected),
                _ => None,
            };
        if is_folder && (ignored || slot.is_some()) {
            walk.skip_current_dir();
        }
        if let Some(slot) = slot {
            let paths = found.entry(name.to_owned()).or_default();
            if let Some(other) = slot(paths).replace(path.to_owned()) {
                let is_twin = other
                    .extension()
                    .zip(path.extension())
                    .is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b));
                ensure!(
                    !is_twin,
                    "{} and {} are one case; rename one",
                    other.display(),
                    path.display()
                );
            }
            paths.size = paths.size.saturating_add(size_of(&entry));
        }
        ensure!(
            found.len() <= MOST_CASES,
            "{} passes the limit of {MOST_CASES} cases",
            folder.display()
        );
    }
    Ok(found)
}

/// Of a file, or of all in a folder. What cannot be read is reported when it is read.
fn size_of(entry: &walkdir::DirEntry) -> u64 {
    let own = |entry: &walkdir::DirEntry| entry.metadata().map_or(0, |it| it.len());
    match entry.file_type().is_dir() {
        true => WalkDir::new(entry.path())
            .follow_links(true)
            .into_iter()
            .flatten()
            .map(|it| own(&it))
            .fold(0, u64::saturating_add),
        false => own(entry),
    }
}

pub fn is_ignored(path: &Path) -> bool {
    crate::file_kinds::is_hidden_or_junk(&disk::file_name(path))
}

fn read_case(name: &str, input_path: &Path, paths: &Paths, exact: bool) -> Result<Case> {
    let as_given = |bytes| if exact { bytes } else { with_platform_line_ends(bytes) };
    let tree = |folder: &Option<PathBuf>| folder.as_deref().map_or(Ok(Vec::new()), read_tree);
    let files =
        tree(&paths.files)?.into_iter().map(|file| File { bytes: as_given(file.bytes), ..file });
    let is_call = input_path.extension().is_some_and(|it| it.eq_ignore_ascii_case("call"));
    let stdin = disk::read(input_path, LARGEST_FILE)?;
    let input = Input {
        kind: if is_call { RunKind::Call } else { RunKind::Program },
        stdin: if is_call {
            text::decode(&text::with_plain_line_ends(stdin)).into()
        } else {
            as_given(stdin)
        },
        files: files.collect(),
        args: Vec::new(),
    };
    let answer_path = paths.ans.as_ref().or(paths.out.as_ref());
    let read_answer = |path: &PathBuf| {
        let files =
            tree(&paths.expected)?.into_iter().map(|file| (file.name, file.bytes)).collect();
        let mut stdout = disk::read(path, LARGEST_FILE)?;
        if !exact && text::has_only_carriage_returns(&stdout) {
            stdout = text::with_plain_line_ends(stdout);
        }
        let replies = paths.replies.as_deref().map(replies::read).transpose()?.unwrap_or_default();
        let mut value = None;
        if is_call {
            let whole = text::without_bom(&stdout).into_owned();
            let mut pieces = whole.splitn(2, |byte| *byte == b'\n');
            value = pieces.next().map(|line| String::from_utf8_lossy(line).trim().to_owned());
            stdout = pieces.next().unwrap_or_default().to_vec();
        }
        anyhow::Ok(Answer { stdout: stdout.into(), files, replies, value })
    };
    let mut case = Case::new(name, input, answer_path.map(read_answer).transpose()?);
    case.answer_path = answer_path.cloned().unwrap_or_else(|| input_path.with_extension("ans"));
    Ok(case)
}

fn with_platform_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    let plain = text::with_plain_line_ends(bytes);
    match std::str::from_utf8(&plain) {
        Ok(text) if cfg!(windows) && !text.contains('\0') => {
            text.replace('\n', "\r\n").into_bytes()
        }
        _ => plain,
    }
}

/// Fails, naming them, if any cases have not been blessed.
pub fn require_answers(problem: &Problem) -> Result<()> {
    let mut unanswered = problem.cases.iter().filter(|case| case.answer.is_none());
    let Some(first) = unanswered.next() else { return Ok(()) };
    let others = match unanswered.count() {
        0 => String::new(),
        count => format!(" (and {})", text::count(count, "more case")),
    };
    let remedy = if problem.reference.is_some() { "run `casegrade bless`" } else { "add it" };
    bail!(
        "{} has no expected output{others}: {} is missing; {remedy}",
        first.answer_path.with_extension(first.input.extension()).display(),
        disk::file_name(&first.answer_path)
    )
}

/// Keeps the cases that the patterns pick, and drops the problems that are left with none.
///
/// A pattern that is no name, folder or wildcard match picks the names that contain it. Among several
/// problems it may start with a problem's name.
pub fn select(problems: &mut Vec<Problem>, patterns: &[String]) -> Result<()> {
    if patterns.is_empty() {
        return Ok(());
    }
    let is_several = problems.len() > 1;
    let spellings = |problem: &str, case: &Case| {
        [Some(case.name.to_string()), is_several.then(|| format!("{problem}/{}", case.name))]
            .into_iter()
            .flatten()
    };
    let spelt = Vec::from_iter(
        problems.iter().flat_map(|it| it.cases.iter().flat_map(|case| spellings(&it.name, case))),
    );
    let names = Vec::from_iter(spelt.iter().map(String::as_str));
    let mut selectors = Vec::new();
    for pattern in patterns {
        let plain = pattern.replace('\\', "/");
        // As the shell completes it: `cases/go/sample/1.in`.
        let stem = plain.trim_end_matches(".in").trim_end_matches(".call");
        let completed = names
            .iter()
            .filter(|name| stem.ends_with(&format!("/{name}")))
            .max_by_key(|name| name.len());
        let readings = [
            pattern.clone(),
            stem.to_owned(),
            format!("*{plain}*"),
            completed.map_or(stem, |name| name).to_owned(),
        ];
        let selector = readings
            .map(|reading| Selector::new([reading]))
            .into_iter()
            .find(|selector| names.iter().any(|name| selector.matches(name)));
        selectors.push(selector.with_context(|| {
            format!(
                "no case matches `{pattern}`{}",
                text::suggestion(pattern, names.iter().copied())
            )
        })?);
    }
    for problem in problems.iter_mut() {
        let is_picked = |case: &Case| {
            spellings(&problem.name, case).any(|name| selectors.iter().any(|it| it.matches(&name)))
        };
        (problem.cases, problem.unselected) =
            std::mem::take(&mut problem.cases).into_iter().partition(is_picked);
    }
    problems.retain(|problem| !problem.cases.is_empty());
    Ok(())
}
