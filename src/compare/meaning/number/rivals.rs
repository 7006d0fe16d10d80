//! Whether another number claims to be the answer, beside one that has the right value.

use super::agreement::Agreement;
use super::by_label::short;
use super::names::Beside;
use super::verdict::Scene;
use super::{Quantity, Wanted};
use crate::compare::meaning::printout::{Piece, REACH, Role};
use crate::compare::meaning::vocabulary::{is_function_word, is_telling, names_any_result};
use crate::model::Mistake;

/// Among more numbers than this, the right one is a guess.
const MOST_RIVALS: usize = 200;

impl Scene<'_> {
    /// "Area: 5", where 5 is the input.
    fn labelled_echo(&self, quantity: &Quantity) -> Option<usize> {
        let printout = self.printout;
        printout.numbers().take(MOST_RIVALS).find(|&at| {
            let (piece, beside) = (&printout.pieces[at], Beside::of(printout, at));
            piece.role == Role::Echo
                && printout.clauses[piece.clause].pieces.len() == 1
                && printout.gap_before(at + 1).contains('\n')
                && !printout.gap_before(at).contains('\n')
                && quantity.names.fit(&beside) > Some(0)
        })
    }

    /// `is_labelled` says that the labels prefer this one.
    pub fn rival(
        &self,
        check: usize,
        wanted: &Wanted,
        at: usize,
        is_labelled: bool,
    ) -> Option<Mistake> {
        let (quantity, beside) = (&self.numbers.checks[check], Beside::of(self.printout, at));
        let (fit, is_debugging) = (quantity.names.fit(&beside), self.printout.is_debugging(at));
        let claims = |&other: &usize| {
            let theirs = Beside::of(self.printout, other);
            let is_later = other > at;
            let mut telling = theirs.stated_words().filter(|word| is_telling(word));
            let is_plain = telling.next().is_none();
            match (quantity.names.fit(&theirs), fit) {
                _ if self.printout.is_debugging(other) && !is_debugging => false,
                _ if is_debugging
                    || (other.abs_diff(at) == 2
                        && self.printout.pieces[at.midpoint(other)].text == "or") =>
                {
                    true
                }
                _ if other == at + 1 && self.starts_row_of_guesses(at) => true,
                _ if self.is_for_smaller_input(other, at) => false,
                _ if theirs.before.last().is_some_and(|it| it.text == "than") => false,
                // Without other outputs, any number of a title would seem to be news.
                _ if is_labelled && self.tracks.is_empty() => false,
                _ if is_labelled && self.is_listed(other) => false,
                (Some(theirs), Some(own)) => theirs > own || (theirs == own && !is_labelled),
                (Some(_), None) => !is_labelled,
                (None, _)
                    if is_later && is_plain && theirs.stated_words().any(names_any_result) =>
                {
                    true
                }
                (None, None) if is_later && self.repeats_label(&beside, &theirs) => true,
                (None, _) if self.is_for_another_case(&theirs, other) => true,
                (None, Some(_)) => false,
                (None, None) => {
                    // Two small counts are often close, and each has its own word.
                    let is_count = !is_plain
                        && !self.printout.pieces[at].text.contains('.')
                        && !theirs.after.is_empty();
                    let is_close = self.is_close(at, other) && !is_count && !self.is_typed(other);
                    !is_labelled
                        && (is_close
                            || (is_later && beside.is_bare())
                            || self.lists_input(at, other))
                }
            }
        };
        let differs = |&other: &usize| {
            quantity.agreement(wanted, &self.printout.pieces[other]) == Agreement::Different
        };
        let same_turn = self.unexplained().filter(|&other| other >= self.turn_start(at));
        let echo = || {
            self.labelled_echo(quantity).filter(|it| fit.is_none() && !is_labelled && differs(it))
        };
        let other = same_turn.filter(differs).take(MOST_RIVALS).find(claims).or_else(echo)?;
        let (expected, yours) = (short(&wanted.value), short(&self.printout.pieces[other].text));
        let summary = format!("expected {expected}, yours gives both {expected} and {yours}");
        Some(Mistake::new("several values", summary))
    }

    /// "ans = 14 ans = 0" gives the one result twice.
    fn repeats_label(&self, own: &Beside, theirs: &Beside) -> bool {
        let label = |it: &Beside| Vec::from_iter(it.stated()[0].iter().map(|it| it.text.clone()));
        self.wanted.iter().flatten().count() == 1
            && own.stated()[0].last().and_then(Piece::word).is_some_and(|it| !is_function_word(it))
            && label(own) == label(theirs)
    }

    /// "Area: 6.0 12.0 5.0" has one label, and nothing to say which number is meant.
    fn starts_row_of_guesses(&self, at: usize) -> bool {
        let printout = self.printout;
        let is_separator = |sign: char| sign.is_whitespace() || ",/|.".contains(sign);
        let is_bare = |it: usize| {
            printout.pieces[it].is_number() && printout.gap_after(it).chars().all(is_separator)
        };
        let following = (1..=REACH as isize).map_while(|it| printout.beside(at, it)).count();
        let label = printout.beside(at, -1).filter(|it| !it.is_number());
        label.is_some_and(|it| !printout.clauses[it.clause].is_prompt)
            && (1..REACH).contains(&following)
            && (at..=at + following).all(is_bare)
    }

    /// "f(4) is 3" may lead up to "f(5) is 5", where the input is 5.
    fn is_for_smaller_input(&self, other: usize, at: usize) -> bool {
        let line = |at: usize| {
            let side = |step: isize| {
                (1..=REACH as isize).map_while(move |count| self.printout.beside(at, step * count))
            };
            let mut pieces = Vec::from_iter(
                side(-1).take_while(|it| !self.printout.clauses[it.clause].is_prompt),
            );
            pieces.reverse();
            pieces.extend([&self.printout.pieces[at]].into_iter().chain(side(1)));
            pieces
        };
        let (own, theirs) = (line(at), line(other));
        let is_given =
            |piece: &&&Piece| piece.value.is_some_and(|it| self.given.fields_with(it) != 0);
        let input =
            own.iter().position(|it| is_given(&it) && it.span != self.printout.pieces[at].span);
        let is_input =
            input.is_some_and(|place| own[place].span == self.printout.pieces[other].span);
        other < at
            && (is_input
                || own.iter().map(|it| it.word()).eq(theirs.iter().map(|it| it.word()))
                    && input.is_some_and(|place| theirs[place].value < own[place].value))
    }

    /// The program gives what only other cases ask for, so the reader is left to choose.
    fn is_for_another_case(&self, beside: &Beside, at: usize) -> bool {
        let unasked = self.numbers.checks.iter().zip(self.wanted).filter(|(_, it)| it.is_none());
        let mut unasked = unasked.filter(|(quantity, _)| quantity.names.fit(beside).is_some());
        self.wanted.iter().flatten().count() == 1
            && self.printout.pieces[at].value != Some(0.0)
            && unasked.next().is_some()
    }

    /// "9 and 7", where both were typed, picks neither.
    fn lists_input(&self, at: usize, other: usize) -> bool {
        let pieces = &self.printout.pieces;
        at.abs_diff(other) == 2
            && pieces[at.midpoint(other)].text == "and"
            && self.is_typed(at)
            && self.is_typed(other)
    }

    fn is_typed(&self, at: usize) -> bool {
        self.printout.pieces[at].value.is_some_and(|it| self.given.fields_with(it) != 0)
    }

    fn is_close(&self, at: usize, other: usize) -> bool {
        let [own, theirs] =
            [at, other].map(|it| self.printout.pieces[it].value.unwrap_or_default());
        (own - theirs).abs() <= 1.0_f64.max(own.abs() / 4.0)
    }

    pub fn is_listed(&self, at: usize) -> bool {
        [-1, 1].into_iter().any(|step| self.printout.beside(at, step).is_some_and(Piece::is_number))
    }

    pub fn is_named(&self, quantity: &Quantity, at: usize) -> bool {
        let beside = Beside::of(self.printout, at);
        quantity.names.is_in(beside.before) || quantity.names.is_in(beside.after)
    }
}
