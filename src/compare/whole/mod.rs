//! Compares all of a text. The verdict takes linear time; only a window of it is then drawn.

mod any_order;
mod describe;
mod diff;
mod kattis;

use std::borrow::Cow;

pub use any_order::compare_in_any_order;
pub use kattis::KattisFlags;
use memchr::{memchr, memrchr};

use super::tolerance::{Tolerance, number_length};
use crate::model::{Comparison, Difference, Mistake, Mode};
use crate::text::without_bom;

/// One thing for the expected text and one for the actual text.
#[derive(Clone, Copy, Debug, Default)]
struct Pair<T> {
    expected: T,
    actual: T,
}

impl<T> Pair<T> {
    fn map<U>(self, mut change: impl FnMut(T) -> U) -> Pair<U> {
        Pair { expected: change(self.expected), actual: change(self.actual) }
    }

    fn zip<U>(self, other: Pair<U>) -> Pair<(T, U)> {
        Pair { expected: (self.expected, other.expected), actual: (self.actual, other.actual) }
    }
}

type Texts<'a> = Pair<&'a [u8]>;

/// Whether a piece of the actual text may stand for a piece of the expected one.
type Alike<'a> = &'a dyn Fn(&[u8], &[u8]) -> bool;

pub fn validate(comparison: &Comparison) -> Result<(), String> {
    let is_lenient = tolerance(comparison).validate()?.is_set() || comparison.ignore_case;
    if is_lenient && comparison.mode == Mode::Exact {
        return Err("mode \"exact\" allows no tolerance and no ignore-case; use \"lines\"".into());
    }
    Ok(())
}

pub fn tolerance(comparison: &Comparison) -> Tolerance {
    Tolerance {
        absolute: comparison.absolute_tolerance.or(comparison.tolerance),
        relative: comparison.relative_tolerance.or(comparison.tolerance),
    }
}

pub fn compare(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Mistake> {
    if expected == actual {
        return None;
    }
    let mode = comparison.mode;
    let texts = Pair { expected, actual }
        .map(|text| if mode == Mode::Exact { Cow::Borrowed(text) } else { without_bom(text) });
    let texts = Pair { expected: &*texts.expected, actual: &*texts.actual };
    let (tolerance, ignore_case) = (tolerance(comparison), comparison.ignore_case);
    let alike = |expected: &[u8], actual: &[u8]| {
        expected == actual
            || if ignore_case {
                alike_in_value(tolerance, &lower_case(expected), &lower_case(actual))
            } else {
                tolerance.is_set() && alike_in_value(tolerance, expected, actual)
            }
    };
    let rest = match mode {
        Mode::Exact => Some(skip_common(texts)),
        Mode::Lines => first_different_line(texts, &alike),
        Mode::Tokens | Mode::Meaning => first_different_token(texts, &alike),
    };
    rest.map(|rest| explain(mode, texts, rest, &alike))
}

/// `rest` is what is left of each text from the first difference on.
fn explain(mode: Mode, texts: Texts, rest: Texts, alike: Alike) -> Mistake {
    let at = texts.zip(rest).map(|(text, rest)| text.len() - rest.len());
    describe::difference(mode, texts, at)
        .showing(Difference::Diff(diff::window(mode, texts, at, alike)))
}

fn first_different_line<'a>(texts: Texts<'a>, alike: Alike) -> Option<Texts<'a>> {
    let mut rest = texts;
    loop {
        let from = rest;
        let differing = skip_common(rest);
        let ends = differing.map(|text| skip(text, is_blank));
        rest = match (ends.expected, ends.actual) {
            ([b'\n', expected @ ..], [b'\n', actual @ ..]) => Pair { expected, actual },
            ([], other) | (other, []) if skip(other, is_line_space).is_empty() => return None,
            _ => {
                let shared = &from.expected[..from.expected.len() - differing.expected.len()];
                let start = line_start(shared, shared.len());
                let lines = from.map(|text| split_line(&text[start..]));
                if !alike(trim_end(lines.expected.0), trim_end(lines.actual.0)) {
                    return Some(differing);
                }
                lines.map(|(_, after)| after)
            }
        };
    }
}

fn first_different_token<'a>(texts: Texts<'a>, alike: Alike) -> Option<Texts<'a>> {
    let mut rest = texts;
    loop {
        let differing = skip_common(rest);
        if let ([expected, ..], [actual, ..]) = (differing.expected, differing.actual)
            && is_space(*expected)
            && is_space(*actual)
        {
            rest = differing.map(|text| skip(text, is_space));
            continue;
        }
        let shared = &rest.expected[..rest.expected.len() - differing.expected.len()];
        let start = shared.iter().rposition(|&byte| is_space(byte)).map_or(0, |space| space + 1);
        rest = rest.map(|text| skip(&text[start..], is_space));
        let tokens = rest.map(split_token);
        match (tokens.expected.0, tokens.actual.0) {
            ([], []) => return None,
            (expected, actual) if alike(expected, actual) => rest = tokens.map(|(_, after)| after),
            _ => return Some(rest),
        }
    }
}

/// Drops the bytes with which both texts begin.
#[inline]
fn skip_common(texts: Texts) -> Texts {
    let mut same = 0;
    let words = texts.map(|text| text.as_chunks::<8>().0);
    for (expected, actual) in words.expected.iter().zip(words.actual) {
        let difference = u64::from_le_bytes(*expected) ^ u64::from_le_bytes(*actual);
        if difference != 0 {
            return texts.map(|text| &text[same + difference.trailing_zeros() as usize / 8..]);
        }
        same += 8;
    }
    let tails = texts.expected[same..].iter().zip(&texts.actual[same..]);
    same += tails.take_while(|(expected, actual)| expected == actual).count();
    texts.map(|text| &text[same..])
}

/// Equal but for numbers within the tolerance, wherever they stand: `x=0.50,` or `$3.10`.
fn alike_in_value(tolerance: Tolerance, mut expected: &[u8], mut actual: &[u8]) -> bool {
    if !tolerance.is_set() {
        return expected == actual;
    }
    while !expected.is_empty() && !actual.is_empty() {
        let (wanted, got) = (number_length(expected), number_length(actual));
        let (same, wanted, got) = if wanted > 0 && got > 0 {
            (tolerance.accepts(&expected[..wanted], &actual[..got]), wanted, got)
        } else {
            (expected[0] == actual[0], 1, 1)
        };
        if !same {
            return false;
        }
        (expected, actual) = (&expected[wanted..], &actual[got..]);
    }
    expected.is_empty() && actual.is_empty()
}

fn lower_case(text: &[u8]) -> Vec<u8> {
    str::from_utf8(text).map_or_else(|_| text.to_ascii_lowercase(), |t| t.to_lowercase().into())
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

fn is_line_space(byte: u8) -> bool {
    is_blank(byte) || byte == b'\n'
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn skip(text: &[u8], unwanted: impl Fn(u8) -> bool) -> &[u8] {
    &text[text.iter().take_while(|&&byte| unwanted(byte)).count()..]
}

/// Without the spaces and line ends at its end.
fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_line_space(byte)).map_or(0, |last| last + 1)]
}

/// The first line with its line end, and what follows.
fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(memchr(b'\n', text).map_or(text.len(), |end| end + 1))
}

fn split_token(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|&&byte| !is_space(byte)).count())
}

fn line_start(text: &[u8], at: usize) -> usize {
    memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)
}

/// From 1.
fn line_number(text: &[u8], at: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..at]).count() + 1
}
