//! Takes a folder for one run: one that is new, empty, or made by an earlier run of the same problem.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::manifest::{self, Manifest};
use super::record::{self, Record};
use super::{MARKS, MarksFolder, RECORD, RESULTS, WORKBOOK, format_1};
use crate::model::{Evidence, ManualPart};
use crate::report::notes;
use crate::sheets::MarksFile;
use crate::{disk, file_kinds, markers};

const LOCK: &str = ".casegrade-lock";

impl MarksFolder {
    /// Completes `manifest`'s settings with what they inherit. `has_same_work` says whether some
    /// student of this run handed in the same files as in a record.
    pub fn claim(
        path: &Path,
        manifest: &mut Manifest,
        has_same_work: impl FnOnce(&Record) -> bool,
    ) -> Result<Self> {
        let given_marks = manifest.settings.marks.clone();
        manifest.settings.paths_mut().for_each(|path| *path = manifest::absolute(path));
        ensure_ours(path, manifest.settings.marks.as_deref())?;
        let lock = lock(path)?;
        let earlier = Manifest::read(path)?;
        let previous = earlier
            .as_ref()
            .map(|it| read_record(path, it, record::drop_details))
            .transpose()?
            .unwrap_or_default();
        if earlier.as_ref().is_some_and(|earlier| !earlier.finished) {
            remove_unfinished_files(path);
        }
        // A first run that never finished has left nothing to protect or to inherit.
        let earlier = earlier.filter(|earlier| earlier.finished || !previous.results.is_empty());
        let mut notes = Vec::new();
        if let Some(earlier) = &earlier {
            if !manifest.identity.is_same_as(&earlier.identity, || has_same_work(&previous)) {
                return Err(another_problem(path, earlier, manifest));
            }
            notes.extend(notes::about_dropped_settings(
                &earlier.settings,
                &manifest.settings,
                path,
            ));
            if let (None, Some(marks)) = (&given_marks, &earlier.settings.marks) {
                notes.push(format!(
                    "the marks file is still {}, as in the last run",
                    marks.display()
                ));
                manifest.settings.marks = Some(marks.clone());
            }
        }
        manifest.settings.marks.take_if(|marks| {
            *marks == manifest::absolute(&path.join(MARKS)) && !path.join(WORKBOOK).exists()
        });
        let rubric = manifest.rubric.clone();
        let marks_path = match given_marks.or(manifest.settings.marks.clone()) {
            Some(named) => named,
            None => own_marks_file(path, &rubric.parts)?,
        };
        notes.extend(unread_marks_files(path, &marks_path, &rubric.parts));
        let folder =
            Self { path: path.to_owned(), marks_path, rubric, previous, notes, _lock: lock };
        folder.read_marks()?;
        markers::ensure_none_lost(path, &markers::read_steps(path)?, &folder.previous.steps)?;
        // Until this run has finished, the settings that made the folder are the earlier ones.
        manifest.format = manifest::FORMAT;
        earlier.as_ref().unwrap_or(manifest).write(path, false)?;
        Ok(folder)
    }
}

pub(super) fn read_record(
    folder: &Path,
    manifest: &Manifest,
    each: impl Fn(&mut Evidence),
) -> Result<Record> {
    let is_old = manifest.format < 2 && !folder.join(RECORD).exists();
    let path = folder.join(if is_old { RESULTS } else { RECORD });
    if !path.exists() {
        return Ok(Record::default());
    }
    let read = || {
        let file = BufReader::new(fs::File::open(&path)?);
        if is_old {
            format_1::read(file, &manifest.settings.policy, each)
        } else {
            Record::read(file, each)
        }
    };
    read().with_context(|| {
        format!("cannot read the results in {}; move it away to grade afresh", path.display())
    })
}

fn another_problem(path: &Path, earlier: &Manifest, now: &Manifest) -> anyhow::Error {
    let describe = |Manifest { identity, .. }: &Manifest| match &identity.problem_folder {
        Some(folder) => format!("`{}` ({})", identity.problem, folder.display()),
        None => format!("`{}`", identity.problem),
    };
    anyhow::anyhow!(
        "{} holds the marks of another problem, {}; choose another --out for {}\n\
         If it is the same problem after all, add --marks {} there to keep your decisions",
        path.display(),
        describe(earlier),
        describe(now),
        earlier.settings.marks.clone().unwrap_or_else(|| path.join(MARKS)).display()
    )
}

/// `marks.csv`, or the workbook that it was saved as.
pub(super) fn own_marks_file(folder: &Path, parts: &[ManualPart]) -> Result<PathBuf> {
    let (csv, workbook) = (folder.join(MARKS), folder.join(WORKBOOK));
    if !workbook.exists() {
        return Ok(csv);
    }
    let in_csv = if csv.exists() { MarksFile::read(&csv, parts)? } else { MarksFile::default() };
    let in_workbook = MarksFile::read(&workbook, parts)?;
    let kept = in_workbook.entries();
    ensure!(
        in_csv.entries().iter().all(|entry| kept.contains(entry)),
        "{} and {} hold different decisions; remove one, or name the right one with --marks",
        csv.display(),
        workbook.display()
    );
    Ok(workbook)
}

/// The folder's own marks files may hold decisions too, which a named one would silently hide.
fn unread_marks_files(folder: &Path, in_use: &Path, parts: &[ManualPart]) -> Vec<String> {
    let used = MarksFile::read(in_use, parts).unwrap_or_default();
    let holds_more = |path: &PathBuf| {
        MarksFile::read(path, parts)
            .is_ok_and(|file| file.entries().iter().any(|it| !used.entries().contains(it)))
    };
    let others =
        [MARKS, WORKBOOK].map(|name| folder.join(name)).into_iter().filter(|path| path != in_use);
    let note = |path: PathBuf| {
        format!(
            "{} holds decisions that are not applied, since the marks file is {}",
            path.display(),
            in_use.display()
        )
    };
    others.filter(holds_more).map(note).collect()
}

fn ensure_ours(path: &Path, marks_path: Option<&Path>) -> Result<()> {
    if !path.exists() || path.join(manifest::NAME).is_file() {
        return Ok(());
    }
    ensure!(path.is_dir(), "{} is a file; --out takes a folder", path.display());
    for entry in fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))? {
        let entry = entry?.path();
        let name = disk::file_name(&entry);
        if !(marks_path == Some(&manifest::absolute(&entry))
            || disk::is_unfinished(&entry)
            || [LOCK, MARKS, WORKBOOK, markers::FOLDER].contains(&&*name)
            || file_kinds::is_junk(&name))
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
