//! Ties the row of a group of programs that print alike to the work that was shown in the group.
//!
//! As with a student's row, one that is left alone never reaches later work.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{Evidence, Grade, PastResult, Reply, Work};
use crate::text::some_of;

/// By the group's name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Groups(BTreeMap<String, Group>);

#[derive(Clone, Serialize, Deserialize)]
struct Group {
    reply: Reply,
    /// By submission.
    members: BTreeMap<String, Work>,
}

impl Groups {
    /// The groups of this run, where `self` are those of the last, which showed `shown`.
    pub fn next<'a>(
        &self,
        rows: &BTreeMap<String, Reply>,
        shown: impl Iterator<Item = &'a PastResult> + Clone,
    ) -> Self {
        let group = |(name, &reply): (&String, &Reply)| {
            let members = shown.clone().filter_map(|PastResult { evidence, .. }| {
                let exercise = evidence.exercise_name(place_in(evidence, name)?);
                Some((evidence.submission.clone(), Work::of(evidence).at(Some(exercise))))
            });
            let kept = self.0.get(name).filter(|it| it.reply == reply && !it.members.is_empty());
            (
                name.clone(),
                kept.cloned().unwrap_or_else(|| Group { reply, members: members.collect() }),
            )
        };
        Self(rows.iter().map(group).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// By exercise. `submission` is the name that the work had when it was shown.
    pub fn replies(&self, submission: &str, evidence: &Evidence) -> BTreeMap<String, Reply> {
        let reply = |(name, group): (&String, &Group)| {
            let exercise = evidence.exercise_name(place_in(evidence, name)?);
            let is_seen =
                group.members.get(submission)?.is_still(&Work::of(evidence), Some(exercise));
            is_seen.then(|| (exercise.to_owned(), group.reply))
        };
        self.0.iter().filter_map(reply).collect()
    }

    /// A sentence for each row that fits nobody, or not everybody.
    pub fn notes(&self, grades: &[Grade]) -> Vec<String> {
        let note = |name: &String| {
            let members = Vec::from_iter(
                grades.iter().filter_map(|it| Some((it, place_in(&it.evidence, name)?))),
            );
            let open = members.iter().filter(|(grade, index)| grade.mark.has_open_unclear(*index));
            let open = Vec::from_iter(open.map(|(grade, _)| &grade.evidence.submission));
            match (members.is_empty(), open.is_empty()) {
                (true, _) => Some(format!(
                    "the row for {name} in the marks file has no effect, as no program is in that group"
                )),
                (_, false) => Some(format!(
                    "the row for {name} was written before you were shown the work of {}; decide that in rows of its own",
                    some_of(&open)
                )),
                _ => None,
            }
        };
        self.0.keys().filter_map(note).collect()
    }
}

/// The exercise at which the work is in this group.
fn place_in(evidence: &Evidence, group: &str) -> Option<usize> {
    evidence.exercises.iter().position(|it| it.likeness.as_deref() == Some(group))
}
