//! Brightspace's grade export: `Lab 3 Points Grade <Numeric MaxPoints:20>`.

use anyhow::Result;

use super::target::{self, ColumnChoice};
use super::{IdentityColumns, Roster, keep};
use crate::model::Lms;
use crate::sheets::table::{self, Table};

const IDS: [&str; 2] = ["OrgDefinedId", "Username"];
const END: &str = "End-of-Line Indicator";

pub fn is_header(cells: &[String]) -> bool {
    table::find(cells, &IDS).is_some()
        && (table::find(cells, &[END]).is_some() || cells.iter().any(|cell| title(cell).is_some()))
}

fn title(heading: &str) -> Option<&str> {
    Some(&heading[..heading.to_ascii_lowercase().rfind(" points grade")?])
}

pub fn read(table: &Table, choice: &ColumnChoice) -> Result<Roster> {
    let target = target::choose(table, choice, |_, heading| title(heading))?;
    let (mut header, kept) = keep(table, &IDS, target.column);
    header.push(END.to_owned());
    let identity = IdentityColumns::of(table, table.column(&IDS));
    let end = table.column(&[END]);
    let (mut people, mut others) = (Vec::new(), Vec::new());
    for row in &table.rows {
        let mut person = identity.person(row, &kept);
        person.student.id = person.student.id.or(person.student.other_ids.first().cloned());
        person.cells.push("#".to_owned());
        // A total below the students has neither a name nor an end mark.
        let is_student =
            person.student.name.is_some() || end.is_none() || row.filled(end).is_some();
        if person.student.id.is_some() && is_student {
            people.push(person)
        } else {
            others.push(row)
        }
    }
    let mut notes = identity.passed_over(others);
    if identity.names.is_empty() {
        notes.push(
            "the roster has no names, and a Brightspace download is matched by name; \
             export it with First Name and Last Name"
                .to_owned(),
        );
    }
    Ok(Roster {
        lms: Some(Lms::Brightspace),
        people,
        top: vec![header],
        mark_column: kept.len() - 1,
        maximum: target.maximum_after("points:", table)?,
        title: target.title,
        notes,
        ..Roster::default()
    })
}
