//! Joins a submission to a harness, which makes calls or runs a suite's tests, and reports.
//!
//! The student's own files have compiled by now. So whatever fails to compile here is cut out of the
//! instructor's code, and costs only the cases that reach it.

mod c_calls;
mod c_framework;
mod c_suite;
mod call_text;
mod compiler;
mod declarations;
mod errors;
mod frameworks;
mod java;
mod link;
mod own;
mod precompiled;
mod python;

use anyhow::{Context, Result, bail, ensure};

pub use errors::read as compiler_errors;
pub use own::{choose_commands, language, sources, without_strays};
pub use precompiled::FrameworkHeaders;

use super::compile::{Compiled, Step};
use super::tools::Access;
use super::{Builder, Built, Command};
use crate::model::{
    BuildSettings, Content, File, Framework, Language, Limits, Placed, Program, ReportEntry,
    Sources, Suite, TestFolder,
};

/// Where a harness lies in a run's folder, and writes its report.
const FOLDER: &str = "casegrade_harness";
pub const REPORT: &str = "casegrade_harness/report";

/// What a harness is built for.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// A run takes the number of one as its argument.
    Calls(&'a [Vec<u8>]),
    Tests(&'a Suite, &'a TestFolder),
}

#[derive(Default)]
pub struct Harnessed {
    /// `None` where nothing is left to run.
    pub built: Option<Built>,
    /// For the test files that could not be built at all.
    pub failures: Vec<ReportEntry>,
    /// The compiler's first complaints, if anything was cut out.
    pub complaints: Option<String>,
}

/// The languages for which there is a harness.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    Python,
    C,
    Cpp,
    Java,
}

impl Family {
    fn of(language: &Language) -> Option<Self> {
        let known =
            [("py", Self::Python), ("c", Self::C), ("cpp", Self::Cpp), ("java", Self::Java)];
        let has = |ending: &str| language.extensions.iter().any(|it| it == ending);
        Some(known.into_iter().find(|(ending, _)| has(ending) && language.shebang.is_none())?.1)
    }
}

/// One submission, with the tools that join it to a harness.
struct Job<'a> {
    builder: &'a Builder,
    settings: &'a BuildSettings,
    sources: &'a Sources,
    language: &'a Language,
    access: Access,
    /// Those that the harness will run under.
    limits: &'a Limits,
}

impl Builder {
    /// `Err` where the fault is not the student's.
    pub fn harness(
        &self,
        sources: &Sources,
        settings: &BuildSettings,
        limits: &Limits,
        target: Target,
    ) -> Result<Harnessed> {
        let language = settings.languages.get(&sources.language);
        let (language, family) = (language.and_then(|it| Some((it, Family::of(it)?))))
            .context("calls and suites are for Python 3, C, C++ and Java")?;
        let access = self.harness_access(settings, language, &sources.command)?;
        let job = Job { builder: self, settings, sources, language, access, limits };
        match (family, target) {
            (Family::Python, Target::Calls(_)) => python::for_calls(&job),
            (Family::Python, Target::Tests(suite, folder)) => {
                python::for_tests(&job, suite, folder)
            }
            (Family::Java, Target::Calls(calls)) => java::for_calls(&job, calls),
            (Family::Java, Target::Tests(suite, folder)) => java::for_tests(&job, suite, folder),
            (_, Target::Calls(calls)) => c_calls::for_calls(&job, calls, family == Family::C),
            (_, Target::Tests(suite, folder)) => c_suite::for_tests(&job, suite, folder),
        }
    }

    /// For each framework, where it is installed, or how to get it.
    pub fn survey_frameworks(&self, settings: &BuildSettings) -> Vec<(String, Result<String>)> {
        let find = |framework: Framework| {
            let language = settings.languages.get(framework.language()).context("no language")?;
            let (access, sources) =
                (self.harness_access(settings, language, &[])?, Sources::default());
            let limits = &settings.limits;
            let job = Job { builder: self, settings, sources: &sources, language, access, limits };
            frameworks::installed(&job, framework)
        };
        Framework::ALL.map(|it| (it.name().to_owned(), find(it))).into()
    }
}

impl Job<'_> {
    fn step(&self, words: Vec<String>, files: Vec<File>) -> Step<'_> {
        Step::new(Command::Direct(words), files, self.settings, &self.access)
    }

    fn is_clang(&self, compiler: &compiler::Compiler) -> bool {
        self.access.version.contains("clang") || compiler.name.contains("clang")
    }

    /// A build that is stopped says nothing of the student's code.
    fn compile(&self, step: &Step) -> Result<Compiled> {
        let compiled = self.builder.run_step_cached(step)?;
        if let Some(limit) = &compiled.stopped_at {
            bail!("building the tests went over the limit of {limit}; see `cpu` under [build]");
        }
        Ok(compiled)
    }

    /// For the harness's own files, which every submission shares.
    fn compile_shared(&self, words: Vec<String>, files: Vec<File>) -> Result<Vec<File>> {
        let mut step = self.step(words, files);
        step.limits = step.limits.with_cpu(step.limits.cpu.max(4 * Limits::TOOL.cpu));
        let compiled = self.builder.run_step_once(&step)?;
        ensure!(
            compiled.products.is_some(),
            "the harness does not compile here:\n{}",
            compiled.log
        );
        Ok(products(compiled))
    }

    fn own_files(&self) -> impl Iterator<Item = &File> {
        self.sources.files.iter().filter(|file| !self.sources.supplied.contains(&file.name))
    }

    fn file(&self, name: &str) -> Option<&File> {
        self.sources.files.iter().find(|file| file.name == name)
    }

    /// The submission's files, with those of the suite laid over them.
    fn files_with(&self, folder: &TestFolder) -> Vec<File> {
        overlaid(self.sources.files.iter().chain(&folder.borrowed).chain(&folder.own).cloned())
    }

    fn install(
        &self,
        command: Vec<String>,
        files: &[File],
        program: Option<File>,
    ) -> Result<Built> {
        let executable =
            program.map(|it| Placed { name: it.name, content: Content::Script(it.bytes) });
        self.builder.install(Program {
            command: self.access.argv(&Command::Direct(command)),
            env: self.access.env.clone(),
            files: files.iter().map(Placed::from).chain(executable).collect(),
            readable: self.access.readable.clone(),
            ..Program::default()
        })
    }
}

/// A later file takes the place of an earlier one of its name.
fn overlaid(files: impl Iterator<Item = File>) -> Vec<File> {
    let by_name = std::collections::BTreeMap::from_iter(files.map(|it| (it.name.clone(), it)));
    by_name.into_values().collect()
}

fn products(compiled: Compiled) -> Vec<File> {
    compiled.products.iter().flatten().filter_map(Placed::as_file).collect()
}

/// A file of the harness.
fn ours(name: &str, text: impl Into<Vec<u8>>) -> File {
    File { name: format!("{FOLDER}/{name}"), bytes: text.into() }
}

fn words(line: &str) -> Vec<String> {
    line.split(' ').map(str::to_owned).collect()
}

fn names(files: &[File]) -> Vec<String> {
    files.iter().map(|file| super::command::argument(&file.name)).collect()
}

/// One of the files in `templates/harness`.
macro_rules! template {
    ($folder:literal, $name:literal) => {
        super::ours(
            $name,
            include_str!(concat!("../../../templates/harness/", $folder, "/", $name)),
        )
    };
}
use template;
