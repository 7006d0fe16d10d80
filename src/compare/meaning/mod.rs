//! The checks that read meaning. They work together: a board's axis numbers are not values, one
//! number's label is not another's, and an error message must come with no result.

mod grid;
mod message;
mod number;
mod screen;

pub use message::UsualOutput;
pub use screen::screen;

use super::BadCheck;
use crate::model::{Check, CheckKind, Execution, Finding, Input, Mistake};
use grid::{Boards, Grids};
use message::Results;
use number::{Numbers, Statements};

/// Reading takes many times the output's size in memory, so a flood is left to a person.
const MOST_BYTES_READ: usize = 1 << 20;

#[derive(Debug)]
pub struct MeaningReader {
    grids: Grids,
    numbers: Numbers,
    /// The index of each message check, and the text that its answers hold.
    messages: Vec<(usize, String)>,
}

/// What the answer of one case means.
#[derive(Debug, Default)]
pub struct Meaning {
    /// The indices of the checks that apply.
    applying: Vec<usize>,
    /// The cells of the board of each shape.
    boards: Vec<Option<Vec<char>>>,
    /// The value of each number check.
    values: Vec<Option<String>>,
    /// The numbers that the program is given, which it may echo.
    given: Vec<String>,
    wants_message: bool,
    most_bytes: usize,
}

impl Meaning {
    pub fn applies(&self, check: usize) -> bool {
        self.applying.contains(&check)
    }
}

/// All that was read from one output.
struct Reading {
    boards: Boards,
    /// The output without its boards.
    prose: String,
    statements: Statements,
}

impl MeaningReader {
    pub fn new(checks: &[Check]) -> Result<Self, BadCheck> {
        let (mut grids, mut numbers, mut messages) = Default::default();
        for (index, check) in checks.iter().enumerate() {
            match &check.kind {
                CheckKind::Grid(grid) => Grids::add(&mut grids, index, grid),
                CheckKind::Number(number) => Numbers::add(&mut numbers, index, number),
                CheckKind::Message(message) => {
                    Vec::push(&mut messages, (index, message.when.clone().unwrap_or_default()));
                    Ok(())
                }
                _ => Ok(()),
            }
            .map_err(BadCheck::at(index))?;
        }
        Ok(Self { grids, numbers, messages })
    }

    pub fn expect(&self, input: &Input, answer: &[u8]) -> Result<Meaning, BadCheck> {
        if self.grids.is_empty() && self.numbers.is_empty() && self.messages.is_empty() {
            return Ok(Meaning::default());
        }
        let mut meaning = Meaning {
            given: number::given(input),
            most_bytes: MOST_BYTES_READ.max(answer.len().saturating_mul(4)),
            ..Meaning::default()
        };
        let reading = self.read(&meaning, answer);
        meaning.boards = self.grids.expect(&reading.boards, &mut meaning.applying)?;
        meaning.values = self.numbers.expect(&reading.statements, &mut meaning.applying)?;
        if meaning.applying.is_empty() {
            let messages = self.messages.iter().filter(|(_, when)| reading.prose.contains(when));
            meaning.applying.extend(messages.map(|(index, _)| index));
            meaning.wants_message = !meaning.applying.is_empty();
        }
        Ok(meaning)
    }

    /// The findings of the checks that apply, each with its check's index.
    pub fn judge(
        &self,
        meaning: &Meaning,
        run: &Execution,
        usual_output: Option<&UsualOutput>,
    ) -> Vec<(usize, Finding)> {
        let for_all = |finding: Finding| {
            meaning.applying.iter().map(|&index| (index, finding.clone())).collect()
        };
        if meaning.applying.is_empty() {
            return Vec::new();
        }
        if run.stdout.len() > meaning.most_bytes {
            let summary = "your output is too long to find the result in";
            return for_all(Finding::Unclear(Mistake::new("too much output", summary)));
        }
        let reading = self.read(meaning, &run.stdout);
        if meaning.wants_message {
            let (results, stderr) = (self.results_in(&reading), screen(&run.stderr));
            let is_subject = |word: &str| self.numbers.is_subject(word);
            return for_all(message::judge(
                &reading.prose,
                &stderr,
                &results,
                usual_output,
                &is_subject,
            ));
        }
        let mut findings = self.grids.judge(&meaning.boards, &reading.boards);
        findings.extend(self.numbers.judge(&meaning.values, &reading.statements));
        findings
    }

    pub fn usual_output(&self, meaning: &Meaning, run: &Execution) -> Option<UsualOutput> {
        if meaning.wants_message || run.stdout.len() > meaning.most_bytes {
            return None;
        }
        let reading = self.read(meaning, &run.stdout);
        self.results_in(&reading)
            .first()
            .map(|_| UsualOutput::new(&reading.prose, &screen(&run.stderr)))
    }

    fn read(&self, meaning: &Meaning, output: &[u8]) -> Reading {
        let screen = screen(output);
        let lines: Vec<_> = screen.lines().collect();
        let boards = self.grids.find(&lines, &meaning.boards);
        let prose = boards.text_around(&lines);
        let statements = self.numbers.read(&prose, &meaning.given);
        Reading { boards, prose, statements }
    }

    fn results_in<'a>(&self, reading: &'a Reading) -> Results<'a> {
        let has_marks = self.grids.any_marked(&reading.boards);
        Results::new(has_marks, reading.statements.results(&reading.prose))
    }
}
