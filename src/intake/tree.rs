//! One view of folders on disk and of archives. A file's content is read only on demand.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::member::Member;
use super::{Fault, names};
use crate::text;

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    File(Blob),
    DiskFolder(PathBuf),
    Folder(Tree),
    /// With the link's own path, where it is on disk.
    Link(String, Option<PathBuf>),
    /// An entry that must not be unpacked, and why.
    Unsafe(String),
    /// Different entries of a zip under one name.
    Twice,
    /// A device or a pipe.
    Special,
}

#[derive(Clone)]
pub struct Blob {
    pub size: u64,
    pub place: Place,
}

#[derive(Clone)]
pub enum Place {
    Disk(PathBuf),
    Archive(Member),
}

impl Blob {
    pub fn copy_to(&self, name: &str, sink: &mut impl Write) -> Result<(), Fault> {
        match &self.place {
            Place::Archive(member) => member.copy_to(name, self.size, sink),
            Place::Disk(path) => {
                let copy = |file| io::copy(&mut io::Read::take(file, self.size), sink);
                let copied = fs::File::open(path).and_then(copy);
                copied.with_context(|| format!("cannot read {}", path.display()))?;
                Ok(())
            }
        }
    }

    /// The caller has checked the size.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        self.copy_to(name, &mut bytes)?;
        Ok(bytes)
    }
}

impl Node {
    /// A path that the user named. Such a link is followed.
    pub fn at(path: &Path) -> Result<Self> {
        let cannot_read = || format!("cannot read {}", path.display());
        let metadata = fs::metadata(path).with_context(cannot_read)?;
        let name = match path.file_name() {
            Some(name) => name.to_owned(),
            None => path
                .canonicalize()
                .with_context(cannot_read)?
                .file_name()
                .unwrap_or_default()
                .into(),
        };
        let content = Content::on_disk(path.to_owned(), &metadata)?;
        Ok(Self { name: names::tidy(&text::decode(name.as_encoded_bytes())), content })
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.to_owned(), content: self.content.clone() }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder(_) | Content::DiskFolder(_))
    }

    pub fn blob(&self) -> Option<&Blob> {
        match &self.content {
            Content::File(blob) => Some(blob),
            _ => None,
        }
    }

    pub fn is_archive(&self) -> bool {
        self.blob().is_some() && names::archive_stem(&self.name).is_some()
    }

    /// Whether this is a folder with an entry of that name.
    pub fn holds(&self, name: &str) -> bool {
        match &self.content {
            Content::Folder(tree) => tree.0.contains_key(name),
            Content::DiskFolder(path) => path.join(name).symlink_metadata().is_ok(),
            _ => false,
        }
    }

    /// The text of a file of at most `limit` bytes.
    pub fn text(&self, limit: u64) -> Result<Option<String>, Fault> {
        let blob = self.blob().filter(|blob| blob.size <= limit);
        blob.map(|blob| Ok(text::decode(&blob.read(&self.name)?))).transpose()
    }

    /// Sorted by name. A file has none.
    pub fn children(&self) -> Result<Vec<Self>> {
        match &self.content {
            Content::Folder(tree) => Ok(tree.nodes()),
            Content::DiskFolder(path) => {
                list(path).map_err(|cause| anyhow!("cannot read {}: {cause}", path.display()))
            }
            _ => Ok(Vec::new()),
        }
    }
}

impl Content {
    fn on_disk(path: PathBuf, metadata: &fs::Metadata) -> io::Result<Self> {
        Ok(if metadata.is_symlink() {
            Self::Link(fs::read_link(&path)?.to_string_lossy().into_owned(), Some(path))
        } else if metadata.is_dir() {
            Self::DiskFolder(path)
        } else if metadata.is_file() {
            Self::File(Blob { size: metadata.len(), place: Place::Disk(path) })
        } else {
            Self::Special
        })
    }
}

fn list(folder: &Path) -> io::Result<Vec<Node>> {
    let mut nodes = Vec::new();
    // Some tools unpack `src\main.cpp` as one file with that name.
    let mut backslashed = Tree::default();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = text::decode(entry.file_name().as_encoded_bytes());
        let content = Content::on_disk(entry.path(), &entry.metadata()?)?;
        if name.contains('\\') {
            backslashed.insert(&name, content);
        } else {
            nodes.push(Node { name: names::tidy(&name), content });
        }
    }
    nodes.extend(backslashed.nodes());
    nodes.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(nodes)
}

/// The folders that an archive's entries describe.
#[derive(Clone, Default)]
pub struct Tree(Arc<BTreeMap<String, Content>>);

impl Tree {
    pub fn nodes(&self) -> Vec<Node> {
        let node = |(name, content): (&String, &Content)| Node {
            name: name.clone(),
            content: content.clone(),
        };
        self.0.iter().map(node).collect()
    }

    /// An unsafe entry stays in the last safe folder of its path, so that it can be blamed on the
    /// one student whose folder that is. The reason is returned as well.
    pub fn insert(&mut self, name: &str, content: Content) -> Option<String> {
        let names::EntryPath { mut parts, danger } = names::entry_path(name);
        let danger = danger.map(|danger| format!("the entry {name} {danger}"));
        match &danger {
            Some(cause) => {
                parts.push(format!("_{}", name.replace(['/', '\\'], "_")));
                self.put(&parts, Content::Unsafe(cause.clone()));
            }
            None if name.ends_with(['/', '\\']) => {
                self.put(&parts, Content::Folder(Self::default()))
            }
            None => self.put(&parts, content),
        }
        danger
    }

    pub fn get(&self, parts: &[String]) -> Option<&Content> {
        let (first, rest) = parts.split_first()?;
        match self.0.get(first)? {
            content if rest.is_empty() => Some(content),
            Content::Folder(inner) => inner.get(rest),
            _ => None,
        }
    }

    fn put(&mut self, parts: &[String], content: Content) {
        let Some((first, rest)) = parts.split_first() else { return };
        let slot = Arc::make_mut(&mut self.0).entry(first.clone()).or_insert(Content::Special);
        match slot {
            Content::Folder(inner) => inner.put(rest, content),
            // A link stays in sight, though later entries try to replace it or write through it.
            Content::Link(..) => {}
            _ if rest.is_empty() => *slot = content,
            _ => {
                let mut inner = Self::default();
                inner.put(rest, content);
                *slot = Content::Folder(inner);
            }
        }
    }
}
