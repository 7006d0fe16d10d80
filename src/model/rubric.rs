//! What a person marks by hand: manual parts, and reusable items.

use serde::{Deserialize, Serialize};

use super::Points;

/// A part whose points a person gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ManualPart {
    pub name: String,
    pub points: Points,
}

/// A remark with a price. It counts once for a student, however many lines it is put on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    pub text: String,
    /// What it takes off. Below zero, it gives credit.
    pub points: Points,
    /// None for the total. A lone problem's name is empty here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exercise: Option<String>,
    /// The manual part of that exercise that it counts in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
}

impl Item {
    /// What it adds to a mark.
    pub fn change(&self) -> Points {
        &Points::zero() - &self.points
    }

    pub fn is_credit(&self) -> bool {
        self.points < Points::zero()
    }
}

/// An item of `problem.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeclaredItem {
    pub name: String,
    #[serde(flatten)]
    pub item: Item,
}

/// What a problem or an assignment declares. In an assignment, names start with their exercise's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rubric {
    pub parts: Vec<ManualPart>,
    pub items: Vec<DeclaredItem>,
}

/// `style` in a lone problem, whose name is empty here, and `ex1/style` in an assignment.
pub fn qualified(exercise: &str, name: &str) -> String {
    if exercise.is_empty() { name.to_owned() } else { format!("{exercise}/{name}") }
}
