//! Gives each student's evidence its decisions, and so its mark. Nothing here does I/O.

use std::collections::{HashMap, HashSet};

use super::record::Record;
use crate::model::{Decisions, Evidence, Grade, MarksRow, Policy, Work};
use crate::report::changes::{Before, Change};
use crate::score::{self, LastShown};
use crate::sheets::{MarksFile, Owner, RowsByOwner};
use crate::text;

/// A submission's name, and its student's id.
pub type ClassMember = (String, Option<String>);

pub struct Decider<'a> {
    previous: &'a Record,
    policy: &'a Policy,
    pub rows: RowsByOwner,
    /// The name in the previous run of those who had another, as a missing student may.
    former_names: HashMap<String, &'a str>,
}

impl<'a> Decider<'a> {
    /// `class` is the whole class, even for a shard, so that a row has the same owner in each.
    pub fn new(
        file: &MarksFile,
        class: &[ClassMember],
        previous: &'a Record,
        policy: &'a Policy,
    ) -> Self {
        let present: HashSet<&str> =
            class.iter().map(|(submission, _)| submission.as_str()).collect();
        let gone = || previous.results.iter().filter(|(name, _)| !present.contains(name.as_str()));
        let mut gone_by_id: HashMap<&str, Vec<&str>> = HashMap::new();
        for (name, result) in gone() {
            result
                .evidence
                .student_id()
                .into_iter()
                .for_each(|id| gone_by_id.entry(id).or_default().push(name));
        }
        let former_name = |(submission, id): &ClassMember| match gone_by_id.get(id.as_deref()?)?[..]
        {
            [former] if !previous.results.contains_key(submission) => {
                Some((submission.clone(), former))
            }
            _ => None,
        };
        let owner = |submission: &String, student_id: Option<String>| Owner {
            submission: submission.clone(),
            student_id,
            label: previous.results.get(submission).map(|it| Work::of(&it.evidence).label()),
            is_present: present.contains(submission.as_str()),
        };
        let absent = previous.ever_present.iter().filter(|name| !present.contains(name.as_str()));
        let mut owners =
            Vec::from_iter(class.iter().map(|(submission, id)| owner(submission, id.clone())));
        owners.extend(absent.map(|name| owner(name, None)));
        Self {
            previous,
            policy,
            rows: file.by_owner(&owners),
            former_names: class.iter().filter_map(former_name).collect(),
        }
    }

    pub fn grade(&self, evidence: Evidence) -> Grade {
        let Record { policy, results, .. } = self.previous;
        let name =
            self.former_names.get(&evidence.submission).copied().unwrap_or(&evidence.submission);
        let shown = match results.get(name) {
            Some(result) => LastShown::Work(&result.evidence, policy),
            None if results.is_empty() => LastShown::NoRun,
            None => LastShown::Nothing,
        };
        let row = match shown {
            LastShown::Work(seen, _) => self.row(&evidence.submission, Some(seen)),
            LastShown::NoRun => self.row(&evidence.submission, Some(&evidence)),
            LastShown::Nothing => self.row(&evidence.submission, None),
        };
        let decisions = row.map(|row| {
            score::decide(&row, self.previous.last_decisions(name), shown, (&evidence, self.policy))
        });
        score::grade(evidence, self.policy, decisions)
    }

    /// The student's own row, after the replies for each group that their work was shown in.
    fn row(&self, submission: &str, seen: Option<&Evidence>) -> Option<MarksRow> {
        let mut row = self.rows.rows.get(submission).cloned();
        let Some(seen) = seen.filter(|_| !self.rows.of_groups.is_empty()) else { return row };
        // A changed row counts as renewed, which one that was written for other work must not.
        let is_stale = |it: &Decisions| !it.work.is_still(&Work::of(seen), None);
        if row.as_ref().is_some_and(MarksRow::is_about_work)
            && self.previous.last_decisions(submission).is_some_and(is_stale)
        {
            return row;
        }
        for (index, exercise) in seen.exercises.iter().enumerate() {
            let Some(group) = exercise.likeness.as_ref().and_then(|it| self.rows.of_groups.get(it))
            else {
                continue;
            };
            let replies = group
                .named_replies
                .iter()
                .map(|(reply, name)| (*reply, seen.qualified(index, name)));
            row.get_or_insert_default().named_replies.splice(..0, replies);
        }
        row
    }

    /// A sentence for each group's row that fits nobody.
    pub fn unused_groups(&self, grades: &[Grade]) -> Vec<String> {
        let exercises = grades.iter().flat_map(|grade| &grade.evidence.exercises);
        let is_used =
            |name: &&String| exercises.clone().any(|it| it.likeness.as_ref() == Some(name));
        let unused = self.rows.of_groups.keys().filter(|name| !is_used(name));
        unused.map(|name| format!("the row for {name} in the marks file has no effect, as no program is in that group")).collect()
    }

    /// None on a first run.
    pub fn changes(&self, grades: &[Grade]) -> Option<Vec<Change>> {
        let Record { policy, results, decisions, .. } = self.previous;
        let (mut changes, mut found) = (Vec::new(), HashSet::new());
        for grade in grades {
            let submission = &grade.evidence.submission;
            let name = self.former_names.get(submission).copied().unwrap_or(submission);
            found.insert(name);
            let before = results.get(name).map(|result| Before {
                result,
                decisions: decisions.get(name),
                policy,
            });
            changes.extend(Change::between(before, grade, self.policy));
        }
        let mut gone =
            Vec::from_iter(results.iter().filter(|(name, _)| !found.contains(name.as_str())));
        gone.sort_by(|(left, _), (right, _)| text::natural_order(left, right));
        changes.extend(gone.into_iter().map(|(_, result)| Change::gone(result)));
        (!results.is_empty()).then_some(changes)
    }
}
