//! How much work one history may take.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::model::MIB;

/// A larger file is not unpacked, and counts as binary.
pub const LARGEST_OBJECT: usize = 16 * MIB as usize;
/// The longest chain that git itself will write.
pub const LONGEST_DELTA_CHAIN: usize = 4095;
pub const DEEPEST_TREE: usize = 64;

#[derive(Debug, thiserror::Error)]
#[error("an object is too large to read")]
pub struct TooLarge;

pub struct Budget {
    pub commits: usize,
    /// Read from files or unpacked. All of them may be in memory at once.
    pub bytes: u64,
    pub deadline: Instant,
}

impl Budget {
    pub fn usual() -> Self {
        Self { commits: 500, bytes: 256 * MIB, deadline: Instant::now() + Duration::from_secs(1) }
    }

    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        self.bytes = self.bytes.checked_sub(bytes).context("the repository is too large")?;
        ensure!(Instant::now() < self.deadline, "the repository takes too long to read");
        Ok(())
    }

    pub fn spend_on_object(&mut self, size: usize) -> Result<()> {
        ensure!(size <= LARGEST_OBJECT, TooLarge);
        self.spend(size as u64)
    }
}
