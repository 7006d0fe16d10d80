//! Text with holes: a literal whose holes are filled as it is printed, or an output around its numbers.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern;

pub static CONVERSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"%%|%[-+0#]*[0-9]*(\.[0-9]*)?(hh?|ll?|L|z)?[diufFeEgGxXcs]"));
pub static BRACES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{|\}\}|\{[^{}]*\}"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\B-)?[0-9]+(\.[0-9]+)?"));
const ESCAPES: [(char, char); 6] =
    [('n', '\n'), ('t', '\t'), ('r', '\r'), ('\\', '\\'), ('"', '"'), ('\'', '\'')];

/// It has one piece more than it has holes.
#[derive(Clone, PartialEq)]
pub struct Template {
    pub pieces: Vec<String>,
    pub holes: Vec<String>,
}

impl Template {
    pub fn of_output(text: &str) -> Self {
        Self::cut(text, Some(&NUMBER))
    }

    /// `written` is what stands between the quotes. `None` if it has an escape that is rare.
    pub fn of_literal(written: &str, holes: Option<&Regex>) -> Option<Self> {
        let mut template = Self::cut(written, holes);
        for piece in &mut template.pieces {
            let (mut plain, mut rest) = (String::new(), piece.chars());
            while let Some(character) = rest.next() {
                plain.push(match character {
                    '\\' => rest.next().and_then(|it| ESCAPES.iter().find(|pair| pair.0 == it))?.1,
                    other => other,
                });
            }
            *piece = plain;
        }
        Some(template)
    }

    fn cut(text: &str, holes: Option<&Regex>) -> Self {
        let (mut template, mut start) =
            (Self { pieces: vec![String::new()], holes: Vec::new() }, 0);
        for hole in holes.into_iter().flat_map(|it| it.find_iter(text)) {
            let piece = template.pieces.last_mut().expect("there is always a piece");
            piece.push_str(&text[start..hole.start()]);
            start = hole.end();
            if ["%%", "{{", "}}"].contains(&hole.as_str()) {
                piece.push_str(&hole.as_str()[1..]);
            } else {
                template.holes.push(hole.as_str().to_owned());
                template.pieces.push(String::new());
            }
        }
        template.pieces.last_mut().expect("there is always a piece").push_str(&text[start..]);
        template
    }

    /// As it stands between two of `quote`. Each of `doubled` would start a hole.
    pub fn written(&self, quote: char, doubled: &str) -> String {
        let escape = |character: char| match ESCAPES.iter().find(|pair| pair.1 == character) {
            Some((letter, _)) if character == quote || !"\"'".contains(character) => {
                format!("\\{letter}")
            }
            _ if doubled.contains(character) => format!("{character}{character}"),
            _ => character.to_string(),
        };
        let holes = self.holes.iter().map(String::as_str).chain([""]);
        let pieces = self.pieces.iter().map(|piece| String::from_iter(piece.chars().map(escape)));
        pieces.zip(holes).map(|(piece, hole)| piece + hole).collect()
    }

    /// Each stretch of an output that has this many numbers, with the text of their line around them.
    pub fn windows(&self, holes: usize) -> Vec<Self> {
        const MOST_AT_EACH_END: usize = 6;
        let count = (self.holes.len() + 1).saturating_sub(holes);
        let is_near_an_end = |at: &usize| *at < MOST_AT_EACH_END || at + MOST_AT_EACH_END >= count;
        let mut found = Vec::new();
        for at in (0..count).filter(is_near_an_end) {
            let (before, after) = (&*self.pieces[at], &*self.pieces[at + holes]);
            let lead = before.rsplit('\n').next().unwrap_or_default();
            let tail = after.split_inclusive('\n').next().unwrap_or_default();
            // What stands between two numbers of one line may be printed with either.
            let starts_line = at == 0 || before.contains('\n');
            let ends = [
                (if starts_line { lead } else { "" }, tail),
                (lead, if tail.ends_with('\n') { tail } else { "" }),
            ];
            for (lead, tail) in ends {
                let inner = self.pieces[at + 1..at + holes].iter().map(String::as_str);
                let pieces =
                    [lead].into_iter().chain(inner).chain([tail]).map(str::to_owned).collect();
                found.push(Self { pieces, holes: self.holes[at..at + holes].to_vec() });
            }
        }
        found
    }
}

/// `hole` with the digits that `number` has. `width` is that to which numbers are filled with zeros.
pub fn fitted(hole: &str, number: &str, width: Option<usize>) -> String {
    let decimals = number.split_once('.').map(|(_, digits)| digits.len());
    if let Some(inside) = hole.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
        let value = inside.split(':').next().unwrap_or_default();
        return match (decimals, width) {
            (Some(decimals), _) => format!("{{{value}:.{decimals}f}}"),
            (None, Some(width)) => format!("{{{value}:0{width}d}}"),
            (None, None) => format!("{{{value}}}"),
        };
    }
    let letters = hole.trim_start_matches(|it: char| !it.is_alphabetic());
    match (letters.ends_with('f'), decimals, width) {
        _ if !letters.ends_with(['f', 'd', 'i', 'u']) => hole.to_owned(),
        (true, Some(6), _) | (false, _, None) => format!("%{letters}"),
        (true, None, Some(width)) => format!("%0{width}.0{letters}"),
        (true, decimals, _) => format!("%.{}{letters}", decimals.unwrap_or(0)),
        (false, _, Some(width)) => format!("%0{width}{letters}"),
    }
}
