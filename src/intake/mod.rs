//! Archives, folders and LMS downloads, turned into submissions.
//!
//! Reading a class only lists it. Each hand-in is unpacked later, by the worker that grades it:
//! `gather` walks it, `exercises` shares its files out, `select` finds the program in them, and
//! nothing is ever extracted by name.

mod archive;
mod attempt;
mod class;
mod clock;
mod clutter;
mod copies;
mod exercise_names;
mod exercises;
mod gather;
mod handed_in;
mod limits;
mod lms;
mod locate;
mod member;
mod names;
mod plain;
#[cfg(test)]
mod properties;
mod select;
mod source;
mod suffix;
mod tree;

use std::collections::HashMap;

use jiff::tz::TimeZone;

pub use self::attempt::{Attempt, open_hand_in, open_path};
pub use self::class::read_class;
pub use self::clock::written_time;
pub use self::exercise_names::{exercises_of_file, exercises_of_path, is_archive};
pub use self::handed_in::HandedInFile;
pub use self::names::Ids;
use crate::digest::Digest;
use crate::model::{File, Student, Submission};

/// What a problem, or a whole assignment, asks to be handed in.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// The problem's name.
    pub name: String,
    /// Files that must be there, such as `main.cpp`. May be empty.
    pub files: Vec<String>,
    /// The name that the archive should have.
    pub archive: Option<String>,
    /// Files that the instructor lays over each submission.
    pub supplied: Vec<String>,
    /// The problem's commands and supplied files, which may name files that are not required.
    pub instructors_text: Vec<u8>,
    /// Patterns for what the hand-in rules ask for beside the program, such as a history.
    pub extras: Vec<String>,
    /// Of the known languages' sources, in lower case and without the dot.
    pub extensions: Vec<String>,
    /// A missing file is a rejection. Otherwise any source will do.
    pub strict: bool,
    /// For an assignment: what each exercise asks for. The fields above then join theirs.
    pub exercises: Vec<Wanted>,
}

/// What helps to read a download's names.
pub struct Course<'a> {
    pub wanted: &'a Wanted,
    pub time_zone: TimeZone,
    /// The names on a Canvas roster as its downloads spell them, by user id.
    pub canvas_users: HashMap<String, String>,
}

pub struct Class {
    /// "Canvas", "plain folder" and so on.
    pub format: &'static str,
    /// In natural order of their ids, which are unique.
    pub entries: Vec<Entry>,
    /// What was not graded, and why.
    pub leftovers: Vec<String>,
}

/// One student, or one group, in a download.
pub struct Entry {
    /// Safe as the name of a file.
    pub id: String,
    pub student: Option<Student>,
    /// Oldest first, and never empty.
    pub attempts: Vec<Attempt>,
}

/// An attempt, unpacked.
#[derive(Default)]
pub struct HandIn {
    /// One for each exercise, or for the lone problem.
    pub exercises: Vec<Opened>,
    /// The files that fit no exercise.
    pub unplaced: Vec<String>,
    pub unplaced_code_hash: Option<String>,
    /// These concern no single exercise.
    pub guesses: Vec<String>,
    pub repairs: Vec<String>,
    /// What is no part of a program, and a person needs to read: typed text and unplaced sources.
    pub to_read: Vec<File>,
}

pub enum Opened {
    Usable(Submission),
    /// The cause is for the student. `digest` tells one unusable hand-in from another.
    Rejected {
        cause: String,
        digest: String,
    },
    /// There is no program, but the student typed text or a link into the LMS.
    Typed {
        digest: String,
    },
}

/// Why a hand-in cannot be used. Only the first kind may cost a mark.
#[derive(Debug)]
enum Fault {
    Theirs(String),
    Ours(anyhow::Error),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Origin {
    /// Files under the names that the student, or the LMS, gave them.
    #[default]
    Uploads,
    /// The contents of a folder.
    Folder,
    /// One file whose name says whose it is, and so is not the name that the student gave it.
    Labelled,
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::Ours(error)
    }
}

impl Fault {
    /// For a download, where no student is to blame.
    fn into_error(self) -> anyhow::Error {
        match self {
            Self::Theirs(cause) => anyhow::anyhow!(cause),
            Self::Ours(error) => error,
        }
    }
}

impl Wanted {
    pub fn of_assignment(exercises: Vec<Self>) -> Self {
        let joined =
            |field: fn(&Self) -> &Vec<String>| exercises.iter().flat_map(field).cloned().collect();
        Self {
            files: joined(|it| &it.files),
            archive: exercises.iter().find_map(|it| it.archive.clone()),
            supplied: joined(|it| &it.supplied),
            instructors_text: exercises.iter().flat_map(|it| it.instructors_text.clone()).collect(),
            extras: joined(|it| &it.extras),
            extensions: joined(|it| &it.extensions),
            strict: exercises.iter().any(|it| it.strict),
            name: String::new(),
            exercises,
        }
    }

    fn is_assignment(&self) -> bool {
        !self.exercises.is_empty()
    }
}

impl Opened {
    /// Tells one version of a program from another.
    pub fn hash(&self) -> Option<String> {
        let Self::Usable(submission) = self else { return None };
        Some(Digest::default().add_files(&submission.files).hex())
    }

    /// For a program that must be there, such as the instructor's own.
    pub fn usable(self) -> Result<Submission, String> {
        match self {
            Self::Usable(submission) => Ok(submission),
            Self::Rejected { cause, .. } => Err(cause),
            Self::Typed { .. } => Err("it holds no program".to_owned()),
        }
    }
}

impl HandIn {
    /// The student's own code. In an assignment each exercise's lies in a folder of its name.
    pub fn into_sources(self, wanted: &Wanted) -> Vec<File> {
        let mut sources = self.to_read;
        for (index, opened) in self.exercises.into_iter().enumerate() {
            let exercise = wanted.exercises.get(index);
            let (folder, wanted) = exercise.map_or(("", wanted), |it| (it.name.as_str(), it));
            let mut files = opened.usable().map(|submission| submission.files).unwrap_or_default();
            files
                .retain(|file| wanted.is_code(&file.name) && !wanted.supplied.contains(&file.name));
            sources.extend(
                files.into_iter().map(|it| File { name: names::join(folder, &it.name), ..it }),
            );
        }
        sources
    }
}
