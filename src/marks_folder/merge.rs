//! Joins the folders that `grade --shard` wrote.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Manifest, MarksFolder, RESULTS, ensure_judgements_kept, is_plain_name, sources};
use crate::batch::Shard;
use crate::model::Grade;
use crate::{report, text};

/// A complete set of shards of one run.
pub struct Shards {
    folders: Vec<PathBuf>,
    /// As a single run would have had it.
    pub manifest: Manifest,
}

impl Shards {
    pub fn read(folders: &[PathBuf]) -> Result<Self> {
        let mut seen: Vec<(&Path, Shard, Manifest)> = Vec::new();
        for folder in folders {
            let manifest = Manifest::read(folder)?.with_context(|| {
                format!("{} was not written by `casegrade grade`", folder.display())
            })?;
            let shard = manifest.shard.with_context(|| {
                format!("{} is not a shard: it was graded without --shard", folder.display())
            })?;
            ensure!(
                manifest.finished,
                "{} is unfinished; grade shard {shard} again",
                folder.display()
            );
            for (other_folder, other_shard, other) in &seen {
                let both = || format!("{} and {}", other_folder.display(), folder.display());
                if let Some(difference) = difference(other, &manifest) {
                    bail!("{} do not match: they differ in {difference}", both());
                }
                ensure!(*other_shard != shard, "shard {shard} is repeated: {}", both());
            }
            seen.push((folder, shard, manifest));
        }
        let (_, Shard { of, .. }, manifest) = seen.first().context("name the folders to merge")?;
        let missing = (1..=*of)
            .map(|number| Shard { number, of: *of })
            .filter(|shard| seen.iter().all(|(_, seen, _)| seen != shard));
        let missing: Vec<String> = missing.take(20).map(|shard| shard.to_string()).collect();
        ensure!(missing.is_empty(), "shards are missing: {}", missing.join(", "));
        Ok(Self {
            folders: folders.to_vec(),
            manifest: Manifest { shard: None, ..manifest.clone() },
        })
    }

    /// The grades in natural order. Their sources are copied to `into`.
    pub fn gather(&self, into: &MarksFolder) -> Result<Vec<Grade>> {
        let mut grades = Vec::new();
        for folder in &self.folders {
            let shard = report::json::read(&folder.join(RESULTS))?;
            ensure_judgements_kept(into.marks.as_ref(), &into.marks_path, &shard)?;
            for mut grade in shard {
                ensure!(
                    is_plain_name(&grade.submission),
                    "{} is damaged: it names {:?}",
                    folder.join(RESULTS).display(),
                    grade.submission
                );
                into.keep_sources(&grade.submission, &sources::read(folder, &grade.submission))?;
                into.settle(&mut grade, &self.manifest.policy);
                grades.push(grade);
            }
        }
        ensure_same_compilers(&grades)?;
        grades.sort_by(|left, right| text::natural_order(&left.submission, &right.submission));
        Ok(grades)
    }
}

fn ensure_same_compilers(grades: &[Grade]) -> Result<()> {
    let mut versions = HashMap::new();
    for version in grades.iter().filter_map(|grade| grade.provenance.compiler.as_deref()) {
        // Python 2 and Python 3 are two tools, though their first word is one.
        let tool = version
            .split_inclusive(|c: char| c.is_ascii_digit())
            .next()
            .filter(|start| start.starts_with("Python"));
        let first = *versions.entry(tool.or(version.split(' ').next())).or_insert(version);
        ensure!(
            first == version,
            "the shards do not match: they were built with `{first}` and `{version}`"
        );
    }
    Ok(())
}

fn difference(one: &Manifest, other: &Manifest) -> Option<&'static str> {
    let count = |manifest: &Manifest| manifest.shard.map(|shard| shard.of);
    let aspects = [
        (count(one) == count(other), "the number of shards"),
        (one.problem == other.problem && one.problem_hash == other.problem_hash, "the problem"),
        (one.class_hash == other.class_hash, "the submissions or the roster"),
        (one.policy == other.policy, "the options for attempts, lateness or waived rules"),
        (one.conditions == other.conditions, "the limits or the isolation"),
        (one.casegrade == other.casegrade, "the version of casegrade"),
    ];
    aspects.into_iter().find(|(agrees, _)| !agrees).map(|(_, aspect)| aspect)
}
