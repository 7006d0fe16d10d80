//! Where a program prints each number: the place in its outputs that follows the answers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::agreement::Agreement;
use super::{Quantity, Wanted};
use crate::compare::meaning::printout::{Printout, Role};
use crate::compare::meaning::wording::{Surroundings, surroundings};

/// A result is near one end of an output, or has a word of its own.
const MOST_COUNTED: usize = 64;

/// A way to point at one number in each output. Each counts from 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    AfterWord(String, usize),
    BeforeWord(String, usize),
    AfterNumber(String),
    BeforeNumber(String),
    /// Among the numbers that are news.
    News(usize),
    NewsFromEnd(usize),
    Any(usize),
    AnyFromEnd(usize),
}

/// The piece that each slot points at in one output.
pub struct Slots(HashMap<Slot, usize>);

/// What a program's outputs show about one check.
#[derive(Debug, Default)]
pub struct Track {
    /// They hold the answer wherever they hold anything.
    sure: Vec<Slot>,
    /// It holds the answer most often.
    best: Option<Slot>,
    pub surroundings: BTreeSet<Surroundings>,
    /// It has decimals on some case, so `22` there stands for `22.0`.
    pub has_decimals: bool,
}

/// One output, and the value that each check wants from it.
pub type Sample<'a> = (&'a Printout, &'a [Option<Wanted>]);

#[derive(Default)]
struct Tally<'a> {
    present: usize,
    right: usize,
    right_as_news: usize,
    /// Cases that want 0, in which it holds anything.
    present_for_zero: usize,
    values: BTreeSet<&'a str>,
}

impl Slot {
    fn has_label(&self) -> bool {
        !matches!(self, Self::News(_) | Self::NewsFromEnd(_) | Self::Any(_) | Self::AnyFromEnd(_))
    }
}

impl Slots {
    pub fn of(printout: &Printout) -> Self {
        let mut slots = HashMap::new();
        let numbers = printout.numbers().filter(|&at| printout.pieces[at].role != Role::Item);
        let news = numbers.clone().filter(|&at| printout.pieces[at].role == Role::News);
        slots.extend((0..MOST_COUNTED).map(Slot::News).zip(news.clone()));
        slots.extend((0..MOST_COUNTED).map(Slot::NewsFromEnd).zip(news.rev()));
        slots.extend((0..MOST_COUNTED).map(Slot::Any).zip(numbers.clone()));
        slots.extend((0..MOST_COUNTED).map(Slot::AnyFromEnd).zip(numbers.clone().rev()));
        for at in numbers.take(MOST_COUNTED * MOST_COUNTED) {
            for step in [-1, 1] {
                let near = (1..=4).map_while(|count| printout.beside(at, step * count));
                let (by_word, by_number): (fn(_, _) -> _, fn(_) -> _) = match step {
                    -1 => (Slot::AfterWord, Slot::AfterNumber),
                    _ => (Slot::BeforeWord, Slot::BeforeNumber),
                };
                if let Some(number) = near.clone().find(|it| it.is_number()) {
                    slots.entry(by_number(number.text.clone())).or_insert(at);
                }
                // The start of a word is the same in the singular and the plural.
                if let Some(word) = near.take(1).find_map(|it| it.word()) {
                    let start = String::from_iter(word.chars().take(4));
                    let mut each = (0..4).map(|nth| by_word(start.clone(), nth));
                    if let Some(free) = each.find(|slot| !slots.contains_key(slot)) {
                        slots.insert(free, at);
                    }
                }
            }
        }
        Self(slots)
    }
}

impl Track {
    pub fn is_found(&self) -> bool {
        self.best.is_some()
    }

    /// The pieces that may be the answer, the surest first.
    pub fn pieces<'a>(&'a self, slots: &'a Slots) -> impl Iterator<Item = usize> + Clone + 'a {
        self.sure.iter().chain(&self.best).filter_map(|slot| slots.0.get(slot).copied())
    }

    /// One for each check. The check that is followed best takes its numbers first.
    pub(super) fn find(checks: &[Quantity], samples: &[Sample]) -> Vec<Self> {
        let mut slots = Vec::from_iter(samples.iter().map(|(printout, _)| Slots::of(printout)));
        let mut tracks = Vec::from_iter(checks.iter().map(|_| Self::default()));
        let mut open = Vec::from_iter(0..checks.len());
        while let Some((_, check, mut track)) = (open.iter())
            .filter_map(|&check| {
                let (share, track) = Self::of(check, &checks[check], samples, &slots)?;
                Some((share, check, track))
            })
            .max_by_key(|(share, check, _)| (*share, std::cmp::Reverse(*check)))
        {
            for ((printout, wanted), slots) in samples.iter().zip(&mut slots) {
                let at = track.pieces(slots).next().filter(|_| wanted[check].is_some());
                let Some(at) = at else { continue };
                track.surroundings.insert(surroundings(printout, at));
                track.has_decimals |= printout.pieces[at].text.contains('.');
                slots.0.retain(|_, piece| *piece != at);
            }
            tracks[check] = track;
            open.retain(|&other| other != check);
        }
        tracks
    }

    /// With the share of the cases, in thousandths, on which its best slot is right.
    fn of(
        check: usize,
        quantity: &Quantity,
        samples: &[Sample],
        slots: &[Slots],
    ) -> Option<(usize, Self)> {
        let (mut tallies, mut cases, mut zeros) = (BTreeMap::<&Slot, Tally>::new(), 0, 0);
        for ((printout, wanted), slots) in samples.iter().zip(slots) {
            let Some(wanted) = &wanted[check] else { continue };
            cases += 1;
            zeros += usize::from(wanted.is_zero());
            for (slot, &at) in &slots.0 {
                let (tally, piece) = (tallies.entry(slot).or_default(), &printout.pieces[at]);
                tally.present += 1;
                tally.present_for_zero += usize::from(wanted.is_zero());
                if quantity.agreement(wanted, piece) > Agreement::Different {
                    tally.right += 1;
                    tally.right_as_news += usize::from(piece.role == Role::News);
                    tally.values.insert(&wanted.value);
                }
            }
        }
        // A count of 0 may be left out.
        let left_out = |slot: &Slot, tally: &Tally| match slot.has_label() {
            true => zeros - tally.present_for_zero,
            false => 0,
        };
        let score = |slot: &Slot, tally: &Tally| tally.right + left_out(slot, tally);
        tallies.retain(|slot, tally| {
            let is_always_right = score(slot, tally) == cases;
            let values = tally.values.len() + usize::from(is_always_right && tally.right < cases);
            // Small counts often agree by chance.
            let is_rare = tally.values.iter().filter(|value| value.len() > 1).count() > 1;
            let is_often_right =
                2 * tally.right_as_news > tally.present || tally.right == tally.present;
            values > 1
                && (is_always_right
                    || is_rare && tally.right_as_news > 1
                    || is_often_right && tally.right > 2)
        });
        let mut ranked = Vec::from_iter(tallies);
        ranked.sort_by_key(|(slot, tally)| std::cmp::Reverse(score(slot, tally)));
        let (best, most) =
            ranked.first().map(|(slot, tally)| ((*slot).clone(), score(slot, tally)))?;
        let sure = ranked.iter().filter(|(_, tally)| tally.right == tally.present);
        let sure = sure.map(|(slot, _)| (*slot).clone()).collect();
        Some((1000 * most / cases, Self { sure, best: Some(best), ..Self::default() }))
    }
}
