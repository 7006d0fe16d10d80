//! Blackboard's Grade Center download: `Lab 3 [Total Pts: 20 Score] |771204`.

use anyhow::Result;

use super::target::{self, ColumnChoice};
use super::{IdentityColumns, Roster, keep};
use crate::model::Lms;
use crate::sheets::table::{self, Table, key};

pub fn is_header(cells: &[String]) -> bool {
    table::find(cells, &["Username"]).is_some() && cells.iter().any(|cell| title(cell).is_some())
}

/// Only a column with its number can be uploaded to.
fn title(heading: &str) -> Option<&str> {
    let (rest, number) = heading.rsplit_once('|')?;
    number.trim().parse::<u64>().ok()?;
    Some(rest.rsplit_once('[').map_or(rest, |(title, _)| title))
}

pub fn read(table: &Table, choice: &ColumnChoice) -> Result<Roster> {
    let target = target::choose(table, choice, |_, heading| {
        let is_calculated = key(heading).contains("totalptsupto");
        title(heading).filter(|title| {
            !is_calculated && !matches!(key(title).as_str(), "total" | "weightedtotal")
        })
    })?;
    let (header, kept) = keep(table, &["Last Name", "First Name", "Username"], target.column);
    let identity = IdentityColumns::of(table, table.column(&["Username"]));
    let (students, others): (Vec<_>, Vec<_>) =
        table.rows.iter().partition(|row| row.filled(identity.id).is_some());
    Ok(Roster {
        lms: Some(Lms::Blackboard),
        people: students.iter().map(|row| identity.person(row, &kept)).collect(),
        top: vec![header],
        mark_column: kept.len() - 1,
        maximum: target.maximum_after("total pts:", table)?,
        title: target.title,
        notes: identity.passed_over(others),
        ..Roster::default()
    })
}
