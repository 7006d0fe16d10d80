//! Numbers that are not one label's value: rows of tables, and echoes of the input.

use super::{Binder, Doubt};
use crate::compare::meaning::number::phrase::{self, Before, Connective};
use crate::compare::meaning::number::token::{Token, Token::*};

impl Binder<'_> {
    /// "width/height: 6/5", or a row of a table.
    pub(super) fn place_in_columns(
        &mut self,
        list: &[usize],
        before: Before,
        is_echo: bool,
    ) -> bool {
        let [_, .., last] = *list else { return false };
        let mut columns = phrase::columns(&self.words);
        if columns.len() != list.len() {
            columns.retain(Option::is_some);
        }
        let is_heading = match before.crosses_line {
            true => self.words.last() != Some(&Open),
            false => before.link == Connective::Stated && self.names_several(),
        };
        let more_follow = self.line_from(last + 1).any(|token| token.number().is_some());
        let is_echo = is_echo && list.len() == self.given.len();
        let (subject, ..) = phrase::split_link(&self.words);
        if columns.len() != list.len()
            || columns.iter().all(Option::is_none)
            || !is_heading
            || (is_echo
                && (more_follow || phrase::is_prompt(subject) || subject.last() == Some(&At)))
        {
            return false;
        }
        for (&at, label) in list.iter().zip(columns) {
            if let Some(label) = label {
                self.state(at, label, Doubt { is_listed: is_echo, ..Doubt::default() });
            }
        }
        self.move_past(last, None);
        true
    }

    pub(super) fn names_several(&self) -> bool {
        let (subject, ..) = phrase::split_link(&self.words);
        let heading = subject.rsplit(|&token| token == Colon).next().unwrap_or_default();
        let mut checks = heading.split(|t| matches!(t, And | Comma | Bar)).filter_map(phrase::head);
        checks.next().is_some_and(|first| checks.any(|other| other.check != first.check))
    }

    pub(super) fn is_named_input(&self, at: usize, before: Before) -> bool {
        let (subject, ..) = phrase::split_link(&self.words);
        let is_named = match subject.last() {
            Some(Ask) => return self.words.last() == Some(&Ask),
            Some(Given) => before.link != Connective::Owned,
            _ => false,
        };
        // The result may follow a prompt at once: "Enter amount: 6 dimes".
        let may_be_prompt = subject.len() < self.words.len() || phrase::is_prompt(subject);
        let is_result = self.after(at).is_some_and(|after| !after.is_taken);
        is_named && !(may_be_prompt && is_result && !self.is_echoing)
    }

    /// Reads on as if the echoes and the words that introduce them were not there.
    pub(super) fn skip_echoes(&mut self, list: &[usize]) {
        self.at = list.last().map_or(self.at, |last| last + 1);
        self.is_echoing = list.len() == 1;
        if self.words.pop_if(|token| *token == Open).is_some() {
            self.at += usize::from(self.tokens.get(self.at) == Some(&Close));
        }
        let (subject, ..) = phrase::split_link(&self.words);
        if matches!(subject.last(), Some(Given | At)) && !self.words.contains(&LineEnd) {
            let introduces = |t: &Token| matches!(t, Given | At | Comma | And | Preposition);
            let kept = subject.iter().rposition(|token| !introduces(token));
            self.words.truncate(kept.map_or(0, |at| at + 1));
        }
    }
}
