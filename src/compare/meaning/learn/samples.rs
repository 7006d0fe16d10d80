//! The answers to learn from, sorted into results, errors and, in a dialogue, mere prompts.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::errors;
use crate::compare::meaning::dialogue;
use crate::compare::meaning::given::Given;
use crate::compare::meaning::printout::{Printout, Role};
use crate::compare::meaning::wording::{FEWEST_OUTPUTS, Wording};
use crate::model::{Answer, Input};

/// More would teach nothing new, and would only take time.
const MOST_SAMPLES: usize = 500;
const LONGEST_SAMPLE: usize = 32 << 10;

pub struct Sample {
    pub printout: Printout,
    pub given: Given,
}

#[derive(Default)]
pub struct Samples {
    pub results: Vec<Sample>,
    pub errors: Vec<Sample>,
    /// Replies in which no check may find anything.
    pub idle: Vec<Sample>,
    pub is_dialogue: bool,
}

impl Sample {
    /// The numbers that may be results.
    pub fn news(&self) -> impl Iterator<Item = usize> + '_ {
        let printout = &self.printout;
        printout.numbers().filter(|&at| {
            printout.pieces[at].role == Role::News
                && !printout.clauses[printout.pieces[at].clause].is_prompt
        })
    }

    fn has_news(&self) -> bool {
        self.news().next().is_some()
    }
}

impl Samples {
    pub fn of(cases: &[(&Input, &Answer)], is_dialogue: bool) -> Self {
        let cases = cases.iter().filter(|(_, answer)| answer.stdout.len() <= LONGEST_SAMPLE);
        let each = cases.map(|(input, answer)| dialogue::of_answer(input, answer, is_dialogue));
        let each = Vec::from_iter(each.take(MOST_SAMPLES));
        let opening = each.iter().filter(|_| is_dialogue).filter_map(|replies| replies.first());
        let menu = HashSet::from_iter(opening.flat_map(|(text, _)| text.lines().map(str::trim)));
        let last_lines = each.iter().filter_map(|replies| replies.last()?.1.latest.as_ref());
        let quitting = Some(BTreeSet::from_iter(last_lines)).filter(|lines| lines.len() == 1);
        let replies =
            each.iter().flat_map(|replies| &replies[usize::from(is_dialogue).min(replies.len())..]);
        let unread = replies.take(MOST_SAMPLES).map(|(text, given)| Sample {
            printout: Printout::new(text.clone(), None),
            given: given.clone(),
        });

        let mut samples = Self { is_dialogue, ..Self::default() };
        let all = read_together(unread.collect(), &menu, is_dialogue);
        let is_numeric = all.iter().filter(|it| it.has_news()).count()
            >= if is_dialogue { 1 } else { all.len().div_ceil(2) };
        for sample in all {
            let is_farewell =
                quitting.iter().flatten().any(|it| sample.given.latest.as_ref() == Some(it));
            let says_something = sample.printout.pieces.iter().any(|it| it.role == Role::News);
            let pile = match sample.has_news() {
                has_news if errors::is_error(&sample.printout, is_numeric && !has_news) => {
                    &mut samples.errors
                }
                false if is_dialogue && (is_numeric || is_farewell || !says_something) => {
                    &mut samples.idle
                }
                _ => &mut samples.results,
            };
            pile.push(sample);
        }
        samples.results = read_together(samples.results, &menu, is_dialogue);
        samples
    }
}

fn read_together(mut samples: Vec<Sample>, menu: &HashSet<&str>, is_dialogue: bool) -> Vec<Sample> {
    let outputs = Vec::from_iter(samples.iter().map(|it| (&*it.printout.text, &it.given)));
    let (wording, are_few) = (Wording::of(&outputs, &[]), samples.len() < FEWEST_OUTPUTS);
    for Sample { printout, given } in &mut samples {
        *printout = wording.read(&printout.text, given);
        let lines = Vec::from_iter(printout.text.split('\n'));
        // Nothing before the last prompt can be a result, unless other answers show it to be one.
        let last_prompt = printout.clauses.iter().rposition(|it| it.is_prompt);
        let last_prompt =
            last_prompt.filter(|it| are_few && !is_dialogue && it + 1 < printout.clauses.len());
        for piece in &mut printout.pieces {
            let is_asking = is_dialogue
                && piece.line + 1 == lines.len()
                && printout.clauses[piece.clause].is_open;
            let is_early = last_prompt.is_some_and(|last| piece.clause <= last);
            if is_early
                || menu.contains(lines[piece.line].trim())
                || (is_asking && !piece.is_number())
            {
                piece.role = Role::Wording;
                printout.clauses[piece.clause].is_wording = true;
            }
        }
    }
    samples
}

/// Whether one field of the input decides these words, as the item of a menu decides its name.
pub fn follow_input<'a>(worded: impl Iterator<Item = (&'a Sample, &'a str)> + Clone) -> bool {
    let fields = worded.clone().map(|(sample, _)| sample.given.fields.len()).min().unwrap_or(0);
    (0..fields).any(|field| {
        let mut by_field = HashMap::new();
        let is_decided = worded.clone().all(|(sample, words)| {
            *by_field.entry(&sample.given.fields[field]).or_insert(words) == words
        });
        is_decided
            && by_field.len() < worded.clone().count()
            && HashSet::<&&str>::from_iter(by_field.values()).len() == by_field.len()
    })
}
