//! How sources become a program.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{File, HarnessSettings, Jar, Limits, Package};

#[derive(Clone, Debug)]
pub struct BuildSettings {
    pub command: Option<String>,
    pub run: Option<String>,
    /// What must be handed in.
    pub files: Vec<String>,
    /// The instructor's files, laid over each submission.
    pub include: Vec<File>,
    /// Used in place of `include` for the language of that name.
    pub include_by_language: BTreeMap<String, Vec<File>>,
    /// Further paths that builds and runs may read.
    pub readable: Vec<PathBuf>,
    pub packages: Vec<Package>,
    pub jars: Vec<Jar>,
    pub limits: Limits,
    pub languages: Languages,
    /// The names of those that a submission may be in. Empty allows all.
    pub allowed_languages: Vec<String>,
    pub harness: HarnessSettings,
}

impl BuildSettings {
    pub fn allows(&self, language: &str) -> bool {
        self.allowed_languages.is_empty() || self.allowed_languages.iter().any(|it| it == language)
    }
}

impl Default for BuildSettings {
    fn default() -> Self {
        Self {
            command: None,
            run: None,
            files: Vec::new(),
            include: Vec::new(),
            include_by_language: BTreeMap::new(),
            readable: Vec::new(),
            packages: Vec::new(),
            jars: Vec::new(),
            limits: Limits::TOOL,
            languages: Languages::new(),
            allowed_languages: Vec::new(),
            harness: HarnessSettings::default(),
        }
    }
}

/// By name. The names are those of Kattis where it has one.
pub type Languages = BTreeMap<String, Language>;

/// How to build and run programs of one language.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Language {
    /// Of its source files, in lower case and without the dot.
    #[serde(default)]
    pub extensions: Vec<String>,
    /// Names of files, such as `Makefile`, whose presence chooses this language.
    #[serde(default)]
    pub markers: Vec<String>,
    /// The language is chosen only where a source's `#!` line holds this text.
    pub shebang: Option<String>,
    /// A regular expression for the source in which the program starts.
    pub main: Option<String>,
    /// The build command, if there is one. It may use `{sources}` and `{main}`.
    pub build: Option<String>,
    /// The run command. It may use `{main}`, `{class}`, `{heap}`, `{stack}` and `{executable}`.
    pub run: String,
    /// Arguments that make its first tool print its real path, then any folders that it needs.
    #[serde(default)]
    pub locate: Vec<String>,
    /// A program that does nothing. If even that fails to build, the tools are at fault, not the student.
    pub empty: Option<String>,
    /// How to get its tools, said when one is missing.
    pub install: Option<String>,
}

impl Language {
    /// Its sources become one executable, in which there can be only one `main`.
    pub fn is_linked(&self) -> bool {
        self.run.starts_with("./")
    }

    pub fn is_python(&self) -> bool {
        self.extensions.iter().any(|it| it == "py")
    }

    pub fn is_java(&self) -> bool {
        self.extensions.iter().any(|it| it == "java")
    }
}
