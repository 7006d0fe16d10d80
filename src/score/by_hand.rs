//! What people give by hand: manual parts, items, and their replies to holds and flags.

use super::mark::Derivation;
use super::running_total::RunningTotal;
use crate::model::{
    Concern, ConcernReply, Disputed, Item, ManualMark, ManualPart, Points, Reply, Status,
};

impl<'a> Derivation<'a> {
    /// The student's items that count in this exercise and part.
    pub(super) fn items(
        &self,
        exercise: Option<usize>,
        part: Option<&'a str>,
    ) -> impl Iterator<Item = &'a Item> + use<'a> {
        let exercise = exercise.map(|index| self.evidence.exercise_name(index));
        let items = self.decisions.marking.items.iter().map(|applied| &applied.item);
        items.filter(move |it| it.exercise.as_deref() == exercise && it.part.as_deref() == part)
    }

    /// `status` is the exercise's.
    pub(super) fn manual_part(
        &mut self,
        index: usize,
        part: &'a ManualPart,
        status: Status,
    ) -> ManualMark {
        let (row, marking) = (&self.decisions.row, &self.decisions.marking);
        let name = self.evidence.qualified(index, &part.name);
        let has_program = matches!(status, Status::Graded | Status::BuildFailed);
        let given = marking.parts.get(&name);
        let start = if has_program { part.points.clone() } else { Points::zero() };
        let mut total = RunningTotal::new(given.cloned().unwrap_or(start));
        total.apply(self.items(Some(index), Some(&part.name)), &part.points);

        let exercise = self.evidence.exercise_name(index);
        let is_row_for_this_work = self.decisions.work.is_still(&self.work, Some(exercise));
        let in_row = row.parts.get(&name).filter(|_| is_row_for_this_work);
        if let Some(points) = in_row.filter(|points| **points != total.points) {
            if given.is_some() || !total.adjustments.is_empty() {
                self.hold(None, Concern::Disagreement(Disputed::MarksFile(Some(name))));
            }
            total = RunningTotal::new(points.clone());
        }
        if given.is_some_and(|points| *points > part.points) {
            self.flag(None, Concern::AboveMaximum(total.points.clone()));
        }
        let is_marked = in_row.or(given).is_some() || marking.is_finished || !has_program;
        let is_moot = row.set_mark().is_some() || marking.mark.is_some();
        let is_assumed = !is_marked
            && !is_moot
            && self.hold(Some(index), Concern::Unmarked(part.name.clone())).is_some();
        ManualMark {
            name: part.name.clone(),
            points: ((is_marked || is_assumed) && status.was_checked()).then_some(total.points),
            max_points: part.points.clone(),
            adjustments: total.adjustments,
        }
    }

    /// The mark that a person set, unless they set it before there was any work to see.
    pub(super) fn set_mark(&mut self) -> Option<Points> {
        let (row, seen) = (&self.decisions.row, &self.decisions.work);
        let mut in_row = row.set_mark();
        if row.is_about_work() && !seen.is_still(&self.work, None) {
            if in_row.take_if(|_| !seen.has_program()).is_some() {
                self.hold(None, Concern::WorkArrived);
            } else {
                self.flag(None, Concern::WorkChanged);
            }
        }
        let in_review = self.decisions.marking.mark.clone();
        if in_row.as_ref().zip(in_review.as_ref()).is_some_and(|(one, other)| one != other) {
            self.hold(None, Concern::Disagreement(Disputed::MarksFile(None)));
        }
        in_row.or(in_review)
    }

    /// A reply holds only for the concern and the work that its author saw.
    pub(super) fn replies(
        &self,
        exercise: Option<usize>,
        concern: &Concern,
    ) -> [Option<&'a ConcernReply>; 2] {
        let exercise = exercise.map(|index| self.evidence.exercise_name(index));
        [&self.decisions.replies, &self.decisions.marking.replies].map(|replies| {
            replies.iter().find(|it| {
                it.exercise.as_deref() == exercise
                    && it.concern.covers(concern)
                    && it.is_for(&self.work)
            })
        })
    }

    /// The weightiest of the replies in the marks file and in `review`. If they clash, that is a hold.
    pub(super) fn reply(&mut self, exercise: Option<usize>, concern: &Concern) -> Option<Reply> {
        let [in_row, in_review] = self.replies(exercise, concern).map(|it| Some(it?.reply));
        let name = exercise.map(|index| self.evidence.exercise_name(index));
        let of_group = name.and_then(|name| self.decisions.group_replies.get(name)).copied();
        let of_group = of_group.filter(|_| matches!(concern, Concern::Unclear(_)));
        let in_file = in_row.filter(|it| *it != Reply::Noted).or(of_group).or(in_row);
        if let Some((one, other)) = in_file.zip(in_review)
            && one.is_ruling()
            && other.is_ruling()
            && one != other
        {
            let disputed =
                concern.name().map(|it| crate::model::qualified(name.unwrap_or(""), &it));
            self.hold(None, Concern::Disagreement(Disputed::MarksFile(disputed)));
        }
        in_file.into_iter().chain(in_review).max_by_key(|it| (it.is_ruling(), *it != Reply::Noted))
    }
}
