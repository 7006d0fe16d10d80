//! The file that marks a folder as ours, and says which run wrote it.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::identity::Identity;
use crate::disk;
use crate::model::{Assignment, MIB, Rubric, Settings};
use crate::sheets::Roster;

pub const NAME: &str = ".casegrade";
/// Format 2 added the record, and all that `regrade` needs. Format 3 added marking in `review`,
/// which an earlier casegrade would leave out of the marks.
pub const FORMAT: u32 = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub format: u32,
    pub finished: bool,
    pub casegrade: String,
    /// Where the marks folder was, to follow the paths after a move.
    pub folder: Option<PathBuf>,
    #[serde(flatten)]
    pub identity: Identity,
    #[serde(flatten)]
    pub settings: Settings,
    /// So that the folder can be marked where the problem is not at hand.
    pub rubric: Rubric,
    /// Of who is in the whole class, so that shards of different downloads are not merged.
    pub class_hash: String,
    /// The limits and the isolation under which programs ran.
    pub conditions: String,
    /// What was in the download or the roster and got no mark.
    pub notes: Vec<String>,
}

impl Manifest {
    /// Where the folder has moved together with the problem or the downloads, its paths follow.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        if !path.exists() {
            return Ok(None);
        }
        let bytes = disk::read(&path, 64 * MIB)?;
        let mut manifest: Self = serde_json::from_slice(&bytes).with_context(|| {
            format!(
                "{} is damaged; grade into a new folder, and name your marks file with --marks",
                path.display()
            )
        })?;
        ensure!(manifest.format <= FORMAT, "{} was written by a newer casegrade", folder.display());
        if let (Some(was), Ok(is)) = (manifest.folder.clone(), dunce::canonicalize(folder)) {
            for path in manifest.settings.paths_mut().chain(&mut manifest.identity.problem_folder) {
                follow_move(path, &was, &is);
            }
            manifest.folder = Some(is);
        }
        Ok(Some(manifest))
    }

    /// The same, where there must be one.
    pub fn of(folder: &Path) -> Result<Self> {
        Self::read(folder)?
            .with_context(|| format!("{} was not written by `casegrade grade`", folder.display()))
    }

    pub fn read_roster(&self) -> Result<Option<Roster>> {
        let Self { settings, identity, .. } = self;
        let read = |path| Roster::read(path, settings.column.as_deref(), &identity.problem);
        settings.roster.as_deref().map(read).transpose()
    }

    /// What no student's program may read, where `folder` is the marks folder.
    pub fn private_paths(&self, assignment: &Assignment, folder: &Path) -> Vec<PathBuf> {
        let Settings { downloads, roster, marks, .. } = &self.settings;
        let own = [assignment.folder.clone(), folder.to_owned()];
        own.into_iter().chain(downloads.iter().chain(roster).chain(marks).cloned()).collect()
    }

    pub(super) fn write(&self, folder: &Path, finished: bool) -> Result<()> {
        let mut manifest =
            Self { finished, folder: dunce::canonicalize(folder).ok(), ..self.clone() };
        let Self { settings, identity, folder: own, .. } = &mut manifest;
        // JSON holds only text. A path that is none is reported as missing by `regrade`.
        for path in settings.paths_mut().chain(&mut identity.problem_folder).chain(own) {
            *path = path.to_string_lossy().into_owned().into();
        }
        disk::replace(&folder.join(NAME), serde_json::to_vec_pretty(&manifest)?)
    }
}

/// Absolute, and with its own name kept even if it is a link, since names tell whose work it is.
pub(super) fn absolute(path: &Path) -> PathBuf {
    let resolved = match path.file_name() {
        Some(name) => dunce::canonicalize(disk::folder_of(path)).map(|folder| folder.join(name)),
        None => dunce::canonicalize(path),
    };
    resolved.or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

fn follow_move(path: &mut PathBuf, folder_was: &Path, folder_is: &Path) {
    let shared = path.components().zip(folder_was.components()).take_while(|(a, b)| a == b).count();
    let levels_up = folder_was.components().count() - shared;
    let rest: Vec<Component> = path.components().skip(shared).collect();
    let moved = folder_is
        .ancestors()
        .nth(levels_up)
        .map(|above| above.components().chain(rest).collect::<PathBuf>());
    if let Some(moved) = moved.filter(|moved| moved.exists()) {
        *path = moved;
    }
}
