//! Runs a job again whenever some files change.
//!
//! It looks at the files a few times a second, which works alike on every system, on network
//! drives, and with editors that save by renaming.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use walkdir::WalkDir;

use super::console;
use crate::report::terminal::{FAINT, Page, paint};
use crate::{disk, exec, file_kinds};

const PAUSE: Duration = Duration::from_millis(200);
const MOST_FILES: usize = 20_000;

/// Goes on until Ctrl-C.
pub fn repeat(paths: &[&Path], job: impl Fn() -> Result<ExitCode>) -> Result<ExitCode> {
    let mut seen = None;
    while !exec::interrupted() {
        let now = Some(survey(paths));
        if now != seen {
            seen = now;
            if let Err(error) = job()
                && !exec::interrupted()
            {
                console::error(&error);
            }
            let mut page = Page::default();
            page.line(0, paint(FAINT, "\nWatching for changes; Ctrl-C ends it.\n"));
            console::print_aside(&page);
        }
        sleep(PAUSE);
    }
    Ok(ExitCode::SUCCESS)
}

fn survey(paths: &[&Path]) -> Vec<(PathBuf, u64, Option<SystemTime>)> {
    // A lone source may include the headers beside it.
    let beside = paths
        .iter()
        .filter(|path| path.is_file())
        .filter_map(|path| dunce::canonicalize(path).ok()?.parent().map(disk::children)?.ok());
    let neighbours = beside.flatten().filter(|path| {
        let name = disk::file_name(path);
        file_kinds::is_header(&name) || ["py", "js"].contains(&&*file_kinds::extension(&name))
    });
    let walk = |root: PathBuf| {
        let entries = WalkDir::new(root).sort_by_file_name().into_iter();
        entries
            .filter_entry(|entry| {
                entry.depth() == 0 || !disk::file_name(entry.path()).starts_with('.')
            })
            .flatten()
    };
    let describe = |entry: walkdir::DirEntry| {
        let metadata = entry.path().metadata().ok().filter(std::fs::Metadata::is_file)?;
        Some((entry.into_path(), metadata.len(), metadata.modified().ok()))
    };
    neighbours
        .chain(paths.iter().map(PathBuf::from))
        .flat_map(walk)
        .take(MOST_FILES)
        .filter_map(describe)
        .collect()
}
