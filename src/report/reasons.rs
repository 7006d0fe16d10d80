//! The reasons for a mark, in the few words that an instructor reads in a table.

use super::words::gather;
use crate::model::{
    Adjustment, AdjustmentCause, Concern, Disputed, ExerciseEvidence, Grade, Lateness,
    RaisedConcern, Reply, Stage, Status, Verdict, count_passed,
};
use crate::text::{count, printable};

/// A whole hand-in, or one exercise of it.
#[derive(Clone, Copy)]
pub struct Reasons<'a> {
    grade: &'a Grade,
    exercise: Option<usize>,
}

impl<'a> Reasons<'a> {
    pub fn of(grade: &'a Grade) -> Self {
        Self { grade, exercise: None }
    }

    /// A lone problem is the whole hand-in.
    pub fn of_exercise(grade: &'a Grade, exercise: usize) -> Self {
        Self { grade, exercise: grade.evidence.assignment.as_ref().map(|_| exercise) }
    }

    /// The short reason for the status and the mark. It holds no data of any case.
    pub fn note(self) -> String {
        self.note_with(outcome)
    }

    /// The same for a student, who does not know the verdicts' names.
    pub fn plain_note(self) -> String {
        self.note_with(|exercise| outcome_with(exercise, super::words::verdict_in_a_sentence))
    }

    fn note_with(self, outcome: fn(&ExerciseEvidence) -> String) -> String {
        let is_own = |it: &RaisedConcern| self.exercise.is_none() || it.exercise.is_some();
        let mut pieces = self.describe(|it| it.is_hold && is_own(it));
        pieces.extend(self.each_exercise(|_| true, outcome));
        pieces.extend(self.adjustments());
        pieces.extend(self.unpenalised_lateness().filter(|_| self.exercise.is_none()));
        pieces.extend(self.describe(|it| !it.is_hold && is_own(it) && !self.is_told_elsewhere(it)));
        pieces.join("; ")
    }

    /// Why a person should still look.
    pub fn review(self) -> Vec<String> {
        let mut reasons = self.describe(|_| true);
        reasons.extend(self.each_exercise(|status| status == Status::Incomplete, outcome));
        reasons
    }

    /// What was added, taken off or put in place of what the checks gave.
    pub fn adjustments(self) -> Vec<String> {
        let mark = &self.grade.mark;
        let of_whole = if self.exercise.is_none() { &mark.adjustments[..] } else { &[] };
        let is_set = of_whole.iter().any(|it| matches!(it.cause, AdjustmentCause::MarkSet(_)));
        let mut said = Vec::new();
        for index in self.exercises().filter(|_| !is_set) {
            let exercise = &mark.exercises[index];
            let in_parts = exercise.manual_parts.iter().flat_map(|part| &part.adjustments);
            let adjustments = in_parts.chain(&exercise.adjustments);
            said.extend(adjustments.map(|it| self.prefixed(Some(index), adjustment(it))));
        }
        said.extend(of_whole.iter().map(adjustment));
        let accepted = self.concerns().filter(|it| it.is_hold && it.reply == Some(Reply::Accepted));
        let accepted = Vec::from_iter(accepted.filter_map(|it| self.name(it)));
        if !is_set && !accepted.is_empty() {
            said.push(format!("accepted by the instructor: {}", crate::text::some_of(&accepted)));
        }
        said
    }

    /// Open and answered alike. Those about the whole hand-in concern each exercise too.
    pub fn concerns(self) -> impl Iterator<Item = &'a RaisedConcern> {
        let concerns = self.grade.mark.concerns.iter();
        concerns.filter(move |it| {
            self.exercise.is_none() || it.exercise.is_none_or(|_| it.exercise == self.exercise)
        })
    }

    /// What a decision in the marks file calls a concern.
    pub fn name(self, raised: &RaisedConcern) -> Option<String> {
        let name = raised.concern.name()?;
        Some(raised.exercise.map_or(name.clone(), |it| self.grade.evidence.qualified(it, &name)))
    }

    pub fn sentence(self, raised: &RaisedConcern) -> String {
        self.prefixed(raised.exercise, concern(&raised.concern))
    }

    /// The open concerns, with one sentence for all unclear outputs and one for all unplaced files.
    fn describe(self, is_wanted: impl Fn(&RaisedConcern) -> bool) -> Vec<String> {
        let open = self.concerns().filter(|it| it.reply.is_none() && is_wanted(it)).enumerate();
        let alike = gather(open, |(index, it)| match it.concern {
            Concern::Unclear(_) | Concern::Unplaced(_) => (it.exercise, it.concern.kind(), 0),
            _ => (None, "", *index),
        });
        let sentence = |alike: Vec<(usize, &RaisedConcern)>| {
            let (first, number) = (alike[0].1, alike.len());
            let files = alike.iter().filter_map(|(_, it)| match &it.concern {
                Concern::Unplaced(file) => Some(file.as_str()),
                _ => None,
            });
            let text = match &first.concern {
                Concern::Unclear(case) => {
                    format!(
                        "the output can be read two ways in {}, such as {}",
                        count(number, "case"),
                        case.name
                    )
                }
                Concern::Unplaced(_) if number > 1 => {
                    format!("{} fit no exercise", crate::text::some_of(&Vec::from_iter(files)))
                }
                other => concern(other),
            };
            self.prefixed(first.exercise, text)
        };
        alike.into_iter().map(sentence).collect()
    }

    /// A guess is told with the repairs, and a rule that cost points with the adjustments.
    fn is_told_elsewhere(self, raised: &RaisedConcern) -> bool {
        let (Concern::Rule { name, .. }, Some(index)) = (&raised.concern, raised.exercise) else {
            return matches!(raised.concern, Concern::Guess(_));
        };
        self.grade.mark.exercises[index].adjustments.iter().any(|it| {
            matches!(&it.cause, AdjustmentCause::RuleDeduction { rule, .. } | AdjustmentCause::RuleZero { rule } if rule == name)
        })
    }

    fn unpenalised_lateness(self) -> Option<String> {
        let mark = &self.grade.mark;
        let is_told =
            mark.adjustments.iter().any(|it| matches!(it.cause, AdjustmentCause::Late { .. }))
                || mark.open_concerns().any(|it| it.concern == Concern::LateByUnknownTime);
        match mark.lateness {
            _ if is_told => None,
            Lateness::OnTime => None,
            Lateness::Days(days) => Some(days_late(days)),
            Lateness::Unmeasured => Some("late".to_owned()),
        }
    }

    /// What is the same for every exercise is said once.
    fn each_exercise(
        self,
        is_wanted: fn(Status) -> bool,
        say: fn(&ExerciseEvidence) -> String,
    ) -> Vec<String> {
        let wanted =
            self.exercises().filter(|&it| is_wanted(self.grade.mark.exercises[it].judged_status));
        let said = wanted.map(|index| (index, say(&self.grade.evidence.exercises[index])));
        let said = Vec::from_iter(said.filter(|(_, text)| !text.is_empty()));
        match &said[..] {
            [(_, first), others @ ..]
                if said.len() == self.exercises().len()
                    && others.iter().all(|(_, it)| it == first)
                    && !others.is_empty() =>
            {
                vec![first.clone()]
            }
            _ => said.into_iter().map(|(index, text)| self.prefixed(Some(index), text)).collect(),
        }
    }

    fn exercises(self) -> std::ops::Range<usize> {
        self.exercise.map_or(0..self.grade.evidence.exercises.len(), |only| only..only + 1)
    }

    fn prefixed(self, exercise: Option<usize>, text: String) -> String {
        match exercise
            .filter(|_| self.exercise.is_none())
            .map(|it| self.grade.evidence.exercise_name(it))
        {
            None | Some("") => text,
            Some(name) => format!("{}: {text}", printable(name)),
        }
    }
}

/// How judging ended. Empty where every case passed.
pub fn outcome(exercise: &ExerciseEvidence) -> String {
    outcome_with(exercise, |verdict| verdict.name().to_owned())
}

fn outcome_with(exercise: &ExerciseEvidence, name: fn(Verdict) -> String) -> String {
    let cases = &exercise.cases;
    let with = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
    match &exercise.stage {
        Stage::Missing => "nothing was handed in".to_owned(),
        Stage::Rejected { cause, .. } | Stage::Aborted { cause, .. } => cause.clone(),
        Stage::Typed { .. } => "no program was uploaded".to_owned(),
        Stage::BuildFailed { .. } => "does not compile".to_owned(),
        Stage::BuildStopped { limit, .. } => format!("the build went over its limit of {limit}"),
        Stage::Ran if with(Verdict::GraderError) > 0 => {
            format!("{} could not be judged", count(with(Verdict::GraderError), "case"))
        }
        Stage::Ran if count_passed(cases) == cases.len() => String::new(),
        Stage::Ran => {
            let verdicts =
                std::collections::BTreeSet::from_iter(cases.iter().map(|case| case.verdict));
            let others = verdicts.into_iter().filter(|verdict| *verdict != Verdict::Passed);
            let counts = Vec::from_iter(others.map(|it| format!("{} {}", with(it), name(it))));
            format!(
                "{} of {} passed ({})",
                count_passed(cases),
                count(cases.len(), "case"),
                counts.join(", ")
            )
        }
    }
}

fn concern(concern: &Concern) -> String {
    match concern {
        Concern::Unclear(case) => format!("the output of {} can be read two ways", case.name),
        Concern::Rule { name, outcome } => format!("rule {name} {}", outcome.name()),
        Concern::Typed => "text or a link was typed in place of a file".to_owned(),
        Concern::Guess(text) | Concern::OutsideCause(text) => text.clone(),
        Concern::Unplaced(file) => format!("{file} fits no exercise"),
        Concern::Draft => "it is a draft, and was never submitted".to_owned(),
        Concern::LateByUnknownTime => "late by an unknown time, so no penalty was taken".to_owned(),
        Concern::UnreadTime => {
            "its time or its deadline could not be read, so no penalty was taken".to_owned()
        }
        Concern::AboveMaximum(_) => {
            "the mark set by the instructor is above the maximum".to_owned()
        }
        Concern::WorkChanged => {
            "the submission has changed since its row in the marks file was written".to_owned()
        }
        Concern::WorkArrived => {
            "the submission has changed since it was marked with nothing to grade".to_owned()
        }
        Concern::MaximumChanged => {
            "the maximum has changed since its row in the marks file was written".to_owned()
        }
        Concern::HeldByInstructor => "held by the instructor".to_owned(),
        Concern::Unmarked(part) => format!("the part {part} has yet to be marked"),
        Concern::Disagreement(Disputed::Assessment) => {
            "two markers gave it different points".to_owned()
        }
        Concern::Disagreement(Disputed::Reply(name)) => {
            format!("two markers disagree about {name}")
        }
        Concern::Disagreement(Disputed::Item(text)) => {
            format!("there are two versions of the item “{text}”")
        }
        Concern::Disagreement(Disputed::MarksFile(name)) => format!(
            "the marks file and review disagree about {}",
            name.as_deref().unwrap_or("the mark")
        ),
        Concern::Rescaled => {
            "the maximum has changed since it was given points in review".to_owned()
        }
        Concern::MarkedEarlier => "it was marked in review for an earlier version".to_owned(),
        Concern::FixGone => {
            "its fixed program was credited, and that fix no longer holds".to_owned()
        }
        Concern::Unknown(name) => format!("it was marked with “{name}”, which the rubric lacks"),
    }
}

fn adjustment(Adjustment { cause, change }: &Adjustment) -> String {
    match cause {
        AdjustmentCause::UnclearRead if *change < crate::model::Points::zero() => {
            format!("unclear output read as wrong: {} off", -change.round().to_f64())
        }
        AdjustmentCause::UnclearRead => {
            format!("unclear output read as right: {} more", change.round())
        }
        AdjustmentCause::RuleDeduction { rule, points } => {
            format!("rule {rule} broken: {} off", points.round())
        }
        AdjustmentCause::RuleZero { rule } => format!("rule {rule} broken: no points"),
        AdjustmentCause::Late { days, points } => {
            format!("{}: {} off", days_late(*days), points.round())
        }
        AdjustmentCause::Item { text, points } => match points.round().to_f64() {
            points if points < 0.0 => format!("{text}: {} more", -points),
            points => format!("{text}: {points} off"),
        },
        AdjustmentCause::FixCredited(points) => {
            format!("credited as if fixed, less {}: {} more", points.round(), change.round())
        }
        AdjustmentCause::Ceiling => "credit stops at full marks".to_owned(),
        AdjustmentCause::MarkSet(points) => {
            format!("mark set to {} by the instructor", points.round())
        }
        AdjustmentCause::Deduction(points) => {
            format!("the instructor's deduction: {} off", points.round())
        }
    }
}

pub(super) fn days_late(days: i64) -> String {
    format!("{} late", count(days as usize, "day"))
}
