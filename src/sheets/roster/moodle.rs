//! Moodle's offline grading worksheet.

use anyhow::{Context, Result, ensure};

use super::target::{self, ColumnChoice};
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
        if let (Some(maximum), Some(place)) =
            (&maximum, kept.iter().position(|column| *column == maxima))
        {
            person.cells[place] = format!("{:.2}", maximum.round().to_f64());
        }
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

/// A worksheet in another language is known by its shape: participants in the first column, the
/// grade before its constant maximum, and then the times of the submission and of the grade.
pub fn read_translated(table: &Table, choice: &ColumnChoice) -> Option<Result<Roster>> {
    let all =
        |column, test: &dyn Fn(&str) -> bool| table.rows.iter().all(|row| test(row.cell(column)));
    let first = table.rows.first()?;
    let prefix = first.cell(0).trim_end_matches(|c: char| c.is_ascii_digit());
    let is_participant =
        |cell: &str| cell.strip_prefix(prefix).is_some_and(|rest| rest.parse::<u64>().is_ok());
    let is_number = |cell: &str| number::parse(cell, table.separator).is_ok();
    let is_time = |cell: &str| cell == "-" || (cell.contains(':') && cell.contains("20"));
    let maximum = (2..table.header.len()).rfind(|&column| {
        all(column, &|cell| cell == first.cell(column) && is_number(cell))
            && all(column - 1, &|cell| cell.is_empty() || is_number(cell))
    })?;
    let mut times = (maximum..table.header.len()).filter(|&column| all(column, &is_time));
    let names = [
        (0, "Identifier"),
        (maximum - 1, "Grade"),
        (maximum, "Maximum Grade"),
        (times.next()?, "Last modified (submission)"),
        (times.next()?, "Last modified (grade)"),
    ];
    if prefix.len() < 4 || !all(0, &is_participant) {
        return None;
    }
    let english =
        |column| names.iter().find(|(at, _)| *at == column).map_or("", |(_, name)| name).to_owned();
    let header = (0..table.header.len()).map(english).collect();
    let translate = |mut roster: Roster| {
        for heading in roster.top.iter_mut().flatten().chain([&mut roster.title]) {
            if let Some((column, _)) = names.iter().find(|(_, name)| name == heading) {
                heading.clone_from(&table.header[*column]);
            }
        }
        roster
    };
    Some(
        read(&Table { separator: table.separator, header, rows: table.rows.clone() }, choice)
            .map(translate),
    )
}
