//! The statements of C, C++ and Java.

use super::statements::{Role, Source};
use super::tokens::Class;
use super::words::Language;
use crate::text::is_among;

/// A statement whose body is being read.
struct Open {
    index: usize,
    has_braces: bool,
}

pub fn read(source: &mut Source) {
    let mut open: Vec<Open> = Vec::new();
    let mut at = 0;
    while at < source.tokens.len() {
        if source.tokens[at].is_directive {
            at += 1;
            continue;
        }
        if source.text(at) == "}" {
            at += 1;
            while open.pop_if(|last| !last.has_braces).is_some() {}
            if let Some(closed) = open.pop() {
                source.statements[closed.index].end = at;
                if !goes_on(source, closed.index, at) {
                    end_bodies_without_braces(source, &mut open, at);
                }
            }
            continue;
        }
        let parent = open.last().map(|last| last.index);
        let is_in_function = parent.is_some_and(|it| source.statements[it].function.is_some());
        let (role, end) = head(source, at, is_in_function);
        let index = source.add(role, at..end, parent);
        at = end;
        match role {
            Role::Label => {}
            Role::Simple => end_bodies_without_braces(source, &mut open, at),
            _ => {
                let has_braces = source.text(at) == "{";
                open.push(Open { index, has_braces });
                at += usize::from(has_braces);
            }
        }
    }
}

fn end_bodies_without_braces(source: &mut Source, open: &mut Vec<Open>, at: usize) {
    while let Some(closed) = open.pop_if(|last| !last.has_braces) {
        source.statements[closed.index].end = at;
        if goes_on(source, closed.index, at) {
            break;
        }
    }
}

/// Whether the token at `at` continues the statement, as an `else` does its `if`.
fn goes_on(source: &Source, index: usize, at: usize) -> bool {
    let start = source.statements[index].head.start;
    matches!(
        (source.text(start), source.text(start + 1), source.text(at)),
        ("if", _, "else")
            | ("else", "if", "else")
            | ("do", _, "while")
            | ("try" | "catch", _, "catch" | "finally")
    )
}

/// What starts at `at`, and where its head ends. Only a bare block's head is empty.
fn head(source: &Source, at: usize, is_in_function: bool) -> (Role, usize) {
    let after_condition = |keyword: usize| {
        let next = keyword + 1 + usize::from(source.text(keyword + 1) == "constexpr");
        if source.text(next) == "(" { source.skip(next) } else { next }
    };
    match (source.text(at), source.text(at + 1)) {
        ("{", _) => (Role::Block, at),
        ("else", "if") => (Role::Control, after_condition(at + 1)),
        ("else" | "do", _) => (Role::Control, at + 1),
        ("if" | "for" | "while" | "switch", _) => (Role::Control, after_condition(at)),
        ("try" | "catch" | "finally", "(" | "{") => (Role::Block, after_condition(at)),
        (_, ":") | ("default", "->") => (Role::Label, at + 2),
        ("case", _) => {
            let arrow = if source.language == Language::Java { "->" } else { ":" };
            let is_last = |at: &usize| {
                source.text(*at) == arrow || matches!(source.text(*at), ":" | ";" | "}")
            };
            let last = source.outer(at..source.tokens.len()).find(is_last);
            (Role::Label, last.map_or(source.tokens.len(), |last| last + 1))
        }
        _ => declaration_or_expression(source, at, is_in_function),
    }
}

fn declaration_or_expression(source: &Source, start: usize, is_in_function: bool) -> (Role, usize) {
    // What a brace would open, going by the tokens so far.
    let mut role = Role::Simple;
    let (mut is_expression, mut is_operator, mut has_initializers) = (false, false, false);
    for at in source.outer(start..source.tokens.len()) {
        let (text, previous) = (source.text(at), source.before(at, 1));
        match text {
            _ if source.tokens[at].is_directive => {}
            ";" => return (Role::Simple, at + 1),
            // A semicolon is missing, as it may be after a macro.
            "}" | "if" | "for" | "while" | "do" | "else" if at > start => {
                return (Role::Simple, at);
            }
            "operator" => is_operator = true,
            "=" if !is_operator && source.text(start) != "template" => is_expression = true,
            "return" | "throw" | "new" if role != Role::Function => is_expression = true,
            "(" if source.before(at, 2) != "@" && source.before(at, 2) != "record" => {
                role = Role::Function;
            }
            ":" => has_initializers = role == Role::Function,
            "{" if is_expression => {}
            "{" if has_initializers && !matches!(previous, ")" | "}") => {}
            "{" if role == Role::Function && is_in_function => return (Role::Block, at),
            "{" if role != Role::Simple => return (role, at),
            "{" if previous == "static" || source.text(start) == "extern" => {
                return (Role::Block, at);
            }
            "namespace" if source.is(at, Class::Keyword) => role = Role::Block,
            "record" if source.is(at + 1, Class::Name) => role = Role::Type,
            _ if role == Role::Simple && is_among("class struct union enum interface", text) => {
                role = Role::Type;
            }
            _ => {}
        }
    }
    (Role::Simple, source.tokens.len())
}
