//! The folder as `review` sees it. It takes no lock, so that a regrade can run beside it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::claim::{own_marks_file, read_record};
use super::record::{self, Record};
use super::{Decider, MARKS, Manifest, MarksFolder, RECORD, WORKBOOK, Written, copies, read_marks};
use crate::model::{ClassMember, Evidence, Grade, Marking, Standing};
use crate::{disk, markers, score, text};

pub struct Snapshot {
    pub manifest: Manifest,
    /// In natural order, with the marks file's decisions, and without the markers'.
    pub grades: Vec<Grade>,
    /// For each grade: its mark and its marking, as the gradebook and the pages have them.
    pub published: Vec<(Standing, Marking)>,
    /// The markers' steps that those rest on.
    pub steps: markers::StepIds,
}

/// Differs once one of some files has changed.
#[derive(Clone, Default, PartialEq)]
pub struct Stamp(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Stamp {
    /// Of all that a snapshot is read from.
    pub fn of_results(folder: &Path, manifest: &Manifest) -> Self {
        let own = [RECORD, super::manifest::NAME, MARKS, WORKBOOK].map(|name| folder.join(name));
        Self::of(own.into_iter().chain(manifest.settings.marks.clone()))
    }

    pub fn of_markers(folder: &Path) -> Self {
        Self::of(disk::children(&folder.join(markers::FOLDER)).unwrap_or_default().into_iter())
    }

    fn of(paths: impl Iterator<Item = PathBuf>) -> Self {
        let stamp = |path: PathBuf| {
            let facts = path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
            (path, facts)
        };
        Self(paths.map(stamp).collect())
    }
}

impl Snapshot {
    pub fn read(folder: &Path) -> Result<Self> {
        let manifest = Manifest::of(folder)?;
        ensure!(
            manifest.settings.shard.is_none(),
            "{} is a shard; join the shards with `casegrade merge`, and review that folder",
            folder.display()
        );
        let mut record = read_record(folder, &manifest, |_| ())?;
        ensure!(
            manifest.finished || !record.results.is_empty(),
            "{} is unfinished; run `casegrade grade` again",
            folder.display()
        );
        let class = take_evidence(&mut record);
        let parts = &manifest.rubric.parts;
        let path =
            manifest.settings.marks.clone().map_or_else(|| own_marks_file(folder, parts), Ok)?;
        let (marks, policy) = (read_marks(&path, parts, &record)?, &manifest.settings.policy);
        let decider = Decider::new(&marks, &members(&class), &record, policy);
        let published = Vec::from_iter(class.iter().map(|Evidence { submission, .. }| {
            let marking = record.decisions.get(submission).map(|it| it.marking.clone());
            (record.results[submission].standing, marking.unwrap_or_default())
        }));
        let mut grades = Vec::from_iter(class.into_iter().map(|evidence| {
            let decisions = decider.decisions(&evidence, Marking::default());
            score::grade(evidence, policy, decisions)
        }));
        copies::point_out(&mut grades);
        Ok(Self { manifest, grades, published, steps: record.steps })
    }
}

/// Writes the gradebook, the pages and the rest afresh from the last run's evidence. Nothing is run.
pub fn publish(folder: &Path) -> Result<Written> {
    let (mut manifest, mut roster_note) = (Manifest::of(folder)?, None);
    // The sources may already be those of work that the record does not know.
    ensure!(
        manifest.finished,
        "a run is writing to this folder, or was cut short; wait for it, or run `casegrade regrade {}`",
        folder.display()
    );
    let claimed = MarksFolder::claim(folder, &mut manifest, |_| true)?;
    let roster = match &manifest.settings.roster {
        Some(path) if !path.exists() => {
            roster_note = Some(format!("the roster {} is not on this machine", path.display()));
            None
        }
        _ => manifest.read_roster()?,
    };
    let class = take_evidence(&mut read_record(folder, &Manifest::of(folder)?, |_| ())?);
    let members = members(&class);
    let mut written = claimed.write(class, &members, &manifest, roster.as_ref())?;
    written.notes.splice(..0, roster_note);
    Ok(written)
}

/// In natural order. The record keeps what plays a part in a mark.
fn take_evidence(record: &mut Record) -> Vec<Evidence> {
    let mut class = Vec::new();
    for result in record.results.values_mut() {
        class.push(result.evidence.clone());
        record::drop_details(&mut result.evidence);
    }
    class.retain(|it| super::is_plain_name(&it.submission));
    class.sort_by(|left, right| text::natural_order(&left.submission, &right.submission));
    class
}

fn members(class: &[Evidence]) -> Vec<ClassMember> {
    class.iter().map(Evidence::member).collect()
}
