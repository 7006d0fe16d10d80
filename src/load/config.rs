//! The keys of `problem.toml`. Their comments become the JSON Schema that editors show.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::units::{Amount, Size, Time};
use crate::model::{
    AnyOrderCheck, ChoiceCheck, Comparison, Disclosure, Effort, ExitCheck, FileCheck, Framework,
    GridCheck, Languages, MessageCheck, NumberCheck, Protocol, RegexCheck, Scoring, SequenceCheck,
    TextCheck,
};

/// A problem for casegrade.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "problem.toml")]
pub struct Config {
    /// The version of this file's format: 1.
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// What writes the expected outputs: a source file or folder, `builtin:go` or `builtin:n-in-a-row`.
    #[schemars(with = "Option<String>")]
    pub(super) reference: Option<Spanned<String>>,
    /// A C or C++ solution for `audit` to plant bugs in; by default the reference.
    #[schemars(with = "Option<String>")]
    pub(super) model: Option<Spanned<String>>,
    /// A program that takes a seed and a size and prints an input, for `hunt`.
    #[schemars(with = "Option<String>")]
    pub(super) generator: Option<Spanned<String>>,
    /// A program that reads an input and says by its exit status whether it is legal.
    #[schemars(with = "Option<String>")]
    pub(super) input_validator: Option<Spanned<String>>,
    /// Types the input a line at a time, and judges the reply to each line apart.
    #[schemars(with = "Option<bool>")]
    pub(super) dialogue: Option<Spanned<bool>>,
    #[serde(default)]
    pub(super) build: BuildConfig,
    #[serde(default)]
    pub(super) limits: LimitsConfig,
    /// How the whole output is compared, where there is no `[[check]]`.
    #[schemars(with = "Option<Comparison>")]
    pub(super) compare: Option<Spanned<Comparison>>,
    pub(super) checker: Option<CheckerConfig>,
    #[schemars(with = "Option<TestsConfig>")]
    pub(super) tests: Option<Spanned<TestsConfig>>,
    #[serde(default)]
    pub(super) feedback: FeedbackConfig,
    /// The parts of the mark. Without any, there is one of 100 points.
    #[schemars(with = "Option<Vec<PartConfig>>")]
    #[serde(default, rename = "part")]
    pub(super) parts: Vec<Spanned<PartConfig>>,
    /// Remarks with a price, for a person to apply in `casegrade review`.
    #[schemars(with = "Option<Vec<ItemConfig>>")]
    #[serde(default, rename = "item")]
    pub(super) items: Vec<Spanned<ItemConfig>>,
    /// What to look for in each run.
    #[schemars(with = "Option<Vec<CheckConfig>>")]
    #[serde(default, rename = "check")]
    pub(super) checks: Vec<Spanned<CheckConfig>>,
    /// Settings for some of the cases. A later table wins over an earlier one.
    #[schemars(with = "Option<Vec<GroupConfig>>")]
    #[serde(default, rename = "cases")]
    pub(super) groups: Vec<Spanned<GroupConfig>>,
    /// Rules about the source and the hand-in.
    #[schemars(with = "Option<Vec<RuleConfig>>")]
    #[serde(default, rename = "rule")]
    pub(super) rules: Vec<Spanned<RuleConfig>>,
    /// Further languages, or replacements for built-in ones.
    #[serde(default)]
    pub(super) languages: Languages,
}

/// How a submission is built. By default that follows from its files' extensions.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BuildConfig {
    /// The build command. `{sources}` stands for the source files.
    #[schemars(with = "Option<String>")]
    pub command: Option<Spanned<String>>,
    /// The command that starts the program.
    #[schemars(with = "Option<String>")]
    pub run: Option<Spanned<String>>,
    /// The files that must be handed in; by default the sources that the commands name.
    pub files: Option<Vec<String>>,
    /// Further files or folders that builds and runs may read.
    #[schemars(with = "Option<Vec<String>>")]
    #[serde(default)]
    pub readable: Vec<Spanned<String>>,
    /// The Python packages that programs may use, as pip names them: "numpy>=1.24".
    #[schemars(with = "Option<Vec<String>>")]
    #[serde(default)]
    pub packages: Vec<Spanned<String>>,
    /// The jars in `lib/` that Java programs may use, by file name or as "group:artifact:version".
    #[schemars(with = "Option<Vec<String>>")]
    #[serde(default)]
    pub jars: Vec<Spanned<String>>,
    /// The compiler's CPU time; by default "30s".
    pub cpu: Option<Time>,
    /// The compiler's memory; by default "2GiB".
    pub memory: Option<Size>,
}

/// What one run may use.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct LimitsConfig {
    /// By default "2s"; with a suite "5s", and with JUnit "10s".
    pub cpu: Option<Time>,
    /// By default three times `cpu`, plus 2 s.
    pub wall: Option<Time>,
    /// By default "512MiB".
    pub memory: Option<Size>,
    /// By default "8MiB".
    pub output: Option<Size>,
    /// By default "64MiB".
    pub disk: Option<Size>,
    /// Threads included; by default 128.
    pub processes: Option<std::num::NonZeroU16>,
    /// By default "8MiB".
    pub stack: Option<Size>,
    /// Skips the rest of a submission's cases after this many time-outs in a row.
    pub stop_after_timeouts: Option<std::num::NonZeroUsize>,
}

/// A program of your own that judges the output.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CheckerConfig {
    /// Its source file or folder.
    #[schemars(with = "String")]
    pub source: Spanned<String>,
    /// How it is called, and how it answers.
    #[serde(default)]
    pub protocol: Protocol,
    /// It talks with the program while that runs. Only with the `kattis` protocol.
    #[serde(default)]
    pub interactive: bool,
    /// Further arguments for it.
    #[serde(default)]
    pub args: Vec<String>,
}

/// A test suite, whose files lie in `sample/` and `secret/`. Each test is a case.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct TestsConfig {
    pub framework: Framework,
    /// Also runs the tests that are marked as disabled, in JUnit, GoogleTest and doctest.
    #[serde(default)]
    pub run_disabled: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "write true, false or \"if-failing\"")]
pub(super) enum Hunting {
    Always(bool),
    Only(IfFailing),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum IfFailing {
    IfFailing,
}

/// What students are told.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct FeedbackConfig {
    /// How much of a failed secret case is shown; by default the verdict alone.
    pub secret: Option<Disclosure>,
    /// Puts the smallest generated input that the program gets wrong in its feedback.
    /// With "if-failing" the hunt is shorter, and only for programs that fail a case.
    pub smallest_failure: Option<Hunting>,
    /// How hard to look for the cause of a failure; by default thorough in `test`, quick in `grade`.
    pub diagnosis: Option<Effort>,
    /// Shows students the edit that fixes their program, and not only its line and its kind.
    #[serde(default)]
    pub show_fix: bool,
    /// What each edit costs where a marker credits a fixed program; by default a tenth of the cases' points.
    pub fix_deduction: Option<Amount>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PartConfig {
    pub name: String,
    pub points: Amount,
    /// A person gives its points, in `casegrade review` or in a column of the marks file.
    #[serde(default)]
    pub manual: bool,
    #[serde(default)]
    pub scoring: Scoring,
    /// The cases that count for it, as names, folders or wildcards; by default all.
    #[schemars(with = "Option<Vec<String>>")]
    pub cases: Option<Vec<Spanned<String>>>,
    /// Cases that a stub would pass. They earn only where some other case of the part does.
    pub giveaways: Option<Vec<String>>,
    /// Earlier parts that must have full marks for this one to earn anything.
    #[schemars(with = "Option<Vec<String>>")]
    #[serde(default)]
    pub requires: Vec<Spanned<String>>,
    /// Shown with a failure in this part.
    pub hint: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ItemConfig {
    /// What the markers' files call it. Keep it when you change the text.
    pub name: String,
    /// What the student reads.
    pub text: String,
    /// What it takes off.
    pub points: Amount,
    /// It adds its points instead.
    #[serde(default)]
    pub credit: bool,
    /// The manual part that it counts in; by default the total.
    #[schemars(with = "Option<String>")]
    pub part: Option<Spanned<String>>,
}

/// One check: a name, a part, and exactly one of the other keys.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct CheckConfig {
    /// What feedback calls it.
    pub name: String,
    /// The part that it belongs to; by default every part.
    #[schemars(with = "Option<String>")]
    pub part: Option<Spanned<String>>,
    /// Shown when it fails.
    pub hint: Option<String>,
    pub output: Option<Comparison>,
    pub grid: Option<GridCheck>,
    pub number: Option<NumberCheck>,
    pub choice: Option<ChoiceCheck>,
    pub sequence: Option<SequenceCheck>,
    pub message: Option<MessageCheck>,
    pub contains: Option<TextCheck>,
    pub lacks: Option<TextCheck>,
    pub regex: Option<RegexCheck>,
    pub any_order: Option<AnyOrderCheck>,
    pub file: Option<FileCheck>,
    pub exit: Option<ExitCheck>,
    /// The problem's `[checker]` accepts the output.
    pub checker: Option<NoSettings>,
    /// A build with sanitizers runs the case without a finding.
    pub sanitizers: Option<NoSettings>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NoSettings {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct GroupConfig {
    /// A case's name, a folder of cases, or a wildcard.
    #[schemars(with = "String")]
    #[serde(rename = "match")]
    pub pattern: Spanned<String>,
    /// The weight of each of these cases; by default 1.
    pub weight: Option<Amount>,
    /// One weight, shared equally among these cases.
    pub group_weight: Option<Amount>,
    /// Shown when one of them fails.
    pub hint: Option<String>,
    /// Cases that must pass, or these are skipped.
    #[schemars(with = "Option<Vec<String>>")]
    #[serde(default)]
    pub requires: Vec<Spanned<String>>,
    /// Arguments for the program.
    pub args: Option<Vec<String>>,
    /// A non-zero exit status is no fault.
    pub any_exit: Option<bool>,
    /// How much of a failure is shown to students.
    pub disclose: Option<Disclosure>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RuleConfig {
    /// What results and `--waive` call it.
    pub name: String,
    pub kind: RuleName,
    #[serde(default)]
    pub action: ActionName,
    /// What `deduct` takes off.
    pub points: Option<Amount>,
    /// For `recursion`: a literal that a recursive function, or something it calls, must use.
    pub touching: Option<String>,
    /// For `archive-name`, `file-names` and `work-history`.
    pub names: Option<Vec<String>>,
    /// For `require` and `ban`: functions.
    pub calls: Option<Vec<String>>,
    /// For `require` and `ban`: included headers, or imported modules, packages and classes.
    pub headers: Option<Vec<String>>,
    /// For `require` and `ban`: constructs, such as `goto`.
    pub constructs: Option<Vec<String>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum RuleName {
    Recursion,
    NoGlobals,
    NoClass,
    Require,
    Ban,
    ExtraInput,
    ArchiveName,
    FileNames,
    WorkHistory,
}

/// What a broken rule does.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ActionName {
    #[default]
    Flag,
    Deduct,
    Hold,
    Zero,
}
