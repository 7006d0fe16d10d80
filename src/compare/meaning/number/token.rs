//! Turns text into labels, numbers and the words and signs between them.

use super::words::{Lexicon, Sense, sense};
use crate::compare::meaning::grid::BOARD;
use crate::compare::tolerance::{digit_count, number_length};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// An index into the numerals.
    Number(usize),
    Label(Label),
    /// One of a check's `unrelated` words.
    Unrelated,
    Word,
    Is,
    Has,
    With,
    Of,
    Preposition,
    At,
    And,
    Or,
    /// A verb with which a prompt begins.
    Ask,
    /// It makes the sentence a rule, and no result.
    If,
    /// "row", "column"
    Index,
    /// "assignment", "step"
    Serial,
    /// `:`, `=`, `?`, an arrow, a dash or a row of dots.
    Colon,
    Comma,
    Bar,
    Open,
    Close,
    Stop,
    LineEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    /// Counted among the number checks.
    pub check: usize,
    /// Its place in the check's lists.
    pub place: usize,
    pub is_loose: bool,
    /// "count", "total": it takes its meaning from a label before it, if there is one.
    pub is_vague: bool,
}

#[derive(Clone, Debug)]
pub struct Numeral {
    /// In digits, without thousands separators.
    pub value: String,
    pub form: Form,
    /// From 0.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Digits,
    Percentage,
    Spelled,
    /// "no", which is a number only before what it counts.
    Denial,
}

impl Token {
    pub fn label(self) -> Option<Label> {
        if let Self::Label(label) = self { Some(label) } else { None }
    }

    pub fn number(self) -> Option<usize> {
        if let Self::Number(index) = self { Some(index) } else { None }
    }
}

pub fn tokenize(lexicon: &Lexicon, text: &str) -> (Vec<Token>, Vec<Numeral>) {
    let mut lexer = Lexer::new(lexicon);
    for (number, line) in text.lines().enumerate() {
        if line.contains(|c: char| c.is_alphanumeric() || c == BOARD) {
            lexer.line = number;
            lexer.read_line(without_bullet(line));
            lexer.push(Token::LineEnd);
        }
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

/// Drops the `1.` or `2)` of a numbered list.
fn without_bullet(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let item = rest.strip_prefix(". ").or_else(|| rest.strip_prefix(')'));
    item.filter(|item| item.contains(char::is_alphabetic)).unwrap_or(line)
}

struct Lexer<'a> {
    lexicon: &'a Lexicon,
    tokens: Vec<Token>,
    /// For each token, the word of a label that it may be.
    stems: Vec<Option<usize>>,
    numerals: Vec<Numeral>,
    line: usize,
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
            line: 0,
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
            at += if first.is_alphabetic() {
                self.read_word(rest)
            } else if starts_number(before, rest) {
                self.read_number(before, rest)
            } else {
                self.read_sign(first, before, rest)
            };
        }
    }

    fn read_word(&mut self, text: &str) -> usize {
        let length = word_length(text);
        let follows_press = matches!(self.word.as_str(), "press" | "hit");
        let follows_that = self.word == "that" && self.tokens.last() == Some(&Token::Word);
        self.word.clear();
        self.word.extend(text[..length].chars().flat_map(char::to_lowercase));
        self.is_negated |= matches!(self.word.as_str(), "not" | "t" | "doesnt" | "without");
        let sense = sense(&self.word);
        let token = match sense {
            Some(Sense::Filler) => return length,
            Some(Sense::Role(Token::Ask)) if follows_press => Token::Word,
            // "the points that are next to it" is all one phrase.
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
        // Nothing ends the prompt in "Enter row and column Size: 6".
        let is_new = text.starts_with(char::is_uppercase)
            || matches!(self.tokens[..], [.., Token::Index] | [.., Token::Index, Token::Open]);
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

    fn read_number(&mut self, before: &str, text: &str) -> usize {
        let (value, length) = written_number(text);
        let after = &text[length..];
        if let Some(rest) = range_length(&value, after, self.word == "between") {
            return length + rest;
        }
        let is_in_name = before.ends_with(char::is_alphabetic)
            && self.tokens.last() == Some(&Token::Word)
            && self.stems.last() == Some(&None);
        if matches!(&after[..word_length(after)], "st" | "nd" | "rd" | "th") || is_in_name {
            return length;
        }
        let unit = after.trim_start();
        let is_share = unit.starts_with('%') || unit.starts_with("percent");
        let token = self.numeral(value, if is_share { Form::Percentage } else { Form::Digits });
        self.push(token);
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
        self.numerals.push(Numeral { value, form, line: self.line });
        Token::Number(self.numerals.len() - 1)
    }

    fn push(&mut self, token: Token) {
        self.is_asking &= !matches!(token, Token::Colon | Token::Stop | Token::LineEnd);
        self.tokens.push(token);
        self.stems.push(None);
    }
}

/// A capital after a small letter starts a new word, as in `groupSize`.
fn word_length(text: &str) -> usize {
    let mut follows_small = false;
    let end = text.find(|c: char| {
        let ends = !c.is_alphabetic() || (follows_small && c.is_uppercase());
        follows_small = c.is_lowercase();
        ends
    });
    end.unwrap_or(text.len())
}

fn starts_number(before: &str, text: &str) -> bool {
    let stands_free = || before.is_empty() || before.ends_with([' ', '\t', ':', '=', '(', '$']);
    match text.as_bytes() {
        [b'0'..=b'9', ..] => true,
        [b'-' | b'.', b'0'..=b'9', ..] | [b'-', b'$' | b'.', b'0'..=b'9', ..] => stands_free(),
        _ => false,
    }
}

/// The value and the length of a number such as `-$1,200.50`.
fn written_number(text: &str) -> (String, usize) {
    let mut value = String::from(if text.starts_with('-') { "-" } else { "" });
    let mut rest = text.trim_start_matches(['-', '$']);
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
fn range_length(first: &str, after: &str, follows_between: bool) -> Option<usize> {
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
