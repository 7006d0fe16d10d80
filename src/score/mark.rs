//! The one function that makes a mark: the checks, then rules, lateness and a person's decisions.

use std::collections::HashMap;

use super::lateness::lateness;
use super::parts::mark_parts;
use super::running_total::RunningTotal;
use crate::model::{
    Action, AdjustmentCause, Concern, Decision, Decisions, Evidence, ExerciseEvidence,
    ExerciseMark, Fix, Grade, Lateness, Mark, Points, Policy, RaisedConcern, Reply, RuleOutcome,
    RuleResult, Stage, Status, Verdict, Work,
};

pub fn grade(evidence: Evidence, policy: &Policy, decisions: Option<Decisions>) -> Grade {
    let mark = mark(&evidence, policy, decisions.as_ref());
    Grade { evidence, decisions, mark, same_as: Vec::new() }
}

pub fn mark(evidence: &Evidence, policy: &Policy, decisions: Option<&Decisions>) -> Mark {
    let undecided = Decisions::default();
    let derivation = |accepts_all| Derivation {
        evidence,
        policy,
        decisions: decisions.unwrap_or(&undecided),
        work: Work::of(evidence),
        accepts_all,
        concerns: Vec::new(),
    };
    let mut mark = derivation(false).mark();
    mark.if_accepted = (mark.status == Status::Held).then(|| derivation(true).mark().points);
    mark
}

pub(super) struct Derivation<'a> {
    pub evidence: &'a Evidence,
    policy: &'a Policy,
    pub decisions: &'a Decisions,
    pub work: Work,
    /// Works out what `accept` would give.
    accepts_all: bool,
    concerns: Vec<RaisedConcern>,
}

/// Of a rule that is not met.
enum RuleEffect {
    None,
    /// For this student alone.
    Waived,
    CostsPoints,
}

impl Derivation<'_> {
    fn mark(mut self) -> Mark {
        let (evidence, row) = (self.evidence, &self.decisions.row);
        let exercises = Vec::from_iter((0..evidence.exercises.len()).map(|it| self.exercise(it)));
        let max_points: Points = exercises.iter().map(|it| it.max_points.clone()).sum();
        let mut total = RunningTotal::new(exercises.iter().map(|it| it.points.clone()).sum());
        let mut status = combined_status(&evidence.exercises);
        self.flag_the_hand_in();
        if status.was_checked() {
            total.apply(self.items(None, None), &max_points);
        }
        for concern in &self.decisions.marking.holds {
            self.hold(None, concern.clone());
        }

        let lateness = lateness(&evidence.receipt, self.policy, row.extension.as_ref());
        let has_points =
            row.overriding.is_some() || row.deduction.is_some() || !row.parts.is_empty();
        // Work that does not build may still have points that a person gave.
        let has_earned = status == Status::Graded || (status.has_mark() && !total.points.is_zero());
        if has_points && self.decisions.max_points.as_ref().is_some_and(|it| *it != max_points) {
            self.flag(None, Concern::MaximumChanged);
        }
        if let Some(points) = self.set_mark() {
            if points > max_points {
                self.flag(None, Concern::AboveMaximum(points.clone()));
            }
            total.set(points.clone(), AdjustmentCause::MarkSet(points));
            status = Status::Graded;
        } else if has_earned && !self.policy.late_penalty.is_zero() {
            self.penalise(lateness, &max_points, &mut total);
        }
        if let Some(points) = row.deduction.as_ref().filter(|points| !points.is_zero()) {
            total.deduct(points, AdjustmentCause::Deduction(points.clone()));
        }
        if row.decision == Some(Decision::Hold) {
            self.hold(None, Concern::HeldByInstructor);
        }
        Mark {
            status: held_or(status, &self.concerns),
            points: total.points,
            max_points,
            if_accepted: None,
            exercises,
            adjustments: total.adjustments,
            lateness,
            concerns: self.concerns,
        }
    }

    fn exercise(&mut self, index: usize) -> ExerciseMark {
        let (exercise, first_concern) = (&self.evidence.exercises[index], self.concerns.len());
        let status = judged_status(exercise);
        for guess in &exercise.guesses {
            self.flag(Some(index), Concern::Guess(guess.clone()));
        }
        for cause in &exercise.outside_causes {
            self.flag(Some(index), Concern::OutsideCause(cause.clone()));
        }
        if matches!(exercise.stage, Stage::Typed { .. }) {
            self.hold(Some(index), Concern::Typed);
        }
        let parts = mark_parts(&exercise.parts, &|_| None);
        let manual_parts = Vec::from_iter(
            exercise.manual_parts.iter().map(|it| self.manual_part(index, it, status)),
        );
        let by_hand: Points = manual_parts.iter().filter_map(|part| part.points.clone()).sum();
        let maxima = parts.iter().map(|part| &part.max_points);
        let max_points = maxima.chain(manual_parts.iter().map(|it| &it.max_points)).cloned().sum();
        let mut total =
            RunningTotal::new(&by_hand + &parts.iter().map(|part| part.points.clone()).sum());
        let (mut waived, in_force): (Vec<_>, Vec<_>) = exercise
            .rules
            .iter()
            .partition(|rule| self.policy.waives(&exercise.problem, &rule.name));
        if status == Status::Graded {
            self.read_unclear(index, &by_hand, &mut total);
        }
        let credited = self.decisions.marking.fixes.get(self.evidence.exercise_name(index));
        if let Some(Fix { deduction, .. }) =
            exercise.fix.as_ref().filter(|it| credited == Some(&it.causes.len()))
        {
            let full: Points = parts.iter().map(|part| part.max_points.clone()).sum();
            let points = (&by_hand + &(&full - deduction)).max(total.points.clone());
            total.set(points, AdjustmentCause::FixCredited(deduction.clone()));
        }
        if status.was_checked() {
            total.apply(self.items(Some(index), None), &max_points);
        }
        // What a person gives to work that does not build is subject to the rules too.
        let can_earn = !manual_parts.is_empty() || !total.points.is_zero();
        if status == Status::Graded || (status == Status::BuildFailed && can_earn) {
            for rule in in_force.into_iter().filter(|rule| rule.outcome != RuleOutcome::Met) {
                match self.weigh_rule(index, rule) {
                    RuleEffect::None => {}
                    RuleEffect::Waived => waived.push(rule),
                    RuleEffect::CostsPoints => total.charge(rule),
                }
            }
        }
        ExerciseMark {
            status: held_or(status, &self.concerns[first_concern..]),
            max_points,
            judged_status: status,
            parts,
            manual_parts,
            points_if_unclear_accepted: (!exercise.unclear.is_empty()).then(|| {
                let parts = mark_parts(&exercise.parts, &|_| Some(Reply::Accepted));
                parts.into_iter().map(|part| part.points).sum()
            }),
            adjustments: total.adjustments,
            points: total.points,
            waived_rules: waived.into_iter().map(|rule| rule.name.clone()).collect(),
        }
    }

    fn read_unclear(&mut self, index: usize, by_hand: &Points, total: &mut RunningTotal) {
        let exercise = &self.evidence.exercises[index];
        let mut replies = HashMap::new();
        for case in &exercise.unclear {
            let reply = self.hold(Some(index), Concern::Unclear(case.clone()));
            replies.extend(reply.filter(|it| *it != Reply::Superseded).map(|it| (&*case.name, it)));
        }
        if replies.is_empty() {
            return;
        }
        let parts = mark_parts(&exercise.parts, &|case| replies.get(case).copied());
        let points = by_hand + &parts.into_iter().map(|part| part.points).sum();
        if points != total.points {
            total.set(points, AdjustmentCause::UnclearRead);
        }
    }

    fn weigh_rule(&mut self, index: usize, rule: &RuleResult) -> RuleEffect {
        let concern = Concern::Rule { name: rule.name.clone(), outcome: rule.outcome };
        let is_costly = matches!(rule.action, Action::Deduct(_) | Action::Zero);
        // Nobody loses points on a guess, so an undetermined rule waits for a person too.
        if rule.action == Action::Hold || (is_costly && rule.outcome == RuleOutcome::Undetermined) {
            return match self.hold(Some(index), concern) {
                Some(Reply::Rejected) => RuleEffect::CostsPoints,
                _ => RuleEffect::None,
            };
        }
        // The problem has decided this one, so only the rule's own name overrules it.
        let replies = self.replies(Some(index), &concern).into_iter().flatten();
        let by_name = replies.filter(|it| it.is_by_name).map(|it| it.reply).next();
        self.flag(Some(index), concern);
        match (by_name, is_costly) {
            (Some(Reply::Accepted), true) => RuleEffect::Waived,
            (Some(Reply::Rejected), _) | (_, true) => RuleEffect::CostsPoints,
            (_, false) => RuleEffect::None,
        }
    }

    fn flag_the_hand_in(&mut self) {
        let Evidence { receipt, unplaced, guesses, .. } = self.evidence;
        let unplaced = unplaced.iter().filter(|_| !self.policy.waives("", Concern::UNPLACED));
        let mut concerns = Vec::from_iter(unplaced.cloned().map(Concern::Unplaced));
        concerns.extend(guesses.iter().cloned().map(Concern::Guess));
        concerns.extend(receipt.is_draft.then_some(Concern::Draft));
        if receipt.has_unread_time && self.policy.due.is_some() {
            concerns.push(Concern::UnreadTime);
        }
        concerns.into_iter().for_each(|concern| self.flag(None, concern));
    }

    fn penalise(&mut self, lateness: Lateness, max_points: &Points, total: &mut RunningTotal) {
        match lateness {
            Lateness::OnTime => {}
            Lateness::Unmeasured => self.flag(None, Concern::LateByUnknownTime),
            Lateness::Days(days) => {
                let share = &(&self.policy.late_penalty * &Points::from(days)) / &Points::from(100);
                let points = &share.min(Points::from(1)) * max_points;
                total.deduct(&points, AdjustmentCause::Late { days, points: points.clone() });
            }
        }
    }

    pub(super) fn flag(&mut self, exercise: Option<usize>, concern: Concern) {
        let reply = self.reply(exercise, &concern);
        self.concerns.push(RaisedConcern { exercise, concern, is_hold: false, reply });
    }

    pub(super) fn hold(&mut self, exercise: Option<usize>, concern: Concern) -> Option<Reply> {
        let reply = self.reply(exercise, &concern).filter(|it| *it != Reply::Noted);
        let reply = reply.or(self.accepts_all.then_some(Reply::Accepted));
        self.concerns.push(RaisedConcern { exercise, concern, is_hold: true, reply });
        reply
    }
}

fn judged_status(exercise: &ExerciseEvidence) -> Status {
    let has_error = exercise.cases.iter().any(|case| case.verdict == Verdict::GraderError);
    match exercise.stage {
        Stage::Missing => Status::Missing,
        Stage::Rejected { .. } | Stage::Typed { .. } => Status::Rejected,
        Stage::BuildFailed { .. } | Stage::BuildStopped { .. } => Status::BuildFailed,
        Stage::Aborted { .. } => Status::Incomplete,
        Stage::Ran if has_error => Status::Incomplete,
        Stage::Ran => Status::Graded,
    }
}

/// One failure of ours leaves the total unknown. Otherwise the exercise that got furthest decides.
fn combined_status(exercises: &[ExerciseEvidence]) -> Status {
    let has = |status: &Status| exercises.iter().any(|it| judged_status(it) == *status);
    let ranked = [Status::Incomplete, Status::Graded, Status::BuildFailed, Status::Rejected];
    ranked.into_iter().find(has).unwrap_or(Status::Missing)
}

fn held_or(status: Status, concerns: &[RaisedConcern]) -> Status {
    let is_held = concerns.iter().any(|raised| raised.is_hold && raised.reply.is_none());
    if is_held && status.has_mark() { Status::Held } else { status }
}
