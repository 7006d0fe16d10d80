//! The sequence check: the answer's numbers or words, in order, with none missing and none added.

mod search;
mod view;

use std::collections::BTreeSet;

use search::{Found, Search};
use view::View;

use super::given::Given;
use super::printout::{Printout, Role};
use crate::compare::tolerance::Tolerance;
use crate::model::{Finding, Mistake, SequenceCheck};
use crate::text::{count, printable};

/// With fewer items, any way of picking numbers finds them by chance.
const FEWEST_TELLING_ITEMS: usize = 3;

#[derive(Debug)]
pub struct Sequence {
    pub index: usize,
    pub settings: SequenceCheck,
    tolerance: Tolerance,
}

/// The items of one answer, as they are written.
#[derive(Clone, Debug, Default)]
pub struct Items {
    pub texts: Vec<String>,
    /// They differ from the input only in their capitals.
    is_about_case: bool,
}

/// How a program lays out a sequence.
#[derive(Debug, Default)]
pub struct Layout {
    view: View,
    /// What it puts between items.
    separators: BTreeSet<String>,
}

/// One output, and what is known about it.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub printout: &'a Printout,
    pub given: &'a Given,
    pub items: &'a Items,
    /// The values that other checks want, which may stand right beside the sequence.
    pub other_values: &'a [&'a str],
}

impl Sequence {
    pub fn new(index: usize, settings: &SequenceCheck) -> Result<Self, String> {
        let (absolute, relative) = (settings.absolute_tolerance, settings.relative_tolerance);
        let tolerance = Tolerance { absolute, relative }.validate()?;
        Ok(Self { index, settings: settings.clone(), tolerance })
    }

    /// The pieces of an answer that are its items.
    pub fn pieces(&self, answer: &Printout) -> Vec<usize> {
        let SequenceCheck { after, before, words, last_of_line, .. } = &self.settings;
        let start = match after {
            Some(text) => answer.text.find(text).map(|start| start + text.len()),
            None => Some(0),
        };
        let Some(start) = start else { return Vec::new() };
        let end = before.as_ref().and_then(|text| answer.text[start..].rfind(text));
        let inside = start..end.map_or(answer.text.len(), |length| start + length);
        let view = if *last_of_line { View::LastOfLine } else { View::default() };
        let pieces = view.pick(answer, *words).into_iter();
        pieces.filter(|&at| inside.contains(&answer.pieces[at].span.start)).collect()
    }

    pub fn expect(&self, answer: &Printout, given: &Given) -> Option<Items> {
        let text = |at: usize| match answer.pieces[at].is_number() && !self.settings.words {
            true => answer.pieces[at].text.clone(),
            false => search::written(answer, at).to_owned(),
        };
        let texts = Vec::from_iter(self.pieces(answer).into_iter().map(text));
        let lower = Vec::from_iter(texts.iter().map(|text| text.to_lowercase()));
        let is_about_case =
            self.settings.words && given.texts.iter().any(|it| it.concat() == lower.concat());
        (!texts.is_empty()).then_some(Items { texts, is_about_case })
    }

    fn search<'a>(&self, sample: Sample<'a>, layout: &'a Layout) -> Search<'a> {
        Search {
            sample,
            tolerance: self.tolerance,
            has_words: self.settings.words,
            separators: &layout.separators,
        }
    }

    /// The way of picking items that finds most of them.
    pub fn layout(&self, samples: &[Sample]) -> Layout {
        let unknown = Layout::default();
        let by_view = View::ALL.into_iter().map(|view| {
            let (mut items, mut separators) = (0, BTreeSet::new());
            for &sample in samples {
                if let Found::Whole(pieces) | Found::Extra(pieces, _) =
                    self.search(sample, &unknown).by(view)
                {
                    items += pieces.len();
                    let gaps = pieces
                        .iter()
                        .skip(1)
                        .map(|&at| search::gap_before(sample.printout, at, self.settings.words));
                    separators.extend(gaps);
                }
            }
            (items, Layout { view, separators })
        });
        by_view.rev().max_by_key(|(items, _)| *items).map(|(_, layout)| layout).unwrap_or_default()
    }

    /// The finding, and the pieces that are taken as items.
    pub fn judge(&self, sample: Sample, layout: &Layout) -> (Finding, Vec<usize>) {
        let (search, printout) = (self.search(sample, layout), sample.printout);
        let mut best = search.by(layout.view);
        let is_long = sample.items.texts.len() >= FEWEST_TELLING_ITEMS;
        // A short sequence may be worded apart, but a row too many in the usual layout stays one.
        let may_be_apart = !matches!(best, Found::Extra(..));
        let others = View::ALL.into_iter().filter(|view| {
            *view != layout.view && (is_long || (*view == View::default() && may_be_apart))
        });
        for view in others {
            if !matches!(best, Found::Whole(_)) {
                best = best.or_better(search.by(view));
            }
        }
        let expected = listed(&sample.items.texts);
        let unclear = |sort, summary: String, at| {
            Finding::Unclear(Mistake::new(sort, summary).at(printout.marked(at)))
        };
        match best {
            Found::Whole(pieces) => match search.rival(&pieces) {
                Some(at) => (
                    unclear(
                        "several sequences",
                        format!("expected {expected}, yours gives that and something else"),
                        at,
                    ),
                    pieces,
                ),
                None => (Finding::Passed, pieces),
            },
            Found::Doubtful(pieces, at) => {
                let summary = format!(
                    "expected {expected}; {} may or may not be one of yours",
                    printable(&printout.pieces[at].text)
                );
                (unclear("perhaps another item", summary, at), pieces)
            }
            Found::Extra(pieces, at) => {
                let side = if at < pieces[0] { "before" } else { "after" };
                let summary = format!(
                    "expected {expected}, yours has {} {side} that",
                    printable(search::written(printout, at))
                );
                (Finding::Failed(Mistake::new("too many items", summary)), pieces)
            }
            Found::Nothing => match search.in_another_form() {
                Some(at) => (
                    unclear(
                        "another layout",
                        format!("expected {expected}, which yours may give in another form"),
                        at,
                    ),
                    Vec::new(),
                ),
                None => (Finding::Failed(self.difference(&search, layout, &expected)), Vec::new()),
            },
        }
    }

    fn difference(&self, search: &Search, layout: &Layout, expected: &str) -> Mistake {
        let (wanted, printout) = (&search.sample.items.texts, search.sample.printout);
        let (right, next) = search.longest_start(layout.view);
        let next = next.filter(|&at| printout.pieces[at].role == Role::News || right > 0);
        let (sort, yours) =
            match (next.map(|at| printable(search::written(printout, at))), wanted.get(right)) {
                (None, _) | (_, None) if right == 0 => {
                    ("missing", "yours does not give that".to_owned())
                }
                (Some(got), Some(item)) => (
                    "wrong item",
                    format!(
                        "yours has {got} where item {} should be {}",
                        right + 1,
                        printable(item)
                    ),
                ),
                _ => ("too few items", format!("yours stops after {}", count(right, "item"))),
            };
        Mistake::new(sort, format!("expected {expected}, {yours}"))
    }
}

/// Where an output starts to list numbers, of which one at least is news.
pub fn any_list(printout: &Printout) -> Option<usize> {
    printout.pieces.windows(FEWEST_TELLING_ITEMS).position(|pieces| {
        pieces.iter().all(|it| it.is_number()) && pieces.iter().any(|it| it.role == Role::News)
    })
}

/// "0 1 1 2 3 … 21 34"
pub fn listed(items: &[String]) -> String {
    let shown = |items: &[String]| {
        let cut = |item: &String| printable(item.chars().take(30).collect::<String>());
        Vec::from_iter(items.iter().map(cut)).join(" ")
    };
    match items.len() {
        0..=10 => shown(items),
        length => format!("{} … {}", shown(&items[..6]), shown(&items[length - 2..])),
    }
}
