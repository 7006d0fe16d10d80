//! Runs of statements that a file has twice, word for word.

use std::collections::{HashMap, HashSet};

use super::statements::{Role, Source, Statement};
use super::suggestions::{Kind, Suggestion, Weighed};
use super::words::Language;

/// Different ones, so that a column of like calls is no block.
const FEWEST_STATEMENTS: usize = 6;
const FEWEST_TOKENS: usize = 50;

pub fn find(source: &Source) -> Vec<Weighed> {
    // Outside functions there are only declarations, except in Python.
    let is_code = |it: &&Statement| it.function.is_some() || source.language == Language::Python;
    let statements: Vec<_> = source.statements.iter().filter(is_code).collect();
    let wordings = wordings(source, &statements);
    let mut firsts = HashMap::new();
    let mut found = HashMap::<usize, Weighed>::new();
    let mut at = 0;
    while let Some(window) = wordings.get(at..at + FEWEST_STATEMENTS) {
        let first = *firsts.entry(window).or_insert(at);
        let is_alike = |step: &usize| {
            wordings.get(at + step) == Some(&wordings[first + step])
                && statements[at + step].depth + statements[first].depth
                    == statements[first + step].depth + statements[at].depth
        };
        let length = (0..at - first).take_while(is_alike).count();
        let different: HashSet<_> = wordings[at..at + length].iter().collect();
        if different.len() >= FEWEST_STATEMENTS
            && let Some(weighed) = weigh(source, statements[first], &statements[at..at + length])
        {
            // A third copy says nothing new.
            found.entry(first).or_insert(weighed);
        }
        at += length.max(1);
    }
    found.into_values().collect()
}

/// A number for each statement, the same for the same tokens. No run leads into another function.
fn wordings(source: &Source, statements: &[&Statement]) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let numbered = statements.iter().enumerate().map(|(index, statement)| {
        if matches!(statement.role, Role::Function | Role::Type) {
            return index;
        }
        let words: Vec<_> = statement.head.clone().map(|at| source.text(at)).collect();
        *numbers.entry(words).or_insert(index)
    });
    numbered.collect()
}

fn weigh(source: &Source, first: &Statement, run: &[&Statement]) -> Option<Weighed> {
    let last = run.iter().rfind(|statement| statement.role == Role::Simple)?;
    let tokens = run.iter().map(|statement| statement.head.len()).sum();
    let (line, last_line) = (source.first_token(run[0]).line, source.last_line(last));
    let first_line = source.first_token(first).line;
    let kind = Kind::RepeatedBlock { first_line, lines: last_line + 1 - line };
    (tokens >= FEWEST_TOKENS && first_line < line)
        .then_some((tokens, Suggestion { line, last_line, kind }))
}
