//! What the harnesses for C and C++ share: compiling a source, and linking with what is missing.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;

use super::compiler::Compiler;
use super::declarations::Stub;
use super::errors::{self, Mended};
use super::{FOLDER, Harnessed, Job, names, ours, products, template, words};
use crate::build::command;
use crate::build::compile::Step;
use crate::file_kinds::{is_c_or_cpp, is_c_or_cpp_source, is_header, stem};
use crate::model::{File, ReportEntry};
use crate::scan;

const STUB: Stub = Stub { before: "casegrade_fail(", after: ");" };
pub const OBJECT: &str = "casegrade_harness/compiled.o";
const PROGRAM: &str = "casegrade_harness/run";
/// The harness starts in place of any `main`, which is left as it is.
const LINKING: &str = match cfg!(target_os = "macos") {
    true => "-Wl,-e,___wrap_main",
    false => "-Wl,--wrap=main,--no-demangle",
};

pub fn compiler_of(job: &Job) -> Result<Compiler> {
    Compiler::from_words(&job.sources.command)
        .context("the build command is not one call of a C or C++ compiler")
}

/// The instructor's code is not held to the course's warnings, and has no `main` that counts.
pub fn step_for<'a>(job: &'a Job, compiler: &Compiler, source: &File, files: &[File]) -> Step<'a> {
    let mut command = compiler.words();
    command.extend(words(&format!("-w -include {FOLDER}/report.h -iquote . -idirafter .")));
    // Each error is then told once, at the line that uses a macro.
    command.extend(words(match job.is_clang(compiler) {
        true => "-ferror-limit=0 -fno-caret-diagnostics",
        false => "-ftrack-macro-expansion=0 -fno-diagnostics-show-caret",
    }));
    let headers = || files.iter().filter(|file| is_header(&file.name));
    let folders = headers()
        .filter(|it| job.sources.files.contains(it))
        .filter_map(|it| it.name.rsplit_once('/'));
    for folder in BTreeSet::from_iter(folders.map(|(folder, _)| folder)) {
        command.extend(["-iquote".to_owned(), command::argument(folder)]);
    }
    command.extend(["-c", &command::argument(&source.name), "-o", OBJECT].map(str::to_owned));
    // With no more than it needs, the object is shared by all whose headers are the same.
    let needed = headers().chain(scan::closure(&[source], files)).cloned();
    job.step(command, super::overlaid(needed.chain([template!("c", "report.h")])))
}

pub fn compile(job: &Job, step: Step, source: &File) -> Result<Mended> {
    errors::compile_what_can_be(job, step, std::slice::from_ref(&source.name), &STUB)
}

pub fn runtime(job: &Job, compiler: &Compiler) -> Result<Vec<File>> {
    let command =
        [compiler.plain().words(), words(&format!("-w -c {FOLDER}/report.c -o {OBJECT}"))];
    job.compile_shared(
        command.concat(),
        vec![template!("c", "report.h"), template!("c", "report.c")],
    )
}

/// The objects of the submission's sources, the supplied ones too, but for those in `included`.
fn submission_objects(job: &Job, included: &[&File]) -> Result<Vec<File>> {
    let sources = job.sources;
    let is_apart = |file: &&File| {
        let is_part = sources.own.contains(&file.name) || sources.supplied.contains(&file.name);
        is_c_or_cpp_source(&file.name)
            && is_part
            && !file.bytes.is_empty()
            && included.iter().all(|it| it.name != file.name)
    };
    let mut objects = Vec::new();
    for source in sources.files.iter().filter(is_apart) {
        let is_own = sources.own.contains(&source.name);
        if !is_own
            && (scan::is_test_source(source)
                || !scan::with_main(&[source], job.language).is_empty())
        {
            continue;
        }
        let object = format!("{}.o", stem(&source.name));
        let is_unique = sources.own.iter().filter(|it| stem(it) == stem(&source.name)).count() == 1;
        match sources.products.iter().find(|it| it.name == object && is_own && is_unique) {
            Some(object) => objects.push(object.clone()),
            None => {
                let compiled =
                    job.compile(&step_for(job, &compiler_of(job)?, source, &sources.files))?;
                anyhow::ensure!(
                    compiled.products.is_some(),
                    "{} does not compile:\n{}",
                    source.name,
                    compiled.log
                );
                objects.extend(products(compiled));
            }
        }
    }
    Ok(objects)
}

/// Links `objects` with the submission's, but for the sources that are `included` in them.
pub fn link(
    job: &Job,
    compiler: &Compiler,
    (objects, included): (Vec<File>, &[&File]),
    arguments: &str,
    files: &[File],
) -> Result<Harnessed> {
    let attempt = |left_out: &[&File]| {
        let objects = [&objects[..], &submission_objects(job, left_out)?].concat();
        link_with_stubs(job, compiler, objects, arguments, files)
    };
    // The student's own `main` may include the very definitions that the tests include.
    let mains = scan::with_main(&Vec::from_iter(job.own_files()), job.language);
    match attempt(included)? {
        Harnessed { built: None, .. } if !mains.is_empty() => attempt(&[included, &mains].concat()),
        linked => Ok(linked),
    }
}

/// A function that is declared and never defined gets a body that says so.
fn link_with_stubs(
    job: &Job,
    compiler: &Compiler,
    objects: Vec<File>,
    arguments: &str,
    files: &[File],
) -> Result<Harnessed> {
    static UNDEFINED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"undefined reference to `([\w.$]+)'|undefined symbol: ([\w.$]+)|"([\w.$]+)", referenced from"#).expect("a fixed pattern")
    });
    let numbered =
        |(number, file): (usize, File)| ours(&format!("{number}.{}", file.extension()), file.bytes);
    let objects = Vec::from_iter(objects.into_iter().enumerate().map(numbered));
    let (mut missing, mut harnessed) = (BTreeSet::new(), Harnessed::default());
    loop {
        let inputs = Vec::from_iter(objects.iter().cloned().chain(stubs(&missing)));
        let output = words(&format!("-w {LINKING} -o {PROGRAM}"));
        let command =
            [compiler.words(), names(&inputs), output, compiler.libraries.clone()].concat();
        let compiled =
            job.compile(&job.step(command, [inputs, vec![template!("c", "report.h")]].concat()))?;
        if compiled.products.is_some() {
            let command = format!("./{PROGRAM} {arguments}");
            let data = Vec::from_iter(
                files.iter().filter(|it| !is_c_or_cpp(&it.name) && it.extension() != "a").cloned(),
            );
            harnessed.built =
                Some(job.install(words(command.trim_end()), &data, products(compiled).pop())?);
            return Ok(harnessed);
        }
        harnessed.complaints.get_or_insert(compiled.log.clone());
        let known = missing.len();
        let symbols = UNDEFINED.captures_iter(&compiled.messages);
        missing.extend(
            symbols.filter_map(|found| {
                Some(found.iter().skip(1).flatten().next()?.as_str().to_owned())
            }),
        );
        if missing.len() == known {
            let twice = compiled.messages.contains("multiple definition")
                || compiled.messages.contains("duplicate symbol");
            anyhow::ensure!(twice, "the tests cannot be linked:\n{}", compiled.log);
            let cause = "it does not link with your code, which defines something twice. Does a header define a function or a variable without `inline`?";
            harnessed.failures.push(ReportEntry::failure("", cause));
            return Ok(harnessed);
        }
    }
}

fn stubs(symbols: &BTreeSet<String>) -> Option<File> {
    let stub = |(number, symbol)| {
        let head = format!("void casegrade_stub_{number}(void)");
        format!("{head} __asm__(\"{symbol}\");\n{head} {{ casegrade_missing(\"{symbol}\"); }}\n")
    };
    let source = format!(
        "#include \"report.h\"\n{}",
        String::from_iter(symbols.iter().enumerate().map(stub))
    );
    (!symbols.is_empty()).then(|| ours("missing.c", source))
}
