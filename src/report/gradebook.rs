//! `gradebook.csv`: a row for each student.

use std::io::Write;

use anyhow::Result;

use super::reasons::Reasons;
use super::words;
use crate::model::{Grade, Score};
use crate::sheets::text_cell;

const COLUMNS: [&str; 7] =
    ["submission", "student_id", "name", "status", "score", "max_score", "note"];

pub fn write(grades: &[Grade], mut out: impl Write) -> Result<()> {
    let parts = words::column_names(grades);
    let mut table = csv::Writer::from_writer(Vec::new());
    let headings = parts.iter().map(|part| heading(part));
    table.write_record(COLUMNS.map(String::from).into_iter().chain(headings))?;
    for grade in grades {
        table.write_record(row(grade, &parts))?;
    }
    let bytes = table.into_inner()?;
    // Excel garbles accents without a byte-order mark, and simple scripts trip over one.
    if !bytes.is_ascii() {
        out.write_all("\u{feff}".as_bytes())?;
    }
    Ok(out.write_all(&bytes)?)
}

/// The file is read by header, so a part may not take the name of a fixed column.
fn heading(part: &str) -> String {
    let taken = COLUMNS.iter().any(|column| column.eq_ignore_ascii_case(part));
    if taken { format!("{part} (part)") } else { text(part) }
}

fn row(grade: &Grade, parts: &[&str]) -> Vec<String> {
    let Grade { evidence, mark, .. } = grade;
    let student = evidence.student.clone().unwrap_or_default();
    let number = |score: Option<Score>| score.map(|score| score.to_string()).unwrap_or_default();
    let mut cells = vec![
        text(&evidence.submission),
        text(&student.id.unwrap_or_default()),
        text(&student.name.unwrap_or_default()),
        mark.status.name().to_owned(),
        number(mark.score()),
        mark.max_points.round().to_string(),
        text(&Reasons::of(grade).note()),
    ];
    cells.extend(words::column_scores(grade, parts).into_iter().map(number));
    cells
}

fn text(cell: &str) -> String {
    text_cell(cell).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::specimens::{class, right, written};

    #[test]
    fn work_without_a_mark_has_an_empty_cell_and_never_a_zero() {
        insta::assert_snapshot!(written(|out| write(&class(), out)), @"
        submission,student_id,name,status,score,max_score,note,group,liberties
        ada,,,graded,100,100,,80,20
        ben,,,graded,75,100,1 of 3 cases passed (2 wrong-output); the instructor's deduction: 5 off; rule no-globals broken,80,0
        cy,,,build-failed,0,100,does not compile,0,0
        dee,,,held,,100,rule work-history broken,80,20
        eli,,,incomplete,,100,the disk was full,,
        fay,,,missing,,100,nothing was handed in,,
        ");
    }

    #[test]
    fn names_survive_a_spreadsheet() {
        let named = |name: &str| {
            let mut grade = right("x");
            grade.evidence.student.get_or_insert_default().name = Some(name.to_owned());
            grade
        };
        let sheet = written(|out| write(&[named("Núñez, \"Jo\""), named("=1+1")], out));
        assert!(sheet.starts_with("\u{feff}submission,"));
        assert!(sheet.contains(r#","Núñez, ""Jo""","#), "{sheet}");
        assert!(sheet.contains(",'=1+1,"), "{sheet}");
    }

    #[test]
    fn a_part_cannot_hide_the_score_column() {
        let mut grade = right("x");
        grade.mark.exercises[0].parts[0].name = "Score".to_owned();
        assert!(written(|out| write(&[grade], out)).contains("note,Score (part),liberties\n"));
    }
}
