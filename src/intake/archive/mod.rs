//! Zips and tarballs, listed as trees. The content decides which it is, whatever the name says.

mod tarball;
mod zipped;

use std::fs;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use anyhow::{Context, anyhow};
use lzma_rust2::XzReader;
use regex::Regex;
use tempfile::SpooledTempFile;
use zip::ZipArchive;
use zip::result::ZipError;

use super::limits::{self, Budget};
use super::tree::{Blob, Content, Place, Tree};
use super::{Fault, names};

/// The name without its extension, if that is an archive's. Canvas once wrote `lab.tar-1.gz`.
pub fn stem(name: &str) -> Option<&str> {
    static ENDING: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)\.(zipx?|rar|7z|tar|tgz|tbz2?|txz|tar(-\d+)?\.(gz|bz2|xz|zst))$";
        Regex::new(pattern).expect("the pattern is fixed")
    });
    ENDING.find(name).map(|ending| &name[..ending.start()])
}

/// Who made an archive, and so answers for damage to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Maker {
    Student,
    Lms,
}

trait Storage: Read + Seek + Send {}
impl<T: Read + Seek + Send> Storage for T {}

/// Where in an open archive a file's content is.
#[derive(Clone)]
pub struct Member(Location);

#[derive(Clone)]
enum Location {
    Zip {
        zip: Arc<Mutex<ZipArchive<Box<dyn Storage>>>>,
        index: usize,
        maker: Maker,
    },
    /// A tarball can only be read from its start, so its files are copied out in one pass.
    Spool {
        spool: Arc<Mutex<SpooledTempFile>>,
        offset: u64,
    },
}

impl Member {
    pub fn copy_to(&self, name: &str, size: u64, sink: &mut impl Write) -> Result<(), Fault> {
        match &self.0 {
            Location::Zip { zip, index, maker } => {
                let mut zip = zip.lock().unwrap_or_else(PoisonError::into_inner);
                let mut copy = || {
                    // One byte more reaches the checksum, and shows a size that lies.
                    let mut entry = zip.by_index(*index)?.take(size.saturating_add(1));
                    if io::copy(&mut entry, sink)? == size {
                        return Ok(());
                    }
                    Err(ZipError::InvalidArchive("its size is not what the archive says".into()))
                };
                copy().map_err(|error| zip_fault(name, error, *maker))
            }
            Location::Spool { spool, offset } => {
                let mut spool = spool.lock().unwrap_or_else(PoisonError::into_inner);
                let copied = spool
                    .seek(SeekFrom::Start(*offset))
                    .and_then(|_| io::copy(&mut (&mut *spool).take(size), sink));
                copied.with_context(|| format!("cannot read {name} from a temporary file"))?;
                Ok(())
            }
        }
    }
}

impl Maker {
    fn blame(self, cause: String) -> Fault {
        match self {
            Self::Student => Fault::Theirs(cause),
            Self::Lms => Fault::Ours(anyhow!("{cause}; download it again")),
        }
    }
}

fn io_fault(name: &str, error: io::Error, maker: Maker) -> Fault {
    // A wild offset in an archive makes the system refuse the seek.
    if error.raw_os_error().is_some() && error.kind() != io::ErrorKind::InvalidInput {
        return Fault::Ours(anyhow!(error).context(format!("cannot unpack {name}")));
    }
    maker.blame(format!("{name} is damaged or cut short ({error})"))
}

fn zip_fault(name: &str, error: ZipError, maker: Maker) -> Fault {
    match error {
        ZipError::Io(error) if error.kind() != io::ErrorKind::Unsupported => {
            io_fault(name, error, maker)
        }
        ZipError::Io(_)
        | ZipError::CompressionMethodNotSupported(_)
        | ZipError::UnsupportedArchive(_) => maker.blame(format!(
            "{name} is packed in an unusual way ({error}); use a zip's usual settings"
        )),
        error => maker.blame(format!("{name} is damaged or cut short ({error})")),
    }
}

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
    let mut lister = Lister { name, maker, budget, tree: Tree::default() };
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
