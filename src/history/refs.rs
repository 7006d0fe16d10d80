//! The commits that a history starts from, and those that a shallow clone ends at.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};

use super::budget::Budget;
use super::folder::Folder;
use super::objects::Id;

/// As many as git follows.
const MOST_SYMBOLIC_STEPS: usize = 5;
/// No reference is longer.
const LONGEST_FILE: u64 = 4096;

pub struct Refs {
    pub head: Option<Id>,
    /// With those of remotes.
    pub branches: Vec<Id>,
    pub shallow: HashSet<Id>,
}

pub fn read(folder: &Folder, budget: &mut Budget) -> Result<Refs> {
    ensure!(
        folder.paths_below("reftable/").next().is_none(),
        "its branches are in the reftable format, which cannot be read"
    );
    let mut text = |path: &str| -> Result<String> {
        Ok(String::from_utf8_lossy(&folder.read(path, budget)?.unwrap_or_default()).into_owned())
    };
    let packed = text("packed-refs")?;
    let lines = packed.lines().filter_map(|line| line.split_once(' '));
    let mut values: BTreeMap<_, _> = lines.map(|(id, name)| (name, id.to_owned())).collect();
    for path in folder.paths_below("refs/").chain(["HEAD"]) {
        if folder.0.get(path).is_some_and(|file| file.size() <= LONGEST_FILE) {
            // One that cannot be read is broken, and the others may still do.
            values.insert(path, text(path).unwrap_or_default().trim().to_owned());
        }
    }
    let resolve = |name: &str| {
        let next = |value: &&String| values.get(value.strip_prefix("ref:")?.trim());
        let steps = std::iter::successors(values.get(name), next);
        steps.take(MOST_SYMBOLIC_STEPS).find_map(|value| Id::parse(value))
    };
    let is_branch =
        |name: &&&str| name.starts_with("refs/heads/") || name.starts_with("refs/remotes/");
    let is_new = values.get("HEAD").is_some_and(|head| head.starts_with("ref: refs/heads/"))
        && !values.keys().any(|name| is_branch(&name));
    let refs = Refs {
        head: resolve("HEAD"),
        branches: values.keys().filter(is_branch).filter_map(|name| resolve(name)).collect(),
        shallow: text("shallow")?.lines().filter_map(Id::parse).collect(),
    };
    budget.spend(0)?;
    let has_start = refs.head.is_some() || !refs.branches.is_empty();
    ensure!(is_new || has_start, "its HEAD and its branches are missing or damaged");
    Ok(refs)
}
