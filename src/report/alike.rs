//! The held programs that print alike, with the place that is in doubt.

use std::cmp::Reverse;

use super::words::{distinct, gather};
use crate::model::{ExerciseEvidence, Grade, Mistake};

const MOST_SLOTS: usize = 6;

pub struct Alike<'a> {
    /// What the marks file calls them.
    pub name: String,
    pub members: Vec<&'a Grade>,
    /// The first member's first doubt, and its case.
    pub example: (&'a str, &'a Mistake),
    /// Some of the places in doubt.
    pub slots: Vec<&'a str>,
}

/// The groups of two or more that are still undecided, the largest first.
pub fn find(grades: &[Grade]) -> Vec<Alike<'_>> {
    let held = grades.iter().flat_map(|grade| {
        let is_open = |index: &usize| grade.mark.has_open_unclear(*index);
        let exercises = (0..grade.evidence.exercises.len())
            .filter(is_open)
            .map(|it| &grade.evidence.exercises[it]);
        Vec::from_iter(
            exercises.filter_map(|exercise| Some((exercise.likeness.clone()?, grade, exercise))),
        )
    });
    let mut groups = gather(held, |(name, ..)| name.clone());
    groups.retain(|members| members.len() > 1);
    groups.sort_by_key(|members| Reverse(members.len()));
    groups.iter().filter_map(|members| Alike::of(members)).collect()
}

impl<'a> Alike<'a> {
    fn of(members: &[(String, &'a Grade, &'a ExerciseEvidence)]) -> Option<Self> {
        let (name, _, first) = members.first()?;
        // A member may differ from the first in its values, so each has a line of its own.
        let own = |exercise| doubts(exercise).filter_map(|(_, mistake)| mistake.slot.as_deref());
        let others = members[1..].iter().filter_map(|(_, _, exercise)| own(exercise).next());
        let mut slots = distinct(own(first).take(MOST_SLOTS / 2).chain(others));
        slots.truncate(MOST_SLOTS);
        let members = members.iter().map(|(_, grade, _)| *grade).collect();
        Some(Self { name: name.clone(), members, example: doubts(first).next()?, slots })
    }
}

/// Each mistake that has a slot, with its case.
fn doubts(exercise: &ExerciseEvidence) -> impl Iterator<Item = (&str, &Mistake)> {
    let all = exercise
        .unclear_mistakes()
        .flat_map(|(case, mistakes)| mistakes.iter().map(|it| (&*case.name, it)));
    all.filter(|(_, mistake)| mistake.slot.is_some())
}
