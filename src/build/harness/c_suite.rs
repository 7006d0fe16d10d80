//! The harness for the C++ frameworks: doctest, Catch2 and GoogleTest.

use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use super::c_framework::{Setup, is_framework_source};
use super::compiler::Compiler;
use super::errors::{DOES_NOT_COMPILE, Mended};
use super::{Harnessed, Job, link, ours, precompiled};
use crate::build::compile::Step;
use crate::file_kinds::is_c_or_cpp_source;
use crate::model::{File, ReportEntry, Suite, TestFolder};
use crate::scan::{self, is_framework_header, is_test_source};

pub fn for_tests(job: &Job, suite: &Suite, folder: &TestFolder) -> Result<Harnessed> {
    let mut files = job.files_with(folder);
    let is_helper = |file: &&File| {
        !is_test_source(file) && !file.name.starts_with("lib/") && files.contains(file)
    };
    let sources = folder.own.iter().chain(folder.borrowed.iter().filter(is_helper));
    let is_source = |file: &&File| is_c_or_cpp_source(&file.name) && !is_framework_source(file);
    let sources = Vec::from_iter(sources.filter(is_source).filter_map(without_main));
    let setup = Setup::find(job, suite.framework, &files, &sources)?;
    files = super::overlaid(files.into_iter().chain(setup.files.iter().cloned()));

    let (mut objects, mut failures, mut first_complaints) = (Vec::new(), Vec::new(), None);
    let mut compiler = setup.compiler.clone();
    compiler.flags.push("-Dmain=casegrade_main_of_tests".to_owned());
    for source in &sources {
        let step = step_for(job, &setup, &compiler, source, &files);
        let Mended { products, complaints } = link::compile(job, step, source)?;
        first_complaints = first_complaints.or(complaints);
        match products {
            Ok(products) => objects.extend(products),
            Err(error) => failures
                .push(ReportEntry::failure(&source.name, &format!("{DOES_NOT_COMPILE}: {error}"))),
        }
    }
    let roots = Vec::from_iter(&sources);
    let included = scan::closure(&roots, &files);
    objects.extend(link::runtime(job, &setup.compiler)?);
    objects.extend(setup.objects(job)?);
    let arguments = if suite.runs_disabled { "disabled" } else { "" };
    let mut harnessed = link::link(job, &setup.compiler, (objects, &included), arguments, &files)?;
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

/// The framework's header comes before the student's, unless the source first configures it.
fn step_for<'a>(
    job: &'a Job,
    setup: &Setup,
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
    let header = ours("framework.h", format!("#include {}\n", setup.header));
    let mut first = compiler.clone();
    first.flags.extend(["-include".to_owned(), header.name.clone()]);
    let mut step =
        link::step_for(job, &first, source, &[files, std::slice::from_ref(&header)].concat());
    precompiled::speed_up(job, &mut step, compiler, &header, &setup.files);
    step
}
