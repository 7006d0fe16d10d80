//! All that is prepared for one set of readable paths, and used by run after run.

use std::ffi::OsString;
use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::access::Access;
use super::account::Account;
use super::landlock::Rules;
use super::layers::Layers;
use super::sys;
use super::view::{self, View};
use crate::exec::folder::{self, BLOCK};
use crate::model::{Content, Limits, MIB, Placed};

/// On the host each run adds a rule for its own process, so the ruleset is renewed now and then.
const RUNS_PER_RULESET: u32 = 128;

/// How many runs may be filling the disk side by side.
const RUNS_AT_ONCE: u64 = 16;

pub struct Workspace {
    readable: Vec<OsString>,
    /// Paths whose replacement or appearance makes the workspace out of date, as they were.
    landmarks: Vec<(PathBuf, Option<(u64, u64)>)>,
    base: PathBuf,
    view: Option<View>,
    /// The working folder, then the temporary ones.
    writable: Vec<PathBuf>,
    rules: Option<Rules>,
    pub ruleset: Option<OwnedFd>,
    runs: u32,
    /// The usage once the run's files were placed.
    baseline: [u64; 2],
}

impl Workspace {
    pub fn new(
        stage: &Path,
        system: &Access,
        readable: &[OsString],
        layers: &Layers,
        account: &Account,
    ) -> Result<Self> {
        let access = system.granting(readable);
        let landmarks = readable.iter().map(Path::new).chain(access.holes());
        let landmarks = landmarks.map(|path| (path.to_owned(), identity(path))).collect();
        let base = tempfile::Builder::new().prefix("").tempdir_in(stage)?.keep();
        let make = |folder: &Path| account.owning(|| fs::create_dir(folder));
        let abi = Some(layers.landlock).filter(|abi| *abi > 0);
        let (view, writable, rules);
        if layers.namespaces {
            let made = View::new(&base, access, make)?;
            writable = made.writable.clone();
            rules = abi.map(|abi| Rules::for_view(abi, &made.root, &writable));
            view = Some(made);
        } else {
            writable = vec![base.join("work"), base.join("tmp")];
            writable.iter().try_for_each(|folder| make(folder))?;
            rules = abi.map(|abi| Rules::for_host(abi, &access, &writable));
            view = None;
        }
        let (readable, baseline) = (readable.to_vec(), [0; 2]);
        Ok(Self {
            readable,
            landmarks,
            base,
            view,
            writable,
            rules,
            ruleset: None,
            runs: 0,
            baseline,
        })
    }

    pub fn suits(&self, readable: &[OsString]) -> bool {
        self.readable == readable && self.landmarks.iter().all(|(path, was)| identity(path) == *was)
    }

    /// What the run takes for `/`.
    pub fn root(&self) -> Option<&Path> {
        self.view.as_ref().map(|view| view.root.as_path())
    }

    /// The working folder and the temporary one, as the helper finds them.
    pub fn folders(&self) -> [&Path; 2] {
        [&self.writable[0], &self.writable[1]]
    }

    /// The same, as the run finds them.
    pub fn folders_inside(&self) -> [&Path; 2] {
        if self.view.is_some() {
            [view::WORK, view::TEMPORARY].map(Path::new)
        } else {
            self.folders()
        }
    }

    pub fn fill(&mut self, files: &[Placed], limits: &Limits, account: &Account) -> Result<()> {
        if self.ruleset.is_none() || self.view.is_none() && self.runs >= RUNS_PER_RULESET {
            self.ruleset = self.rules.as_ref().map(Rules::compile).transpose()?;
            self.runs = 0;
        }
        self.runs = self.runs.saturating_add(1);
        if let Some(view) = &mut self.view {
            // A little more than the limit, so that passing it shows.
            let placed = placed_size(files).next_multiple_of(MIB).max(MIB);
            view.resize(limits.disk.min(1 << 50) + placed + MIB)?;
        }
        account.owning(|| folder::place(&self.writable[0], files))?;
        self.baseline = self.usage()?;
        Ok(())
    }

    fn usage(&self) -> Result<[u64; 2]> {
        Ok(match &self.view {
            Some(view) => view.usage()?,
            None => {
                [self.writable.iter().map(|it| folder::usage(it)).fold(0, u64::saturating_add), 0]
            }
        })
    }

    /// The bytes that the run has added.
    pub fn growth(&self) -> Result<u64> {
        let ([bytes, entries], [first_bytes, first_entries]) = (self.usage()?, self.baseline);
        Ok(bytes.saturating_sub(first_bytes).max(entries.saturating_sub(first_entries)))
    }

    /// A run that may have failed because the host's disk is full has no verdict. True where the
    /// disk is so small that other runs could have filled it for a while.
    pub fn check_host_disk(&self, failed: bool, limits: &Limits) -> Result<bool> {
        if self.view.is_some() {
            return Ok(false);
        }
        let found = rustix::fs::statvfs(&self.base)?;
        let free = found.f_bavail.saturating_mul(found.f_frsize);
        let has = |bytes| free >= bytes || found.f_blocks == 0;
        // A compiler that found no room has removed its temporary files by now.
        let needed = if failed { limits.disk.min(32 * MIB) } else { BLOCK };
        ensure!(has(needed), "the disk that holds {} is full", self.base.display());
        Ok(!has(limits.disk.saturating_mul(RUNS_AT_ONCE).min(4096 * MIB)))
    }

    /// Leaves nothing for the next run, not even a mode or a date.
    pub fn clear(&self) -> Result<()> {
        for (index, folder) in self.writable.iter().enumerate() {
            let spared = self.view.as_ref().map_or(&[][..], |view| &view.mount_points[index]);
            sys::chmod(folder, 0o755)
                .and_then(|()| folder::empty(folder, spared))
                .and_then(|()| sys::set_times(folder, None))
                .context("cannot empty the working folder")?;
        }
        Ok(self.view.as_ref().map_or(Ok(()), View::restore_links)?)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        let _ = match self.view.take() {
            Some(view) => {
                drop(view);
                fs::remove_dir(&self.base)
            }
            None => folder::remove(&self.base),
        };
    }
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|found| (found.dev(), found.ino()))
}

/// At least what the files and their folders take up.
pub fn placed_size(files: &[Placed]) -> u64 {
    let size = |file: &Placed| {
        let length = match &file.content {
            Content::Bytes(bytes) | Content::Script(bytes) => bytes.len() as u64,
            Content::Link(_) => 0,
        };
        let page = rustix::param::page_size() as u64;
        length.max(1).next_multiple_of(page) + BLOCK * file.name.matches('/').count() as u64
    };
    files.iter().map(size).sum()
}
