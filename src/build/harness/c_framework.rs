//! How to build with doctest, Catch2 or GoogleTest: the problem's own copy, or else the system's.

use anyhow::{Context, Result};

use super::compiler::Compiler;
use super::link::{self, OBJECT};
use super::{Job, frameworks, template, words};
use crate::file_kinds::{base_name, is_header};
use crate::model::{File, Framework};
use crate::scan::{self, is_framework_header};

pub struct Setup {
    framework: Framework,
    pub compiler: Compiler,
    /// As an `#include` line names it.
    pub header: String,
    /// The problem's own copy of it, and stand-ins for the copies that the tests expect.
    pub files: Vec<File>,
}

/// Whether it is the framework's own source, which a problem may bring.
pub fn is_framework_source(file: &File) -> bool {
    ["catch_amalgamated.cpp", "gtest-all.cc", "gmock-all.cc"].contains(&base_name(&file.name))
}

impl Setup {
    /// `files` are all that a run has, and `tests` the suite's sources.
    pub fn find(job: &Job, framework: Framework, files: &[File], tests: &[File]) -> Result<Self> {
        let mut theirs =
            Vec::from_iter(files.iter().filter(|it| job.own_files().all(|own| own != *it)));
        theirs.retain(|file| tests.iter().all(|test| test.name != file.name));
        let compiler = compiler_for_tests(job, framework)?;
        let mut setup = Self { framework, compiler, header: String::new(), files: Vec::new() };
        if !setup.take_own_copy(&theirs) {
            let found = frameworks::system_header(job, &setup.compiler.plain().words(), framework)?;
            setup.header = format!("<{}>", found.ok_or_else(|| frameworks::missing(framework))?);
        }
        let helpers =
            theirs.into_iter().filter(|it| is_header(&it.name) && !setup.files.contains(it));
        let included = Vec::from_iter(tests.iter().chain(helpers).flat_map(scan::includes));
        setup.add_libraries(&included);
        setup.add_stand_ins(&included);
        Ok(setup)
    }

    fn take_own_copy(&mut self, files: &[&File]) -> bool {
        let is_main = |name: &str| {
            is_framework_header(name) && !is_part_of_catch_3(name) && base_name(name) != "gmock.h"
        };
        let Some(main) = files.iter().find(|it| is_main(&it.name)) else { return false };
        // GoogleTest includes its other parts by their paths, and its sources as `src/…`.
        if let Some(root) = main.name.strip_suffix("gtest/gtest.h") {
            self.compiler.flags.extend([format!("-I./{root}"), format!("-I./{root}..")]);
        }
        let is_part = |file: &&File| {
            let is_googles = file.name.contains("gtest") || file.name.contains("gmock");
            is_framework_header(&file.name) || is_framework_source(file) || is_googles
        };
        self.header = format!("\"{}\"", main.name);
        self.files = files.iter().copied().filter(is_part).cloned().collect();
        true
    }

    fn add_libraries(&mut self, included: &[String]) {
        let is_built_here = self.files.iter().any(|it| !is_header(&it.name));
        self.compiler.libraries.extend(words(match self.framework {
            Framework::Googletest if is_built_here => "-pthread",
            Framework::Googletest if included.iter().any(|it| it.ends_with("gmock.h")) => {
                "-lgmock -lgtest -pthread"
            }
            Framework::Googletest => "-lgtest -pthread",
            _ if is_part_of_catch_3(&self.header) => "-lCatch2 -lm",
            _ => "-lm",
        }));
    }

    /// The tests may expect a framework of one header in some other place.
    fn add_stand_ins(&mut self, included: &[String]) {
        let names = included.iter().filter(|it| is_framework_header(it) && !is_part_of_catch_3(it));
        for name in names.map(|it| it.trim_start_matches("../").trim_start_matches("./")) {
            let is_there =
                self.files.iter().any(|it| it.name == name) || self.header == format!("<{name}>");
            if !is_there && self.framework != Framework::Googletest {
                let bytes = format!("#include {}\n", self.header).into_bytes();
                self.files.push(File { name: name.to_owned(), bytes });
            }
        }
    }

    /// The framework with our reporter, which is the same for every submission.
    pub fn objects(&self, job: &Job) -> Result<Vec<File>> {
        let reporter = match self.framework {
            Framework::Catch2 => template!("c", "catch2.cpp"),
            Framework::Doctest => template!("c", "doctest.cpp"),
            _ => template!("c", "googletest.cpp"),
        };
        let mut objects = Vec::new();
        for source in self.files.iter().filter(|it| is_framework_source(it)).chain([&reporter]) {
            let mut command = self.compiler.plain().words();
            command.push(format!("-DCASEGRADE_FRAMEWORK={}", self.header));
            command.extend(words(&format!(
                "-w -Dmain=casegrade_main_of_framework -iquote . -o {OBJECT} -c"
            )));
            command.push(format!("./{}", source.name));
            let files = [&self.files[..], &[reporter.clone(), template!("c", "report.h")]].concat();
            objects.extend(job.compile_shared(command, files)?);
        }
        objects.extend(self.files.iter().filter(|it| it.extension() == "a").cloned());
        Ok(objects)
    }
}

fn is_part_of_catch_3(header: &str) -> bool {
    header.contains("catch2/catch_")
}

/// The student's own, unless their functions are in C.
fn compiler_for_tests(job: &Job, framework: Framework) -> Result<Compiler> {
    let own = link::compiler_of(job)?;
    if job.sources.language == framework.language() {
        return Ok(own);
    }
    let build = job.settings.languages.get(framework.language()).and_then(|it| it.build.as_ref());
    let words = build.and_then(|it| shlex::split(it)).unwrap_or_default();
    let mut cpp = Compiler::from_words(&words).context("there is no compiler for C++")?.plain();
    cpp.flags.extend(
        own.flags.into_iter().filter(|it| it.starts_with("-fsanitize") || it.starts_with("-D")),
    );
    Ok(Compiler { libraries: own.libraries, ..cpp })
}
