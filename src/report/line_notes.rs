//! What is said of single lines of a submission: by rules, by the diagnosis, and by markers.

use super::sum::signed;
use super::view::View;
use crate::model::{Marking, Place, Remark, qualified};
use crate::reading;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq)]
pub struct LineNote {
    /// The file's name is printable, and in an assignment starts with its exercise.
    pub place: Place,
    pub kind: NoteKind,
    pub label: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoteKind {
    Finding,
    Comment,
    Deduction,
    Credit,
    Suggestion,
}

impl NoteKind {
    pub fn class(self) -> &'static str {
        match self {
            Self::Finding => "finding",
            Self::Comment => "comment",
            Self::Deduction => "deduction",
            Self::Credit => "credit",
            Self::Suggestion => "suggestion",
        }
    }
}

/// Of unmet rules and likely causes.
pub fn of_findings(view: &View) -> Vec<LineNote> {
    let mut notes = Vec::new();
    for exercise in &view.exercises {
        let folder = if view.is_assignment { exercise.name } else { "" };
        let note = |label: &str, remark: &Remark| {
            let Place { file, line } = remark.place.as_ref()?;
            Some(LineNote {
                place: Place { file: printable(qualified(folder, file)), line: *line },
                kind: NoteKind::Finding,
                label: label.to_owned(),
                text: remark.message.clone(),
            })
        };
        for rule in exercise.unmet_rules() {
            notes.extend(rule.remarks.iter().filter_map(|remark| note(rule.name, remark)));
        }
        notes.extend(exercise.hints().iter().filter_map(|remark| note("Cause", remark)));
        let title = exercise.title_of_diagnoses();
        notes.extend(exercise.diagnoses.iter().filter_map(|remark| note(title, remark)));
    }
    notes
}

/// An item shows its points at its first line alone, since it counts once.
pub fn of_markers(marking: &Marking, shows_points: bool) -> Vec<LineNote> {
    let mut notes = Vec::new();
    for applied in marking.items.iter().filter(|_| shows_points) {
        notes.extend(applied.places.iter().enumerate().map(|(index, place)| LineNote {
            place: place.clone(),
            kind: if applied.item.is_credit() { NoteKind::Credit } else { NoteKind::Deduction },
            label: if index == 0 {
                signed(applied.item.change().round())
            } else {
                "Again".to_owned()
            },
            text: applied.item.text.clone(),
        }));
    }
    notes.extend(marking.comments.iter().filter_map(|comment| {
        let (place, text) = (comment.place.clone()?, comment.text.clone());
        Some(LineNote { place, kind: NoteKind::Comment, label: "Comment".to_owned(), text })
    }));
    notes
}

/// In words that a marker can pass on to the student as they are.
pub fn of_suggestion(file: &str, suggestion: &reading::Suggestion) -> LineNote {
    use reading::Kind;
    let text = match &suggestion.kind {
        Kind::LongFunction { name, lines } => format!(
            "`{name}` has {lines} lines. Smaller functions, each with one job, are easier to follow."
        ),
        Kind::DeepNesting { depth } => format!(
            "This is nested {depth} deep. A helper function or an early return would flatten it."
        ),
        Kind::RepeatedBlock { first_line, lines } => format!(
            "These {lines} lines repeat those from line {first_line}. A function or a loop could do both."
        ),
        Kind::UnevenIndentation => "The indentation here does not follow the blocks.".to_owned(),
    };
    LineNote {
        place: Place { file: printable(file), line: suggestion.line },
        kind: NoteKind::Suggestion,
        label: "Suggestion".to_owned(),
        text,
    }
}
