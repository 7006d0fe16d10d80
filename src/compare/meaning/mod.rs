//! The checks that read meaning. They work together: a board's axis numbers are not values, one
//! number's label is not another's, and an error message must come with no result.
//!
//! An answer gives what is wanted of each reply. A program's replies, read together, give its
//! style. One reply is then judged in the light of that.

mod choice;
mod dialogue;
mod given;
mod grid;
pub mod learn;
mod message;
mod number;
mod printout;
mod reply;
mod screen;
mod sequence;
mod style;
mod vocabulary;
mod wording;
mod written;

pub use screen::screen;
pub use style::Style;

use super::BadCheck;
use crate::model::{Answer, Check, CheckKind, Execution, Finding, Input, Mistake};
use choice::Choice;
use grid::Grids;
use number::Numbers;
use reply::{Reply, Wants};
use sequence::Sequence;

/// Reading takes many times the output's size in memory, so a flood is left to a person.
const MOST_BYTES_READ: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct MeaningReader {
    grids: Grids,
    numbers: Numbers,
    choices: Vec<Choice>,
    sequences: Vec<Sequence>,
    /// The index of each message check, and the text that its answers hold.
    messages: Vec<(usize, String)>,
    is_dialogue: bool,
}

/// What the answer of one case means.
#[derive(Debug, Default)]
pub struct Meaning {
    /// For the whole output, or in a dialogue for the opening and for each line of the input.
    replies: Vec<Wants>,
    most_bytes: usize,
}

/// The findings of the checks that apply, each with its check's index.
#[derive(Default)]
pub struct Findings {
    pub by_check: Vec<(usize, Finding)>,
    /// All is plainly right or wrong, and no more of the program's outputs are needed to tell.
    pub is_settled: bool,
}

impl Meaning {
    /// The indices of the checks that apply. In a dialogue, one may come several times.
    pub fn applying(&self) -> impl Iterator<Item = usize> {
        self.replies.iter().flat_map(|wants| wants.applying.iter().copied())
    }

    /// Whether something is wanted, or this is a dialogue that only quits.
    pub fn is_understood(&self) -> bool {
        self.applying().next().is_some() || self.replies.len() > 1
    }

    pub fn wants_message(&self) -> bool {
        self.replies.iter().any(|wants| wants.is_message)
    }

    /// The same for cases that want the same checks, options and zeros.
    pub fn kind(&self) -> Vec<Vec<usize>> {
        let mut kinds = Vec::from_iter(self.replies.iter().map(Wants::kind));
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }
}

impl MeaningReader {
    pub fn new(checks: &[Check], is_dialogue: bool) -> Result<Self, BadCheck> {
        let mut reader = Self { is_dialogue, ..Self::default() };
        for (index, check) in checks.iter().enumerate() {
            reader.add(index, &check.kind).map_err(BadCheck::at(index))?;
        }
        reader.numbers.is_beside_choice = !reader.choices.is_empty();
        Ok(reader)
    }

    /// Reads the answers together, so that a title or a legend in them is not taken for a result.
    pub fn note_wording(&mut self, cases: &[(&Input, &Answer)]) {
        const MOST_ANSWERS: usize = 64;
        if !self.numbers.is_empty() && !self.is_dialogue {
            let short = cases.iter().filter(|(_, answer)| answer.stdout.len() < MOST_BYTES_READ);
            let answers = short
                .take(MOST_ANSWERS)
                .flat_map(|(input, answer)| dialogue::of_answer(input, answer, false));
            let prose =
                |(text, given): (String, _)| (self.split_boards(&Wants::default(), &text).1, given);
            self.numbers.note_wording(&Vec::from_iter(answers.map(prose)));
        }
    }

    fn add(&mut self, index: usize, kind: &CheckKind) -> Result<(), String> {
        match kind {
            CheckKind::Grid(grid) => {
                self.grids.add(index, grid)?;
                self.numbers.add_given(grid::COORDINATES);
            }
            CheckKind::Number(number) => self.numbers.add(index, number)?,
            CheckKind::Choice(choice) => self.choices.push(Choice::new(index, choice)?),
            CheckKind::Sequence(items) => self.sequences.push(Sequence::new(index, items)?),
            CheckKind::Message(message) => {
                self.messages.push((index, message.when.clone().unwrap_or_default()));
            }
            _ => {}
        }
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.grids.is_empty()
            && self.numbers.is_empty()
            && self.choices.is_empty()
            && self.sequences.is_empty()
            && self.messages.is_empty()
    }

    pub fn expect(&self, input: &Input, answer: &Answer) -> Result<Meaning, BadCheck> {
        if self.is_empty() {
            return Ok(Meaning::default());
        }
        let replies = dialogue::of_answer(input, answer, self.is_dialogue).into_iter();
        Ok(Meaning {
            replies: replies
                .map(|(text, given)| self.wants(&text, given))
                .collect::<Result<_, _>>()?,
            most_bytes: MOST_BYTES_READ.max(answer.stdout.len().saturating_mul(4)),
        })
    }

    pub fn judge(&self, meaning: &Meaning, run: &Execution, style: &Style) -> Findings {
        if meaning.applying().next().is_none() {
            return Findings { is_settled: true, ..Findings::default() };
        }
        if run.stdout.len() > meaning.most_bytes {
            let summary = "your output is too long to find the result in";
            let unclear = Finding::Unclear(Mistake::new("too much output", summary));
            let by_check = meaning.applying().map(|index| (index, unclear.clone())).collect();
            return Findings { by_check, is_settled: true };
        }
        let replies = self.replies(meaning, run, style);
        match self.is_dialogue {
            true => self.judge_dialogue(&meaning.replies, &replies, style),
            false => self.judge_reply(&meaning.replies[0], &replies[0], style),
        }
    }

    /// One for each of the answer's.
    fn replies(&self, meaning: &Meaning, run: &Execution, style: &Style) -> Vec<Reply> {
        match self.is_dialogue {
            true => dialogue::of_run(&meaning.replies, run, style.usual_output.as_ref()),
            false => vec![Reply::whole(run)],
        }
    }
}
