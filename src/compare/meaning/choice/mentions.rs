//! Where an output names the options of a choice.

use super::{Choice, Said, is_letter};
use crate::compare::meaning::printout::{Piece, Printout, Role};
use crate::compare::meaning::vocabulary::{
    are_synonyms, is_english_negation, is_function_word, is_like, is_opposite, is_telling,
};

/// An output with more than these gives every option there is.
const MOST_MENTIONS: usize = 256;

/// One word of one option.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub option: usize,
    word: &'a str,
    pub at: usize,
    is_negated: bool,
    is_exact: bool,
}

/// "A score of 95", "I think"
pub fn is_article(printout: &Printout, at: usize) -> bool {
    let (piece, clause) = (&printout.pieces[at], &printout.clauses[printout.pieces[at].clause]);
    let next = printout.pieces[at + 1..clause.pieces.end].first().and_then(Piece::word);
    match &*piece.text {
        "A" => {
            at == clause.pieces.start
                && clause.pieces.len() > 2
                && next.is_some_and(|it| it.len() > 1 && !is_function_word(it))
                && printout.text[printout.pieces[at + 1].span.start..]
                    .starts_with(char::is_lowercase)
        }
        "I" => next.is_some(),
        _ => false,
    }
}

/// Whether a "not" comes shortly before a piece. "Prime or not" denies nothing.
pub fn is_negated(printout: &Printout, at: usize) -> bool {
    let start = printout.clauses[printout.pieces[at].clause].pieces.start.max(at.saturating_sub(3));
    // In other languages "no" is another word, and in English it stands right before what it denies.
    let reaches = |&it: &usize| printout.pieces[it].text != "no" || it + 1 == at;
    (start..at).filter(reaches).any(|it| {
        is_english_negation(&printout.pieces[it].text)
            && printout.pieces[it].role != Role::Echo
            && !super::yes_or_no::denies_nothing(printout, it)
    })
}

impl Choice {
    /// With `is_news`, only those that the program does not always print, unless it never prints anything else.
    pub(super) fn mentions(&self, printout: &Printout, is_news: bool) -> Vec<Mention<'_>> {
        let is_constant =
            !printout.pieces.iter().any(|it| it.role == Role::News && !it.is_number());
        let is_read = |piece: &Piece| {
            let clause = &printout.clauses[piece.clause];
            !piece.is_number()
                && piece.role != Role::Echo
                && !clause.is_prompt
                && (piece.role == Role::News || !is_news || is_constant)
        };
        let (mut mentions, mut at) = (Vec::new(), 0);
        while at < printout.pieces.len() && mentions.len() < MOST_MENTIONS {
            let joined = printout
                .beside(at, 1)
                .and_then(Piece::word)
                .map(|next| format!("{}{next}", printout.pieces[at].text));
            let as_two = joined
                .filter(|_| is_read(&printout.pieces[at]) || is_read(&printout.pieces[at + 1]));
            let as_two = as_two
                .map(|word| self.of_word(printout, at, &word))
                .filter(|all| all.iter().any(|it| it.is_exact));
            let length = 1 + usize::from(as_two.is_some());
            let own = || self.of_word(printout, at, &with_sign(printout, at));
            let mut found = as_two.unwrap_or_else(|| {
                if is_read(&printout.pieces[at]) && !is_article(printout, at) {
                    own()
                } else {
                    Vec::new()
                }
            });
            if found.iter().any(|it| it.is_exact) {
                found.retain(|it| it.is_exact);
            }
            mentions.extend(found);
            at += length;
        }
        // A small letter counts only where no capital does: "you got a B".
        let is_small =
            |it: &Mention| is_letter(it.word) && !is_letter(&printout.pieces[it.at].text);
        // So does "a" only where nothing follows of which it could be the article.
        let ends_clause =
            |at: usize| printout.clauses[printout.pieces[at].clause].pieces.end == at + 1;
        if mentions.iter().all(is_small) {
            mentions.retain(|it| printout.pieces[it.at].text != "a" || ends_clause(it.at));
        } else {
            mentions.retain(|it| !is_small(it));
        }
        mentions
    }

    fn of_word(&self, printout: &Printout, at: usize, said: &str) -> Vec<Mention<'_>> {
        let mut found = Vec::new();
        for (option, phrase) in self.options.iter().enumerate() {
            for word in phrase.names.iter().flatten() {
                let is_exact = word.eq_ignore_ascii_case(said);
                let is_alike = is_exact
                    || (!is_letter(word)
                        && (is_like(said, word) || starts_with_synonym(said, word)));
                let is_opposite = !is_letter(word) && !is_alike && is_opposite(said, word);
                let is_negated = (is_opposite || is_negated(printout, at)) != phrase.is_negated;
                found.extend((is_alike || is_opposite).then_some(Mention {
                    option,
                    word,
                    at,
                    is_negated,
                    is_exact,
                }));
            }
        }
        found
    }

    /// Among options that are not yes and no. Advice that follows `wanted` may name others.
    pub(super) fn named(&self, printout: &Printout, wanted: Option<usize>) -> Said {
        let mentions = self.mentions(printout, true);
        let plain = Vec::from_iter(mentions.iter().filter(|it| !it.is_negated));
        let whole = |option: usize| {
            let own = |word: &String| {
                plain.iter().find(|it| it.option == option && it.word == word).map(|it| it.at)
            };
            let mut names = self.options[option].names.iter().filter(|name| !name.is_empty());
            names.find_map(|name| name.iter().map(own).collect::<Option<Vec<_>>>())
        };
        let named = Vec::from_iter((0..self.options.len()).filter_map(|it| Some((it, whole(it)?))));
        // "severely obese" does not name "obese" too.
        let is_inside = |own: &[usize]| {
            named.iter().any(|(_, it)| it.len() > own.len() && own.iter().all(|at| it.contains(at)))
        };
        let mut named = Vec::from_iter(
            named.iter().filter(|(_, own)| !is_inside(own)).map(|(option, own)| (own[0], *option)),
        );
        named.sort_unstable();
        let length = |at: usize| {
            printout.words_of(printout.pieces[at].clause).filter(|it| is_telling(it)).count()
        };
        match named[..] {
            [(at, option)] => Said::Surely(option, at),
            [(at, option), ref rest @ ..]
                if Some(option) == wanted
                    && rest.iter().all(|it| length(it.0) > length(at) + 1) =>
            {
                Said::Surely(option, at)
            }
            [(at, _), ..] => Said::Several(at),
            [] => self.hinted(printout, &mentions),
        }
    }

    /// What an output suggests that names no option in full.
    fn hinted(&self, printout: &Printout, mentions: &[Mention]) -> Said {
        let has_letters =
            self.options.iter().all(|it| it.names[0].iter().any(|word| is_letter(word)));
        let is_new_letter = |&at: &usize| {
            let piece = &printout.pieces[at];
            has_letters
                && piece.role == Role::News
                && is_letter(&piece.text)
                && !is_article(printout, at)
        };
        let by_start = |start: &str| {
            self.options
                .iter()
                .position(|it| it.names[0].iter().any(|word| word.eq_ignore_ascii_case(start)))
        };
        if let Some(at) = (0..printout.pieces.len()).find(is_new_letter) {
            // "A+" may do for "A" where no option has a sign, and "E" does not for "F".
            let has_signs = self.options.iter().any(|it| it.text.ends_with(['+', '-']));
            let option = by_start(&printout.pieces[at].text[..1]).filter(|_| !has_signs);
            return option.map_or(Said::Surely(usize::MAX, at), |option| Said::Perhaps(option, at));
        }
        let nameless = self.options.iter().position(|it| it.names[0].is_empty() && !it.is_negated);
        let is_subject = |piece: &Piece| self.subject.iter().any(|word| is_like(&piece.text, word));
        let subject = printout
            .pieces
            .iter()
            .rposition(|it| is_subject(it) && !printout.clauses[it.clause].is_wording);
        if let Some(at) = subject.filter(|_| mentions.is_empty()) {
            let denial = self.options.iter().position(|it| it.names[0].is_empty() && it.is_negated);
            if let Some(option) = if is_negated(printout, at) { denial } else { nameless } {
                return Said::Surely(option, at);
            }
        }
        match (mentions, self.options.len()) {
            ([only], 2) if only.is_negated => Said::Surely(1 - only.option, only.at),
            ([only], _) if only.is_negated => Said::Several(only.at),
            ([first, rest @ ..], _) if rest.iter().all(|it| it.option == first.option) => {
                Said::Perhaps(first.option, first.at)
            }
            _ => Said::Nothing,
        }
    }

    /// A piece that casts doubt on the right choice at `at`.
    pub(super) fn doubt(&self, printout: &Printout, wanted: usize, at: usize) -> Option<usize> {
        let mut stated = self.mentions(printout, false).into_iter();
        if printout.is_debugging(at)
            && !stated.clone().any(|it| it.option == wanted && !printout.is_debugging(it.at))
        {
            return Some(at);
        }
        let is_lone = |it: &Mention| {
            let clause = printout.pieces[it.at].clause;
            let is_on_line = |step| printout.beside(it.at, step).is_some_and(Piece::is_number);
            printout.words_of(clause).filter(|word| is_telling(word)).count() == 1
                && !(-4..=4).any(is_on_line)
        };
        // A table of all the options says nothing, and one that the program always prints last does.
        let always = Vec::from_iter(
            stated.by_ref().filter(|it| printout.pieces[it.at].role == Role::Wording),
        );
        match always[..] {
            [only]
                if self.yes_and_no.is_none()
                    && only.at > at
                    && only.option != wanted
                    && is_lone(&only) =>
            {
                Some(only.at)
            }
            _ => None,
        }
    }
}

/// "ideal" and "idealweight", for "normal".
fn starts_with_synonym(said: &str, word: &str) -> bool {
    // A shorter rest would be a mere ending, as in "smallest".
    let mut starts = (5..said.len().saturating_sub(3)).filter_map(|end| said.get(..end));
    are_synonyms(said, word) || starts.any(|start| are_synonyms(start, word))
}

/// "B plus" is "B+".
fn with_sign(printout: &Printout, at: usize) -> String {
    let sign = match printout.beside(at, 1).map(|it| &*it.text) {
        Some("plus") => "+",
        Some("minus") => "-",
        _ => "",
    };
    format!("{}{sign}", printout.pieces[at].text)
}
