//! Moodle's offline grading worksheet.

use anyhow::{Context, Result, ensure};

use super::target::{self, ColumnChoice};
use super::{IdentityColumns, Person, Roster};
use crate::intake::written_time;
use crate::model::{Lms, Receipt};
use crate::sheets::number;
use crate::sheets::table::{self, Row, Table, key};

const HEADINGS: [&str; 7] = [
    "Identifier",
    "Full name",
    "Email address",
    "Status",
    "Grade",
    "Maximum Grade",
    "Last modified (grade)",
];

pub fn is_header(cells: &[String]) -> bool {
    let has = |name| table::find(cells, &[name]).is_some();
    has("Identifier") && has("Grade")
}

pub fn read(table: &Table, choice: &ColumnChoice) -> Result<Roster> {
    ensure!(
        table.column(&["Scale"]).is_none(),
        "the assignment is graded on a scale; change it to points, then download the worksheet again"
    );
    // A worksheet is for one assignment, so whatever --column says is no reason to stop.
    let only = ColumnChoice { column: None, ..*choice };
    let target =
        target::choose(table, &only, |_, heading| (key(heading) == "grade").then_some("Grade"))?;
    let found =
        HEADINGS.iter().filter_map(|name| Some(((*name).to_owned(), Some(table.column(&[name])?))));
    let (header, kept): (Vec<_>, Vec<_>) = found.unzip();
    let identity = IdentityColumns::of(table, table.column(&["Identifier"]));
    let (students, others): (Vec<_>, Vec<_>) =
        table.rows.iter().partition(|row| participant(row, &identity).is_some());
    let mut notes = identity.passed_over(others);
    if table.column(&["Last modified (grade)"]).is_none() {
        notes.push(
            "Moodle will refuse the file: the worksheet lacks the column \"Last modified (grade)\""
                .to_owned(),
        );
    }
    let times = table.column(&["Last modified (submission)"]);
    let maxima = table.column(&["Maximum Grade"]);
    let maximum = students.iter().find_map(|row| row.filled(maxima));
    let maximum = maximum
        .map(|cell| number::parse(cell, table.separator))
        .transpose()
        .context("Maximum Grade")?;
    let [status, due, changeable] =
        ["Status", "Due date", "Grade can be changed"].map(|name| table.column(&[name]));
    let groups =
        Vec::from_iter((0..table.header.len()).filter(|&it| key(&table.header[it]) == "group"));
    let first_id = students.first().and_then(|row| row.filled(identity.id)).unwrap_or_default();
    let person = |row: &&Row| {
        let mut person = identity.person(row, &kept);
        person.student.id = participant(row, &identity).map(str::to_owned);
        if let (Some(maximum), Some(place)) =
            (&maximum, kept.iter().position(|column| *column == maxima))
        {
            person.cells[place] = format!("{:.2}", maximum.round().to_f64());
        }
        let cell = |column| row.filled(column).unwrap_or_default();
        Person {
            groups: groups
                .iter()
                .filter_map(|&it| Some((it, row.filled(Some(it))?.to_owned())))
                .collect(),
            receipt: receipt(cell(status), cell(due), cell(times)),
            locked: row
                .filled(changeable)
                .filter(|cell| key(cell) == "no")
                .map(|_| "locked in Moodle"),
            ..person
        }
    };
    let people = Vec::from_iter(students.iter().map(person));
    notes.extend(people.iter().find(|it| it.receipt.has_unread_time).map(|Person { line, .. }| {
        format!("a time in row {line} of the worksheet was not read, so that work gets no late penalty; download the worksheet in English")
    }));
    Ok(Roster {
        lms: Some(Lms::Moodle),
        people,
        participant_word: first_id.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned(),
        mark_column: kept.iter().take_while(|column| **column != Some(target.column)).count(),
        top: vec![header],
        title: target.title,
        maximum,
        notes,
    })
}

/// `7301` for `Participant 7301`.
fn participant<'a>(row: &'a Row, identity: &IdentityColumns) -> Option<&'a str> {
    row.filled(identity.id)?
        .rsplit(|c: char| !c.is_ascii_digit())
        .next()
        .filter(|digits| !digits.is_empty())
}

/// What one row says of the hand-in's time and state.
fn receipt(status: &str, due: &str, handed_in: &str) -> Receipt {
    // Moodle joins the state, any lateness and any extension with " - ".
    let mut remarks = status.split(" - ").map(|remark| remark.trim_end_matches([' ', '-']));
    let state = remarks.next().unwrap_or_default();
    let extension = remarks.find(|remark| looks_like_time(remark));
    let deadlines = Vec::from_iter(extension.into_iter().chain([due]).filter(|it| is_given(it)));
    // A deadline lasts to the end of its minute.
    let deadline = |text: &&str| written_time(text)?.with().second(59).build().ok();
    let is_unread = |text: &str| is_given(text) && written_time(text).is_none();
    Receipt {
        time: written_time(handed_in),
        deadline: deadlines.iter().filter_map(deadline).max(),
        has_unread_time: is_unread(handed_in) || deadlines.iter().any(|text| is_unread(text)),
        late: status.split_whitespace().any(|word| key(word) == "late"),
        // "Draft (not submitted)" is the one state with brackets, in the translations too.
        is_draft: state.ends_with([')', '）']) || key(state).starts_with("draft"),
        ..Receipt::default()
    }
}

fn is_given(cell: &str) -> bool {
    !matches!(cell, "" | "-")
}

/// A time of day and a year, in any language.
pub fn looks_like_time(cell: &str) -> bool {
    let mut numbers = cell.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
    numbers.clone().count() >= 4 && numbers.any(|number| number.len() == 4)
}
