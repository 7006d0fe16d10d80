//! `sources/`: each student's cleaned source files, for the report and for plagiarism checkers.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::MarksFolder;
use crate::disk;
use crate::model::File;

fn folder(marks_folder: &Path, submission: &str) -> PathBuf {
    marks_folder.join("sources").join(submission)
}

pub fn read(marks_folder: &Path, submission: &str) -> Vec<File> {
    disk::read_tree(&folder(marks_folder, submission)).unwrap_or_default()
}

impl MarksFolder {
    pub fn keep_sources(&self, submission: &str, files: &[File]) -> Result<()> {
        let folder = folder(&self.path, submission);
        let kept = read(&self.path, submission);
        if !files.is_empty()
            && kept.len() == files.len()
            && files.iter().all(|it| kept.contains(it))
        {
            return Ok(());
        }
        disk::remove(&folder)?;
        for file in files {
            match disk::replace(&folder.join(&file.name), &file.bytes) {
                // One student's odd file name must not stop the class.
                Err(error) if is_about_the_name(&error) => {}
                other => other?,
            }
        }
        Ok(())
    }
}

fn is_about_the_name(error: &anyhow::Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory};
    let kind = error.root_cause().downcast_ref::<std::io::Error>().map(std::io::Error::kind);
    matches!(
        kind,
        Some(InvalidFilename | InvalidInput | NotADirectory | IsADirectory | AlreadyExists)
    )
}
