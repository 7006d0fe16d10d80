//! Whether an output says yes or no. Which cases print alike cannot tell that, so negation must.

use super::{Choice, Said};
use crate::compare::meaning::printout::{Piece, Printout, Role};
use crate::compare::meaning::vocabulary::{
    is_affirmation, is_english_negation, is_function_word, is_like, is_negation, is_opposite,
    is_telling,
};
use crate::text::is_among;

/// What one clause says, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    /// "7 is not prime"
    Subject,
    /// "No"
    Bare,
    /// A negation of something else, or a bare answer to another question.
    Unknown,
}

/// "prime or not", and "no" for "number".
pub fn denies_nothing(printout: &Printout, at: usize) -> bool {
    let clause = &printout.clauses[printout.pieces[at].clause].pieces;
    let word = |it: Option<usize>| {
        it.filter(|it| clause.contains(it)).map(|it| &*printout.pieces[it].text)
    };
    let (before, after) = (word(at.checked_sub(1)), word(Some(at + 1)));
    let is_number = after == Some("is")
        || before.is_some_and(|it| is_among("the a this your given entered", it))
        || (after.is_none() && before.is_some_and(|it| !is_function_word(it) && is_telling(it)));
    before == Some("or") || (printout.pieces[at].text == "no" && is_number)
}

impl Choice {
    pub(super) fn yes_or_no(&self, printout: &Printout, [yes, no]: [usize; 2]) -> Said {
        let is_constant = printout.clauses.iter().all(|it| it.is_wording);
        let is_read = |&clause: &usize| is_constant || !printout.clauses[clause].is_wording;
        let clauses = (0..printout.clauses.len()).filter(is_read);
        let mut votes =
            Vec::from_iter(clauses.filter_map(|clause| self.vote(printout, clause, no)));
        votes.sort_by_key(|&(basis, _, at)| (basis, printout.is_debugging(at)));
        let Some(&(basis, is_yes, at)) = votes.first() else { return Said::Nothing };
        let option = if is_yes { yes } else { no };
        match basis {
            Basis::Unknown => Said::Perhaps(option, at),
            _ if votes.iter().any(|it| it.0 < Basis::Unknown && it.1 != is_yes) => {
                Said::Several(at)
            }
            _ => Said::Surely(option, at),
        }
    }

    fn names_subject(&self, word: &str) -> bool {
        self.subject
            .iter()
            .any(|it| is_like(word, it) || (word.len() > it.len() + 3 && word.contains(it)))
    }

    fn vote(&self, printout: &Printout, clause: usize, no: usize) -> Option<(Basis, bool, usize)> {
        let own = printout.clauses[clause]
            .pieces
            .clone()
            .filter(|&at| printout.pieces[at].role != Role::Echo);
        let text = |at: usize| &*printout.pieces[at].text;
        let is_constant = printout.clauses[clause].is_wording;
        let is_denial = |&at: &usize| {
            let is_said = printout.pieces[at].role == Role::News || is_constant;
            is_said && is_negation(text(at)) && !denies_nothing(printout, at)
        };
        let opposite =
            own.clone().find(|&at| self.subject.iter().any(|it| is_opposite(text(at), it)));
        let other_name = own.clone().find(|&at| {
            self.options[no].names[1..].iter().flatten().any(|it| is_like(text(at), it))
        });
        let subject = own.clone().rfind(|&at| self.names_subject(text(at)));
        if printout.clauses[clause].is_prompt {
            return None;
        }
        if let Some(at) = opposite.or(other_name).or(subject) {
            // "It is prime as it has no factors"
            let is_about_it = |&it: &usize| it <= at + 2 || !is_english_negation(text(it));
            let is_denied = own.clone().filter(is_denial).any(|it| is_about_it(&it));
            let is_question =
                printout.clauses[clause].is_open && self.bare(printout, clause + 1).is_some();
            return (!is_question).then_some((
                Basis::Subject,
                is_denied == opposite.or(other_name).is_some(),
                at,
            ));
        }
        if let Some((is_yes, at)) = self.bare(printout, clause) {
            return Some((self.basis_of_reply(printout, clause), is_yes, at));
        }
        let at = own.clone().find(is_denial)?;
        let is_english = text(at) != "no" || own.clone().any(|it| is_function_word(text(it)));
        let is_foreign = !(is_english_negation(text(at)) && is_english) || self.subject.is_empty();
        Some((if is_foreign { Basis::Bare } else { Basis::Unknown }, false, at))
    }

    /// "Yes", "it is not", "False", "1"
    fn bare(&self, printout: &Printout, clause: usize) -> Option<(bool, usize)> {
        let range = printout.clauses.get(clause)?.pieces.clone();
        let said = Vec::from_iter(range.filter(|&at| printout.pieces[at].role != Role::Echo));
        let text = |at: usize| &*printout.pieces[at].text;
        let &last = said.last()?;
        let is_yes_or_no = |&at: &usize| {
            is_affirmation(text(at)) || (is_negation(text(at)) && !denies_nothing(printout, at))
        };
        match said.iter().copied().find(is_yes_or_no) {
            Some(at) if is_affirmation(text(at)) || is_among("true false", text(at)) => {
                Some((is_affirmation(text(at)), at))
            }
            Some(at) => {
                said.iter().all(|&it| it == at || !is_telling(text(it))).then_some((false, at))
            }
            None => (is_among("0 1", text(last))
                && (said.len() == 1 || printout.asks(clause))
                && printout.only_news == Some(last))
            .then(|| (text(last) == "1", last)),
        }
    }

    /// "Composite: True" and "Not prime: yes" answer another question.
    fn basis_of_reply(&self, printout: &Printout, clause: usize) -> Basis {
        let first = printout.clauses[clause].pieces.start;
        let earlier = printout.beside(first, -1).map(|it| it.clause);
        let earlier = earlier.filter(|&it| printout.clauses[it].is_open && !printout.asks(it));
        let question = earlier.map_or(first, |it| printout.clauses[it].pieces.start)
            ..printout.clauses[clause].pieces.end;
        let is_asked = |at: &usize| {
            *at < first || (printout.pieces[*at].role == Role::Wording && !printout.asks(clause))
        };
        let words = Vec::from_iter(
            question.filter(is_asked).filter(|&at| printout.pieces[at].role != Role::Echo),
        );
        let word = |at: usize| Piece::word(&printout.pieces[at]).unwrap_or("a");
        let is_denied =
            words.iter().any(|&at| is_negation(word(at)) && !denies_nothing(printout, at));
        let is_about_subject = words.iter().any(|&at| self.names_subject(word(at)));
        let telling =
            words.iter().filter(|&&at| is_telling(word(at)) && word(at).len() > 1).count();
        // Where the subject is not known, a word or two are taken to name it.
        let is_about_other = telling > if self.subject.is_empty() { 2 } else { 0 };
        if is_denied || (is_about_other && !is_about_subject) {
            Basis::Unknown
        } else {
            Basis::Bare
        }
    }
}
