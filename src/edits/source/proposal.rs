//! An edit as it is first proposed, and how those that are alike become one.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::Source;
use crate::edits::{Edit, Splice};
use crate::model::Slip;
use crate::syntax::Node;

pub struct Proposal {
    pub edit: Edit,
    /// Proposals with the same text here are the same edit in several places.
    likeness: String,
}

impl Proposal {
    pub fn new(slip: Slip, rarity: u8, bytes: Range<usize>, text: impl Into<String>) -> Self {
        let splices = vec![Splice { bytes, text: text.into() }];
        Self { edit: Edit { slip, splices, rarity }, likeness: String::new() }
    }

    /// It is alike to the same change of the same code elsewhere.
    pub fn replacing(slip: Slip, rarity: u8, node: Node, text: impl Into<String>) -> Self {
        let text = text.into();
        let likeness = format!("{} {text}", node.text()).replace(' ', "");
        Self::new(slip, rarity, node.bytes(), text).alike(likeness)
    }

    pub fn appending(slip: Slip, rarity: u8, node: Node, text: &str) -> Self {
        Self::replacing(slip, rarity, node, format!("{}{text}", node.text()))
    }

    pub fn alike(self, likeness: impl Into<String>) -> Self {
        Self { likeness: likeness.into(), ..self }
    }

    pub fn and(mut self, bytes: Range<usize>, text: impl Into<String>) -> Self {
        self.edit.splices.push(Splice { bytes, text: text.into() });
        self.edit.splices.sort_by_key(|it| it.bytes.start);
        self
    }
}

/// Each proposal, and each set of alike ones together. The likeliest come first, and none twice.
pub fn into_edits(source: &Source, mut proposals: Vec<Proposal>) -> Vec<Edit> {
    let changes = |it: &Splice| source.text.get(it.bytes.clone()).is_some_and(|old| old != it.text);
    proposals.retain(|it| it.edit.splices.iter().any(changes) && !overlap(&it.edit.splices));
    let mut sets = BTreeMap::<&str, Vec<&Edit>>::new();
    for proposal in proposals.iter().filter(|it| !it.likeness.is_empty()) {
        sets.entry(&proposal.likeness).or_default().push(&proposal.edit);
    }
    let joined = sets.into_values().filter(|set| set.len() > 1).filter_map(|set| {
        let mut splices = Vec::from_iter(set.iter().flat_map(|edit| edit.splices.clone()));
        splices.sort_by_key(|it| it.bytes.start);
        splices.dedup();
        (!overlap(&splices)).then(|| Edit { splices, ..set[0].clone() })
    });
    // A slip that shows is mended in the branches that no case reaches too. A guess is kept small.
    let mut edits = Vec::from_iter(joined.map(|edit| (edit.rarity > 0, edit)));
    edits.extend(proposals.into_iter().map(|it| (it.edit.rarity == 0, it.edit)));
    edits.sort_by_key(|(is_later, edit)| (edit.rarity, *is_later));
    let mut seen = HashSet::new();
    edits.into_iter().map(|(_, edit)| edit).filter(|it| seen.insert(it.splices.clone())).collect()
}

fn overlap(splices: &[Splice]) -> bool {
    splices.windows(2).any(|pair| pair[0].bytes.end > pair[1].bytes.start)
}
