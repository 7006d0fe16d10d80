//! The status and the mark: what the checks gave, then rules, lateness and a person's judgement.

use super::lateness::{Lateness, lateness};
use crate::model::{
    Action, Decision, Grade, Judgement, Points, Policy, RuleOutcome, RuleResult, Score, Status,
};
use crate::text;

/// As much of a submission's hash as the marks file holds.
const SHORT_HASH: usize = 12;

/// Works from `grade.checked`, so it can be done again with another judgement.
pub fn settle(grade: &mut Grade, policy: &Policy) {
    let mut mark = Mark {
        status: grade.checked.status,
        points: grade.checked.points.clone(),
        review: grade.checked.doubts.clone(),
        ..Mark::default()
    };
    let decision = grade.judgement.as_ref().and_then(|judgement| judgement.decision);
    if let (Some(Decision::Accept), Some(points)) = (decision, &grade.checked.points_if_accepted) {
        mark.adjustments.push(format!(
            "unclear output read as right: {} more",
            (points - &mark.points).round()
        ));
        mark.points = points.clone();
    }
    for rule in &mut grade.rules {
        rule.waived = policy.waived.contains(&rule.name);
    }
    if mark.status == Status::Graded {
        if let Some(first) = grade.checked.unclear.first() {
            let cases = text::count(grade.checked.unclear.len(), "case");
            mark.hold(format!("the output can be read two ways in {cases}, such as {first}"));
        }
        grade
            .rules
            .iter()
            .filter(|rule| rule.needs_attention())
            .for_each(|rule| mark.apply_rule(rule));
    }
    mark.apply_lateness(grade, policy);
    if let Some(judgement) = &grade.judgement {
        mark.apply_judgement(judgement, grade);
    }
    mark.write_to(grade);
}

/// The mark that held work gets if a person changes nothing but the hold.
pub fn if_accepted(grade: &Grade) -> Option<Score> {
    let accepted = Judgement { decision: Some(Decision::Accept), ..Judgement::default() };
    let mut grade = Grade { judgement: Some(accepted), ..grade.clone() };
    grade.checked.points_if_accepted = None;
    settle(&mut grade, &Policy::default());
    grade.score
}

#[derive(Default)]
struct Mark {
    status: Status,
    points: Points,
    holds: Vec<String>,
    adjustments: Vec<String>,
    flags: Vec<String>,
    review: Vec<String>,
}

impl Mark {
    fn hold(&mut self, reason: String) {
        self.review.push(reason.clone());
        self.holds.push(reason);
    }

    fn flag(&mut self, reason: String) {
        self.review.push(reason.clone());
        self.flags.push(reason);
    }

    fn deduct(&mut self, points: &Points, reason: &str) {
        self.points = (&self.points - points).max(Points::zero());
        self.adjustments.push(format!("{reason}: {} off", points.round()));
    }

    fn apply_rule(&mut self, rule: &RuleResult) {
        let reason = format!("rule {} {}", rule.name, rule.outcome.name());
        match (&rule.action, rule.outcome) {
            (Action::Flag, _) => self.flag(reason),
            // Nobody loses points on a guess.
            (Action::Hold, _) | (_, RuleOutcome::Undetermined) => self.hold(reason),
            (Action::Deduct(points), _) => {
                self.deduct(points, &reason);
                self.review.push(reason);
            }
            (Action::Zero, _) => {
                self.points = Points::zero();
                self.adjustments.push(format!("{reason}: no points"));
                self.review.push(reason);
            }
        }
    }

    fn apply_lateness(&mut self, grade: &Grade, policy: &Policy) {
        let is_penalised = !policy.late_penalty.is_zero() && self.status == Status::Graded;
        match lateness(grade, policy) {
            Lateness::OnTime => {}
            Lateness::Unmeasured if is_penalised => {
                self.flag("late by an unknown time, so no penalty was taken".to_owned());
            }
            Lateness::Unmeasured => self.flags.push("late".to_owned()),
            Lateness::Days(days) => {
                let reason = format!("{} late", text::count(days as usize, "day"));
                if is_penalised {
                    let share = &(&policy.late_penalty * &Points::from(days)) / &Points::from(100);
                    self.deduct(
                        &(&share.min(Points::from(1)) * &grade.checked.max_points),
                        &reason,
                    );
                } else {
                    self.flags.push(reason);
                }
            }
        }
    }

    fn apply_judgement(&mut self, judgement: &Judgement, grade: &Grade) {
        if judgement.is_stale(grade.provenance.submission_hash.as_deref()) {
            if judgement.hand_in.as_deref() == Some(Judgement::NO_HAND_IN)
                && (judgement.decision == Some(Decision::Zero) || judgement.overriding.is_some())
            {
                // A mark given for handing in nothing says nothing about work that has come since.
                return self.hold(
                    "the submission has changed since it was marked with nothing to grade"
                        .to_owned(),
                );
            }
            self.flag(
                "the submission has changed since its row in the marks file was written".to_owned(),
            );
        }
        let replacement = match (&judgement.overriding, judgement.decision) {
            (Some(points), _) => Some(points.clone()),
            (None, Some(Decision::Zero)) => Some(Points::zero()),
            _ => None,
        };
        if replacement.is_some() || judgement.decision == Some(Decision::Accept) {
            self.review.retain(|reason| !self.holds.contains(reason));
            if !std::mem::take(&mut self.holds).is_empty() && replacement.is_none() {
                self.adjustments.push("accepted by the instructor".to_owned());
            }
        }
        if let Some(points) = replacement {
            if points > grade.checked.max_points {
                self.flag("the mark set by the instructor is above the maximum".to_owned());
            }
            self.adjustments = vec![format!("mark set to {} by the instructor", points.round())];
            (self.status, self.points) = (Status::Graded, points);
        }
        if let Some(points) = judgement.deduction.as_ref().filter(|points| !points.is_zero()) {
            self.deduct(points, "the instructor's deduction");
        }
        if judgement.decision == Some(Decision::Hold) {
            self.hold("held by the instructor".to_owned());
        }
    }

    fn write_to(mut self, grade: &mut Grade) {
        let max = &grade.checked.max_points;
        if self.status == Status::Incomplete {
            self.review.push(grade.checked.reason.clone());
        } else if !self.holds.is_empty() && self.status != Status::Missing {
            self.status = Status::Held;
        }
        let has_mark = !matches!(self.status, Status::Held | Status::Incomplete | Status::Missing);
        grade.status = self.status;
        grade.provisional_score = grade.checked.points.round_below(max);
        grade.max_score = max.round();
        grade.score = has_mark.then(|| self.points.round_below(max));
        grade.exact_score = has_mark.then_some(self.points);
        let reason = Some(grade.checked.reason.clone()).filter(|reason| !reason.is_empty());
        let reasons =
            self.holds.into_iter().chain(reason).chain(self.adjustments.clone()).chain(self.flags);
        grade.note = reasons.collect::<Vec<_>>().join("; ");
        (grade.adjustments, grade.review) = (self.adjustments, self.review);
    }
}

/// A row of the marks file, tied to the hand-in that its author had before them.
///
/// That is the hand-in of the previous results at the time the row was last edited, so editing a
/// row confirms it for the hand-in that is there now.
pub fn bind_judgement(
    row: &Judgement,
    grade: &Grade,
    previous: Option<&Grade>,
) -> Option<Judgement> {
    let content = |judgement: &Judgement| Judgement { hand_in: None, ..judgement.clone() };
    if content(row) == Judgement::default() {
        return None;
    }
    // Work that arrives after a missing student was judged is a change too.
    let short = |grade: &Grade| {
        let hash = grade.provenance.submission_hash.as_deref().unwrap_or(Judgement::NO_HAND_IN);
        Some(hash.chars().take(SHORT_HASH).collect())
    };
    let hand_in = match previous {
        _ if row.hand_in.is_some()
            && !row.is_stale(grade.provenance.submission_hash.as_deref()) =>
        {
            short(grade)
        }
        Some(Grade { judgement: Some(earlier), .. }) if content(earlier) == content(row) => {
            earlier.hand_in.clone()
        }
        Some(previous) => short(previous),
        None => row.hand_in.clone().or_else(|| short(grade)),
    };
    Some(Judgement { hand_in, ..row.clone() })
}
