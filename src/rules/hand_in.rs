//! Rules about the names of what was handed in, and its work history.

use wildmatch::WildMatch;

use super::{RuleFindings, remark};
use crate::model::{Form, Submission};

/// Only a name that the student gave can be wrong.
pub(super) fn archive_name(wanted: &str, submission: &Submission) -> RuleFindings {
    match &submission.form {
        Form::Archive(Some(name)) if !WildMatch::new(wanted).matches(name) => {
            RuleFindings::broken(format!("the archive is named {name}, but must be named {wanted}"))
        }
        _ => RuleFindings::default(),
    }
}

pub(super) fn file_names(wanted: &[String], submission: &Submission) -> RuleFindings {
    let faults = wanted.iter().filter_map(|name| file_name_fault(name, submission));
    RuleFindings { faults: faults.map(|fault| remark(fault, None)).collect(), doubts: Vec::new() }
}

fn file_name_fault(wanted: &str, submission: &Submission) -> Option<String> {
    let pattern = WildMatch::new(wanted);
    let is_wanted = |path: &str| tails(path).any(|tail| pattern.matches(tail));
    if let Some((given, _)) = submission.misnamed.iter().find(|(_, name)| is_wanted(name)) {
        return Some(format!("{given} must be named {wanted}"));
    }
    let built = submission.files.iter().map(|file| file.name.as_str());
    let present: Vec<_> = built.chain(listed_files(submission)).collect();
    if present.iter().any(|path| is_wanted(path)) {
        return None;
    }
    Some(match crate::text::nearest(wanted, present.iter().filter_map(|path| tails(path).last())) {
        Some(near) => format!("there is no file named {wanted}; the nearest is {near}"),
        None => format!("there is no file named {wanted}"),
    })
}

pub(super) fn work_history(patterns: &[String], submission: &Submission) -> RuleFindings {
    let matchers: Vec<_> = patterns
        .iter()
        .map(|text| WildMatch::new_case_insensitive(text.trim_matches('/')))
        .collect();
    let is_named = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or_default();
        let fits = |(text, matcher): (&String, &WildMatch)| {
            if text.trim_matches('/').contains('/') {
                tails(path).any(|tail| matcher.matches(tail))
            } else {
                matcher.matches(name)
            }
        };
        patterns.iter().zip(&matchers).any(fits)
    };
    let (mut empty, mut wrapper) = (None, None);
    for entry in submission.listing.iter().filter(|entry| !is_in_junk(entry)) {
        for path in heads(entry).filter(|path| is_named(path)) {
            if is_wrapper(path, submission) {
                wrapper = Some(path);
                continue;
            }
            if shows_work(entry, path, submission) {
                return RuleFindings::default();
            }
            empty.get_or_insert(path);
        }
    }
    let cause = match (empty, wrapper) {
        (Some(path), _) if is_git(path) => format!("{path} holds no commit"),
        (Some(path), _) => format!("{path} is empty"),
        (None, Some(path)) => format!("{path} is the folder around the whole hand-in"),
        (None, None) => format!("nothing is named {}", patterns.join(" or ")),
    };
    RuleFindings::broken(format!("there is no work history: {cause}"))
}

/// Whether `entry`, which is `history` or lies in it, is some evidence of work.
fn shows_work(entry: &str, history: &str, submission: &Submission) -> bool {
    if entry.ends_with('/') {
        return false;
    }
    if is_git(history) {
        // `git init` alone leaves no file in any of these.
        let inside = entry.strip_prefix(history).unwrap_or_default();
        return ["/objects/", "/refs/", "/logs/", "/packed-refs"]
            .iter()
            .any(|place| inside.starts_with(place));
    }
    let mut same_file = tails(entry).filter_map(|name| {
        submission.files.binary_search_by(|file| file.name.as_str().cmp(name)).ok()
    });
    same_file.next().is_none_or(|index| !submission.files[index].bytes.trim_ascii().is_empty())
}

/// A folder around the whole hand-in is not a history, whatever its name.
fn is_wrapper(folder: &str, submission: &Submission) -> bool {
    let is_inside =
        |file: &str| file.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
    let mut files = listed_files(submission).peekable();
    !is_git(folder) && files.peek().is_some() && files.all(is_inside)
}

fn is_git(path: &str) -> bool {
    tails(path).any(|tail| tail == ".git")
}

fn listed_files(submission: &Submission) -> impl Iterator<Item = &str> {
    let entries = submission.listing.iter().map(String::as_str);
    entries.filter(|entry| !entry.ends_with('/') && !is_in_junk(entry))
}

/// `.gitkeep` only keeps an empty folder in git, so it is no sign of work either.
fn is_in_junk(path: &str) -> bool {
    path.split('/').any(|name| crate::file_kinds::is_junk(name) || name == ".gitkeep")
}

/// `a`, `a/b`, `a/b/c`.
fn heads(path: &str) -> impl Iterator<Item = &str> {
    let path = path.trim_end_matches('/');
    path.match_indices('/').map(move |(slash, _)| &path[..slash]).chain([path])
}

/// `a/b/c`, `b/c`, `c`.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.match_indices('/').map(move |(slash, _)| &path[slash + 1..]))
}
