//! Names of entries, files and submissions. Paths here have `/` between their parts.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::limits;

pub use crate::file_kinds::{base_name as base, extension};

/// An entry's name, taken apart.
#[derive(Debug, PartialEq)]
pub struct EntryPath {
    /// The parts up to the first that is not safe.
    pub parts: Vec<String>,
    /// What is wrong with the rest.
    pub danger: Option<&'static str>,
}

pub fn entry_path(name: &str) -> EntryPath {
    let pieces = name.split(['/', '\\']).filter(|piece| !matches!(*piece, "" | "."));
    let mut parts = Vec::new();
    for piece in pieces {
        let is_drive = matches!(piece.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
        let danger = if piece == ".." {
            "leads outside its folder"
        } else if is_drive || name.starts_with(['/', '\\']) {
            "is an absolute path"
        } else if parts.len() == limits::DEPTH {
            "lies too many folders deep"
        } else {
            parts.push(tidy(piece));
            continue;
        };
        return EntryPath { parts, danger: Some(danger) };
    }
    EntryPath { parts, danger: None }
}

/// One part of a path: composed, as macOS does not write it, and fit to name a file here.
pub fn tidy(part: &str) -> String {
    let is_unfit = |c: char| c.is_control() || (cfg!(windows) && r#":*?"<>|"#.contains(c));
    part.nfc().map(|c| if is_unfit(c) { '_' } else { c }).collect()
}

/// Where a link in `folder` leads, unless that is outside the first `floor` parts of `folder`.
pub fn link_target(folder: &str, floor: usize, target: &str) -> Option<String> {
    if target.starts_with(['/', '\\']) || target.get(1..2) == Some(":") {
        return None;
    }
    let mut parts: Vec<_> = parts(folder).map(str::to_owned).collect();
    for piece in target.split(['/', '\\']) {
        match piece {
            "" | "." => {}
            ".." if parts.len() <= floor => return None,
            ".." => _ = parts.pop(),
            piece => parts.push(tidy(piece)),
        }
    }
    Some(parts.join("/"))
}

pub fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !part.is_empty())
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The file's name up to its first dot.
pub fn stem(path: &str) -> &str {
    base(path).split('.').next().unwrap_or_default()
}

/// The name without its extension, if that is an archive's. Canvas once wrote `lab.tar-1.gz`.
pub fn archive_stem(name: &str) -> Option<&str> {
    static ENDING: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)\.(zipx?|rar|7z|tar|tgz|tbz2?|txz|tar(-\d+)?\.(gz|bz2|xz|zst))$";
        Regex::new(pattern).expect("the pattern is fixed")
    });
    ENDING.find(name).map(|ending| &name[..ending.start()])
}

/// The rest of `path`, if it lies in `folder`.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// The deepest folder that holds all of `paths`.
pub fn common_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let mut paths = paths.into_iter();
    let mut common = paths.next().map_or("", folder);
    for path in paths {
        while below(common, path).is_none() {
            common = folder(common);
        }
    }
    common
}

/// The runs of letters in a name, in lower case: `myOld_copy2` gives `my`, `old`, `copy`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character } else { ' ' });
        previous = character;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Hands out submission ids that can name a file, and that differ even where case is ignored.
#[derive(Default)]
pub struct Ids(HashSet<String>);

impl Ids {
    pub fn is_taken(&self, wish: &str) -> bool {
        self.0.contains(&Self::fit(wish).to_lowercase())
    }

    pub fn claim(&mut self, wish: &str) -> String {
        let wish = Self::fit(wish);
        let mut id = wish.clone();
        for number in 2_u64.. {
            if self.0.insert(id.to_lowercase()) {
                break;
            }
            id = format!("{wish}-{number}");
        }
        id
    }

    fn fit(wish: &str) -> String {
        const MOST_BYTES: usize = 200;
        let is_unfit = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
        let mut id = wish.trim().replace(is_unfit, "_");
        id.truncate(id.floor_char_boundary(MOST_BYTES));
        if id.is_empty() || id.starts_with('.') { format!("_{id}") } else { id }
    }
}
