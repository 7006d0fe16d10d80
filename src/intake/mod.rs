//! Archives, folders and LMS downloads, turned into submissions.
//!
//! Reading a class only lists it. Each hand-in is unpacked later, by the worker that grades it:
//! `gather` walks it, `select` finds the program in it, and nothing is ever extracted by name.

mod archive;
mod class;
mod clock;
mod clutter;
mod copies;
mod gather;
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

use std::path::Path;

use anyhow::Result;

pub use self::class::read_class;
pub use self::clock::written_time;
pub use self::names::Ids;
use self::tree::Node;
use crate::model::{Form, Receipt, Student, Submission};

/// What a problem asks to be handed in.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// Files that must be there, such as `main.cpp`. May be empty.
    pub files: Vec<String>,
    /// The name that the archive should have.
    pub archive: Option<String>,
    /// Files that the instructor lays over each submission.
    pub supplied: Vec<String>,
    /// Of the known languages' sources, in lower case and without the dot.
    pub extensions: Vec<String>,
    /// A missing file is a rejection. Otherwise any source will do.
    pub strict: bool,
}

pub struct Class {
    /// "Canvas", "plain folder" and so on.
    pub format: &'static str,
    /// In natural order of their ids, which are unique.
    pub entries: Vec<Entry>,
    /// What was not graded, and why.
    pub leftovers: Vec<String>,
}

pub struct Entry {
    /// Safe as the name of a file.
    pub id: String,
    pub student: Option<Student>,
    /// Oldest first, and never empty.
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Default)]
pub struct Attempt {
    pub receipt: Receipt,
    nodes: Vec<Node>,
    origin: Origin,
    /// What was done while the class was read.
    repairs: Vec<String>,
    doubts: Vec<String>,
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

pub enum Opened {
    Usable(Submission),
    /// The cause and the nearest match, for the student.
    Rejected(String),
}

/// Why a hand-in cannot be used. Only the first kind may cost a mark.
#[derive(Debug)]
enum Fault {
    Theirs(String),
    Ours(anyhow::Error),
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

impl Attempt {
    /// One file, folder or archive.
    fn of(node: Node, origin: Origin) -> Self {
        let origin = if node.is_folder() { Origin::Folder } else { origin };
        Self { nodes: vec![node], origin, ..Self::default() }
    }

    /// `Err` is a failure to read the download, and never the student's.
    pub fn open(&self, wanted: &Wanted) -> Result<Opened> {
        match self.unpack(wanted) {
            Ok(submission) => Ok(Opened::Usable(submission)),
            Err(Fault::Theirs(cause)) => Ok(Opened::Rejected(crate::text::printable(cause))),
            Err(Fault::Ours(error)) => Err(error),
        }
    }

    fn unpack(&self, wanted: &Wanted) -> Result<Submission, Fault> {
        let (mut nodes, form) = match (self.origin, &self.nodes[..]) {
            (Origin::Folder, [folder]) => (folder.children()?, Form::Folder),
            _ => (self.nodes.clone(), Form::Loose),
        };
        let mut submission = Submission {
            form,
            repairs: self.repairs.clone(),
            doubts: self.doubts.clone(),
            ..Submission::default()
        };
        if self.origin != Origin::Labelled {
            submission.repairs.extend(suffix::remove_all(&mut nodes, wanted)?);
        }
        let gathered = gather::gather(nodes, self.origin, wanted)?;
        let is_lone_file = self.origin == Origin::Labelled && gathered.archives.is_empty();
        select::select(gathered, wanted, &mut submission)?;
        if is_lone_file {
            submission.misnamed.clear();
        }
        for note in submission.repairs.iter_mut().chain(&mut submission.doubts) {
            *note = crate::text::printable(&note);
        }
        Ok(submission)
    }
}

/// Opens one file, folder or archive as a hand-in.
pub fn open_path(path: &Path, wanted: &Wanted) -> Result<Opened> {
    Attempt::of(Node::at(path)?, Origin::Uploads).open(wanted)
}
