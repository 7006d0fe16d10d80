//! Which words a program keeps for which option, going by all its outputs.

use std::collections::{BTreeMap, BTreeSet};

use super::{Choice, Said, is_letter};
use crate::compare::meaning::printout::{Printout, Role};
use crate::compare::meaning::vocabulary::are_rivals;
use crate::compare::meaning::wording::Wording;

#[derive(Debug, Default)]
pub struct Habits {
    pub is_known: bool,
    /// No two cases that want different options get the same words.
    pub tells_apart: bool,
    /// Some do.
    pub mixes_options: bool,
    /// Some words change from case to case, and come back.
    pub has_words: bool,
    /// A word or a whole phrase, and the option on most of whose cases it is printed.
    owners: BTreeMap<String, usize>,
    /// For each option that is wanted, what its cases surely say.
    sure: BTreeMap<usize, BTreeSet<usize>>,
    /// The options that it gives in some of the problem's own words.
    recognised: BTreeSet<usize>,
}

impl Habits {
    pub fn of(choice: &Choice, samples: &[(&Printout, usize)], wording: &Wording) -> Self {
        let mut habits = Self { is_known: wording.is_known(), ..Self::default() };
        let mut sizes = BTreeMap::<usize, usize>::new();
        let mut uses = BTreeMap::<String, BTreeMap<usize, usize>>::new();
        let mut by_text = BTreeMap::<String, BTreeSet<usize>>::new();
        for &(printout, wanted) in samples {
            *sizes.entry(wanted).or_default() += 1;
            for (key, _) in keys(printout) {
                *uses.entry(key).or_default().entry(wanted).or_default() += 1;
            }
            by_text.entry(recurring_text(printout, wording)).or_default().insert(wanted);
            let said = choice.said(printout, Some(wanted));
            if let Said::Surely(option, _) = said {
                habits.sure.entry(wanted).or_default().insert(option);
            }
            if let Said::Surely(option, _) | Said::Perhaps(option, _) = said {
                habits.recognised.insert(option);
            }
        }
        habits.has_words = uses.values().any(|by_option| by_option.values().sum::<usize>() > 1);
        habits.mixes_options = by_text.values().any(|it| it.len() > 1);
        habits.tells_apart =
            sizes.len() > 1 && by_text.len() < samples.len() && !habits.mixes_options;
        for (key, by_option) in uses {
            let mut usual = by_option.iter().filter(|(option, count)| 2 * **count > sizes[option]);
            if let (Some((&option, 2..)), None) = (usual.next(), usual.next()) {
                habits.owners.insert(key, option);
            }
        }
        habits
    }

    /// The option for which the program keeps the words of this output, and the first of them.
    pub(super) fn option_in(&self, printout: &Printout) -> Option<(usize, usize)> {
        let owned =
            keys(printout).into_iter().filter_map(|(key, at)| Some((*self.owners.get(&key)?, at)));
        let owned = Vec::from_iter(owned);
        owned
            .iter()
            .min_by_key(|it| it.1)
            .copied()
            .filter(|first| owned.iter().all(|it| it.0 == first.0))
    }

    /// Whether the outputs follow the cases, and yet are all read as one option.
    pub(super) fn is_misread_as(&self, option: usize) -> bool {
        self.tells_apart
            && self.sure.len() > 1
            && self.sure.values().all(|said| said.contains(&option))
    }

    /// A program that has the problem's words for all other options may mean something else by this one.
    pub(super) fn knows_all_but(&self, choice: &Choice, option: usize) -> bool {
        let mut others = (0..choice.options.len()).filter(|&it| it != option);
        choice.options.len() > 2 && others.all(|other| self.recognised.contains(&other))
    }

    /// The first clause that the program keeps for another option.
    pub(super) fn clause_against(&self, printout: &Printout, option: usize) -> Option<usize> {
        let is_against = |key: &String| {
            key.starts_with('/') && self.owners.get(key).is_some_and(|it| *it != option)
        };
        keys(printout).into_iter().filter(|(key, _)| is_against(key)).map(|(_, at)| at).min()
    }

    /// Whether words that are unknown may be taken for an option, because the program keeps them for it.
    ///
    /// Of two options, one must be said in known words, or the two could be the wrong way round.
    /// A letter has no other words.
    pub(super) fn is_vouched_for(&self, choice: &Choice, option: usize) -> bool {
        let is_said_rightly = |(wanted, said): (&usize, &BTreeSet<usize>)| said.contains(wanted);
        let has_letters = choice.options[option].words.iter().any(|word| is_letter(word));
        let owned = BTreeSet::from_iter(self.owners.values());
        let is_anchored = match choice.options.len() {
            2 => self.sure.iter().filter(|(wanted, _)| **wanted != option).any(is_said_rightly),
            _ => owned.len() + self.sure.len() > 2,
        };
        // "Higher" may mean too low, so of two opposites neither has other words.
        let words = |option: usize| choice.options[option].words.iter();
        let has_opposite = (0..choice.options.len())
            .any(|other| words(other).any(|it| words(option).any(|own| are_rivals(own, it))));
        self.is_known && is_anchored && !has_letters && !has_opposite
    }
}

/// Each word that is news, and each clause that is, with a piece of each.
fn keys(printout: &Printout) -> BTreeMap<String, usize> {
    let news =
        (0..printout.pieces.len()).rev().filter(|&at| printout.pieces[at].role == Role::News);
    let mut keys = BTreeMap::from_iter(
        news.filter_map(|at| Some((printout.pieces[at].word()?.to_owned(), at))),
    );
    for (index, clause) in printout.clauses.iter().enumerate() {
        if !clause.is_wording && printout.pieces_of(index).iter().any(|it| it.role != Role::Echo) {
            keys.entry(format!("/{}", printout.shape(index))).or_insert(clause.pieces.start);
        }
    }
    keys
}

/// The signs and wording of an output, and the news that other outputs have too.
fn recurring_text(printout: &Printout, wording: &Wording) -> String {
    let mut text = String::new();
    for (at, piece) in printout.pieces.iter().enumerate() {
        text.extend(
            printout.gap_before(at).chars().filter(|c| !c.is_whitespace() && !"-.,".contains(*c)),
        );
        let is_usual_word = piece.role == Role::Wording && !piece.is_number();
        if is_usual_word || (piece.role == Role::News && wording.recurs(&piece.text)) {
            text += &piece.text;
        }
    }
    text + printout.gap_before(printout.pieces.len()).trim()
}
