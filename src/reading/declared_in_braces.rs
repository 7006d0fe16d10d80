//! Finds the declarations of C, C++ and Java.

use super::declared::Notes;
use super::statements::{Role, Source};
use super::tokens::Class;
use super::words::{Language, is_specifier, is_type};
use crate::text::is_among;

/// No type has more tokens. The bound keeps the search linear.
const LONGEST_TYPE: usize = 64;

/// What a name after a comma is, within one pair of brackets.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Other,
    /// `int a, b`.
    Variables,
    /// Of an enumeration, of `auto [a, b]`, or of a lambda in Java.
    Names,
    /// The braces of a type, after which variables may follow.
    Members,
}

pub fn note(notes: &mut Notes) {
    let source = notes.source;
    let mut starts = vec![false; source.tokens.len()];
    let mut bodies = vec![List::Other; source.tokens.len()];
    for statement in &source.statements {
        starts[statement.head.start] = true;
        if statement.role == Role::Type {
            let is_enum = statement.head.clone().any(|at| source.text(at) == "enum");
            bodies[statement.head.end] = if is_enum { List::Names } else { List::Members };
        }
    }
    // For each open bracket: its place, and the list that it interrupts.
    let (mut open, mut list) = (Vec::<(usize, List)>::new(), List::Other);
    let mut resume = 0;
    for (at, token) in source.tokens.iter().enumerate() {
        if token.is_directive {
            note_macro(notes, at);
            continue;
        }
        let previous = source.before(at, 1);
        let is_in_round = open.last().is_some_and(|(at, _)| source.text(*at) == "(");
        let is_listed = list == List::Names && matches!(previous, "{" | "[" | "(" | ",");
        if token.class == Class::Name && (is_listed || is_introduced(source, at)) {
            if is_in_round { notes.declare_local(at) } else { notes.declare(at) }
        } else if at >= resume {
            let is_first = starts[at] || matches!(previous, ";" | "{" | "}");
            let is_loop = previous == "(" && is_among("for catch ]", source.before(at, 2));
            let name = if list == List::Variables && (previous == "," || previous == "}") {
                declarator(source, at)
            } else if is_first || is_loop || is_among("( , > instanceof", previous) {
                // In `f(a * b)` nothing is declared, unless it is the head of a function.
                let may_point = is_first || is_loop || !notes.places[at].is_in_body;
                let is_template = previous == ">" && !is_in_round && !notes.places[at].is_in_body;
                declaration(source, at, may_point && (previous != ">" || is_template))
                    .filter(|name| is_first || is_template || source.text(name + 1) != "(")
            } else {
                None
            };
            if let Some(name) = name {
                if open.last().is_some_and(|(at, _)| source.before(*at, 2) == "record") {
                    notes.declare_component(name);
                }
                if is_in_round {
                    notes.declare_local(name)
                } else {
                    notes.declare(name)
                }
                let is_function = source.text(name + 1) == "(" && !notes.places[name].is_in_body;
                let is_loop = previous == "(" && source.before(at, 2) == "for";
                if (is_first || is_loop) && !is_function && source.text(name + 1) != ":" {
                    list = List::Variables;
                }
                resume = name + 1;
            }
        }
        match token.text {
            "(" | "[" | "{" => {
                open.push((at, list));
                list = if lists_names(source, at) { List::Names } else { bodies[at] };
            }
            ")" | "]" | "}" => {
                let (opener, outer) = open.pop().unwrap_or((at, List::Other));
                let ends_type = bodies[opener] != List::Other && source.language != Language::Java;
                list = if ends_type { List::Variables } else { outer };
            }
            ";" => list = List::Other,
            "package" if token.class == Class::Keyword => note_package(notes, at),
            _ => {}
        }
    }
}

/// `#define NAME(a, b)`.
fn note_macro(notes: &mut Notes, at: usize) {
    let source = notes.source;
    if (source.before(at, 2), source.before(at, 1)) != ("#", "define") {
        return;
    }
    notes.declare_global(at);
    if source.text(at + 1) == "(" {
        notes.declared.functions.insert(source.text(at));
        let is_parameter =
            |at: &usize| source.is(*at, Class::Name) && matches!(source.text(at + 1), "," | ")");
        let parameters = (at + 2..).step_by(2).take_while(is_parameter);
        for parameter in parameters.take_while(|at| source.before(*at, 1) != ")") {
            // `#define LIMIT (INT_MAX)` has no parameter.
            if source.text(parameter).contains(char::is_lowercase)
                || source.text(parameter).len() == 1
            {
                notes.declare_global(parameter);
            }
        }
    }
}

fn note_package(notes: &mut Notes, keyword: usize) {
    let source = notes.source;
    let is_part = |at: &usize| {
        source.is(*at, Class::Name) && (*at == keyword + 1 || source.before(*at, 1) == ".")
    };
    for at in (keyword + 1..).step_by(2).take_while(is_part) {
        notes.declare_global(at);
        notes.declared.modules.insert(source.text(at));
    }
}

/// Whether the tokens on either side show by themselves that this name is new.
fn is_introduced(source: &Source, at: usize) -> bool {
    let (previous, next) = (source.before(at, 1), source.text(at + 1));
    match previous {
        "class" | "struct" | "union" | "enum" | "interface" | "record" => {
            is_among("{ : ; , > < ( extends implements final", next)
        }
        "typename" => matches!(next, "," | ">" | "="),
        "namespace" | "using" => matches!(next, "{" | "="),
        "goto" => true,
        // By custom, and no library has such a name.
        "<" | "," if is_type_variable(source, at) => true,
        // `int (*compare)(int, int)`.
        "*" => source.before(at, 2) == "(" && next == ")" && is_type(source.before(at, 3)),
        _ => {
            source.language == Language::Java && next == "->" && is_among("( , = return", previous)
        }
    }
}

fn is_type_variable(source: &Source, at: usize) -> bool {
    source.language == Language::Java
        && matches!(source.text(at).as_bytes(), [b'A'..=b'Z'])
        && is_among("> , extends", source.text(at + 1))
}

fn lists_names(source: &Source, opener: usize) -> bool {
    let (first, second) = (source.before(opener, 2), source.before(opener, 1));
    match source.text(opener) {
        "[" => {
            is_among("auto const & &&", second)
                && (second == "auto" || is_among("auto const", first))
        }
        "(" => {
            source.language == Language::Java
                && source.text(source.skip(opener)) == "->"
                && matches!(source.text(opener + 2), "," | ")")
        }
        _ => false,
    }
}

/// The name that a declaration at `start` declares.
fn declaration(source: &Source, start: usize, may_point: bool) -> Option<usize> {
    let (mut at, mut has_type, mut is_certain) = (start, false, false);
    while at < start + LONGEST_TYPE {
        let text = source.text(at);
        if source.is(at, Class::Keyword) && (is_type(text) || is_specifier(text)) {
            has_type |= is_type(text);
            is_certain = true;
            at += 1;
        } else if text == "@" {
            at += 2;
        } else if source.is(at, Class::Name) && !has_type {
            at += 1;
            if source.text(at) == "<" {
                at = after_type_arguments(source, at)?;
                is_certain = true;
            }
            has_type = !matches!(source.text(at), "::" | ".") || !source.is(at + 1, Class::Name);
            at += usize::from(!has_type);
        } else if has_type && matches!((text, source.text(at + 1)), ("[", "]") | (".", ".")) {
            at += if text == "[" { 2 } else { 3 };
        } else {
            break;
        }
    }
    let is_declaration = has_type && (may_point || is_certain || source.is(at, Class::Name));
    declarator(source, at).filter(|_| is_declaration)
}

fn after_type_arguments(source: &Source, opener: usize) -> Option<usize> {
    let mut depth = 0;
    for at in opener..source.tokens.len().min(opener + LONGEST_TYPE) {
        match source.text(at) {
            "<" => depth += 1,
            ">" if depth == 1 => return Some(at + 1),
            ">" => depth -= 1,
            text if source.is(at, Class::Symbol) && !is_among(", :: * & ? . [ ] ( )", text) => {
                break;
            }
            _ => {}
        }
    }
    None
}

/// The name in `*name =`, `&name,` and the like.
fn declarator(source: &Source, start: usize) -> Option<usize> {
    let is_prefix = |at: &usize| matches!(source.text(*at), "*" | "&" | "&&" | "const");
    let at = (start..start + LONGEST_TYPE).find(|at| !is_prefix(at))?;
    let is_name = source.is(at, Class::Name) && !source.tokens[at].is_directive;
    (is_name && is_among("= ; , ( ) [ : {", source.text(at + 1))).then_some(at)
}
