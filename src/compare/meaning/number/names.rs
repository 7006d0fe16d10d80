//! The words beside a number, and whether they call it what a check looks for.

use std::ops::Range;

use super::words::worth;
use crate::compare::meaning::printout::{Piece, Printout, REACH, Role};
use crate::compare::meaning::vocabulary::{
    self, Kin, abbreviates, are_rivals, is_function_word, is_like, is_telling,
};
use crate::model::NumberCheck;

/// The words on each side of a number that may be its label.
pub struct Beside<'a> {
    pub before: &'a [Piece],
    pub after: &'a [Piece],
    /// The words before it ask for input, so they may be about something else.
    pub follows_prompt: bool,
}

/// All that one check's number may be called.
#[derive(Debug)]
pub struct Names {
    words: Vec<String>,
    /// "si" for "simple interest".
    initials: Vec<String>,
    kin: Kin,
}

impl<'a> Beside<'a> {
    pub fn of(printout: &'a Printout, at: usize) -> Self {
        let (pieces, clause) = (&printout.pieces, printout.pieces[at].clause);
        let own = printout.clauses[clause].pieces.clone();
        // "(3, 'dimes')"
        let is_in_pair =
            printout.gap_before(at).ends_with('(') && printout.gap_before(at + 1).starts_with(',');
        if let Some(name) = printout.beside(at, 1).filter(|it| is_in_pair && !it.is_number()) {
            let after = printout.pieces_of(name.clause).split(is_value).next().unwrap_or_default();
            return Self {
                before: &[],
                after: &after[..after.len().min(REACH)],
                follows_prompt: false,
            };
        }
        // A number that stands alone has its label in the clause or the line before.
        let starts_clause = pieces[own.start..at].iter().all(|it| is_function_word(&it.text));
        let earlier = clause.checked_sub(1).filter(|&earlier| {
            let last = &pieces[own.start - 1];
            let is_alone = own.len() == 1 && !printout.pieces_of(earlier).iter().any(is_value);
            let goes_on = last.line == pieces[at].line && printout.clauses[earlier].is_open;
            starts_clause && !is_value(last) && (goes_on || is_alone)
        });
        let labelling = &printout.clauses[earlier.unwrap_or(clause)];
        let before = &pieces[labelling.pieces.start.max(at.saturating_sub(REACH))..at];
        let before = before.rsplit(is_value).next().unwrap_or_default();
        let reach: Range<usize> = at + 1..own.end.min(at + 1 + REACH);
        let after = pieces[reach].split(is_value).next().unwrap_or_default();
        // In "dimes: 3 nickels: 1", "nickels" belongs to the next number.
        let end = at + 1 + after.len();
        let is_next_label = end == own.end
            && printout.clauses[clause].is_open
            && printout.beside(end - 1, 1).is_some_and(Piece::is_number);
        // So does "mean" in "sum 6 mean 2".
        let is_between = after.len() == 1 && !before.is_empty() && end + 1 == own.end;
        let after = if is_next_label || is_between { &[] } else { after };
        // In "2 dimes and 1 cent", "dimes" belongs to the number before.
        let follows_value = (at - before.len())
            .checked_sub(1)
            .is_some_and(|it| it >= own.start && is_value(&pieces[it]));
        let before = match follows_value && !after.is_empty() && !pieces[own.end - 1].is_number() {
            true => before
                .iter()
                .rposition(|it| is_function_word(&it.text))
                .map_or(&[][..], |it| &before[it..]),
            false => before,
        };
        Self { before, after, follows_prompt: labelling.is_prompt }
    }

    /// The two sides, without a prompt.
    pub fn stated(&self) -> [&'a [Piece]; 2] {
        [if self.follows_prompt { &[] } else { self.before }, self.after]
    }

    pub fn stated_words(&self) -> impl Iterator<Item = &'a str> {
        self.stated().into_iter().flatten().filter_map(Piece::word)
    }

    /// The same, without the words that go with an echo: "a rate of 5 for 2 years is".
    pub fn own_words(&self) -> impl Iterator<Item = &'a Piece> {
        let [before, after] = self.stated();
        let start = before.iter().rposition(|it| it.role == Role::Echo).map_or(0, |echo| echo + 2);
        let has_echo = after.iter().any(|it| it.role == Role::Echo);
        before.iter().skip(start).chain(after.iter().take(if has_echo { 1 } else { after.len() }))
    }

    /// The "month" of "per month".
    pub fn period(&self) -> Option<&'a str> {
        let mut words = self.after.iter().filter_map(Piece::word).skip_while(|word| *word != "per");
        words.nth(1).filter(|word| are_rivals(word, "second"))
    }

    pub fn is_bare(&self) -> bool {
        self.stated_words().next().is_none()
    }

    /// The one word that follows it and ends the clause, if that is a unit.
    pub fn unit(&self) -> Option<&'a str> {
        let is_unit = |piece: &Piece| piece.word().is_some_and(vocabulary::is_in_a_family);
        match self.after {
            // "km/h" is neither.
            [first, _] if is_unit(first) => None,
            [last] | [_, last] => last.word().filter(|_| is_unit(last)),
            _ => None,
        }
    }
}

fn is_value(piece: &Piece) -> bool {
    piece.is_number() && matches!(piece.role, Role::News | Role::Item)
}

impl Names {
    pub fn new(check: &NumberCheck) -> Self {
        let (mut words, mut initials) = (Vec::new(), Vec::new());
        for label in check.labels.iter().chain(&check.loose_labels) {
            let label = label.to_lowercase();
            let own = label.split(|c: char| !c.is_alphanumeric() && c != '.');
            let own = Vec::from_iter(own.filter(|it| !it.is_empty() && !is_function_word(it)));
            if own.len() > 1 {
                initials.push(own.iter().filter_map(|word| word.chars().next()).collect());
            }
            words.extend(own.into_iter().map(str::to_owned));
        }
        // "Fives" are "$5 bills".
        words.extend(Vec::from_iter(words.iter().filter_map(|it| Some(worth(it)?.to_string()))));
        words.sort();
        words.dedup();
        let kin = words.iter().map(|word| Kin::of(word)).fold(Kin::default(), Kin::with);
        Self { words, initials, kin }
    }

    pub fn has(&self, piece: &Piece) -> bool {
        let Some(word) = piece.word() else {
            let is_equal = |known: &String| known.parse().ok() == piece.value;
            return !is_value(piece) && self.words.iter().any(is_equal);
        };
        let word = &word.to_lowercase();
        let is_meant = |known: &String| {
            is_like(word, known)
                || (abbreviates(word, known) && is_telling(word) && !are_rivals(word, known))
        };
        self.initials.contains(word)
            || self.kin.shares_member(Kin::of(word))
            || self.words.iter().any(is_meant)
    }

    /// Whether these words hold one of its names, or spell out one that is short.
    pub fn is_in(&self, side: &[Piece]) -> bool {
        let words = side.iter().filter_map(Piece::word).filter(|word| !is_function_word(word));
        let initials = String::from_iter(words.filter_map(|word| word.chars().next()));
        let is_spelled_out = |known: &String| known.len() > 2 && initials.contains(known);
        side.iter().any(|piece| self.has(piece)) || self.words.iter().any(is_spelled_out)
    }

    /// "smallest", for a number that is called "largest".
    pub fn is_ruled_out_by(&self, word: &str) -> bool {
        self.kin.is_rival_of(Kin::of(word))
    }

    /// Higher where more of the words beside a number are its names, and fewer are not.
    pub fn fit(&self, beside: &Beside) -> Option<i32> {
        let fit = |side: &[Piece]| {
            let weight = |piece: &Piece| match piece.word() {
                _ if self.has(piece) => 1,
                Some(word) if is_telling(word) => -1,
                _ => 0,
            };
            self.is_in(side).then(|| side.iter().map(weight).sum())
        };
        beside.stated().into_iter().filter_map(fit).max()
    }
}
