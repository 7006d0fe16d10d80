//! What a problem looks for in a run. The settings are read from `problem.toml` as they stand.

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
    /// Decided by a build with sanitizers, in `judge`.
    Sanitizers,
}

/// Compares the whole output with the expected one.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Comparison {
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Exact,
    #[default]
    Lines,
    Tokens,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct GridCheck {}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct NumberCheck {}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct MessageCheck {}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct TextCheck {}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct RegexCheck {}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct AnyOrderCheck {}

/// Compares a file that the program wrote with `NAME.expected/FILE`, which `bless` writes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct FileCheck {
    pub name: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct ExitCheck {
    pub status: i32,
}
