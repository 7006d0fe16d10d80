//! Chooses between the label before a number and the one after it.

use super::{Binder, Doubt};
use crate::compare::meaning::number::phrase::{self, After, Before, Connective};
use crate::compare::meaning::number::token::{Form, Label, Token::*};

/// Where a number goes.
#[derive(Default)]
struct Choice {
    label: Option<Label>,
    doubt: Doubt,
    /// How many tokens after the number go with it.
    taken: usize,
    waiting: Option<Label>,
}

impl Binder<'_> {
    pub(super) fn place(&mut self, list: &[usize], mut before: Before) {
        let last = list[list.len() - 1];
        let (subject, ..) = phrase::split_link(&self.words);
        if before.label.is_none() && !before.is_unrelated && subject.len() < 3 {
            before.label = self.waiting.filter(|_| before.link == Connective::Stated);
        }
        let Choice { label, mut doubt, taken, waiting } = self.choose(last, before);
        doubt.is_listed = list.len() > 1;
        for &at in list {
            let (index, numeral) = self.numeral(at);
            let is_result = numeral.form == Form::Digits && !before.is_aside;
            if is_result && (label.is_none() || doubt.is_bare) {
                self.unlabelled.push(index);
            }
            let replaced = before.replaced.filter(|_| taken == 0);
            for label in label.into_iter().chain(replaced) {
                self.state(at, label, doubt);
            }
        }
        self.move_past(last + taken, waiting);
    }

    fn choose(&self, at: usize, before: Before) -> Choice {
        let form = self.numeral(at).1.form;
        match (before.label, self.after(at)) {
            (Some(left), Some(right)) if left.check == right.label.check && !right.is_distant => {
                Choice {
                    label: Some(std::cmp::min_by_key(left, right.label, |label| label.place)),
                    doubt: Doubt { is_aside: before.is_unrelated, ..Doubt::default() },
                    taken: if right.is_taken { 0 } else { right.length },
                    waiting: None,
                }
            }
            (_, Some(right)) if form == Form::Denial || self.prefers(right, before) => {
                // "38 words in the file", where "file" is unrelated
                let rest = &self.tokens[at + right.length + 1..];
                let is_aside = before.is_unrelated || rest.starts_with(&[Preposition, Unrelated]);
                Choice {
                    label: Some(right.label),
                    doubt: Doubt { is_aside, ..Doubt::default() },
                    taken: right.length,
                    waiting: before.label.or(self.waiting),
                }
            }
            (Some(left), _) if form != Form::Denial => {
                let is_bare = match before.link {
                    Connective::Owned => self.tokens.get(at + 1) == Some(&Word),
                    link => link != Connective::Stated || before.replaced.is_some(),
                };
                let (is_aside, is_unlinked) =
                    (before.is_aside, before.link == Connective::Unlinked);
                Choice {
                    label: Some(left),
                    doubt: Doubt { is_aside, is_unlinked, is_bare, ..Doubt::default() },
                    taken: 0,
                    waiting: Some(left).filter(|_| is_bare || form == Form::Percentage),
                }
            }
            _ => Choice { waiting: self.waiting, ..Choice::default() },
        }
    }

    /// Whether a number belongs to the label after it, and not to one before it.
    fn prefers(&self, right: After, before: Before) -> bool {
        let Some(left) = before.label.filter(|_| !before.is_aside || right.goes_on) else {
            return !right.is_taken || (before.link == Connective::Owned && !right.is_distant);
        };
        let is_firm = |label: Label| !label.is_loose;
        match before.link {
            Connective::Unlinked => !(right.is_taken && (right.is_distant || is_firm(right.label))),
            _ if before.crosses_line && !right.crosses_line => !right.is_taken,
            _ if right.is_distant => false,
            Connective::Owned => !(right.is_taken && is_firm(right.label)),
            _ if right.is_taken => false,
            _ if self.names_several() => true,
            Connective::Stated if is_firm(left) => false,
            Connective::Stated | Connective::Adjacent => is_firm(right.label) && !right.goes_on,
        }
    }
}
