//! The files of a `.git` folder, wherever in a hand-in it lies.

use std::collections::BTreeMap;

use anyhow::Result;

use super::budget::Budget;
use crate::intake::HandedInFile;

pub trait Stored {
    fn size(&self) -> u64;
    fn bytes(&self) -> Result<Vec<u8>>;
}

impl Stored for HandedInFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        self.read()
    }
}

/// By their paths below `.git`. No name in the repository can lead to a file that is not here.
pub struct Folder<'a>(pub BTreeMap<&'a str, &'a dyn Stored>);

impl<'a> Folder<'a> {
    pub fn read(&self, path: &str, budget: &mut Budget) -> Result<Option<Vec<u8>>> {
        let Some(file) = self.0.get(path) else { return Ok(None) };
        budget.spend(file.size())?;
        file.bytes().map(Some)
    }

    pub fn paths_below(&self, start: &'static str) -> impl Iterator<Item = &'a str> {
        self.0.range(start..).map(|(path, _)| *path).take_while(move |path| path.starts_with(start))
    }
}

/// The outermost folder that has objects, or else one that has none yet. A bare `lab.git` will do.
pub fn locate(files: &[HandedInFile]) -> Option<Folder<'_>> {
    let roots = files.iter().filter_map(|file| {
        let (root, inner) = file.path.split_at(file.path.rfind(".git/")? + ".git/".len());
        let has_objects = inner.starts_with("objects/");
        (has_objects || inner == "HEAD").then(|| (!has_objects, root.matches('/').count(), root))
    });
    let (_, _, root) = roots.min()?;
    let below = files.iter().filter_map(|file| Some((file.path.strip_prefix(root)?, file as _)));
    Some(Folder(below.collect()))
}
