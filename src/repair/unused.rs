//! Sources that are no part of the program: its tests, drafts, and copies of the supplied files.

use std::sync::LazyLock;

use regex::Regex;

use super::Draft;
use crate::file_kinds::{base_name, is_header};
use crate::model::File;
use crate::text;

/// The starter project may come back whole, with the supplied files in other folders.
pub fn copies_of_supplied(draft: &mut Draft) {
    let supplied = &draft.recipe.supplied;
    let is_copy = |file: &File| {
        !supplied.contains(&file.name)
            && !is_header(&file.name)
            && supplied.iter().any(|it| base_name(it) == base_name(&file.name))
    };
    leave_out(draft, is_copy, "the problem supplies its own");
}

pub fn sources_with_errors(draft: &mut Draft) {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?:In file included from (.+?):\d+[:,]|(.+?):\d+:(?:\d+:)? (?:fatal )?error: (.*))")
            .expect("a fixed pattern")
    });
    let (recipe, mut faulty) = (draft.recipe, Vec::new());
    for error in ERROR.captures_iter(draft.messages) {
        // Of two versions of a class, nobody can say that the second is the spare.
        if !error.get(3).is_some_and(|it| it.as_str().starts_with("duplicate class")) {
            faulty
                .extend(error.get(1).or(error.get(2)).and_then(|name| recipe.file(name.as_str())));
        }
    }
    faulty.retain(|file| {
        !is_header(&file.name)
            && !recipe.is_supplied(file)
            && !recipe.settings.files.contains(&file.name)
            && recipe.main.as_ref().is_some_and(|main| *main != file.name)
    });
    let is_faulty = |file: &File| faulty.iter().any(|it| it.name == file.name);
    leave_out(draft, is_faulty, "it does not compile, and the program builds without it");
}

fn leave_out(draft: &mut Draft, is_spare: impl Fn(&File) -> bool, reason: &str) {
    let spare = draft.submission.files.extract_if(.., |file| is_spare(file));
    let names = Vec::from_iter(spare.map(|file| file.name));
    if !names.is_empty() {
        draft.note(format!("left out {}: {reason}", text::some_of(&names)));
    }
}
