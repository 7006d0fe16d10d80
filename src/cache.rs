//! Values kept between runs, each in a file named by the hash of all that decided it.
//!
//! Entries are replaced atomically and carry a checksum. One that is missing or damaged is made
//! again, and one that cannot be written is not kept, so neither is a fault.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest::Digest;
use crate::disk;
use crate::model::MIB;

/// Only this subfolder is ever emptied, whatever else the cache's folder holds.
const ENTRIES: &str = "casegrade-entries";
/// Tells builds of casegrade apart, so that none trusts what another stored.
static WRITER: LazyLock<String> = LazyLock::new(|| {
    let size = std::env::current_exe().and_then(fs::metadata).map_or(0, |binary| binary.len());
    format!("{} {size} ", env!("CARGO_PKG_VERSION"))
});
const LARGEST_ENTRY: u64 = 256 * MIB;

#[derive(Default)]
pub struct Cache {
    /// `None` when the cache is off.
    entries: Option<PathBuf>,
    /// In bytes.
    limit: u64,
    grew: AtomicBool,
}

pub fn default_folder() -> Option<PathBuf> {
    disk::path_variable("CASEGRADE_CACHE_DIR").or_else(|| {
        let base =
            disk::path_variable("XDG_CACHE_HOME").or_else(|| disk::path_variable("LOCALAPPDATA"));
        Some(base.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("casegrade"))
    })
}

impl Cache {
    pub fn open(folder: &Path, limit: u64) -> Result<Self> {
        let entries = folder.join(ENTRIES);
        make_private(&entries)
            .with_context(|| format!("cannot use the cache in {}", folder.display()))?;
        Ok(Self { entries: Some(entries), limit, grew: AtomicBool::new(false) })
    }

    pub fn is_on(&self) -> bool {
        self.entries.is_some()
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.as_ref().is_some_and(|entries| entries.join(file_name(key)).exists())
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let path = self.entries.as_ref()?.join(file_name(key));
        let bytes = disk::read(&path, LARGEST_ENTRY).ok()?;
        let (body, stored) = bytes.split_last_chunk::<{ blake3::OUT_LEN }>()?;
        if checksum(key, body) != *stored {
            return None;
        }
        // The time of last use decides what is dropped first.
        _ = fs::File::options()
            .append(true)
            .open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        postcard::from_bytes(body).ok()
    }

    pub fn put(&self, key: &str, value: &impl Serialize) {
        let Some(entries) = &self.entries else { return };
        let Ok(mut bytes) = postcard::to_stdvec(value) else { return };
        bytes.extend(checksum(key, &bytes).as_bytes());
        if bytes.len() as u64 <= LARGEST_ENTRY
            && disk::replace(&entries.join(file_name(key)), bytes).is_ok()
        {
            self.grew.store(true, Ordering::Relaxed);
        }
    }

    /// Drops the entries unused for longest until the rest fit.
    fn trim(&self) {
        if !self.grew.swap(false, Ordering::Relaxed) {
            return;
        }
        let mut entries = self.list();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        let mut total = 0;
        for entry in entries {
            total += entry.size;
            if total > self.limit || entry.is_abandoned() {
                _ = fs::remove_file(entry.path);
            }
        }
    }

    /// The number of entries, and their bytes.
    pub fn size(&self) -> (usize, u64) {
        let entries = self.list();
        (entries.len(), entries.iter().map(|entry| entry.size).sum())
    }

    pub fn clear(&self) -> Result<()> {
        for entry in self.list() {
            disk::remove(&entry.path)?;
        }
        Ok(())
    }

    fn list(&self) -> Vec<CacheFile> {
        let found = self.entries.iter().flat_map(fs::read_dir).flatten().flatten();
        let describe = |found: fs::DirEntry| {
            let metadata = found.metadata().ok()?;
            Some(CacheFile {
                path: found.path(),
                size: metadata.len(),
                used: metadata.modified().ok()?,
            })
        };
        found.filter_map(describe).collect()
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.trim();
    }
}

struct CacheFile {
    path: PathBuf,
    size: u64,
    used: SystemTime,
}

impl CacheFile {
    /// Left half-written by a run that was killed.
    fn is_abandoned(&self) -> bool {
        disk::is_unfinished(&self.path)
            && self.used.elapsed().is_ok_and(|age| age > Duration::from_secs(600))
    }
}

fn file_name(key: &str) -> String {
    Digest::default().add(&*WRITER).add(key).hex()
}

fn checksum(key: &str, body: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update(key.as_bytes()).update(body).finalize()
}

#[cfg(unix)]
fn make_private(folder: &Path) -> Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    // Whoever else can write here could plant a program or a result.
    let me = tempfile::tempfile_in(folder)?.metadata()?.uid();
    let metadata = fs::metadata(folder)?;
    ensure!(metadata.uid() == me, "it belongs to another user");
    ensure!(metadata.mode() & 0o022 == 0, "other users can write to it");
    Ok(())
}

#[cfg(not(unix))]
fn make_private(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    ensure!(!fs::metadata(folder)?.permissions().readonly(), "it is read-only");
    Ok(())
}
