//! One file in an open archive, and whose fault it is when it cannot be read.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, anyhow};
use tempfile::SpooledTempFile;
use zip::ZipArchive;
use zip::result::ZipError;

use super::Fault;

/// Who made an archive, and so answers for damage to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Maker {
    Student,
    Lms,
}

pub trait Storage: Read + Seek + Send {}
impl<T: Read + Seek + Send> Storage for T {}

/// Where in an open archive a file's content is.
#[derive(Clone)]
pub struct Member(pub Location);

#[derive(Clone)]
pub enum Location {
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
    pub fn blame(self, cause: String) -> Fault {
        match self {
            Self::Student => Fault::Theirs(cause),
            Self::Lms => Fault::Ours(anyhow!("{cause}; download it again")),
        }
    }
}

pub fn io_fault(name: &str, error: io::Error, maker: Maker) -> Fault {
    // A wild offset in an archive makes the system refuse the seek.
    if error.raw_os_error().is_some() && error.kind() != io::ErrorKind::InvalidInput {
        return Fault::Ours(anyhow!(error).context(format!("cannot unpack {name}")));
    }
    maker.blame(format!("{name} is damaged or cut short ({error})"))
}

pub fn zip_fault(name: &str, error: ZipError, maker: Maker) -> Fault {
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
