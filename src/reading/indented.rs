//! The statements of Python. Docstrings are left out of them.

use std::ops::Range;

use super::statements::{Role, Source};
use super::tokens::{Class, width};

/// As Python counts it.
const TAB: usize = 8;

pub fn read(source: &mut Source) {
    // The statements whose bodies are being read, each with the width of its margin.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut start, mut previous_end) = (0, 0);
    while start < source.tokens.len() {
        let count = source.tokens.len();
        let next_line =
            source.outer(start..count).skip(1).find(|at| source.tokens[*at].starts_line);
        let end = next_line.unwrap_or(count);
        if !(start..end).all(|at| source.is(at, Class::Quoted)) {
            let margin = width(source.tokens[start].margin, TAB);
            while let Some((closed, _)) = open.pop_if(|(_, outer)| *outer >= margin) {
                source.statements[closed].end = previous_end;
            }
            let parent = open.last().map(|(index, _)| *index);
            open.extend(add_line(source, start..end, parent).map(|index| (index, margin)));
            previous_end = end;
        }
        start = end;
    }
    for (closed, _) in open {
        source.statements[closed].end = previous_end;
    }
}

/// Returns the statement that the line opens, if any.
fn add_line(source: &mut Source, line: Range<usize>, parent: Option<usize>) -> Option<usize> {
    let role = match source.text(line.start + usize::from(source.text(line.start) == "async")) {
        "def" => Role::Function,
        "class" => Role::Type,
        "if" | "elif" | "else" | "for" | "while" => Role::Control,
        "try" | "except" | "finally" | "with" => Role::Block,
        // `match` and `case`, which are also ordinary names.
        _ if source.text(line.end - 1) == ":" => Role::Block,
        _ => Role::Simple,
    };
    let mut start = line.start;
    let mut opened = None;
    if role != Role::Simple {
        let colon = source.outer(line.clone()).find(|at| source.text(*at) == ":");
        start = colon.map_or(line.end, |colon| colon + 1);
        opened = Some(source.add(role, line.start..start, parent));
    }
    let semicolons = source.outer(start..line.end).filter(|at| source.text(*at) == ";");
    for end in semicolons.chain([line.end]).collect::<Vec<_>>() {
        if start < end {
            source.add(Role::Simple, start..end, opened.or(parent));
        }
        start = end + 1;
    }
    opened
}
