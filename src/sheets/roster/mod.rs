//! The instructor's gradebook export: who is in the class, and the file that the LMS takes back.

mod blackboard;
mod brightspace;
mod canvas;
mod fill;
mod identity;
mod list;
mod matching;
mod moodle;
mod target;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use jiff::civil::DateTime;

use self::identity::{Identity, keep};
use self::matching::Claim;
use self::target::ColumnChoice;
use super::loose_id;
use super::table::{self, Table};
use crate::intake::{Entry, Ids};
use crate::model::{Lms, Points, Student};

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
}

#[derive(Default)]
struct Person {
    line: usize,
    /// The id is the one by which this LMS finds the student.
    student: Student,
    /// Logins and student numbers.
    other_ids: Vec<String>,
    group: Option<String>,
    handed_in: Option<DateTime>,
    is_late: bool,
    /// Why the mark must stay as it is.
    locked: Option<&'static str>,
    /// Canvas's test student is never missing.
    is_dummy: bool,
    /// This person's row in the filled file.
    cells: Vec<String>,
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
    pub bytes: Vec<u8>,
    /// How the marks were scaled, and who was left out.
    pub notes: Vec<String>,
}

type IsHeader = fn(&[String]) -> bool;
type ReadRoster = fn(&Table, &ColumnChoice) -> Result<Roster>;

/// The most particular first.
const LAYOUTS: [(IsHeader, ReadRoster); 5] = [
    (moodle::is_header, moodle::read),
    (brightspace::is_header, brightspace::read),
    (blackboard::is_header, blackboard::read),
    (canvas::is_header, canvas::read),
    (list::is_header, |table, choice| {
        moodle::read_translated(table, choice).unwrap_or_else(|| list::read(table, choice))
    }),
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
        for (is_header, read) in LAYOUTS {
            if let Some(table) = Table::parse(bytes, is_header)? {
                return read(&table, &ColumnChoice { column, problem })?.checked();
            }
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
            let id = person.student.id.as_deref().map(loose_id);
            match id.and_then(|id| Some(&people[*seen.get(&id)?])) {
                // A student in two sections is listed twice.
                Some(first) if first.student == person.student => {}
                Some(first) => bail!(
                    "rows {} and {} have the same id, {:?}; export the file again",
                    first.line,
                    person.line,
                    person.student.id.unwrap_or_default()
                ),
                None => {
                    seen.extend(
                        person.student.id.as_deref().map(|id| (loose_id(id), people.len())),
                    );
                    people.push(person);
                }
            }
        }
        ensure!(!people.is_empty(), "it lists no students");
        self.people = people;
        self.maximum = self.maximum.filter(|maximum| *maximum > Points::zero());
        Ok(self)
    }

    /// Completes each entry with what the roster knows of its student.
    pub fn enrol(&self, entries: &mut [Entry]) -> Enrolment {
        let claims = entries.iter().map(|Entry { id, student, attempts }| Claim {
            submission: id,
            student: student.as_ref(),
            lms: attempts.last().and_then(|attempt| attempt.receipt.lms),
        });
        let claims: Vec<_> = claims.collect();
        let matches = matching::find(self, &claims);
        let mut enrolment = Enrolment::default();
        let mut ids = Ids::default();
        for (entry, found) in entries.iter_mut().zip(&matches) {
            ids.claim(&entry.id);
            match found.people() {
                [] => enrolment.unmatched.push(entry.id.clone()),
                [first, ..] => self.complete(entry, &self.people[*first], found.is_group()),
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

    fn complete(&self, entry: &mut Entry, person: &Person, is_group: bool) {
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
            });
        }
        if let Some(latest) = entry.attempts.last_mut() {
            latest.receipt.time = latest.receipt.time.or(person.handed_in);
            latest.receipt.late |= person.is_late;
        }
    }

    /// The id that this person's work would have in a download.
    fn submission_id(&self, person: &Person) -> String {
        let Student { id, name, email } = &person.student;
        let name = match self.lms {
            Some(Lms::Canvas) => name.as_deref().map(table::key),
            _ => name.clone(),
        };
        [name, id.clone().or(email.clone())].into_iter().flatten().collect::<Vec<_>>().join("-")
    }
}
