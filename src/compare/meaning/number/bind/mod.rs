//! Gives each number in a text to a label, to no label, or to the echo of the input.

mod choose;
mod lists;

use super::phrase::{self, After, Connective, REACH};
use super::token::{Form, Label, Numeral, Token, Token::*};

/// One number given to one check.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub check: usize,
    pub numeral: usize,
    pub doubt: Doubt,
}

/// Reasons to prefer another statement, the weightiest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    /// It is in a prompt, is a percentage, or is also about something else.
    pub is_aside: bool,
    pub is_unlinked: bool,
    pub is_listed: bool,
    pub is_loose: bool,
    pub is_spelled: bool,
    /// No sign or verb joins it to its label.
    pub is_bare: bool,
    pub place: usize,
}

/// The statements, and the numerals that look like results but have no label.
pub fn bind(
    tokens: &[Token],
    numerals: &[Numeral],
    given: &[String],
) -> (Vec<Statement>, Vec<usize>) {
    let (words, statements, unlabelled) = Default::default();
    let mut binder = Binder {
        tokens,
        numerals,
        given,
        at: 0,
        words,
        waiting: None,
        topic: None,
        is_echoing: false,
        statements,
        unlabelled,
    };
    while let Some(&token) = tokens.get(binder.at) {
        match token {
            Number(_) => binder.place_numbers(),
            _ => binder.pass(token),
        }
    }
    (binder.statements, binder.unlabelled)
}

struct Binder<'a> {
    tokens: &'a [Token],
    numerals: &'a [Numeral],
    given: &'a [String],
    at: usize,
    /// What was read since the last number or the start of the sentence.
    words: Vec<Token>,
    /// A label of this sentence that the last number did not use.
    waiting: Option<Label>,
    /// The label of an earlier line that had no number.
    topic: Option<Label>,
    /// This line has already echoed a part of the input.
    is_echoing: bool,
    statements: Vec<Statement>,
    unlabelled: Vec<usize>,
}

/// Numbers that follow one another: the place of each among the tokens.
type List = Vec<usize>;

/// A longer list is cut up. Its first pieces are enough to show it to be no answer.
const LONGEST_LIST: usize = 12;

impl Binder<'_> {
    fn pass(&mut self, token: Token) {
        self.at += 1;
        self.is_echoing &= token != LineEnd;
        if matches!(token, Colon | LineEnd)
            && phrase::is_prompt(&self.words)
            && !self.value_follows(token)
        {
            // The labels in a prompt say nothing about what is printed next.
            self.words = vec![Ask];
        }
        let is_table_row = self.words.contains(&LineEnd);
        match token {
            LineEnd if !is_table_row && self.next_line_continues() => self.words.push(token),
            Stop | LineEnd => {
                let mut labels = phrase::columns(&self.words).into_iter().flatten();
                self.topic = match (labels.next(), labels.next()) {
                    (None, _) if token == LineEnd => self.topic,
                    (label, None) if token == LineEnd => label,
                    _ => None,
                };
                self.words.clear();
                self.waiting = None;
            }
            Label(_) if is_table_row => self.words = vec![token],
            _ if is_table_row && token != Open => {}
            _ => {
                if self.words.len() >= REACH {
                    self.words.remove(0);
                }
                self.words.push(token);
            }
        }
    }

    /// Whether a number comes next that belongs to the words before the sign.
    fn value_follows(&self, sign: Token) -> bool {
        let at = self.at + usize::from(self.tokens.get(self.at) == Some(&LineEnd));
        sign == Colon
            && matches!(self.tokens.get(at), Some(Number(_)))
            && (self.is_echoing || self.after(at).is_none_or(|after| after.is_taken))
    }

    fn line_from(&self, at: usize) -> impl Iterator<Item = &Token> + Clone {
        self.tokens[at..].iter().take(REACH).take_while(|token| !matches!(token, LineEnd | Stop))
    }

    /// Whether the next line starts with a number, or is the row under a table's heading.
    fn next_line_continues(&self) -> bool {
        let mut line = self.line_from(self.at);
        let heading = self.words.rsplit(|&token| token == Colon).next().unwrap_or_default();
        let is_row = line.clone().all(|token| token.label().is_none())
            && line.clone().filter(|token| token.number().is_some()).count() > 1
            && !heading.contains(&Ask)
            && phrase::columns(heading).iter().flatten().count() > 1;
        is_row || matches!(line.find(|token| !matches!(token, Open | Bar | Colon)), Some(Number(_)))
    }

    fn list(&self) -> List {
        let is_bracketed = self.words.last() == Some(&Open);
        let starts_line = matches!(self.tokens[..self.at].last(), None | Some(LineEnd));
        let mut list = vec![self.at];
        while let Some(&last) = list.last().filter(|_| list.len() < LONGEST_LIST) {
            list.push(match self.tokens[last + 1..] {
                [Number(_), ..] => last + 1,
                [Comma | And | Or | Bar, Number(_), ..] => last + 2,
                [Comma | Or, And | Or, Number(_), ..] => last + 3,
                [Close, Open, Number(_), ..] if is_bracketed && list.len() == 1 => last + 3,
                [LineEnd, Number(_), LineEnd, ..] if starts_line => last + 2,
                _ => break,
            });
        }
        list
    }

    fn numeral(&self, at: usize) -> (usize, &Numeral) {
        let index = self.tokens[at].number().unwrap_or_default();
        (index, &self.numerals[index])
    }

    fn after(&self, at: usize) -> Option<After> {
        let rest = &self.tokens[at + 1..];
        phrase::after(rest).filter(|_| rest[0] != LineEnd || self.starts_line(at))
    }

    fn starts_line(&self, at: usize) -> bool {
        matches!(self.tokens[..at].last(), None | Some(LineEnd | Colon))
    }

    fn place_numbers(&mut self) {
        let mut list = self.list();
        let before = phrase::before(&self.words, self.topic);
        let values = list.iter().map(|&at| &self.numeral(at).1.value);
        let is_echo = self.given.len() > 1 && values.take(self.given.len()).eq(self.given);
        // "lines: 6, 5 words"
        let is_two_statements = matches!(list[..], [first, second]
            if before.label.is_some()
                && before.link != Connective::Unlinked
                && !self.tokens[first..second].contains(&Or)
                && self.after(second).is_some_and(|after| !after.is_taken && !after.is_distant));
        if self.place_in_columns(&list, before, is_echo) {
            return;
        }
        let (subject, ..) = phrase::split_link(&self.words);
        let is_point = self.words.last() == Some(&Open) || subject.last() == Some(&At);
        if is_echo && (is_point || !is_two_statements) {
            return self.skip_echoes(&list[..self.given.len()]);
        }
        if is_point && list.len() > 1 {
            return self.skip_echoes(&list[..2]);
        }
        if self.is_named_input(list[0], before) {
            return self.skip_echoes(&list[..1]);
        }
        if is_two_statements {
            list.truncate(1);
        }
        self.place(&list, before);
    }

    fn state(&mut self, at: usize, label: Label, doubt: Doubt) {
        let (numeral, &Numeral { form, .. }) = self.numeral(at);
        let doubt = Doubt {
            is_aside: doubt.is_aside || form == Form::Percentage,
            is_loose: label.is_loose,
            is_spelled: matches!(form, Form::Spelled | Form::Denial),
            place: label.place,
            ..doubt
        };
        if !(doubt.is_spelled && doubt.is_unlinked) {
            self.statements.push(Statement { check: label.check, numeral, doubt });
        }
    }

    fn move_past(&mut self, end: usize, waiting: Option<Label>) {
        self.at = end + 1;
        self.words.clear();
        self.waiting = waiting;
        self.topic = None;
    }
}
