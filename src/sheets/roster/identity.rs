//! Who a row of a roster is about.

use super::Person;
use crate::model::Student;
use crate::sheets::table::{Row, Table};
use crate::sheets::{text_cell, whole_number};

/// The columns that say who a row is about, in most layouts.
pub struct IdentityColumns {
    pub id: Option<usize>,
    /// The whole name, or the first and the last.
    pub names: Vec<usize>,
    email: Option<usize>,
    pub other_ids: Vec<usize>,
}

pub const OTHER_IDS: [&str; 17] = [
    "ID",
    "Student ID",
    "SID",
    "ID number",
    "Student number",
    "OrgDefinedId",
    "SIS User ID",
    "User ID",
    "Username",
    "Login",
    "SIS Login ID",
    "NetID",
    "GitHub username",
    "Identifier",
    "Identifiant",
    "Identificador",
    "Identificativo",
];
pub const FULL_NAMES: [&str; 4] = ["Student", "Full name", "Student name", "Name"];
pub const EMAILS: [&str; 2] = ["Email", "Email address"];

impl IdentityColumns {
    pub fn of(table: &Table, id: Option<usize>) -> Self {
        let first = table.column(&["First Name", "Given name"]);
        let last = table.column(&["Last Name", "Surname", "Family name"]);
        let names = match table.column(&FULL_NAMES) {
            Some(whole) if first.and(last).is_none() => vec![whole],
            _ => first.into_iter().chain(last).collect(),
        };
        let other_ids = OTHER_IDS.iter().filter_map(|name| table.column(&[name])).collect();
        Self { id, names, email: table.column(&EMAILS), other_ids }
    }

    /// A note for each row that names someone, but lacks the id.
    pub fn passed_over<'a>(&self, rows: impl IntoIterator<Item = &'a Row>) -> Vec<String> {
        let note = |row: &Row| {
            let name = self.names.iter().find_map(|&column| row.filled(Some(column)))?;
            Some(format!("row {} of the roster ({name}) has no id, and was passed over", row.line))
        };
        rows.into_iter().filter_map(note).collect()
    }

    /// `kept` are the columns of the filled file; `None` stands for a new, empty one.
    pub fn person(&self, row: &Row, kept: &[Option<usize>]) -> Person {
        let id = |column| {
            let id = row.filled(column)?.trim_start_matches('#');
            whole_number(id).or(Some(id).filter(|id| !id.is_empty()))
        };
        let names: Vec<_> =
            self.names.iter().filter_map(|&column| row.filled(Some(column))).collect();
        let cell = |column: &Option<usize>| match *column {
            // No LMS goes by the name when it has an id, so the name can be made safe.
            Some(column) if self.names.contains(&column) => {
                text_cell(row.cell(column)).into_owned()
            }
            Some(column) if self.other_ids.contains(&column) => {
                whole_number(row.cell(column)).unwrap_or(row.cell(column)).to_owned()
            }
            column => row.filled(column).unwrap_or_default().to_owned(),
        };
        Person {
            line: row.line,
            student: Student {
                id: id(self.id).map(str::to_owned),
                name: Some(names.join(" ")).filter(|name| !name.is_empty()),
                email: row.filled(self.email).map(str::to_owned),
                other_ids: Vec::from_iter(
                    self.other_ids.iter().filter_map(|&column| id(Some(column))).map(str::to_owned),
                ),
            },
            cells: kept.iter().map(cell).collect(),
            ..Person::default()
        }
    }
}

/// The columns that are there, each under the heading that the LMS expects, then the marks' column.
pub fn keep(table: &Table, names: &[&str], target: usize) -> (Vec<String>, Vec<Option<usize>>) {
    let found =
        names.iter().filter_map(|name| Some(((*name).to_owned(), Some(table.column(&[name])?))));
    found.chain([(table.header[target].clone(), Some(target))]).unzip()
}
