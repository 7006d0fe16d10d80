//! A page for each student, and the zip of them that an LMS takes back.

use std::collections::HashSet;
use std::io::{Seek, Write};

use anyhow::{Context, Result};
use askama::Template;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::findings::{Findings, Reader, STYLE};
use super::{StudentView, for_student, words};
use crate::model::{Grade, Status};
use crate::text::printable;

#[derive(Template)]
#[template(path = "pages/feedback.html")]
struct Page<'a> {
    grade: &'a Grade,
    findings: Findings<'a>,
}

pub fn page(view: &StudentView) -> Result<String> {
    let grade = view.grade();
    Ok(Page { grade, findings: Findings::new(grade, Reader::Student) }.render()?)
}

/// Holds a page for each grade whose receipt names an entry.
pub fn zip(grades: &[Grade], out: impl Write + Seek) -> Result<()> {
    let mut archive = ZipWriter::new(out);
    let mut written = HashSet::new();
    for grade in grades {
        let entry = grade.receipt.feedback_entry.as_ref();
        // The members of a group share one hand-in.
        let Some(entry) = entry.filter(|entry| written.insert(*entry)) else { continue };
        archive
            .start_file(entry, SimpleFileOptions::DEFAULT.compression_level(Some(1)))
            .with_context(|| format!("cannot add {}", printable(entry)))?;
        archive.write_all(page(&for_student(grade))?.as_bytes())?;
    }
    archive.finish()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, read_to_string};

    use super::*;
    use crate::model::Disclosure;
    use crate::report::specimens::{held, hostile, leaky, visible_text, wrong};

    fn page_of(grade: &Grade) -> String {
        page(&for_student(grade)).unwrap()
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
        grade.receipt.feedback_entry = Some(entry.to_owned());
        let mut bytes = Cursor::new(Vec::new());
        zip(&[grade.clone(), grade, wrong("from no LMS")], &mut bytes).unwrap();
        let mut archive = zip::ZipArchive::new(bytes).unwrap();
        assert_eq!(archive.len(), 1);
        let page = read_to_string(archive.by_name(entry).unwrap()).unwrap();
        assert!(page.contains("secret/1") && !page.contains("STDIN"));
    }
}
