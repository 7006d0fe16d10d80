//! Joins the folders that `grade --shard` wrote.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::claim::read_record;
use super::{Manifest, MarksFolder, is_plain_name, sources};
use crate::model::{Evidence, Settings, Shard};
use crate::text;

/// A complete set of shards of one run.
pub struct Shards {
    folders: Vec<(PathBuf, Manifest)>,
    /// As a single run would have had it.
    pub manifest: Manifest,
}

impl Shards {
    pub fn read(folders: &[PathBuf]) -> Result<Self> {
        let mut seen: Vec<(&Path, Shard, Manifest)> = Vec::new();
        for folder in folders {
            let manifest = Manifest::of(folder)?;
            let shard = manifest.settings.shard.with_context(|| {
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
        let settings = Settings { shard: None, ..manifest.settings.clone() };
        Ok(Self {
            manifest: Manifest { settings, ..manifest.clone() },
            folders: seen
                .into_iter()
                .map(|(folder, _, manifest)| (folder.to_owned(), manifest))
                .collect(),
        })
    }

    /// The evidence in natural order. The sources are copied to `into`.
    pub fn gather(&self, into: &mut MarksFolder) -> Result<Vec<Evidence>> {
        let mut class = Vec::new();
        for (folder, manifest) in &self.folders {
            let shard = read_record(folder, manifest, |_| ())?;
            ensure!(
                manifest.format < 2 || folder.join(super::RECORD).exists(),
                "{} lacks its {}; grade that shard again",
                folder.display(),
                super::RECORD
            );
            into.previous.ever_present.extend(shard.ever_present);
            for (submission, decisions) in shard.decisions {
                // Where the merged folder has shown a student already, that is what was decided on.
                if !into.previous.results.contains_key(&submission) {
                    into.previous.decisions.entry(submission).or_insert(decisions);
                }
            }
            for (submission, result) in shard.results {
                ensure!(
                    is_plain_name(&submission) && submission == result.evidence.submission,
                    "{} is damaged: it names {submission:?}",
                    folder.display()
                );
                into.keep_sources(&submission, &sources::read(folder, &submission))?;
                class.push(result.evidence);
            }
        }
        class.sort_by(|left, right| text::natural_order(&left.submission, &right.submission));
        ensure_same_compilers(&class)?;
        Ok(class)
    }

    /// Whether some student's work in the shards is the same as in `record`.
    pub fn share_work_with(&self, record: &super::Record) -> bool {
        let shards = self
            .folders
            .iter()
            .flat_map(|(folder, manifest)| read_record(folder, manifest, |_| ()));
        shards.flat_map(|shard| shard.results).any(|(submission, result)| {
            let mut hashes = result
                .evidence
                .exercises
                .iter()
                .filter_map(|it| it.provenance.submission_hash.as_ref());
            hashes.any(|hash| record.has_work(&submission, hash))
        })
    }
}

fn ensure_same_compilers(class: &[Evidence]) -> Result<()> {
    let mut versions = HashMap::new();
    for version in
        class.iter().flat_map(|it| &it.exercises).filter_map(|it| it.provenance.compiler.as_deref())
    {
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
    let count = |manifest: &Manifest| manifest.settings.shard.map(|shard| shard.of);
    let aspects = [
        (count(one) == count(other), "the number of shards"),
        (
            one.identity.problem == other.identity.problem
                && one.identity.problem_hash == other.identity.problem_hash,
            "the problem",
        ),
        (one.class_hash == other.class_hash, "the submissions or the roster"),
        (
            one.settings.policy == other.settings.policy,
            "the options for attempts, lateness or waived rules",
        ),
        (one.conditions == other.conditions, "the limits or the isolation"),
        (one.casegrade == other.casegrade, "the version of casegrade"),
    ];
    aspects.into_iter().find(|(agrees, _)| !agrees).map(|(_, aspect)| aspect)
}
