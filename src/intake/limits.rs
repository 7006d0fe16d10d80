//! How large a hand-in may be. `docs/lms.md` states these numbers.

use super::Fault;
use crate::model::MIB;

/// Archives within archives, not counting the download.
pub const NESTING: usize = 4;
/// Folders within folders.
pub const DEPTH: usize = 64;
/// What file systems allow for the name of one file.
pub const NAME_BYTES: usize = 255;
/// A longer path may not fit below a run's folder, so its file is left out.
pub const PATH_BYTES: usize = 900;

/// The files that are listed for a person to open.
pub const LISTED: usize = 200_000;

/// A hand-in without the folders that tools made, unpacked.
pub const OWN_BYTES: u64 = 512 * MIB;
pub const ONE_SOURCE: u64 = 4 * MIB;
pub const ALL_SOURCES: u64 = 32 * MIB;
/// Data files beyond this are left out, and the hand-in is still graded.
pub const ALL_DATA: u64 = 32 * MIB;
/// Data files outside the sources' folder, which are kept in case the program opens them.
pub const DATA_OUTSIDE: u64 = 8 * MIB;
/// Gradescope's list of submitters holds every autograder result too.
pub const METADATA: u64 = 512 * MIB;
/// An inner archive larger than this goes to a nameless temporary file instead of memory.
pub const IN_MEMORY: usize = 8 * MIB as usize;

/// What an xz stream may ask for; `xz -9` needs half.
pub const XZ_KIB: u32 = 130 * 1024;

/// A running count of entries and their unpacked size.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    most_entries: u64,
    most_bytes: u64,
    entries: u64,
    bytes: u64,
}

impl Budget {
    /// A hand-in without the folders that tools made.
    pub const OWN_WORK: Self = Self::new(10_000, OWN_BYTES);
    /// All the archives of a hand-in, with the folders that tools made.
    pub const ARCHIVES: Self = Self::new(200_000, 4096 * MIB);
    pub const DOWNLOAD: Self = Self::new(2_000_000, u64::MAX);

    const fn new(most_entries: u64, most_bytes: u64) -> Self {
        Self { most_entries, most_bytes, entries: 0, bytes: 0 }
    }

    pub fn spend(&mut self, name: &str, bytes: u64) -> Result<(), Fault> {
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        let excess = if self.entries > self.most_entries {
            format!("it holds more than the limit of {} files", self.most_entries)
        } else if self.bytes > self.most_bytes {
            let limit = self.most_bytes / MIB;
            format!("unpacked, it is larger than the limit of {limit} MiB (reached at {name})")
        } else {
            return Ok(());
        };
        Err(Fault::Theirs(format!("the hand-in is too large: {excess}")))
    }
}
