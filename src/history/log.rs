//! Walks from the newest commit to the oldest, in the order of `git log`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Error, Result};
use jiff::Timestamp;

use super::budget::Budget;
use super::commit::{self, Record};
use super::folder::Folder;
use super::objects::{Id, Objects};
use super::{Commit, History, changes, refs};

struct Walk<'a> {
    objects: Objects<'a>,
    /// The newest first, and then in the order in which they were found.
    waiting: BTreeMap<(Reverse<Timestamp>, usize), (Id, Record)>,
    seen: HashSet<Id>,
    first_error: Option<Error>,
}

/// A commit that cannot be read is left out. It is an error if that leaves none.
pub fn read(folder: &Folder, mut budget: Budget) -> Result<History> {
    let refs = refs::read(folder, &mut budget)?;
    let most = budget.commits;
    let objects = Objects::new(folder, budget);
    let mut walk =
        Walk { objects, waiting: BTreeMap::new(), seen: HashSet::new(), first_error: None };
    refs.head.iter().for_each(|id| walk.enqueue(id));
    if walk.waiting.is_empty() {
        refs.branches.iter().for_each(|id| walk.enqueue(id));
    }
    let mut history = History::default();
    for _ in 0..most {
        let Some((_, (id, mut record))) = walk.waiting.pop_first() else { break };
        if refs.shallow.contains(&id) {
            history.is_cut |= !std::mem::take(&mut record.parents).is_empty();
        }
        record.parents.iter().for_each(|parent| walk.enqueue(parent));
        match walk.measure(&id, record) {
            Ok(commit) => history.commits.push(commit),
            Err(error) => _ = walk.first_error.get_or_insert(error),
        }
    }
    history.is_cut |= walk.first_error.is_some() || !walk.waiting.is_empty();
    match walk.first_error {
        Some(error) if history.commits.is_empty() => Err(error),
        _ => Ok(history),
    }
}

impl Walk<'_> {
    fn enqueue(&mut self, id: &Id) {
        if !self.seen.insert(id.clone()) {
            return;
        }
        match self.record(id) {
            Ok(record) => {
                let place = (Reverse(record.committed), self.seen.len());
                self.waiting.insert(place, (id.clone(), record));
            }
            Err(error) => _ = self.first_error.get_or_insert(error),
        }
    }

    fn record(&mut self, id: &Id) -> Result<Record> {
        let bytes = self.objects.read(id)?;
        commit::parse(&bytes).with_context(|| format!("the commit {} is damaged", id.short()))
    }

    fn measure(&mut self, id: &Id, record: Record) -> Result<Commit> {
        let parent = record.parents.first().map(|parent| self.record(parent)).transpose()?;
        let size = changes::between(&mut self.objects, parent.map(|it| it.tree), record.tree)?;
        Ok(Commit {
            id: id.short(),
            time: record.written,
            author: record.author,
            subject: record.subject,
            files: size.files,
            added: size.added,
            removed: size.removed,
        })
    }
}
