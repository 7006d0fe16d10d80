//! The class in figures.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::model::{Grade, Points, RuleOutcome, Score, Status, Verdict};
use crate::report::words::{distinct, failed};

/// Ten steps of a tenth, and full marks by themselves.
const BANDS: usize = 11;

pub struct Overview<'a> {
    pub statuses: BTreeMap<Status, usize>,
    /// In rising order.
    marks: Vec<Score>,
    pub bands: [usize; BANDS],
    /// Every case, in the problem's order.
    pub cases: Vec<Tally<'a>>,
    /// The rules that anyone broke, the most broken first.
    pub rules: Vec<Tally<'a>>,
}

#[derive(Clone, Copy)]
pub struct Tally<'a> {
    pub name: &'a str,
    pub failed: usize,
    pub tried: usize,
}

impl<'a> Overview<'a> {
    pub fn of(grades: &'a [Grade]) -> Self {
        let (mut statuses, mut bands) = (BTreeMap::new(), [0; BANDS]);
        for grade in grades {
            *statuses.entry(grade.status).or_default() += 1;
            if let Some(band) = band(grade) {
                bands[band] += 1;
            }
        }
        let mut marks = Vec::from_iter(grades.iter().filter_map(|grade| grade.score));
        marks.sort();
        let cases = tally(grades.iter().flat_map(|grade| &grade.cases).map(|case| {
            (&*case.name, (failed(case) || case.verdict == Verdict::Passed).then(|| failed(case)))
        }));
        let rules = grades.iter().flat_map(|grade| &grade.rules).filter(|rule| !rule.waived);
        let rules =
            tally(rules.map(|rule| (&*rule.name, Some(rule.outcome == RuleOutcome::Broken))));
        Self { statuses, marks, bands, cases, rules: worst_first(&rules) }
    }

    pub fn marked(&self) -> usize {
        self.marks.len()
    }

    pub fn mean(&self) -> Option<Score> {
        mean(&self.marks)
    }

    pub fn median(&self) -> Option<Score> {
        let last = self.marks.len().checked_sub(1)?;
        mean(self.marks.get(last / 2..=last.div_ceil(2))?)
    }

    pub fn tallest_band(&self) -> usize {
        self.bands.into_iter().max().unwrap_or_default().max(1)
    }

    pub fn hardest_cases(&self) -> Vec<Tally<'a>> {
        worst_first(&self.cases).into_iter().take(8).collect()
    }
}

/// The column of the histogram that a mark falls in.
pub fn band(grade: &Grade) -> Option<usize> {
    let hundredths = |score: Score| (score.to_f64() * 100.0).round() as usize;
    let tenths =
        hundredths(grade.score?).saturating_mul(10).checked_div(hundredths(grade.max_score));
    Some(tenths.unwrap_or(BANDS).min(BANDS - 1))
}

/// Of marks in rising order. It never rounds up to the best of them.
fn mean(marks: &[Score]) -> Option<Score> {
    let best = Points::from(*marks.last()?);
    let sum: Points = marks.iter().map(|&mark| Points::from(mark)).sum();
    Some((&sum / &Points::from(marks.len() as i64)).round_below(&best))
}

/// Counts, for each name, whether it was tried and then whether it failed.
fn tally<'a>(results: impl Iterator<Item = (&'a str, Option<bool>)> + Clone) -> Vec<Tally<'a>> {
    let mut counts: HashMap<&str, (usize, usize)> = HashMap::new();
    for (name, failed) in results.clone() {
        let count = counts.entry(name).or_default();
        *count =
            (count.0 + usize::from(failed == Some(true)), count.1 + usize::from(failed.is_some()));
    }
    let names = distinct(results.map(|(name, _)| name));
    let tally = |name| counts.get(name).map(|&(failed, tried)| Tally { name, failed, tried });
    names.into_iter().filter_map(tally).collect()
}

fn worst_first<'a>(tallies: &[Tally<'a>]) -> Vec<Tally<'a>> {
    let mut failed = Vec::from_iter(tallies.iter().copied().filter(|tally| tally.failed > 0));
    failed.sort_by_key(|tally| Reverse(tally.failed));
    failed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::specimens::{class, right};

    #[test]
    fn work_without_a_mark_counts_in_no_figure() {
        let class = class();
        let overview = Overview::of(&class);
        assert_eq!(overview.bands, [1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1]);
        assert_eq!(overview.mean().unwrap().to_string(), "58.33");
        assert_eq!(overview.median().unwrap().to_string(), "75");
        assert_eq!(Overview::of(&class[..2]).median().unwrap().to_string(), "87.5");
        let hardest = overview.hardest_cases().into_iter().map(|t| (t.name, t.failed, t.tried));
        assert_eq!(Vec::from_iter(hardest), [("sample/1", 1, 3), ("secret/1", 1, 3)]);
    }

    #[test]
    fn only_full_marks_are_in_the_last_band() {
        let band_of = |mark: &str| {
            band(&Grade { score: Some(mark.parse::<Points>().unwrap().round()), ..right("x") })
        };
        let bands = ["-5", "9.99", "10", "99.99", "100", "120"].map(band_of);
        assert_eq!(bands, [0, 0, 1, 9, 10, 10].map(Some));
    }
}
