//! Why a person should look at a hand-in.

use serde::{Deserialize, Serialize};

use super::{Points, RuleOutcome, UnclearCase};

/// A hold keeps the mark back until a person replies. A flag only asks for a look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concern {
    Unclear(UnclearCase),
    Rule {
        name: String,
        outcome: RuleOutcome,
    },
    /// Text or a link was typed into the LMS in place of a program.
    Typed,
    Guess(String),
    /// Marks were lost to something that may not be the student's mistake.
    OutsideCause(String),
    /// A file that fits no exercise.
    Unplaced(String),
    /// The LMS says that the student never submitted it.
    Draft,
    /// A penalty is due, but there is no time to count it from.
    LateByUnknownTime,
    /// The roster gives a time or a deadline that could not be read.
    UnreadTime,
    AboveMaximum(Points),
    /// The student's row in the marks file was written for other work.
    WorkChanged,
    /// A mark was set where there was nothing to grade, and work has come since.
    WorkArrived,
    /// The student's row holds points, and the work is now out of another number.
    MaximumChanged,
    HeldByInstructor,
    /// The manual part of this name awaits its points.
    Unmarked(String),
    /// Two people decided this differently.
    Disagreement(Disputed),
    /// Points or comments were given in `review`, and other work has come since.
    MarkedEarlier,
    /// Points were given in `review`, and are now out of another number.
    Rescaled,
    /// An item or a part of this name was marked, and the rubric has no place for it now.
    Unknown(String),
    /// A fixed program was credited in `review`, and a later run found no fix of as many edits.
    FixGone,
}

/// What two people disagree about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Disputed {
    /// The items and the points that the student gets.
    Assessment,
    /// The reply to the concern of this name.
    Reply(String),
    /// The points or the words of the item with this text, which the student has.
    Item(String),
    /// The marks file and `review`, about this part or concern, or else about the mark.
    MarksFile(Option<String>),
}

impl Concern {
    /// The kind under which `--waive` and the marks file know every unplaced file.
    pub const UNPLACED: &str = "unplaced";

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Unclear(_) => "unclear",
            Self::Rule { .. } => "rule",
            Self::Typed => "typed-text",
            Self::Guess(_) => "guess",
            Self::OutsideCause(_) => "outside-cause",
            Self::Unplaced(_) => Self::UNPLACED,
            Self::Draft => "draft",
            Self::LateByUnknownTime => "late",
            Self::UnreadTime => "unread-time",
            Self::AboveMaximum(_) => "above-maximum",
            Self::WorkChanged => "work-changed",
            Self::WorkArrived => "work-arrived",
            Self::MaximumChanged | Self::Rescaled => "maximum-changed",
            Self::HeldByInstructor => "held-by-instructor",
            Self::Unmarked(_) => "unmarked",
            Self::Disagreement(_) => "disagreement",
            Self::MarkedEarlier => "marked-earlier",
            Self::Unknown(_) => "unknown-name",
            Self::FixGone => "fix-gone",
        }
    }

    /// What a decision calls it. Those that only marking can end have no name, so no reply does.
    pub fn name(&self) -> Option<String> {
        Some(match self {
            Self::Unclear(case) => case.name.to_string(),
            Self::Rule { name, .. } => name.clone(),
            Self::Guess(text) | Self::OutsideCause(text) => {
                format!("{}/{}", self.kind(), &blake3::hash(text.as_bytes()).to_hex()[..4])
            }
            Self::Unplaced(file) => format!("{}/{file}", Self::UNPLACED),
            Self::WorkChanged
            | Self::WorkArrived
            | Self::MaximumChanged
            | Self::HeldByInstructor
            | Self::Unmarked(_)
            | Self::Disagreement(_)
            | Self::MarkedEarlier
            | Self::Rescaled
            | Self::FixGone
            | Self::Unknown(_) => return None,
            _ => self.kind().to_owned(),
        })
    }

    /// Whether a reply to this one holds for `other`.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unclear(seen), Self::Unclear(now)) => {
                seen.name == now.name && now.digest.starts_with(&seen.digest)
            }
            _ => self == other,
        }
    }
}

/// What a person said to one concern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reply {
    /// In the student's favour.
    Accepted,
    /// Against the student.
    Rejected,
    /// The person set the mark themselves.
    Superseded,
    /// The person commented or deducted. That answers a flag, and never a hold.
    Noted,
}

impl Reply {
    /// Whether it takes a side.
    pub fn is_ruling(self) -> bool {
        matches!(self, Self::Accepted | Self::Rejected)
    }
}
