//! The `data` folder of a package: its cases, and the settings of their groups.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::yaml::Settings;
use crate::digest::Digest;
use crate::load::cases;
use crate::model::{Case, Disclosure, MIB, Problem};
use crate::{disk, text};

/// The settings of every folder that has cases in or below it. The name of `data` itself is empty.
pub struct Groups(BTreeMap<String, Settings>);

impl Groups {
    pub fn own(&self, group: &str) -> Settings {
        self.0.get(group).cloned().unwrap_or_default()
    }

    /// The settings of the nearest group, from this one up, that has `key`.
    pub fn inherited(&self, group: &str, key: &str) -> Settings {
        let nearest = lineage(group)
            .filter_map(|name| self.0.get(name))
            .find(|settings| settings.get(key).is_some());
        nearest.cloned().unwrap_or_else(|| self.own(group))
    }

    pub fn children(&self, group: &str) -> Vec<&str> {
        self.0
            .keys()
            .map(String::as_str)
            .filter(|name| !name.is_empty() && parent(name) == group)
            .collect()
    }

    /// Every group below this one.
    pub fn descendants<'a>(&'a self, group: &'a str) -> impl Iterator<Item = &'a str> {
        self.0
            .keys()
            .map(String::as_str)
            .filter(move |name| lineage(name).skip(1).any(|it| it == group))
    }

    /// Drafts of the newer format kept the older way of scoring.
    pub fn has_legacy_scores(&self) -> bool {
        self.0
            .values()
            .any(|settings| settings.get("grader_flags").or(settings.get("accept_score")).is_some())
    }
}

pub fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn lineage(group: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(group), |name| (!name.is_empty()).then(|| parent(name)))
}

pub fn read(
    problem: &mut Problem,
    validator_flags: Vec<String>,
    digest: &mut Digest,
) -> Result<Groups> {
    let data = problem.folder.join("data");
    cases::read(problem, &data)?;
    // The other folders hold deliberately bad data for testing the validators.
    problem
        .cases
        .retain(|case| case.name.starts_with("sample/") || case.name.starts_with("secret/"));
    problem.warnings.clear();
    anyhow::ensure!(
        !problem.cases.is_empty(),
        "{} has no cases in sample or secret",
        data.display()
    );

    let mut groups = Groups(BTreeMap::new());
    for case in &mut problem.cases {
        for name in lineage(parent(&case.name)) {
            if !groups.0.contains_key(name) {
                let newer = data.join(name).join("test_group.yaml");
                let path =
                    if newer.exists() { newer } else { data.join(name).join("testdata.yaml") };
                groups.0.insert(name.to_owned(), Settings::read(&path, digest)?);
            }
        }
        case.checker_args = validator_flags.clone();
        configure(case, &data, &groups, digest)?;
    }
    Ok(groups)
}

fn configure(case: &mut Case, data: &Path, groups: &Groups, digest: &mut Digest) -> Result<()> {
    let beside = |extension: &str| data.join(format!("{}.{extension}", case.name));
    let own = Settings::read(&beside("yaml"), digest)?;
    let setting = |key: &str| match own.get(key) {
        Some(_) => own.words(key),
        None => groups.inherited(parent(&case.name), key).words(key),
    };
    let checker_args =
        [setting("output_validator_flags"), setting("output_validator_args")].concat();
    let (args, full_feedback) = (setting("args"), setting("full_feedback"));
    let hint = match beside("hint") {
        path if path.is_file() => Some(text::decode(&disk::read(&path, MIB)?).trim().to_owned()),
        _ => own.text("hint"),
    };
    case.checker_args.extend(checker_args);
    case.input.args = args;
    if full_feedback == ["false"] {
        case.disclosure = Disclosure::Verdict;
    }
    if hint.is_some() {
        case.disclosure = case.disclosure.max(Disclosure::Hint);
    }
    if full_feedback == ["true"] {
        case.disclosure = Disclosure::Everything;
    }
    case.hints.extend(hint);
    Ok(())
}
