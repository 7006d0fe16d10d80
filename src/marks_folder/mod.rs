//! The folder that `grade` and `merge` write.
//!
//! Every file is replaced atomically and `results.json` comes last, so a run that is cut short
//! leaves the previous results whole, and the same command finishes the job.

mod changes;
mod manifest;
mod merge;
mod sources;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

pub use changes::changes;
pub use manifest::Manifest;
pub use merge::Shards;

use crate::model::{Grade, Policy};
use crate::sheets::{MarksFile, Roster};
use crate::{disk, parallel, report, score};

const LOCK: &str = ".casegrade-lock";
const MARKS: &str = "marks.csv";
const RESULTS: &str = "results.json";
const FEEDBACK: &str = "feedback";
const FEEDBACK_ZIP: &str = "feedback.zip";

pub struct MarksFolder {
    path: PathBuf,
    marks_path: PathBuf,
    marks: Option<MarksFile>,
    /// The results that were here before, by submission.
    pub previous: HashMap<String, Grade>,
    /// The system releases it however this process ends.
    _lock: fs::File,
}

/// What was written besides the usual files.
#[derive(Default)]
pub struct Written {
    pub import_file: Option<PathBuf>,
    pub feedback_zip: Option<PathBuf>,
    pub notes: Vec<String>,
}

impl MarksFolder {
    /// Takes a folder that is new, empty, or made by an earlier run for the same problem.
    pub fn claim(path: &Path, marks_path: Option<&Path>, manifest: &Manifest) -> Result<Self> {
        let marks_path = marks_path.map_or_else(|| path.join(MARKS), Path::to_owned);
        ensure_ours(path, &marks_path)?;
        let marks = marks_path.exists().then(|| MarksFile::read(&marks_path)).transpose()?;
        let lock = lock(path)?;
        if let Some(earlier) = Manifest::read(path)? {
            ensure!(
                earlier.problem == manifest.problem,
                "{} holds the marks of the problem `{}`; choose another --out for `{}`",
                path.display(),
                earlier.problem,
                manifest.problem
            );
            if !earlier.finished {
                remove_unfinished_files(path);
            }
        }
        let results = path.join(RESULTS);
        let previous = if results.exists() {
            report::json::read(&results).context("move it away to grade afresh")?
        } else {
            Vec::new()
        };
        ensure_judgements_kept(marks.as_ref(), &marks_path, &previous)?;
        manifest.write(path, false)?;
        let previous = previous
            .into_iter()
            .map(|grade| (grade.submission.clone(), changes::outline(grade)))
            .collect();
        Ok(Self { path: path.to_owned(), marks_path, marks, previous, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn marks_path(&self) -> &Path {
        &self.marks_path
    }

    /// Applies the policy, and the student's row of the marks file if it says anything.
    pub fn settle(&self, grade: &mut Grade, policy: &Policy) {
        let row = self
            .marks
            .as_ref()
            .and_then(|marks| marks.judgement(&grade.submission, grade.student.as_ref()));
        let bound = row.and_then(|row| {
            score::bind_judgement(row, grade, self.previous.get(&grade.submission))
        });
        grade.judgement = bound;
        score::settle(grade, policy);
    }

    pub fn write(
        &self,
        grades: &[Grade],
        manifest: &Manifest,
        roster: Option<&Roster>,
    ) -> Result<Written> {
        let mut written = Written { notes: manifest.notes.clone(), ..Written::default() };
        let is_whole_class = manifest.shard.is_none();
        for row in
            self.marks.iter().filter(|_| is_whole_class).flat_map(|marks| marks.unmatched(grades))
        {
            written.notes.push(format!("no submission matches this row of the marks file: {row}"));
        }
        let is_stale = |grade: &&Grade| {
            let hash = grade.provenance.submission_hash.as_deref();
            grade.judgement.as_ref().is_some_and(|judgement| judgement.is_stale(hash))
        };
        for grade in grades.iter().filter(is_stale) {
            written.notes.push(format!(
                "the work of {} has changed since you judged it; edit its row in the marks file",
                grade.submission
            ));
        }
        if let Some(roster) = roster.filter(|_| is_whole_class) {
            let filled = roster.fill(grades)?;
            let path = self.path.join(&filled.file_name);
            disk::replace(&path, filled.bytes)?;
            written.import_file = Some(path);
            written.notes.extend(filled.notes);
        } else {
            written.notes.extend(self.stale_import_notes()?);
        }
        written.feedback_zip = self.write_feedback(grades)?;
        disk::replace_with(&self.path.join("gradebook.csv"), |file| {
            report::gradebook::write(grades, file)
        })?;
        let sources = |grade: &Grade| sources::read(&self.path, &grade.submission);
        disk::replace_with(&self.path.join("report.html"), |file| {
            report::html::write(grades, &written.notes, &sources, file)
        })?;
        if is_whole_class && !self.marks_path.exists() {
            disk::replace(&self.marks_path, MarksFile::template(grades))?;
        }
        disk::replace_with(&self.path.join(RESULTS), |file| report::json::write(grades, file))?;
        manifest.write(&self.path, true)?;
        Ok(written)
    }

    fn write_feedback(&self, grades: &[Grade]) -> Result<Option<PathBuf>> {
        let page = |submission: &str| self.path.join(FEEDBACK).join(format!("{submission}.html"));
        let present: std::collections::HashSet<&str> =
            grades.iter().map(|grade| &*grade.submission).collect();
        for gone in self
            .previous
            .keys()
            .filter(|name| !present.contains(name.as_str()) && is_plain_name(name))
        {
            disk::remove(&page(gone))?;
            self.keep_sources(gone, &[])?;
        }
        parallel::map(grades, |grade| {
            disk::update(
                &page(&grade.submission),
                report::feedback::page(&report::for_student(grade))?,
            )
        })?;
        let zip = self.path.join(FEEDBACK_ZIP);
        if grades.iter().all(|grade| grade.receipt.feedback_entry.is_none()) {
            return disk::remove(&zip).map(|()| None);
        }
        disk::replace_with(&zip, |file| report::feedback::zip(grades, file))?;
        Ok(Some(zip))
    }

    fn stale_import_notes(&self) -> Result<Vec<String>> {
        let names =
            disk::children(&self.path)?.into_iter().map(|path| disk::file_name(&path).into_owned());
        let note =
            |name| format!("{name} is from an earlier run; give --roster to bring it up to date");
        Ok(names.filter(|name| name.starts_with("import-")).map(note).collect())
    }
}

/// A mistyped or forgotten `--marks` must not undo a person's decisions.
fn ensure_judgements_kept(marks: Option<&MarksFile>, path: &Path, earlier: &[Grade]) -> Result<()> {
    ensure!(
        marks.is_some() || earlier.iter().all(|grade| grade.judgement.is_none()),
        "there is no {}, but the results so far rest on a marks file; name it with --marks",
        path.display()
    );
    Ok(())
}

/// Names read from a file are joined to paths, so they must be names and nothing more.
fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|plain| plain == name)
}

fn ensure_ours(path: &Path, marks_path: &Path) -> Result<()> {
    if !path.exists() || path.join(manifest::NAME).is_file() {
        return Ok(());
    }
    ensure!(path.is_dir(), "{} is a file; --out takes a folder", path.display());
    for entry in fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))? {
        let entry = entry?.path();
        let name = disk::file_name(&entry);
        if !(entry == marks_path
            || disk::is_unfinished(&entry)
            || [LOCK, MARKS, ".DS_Store"].contains(&&*name))
        {
            bail!(
                "{} was not made by casegrade, and holds {name}; choose a new or empty folder for --out",
                path.display()
            );
        }
    }
    Ok(())
}

fn lock(path: &Path) -> Result<fs::File> {
    let open = || {
        fs::create_dir_all(path)
            .and_then(|()| fs::File::options().append(true).create(true).open(path.join(LOCK)))
    };
    let file = open().with_context(|| format!("cannot write to {}", path.display()))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => {
            bail!("another casegrade is writing to {}; wait for it to end", path.display())
        }
        // Some network file systems have no locks, and a cluster's shards must still run there.
        Err(fs::TryLockError::Error(_)) | Ok(()) => Ok(file),
    }
}

fn remove_unfinished_files(path: &Path) {
    for entry in
        WalkDir::new(path).into_iter().flatten().filter(|entry| disk::is_unfinished(entry.path()))
    {
        _ = fs::remove_file(entry.path());
    }
}
