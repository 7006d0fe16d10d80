//! The marks file: a person's deductions, decisions, overrides, extensions and comments.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::table::{self, Row, Table};
use super::{loose_id, number, plain_cell, text_cell};
use crate::model::{Decision, Grade, Judgement, Points, Student};
use crate::text;

const FORMAT: &str = "1";
const HEADER: [&str; 11] = [
    "submission",
    "student_id",
    "name",
    "status",
    "deduction",
    "decision",
    "override",
    "extension",
    "comment",
    "hand_in",
    "format",
];
/// The columns that a person fills in.
const JUDGED: [&str; 5] = ["deduction", "decision", "override", "extension", "comment"];
/// Keeps a spreadsheet from taking a hash such as `123e45` for a number.
const HASH_MARK: char = '#';
const HASH_DIGITS: usize = 12;

#[derive(Debug, Default)]
pub struct MarksFile {
    rows: Vec<Marked>,
    by_submission: HashMap<String, Vec<usize>>,
    by_student: HashMap<String, Vec<usize>>,
}

#[derive(Debug)]
struct Marked {
    line: usize,
    submission: String,
    /// None where the person wrote nothing.
    judgement: Option<Judgement>,
}

impl MarksFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = table::read_file(path)?;
        Self::parse(&bytes).with_context(|| format!("cannot use the marks file {}", path.display()))
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let is_header = |cells: &[String]| table::find(cells, &["submission"]).is_some();
        let table = Table::parse(bytes, is_header)?
            .with_context(|| format!("it has no header; start it with {}", HEADER.join(",")))?;
        let columns = Columns::of(&table)?;
        columns.check_format(&table)?;
        let mut marks = Self::default();
        for row in &table.rows {
            let judgement = columns.judgement(row).with_context(|| format!("row {}", row.line))?;
            let submission = columns.text(row, "submission").or(columns.text(row, "student_id"));
            let Some(submission) = submission else {
                ensure!(
                    judgement.is_none(),
                    "row {}: it names no submission; add the name",
                    row.line
                );
                continue;
            };
            let marked = Marked { line: row.line, submission: submission.to_owned(), judgement };
            marks.add(marked, columns.text(row, "student_id"))?;
        }
        Ok(marks)
    }

    fn add(&mut self, new: Marked, student: Option<&str>) -> Result<()> {
        let alike = self.by_submission.entry(loose_id(&new.submission)).or_default();
        let clashes = |old: &&Marked| {
            old.submission.to_lowercase() == new.submission.to_lowercase()
                && old
                    .judgement
                    .as_ref()
                    .zip(new.judgement.as_ref())
                    .is_some_and(|(old, new)| old != new)
        };
        if let Some(old) = alike.iter().map(|&index| &self.rows[index]).find(clashes) {
            bail!(
                "rows {} and {} both judge {:?}; join them in one",
                old.line,
                new.line,
                new.submission
            );
        }
        alike.push(self.rows.len());
        if let Some(student) = student {
            self.by_student.entry(loose_id(student)).or_default().push(self.rows.len());
        }
        self.rows.push(new);
        Ok(())
    }

    /// The rows about a submission: by its name, or failing that by the student's id. So what was
    /// granted to a missing student still holds when the work arrives.
    fn rows_for(&self, submission: &str, student: Option<&Student>) -> Vec<&Marked> {
        let student = student.and_then(|student| student.id.as_deref()).map(loose_id);
        let named = self.by_submission.get(&loose_id(submission));
        let by_id = |index: &'_ HashMap<String, Vec<usize>>| index.get(student.as_ref()?).cloned();
        let indices = named.cloned().or_else(|| by_id(&self.by_student)).unwrap_or_default();
        // A row that a person added may give the student's id in place of the submission's name.
        let indices = indices.into_iter().chain(by_id(&self.by_submission).unwrap_or_default());
        let mut rows: Vec<_> = indices.map(|index| &self.rows[index]).collect();
        rows.retain(|row| row.judgement.is_some());
        rows.sort_by_key(|row| row.submission != submission);
        rows
    }

    pub fn judgement(&self, submission: &str, student: Option<&Student>) -> Option<&Judgement> {
        self.rows_for(submission, student).first()?.judgement.as_ref()
    }

    /// A sentence for each judgement that had no effect.
    pub fn unmatched(&self, grades: &[Grade]) -> Vec<String> {
        let mut used = HashSet::new();
        for grade in grades {
            let rows = self.rows_for(&grade.submission, grade.student.as_ref());
            used.extend(
                rows.iter().filter(|row| row.judgement == rows[0].judgement).map(|row| row.line),
            );
        }
        let unused =
            self.rows.iter().filter(|row| row.judgement.is_some() && !used.contains(&row.line));
        let describe = |row: &Marked| {
            let nearest = text::nearest(
                &row.submission,
                grades.iter().map(|grade| grade.submission.as_str()),
            );
            let hint = nearest.map(|name| format!("; the nearest is {name}")).unwrap_or_default();
            text::printable(format!("{} (row {}{hint})", row.submission, row.line))
        };
        unused.map(describe).collect()
    }

    /// A row for each submission, with nothing judged yet.
    pub fn template(grades: &[Grade]) -> Vec<u8> {
        let mut rows = vec![HEADER.map(str::to_owned).to_vec()];
        for grade in grades {
            let student = grade.student.clone().unwrap_or_default();
            let hash = grade.provenance.submission_hash.as_deref().unwrap_or(Judgement::NO_HAND_IN);
            let cell = |column| match column {
                "submission" => grade.submission.clone(),
                "student_id" => student.id.clone().unwrap_or_default(),
                "name" => student.name.clone().unwrap_or_default(),
                "status" => grade.status.name().to_owned(),
                "hand_in" => format!("{HASH_MARK}{hash:.HASH_DIGITS$}"),
                "format" => FORMAT.to_owned(),
                _ => String::new(),
            };
            rows.push(HEADER.map(|column| text_cell(&cell(column)).into_owned()).to_vec());
        }
        // Excel reads UTF-8 only after a byte-order mark.
        ["\u{feff}".as_bytes(), &table::write(&rows, csv::QuoteStyle::Necessary)].concat()
    }
}

struct Columns {
    separator: u8,
    places: HashMap<&'static str, usize>,
}

impl Columns {
    /// Columns of the instructor's own are welcome, but a misspelt one would lose its marks.
    fn of(table: &Table) -> Result<Self> {
        let mut places = HashMap::new();
        for (index, heading) in table.header.iter().enumerate() {
            let key = table::key(heading);
            let is_meant = |name: &&str| {
                table::key(name) == key.strip_suffix('s').unwrap_or(&key) || table::key(name) == key
            };
            if let Some(name) = HEADER.into_iter().find(is_meant) {
                ensure!(
                    places.insert(name, index).is_none(),
                    "it has two columns called {name}; keep one"
                );
            }
        }
        for heading in &table.header {
            let key = table::key(heading);
            let is_near = |name: &&str| {
                !places.contains_key(name)
                    && (key.contains(name) || strsim::damerau_levenshtein(&key, name) <= 2)
            };
            if let Some(name) = JUDGED.into_iter().find(is_near) {
                bail!("there is a column {heading:?} but no column {name:?}; rename it");
            }
        }
        ensure!(
            JUDGED.iter().any(|name| places.contains_key(name)),
            "it has none of the columns {}; add one",
            JUDGED.join(", ")
        );
        Ok(Self { separator: table.separator, places })
    }

    /// Every row carries the format, so that it survives sorting. A total row has their sum.
    fn check_format(&self, table: &Table) -> Result<()> {
        let formats = table
            .rows
            .iter()
            .filter_map(|row| number::parse(self.text(row, "format")?, self.separator).ok());
        match formats.min().map(|format| format.round().to_string()) {
            Some(format) if format != FORMAT => {
                bail!(
                    "it has format {format}, and this casegrade reads format {FORMAT}; upgrade casegrade"
                )
            }
            _ => Ok(()),
        }
    }

    fn text<'a>(&self, row: &'a Row, column: &str) -> Option<&'a str> {
        row.filled(self.places.get(column).copied()).map(plain_cell)
    }

    fn amount(&self, row: &Row, column: &str) -> Result<Option<Points>> {
        let Some(cell) = self.text(row, column) else { return Ok(None) };
        let days = cell
            .strip_suffix("days")
            .or(cell.strip_suffix("day"))
            .filter(|_| column == "extension");
        let amount =
            number::parse(days.unwrap_or(cell), self.separator).context(column.to_owned())?;
        let fix = match column {
            "deduction" => "write 5 to take 5 points off, and use override to raise a mark",
            _ => "write 0 or more",
        };
        ensure!(amount >= Points::zero(), "{column}: {cell:?} is negative; {fix}");
        Ok(Some(amount))
    }

    fn decision(&self, row: &Row) -> Result<Option<Decision>> {
        let Some(cell) = self.text(row, "decision") else { return Ok(None) };
        Ok(Some(match cell.to_lowercase().as_str() {
            "accept" | "accepted" => Decision::Accept,
            "zero" => Decision::Zero,
            "hold" | "held" => Decision::Hold,
            _ => bail!("decision: {cell:?} is not a decision; write accept, zero or hold"),
        }))
    }

    fn judgement(&self, row: &Row) -> Result<Option<Judgement>> {
        let judgement = Judgement {
            deduction: self.amount(row, "deduction")?,
            decision: self.decision(row)?,
            overriding: self.amount(row, "override")?,
            extension: self.amount(row, "extension")?,
            comment: self.text(row, "comment").map(str::to_owned),
            hand_in: None,
        };
        let hand_in =
            self.text(row, "hand_in").map(|hash| hash.trim_start_matches(HASH_MARK).to_lowercase());
        Ok((judgement != Judgement::default()).then_some(Judgement { hand_in, ..judgement }))
    }
}
