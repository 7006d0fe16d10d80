//! Finds the files that a problem asks for, under their own names or near ones.

use super::gather::Candidate;
use super::{Fault, Wanted, copies, names, source};
use crate::model::Submission;

/// How well a file's name fits the one asked for, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// The right name in the wrong folder.
    Moved,
    /// `Main.cpp`, `main.cpp.txt`, `main.cc`.
    Slip,
    /// `main (1).cpp`.
    Copy,
    /// Another name, but a program starts in it.
    Program,
    /// Another name in the same language.
    Language,
}

fn fit(name: &str, file: &Candidate, wanted: &Wanted) -> Result<Option<Fit>, Fault> {
    let (base, wanted_base) = (names::base(&file.path), names::base(name));
    let plain = wanted.undisguised(base).unwrap_or(base);
    let is_same_language = source::same_language(plain, name);
    let has_same_stem = names::stem(plain).trim().eq_ignore_ascii_case(names::stem(name));
    Ok(if file.path == name || file.path.ends_with(&format!("/{name}")) {
        Some(Fit::Exact)
    } else if base == wanted_base {
        Some(Fit::Moved)
    } else if wanted.names(base) {
        None
    } else if has_same_stem && is_same_language {
        Some(Fit::Slip)
    } else if !is_same_language || !wanted.is_source(plain) {
        None
    } else if copies::is_copy_name(plain, name) {
        Some(Fit::Copy)
    } else if source::has_entry_point(&file.text()?) {
        (source::is_called_main(name) || wanted.required().count() == 1).then_some(Fit::Program)
    } else {
        Some(Fit::Language)
    })
}

/// The file that stands for `name`. Several that fit equally well are a fault.
pub fn named<'a>(
    name: &str,
    files: &[&'a Candidate],
    wanted: &Wanted,
    submission: &mut Submission,
) -> Result<Option<&'a Candidate>, Fault> {
    let mut ranked = Vec::new();
    for &file in files {
        if let Some(fit) = fit(name, file, wanted)? {
            // A helper at the top does not beat the real thing in a folder called `v2`.
            ranked.push(((fit == Fit::Language, file.remoteness(), fit), file));
        }
    }
    let Some(best) = ranked.iter().map(|(rank, _)| *rank).min() else { return Ok(None) };
    let rivals: Vec<_> =
        ranked.iter().filter(|(rank, _)| *rank == best).map(|(_, file)| *file).collect();
    let is_guess = best.2 >= Fit::Program;
    let is_vague = best.2 == Fit::Language && (rivals.len() > 1 || wanted.required().count() > 1);
    if is_vague || (is_guess && rivals.len() > 1 && !wanted.strict) {
        return Ok(None);
    }
    let code: Vec<_> = files.iter().copied().filter(|file| wanted.is_code(&file.path)).collect();
    let chosen = copies::choose(name, rivals, &code, submission)?;
    // One file has the better name and another the better folder, so a person should look.
    let is_passed_over = |((_, asides, fit), _): &&((bool, usize, Fit), _)| {
        (is_guess && *fit == Fit::Exact) || *asides < best.1
    };
    if let (Some(chosen), Some((_, other))) = (chosen, ranked.iter().find(is_passed_over)) {
        submission.guesses.push(format!("graded {}, not {}", chosen.path, other.path));
    }
    Ok(chosen)
}

/// A file of the program, where the problem names none: its `main`, if it has one.
pub fn any_source<'a>(
    files: &'a [Candidate],
    wanted: &Wanted,
    submission: &mut Submission,
) -> Result<Option<&'a Candidate>, Fault> {
    let rank = |file: &Candidate| {
        let is_disguised = wanted.undisguised(&file.path).is_some();
        let is_source = wanted.is_source(&file.path) && !source::is_header(&file.path);
        (
            !(is_source || is_disguised),
            // A script beside other sources is there to build them.
            names::extension(&file.path) == "sh",
            file.remoteness(),
            is_disguised,
            !source::is_called_main(&file.path),
        )
    };
    let code = files.iter().filter(|file| {
        wanted.extensions.is_empty()
            || wanted.is_code(&file.path)
            || wanted.undisguised(&file.path).is_some()
    });
    let Some(first) = code.clone().min_by_key(|file| (rank(file), file.path.len())) else {
        return Ok(None);
    };
    let name = names::base(&first.path);
    let rivals =
        code.clone().filter(|file| rank(file) == rank(first) && names::base(&file.path) == name);
    let rivals: Vec<_> = rivals.collect();
    if source::is_called_main(name) || (rivals.len() > 1 && source::has_entry_point(&first.text()?))
    {
        copies::choose(name, rivals, &code.collect::<Vec<_>>(), submission)
    } else {
        Ok(Some(first))
    }
}
