//! Plants one small bug at a time, to see whether a problem's cases notice.

use anyhow::{Context, Result, ensure};

use super::{Source, c_statements, constants, is_beside_the_answer, operators};
use crate::edits::{Mutant, Splice};
use crate::model::File;
use crate::{file_kinds, text};

/// In the order of the source, on `lines` alone. Some may not compile, or change nothing that shows.
pub fn mutants(file: &File, lines: &[usize]) -> Result<Vec<Mutant>> {
    let name = &file.name;
    ensure!(file_kinds::is_c_or_cpp(name), "cannot plant bugs in {name}: it is not C or C++");
    let bytes = text::without_bom(&file.bytes).into_owned();
    let source = Source::parse(&File { name: name.clone(), bytes }).with_context(|| {
        format!("cannot plant bugs in {name}: it is too large or too deeply nested")
    })?;
    let mut splices = Vec::new();
    for node in source.forest.nodes() {
        let mut found = operators::common(node);
        found.extend(constants::common(node).into_iter().chain(c_statements::removal(node)));
        if !found.is_empty() && !is_beside_the_answer(node) {
            splices.extend(found.into_iter().flat_map(|it| it.edit.splices));
        }
    }
    splices.sort_by_key(|it| it.bytes.start);
    let plant = |Splice { bytes, text }: Splice| {
        let (before, after) = (&source.bytes[..bytes.start], &source.bytes[bytes.end..]);
        let old = brief(&source.text[bytes]);
        Mutant {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            description: match text.trim() {
                "" | ";" => format!("dropped `{old}`"),
                new => format!("changed `{old}` to `{}`", brief(new)),
            },
            source: [before, text.as_bytes(), after].concat(),
        }
    };
    Ok(splices.into_iter().map(plant).filter(|it| lines.contains(&it.line)).collect())
}

fn brief(code: &str) -> String {
    const MOST_BYTES: usize = 60;
    let words = text::printable(code.split_whitespace().collect::<Vec<_>>().join(" "));
    match words.get(..MOST_BYTES) {
        Some(start) if words.len() > MOST_BYTES => format!("{start}…"),
        _ => words,
    }
}
