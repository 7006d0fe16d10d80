//! Moodle's worksheet in another language. Its columns are known by their order and their content:
//!
//! participant, [name, ids, email], status, [opens, due, closes], [group], [marker], grade, maximum,
//! …, time of the submission, …, time of the grade.

use std::collections::HashSet;

use anyhow::Result;

use super::target::ColumnChoice;
use super::{Roster, moodle};
use crate::sheets::number;
use crate::sheets::table::{Spreadsheet, Table};

/// The columns that Moodle's importer needs, and the maximum.
const IMPORTED: [&str; 4] = ["Identifier", "Grade", "Maximum Grade", "Last modified (grade)"];

/// None if it is no such worksheet.
pub fn read(sheet: &Spreadsheet, choice: &ColumnChoice) -> Option<Result<Roster>> {
    let is_header =
        |cells: &[String]| cells.iter().filter(|it| it.contains(char::is_alphabetic)).count() >= 5;
    let table = sheet.table(is_header).ok()??;
    let english = english_header(&table)?;
    let translated =
        Table { separator: table.separator, header: english.clone(), rows: table.rows };
    let translate = |mut roster: Roster| {
        let place = |name: &str| english.iter().position(|heading| heading == name);
        let is_imported = Vec::from_iter(roster.top[0].iter().map(|it| IMPORTED.contains(&&**it)));
        roster.mark_column = is_imported[..roster.mark_column].iter().filter(|it| **it).count();
        for row in roster.top.iter_mut().chain(roster.people.iter_mut().map(|it| &mut it.cells)) {
            let mut is_imported = is_imported.iter();
            row.retain(|_| is_imported.next() == Some(&true));
        }
        for heading in roster.top.iter_mut().flatten().chain([&mut roster.title]) {
            if let Some(column) = place(heading) {
                heading.clone_from(&table.header[column]);
            }
        }
        roster
    };
    Some(moodle::read(&translated, choice).map(translate))
}

/// Every column that may be the group's is called "Group". The download's names then tell which is.
fn english_header(table: &Table) -> Option<Vec<String>> {
    let cells = |column| table.rows.iter().map(move |row| row.cell(column));
    let prefix = table.rows.first()?.cell(0).trim_end_matches(|c: char| c.is_ascii_digit());
    let is_participant =
        |cell: &str| cell.strip_prefix(prefix).is_some_and(|it| it.parse::<u64>().is_ok());
    if prefix.len() < 4 || !cells(0).all(is_participant) {
        return None;
    }
    let is_number = |cell: &str| number::parse(cell, table.separator).is_ok();
    let is_time = |cell: &str| cell == "-" || moodle::looks_like_time(cell);
    let is_maximum = |&column: &usize| {
        cells(column).all(|cell| cell == table.rows[0].cell(column) && is_number(cell))
            && cells(column - 1).all(|cell| cell.is_empty() || is_number(cell))
    };
    let maximum = (2..table.header.len()).rfind(is_maximum)?;
    let grade = maximum - 1;
    let mut times = (maximum..table.header.len()).filter(|&column| cells(column).all(is_time));
    let mut header = vec![""; table.header.len()];
    (header[0], header[grade], header[maximum]) = ("Identifier", "Grade", "Maximum Grade");
    header[times.next()?] = "Last modified (submission)";
    header[times.next()?] = "Last modified (grade)";

    let is_email = |&column: &usize| cells(column).any(|cell| cell.contains('@'));
    let email = (2..grade).find(is_email);
    // Names mostly differ. With anonymous marking the status comes first, and mostly repeats.
    let has_names = grade > 1
        && (email.is_some() || 2 * HashSet::<_>::from_iter(cells(1)).len() > table.rows.len());
    let after_identity = email.map_or(1 + usize::from(has_names), |email| email + 1);
    if has_names {
        header[1] = "Full name";
    }
    email.into_iter().for_each(|column| header[column] = "Email address");
    let is_words = |&column: &usize| cells(column).all(|cell| cell.contains(char::is_alphabetic));
    let is_deadline =
        |column| column < grade && cells(column).all(|cell| cell.is_empty() || is_time(cell));
    let has_deadlines = |&status: &usize| (status + 1..=status + 3).all(is_deadline);
    let has_extension = |&column: &usize| {
        cells(column).any(|cell| cell.contains(" - ") && moodle::looks_like_time(cell))
    };
    let between = after_identity..grade;
    // The status comes before the group, so the first column of words is never the group's.
    let words = between.clone().filter(is_words);
    let status = words.clone().find(has_extension).or(words.clone().find(has_deadlines));
    let status = status.or(words.clone().next());
    between.for_each(|column| header[column] = "Group");
    if let Some(status) = status {
        header[status] = "Status";
        if has_deadlines(&status) {
            header[status + 1..=status + 3].copy_from_slice(&["", "Due date", ""]);
        }
    }
    Some(header.into_iter().map(str::to_owned).collect())
}
