//! Sources that are no part of the program: its tests, drafts, and copies of the supplied files.

use std::sync::LazyLock;

use regex::Regex;

use super::{Draft, pattern};
use crate::file_kinds::{base_name, is_header, stem};
use crate::model::File;
use crate::{scan, text};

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
        pattern(
            r"(?m)^(?:In file included from (.+?):\d+[:,]|(.+?):\d+:(?:\d+:)? (?:fatal )?error: (.*))",
        )
    });
    let (recipe, mut faulty) = (draft.recipe, Vec::new());
    for error in ERROR.captures_iter(draft.log) {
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
    // An older version, or the library, may have stood in for the work that was asked for.
    let kept = draft
        .submission
        .files
        .iter()
        .chain(recipe.files.iter().filter(|it| recipe.is_supplied(it)));
    let kept = Vec::from_iter(kept.filter(|it| draft.is_code(&it.name)).map(code_of));
    let is_used = |name: &String| kept.iter().any(|code| scan::mentions(code.as_bytes(), name));
    draft.is_in_doubt =
        faulty.iter().flat_map(|file| defined_names(file)).any(|name| is_used(&name));
}

fn code_of(file: &File) -> String {
    scan::code_only(&text::decode(&file.bytes))
}

/// Its class in Java, and otherwise the functions that it starts to define.
fn defined_names(file: &File) -> Vec<String> {
    static HEAD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[\w*&>:]\s*?\b(\w+)\s*\([^;{}()]*\)[\w\s]*\{"));
    if file.extension() == "java" {
        return vec![stem(&file.name).to_owned()];
    }
    let code = code_of(file);
    let names = HEAD.captures_iter(&code).map(|head| head[1].to_owned());
    names.filter(|name| !text::is_among("main if for while switch catch", name)).collect()
}

fn leave_out(draft: &mut Draft, is_spare: impl Fn(&File) -> bool, reason: &str) {
    let spare = draft.submission.files.extract_if(.., |file| is_spare(file));
    let names = Vec::from_iter(spare.map(|file| file.name));
    if !names.is_empty() {
        draft.note(format!("left out {}: {reason}", text::some_of(&names)));
    }
}
