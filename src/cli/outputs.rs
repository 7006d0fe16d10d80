//! What `grade` and `merge` share: the marks folder, and the summary of what went into it.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::format::Format;
use super::{Common, TROUBLE, console};
use crate::marks_folder::{self, Manifest, MarksFolder, Written};
use crate::model::{Grade, Status, Verdict};
use crate::report::terminal::{self, NOTICE, Page, STRONG, paint};
use crate::sheets::Roster;
use crate::{exec, text};

#[derive(clap::Args)]
pub struct Outputs {
    /// The folder for the results: a new one, or that of an earlier run
    #[arg(long, short, value_name = "DIR")]
    pub out: PathBuf,
    /// Your gradebook export from Canvas, Moodle, Blackboard or Brightspace, to be filled in
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column to fill, where it is not clear
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Your deductions, decisions, extensions and comments [default: DIR/marks.csv]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
}

impl Outputs {
    /// The roster given now, or else the one that `manifest` recorded.
    pub fn roster(&self, manifest: &mut Manifest) -> Result<Option<Roster>> {
        if let Some(path) = &self.roster {
            manifest.roster = Some(std::path::absolute(path)?);
        }
        manifest.column = self.column.clone().or(manifest.column.take());
        ensure!(manifest.roster.is_some() || self.column.is_none(), "--column needs --roster");
        let path = self.roster.as_ref().or(manifest.roster.as_ref());
        path.map(|path| Roster::read(path, manifest.column.as_deref(), &manifest.problem))
            .transpose()
    }

    pub fn claim(&self, manifest: &mut Manifest) -> Result<MarksFolder> {
        if let Some(path) = &self.marks {
            manifest.marks = Some(std::path::absolute(path)?);
        }
        MarksFolder::claim(&self.out, self.marks.as_deref().or(manifest.marks.as_deref()), manifest)
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        [&self.out].into_iter().chain(&self.roster).chain(&self.marks).cloned().collect()
    }
}

/// Writes the folder and prints the results. `origin` says what was graded.
pub fn finish(
    folder: &MarksFolder,
    grades: &[Grade],
    manifest: &Manifest,
    roster: Option<&Roster>,
    origin: &str,
    common: &Common,
) -> Result<ExitCode> {
    ensure!(!exec::interrupted(), "interrupted");
    let written = folder.write(grades, manifest, roster)?;
    let mut page = Page::default();
    if common.format == Format::Text {
        page.line(0, paint(STRONG, text::printable(origin)));
        page.gap();
        terminal::class(&mut page, grades);
    }
    for note in &written.notes {
        page.line(0, format!("{} {}", paint(NOTICE, "note:"), text::printable(note)));
    }
    changes(&mut page, folder, grades);
    files(&mut page, folder, grades, manifest, &written);
    console::print_grades(common.format, grades, &page)?;
    if common.format != Format::Text {
        console::print_aside(&page);
    }
    let mut incomplete = grades.iter().filter(|grade| grade.status == Status::Incomplete);
    let Some(first) = incomplete.next() else { return Ok(ExitCode::SUCCESS) };
    let detail = first
        .cases
        .iter()
        .filter(|case| case.verdict == Verdict::GraderError)
        .find_map(|case| case.failure.as_ref()?.ending.as_deref())
        .or(first.build_log.as_deref());
    let count = text::count(incomplete.count() + 1, "submission");
    console::error(&anyhow::anyhow!(
        "{count} could not be graded, and got no mark; {}: {}\n{}",
        first.submission,
        first.note,
        detail.unwrap_or_default()
    ));
    Ok(ExitCode::from(TROUBLE))
}

fn changes(page: &mut Page, folder: &MarksFolder, grades: &[Grade]) {
    if folder.previous.is_empty() {
        return;
    }
    let changes = marks_folder::changes(&folder.previous, grades);
    page.gap();
    match changes.len() {
        0 => page.line(0, "No marks changed since the last run."),
        count => page.line(
            0,
            paint(STRONG, format!("{} changed since the last run:", text::count(count, "mark"))),
        ),
    }
    changes.iter().for_each(|change| page.text(2, change));
}

fn files(
    page: &mut Page,
    folder: &MarksFolder,
    grades: &[Grade],
    manifest: &Manifest,
    written: &Written,
) {
    page.gap();
    if let Some(shard) = manifest.shard {
        page.text(
            0,
            &format!(
                "Shard {shard} is in {}. Join the shards with `casegrade merge`.",
                folder.path().display()
            ),
        );
        return;
    }
    let report = match grades.iter().filter(|grade| !grade.review.is_empty()).count() {
        0 => "the class at a glance".to_owned(),
        count => {
            format!("the class at a glance, and {} to review", text::count(count, "submission"))
        }
    };
    let inside = |name| Some(folder.path().join(name));
    let files = [
        (inside("report.html"), &*report),
        (
            Some(folder.marks_path().to_owned()),
            "your deductions and decisions: edit it, then run this command again",
        ),
        (inside("gradebook.csv"), "a row for each student"),
        (written.import_file.clone(), "your roster, filled in and ready to import"),
        (inside("feedback"), "a page for each student"),
        (written.feedback_zip.clone(), "the same pages, for the LMS to take back"),
    ];
    let files: Vec<(String, &str)> = files
        .into_iter()
        .filter_map(|(path, what)| Some((path?.display().to_string(), what)))
        .collect();
    let width = files.iter().map(|(path, _)| path.chars().count()).max().unwrap_or(0);
    files.iter().for_each(|(path, what)| page.text(2, &format!("{path:width$}  {what}")));
}
