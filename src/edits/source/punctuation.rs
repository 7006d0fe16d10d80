//! A missing `;`, `:` or bracket. The lines are read as text, since the parser has lost its way.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern;

use super::Source;
use super::proposal::Proposal;
use crate::model::Slip;
use crate::scan;

static C_HEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(#|(\}\s*)?(else\s+)?(if|for|switch)\s*\(.*\)$|while\s*\(.*\)$|(\}\s*)?else$|do$|template\b)",
    )
});
static PYTHON_HEAD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(if|elif|else|for|while|def|class|try|except|finally|with)\b"));
static PYTHON_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s:""".*?"""|'''.*?''')|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|#.*"#)
});
static LONE_EQUALS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:if|elif|while)\b[^=]*[^=!<>:]=[^=]"));

pub fn proposals(source: &Source) -> Vec<Proposal> {
    let code = if source.is_python { python_code(&source.text) } else { c_code(&source.text) };
    let mut lines = Vec::new();
    let mut start = 0;
    for line in code.split('\n') {
        lines.extend(
            (!line.trim().is_empty()).then(|| (line.trim(), start + line.trim_end().len())),
        );
        start += line.len() + 1;
    }
    let add = |at: usize, text: &str| Proposal::new(Slip::Punctuation, 0, at..at, text).alike(text);
    let mut found = Vec::new();
    for (index, &(line, end)) in lines.iter().enumerate() {
        let next = lines.get(index + 1).map_or("", |(line, _)| line);
        let is_open = line.matches('(').count() > line.matches(')').count();
        let goes_on = line.ends_with([',', '(', '\\', '+', '&', '|'])
            || next.starts_with([')', '+', '&', '|', '<', '.', '?', ':']);
        if goes_on {
            continue;
        } else if is_open {
            found.push(add(end - usize::from(line.ends_with([';', ':'])), ")"));
        } else if source.is_python {
            found
                .extend((PYTHON_HEAD.is_match(line) && !line.contains(':')).then(|| add(end, ":")));
            let equals = LONE_EQUALS.find(line).and_then(|it| it.as_str().find('='));
            found.extend(equals.map(|at| add(end - line.len() + at, "=")));
        } else if !C_HEAD.is_match(line) && !next.starts_with('{') {
            let ends_value = |last: char| last.is_alphanumeric() || "_)]\"+-".contains(last);
            found.extend(line.ends_with(ends_value).then(|| add(end, ";")));
        }
    }
    // The parser names some of what it lacks.
    for lack in source.forest.nodes().filter(|it| it.is_error() && it.bytes().is_empty()) {
        let is_mark = lack.is_any(&[";", ")", "}", "]"]);
        found.extend(is_mark.then(|| add(lack.bytes().start, lack.kind()).alike("")));
    }
    found
}

/// Comments become spaces, and literals quotes.
fn c_code(text: &str) -> String {
    let code = scan::code_only(text).into_bytes();
    let is_quote = |at: usize| matches!(text.as_bytes()[at], b'"' | b'\'');
    let in_comment = |at: usize| {
        text[..at].rsplit('\n').next().is_some_and(|it| it.contains("//") || it.contains("/*"))
    };
    let keep = |(at, byte): (usize, u8)| if is_quote(at) && !in_comment(at) { b'"' } else { byte };
    String::from_utf8_lossy(&Vec::from_iter(code.into_iter().enumerate().map(keep))).into_owned()
}

fn python_code(text: &str) -> String {
    let blank = |found: &regex::Captures| {
        let filler = if found[0].starts_with('#') { ' ' } else { '"' };
        String::from_iter(found[0].bytes().map(|byte| if byte == b'\n' { '\n' } else { filler }))
    };
    PYTHON_TEXT.replace_all(text, blank).into_owned()
}
