//! The marks file: a person's deductions, decisions, overrides, extensions and comments.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::table::{self, Row, Spreadsheet, Table};
use super::{number, plain_cell, text_cell};
use crate::model::{Decision, Grade, MarksRow, Points, Reply, Work, is_likeness};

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
const TO_FILL_IN: [&str; 5] = ["deduction", "decision", "override", "extension", "comment"];
/// Keeps a spreadsheet from taking a hash such as `123e45` for a number.
const HASH_MARK: char = '#';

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
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = table::read_file(path)?;
        Self::parse(&bytes).with_context(|| format!("cannot use the marks file {}", path.display()))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let is_header = |cells: &[String]| table::find(cells, &["submission"]).is_some();
        let table = Spreadsheet::parse(bytes)?
            .table(is_header)?
            .with_context(|| format!("it has no header; start it with {}", HEADER.join(",")))?;
        let columns = Columns::of(&table)?;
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
    pub fn template(grades: &[Grade]) -> Vec<u8> {
        let mut rows = vec![HEADER.map(str::to_owned).to_vec()];
        for Grade { evidence, mark, .. } in grades {
            let student = evidence.student.clone().unwrap_or_default();
            let cell = |column| match column {
                "submission" => evidence.submission.clone(),
                "student_id" => student.id.clone().unwrap_or_default(),
                "name" => student.name.clone().unwrap_or_default(),
                "status" => mark.status.name().to_owned(),
                "hand_in" => format!("{HASH_MARK}{}", Work::of(evidence).label()),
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
            if let Some(name) = TO_FILL_IN.into_iter().find(is_near) {
                bail!("there is a column {heading:?} but no column {name:?}; rename it");
            }
        }
        ensure!(
            TO_FILL_IN.iter().any(|name| places.contains_key(name)),
            "it has none of the columns {}; add one",
            TO_FILL_IN.join(", ")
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

    fn content(&self, row: &Row) -> Result<Option<MarksRow>> {
        let mut content = MarksRow {
            deduction: self.amount(row, "deduction")?,
            overriding: self.amount(row, "override")?,
            extension: self.amount(row, "extension")?,
            comment: self.text(row, "comment").map(str::to_owned),
            ..MarksRow::default()
        };
        let decision = self.text(row, "decision").unwrap_or_default();
        if self.text(row, "submission").is_some_and(is_likeness) {
            return of_group(decision, &content);
        }
        read_decisions(decision, &mut content).context("decision")?;
        let label =
            self.text(row, "hand_in").map(|it| it.trim_start_matches(HASH_MARK).to_lowercase());
        let hand_in = label.filter(|label| !label.is_empty());
        Ok((content != MarksRow::default()).then_some(MarksRow { hand_in, ..content }))
    }
}

/// The row of programs that print alike answers only the doubt that they share.
fn of_group(decision: &str, content: &MarksRow) -> Result<Option<MarksRow>> {
    const RULE: &str = "a group's row takes only the decision accept or reject; the rest goes in each student's own row";
    ensure!(*content == MarksRow::default(), RULE);
    let reply = match decision.to_lowercase().trim_end_matches("unclear").trim_end() {
        "" if decision.is_empty() => return Ok(None),
        "accept" | "accepted" => Reply::Accepted,
        "reject" | "rejected" => Reply::Rejected,
        _ => bail!(RULE),
    };
    Ok(Some(MarksRow { named_replies: vec![(reply, "unclear".to_owned())], ..MarksRow::default() }))
}

/// Reads `zero`, or `accept work-history, sample/1; reject secret/4`.
fn read_decisions(cell: &str, row: &mut MarksRow) -> Result<()> {
    for clause in cell.split([';', '\n']) {
        let mut reply = None;
        for piece in clause.split(',').map(str::trim).filter(|piece| !piece.is_empty()) {
            let (verb, name) = piece.split_once(char::is_whitespace).unwrap_or((piece, ""));
            let mut decide = |decision| {
                let other = row.decision.replace(decision).filter(|other| *other != decision);
                ensure!(other.is_none(), "{cell:?} decides the whole hand-in twice; keep one");
                Ok(None)
            };
            let named = match (&*verb.to_lowercase(), name.trim(), reply) {
                ("accept" | "accepted", "", _) => decide(Decision::Accept)?,
                ("zero", "", _) => decide(Decision::Zero)?,
                ("hold" | "held", "", _) => decide(Decision::Hold)?,
                ("reject" | "rejected", "", _) => {
                    bail!(
                        "{piece:?} needs the name of a hold after it; for no marks at all, write zero"
                    )
                }
                ("accept" | "accepted", name, _) => Some((Reply::Accepted, name)),
                ("reject" | "rejected", name, _) => Some((Reply::Rejected, name)),
                (_, _, Some(reply)) => Some((reply, piece)),
                _ => bail!(
                    "{piece:?} is not a decision; write accept, zero or hold, or for one hold `accept NAME` or `reject NAME`"
                ),
            };
            reply = named.map(|(reply, _)| reply);
            row.named_replies.extend(named.map(|(reply, name)| (reply, name.to_owned())));
        }
    }
    Ok(())
}
