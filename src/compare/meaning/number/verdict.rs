//! The finding of each number check. Alignment finds the answer, and labels keep it honest.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::agreement::{Agreement, agreement};
use super::by_label::short;
use super::slots::{Slots, Track};
use super::statements::Statements;
use super::{Numbers, Wanted};
use crate::compare::meaning::given::Given;
use crate::compare::meaning::printout::{Printout, Role};
use crate::compare::quoted;
use crate::model::{Finding, Mistake};

/// A flood is searched no further for a label that the plain reading did not find.
const MOST_SEARCHED: usize = 2000;

/// One output, with all that is known about its numbers.
pub struct Scene<'a> {
    pub numbers: &'a Numbers,
    pub printout: &'a Printout,
    pub given: &'a Given,
    pub wanted: &'a [Option<Wanted>],
    statements: Statements,
    /// One for each check, or none where the other outputs are unknown or too few.
    pub tracks: &'a [Track],
    /// For each check, the piece in its slot.
    found: Vec<Option<usize>>,
    /// The pieces that are some check's right answer.
    answers: HashSet<usize>,
    /// The pieces at which the program shows its opening again, as a menu does.
    turn_starts: Vec<usize>,
}

impl<'a> Scene<'a> {
    pub fn new(
        numbers: &'a Numbers,
        (printout, given): (&'a Printout, &'a Given),
        wanted: &'a [Option<Wanted>],
        tracks: &'a [Track],
    ) -> Self {
        let statements = match tracks.is_empty() {
            true => numbers.statements_after_title(printout, given),
            false => numbers.statements(printout, given),
        };
        let (found, answers, turn_starts) = Default::default();
        let mut scene = Self {
            numbers,
            printout,
            given,
            wanted,
            statements,
            tracks,
            found,
            answers,
            turn_starts,
        };
        let slots = tracks.iter().any(Track::is_found).then(|| Slots::of(printout));
        scene.found =
            (0..wanted.len()).map(|check| scene.in_slot(check, slots.as_ref()?)).collect();
        for (check, wanted) in wanted.iter().enumerate() {
            let labelled = scene.labelled(check).chain(scene.found[check]);
            let right = labelled
                .filter(|&at| wanted.as_ref().is_some_and(|it| scene.agrees(check, it, at)));
            scene.answers.extend(Vec::from_iter(right));
        }
        if !tracks.is_empty() {
            scene.turn_starts = self::turn_starts(printout);
            scene.forget_noise();
        }
        scene
    }

    /// A check with too few cases of its own may share the slot of one that this case does not ask for.
    fn in_slot(&self, check: usize, slots: &Slots) -> Option<usize> {
        let wanted = self.wanted[check].as_ref()?;
        let idle = self.tracks.iter().zip(self.wanted).filter(|(_, wanted)| wanted.is_none());
        let borrowed = idle.filter(|_| !self.tracks[check].is_found());
        let borrowed = borrowed.flat_map(|(track, _)| track.pieces(slots));
        // 0.41 is near to a count of 0 that is left out, but it is the amount.
        let is_same = |check: usize, at: usize| {
            let is_it = |it: &Wanted| {
                self.numbers.checks[check].agreement(it, &self.printout.pieces[at])
                    == Agreement::Same
            };
            self.wanted[check].as_ref().is_some_and(is_it)
        };
        let is_anothers = |at: usize| {
            wanted.is_zero()
                && !is_same(check, at)
                && self.agrees(check, wanted, at)
                && (0..self.wanted.len()).any(|other| is_same(other, at))
        };
        let own = self.tracks[check].pieces(slots).filter(|&at| !is_anothers(at));
        let right = own.clone().chain(borrowed).filter(|&at| self.agrees(check, wanted, at));
        let quantity = &self.numbers.checks[check];
        // Of several with its label the last counts, and of others that of the surest slot.
        let rank = |&at: &usize| {
            (self.printout.is_debugging(at), Reverse(self.is_named(quantity, at).then_some(at)))
        };
        right.min_by_key(rank).or(own.last())
    }

    /// A label beside the program's wording, an echo or another check's answer gives way to any other.
    fn forget_noise(&mut self) {
        let printout = self.printout;
        let is_news = |end| {
            printout.piece_ending(end).is_some_and(|at| printout.pieces[at].role == Role::News)
        };
        let has_more = Vec::from_iter((0..self.wanted.len()).map(|check| {
            self.tracks[check].is_found() || self.statements.ends(check).any(is_news)
        }));
        let (found, answers, turn_starts) = (&self.found, &self.answers, &self.turn_starts);
        self.statements.forget(|check, end| {
            let Some(at) = printout.piece_ending(end).filter(|at| found[check] != Some(*at)) else {
                return false;
            };
            let is_anothers =
                found.contains(&Some(at)) && answers.contains(&at) && found[check].is_none();
            let is_earlier_turn = found[check].is_some_and(|own| at < start_of(turn_starts, own));
            has_more[check]
                && (printout.pieces[at].role != Role::News || is_earlier_turn || is_anothers)
        });
    }

    pub fn turn_start(&self, at: usize) -> usize {
        start_of(&self.turn_starts, at)
    }

    fn labelled(&self, check: usize) -> impl Iterator<Item = usize> {
        self.statements.ends(check).filter_map(|end| self.printout.piece_ending(end))
    }

    fn agrees(&self, check: usize, wanted: &Wanted, at: usize) -> bool {
        self.numbers.checks[check].agreement(wanted, &self.printout.pieces[at])
            > Agreement::Different
    }

    /// The numbers that are news, and no check's answer.
    pub fn unexplained(&self) -> impl Iterator<Item = usize> + Clone {
        self.printout.numbers().filter(|at| {
            self.printout.pieces[*at].role == Role::News
                && !self.answers.contains(at)
                && !self.found.contains(&Some(*at))
                && !self.is_fraction_of_answer(*at)
                && !self.printout.clauses[self.printout.pieces[*at].clause].is_prompt
        })
    }

    /// The 50 of "12,50".
    fn is_fraction_of_answer(&self, at: usize) -> bool {
        let whole = at
            .checked_sub(1)
            .filter(|it| self.answers.contains(it) && self.printout.gap_before(at) == ",");
        whole.is_some_and(|it| self.printout.pieces[it].other_reading.is_some())
    }

    /// Whether all numbers are right or plainly wrong, so that no other output could tell more.
    pub fn is_plain(&self, findings: &[(usize, Finding)]) -> bool {
        let wanted =
            self.wanted.iter().enumerate().filter_map(|(check, it)| Some((check, it.as_ref()?)));
        let misses = wanted.zip(findings).filter(|(_, (_, finding))| *finding != Finding::Passed);
        let misses = misses.map(|((check, wanted), (_, finding))| {
            self.plain_miss(check, wanted).filter(|_| matches!(finding, Finding::Failed(_)))
        });
        misses
            .collect::<Option<Vec<_>>>()
            .is_some_and(|misses| self.unexplained().all(|at| misses.contains(&at)))
    }

    /// The 7 of "Sum: 7", where the right value is nowhere but as another check's.
    fn plain_miss(&self, check: usize, wanted: &Wanted) -> Option<usize> {
        let [at] = Vec::from_iter(self.labelled(check).take(2))[..] else { return None };
        let (printout, label) = (self.printout, self.printout.beside(at, -1)?.clause);
        let is_stated = printout.clauses[label].is_open && !printout.clauses[label].is_prompt;
        let mut others = printout.numbers().filter(|it| !self.answers.contains(it));
        let is_plain = is_stated && !printout.may_be_unsigned(at);
        (is_plain && !others.any(|it| self.agrees(check, wanted, it))).then_some(at)
    }

    pub fn finding(&self, check: usize, wanted: &Wanted) -> Finding {
        match self.finding_as_read(check, wanted) {
            Finding::Failed(mistake) => match self.unread_result() {
                Some(at) => Finding::Unclear(mistake.at(self.printout.marked(at))),
                None => Finding::Failed(mistake),
            },
            finding => finding,
        }
    }

    /// A program may give several results in a form of its own, such as a line for each coin. Then
    /// no label is known, most checks have no slot, and it prints more or fewer numbers than are wanted.
    fn unread_result(&self) -> Option<usize> {
        let wanted = self.wanted.iter().flatten().count();
        let tracked = self.tracks.iter().filter(|it| it.is_found()).count();
        let has_label = (0..self.wanted.len()).any(|check| self.labelled(check).next().is_some());
        if wanted < 2 || self.tracks.is_empty() || 2 * tracked > wanted || has_label {
            return None;
        }
        let is_news = |at: &usize| self.printout.pieces[*at].role == Role::News;
        let mut news = self.printout.numbers().filter(is_news);
        let count = news.clone().count();
        news.next_back().filter(|_| count != wanted && count < MOST_SEARCHED)
    }

    fn finding_as_read(&self, check: usize, wanted: &Wanted) -> Finding {
        let quantity = &self.numbers.checks[check];
        let by_label = quantity.by_label(wanted, &self.statements.values(check));
        let is_labelled = by_label == Some(Finding::Passed);
        let right =
            self.found[check].into_iter().chain(self.labelled(check).filter(|_| is_labelled));
        let right = right.filter(|&at| self.agrees(check, wanted, at));
        let shown = right.min_by_key(|&at| self.printout.is_debugging(at));
        match (shown, by_label, self.found[check]) {
            (Some(at), by_label, _) => self.with_right_value(check, wanted, at, by_label),
            (None, Some(Finding::Passed), _) => Finding::Passed,
            (None, _, Some(at)) if !self.answers.contains(&at) => {
                let missed = wanted.missed_by(&self.printout.pieces[at].text, Agreement::Different);
                self.unless_named_elsewhere(check, wanted, missed)
            }
            (None, Some(finding), _) => self.unless_named_elsewhere(check, wanted, finding),
            (None, None, _) => self.without_label(check, wanted),
        }
    }

    fn with_right_value(
        &self,
        check: usize,
        wanted: &Wanted,
        at: usize,
        by_label: Option<Finding>,
    ) -> Finding {
        let (quantity, piece) = (&self.numbers.checks[check], &self.printout.pieces[at]);
        let is_labelled = by_label == Some(Finding::Passed);
        let unclear = |mistake: Mistake| Finding::Unclear(mistake.at(self.printout.marked(at)));
        let is_by_label = is_labelled && self.labelled(check).any(|it| it == at);
        // Its own label has a wrong value, and the right value has another check's label.
        let is_swapped =
            (0..self.wanted.len()).any(|other| self.labelled(other).any(|it| it == at));
        if let Some(mistake) = self.contradiction(check, wanted, at, is_by_label) {
            match by_label {
                Some(failed @ Finding::Failed(_)) if is_swapped => return failed,
                Some(Finding::Passed) if is_swapped && !is_by_label => {}
                _ => return unclear(mistake),
            }
        } else if let Some(Finding::Failed(mistake)) = by_label
            && is_swapped
            && !self.is_named(quantity, at)
        {
            // The other label is not beside the value, as in a table's heading, so it may be misread.
            return unclear(mistake);
        }
        if let Some(mistake) = self.rival(check, wanted, at, is_labelled) {
            return unclear(mistake);
        }
        if !is_labelled && self.is_out_of_order(check, wanted, at) {
            let summary = format!(
                "you print {}, but in another order and with no label that is known",
                short(&wanted.value)
            );
            return unclear(Mistake::new("no label", summary));
        }
        let has_decimals = self.tracks.get(check).is_some_and(|track| track.has_decimals);
        let padded = || agreement(quantity.tolerance, &wanted.value, &format!("{}.0", piece.text));
        let is_same = is_labelled
            || quantity.agreement(wanted, piece) == Agreement::Same
            || (has_decimals && padded() == Agreement::Same);
        match wanted.missed_by(&piece.text, Agreement::Near) {
            Finding::Unclear(mistake) if !is_same => unclear(mistake),
            _ => Finding::Passed,
        }
    }

    /// Only their order tells numbers apart whose labels are unknown.
    fn is_out_of_order(&self, check: usize, wanted: &Wanted, at: usize) -> bool {
        let is_unnamed = |check: usize, at| !self.is_named(&self.numbers.checks[check], at);
        let mut others = self.wanted.iter().zip(&self.found).enumerate();
        is_unnamed(check, at)
            && others.any(|(other, pair)| match pair {
                (Some(theirs), &Some(there)) if theirs.value != wanted.value => {
                    is_unnamed(other, there) && (theirs.place < wanted.place) != (there < at)
                }
                _ => false,
            })
    }

    /// A failure is not certain where the right value has this check's label too.
    fn unless_named_elsewhere(&self, check: usize, wanted: &Wanted, finding: Finding) -> Finding {
        let is_guess = self.statements.values(check).len() > 2 || self.tracks.is_empty();
        match (self.named_right(check, wanted), finding) {
            (Some(at), Finding::Failed(mistake)) if !is_guess => {
                let summary = format!("{}, and also {}", mistake.summary, short(&wanted.value));
                Finding::Unclear(
                    Mistake::new("several values", summary).at(self.printout.marked(at)),
                )
            }
            (_, finding) => finding,
        }
    }

    fn named_right(&self, check: usize, wanted: &Wanted) -> Option<usize> {
        let is_free = |at: &usize| {
            !self.is_listed(*at)
                && !(0..self.wanted.len()).any(|other| self.labelled(other).any(|it| it == *at))
        };
        let right = self.unexplained().filter(|&at| self.agrees(check, wanted, at)).take(8);
        right.filter(is_free).find(|&at| self.is_named(&self.numbers.checks[check], at))
    }

    fn without_label(&self, check: usize, wanted: &Wanted) -> Finding {
        let (quantity, expected) = (&self.numbers.checks[check], short(&wanted.value));
        let is_tracked = self.tracks.get(check).is_some_and(Track::is_found);
        let mut named = self
            .unexplained()
            .filter(|&at| !self.is_listed(at))
            .take(MOST_SEARCHED)
            .filter(|&at| self.is_named(quantity, at));
        let has_label =
            self.printout.pieces.iter().take(MOST_SEARCHED).any(|piece| quantity.names.has(piece));
        if let Some(at) = self.named_right(check, wanted).filter(|_| !self.tracks.is_empty()) {
            return self.with_right_value(check, wanted, at, None);
        } else if let Some(at) = named.next().filter(|_| !self.tracks.is_empty()) {
            return wanted.missed_by(&self.printout.pieces[at].text, Agreement::Different);
        } else if wanted.is_zero() && is_tracked {
            let is_count = |&at: &usize| {
                self.printout.is_lone_count(self.printout.pieces[at].clause)
                    && self.is_named(quantity, at)
            };
            let constant = self
                .printout
                .numbers()
                .filter(|&at| !self.agrees(check, wanted, at))
                .find(is_count);
            return constant.map_or(Finding::Passed, |at| {
                let summary =
                    format!("expected 0, yours may say {}", short(&self.printout.pieces[at].text));
                Finding::Unclear(
                    Mistake::new("several values", summary).at(self.printout.marked(at)),
                )
            });
        }
        let label = quantity
            .label
            .as_ref()
            .map_or_else(String::new, |it| format!(" with a label such as {}", quoted(it)));
        let spare = quantity.spare_end(wanted, &self.statements, self.wanted.len());
        let spare = spare.and_then(|end| self.printout.piece_ending(end));
        let few =
            Some(self.unexplained()).filter(|all| all.clone().nth(2 * self.wanted.len()).is_none());
        let few = few.filter(|_| !self.tracks.is_empty() || !has_label);
        let unlabelled = few
            .into_iter()
            .flatten()
            .find(|&at| self.agrees(check, wanted, at) && !self.is_listed(at));
        let is_news =
            |at: &usize| self.tracks.is_empty() || self.printout.pieces[*at].role != Role::Wording;
        if let Some(at) = spare.filter(is_news).or(unlabelled) {
            let summary = format!(
                "you print {expected}, but not{}",
                if label.is_empty() { " where it is expected" } else { &label }
            );
            return Finding::Unclear(
                Mistake::new("no label", summary).at(self.printout.marked(at)),
            );
        }
        if let ([at], true) = (
            &Vec::from_iter(self.unexplained().take(2))[..],
            self.wanted.iter().flatten().count() == 1,
        ) {
            return wanted.missed_by(&self.printout.pieces[*at].text, Agreement::Different);
        }
        let such = if label.is_empty() { "such " } else { "" };
        let missing = Mistake::new(
            "missing",
            format!("expected {expected}, yours has no {such}number{label}"),
        );
        let may_be_left_out =
            wanted.is_zero() && self.tracks.is_empty() && !has_label && !self.answers.is_empty();
        match self.answers_in_words() {
            Some(at) if !is_tracked => Finding::Unclear(missing.at(self.printout.marked(at))),
            _ if may_be_left_out => Finding::Unclear(missing),
            _ => Finding::Failed(missing),
        }
    }

    /// "The second is bigger" changes from case to case, and has no number of its own.
    fn answers_in_words(&self) -> Option<usize> {
        let is_wordy = !self.tracks.is_empty()
            && self.answers.is_empty()
            && self.unexplained().next().is_none();
        let is_fit = is_wordy
            && !self.numbers.is_beside_choice
            && !self.printout.has_alarm()
            && !self.tracks.iter().any(Track::is_found);
        self.printout.pieces.iter().position(|piece| piece.role == Role::News).filter(|_| is_fit)
    }
}

fn turn_starts(printout: &Printout) -> Vec<usize> {
    let Some(first) = printout.clauses.iter().position(|it| it.is_wording) else {
        return Vec::new();
    };
    let opening = printout.shape(first);
    let is_menu =
        !printout.pieces_of(first).iter().any(|it| it.is_number() && it.role != Role::Wording);
    let again =
        (first + 1..printout.clauses.len()).filter(|&it| is_menu && printout.shape(it) == opening);
    let starts = again.map(|clause| printout.clauses[clause].pieces.start);
    starts
        .filter(|&at| printout.pieces[at].role != Role::News || !printout.pieces[at].is_number())
        .collect()
}

fn start_of(turn_starts: &[usize], at: usize) -> usize {
    turn_starts[..turn_starts.partition_point(|&start| start <= at)].last().copied().unwrap_or(0)
}
