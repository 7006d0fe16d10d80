//! One line of a marker's file.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::{Concern, Evidence, Item, Place, Points, Reply, Work};

pub const FORMAT: u32 = 1;
/// Stands among the names of parts for the whole mark.
pub const TOTAL: &str = "";

/// One thing that a marker did. It is saved, and undone, whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// On every line, so that files can be joined end to end.
    pub format: u32,
    pub id: String,
    pub marker: String,
    pub at: jiff::Timestamp,
    /// In words, and without any student's name.
    pub summary: String,
    /// The step that this one takes back, which may itself be one that took another back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    #[serde(flatten)]
    pub statement: Statement,
    /// The steps whose statements about the same subject no longer stand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "about", rename_all = "kebab-case")]
pub enum Statement {
    Item {
        name: String,
        /// None takes it out of the rubric.
        item: Option<Item>,
        /// What `problem.toml` then said of it.
        declared: Option<Item>,
        /// The submissions that had it when it was taken out. Any other that has it is held.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        taken_from: Vec<String>,
    },
    /// The submissions of each marker.
    Division {
        shares: BTreeMap<String, Vec<String>>,
    },
    Names {
        are_hidden: bool,
    },
    Assessment {
        whose: Whose,
        assessment: Assessment,
    },
    /// An empty text takes the comment away.
    Comment {
        whose: Whose,
        place: Option<Place>,
        text: String,
    },
    Reply {
        whose: Whose,
        to: SeenConcern,
        reply: Option<Reply>,
    },
}

/// A student, and the work that the marker saw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Whose {
    pub submission: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_id: Option<String>,
    pub work: Work,
}

/// All that a marker gives one student in points. Two are never added up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Assessment {
    /// By the item's name: the lines that it is put on.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub items: BTreeMap<String, BTreeSet<Place>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<String, Points>,
    /// By the exercise's name: how many edits the fix had that is credited.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fixes: BTreeMap<String, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<Points>,
    pub is_finished: bool,
    /// The maxima that the marker saw: by a manual part's name, and under `TOTAL`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub out_of: BTreeMap<String, Points>,
    /// What was open when the marker finished or set the mark.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seen: Vec<SeenConcern>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeenConcern {
    /// None where it is about the whole hand-in.
    pub exercise: Option<String>,
    pub concern: Concern,
}

/// What a statement is about, for one student or for the class.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Item(String),
    Division,
    Names,
    Assessment,
    Comment(Option<Place>),
    /// With the concern's qualified name.
    Reply(String),
}

impl Step {
    pub fn new(marker: &str, summary: String, changes: Vec<Change>) -> Self {
        Self {
            format: FORMAT,
            id: format!("{:016x}", fastrand::u64(..) ^ getrandom::u64().unwrap_or_default()),
            marker: marker.to_owned(),
            at: jiff::Timestamp::now(),
            summary,
            undoes: None,
            changes,
        }
    }

    /// The step that takes this one back. Its changes count only if another marker, who has not
    /// seen it, builds on this one: then there is something for theirs to disagree with.
    pub fn undoing(&self, marker: &str, summary: String) -> Self {
        let first =
            self.changes.iter().filter(|it| self.undoes.is_none() && it.replaces.is_empty());
        let blanks = first.filter_map(|it| it.statement.blank());
        let changes = blanks.map(|statement| Change { statement, replaces: Vec::new() });
        Self { undoes: Some(self.id.clone()), ..Self::new(marker, summary, changes.collect()) }
    }
}

impl Statement {
    pub fn subject(&self) -> Subject {
        match self {
            Self::Item { name, .. } => Subject::Item(name.clone()),
            Self::Division { .. } => Subject::Division,
            Self::Names { .. } => Subject::Names,
            Self::Assessment { .. } => Subject::Assessment,
            Self::Comment { place, .. } => Subject::Comment(place.clone()),
            Self::Reply { to, .. } => Subject::Reply(to.name()),
        }
    }

    pub fn whose(&self) -> Option<&Whose> {
        match self {
            Self::Assessment { whose, .. }
            | Self::Comment { whose, .. }
            | Self::Reply { whose, .. } => Some(whose),
            Self::Item { .. } | Self::Division { .. } | Self::Names { .. } => None,
        }
    }

    /// What says nothing about the same subject. None where no mark depends on it.
    fn blank(&self) -> Option<Self> {
        match self.clone() {
            Self::Assessment { whose, .. } => {
                Some(Self::Assessment { whose, assessment: Assessment::default() })
            }
            Self::Reply { whose, to, .. } => Some(Self::Reply { whose, to, reply: None }),
            _ => None,
        }
    }

    /// Whether the two give the same marks.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Item { item: one, .. }, Self::Item { item: other, .. }) => one == other,
            (Self::Reply { reply: one, .. }, Self::Reply { reply: other, .. }) => one == other,
            (
                Self::Assessment { assessment: one, .. },
                Self::Assessment { assessment: other, .. },
            ) => {
                one.items.keys().eq(other.items.keys())
                    && (&one.parts, &one.fixes, &one.mark)
                        == (&other.parts, &other.fixes, &other.mark)
            }
            _ => true,
        }
    }
}

impl Whose {
    /// The work at one exercise, or all of it.
    pub fn of(evidence: &Evidence, exercise: Option<&str>) -> Self {
        Self {
            submission: evidence.submission.clone(),
            student_id: evidence.student_id().map(str::to_owned),
            work: Work::of(evidence).at(exercise).shortened(),
        }
    }
}

impl Assessment {
    pub fn has_points(&self) -> bool {
        !self.items.is_empty()
            || !self.parts.is_empty()
            || !self.fixes.is_empty()
            || self.mark.is_some()
    }

    /// Whether points were given out of another maximum than that of `now`.
    pub fn is_rescaled(&self, now: &BTreeMap<String, Points>) -> bool {
        let mut given = self.parts.keys().map(|it| &**it).chain(self.mark.as_ref().map(|_| TOTAL));
        given.any(|name| now.get(name).is_some_and(|most| self.out_of.get(name) != Some(most)))
    }

    /// Adds what `other` has and this one lacks.
    pub fn take_in(&mut self, other: &Self) {
        for (name, places) in &other.items {
            self.items.entry(name.clone()).or_default().extend(places.iter().cloned());
        }
        for (name, points) in &other.parts {
            self.parts.entry(name.clone()).or_insert_with(|| points.clone());
        }
        for (name, edits) in &other.fixes {
            self.fixes.entry(name.clone()).or_insert(*edits);
        }
        for (name, points) in &other.out_of {
            self.out_of.entry(name.clone()).or_insert_with(|| points.clone());
        }
        self.mark = self.mark.take().or(other.mark.clone());
        self.is_finished |= other.is_finished;
        self.note(other.seen.iter().cloned());
    }

    pub fn note(&mut self, concerns: impl Iterator<Item = SeenConcern>) {
        for concern in concerns {
            if !self.seen.contains(&concern) {
                self.seen.push(concern);
            }
        }
    }
}

impl SeenConcern {
    pub fn name(&self) -> String {
        let name = self.concern.name().unwrap_or_default();
        crate::model::qualified(self.exercise.as_deref().unwrap_or_default(), &name)
    }
}
