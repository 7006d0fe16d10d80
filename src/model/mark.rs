//! A mark with its reasons. It is always derived, by `score::mark`, and never edited.

use serde::{Deserialize, Serialize};

use super::{Concern, Decisions, Evidence, ExerciseEvidence, Marking, Points, Reply, Score};

/// One student's evidence and decisions, with the mark that follows from them.
#[derive(Clone, Debug)]
pub struct Grade {
    pub evidence: Evidence,
    pub decisions: Option<Decisions>,
    pub mark: Mark,
    /// The other submissions that are the same program, each with the index of the exercise.
    pub same_as: Vec<(usize, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub status: Status,
    /// The exercises' points plus the adjustments. An open hold neither adds nor takes any.
    pub points: Points,
    pub max_points: Points,
    /// Where the work is held: the points if every open hold were accepted.
    pub if_accepted: Option<Points>,
    /// One for each exercise of the evidence.
    pub exercises: Vec<ExerciseMark>,
    /// Those that concern the whole hand-in, in the order in which they apply.
    pub adjustments: Vec<Adjustment>,
    pub lateness: Lateness,
    pub concerns: Vec<RaisedConcern>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExerciseMark {
    pub status: Status,
    /// What judging alone gave, before any hold.
    pub judged_status: Status,
    /// What the checks gave.
    pub parts: Vec<PartMark>,
    pub manual_parts: Vec<ManualMark>,
    /// What the checks give with every unclear output read as right, where there is any.
    pub points_if_unclear_accepted: Option<Points>,
    pub adjustments: Vec<Adjustment>,
    /// The parts, the manual ones too, plus the adjustments.
    pub points: Points,
    pub max_points: Points,
    pub waived_rules: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartMark {
    pub name: String,
    pub points: Points,
    pub max_points: Points,
    /// Why it earns less than its passed cases' share.
    pub forfeit: Option<Forfeit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ManualMark {
    pub name: String,
    /// None until a person has marked it.
    pub points: Option<Points>,
    pub max_points: Points,
    /// Its items, which are already counted in the points.
    pub adjustments: Vec<Adjustment>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Forfeit {
    /// It passed only cases that a stub would pass.
    OnlyGiveaways,
    /// The part of this name lacks full marks.
    Requires(String),
    AllOrNothing,
    AfterFirstFailure,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Adjustment {
    pub cause: AdjustmentCause,
    /// What it really added or took, since a mark stops at 0.
    pub change: Points,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AdjustmentCause {
    /// A person replied to unclear outputs.
    UnclearRead,
    /// A person let the fixed program count, less these points.
    FixCredited(Points),
    RuleDeduction {
        rule: String,
        points: Points,
    },
    RuleZero {
        rule: String,
    },
    Late {
        days: i64,
        points: Points,
    },
    /// An item of the rubric, with what it takes off in full.
    Item {
        text: String,
        points: Points,
    },
    /// Items gave more credit than there was room for.
    Ceiling,
    MarkSet(Points),
    Deduction(Points),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lateness {
    OnTime,
    /// Days begun since the student's deadline.
    Days(i64),
    /// The LMS says late, but there is no time or no deadline to count from.
    Unmeasured,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RaisedConcern {
    /// An index into the exercises; none where it is about the whole hand-in.
    pub exercise: Option<usize>,
    pub concern: Concern,
    /// Otherwise it is a flag.
    pub is_hold: bool,
    /// None while it is open.
    pub reply: Option<Reply>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Graded,
    BuildFailed,
    Rejected,
    Missing,
    Held,
    Incomplete,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::BuildFailed => "build-failed",
            Self::Rejected => "rejected",
            Self::Missing => "missing",
            Self::Held => "held",
            Self::Incomplete => "incomplete",
        }
    }
}

/// A mark as it was published. It is stored, so that a change shows even where the rules of marking did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub status: Status,
    pub score: Option<Score>,
    pub provisional_score: Score,
    pub max_score: Score,
}

/// What an earlier run found for one student.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PastResult {
    pub evidence: Evidence,
    pub standing: Standing,
}

impl Status {
    pub fn has_mark(self) -> bool {
        !matches!(self, Self::Held | Self::Incomplete | Self::Missing)
    }

    /// Whether the parts' points say anything about the work.
    pub fn was_checked(self) -> bool {
        !matches!(self, Self::Missing | Self::Incomplete)
    }
}

impl Grade {
    pub fn marking(&self) -> Option<&Marking> {
        self.decisions.as_ref().map(|it| &it.marking)
    }

    pub fn exercises(&self) -> impl Iterator<Item = (&ExerciseEvidence, &ExerciseMark)> + Clone {
        self.evidence.exercises.iter().zip(&self.mark.exercises)
    }
}

impl Mark {
    pub fn score(&self) -> Option<Score> {
        self.status.has_mark().then(|| self.rounded(&self.points))
    }

    /// The score on a gradebook's scale, rounded once.
    pub fn score_out_of(&self, maximum: &Points) -> Option<Score> {
        let scaled = || (&(&self.points * maximum) / &self.max_points).round_below(maximum);
        self.status.has_mark().then(scaled)
    }

    /// What the checks gave, before rules, lateness and decisions.
    pub fn checked_points(&self) -> Points {
        self.exercises.iter().map(ExerciseMark::checked_points).sum()
    }

    pub fn rounded(&self, points: &Points) -> Score {
        points.round_below(&self.max_points)
    }

    pub fn standing(&self) -> Standing {
        let provisional_score = self.rounded(&self.checked_points());
        Standing {
            status: self.status,
            score: self.score(),
            provisional_score,
            max_score: self.max_points.round(),
        }
    }

    pub fn has_open_unclear(&self, exercise: usize) -> bool {
        let mut open = self.open_concerns();
        open.any(|it| {
            it.exercise == Some(exercise) && matches!(it.concern, super::Concern::Unclear(_))
        })
    }

    pub fn open_concerns(&self) -> impl Iterator<Item = &RaisedConcern> + Clone {
        self.concerns.iter().filter(|raised| raised.reply.is_none())
    }

    pub fn needs_review(&self) -> bool {
        self.status == Status::Incomplete || self.open_concerns().next().is_some()
    }
}

impl ExerciseMark {
    pub fn checked_points(&self) -> Points {
        self.parts.iter().map(|part| part.points.clone()).sum()
    }

    pub fn rounded(&self, points: &Points) -> Score {
        points.round_below(&self.max_points)
    }
}

impl PartMark {
    pub fn score(&self) -> Score {
        self.points.round_below(&self.max_points)
    }
}

impl ManualMark {
    pub fn score(&self) -> Option<Score> {
        Some(self.points.as_ref()?.round_below(&self.max_points))
    }
}
