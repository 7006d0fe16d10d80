//! The number check: which value an output gives for each quantity, and whether it is right.

mod agreement;
mod arithmetic;
mod bind;
mod by_label;
mod contradiction;
mod lexer;
mod names;
mod phrase;
mod rivals;
mod sign;
mod slots;
mod statements;
mod token;
mod verdict;
mod words;

use std::collections::HashSet;

pub use agreement::{Agreement, of_piece as agreement};
pub use arithmetic::is_miscalculated;
pub use names::Beside;
use names::Names;
pub use slots::{Sample, Track};
use statements::Statements;
use token::{Label, Token};
use verdict::Scene;
use words::Lexicon;
pub use words::may_label;

use super::given::Given;
use super::printout::{Piece, Printout, Role, line_at};
use super::wording::surroundings;
use crate::compare::BadCheck;
use crate::compare::tolerance::Tolerance;
use crate::model::{Finding, NumberCheck};

/// The number checks of a problem.
#[derive(Debug, Default)]
pub struct Numbers {
    lexicon: Lexicon,
    checks: Vec<Quantity>,
    constant_lines: HashSet<String>,
    /// Words that change from case to case are then no stand-in for a number.
    pub is_beside_choice: bool,
}

#[derive(Debug)]
struct Quantity {
    index: usize,
    label: Option<String>,
    names: Names,
    tolerance: Tolerance,
    settings: NumberCheck,
    /// Some answer states it outside the lines that all answers have.
    varies: bool,
}

/// One check's number in an answer.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub value: String,
    /// Its piece of the answer.
    pub place: usize,
    unit: Option<String>,
    has_period: bool,
    is_share: bool,
}

impl Wanted {
    fn new(value: String, answer: &Printout, at: Option<usize>) -> Self {
        let Some(at) = at else { return Self { value, ..Self::default() } };
        let unit = Beside::of(answer, at).unit().map(str::to_owned);
        let has_period = line_at(&answer.text, answer.pieces[at].span.end).contains("per ");
        Self {
            value,
            place: at,
            unit,
            has_period,
            is_share: answer.gap_before(at + 1).contains('%'),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.value.parse() == Ok(0.0)
    }
}

impl Quantity {
    fn agreement(&self, wanted: &Wanted, piece: &Piece) -> Agreement {
        agreement(self.tolerance, &wanted.value, piece)
    }

    fn is_found_by_label(&self) -> bool {
        self.label.is_some() && ways_to_place(&self.settings) == 0
    }
}

fn ways_to_place(NumberCheck { after, before, position, .. }: &NumberCheck) -> usize {
    [after.is_some(), before.is_some(), position.is_some()].into_iter().filter(|it| *it).count()
}

/// The piece of an answer that a check points at, other than by its labels.
pub fn placed(settings: &NumberCheck, answer: &Printout) -> Option<usize> {
    let mut numbers = answer.numbers();
    let is_number = |at: &usize| answer.pieces.get(*at).is_some_and(Piece::is_number);
    let first_from = |start: usize| answer.pieces.partition_point(|it| it.span.start < start);
    match (&settings.after, &settings.before, settings.position.map(isize::from)) {
        (Some(text), ..) => (answer.text.match_indices(text))
            .map(|(start, _)| first_from(start + text.len()))
            .find(is_number),
        (_, Some(text), _) => (answer.text.match_indices(text))
            .filter_map(|(start, _)| first_from(start).checked_sub(1))
            .find(is_number),
        (.., Some(position @ 1..)) => numbers.nth(position.unsigned_abs() - 1),
        (.., position) => numbers.nth_back(position.unwrap_or(-1).unsigned_abs() - 1),
    }
}

impl Numbers {
    pub fn add(&mut self, index: usize, settings: &NumberCheck) -> Result<(), String> {
        let is_placed = match ways_to_place(settings) {
            0 if settings.labels.is_empty() => {
                return Err(
                    "`labels` must name the number, or `position` give its place".to_owned()
                );
            }
            ways @ 0..=1 => ways == 1,
            _ => return Err("give only one of `after`, `before` and `position`".to_owned()),
        };
        let phrases = settings.labels.iter().chain(&settings.loose_labels).enumerate();
        for (place, phrase) in phrases.filter(|(_, it)| !is_placed || it.parse::<f64>().is_err()) {
            let (check, is_loose) = (self.checks.len(), place >= settings.labels.len());
            self.lexicon
                .add(phrase, Token::Label(Label { check, place, is_loose, is_vague: false }))?;
        }
        for phrase in &settings.unrelated {
            self.lexicon.add(phrase, Token::Unrelated)?;
        }
        settings.given.iter().for_each(|phrase| self.lexicon.add_given(phrase));
        let (absolute, relative) = (settings.absolute_tolerance, settings.relative_tolerance);
        self.checks.push(Quantity {
            index,
            label: settings.labels.first().cloned(),
            names: Names::new(settings),
            tolerance: Tolerance { absolute, relative }.validate()?,
            settings: settings.clone(),
            varies: false,
        });
        Ok(())
    }

    pub fn add_given(&mut self, words: &str) {
        self.lexicon.add_given(words);
    }

    pub fn is_empty(&self) -> bool {
        self.checks.is_empty()
    }

    /// Whether a lower-case word names something that is counted.
    pub fn is_subject(&self, word: &str) -> bool {
        self.lexicon.is_subject(word)
    }

    /// Whether a lower-case word names a part of the input.
    pub fn is_given(&self, word: &str) -> bool {
        self.lexicon.is_given(word)
    }

    fn statements(&self, printout: &Printout, given: &Given) -> Statements {
        match self.is_empty() {
            true => Statements::default(),
            false => Statements::read(&self.lexicon, &printout.text, given),
        }
    }

    /// The same, where no other output shows the wording. A title then gives way to what follows a prompt.
    fn statements_after_title(&self, printout: &Printout, given: &Given) -> Statements {
        let mut statements = self.statements(printout, given);
        let prompt = printout.first_prompt().filter(|_| given.latest.is_none()).unwrap_or(0);
        let has_later = Vec::from_iter(
            (0..self.checks.len()).map(|check| statements.all_ends(check).any(|end| end > prompt)),
        );
        statements.forget(|check, end| has_later[check] && end <= prompt);
        statements
    }

    /// Notes the lines that every answer has. A number in one is no result, if its check has others.
    pub fn note_wording(&mut self, answers: &[(String, Given)]) {
        let lines = |text: &String| {
            HashSet::from_iter(
                text.lines()
                    .filter(|it| it.contains(|c: char| c.is_ascii_digit()))
                    .map(str::to_owned),
            )
        };
        let each = answers.iter().map(|(text, _)| lines(text));
        self.constant_lines = each.reduce(|all, next| &all & &next).unwrap_or_default();
        for (text, given) in answers.iter().filter(|_| !self.constant_lines.is_empty()) {
            let statements = Statements::read(&self.lexicon, text, given);
            for (check, quantity) in self.checks.iter_mut().enumerate() {
                quantity.varies |= statements
                    .all_ends(check)
                    .any(|end| !self.constant_lines.contains(line_at(text, end)));
            }
        }
    }

    /// The value for each check. Adds the checks that apply to `applying`. In an error message, a
    /// number is a result only by its label.
    pub fn expect(
        &self,
        answer: &Printout,
        given: &Given,
        is_error: bool,
        applying: &mut Vec<usize>,
    ) -> Result<Vec<Option<Wanted>>, BadCheck> {
        let mut statements = self.statements_after_title(answer, given);
        statements.forget(|check, end| {
            self.checks[check].varies && self.constant_lines.contains(line_at(&answer.text, end))
        });
        let mut values = Vec::new();
        for (check, quantity) in self.checks.iter().enumerate() {
            values.push(match statements.values(check)[..] {
                _ if !quantity.is_found_by_label() => placed(&quantity.settings, answer)
                    .filter(|_| !is_error)
                    .map(|at| Wanted::new(answer.pieces[at].text.clone(), answer, Some(at))),
                [first, second, ..] if statements.states(check) => {
                    let message = format!(
                        "the answer gives both {} and {} as {:?}",
                        first.value,
                        second.value,
                        quantity.label.as_deref().unwrap_or_default()
                    );
                    return Err(BadCheck { index: quantity.index, message });
                }
                [numeral] if statements.states(check) => {
                    let at = numeral.end.and_then(|end| answer.piece_ending(end));
                    Some(Wanted::new(numeral.value.clone(), answer, at))
                }
                _ => None,
            });
        }
        let has_result = values.iter().any(Option::is_some);
        for (quantity, value) in self.checks.iter().zip(&mut values) {
            if has_result && quantity.settings.zero_if_absent {
                value.get_or_insert_with(|| Wanted::new("0".to_owned(), answer, None));
            }
            applying.extend(value.is_some().then_some(quantity.index));
        }
        Ok(values)
    }

    /// The 5 of "2 $5 bills" is a label, where a check counts fives.
    pub fn mark_denominations(&self, printout: &mut Printout) {
        for at in Vec::from_iter(printout.numbers()) {
            let is_counted = printout.beside(at, -1).is_some_and(Piece::is_number)
                && matches!(printout.gap_before(at).trim(), "$" | "€" | "£");
            let as_label = || Piece { role: Role::Wording, ..printout.pieces[at].clone() };
            if is_counted && self.checks.iter().any(|it| it.names.has(&as_label())) {
                printout.pieces[at].role = Role::Wording;
            }
        }
    }

    pub fn track(&self, samples: &[Sample]) -> Vec<Track> {
        Track::find(&self.checks, samples)
    }

    /// Also says whether the findings are plain without the program's other outputs.
    pub fn judge(
        &self,
        wanted: &[Option<Wanted>],
        (printout, given): (&Printout, &Given),
        tracks: &[Track],
    ) -> (Vec<(usize, Finding)>, bool) {
        if wanted.iter().all(Option::is_none) {
            return (Vec::new(), true);
        }
        let scene = Scene::new(self, (printout, given), wanted, tracks);
        let findings =
            self.checks.iter().zip(wanted).enumerate().filter_map(|(check, (quantity, wanted))| {
                Some((quantity.index, scene.finding(check, wanted.as_ref()?)))
            });
        let findings = Vec::from_iter(findings);
        let is_plain = scene.is_plain(&findings);
        (findings, is_plain)
    }

    /// The pieces that are given as results: by their labels, or in the places where results stand.
    pub fn results(&self, printout: &Printout, given: &Given, tracks: &[Track]) -> Vec<usize> {
        let is_in_slot = |at: usize| {
            tracks.iter().any(|track| track.surroundings.contains(&surroundings(printout, at)))
        };
        let is_news = |at: &usize| printout.pieces[*at].role == Role::News;
        let statements = self.statements(printout, given);
        let labelled = statements.results().filter_map(|end| printout.piece_ending(end));
        let labelled = labelled
            .filter(|at| is_news(at) || is_in_slot(*at) || !tracks.iter().any(Track::is_found));
        let in_slots = printout.numbers().filter(|at| is_news(at) && is_in_slot(*at));
        let mut results = Vec::from_iter(labelled.chain(in_slots));
        results.sort_unstable();
        results.dedup();
        results
    }
}
