//! Zips and tarballs, listed as trees. The content decides which it is, whatever the name says.

mod tarball;
mod zipped;

use std::fs;
use std::io::{BufReader, Read, Seek};

use anyhow::Context;
use lzma_rust2::XzReader;
use tempfile::SpooledTempFile;
use zip::result::ZipError;

use super::limits::{self, Budget};
use super::member::{Maker, Storage, zip_fault};
use super::tree::{Blob, Content, Place, Tree};
use super::{Fault, names};

/// Why an archive was not listed.
pub enum Refusal {
    /// It is damaged, locked or of an unknown kind. Something else in the hand-in may still do.
    Unreadable(Fault),
    /// It is unsafe or too large, which rejects the whole hand-in.
    Hostile(Fault),
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        let (Refusal::Unreadable(fault) | Refusal::Hostile(fault)) = refusal;
        fault
    }
}

pub fn open(name: &str, blob: &Blob, maker: Maker, budget: &mut Budget) -> Result<Tree, Refusal> {
    list(Lister { name, maker, budget, tool_bytes: None, tree: Tree::default() }, blob)
}

/// A student's archive, in which the files of folders such as `.git` can be read too.
pub fn open_fully(name: &str, blob: &Blob, budget: &mut Budget) -> Result<Tree, Refusal> {
    let (maker, tool_bytes) = (Maker::Student, Some(limits::OWN_BYTES));
    list(Lister { name, maker, budget, tool_bytes, tree: Tree::default() }, blob)
}

fn list(mut lister: Lister, blob: &Blob) -> Result<Tree, Refusal> {
    let name = lister.name;
    let mut storage = storage(name, blob).map_err(Refusal::Unreadable)?;
    let mut start = Vec::new();
    let sniffed = storage.by_ref().take(512).read_to_end(&mut start).and_then(|_| storage.rewind());
    sniffed.map_err(|error| lister.damaged(error))?;
    match &start[..] {
        [0x1f, 0x8b, ..] => lister.tar(flate2::read::MultiGzDecoder::new(storage))?,
        [b'B', b'Z', b'h', ..] => lister.tar(bzip2::read::MultiBzDecoder::new(storage))?,
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            lister.tar(XzReader::new_mem_limit(storage, true, limits::XZ_KIB))?
        }
        _ if start.get(257..262) == Some(b"ustar") => lister.tar(storage)?,
        [b'P', b'K', ..] => lister.zip(storage)?,
        _ => match foreign(&start) {
            Some(what) => return Err(lister.unreadable(what)),
            None if names::extension(name) == "tar" => lister.tar(storage)?,
            None => lister.zip(storage)?,
        },
    }
    Ok(lister.tree)
}

fn storage(name: &str, blob: &Blob) -> Result<Box<dyn Storage>, Fault> {
    if let Place::Disk(path) = &blob.place {
        let file =
            fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        return Ok(Box::new(BufReader::new(file)));
    }
    let mut spool = SpooledTempFile::new(limits::IN_MEMORY);
    blob.copy_to(name, &mut spool)?;
    spool.rewind().context("cannot read a temporary file")?;
    Ok(Box::new(BufReader::new(spool)))
}

/// What a file that is no zip or tarball seems to be.
fn foreign(start: &[u8]) -> Option<&'static str> {
    const KINDS: [(&[u8], &str); 4] = [
        (b"Rar!", "is a RAR archive, which cannot be opened; make a real zip"),
        (b"7z\xbc\xaf", "is a 7-Zip (7z) archive, which cannot be opened; make a real zip"),
        (b"\x28\xb5\x2f\xfd", "is compressed with zstd, which cannot be opened; make a zip"),
        (b"%PDF", "is a PDF document, not an archive"),
    ];
    match KINDS.iter().find(|(magic, _)| start.starts_with(magic)) {
        Some((_, what)) => Some(what),
        None if start.is_empty() => Some("is empty (0 bytes)"),
        None if !start.contains(&0) => Some("is not an archive; renaming a file does not zip it"),
        None => None,
    }
}

struct Lister<'a> {
    name: &'a str,
    maker: Maker,
    budget: &'a mut Budget,
    /// How much more of a tarball's tool folders may be copied out. Grading needs none of them.
    tool_bytes: Option<u64>,
    tree: Tree,
}

impl Lister<'_> {
    fn unreadable(&self, what: &str) -> Refusal {
        Refusal::Unreadable(self.maker.blame(format!("{} {what}", self.name)))
    }

    fn damaged(&self, error: impl Into<ZipError>) -> Refusal {
        Refusal::Unreadable(zip_fault(self.name, error.into(), self.maker))
    }

    fn insert(&mut self, name: &str, content: Content) -> Result<(), Refusal> {
        match self.tree.insert(name, content) {
            Some(danger) if self.maker == Maker::Student => {
                Err(Refusal::Hostile(Fault::Theirs(format!("in {}, {danger}", self.name))))
            }
            _ => Ok(()),
        }
    }
}
