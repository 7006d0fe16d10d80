//! Looks for a sequence in one output, and at what stands on each side of it.

use std::collections::BTreeSet;

use super::view::View;
use super::{FEWEST_TELLING_ITEMS, Sample};
use crate::compare::meaning::number::{Agreement, agreement, is_miscalculated};
use crate::compare::meaning::printout::{Piece, Printout, REACH, Role};
use crate::compare::tolerance::Tolerance;

/// Each piece is compared about this often at most, which keeps the search linear.
const EFFORT: usize = 8;

pub struct Search<'a> {
    pub sample: Sample<'a>,
    pub tolerance: Tolerance,
    pub has_words: bool,
    /// What the program puts between items on its other cases.
    pub separators: &'a BTreeSet<String>,
}

/// With the pieces that are the items, and the piece in question.
pub enum Found {
    Nothing,
    Extra(Vec<usize>, usize),
    Doubtful(Vec<usize>, usize),
    Whole(Vec<usize>),
}

/// Whether a piece beside the sequence is one of it.
#[derive(PartialEq, PartialOrd)]
enum Belongs {
    No,
    Perhaps,
    Yes,
}

impl Found {
    pub fn or_better(self, other: Self) -> Self {
        let rank = |found: &Self| match found {
            Self::Nothing => 0,
            Self::Extra(..) => 1,
            Self::Doubtful(..) => 2,
            Self::Whole(_) => 3,
        };
        if rank(&other) > rank(&self) { other } else { self }
    }
}

impl Search<'_> {
    fn is_item(&self, item: usize, at: usize) -> bool {
        let (items, printout) = (self.sample.items, self.sample.printout);
        let (wanted, piece) = (&items.texts[item], &printout.pieces[at]);
        match self.has_words {
            true if items.is_about_case => wanted == written(printout, at),
            true => wanted.to_lowercase() == written(printout, at).to_lowercase(),
            false => agreement(self.tolerance, wanted, piece) == Agreement::Same,
        }
    }

    /// Each start in `picked` at which some items stand, with how many do.
    fn starts<'p>(&'p self, picked: &'p [usize]) -> impl Iterator<Item = (usize, usize)> + 'p {
        let (length, mut effort) = (self.sample.items.texts.len(), EFFORT * (picked.len() + 100));
        (0..picked.len()).map_while(move |start| {
            let pairs = picked[start..].iter().take(length).enumerate();
            let right = pairs.take_while(|&(item, &at)| self.is_item(item, at)).count();
            effort = effort.checked_sub(right + 1)?;
            Some((start, right))
        })
    }

    /// How many of the first items it has together, and the piece that follows them as an item would.
    pub fn longest_start(&self, view: View) -> (usize, Option<usize>) {
        let (printout, picked) =
            (self.sample.printout, view.pick(self.sample.printout, self.has_words));
        match self.starts(&picked).max_by_key(|(_, right)| *right) {
            Some((start, right @ 1..)) => {
                let is_set_like_one = |at: &usize| {
                    let gap = gap_before(printout, *at, self.has_words);
                    self.separators.contains(&gap) || !gap.contains(char::is_alphabetic)
                };
                (right, picked.get(start + right).copied().filter(is_set_like_one))
            }
            _ => (0, picked.into_iter().find(|&at| printout.pieces[at].role == Role::News)),
        }
    }

    pub fn by(&self, view: View) -> Found {
        let picked = view.pick(self.sample.printout, self.has_words);
        let length = self.sample.items.texts.len();
        let whole = self.starts(&picked).filter(|(_, right)| *right == length);
        let each = whole.map(|(start, _)| self.with_neighbours(view, &picked, start));
        // The last of equals is the likeliest result.
        each.fold(Found::Nothing, |earlier, later| later.or_better(earlier))
    }

    fn with_neighbours(&self, view: View, picked: &[usize], start: usize) -> Found {
        let (printout, end) = (self.sample.printout, start + self.sample.items.texts.len());
        let pieces = picked[start..end].to_vec();
        let gap = |at| gap_before(printout, at, self.has_words);
        let inner = BTreeSet::from_iter(pieces[1..].iter().map(|&at| gap(at)));
        let parts = |gap: &String| inner.contains(gap) || self.separators.contains(gap);
        let is_unknown = inner.is_empty() && self.separators.is_empty();
        let skipped = |at: usize| self.is_countable(at) && pieces.binary_search(&at).is_err();
        let hides_items = (pieces[0]..pieces[pieces.len() - 1]).any(|at| {
            skipped(at)
                && !gap(at).contains(['\n', ':', '='])
                && parts(&gap(at))
                && !gap(at).contains(char::is_alphabetic)
        });
        if hides_items && view != View::Chain {
            return Found::Nothing;
        }
        let before = start.checked_sub(1).map(|it| picked[it]).map(|at| {
            let between = match view {
                View::All => gap(pieces[0]),
                _ => return (self.is_in_same_column(at, &pieces), at),
            };
            (self.leads(at, &between, parts(&between) || is_unknown), at)
        });
        let after = picked.get(end).map(|&at| match view {
            View::All => (self.trails(at, &gap(at), parts(&gap(at)) || is_unknown), at),
            _ => (self.is_in_same_column(at, &pieces), at),
        });
        // "Sequence for 6: 3 10 5" may lack its first item.
        let is_heading = view == View::All
            && pieces.len() > FEWEST_TELLING_ITEMS
            && self.is_given(&printout.pieces[pieces[0]])
            && gap(pieces[1]) != gap(pieces[2])
            && gap(pieces[1]).contains(|c: char| c == ':' || c.is_alphabetic());
        let neighbours = before
            .into_iter()
            .chain(after)
            .chain(is_heading.then_some((Belongs::Perhaps, pieces[0])));
        match neighbours.reduce(|a, b| if b.0 > a.0 { b } else { a }) {
            Some((Belongs::Yes, at)) => Found::Extra(pieces, at),
            Some((Belongs::Perhaps, at)) => Found::Doubtful(pieces, at),
            _ => Found::Whole(pieces),
        }
    }

    fn is_countable(&self, at: usize) -> bool {
        let printout = self.sample.printout;
        printout.pieces[at].is_number() || (self.has_words && !printout.continues_word(at))
    }

    fn is_given(&self, piece: &Piece) -> bool {
        piece.value.is_some_and(|value| self.sample.given.fields_with(value) != 0)
    }

    /// A word that the program always prints is no item, unless the answer has it too.
    fn is_mere_wording(&self, piece: &Piece) -> bool {
        let is_item = |text: &String| text.to_lowercase() == piece.text.to_lowercase();
        !piece.is_number()
            && piece.role != Role::News
            && !self.sample.items.texts.iter().any(is_item)
    }

    /// For the piece before the first item. `is_parted` says that `gap` is what parts items.
    fn leads(&self, at: usize, gap: &str, is_parted: bool) -> Belongs {
        let (printout, piece) = (self.sample.printout, &self.sample.printout.pieces[at]);
        let clause = printout.beside(at, -1).map(|it| &printout.clauses[it.clause]);
        let is_worded = clause.is_some_and(|it| !it.is_prompt)
            && printout.beside(at, -1).is_some_and(|it| !it.is_number());
        let is_plain = !gap.contains(|c: char| c.is_alphabetic() || ":=?[(".contains(c));
        let ends_line = gap.contains('\n');
        let is_echo = self.is_given(piece) || piece.role == Role::Echo;
        match (is_parted, is_plain) {
            _ if self.is_mere_wording(piece)
                || self.is_anothers(piece) && ends_line && is_worded =>
            {
                Belongs::No
            }
            _ if piece.role == Role::Echo && !self.continues_steps(piece) => Belongs::No,
            _ if is_echo && is_worded && (ends_line || !is_plain) => Belongs::No,
            (true, true) if is_echo || self.has_words && ends_line && is_worded => Belongs::Perhaps,
            // "Lab 3" is a title.
            (true, true)
                if ends_line && is_worded && !printout.gap_before(at).contains([':', '=']) =>
            {
                Belongs::Perhaps
            }
            (true, true) => Belongs::Yes,
            (true, false) if self.separators.contains(gap) => Belongs::Yes,
            (false, true) if !is_echo && !is_worded && !self.has_words => Belongs::Perhaps,
            _ => Belongs::No,
        }
    }

    /// The same, for the piece after the last item.
    fn trails(&self, at: usize, gap: &str, is_parted: bool) -> Belongs {
        let (printout, piece) = (self.sample.printout, &self.sample.printout.pieces[at]);
        let is_worded = !self.has_words && printout.beside(at, 1).is_some_and(|it| !it.is_number());
        let is_plain = !gap.contains(char::is_alphabetic);
        let starts_line = gap.contains('\n');
        let is_length = piece.value == Some(self.sample.items.texts.len() as f64);
        match (is_parted, is_plain) {
            _ if self.is_mere_wording(piece) => Belongs::No,
            _ if self.is_anothers(piece) && (starts_line || is_worded || !is_parted) => Belongs::No,
            (_, true) if is_worded && starts_line => Belongs::No,
            (true, true) => Belongs::Yes,
            (true, false) if self.separators.contains(gap) => Belongs::Yes,
            (false, true) if !(self.has_words || starts_line && is_length) => Belongs::Perhaps,
            _ => Belongs::No,
        }
    }

    /// Whether a number before the first item goes on from it in even steps, as 5 does from "4 3 2".
    fn continues_steps(&self, piece: &Piece) -> bool {
        let value = |item: usize| self.sample.items.texts.get(item)?.parse::<f64>().ok();
        match (piece.value, value(0), value(1)) {
            (Some(own), Some(first), Some(second)) => own - first == first - second,
            (own, ..) => own.is_none(),
        }
    }

    fn is_anothers(&self, piece: &Piece) -> bool {
        let is_wanted = |value: &&str| agreement(self.tolerance, value, piece) == Agreement::Same;
        self.sample.other_values.iter().any(is_wanted)
    }

    /// In a table, one more item is in a row that is worded like the others.
    fn is_in_same_column(&self, at: usize, pieces: &[usize]) -> Belongs {
        let printout = self.sample.printout;
        let around = |at: usize| {
            let word =
                |step| printout.beside(at, step).map(|it| it.word().filter(|_| !self.has_words));
            let is_first =
                printout.beside(at, -1).is_none_or(|it| printout.clauses[it.clause].is_prompt);
            (if is_first { None } else { word(-1) }, word(1))
        };
        let is_alike = pieces.iter().take(REACH).any(|&item| around(item) == around(at));
        let is_repeat = [pieces[0], pieces[pieces.len() - 1]].iter().any(|&end| {
            printout.pieces[end].text == printout.pieces[at].text
                && self.is_given(&printout.pieces[at])
        });
        if is_alike && !is_repeat { Belongs::Yes } else { Belongs::No }
    }

    /// A piece that shows the program to give some other sequence as well, or a false equation.
    pub fn rival(&self, pieces: &[usize]) -> Option<usize> {
        let printout = self.sample.printout;
        let (first, last) = (pieces[0], pieces[pieces.len() - 1]);
        if let Some(at) =
            (first.saturating_sub(1)..=last).find(|&at| is_miscalculated(printout, at))
        {
            return Some(at);
        }
        let outside = (0..printout.pieces.len()).filter(|at| !(first..=last).contains(at));
        let mut outside =
            outside.filter(|&at| self.is_countable(at) && !self.is_anothers(&printout.pieces[at]));
        if printout.is_debugging(first) {
            return outside.find(|&at| {
                printout.pieces[at].role != Role::Wording && !printout.is_debugging(at)
            });
        }
        let numbers = Vec::from_iter(outside.filter(|&at| printout.pieces[at].is_number()));
        let mut runs = numbers
            .chunk_by(|&a, &b| b == a + 1 && !printout.gap_before(b).contains([':', '=', ']']));
        // An echo comes before the result.
        let is_stated = |&at: &usize| {
            printout.pieces[at].role == Role::News
                || (printout.pieces[at].role == Role::Echo && at > last)
        };
        let label = |at: usize| printout.beside(at, -1).and_then(Piece::word);
        let is_other = |run: &&[usize]| {
            let repeats = |item: usize| item < pieces.len() && self.is_item(item, run[item]);
            run.len() >= FEWEST_TELLING_ITEMS
                && !printout.is_debugging(run[0])
                && match label(first).is_some() && label(first) == label(run[0]) {
                    true => run.len() != pieces.len() || !(0..run.len()).all(repeats),
                    false => run.iter().any(is_stated) && !(0..run.len()).all(repeats),
                }
        };
        runs.find(is_other).map(|run| run[0])
    }

    /// Where all the items are there in order, but run together or with other things between them.
    pub fn in_another_form(&self) -> Option<usize> {
        let (printout, items) = (self.sample.printout, &self.sample.items.texts);
        let all = View::All.pick(printout, self.has_words);
        let joined = items.concat().to_lowercase();
        let is_joined =
            |&at: &usize| items.len() > 1 && written(printout, at).to_lowercase() == joined;
        let (mut item, mut first, mut is_worded) = (0, None, false);
        for &at in &all {
            if item < items.len() && self.is_item(item, at) {
                first.get_or_insert(at);
                is_worded |= item > 0
                    && gap_before(printout, at, false)
                        .contains(|c: char| c.is_alphabetic() || c == '=');
                item += 1;
            }
        }
        let is_spread = item == items.len() && item >= FEWEST_TELLING_ITEMS && is_worded;
        all.into_iter()
            .find(is_joined)
            .filter(|_| !self.sample.items.is_about_case)
            .or(first.filter(|_| is_spread))
    }
}

pub fn written(printout: &Printout, at: usize) -> &str {
    let (span, text) = (&printout.pieces[at].span, &printout.pieces[at].text);
    let last =
        (at + 1..at + REACH).take_while(|&it| printout.continues_word(it)).last().unwrap_or(at);
    if text.starts_with('-') {
        text
    } else {
        &printout.text[span.start..printout.pieces[last].span.end]
    }
}

/// The text back to the previous item, without the spaces whose number may vary.
pub fn gap_before(printout: &Printout, at: usize, has_words: bool) -> String {
    const MOST_BYTES: usize = 200;
    let mut earlier = printout.pieces[..at].iter().rev().take(MOST_BYTES);
    let start = earlier.find(|it| has_words || it.is_number()).map_or(0, |it| it.span.end);
    let end = printout.pieces[at].span.start;
    let gap = &printout.text
        [printout.text.ceil_char_boundary(start.max(end.saturating_sub(MOST_BYTES)))..end];
    let gap =
        if printout.pieces[at].text.starts_with('-') { gap.trim_end_matches('-') } else { gap };
    gap.chars().filter(|c| *c == '\n' || !c.is_whitespace()).collect()
}
