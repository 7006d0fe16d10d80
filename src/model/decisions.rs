//! What a person decided about one student, and about which work.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Concern, Evidence, ExerciseEvidence, Marking, Points, Reply, Stage};

/// One row of the marks file, as it was written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MarksRow {
    pub deduction: Option<Points>,
    pub decision: Option<Decision>,
    /// Replies to single holds and flags, each with a name or a pattern.
    pub named_replies: Vec<(Reply, String)>,
    /// Replaces what the checks, the rules and lateness gave.
    #[serde(rename = "override")]
    pub overriding: Option<Points>,
    /// The points of manual parts, by their qualified names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<String, Points>,
    /// Days added to this student's deadline.
    pub extension: Option<Points>,
    pub comment: Option<String>,
    /// The label of the work for which the row was made.
    pub hand_in: Option<String>,
}

/// About the whole hand-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Accept,
    Zero,
    Hold,
}

impl MarksRow {
    /// Without the extension, which is about the student, and without the label.
    pub fn about_work(&self) -> Self {
        Self { extension: None, hand_in: None, ..self.clone() }
    }

    pub fn is_about_work(&self) -> bool {
        self.about_work() != Self::default()
    }

    /// The mark that the person set, if they set one.
    pub fn set_mark(&self) -> Option<Points> {
        self.overriding.clone().or((self.decision == Some(Decision::Zero)).then(Points::zero))
    }
}

/// A row, tied to the work and to the concerns that its author had before them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decisions {
    pub row: MarksRow,
    pub work: Work,
    /// What the work was out of, where that is known.
    pub max_points: Option<Points>,
    /// With those given for the student's other work, which may count again, as a best attempt can.
    pub replies: Vec<ConcernReply>,
    /// By exercise: what was decided for a group that the work is in, about its unclear output.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub group_replies: BTreeMap<String, Reply>,
    #[serde(skip_serializing_if = "Marking::is_empty")]
    pub marking: Marking,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConcernReply {
    /// None where the concern is about the whole hand-in.
    pub exercise: Option<String>,
    pub concern: Concern,
    pub reply: Reply,
    /// The row names this very concern, and no pattern or bare `accept` stands for it.
    pub is_by_name: bool,
    pub work: Work,
}

impl Decisions {
    /// For a student who has no row in the marks file.
    pub fn without_row(evidence: &Evidence) -> Self {
        Self { work: Work::of(evidence), ..Self::default() }
    }

    /// Whether there is more to them than marking in `review`.
    pub fn are_from_marks_file(&self) -> bool {
        self.has_row() || !self.group_replies.is_empty() || self.marking.is_empty()
    }

    /// A student without one may still be in a group that has, or be marked in `review`.
    pub fn has_row(&self) -> bool {
        self.row != MarksRow::default()
    }
}

impl ConcernReply {
    pub fn is_for(&self, work: &Work) -> bool {
        self.work.is_still(work, self.exercise.as_deref())
    }
}

/// Tells one version of a student's work from another: a fingerprint for each exercise, by name.
///
/// Format 1 and the marks file hold only the start of a fingerprint, so starts are compared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work(pub BTreeMap<String, String>);

impl Work {
    /// The fingerprint, and the label, where nothing was handed in.
    pub const NONE: &str = "none";
    /// How the fingerprint starts where there was no program to grade.
    pub const UNUSABLE: &str = "unusable";
    /// Stands among the exercises for the files that fit none. No folder can have this name.
    const UNPLACED: &str = "/unplaced";
    const LABEL_DIGITS: usize = 12;

    pub fn of(evidence: &Evidence) -> Self {
        let mut work = Self::with(evidence, fingerprint);
        if evidence.assignment.is_some() {
            let unplaced = evidence.unplaced_code_hash.as_deref().unwrap_or(Self::NONE);
            work.0.insert(Self::UNPLACED.to_owned(), unplaced.to_owned());
        }
        work
    }

    /// The one exercise, or all of the work.
    pub fn at(&self, exercise: Option<&str>) -> Self {
        let mut work = self.clone();
        work.0.retain(|name, _| exercise.is_none_or(|only| only == name));
        work
    }

    /// With only as much of each fingerprint as tells one version from another.
    pub fn shortened(mut self) -> Self {
        self.0.values_mut().for_each(|print| print.truncate(2 * Self::LABEL_DIGITS));
        self
    }

    /// Work at the same exercises of which only a label is known.
    pub fn labelled(evidence: &Evidence, label: &str) -> Self {
        Self::with(evidence, |_| label.to_owned())
    }

    fn with(evidence: &Evidence, fingerprint: impl Fn(&ExerciseEvidence) -> String) -> Self {
        let named =
            |(index, exercise)| (evidence.exercise_name(index).into(), fingerprint(exercise));
        Self(evidence.exercises.iter().enumerate().map(named).collect())
    }

    /// Whether `now` is the work that was seen, at one exercise or at all of them.
    pub fn is_still(&self, now: &Self, exercise: Option<&str>) -> bool {
        let mut asked = self.0.iter().filter(|(name, _)| exercise.is_none_or(|only| only == *name));
        asked.all(|(name, seen)| now.0.get(name).is_none_or(|now| now.starts_with(seen)))
    }

    pub fn has_program(&self) -> bool {
        self.0.values().any(|print| print != Self::NONE && !print.starts_with(Self::UNUSABLE))
    }

    /// What the marks file's `hand_in` column holds.
    pub fn label(&self) -> String {
        let whole = match Vec::from_iter(self.0.values().map(String::as_str)).as_slice() {
            _ if !self.has_program() => Self::NONE.to_owned(),
            [only] => (*only).to_owned(),
            several => blake3::hash(several.join(" ").as_bytes()).to_string(),
        };
        whole.chars().take(Self::LABEL_DIGITS).collect()
    }

    pub fn has_label(&self, label: &str) -> bool {
        self.label().starts_with(&label[..label.floor_char_boundary(Self::LABEL_DIGITS)])
    }
}

fn fingerprint(exercise: &ExerciseEvidence) -> String {
    match (&exercise.provenance.submission_hash, &exercise.stage) {
        (Some(hash), _) => hash.clone(),
        (None, Stage::Missing) => Work::NONE.to_owned(),
        (None, Stage::Rejected { digest, .. } | Stage::Typed { digest }) => {
            format!("{}-{digest}", Work::UNUSABLE)
        }
        (None, _) => format!("{}-unopened", Work::UNUSABLE),
    }
}
