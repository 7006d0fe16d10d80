//! The labelled-number check: which value an output gives for each label, and whether it is right.

mod bind;
mod lexer;
mod phrase;
mod sign;
mod token;
mod words;
mod written;

use bind::Statement;
use token::{Label, Numeral, Sign, Token};
use words::Lexicon;

use super::screen;
use crate::compare::BadCheck;
use crate::compare::tolerance::{Tolerance, value};
use crate::model::{Finding, Input, Mistake, NumberCheck};

/// More different values than this for one label are guesses.
const MOST_READINGS: usize = 2;
/// More numbers than this are not echoed back in one breath.
const MOST_GIVEN: usize = 8;

/// The number checks of a problem.
#[derive(Debug, Default)]
pub struct Numbers {
    lexicon: Lexicon,
    checks: Vec<Quantity>,
}

#[derive(Debug)]
struct Quantity {
    index: usize,
    label: String,
    tolerance: Tolerance,
}

/// What one output says about the numbers.
#[derive(Default)]
pub struct Statements {
    numerals: Vec<Numeral>,
    statements: Vec<Statement>,
    unlabelled: Vec<usize>,
}

/// A number that is given as a result.
pub struct Figure<'a> {
    pub line: &'a str,
    /// The line up to the number's end.
    pub start: &'a str,
    pub rest: &'a str,
    pub is_zero: bool,
}

/// The numbers of a short input, in order.
pub fn given(input: &Input) -> Vec<String> {
    let text = screen(&input.stdin[..input.stdin.len().min(256)]);
    let words = input.args.iter().map(String::as_str).chain(text.split_whitespace());
    let numbers: Vec<_> = words.filter(|word| value(word.as_bytes()).is_some()).collect();
    numbers.iter().filter(|_| numbers.len() <= MOST_GIVEN).map(|&number| number.into()).collect()
}

impl Numbers {
    pub fn add(&mut self, index: usize, settings: &NumberCheck) -> Result<(), String> {
        let label = settings.labels.first().ok_or("`labels` must name the number")?.clone();
        for (place, phrase) in settings.labels.iter().chain(&settings.loose_labels).enumerate() {
            let (check, is_loose) = (self.checks.len(), place >= settings.labels.len());
            self.lexicon
                .add(phrase, Token::Label(Label { check, place, is_loose, is_vague: false }))?;
        }
        for phrase in &settings.unrelated {
            self.lexicon.add(phrase, Token::Unrelated)?;
        }
        let (absolute, relative) = (settings.absolute_tolerance, settings.relative_tolerance);
        let tolerance = Tolerance { absolute, relative }.validate()?;
        self.checks.push(Quantity { index, label, tolerance });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.checks.is_empty()
    }

    /// Whether a lower-case word names something that is counted.
    pub fn is_subject(&self, word: &str) -> bool {
        self.lexicon.is_subject(word)
    }

    pub fn read(&self, text: &str, given: &[String]) -> Statements {
        if self.is_empty() {
            return Statements::default();
        }
        let (tokens, numerals) = lexer::tokenize(&self.lexicon, text);
        let (statements, unlabelled) = bind::bind(&tokens, &numerals, given);
        Statements { numerals, statements, unlabelled }
    }

    /// The value for each check. Adds the checks that apply to `applying`.
    pub fn expect(
        &self,
        answer: &Statements,
        applying: &mut Vec<usize>,
    ) -> Result<Vec<Option<String>>, BadCheck> {
        let mut values = Vec::new();
        for (check, quantity) in self.checks.iter().enumerate() {
            // "No stone here" is an error message, and no count of stones.
            let is_stated = answer.surest(check).any(|statement| {
                let doubt = statement.doubt;
                !(doubt.is_loose && (doubt.is_spelled || doubt.is_unlinked || doubt.is_aside))
            });
            values.push(match answer.values(check)[..] {
                [first, second, ..] if is_stated => {
                    let message = format!(
                        "the answer gives both {} and {} as {:?}",
                        first.value, second.value, quantity.label
                    );
                    return Err(BadCheck { index: quantity.index, message });
                }
                [numeral] if is_stated => {
                    applying.push(quantity.index);
                    Some(numeral.value.clone())
                }
                _ => None,
            });
        }
        Ok(values)
    }

    pub fn judge(&self, expected: &[Option<String>], actual: &Statements) -> Vec<(usize, Finding)> {
        let checks = self.checks.iter().zip(expected).enumerate();
        let findings = checks.filter_map(|(check, (quantity, wanted))| {
            let (wanted, values) = (wanted.as_deref()?, actual.values(check));
            let finding = match values.is_empty() {
                true => quantity.judge_missing(wanted, &actual.spare(self.checks.len())),
                false => quantity.judge(wanted, &values),
            };
            Some((quantity.index, finding))
        });
        findings.collect()
    }
}

impl Quantity {
    fn accepts(&self, wanted: &str, got: &Numeral) -> bool {
        let is_right = |got: &str| self.tolerance.accepts(wanted.as_bytes(), got.as_bytes());
        is_right(&got.value) || (got.sign == Sign::Either && is_right(&format!("-{}", got.value)))
    }

    /// Whether a number is right if the dash before it is no minus sign after all.
    fn hangs_on_dash(&self, wanted: &str, got: &Numeral) -> bool {
        let unsigned = got.value.trim_start_matches('-');
        got.sign == Sign::LikelyMinus
            && self.tolerance.accepts(wanted.as_bytes(), unsigned.as_bytes())
    }

    fn judge(&self, wanted: &str, values: &[&Numeral]) -> Finding {
        let right = values.iter().filter(|got| self.accepts(wanted, got)).count();
        let yours = || values.iter().map(|got| short(&got.value)).collect::<Vec<_>>().join(" and ");
        match values {
            _ if values.len() > MOST_READINGS => Finding::Failed(Mistake::new(
                "several values",
                format!("expected {wanted}, yours gives many different values"),
            )),
            _ if right == values.len() => Finding::Passed,
            [got] if self.hangs_on_dash(wanted, got) => Finding::Unclear(Mistake::new(
                "perhaps a minus sign",
                format!("expected {wanted}, yours {} if that dash is a minus sign", yours()),
            )),
            [got] => {
                let is_high = value(got.value.as_bytes()) > value(wanted.as_bytes());
                let sort = if is_high { "too high" } else { "too low" };
                Finding::Failed(Mistake::new(sort, format!("expected {wanted}, yours {}", yours())))
            }
            _ => {
                let summary = format!("expected {wanted}, yours gives both {}", yours());
                let finding = if right > 0 { Finding::Unclear } else { Finding::Failed };
                finding(Mistake::new("several values", summary))
            }
        }
    }

    fn judge_missing(&self, wanted: &str, spare: &[&Numeral]) -> Finding {
        let label = crate::compare::quoted(&self.label);
        if spare.iter().any(|got| self.accepts(wanted, got)) {
            let summary = format!("you print {wanted}, but not with a label such as {label}");
            return Finding::Unclear(Mistake::new("no label", summary));
        }
        let summary =
            format!("expected {wanted}, yours has no number with a label such as {label}");
        Finding::Failed(Mistake::new("missing", summary))
    }
}

impl Statements {
    fn surest(&self, check: usize) -> impl Iterator<Item = &Statement> {
        let all = self.statements.iter().filter(move |statement| statement.check == check);
        let least = all.clone().map(|statement| statement.doubt).min();
        all.filter(move |statement| Some(statement.doubt) == least)
    }

    /// The different values given for a check, up to one more than can be meant.
    fn values(&self, check: usize) -> Vec<&Numeral> {
        let all: Vec<_> = self.surest(check).map(|s| &self.numerals[s.numeral]).collect();
        if let [trace @ .., last] = &all[..]
            && trace.last().is_some_and(|end| end.value == last.value)
            && counts_up(trace)
        {
            return vec![last];
        }
        let mut values: Vec<&Numeral> = Vec::new();
        for numeral in all {
            let is_same = |known: &&Numeral| {
                Tolerance::default().accepts(known.value.as_bytes(), numeral.value.as_bytes())
            };
            if values.len() <= MOST_READINGS && !values.iter().any(is_same) {
                values.push(numeral);
            }
        }
        values
    }

    /// The numbers that no check took, if they are few enough to be meant as results.
    fn spare(&self, checks: usize) -> Vec<&Numeral> {
        if self.unlabelled.len() > 2 * checks + 1 {
            return Vec::new();
        }
        let is_taken = |numeral| (0..checks).any(|c| self.surest(c).any(|s| s.numeral == numeral));
        let spare = self.unlabelled.iter().filter(|&&numeral| !is_taken(numeral));
        let spare: Vec<_> = spare.map(|&numeral| &self.numerals[numeral]).collect();
        if spare.len() > checks { Vec::new() } else { spare }
    }

    /// The numbers that are plainly given as results, in the text that was read.
    pub fn results<'a>(&self, text: &'a str) -> impl Iterator<Item = Figure<'a>> {
        let plain = self.statements.iter().filter(|Statement { doubt, .. }| {
            !(doubt.is_unlinked || doubt.is_aside || doubt.is_early || doubt.is_spelled)
                && !(doubt.is_listed || doubt.is_loose && doubt.is_bare)
        });
        let numerals = plain.map(|statement| &self.numerals[statement.numeral]);
        numerals.filter_map(|numeral| {
            let line = text.lines().nth(numeral.line)?;
            let (start, rest) = line.split_at_checked(line.len().checked_sub(numeral.rest)?)?;
            Some(Figure {
                line,
                start,
                rest,
                is_zero: value(numeral.value.as_bytes()) == Some(0.0),
            })
        })
    }
}

/// A running count that was left in: 1, 2, 3…
fn counts_up(values: &[&Numeral]) -> bool {
    let first = usize::from(values.first().map(|first| &*first.value) != Some("0"));
    values.iter().zip(first..).all(|(numeral, count)| numeral.value.parse() == Ok(count))
}

fn short(number: &str) -> String {
    const MOST_DIGITS: usize = 40;
    number.get(..MOST_DIGITS).map_or_else(|| number.into(), |start| format!("{start}…"))
}
