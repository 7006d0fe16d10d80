//! The items as they are now: those of `problem.toml`, with what markers have made or changed.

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
}

impl RubricItem {
    pub fn item(&self) -> Option<&Item> {
        self.versions.iter().find_map(|(_, item)| item.as_ref())
    }

    pub fn is_disputed(&self) -> bool {
        self.versions.len() > 1
    }

    pub fn restated(&self, item: Option<Item>) -> Statement {
        Statement::Item { name: self.name.clone(), item, declared: self.declared.clone() }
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
        let blank = |name: &String, declared| RubricItem {
            name: name.clone(),
            declared,
            versions: Vec::new(),
        };
        let mut items =
            Vec::from_iter(rubric.items.iter().map(|it| blank(&it.name, Some(it.item.clone()))));
        let mut stated = Vec::from_iter(self.of("").filter_map(|(subject, all)| match subject {
            Subject::Item(name) => Some((name, all)),
            _ => None,
        }));
        stated.sort_by_cached_key(|(name, _)| self.first_stated(name));
        for (name, standing) in stated {
            let index = items.iter().position(|it| it.name == *name).unwrap_or_else(|| {
                items.push(blank(name, None));
                items.len() - 1
            });
            let entry = &mut items[index];
            for it in standing {
                let Statement::Item { item, declared, .. } = it.statement else { continue };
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

    fn first_stated(&self, item: &str) -> Option<jiff::Timestamp> {
        let is_about = |it: &Statement| matches!(it, Statement::Item { name, .. } if name == item);
        let steps = self.steps().iter();
        steps.filter(|it| it.changes.iter().any(|it| is_about(&it.statement))).map(|it| it.at).min()
    }
}
