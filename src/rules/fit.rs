//! Whether a problem's source rules suit the language that its students write.

use anyhow::{Result, bail};

use super::is_about_source;
use super::language::{Feature, SourceLanguage};
use crate::file_kinds;
use crate::model::{Language, Problem, Reference, RuleKind};

/// Refuses a rule that would hold every hand-in, or that none could break.
pub fn ensure_readable(problem: &Problem) -> Result<()> {
    let (mut languages, mut advice) = (declared_languages(problem), "");
    if languages.is_empty() && problem.build.command.is_none() {
        languages = languages_of(problem, &solution_files(problem));
        advice = "; if students use another language than your solution, name their `files` under [build]";
    }
    for (rule, origin) in problem.rules.iter().zip(&problem.origins.rules) {
        if let Some(reason) = misfit(&rule.kind, &languages) {
            bail!("{origin}: rule `{}`: {reason}{advice}", rule.name);
        }
    }
    Ok(())
}

type Named<'a> = (&'a String, &'a Language);

fn declared_languages(problem: &Problem) -> Vec<Named<'_>> {
    let build = &problem.build;
    if !build.allowed_languages.is_empty() {
        let with_sources = build.languages.iter().filter(|(_, it)| !it.extensions.is_empty());
        return with_sources.filter(|(name, _)| build.allows(name)).collect();
    }
    languages_of(problem, &build.files)
}

fn languages_of<'a>(problem: &'a Problem, files: &[String]) -> Vec<Named<'a>> {
    let extensions = Vec::from_iter(files.iter().map(|name| file_kinds::extension(name)));
    let is_used = |(_, it): &Named| it.extensions.iter().any(|it| extensions.contains(it));
    let mut used = Vec::from_iter(problem.build.languages.iter().filter(is_used));
    // A script beside sources that can be read is there to build or test them.
    if used.iter().any(|(_, it)| SourceLanguage::of(it).is_some()) {
        used.retain(|(_, it)| SourceLanguage::of(it).is_some());
    }
    used
}

/// The names of the files of the instructor's own solution.
fn solution_files(problem: &Problem) -> Vec<String> {
    let path = match (&problem.model, &problem.reference) {
        (Some(path), _) | (None, Some(Reference::Source(path))) => path,
        _ => return Vec::new(),
    };
    let entries = walkdir::WalkDir::new(path).into_iter().flatten();
    entries.map(|it| it.file_name().to_string_lossy().into_owned()).collect()
}

fn misfit(kind: &RuleKind, languages: &[Named]) -> Option<String> {
    if !is_about_source(kind) {
        return None;
    }
    if let Some((name, _)) = languages.iter().find(|(_, it)| SourceLanguage::of(it).is_none()) {
        return Some(format!("source rules read C, C++, Python and Java, but not {name}"));
    }
    let read = || languages.iter().filter_map(|(_, it)| SourceLanguage::of(it));
    match kind {
        RuleKind::Require(features) => {
            Feature::all(features).find_map(|feature| read().find_map(|it| it.lacks(feature)))
        }
        // One ban can serve several languages.
        RuleKind::Ban(features) => Feature::all(features).find_map(|feature| {
            read().map(|it| it.lacks(feature)).collect::<Option<Vec<_>>>()?.pop()
        }),
        _ => None,
    }
}
