//! Reads every marker's file, and adds to one.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::ledger::StepIds;
use super::step::{FORMAT, Step};
use crate::{disk, file_kinds, text};

/// In the marks folder.
pub const FOLDER: &str = "markers";
const EXTENSION: &str = "jsonl";
/// What git puts round two versions of a file's end. Both versions count.
const CONFLICT_SIGNS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// A marker's name is also that of a file, on every system.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain = |it: char| it.is_alphanumeric() || " -_.'’".contains(it);
    ensure!(
        name.starts_with(char::is_alphanumeric) && name.len() <= 60 && name.chars().all(is_plain),
        "{name:?} cannot be a marker's name; use up to 60 letters, digits, spaces and hyphens"
    );
    Ok(())
}

/// The steps of all files, each once, since a shared drive may keep a second copy of a file.
pub fn read_steps(marks_folder: &Path) -> Result<Vec<Step>> {
    let (mut steps, mut ids) = (Vec::new(), HashSet::new());
    for path in disk::children(&marks_folder.join(FOLDER))? {
        let name = disk::file_name(&path);
        if file_kinds::extension(&name) != EXTENSION || file_kinds::is_junk(&name) {
            continue;
        }
        let about = || format!("cannot use the marker's file {}", path.display());
        let own = parse(&read_text(&path)?).with_context(about)?;
        steps.extend(own.into_iter().filter(|step| ids.insert(step.id.clone())));
    }
    Ok(steps)
}

/// A file that is not synced, or was overwritten by an older one, must not undo a marker's work.
pub fn ensure_none_lost(marks_folder: &Path, steps: &[Step], known: &StepIds) -> Result<()> {
    let present = HashSet::<_>::from_iter(steps.iter().map(|it| &it.id));
    let folder = marks_folder.join(FOLDER);
    for (marker, ids) in known {
        let lost = Vec::from_iter(ids.iter().filter(|id| !present.contains(*id)));
        let Some(first) = lost.first() else { continue };
        let consent =
            folder.join(format!("{}.lost", &blake3::hash(first.as_bytes()).to_hex()[..8]));
        ensure!(
            consent.exists(),
            "the marks so far rest on {} by {}, which {} lacks; copy their latest file there, under any name that ends in .{EXTENSION}\n\
             To go on without that work, make an empty file {}",
            text::count(lost.len(), "step"),
            text::printable(marker),
            folder.display(),
            consent.display()
        );
    }
    Ok(())
}

/// The step is on the disk when this returns. The file is replaced whole, so no line is ever torn.
pub fn append(marks_folder: &Path, step: &Step) -> Result<()> {
    let folder = marks_folder.join(FOLDER);
    let path = folder.join(format!("{}.{EXTENSION}", step.marker));
    let _lock = lock(marks_folder).with_context(|| format!("cannot write {}", path.display()))?;
    let mut text = if path.exists() { read_text(&path)? } else { String::new() };
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    disk::replace_durably(&path, text + &serde_json::to_string(step)? + "\n")
}

/// One marker may have two servers open.
fn lock(marks_folder: &Path) -> std::io::Result<fs::File> {
    let path = marks_folder.join(".casegrade-markers-lock");
    let file = fs::File::options().append(true).create(true).open(path)?;
    // Some network file systems have no locks.
    _ = file.lock();
    Ok(file)
}

fn read_text(path: &Path) -> Result<String> {
    Ok(text::decode(&text::with_plain_line_ends(disk::read(path, disk::LARGEST_FILE)?)))
}

fn parse(text: &str) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let line = line.trim_start_matches('\u{feff}').trim().trim_end_matches('\x1a');
        if !line.is_empty() && !CONFLICT_SIGNS.iter().any(|sign| line.starts_with(sign)) {
            steps.push(parse_line(line).with_context(|| format!("line {}", index + 1))?);
        }
    }
    Ok(steps)
}

fn parse_line(line: &str) -> Result<Step> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let step = serde_json::from_str::<Step>(line);
    let format = match &step {
        Ok(step) => step.format,
        Err(_) => serde_json::from_str::<Versioned>(line).map_or(FORMAT, |it| it.format),
    };
    ensure!(
        format <= FORMAT,
        "it has format {format}, and this casegrade reads format {FORMAT}; update casegrade"
    );
    step.context("it is damaged or cut short; copy the file again, or take out that line")
}
