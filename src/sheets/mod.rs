//! Spreadsheets as people save them: the marks file, and the gradebook exports of each LMS.

mod marks;
mod marks_columns;
mod marks_owners;
mod number;
#[cfg(test)]
mod properties;
mod roster;
mod table;
mod workbook;

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

pub use self::marks::MarksFile;
pub use self::marks_owners::{Owner, RowsByOwner};
pub use self::number::parse as parse_number;
pub use self::roster::Roster;

fn looks_like_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// A cell that a spreadsheet will not take for a formula, and that cannot steer a terminal.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let text = without_steering(text);
    if looks_like_formula(&text) { format!("'{text}").into() } else { text }
}

/// Spells out control characters, and those that reverse the text after them.
fn without_steering(text: &str) -> Cow<'_, str> {
    let steers = |it: char| {
        (it.is_control() && !it.is_ascii_whitespace())
            || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let shown =
        |it: char| if steers(it) { crate::text::printable(it.to_string()) } else { it.to_string() };
    if text.contains(steers) {
        text.chars().map(shown).collect::<String>().into()
    } else {
        text.into()
    }
}

/// Undoes `text_cell`.
fn plain_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| looks_like_formula(text)).unwrap_or(cell)
}

/// What is left of an id once a spreadsheet or a person has retyped it.
fn loose_id(id: &str) -> String {
    let id = id.trim().trim_start_matches(['#', '\'']);
    match whole_number(id) {
        Some(digits) => format!("0{}", digits.trim_start_matches('0')),
        None => without_steering(id).to_lowercase().nfc().collect(),
    }
}

/// The digits of `4101`, or of `4101.0` as a data tool may save it.
fn whole_number(cell: &str) -> Option<&str> {
    let digits = cell.strip_suffix(".0").unwrap_or(cell);
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}
