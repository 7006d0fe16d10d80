//! File operations whose errors name the file.

use std::fs;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::model::{File, MIB};

/// The start of the name of a file that is still being written.
pub const UNFINISHED: &str = ".casegrade-tmp";

/// Of a case, a program, or anything else that is read whole.
pub const LARGEST_FILE: u64 = 512 * MIB;

/// Reads a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let attempt = || {
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(metadata.len() <= limit, "it is larger than the limit of {} MiB", limit / MIB);
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len() as usize).context("there is not enough memory")?;
        fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    attempt().with_context(|| format!("cannot read {}", path.display()))
}

/// Replaces a file whole or not at all, making its folder where needed.
pub fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    replace_with(path, |file| Ok(file.write_all(bytes.as_ref())?))
}

/// The same, and it outlasts a power cut.
pub fn replace_durably(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    replace_with(path, |file| {
        file.write_all(bytes.as_ref())?;
        file.flush()?;
        Ok(file.get_ref().sync_all()?)
    })?;
    // Not every system can open a folder, or flush one.
    _ = fs::File::open(folder_of(path)).and_then(|folder| folder.sync_all());
    Ok(())
}

/// As `replace`, for content that is written piece by piece.
pub fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&fs::File>) -> Result<()>,
) -> Result<()> {
    let attempt = || {
        let folder = folder_of(path);
        fs::create_dir_all(folder)?;
        // `File::create_new` gives the usual permissions, where a temporary file is private.
        let unfinished = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .make_in(folder, |path| fs::File::create_new(path))?;
        let mut writer = BufWriter::new(unfinished.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        unfinished.persist(path).map_err(|failure| failure.error)?;
        anyhow::Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// The path of `path` below `folder`, with `/` between its parts on every system.
pub fn name_below(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Removes a file or a whole folder. It is no fault if it is not there.
pub fn remove(path: &Path) -> Result<()> {
    let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    match removed {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// The path in an environment variable, unless that is unset or empty.
pub fn path_variable(name: &str) -> Option<std::path::PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(Into::into)
}

pub fn is_unfinished(path: &Path) -> bool {
    file_name(path).starts_with(UNFINISHED)
}

pub fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// What a folder holds, in natural order, without hidden entries. Empty if there is no folder.
pub fn children(folder: &Path) -> Result<Vec<std::path::PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed: std::io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.retain(|path| !file_name(path).starts_with('.'));
    paths.sort_by(|left, right| crate::text::natural_order(&file_name(left), &file_name(right)));
    Ok(paths)
}

/// As `replace`, but leaves a file alone that is right already.
pub fn update(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let bytes = bytes.as_ref();
    if read(path, bytes.len() as u64).is_ok_and(|present| present == bytes) {
        Ok(())
    } else {
        replace(path, bytes)
    }
}

/// Every file in or below `path`, sorted by name.
pub fn read_tree(path: &Path) -> Result<Vec<File>> {
    // Following links makes the walk open every folder above `path`, so it is done only at a link.
    let walk = |follow| WalkDir::new(path).follow_links(follow).sort_by_file_name().into_iter();
    let list = |follow| {
        let entries =
            walk(follow).filter_entry(|entry| entry.depth() == 0 || !is_junk_or_git(entry.path()));
        entries
            .collect::<Result<Vec<_>, _>>()
            .with_context(|| format!("cannot read {}", path.display()))
    };
    let mut entries = list(false)?;
    if entries.iter().any(walkdir::DirEntry::path_is_symlink) {
        entries = list(true)?;
    }
    let read_file = |entry: &walkdir::DirEntry| {
        Ok(File { name: name_below(path, entry.path()), bytes: read(entry.path(), LARGEST_FILE)? })
    };
    entries.iter().filter(|entry| !entry.file_type().is_dir()).map(read_file).collect()
}

/// Other hidden files may be meant for the program.
fn is_junk_or_git(path: &Path) -> bool {
    let name = file_name(path);
    crate::file_kinds::is_junk(&name) || name == ".git"
}
