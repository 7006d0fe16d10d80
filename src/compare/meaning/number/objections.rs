//! Why a number with the right value may still not be the program's answer.

use super::agreement::Agreement;
use super::by_label::short;
use super::names::Beside;
use super::verdict::Scene;
use super::{Quantity, Wanted};
use crate::compare::meaning::printout::{Piece, Role};
use crate::compare::meaning::vocabulary::{are_rivals, is_telling, names_any_result};
use crate::compare::quoted;
use crate::model::Mistake;

/// Among more numbers than this, the right one is a guess.
const MOST_RIVALS: usize = 200;

impl Scene<'_> {
    /// The words or signs beside the number say that it is something else.
    pub fn contradiction(&self, check: usize, wanted: &Wanted, at: usize, is_by_label: bool) -> Option<Mistake> {
        let (quantity, beside) = (&self.numbers.checks[check], Beside::of(self.printout, at));
        let is_named = is_by_label || self.is_named(quantity, at);
        let is_foreign = |piece: &&Piece| {
            let word = piece.word().unwrap_or_default();
            self.numbers.checks.iter().any(|other| other.names.has(piece))
                || (word.len() > 1 && quantity.names.is_ruled_out_by(word))
                || (self.numbers.lexicon.is_given(word) && self.is_stated(piece, at))
        };
        let label = beside.stated().into_iter().flatten().find(is_foreign).filter(|_| !is_named);
        let unit = beside.unit().filter(|unit| {
            let is_own = beside.after.last().is_some_and(|it| quantity.names.has(it));
            let is_other = |own: &String| are_rivals(unit, own);
            wanted.unit.as_ref().is_some_and(is_other)
                || quantity.names.is_ruled_out_by(unit)
                || (wanted.unit.is_none() && !is_own && self.numbers.lexicon.is_given(unit))
        });
        let is_share = self.printout.gap_before(at + 1).trim_start_matches(' ').starts_with('%');
        let sign = (is_share && !wanted.is_share && self.numbers.has_given()).then_some("%");
        let what = match (label.map(|it| &*it.text).or(unit).or(sign), self.is_false_equation(at)) {
            (Some(word), _) => format!("with {}", quoted(word)),
            (None, true) => "at the end of a calculation that does not give it".to_owned(),
            (None, false) => return None,
        };
        let summary = format!("you print {}, but {what}", short(&wanted.value));
        Some(Mistake::new("another label", summary))
    }

    /// A word for the input is a prompt the first time, and a label only after that.
    fn is_stated(&self, word: &Piece, at: usize) -> bool {
        let earlier = &self.printout.pieces[..self.printout.clauses[word.clause].pieces.start];
        word.clause == self.printout.pieces[at].clause && word.span.start > self.printout.pieces[at].span.start
            || earlier.iter().rev().take(MOST_RIVALS).any(|it| it.text == word.text)
    }

    /// `12 - 7 = 19`
    fn is_false_equation(&self, at: usize) -> bool {
        let operand = |offset| self.printout.beside(at, offset).filter(|it| it.role == Role::Echo);
        let (Some(left), Some(right)) = (operand(-2), operand(-1)) else { return false };
        let signs = |at| self.printout.gap_before(at).replace([' ', '(', ')'], "");
        let (Some(a), Some(b), Some(result)) = (left.value, right.value, self.printout.pieces[at].value) else {
            return false;
        };
        let operator = signs(at - 1);
        let exact = match operator.strip_suffix('-').filter(|_| b < 0.0).unwrap_or(&operator) {
            "+" => a + b,
            "-" => a - b,
            "*" | "×" => a * b,
            "/" | "÷" => a / b,
            _ => return false,
        };
        let is_whole_equation = self.printout.beside(at, -3).is_none_or(|it| it.clause != left.clause || !it.is_number());
        is_whole_equation && signs(at).starts_with('=') && (exact - result).abs() >= 1.0_f64.max(exact.abs() / 1e3)
    }

    /// Another number claims to be the answer. `is_labelled` says that the labels prefer this one.
    pub fn rival(&self, check: usize, wanted: &Wanted, at: usize, is_labelled: bool) -> Option<Mistake> {
        let (quantity, beside) = (&self.numbers.checks[check], Beside::of(self.printout, at));
        let (fit, is_debugging) = (quantity.names.fit(&beside), self.printout.is_debugging(at));
        let claims = |&other: &usize| {
            let theirs = Beside::of(self.printout, other);
            let is_later = other > at;
            let mut telling = theirs.stated_words().filter(|word| is_telling(word));
            let is_plain = telling.next().is_none();
            match (quantity.names.fit(&theirs), fit) {
                _ if self.printout.is_debugging(other) && !is_debugging => false,
                _ if is_debugging => true,
                _ if is_labelled && self.is_listed(other) => false,
                (Some(theirs), Some(own)) => theirs > own || (theirs == own && !is_labelled),
                (Some(_), None) => !is_labelled,
                (None, _) if is_later && is_plain && theirs.stated_words().any(names_any_result) => true,
                (None, _) if self.is_for_another_case(&theirs, other) => true,
                (None, Some(_)) => false,
                (None, None) => {
                    !is_labelled && (self.is_close(at, other) || (is_later && beside.is_bare()))
                }
            }
        };
        let differs = |&other: &usize| {
            quantity.agreement(wanted, &self.printout.pieces[other]) == Agreement::Different
        };
        let same_turn = self.unexplained().filter(|&other| other >= self.turn_start(at));
        let other = same_turn.filter(differs).take(MOST_RIVALS).find(claims)?;
        let (expected, yours) = (short(&wanted.value), short(&self.printout.pieces[other].text));
        let summary = format!("expected {expected}, yours gives both {expected} and {yours}");
        Some(Mistake::new("several values", summary))
    }

    /// The program gives what only other cases ask for, so the reader is left to choose.
    fn is_for_another_case(&self, beside: &Beside, at: usize) -> bool {
        let unasked = self.numbers.checks.iter().zip(self.wanted).filter(|(_, it)| it.is_none());
        let mut unasked = unasked.filter(|(quantity, _)| quantity.names.fit(beside).is_some());
        self.wanted.iter().flatten().count() == 1
            && self.printout.pieces[at].value != Some(0.0)
            && unasked.next().is_some()
    }

    fn is_close(&self, at: usize, other: usize) -> bool {
        let [own, theirs] = [at, other].map(|it| self.printout.pieces[it].value.unwrap_or_default());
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
