//! A few small edits with which a failing program passes every case.

use serde::{Deserialize, Serialize};

use super::Points;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// In the order of the files and their lines.
    pub lines: Vec<FixedLine>,
    /// One for each edit, of which each may touch several lines.
    pub causes: Vec<Cause>,
    /// The smallest failed case that the student may see.
    pub smallest_case: Option<String>,
    /// It was found in a kit, which lacks the secret cases.
    pub rests_on_samples: bool,
    /// The student may see the lines as they should be.
    pub is_shown: bool,
    /// What a marker who credits the fixed program takes off.
    pub deduction: Points,
}

/// A line of the hand-in, and what takes its place. Two single lines lack the indent that they share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixedLine {
    pub file: String,
    /// From 1.
    pub line: usize,
    pub from: String,
    /// It may be empty, or several lines.
    pub to: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub slip: Slip,
    pub file: String,
    /// From 1, in rising order.
    pub lines: Vec<usize>,
}

/// The kind of mistake that an edit mends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slip {
    Punctuation,
    ExtraOutput,
    Wording,
    Spacing,
    NumberFormat,
    Placeholder,
    InputFormat,
    ExitStatus,
    LoopCondition,
    LoopStep,
    Condition,
    Operator,
    Constant,
    OffByOne,
    Variable,
    UnknownName,
    MissingSelf,
    MissingCall,
    DroppedResult,
    Order,
    FirstValue,
    Type,
    Collection,
    PrintForReturn,
    MissingReturn,
    NeedlessStatement,
    Nesting,
}

impl Fix {
    /// How many characters are typed, changed or taken out.
    pub fn characters(&self) -> usize {
        self.lines.iter().map(|it| strsim::levenshtein(&it.from, &it.to)).sum()
    }
}
