//! Smaller versions of an input whose format is unknown. A validator must vet each of them.

use std::ops::Range;
use std::rc::Rc;

use crate::model::Input;
use crate::solvers::{Weight, runs};

/// Bytes of a text, and what takes their place.
type Splice = (Range<usize>, String);

pub fn texts(input: &Input) -> impl Iterator<Item = &Vec<u8>> {
    std::iter::once(&input.stdin).chain(input.files.iter().map(|file| &file.bytes))
}

/// Words first; then length, with whole numbers weighing what they are worth.
pub fn weigh(input: &Input) -> Weight {
    let mut weight = Weight::default();
    for text in texts(input) {
        weight.clutter = weight.clutter.saturating_add(text.len() as u128);
        for word in words(text, 0..text.len()) {
            let worth = number(&text[word]).map_or(0, i64::unsigned_abs);
            weight.pieces += 1;
            weight.clutter = weight.clutter.saturating_add(worth.into());
        }
    }
    weight
}

/// Boldest first: without lines, without words, with smaller numbers, with shorter words.
pub fn shrink(input: &Input) -> impl Iterator<Item = Input> + use<> {
    let (input, limit) = (Rc::new(input.clone()), weigh(input));
    let places = input.files.len() + 1;
    let ways = [fewer_lines, fewer_words, plainer_words].into_iter();
    let steps = ways.flat_map(move |way| (0..places).map(move |place| (way, place)));
    let candidates = steps.flat_map(move |(way, place)| {
        let input = input.clone();
        let edits = texts(&input).nth(place).map(|text| way(text)).unwrap_or_default();
        edits.into_iter().map(move |splices| edited(&input, place, splices))
    });
    candidates.filter(move |candidate| weigh(candidate) < limit)
}

fn edited(input: &Input, place: usize, splices: Vec<Splice>) -> Input {
    let mut input = input.clone();
    let text = match place.checked_sub(1) {
        Some(file) => &mut input.files[file].bytes,
        None => &mut input.stdin,
    };
    for (range, replacement) in splices.into_iter().rev() {
        text.splice(range, replacement.into_bytes());
    }
    input
}

fn lines(text: &[u8]) -> Vec<Range<usize>> {
    let mut start = 0;
    let span = |line: &[u8]| {
        start += line.len();
        start - line.len()..start
    };
    text.split_inclusive(|&byte| byte == b'\n').map(span).collect()
}

fn words(text: &[u8], within: Range<usize>) -> Vec<Range<usize>> {
    let mut start = within.start;
    let span = |word: &[u8]| {
        start += word.len() + 1;
        start - word.len() - 1..start - 1
    };
    text[within].split(u8::is_ascii_whitespace).map(span).filter(|word| !word.is_empty()).collect()
}

fn number(word: &[u8]) -> Option<i64> {
    str::from_utf8(word).ok()?.parse().ok()
}

fn fewer_lines(text: &[u8]) -> Vec<Vec<Splice>> {
    let (lines, all_words) = (lines(text), words(text, 0..text.len()));
    let mut edits = Vec::new();
    // Counted from the end as well, since the first line is often a count that must stay.
    let from_end = runs(lines.len()).map(|run| lines.len() - run.end..lines.len() - run.start);
    let pairs = (1..lines.len()).map(|second| second - 1..second + 1);
    for run in from_end.chain(pairs) {
        let cut = lines[run.start].start..lines[run.end - 1].end;
        let before = lines[..run.start].iter().rev().take(2).chain(lines.first());
        let counters = counters(&all_words, before.cloned(), cut.start);
        // Either each line is one counted item, or all of them together are one.
        edits.extend(with_counts_lowered(text, &counters, &cut, run.len()));
        if run.len() > 1 {
            edits.extend(with_counts_lowered(text, &counters, &cut, 1));
        }
        edits.push(vec![(cut, String::new())]);
    }
    edits
}

fn fewer_words(text: &[u8]) -> Vec<Vec<Splice>> {
    let (lines, all_words) = (lines(text), words(text, 0..text.len()));
    let mut edits = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let words = words(text, line.clone());
        for run in runs(words.len()) {
            let cut = match (words[..run.start].last(), words.get(run.end)) {
                (Some(before), _) => before.end..words[run.end - 1].end,
                (None, Some(after)) => words[0].start..after.start,
                (None, None) => words[0].start..words[run.end - 1].end,
            };
            let before = lines[..=index].iter().rev().take(2).chain(lines.first());
            let counters = counters(&all_words, before.cloned(), cut.start);
            edits.extend(with_counts_lowered(text, &counters, &cut, run.len()));
            edits.push(vec![(cut, String::new())]);
        }
    }
    edits
}

/// Words before `end` that may say how many items follow: the first two of each of `lines`.
fn counters(
    words: &[Range<usize>],
    lines: impl Iterator<Item = Range<usize>>,
    end: usize,
) -> Vec<Range<usize>> {
    let mut counters = Vec::new();
    for line in lines {
        let first = words.partition_point(|word| word.start < line.start);
        for word in words[first..].iter().take(2) {
            if word.end <= line.end.min(end) && !counters.contains(word) {
                counters.push(word.clone());
            }
        }
    }
    counters.sort_by_key(|word| word.start);
    counters
}

fn with_counts_lowered(
    text: &[u8],
    counters: &[Range<usize>],
    cut: &Range<usize>,
    items: usize,
) -> Vec<Vec<Splice>> {
    let lowered = |word: &Range<usize>| {
        let count = usize::try_from(number(&text[word.clone()])?).ok()?;
        // A count cannot promise more items than the text has bytes.
        let left = count.checked_sub(items).filter(|_| count < text.len())?;
        Some(vec![(word.clone(), left.to_string()), (cut.clone(), String::new())])
    };
    counters.iter().filter_map(lowered).collect()
}

fn plainer_words(text: &[u8]) -> Vec<Vec<Splice>> {
    let mut edits = Vec::new();
    for word in words(text, 0..text.len()) {
        let Ok(spelling) = str::from_utf8(&text[word.clone()]) else { continue };
        let plainer: Vec<String> = match number(spelling.as_bytes()) {
            Some(value) => nearer_zero(value).map(|value| value.to_string()).collect(),
            None => {
                let letters: Vec<char> = spelling.chars().collect();
                let rest =
                    |run: Range<usize>| [&letters[..run.start], &letters[run.end..]].concat();
                runs(letters.len()).skip(1).map(|run| rest(run).into_iter().collect()).collect()
            }
        };
        edits.extend(plainer.into_iter().map(|plainer| vec![(word.clone(), plainer)]));
    }
    edits
}

/// The steps of a binary search towards zero.
fn nearer_zero(value: i64) -> impl Iterator<Item = i64> {
    let steps = std::iter::successors(Some(value / 2), |step| Some(step / 2));
    [0, value.signum()]
        .into_iter()
        .chain(steps.take_while(|&step| step != 0).map(move |step| value - step))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn smaller(text: &[u8]) -> Vec<String> {
        let input = Input { stdin: text.into(), ..Input::default() };
        shrink(&input).map(|input| String::from_utf8_lossy(&input.stdin).into()).collect()
    }

    #[test]
    fn a_count_is_lowered_with_the_items_that_go() {
        for (text, wanted) in [
            ("3\n70 80 90\n", "2\n70 90\n"),
            ("3 70 80 90", "2 80 90"),
            ("9 3\na b\nc d\ne f\n", "9 2\na b\ne f\n"),
            ("2\n1\n50\n2\n60 70\n", "1\n2\n60 70\n"),
        ] {
            assert!(smaller(text.as_bytes()).contains(&wanted.to_owned()), "{text:?}");
        }
    }

    #[test]
    fn numbers_move_towards_zero_and_words_lose_letters() {
        let candidates = smaller("-9223372036854775808 naïve".as_bytes());
        for wanted in ["0 naïve", "-9223372036854775807 naïve", "-9223372036854775808 nave"] {
            assert!(candidates.contains(&wanted.to_owned()), "{wanted}");
        }
    }

    #[test]
    fn any_bytes_can_be_edited() {
        let mut dice = fastrand::Rng::with_seed(1);
        let mut candidates = 0;
        for length in (0..40).cycle().take(400) {
            let text: Vec<u8> =
                (0..length).filter_map(|_| dice.choice(*b"  \n\n\r0123-a\xff")).collect();
            candidates += smaller(&text).len();
        }
        assert!(candidates > 1000);
    }
}
