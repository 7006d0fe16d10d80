//! The class in figures.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::model::{CaseResult, Grade, Points, RuleOutcome, Score, Status, Verdict};
use crate::report::words::failed;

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
    pub name: Name<'a>,
    pub failed: usize,
    pub tried: usize,
}

/// Of a case or a rule, after that of its exercise, which is empty in a lone problem.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name<'a>(&'a str, &'a str);

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}{}", self.0, if self.0.is_empty() { "" } else { "/" }, self.1)
    }
}

pub fn cases_of(Grade { evidence, .. }: &Grade) -> impl Iterator<Item = (Name<'_>, &CaseResult)> {
    evidence.exercises.iter().enumerate().flat_map(|(index, exercise)| {
        let name = evidence.exercise_name(index);
        exercise.cases.iter().map(move |case| (Name(name, &case.name), case))
    })
}

/// The rules in force, each with whether it is broken.
pub fn rules_of(grade: &Grade) -> impl Iterator<Item = (Name<'_>, bool)> {
    grade.exercises().enumerate().flat_map(|(index, (exercise, mark))| {
        let name = grade.evidence.exercise_name(index);
        let in_force = exercise.rules.iter().filter(|rule| !mark.waived_rules.contains(&rule.name));
        in_force.map(move |rule| (Name(name, &rule.name), rule.outcome == RuleOutcome::Broken))
    })
}

impl<'a> Overview<'a> {
    pub fn of(grades: &'a [Grade]) -> Self {
        let (mut statuses, mut bands) = (BTreeMap::new(), [0; BANDS]);
        for grade in grades {
            *statuses.entry(grade.mark.status).or_default() += 1;
            if let Some(band) = band(grade) {
                bands[band] += 1;
            }
        }
        let mut marks = Vec::from_iter(grades.iter().filter_map(|grade| grade.mark.score()));
        marks.sort();
        let mut cases = tally(grades.iter().flat_map(cases_of).map(|(name, case)| {
            (name, (failed(case) || case.verdict == Verdict::Passed).then(|| failed(case)))
        }));
        // The first student may lack an exercise, which would put its cases last.
        let exercises = grades.first().map_or(&[][..], |grade| &grade.evidence.exercises);
        cases.sort_by_key(|case| exercises.iter().position(|it| it.problem == case.name.0));
        let rules =
            tally(grades.iter().flat_map(rules_of).map(|(name, broken)| (name, Some(broken))));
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
    let tenths = hundredths(grade.mark.score()?)
        .saturating_mul(10)
        .checked_div(hundredths(grade.mark.max_points.round()));
    Some(tenths.unwrap_or(BANDS).min(BANDS - 1))
}

/// Of marks in rising order. It never rounds up to the best of them.
fn mean(marks: &[Score]) -> Option<Score> {
    let best = Points::from(*marks.last()?);
    let sum: Points = marks.iter().map(|&mark| Points::from(mark)).sum();
    Some((&sum / &Points::from(marks.len() as i64)).round_below(&best))
}

/// Counts, for each name, whether it was tried and then whether it failed.
fn tally<'a>(results: impl Iterator<Item = (Name<'a>, Option<bool>)>) -> Vec<Tally<'a>> {
    let (mut places, mut tallies) = (HashMap::new(), Vec::new());
    for (name, failed) in results {
        let place = *places.entry(name).or_insert_with(|| {
            tallies.push(Tally { name, failed: 0, tried: 0 });
            tallies.len() - 1
        });
        tallies[place].failed += usize::from(failed == Some(true));
        tallies[place].tried += usize::from(failed.is_some());
    }
    tallies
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
        let hardest = overview.hardest_cases().into_iter().map(|t| (t.name.1, t.failed, t.tried));
        assert_eq!(Vec::from_iter(hardest), [("sample/1", 1, 3), ("secret/1", 1, 3)]);
    }

    #[test]
    fn only_full_marks_are_in_the_last_band() {
        let band_of = |mark: &str| {
            let mut grade = right("x");
            grade.mark.points = mark.parse().unwrap();
            band(&grade)
        };
        let bands = ["-5", "9.99", "10", "99.99", "100", "120"].map(band_of);
        assert_eq!(bands, [0, 0, 1, 9, 10, 10].map(Some));
    }
}
