//! Numbers with a decimal point or a decimal comma.

use anyhow::{Result, bail};
use unicode_normalization::UnicodeNormalization;

use crate::model::Points;

/// `separator` is the file's. Semicolons go with decimal commas, which settles what `1,250` means.
pub fn parse(cell: &str, separator: u8) -> Result<Points> {
    const MOST_CHARACTERS: usize = 40;
    let text: String =
        cell.trim().trim_start_matches('\'').replace('\u{2212}', "-").nfkc().collect();
    // A spreadsheet's scientific format.
    if let Some((digits, power)) =
        text.split_once(['e', 'E']).filter(|(_, power)| power.starts_with(['+', '-']))
        && let Ok(number) = format!("{}e{power}", digits.replace(',', ".")).parse::<f64>()
        && let Some(number) = Points::from_f64(number)
    {
        return Ok(number);
    }
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(&text)),
    };
    let (whole, mark, decimals) = match unsigned.rfind(['.', ',']) {
        Some(at) => (&unsigned[..at], &unsigned[at..=at], &unsigned[at + 1..]),
        None => (unsigned, "", ""),
    };
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let groups: Vec<_> = whole.split(['.', ',', ' ', '\'']).collect();
    let is_number = text.len() <= MOST_CHARACTERS
        && is_digits(decimals)
        && groups.iter().all(|group| is_digits(group))
        && groups[1..].iter().all(|group| group.len() == 3)
        && (mark.is_empty() || !whole.contains(mark))
        && whole.len() + decimals.len() > 0;
    if !is_number {
        bail!("{cell:?} is not a number; write it like 5 or 2.5");
    }
    let is_usual_mark = (mark == ",") == (separator == b';');
    if decimals.len() == 3
        && (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && !is_usual_mark
    {
        bail!("{cell:?} can be read two ways; write {whole}{decimals} or {whole}{mark}{decimals}0");
    }
    Ok(format!("{sign}0{}.{decimals}", groups.concat()).parse()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_and_commas_both_mark_decimals() {
        for (cell, separator, exact) in [
            ("2.5", b',', "5/2"),
            ("2,5", b',', "5/2"),
            (" +2,50 ", b';', "5/2"),
            (",5", b';', "1/2"),
            ("2.125", b',', "17/8"),
            ("2,125", b';', "17/8"),
            ("1,250.00", b',', "1250"),
            ("1.250,00", b';', "1250"),
            ("1\u{a0}250", b';', "1250"),
            ("2,05E+01", b';', "41/2"),
            ("２．５", b',', "5/2"),
            ("\u{2212}3", b',', "-3"),
        ] {
            assert_eq!(parse(cell, separator).unwrap(), exact.parse().unwrap(), "{cell}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for cell in ["1,250", "7/10", "5%", "1.2.3", "1 2", "-", ".", "1e3", "five", "--1"] {
            assert!(parse(cell, b',').is_err(), "{cell}");
        }
        assert!(parse("1.250", b';').is_err());
    }
}
