//! The harness for the C++ frameworks: doctest, Catch2 and GoogleTest.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::bytes::Regex;

use super::compiler::Compiler;
use super::errors::{DOES_NOT_COMPILE, Mended};
use super::frameworks;
use super::link::{self, OBJECT};
use super::{Harnessed, Job, ours, precompiled, template, words};
use crate::build::compile::Step;
use crate::file_kinds::{base_name, is_c_or_cpp_source, is_header};
use crate::model::{File, Framework, ReportEntry, Suite, TestFolder};
use crate::scan::{self, is_framework_header, is_test_source};

/// The framework's own sources, where a problem brings them.
const FRAMEWORK_SOURCES: [&str; 3] = ["catch_amalgamated.cpp", "gtest-all.cc", "gmock-all.cc"];

/// How to build with a framework.
struct Setup {
    compiler: Compiler,
    /// As an `#include` line names it.
    header: String,
    /// The problem's own copy of it, and stand-ins for the copies that the tests expect.
    files: Vec<File>,
}

pub fn for_tests(job: &Job, suite: &Suite, folder: &TestFolder) -> Result<Harnessed> {
    let mut files = job.files_with(folder);
    let is_helper = |file: &&File| {
        !is_test_source(file) && !file.name.starts_with("lib/") && files.contains(file)
    };
    let sources = folder.own.iter().chain(folder.borrowed.iter().filter(is_helper));
    let is_source = |file: &&File| {
        is_c_or_cpp_source(&file.name) && !FRAMEWORK_SOURCES.contains(&base_name(&file.name))
    };
    let sources = Vec::from_iter(sources.filter(is_source).filter_map(without_main));
    let setup = Setup::find(job, suite.framework, &files, &sources)?;
    files = super::overlaid(files.into_iter().chain(setup.files.iter().cloned()));

    let (mut objects, mut failures, mut first_complaints) = (Vec::new(), Vec::new(), None);
    let mut compiler = setup.compiler.clone();
    compiler.flags.push("-Dmain=casegrade_main_of_tests".to_owned());
    for source in &sources {
        let step = setup.step_for(job, &compiler, source, &files);
        let Mended { products, complaints } = link::compile(job, step, source)?;
        first_complaints = first_complaints.or(complaints);
        match products {
            Ok(products) => objects.extend(products),
            Err(error) => failures
                .push(ReportEntry::failure(&source.name, &format!("{DOES_NOT_COMPILE}: {error}"))),
        }
    }
    let roots = Vec::from_iter(&sources);
    objects.extend(link::submission_objects(job, &scan::closure(&roots, &files))?);
    objects.extend(link::runtime(job, &setup.compiler)?);
    objects.extend(setup.objects(job, suite.framework)?);
    let arguments = if suite.runs_disabled { "disabled" } else { "" };
    let mut harnessed = link::link(job, &setup.compiler, objects, arguments, &files)?;
    harnessed.failures.splice(..0, failures);
    harnessed.complaints = first_complaints.or(harnessed.complaints);
    Ok(harnessed)
}

/// The framework is compiled once, with the harness. `None` for a file that held nothing else.
fn without_main(file: &File) -> Option<File> {
    static SWITCH: LazyLock<Regex> = LazyLock::new(|| {
        let names = "CATCH_CONFIG_(?:MAIN|RUNNER)|DOCTEST_CONFIG_IMPLEMENT(?:_WITH_MAIN)?";
        Regex::new(&format!(r"(?m)#[ \t]*define[ \t]+(?:{names})\b[^\n]*"))
            .expect("a fixed pattern")
    });
    let bytes = SWITCH.replace_all(&crate::text::without_bom(&file.bytes), b"").into_owned();
    let code = scan::without_comments(&bytes);
    let mut lines = code.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii);
    let is_empty =
        lines.all(|line| line.is_empty() || line.starts_with(b"#")) && is_test_source(file);
    (!is_empty).then(|| File { name: file.name.clone(), bytes })
}

impl Setup {
    fn find(job: &Job, framework: Framework, files: &[File], tests: &[File]) -> Result<Self> {
        let mut compiler = link::compiler_of(job)?;
        if job.sources.language != framework.language() {
            // Tests in C++ for functions in C.
            let build =
                job.settings.languages.get(framework.language()).and_then(|it| it.build.as_ref());
            let words = build.and_then(|it| shlex::split(it)).unwrap_or_default();
            let mut cpp =
                Compiler::from_words(&words).context("there is no compiler for C++")?.plain();
            cpp.flags.extend(
                compiler
                    .flags
                    .into_iter()
                    .filter(|it| it.starts_with("-fsanitize") || it.starts_with("-D")),
            );
            compiler = Compiler { libraries: compiler.libraries, ..cpp };
        }
        let is_instructors = |file: &&File| job.own_files().all(|own| own != *file);
        let theirs = Vec::from_iter(files.iter().filter(is_instructors));
        let is_main_header = |file: &&&File| {
            is_framework_header(&file.name)
                && !file.name.contains("catch2/catch_")
                && base_name(&file.name) != "gmock.h"
        };
        let (header, mut own) = match theirs.iter().find(is_main_header) {
            Some(copy) => {
                // `gtest/gtest.h` includes its other parts by their paths, and its sources `src/…`.
                let root =
                    copy.name.strip_suffix("gtest/gtest.h").map(|it| it.trim_end_matches('/'));
                let roots =
                    root.into_iter().flat_map(|it| [format!("-I./{it}"), format!("-I./{it}/..")]);
                compiler.flags.extend(roots);
                let is_part = |file: &&File| {
                    is_framework_header(&file.name)
                        || file.name.contains("gtest")
                        || file.name.contains("gmock")
                        || FRAMEWORK_SOURCES.contains(&base_name(&file.name))
                };
                let parts = theirs
                    .iter()
                    .copied()
                    .filter(|it| is_part(it) && !tests.iter().any(|test| test.name == it.name));
                (format!("\"{}\"", copy.name), Vec::from_iter(parts.cloned()))
            }
            None => {
                let header = frameworks::system_header(job, &compiler.plain().words(), framework)?;
                (format!("<{}>", header.ok_or_else(|| frameworks::missing(framework))?), Vec::new())
            }
        };
        let is_built_here = own.iter().any(|it| !is_header(&it.name));
        let uses_mocks = tests.iter().flat_map(scan::includes).any(|it| it.ends_with("gmock.h"));
        compiler.libraries.extend(words(match framework {
            Framework::Googletest if is_built_here => "-pthread",
            Framework::Googletest if uses_mocks => "-lgmock -lgtest -pthread",
            Framework::Googletest => "-lgtest -pthread",
            _ if header.contains("catch_all") => "-lCatch2 -lm",
            _ => "-lm",
        }));
        // The tests may expect a copy of the header in some other place.
        let scanned = tests
            .iter()
            .chain(theirs.iter().copied().filter(|it| is_header(&it.name) && !own.contains(it)));
        let expected =
            Vec::from_iter(scanned.flat_map(scan::includes).filter(|it| is_framework_header(it)));
        for name in expected.iter().map(|it| it.trim_start_matches("../").trim_start_matches("./"))
        {
            let is_there = own.iter().any(|it| it.name == name)
                || header == format!("<{name}>")
                || name.contains("catch2/catch_")
                || framework == Framework::Googletest;
            if !is_there {
                own.push(File {
                    name: name.to_owned(),
                    bytes: format!("#include {header}\n").into_bytes(),
                });
            }
        }
        Ok(Self { compiler, header, files: own })
    }

    /// The framework's header comes before the student's, unless the source first configures it.
    fn step_for<'a>(
        &self,
        job: &'a Job,
        compiler: &Compiler,
        source: &File,
        files: &[File],
    ) -> Step<'a> {
        static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"#[ \t]*(?:define|include[ \t]*["<]([^">]+))"#).expect("a fixed pattern")
        });
        let code = scan::without_comments(&source.bytes);
        let includes = DIRECTIVE.captures_iter(&code).map_while(|found| found.get(1));
        if !includes
            .into_iter()
            .any(|name| is_framework_header(&String::from_utf8_lossy(name.as_bytes())))
        {
            return link::step_for(job, compiler, source, files);
        }
        let header = ours("framework.h", format!("#include {}\n", self.header));
        let mut first = compiler.clone();
        first.flags.extend(["-include".to_owned(), header.name.clone()]);
        let mut step =
            link::step_for(job, &first, source, &[files, std::slice::from_ref(&header)].concat());
        precompiled::speed_up(job, &mut step, compiler, &header, &self.files);
        step
    }

    /// The framework with our reporter, which is the same for every submission.
    fn objects(&self, job: &Job, framework: Framework) -> Result<Vec<File>> {
        let reporter = match framework {
            Framework::Catch2 => template!("c", "catch2.cpp"),
            Framework::Doctest => template!("c", "doctest.cpp"),
            _ => template!("c", "googletest.cpp"),
        };
        let mut objects = Vec::new();
        let sources =
            self.files.iter().filter(|it| FRAMEWORK_SOURCES.contains(&base_name(&it.name)));
        for source in sources.chain([&reporter]) {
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
