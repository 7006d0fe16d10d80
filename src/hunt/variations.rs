//! Inputs like the problem's own, for a problem with no generator.
//!
//! Nothing says which inputs are legal, so each keeps what all the cases have in common: the text
//! around the numbers, a count, an order and a range. Even so it may be illegal, and proves nothing.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::Input;

const LONGEST_INPUT: usize = 2000;
const DRAWS_FOR_EACH: usize = 6;

/// An input's numbers. A *row* is those that only spaces and commas part.
struct Numbers<'a> {
    input: &'a Input,
    text: &'a str,
    rows: Vec<Vec<Range<usize>>>,
}

impl<'a> Numbers<'a> {
    fn of(input: &'a Input) -> Option<Self> {
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(\B-)?\b[0-9]+(\.[0-9]+)?\b").expect("a fixed pattern"));
        let text = std::str::from_utf8(&input.stdin).ok().filter(|it| it.len() <= LONGEST_INPUT)?;
        let places = Vec::from_iter(NUMBER.find_iter(text).map(|it| it.range()));
        let is_joined = |one: &Range<usize>, next: &Range<usize>| {
            text[one.end..next.start].chars().all(|it| it == ' ' || it == ',')
        };
        let rows = Vec::from_iter(places.chunk_by(is_joined).map(<[_]>::to_vec));
        (!rows.is_empty()).then_some(Self { input, text, rows })
    }

    fn value(&self, place: &Range<usize>) -> f64 {
        self.text[place.clone()].parse().unwrap_or_default()
    }

    fn values(&self, row: usize) -> Vec<f64> {
        self.rows.get(row).into_iter().flatten().map(|it| self.value(it)).collect()
    }

    /// Whether the number at this place tells how many of something follow.
    fn counts(&self, row: usize, column: usize) -> bool {
        let Some(&value) = self.values(row).get(column) else { return true };
        let later = self.rows[row + 1..].iter().map(Vec::len);
        let rest = self.rows[row].len() - column - 1;
        let lines = self.text[self.rows[row][column].end..].trim_end().matches('\n').count();
        let sizes = [rest, rest + later.clone().sum::<usize>(), lines, lines.saturating_sub(1)];
        sizes.into_iter().chain(later).any(|size| size as f64 == value)
    }

    fn with(&self, mut changes: Vec<(Range<usize>, String)>) -> Input {
        let mut text = self.text.to_owned();
        changes.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
        changes.into_iter().for_each(|(place, new)| text.replace_range(place, &new));
        Input { stdin: text.into_bytes(), ..self.input.clone() }
    }
}

/// At most `most`, and always the same ones.
pub fn of(inputs: &[&Input], most: usize) -> Vec<Input> {
    let all = Vec::from_iter(inputs.iter().copied().filter_map(Numbers::of));
    let mut seen: HashSet<Vec<u8>> = inputs.iter().map(|it| it.stdin.clone()).collect();
    let mut random = fastrand::Rng::with_seed(super::DEFAULT_SEED);
    let drawn = all.iter().cycle().take(most * DRAWS_FOR_EACH).filter_map(|first| {
        let once = varied(first, &all, &mut random)?;
        let again = Numbers::of(&once).filter(|_| random.bool());
        Some(again.and_then(|it| varied(&it, &all, &mut random)).unwrap_or(once))
    });
    drawn.filter(|input| seen.insert(input.stdin.clone())).take(most).collect()
}

fn varied(own: &Numbers, all: &[Numbers], random: &mut fastrand::Rng) -> Option<Input> {
    let row = random.usize(..own.rows.len());
    let is_count = |row, column| all.iter().all(|it| it.counts(row, column));
    let first = (0..own.rows[row].len()).find(|&column| !is_count(row, column))?;
    let places = &own.rows[row][first..];
    let seen = Vec::from_iter(
        all.iter().map(|it| it.values(row).into_iter().skip(first).collect::<Vec<_>>()),
    );
    let is_ordered =
        seen.iter().all(|it| it.is_sorted()) || seen.iter().all(|it| it.iter().rev().is_sorted());
    let has_count = (0..=row).any(|row| (0..own.rows[row].len()).any(|it| is_count(row, it)));
    let is_list = !has_count && seen.iter().any(|it| !it.is_empty() && it.len() != places.len());
    let mut words = Vec::from_iter(places.iter().map(|it| own.text[it.clone()].to_owned()));
    let at = random.usize(..places.len());
    if places.len() > 1 && is_list && random.bool() {
        let gone = if at > 0 {
            places[at - 1].end..places[at].end
        } else {
            places[0].start..places[1].start
        };
        return Some(own.with(vec![(gone, String::new())]));
    } else if places.len() > 1 && !is_ordered {
        random.shuffle(&mut words);
    } else if places.len() == 1 && seen.iter().flatten().all(|it| it.fract() == 0.0) {
        let known = seen.iter().flatten().map(|&it| it as i64);
        let range = known.clone().min()?..=known.max()?;
        // Bounds go wrong where two numbers of one input are equal.
        let others =
            own.rows.iter().flatten().filter(|it| **it != places[0]).map(|it| own.value(it) as i64);
        let other = random.choice(Vec::from_iter(others.filter(|it| range.contains(it))));
        words[0] =
            other.filter(|_| random.u8(..4) > 0).unwrap_or_else(|| random.i64(range)).to_string();
    }
    Some(own.with(places.iter().cloned().zip(words).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variations(texts: &[&str]) -> Vec<String> {
        let inputs = Vec::from_iter(
            texts.iter().map(|it| Input { stdin: it.as_bytes().into(), ..Input::default() }),
        );
        let found = of(&Vec::from_iter(&inputs), 40);
        found.into_iter().map(|it| String::from_utf8(it.stdin).unwrap()).collect()
    }

    #[test]
    fn a_count_stays_and_what_it_counts_is_shuffled() {
        let mut found = variations(&["2\n7 5\n", "3\n4 9 6\n"]);
        found.sort();
        let wanted =
            ["2\n5 7\n", "3\n4 6 9\n", "3\n6 4 9\n", "3\n6 9 4\n", "3\n9 4 6\n", "3\n9 6 4\n"];
        assert_eq!(found, wanted);
    }

    #[test]
    fn a_list_that_is_always_sorted_stays_sorted_and_a_number_stays_in_its_range() {
        let found = variations(&["find(5, [6, 8, 9])", "find(20, [10, 30])"]);
        assert!(found.contains(&"find(8, [6, 8, 9])".to_owned()), "{found:?}");
        for text in found {
            let numbers =
                text.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok());
            let numbers: Vec<u32> = numbers.collect();
            assert!((5..=20).contains(&numbers[0]) && numbers[1..].is_sorted(), "{text}");
        }
    }
}
