//! Bytes as people save them, turned into text that is safe to show.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::Encoding;

/// Drops a byte-order mark and turns UTF-16 into UTF-8. Other bytes stay as they are.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, length)) if encoding == encoding_rs::UTF_8 => {
            Cow::Borrowed(&bytes[length..])
        }
        Some((encoding, length)) => encoding
            .decode_without_bom_handling_and_without_replacement(&bytes[length..])
            .map_or(Cow::Borrowed(bytes), |text| Cow::Owned(text.into_owned().into_bytes())),
        None => Cow::Borrowed(bytes),
    }
}

/// Reads UTF-8, UTF-16 with a byte-order mark, or failing those Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8(without_bom(bytes).into_owned())
        .unwrap_or_else(|_| encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned())
}

/// One line of text in which nothing can steer a terminal or hide.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' => shown.push_str("\\t"),
                '\r' => shown.push_str("\\r"),
                '\n' => shown.push_str("\\n"),
                c if c.is_ascii_control() => _ = write!(shown, "\\x{:02x}", c as u32),
                c if is_invisible(c) => shown.extend(c.escape_unicode()),
                c => shown.push(c),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// The first `most_lines` lines, each printable and cut short, saying how much was left out.
pub fn excerpt(bytes: &[u8], most_lines: usize) -> String {
    const MOST_BYTES_A_LINE: usize = 300;
    if bytes.is_empty() {
        return String::new();
    }
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let mut shown = Vec::new();
    for line in bytes.split(|&byte| byte == b'\n').take(most_lines) {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let (kept, cut) = line.split_at(line.len().min(MOST_BYTES_A_LINE));
        let mut text = printable(kept);
        if !cut.is_empty() {
            _ = write!(text, "… ({} more)", count(cut.len(), "byte"));
        }
        shown.push(text);
    }
    match memchr::memchr_iter(b'\n', bytes).count() + 1 - shown.len() {
        0 => {}
        left => shown.push(format!("… ({})", count(left, "more line"))),
    }
    shown.join("\n")
}

/// An excerpt with spaces for the tabs that start its lines, as they do in Java's stack traces.
pub fn with_indents(excerpt: &str) -> String {
    let line = |line: &str| {
        let rest = line.trim_start_matches("\\t");
        "  ".repeat(line.len() - rest.len()) + rest
    };
    excerpt.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// For a regular expression that is written in the code.
pub fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("a fixed pattern")
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `2` before `10`. Names that differ never compare equal.
pub fn natural_order(left: &str, right: &str) -> std::cmp::Ordering {
    natord::compare(left, right).then_with(|| left.cmp(right))
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, candidate)| candidate)
}

/// Text without a byte-order mark and with `\n` for line ends. What is not text stays as it is.
pub fn with_plain_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    if Encoding::for_bom(&bytes).is_none() && memchr::memchr(b'\r', &bytes).is_none() {
        return bytes;
    }
    let text = without_bom(&bytes);
    if text.iter().any(|byte| matches!(byte, 0..=8 | 14..=25)) {
        return bytes;
    }
    if has_only_carriage_returns(&text) {
        return text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
    }
    let mut plain = Vec::with_capacity(text.len());
    let mut start = 0;
    for carriage_return in memchr::memmem::find_iter(&text, b"\r\n") {
        plain.extend_from_slice(&text[start..carriage_return]);
        start = carriage_return + 1;
    }
    plain.extend_from_slice(&text[start..]);
    plain
}

/// Whether its lines end as on an old Mac, and in some spreadsheets' exports.
pub fn has_only_carriage_returns(text: &[u8]) -> bool {
    memchr::memchr(b'\n', text).is_none() && memchr::memchr(b'\r', text).is_some()
}

/// "512 MiB".
pub fn size(bytes: u64) -> String {
    let units = [(1u64 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| bytes >= *scale).unwrap_or((1, "bytes"));
    format!("{} {unit}", (bytes as f64 / scale as f64 * 10.0).round() / 10.0)
}

/// "; did you mean `x`?", or nothing.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map_or_else(String::new, |near| format!("; did you mean `{near}`?"))
}

/// Whether `word` is in a list of words with spaces between them.
pub fn is_among(list: &str, word: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed == word.as_bytes())
}

/// "a, b, c and 7 more".
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 6;
    let shown = names.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => shown,
        left => format!("{shown} and {left} more"),
    }
}
