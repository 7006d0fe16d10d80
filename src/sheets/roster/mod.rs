//! The instructor's gradebook export: who is in the class, and the file that the LMS takes back.

mod blackboard;
mod brightspace;
mod canvas;
mod fill;
mod identity;
mod list;
mod matching;
mod moodle;
mod moodle_translated;
mod target;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use self::identity::{IdentityColumns, keep};
use self::matching::Claim;
use self::target::ColumnChoice;
use super::table::{self, Spreadsheet, Table};
use crate::intake::{Entry, Ids};
use crate::model::{Lms, Points, Receipt, Student};

#[derive(Default)]
pub struct Roster {
    /// None for a plain list of students.
    lms: Option<Lms>,
    people: Vec<Person>,
    /// The rows above the students in the filled file.
    top: Vec<Vec<String>>,
    /// Where the mark goes in a row of the filled file.
    mark_column: usize,
    /// What to call that column.
    title: String,
    maximum: Option<Points>,
    notes: Vec<String>,
    /// What Moodle calls a student whose name it hides: "Participant".
    participant_word: String,
}

#[derive(Default)]
struct Person {
    line: usize,
    /// The id is the one by which this LMS finds the student.
    student: Student,
    /// The cells that may name this person's Moodle group, each with its column.
    groups: Vec<(usize, String)>,
    /// What the roster says of the hand-in's time.
    receipt: Receipt,
    /// Why the mark must stay as it is.
    locked: Option<&'static str>,
    /// Canvas's test student is never missing.
    is_dummy: bool,
    /// This person's row in the filled file.
    cells: Vec<String>,
}

impl Person {
    fn is_same_student(&self, other: &Self) -> bool {
        let (one, other) = (&self.student, &other.student);
        (&one.id, &one.name, &one.email) == (&other.id, &other.name, &other.email)
    }
}

#[derive(Debug, Default)]
pub struct Enrolment {
    /// Those who handed nothing in, each with a submission id of their own.
    pub missing: Vec<(String, Student)>,
    /// The ids of the submissions that belong to nobody on the roster, or could be several's.
    pub unmatched: Vec<String>,
}

pub struct Filled {
    pub file_name: String,
    /// None where there can be no file to import.
    pub bytes: Option<Vec<u8>>,
    /// How the marks were scaled, and who was left out.
    pub notes: Vec<String>,
}

type IsHeader = fn(&[String]) -> bool;
type ReadRoster = fn(&Table, &ColumnChoice) -> Result<Roster>;

/// The most particular first.
const LAYOUTS: [(IsHeader, ReadRoster); 4] = [
    (moodle::is_header, moodle::read),
    (brightspace::is_header, brightspace::read),
    (blackboard::is_header, blackboard::read),
    (canvas::is_header, canvas::read),
];

impl Roster {
    /// `column` names the column for the marks. Otherwise it is the only one, or the one named
    /// after the problem.
    pub fn read(path: &Path, column: Option<&str>, problem: &str) -> Result<Self> {
        let bytes = table::read_file(path)?;
        Self::parse(&bytes, column, problem)
            .with_context(|| format!("cannot use the roster {}", path.display()))
    }

    pub(super) fn parse(bytes: &[u8], column: Option<&str>, problem: &str) -> Result<Self> {
        let (sheet, choice) = (Spreadsheet::parse(bytes)?, ColumnChoice { column, problem });
        for (is_header, read) in LAYOUTS {
            if let Some(table) = sheet.table(is_header)? {
                return read(&table, &choice)?.checked();
            }
        }
        if let Some(roster) = moodle_translated::read(&sheet, &choice) {
            return roster?.checked();
        }
        if let Some(table) = sheet.table(list::is_header)? {
            return list::read(&table, &choice)?.checked();
        }
        bail!(
            "it has no header that tells students apart; export the gradebook from Canvas, Moodle, \
             Blackboard or Brightspace, or give a list with a column id, username, email or name"
        )
    }

    fn checked(mut self) -> Result<Self> {
        let mut seen: HashMap<String, usize> = HashMap::new();
        let mut people: Vec<Person> = Vec::new();
        for person in self.people {
            let id = person.student.id.as_deref().map(str::to_lowercase);
            match id.as_ref().and_then(|id| Some(&people[*seen.get(id)?])) {
                // A student in two sections is listed twice.
                Some(first) if first.is_same_student(&person) => {}
                Some(first) => bail!(
                    "rows {} and {} have the same id, {:?}; export the file again",
                    first.line,
                    person.line,
                    person.student.id.unwrap_or_default()
                ),
                None => {
                    seen.extend(id.map(|id| (id, people.len())));
                    people.push(person);
                }
            }
        }
        ensure!(!people.is_empty(), "it lists no students");
        self.people = people;
        self.maximum = self.maximum.filter(|maximum| *maximum > Points::zero());
        Ok(self)
    }

    /// What the LMS's column is out of.
    pub fn maximum(&self) -> Option<&Points> {
        self.maximum.as_ref()
    }

    /// The names on a Canvas roster as its downloads spell them, by user id.
    pub fn canvas_users(&self) -> HashMap<String, String> {
        let students =
            self.people.iter().filter(|_| self.lms == Some(Lms::Canvas)).map(|it| &it.student);
        let user = |it: &Student| {
            Some((it.id.clone()?, table::key(it.name.as_deref().unwrap_or_default())))
        };
        students.filter_map(user).collect()
    }

    /// Completes each entry with what the roster knows of its student.
    pub fn enrol(&self, entries: &mut [Entry]) -> Enrolment {
        let claims = entries.iter().map(|Entry { id, student, attempts }| Claim {
            submission: id,
            student: student.as_ref(),
            lms: attempts.last().and_then(|attempt| attempt.receipt.lms),
            is_plain_entry: student.is_none(),
        });
        let claims: Vec<_> = claims.collect();
        // Nobody can be told from anybody, so nobody is missing. `fill` says why.
        if claims.iter().any(Claim::is_anonymous) {
            return Enrolment::default();
        }
        let matches = matching::find(self, &claims);
        let mut enrolment = Enrolment::default();
        let mut ids = Ids::default();
        for (entry, found) in entries.iter_mut().zip(&matches) {
            ids.claim(&entry.id);
            match found.people() {
                [] => enrolment.unmatched.push(entry.id.clone()),
                people => self.complete(entry, people, found.is_group()),
            }
        }
        let present: HashSet<_> = matches.iter().flat_map(|found| found.people()).collect();
        for (index, person) in self.people.iter().enumerate() {
            if !present.contains(&index) && !person.is_dummy {
                enrolment
                    .missing
                    .push((ids.claim(&self.submission_id(person)), person.student.clone()));
            }
        }
        enrolment
    }

    fn complete(&self, entry: &mut Entry, people: &[usize], is_group: bool) {
        let person = &self.people[people[0]];
        if is_group {
            // A group's number would pass for some participant's.
            entry.student.iter_mut().for_each(|group| group.id = None);
        } else {
            let (known, listed) =
                (entry.student.take().unwrap_or_default(), person.student.clone());
            entry.student = Some(Student {
                id: listed.id.or(known.id),
                name: listed.name.or(known.name),
                email: listed.email.or(known.email),
                other_ids: listed.other_ids,
            });
        }
        let Some(latest) = entry.attempts.last_mut() else { return };
        let receipt = &mut latest.receipt;
        receipt.time = receipt.time.or(person.receipt.time);
        // One member's extension serves the whole group.
        for listed in people.iter().map(|&member| &self.people[member].receipt) {
            receipt.deadline = receipt.deadline.max(listed.deadline);
            receipt.has_unread_time |= listed.has_unread_time;
        }
        receipt.late |= people.iter().all(|&member| self.people[member].receipt.late);
        receipt.is_draft |= person.receipt.is_draft;
    }

    /// The id that this person's work would have in a download.
    fn submission_id(&self, person: &Person) -> String {
        let Student { id, name, email, .. } = &person.student;
        let name = match self.lms {
            Some(Lms::Canvas) => name.as_deref().map(table::key),
            _ => name.clone(),
        };
        [name, id.clone().or(email.clone())].into_iter().flatten().collect::<Vec<_>>().join("-")
    }
}
