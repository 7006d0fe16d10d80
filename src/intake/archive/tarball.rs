//! Listing a tarball, which means reading all of it.

use std::cell::Cell;
use std::io::{self, Read, Seek};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use super::{Lister, Refusal};
use crate::intake::limits::{self, Budget};
use crate::intake::member::{Location, Maker, Member};
use crate::intake::tree::{Blob, Content, Place, Tree};
use crate::intake::{clutter, names};
use crate::model::MIB;
use crate::text;

/// The most that may stand between two entries' contents.
const HEADERS: u64 = MIB;

impl Lister<'_> {
    pub(super) fn tar(&mut self, stream: impl Read) -> Result<(), Refusal> {
        let spool = Arc::new(Mutex::new(SpooledTempFile::new(limits::IN_MEMORY)));
        let allowance = Cell::new(HEADERS);
        let mut tarball = tar::Archive::new(Metered { stream, allowance: &allowance });
        let mut own_work = Budget::OWN_WORK;
        for entry in tarball.entries().map_err(|error| self.damaged(error))? {
            let mut entry = entry.map_err(|error| self.damaged(error))?;
            let (name, size) = (text::decode(&entry.path_bytes()), entry.size());
            self.budget.spend(&name, size).map_err(Refusal::Hostile)?;
            allowance.set(size.saturating_add(HEADERS));
            let target = text::decode(&entry.link_name_bytes().unwrap_or_default());
            let is_unused = clutter::is_in_tool_folder(&name);
            let content = match entry.header().entry_type() {
                tar::EntryType::XGlobalHeader => continue,
                tar::EntryType::Directory => Content::Folder(Tree::default()),
                tar::EntryType::Symlink => Content::Link(target, None),
                tar::EntryType::Link => self.hard_link(&target),
                kind if kind.is_fifo()
                    || kind.is_block_special()
                    || kind.is_character_special() =>
                {
                    Content::Special
                }
                _ if is_unused && self.maker == Maker::Student => {
                    match self.tool_bytes.and_then(|left| left.checked_sub(size)) {
                        None => Content::Special,
                        left => {
                            self.tool_bytes = left;
                            keep(&mut entry, size, &spool).map_err(|error| self.damaged(error))?
                        }
                    }
                }
                _ => {
                    if self.maker == Maker::Student && !clutter::is_in_build_folder(&name) {
                        own_work.spend(&name, size).map_err(Refusal::Hostile)?;
                    }
                    keep(&mut entry, size, &spool).map_err(|error| self.damaged(error))?
                }
            };
            io::copy(&mut entry, &mut io::sink()).map_err(|error| self.damaged(error))?;
            allowance.set(HEADERS);
            self.insert(&name, content)?;
        }
        // The compressor's checksum comes last, and is all that would show a changed byte.
        let mut rest = tarball.into_inner().take(HEADERS / 2);
        match io::copy(&mut rest, &mut io::sink()) {
            Err(error) if error.to_string().contains("checksum") => Err(self.damaged(error)),
            // Some tools pad the compressed file with zeros, which reads as a bad header.
            _ => Ok(()),
        }
    }

    fn hard_link(&self, target: &str) -> Content {
        match names::entry_path(target) {
            path if path.danger.is_some() => Content::Link(format!("/{target}"), None),
            path => self
                .tree
                .get(&path.parts)
                .filter(|content| matches!(content, Content::File(_)))
                .cloned()
                .unwrap_or(Content::Special),
        }
    }
}

fn keep(
    entry: &mut impl Read,
    size: u64,
    spool: &Arc<Mutex<SpooledTempFile>>,
) -> io::Result<Content> {
    let mut store = spool.lock().unwrap_or_else(PoisonError::into_inner);
    let offset = store.stream_position()?;
    if io::copy(entry, &mut *store)? != size {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let member = Member(Location::Spool { spool: spool.clone(), offset });
    Ok(Content::File(Blob { size, place: Place::Archive(member) }))
}

/// Bounds what is read between entries: `tar` takes a long name of any size into memory.
struct Metered<'a, R> {
    stream: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        let left = self.allowance.get().checked_sub(read as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("a header is far too long"))?);
        Ok(read)
    }
}
