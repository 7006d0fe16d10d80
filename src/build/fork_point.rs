//! Decides whether a program's runs may fork from a Python that has started already.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::disk;
use crate::model::{Content, ForkPoint, Placed, Program};

/// Importing these does nothing that a fork would miss, and leaves no state that runs would share.
const HARMLESS: &str = "__future__ _ast abc array bisect calendar cmath collections copy csv \
    dataclasses datetime decimal enum fractions functools heapq importlib itertools json math \
    numbers numpy operator pandas pathlib pprint queue random re statistics string textwrap typing \
    unittest";
/// Every Python has these from the start.
const LOADED: [&str; 5] = ["builtins", "io", "os", "sys", "time"];

/// `None` unless the command is plainly Python on one of the program's files.
pub fn of(program: &Program) -> Option<ForkPoint> {
    let (tool, arguments) = program.command.split_first()?;
    let version = disk::file_name(Path::new(tool)).strip_prefix("python")?.to_owned();
    let flags = arguments.iter().take_while(|word| ["-B", "-u", "-O"].contains(&&***word)).count();
    let script = arguments.get(flags).filter(|word| !word.starts_with('-'))?;
    let script = program.files.iter().find(|file| file.name == script.trim_start_matches("./"))?;
    // With a path of its own, the program's files take part in starting Python.
    let has_path = program.env.iter().any(|(name, _)| name == "PYTHONPATH");
    let (Content::Bytes(source) | Content::Script(source)) = &script.content else { return None };
    ((version.is_empty() || version.starts_with('3'))
        && !has_path
        && !program.files.iter().any(may_use_addresses))
    .then(|| ForkPoint {
        words: flags + 2,
        imports: first_imports(source),
        own_modules: Vec::new(),
    })
}

/// Objects lie at other addresses in a fork, and a set of them is in the order of those.
fn may_use_addresses(file: &Placed) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        let set = r"(set|\.add)\s*\(";
        let signs = format!(r"(?s-u)\b(id|hash)\s*\(|\bclass\s.*{set}|{set}.*\bclass\s");
        Regex::new(&signs).expect("a fixed pattern")
    });
    let (Content::Bytes(source) | Content::Script(source)) = &file.content else { return false };
    file.name.ends_with(".py") && SIGNS.is_match(source)
}

/// The harmless modules that a source imports before it does anything else.
pub fn first_imports(source: &[u8]) -> BTreeSet<String> {
    let (text, mut found) = (String::from_utf8_lossy(source), BTreeSet::new());
    let mut rest = text.trim_start_matches('\u{feff}');
    while !rest.is_empty() {
        if let Some(quotes) = ["\"\"\"", "'''"].into_iter().find(|it| rest.starts_with(it)) {
            match rest[quotes.len()..].split_once(quotes) {
                Some((inside, after)) if !inside.ends_with('\\') => rest = after,
                _ => break,
            }
        }
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let code = line.split('#').next().unwrap_or_default().trim_end();
        let modules = match code.split_once(' ') {
            _ if code.is_empty() => Vec::new(),
            Some(("import", list)) => list.split(',').map(first_word).collect(),
            Some(("from", module)) => vec![first_word(module)],
            _ => break,
        };
        for module in modules {
            let package = module.split('.').next().unwrap_or_default();
            if HARMLESS.split_whitespace().any(|known| known == package) {
                found.insert(module.to_owned());
            } else if !LOADED.contains(&package) {
                return found;
            }
        }
        rest = if code.contains(';') { "" } else { after };
    }
    found
}

fn first_word(text: &str) -> &str {
    let is_part = |it: char| it.is_alphanumeric() || it == '_' || it == '.';
    text.trim_start().split(|it| !is_part(it)).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_imported_before_any_other_statement_counts() {
        let imports = |source: &str| Vec::from_iter(first_imports(source.as_bytes())).join(" ");
        assert_eq!(
            imports(
                "# Ann\r\n'''Lab 1\nimport re\n'''\r\nimport sys, math as m  # ok\r\n\r\nfrom numpy.linalg import inv\r\n"
            ),
            "math numpy.linalg"
        );
        assert_eq!(imports("import os\nos.environ['OMP_NUM_THREADS'] = '1'\nimport numpy"), "");
        assert_eq!(imports("import os; os.chdir('..')\nimport re"), "");
        assert_eq!(imports("import math, helper, random"), "math");
        assert_eq!(imports("try:\n    import numpy\nexcept ImportError:\n    pass"), "");
        assert_eq!(imports("from . import math\nimport re"), "");
        assert_eq!(imports("''''''"), "");
    }
}
