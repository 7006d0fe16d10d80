//! Splits C, C++, Java and Python into tokens that know their place. Comments are dropped.

use super::words::Language;
use crate::text::{self, is_among};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Name,
    Keyword,
    Number,
    /// A string or a character.
    Quoted,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub class: Class,
    /// From 1.
    pub line: usize,
    /// The white space that its line starts with.
    pub margin: &'a str,
    /// Only the margin stands before it, and the line above does not end in a backslash.
    pub starts_line: bool,
    /// It is on a line of the preprocessor's.
    pub is_directive: bool,
}

impl Token<'_> {
    pub fn last_line(&self) -> usize {
        self.line + self.text.matches('\n').count()
    }
}

/// A file's text, with `\n` for line ends.
pub fn plain_text(bytes: &[u8]) -> String {
    text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// How many columns a margin takes, up to a bound that keeps the work linear.
pub fn width(margin: &str, tab: usize) -> usize {
    const WIDEST: usize = 1000;
    margin
        .bytes()
        .take(WIDEST)
        .fold(0, |at, byte| if byte == b'\t' { at + tab - at % tab } else { at + 1 })
}

pub fn tokens(source: &str, language: Language) -> Vec<Token<'_>> {
    let margin_of = |rest| -> &str { str::split_at(rest, span(rest, |c| c == ' ' || c == '\t')).0 };
    let mut tokens = Vec::new();
    let (mut rest, mut line, mut margin) = (source, 1, margin_of(source));
    let (mut starts_line, mut is_directive) = (true, false);
    while !rest.is_empty() {
        let (length, class) = measure(rest, language);
        let (text, after) = rest.split_at(length);
        if let Some(class) = class {
            is_directive |= text == "#" && language.has_directives();
            let token = Token { text, class, line, margin, starts_line, is_directive };
            if language == Language::Python && class == Class::Quoted {
                push_python_string(token, &mut tokens);
            } else {
                tokens.push(token);
            }
        }
        if text == "\n" {
            (margin, starts_line, is_directive) = (margin_of(after), true, false);
        } else if class.is_some() || text.starts_with("/*") {
            starts_line = false;
        }
        line += text.matches('\n').count();
        rest = after;
    }
    tokens
}

/// The length of what `rest` starts with, and its class if it is a token.
fn measure(rest: &str, language: Language) -> (usize, Option<Class>) {
    const PAIRS: &str = "== != <= >= += -= *= /= %= &= |= ^= -> <<";
    let is_python = language == Language::Python;
    let first = rest.chars().next().unwrap_or_default();
    match rest.as_bytes() {
        [b'#', ..] if is_python => (span(rest, |c| c != '\n'), None),
        [b'/', b'/', ..] if !is_python => (span(rest, |c| c != '\n'), None),
        [b'/', b'*', ..] if !is_python => (2 + through(&rest[2..], "*/"), None),
        [b'\\', b'\n', ..] => (2, None),
        [b'"' | b'\'', ..] => (quoted(rest, language), Some(Class::Quoted)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (number(rest), Some(Class::Number)),
        _ if is_word(first) => word(rest, language),
        _ if first.is_whitespace() || first.is_control() => (first.len_utf8(), None),
        _ => {
            // `>>` stays in two, as it may also be written `> >`.
            let own_pairs = if is_python { ":=" } else { "++ -- && || ::" };
            let pair = rest.get(..2).filter(|it| is_among(PAIRS, it) || is_among(own_pairs, it));
            (pair.map_or(first.len_utf8(), str::len), Some(Class::Symbol))
        }
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn span(rest: &str, belongs: impl Fn(char) -> bool) -> usize {
    rest.find(|character| !belongs(character)).unwrap_or(rest.len())
}

fn through(rest: &str, closing: &str) -> usize {
    rest.find(closing).map_or(rest.len(), |at| at + closing.len())
}

/// An unclosed quote ends with its line, so that one slip does not swallow the file.
fn quoted(rest: &str, language: Language) -> usize {
    let bytes = rest.as_bytes();
    let is_triple = !language.has_directives() && bytes.starts_with(&[bytes[0]; 3]);
    let quote = &bytes[..if is_triple { 3 } else { 1 }];
    let mut at = quote.len();
    while at < bytes.len() {
        match bytes[at] {
            b'\n' if !is_triple => return at,
            b'\\' => at += 2,
            _ if bytes[at..].starts_with(quote) => return at + quote.len(),
            _ => at += 1,
        }
    }
    bytes.len()
}

fn number(rest: &str) -> usize {
    let mut at = 1;
    loop {
        match &rest.as_bytes()[at - 1..] {
            [b'e' | b'E', b'+' | b'-', ..] if !rest.starts_with("0x") => at += 1,
            [_, b'\'', b'0'..=b'9', ..] => at += 2,
            [_, next, ..] if next.is_ascii_alphanumeric() || b"._".contains(next) => at += 1,
            _ => return at,
        }
    }
}

/// A name, a keyword, or a literal with a prefix.
fn word(rest: &str, language: Language) -> (usize, Option<Class>) {
    let (word, after) = rest.split_at(span(rest, is_word));
    if language == Language::Cpp && after.starts_with('"') && is_among("R LR uR UR u8R", word) {
        let delimiter = &after[1..][..span(&after[1..], is_word)];
        return (word.len() + through(after, &format!("){delimiter}\"")), Some(Class::Quoted));
    }
    let prefixes = if language == Language::Python { "r b u f rb br rf fr" } else { "l u u8" };
    if after.starts_with(['"', '\'']) && is_among(prefixes, &word.to_ascii_lowercase()) {
        return (word.len() + quoted(after, language), Some(Class::Quoted));
    }
    (word.len(), Some(if language.is_keyword(word) { Class::Keyword } else { Class::Name }))
}

/// The names in an f-string's fields are renamed with the rest, so they are tokens of their own.
fn push_python_string<'a>(mut token: Token<'a>, tokens: &mut Vec<Token<'a>>) {
    let mut rest = token.text;
    let is_formatted = rest[..span(rest, is_word)].contains(['f', 'F']);
    let mut push = |rest: &mut &'a str, length, class: Option<Class>| {
        let (text, after) = rest.split_at(length);
        tokens.extend(class.map(|class| Token { text, class, ..token }));
        token.line += text.matches('\n').count();
        token.starts_line = false;
        *rest = after;
    };
    while let Some(start) = field_start(rest).filter(|_| is_formatted) {
        push(&mut rest, start, Some(Class::Quoted));
        let mut depth = 0_usize;
        while !rest.is_empty() && (depth > 0 || !rest.starts_with(['}', ':'])) {
            let (length, class) = measure(rest, Language::Python);
            match &rest[..length] {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            push(&mut rest, length, class);
        }
    }
    let length = rest.len();
    push(&mut rest, length, Some(Class::Quoted));
}

/// The place after the first `{` that is not doubled.
fn field_start(text: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += text[at..].find('{')? + 1;
        if !text[at..].starts_with('{') {
            return Some(at);
        }
        at += 1;
    }
}
