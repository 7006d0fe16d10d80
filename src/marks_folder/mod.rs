//! The folder that `grade`, `regrade` and `merge` write.
//!
//! Every file is replaced atomically and the record comes after the pages, so a run that is cut
//! short leaves the previous record whole, and the same command finishes the job.

mod claim;
mod decider;
mod format_1;
mod groups;
mod identity;
mod manifest;
mod merge;
mod outputs;
#[cfg(test)]
mod properties;
mod record;
mod sources;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub use decider::{ClassMember, Decider};
pub use identity::Identity;
pub use manifest::Manifest;
pub use merge::Shards;
pub use outputs::Written;
pub use record::Record;

use crate::file_kinds;
use crate::model::Policy;
use crate::sheets::MarksFile;

pub const CHANGES: &str = "changes.csv";
const MARKS: &str = "marks.csv";
/// What the marks file becomes when a spreadsheet saves it in its own format.
const WORKBOOK: &str = "marks.xlsx";
const RECORD: &str = "record.jsonl";
const RESULTS: &str = "results.json";

pub struct MarksFolder {
    path: PathBuf,
    marks_path: PathBuf,
    /// What was here before this run.
    previous: Record,
    /// How this run differs from the last.
    notes: Vec<String>,
    /// The system releases it however this process ends.
    _lock: fs::File,
}

impl MarksFolder {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn marks_path(&self) -> &Path {
        &self.marks_path
    }

    pub fn decider<'a>(
        &'a self,
        file: &MarksFile,
        class: &[ClassMember],
        policy: &'a Policy,
    ) -> Decider<'a> {
        Decider::new(file, class, &self.previous, policy)
    }

    /// The marks file as it is now.
    pub fn read_marks(&self) -> Result<MarksFile> {
        let path = &self.marks_path;
        if path.exists() {
            return MarksFile::read(path);
        }
        // A mistyped `--marks`, or a file that was moved, must not undo a person's decisions.
        ensure!(
            self.previous.decisions.is_empty(),
            "there is no {}, but the results so far rest on a marks file; name it with --marks",
            path.display()
        );
        ensure!(
            file_kinds::extension(&path.to_string_lossy()) != "xlsx",
            "there is no {}, and casegrade starts a marks file only as CSV; save that as a workbook",
            path.display()
        );
        Ok(MarksFile::default())
    }
}

/// Names read from a file are joined to paths, so they must be names and nothing more.
fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|plain| plain == name)
}
