//! What the labels in one output say about the numbers.

use super::bind::{self, Statement};
use super::lexer;
use super::token::Numeral;
use super::words::Lexicon;
use crate::compare::meaning::given::Given;
use crate::compare::tolerance::Tolerance;

/// More different values than this for one label are guesses.
pub const MOST_READINGS: usize = 2;

#[derive(Default)]
pub struct Statements {
    numerals: Vec<Numeral>,
    statements: Vec<Statement>,
    unlabelled: Vec<usize>,
}

impl Statements {
    pub fn read(lexicon: &Lexicon, text: &str, given: &Given) -> Self {
        let (tokens, numerals) = lexer::tokenize(lexicon, text);
        let (statements, unlabelled) = bind::bind(&tokens, &numerals, &given.numbers);
        Self { numerals, statements, unlabelled }
    }

    /// Forgets what is said of some numbers, which are known by the place at which they end.
    pub fn forget(&mut self, is_noise: impl Fn(usize, usize) -> bool) {
        let numerals = &self.numerals;
        self.statements
            .retain(|it| !numerals[it.numeral].end.is_some_and(|end| is_noise(it.check, end)));
    }

    /// Where each number that is said to be this check's ends.
    pub fn ends(&self, check: usize) -> impl Iterator<Item = usize> {
        self.surest(check).filter_map(|it| self.numerals[it.numeral].end)
    }

    /// The same, with those that are less sure.
    pub fn all_ends(&self, check: usize) -> impl Iterator<Item = usize> {
        let own = self.statements.iter().filter(move |it| it.check == check);
        own.filter_map(|it| self.numerals[it.numeral].end)
    }

    fn surest(&self, check: usize) -> impl Iterator<Item = &Statement> {
        let all = self.statements.iter().filter(move |statement| statement.check == check);
        let least = all.clone().map(|statement| statement.doubt).min();
        all.filter(move |statement| Some(statement.doubt) == least)
    }

    /// "No entry here" is an error message, and no count of entries.
    pub fn states(&self, check: usize) -> bool {
        self.surest(check).any(|Statement { doubt, .. }| {
            !(doubt.is_loose && (doubt.is_spelled || doubt.is_unlinked || doubt.is_aside))
        })
    }

    /// The different values given for a check, up to one more than can be meant.
    pub fn values(&self, check: usize) -> Vec<&Numeral> {
        let all: Vec<_> = self.surest(check).map(|s| &self.numerals[s.numeral]).collect();
        if let [trace @ .., last] = &all[..]
            && trace.last().is_some_and(|end| end.value == last.value)
            && counts_up(trace)
        {
            return vec![last];
        }
        let mut values: Vec<&Numeral> = Vec::new();
        for numeral in all {
            let is_same = |known: &&Numeral| {
                Tolerance::default().accepts(known.value.as_bytes(), numeral.value.as_bytes())
            };
            if values.len() <= MOST_READINGS && !values.iter().any(is_same) {
                values.push(numeral);
            }
        }
        values
    }

    /// The numbers that no check took, if they are few enough to be meant as results.
    pub fn spare(&self, checks: usize) -> Vec<&Numeral> {
        if self.unlabelled.len() > 2 * checks + 1 {
            return Vec::new();
        }
        let is_taken = |numeral| (0..checks).any(|c| self.surest(c).any(|s| s.numeral == numeral));
        let spare = self.unlabelled.iter().filter(|&&numeral| !is_taken(numeral));
        let spare: Vec<_> = spare.map(|&numeral| &self.numerals[numeral]).collect();
        if spare.len() > checks { Vec::new() } else { spare }
    }

    /// Where each number ends that is plainly given as a result.
    pub fn results(&self) -> impl Iterator<Item = usize> {
        let plain = self.statements.iter().filter(|Statement { doubt, .. }| {
            !(doubt.is_unlinked
                || doubt.is_aside
                || doubt.is_spelled
                || doubt.is_listed
                || doubt.is_loose && doubt.is_bare)
        });
        plain.filter_map(|statement| self.numerals[statement.numeral].end)
    }
}

/// A running count that was left in: 1, 2, 3…
fn counts_up(values: &[&Numeral]) -> bool {
    let first = usize::from(values.first().map(|first| &*first.value) != Some("0"));
    values.iter().zip(first..).all(|(numeral, count)| numeral.value.parse() == Ok(count))
}
