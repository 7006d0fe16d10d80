//! The columns of the marks file, and how their cells are read.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::table::{self, Row, Table};
use super::{number, plain_cell};
use crate::model::{Decision, ManualPart, MarksRow, Points, Reply, is_likeness};

pub const FORMAT: &str = "1";
pub const HEADER: [&str; 11] = [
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
pub const TO_FILL_IN: [&str; 5] = ["deduction", "decision", "override", "extension", "comment"];
/// Keeps a spreadsheet from taking a hash such as `123e45` for a number.
pub const HASH_MARK: char = '#';

/// The fixed column that a heading names.
fn fixed_column(heading: &str) -> Option<&'static str> {
    let key = table::key(heading);
    let is_meant = |name: &&str| {
        table::key(name) == key.strip_suffix('s').unwrap_or(&key) || table::key(name) == key
    };
    HEADER.into_iter().find(is_meant)
}

/// A part may not take the name of a fixed column.
pub fn heading_of(part: &ManualPart) -> String {
    match fixed_column(&part.name) {
        Some(_) => format!("{} (part)", part.name),
        None => part.name.clone(),
    }
}

/// The column of each part that has one. `style` will do for `ex1/style` if no other part is so called.
fn part_columns<'a>(
    table: &Table,
    parts: &'a [ManualPart],
) -> Result<Vec<(&'a ManualPart, usize)>> {
    let mut columns: Vec<(&ManualPart, usize)> = Vec::new();
    for (index, heading) in table.header.iter().enumerate() {
        let is_meant = |name: &str| table::key(name) == table::key(heading);
        let whole = Vec::from_iter(parts.iter().filter(|it| is_meant(&heading_of(it))));
        let short = parts.iter().filter(|it| is_meant(crate::file_kinds::base_name(&it.name)));
        let short = Vec::from_iter(short.filter(|_| fixed_column(heading).is_none()));
        let exact = whole.iter().copied().find(|it| it.name == plain_cell(heading));
        let part = match (exact, &whole[..], &short[..]) {
            (Some(part), ..) | (_, &[part], _) | (_, [], &[part]) => part,
            (_, [], []) => continue,
            (_, [one, ..], _) | (_, _, [one, ..]) => {
                bail!("the column {heading:?} fits several parts; name one, such as {}", one.name)
            }
        };
        let is_first = columns.iter().all(|(other, _)| other.name != part.name);
        ensure!(is_first, "it has two columns for the part {}; keep one", part.name);
        columns.push((part, index));
    }
    Ok(columns)
}

pub struct Columns<'a> {
    separator: u8,
    places: HashMap<&'static str, usize>,
    parts: Vec<(&'a ManualPart, usize)>,
}

impl<'p> Columns<'p> {
    /// Columns of the instructor's own are welcome, but a misspelt one would lose its marks.
    pub fn of(table: &Table, parts: &'p [ManualPart]) -> Result<Self> {
        let (mut places, parts) = (HashMap::new(), part_columns(table, parts)?);
        for (index, heading) in table.header.iter().enumerate() {
            if let Some(name) = fixed_column(heading) {
                ensure!(
                    places.insert(name, index).is_none(),
                    "it has two columns called {name}; keep one"
                );
            }
        }
        let is_of_no_part = |(index, _): &(usize, _)| parts.iter().all(|part| part.1 != *index);
        for (_, heading) in table.header.iter().enumerate().filter(is_of_no_part) {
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
            TO_FILL_IN.iter().any(|name| places.contains_key(name)) || !parts.is_empty(),
            "it has none of the columns {}; add one",
            TO_FILL_IN.join(", ")
        );
        Ok(Self { separator: table.separator, places, parts })
    }

    /// Every row carries the format, so that it survives sorting. A total row has their sum.
    pub fn check_format(&self, table: &Table) -> Result<()> {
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

    pub fn text<'a>(&self, row: &'a Row, column: &str) -> Option<&'a str> {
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

    fn part_points(&self, row: &Row) -> Result<BTreeMap<String, Points>> {
        let mut given = BTreeMap::new();
        for (ManualPart { name, points: most }, column) in &self.parts {
            let Some(cell) = row.filled(Some(*column)).map(plain_cell) else { continue };
            let points = number::parse(cell, self.separator).with_context(|| name.clone())?;
            ensure!(
                points >= Points::zero() && points.round() <= most.round(),
                "{name}: {cell:?} is not from 0 to {}",
                most.round()
            );
            given.insert(name.clone(), points.min(most.clone()));
        }
        Ok(given)
    }

    pub fn content(&self, row: &Row) -> Result<Option<MarksRow>> {
        let mut content = MarksRow {
            parts: self.part_points(row)?,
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
