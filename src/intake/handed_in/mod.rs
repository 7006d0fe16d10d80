//! Every file of an attempt, for a person to open. Nothing is judged or left out as clutter.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};

use super::limits::{self, Budget};
use super::tree::{Blob, Content, Node};
use super::{Attempt, Fault, Origin, Wanted, archive, names, suffix};
use crate::file_kinds::is_junk;
use crate::text::{self, printable};

#[derive(Clone)]
pub struct HandedInFile {
    /// With `/` between its parts. An inner archive stands as a folder. No two are equal.
    pub path: String,
    pub size: u64,
    /// Or why there is nothing to read.
    blob: Result<Blob, String>,
}

impl HandedInFile {
    pub fn read(&self) -> Result<Vec<u8>> {
        let path = printable(&self.path);
        match &self.blob {
            Err(cause) => bail!("{path} {}", printable(cause)),
            Ok(_) if self.size > limits::OWN_BYTES => {
                bail!("{path} is larger than the limit of {}", text::size(limits::OWN_BYTES))
            }
            Ok(blob) => blob.read(&path).map_err(Fault::into_error),
        }
    }
}

impl Attempt {
    /// Folder by folder, without the junk of operating systems. What has no content to show, such
    /// as a link that leads outside, is listed too, and reading it says why. `wanted` tells the
    /// suffix that an LMS added from a part of the student's own name for a file.
    pub fn files(&self, wanted: &Wanted) -> Vec<HandedInFile> {
        let mut walk = Walk { files: Vec::new(), links: Vec::new(), budget: Budget::ARCHIVES };
        let mut nodes = match (self.origin, &self.nodes[..]) {
            (Origin::Folder, [folder]) => walk.children(&folder.name, folder),
            _ => self.nodes.clone(),
        };
        let is_new = |typed: &&Node| nodes.iter().all(|node| node.name != typed.name);
        let typed: Vec<_> = self.typed.iter().filter(is_new).cloned().collect();
        if self.origin != Origin::Labelled {
            // A file that cannot be read keeps its suffix.
            _ = suffix::remove_all(&mut nodes, wanted);
        }
        let top = Position::default();
        match &nodes[..] {
            // An archive that is the whole hand-in adds nothing to the paths.
            [whole] if whole.is_archive() => walk.archive(&top, whole, String::new()),
            _ => walk.folder(&top, nodes),
        }
        walk.folder(&top, typed);
        walk.finish()
    }
}

#[derive(Clone, Default)]
struct Position {
    folder: String,
    nesting: usize,
    /// How many parts of `folder` lie outside the innermost archive.
    floor: usize,
}

struct Walk {
    files: Vec<HandedInFile>,
    /// Links within the hand-in: the index of each, and the path of its target.
    links: Vec<(usize, String)>,
    budget: Budget,
}

impl Walk {
    fn folder(&mut self, position: &Position, nodes: Vec<Node>) {
        for node in nodes.iter().filter(|node| !is_junk(&node.name)) {
            let path = names::join(&position.folder, &node.name);
            if self.files.len() >= limits::LISTED {
                return;
            }
            match &node.content {
                Content::File(_) if node.is_archive() => self.archive(position, node, path),
                Content::File(blob) => self.add(path, Ok(blob.clone())),
                Content::Folder(_) | Content::DiskFolder(_) => {
                    let children = self.children(&path, node);
                    self.folder(&Position { folder: path, ..*position }, children);
                }
                Content::Link(target, _) => {
                    let inside = names::link_target(&position.folder, position.floor, target);
                    self.links.extend(inside.map(|target| (self.files.len(), target)));
                    self.add(path, Err(format!("is a link to {target}, which is not followed")));
                }
                Content::Unsafe(cause) => self.add(path, Err(format!("was not opened: {cause}"))),
                Content::Twice => self.add(path, Err("names two different files".to_owned())),
                Content::Special => self.add(path, Err("has no content to show".to_owned())),
            }
        }
    }

    fn children(&mut self, path: &str, folder: &Node) -> Vec<Node> {
        let children = match names::parts(path).count() > limits::DEPTH {
            true => Err("lies too many folders deep".to_owned()),
            false => folder.children().map_err(|error| format!("was not listed: {error}")),
        };
        children.unwrap_or_else(|cause| {
            self.add(path.to_owned(), Err(cause));
            Vec::new()
        })
    }

    /// One that is empty, damaged, unsafe or over a limit stays one file.
    fn archive(&mut self, position: &Position, node: &Node, folder: String) {
        let Some(blob) = node.blob() else { return };
        let path = names::join(&position.folder, &node.name);
        let may_open =
            position.nesting < limits::NESTING && self.budget.spend(&path, blob.size).is_ok();
        let tree = may_open.then(|| archive::open_fully(&path, blob, &mut self.budget).ok());
        let nodes = tree.flatten().map(|tree| tree.nodes()).unwrap_or_default();
        let (count, floor) = (self.files.len(), names::parts(&folder).count());
        self.folder(&Position { folder, nesting: position.nesting + 1, floor }, nodes);
        if self.files.len() == count {
            self.add(path, Ok(blob.clone()));
        }
    }

    fn add(&mut self, path: String, blob: Result<Blob, String>) {
        let size = blob.as_ref().map_or(0, |blob| blob.size);
        self.files.push(HandedInFile { path, size, blob });
    }

    fn finish(mut self) -> Vec<HandedInFile> {
        let places: HashMap<_, _> = self.files.iter().map(|it| it.path.clone()).zip(0..).collect();
        for (link, target) in self.links {
            let blob = places.get(&target).and_then(|at: &usize| self.files[*at].blob.clone().ok());
            if let Some(blob) = blob {
                (self.files[link].size, self.files[link].blob) = (blob.size, Ok(blob));
            }
        }
        let mut taken: HashSet<_> = places.into_keys().collect();
        let mut counts = HashMap::<String, usize>::new();
        for file in &mut self.files {
            let count = counts.entry(file.path.clone()).or_default();
            *count += 1;
            if *count > 1 {
                while !taken.insert(numbered(&file.path, *count)) {
                    *count += 1;
                }
                file.path = numbered(&file.path, *count);
            }
        }
        self.files
    }
}

/// `notes (2).txt`, which still opens as what it is.
fn numbered(path: &str, number: usize) -> String {
    let ending = names::base(path).rfind('.').map_or(0, |dot| names::base(path).len() - dot);
    let (start, ending) = path.split_at(path.len() - ending);
    format!("{start} ({number}){ending}")
}

#[cfg(test)]
mod tests;
