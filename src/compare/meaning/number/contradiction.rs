//! Whether the words or signs beside a right value say that it is something else.

use super::by_label::short;
use super::names::Beside;
use super::verdict::Scene;
use super::{Quantity, Wanted, arithmetic};
use crate::compare::meaning::printout::{Piece, REACH, Role};
use crate::compare::meaning::vocabulary::{ALARMS, are_rivals, is_in_a_family, is_telling};
use crate::compare::quoted;
use crate::model::Mistake;
use crate::text::is_among;

/// A prompt is no further back than this many pieces.
const PROMPT_REACH: usize = 200;

impl Scene<'_> {
    /// `is_by_label` says that the labels alone give this number to the check.
    pub fn contradiction(
        &self,
        check: usize,
        wanted: &Wanted,
        at: usize,
        is_by_label: bool,
    ) -> Option<Mistake> {
        let (quantity, beside) = (&self.numbers.checks[check], Beside::of(self.printout, at));
        let is_named = is_by_label || self.is_named(quantity, at);
        let value = self.printout.pieces[at].value;
        let word = (self.other_label(quantity, &beside, at).filter(|_| !is_by_label))
            .or_else(|| opposite(quantity, &beside))
            .or_else(|| self.name_of_input(&beside, at).filter(|_| !is_named))
            .or_else(|| self.alarm(quantity, at).filter(|_| !is_by_label))
            .or_else(|| self.other_unit(quantity, wanted, &beside, at))
            .or_else(|| arithmetic::wrong_name(&beside, value, self.given).filter(|_| !is_named));
        let what = match word {
            Some(word) => format!("with {}", quoted(word)),
            None if arithmetic::is_false_equation(self.printout, at) => {
                "in an equation that does not give it as the result".to_owned()
            }
            None => return None,
        };
        Some(Mistake::new(
            "another label",
            format!("you print {}, but {what}", short(&wanted.value)),
        ))
    }

    /// Another check's label. A word that two checks share names neither.
    fn other_label<'b>(
        &self,
        quantity: &Quantity,
        beside: &Beside<'b>,
        at: usize,
    ) -> Option<&'b str> {
        let is_anothers = |piece: &Piece| {
            self.numbers.checks.iter().any(|it| it.index != quantity.index && it.names.has(piece))
        };
        let has_own = beside
            .before
            .iter()
            .chain(beside.after)
            .any(|it| quantity.names.has(it) && !is_anothers(it));
        // "H:M:S 4:10:09"
        let is_under_heading =
            [1, 2].iter().all(|&it| self.printout.beside(at, it).is_some_and(Piece::is_number));
        let mut stated = beside.stated().into_iter().flatten();
        let other = stated.find(|it| is_anothers(it) && !quantity.names.has(it));
        other.filter(|_| !has_own && !is_under_heading).map(|it| &*it.text)
    }

    fn name_of_input<'b>(&self, beside: &Beside<'b>, at: usize) -> Option<&'b str> {
        let is_input =
            |it: &&Piece| self.numbers.lexicon.is_given(&it.text) && self.is_stated(it, at);
        // "Final amount" is no name of the input "amount".
        let mut telling =
            beside.own_words().filter_map(Piece::word).filter(|word| is_telling(word));
        let is_all_given = telling.all(|word| self.numbers.lexicon.is_given(word));
        beside.own_words().find(is_input).filter(|_| is_all_given).map(|it| &*it.text)
    }

    /// "Error: cannot divide by 0"
    fn alarm(&self, quantity: &Quantity, at: usize) -> Option<&str> {
        let mut before = (1..=REACH as isize).map_while(|offset| self.printout.beside(at, -offset));
        let alarm = before.find(|it| {
            it.role == Role::News && is_among(ALARMS, &it.text) && !quantity.names.has(it)
        });
        alarm.map(|it| &*it.text)
    }

    fn other_unit<'b>(
        &self,
        quantity: &Quantity,
        wanted: &Wanted,
        beside: &Beside<'b>,
        at: usize,
    ) -> Option<&'b str> {
        let is_own = beside.after.last().is_some_and(|it| quantity.names.has(it));
        let unit = beside.unit().filter(|unit| match &wanted.unit {
            Some(own) => are_rivals(unit, own),
            None => {
                quantity.names.is_ruled_out_by(unit)
                    || (!is_own && self.numbers.lexicon.is_given_unit(unit))
            }
        });
        // In "100 at 5% per year", the period is about the rate.
        let is_last = !beside.after.iter().any(Piece::is_number);
        let period = beside.period().filter(|_| !wanted.has_period && is_last);
        let is_share = self.printout.gap_before(at + 1).trim_start_matches(' ').starts_with('%');
        unit.or(period)
            .or((is_share && !wanted.is_share && !self.may_be_share(quantity, at)).then_some("%"))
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

    /// A word for the input is a prompt the first time, and a label only after that.
    fn is_stated(&self, word: &Piece, at: usize) -> bool {
        let earlier = &self.printout.pieces[..self.printout.clauses[word.clause].pieces.start];
        word.clause == self.printout.pieces[at].clause
            && word.span.start > self.printout.pieces[at].span.start
            || earlier.iter().rev().take(PROMPT_REACH).any(|it| it.text == word.text)
    }
}

/// "smallest", where the check says "largest" and these words do not.
fn opposite<'b>(quantity: &Quantity, beside: &Beside<'b>) -> Option<&'b str> {
    let mut all = beside.before.iter().chain(beside.after);
    let has_own = all.any(|it| is_in_a_family(&it.text) && quantity.names.has(it));
    let last_two = beside
        .before
        .last_chunk()
        .map(|[first, second]: &[Piece; 2]| [&*first.text, &*second.text]);
    if let Some(
        ["more" | "less" | "fewer", word @ "than"]
        | ["at", word @ ("least" | "most")]
        | [_, word @ "not"],
    ) = last_two
    {
        return Some(word);
    }
    // "3 is smaller than 4" says the opposite of 4.
    if beside.before.last().is_some_and(|it| it.text == "than") {
        return has_own.then_some("than");
    }
    let mut words = beside.own_words().filter_map(Piece::word).filter(|_| !has_own);
    words.find(|word| word.len() > 1 && quantity.names.is_ruled_out_by(word))
}
