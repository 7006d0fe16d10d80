//! Cases that reach the student's code through a harness: calls, and the tests of a suite.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::File;

/// How an input is put to a submission.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum RunKind {
    /// The submission is started as a program.
    #[default]
    Program,
    /// The input's text is a call.
    Call,
    /// Some tests of one of the suite's folders. With none named, all that it has are run.
    Tests { folder: String, tests: Vec<Test> },
}

impl RunKind {
    /// The test that a case stands for.
    pub fn only_test(&self) -> Option<&Test> {
        match self {
            Self::Tests { tests, .. } if tests.len() == 1 => tests.first(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct HarnessSettings {
    /// No case starts the submission as a program, so it needs no `main`.
    pub serves_all_cases: bool,
    /// Calls are compiled in these two lots, so that no run which a student sees holds a secret one.
    pub shown_calls: Vec<Vec<u8>>,
    pub withheld_calls: Vec<Vec<u8>>,
    /// The functions of the reference that the calls name.
    pub called_functions: Vec<String>,
    pub suite: Option<Suite>,
}

impl HarnessSettings {
    pub fn calls(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.shown_calls.iter().chain(&self.withheld_calls)
    }

    pub fn has_calls(&self) -> bool {
        self.calls().next().is_some()
    }

    pub fn is_needed(&self) -> bool {
        self.has_calls() || self.suite.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct Suite {
    pub framework: Framework,
    pub runs_disabled: bool,
    /// Each is built and run apart, so that no run which a student sees has a secret file at hand.
    pub folders: Vec<TestFolder>,
    /// Both as one, where that is quicker and their files do not clash. Nothing of its run is shown.
    pub joined: Option<TestFolder>,
    /// Its tests are among the problem's cases.
    pub is_listed: bool,
}

#[derive(Clone, Debug)]
pub struct TestFolder {
    /// `sample` or `secret`.
    pub name: String,
    /// By their names within it.
    pub own: Vec<File>,
    /// What its tests may use besides: `lib/`, and for `secret` the files of `sample`.
    pub borrowed: Vec<File>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Framework {
    Unittest,
    Pytest,
    /// Version 4 or 5.
    Junit,
    /// The one for C++.
    Doctest,
    Catch2,
    Googletest,
}

impl Framework {
    pub const ALL: [Self; 6] =
        [Self::Unittest, Self::Pytest, Self::Junit, Self::Doctest, Self::Catch2, Self::Googletest];

    pub fn name(self) -> &'static str {
        match self {
            Self::Unittest => "unittest",
            Self::Pytest => "pytest",
            Self::Junit => "junit",
            Self::Doctest => "doctest",
            Self::Catch2 => "catch2",
            Self::Googletest => "googletest",
        }
    }

    /// The name of the language that its tests are in.
    pub fn language(self) -> &'static str {
        match self {
            Self::Unittest | Self::Pytest => "python3",
            Self::Junit => "java",
            Self::Doctest | Self::Catch2 | Self::Googletest => "cpp",
        }
    }

    /// Debian's and Ubuntu's packages.
    pub fn packages(self) -> &'static [&'static str] {
        match self {
            Self::Unittest => &[],
            Self::Pytest => &["python3-pytest"],
            Self::Junit => &["junit4", "junit5", "libassertj-core-java"],
            Self::Doctest => &["doctest-dev"],
            Self::Catch2 => &["catch2"],
            Self::Googletest => &["libgtest-dev", "libgmock-dev"],
        }
    }
}

/// One test of a suite, as its framework knows it. A kit stores these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    /// What picks it out for its harness.
    pub id: String,
    /// Within its folder.
    pub file: String,
    /// Within its file.
    pub name: String,
    /// The last three are what Gradescope's decorators say.
    pub weight: Option<String>,
    pub visibility: Option<String>,
    pub hint: Option<String>,
}

/// One thing that a harness reported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportEntry {
    pub status: EntryStatus,
    /// A value, an exception, or why a test or a call failed.
    pub text: String,
    /// With no id, the entry is about every test of its file. With no file either, about all.
    pub test: Test,
    /// The part of its weight that a test gave itself.
    pub score: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryStatus {
    Passed,
    Failed,
    /// The test reached a name that the student's code lacks, or code that does not compile with it.
    NotRun,
    Skipped,
    Returned,
    Raised,
    /// The harness came to its end.
    End,
}

impl EntryStatus {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::NotRun)
    }
}

impl ReportEntry {
    /// For all the tests of `file`, or if that is empty for whatever was run.
    pub fn failure(file: &str, text: &str) -> Self {
        let test = Test { file: file.to_owned(), ..Test::default() };
        Self { status: EntryStatus::Failed, text: text.to_owned(), test, score: None }
    }

    /// The entry that says how a call or a lone test ended.
    pub fn deciding<'a>(report: &'a [Self], test: Option<&Test>) -> Option<&'a Self> {
        let entries = || report.iter().filter(|it| it.status != EntryStatus::End);
        let Some(test) = test else { return entries().next() };
        let covers = |it: &&Self| it.test.file.is_empty() || it.test.file == test.file;
        let own = entries().find(|it| it.test.id == test.id);
        own.or_else(|| entries().filter(|it| it.test.id.is_empty()).find(covers))
    }
}

/// What a harness is built from: a submission whose own files have compiled.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The name of its language.
    pub language: String,
    /// The student's files with the instructor's laid over them.
    pub files: Vec<File>,
    pub supplied: Vec<String>,
    /// The student's sources that are part of the program, the main one first.
    pub own: Vec<String>,
    /// The command that compiled them.
    pub command: Vec<String>,
    /// The object or class files that it made.
    pub products: Vec<File>,
}
