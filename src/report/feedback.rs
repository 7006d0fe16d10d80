//! A page for each student, and the zip of them that an LMS takes back.

use std::collections::HashSet;
use std::io::{Cursor, Seek, Write};

use anyhow::{Context, Result};
use askama::Template;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::findings::{Findings, STYLE};
use super::view::View;
use super::{StudentView, plain, words};
use crate::file_kinds;
use crate::model::{File, Grade, Points, Status};
use crate::text::printable;

const PAGE_NAME: &str = "feedback.html";

#[derive(Template)]
#[template(path = "pages/feedback.html")]
struct Page<'a> {
    view: &'a View<'a>,
}

pub fn page(student: &StudentView) -> Result<String> {
    Ok(Page { view: student.view() }.render()?)
}

/// The same as the page, for where it is shown under the name of a source file.
fn text(student: &StudentView) -> String {
    let view = student.view();
    let mark =
        view.score.map_or("No mark yet".to_owned(), |it| format!("{it} / {}", view.max_score));
    let mut paragraphs = vec![format!("Feedback on {} for {}", view.title, view.who), mark];
    paragraphs.extend(
        view.scaled.map(|(score, max)| format!("In the gradebook that is {score} / {max}.")),
    );
    paragraphs.extend(words::meaning(view.status).map(str::to_owned));
    paragraphs.extend(plain::holds(view));
    paragraphs.extend(view.sum.iter().filter(|sum| sum.is_worth_showing()).map(plain::sum));
    paragraphs.extend(plain::comments(view));
    for exercise in &view.exercises {
        paragraphs.extend(view.is_assignment.then(|| format!("== {} ==", exercise.name)));
        paragraphs.extend(exercise.sum.iter().filter(|sum| sum.is_worth_showing()).map(plain::sum));
        paragraphs.extend(exercise.cause.clone());
        paragraphs.extend((!exercise.cases.is_empty()).then(|| exercise.passed()));
        for cases in words::alike(&exercise.cases) {
            let example = cases.iter().find(|case| case.failure.is_some()).unwrap_or(&cases[0]);
            let others = if cases.len() > 1 {
                format!(", and {} more", cases.len() - 1)
            } else {
                String::new()
            };
            paragraphs.push(format!("Case {}{others}: {}", example.name, plain::case(example)));
        }
        paragraphs.extend(plain::remarks(exercise));
        paragraphs.extend(exercise.repairs.iter().cloned());
    }
    paragraphs.extend(view.hand_in.iter().cloned());
    paragraphs.push(format!("Checked by {}.", view.tools));
    words::printable_lines(&paragraphs.join("\n\n")) + "\n"
}

/// Holds the feedback of each grade whose receipt names an entry.
pub fn zip(
    grades: &[Grade],
    lms_maximum: Option<&Points>,
    sources: &dyn Fn(&Grade) -> Vec<File>,
    out: impl Write + Seek,
) -> Result<()> {
    let mut archive = ZipWriter::new(out);
    let mut written = HashSet::new();
    for grade in grades {
        let entry = grade.evidence.receipt.feedback_entry.as_ref();
        // The members of a group share one hand-in.
        let Some(entry) = entry.filter(|entry| written.insert(*entry)) else { continue };
        archive
            .start_file(entry, zip_options())
            .with_context(|| format!("cannot add {}", printable(entry)))?;
        let student = StudentView::new(grade, lms_maximum).with_sources(|| sources(grade));
        archive.write_all(&content_for(entry, &student)?)?;
    }
    archive.finish()?;
    Ok(())
}

/// Canvas shows feedback under the name of the student's upload, so it must be that kind of file.
fn content_for(name: &str, student: &StudentView) -> Result<Vec<u8>> {
    Ok(match &*file_kinds::extension(name) {
        "html" | "htm" => page(student)?.into_bytes(),
        "zip" | "jar" => {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            zip.start_file(PAGE_NAME, zip_options())?;
            zip.write_all(page(student)?.as_bytes())?;
            zip.finish()?.into_inner()
        }
        "tar" => tarball(student, Vec::new())?,
        "gz" | "tgz" => {
            tarball(student, flate2::write::GzEncoder::new(Vec::new(), Default::default()))?
                .finish()?
        }
        _ => text(student).into_bytes(),
    })
}

fn tarball<W: Write>(student: &StudentView, out: W) -> Result<W> {
    let (page, mut header) = (page(student)?, tar::Header::new_ustar());
    header.set_size(page.len() as u64);
    header.set_mode(0o644);
    let mut tarball = tar::Builder::new(out);
    tarball.append_data(&mut header, PAGE_NAME, page.as_bytes())?;
    Ok(tarball.into_inner()?)
}

fn zip_options() -> SimpleFileOptions {
    SimpleFileOptions::DEFAULT.compression_level(Some(1))
}

#[cfg(test)]
mod tests {
    use std::io::read_to_string;

    use super::*;
    use crate::model::Disclosure;
    use crate::report::specimens::{held, hostile, leaky, visible_text, wrong};

    fn page_of(grade: &Grade) -> String {
        page(&StudentView::new(grade, None)).unwrap()
    }

    #[test]
    fn a_page_explains_the_mark() {
        insta::assert_snapshot!(visible_text(&page_of(&wrong("ben"))));
    }

    #[test]
    fn wrong_cells_are_marked_on_both_boards() {
        let page = page_of(&wrong("ben"));
        assert!(page.contains("<td><mark>*</mark>") && page.contains("<td><mark>-</mark>"));
        assert_eq!(page.matches("<td><mark>").count(), 2);
    }

    #[test]
    fn held_work_shows_no_mark() {
        let text = visible_text(&page_of(&held("dee")));
        assert!(text.contains("No mark yet") && !text.contains("100") && !text.contains("80"));
    }

    #[test]
    fn hidden_output_is_not_called_empty() {
        let text = visible_text(&page_of(&leaky(Disclosure::Input)));
        assert!(text.contains("STDIN") && text.contains("output is not shown"), "{text}");
        assert!(!text.contains("printed nothing"), "{text}");
    }

    #[test]
    fn hostile_text_stays_text() {
        let page = page_of(&hostile());
        assert!(page.contains("&#60;script&#62;") && !page.contains("<script"));
    }

    #[test]
    fn the_zip_has_a_redacted_page_under_each_name_that_the_lms_wants() {
        let mut grade = leaky(Disclosure::Verdict);
        let entry = "Zoë Quill_7301_assignsubmission_file/feedback.html";
        grade.evidence.receipt.feedback_entry = Some(entry.to_owned());
        let mut bytes = Cursor::new(Vec::new());
        zip(&[grade.clone(), grade, wrong("from no LMS")], None, &|_| Vec::new(), &mut bytes)
            .unwrap();
        let mut archive = zip::ZipArchive::new(bytes).unwrap();
        assert_eq!(archive.len(), 1);
        let page = read_to_string(archive.by_name(entry).unwrap()).unwrap();
        assert!(page.contains("secret/1") && !page.contains("STDIN"));
    }
}
