//! `#include` lines that rely on Windows ignoring capitals, or on an IDE's list of folders.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Draft, pattern};
use crate::file_kinds::is_c_or_cpp;
use crate::{scan, text};

pub(super) static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^\x{feff}?[ \t]*#[ \t]*include[ \t]*([<"])([^">\n]+)[">]"#));

pub fn respell(draft: &mut Draft) {
    let paths = Vec::from_iter(draft.recipe.files.iter().map(|file| file.name.as_str()));
    if !is_header_missing(draft.log) {
        return;
    }
    draft.edit(is_c_or_cpp, |from, source| {
        let mut changes = Vec::new();
        let new = INCLUDE.replace_all(source, |line: &Captures| {
            match respelt(from, &line[2], &line[1] == "<", &paths) {
                Some(name) => {
                    changes.push(format!("{} as {name}", &line[2]));
                    format!("#include {name}")
                }
                None => line[0].to_owned(),
            }
        });
        Some((new.into_owned(), format!("read the include of {}", text::some_of(&changes))))
    });
}

/// A source in UTF-16 gives other messages, and may hide this fault behind them.
fn is_header_missing(log: &str) -> bool {
    ["No such file", "file not found", "null character"].iter().any(|sign| log.contains(sign))
}

/// The name in its quotes or brackets, where it must change and only one file can be meant.
fn respelt(from: &str, written: &str, is_angled: bool, paths: &[&str]) -> Option<String> {
    if !is_angled && paths.contains(&&*scan::resolve(from, written)) {
        return None;
    }
    let plain = written.replace("\\\\", "/").replace('\\', "/").to_lowercase();
    let (beside, ending) = (scan::resolve(&from.to_lowercase(), &plain), format!("/{plain}"));
    let matching = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter(paths.iter().filter(|path| **path != from && fits(&path.to_lowercase())))
    };
    let mut found = matching(&|path| path == beside);
    if found.is_empty() {
        found = matching(&|path| path == plain || path.ends_with(&ending));
    }
    // `<string.h>` is the library's, even beside the student's `String.h`.
    found.retain(|path| !is_angled || (written.contains('.') && path.ends_with(written)));
    match found[..] {
        [only] => Some(format!("\"{}{only}\"", "../".repeat(from.matches('/').count()))),
        [] if is_angled && plain != written => Some(format!("<{plain}>")),
        _ => None,
    }
}
