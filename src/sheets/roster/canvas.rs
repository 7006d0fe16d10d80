//! Canvas's gradebook export. Its importer checks the first columns by position.

use anyhow::{Context, Result};

use super::target::{self, ColumnChoice};
use super::{IdentityColumns, Person, Roster, keep};
use crate::model::Lms;
use crate::sheets::number;
use crate::sheets::table::{self, Table, key};

/// Canvas ignores every column whose heading holds one of these.
const TOTALS: [&str; 8] = [
    "currentscore",
    "currentpoints",
    "currentgrade",
    "finalscore",
    "finalpoints",
    "finalgrade",
    "overridescore",
    "overridegrade",
];

pub fn is_header(cells: &[String]) -> bool {
    let has = |names: &[&str]| table::find(cells, names).is_some();
    has(&["Student", "LastName"])
        && has(&["ID"])
        && (has(&["Section", "SIS Login ID"])
            || cells.iter().any(|cell| numbered_title(cell).is_some()))
}

/// `Lab 3` for `Lab 3 (5521)`.
fn numbered_title(heading: &str) -> Option<&str> {
    let (title, number) = heading.trim().strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u64>().is_ok().then_some(title)
}

/// The leading columns, in one of the orders that the importer accepts.
fn leading(table: &Table) -> Vec<&'static str> {
    let has = |name| table.column(&[name]).is_some();
    let mut names =
        if has("Student") { vec!["Student", "ID"] } else { vec!["LastName", "FirstName", "ID"] };
    match (has("SIS User ID"), has("SIS Login ID")) {
        (true, true) => {
            names.extend(["SIS User ID", "SIS Login ID", "Integration ID", "Root Account"])
        }
        (false, true) => names.push("SIS Login ID"),
        _ => {}
    }
    names.push("Section");
    names
}

pub fn read(table: &Table, choice: &ColumnChoice) -> Result<Roster> {
    let identity = IdentityColumns::of(table, table.column(&["ID"]));
    let (students, others): (Vec<_>, Vec<_>) =
        table.rows.iter().partition(|row| row.filled(identity.id).is_some());
    let possible =
        others.iter().find(|row| row.cells.iter().any(|cell| key(cell).contains("pointspossible")));
    let leading = leading(table);
    let is_numbered = table.header.iter().any(|heading| numbered_title(heading).is_some());
    let target = target::choose(table, choice, |column, heading| {
        let is_read_only = TOTALS.iter().any(|total| key(heading).contains(total))
            || possible.is_some_and(|row| key(row.cell(column)) == "readonly");
        let is_free = !is_numbered
            && !heading.is_empty()
            && !identity.other_ids.contains(&column)
            && !leading.iter().any(|name| key(name) == key(heading));
        numbered_title(heading).or(is_free.then_some(heading)).filter(|_| !is_read_only)
    })?;
    let (mut header, mut kept) = keep(table, &leading, target.column);
    if table.column(&["Section"]).is_none() {
        header.insert(header.len() - 1, "Section".to_owned());
        kept.insert(kept.len() - 1, None);
    }
    let written = possible.and_then(|row| row.filled(Some(target.column)));
    let maximum = written.map(|cell| number::parse(cell, table.separator)).transpose();
    let maximum = maximum.with_context(|| format!("Points Possible for {}", target.title))?;
    let mut top = vec![header];
    if let Some(maximum) = &maximum {
        let mut row = vec![String::new(); kept.len() - 2];
        row.insert(0, "    Points Possible".to_owned());
        row.push(format!("{:.2}", maximum.round().to_f64()));
        top.push(row);
    }
    let person = |row: &&table::Row| {
        let person = identity.person(row, &kept);
        let locked = match key(row.cell(target.column)).as_str() {
            "ex" => Some("excused"),
            "na" => Some("not assigned this work"),
            _ => None,
        };
        let is_dummy =
            matches!(person.student.name.as_deref(), Some("Student, Test" | "Test Student"));
        Person { locked, is_dummy, ..person }
    };
    let nameless =
        others.iter().filter(|row| possible.is_none_or(|possible| possible.line != row.line));
    Ok(Roster {
        lms: Some(Lms::Canvas),
        people: students.iter().map(person).collect(),
        top,
        mark_column: kept.len() - 1,
        title: target.title,
        maximum,
        notes: identity.passed_over(nameless.copied()),
        ..Roster::default()
    })
}
