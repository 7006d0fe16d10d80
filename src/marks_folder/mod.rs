//! The folder that `grade`, `regrade` and `merge` write.
//!
//! Every file is replaced atomically and the record comes after the pages, so a run that is cut
//! short leaves the previous record whole, and the same command finishes the job.

mod claim;
mod copies;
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
mod snapshot;
mod sources;
mod students;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub use decider::Decider;
pub use identity::Identity;
pub use manifest::Manifest;
pub use merge::Shards;
pub use outputs::Written;
pub use record::Record;
pub use snapshot::{Snapshot, Stamp, publish};
pub use sources::read as read_sources;
pub use students::{Students, read_class};

use crate::file_kinds;
use crate::markers::{self, Ledger};
use crate::model::{ClassMember, ManualPart, Policy, Rubric};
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
    rubric: Rubric,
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

    /// With the markers' files as they are now.
    pub fn decider<'a>(
        &'a self,
        file: &MarksFile,
        class: &[ClassMember],
        policy: &'a Policy,
    ) -> Result<Decider<'a>> {
        let ledger = Ledger::new(markers::read_steps(&self.path)?, class);
        Ok(Decider::new(file, class, &self.previous, policy).with_markers(ledger, &self.rubric))
    }

    /// The marks file as it is now.
    pub fn read_marks(&self) -> Result<MarksFile> {
        read_marks(&self.marks_path, &self.rubric.parts, &self.previous)
    }
}

fn read_marks(path: &Path, parts: &[ManualPart], previous: &Record) -> Result<MarksFile> {
    if path.exists() {
        return MarksFile::read(path, parts);
    }
    // A mistyped `--marks`, or a file that was moved, must not undo a person's decisions.
    ensure!(
        previous.decisions.values().all(|it| !it.has_row() && it.group_replies.is_empty()),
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

/// Names read from a file are joined to paths, so they must be names and nothing more.
fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|plain| plain == name)
}
