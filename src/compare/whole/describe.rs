//! Puts the first difference between two texts into words.

use super::{
    Pair, Texts, is_space, line_number, line_start, lower_case, skip, skip_common, split_line,
    split_token, trim_end,
};
use crate::compare::{character_start, quoted};
use crate::model::{Mistake, Mode};
use crate::text::printable;

/// How much of a line is quoted before the place where it differs.
const LEAD: usize = 30;

pub fn difference(mode: Mode, texts: Texts, at: Pair<usize>) -> Mistake {
    let rest = texts.zip(at).map(|(text, at)| &text[at..]);
    let starts = texts.zip(at).map(|(text, at)| line_start(text, at));
    let line = line_number(texts.actual, at.actual);
    if let Some(mistake) = wrong_length(mode, texts, rest, at) {
        return mistake;
    }
    let pieces = match mode {
        Mode::Exact => texts.zip(starts).map(|(text, start)| split_line(&text[start..]).0),
        Mode::Lines => {
            texts.zip(starts).map(|(text, start)| trim_end(split_line(&text[start..]).0))
        }
        Mode::Tokens | Mode::Meaning => rest.map(|text| split_token(text).0),
    };
    let same = pieces.expected.len() - skip_common(pieces).expected.len();
    let same = character_start(pieces.expected, same).min(character_start(pieces.actual, same));
    if let Some((sort, words)) = invisible(pieces, same) {
        return Mistake::new(sort, format!("line {line} {words}"));
    }
    let lowered = pieces.map(lower_case);
    let (sort, remark) = if lowered.expected == lowered.actual {
        ("letter case", " (upper and lower case differ)")
    } else {
        ("different text", "")
    };
    let Pair { expected, actual } = pieces.map(|piece| {
        let start = character_start(piece, same.saturating_sub(LEAD));
        match trim_end(&piece[start..]) {
            [] => "an empty line".into(),
            shown if start > 0 => quoted(["…".as_bytes(), shown].concat()),
            shown => quoted(shown),
        }
    });
    Mistake::new(sort, format!("line {line}: expected {expected}, yours {actual}{remark}"))
}

/// Where one text is over, between lines or tokens, and the other is not.
fn wrong_length(mode: Mode, texts: Texts, rest: Texts, at: Pair<usize>) -> Option<Mistake> {
    let next = rest.map(|text| skip(text, is_space));
    let line_is_over = |text| trim_end(split_line(text).0).is_empty();
    let is_between = mode == Mode::Tokens
        || at.actual == line_start(texts.actual, at.actual)
        || at.expected == line_start(texts.expected, at.expected)
        || (line_is_over(rest.expected) && line_is_over(rest.actual));
    let first_line = |text| quoted(trim_end(split_line(text).0));
    match (next.expected, next.actual) {
        _ if !is_between => None,
        ([_, ..], []) if skip(texts.actual, is_space).is_empty() => Some(Mistake::new(
            "no output",
            format!("expected {}, yours is empty", first_line(next.expected)),
        )),
        ([_, ..], []) => {
            let last = line_number(texts.actual, trim_end(texts.actual).len());
            let wanted = first_line(next.expected);
            let summary = format!("yours stops at line {last}; {wanted} should follow");
            Some(Mistake::new("stops early", summary))
        }
        ([], [_, ..]) => {
            let line = line_number(texts.actual, texts.actual.len() - next.actual.len());
            let extra = first_line(next.actual);
            let summary = format!("line {line}: expected nothing more, yours goes on with {extra}");
            Some(Mistake::new("extra output", summary))
        }
        _ => None,
    }
}

/// Names a difference that cannot be seen, `same` bytes into the pieces.
fn invisible(pieces: Texts, same: usize) -> Option<(&'static str, String)> {
    let rest = pieces.map(|piece| &piece[same..]);
    let names = rest.map(name_of_first);
    let words = match (rest.expected, rest.actual) {
        (b"\n", b"\r\n") => "ends with a carriage return and a newline (CRLF), not a newline alone",
        (b"\r\n", b"\n") => "ends with a newline alone, not a carriage return and a newline (CRLF)",
        (b"\n" | b"\r\n", b"") if same == 0 => "should be an empty line, but yours has ended",
        (b"", b"\n" | b"\r\n") if same == 0 => "is an empty line too many",
        (b"\n" | b"\r\n", b"") => "lacks the newline at its end",
        (b"", b"\n" | b"\r\n") => "should not end with a newline",
        _ => "",
    };
    if !words.is_empty() {
        return Some(("line ends", words.into()));
    }
    let column = String::from_utf8_lossy(&pieces.actual[..same]).chars().count() + 1;
    let visible = rest.map(|text| {
        let text = String::from_utf8_lossy(text);
        text.chars().filter(|&character| name(character).is_none() && character != '\n').collect()
    });
    let Pair::<String> { expected, actual } = visible;
    let words = match (names.expected, names.actual) {
        (Some(wanted), Some(got)) => format!("has {got} where {wanted} should be"),
        (None, Some(got)) if expected == actual || got != "a space" => {
            format!("has {got} too many")
        }
        (Some(wanted), None) if expected == actual => format!("lacks {wanted}"),
        _ => return None,
    };
    Some(("spacing", format!("{words}, at column {column}")))
}

fn name_of_first(text: &[u8]) -> Option<&'static str> {
    name(text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()?)
}

fn name(character: char) -> Option<&'static str> {
    Some(match character {
        ' ' => "a space",
        '\t' => "a tab",
        '\r' => "a carriage return",
        '\0' => "a NUL byte",
        '\x1b' => "an escape code",
        '\u{a0}' | '\u{202f}' => "a no-break space",
        '\u{feff}' => "a byte-order mark",
        '\n' | '!'..='~' | '\u{fffd}' => return None,
        _ if printable(character.encode_utf8(&mut [0; 4])).is_ascii() => "an invisible character",
        _ => return None,
    })
}
