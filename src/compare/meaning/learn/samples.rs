//! The answers to learn from, sorted into results, errors and, in a dialogue, mere prompts.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::errors;
use crate::compare::meaning::dialogue;
use crate::compare::meaning::given::Given;
use crate::compare::meaning::printout::{Piece, Printout, Role};
use crate::compare::meaning::wording::{FEWEST_OUTPUTS, Wording};
use crate::model::{Answer, Input};

/// More would teach nothing new, and would only take time.
const MOST_SAMPLES: usize = 500;
const LONGEST_SAMPLE: usize = 32 << 10;

pub struct Sample {
    pub printout: Printout,
    pub given: Given,
    /// Which of the learned numbers it gives.
    pub quantities: Vec<usize>,
    /// In a dialogue, the last line before the typed one.
    prompt: String,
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

    /// The words that are news, but for those that ask for something.
    fn phrase(&self) -> String {
        let printout = &self.printout;
        let is_said = |it: &&Piece| {
            it.role == Role::News
                && !printout.clauses[it.clause].is_prompt
                && !printout.asks(it.clause)
        };
        Vec::from_iter(printout.pieces.iter().filter(is_said).filter_map(Piece::word)).join(" ")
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
        let unread = each.iter().flat_map(|replies| {
            (usize::from(is_dialogue)..replies.len()).map(|at| Sample {
                printout: Printout::new(replies[at].0.clone(), None),
                given: replies[at].1.clone(),
                quantities: Vec::new(),
                prompt: at
                    .checked_sub(1)
                    .and_then(|it| replies[it].0.lines().last())
                    .unwrap_or("")
                    .to_owned(),
            })
        });
        let all = read_together(unread.take(MOST_SAMPLES).collect(), &menu, is_dialogue);

        let numeric = all.iter().filter(|it| it.has_news()).count();
        let is_numeric = numeric >= if is_dialogue { 1 } else { all.len().div_ceil(2) };
        let is_error = |it: &Sample| errors::is_error(&it.printout, is_numeric && !it.has_news());
        let (errors, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(is_error);
        let last_lines = each.iter().filter_map(|replies| replies.last()?.1.latest.as_ref());
        let quitting = Some(BTreeSet::from_iter(last_lines)).filter(|lines| lines.len() == 1);
        let is_farewell = |it: &Sample| {
            quitting.iter().flatten().any(|line| it.given.latest.as_ref() == Some(line))
        };
        let routine = if is_dialogue { routine_phrases(&rest) } else { HashSet::new() };
        let is_idle = |it: &Sample| {
            is_dialogue && !it.has_news() && (is_farewell(it) || routine.contains(&it.phrase()))
        };
        let (idle, results) = rest.into_iter().partition(is_idle);
        Self { results: read_together(results, &menu, is_dialogue), errors, idle, is_dialogue }
    }
}

/// What a dialogue says after an item of its menu whatever else is typed, as in "Saved."
fn routine_phrases(samples: &[Sample]) -> HashSet<String> {
    /// An item is chosen no further back than this many lines.
    const MOST_STEPS: usize = 4;
    let said = Vec::from_iter(samples.iter().map(|it| (it, it.phrase())));
    let is_routine = |phrase: &String| {
        (0..MOST_STEPS).any(|back| {
            let step = |sample: &'_ Sample| {
                (sample.prompt.clone(), sample.given.fields.get(back).cloned())
            };
            let own = Vec::from_iter(said.iter().filter(|it| it.1 == *phrase).map(|it| step(it.0)));
            let steps = HashSet::<_>::from_iter(&own);
            // A step that comes once could as well have a value typed at it.
            own.len() >= 2 * steps.len()
                && own.iter().all(|it| it.1.is_some())
                && said.iter().all(|it| it.1 == *phrase || !steps.contains(&step(it.0)))
        })
    };
    let phrases = HashSet::<&String>::from_iter(said.iter().map(|it| &it.1));
    let is_numeric = samples.iter().any(Sample::has_news);
    phrases
        .into_iter()
        .filter(|it| it.is_empty() || (is_numeric && is_routine(it)))
        .cloned()
        .collect()
}

fn read_together(mut samples: Vec<Sample>, menu: &HashSet<&str>, is_dialogue: bool) -> Vec<Sample> {
    let outputs = Vec::from_iter(samples.iter().map(|it| (&*it.printout.text, &it.given)));
    let (wording, are_few) = (Wording::of(&outputs, &[]), samples.len() < FEWEST_OUTPUTS);
    for Sample { printout, given, .. } in &mut samples {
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
