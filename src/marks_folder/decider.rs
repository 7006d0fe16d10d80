//! Gives each student's evidence its decisions, and so its mark. Nothing here does I/O.

use std::collections::{HashMap, HashSet};

use super::groups::Groups;
use super::record::Record;
use crate::markers::{Ledger, RubricItem};
use crate::model::{ClassMember, Decisions, Evidence, Grade, Mark, Marking, Policy, Rubric, Work};
use crate::report::changes::{Before, Change};
use crate::score::{self, LastShown};
use crate::sheets::{MarksFile, Owner, RowsByOwner};
use crate::text;

pub struct Decider<'a> {
    previous: &'a Record,
    policy: &'a Policy,
    pub rows: RowsByOwner,
    pub groups: Groups,
    pub ledger: Ledger,
    items: Vec<RubricItem>,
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
        let rows = file.by_owner(&owners);
        Self {
            previous,
            policy,
            groups: previous.groups.next(&rows.of_groups, previous.results.values()),
            rows,
            ledger: Ledger::default(),
            items: Vec::new(),
            former_names: class.iter().filter_map(former_name).collect(),
        }
    }

    pub fn with_markers(self, ledger: Ledger, rubric: &Rubric) -> Self {
        Self { items: ledger.items(rubric), ledger, ..self }
    }

    pub fn grade(&self, evidence: Evidence) -> Grade {
        let marking = self.ledger.student(&evidence).marking(&self.items);
        let decisions = self.decisions(&evidence, marking);
        score::grade(evidence, self.policy, decisions)
    }

    /// To compare attempts by. Items are left out, or the one that nobody has read would win.
    pub fn mark_of_attempt(&self, evidence: &Evidence) -> Mark {
        let Marking { replies, .. } = self.ledger.student(evidence).marking(&self.items);
        let marking = Marking { replies, is_finished: true, ..Marking::default() };
        let mut decisions = self.decisions(evidence, marking);
        decisions.iter_mut().for_each(|it| it.row.parts.clear());
        score::mark(evidence, self.policy, decisions.as_ref())
    }

    pub fn decisions(&self, evidence: &Evidence, marking: Marking) -> Option<Decisions> {
        let Record { policy, results, .. } = self.previous;
        let name =
            self.former_names.get(&evidence.submission).copied().unwrap_or(&evidence.submission);
        let shown = match results.get(name) {
            Some(result) => LastShown::Work(&result.evidence, policy),
            None if results.is_empty() => LastShown::NoRun,
            None => LastShown::Nothing,
        };
        let row = self.rows.rows.get(&evidence.submission);
        let decisions = row.map(|row| {
            score::decide(row, self.previous.last_decisions(name), shown, (evidence, self.policy))
        });
        let group_replies = self.groups.replies(name, evidence);
        if decisions.is_none() && group_replies.is_empty() && marking.is_empty() {
            return None;
        }
        let decisions = decisions.unwrap_or_else(|| Decisions::without_row(evidence));
        Some(Decisions { group_replies, marking, ..decisions })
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
