//! A problem: its cases, and how they are marked.

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BuildSettings, Case, Check, CheckKind, Limits, Mode, Points, Rubric, Rule, Selector};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    /// As the user named it.
    pub folder: PathBuf,
    pub layout: Layout,
    pub reference: Option<Reference>,
    /// A C or C++ solution for `audit` to plant bugs in.
    pub model: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub input_validator: Option<PathBuf>,
    pub checker: Option<Checker>,
    /// Input is typed, and the reply to each line is judged apart.
    pub is_dialogue: bool,
    pub build: BuildSettings,
    pub limits: Limits,
    /// Where set, the time limits follow from the speed of known solutions.
    pub calibration: Option<Calibration>,
    /// The rest of the cases are skipped after this many time-outs in a row.
    pub stop_after_timeouts: Option<usize>,
    pub smallest_failure: SmallestFailure,
    /// By default thorough in `test`, and quick in `grade`.
    pub diagnosis: Option<Effort>,
    /// Students see the edit that fixes their program, and not only its line.
    pub shows_fix: bool,
    /// What each edit costs where a marker credits the fixed program.
    pub fix_deduction: Option<Points>,
    /// In natural order.
    pub cases: Vec<Case>,
    /// Those that a filter left out.
    pub unselected: Vec<Case>,
    /// In an order in which each can be decided from those before it.
    pub prerequisites: Vec<Prerequisite>,
    pub checks: Vec<Check>,
    /// One for each check.
    pub check_hints: Vec<Option<String>>,
    /// Those that the cases decide.
    pub parts: Vec<Part>,
    pub rubric: Rubric,
    pub rules: Vec<Rule>,
    pub origins: Origins,
    /// Of the configuration, the cases and the included files.
    pub hash: String,
    pub warnings: Vec<String>,
    /// It comes from a students' kit, so the secret cases are not there.
    pub is_kit: bool,
}

impl Problem {
    /// With those of its manual parts.
    pub fn points(&self) -> Points {
        let manual = self.rubric.parts.iter().map(|part| &part.points);
        self.parts.iter().map(|part| &part.points).chain(manual).cloned().sum()
    }

    /// The files that a run is expected to write.
    pub fn written_files(&self) -> Vec<String> {
        let written = self.checks.iter().filter_map(|check| match &check.kind {
            CheckKind::File(file) => Some(file.name.clone()),
            _ => None,
        });
        written.collect()
    }

    /// Its suite has yet to be run with the reference, which shows what tests there are.
    pub fn awaits_tests(&self) -> bool {
        self.build.harness.suite.as_ref().is_some_and(|suite| !suite.is_listed)
    }

    pub fn is_interactive(&self) -> bool {
        self.checker.as_ref().is_some_and(|checker| checker.interactive)
    }

    /// Whether every byte counts, line ends too.
    pub fn is_exact(&self) -> bool {
        let exact = |check: &Check| matches!(&check.kind, CheckKind::Output(how) if how.mode == Mode::Exact);
        self.checks.iter().any(exact)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// A folder of inputs and answers, with every default.
    #[default]
    Plain,
    /// With a `problem.toml`.
    Native,
    Kattis,
}

/// For which programs `grade` hunts, to put a failing input in the feedback.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SmallestFailure {
    #[default]
    Off,
    /// Those that fail a case. The first find is shrunk, and no smaller rival is sought.
    IfFailing,
    Always,
}

/// How hard to look for the cause of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Effort {
    Off,
    /// Builds a program again only where its symptoms call for that.
    Quick,
    /// Builds every failing C or C++ program again, with warnings and with sanitizers, and looks for a fix.
    Thorough,
}

/// The file and line that declared each check and rule, for mistakes that show only later.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    pub checks: Vec<String>,
    pub rules: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reference {
    Builtin(Solver),
    Source(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    Go,
    NInARow,
}

impl Solver {
    pub const ALL: [Self; 2] = [Self::Go, Self::NInARow];

    pub fn name(self) -> &'static str {
        match self {
            Self::Go => "go",
            Self::NInARow => "n-in-a-row",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Checker {
    pub source: PathBuf,
    pub protocol: Protocol,
    /// It talks with the program while that runs.
    pub interactive: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    #[default]
    Kattis,
    Testlib,
}

#[derive(Clone, Debug)]
pub struct Calibration {
    pub solutions: Vec<PathBuf>,
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this.
    pub resolution: Duration,
}

/// `cases` are skipped unless all of `requires` passed.
#[derive(Clone, Debug)]
pub struct Prerequisite {
    pub cases: Selector,
    pub requires: Selector,
}

#[derive(Clone, Debug, Default)]
pub struct Part {
    pub name: String,
    pub points: Points,
    pub scoring: Scoring,
    /// Indexes into the problem's checks.
    pub checks: Vec<usize>,
    /// The cases that count for it; all where `None`.
    pub cases: Option<Selector>,
    /// Cases that a stub would pass. They earn only where some other case of the part does.
    pub giveaways: Option<Selector>,
    /// Indexes of earlier parts that must have full marks.
    pub requires: Vec<usize>,
    pub hint: Option<String>,
}

impl Part {
    pub fn covers(&self, case: &Case) -> bool {
        self.cases.as_ref().is_none_or(|cases| cases.matches(&case.name))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    /// Each case earns its share, by weight.
    #[default]
    Share,
    /// The worst case decides.
    AllOrNothing,
    /// As `share`, but nothing after the first failed case counts.
    UntilFirstFailure,
}
