//! Rows and cells from a workbook or a text file, whatever its encoding and separator, and whatever
//! stands above its header.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::workbook::{self, Worksheet};
use crate::model::MIB;
use crate::{disk, text};

pub struct Table {
    pub separator: u8,
    pub header: Vec<String>,
    /// Those below the header that are not empty.
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    /// From 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// The cell, where there is such a column and something in it.
    pub fn filled(&self, column: Option<usize>) -> Option<&str> {
        Some(self.cell(column?)).filter(|cell| !cell.is_empty())
    }
}

/// A heading's letters and digits in lower case, so that `Hand in` is `hand_in`.
pub fn key(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The column with the first of `names` that is there.
pub fn find(header: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| header.iter().position(|heading| key(heading) == key(name)))
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    disk::read(path, 64 * MIB)
}

const MOST_TITLE_ROWS: usize = 50;

/// A file in which tables can be looked for.
pub enum Spreadsheet {
    Text(String),
    Workbook(Vec<Worksheet>),
}

impl Spreadsheet {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(
            !bytes.starts_with(b"\xd0\xcf\x11\xe0"),
            "it is an old or a password-protected workbook; save it as CSV or as .xlsx"
        );
        Ok(match bytes.starts_with(b"PK\x03\x04") {
            true => Self::Workbook(workbook::read(bytes)?),
            false => Self::Text(decode(bytes)),
        })
    }

    /// None if no row is a header.
    pub fn table(&self, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Table>> {
        match self {
            Self::Text(text) => Table::in_text(text, is_header),
            Self::Workbook(sheets) => Table::in_workbook(sheets, is_header),
        }
    }
}

impl Table {
    fn new(separator: u8, header: &[String], mut rows: Vec<Row>) -> Self {
        rows.retain(|row| {
            row.cells != header && row.cells.iter().any(|cell| !cell.trim().is_empty())
        });
        Self { separator, header: header.iter().map(|it| it.trim().to_owned()).collect(), rows }
    }

    fn in_workbook(
        sheets: &[Worksheet],
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Option<Self>> {
        let mut found = sheets.iter().filter_map(|sheet| {
            let header =
                sheet.rows.iter().take(MOST_TITLE_ROWS).position(|(_, cells)| is_header(cells))?;
            Some((&sheet.name, &sheet.rows[header..]))
        });
        let Some((name, rows)) = found.next() else { return Ok(None) };
        if let Some((other, _)) = found.next() {
            bail!("the sheets {name:?} and {other:?} could each be meant; hide or remove one");
        }
        let below = rows[1..].iter().map(|(line, cells)| Row { line: *line, cells: cells.clone() });
        Ok(Some(Self::new(b',', &rows[0].1, below.collect())))
    }

    fn in_text(text: &str, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Self>> {
        let mut best: Option<(u8, usize, Vec<String>)> = None;
        for separator in *b",;\t|" {
            let mut top = rows(text, separator).take(MOST_TITLE_ROWS).enumerate();
            let Some((index, row)) = top.find(|(_, row)| is_header(&row.cells)) else { continue };
            if best.as_ref().is_none_or(|(.., header)| row.cells.len() > header.len()) {
                best = Some((separator, index, row.cells));
            }
        }
        let Some((separator, index, header)) = best else { return Ok(None) };
        // A quote that is never closed would swallow this line, and every row before it.
        let text = format!("{text}\nend");
        let mut rows: Vec<_> = rows(&text, separator).skip(index + 1).collect();
        let last = rows.pop().context("the header has a quotation mark that is never closed")?;
        ensure!(last.cells == ["end"], "row {}: a quotation mark is never closed", last.line);
        for row in &rows {
            if let Some(extra) =
                row.cells.iter().skip(header.len()).find(|cell| !cell.trim().is_empty())
            {
                bail!(
                    "row {}: {extra:?} stands beyond the last column; put a cell that holds {:?} in quotes",
                    row.line,
                    char::from(separator)
                );
            }
        }
        Ok(Some(Self::new(separator, &header, rows)))
    }

    pub fn column(&self, names: &[&str]) -> Option<usize> {
        find(&self.header, names)
    }
}

fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [1..=0x7f, 0, ..] => encoding_rs::UTF_16LE.decode(bytes).0.into_owned(),
        [0, 1..=0x7f, ..] => encoding_rs::UTF_16BE.decode(bytes).0.into_owned(),
        _ => text::decode(bytes),
    };
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Text in memory, with rows of any length, leaves the reader nothing to fail on.
    reader.into_records().map_while(Result::ok).map(|record| {
        let (line, byte) =
            record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let empty_lines = text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count();
        Row { line: line + empty_lines, cells: record.iter().map(str::to_owned).collect() }
    })
}

/// Commas and UTF-8. Every row has as many cells as the first.
pub fn write(rows: &[Vec<String>], quoting: csv::QuoteStyle) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer =
        csv::WriterBuilder::new().flexible(true).quote_style(quoting).from_writer(&mut bytes);
    for row in rows {
        writer.write_record(row).expect("writing to memory does not fail");
    }
    drop(writer);
    bytes
}
