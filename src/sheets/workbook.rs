//! The cells of an `.xlsx` workbook, as the text that a CSV would hold.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use crate::model::MIB;

/// Far beyond any class. They bound the memory that a hostile file can take.
const MOST_CELLS: usize = 4_000_000;
const MOST_UNPACKED: u128 = 256 * MIB as u128;

pub struct Worksheet {
    pub name: String,
    /// Each row that is not empty, with its number from 1.
    pub rows: Vec<(usize, Vec<String>)>,
}

/// The sheets that a person sees.
pub fn read(bytes: &[u8]) -> Result<Vec<Worksheet>> {
    const ADVICE: &str = "it is no readable .xlsx workbook; save it as CSV or as .xlsx";
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).context(ADVICE)?.decompressed_size();
    ensure!(unpacked.is_none_or(|size| size <= MOST_UNPACKED), "it is too large; save it as CSV");
    let mut workbook = Xlsx::new(Cursor::new(bytes)).context(ADVICE)?;
    let shown = workbook.sheets_metadata().iter();
    let shown =
        shown.filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
    let names = Vec::from_iter(shown.map(|sheet| sheet.name.clone()));
    let (mut sheets, mut count) = (Vec::new(), 0);
    for name in names {
        let mut cells = workbook.worksheet_cells_reader(&name).context(ADVICE)?;
        let mut rows: Vec<(usize, Vec<String>)> = Vec::new();
        while let Some(cell) = cells.next_cell_with_formula().context(ADVICE)? {
            let (line, column) = (cell.pos.0 as usize + 1, cell.pos.1 as usize);
            if cell.value == DataRef::Empty && cell.formula.is_some() {
                bail!(
                    "sheet {name:?}, row {line}: a formula has no value yet; open the workbook in a spreadsheet and save it"
                );
            }
            let text = text(cell.value);
            if text.is_empty() {
                continue;
            }
            if rows.last().is_none_or(|(last, _)| *last != line) {
                rows.push((line, Vec::new()));
            }
            let (_, row) = rows.last_mut().expect("a row was just added");
            count += (column + 1).saturating_sub(row.len());
            ensure!(count <= MOST_CELLS, "it has too many cells; save the class's sheet as CSV");
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text;
        }
        sheets.push(Worksheet { name, rows });
    }
    Ok(sheets)
}

fn text(value: DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::Int(number) => number.to_string(),
        // A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(number).to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
