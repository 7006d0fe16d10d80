//! Why a number with the right value may still not be the program's answer.

use super::agreement::Agreement;
use super::by_label::short;
use super::names::Beside;
use super::verdict::Scene;
use super::{Quantity, Wanted, arithmetic};
use crate::compare::meaning::printout::{Piece, REACH, Role};
use crate::compare::meaning::vocabulary::{ALARMS, are_rivals, is_telling, names_any_result};
use crate::compare::quoted;
use crate::model::Mistake;
use crate::text::is_among;

/// Among more numbers than this, the right one is a guess.
const MOST_RIVALS: usize = 200;

impl Scene<'_> {
    /// The words or signs beside the number say that it is something else.
    pub fn contradiction(
        &self,
        check: usize,
        wanted: &Wanted,
        at: usize,
        is_by_label: bool,
    ) -> Option<Mistake> {
        let (quantity, beside) = (&self.numbers.checks[check], Beside::of(self.printout, at));
        let is_named = is_by_label || self.is_named(quantity, at);
        let is_anothers = |piece: &Piece| {
            self.numbers.checks.iter().any(|it| it.index != quantity.index && it.names.has(piece))
        };
        // "Simple interest" and "compound interest" share a word that names neither.
        let is_own = |piece: &Piece| quantity.names.has(piece) && !is_anothers(piece);
        let is_only_own = is_by_label || beside.before.iter().chain(beside.after).any(is_own);
        // "H:M:S 4:10:09"
        let is_under_heading =
            [1, 2].iter().all(|&it| self.printout.beside(at, it).is_some_and(Piece::is_number));
        let is_foreign = |piece: &&Piece| {
            let word = piece.word().unwrap_or_default();
            (is_anothers(piece) && !quantity.names.has(piece))
                || (word.len() > 1 && quantity.names.is_ruled_out_by(word))
        };
        let is_input = |piece: &&Piece| {
            self.numbers.lexicon.is_given(&piece.text) && self.is_stated(piece, at)
        };
        let is_alarm = |piece: &&Piece| {
            piece.role == Role::News && is_among(ALARMS, &piece.text) && !quantity.names.has(piece)
        };
        let on_line = (1..=REACH as isize).map_while(|offset| self.printout.beside(at, -offset));
        let label = (beside
            .stated()
            .into_iter()
            .flatten()
            .find(is_foreign)
            .filter(|_| !is_only_own && !is_under_heading))
        .or_else(|| beside.own_words().find(is_input).filter(|_| !is_named))
        .or_else(|| on_line.into_iter().find(is_alarm).filter(|_| !is_by_label));
        let period = beside.period().filter(|_| {
            !wanted.has_period
                && !self.printout.pieces[at + 1..].iter().take(REACH).any(Piece::is_number)
        });
        let unit = beside.unit().filter(|unit| {
            let is_own = beside.after.last().is_some_and(|it| quantity.names.has(it));
            let is_other = |own: &String| are_rivals(unit, own);
            wanted.unit.as_ref().is_some_and(is_other)
                || quantity.names.is_ruled_out_by(unit)
                || (wanted.unit.is_none() && !is_own && self.numbers.lexicon.is_given_unit(unit))
        });
        let is_share = self.printout.gap_before(at + 1).trim_start_matches(' ').starts_with('%');
        let sign =
            (is_share && !wanted.is_share && !self.may_be_share(quantity, at)).then_some("%");
        let operation = arithmetic::wrong_name(&beside, self.printout.pieces[at].value, self.given)
            .filter(|_| !is_named);
        let what = match (
            label.map(|it| &*it.text).or(unit).or(period).or(sign).or(operation),
            arithmetic::is_false_equation(self.printout, at),
        ) {
            (Some(word), _) => format!("with {}", quoted(word)),
            (None, true) => "in an equation that does not give it as the result".to_owned(),
            (None, false) => return None,
        };
        let summary = format!("you print {}, but {what}", short(&wanted.value));
        Some(Mistake::new("another label", summary))
    }

    /// It is called a percentage, or lies among an input that may be percentages.
    fn may_be_share(&self, quantity: &Quantity, at: usize) -> bool {
        let given = || self.given.numbers.iter().filter_map(|it| it.parse::<f64>().ok());
        let value = self.printout.pieces[at].value.unwrap_or_default();
        let is_among_shares =
            given().chain([value]).all(|it| it <= 100.0) && given().any(|it| it <= value);
        is_among_shares
            || quantity
                .settings
                .labels
                .iter()
                .any(|it| it.contains("percent") || it.contains("rate"))
    }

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

    /// A word for the input is a prompt the first time, and a label only after that.
    fn is_stated(&self, word: &Piece, at: usize) -> bool {
        let earlier = &self.printout.pieces[..self.printout.clauses[word.clause].pieces.start];
        word.clause == self.printout.pieces[at].clause
            && word.span.start > self.printout.pieces[at].span.start
            || earlier.iter().rev().take(MOST_RIVALS).any(|it| it.text == word.text)
    }

    /// Another number claims to be the answer. `is_labelled` says that the labels prefer this one.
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
        let echo = || {
            self.labelled_echo(quantity).filter(|it| fit.is_none() && !is_labelled && differs(it))
        };
        let other = same_turn.filter(differs).take(MOST_RIVALS).find(claims).or_else(echo)?;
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
