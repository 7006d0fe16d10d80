//! Makes, changes and removes items. Everyone who has an item is marked by it as it is now.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::actions::{Proposal, Student, read_points, read_text};
use super::class::Class;
use crate::markers::{RubricItem, Statement};
use crate::model::{Item, Place, Points, qualified};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ItemForm {
    /// Empty for a new one, which is also applied.
    item: String,
    text: String,
    points: String,
    is_credit: bool,
    /// The label of a `Target`.
    target: String,
}

/// What an item can count in.
pub struct Target {
    pub label: String,
    pub exercise: Option<String>,
    pub part: Option<String>,
}

impl ItemForm {
    pub fn of(name: &str, item: &Item) -> Self {
        Self {
            item: name.to_owned(),
            text: item.text.clone(),
            points: item.points.round().to_f64().abs().to_string(),
            is_credit: item.is_credit(),
            target: Target::new(item.exercise.as_deref(), item.part.as_deref()).label,
        }
    }
}

impl Target {
    fn new(exercise: Option<&str>, part: Option<&str>) -> Self {
        let label = match (exercise.unwrap_or_default(), part) {
            (exercise, Some(part)) => format!("Part {}", qualified(exercise, part)),
            ("", None) => "Total".to_owned(),
            (exercise, None) => format!("Exercise {exercise}"),
        };
        Self { label, exercise: exercise.map(str::to_owned), part: part.map(str::to_owned) }
    }

    /// Manual parts come before their exercise, and the total of an assignment last.
    pub fn all(class: &Class) -> Vec<Self> {
        let Some(evidence) = class.members.first().map(|it| &it.grade.evidence) else {
            return Vec::new();
        };
        let mut targets = Vec::new();
        for (index, exercise) in evidence.exercises.iter().enumerate() {
            let name = Some(evidence.exercise_name(index));
            targets
                .extend(exercise.manual_parts.iter().map(|part| Self::new(name, Some(&part.name))));
            targets.push(Self::new(name, None));
        }
        targets.extend(evidence.assignment.as_ref().map(|_| Self::new(None, None)));
        targets
    }

    pub fn holds(&self, item: &Item) -> bool {
        (&self.exercise, &self.part) == (&item.exercise, &item.part)
    }
}

pub fn find<'a>(class: &'a Class, name: &str) -> Result<&'a RubricItem> {
    class.items.iter().find(|entry| entry.name == name).context("That item is gone.")
}

pub fn save(student: &Student, form: &ItemForm, place: Option<&Place>) -> Result<Proposal> {
    let (class, text) = (student.class, read_text(&form.text)?);
    ensure!(!text.is_empty(), "An item needs a text for the student to read.");
    let amount =
        read_points(&form.points, None)?.context("An item needs its points; 0 will do.")?;
    let target = Target::all(class).into_iter().find(|it| it.label == form.target);
    let Target { exercise, part, .. } = target.context("Choose what the item counts in.")?;
    let points = if form.is_credit { &Points::zero() - &amount } else { amount };
    let item = Item { text: text.clone(), points, exercise, part };
    if !form.item.is_empty() {
        let statement = find(class, &form.item)?.restated(Some(item));
        return Ok((
            format!("Changed “{text}” for everyone"),
            vec![class.ledger.restate(statement)],
        ));
    }
    // Random, so that the items of two markers who have not met stay apart.
    let name = format!("item-{:08x}", getrandom::u32()?);
    let (_, mut changes) = student.toggle(&name, &text, place)?;
    changes.push(class.ledger.restate(Statement::Item { name, item: Some(item), declared: None }));
    Ok((format!("Made and applied “{text}”"), changes))
}

pub fn remove(class: &Class, name: &str) -> Result<Proposal> {
    let entry = find(class, name)?;
    let summary = format!("Removed “{}” for everyone", entry.item().map_or(name, |it| &it.text));
    Ok((summary, vec![class.ledger.restate(entry.restated(None))]))
}

pub fn settle(class: &Class, name: &str, author: &str) -> Result<Proposal> {
    let entry = find(class, name)?;
    let version = entry.versions.iter().find(|(by, _)| by == author);
    let (_, item) = version.context("That has been settled already.")?;
    let change = class.ledger.restate(entry.restated(item.clone()));
    Ok((format!("Item settled as {author} had it"), vec![change]))
}
