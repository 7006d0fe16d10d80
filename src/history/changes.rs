//! How much differs between two trees.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};

use super::budget::{DEEPEST_TREE, TooLarge};
use super::lines;
use super::objects::{Bytes, Id, Objects};

const FOLDER: u32 = 0o40000;
const SUBMODULE: u32 = 0o160000;
/// With more pairs of a removed and an added file, only unchanged files are seen as renamed.
const MOST_RENAME_PAIRS: usize = 2500;
/// Git's default for a rename, in percent.
const LEAST_LIKENESS: usize = 50;
/// Roughly what an entry takes in memory, so that trees which repeat each other end the reading.
const ENTRY_BYTES: u64 = 128;

#[derive(Default)]
pub struct Size {
    pub files: usize,
    pub added: usize,
    pub removed: usize,
}

#[derive(Clone, PartialEq)]
struct Entry {
    mode: u32,
    id: Id,
}

/// A file before and after.
type Change = [Option<Entry>; 2];

pub fn between(objects: &mut Objects, old: Option<Id>, new: Id) -> Result<Size> {
    let mut changes = Vec::new();
    collect(objects, [old, Some(new)], 0, &mut changes)?;
    join_moved(&mut changes);
    join_alike(objects, &mut changes)?;
    let mut size = Size::default();
    for [old, new] in changes.iter().filter(|change| **change != [None, None]) {
        size.files += 1;
        if old.as_ref().map(|it| &it.id) != new.as_ref().map(|it| &it.id)
            && let (Some(old), Some(new)) = (content(objects, old)?, content(objects, new)?)
        {
            let (added, removed) = lines::changed(&old, &new, objects.budget.deadline);
            // A comparison that met the deadline gives counts that are too large.
            objects.budget.spend(0)?;
            (size.added, size.removed) = (size.added + added, size.removed + removed);
        }
    }
    Ok(size)
}

fn collect(
    objects: &mut Objects,
    trees: [Option<Id>; 2],
    depth: usize,
    changes: &mut Vec<Change>,
) -> Result<()> {
    ensure!(depth <= DEEPEST_TREE, "its folders lie too deep");
    // A file and a folder of one name have nothing to do with each other.
    let mut pairs = BTreeMap::<(Vec<u8>, bool), Change>::new();
    for (side, id) in trees.iter().enumerate() {
        let Some(id) = id else { continue };
        let tree = objects.read(id)?;
        let mut rest = &tree[..];
        while !rest.is_empty() {
            let entry = next_entry(&mut rest, id.0.len());
            let (name, entry) =
                entry.with_context(|| format!("the tree {} is damaged", id.short()))?;
            objects.budget.spend(ENTRY_BYTES + name.len() as u64)?;
            let pair = pairs.entry((name.to_vec(), entry.mode == FOLDER)).or_default();
            pair[side] = Some(entry);
        }
    }
    for ((_, is_folder), pair) in pairs.into_iter().filter(|(_, [old, new])| old != new) {
        match is_folder {
            true => collect(objects, pair.map(|it| it.map(|it| it.id)), depth + 1, changes)?,
            false => changes.push(pair),
        }
    }
    Ok(())
}

/// `100644 name`, a zero, and the id.
fn next_entry<'a>(rest: &mut &'a [u8], id_length: usize) -> Option<(&'a [u8], Entry)> {
    let mode = rest.split_off(..memchr::memchr(b' ', rest)?)?;
    let mode = u32::from_str_radix(str::from_utf8(mode).ok()?, 8).ok()?;
    let name = rest.split_off(..memchr::memchr(0, rest)?)?;
    let id = rest.split_off(..=id_length)?;
    Some((&name[1..], Entry { mode, id: Id(id[1..].to_vec()) }))
}

/// Empty for a file that is not there, and `None` for one that is too large.
fn content(objects: &mut Objects, entry: &Option<Entry>) -> Result<Option<Bytes>> {
    match entry {
        None => Ok(Some(Bytes::default())),
        Some(Entry { mode: SUBMODULE, id }) => {
            Ok(Some(format!("Subproject commit {}\n", id.hex()).into_bytes().into()))
        }
        Some(entry) => match objects.read(&entry.id) {
            Err(error) if error.is::<TooLarge>() => Ok(None),
            bytes => bytes.map(Some),
        },
    }
}

/// Makes one change of a removed file and an added one with the same content.
fn join_moved(changes: &mut [Change]) {
    let mut removed = HashMap::<Id, Vec<usize>>::new();
    for (at, change) in changes.iter().enumerate() {
        if let [Some(old), None] = change {
            removed.entry(old.id.clone()).or_default().push(at);
        }
    }
    for at in 0..changes.len() {
        if let [None, Some(new)] = &changes[at]
            && let Some(from) = removed.get_mut(&new.id).and_then(Vec::pop)
        {
            changes[at][0] = changes[from][0].take();
        }
    }
}

/// The same for files that were also edited, the most alike first.
fn join_alike(objects: &mut Objects, changes: &mut [Change]) -> Result<()> {
    let only = |side: usize| -> Vec<usize> {
        let is_only = |at: &usize| changes[*at][side].is_some() && changes[*at][1 - side].is_none();
        (0..changes.len()).filter(is_only).collect()
    };
    let (removed, added) = (only(0), only(1));
    if removed.len().saturating_mul(added.len()) > MOST_RENAME_PAIRS {
        return Ok(());
    }
    let mut pairs = Vec::new();
    for &from in &removed {
        for &to in &added {
            let old = content(objects, &changes[from][0])?;
            if let (Some(old), Some(new)) = (old, content(objects, &changes[to][1])?) {
                pairs.push((Reverse(lines::likeness(&old, &new)), from, to));
            }
        }
    }
    pairs.sort();
    for (Reverse(likeness), from, to) in pairs {
        if likeness >= LEAST_LIKENESS && changes[to][0].is_none() {
            changes[to][0] = changes[from][0].take();
        }
    }
    Ok(())
}
