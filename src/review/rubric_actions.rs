//! Makes, changes and removes items. Everyone who has an item is marked by it as it is now.

use anyhow::{Context, Result, ensure};

use super::actions::{ItemForm, Proposal, read_points, read_text};
use super::class::Class;
use super::student_actions::Student;
use crate::digest::Digest;
use crate::markers::{Change, RubricItem, Statement};
use crate::model::{Item, Place, Points, qualified};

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

fn restate(class: &Class, entry: &RubricItem, item: Option<Item>) -> Change {
    // Those from whom it was taken before are not asked again.
    let users = class.users(&entry.name).map(|it| it.submission().to_owned());
    class.ledger.restate(entry.restated(item, users.chain(entry.taken_from.clone()).collect()))
}

pub fn save(student: &Student, form: &ItemForm, place: Option<&Place>) -> Result<Proposal> {
    let (class, text) = (student.class, read_text(&form.text)?);
    ensure!(!text.is_empty(), "An item needs a text for the student to read.");
    let amount =
        read_points(&form.points, None)?.context("An item needs its points; 0 will do.")?;
    let target = Target::all(class).into_iter().find(|it| it.label == form.target);
    let Target { exercise, part, .. } = target.context("Choose what the item counts in.")?;
    let points = if form.is_credit { &Points::zero() - &amount } else { amount };
    let mut item = Item { text: text.clone(), points, exercise, part };
    if !form.item.is_empty() {
        let entry = class.item(&form.item)?;
        // The form shows rounded points, and an exercise's scaled ones may have more digits.
        if let Some(old) = entry.item().filter(|old| old.points.round() == item.points.round()) {
            item.points = old.points.clone();
        }
        let change = restate(class, entry, Some(item));
        return Ok((format!("Changed “{text}” for everyone"), vec![change]));
    }
    let name = name_for(class, &text, &form.target)?;
    let (_, mut changes) = student.toggle(&name, &text, place)?;
    let made = Statement::Item { name, item: Some(item), declared: None, taken_from: Vec::new() };
    changes.push(class.ledger.restate(made));
    Ok((format!("Made and applied “{text}”"), changes))
}

/// From its words and its target, so that two markers who make the same item make one.
fn name_for(class: &Class, text: &str, target: &str) -> Result<String> {
    let words = text.to_lowercase();
    let mut forms = class.items.iter().filter_map(|it| Some(ItemForm::of(&it.name, it.item()?)));
    let is_new = forms.all(|it| it.text.to_lowercase() != words || it.target != target);
    ensure!(is_new, "The rubric has that item already.");
    let name = |attempt: u32| {
        let digest = Digest::default().add(&words).add(target).add(attempt.to_string()).hex();
        format!("item-{}", &digest[..8])
    };
    (0..u32::MAX).map(name).find(|name| class.item(name).is_err()).context("no name is free")
}

pub fn restore(class: &Class, name: &str) -> Result<Proposal> {
    let entry = class.item(name)?;
    let item = entry.removed().context("That item is in the rubric.")?;
    Ok((format!("Put back “{}”", item.text), vec![restate(class, entry, Some(item.clone()))]))
}

pub fn remove(class: &Class, name: &str) -> Result<Proposal> {
    let entry = class.item(name)?;
    let summary = format!("Removed “{}” for everyone", entry.text());
    Ok((summary, vec![restate(class, entry, None)]))
}

pub fn settle(class: &Class, name: &str, author: &str) -> Result<Proposal> {
    let entry = class.item(name)?;
    let version = entry.versions.iter().find(|(by, _)| by == author);
    let (_, item) = version.context("That has been settled already.")?;
    let change = restate(class, entry, item.clone());
    Ok((format!("Item settled as {author} had it"), vec![change]))
}
