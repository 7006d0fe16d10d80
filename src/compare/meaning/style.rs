//! How one program says things, going by its outputs for several cases.

use super::choice::Habits;
use super::message::{self, UsualOutput};
use super::number::Track;
use super::printout::{Printout, Role};
use super::reply::{Reply, Wants};
use super::sequence::{self, Layout};
use super::wording::{Output, Wording};
use super::{Meaning, MeaningReader};
use crate::model::{Execution, Finding};

/// A dialogue can have any number of replies, and this many show all that there is to see.
const MOST_REPLIES: usize = 400;

/// With none of a program's other outputs, labels decide.
#[derive(Debug, Default)]
pub struct Style {
    pub(super) wording: Wording,
    /// One for each number check, or none where the outputs are too few.
    pub(super) tracks: Vec<Track>,
    /// One for each choice.
    pub(super) habits: Vec<Habits>,
    /// One for each sequence.
    pub(super) layouts: Vec<Layout>,
    pub(super) usual_output: Option<UsualOutput>,
    /// What a dialogue prints before any input. A number in that is part of its menu.
    pub(super) opening: UsualOutput,
    /// It complains beside every result, and has already failed the cases that want a message.
    pub(super) always_complains: bool,
    /// The learned checks whose result it never gives, while it gets all the others right.
    pub left_out: Vec<usize>,
}

struct Witness<'a> {
    wants: &'a Wants,
    reply: Reply,
    prose: String,
    has_marks: bool,
}

impl MeaningReader {
    pub fn style(&self, runs: &[(&Meaning, &Execution)]) -> Style {
        let replies = runs
            .iter()
            .flat_map(|(it, run)| it.replies.iter().zip(self.replies(it, run, &Style::default())));
        let all = Vec::from_iter(replies.take(MOST_REPLIES).map(|(wants, reply)| {
            let (boards, prose) = self.split_boards(wants, &reply.stdout);
            Witness { wants, reply, prose, has_marks: self.grids.any_marked(&boards) }
        }));
        let results = Vec::from_iter(all.iter().filter(|it| it.wants.is_result()));
        let errors = Vec::from_iter(all.iter().filter(|it| it.wants.is_message));
        let mut style = Style {
            wording: Wording::of(&outputs(&results), &outputs(&errors)),
            ..Style::default()
        };
        let mut printouts =
            Vec::from_iter(results.iter().map(|it| style.wording.read(&it.prose, &it.wants.given)));

        printouts.iter_mut().for_each(|it| self.numbers.mark_denominations(it));
        style.layouts = self.layouts(&results, &printouts);
        for (witness, printout) in results.iter().zip(&mut printouts) {
            self.judge_sequences(witness.wants, printout, &style.layouts);
        }
        let read = || results.iter().zip(&printouts);
        if style.wording.is_known() {
            let samples = read().map(|(it, printout)| (printout, &it.wants.values[..]));
            style.tracks = self.numbers.track(&Vec::from_iter(samples));
        }
        for (at, choice) in self.choices.iter().enumerate() {
            let samples = read().filter_map(|(it, printout)| match it.wants.options[at][..] {
                [option] => Some((printout, option)),
                _ => None,
            });
            style.habits.push(Habits::of(choice, &Vec::from_iter(samples), &style.wording));
        }

        // A program that refuses a good input must not pass that off as its usual words.
        let gives_result = |(it, printout): &(&&Witness, &Printout)| {
            it.has_marks || !self.results(it.wants, printout, &style).is_empty()
        };
        let mut usual = Vec::from_iter(read().filter(gives_result).map(|(it, _)| *it));
        let has_news = |it: &Printout| it.pieces.iter().any(|piece| piece.role == Role::News);
        if usual.is_empty() && style.wording.is_known() && printouts.iter().any(has_news) {
            // Its results are wrong or unknown, and still no error messages.
            usual.clone_from(&results);
        }
        let is_small_talk =
            |it: &&Witness| it.wants.applying.is_empty() && !message::complains(&it.prose);
        usual.extend(all.iter().filter(|it| self.is_dialogue && is_small_talk(it)));
        let texts = usual.iter().flat_map(|it| [&*it.prose, &it.reply.stderr]);
        style.usual_output = (!usual.is_empty()).then(|| UsualOutput::new(texts));
        let openings = all.iter().filter(|it| self.is_dialogue && it.wants.given.latest.is_none());
        style.opening = UsualOutput::new(openings.map(|it| &*it.prose));

        let fails = |it: &&Witness| {
            let findings = self.judge_reply(it.wants, &it.reply, &style).by_check;
            findings.iter().any(|(_, finding)| matches!(finding, Finding::Failed(_)))
        };
        style.always_complains = printouts.iter().all(|it| it.refusal_beside_news().is_some())
            && errors.iter().any(fails);
        style
    }

    fn layouts(&self, results: &[&Witness], printouts: &[Printout]) -> Vec<Layout> {
        let numbers = Vec::from_iter(results.iter().map(|it| it.wants.numbers()));
        let layout = |(at, sequence): (usize, &sequence::Sequence)| {
            let all = results.iter().zip(printouts).zip(&numbers);
            sequence.layout(&Vec::from_iter(all.filter_map(|((it, printout), other_values)| {
                let (given, items) = (&it.wants.given, it.wants.items[at].as_ref()?);
                Some(sequence::Sample { printout, given, items, other_values })
            })))
        };
        self.sequences.iter().enumerate().map(layout).collect()
    }
}

fn outputs<'a>(witnesses: &[&'a Witness]) -> Vec<Output<'a>> {
    witnesses.iter().map(|it| (&*it.prose, &it.wants.given)).collect()
}
