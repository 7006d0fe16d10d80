//! The file that marks a folder as ours, and says which run wrote it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::batch::Shard;
use crate::disk;
use crate::model::{MIB, Policy};

pub const NAME: &str = ".casegrade";
const FORMAT: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub format: u32,
    pub finished: bool,
    pub casegrade: String,
    pub problem: String,
    pub problem_hash: String,
    /// Of who is in the whole class, so that shards of different downloads are not merged.
    pub class_hash: String,
    pub shard: Option<Shard>,
    pub policy: Policy,
    /// The limits and the isolation under which programs ran.
    pub conditions: String,
    pub marks: Option<PathBuf>,
    pub roster: Option<PathBuf>,
    pub column: Option<String>,
    /// What was in the download or the roster and got no mark.
    pub notes: Vec<String>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        if !path.exists() {
            return Ok(None);
        }
        let bytes = disk::read(&path, 64 * MIB)?;
        let manifest: Self = serde_json::from_slice(&bytes)
            .with_context(|| format!("{} is damaged", path.display()))?;
        ensure!(manifest.format <= FORMAT, "{} was written by a newer casegrade", folder.display());
        Ok(Some(manifest))
    }

    pub(super) fn write(&self, folder: &Path, finished: bool) -> Result<()> {
        let manifest = Self { format: FORMAT, finished, ..self.clone() };
        disk::replace(&folder.join(NAME), serde_json::to_vec_pretty(&manifest)?)
    }
}
