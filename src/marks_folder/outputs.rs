//! Writes a run's results into its folder.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{
    CHANGES, Manifest, MarksFolder, RECORD, RESULTS, WORKBOOK, copies, is_plain_name, sources,
};
use crate::model::{ClassMember, Evidence, Grade, Points};
use crate::report::changes::{self, Change};
use crate::report::{StudentView, notes};
use crate::sheets::{MarksFile, Roster};
use crate::{disk, parallel, report};

const FEEDBACK: &str = "feedback";
const FEEDBACK_ZIP: &str = "feedback.zip";

#[derive(Default)]
pub struct Written {
    pub grades: Vec<Grade>,
    /// None on a first run.
    pub changes: Option<Vec<Change>>,
    pub import_file: Option<PathBuf>,
    pub feedback_zip: Option<PathBuf>,
    pub notes: Vec<String>,
}

impl MarksFolder {
    /// `class` is the whole class, of which `evidence` may be a shard.
    pub fn write(
        &self,
        evidence: Vec<Evidence>,
        class: &[ClassMember],
        manifest: &Manifest,
        roster: Option<&Roster>,
    ) -> Result<Written> {
        // Grading takes minutes, in which the instructor may have saved more decisions.
        let (marks, policy) = (self.read_marks()?, &manifest.settings.policy);
        let decider = self.decider(&marks, class, policy)?;
        let mut grades =
            Vec::from_iter(evidence.into_iter().map(|evidence| decider.grade(evidence)));
        copies::point_out(&mut grades);
        let mut written = Written {
            changes: decider.changes(&grades),
            notes: manifest.notes.clone(),
            ..Written::default()
        };
        let is_whole_class = manifest.settings.shard.is_none();
        if is_whole_class {
            written.notes.extend(decider.rows.notes.iter().cloned());
            written.notes.extend(decider.groups.notes(&grades));
            written.notes.extend(decider.ledger.note());
            written.notes.extend(notes::about_copies(&grades));
        }
        written.notes.extend(grades.iter().flat_map(notes::about_decisions));
        self.write_import_file(&grades, roster.filter(|_| is_whole_class), &mut written)?;
        written.notes.extend(notes::about_moodle(&grades));

        let (feedback_zip, reports) = parallel::both(
            || self.write_feedback(&grades, roster.and_then(Roster::maximum)),
            || self.write_reports(&grades, &written.notes),
        );
        (written.feedback_zip, ()) = (feedback_zip?, reports?);
        if is_whole_class && !self.marks_path.exists() {
            disk::replace(&self.marks_path, MarksFile::template(&grades, &self.rubric.parts))?;
        }
        self.log(written.changes.as_deref().unwrap_or_default())?;
        disk::replace_with(&self.path.join(RECORD), |file| {
            let (emptied, steps) = (&decider.rows.emptied, decider.ledger.step_ids());
            self.previous.write_next(&grades, policy, emptied, &decider.groups, steps, file)
        })?;
        disk::replace_with(&self.path.join(RESULTS), |file| report::json::write(&grades, file))?;
        manifest.write(&self.path, true)?;

        written.notes.extend(self.notes.iter().cloned());
        let workbook = self.path.join(WORKBOOK);
        let is_replaced = manifest.settings.marks.is_none() && workbook.exists();
        let latest = if is_replaced { &workbook } else { &self.marks_path };
        if latest.exists()
            && !MarksFile::read(latest, &self.rubric.parts)
                .is_ok_and(|it| it.entries() == marks.entries())
        {
            let path = latest.display();
            written.notes.push(format!(
                "{path} was saved just now, too late for this run; run `casegrade regrade {}`",
                self.path.display()
            ));
        }
        Ok(Written { grades, ..written })
    }

    fn write_import_file(
        &self,
        grades: &[Grade],
        roster: Option<&Roster>,
        written: &mut Written,
    ) -> Result<()> {
        if let Some(filled) = roster.map(|roster| roster.fill(grades)).transpose()? {
            written.notes.extend(filled.notes);
            if let Some(bytes) = filled.bytes {
                let path = self.path.join(&filled.file_name);
                disk::replace(&path, bytes)?;
                written.import_file = Some(path);
            }
        }
        for path in disk::children(&self.path)? {
            let name = disk::file_name(&path);
            if name.starts_with("import-") && Some(&path) != written.import_file.as_ref() {
                written.notes.push(format!(
                    "{name} is from an earlier run; give --roster to bring it up to date"
                ));
            }
        }
        Ok(())
    }

    fn write_reports(&self, grades: &[Grade], notes: &[String]) -> Result<()> {
        disk::replace_with(&self.path.join("gradebook.csv"), |file| {
            report::gradebook::write(grades, file)
        })?;
        let sources = |grade: &Grade| sources::read(&self.path, &grade.evidence.submission);
        disk::replace_with(&self.path.join("report.html"), |file| {
            let notes = [&report::common_causes(grades), notes].concat();
            report::html::write(grades, &notes, &sources, file)
        })
    }

    fn write_feedback(
        &self,
        grades: &[Grade],
        lms_maximum: Option<&Points>,
    ) -> Result<Option<PathBuf>> {
        let page = |submission: &str| self.path.join(FEEDBACK).join(format!("{submission}.html"));
        let present: HashSet<&str> =
            grades.iter().map(|grade| &*grade.evidence.submission).collect();
        for gone in self
            .previous
            .results
            .keys()
            .filter(|it| !present.contains(it.as_str()) && is_plain_name(it))
        {
            disk::remove(&page(gone))?;
            self.keep_sources(gone, &[])?;
        }
        let sources = |grade: &Grade| sources::read(&self.path, &grade.evidence.submission);
        parallel::map(grades, |grade| {
            let view = StudentView::new(grade, lms_maximum).with_sources(|| sources(grade));
            let html = report::feedback::page(&view)?;
            disk::update(&page(&grade.evidence.submission), html)
        })?;
        let zip = self.path.join(FEEDBACK_ZIP);
        if grades.iter().all(|grade| grade.evidence.receipt.feedback_entry.is_none()) {
            return disk::remove(&zip).map(|()| None);
        }
        disk::replace_with(&zip, |file| {
            report::feedback::zip(grades, lms_maximum, &sources, file)
        })?;
        Ok(Some(zip))
    }

    /// Comes before the record, so that a run that is cut short may repeat a line but loses none.
    fn log(&self, changes: &[Change]) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let path = self.path.join(CHANGES);
        let earlier = match path.exists() {
            true => fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?,
            false => changes::LOG_HEADER.into(),
        };
        let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%d %H:%M:%S %:z").to_string();
        disk::replace_with(&path, |file| {
            file.write_all(&earlier)?;
            file.write_all(if earlier.ends_with(b"\n") { b"" } else { b"\n" })?;
            Ok(file.write_all(&changes::log_lines(changes, &now)?)?)
        })
    }
}
