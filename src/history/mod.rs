//! The commits of a git repository that was handed in.
//!
//! Only its references and objects are read, as bytes. Nothing is run, and its configuration,
//! hooks and alternates are never looked at.

mod budget;
mod changes;
mod commit;
mod delta;
mod folder;
mod lines;
mod log;
mod objects;
mod pack;
mod refs;
#[cfg(test)]
mod tests;

use anyhow::Result;
use jiff::ZonedDateTime;

use self::budget::Budget;
use crate::intake::HandedInFile;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// Newest first. From `HEAD`, or from all branches if that is broken.
    pub commits: Vec<Commit>,
    /// Commits are lacking, because of a limit, a shallow clone or a missing object.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    /// Seven digits.
    pub id: String,
    /// When it was written, in the author's own offset.
    pub time: ZonedDateTime,
    pub author: String,
    pub subject: String,
    /// Against the first parent. A renamed file counts once.
    pub files: usize,
    /// Lines. A binary file has none.
    pub added: usize,
    pub removed: usize,
}

/// The history of the outermost repository among `files`, if there is one.
pub fn find(files: &[HandedInFile]) -> Option<Result<History>> {
    folder::locate(files).map(|folder| log::read(&folder, Budget::usual()))
}
