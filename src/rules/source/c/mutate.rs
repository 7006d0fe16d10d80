//! Plants one small bug at a time, to see whether a problem's cases notice.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Result, ensure};

use super::preprocess;
use crate::model::File;
use crate::rules::Mutant;
use crate::rules::source::syntax::{Forest, Node};
use crate::text;

/// Each operator with what it is mistaken for.
const SLIPS: [(&str, &[&str]); 23] = [
    ("<", &["<=", ">"]),
    ("<=", &["<", "=="]),
    (">", &[">=", "<"]),
    (">=", &[">", "=="]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("and", &["or"]),
    ("or", &["and"]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("%", &["/"]),
    ("&", &["|"]),
    ("|", &["&"]),
    ("+=", &["-=", "="]),
    ("-=", &["+="]),
    ("*=", &["+="]),
    ("/=", &["*="]),
    ("++", &["--"]),
    ("--", &["++"]),
];

struct Edit {
    bytes: Range<usize>,
    /// From 1.
    line: usize,
    replacement: String,
    description: String,
}

/// In the order of the source. Some may not compile, and some may change nothing that shows.
pub fn mutants(file: &File) -> Result<Vec<Mutant>> {
    let name = &file.name;
    ensure!(
        crate::file_kinds::is_c_or_cpp(&file.name),
        "cannot plant bugs in {name}: it is not C or C++"
    );
    let source = text::without_bom(&file.bytes);
    // One character for each byte, so that places fit the source in any encoding.
    let ascii: String =
        source.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '_' }).collect();
    let mut forest = Forest::default();
    ensure!(
        forest.add(&ascii, super::grammar::parse(&ascii, name.ends_with(".c"))),
        "cannot plant bugs in {name}: it is too large or too deeply nested"
    );
    let files = preprocess::run(&[file]);
    let compiled = files.units.iter().flat_map(|unit| &unit.origins).chain(&files.macros);
    let compiled: HashSet<_> = compiled.map(|origin| origin.line).collect();
    let mut all: Vec<_> =
        forest.nodes().flat_map(edits).filter(|edit| compiled.contains(&edit.line)).collect();
    all.sort_by_key(|edit| edit.bytes.start);
    let plant = |Edit { bytes, line, replacement, description }| Mutant {
        line,
        description,
        source: [&source[..bytes.start], replacement.as_bytes(), &source[bytes.end..]].concat(),
    };
    Ok(all.into_iter().map(plant).collect())
}

fn edits(node: Node) -> Vec<Edit> {
    let found = match node.kind() {
        "binary_expression" | "assignment_expression" | "update_expression" => {
            wrong_operators(node)
        }
        "unary_expression" if node.says("!") => {
            node.fields("operator").map(|not| removal(not, "")).collect()
        }
        "number_literal" | "preproc_arg" => wrong_numbers(node),
        "true" => vec![change(node, "false")],
        "false" => vec![change(node, "true")],
        "break_statement" | "continue_statement" => vec![removal(node, ";")],
        "return_statement" if is_early(node) => vec![removal(node, ";")],
        "expression_statement" if node.text() != ";" => vec![removal(node, ";")],
        _ => Vec::new(),
    };
    if found.is_empty() || is_beside_the_answer(node) { Vec::new() } else { found }
}

fn wrong_operators(expression: Node) -> Vec<Edit> {
    let Some(operator) = expression.field("operator") else { return Vec::new() };
    let slips = SLIPS.iter().filter(|(right, _)| *right == operator.text());
    let mut edits: Vec<_> =
        slips.flat_map(|(_, wrong)| *wrong).map(|wrong| change(operator, wrong)).collect();
    let is_bound = ["<", ">"].contains(&operator.text()) && expression.role() == "condition";
    // `<=` goes one step too far; this stops one step short.
    if let Some(bound) = expression.field("right").filter(|it| is_bound && !it.is("number_literal"))
    {
        let step = if operator.text() == "<" { '-' } else { '+' };
        let description = format!("changed `{0}` to `{0} {step} 1`", brief(bound));
        let bytes = bound.bytes().end..bound.bytes().end;
        edits.push(Edit { bytes, description, ..change(bound, &format!(" {step} 1")) });
    }
    edits
}

fn wrong_numbers(node: Node) -> Vec<Edit> {
    let written = node.text().split(['/', ' ', '\t', '\r']).next().unwrap_or_default();
    let is_whole = node.text()[written.len()..].trim().is_empty() || node.text().contains("//");
    let wrong = match (written.parse::<i32>(), written.parse::<f64>()) {
        _ if !is_whole || !written.ends_with(|last: char| last.is_ascii_digit()) => Vec::new(),
        (Ok(0), _) => vec!["1".into()],
        (Ok(number), _) => [1, -1].map(|step| (i64::from(number) + step).to_string()).into(),
        (_, Ok(number)) if written.contains('.') => vec![format!("{:?}", number + 1.0)],
        _ => Vec::new(),
    };
    let start = node.bytes().start;
    let edit = |wrong: &String| Edit {
        bytes: start..start + written.len(),
        description: format!("changed `{written}` to `{wrong}`"),
        ..change(node, wrong)
    };
    wrong.iter().map(edit).collect()
}

/// Without its last `return` a function is undefined rather than wrong.
fn is_early(statement: Node) -> bool {
    let Some(function) = statement.ancestors().find(|outer| outer.is_function()) else {
        return false;
    };
    function
        .fields("body")
        .flat_map(Node::children)
        .last()
        .is_some_and(|last| !last.contains(statement))
}

/// Code in which a bug shows in no output, so that no case could catch it.
fn is_beside_the_answer(node: Node) -> bool {
    const IDLE: [&str; 9] =
        ["cerr", "clog", "stderr", "assert", "sync_with_stdio", "tie", "reserve", "free", "delete"];
    let mut around = std::iter::once(node).chain(node.ancestors());
    let Some(statement) =
        around.find(|it| it.is("expression_statement") || it.is("compound_statement"))
    else {
        return false;
    };
    statement.is("expression_statement")
        && statement.subtree().any(|word| IDLE.contains(&word.text()))
}

fn change(node: Node, replacement: &str) -> Edit {
    Edit {
        bytes: node.bytes(),
        line: node.row() + 1,
        replacement: replacement.into(),
        description: format!("changed `{}` to `{replacement}`", brief(node)),
    }
}

/// Keeps the line ends, so that the lines below keep their numbers.
fn removal(node: Node, rest: &str) -> Edit {
    let line_ends: String = node.text().matches(['\r', '\n']).collect();
    Edit {
        description: format!("dropped `{}`", brief(node)),
        ..change(node, &format!("{rest}{line_ends}"))
    }
}

fn brief(node: Node) -> String {
    const MOST_BYTES: usize = 60;
    let words = text::printable(node.text().split_whitespace().collect::<Vec<_>>().join(" "));
    match words.get(..MOST_BYTES) {
        Some(start) if words.len() > MOST_BYTES => format!("{start}…"),
        _ => words,
    }
}
