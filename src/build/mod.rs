//! Turns a submission into a program: `plan` decides how, and `Builder::build` does it.

mod class_archives;
mod command;
mod compile;
mod driver;
mod fork_point;
mod gcc;
mod given;
mod harness;
mod headers;
mod jars;
mod libraries;
mod memo;
mod packages;
mod plan;
mod program;
#[cfg(test)]
mod properties;
mod sources;
mod tools;

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};

pub use class_archives::FEWEST_FOR_ARCHIVES;
pub use command::Command;
pub use compile::lacks_something;
pub use given::is_executable;
pub use harness::{Harnessed, REPORT, Target, compiler_errors};
pub use headers::{HeaderSet, worthwhile_headers};
pub use jars::require as require_jar;
pub use memo::Memo;
pub use plan::{Purpose, Recipe, Unbuildable, plan, wanted, wanted_by};
pub use program::Built;
pub use tools::MissingTool;

use crate::cache::Cache;
use crate::disk;
use crate::exec::Sandbox;
use crate::intake::{self, Opened};
use crate::model::{BuildSettings, Languages, Limits, Problem, Rule, Submission};
use compile::Compiled;

/// Builds inside a sandbox, and remembers what it has built.
pub struct Builder {
    pub sandbox: Sandbox,
    pub cache: Cache,
    /// Whether to use what only saves time, such as precompiled headers and a warm Python.
    pub shortcuts: bool,
    tools: tools::FoundTools,
    headers: headers::Precompiled,
    class_archives: OnceLock<class_archives::ClassArchives>,
    /// Builds that many submissions need.
    shared: memo::Memo<Compiled>,
    framework_headers: harness::FrameworkHeaders,
    /// Where each test framework is, if it is installed.
    found_frameworks: memo::Memo<Option<String>>,
    found_packages: memo::Memo<packages::FoundPackages>,
}

pub enum Build {
    Ready(Built),
    /// With the compiler's messages.
    Failed(String),
    /// It was ended at this limit.
    Stopped {
        limit: String,
        log: String,
    },
}

impl Builder {
    pub fn new(sandbox: Sandbox, cache: Cache, shortcuts: bool) -> Self {
        let (tools, headers, shared, framework_headers, found_frameworks) = Default::default();
        Self {
            sandbox,
            cache,
            shortcuts,
            tools,
            headers,
            class_archives: OnceLock::new(),
            shared,
            framework_headers,
            found_frameworks,
            found_packages: Memo::default(),
        }
    }

    /// `limits` are those that the program will run under.
    pub fn build(&self, recipe: &Recipe, limits: &Limits) -> Result<Build> {
        let access = self.access(recipe)?;
        let compiled = self.compile(recipe, &access)?;
        let Compiled { products, log, stopped_at, .. } = compiled;
        match (products, stopped_at) {
            (Some(products), _) => self.assemble(recipe, &access, products, log, limits),
            (None, Some(limit)) => Ok(Build::Stopped { limit, log }),
            (None, None) => Ok(Build::Failed(log)),
        }
    }

    /// For one of many versions that are not worth keeping. A failure has all the compiler's messages.
    pub fn build_uncached(&self, recipe: &Recipe, limits: &Limits) -> Result<Build> {
        let access = self.access(recipe)?;
        let Compiled { products, log, messages, .. } = self.compile_once(recipe, &access)?;
        match products {
            Some(products) => self.assemble(recipe, &access, products, log, limits),
            None => Ok(Build::Failed(messages)),
        }
    }

    /// A hash of all that decides how a recipe builds.
    pub fn key_of(&self, recipe: &Recipe) -> Option<String> {
        Some(self.recipe_key(recipe, &self.access(recipe).ok()?))
    }

    /// Builds one of the instructor's solutions as a submission would be built.
    pub fn solution(&self, path: &Path, problem: &Problem) -> Result<Built> {
        let submission = open(path, &problem.build)?;
        self.instructors(path, &submission, &problem.build, &problem.limits)
    }

    /// Builds a checker, a generator or a validator.
    pub fn utility(&self, path: &Path, problem: &Problem) -> Result<Built> {
        let mut settings = BuildSettings {
            languages: problem.build.languages.clone(),
            readable: problem.build.readable.clone(),
            ..BuildSettings::default()
        };
        if path.join("run").is_file() || path.join("build").is_file() {
            settings.command = path.join("build").is_file().then(|| "./build".to_owned());
            settings.run = Some("./run".to_owned());
            let submission = Submission { files: disk::read_tree(path)?, ..Submission::default() };
            return self.instructors(path, &submission, &settings, &Limits::TOOL);
        }
        self.instructors(path, &open(path, &settings)?, &settings, &Limits::TOOL)
    }

    /// Here a failure to build is a broken problem, not a result.
    fn instructors(
        &self,
        path: &Path,
        submission: &Submission,
        settings: &BuildSettings,
        limits: &Limits,
    ) -> Result<Built> {
        let log = match plan(submission, settings, Purpose::Trying) {
            Err(unbuildable) => unbuildable.to_string(),
            Ok(recipe) => match self.build(&recipe, limits)? {
                Build::Ready(built) => return Ok(built),
                Build::Failed(log) | Build::Stopped { log, .. } => log,
            },
        };
        bail!("{} does not build:\n{log}", path.display())
    }

    /// For each language, its tools with their versions, or what is missing and how to get it.
    pub fn survey(&self, languages: &Languages) -> Vec<(String, Result<String>)> {
        let describe = |language| Ok(self.language_tools(language, languages)?.version);
        languages.iter().map(|(name, language)| (name.clone(), describe(language))).collect()
    }
}

/// Opens a program that is being tried. A lone source file brings the headers that it includes.
pub fn open_program(path: &Path, settings: &BuildSettings, rules: &[Rule]) -> Result<Opened> {
    let mut opened = intake::open_path(path, &wanted(settings, rules, Purpose::Trying))?;
    if let Opened::Usable(submission) = &mut opened {
        given::add_neighbours(submission, path)?;
    }
    Ok(opened)
}

fn open(path: &Path, settings: &BuildSettings) -> Result<Submission> {
    open_program(path, settings, &[])?
        .usable()
        .map_err(|cause| anyhow!("{}: {cause}", path.display()))
}
