//! Parses Python.

use std::collections::HashSet;
use std::sync::LazyLock;

use tree_sitter::Language;

pub static GRAMMAR: LazyLock<Language> = LazyLock::new(|| tree_sitter_python::LANGUAGE.into());

/// The parser keeps the open indents in a small buffer, and can write past its end.
pub fn has_few_indents(code: &str) -> bool {
    const MOST_INDENTS: usize = 300;
    let (mut indents, mut continued) = (HashSet::new(), 0);
    for line in code.split(['\n', '\x0c']) {
        let rest = line.trim_start_matches([' ', '\t']);
        indents.insert(&line[..line.len() - rest.len()]);
        // A lone backslash adds its line's indent to that of the next.
        continued += usize::from(rest == "\\");
    }
    indents.len() + continued <= MOST_INDENTS
}
