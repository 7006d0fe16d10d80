//! Numbers, ranges and words as they are written.

use crate::compare::tolerance::{digit_count, number_length};

pub const DASHES: [char; 6] = ['-', '‐', '‑', '–', '−', '－'];
pub const CURRENCY_SIGNS: &str = "$¢£¤¥€₩₪₫₱₴₹₺₽";

/// Whether a text begins with `5` or `.5`.
pub fn starts_digits(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

/// A dot after a word, a number or another dot is no decimal point.
pub fn starts_number(before: &str, text: &str) -> bool {
    let ends_something = |c: char| c.is_alphanumeric() || ".)]}".contains(c);
    starts_digits(text) && !(text.starts_with('.') && before.ends_with(ends_something))
}

/// A capital after a small letter starts a new word, as in `groupSize`. So does a script that has
/// no capitals after one that has, as in `B等`.
pub fn word_length(text: &str) -> usize {
    let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
    let (mut follows_small, is_cased) = (false, text.starts_with(has_case));
    let end = text.find(|c: char| {
        let ends =
            !c.is_alphabetic() || has_case(c) != is_cased || (follows_small && c.is_uppercase());
        follows_small = c.is_lowercase();
        ends
    });
    end.unwrap_or(text.len())
}

/// The value and the length of a number such as `1,200.50`. In `89,144,233,5` commas part a list.
pub fn written_number(before: &str, text: &str) -> (String, usize) {
    let (mut value, mut rest) = (String::new(), text);
    while let (digits @ 1..=3, bytes) = (digit_count(rest.as_bytes()), rest.as_bytes())
        && !continues_list(before)
        && bytes.get(digits) == Some(&b',')
        && digit_count(&bytes[digits + 1..]) == 3
    {
        value.push_str(&rest[..digits]);
        rest = &rest[digits + 1..];
    }
    if digits_after_comma(&rest[digit_count(rest.as_bytes())..]) > 0 {
        (value, rest) = (String::new(), text);
    }
    let last = rest[..number_length(rest.as_bytes())].trim_end_matches('.');
    value.push_str(last);
    (value, text.len() - rest.len() + last.len())
}

fn continues_list(before: &str) -> bool {
    before.strip_suffix(',').is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()))
}

fn digits_after_comma(text: &str) -> usize {
    text.strip_prefix(',').map_or(0, |rest| digit_count(rest.as_bytes()))
}

/// The length of a number, its likeliest value, and another that it may have.
pub fn signed_number(before: &str, text: &str) -> (usize, String, Option<String>) {
    let (digits, length) = written_number(before, text);
    let is_currency = |c: char| CURRENCY_SIGNS.contains(c);
    let unspaced = before.strip_suffix(' ').filter(|it| it.ends_with(is_currency));
    let unspaced = unspaced.unwrap_or(before);
    let ahead_of_dash = unspaced.strip_suffix(is_currency).unwrap_or(unspaced).strip_suffix(DASHES);
    let joins = |c: char| c.is_alphanumeric() || DASHES.contains(&c) || c == ')';
    let after = &text[length..];
    let places = digits_after_comma(after);
    let is_decimal =
        places > 0 && digits_after_comma(&after[1 + places..]) == 0 && !continues_list(before);
    let decimal = is_decimal.then(|| format!("{}.{}", digits.replace('.', ""), &after[1..=places]));
    match ahead_of_dash {
        Some(ahead) if ahead.ends_with(joins) => {
            (length, digits.clone(), Some(format!("-{digits}")))
        }
        Some(_) => (length, format!("-{digits}"), decimal.map(|it| format!("-{it}"))),
        None => (length, digits, decimal),
    }
}

/// The length of what makes a number the start of a range or a size: `0-8`, `0 to 8`, `9x9`.
pub fn range_length(first: &str, after: &str, follows_between: bool) -> Option<usize> {
    let spaced = after.trim_start_matches(' ');
    let joint = ["x", "X", "×", "by", "to", "through", "..", "-", "–", "and"]
        .into_iter()
        .find(|joint| spaced.starts_with(joint))?;
    let second = spaced[joint.len()..].trim_start_matches(' ');
    let digits = digit_count(second.as_bytes());
    let is_range = match joint {
        "and" => follows_between,
        "-" | "–" if after.len() == joint.len() + second.len() => true,
        "-" | "–" => {
            first == "0" && !second[digits..].trim_start().starts_with(char::is_alphabetic)
        }
        _ => true,
    };
    (is_range && digits > 0).then(|| after.len() - second.len() + digits)
}
