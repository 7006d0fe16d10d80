//! Numbers and ranges as they are written in digits.

use crate::compare::tolerance::{digit_count, number_length};

/// The value and the length of a number such as `1,200.50`.
pub fn written_number(text: &str) -> (String, usize) {
    let mut value = String::new();
    let mut rest = text;
    while let (digits @ 1..=3, bytes) = (digit_count(rest.as_bytes()), rest.as_bytes())
        && bytes.get(digits) == Some(&b',')
        && digit_count(&bytes[digits + 1..]) == 3
    {
        value.push_str(&rest[..digits]);
        rest = &rest[digits + 1..];
    }
    let last = rest[..number_length(rest.as_bytes())].trim_end_matches('.');
    value.push_str(last);
    (value, text.len() - rest.len() + last.len())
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
