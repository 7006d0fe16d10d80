//! What `grade`, `regrade` and `merge` share: writing the marks folder, and saying what went into it.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::format::Format;
use super::{Common, TROUBLE, console};
use crate::marks_folder::{CHANGES, Manifest, MarksFolder, Written};
use crate::model::{ClassMember, Evidence, Grade, Status, Verdict};
use crate::report::reasons::Reasons;
use crate::report::terminal::{self, NOTICE, Page, STRONG, paint};
use crate::sheets::Roster;
use crate::{exec, text};

/// All that is known of a run beside its evidence.
pub struct Run {
    pub manifest: Manifest,
    pub roster: Option<Roster>,
    pub members: Vec<ClassMember>,
    /// What was graded, in words.
    pub origin: String,
    /// What to run after editing the marks file.
    pub again: String,
}

/// Writes the folder and prints the results.
pub fn finish(
    folder: &MarksFolder,
    evidence: Vec<Evidence>,
    run: &Run,
    common: &Common,
) -> Result<ExitCode> {
    ensure!(!exec::interrupted(), "interrupted");
    let written = folder.write(evidence, &run.members, &run.manifest, run.roster.as_ref())?;
    let mut page = Page::default();
    if common.format == Format::Text {
        page.line(0, paint(STRONG, text::printable(&run.origin)));
        page.gap();
        terminal::class(&mut page, &written.grades);
        page.gap();
    }
    for note in &written.notes {
        page.line(0, format!("{} {}", paint(NOTICE, "note:"), text::printable(note)));
    }
    changes(&mut page, &written);
    files(&mut page, folder, run, &written);
    console::print_grades(common.format, &written.grades, None, &page)?;
    if common.format != Format::Text {
        console::print_aside(&page);
    }
    let Some(error) = incomplete(&written.grades) else { return Ok(ExitCode::SUCCESS) };
    console::error(&error);
    Ok(ExitCode::from(TROUBLE))
}

/// How many students we failed to grade, and the first cause.
fn incomplete(grades: &[Grade]) -> Option<anyhow::Error> {
    let mut incomplete = grades.iter().filter(|grade| grade.mark.status == Status::Incomplete);
    let first = incomplete.next()?;
    let index =
        first.mark.exercises.iter().position(|it| it.judged_status == Status::Incomplete)?;
    let exercise = &first.evidence.exercises[index];
    let errors = exercise.cases.iter().filter(|case| case.verdict == Verdict::GraderError);
    let detail = errors
        .filter_map(|case| case.failure.as_ref()?.ending.as_deref())
        .chain(exercise.stage.log())
        .next();
    let place = match first.evidence.exercise_name(index) {
        "" => String::new(),
        name => format!(" in {name}"),
    };
    Some(anyhow::anyhow!(
        "{} could not be graded, and got no mark; {}{place}: {}\n{}",
        text::count(incomplete.count() + 1, "submission"),
        first.evidence.submission,
        Reasons::of_exercise(first, index).note(),
        detail.unwrap_or_default()
    ))
}

fn changes(page: &mut Page, written: &Written) {
    let Some(changes) = &written.changes else { return };
    page.gap();
    match changes.len() {
        0 => page.line(0, "No marks changed since the last run."),
        count => page.line(
            0,
            paint(STRONG, format!("{} changed since the last run:", text::count(count, "mark"))),
        ),
    }
    changes.iter().for_each(|change| page.text(2, &change.to_string()));
}

fn files(page: &mut Page, folder: &MarksFolder, run: &Run, written: &Written) {
    page.gap();
    if let Some(shard) = run.manifest.settings.shard {
        page.text(
            0,
            &format!(
                "Shard {shard} is in {}. Join the shards with `casegrade merge`.",
                folder.path().display()
            ),
        );
        return;
    }
    let report = match written.grades.iter().filter(|grade| grade.mark.needs_review()).count() {
        0 => "the class at a glance".to_owned(),
        count => {
            format!("the class at a glance, and {} to review", text::count(count, "submission"))
        }
    };
    let decisions = format!("your deductions and decisions: edit it, then run {}", run.again);
    let inside = |name| Some(folder.path().join(name));
    let files = [
        (inside("report.html"), &*report),
        (Some(folder.marks_path().to_owned()), &*decisions),
        (inside("gradebook.csv"), "a row for each student"),
        (written.import_file.clone(), "your roster, filled in and ready to import"),
        (inside("feedback"), "a page for each student"),
        (written.feedback_zip.clone(), "the same feedback, for the LMS to take back"),
        (
            inside(CHANGES).filter(|path| path.exists()),
            "every change of a mark, with its time and its cause",
        ),
    ];
    let files: Vec<(String, &str)> = files
        .into_iter()
        .filter_map(|(path, what)| Some((path?.display().to_string(), what)))
        .collect();
    let width = files.iter().map(|(path, _)| path.chars().count()).max().unwrap_or(0);
    files.iter().for_each(|(path, what)| page.text(2, &format!("{path:width$}  {what}")));
    page.gap();
    let command = format!("casegrade review {}", folder.path().display());
    page.text(0, &format!("To read the work and mark it in your browser: {command}"));
}
