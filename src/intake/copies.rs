//! Telling the work to be marked from its copies, its earlier versions and its rivals.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::clutter::{self, FolderKind};
use super::gather::Candidate;
use super::{Fault, Wanted, names, source};
use crate::model::Submission;
use crate::{file_kinds, scan};

/// Of several files that could each be the program, the one that is. That is clear where they are
/// all alike, or where one lies above the others, as the assignment's own build would find it.
pub fn choose<'a>(
    name: &str,
    mut rivals: Vec<&'a Candidate>,
    code: &[&Candidate],
    submission: &mut Submission,
) -> Result<Option<&'a Candidate>, Fault> {
    rivals.sort_by_key(|file| (names::parts(&file.path).count(), &file.path));
    let Some((&first, others)) = rivals.split_first() else { return Ok(None) };
    let by_path: HashMap<_, _> = code.iter().map(|file| (file.path.as_str(), *file)).collect();
    let beside =
        |one: &Candidate, file: &Candidate| names::folder(&file.path) == names::folder(&one.path);
    let companions: Vec<_> =
        code.iter().filter(|file| beside(first, file) && file.path != first.path).collect();
    let (mut twins, mut differing) = (Vec::new(), Vec::new());
    for &other in others {
        let mut is_alike = has_same_text(first, other)?;
        for companion in &companions {
            let path = names::join(names::folder(&other.path), names::base(&companion.path));
            if let (true, Some(counterpart)) = (is_alike, by_path.get(path.as_str())) {
                is_alike = has_same_text(companion, counterpart)?;
            }
        }
        if is_alike { twins.push(other) } else { differing.push(other.path.as_str()) }
    }
    let top = names::folder(&first.path);
    let is_lower = |path: &&str| names::below(top, path).is_some_and(|rest| rest.contains('/'));
    if !differing.iter().all(is_lower) {
        differing.insert(0, &first.path);
        let count =
            if differing.len() == 2 { "two".to_owned() } else { differing.len().to_string() };
        return Err(Fault::Theirs(format!(
            "{count} different files could be {name}: {}; hand in only one",
            crate::text::some_of(&differing)
        )));
    }
    if !differing.is_empty() {
        let others = crate::text::some_of(&differing);
        submission.guesses.push(format!("graded {}, not the different {others}", first.path));
    }
    // Students often upload a copy of the main file beside the zip. The one in the zip counts.
    let is_whole = |twin: &&Candidate| {
        let folder = names::folder(&twin.path);
        let mut current = code.iter().filter(|file| file.remoteness() <= first.remoteness());
        current.all(|file| file.path == first.path || names::below(folder, &file.path).is_some())
    };
    Ok(Some(twins.first().copied().filter(is_whole).unwrap_or(first)))
}

fn has_same_text(left: &Candidate, right: &Candidate) -> Result<bool, Fault> {
    Ok(left.text()?.lines().eq(right.text()?.lines()))
}

/// The folders (with a final `/`) and files that are not part of the program around `anchor`.
pub fn set_aside(
    files: &[Candidate],
    anchor: &Candidate,
    wanted: &Wanted,
) -> Result<BTreeSet<String>, Fault> {
    let is_current =
        |file: &Candidate| file.asides.iter().all(|aside| anchor.asides.contains(aside));
    let current: HashSet<_> =
        files.iter().filter(|file| is_current(file)).map(|file| names::base(&file.path)).collect();
    let anchor_text = anchor.text()?;
    let mut aside = BTreeSet::new();
    for file in files.iter().filter(|file| file.path != anchor.path) {
        match file.asides.iter().find(|aside| !anchor.asides.contains(aside)) {
            Some((folder, kind)) => {
                let folder = format!("{folder}/");
                // `history/` may as well be a module of the program.
                if !aside.contains(&folder)
                    && (*kind == FolderKind::Generated
                        || (wanted.is_source(&file.path)
                            && (current.contains(names::base(&file.path))
                                || is_copy_name(&file.path, &anchor.path)
                                || source::has_entry_point(&file.text()?))))
                {
                    aside.insert(folder);
                }
            }
            None if names::base(&file.path) == names::base(&anchor.path) => {
                let folder = names::folder(&file.path);
                let is_above = names::below(folder, &anchor.path).is_some();
                let is_twin =
                    source::is_called_main(&file.path) || wanted.names(names::base(&file.path));
                if is_twin {
                    aside.insert(if is_above { file.path.clone() } else { format!("{folder}/") });
                }
            }
            None => {
                if is_copy_name(&file.path, &anchor.path)
                    && (source::is_called_main(&anchor.path)
                        || source::has_entry_point(&anchor_text))
                    && !wanted.names(names::base(&file.path))
                    && !scan::mentions(anchor_text.as_bytes(), file_kinds::stem(&file.path))
                {
                    aside.insert(file.path.clone());
                }
            }
        }
    }
    Ok(aside)
}

/// `main_old.cpp`, `main (2).cpp` and `Copy of main.cpp` are named like copies of `main.cpp`.
pub fn is_copy_name(path: &str, original: &str) -> bool {
    let (stem, original_stem) = (file_kinds::stem(path), file_kinds::stem(original));
    let mut words = names::words(stem);
    words.retain(|word| !clutter::is_old_word(word) && word != "of");
    source::same_language(path, original)
        && stem.to_lowercase().contains(&original_stem.to_lowercase())
        && words == names::words(original_stem)
}
