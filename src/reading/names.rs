//! Tells, for each token of a program, whether its author could have renamed it.

use std::collections::HashSet;

use super::declared::{Declared, Notes, Place, places};
use super::statements::Source;
use super::tokens::Class;
use super::words::{Language, is_called_by_language, is_library_function};
use super::{declared_in_braces, declared_in_python};
use crate::file_kinds::{base_name, stem};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning<'a> {
    /// A keyword, a library's name, a literal or an operator.
    Fixed(&'a str),
    Global(&'a str),
    /// With its scope, so that each function's variables may be renamed by themselves.
    Local(usize, &'a str),
}

pub struct Named<'a> {
    /// The name by which the other files know this one, if they do.
    pub module: Option<&'a str>,
    /// One for each token.
    pub meanings: Vec<Meaning<'a>>,
}

/// One for each file, which is given with its path.
pub fn resolve<'a>(files: &[(&'a str, Source<'a>)]) -> Vec<Named<'a>> {
    let stems = files.iter().map(|(path, _)| stem(path)).collect();
    let bases: HashSet<_> = files.iter().map(|(path, _)| base_name(path)).collect();
    let places: Vec<_> = files.iter().map(|(_, source)| places(source)).collect();
    let mut declared = Declared::default();
    for (file, (_, source)) in files.iter().enumerate() {
        let mut notes = Notes { declared: &mut declared, source, places: &places[file], file };
        match source.language {
            Language::Python => declared_in_python::note(&mut notes, &stems),
            _ => declared_in_braces::note(&mut notes),
        }
        let included = (0..source.tokens.len()).filter_map(|at| included(source, at));
        declared.modules.extend(included.filter(|name| bases.contains(name)));
    }
    let mut wrappers = HashSet::new();
    let mut labels = Vec::new();
    for ((_, source), places) in files.iter().zip(&places) {
        wrappers.extend(wrapped_functions(source, places));
        labels.push(library_labels(source, &mut declared));
    }
    let named = files.iter().enumerate().map(|(file, (path, source))| {
        let meaning = |at| match source.text(at) {
            text if labels[file].contains(&at) || wrappers.contains(text) => Meaning::Fixed(text),
            _ => meaning(source, at, (file, places[file][at].scope), &declared),
        };
        let name = if source.language == Language::Python { stem(path) } else { base_name(path) };
        Named {
            module: declared.modules.contains(name).then_some(name),
            meanings: (0..source.tokens.len()).map(meaning).collect(),
        }
    });
    named.collect()
}

/// The file that the token names in `#include "…"`.
fn included<'a>(source: &Source<'a>, at: usize) -> Option<&'a str> {
    let is_included = source.is(at, Class::Quoted) && source.before(at, 1) == "include";
    is_included.then(|| base_name(source.text(at).trim_matches('"')))
}

/// Functions such as a `max` that calls the library's `max`. The two cannot be told apart.
fn wrapped_functions<'a>(source: &Source<'a>, places: &[Place]) -> Vec<&'a str> {
    let calls = (0..source.tokens.len()).filter(|&at| {
        source.language != Language::C && places[at].is_in_body && source.text(at + 1) == "("
    });
    let is_own_name = |at: &usize| {
        let name = source.statements[places[*at].scope].name;
        name.is_some_and(|name| source.text(name) == source.text(*at))
    };
    let names = calls.filter(is_own_name).map(|at| source.text(at));
    names.filter(|name| is_library_function(name)).collect()
}

/// The places of labels such as `key=` in calls of Python's libraries. Labels in calls of the
/// program's own functions become global, as they tie a call to a parameter.
fn library_labels<'a>(source: &Source<'a>, declared: &mut Declared<'a>) -> HashSet<usize> {
    let mut labels = HashSet::new();
    let is_call = |at: &usize| source.text(*at) == "(" && source.before(*at, 2) != "def";
    for opener in
        (0..source.tokens.len()).filter(is_call).filter(|_| source.language == Language::Python)
    {
        let is_own = declared.globals.contains(source.before(opener, 1));
        for at in source.outer(opener + 1..source.skip(opener)) {
            match source.text(at + 1) {
                "=" if is_own => _ = declared.globals.insert(source.text(at)),
                "=" => _ = labels.insert(at),
                _ => {}
            }
        }
    }
    labels
}

fn meaning<'a>(
    source: &Source<'a>,
    at: usize,
    (file, scope): (usize, usize),
    declared: &Declared<'a>,
) -> Meaning<'a> {
    let name = source.text(at);
    if let Some(header) = included(source, at).filter(|it| declared.modules.contains(it)) {
        return Meaning::Global(header);
    }
    if !source.is(at, Class::Name) || is_called_by_language(name) {
        return Meaning::Fixed(name);
    }
    let is_local = |name| declared.locals.contains(&(file, scope, name));
    let is_called = source.text(at + 1) == "(";
    let owner = source.before(at, 2);
    let is_own = match source.before(at, 1) {
        // `#include <queue>`, whatever the program calls `queue`.
        "<" | "/" if source.tokens[at].is_directive && is_library_header(source, at) => false,
        "::" => declared.globals.contains(name) && owner != "std",
        "." if declared.modules.contains(owner) => declared.globals.contains(name),
        "." if owner == "Math" || owner == "math" => false,
        "." | "->" if owner != "." && is_member_access(source, at) => {
            // `new Outer.Inner()` calls a type.
            let is_method = is_called && !name.starts_with(char::is_uppercase);
            let members = if is_method { &declared.methods } else { &declared.fields };
            members.contains(name) || (is_called && declared.methods.contains(name))
        }
        _ if is_called && is_library_function(name) && !declared.functions.contains(name) => false,
        // A local that hides a global stays one with it, since its scope is only roughly known.
        _ if is_local(name) && !declared.globals.contains(name) => {
            return Meaning::Local(scope, name);
        }
        _ => declared.globals.contains(name),
    };
    if is_own { Meaning::Global(name) } else { Meaning::Fixed(name) }
}

fn is_library_header(source: &Source, at: usize) -> bool {
    source.before(at, 2) == "include" || source.before(at, 4) == "include"
}

/// An arrow also leads to the body of a lambda, and to the type that a function returns.
fn is_member_access(source: &Source, at: usize) -> bool {
    source.before(at, 1) == "." || source.language.has_directives()
}
