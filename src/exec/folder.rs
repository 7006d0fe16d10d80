//! A run's working folder: filling it, measuring it, taking files from it and emptying it.
//!
//! Except in `usage`, no process of the run is alive, so nothing changes under our feet.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::os::unlock;
use crate::model::{Content, Ending, Placed, Resource};

/// The least that a file or folder counts for, so that their number is bounded too.
pub const BLOCK: u64 = 4096;

/// What a file of this length counts for.
pub fn blocks(length: u64) -> u64 {
    length.max(1).div_ceil(BLOCK).saturating_mul(BLOCK)
}

pub fn place<'a>(folder: &Path, files: impl IntoIterator<Item = &'a Placed>) -> Result<()> {
    for file in files {
        place_one(folder, file)
            .with_context(|| format!("cannot put {} in the working folder", file.name))?;
    }
    Ok(())
}

fn place_one(folder: &Path, file: &Placed) -> Result<()> {
    ensure!(stays_inside(&file.name), "its name leads out of the folder");
    let path = folder.join(&file.name);
    // An earlier entry may be a link, and nothing must be written through it.
    for parent in parents(folder, &file.name) {
        if !parent.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            let _ = fs::remove_file(&parent);
            fs::create_dir(&parent)?;
        }
    }
    let write = || match &file.content {
        Content::Bytes(bytes) => create(&path, 0o644)?.write_all(bytes),
        Content::Script(bytes) => create(&path, 0o755)?.write_all(bytes),
        #[cfg(unix)]
        Content::Link(target) => std::os::unix::fs::symlink(target, &path),
        #[cfg(not(unix))]
        Content::Link(target) => fs::copy(target, &path).map(drop),
    };
    if write().is_err() {
        let _ = if is_folder(&path) { remove(&path) } else { fs::remove_file(&path) };
        write()?;
    }
    Ok(())
}

fn stays_inside(name: &str) -> bool {
    let harmless = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    Path::new(name).file_name().is_some() && Path::new(name).components().all(harmless)
}

/// The folders between `folder` and its entry `name`, outermost first.
fn parents(folder: &Path, name: &str) -> Vec<PathBuf> {
    let above = Path::new(name).ancestors().skip(1).filter(|part| part.file_name().is_some());
    let mut parents: Vec<_> = above.map(|part| folder.join(part)).collect();
    parents.reverse();
    parents
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

fn create(path: &Path, #[cfg_attr(not(unix), expect(unused))] mode: u32) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    options.write(true).create_new(true).open(path)
}

/// Tries again with the permissions that the program may have taken away.
fn insist<'a, T>(path: &'a Path, work: impl Fn(&'a Path) -> io::Result<T>) -> io::Result<T> {
    work(path).or_else(|error| match error.kind() {
        ErrorKind::PermissionDenied => unlock(path).and_then(|()| work(path)),
        _ => Err(error),
    })
}

/// What is wanted from a folder after its run.
pub struct Harvest<'a> {
    pub collect: &'a [String],
    pub keep: Option<&'a Path>,
    /// The most bytes in one collected file.
    pub longest: u64,
    /// The most bytes to keep.
    pub allowance: u64,
}

impl Harvest<'_> {
    /// Returns the collected files. If there is too much to take, the ending says so.
    pub fn take(&self, folder: &Path, ending: &mut Ending) -> Result<BTreeMap<String, Vec<u8>>> {
        let collected = collect(folder, self.collect, self.longest)?;
        if collected.is_none() && matches!(ending, Ending::Exited(_)) {
            *ending = Ending::Exceeded(Resource::Output);
        }
        if let (Some(destination), Ending::Exited(0)) = (self.keep, *ending) {
            // Hard links and holes take no room until they are copied.
            if usage(folder) > self.allowance {
                *ending = Ending::Exceeded(Resource::Disk);
            } else {
                keep(folder, destination)?;
            }
        }
        Ok(collected.unwrap_or_default())
    }
}

/// Those of `names` that are regular files, or `None` if one is longer than `limit`.
fn collect(
    folder: &Path,
    names: &[String],
    limit: u64,
) -> Result<Option<BTreeMap<String, Vec<u8>>>> {
    let mut files = BTreeMap::new();
    for name in names {
        ensure!(stays_inside(name), "cannot collect {name}: it leads out of the working folder");
        let mut way = [folder.to_owned()].into_iter().chain(parents(folder, name));
        let reachable = way.all(|parent| is_folder(&parent) && unlock(&parent).is_ok());
        let path = folder.join(name);
        match path.symlink_metadata().ok().filter(|found| reachable && found.is_file()) {
            Some(found) if found.len() > limit => return Ok(None),
            Some(_) => {
                let bytes = insist(&path, fs::read).with_context(|| format!("cannot read {name}"));
                files.insert(name.clone(), bytes?);
            }
            None => {}
        }
    }
    Ok(Some(files))
}

fn keep(folder: &Path, destination: &Path) -> Result<()> {
    walk(folder, |path, found| {
        let copy = destination.join(path.strip_prefix(folder).unwrap_or(path));
        if found.is_dir() {
            fs::create_dir_all(copy)?;
        } else if found.is_file() {
            #[cfg(unix)]
            let mode = std::os::unix::fs::MetadataExt::mode(found) & 0o777 | 0o400;
            #[cfg(not(unix))]
            let mode = 0;
            let _ = fs::remove_file(&copy);
            io::copy(&mut insist(path, File::open)?, &mut create(&copy, mode)?)?;
        }
        Ok(())
    })
    .with_context(|| format!("cannot copy the built files to {}", destination.display()))
}

/// The bytes in a folder. One nested too deep to measure counts as endless.
pub fn usage(folder: &Path) -> u64 {
    let mut total = 0u64;
    let walked = walk(folder, |_, found| {
        total = total.saturating_add(blocks(if found.is_file() { found.len() } else { 0 }));
        Ok(())
    });
    if walked.is_err_and(|error| error.kind() == ErrorKind::InvalidFilename) {
        return u64::MAX;
    }
    total
}

/// Visits all below `top`, parents first, following no links. What vanishes is passed over.
fn walk(
    top: &Path,
    mut visit: impl FnMut(&Path, &fs::Metadata) -> io::Result<()>,
) -> io::Result<()> {
    let vanished =
        |error: &io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let entries = match insist(&folder, fs::read_dir) {
            Err(error) if vanished(&error) => continue,
            entries => entries?,
        };
        for entry in entries.flatten() {
            let found = match insist(&folder, |_| entry.metadata()) {
                Err(error) if vanished(&error) => continue,
                found => found?,
            };
            visit(&entry.path(), &found)?;
            if found.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    Ok(())
}

pub fn remove(folder: &Path) -> io::Result<()> {
    empty(folder, &[])?;
    fs::remove_dir(folder)
}

/// Removes all but the `spared` names. Inner folders are moved to the top and not entered, so
/// that no depth of nesting outgrows the longest path or the stack.
pub fn empty(top: &Path, spared: &[OsString]) -> io::Result<()> {
    let mut folders = remove_files(top, spared)?;
    while let Some(folder) = folders.pop() {
        for inner in remove_files(&folder, &[])? {
            let moved = top.join(format!("{:032x}", fastrand::u128(..)));
            unlock(&folder)?;
            insist(&inner, |inner| fs::rename(inner, &moved))?;
            folders.push(moved);
        }
        insist(top, |_| fs::remove_dir(&folder))?;
    }
    Ok(())
}

/// Returns the folders that remain.
fn remove_files(folder: &Path, spared: &[OsString]) -> io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in insist(folder, fs::read_dir)? {
        let entry = entry?;
        if spared.contains(&entry.file_name()) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            folders.push(entry.path());
        } else {
            insist(folder, |_| fs::remove_file(entry.path()))?;
        }
    }
    Ok(folders)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn placed(name: &str, content: Content) -> Placed {
        Placed { name: name.into(), content }
    }

    #[test]
    fn nothing_is_placed_or_collected_through_a_link() {
        let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let secret = outside.path().join("secret");
        fs::write(&secret, "old").unwrap();
        let links = [
            placed("file", Content::Link(secret.clone())),
            placed("folder", Content::Link(outside.path().into())),
        ];
        let names = ["file".to_owned(), "folder/secret".to_owned()];
        place(folder.path(), &links).unwrap();
        assert_eq!(collect(folder.path(), &names, 9).unwrap(), Some(BTreeMap::new()));

        let files = names.each_ref().map(|name| placed(name, Content::Bytes(b"new".into())));
        place(folder.path(), &files).unwrap();
        assert_eq!(fs::read(secret).unwrap(), b"old");
        let collected = collect(folder.path(), &names, 9).unwrap().unwrap();
        assert_eq!(collected.values().collect::<Vec<_>>(), [b"new", b"new"]);
        assert_eq!(collect(folder.path(), &names, 2).unwrap(), None);
    }

    #[test]
    fn names_that_lead_out_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["../x", "/x", "a/../../x", "", "."] {
            assert!(place(folder.path(), &[placed(name, Content::Bytes(vec![]))]).is_err());
        }
    }
}
