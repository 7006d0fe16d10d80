//! What stands before a number's digits: a currency, and a dash that may be a minus sign.

use super::token::{Sign, Token};
use crate::compare::meaning::written::CURRENCY_SIGNS;

const CURRENCY_CODES: &str = "USD EUR GBP JPY CNY INR CAD AUD NZD CHF SEK NOK DKK PLN CZK BRL MXN \
    ZAR KRW SGD HKD US$ R$ Rs. Rs Rp RM kr";

/// The length of the currency that a text begins with, such as `€` or `USD`, or 0.
pub fn currency_length(text: &str) -> usize {
    let sign = text.chars().next().filter(|&first| CURRENCY_SIGNS.contains(first));
    // This is asked at every character, and a board's cells begin no code.
    let may_be_code = text.bytes().take(2).all(|byte| byte.is_ascii_alphabetic() || byte == b'$');
    let find_code = || CURRENCY_CODES.split(' ').find(|code| text.starts_with(code)).map(str::len);
    let code = || may_be_code.then(find_code).flatten();
    sign.map(char::len_utf8).or_else(code).unwrap_or(0)
}

/// What a run of dashes means for the number in `after`. `last` is the token before them.
pub fn read(before: &str, dashes: &str, after: &str, last: Option<Token>) -> Sign {
    use Token::*;
    let is_linked = matches!(last, Some(Is | Has | With | Of | Preposition));
    if dashes.ends_with('−') {
        return Sign::Minus;
    }
    if after.starts_with(' ') {
        // A list's bullet comes after a colon too, where a prompt has left its line open.
        let is_set_off = before.ends_with(' ') && !after.contains(char::is_alphabetic);
        let is_in_value =
            before.trim_end().ends_with(|c| ":=".contains(c) || CURRENCY_SIGNS.contains(c));
        return match (dashes.chars().count(), is_in_value) {
            (1, true) if is_set_off => Sign::Minus,
            (1, true) if before.ends_with(' ') => Sign::Either,
            (1, false) if is_linked => Sign::Either,
            _ => Sign::Plus,
        };
    }
    let touches_words = before.ends_with([')', ']', '}'])
        || before.trim_end_matches(['*', '"', '\'']).ends_with(char::is_alphanumeric);
    match last {
        _ if dashes.chars().count() > 1 => Sign::Either,
        Some(Colon) => Sign::Minus,
        _ if touches_words && is_linked => Sign::LikelyMinus,
        _ if touches_words => Sign::Either,
        _ => Sign::Minus,
    }
}
