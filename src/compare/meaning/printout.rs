//! One output, cut into words and numbers, and those into clauses.

use std::ops::Range;

use super::vocabulary::{self, ALARMS, ASKING, REFUSALS};
use super::written;
use crate::text::{is_among, printable};

/// No word further from a value than this many pieces is about it.
pub const REACH: usize = 12;
const CLAUSE_ENDS: &str = "\n:?!.,;>=|：？！。，、";
const AWAITING: &str = ":?>=：？";

#[derive(Clone, Debug, Default)]
pub struct Printout {
    pub text: String,
    pub pieces: Vec<Piece>,
    pub clauses: Vec<Clause>,
    /// The one piece that is news, if there is just one.
    pub only_news: Option<usize>,
}

/// A word or a number.
#[derive(Clone, Debug)]
pub struct Piece {
    pub span: Range<usize>,
    pub line: usize,
    pub clause: usize,
    /// A number in plain digits, or a word in lower case. A lone letter keeps its case and its sign.
    pub text: String,
    pub value: Option<f64>,
    /// What else a number may be: a dash before it can be a minus sign, and a comma a decimal point.
    pub other_reading: Option<String>,
    pub role: Role,
}

/// What the program's other outputs show a piece to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It changes from case to case, and is not the input.
    News,
    Wording,
    Echo,
    /// It is one of a sequence.
    Item,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub pieces: Range<usize>,
    /// It ends as a prompt or a label does.
    pub is_open: bool,
    pub is_prompt: bool,
    /// The program prints it on every case.
    pub is_wording: bool,
}

impl Piece {
    pub fn is_number(&self) -> bool {
        self.value.is_some()
    }

    pub fn word(&self) -> Option<&str> {
        self.value.is_none().then_some(&self.text)
    }

    pub fn readings(&self) -> impl Iterator<Item = &str> {
        [&self.text].into_iter().chain(&self.other_reading).map(String::as_str)
    }
}

impl Printout {
    /// `prompt_end` is a place at which a word ends, though letters follow.
    pub fn new(text: String, prompt_end: Option<usize>) -> Self {
        let mut printout = Self::default();
        let (mut at, mut line) = (0, 0);
        while let Some(first) = text[at..].chars().next() {
            let (before, rest) = text.split_at(at);
            let (length, piece, other_reading) = if first.is_alphabetic() {
                let limit = prompt_end.filter(|end| *end > at && text.is_char_boundary(*end));
                let (length, word) = word(&text[at..limit.unwrap_or(text.len())]);
                (length, word, None)
            } else if written::starts_number(before, rest) {
                written::signed_number(before, rest)
            } else {
                line += usize::from(first == '\n');
                at += first.len_utf8();
                continue;
            };
            let value = (!first.is_alphabetic()).then(|| piece.parse().unwrap_or(f64::NAN));
            let span = at..at + length;
            let role = Role::News;
            printout.push(
                &text,
                Piece { span, line, clause: 0, text: piece, value, other_reading, role },
            );
            at += length;
        }
        printout.text = text;
        printout.close_clauses();
        printout
    }

    fn push(&mut self, text: &str, mut piece: Piece) {
        let is_apart = |last: &Piece| {
            let gap = &text[last.span.end..piece.span.start];
            // A prompt with no line end runs into the next word.
            let runs_on = gap.is_empty() && !last.is_number() && !piece.is_number();
            runs_on || gap.contains(|c| CLAUSE_ENDS.contains(c))
        };
        let at = self.pieces.len();
        match self.clauses.last_mut().filter(|_| !self.pieces.last().is_some_and(is_apart)) {
            Some(clause) => clause.pieces.end += 1,
            None => self.clauses.push(Clause {
                pieces: at..at + 1,
                is_open: false,
                is_prompt: false,
                is_wording: false,
            }),
        }
        piece.clause = self.clauses.len() - 1;
        self.pieces.push(piece);
    }

    fn close_clauses(&mut self) {
        for index in 0..self.clauses.len() {
            let ending = self.gap_after(self.clauses[index].pieces.end - 1);
            let is_open = ending.contains(|c| AWAITING.contains(c));
            let is_prompt = ending.contains(['?', '？']) || (self.asks(index) && is_open);
            (self.clauses[index].is_open, self.clauses[index].is_prompt) = (is_open, is_prompt);
        }
    }

    /// The "Case" of "camelCase", unless a prompt runs into it.
    pub fn continues_word(&self, at: usize) -> bool {
        let Some((first, second)) = self.beside(at, -1).zip(self.pieces.get(at)) else {
            return false;
        };
        let is_joined =
            first.span.end == second.span.start && !first.is_number() && !second.is_number();
        is_joined && !self.clauses[first.clause].is_wording && !self.asks(first.clause)
    }

    /// The 1 of "x1 = 5" and of "1st".
    pub fn is_in_name(&self, at: usize) -> bool {
        let is_letter = self.beside(at, -1).is_some_and(|it| !it.is_number() && it.text.len() == 1);
        let is_ordinal = self.beside(at, 1).is_some_and(|it| is_among("st nd rd th º ª", &it.text));
        (is_ordinal && self.gap_before(at + 1).is_empty())
            || is_letter
                && self.gap_before(at).is_empty()
                && self.pieces[at].text.len() == 1
                && self.gap_before(at + 1).trim_start_matches(' ').starts_with([':', '='])
    }

    /// "1 hour"
    pub fn is_lone_count(&self, clause: usize) -> bool {
        let [count, name @ ..] = self.pieces_of(clause) else { return false };
        let is_named = (1..=2).contains(&name.len()) && !name.iter().any(Piece::is_number);
        count.is_number() && is_named && !self.clauses[clause].is_open
    }

    pub fn asks(&self, clause: usize) -> bool {
        self.words_of(clause).take(3).any(|word| is_among(ASKING, word))
    }

    /// The place in the text at which it first asks for something.
    pub fn first_prompt(&self) -> Option<usize> {
        let clause = (0..self.clauses.len()).find(|&it| self.asks(it))?;
        Some(self.pieces_of(clause)[0].span.start)
    }

    /// The signs and spaces between a piece and the one before it. `at` may be one past the last.
    pub fn gap_before(&self, at: usize) -> &str {
        let start = at.checked_sub(1).map_or(0, |before| self.pieces[before].span.end);
        &self.text[start..self.pieces.get(at).map_or(self.text.len(), |it| it.span.start)]
    }

    /// The signs and spaces after a piece, up to the next one or to the end of its line.
    pub fn gap_after(&self, at: usize) -> &str {
        self.gap_before(at + 1).split('\n').next().unwrap_or_default()
    }

    /// Some end a label with `:-`, so the dash of "Sum:-6" may be no minus sign.
    pub fn may_be_unsigned(&self, at: usize) -> bool {
        self.gap_before(at).ends_with(":-")
    }

    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = usize> + Clone + '_ {
        (0..self.pieces.len()).filter(|&at| self.pieces[at].is_number())
    }

    pub fn pieces_of(&self, clause: usize) -> &[Piece] {
        &self.pieces[self.clauses[clause].pieces.clone()]
    }

    pub fn words_of(&self, clause: usize) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.pieces_of(clause).iter().filter_map(Piece::word)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(Piece::word)
    }

    /// The piece that ends at or holds this place in the text.
    pub fn piece_ending(&self, end: usize) -> Option<usize> {
        let at = self.pieces.partition_point(|piece| piece.span.end < end);
        self.pieces.get(at).filter(|piece| piece.span.start < end).map(|_| at)
    }

    /// The piece so many before or after another, if it is on the same line.
    pub fn beside(&self, at: usize, offset: isize) -> Option<&Piece> {
        let piece = self.pieces.get(at.checked_add_signed(offset)?)?;
        (piece.line == self.pieces.get(at)?.line).then_some(piece)
    }

    /// Its words, with `#` for each number and each echo.
    pub fn shape(&self, clause: usize) -> String {
        let masked = self.pieces_of(clause).iter().map(|piece| match piece.word() {
            Some(word) if piece.role != Role::Echo => word,
            _ => "#",
        });
        let mut shape = Vec::from_iter(masked);
        shape.dedup_by(|later, earlier| *later == "#" && *earlier == "#");
        shape.join(" ")
    }

    /// Those that are neither in a prompt nor known to be always there.
    pub fn stated_words(&self) -> impl Iterator<Item = &str> {
        let is_stated = |it: &&Piece| it.role == Role::News && !self.clauses[it.clause].is_prompt;
        self.pieces.iter().filter(is_stated).filter_map(Piece::word)
    }

    pub fn has_alarm(&self) -> bool {
        self.stated_words().any(|word| is_among(ALARMS, word))
    }

    /// Where the program turns the input down, and gives news too before it asks for more.
    pub fn refusal_beside_news(&self) -> Option<usize> {
        self.clauses.split(|clause| clause.is_prompt).find_map(|turn| {
            let mut starts = turn.iter().map(|clause| clause.pieces.start);
            let at = starts.find(|&at| is_among(REFUSALS, &self.pieces[at].text))?;
            let mut pieces = turn.iter().flat_map(|clause| &self.pieces[clause.pieces.clone()]);
            let is_news = |piece: &Piece| matches!(piece.role, Role::News | Role::Item);
            pieces.any(|piece| is_news(piece) && piece.line != self.pieces[at].line).then_some(at)
        })
    }

    /// Whether a piece stands on a line that its author marked as not meant for the reader.
    pub fn is_debugging(&self, at: usize) -> bool {
        let before = (1..=REACH as isize).map_while(|offset| self.beside(at, -offset));
        let mut own = before.take_while(|piece| !self.clauses[piece.clause].is_prompt);
        own.any(|piece| piece.word().is_some_and(vocabulary::is_debugging))
    }

    /// A piece in its surroundings, as in `Ways out: «5»`.
    pub fn marked(&self, at: usize) -> String {
        let own = self.pieces[at].clause;
        // A value that starts its clause has its label in the one before.
        let first = own.saturating_sub(usize::from(self.clauses[own].pieces.start == at));
        let within = |step: isize| {
            let near = (1..=5).map_while(|count| self.beside(at, step * count));
            near.take_while(|it| {
                (first..=own).contains(&it.clause) && !self.clauses[it.clause].is_prompt
            })
            .last()
        };
        let span = &self.pieces[at].span;
        let start = within(-1).map_or(span.start, |it| it.span.start);
        let end = within(1).map_or(span.end, |it| it.span.end);
        let cut = |text: &str| printable(text.chars().take(60).collect::<String>());
        let [before, own, after] =
            [start..span.start, span.clone(), span.end..end].map(|it| cut(&self.text[it]));
        format!("{before}«{own}»{after}")
    }
}

/// The line that a place is on, or as much of it as anyone would read.
pub fn line_at(text: &str, place: usize) -> &str {
    &text[line_range(text, place)]
}

pub fn line_range(text: &str, place: usize) -> Range<usize> {
    const MOST_BYTES: usize = 1000;
    let (from, to) = (
        text.ceil_char_boundary(place.saturating_sub(MOST_BYTES)),
        text.floor_char_boundary(place + MOST_BYTES),
    );
    let start = text[from..place].rfind('\n').map_or(from, |it| from + it + 1);
    start..text[place..to].find('\n').map_or(to, |it| place + it)
}

/// The length of the word that a text starts with, and the word.
fn word(text: &str) -> (usize, String) {
    let mut length = written::word_length(text);
    let (first, rest) = text.split_at(length);
    if let Some(ending) = rest.strip_prefix(['\'', '’'])
        && let letters @ 1.. = written::word_length(ending)
        && (first.len() == 1 || ["t", "s", "re"].contains(&&*ending[..letters].to_lowercase()))
        && (first.len() > 1 || &ending[..letters] != "s")
    {
        length = text.len() - ending.len() + letters;
    } else if first.len() == 1 {
        let signed = rest.strip_prefix(' ').unwrap_or(rest);
        let after = signed.trim_start_matches(['+', '-']);
        let signs = &signed[..signed.len() - after.len()];
        // The dash of "A - good" is no sign.
        let is_last =
            after.trim_start_matches([' ', '.', '!']).chars().next().is_none_or(|c| c == '\n');
        let is_signed = matches!(signs, "+" | "-" | "++")
            && !after.starts_with(|c: char| c.is_alphanumeric() || c == '>')
            && (signed.len() == rest.len()
                || is_last
                || (signs == "+" && after.starts_with(['.', '!', ','])));
        return if is_signed {
            (text.len() - after.len(), format!("{first}{signs}"))
        } else {
            (1, first.to_owned())
        };
    }
    let letters = text[..length].chars().filter(|c| c.is_alphabetic());
    (length, letters.flat_map(char::to_lowercase).collect())
}
