//! What a student handed in, unpacked and cleaned.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// The files to build, sorted by name, with wrapper folders entered and clutter dropped.
    pub files: Vec<File>,
    /// Every file and folder as it was handed in, clutter included, for the hand-in rules.
    /// Folders end in `/`. Of a tool's folder, such as `.git`, there is only a sample.
    pub listing: Vec<String>,
    pub form: Form,
    /// The folder of the hand-in in which `files` were found.
    pub folder: String,
    /// The small data files that lie outside that folder, by their paths in the hand-in.
    pub data_outside: Vec<File>,
    /// It is built without the supplied files, though it could be meant for them.
    pub stands_alone: bool,
    /// Files that got the name the problem expects: the student's name, then that one.
    /// A suffix that the LMS added is not among them.
    pub misnamed: Vec<(String, String)>,
    /// Everything that was done to make it usable, in words.
    pub repairs: Vec<String>,
    /// Choices made on the student's behalf that a person should look at.
    pub guesses: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Files that came in no folder or archive.
    #[default]
    Loose,
    Folder,
    /// With the name that the student gave it, where that is known.
    Archive(Option<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Relative, with `/` between folders.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// In lower case, without the dot.
    pub fn extension(&self) -> String {
        crate::file_kinds::extension(&self.name)
    }
}

/// A submission's name, and its student's id.
pub type ClassMember = (String, Option<String>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// Logins and student numbers from the roster.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_ids: Vec<String>,
}

/// How a submission arrived.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Receipt {
    /// Says what kind of id the student has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lms: Option<Lms>,
    /// The LMS said that it is late.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// On the course's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<jiff::civil::DateTime>,
    /// A later deadline that the LMS gave to this student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<jiff::civil::DateTime>,
    /// The LMS wrote the time or the deadline in a way that could not be read.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_unread_time: bool,
    /// The student uploaded it, and never submitted it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_draft: bool,
    /// The attempt that was graded, from 1, and how many there were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<(usize, usize)>,
    /// The name that feedback must have in a zip for the LMS to take it back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback_entry: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lms {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

impl Lms {
    pub fn name(self) -> &'static str {
        match self {
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
            Self::Blackboard => "Blackboard",
            Self::Brightspace => "Brightspace",
            Self::Gradescope => "Gradescope",
        }
    }
}
