//! The two reference solvers, and the inputs made for them. All of it is a pure function of text.

mod dice;
mod go;
mod n_in_a_row;
#[cfg(test)]
mod properties;

use std::fmt;

pub use go::{BOARD_FILE, PROMPT, has_point};

use crate::model::{Input, Solver};
use crate::text;
use dice::Dice;

const STDIN: &str = "standard input";

/// Input that the assignment does not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct BadInput {
    /// The file or stream.
    pub origin: &'static str,
    /// From 1.
    pub line: Option<usize>,
    pub cause: String,
}

impl BadInput {
    fn at(origin: &'static str, line: usize, cause: impl Into<String>) -> Self {
        Self { origin, line: Some(line), cause: cause.into() }
    }
}

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.origin, self.cause),
            None => write!(f, "{}: {}", self.origin, self.cause),
        }
    }
}

/// What a right program prints.
pub fn solve(solver: Solver, input: &Input) -> Result<String, BadInput> {
    match solver {
        Solver::Go => go::solve(input),
        Solver::NInARow => n_in_a_row::solve(input),
    }
}

/// A legal input with at most `size` stones, or at most `size` moves in each game.
pub fn generate(solver: Solver, seed: u64, size: u32) -> Input {
    let dice = &mut Dice::new(seed);
    match solver {
        Solver::Go => go::generate(dice, size as usize),
        Solver::NInARow => n_in_a_row::generate(dice, size as usize),
    }
}

/// Legal inputs that weigh less than `input`, boldest first. None for an illegal one.
pub fn shrink(solver: Solver, input: &Input) -> Box<dyn Iterator<Item = Input>> {
    match solver {
        Solver::Go => Box::new(go::shrink(input)),
        Solver::NInARow => Box::new(n_in_a_row::shrink(input)),
    }
}

/// How much of an input there is for a person to take in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    /// Stones or moves.
    pub pieces: usize,
    /// Orders inputs with as many pieces.
    pub clutter: u128,
}

pub fn weigh(solver: Solver, input: &Input) -> Result<Weight, BadInput> {
    match solver {
        Solver::Go => go::weigh(input),
        Solver::NInARow => n_in_a_row::weigh(input),
    }
}

/// A course's own secret cases, each with its name below `secret/`.
pub fn fresh_cases(solver: Solver, seed: u64) -> Vec<(String, Input)> {
    let dice = &mut Dice::new(seed);
    match solver {
        Solver::Go => go::fresh_cases(dice),
        Solver::NInARow => n_in_a_row::fresh_cases(dice),
    }
}

/// The lines that hold something, numbered from 1, however the text was saved.
fn filled_lines(bytes: &[u8]) -> Vec<(usize, String)> {
    let text = text::decode(bytes).replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']));
    lines.filter(|(_, line)| !line.trim().is_empty()).map(|(n, line)| (n, line.into())).collect()
}

/// A piece of the input, fit for a message.
fn quoted(word: &str) -> String {
    const MOST: usize = 40;
    let start: String = word.chars().take(MOST).collect();
    format!("`{}{}`", text::printable(&start), if start.len() < word.len() { "…" } else { "" })
}

/// Runs of `0..length`: the whole, then halves, quarters and so on, down to each single place.
pub fn runs(length: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let widths = std::iter::successors(Some(length.max(1)), |&width| {
        (width > 1).then_some(width.div_ceil(2))
    });
    widths.flat_map(move |width| {
        (0..length).step_by(width).map(move |start| start..length.min(start + width))
    })
}
