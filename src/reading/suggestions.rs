//! Places in a file that are probably hard to read.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::statements::{Role, Source};
use super::tokens::plain_text;
use super::words::Language;
use super::{indentation, repeats};
use crate::model::File;

const MOST_OF_A_KIND: usize = 3;
/// Only lines that start a statement count, so that braces, comments and tables do not.
const LONGEST_FUNCTION: usize = 50;
/// Branches and loops within one another.
const DEEPEST_NESTING: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// From 1.
    pub line: usize,
    pub last_line: usize,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `lines` are all from its first to its last.
    LongFunction {
        name: String,
        lines: usize,
    },
    /// The suggestion starts where the nesting gets too deep. `depth` is the most that it reaches.
    DeepNesting {
        depth: usize,
    },
    /// The suggestion's `lines` say again what those from `first_line` on have said.
    RepeatedBlock {
        first_line: usize,
        lines: usize,
    },
    UnevenIndentation,
}

/// A suggestion, and how bad it is among those of its kind.
pub type Weighed = (usize, Suggestion);

/// Kind by kind, the worst first. There are none for a file whose brackets do not match.
pub fn suggestions(file: &File) -> Vec<Suggestion> {
    let Some(language) = Language::of(&file.name) else { return Vec::new() };
    let text = plain_text(&file.bytes);
    let source = Source::read(&text, language);
    if !source.is_balanced {
        return Vec::new();
    }
    let worst = |mut found: Vec<Weighed>| {
        found.sort_by_key(|(weight, suggestion)| (Reverse(*weight), suggestion.line));
        found.into_iter().take(MOST_OF_A_KIND).map(|(_, suggestion)| suggestion)
    };
    let kinds = [long_functions, deep_nests, repeats::find, indentation::find];
    kinds.into_iter().flat_map(|find| worst(find(&source))).collect()
}

fn long_functions(source: &Source) -> Vec<Weighed> {
    let mut lengths = BTreeMap::<usize, usize>::new();
    let mut previous_line = 0;
    for statement in &source.statements {
        let line = source.first_token(statement).line;
        // A `switch` with many short cases reads as a table.
        let is_filler = statement.role == Role::Label
            || matches!(source.first_token(statement).text, "{" | "break");
        if let Some(function) = statement.function.filter(|_| line > previous_line && !is_filler) {
            *lengths.entry(function).or_default() += 1;
        }
        previous_line = line;
    }
    let long = lengths.into_iter().filter(|(_, length)| *length > LONGEST_FUNCTION);
    let weighed = long.filter_map(|(index, length)| {
        let function = &source.statements[index];
        let at = function.name?;
        let name = (at..function.head.end).take_while(|at| source.text(*at) != "(");
        let name = name.map(|at| source.text(at)).collect();
        let (line, last_line) = (source.tokens[at].line, source.last_line(function));
        let kind = Kind::LongFunction { name, lines: last_line + 1 - line };
        Some((length, Suggestion { line, last_line, kind }))
    });
    weighed.collect()
}

/// One for each function at most.
fn deep_nests(source: &Source) -> Vec<Weighed> {
    // For each statement: its depth, and the statement above it that first went too deep.
    let mut nests: Vec<(usize, Option<usize>)> = Vec::new();
    let mut deepest = BTreeMap::<Option<usize>, (usize, usize)>::new();
    for (index, statement) in source.statements.iter().enumerate() {
        let (outer, start) = statement.parent.map_or((0, None), |parent| nests[parent]);
        let depth = outer + usize::from(statement.role == Role::Control);
        let start = start.or((depth > DEEPEST_NESTING).then_some(index));
        nests.push((depth, start));
        if let Some(start) = start {
            let worst = deepest.entry(statement.function).or_default();
            if depth > worst.0 {
                *worst = (depth, start);
            }
        }
    }
    let weighed = deepest.into_values().map(|(depth, start)| {
        let start = &source.statements[start];
        let (line, last_line) = (source.first_token(start).line, source.last_line(start));
        (depth, Suggestion { line, last_line, kind: Kind::DeepNesting { depth } })
    });
    weighed.collect()
}
