//! A problem made ready to hand out or upload.

mod elf;
mod github;
mod gradescope;
mod kit;
mod kit_config;
mod libraries;

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use zip::write::SimpleFileOptions;

pub use github::workflow;
pub use gradescope::autograder;
pub use kit::{add_replies, kit, samples};

use super::files;
use crate::load::{ASSIGNMENT_FILE, SIGNATURE};
use crate::model::{Assignment, File, Problem, Reference};
use crate::{disk, load};

/// Replaces an earlier pack, but no other file.
pub fn ensure_replaceable(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder; --out takes the name of a file", path.display());
    let is_free = fs::metadata(path).map_or(true, |found| found.is_file() && found.len() == 0);
    ensure!(
        is_free || is_pack(path),
        "{} exists and was not made by `pack`; remove it, or choose another --out",
        path.display()
    );
    Ok(())
}

fn is_pack(path: &Path) -> bool {
    let Some(Ok(mut file)) = path.is_file().then(|| fs::File::open(path)) else { return false };
    let mut start = [0; SIGNATURE.len()];
    (file.read_exact(&mut start).is_ok()
        && start == SIGNATURE.as_bytes()
        && path.extension().is_none_or(|it| it != "toml"))
        || zip::ZipArchive::new(file).is_ok_and(|zip| zip.comment() == SIGNATURE.as_bytes())
}

/// The same files always give the same bytes.
pub fn write_zip(path: &Path, contents: &[File]) -> Result<()> {
    disk::replace_with(path, |out| {
        let mut zip = zip::ZipWriter::new(out).set_auto_large_file();
        zip.set_comment(SIGNATURE)?;
        for File { name, bytes } in contents {
            let is_program = bytes.starts_with(b"#!") || bytes.starts_with(elf::MAGIC);
            let options = SimpleFileOptions::DEFAULT.system(zip::System::Unix);
            zip.start_file(name, options.unix_permissions(if is_program { 0o755 } else { 0o644 }))
                .with_context(|| format!("cannot add {name}"))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish().map(drop)?)
    })
}

/// The sources of the reference and of the model.
fn solutions(problem: &Problem) -> impl Iterator<Item = &PathBuf> {
    let reference = match &problem.reference {
        Some(Reference::Source(path)) => Some(path),
        _ => None,
    };
    reference.into_iter().chain(&problem.model)
}

/// The folder in a pack's `cases/`.
fn folder_name(assignment: &Assignment) -> &str {
    crate::file_kinds::base_name(&assignment.name)
}

/// The file or folder `name` in `folder`, where there is one, under that same name.
fn copy_of(folder: &Path, name: &str) -> Result<Vec<File>> {
    let path = folder.join(name);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let mut found = disk::read_tree(&path)?;
    if path.is_dir() {
        return Ok(files::below(name, found));
    }
    found.iter_mut().for_each(|file| file.name = name.to_owned());
    Ok(found)
}

/// The name in the problem's folder of a path that its configuration gave, if it lies there.
fn name_within(problem: &Problem, path: &Path) -> Option<String> {
    let inside = path.strip_prefix(&problem.folder).ok()?;
    let climbs = inside.components().any(|part| part == std::path::Component::ParentDir);
    let parts = inside.iter().filter(|part| *part != ".").map(|part| part.to_string_lossy());
    (!climbs).then(|| Vec::from_iter(parts).join("/"))
}

/// Puts the files of each exercise under `cases/`, after making sure that they still load.
fn as_cases(
    assignment: &Assignment,
    files_of: impl Fn(&Problem) -> Result<Vec<File>>,
) -> Result<Vec<File>> {
    let mut contents =
        Vec::from_iter((!assignment.is_lone_problem).then(|| assignment_file(assignment)));
    for problem in &assignment.exercises {
        let own = [files_of(problem)?, libraries::jars(problem)?].concat();
        contents.extend(if assignment.is_lone_problem {
            own
        } else {
            files::below(&problem.name, own)
        });
    }
    contents.sort_by(|left, right| left.name.cmp(&right.name));
    contents.dedup_by(|left, right| left.name == right.name);
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let folder = scratch.path().join(folder_name(assignment));
    files::write(&folder, &contents)?;
    load::assignment(&folder, None).map_err(|error| {
        let cause = format!("{error:#}").replace(&*scratch.path().to_string_lossy(), "cases");
        anyhow!(
            "{} would not work once packed; keep all that it needs inside its folder\n{cause}",
            assignment.folder.display()
        )
    })?;
    Ok(files::below(&format!("cases/{}", folder_name(assignment)), contents))
}

/// Written afresh, since the instructor's own may be absent, or hold comments.
fn assignment_file(assignment: &Assignment) -> File {
    let mut text = format!("{SIGNATURE}\nformat = 1\n");
    for problem in &assignment.exercises {
        let points = problem.points();
        let name = toml::Value::from(problem.name.as_str());
        text += &format!("\n[[exercise]]\nproblem = {name}\npoints = {}\n", points.to_f64());
    }
    files::file(ASSIGNMENT_FILE, text)
}
