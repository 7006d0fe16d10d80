//! The `[[cases]]` tables of `problem.toml`: settings for the cases that a pattern picks.

use std::ops::Range;
use std::slice;

use anyhow::Result;
use toml::Spanned;

use super::config::GroupConfig;
use super::source::Source;
use crate::model::{Points, Prerequisite, Problem, Selector, is_secret};
use crate::text;

/// Refuses a pattern that picks nothing, since that is a slip that would change marks unseen.
pub fn selector(
    problem: &Problem,
    patterns: &[Spanned<String>],
    source: &Source,
) -> Result<Selector> {
    let names = || problem.cases.iter().map(|case| &*case.name);
    // A student's kit has the same configuration but none of the secret cases.
    let has_secrets = names().any(is_secret);
    for pattern in patterns {
        let (text, alone) = (pattern.get_ref(), Selector::new([pattern.get_ref()]));
        let may_be_secret = !has_secrets && (text.starts_with("secret") || text.starts_with('*'));
        if !may_be_secret && !names().any(|name| alone.matches(name)) {
            let message = format!("no case matches `{text}`{}", text::suggestion(text, names()));
            return Err(source.mistake(pattern.span(), message));
        }
    }
    Ok(Selector::new(patterns.iter().map(Spanned::get_ref)))
}

pub fn apply(
    problem: &mut Problem,
    groups: &[Spanned<GroupConfig>],
    source: &Source,
) -> Result<()> {
    let mut prerequisites = Vec::new();
    for declared in groups {
        let group = declared.get_ref();
        let cases = selector(problem, slice::from_ref(&group.pattern), source)?;
        if !group.requires.is_empty() {
            let requires = selector(problem, &group.requires, source)?;
            prerequisites.push((Prerequisite { cases: cases.clone(), requires }, declared.span()));
        }
        let picked: Vec<_> =
            problem.cases.iter_mut().filter(|case| cases.matches(&case.name)).collect();
        let weight = match (&group.weight, &group.group_weight) {
            (Some(_), Some(_)) => {
                return Err(
                    source.mistake(declared.span(), "give `weight` or `group-weight`, not both")
                );
            }
            (None, Some(shared)) => Some(&shared.0 / &Points::from(picked.len() as i64)),
            (each, None) => each.clone().map(|each| each.0),
        };
        for case in picked {
            case.weight = weight.clone().unwrap_or_else(|| case.weight.clone());
            case.input.args = group.args.clone().unwrap_or_else(|| case.input.args.clone());
            case.any_exit = group.any_exit.unwrap_or(case.any_exit);
            case.disclosure = group.disclose.unwrap_or(case.disclosure);
            case.hints.extend(group.hint.clone());
        }
    }
    order(problem, prerequisites, source)
}

/// Puts each prerequisite after those that can skip the cases it requires.
fn order(
    problem: &mut Problem,
    mut waiting: Vec<(Prerequisite, Range<usize>)>,
    source: &Source,
) -> Result<()> {
    while let Some((_, first)) = waiting.first() {
        let is_ready = |candidate: &Prerequisite| {
            let mut required =
                problem.cases.iter().filter(|case| candidate.requires.matches(&case.name));
            !required.any(|case| waiting.iter().any(|(other, _)| other.cases.matches(&case.name)))
        };
        let Some(ready) = waiting.iter().position(|(candidate, _)| is_ready(candidate)) else {
            return Err(source.mistake(
                first.clone(),
                "these cases require themselves, directly or through others",
            ));
        };
        problem.prerequisites.push(waiting.remove(ready).0);
    }
    Ok(())
}
