//! Finds the names that Python code binds.

use std::collections::HashSet;
use std::ops::Range;

use super::declared::Notes;
use super::statements::{Role, Source};
use super::tokens::Class;

/// `stems` are the names of the program's own files.
pub fn note(notes: &mut Notes, stems: &HashSet<&str>) {
    let source = notes.source;
    for statement in &source.statements {
        let head = statement.head.clone();
        let names = head.clone().filter(|at| source.is(*at, Class::Name));
        match (statement.role, source.text(head.start)) {
            (Role::Function, _) => note_function(notes, statement.name),
            (Role::Type, _) => names.take(1).for_each(|at| notes.declare(at)),
            (_, "global") => names.for_each(|at| notes.declare_global(at)),
            (_, "import" | "from") => {
                for at in names.filter(|at| stems.contains(source.text(*at))) {
                    notes.declare_global(at);
                    notes.declared.modules.insert(source.text(at));
                }
            }
            (Role::Simple, _) => note_assignment(notes, head.clone()),
            _ => {}
        }
        note_within_expressions(notes, head);
    }
}

fn note_function(notes: &mut Notes, name: Option<usize>) {
    let (source, Some(name)) = (notes.source, name) else { return };
    notes.declare(name);
    for at in source.outer(name + 2..source.skip(name + 1)) {
        if is_parameter(source, at) {
            notes.declare_local(at);
        }
    }
}

fn is_parameter(source: &Source, at: usize) -> bool {
    let stars = (1..=2).take_while(|places| source.before(at, *places) == "*").count();
    source.is(at, Class::Name) && matches!(source.before(at, stars + 1), "(" | "," | "lambda")
}

fn note_assignment(notes: &mut Notes, head: Range<usize>) {
    let source = notes.source;
    let mut start = head.start;
    for at in source.outer(head).take_while(|at| source.text(*at) != "lambda") {
        match source.text(at) {
            "=" => note_targets(notes, std::mem::replace(&mut start, at + 1)..at),
            // What follows is a type.
            ":" => return note_targets(notes, start..at),
            _ => {}
        }
    }
}

/// The names in `a, (b, c), self.d`, and not those in `e[f]`.
fn note_targets(notes: &mut Notes, targets: Range<usize>) {
    let source = notes.source;
    let mut at = targets.start;
    while at < targets.end {
        let is_last = at + 1 == targets.end || matches!(source.text(at + 1), "," | ")" | "]");
        if source.is(at, Class::Name) && is_last {
            if source.before(at, 1) != "." {
                notes.declare(at);
            } else if source.before(at, 2) == "self" || is_first_parameter(notes, at) {
                notes.declared.fields.insert(source.text(at));
                notes.declare_global(at);
            }
        }
        let is_tuple = at == targets.start || matches!(source.before(at, 1), "," | "(" | "[");
        at = if is_tuple { at + 1 } else { source.skip(at) };
    }
}

/// Whether the field at `at` is one of `self` under another name.
fn is_first_parameter(notes: &Notes, at: usize) -> bool {
    let function = &notes.source.statements[notes.places[at].scope];
    function.name.is_some_and(|name| notes.source.text(name + 2) == notes.source.before(at, 2))
}

/// After `for`, `lambda` and `as`, and before `:=`.
fn note_within_expressions(notes: &mut Notes, head: Range<usize>) {
    let source = notes.source;
    let (mut targets, mut is_in_lambda) = (None, false);
    for at in head {
        match source.text(at) {
            "for" => targets = Some(at + 1),
            "in" => targets.take().into_iter().for_each(|start| note_targets(notes, start..at)),
            "lambda" => is_in_lambda = true,
            ":" => is_in_lambda = false,
            _ if !source.is(at, Class::Name) => {}
            _ if is_in_lambda && is_parameter(source, at) => notes.declare_local(at),
            _ if source.before(at, 1) == "as" || source.text(at + 1) == ":=" => notes.declare(at),
            _ => {}
        }
    }
}
