//! The source rules. A reader for each language gives `Facts`, and each rule reads only those.

mod ban;
mod c;
mod dead;
mod facts;
mod graph;
mod java;
mod no_class;
mod no_globals;
mod parsed;
mod python;
mod recursion;
mod require;
mod search;
mod survey;

use super::language::SourceLanguage;
use super::{RuleFindings, Sources, remark};
use crate::model::RuleKind;
pub use c::{compiled_lines, possibly_unset};
use facts::Facts;

/// The findings for each of `kinds`, which are all about the source.
pub(super) fn decide(kinds: &[&RuleKind], sources: &Sources) -> Vec<RuleFindings> {
    let ask = |facts: &dyn Facts| kinds.iter().map(|kind| decide_one(kind, facts)).collect();
    let decided = match language(sources) {
        Some(SourceLanguage::C) => c::read(&sources.own, ask),
        Some(SourceLanguage::Java) => java::read(sources, ask),
        Some(SourceLanguage::Python) => python::read(sources, ask),
        None => Err(remark(
            "source rules read only C, C++, Python and Java, and the program is in none of them",
            None,
        )),
    };
    decided.unwrap_or_else(|reason| {
        let undetermined = |_| RuleFindings { faults: Vec::new(), doubts: vec![reason.clone()] };
        kinds.iter().map(undetermined).collect()
    })
}

fn decide_one(kind: &RuleKind, facts: &dyn Facts) -> RuleFindings {
    match kind {
        RuleKind::Recursion { touching } => recursion::decide(facts, touching.as_deref()),
        RuleKind::NoGlobals => no_globals::decide(facts),
        RuleKind::NoClass => no_class::decide(facts),
        RuleKind::Require(features) => require::decide(facts, features),
        RuleKind::Ban(features) => ban::decide(facts, features),
        _ => RuleFindings::undetermined("the source does not tell"),
    }
}

/// The language of the build. Where a Makefile or a script does the building, the files tell.
fn language(sources: &Sources) -> Option<SourceLanguage> {
    use SourceLanguage::{C, Java, Python};
    let candidates = match sources.language.filter(|it| !it.extensions.is_empty()) {
        Some(language) => vec![SourceLanguage::of(language).unwrap_or(C)],
        None => vec![C, Java, Python],
    };
    let is_present = |language: &SourceLanguage| {
        sources.own.iter().any(|file| SourceLanguage::of_file(&file.name) == Some(*language))
    };
    candidates.into_iter().find(is_present)
}
