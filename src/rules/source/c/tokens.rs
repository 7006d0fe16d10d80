//! Splits C and C++ into preprocessing tokens, dropping comments.

use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Token {
    pub text: Rc<str>,
    /// From 1, in the file as it was written.
    pub line: usize,
    /// White space stands before it. Operators are split into characters, so this rejoins them.
    pub spaced: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The lines that the preprocessor sees: continued lines joined, and empty ones left out.
pub fn lines(source: &str) -> Vec<Vec<Token>> {
    let (characters, line_of) = join_continued(source);
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    let (mut at, mut spaced) = (0, true);
    while at < characters.len() {
        let rest = &characters[at..];
        let (length, is_token) = measure(rest);
        let length = length.clamp(1, rest.len());
        if is_token {
            let text: String = rest[..length].iter().collect();
            line.push(Token { text: text.into(), line: line_of[at], spaced });
        } else if rest[0] == '\n' && !line.is_empty() {
            lines.push(std::mem::take(&mut line));
        }
        spaced = !is_token;
        at += length;
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

/// The characters without backslash-newlines, and the line of each.
fn join_continued(source: &str) -> (Vec<char>, Vec<usize>) {
    let (mut characters, mut line_of) = (Vec::new(), Vec::new());
    let source = source.replace("\r\n", "\n");
    for (index, line) in source.split(['\n', '\r']).enumerate() {
        match line.trim_end().strip_suffix('\\') {
            Some(start) => characters.extend(start.chars()),
            None => characters.extend(line.chars().chain(['\n'])),
        }
        line_of.resize(characters.len(), index + 1);
    }
    (characters, line_of)
}

/// The length of what `rest` starts with, and whether that is a token.
fn measure(rest: &[char]) -> (usize, bool) {
    match rest {
        ['/', '/', ..] => (span(rest, |c| c != '\n'), false),
        ['/', '*', inside @ ..] => (2 + through(inside, &['*', '/']), false),
        ['#', '#', ..] => (2, true),
        ['"' | '\'', ..] => (quoted(rest), true),
        ['0'..='9', ..] | ['.', '0'..='9', ..] => (number(rest), true),
        [first, ..] if is_word(*first) => (word(rest), true),
        [first, ..] if !first.is_whitespace() && !first.is_control() => (1, true),
        _ => (1, false),
    }
}

fn span(rest: &[char], belongs: impl Fn(char) -> bool) -> usize {
    rest.iter().take_while(|&&character| belongs(character)).count()
}

fn through(rest: &[char], closing: &[char]) -> usize {
    let found = rest.windows(closing.len()).position(|window| window == closing);
    found.map_or(rest.len(), |at| at + closing.len())
}

/// An unclosed quote ends with its line, as in the prose that people put under `#if 0`.
fn quoted(rest: &[char]) -> usize {
    let mut at = 1;
    loop {
        match rest.get(at) {
            None | Some('\n') => return at,
            Some('\\') => at += 2,
            closing if closing == rest.first() => return at + 1,
            Some(_) => at += 1,
        }
    }
}

fn number(rest: &[char]) -> usize {
    let mut at = 1;
    loop {
        match &rest[at - 1..] {
            ['e' | 'E' | 'p' | 'P', '+' | '-', ..] => at += 1,
            [_, '\'', next, ..] if next.is_ascii_hexdigit() => at += 2,
            [_, next, ..] if is_word(*next) || *next == '.' => at += 1,
            _ => return at,
        }
    }
}

/// A name, or a literal with a prefix.
fn word(rest: &[char]) -> usize {
    let (name, after) = rest.split_at(span(rest, is_word));
    let is_prefix = |name: &[char]| matches!(name, [] | ['L' | 'u' | 'U'] | ['u', '8']);
    name.len()
        + match (name, after) {
            ([prefix @ .., 'R'], ['"', raw @ ..]) if is_prefix(prefix) => {
                let delimiter = &raw[..span(&raw[..raw.len().min(16)], |c| c != '(')];
                1 + through(raw, &[&[')'], delimiter, &['"']].concat())
            }
            (_, ['"' | '\'', ..]) if is_prefix(name) => quoted(after),
            _ => 0,
        }
}
