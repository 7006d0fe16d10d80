//! What the markers together have made of one student's present work, in `review`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Concern, ConcernReply, Item, Place, Points};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marking {
    /// In the rubric's order.
    pub items: Vec<AppliedItem>,
    pub comments: Vec<Comment>,
    /// Points given to a manual part outright, by its qualified name. Its items count from there.
    pub parts: BTreeMap<String, Points>,
    /// By the exercise's name: its fixed program counts, if the fix has this many edits.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fixes: BTreeMap<String, usize>,
    /// Replaces everything else.
    pub mark: Option<Points>,
    /// A marker has read the work, so manual parts have what their items leave.
    pub is_finished: bool,
    pub replies: Vec<ConcernReply>,
    /// What the markers' files leave unsettled.
    pub holds: Vec<Concern>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppliedItem {
    pub name: String,
    #[serde(flatten)]
    pub item: Item,
    /// Empty where it is about the whole.
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    /// None where it is about the whole.
    pub place: Option<Place>,
    pub text: String,
}

impl Marking {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
