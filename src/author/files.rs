//! A problem as a list of files, on its way to a folder or a zip.

use std::path::Path;

use anyhow::Result;

use crate::model::{Case, File};
use crate::{disk, load};

pub fn file(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> File {
    File { name: name.into(), bytes: bytes.into() }
}

pub fn below(folder: &str, files: impl IntoIterator<Item = File>) -> Vec<File> {
    files.into_iter().map(|File { name, bytes }| file(format!("{folder}/{name}"), bytes)).collect()
}

pub fn of_case(case: &Case) -> Vec<File> {
    let name = &case.name;
    let mut files = vec![file(format!("{name}.{}", case.input.extension()), &*case.input.stdin)];
    files.extend(below(&format!("{name}.files"), case.input.files.iter().cloned()));
    if let Some(answer) = &case.answer {
        files.push(file(format!("{name}.ans"), answer.text()));
        if !answer.replies.is_empty() {
            files.push(file(format!("{name}.replies"), load::text_of_replies(&answer.replies)));
        }
        let written = answer.files.iter().map(|(name, bytes)| file(name, &**bytes));
        files.extend(below(&format!("{name}.expected"), written));
    }
    files
}

pub fn write(folder: &Path, files: &[File]) -> Result<()> {
    files.iter().try_for_each(|file| disk::replace(&folder.join(&file.name), &file.bytes))
}
