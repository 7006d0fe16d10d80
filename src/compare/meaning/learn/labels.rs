//! Learns what the answers call each number.

use std::collections::BTreeSet;

use super::samples::{Sample, follow_input};
use crate::compare::meaning::number::{Beside, may_label};
use crate::compare::meaning::printout::{Piece, Printout, Role};
use crate::compare::meaning::vocabulary::{ASKING, is_telling, names_any_result, singular};
use crate::text::is_among;

const MOST_WORDS: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Label {
    /// In lower case.
    pub words: Vec<String>,
    pub written: Vec<String>,
    /// A number that is always beside it, as in "50 cents: 3".
    pub mark: Option<String>,
    /// Some answers lack it.
    is_news: bool,
}

/// One number of one answer.
pub struct Site {
    pub sample: usize,
    pub at: usize,
    pub label: Label,
}

impl Label {
    fn of(printout: &Printout, pieces: &[&Piece], side: &[Piece]) -> Self {
        let mark = side.iter().rfind(|it| it.is_number() && it.role == Role::Wording);
        Self {
            words: pieces.iter().map(|it| it.text.clone()).collect(),
            written: pieces.iter().map(|it| printout.text[it.span.clone()].to_owned()).collect(),
            mark: mark.map(|it| it.text.clone()),
            is_news: pieces.iter().any(|it| it.role == Role::News),
        }
    }

    /// The same in the singular and the plural.
    pub fn key(&self) -> String {
        let words = self.words.iter().map(|word| singular(word).into_owned());
        Vec::from_iter(self.mark.iter().cloned().chain(words)).join(" ")
    }
}

pub fn sites(samples: &[Sample]) -> Vec<Site> {
    let all =
        samples.iter().enumerate().flat_map(|(sample, it)| it.news().map(move |at| (sample, at)));
    let all =
        Vec::from_iter(all.map(|(sample, at)| (sample, at, sides(&samples[sample].printout, at))));
    // In "Change: 2 dimes, 1 cent", the word before the first number is a heading.
    let headings = BTreeSet::from_iter(all.windows(2).filter_map(|pair| {
        let [(sample, at, own), (next_sample, next_at, next)] = pair else { return None };
        let is_list = sample == next_sample
            && samples[*sample].printout.pieces[*at].clause + 1
                >= samples[*sample].printout.pieces[*next_at].clause;
        (is_list && !own.after.words.is_empty() && !next.is_linked && !next.after.words.is_empty())
            .then(|| own.before.key())
    }));
    let mut sites =
        Vec::from_iter(all.into_iter().map(|(sample, at, Sides { before, after, is_linked })| {
            let is_before =
                after.words.is_empty() || (is_linked && !headings.contains(&before.key()));
            Site { sample, at, label: if is_before { before } else { after } }
        }));
    forget_categories(samples, &mut sites);
    sites
}

/// In "Cold 3.5" and "Hot 31.0" the word is a result of its own, unless the input asks for it.
fn forget_categories(samples: &[Sample], sites: &mut [Site]) {
    let varying = Vec::from_iter(
        sites.iter().filter(|it| it.label.is_news).map(|it| (it.sample, it.label.key())),
    );
    let is_one_each =
        varying.len() == samples.len() && varying.windows(2).all(|pair| pair[0].0 != pair[1].0);
    let worded = varying.iter().map(|(sample, key)| (&samples[*sample], key.as_str()));
    if is_one_each && varying.iter().any(|it| it.1 != varying[0].1) && !follow_input(worded) {
        sites.iter_mut().filter(|it| it.label.is_news).for_each(|it| it.label = Label::default());
    }
}

struct Sides {
    before: Label,
    after: Label,
    /// A colon or a verb ties the words before the number to it.
    is_linked: bool,
}

fn sides(printout: &Printout, at: usize) -> Sides {
    let [before, after] = Beside::of(printout, at).stated();
    let is_asked =
        |it: &Piece| it.word().is_some_and(|word| is_among(ASKING, word) && is_telling(word));
    // What stands before "4:10:09" is about all three.
    let starts_list =
        printout.beside(at, 1).is_some_and(|it| it.is_number() && it.role == Role::News);
    let before = if starts_list || before.iter().any(is_asked) { &[] } else { before };
    // The word after an echo is its unit.
    let is_own = |place: usize| {
        is_name(&before[place])
            && (place == 0 || before[place - 1].role != Role::Echo || place + 1 == before.len())
    };
    let named = (0..before.len()).rev().skip_while(|&it| !is_own(it)).take_while(|&it| is_own(it));
    let mut words = Vec::from_iter(named.take(MOST_WORDS).map(|it| &before[it]));
    words.reverse();
    if words.is_empty() {
        words.extend(before.iter().rfind(|it| it.word().is_some_and(names_any_result)));
    }
    // In "5 miles is 8 km", they are about the input.
    let is_about_echo = before.iter().rposition(|it| it.role == Role::Echo).is_some_and(|echo| {
        words.first().is_some_and(|first| {
            before[echo + 1..].iter().take_while(|it| is_name(it)).any(|it| it.span == first.span)
        })
    });
    let is_linked = !words.is_empty()
        && !is_about_echo
        && (printout.gap_before(at).contains([':', '='])
            || before.iter().rev().take(2).any(|it| is_among("is are was of", &it.text)));
    let following = after.iter().skip_while(|it| is_among("in of x", &it.text) || it.is_number());
    let following = Vec::from_iter(following.take_while(|it| is_name(it)).take(MOST_WORDS));
    Sides {
        before: Label::of(printout, &words, before),
        after: Label::of(printout, &following, after),
        is_linked,
    }
}

fn is_name(piece: &Piece) -> bool {
    piece.role != Role::Echo && piece.word().is_some_and(|word| is_telling(word) && may_label(word))
}

/// The words with which the prompts name the input.
pub fn given(samples: &[Sample]) -> BTreeSet<String> {
    let prompts = samples.iter().flat_map(|Sample { printout, given, .. }| {
        let is_prompt = move |clause: usize| {
            printout.clauses[clause].is_prompt
                || (clause < given.fields.len() && runs_into_label(printout, clause))
        };
        printout.pieces.iter().filter(move |it| is_prompt(it.clause) && is_name(it))
    });
    let is_verb = |word: &str| is_among(ASKING, word) || is_among("please how many much do", word);
    prompts.map(|it| it.text.clone()).filter(|word| !is_verb(word)).collect()
}

/// In "Width: Height: Area: 6", what was typed stood after the first two.
fn runs_into_label(printout: &Printout, clause: usize) -> bool {
    let [own, next, ..] = &printout.clauses[clause..] else { return false };
    own.is_open
        && own.is_wording
        && next.is_open
        && printout.beside(next.pieces.start, -1).is_some()
}
