//! What an answer wants of one reply, and whether a reply gives it. Outside a dialogue, a run's
//! whole output is its one reply.

use super::given::Given;
use super::grid::{BOARD_TALK, Boards};
use super::message::{self, Results, Topic};
use super::number::Wanted;
use super::printout::{Printout, Role, line_at};
use super::sequence::{self, Items, Layout};
use super::{Findings, MeaningReader, Style, screen};
use crate::compare::BadCheck;
use crate::model::{Ending, Execution, Finding, Mistake};
use crate::text::is_among;

#[derive(Debug, Default)]
pub struct Wants {
    pub given: Given,
    /// The indices of the checks that apply.
    pub applying: Vec<usize>,
    /// The cells of the board of each shape.
    boards: Vec<Option<Vec<char>>>,
    /// One for each number check.
    pub values: Vec<Option<Wanted>>,
    /// For each choice, the options that are wanted.
    pub options: Vec<Vec<usize>>,
    /// One for each sequence.
    pub items: Vec<Option<Items>>,
    pub is_message: bool,
    /// The answer has a word of complaint, perhaps beside its results.
    complains: bool,
}

#[derive(Default)]
pub struct Reply {
    pub stdout: String,
    pub stderr: String,
    /// The program ended with it, and with a status other than 0.
    pub has_failed: bool,
}

impl Reply {
    pub fn whole(run: &Execution) -> Self {
        let has_failed = run.ending != Ending::Exited(0);
        Self { stdout: screen(&run.stdout), stderr: screen(&run.stderr), has_failed }
    }
}

impl Wants {
    pub fn is_result(&self) -> bool {
        !self.applying.is_empty() && !self.is_message
    }

    pub fn kind(&self) -> Vec<usize> {
        let zeros = self.values.iter().flatten().map(|wanted| usize::from(wanted.is_zero()));
        self.applying.iter().chain(self.options.iter().flatten()).copied().chain(zeros).collect()
    }

    pub fn numbers(&self) -> Vec<&str> {
        self.values.iter().flatten().map(|wanted| &*wanted.value).collect()
    }
}

impl MeaningReader {
    /// The boards of a text, and the text without them.
    pub(super) fn split_boards(&self, wants: &Wants, text: &str) -> (Boards, String) {
        let lines = Vec::from_iter(text.lines());
        let boards = self.grids.find(&lines, &wants.boards);
        let prose = boards.text_around(&lines);
        (boards, prose)
    }

    pub(super) fn wants(&self, answer: &str, given: Given) -> Result<Wants, BadCheck> {
        let mut wants = Wants { given, ..Wants::default() };
        if self.is_dialogue && wants.given.latest.is_none() {
            // The opening is about no input.
            return Ok(wants);
        }
        let (boards, prose) = self.split_boards(&wants, answer);
        let answer = Printout::new(prose, None);
        let is_named = |when: &String| !when.is_empty() && answer.text.contains(when);
        wants.complains = answer.has_alarm();
        let has_alarm = wants.complains && self.messages.iter().any(|it| it.1.is_empty());
        let is_error = has_alarm || self.messages.iter().any(|(_, when)| is_named(when));

        wants.boards = self.grids.expect(&boards, &mut wants.applying)?;
        wants.values = self.numbers.expect(&answer, &wants.given, is_error, &mut wants.applying)?;
        for choice in &self.choices {
            let options = choice.expect(&answer);
            wants.applying.extend((!options.is_empty()).then_some(choice.index));
            wants.options.push(options);
        }
        for sequence in &self.sequences {
            let items = sequence.expect(&answer, &wants.given).filter(|_| !is_error);
            wants.applying.extend(items.is_some().then_some(sequence.index));
            wants.items.push(items);
        }
        if wants.applying.is_empty() {
            // Most replies of a dialogue are mere prompts.
            let may_be_any = !self.is_dialogue || message::complains(&answer.text);
            let applies = |when: &String| is_named(when) || (when.is_empty() && may_be_any);
            wants.applying.extend(self.messages.iter().filter(|it| applies(&it.1)).map(|it| it.0));
            wants.is_message = !wants.applying.is_empty();
        }
        Ok(wants)
    }

    pub(super) fn judge_reply(&self, wants: &Wants, reply: &Reply, style: &Style) -> Findings {
        let (boards, prose) = self.split_boards(wants, &reply.stdout);
        let mut printout = style.wording.read(&prose, &wants.given);
        self.numbers.mark_denominations(&mut printout);
        if wants.is_message {
            return self.judge_message(wants, (&boards, &printout), reply, style);
        }
        let mut by_check = self.grids.judge(&wants.boards, &boards);
        by_check.extend(self.judge_sequences(wants, &mut printout, &style.layouts));
        let (numbers, are_plain) =
            self.numbers.judge(&wants.values, (&printout, &wants.given), &style.tracks);
        by_check.extend(numbers);
        for (at, (choice, wanted)) in self.choices.iter().zip(&wants.options).enumerate() {
            if !wanted.is_empty() {
                by_check.push((
                    choice.index,
                    choice.judge(wanted, (&printout, &wants.given), style.habits.get(at)),
                ));
            }
        }
        let refusal =
            printout.refusal_beside_news().filter(|_| !wants.complains && !style.always_complains);
        if let Some(at) = refusal
            && let Some((_, finding)) = by_check.iter_mut().find(|it| it.1 == Finding::Passed)
        {
            let summary = "you print the result, and an error message too";
            *finding =
                Finding::Unclear(Mistake::new("also an error", summary).at(printout.marked(at)));
        }
        let is_settled = are_plain && self.reads_only_labels() && refusal.is_none();
        Findings { by_check, is_settled }
    }

    /// Marks the items, so that no other check takes them for its own.
    pub(super) fn judge_sequences(
        &self,
        wants: &Wants,
        printout: &mut Printout,
        layouts: &[Layout],
    ) -> Vec<(usize, Finding)> {
        let (mut findings, unknown) = (Vec::new(), Layout::default());
        for (at, (sequence, items)) in self.sequences.iter().zip(&wants.items).enumerate() {
            let Some(items) = items else { continue };
            let (given, other_values) = (&wants.given, &wants.numbers());
            let sample = sequence::Sample { printout, given, items, other_values };
            let (finding, pieces) = sequence.judge(sample, layouts.get(at).unwrap_or(&unknown));
            // What counts or repeats the items stands among them.
            let span =
                pieces.first().zip(pieces.last()).map_or(0..0, |(first, last)| *first..last + 1);
            let numbers = Vec::from_iter(span.filter(|&at| printout.pieces[at].is_number()));
            numbers.into_iter().chain(pieces).for_each(|at| printout.pieces[at].role = Role::Item);
            findings.push((sequence.index, finding));
        }
        findings
    }

    fn reads_only_labels(&self) -> bool {
        self.choices.is_empty() && self.sequences.is_empty()
    }

    fn judge_message(
        &self,
        wants: &Wants,
        (boards, printout): (&Boards, &Printout),
        reply: &Reply,
        style: &Style,
    ) -> Findings {
        let is_given = |word: &str| self.numbers.is_given(word);
        let is_small_talk = |word: &str| !self.grids.is_empty() && is_among(BOARD_TALK, word);
        let is_subject = |word: &str| self.numbers.is_subject(word);
        let topic =
            Topic { is_given: &is_given, is_small_talk: &is_small_talk, is_subject: &is_subject };
        let usual = style.usual_output.as_ref();
        let mut pieces = self.results(wants, printout, style);
        let line = |at: usize| line_at(&printout.text, printout.pieces[at].span.end);
        pieces.retain(|&at| {
            !(line(at).contains(char::is_alphabetic) && style.opening.covers(line(at)))
        });
        let results =
            Results::new(self.grids.any_marked(boards), printout, &pieces, (&topic, usual));
        let finding = message::judge(&printout.text, reply, &results, (&topic, usual));
        let has_news = printout.numbers().any(|at| printout.pieces[at].role == Role::News);
        let is_settled =
            finding == Finding::Passed && usual.is_some() && !has_news && self.reads_only_labels();
        let by_check = wants.applying.iter().map(|&index| (index, finding.clone())).collect();
        Findings { by_check, is_settled }
    }

    /// The pieces with which an output gives a result of any check.
    pub(super) fn results(&self, wants: &Wants, printout: &Printout, style: &Style) -> Vec<usize> {
        let mut pieces = self.numbers.results(printout, &wants.given, &style.tracks);
        if style.tracks.is_empty() && !self.is_dialogue {
            // Where other outputs do not show the wording, the first prompt ends it.
            let prompt = printout.first_prompt().unwrap_or(0);
            pieces.retain(|&at| printout.pieces[at].span.start >= prompt);
        }
        pieces.extend(self.choices.iter().filter_map(|choice| choice.result(printout)));
        pieces.extend(self.sequences.first().and_then(|_| sequence::any_list(printout)));
        pieces
    }
}
