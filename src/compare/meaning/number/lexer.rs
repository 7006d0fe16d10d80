//! Turns text into tokens.

use super::sign;
use super::token::{Form, Numeral, Sign, Token};
use super::words::{Lexicon, Sense};
use crate::compare::meaning::grid::BOARD;
use crate::compare::meaning::written::{
    DASHES, range_length, starts_digits, starts_number, word_length, written_number,
};

pub fn tokenize(lexicon: &Lexicon, text: &str) -> (Vec<Token>, Vec<Numeral>) {
    let mut lexer = Lexer::new(lexicon);
    for line in text.split('\n') {
        lexer.line_end += line.len();
        if line.contains(|c: char| c.is_alphanumeric() || c == BOARD) {
            lexer.read_line(line);
            lexer.push(Token::LineEnd);
        }
        lexer.line_end += 1;
    }
    let Lexer { tokens, stems, numerals, .. } = lexer;
    let mut joined = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let (length, token) = lexicon.phrase(&stems[at..]).unwrap_or((1, token));
        joined.push(token);
        at += length;
    }
    (joined, numerals)
}

struct Lexer<'a> {
    lexicon: &'a Lexicon,
    tokens: Vec<Token>,
    /// For each token, the word of a label that it may be.
    stems: Vec<Option<usize>>,
    numerals: Vec<Numeral>,
    /// The place in the text at which the line ends.
    line_end: usize,
    /// The last word, in lower case.
    word: String,
    is_negated: bool,
    /// A prompt has begun and not ended.
    is_asking: bool,
}

impl<'a> Lexer<'a> {
    fn new(lexicon: &'a Lexicon) -> Self {
        let (tokens, stems, numerals, word) = Default::default();
        Self {
            lexicon,
            tokens,
            stems,
            numerals,
            line_end: 0,
            word,
            is_negated: false,
            is_asking: false,
        }
    }

    fn read_line(&mut self, line: &str) {
        self.is_negated = false;
        let mut at = 0;
        while let Some(first) = line[at..].chars().next() {
            let (before, rest) = line.split_at(at);
            at += if let Some(length) = self.read_amount(before, rest) {
                length
            } else if first.is_alphabetic() {
                self.read_word(rest)
            } else if starts_number(before, rest) {
                self.read_number(before, rest, Sign::Plus)
            } else {
                self.read_sign(first, before, rest)
            };
        }
    }

    /// Reads a number that dashes or a currency stand before: `-5`, `USD5`, `-$ 5`.
    fn read_amount(&mut self, before: &str, text: &str) -> Option<usize> {
        let unsigned = self.without_currency(text);
        let after = unsigned.trim_start_matches(DASHES);
        let dashes = &unsigned[..unsigned.len() - after.len()];
        let digits = match dashes.is_empty() {
            true => Some(after).filter(|after| after.len() < text.len())?,
            false => self.without_currency(after.strip_prefix(' ').unwrap_or(after)),
        };
        if !starts_digits(digits) {
            return None;
        }
        let sign = match dashes {
            "" => Sign::Plus,
            _ if unsigned.len() < text.len() && dashes.chars().count() == 1 && after == digits => {
                Sign::Minus
            }
            _ => sign::read(before, dashes, after, self.tokens.last().copied()),
        };
        let separates = !dashes.is_empty() && matches!(sign, Sign::Plus | Sign::Either);
        if separates && self.tokens.last() != Some(&Token::Colon) {
            self.push(Token::Colon);
        }
        Some(text.len() - digits.len() + self.read_number("", digits, sign))
    }

    /// A currency that is a label stays.
    fn without_currency<'t>(&self, text: &'t str) -> &'t str {
        let (currency, rest) = text.split_at(sign::currency_length(text));
        let stays =
            currency.is_empty() || self.lexicon.stem(&currency.to_lowercase(), false).is_some();
        if stays { text } else { rest.trim_start_matches(' ') }
    }

    fn read_word(&mut self, text: &str) -> usize {
        let length = word_length(text);
        let follows_press = matches!(self.word.as_str(), "press" | "hit");
        let follows_that = self.word == "that" && self.tokens.last() == Some(&Token::Word);
        self.word.clear();
        self.word.extend(text[..length].chars().flat_map(char::to_lowercase));
        self.is_negated |= matches!(self.word.as_str(), "not" | "t" | "doesnt" | "without");
        let sense = self.lexicon.sense(&self.word);
        let token = match sense {
            Some(Sense::Filler) => return length,
            Some(Sense::Role(Token::Ask)) if follows_press => Token::Word,
            // "the words that are in it" is all one phrase.
            Some(Sense::Role(Token::Is)) if follows_that => Token::Preposition,
            Some(Sense::Role(role)) => role,
            Some(Sense::Quantity(_)) if self.word == "no" => self.numeral("0".into(), Form::Denial),
            Some(Sense::Quantity(value)) => match self.tens_before() {
                Some((tens, numeral)) if (1..10).contains(&value) => {
                    numeral.value = (tens + value).to_string();
                    return length;
                }
                _ => self.numeral(value.to_string(), Form::Spelled),
            },
            None if self.word == "any" && self.is_negated => self.numeral("0".into(), Form::Denial),
            None if matches!(&text[..length], "Which" | "Where") => Token::Ask,
            None => Token::Word,
        };
        let stem = self.lexicon.stem(&self.word, sense.is_none());
        // Nothing ends the prompt in "Enter the width and height Area: 6".
        let is_new = text.starts_with(char::is_uppercase)
            || matches!(self.tokens[..], [.., Token::Given] | [.., Token::Given, Token::Open]);
        if self.is_asking && stem.is_some() && is_new && self.stems.last() == Some(&None) {
            self.push(Token::Colon);
        }
        self.is_asking |= token == Token::Ask;
        self.tokens.push(token);
        self.stems.push(stem);
        length
    }

    /// The "twenty" of "twenty-one".
    fn tens_before(&mut self) -> Option<(u8, &mut Numeral)> {
        let numeral = self.numerals.get_mut(self.tokens.last()?.number()?)?;
        let tens = numeral.value.parse().ok().filter(|tens| *tens >= 20 && tens % 10 == 0)?;
        (numeral.form == Form::Spelled).then_some((tens, numeral))
    }

    fn read_number(&mut self, before: &str, text: &str, sign: Sign) -> usize {
        let (mut value, length) = written_number(before, text);
        let after = &text[length..];
        if matches!(sign, Sign::Minus | Sign::LikelyMinus) {
            value.insert(0, '-');
        }
        if let Some(rest) = range_length(&value, after, self.word == "between") {
            return length + rest;
        }
        // "E4" and "v1.0" are names, and "Ksh12.50" is not.
        let is_in_name = before.ends_with(char::is_alphabetic)
            && (self.word.len() == 1 || !value.contains('.'))
            && self.tokens.last() == Some(&Token::Word)
            && self.stems.last() == Some(&None);
        if matches!(&after[..word_length(after)], "st" | "nd" | "rd" | "th") || is_in_name {
            return length;
        }
        let unit = after.trim_start();
        let is_share = unit.starts_with('%') || unit.starts_with("percent");
        let form = if is_share { Form::Percentage } else { Form::Digits };
        self.push(Token::Number(self.numerals.len()));
        self.numerals.push(Numeral { value, form, end: Some(self.line_end - after.len()), sign });
        length
    }

    fn read_sign(&mut self, sign: char, before: &str, text: &str) -> usize {
        let length = text.len() - text.trim_start_matches(sign).len();
        let is_hyphen = text[length..].starts_with(char::is_alphabetic) && length == 1;
        let token = match sign {
            '-' if is_hyphen => return length,
            '.' | '_' if length > 1 || before.ends_with(' ') => Token::Colon,
            ':' | '=' | '?' | '-' | '>' | '~' | '–' | '—' | '→' | '…' | '：' => {
                Token::Colon
            }
            '.' | '!' | ';' | BOARD => Token::Stop,
            ',' => Token::Comma,
            '/' | '&' | '+' => Token::And,
            '|' | '│' | '║' | '┃' => Token::Bar,
            '(' | '[' | '{' => Token::Open,
            ')' | ']' | '}' => Token::Close,
            '@' => Token::At,
            _ => return length,
        };
        if self.tokens.last() != Some(&token) {
            self.push(token);
        }
        length
    }

    fn numeral(&mut self, value: String, form: Form) -> Token {
        self.numerals.push(Numeral { value, form, end: None, sign: Sign::Plus });
        Token::Number(self.numerals.len() - 1)
    }

    fn push(&mut self, token: Token) {
        self.is_asking &= !matches!(token, Token::Colon | Token::Stop | Token::LineEnd);
        self.tokens.push(token);
        self.stems.push(None);
    }
}
