//! The ways in which learning management systems name a class's uploads. One file each.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use std::collections::BTreeMap;

use anyhow::Result;

use super::tree::Node;
use super::{Attempt, Course, Wanted, exercise_names, names};
use crate::model::{Lms, Receipt, Student};

/// Everything that a download holds, by student.
#[derive(Default)]
pub struct Uploads {
    /// By the LMS and what tells its students apart.
    pub students: BTreeMap<(Lms, String), Uploader>,
    pub leftovers: Vec<String>,
}

#[derive(Default)]
pub struct Uploader {
    pub student: Student,
    /// Each with a number that grows with time where the LMS has one, else 0.
    pub attempts: Vec<(u64, Attempt)>,
}

/// Takes the entries that an LMS named out of `nodes`.
pub fn recognise(nodes: &mut Vec<Node>, course: &Course) -> Result<Uploads> {
    let mut uploads = Uploads::default();
    gradescope::take(nodes, &course.time_zone, &mut uploads)?;
    moodle::take(nodes, &mut uploads)?;
    blackboard::take(nodes, &mut uploads);
    brightspace::take(nodes, course.wanted, &mut uploads)?;
    canvas::take(nodes, course, &mut uploads);
    Ok(uploads)
}

impl Uploads {
    /// The student's attempt with this time and number, made if it is new.
    fn attempt(
        &mut self,
        (lms, key): (Lms, &str),
        student: Student,
        receipt: Receipt,
        serial: u64,
    ) -> &mut Attempt {
        let receipt = Receipt { lms: Some(lms), ..receipt };
        let uploader = self.students.entry((lms, key.to_owned())).or_default();
        uploader.student = student;
        let attempts = &mut uploader.attempts;
        let is_same = |(number, attempt): &(u64, Attempt)| {
            *number == serial && attempt.receipt.time == receipt.time
        };
        let index = attempts.iter().position(is_same).unwrap_or_else(|| {
            attempts.push((serial, Attempt { receipt, ..Attempt::default() }));
            attempts.len() - 1
        });
        &mut attempts[index].1
    }

    /// Adds a further download. Without times, what comes later on the command line is newer.
    pub fn absorb(&mut self, later: Self) {
        self.leftovers.extend(later.leftovers);
        for (key, Uploader { student, attempts }) in later.students {
            let uploader = self.students.entry(key).or_default();
            uploader.student = student;
            for (serial, attempt) in attempts {
                let stamp = (serial, attempt.receipt.time);
                uploader.attempts.retain(|(serial, earlier)| {
                    stamp == (0, None) || stamp != (*serial, earlier.receipt.time)
                });
                uploader.attempts.push((serial, attempt));
            }
        }
    }
}

impl Uploader {
    pub fn sort(&mut self) {
        self.attempts.sort_by_key(|(serial, attempt)| (attempt.receipt.time, *serial));
    }

    /// For an LMS in which uploads add up. One that only replaces some earlier sources, or holds
    /// none, or holds only some exercises of an assignment, is completed with the earlier files.
    fn carry_over(&mut self, wanted: &Wanted) {
        self.sort();
        let plain_name = |node: &Node| {
            super::suffix::unsuffixed(&node.name, wanted)
                .map_or(node.name.clone(), |plain| plain.name)
        };
        let mut earlier: Vec<Node> = Vec::new();
        for (_, attempt) in &mut self.attempts {
            let stands_alone = attempt.nodes.iter().any(|node| {
                let is_new = !earlier.iter().any(|old| plain_name(old) == plain_name(node));
                let is_whole = node.is_archive() || node.is_folder();
                if wanted.is_assignment() {
                    return is_whole && exercise_names::of_file(&node.name, wanted).is_none();
                }
                is_whole || (is_new && wanted.is_code(&node.name))
            });
            earlier
                .retain(|old| attempt.nodes.iter().all(|new| plain_name(new) != plain_name(old)));
            if !stands_alone && !earlier.is_empty() {
                let kept: Vec<_> = earlier.iter().map(|node| &node.name).collect();
                let note = format!("took {} from an earlier upload", crate::text::some_of(&kept));
                attempt.repairs.push(note.clone());
                attempt.guesses.push(note);
                attempt.nodes.append(&mut earlier);
            }
            earlier.clone_from(&attempt.nodes);
        }
    }
}

/// Splits off the nodes whose names `parse` understands.
fn extract<T>(nodes: &mut Vec<Node>, parse: impl Fn(&Node) -> Option<T>) -> Vec<(T, Node)> {
    let mut parsed = Vec::new();
    for node in std::mem::take(nodes) {
        match parse(&node) {
            Some(name) => parsed.push((name, node)),
            None => nodes.push(node),
        }
    }
    parsed
}

/// The uploads in an entry: its contents where it is the student's folder, else the one file.
fn contents(node: &Node, file_name: Option<&str>) -> Result<Vec<Node>> {
    match file_name {
        Some(name) => Ok(vec![as_uploaded(node, name)]),
        None if node.is_folder() => node.children(),
        None => Ok(vec![node.clone()]),
    }
}

/// Gives a file the name that the student gave it, unless that is no name for a file.
fn as_uploaded(node: &Node, name: &str) -> Node {
    match names::entry_path(name) {
        names::EntryPath { parts, danger: None } if parts.len() == 1 => node.renamed(&parts[0]),
        _ => node.clone(),
    }
}

fn student(id: Option<&str>, name: Option<&str>) -> Student {
    let known =
        |text: Option<&str>| text.map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
    Student { id: known(id), name: known(name), ..Student::default() }
}
