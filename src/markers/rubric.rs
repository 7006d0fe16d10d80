//! The items as they are now: those of `problem.toml`, with what markers have made or changed.

use std::collections::HashMap;

use super::ledger::Ledger;
use super::step::{Statement, Subject};
use crate::model::{Item, Rubric};

/// Stands where a marker's name would, for an item as it was declared.
const DECLARED: &str = "problem.toml";

#[derive(Clone, PartialEq)]
pub struct RubricItem {
    pub name: String,
    pub declared: Option<Item>,
    /// Each with its author, and never empty. Several are a disagreement. None is an item taken out.
    pub versions: Vec<(String, Option<Item>)>,
    /// The submissions that had it when it was taken out.
    pub taken_from: Vec<String>,
    /// As it was last, even if it was taken out.
    pub last: Option<Item>,
}

impl RubricItem {
    pub fn item(&self) -> Option<&Item> {
        self.versions.iter().find_map(|(_, item)| item.as_ref())
    }

    pub fn text(&self) -> &str {
        self.last.as_ref().map_or(&self.name, |item| &item.text)
    }

    /// As it was, where it has been taken out.
    pub fn removed(&self) -> Option<&Item> {
        self.last.as_ref().filter(|_| self.item().is_none())
    }

    pub fn is_disputed(&self) -> bool {
        self.versions.len() > 1
    }

    /// `users` are the submissions that have it.
    pub fn restated(&self, item: Option<Item>, users: Vec<String>) -> Statement {
        let (name, declared) = (self.name.clone(), self.declared.clone());
        let taken_from = if item.is_none() { users } else { Vec::new() };
        Statement::Item { name, item, declared, taken_from }
    }

    fn add(&mut self, author: &str, item: &Option<Item>) {
        if self.versions.iter().all(|(_, other)| other != item) {
            self.versions.push((author.to_owned(), item.clone()));
        }
    }
}

impl Ledger {
    /// The declared ones first, and then the others in the order in which they were made.
    pub fn items(&self, rubric: &Rubric) -> Vec<RubricItem> {
        let blank = |name: &String, declared: Option<Item>| RubricItem {
            name: name.clone(),
            last: declared.clone(),
            declared,
            versions: Vec::new(),
            taken_from: Vec::new(),
        };
        let mut items =
            Vec::from_iter(rubric.items.iter().map(|it| blank(&it.name, Some(it.item.clone()))));
        let mut stated = Vec::from_iter(self.of("").filter_map(|(subject, all)| match subject {
            Subject::Item(name) => Some((name, all)),
            _ => None,
        }));
        let history = self.history_of_items();
        stated.sort_by_key(|(name, _)| history.get(name).map(|(made, _)| *made));
        for (name, standing) in stated {
            let index = items.iter().position(|it| it.name == *name).unwrap_or_else(|| {
                items.push(blank(name, None));
                items.len() - 1
            });
            let entry = &mut items[index];
            if let Some(&(_, last)) = history.get(name) {
                entry.last = Some(last.clone());
            }
            for it in standing {
                let Statement::Item { item, declared, taken_from, .. } = it.statement else {
                    continue;
                };
                entry.taken_from.extend(taken_from.iter().cloned());
                entry.add(&it.step.marker, item);
                // The problem was edited after the marker's change, so neither saw the other.
                if *declared != entry.declared {
                    entry.add(DECLARED, &entry.declared.clone());
                }
            }
        }
        for entry in items.iter_mut().filter(|it| it.versions.is_empty()) {
            entry.add(DECLARED, &entry.declared.clone());
        }
        items
    }

    /// By name: when a marker first worded it, and its latest version.
    fn history_of_items(&self) -> HashMap<&String, (jiff::Timestamp, &Item)> {
        let mut worded = Vec::new();
        for step in self.steps() {
            for change in &step.changes {
                if let Statement::Item { name, item: Some(item), .. } = &change.statement {
                    worded.push((step.at, name, item));
                }
            }
        }
        worded.sort_by_key(|(at, ..)| *at);
        let mut history = HashMap::new();
        for (at, name, item) in worded {
            history.entry(name).or_insert((at, item)).1 = item;
        }
        history
    }
}
