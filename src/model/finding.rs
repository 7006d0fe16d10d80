//! What a check found, with the evidence. All text here is already safe to print on a terminal.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// The expected output holds nothing for this check, so the case does not count for it.
    NotApplicable,
    Passed,
    Failed(Mistake),
    /// The output can honestly be read two ways.
    Unclear(Mistake),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// The check's name.
    pub check: String,
    /// The sort of mistake in a few fixed words with no data of the case, such as "too high".
    /// Failures of one check and sort count as alike.
    pub sort: String,
    /// In the student's terms, such as "expected 5, yours 7". It is shown after the check's name.
    pub summary: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Difference>,
    /// The piece of the output that is in doubt, between « and », in its surroundings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<String>,
}

impl Mistake {
    /// A mistake that is yet to be given its check's name.
    pub fn new(sort: &str, summary: impl Into<String>) -> Self {
        let (sort, summary) = (sort.into(), summary.into());
        Self { check: String::new(), sort, summary, evidence: None, slot: None }
    }

    /// Nothing was found, where another mistake is about something that was.
    pub fn is_absence(&self) -> bool {
        matches!(&*self.sort, "missing" | "no message")
    }

    pub fn at(self, slot: String) -> Self {
        Self { slot: Some(slot), ..self }
    }

    pub fn showing(self, evidence: Difference) -> Self {
        Self { evidence: Some(evidence), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Difference {
    /// A bounded window around the first differences.
    Diff(Vec<DiffLine>),
    Grids(Grids),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    /// From 1; in the expected text for `Expected`, else in the actual one. 0 for a gap.
    pub number: usize,
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Both,
    Expected,
    Actual,
    /// Lines left out.
    Gap,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub changed: bool,
}

/// Two boards of one shape: a string for each row, a character for each cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grids {
    pub expected: Vec<String>,
    pub actual: Vec<String>,
    /// Row and column, from 0.
    pub wrong: Vec<(usize, usize)>,
    /// The number that the assignment gives to the first row and column.
    pub origin: usize,
}

impl Finding {
    /// Of several findings of one check, the gravest counts.
    pub fn gravity(&self) -> u8 {
        match self {
            Self::NotApplicable => 0,
            Self::Passed => 1,
            Self::Unclear(_) => 2,
            Self::Failed(_) => 3,
        }
    }

    pub fn is_no_mistake(&self) -> bool {
        matches!(self, Self::Passed | Self::NotApplicable)
    }
}
