//! Compares two texts as collections of lines.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{lower_case, trim_end};
use crate::compare::quoted;
use crate::model::Mistake;
use crate::text::{count, without_bom};

pub fn compare_in_any_order(ignore_case: bool, expected: &[u8], actual: &[u8]) -> Option<Mistake> {
    if expected == actual {
        return None;
    }
    let (expected, actual) = (without_bom(expected), without_bom(actual));
    let missing = unmatched(ignore_case, &expected, &actual);
    let extra = unmatched(ignore_case, &actual, &expected);
    let sort = match (&missing, &extra) {
        (None, None) => return None,
        (Some(_), None) => "lines missing",
        (None, Some(_)) => "extra lines",
        (Some(_), Some(_)) => "different lines",
    };
    let missing = missing.map(|lines| format!("missing {lines}"));
    let extra = extra.map(|lines| format!("not expected {lines}"));
    Some(Mistake::new(sort, missing.into_iter().chain(extra).collect::<Vec<_>>().join("; ")))
}

/// Names the lines of `text` that have no partner in `other`.
fn unmatched(ignore_case: bool, text: &[u8], other: &[u8]) -> Option<String> {
    let key = |line| if ignore_case { Cow::Owned(lower_case(line)) } else { Cow::Borrowed(line) };
    let mut partners = HashMap::<_, usize>::new();
    for line in lines(other) {
        *partners.entry(key(line)).or_default() += 1;
    }
    let mut alone = lines(text).filter(|line| match partners.get_mut(&key(line)) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    });
    let first = quoted(alone.next()?);
    Some(match alone.count() {
        0 => first,
        more => format!("{first} and {}", count(more, "more line")),
    })
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    trim_end(text).split_inclusive(|&byte| byte == b'\n').map(trim_end)
}
