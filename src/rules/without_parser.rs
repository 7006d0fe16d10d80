//! What stands in for `source` in a build without the `parser` feature.

use super::{RuleFindings, Sources};
use crate::model::{File, Place, RuleKind};

const REASON: &str =
    "this casegrade was built without the `parser` feature, so it cannot read source code";

pub(super) fn decide(kinds: &[&RuleKind], _: &Sources) -> Vec<RuleFindings> {
    kinds.iter().map(|_| RuleFindings::undetermined(REASON)).collect()
}

pub fn possibly_unset(_: &[&File]) -> Option<Vec<(String, Place)>> {
    None
}

pub fn compiled_lines(_: &File) -> Vec<usize> {
    Vec::new()
}
