//! What a problem looks for in a run. The settings are read from `problem.toml` as they stand.

use std::collections::BTreeMap;
use std::num::NonZeroIsize;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct Check {
    /// What feedback calls it, such as "Liberties".
    pub name: String,
    pub kind: CheckKind,
}

#[derive(Clone, Debug)]
pub enum CheckKind {
    Output(Comparison),
    /// The default validator of Kattis, with the case's `checker_args` as its flags.
    Kattis,
    Grid(GridCheck),
    Number(NumberCheck),
    Choice(ChoiceCheck),
    Sequence(SequenceCheck),
    Message(MessageCheck),
    Contains(TextCheck),
    Lacks(TextCheck),
    Regex(RegexCheck),
    AnyOrder(AnyOrderCheck),
    File(FileCheck),
    Exit(ExitCheck),
    /// The value or the exception of a call, with the tolerances of the comparison.
    Value(Comparison),
    /// What a test of a suite says of itself.
    Test,
    /// Decided by the problem's own checker, in `judge`.
    Checker,
    /// Decided by a build with sanitizers, in `diagnose`.
    Sanitizers,
}

impl CheckKind {
    /// Whether the checks are learned from the answers.
    pub fn is_learned(&self) -> bool {
        matches!(self, Self::Output(Comparison { mode: Mode::Meaning, .. }))
    }

    /// Whether it finds its result in any wording.
    pub fn reads_meaning(&self) -> bool {
        use CheckKind::*;
        matches!(self, Grid(_) | Number(_) | Choice(_) | Sequence(_) | Message(_))
    }
}

/// Compares the whole output with the expected one.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Comparison {
    pub mode: Mode,
    /// Upper and lower case count as the same.
    pub ignore_case: bool,
    /// Sets both the absolute and the relative tolerance. Meeting either is enough.
    pub tolerance: Option<f64>,
    /// How far a decimal may be from the expected one. Whole numbers stay exact.
    pub absolute_tolerance: Option<f64>,
    /// The same, as a share of the expected number.
    pub relative_tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Byte for byte.
    Exact,
    /// Forgives line endings, spaces at the end of a line and empty lines at the end.
    #[default]
    Lines,
    /// Compares what stands between white space.
    Tokens,
    /// Learns from the answers what matters, and finds that in any wording.
    Meaning,
}

/// Finds a board in the output, whatever is drawn around and between its cells.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct GridCheck {
    pub rows: usize,
    pub columns: usize,
    /// Every character that a cell can hold, such as "XO.".
    pub cells: String,
    /// Other ways to draw a cell: `{ "." = "_-" }` reads `_` and `-` as `.`.
    #[serde(default)]
    pub drawn_as: BTreeMap<char, String>,
    /// Look only at which cells hold these characters. By default every cell is compared.
    #[serde(default)]
    pub marks: String,
    /// With `marks`: also compare the cells in which no check's marks stand.
    #[serde(default)]
    pub rest: bool,
    /// The number that feedback gives to the first row and column.
    #[serde(default)]
    pub origin: usize,
}

/// Finds one number, in any wording.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct NumberCheck {
    /// Names for the number, the surest first. Case, plurals and small misspellings do not matter.
    pub labels: Vec<String>,
    /// Words that name it only where no check's `labels` do, the surest first.
    pub loose_labels: Vec<String>,
    /// Words that show a number to be about something else, such as "rate" in "tax rate".
    pub unrelated: Vec<String>,
    /// Words for what the input holds. A result under one of these has a wrong label.
    pub given: Vec<String>,
    /// In the answers it follows this text. By default it is found by its labels.
    pub after: Option<String>,
    /// In the answers this text follows it.
    pub before: Option<String>,
    /// Its place among the numbers of an answer: 1 is the first, and -1 the last.
    pub position: Option<NonZeroIsize>,
    /// An answer that leaves it out, and gives other numbers, means 0.
    pub zero_if_absent: bool,
    /// How far a decimal may be from the expected one. Whole numbers stay exact.
    pub absolute_tolerance: Option<f64>,
    /// The same, as a share of the expected number.
    pub relative_tolerance: Option<f64>,
}

/// Finds which of a few phrases an output gives, such as a category, or yes or no.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ChoiceCheck {
    /// The phrases, as the answers have them.
    pub options: Vec<String>,
    /// Other words for an option: `{ "not prime" = ["composite"] }`.
    #[serde(default)]
    pub also: BTreeMap<String, Vec<String>>,
    /// Words for what the choice is about, where the options do not say: "prime" for yes and no.
    #[serde(default)]
    pub labels: Vec<String>,
    /// An answer makes the choice several times, and each counts, in order.
    #[serde(default)]
    pub several: bool,
}

/// Wants the numbers of the answer in order, in any layout, with none missing and none added.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SequenceCheck {
    /// In the answers it starts after this text.
    pub after: Option<String>,
    /// In the answers it ends before this text.
    pub before: Option<String>,
    /// Words are items too.
    pub words: bool,
    /// The answers have a line for each item, which comes last on it.
    pub last_of_line: bool,
    /// How far a decimal may be from the expected one. Whole numbers stay exact.
    pub absolute_tolerance: Option<f64>,
    /// The same, as a share of the expected number.
    pub relative_tolerance: Option<f64>,
}

/// Wants an error message in any wording, on either stream, and no result. It applies to the
/// cases whose answer holds no result.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct MessageCheck {
    /// Apply only where the answer also holds this text.
    pub when: Option<String>,
    /// Allow any exit status on the cases to which this check applies.
    pub any_exit: bool,
}

/// Looks for a piece of text. It applies to the cases whose answer passes it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TextCheck {
    /// Any run of white space in it matches any other.
    pub text: String,
    /// Upper and lower case count as the same.
    #[serde(default)]
    pub ignore_case: bool,
    #[serde(default)]
    pub stream: Stream,
    /// Apply to every case, whatever its answer holds.
    #[serde(default)]
    pub always: bool,
}

/// Wants a match, and in its groups what they capture from the answer. It applies to the cases
/// whose answer matches.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct RegexCheck {
    /// In the syntax of Rust's `regex` crate. `^` and `$` match at each line.
    pub pattern: String,
    /// Upper and lower case count as the same.
    #[serde(default)]
    pub ignore_case: bool,
    #[serde(default)]
    pub stream: Stream,
    /// Apply to every case, whatever its answer holds.
    #[serde(default)]
    pub always: bool,
}

/// Where to look. An answer has no standard error, so a check of that alone applies to every case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stream {
    #[default]
    Stdout,
    Stderr,
    Both,
}

/// Wants the expected lines, each as often as in the answer, in any order.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AnyOrderCheck {
    /// Upper and lower case count as the same.
    pub ignore_case: bool,
}

/// Compares a file that the program wrote with `NAME.expected/FILE`, which `bless` writes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct FileCheck {
    /// Its path in the program's working folder.
    pub name: String,
    #[serde(default)]
    pub compare: Comparison,
}

/// Wants an exit status.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ExitCheck {
    pub status: ExitStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a status is a whole number, or \"not 0\"")]
pub enum ExitStatus {
    Exactly(i32),
    Any(AnyStatus),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
pub enum AnyStatus {
    #[serde(rename = "not 0")]
    NotZero,
}
