//! Moodle's offline grading worksheet.

use anyhow::{Context, Result, ensure};

use super::target::{self, Wish};
use super::{Identity, Person, Roster};
use crate::intake::written_time;
use crate::model::Lms;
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

pub fn read(table: &Table, wish: &Wish) -> Result<Roster> {
    ensure!(
        table.column(&["Scale"]).is_none(),
        "the assignment is graded on a scale; change it to points, then download the worksheet again"
    );
    // A worksheet is for one assignment, so whatever --column says is no reason to stop.
    let only = Wish { column: None, ..*wish };
    let target =
        target::choose(table, &only, |_, heading| (key(heading) == "grade").then_some("Grade"))?;
    let found =
        HEADINGS.iter().filter_map(|name| Some(((*name).to_owned(), Some(table.column(&[name])?))));
    let (header, kept): (Vec<_>, Vec<_>) = found.unzip();
    let identity = Identity::of(table, table.column(&["Identifier"]));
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
    let unread = students
        .iter()
        .filter_map(|row| row.filled(times))
        .find(|time| *time != "-" && written_time(time).is_none());
    notes.extend(unread.map(|time| {
        format!("the worksheet's time {time:?} was not read, so that work counts as on time; use the worksheet as Moodle wrote it")
    }));
    let maxima = table.column(&["Maximum Grade"]);
    let maximum = students.iter().find_map(|row| row.filled(maxima));
    let maximum = maximum
        .map(|cell| number::parse(cell, table.separator))
        .transpose()
        .context("Maximum Grade")?;
    let [status, group, changeable] =
        ["Status", "Group", "Grade can be changed"].map(|name| table.column(&[name]));
    let person = |row: &&Row| {
        let mut person = identity.person(row, &kept);
        person.student.id = participant(row, &identity).map(str::to_owned);
        Person {
            group: row.filled(group).map(str::to_owned),
            handed_in: row.filled(times).and_then(written_time),
            is_late: row
                .filled(status)
                .is_some_and(|status| status.split_whitespace().any(|word| key(word) == "late")),
            locked: row
                .filled(changeable)
                .filter(|cell| key(cell) == "no")
                .map(|_| "locked in Moodle"),
            ..person
        }
    };
    Ok(Roster {
        lms: Some(Lms::Moodle),
        people: students.iter().map(person).collect(),
        mark_column: kept.iter().take_while(|column| **column != Some(target.column)).count(),
        top: vec![header],
        title: target.title,
        maximum,
        notes,
    })
}

/// `7301` for `Participant 7301`.
fn participant<'a>(row: &'a Row, identity: &Identity) -> Option<&'a str> {
    row.filled(identity.id)?
        .rsplit(|c: char| !c.is_ascii_digit())
        .next()
        .filter(|digits| !digits.is_empty())
}
