//! What a problem looks for in a run. The settings are read from `problem.toml` as they stand.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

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
    Message(MessageCheck),
    Contains(TextCheck),
    Lacks(TextCheck),
    Regex(RegexCheck),
    AnyOrder(AnyOrderCheck),
    File(FileCheck),
    Exit(ExitCheck),
    /// Decided by the problem's own checker, in `judge`.
    Checker,
    /// Decided by a build with sanitizers, in `diagnose`.
    Sanitizers,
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

/// Finds the number that belongs to a label.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct NumberCheck {
    /// Names for the number, the surest first. Case, plurals and small misspellings do not matter.
    pub labels: Vec<String>,
    /// Words that name it only where no check's `labels` do, the surest first.
    #[serde(default)]
    pub loose_labels: Vec<String>,
    /// Words that show a number to be about something else, such as "board" in "board size".
    #[serde(default)]
    pub unrelated: Vec<String>,
    /// How far a decimal may be from the expected one. Whole numbers stay exact.
    pub absolute_tolerance: Option<f64>,
    /// The same, as a share of the expected number.
    pub relative_tolerance: Option<f64>,
}

/// Wants an error message in any wording, on either stream, and no result. It applies to the
/// cases whose answer holds nothing for any grid or number check.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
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
    pub status: i32,
}
