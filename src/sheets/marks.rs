//! The marks file: a person's deductions, decisions, overrides, extensions and comments.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::marks_columns::{Columns, FORMAT, HASH_MARK, HEADER, TO_FILL_IN, heading_of};
use super::table::{self, Spreadsheet};
use super::text_cell;
use crate::model::{Grade, ManualPart, MarksRow, Work};

#[derive(Debug, Default, PartialEq)]
pub struct MarksFile {
    pub(super) rows: Vec<NamedRow>,
}

#[derive(Debug, PartialEq)]
pub(super) struct NamedRow {
    pub line: usize,
    pub submission: String,
    pub student_id: Option<String>,
    /// None where the person wrote nothing.
    pub content: Option<MarksRow>,
}

impl MarksFile {
    /// Each of the manual `parts` may have a column.
    pub fn read(path: &Path, parts: &[ManualPart]) -> Result<Self> {
        let bytes = table::read_file(path)?;
        Self::parse(&bytes, parts)
            .with_context(|| format!("cannot use the marks file {}", path.display()))
    }

    pub fn parse(bytes: &[u8], parts: &[ManualPart]) -> Result<Self> {
        let is_header = |cells: &[String]| table::find(cells, &["submission"]).is_some();
        let table = Spreadsheet::parse(bytes)?
            .table(is_header)?
            .with_context(|| format!("it has no header; start it with {}", HEADER.join(",")))?;
        let columns = Columns::of(&table, parts)?;
        columns.check_format(&table)?;
        let (mut rows, mut filled) = (Vec::new(), HashMap::new());
        for row in &table.rows {
            let content = columns.content(row).with_context(|| format!("row {}", row.line))?;
            let student_id = columns.text(row, "student_id");
            let Some(submission) = columns.text(row, "submission").or(student_id) else {
                ensure!(
                    content.is_none(),
                    "row {}: it names no submission; add the name",
                    row.line
                );
                continue;
            };
            if let Some(content) = &content {
                let (line, first) =
                    filled.entry(submission.to_lowercase()).or_insert((row.line, content.clone()));
                // A spreadsheet makes `7` of `007`, and only their labels then tell the two apart.
                let labels = first.hand_in.as_ref().zip(content.hand_in.as_ref());
                ensure!(
                    first == content || labels.is_some_and(|(one, other)| one != other),
                    "rows {line} and {} are both about {submission:?}; join them in one, or correct a name",
                    row.line
                );
            }
            let (submission, student_id) = (submission.to_owned(), student_id.map(str::to_owned));
            rows.push(NamedRow { line: row.line, submission, student_id, content });
        }
        Ok(Self { rows })
    }

    /// What people wrote, without the rows that they left empty.
    pub fn entries(&self) -> Vec<(&str, &MarksRow)> {
        self.rows.iter().filter_map(|row| Some((&*row.submission, row.content.as_ref()?))).collect()
    }

    /// A row for each submission, with nothing decided yet.
    pub fn template(grades: &[Grade], parts: &[ManualPart]) -> Vec<u8> {
        let mut header = HEADER.map(str::to_owned).to_vec();
        let first_to_fill_in = HEADER.iter().take_while(|it| !TO_FILL_IN.contains(it)).count();
        header.splice(first_to_fill_in..first_to_fill_in, parts.iter().map(heading_of));
        let mut rows = vec![header.iter().map(|it| text_cell(it).into_owned()).collect()];
        for Grade { evidence, mark, .. } in grades {
            let student = evidence.student.clone().unwrap_or_default();
            let cell = |column: &str| match column {
                "submission" => evidence.submission.clone(),
                "student_id" => student.id.clone().unwrap_or_default(),
                "name" => student.name.clone().unwrap_or_default(),
                "status" => mark.status.name().to_owned(),
                "hand_in" => format!("{HASH_MARK}{}", Work::of(evidence).label()),
                "format" => FORMAT.to_owned(),
                _ => String::new(),
            };
            rows.push(header.iter().map(|column| text_cell(&cell(column)).into_owned()).collect());
        }
        // Excel reads UTF-8 only after a byte-order mark.
        ["\u{feff}".as_bytes(), &table::write(&rows, csv::QuoteStyle::Necessary)].concat()
    }
}
