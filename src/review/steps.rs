//! The step that a marker's request becomes. Nothing here writes.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::actions::{Action, Proposal, Request};
use super::class::Class;
use super::rubric_actions;
use super::student_actions::Student;
use crate::markers::{self, Statement, Step};
use crate::report::words;
use crate::text::count;

impl Request {
    pub fn step(self, class: &Class, marker: &str) -> Result<Step> {
        let student = || {
            let student =
                Student::as_shown(class, self.student.as_ref().context("no student is named")?)?;
            self.place.iter().try_for_each(|place| student.ensure_has(place))?;
            anyhow::Ok(student)
        };
        let (summary, changes) = match &self.action {
            Action::Undo => {
                let step = class.ledger.to_undo(marker).map_err(anyhow::Error::msg)?;
                return Ok(step.undoing(marker, format!("Undone: {}", step.summary)));
            }
            Action::Redo => {
                let (step, undone) =
                    class.ledger.to_redo(marker).context("You have nothing to redo.")?;
                return Ok(step.undoing(marker, format!("Redone: {}", undone.summary)));
            }
            Action::Divide { markers } => divide(class, markers)?,
            Action::HideNames { hides } => (
                if *hides { "Names hidden" } else { "Names shown" }.to_owned(),
                vec![class.ledger.restate(Statement::Names { are_hidden: *hides })],
            ),
            Action::ReplyToAll { students, reply } => {
                ensure!(!students.is_empty(), "Tick the students to decide for.");
                let mut changes = Vec::new();
                for (shown, names) in students {
                    changes.extend(Student::as_shown(class, shown)?.reply(names, Some(*reply))?.1);
                }
                (
                    format!(
                        "{} for {}",
                        words::reply(Some(*reply)),
                        count(students.len(), "student")
                    ),
                    changes,
                )
            }
            Action::SaveItem(form) => rubric_actions::save(&student()?, form, self.place.as_ref())?,
            Action::RemoveItem { item } => rubric_actions::remove(student()?.class, item)?,
            Action::RestoreItem { item } => rubric_actions::restore(student()?.class, item)?,
            Action::SettleItem { item, author } => {
                rubric_actions::settle(student()?.class, item, author)?
            }
            action => student()?.act(action, self.place.as_ref())?,
        };
        Ok(Step::new(marker, summary, changes))
    }
}

/// Whoever has finished a student keeps them, and the others are dealt out in even runs.
fn divide(class: &Class, markers: &str) -> Result<Proposal> {
    let names = markers.split([',', ';', '\n']).map(str::trim).filter(|name| !name.is_empty());
    let names = words::distinct(names);
    names.iter().try_for_each(|name| markers::check_name(name))?;
    let mut shares = BTreeMap::<String, Vec<String>>::new();
    let to_read = Vec::from_iter(class.members.iter().filter(|member| member.is_to_read()));
    for (index, member) in to_read.iter().enumerate().filter(|_| !names.is_empty()) {
        let marker = names[index * names.len() / to_read.len()];
        shares.entry(marker.to_owned()).or_default().push(member.submission().to_owned());
    }
    for member in class.members.iter().filter(|_| !names.is_empty()) {
        if let Some(marker) = &member.finisher {
            shares.entry(marker.clone()).or_default().push(member.submission().to_owned());
        }
    }
    let summary = match names.len() {
        0 => "The class is no longer divided".to_owned(),
        number => format!("Class divided among {}", count(number, "marker")),
    };
    Ok((summary, vec![class.ledger.restate(Statement::Division { shares })]))
}
