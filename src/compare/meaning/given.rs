//! What a program was given, and so may print back.

use super::printout::Printout;
use super::screen;
use crate::model::Input;

/// Nobody prints back more of an input.
const MOST_BYTES: usize = 1024;
const MOST_FIELDS: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Given {
    /// All that stands between white space.
    pub fields: Vec<String>,
    /// As they are written.
    pub numbers: Vec<String>,
    /// The words and numbers of each line that has a word, in lower case.
    pub texts: Vec<Vec<String>>,
    /// In a dialogue, the line that was just typed.
    pub latest: Option<String>,
}

impl Given {
    pub fn of(input: &Input) -> Self {
        let text = screen(&input.stdin[..input.stdin.len().min(MOST_BYTES)]);
        Self::of_lines(input.args.iter().map(String::as_str).chain(text.lines()))
    }

    /// The latest line comes first, so that a reply finds its operands in the same place each time.
    pub fn so_far(typed: &[&[u8]]) -> Self {
        let latest = typed.iter().rev().take(MOST_FIELDS);
        let lines = Vec::from_iter(latest.map(|line| screen(&line[..line.len().min(MOST_BYTES)])));
        let latest = lines.first().map(|line| line.trim_end().to_owned());
        Self { latest, ..Self::of_lines(lines.iter().map(String::as_str)) }
    }

    fn of_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut given = Self::default();
        for line in lines.take(MOST_FIELDS) {
            given.fields.extend(
                line.split_whitespace().take(MOST_FIELDS - given.fields.len()).map(str::to_owned),
            );
            let pieces = Printout::new(line.to_owned(), None).pieces;
            let numbers = pieces.iter().filter(|it| it.is_number()).map(|it| it.text.clone());
            given.numbers.extend(numbers.take(MOST_FIELDS - given.numbers.len()));
            if pieces.iter().any(|it| !it.is_number()) {
                given.texts.push(pieces.iter().map(|it| it.text.to_lowercase()).collect());
            }
        }
        given
    }

    /// A bit for each of the numbers that has this value.
    pub fn fields_with(&self, value: f64) -> u64 {
        let is_equal = |number: &String| {
            number.parse::<f64>().is_ok_and(|it| (it - value).abs() <= it.abs() * 1e-6)
        };
        let fields = self.numbers.iter().enumerate().filter(|(_, number)| is_equal(number));
        fields.fold(0, |bits, (field, _)| bits | 1 << field)
    }
}
