//! Any other list of students. It comes back whole, with a column for the marks.

use anyhow::Result;

use super::Roster;
use super::identity::{EMAILS, FULL_NAMES, IdentityColumns, OTHER_IDS};
use super::target::ColumnChoice;
use crate::model::Student;
use crate::sheets::table::{self, Table};
use crate::sheets::{number, text_cell};

pub fn is_header(cells: &[String]) -> bool {
    [&OTHER_IDS[..], &EMAILS, &FULL_NAMES, &["Last Name"]]
        .iter()
        .any(|names| table::find(cells, names).is_some())
}

pub fn read(table: &Table, choice: &ColumnChoice) -> Result<Roster> {
    let title = choice.column.unwrap_or(choice.problem);
    let mut header = table.header.clone();
    let mut kept: Vec<_> = (0..header.len()).map(Some).collect();
    let mark_column = table.column(&[title]).unwrap_or_else(|| {
        header.push(title.to_owned());
        kept.push(None);
        table.header.len()
    });
    let identity = IdentityColumns::of(table, table.column(&OTHER_IDS));
    let mut people: Vec<_> = table.rows.iter().map(|row| identity.person(row, &kept)).collect();
    people.retain(|person| person.student != Student::default());
    for cell in people.iter_mut().flat_map(|person| &mut person.cells) {
        if !cell.starts_with('\'') && number::parse(cell, table.separator).is_err() {
            *cell = text_cell(cell).into_owned();
        }
    }
    let title = title.to_owned();
    Ok(Roster { lms: None, people, top: vec![header], mark_column, title, ..Roster::default() })
}
