//! The harnesses for Java.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::call_text::CallText;
use super::declarations::Stub;
use super::errors::{self, DOES_NOT_COMPILE, Mended};
use super::frameworks::{self, JUNIT_4, JUNIT_5};
use super::{FOLDER, Harnessed, Job, names, ours, template, words};
use crate::build::{Built, Command, jars, program};
use crate::file_kinds::{base_name, stem};
use crate::model::{File, Framework, ReportEntry, Suite, TestFolder};
use crate::{scan, text};

const STUB: Stub =
    Stub { before: "if (true) throw casegrade.Report.uncompiled(", after: "); throw null;" };
const CALLS: &str = "CasegradeCalls";
/// Libraries that suites often use, each with a package of it and its jars on Debian.
const EXTRAS: [(&str, &str); 4] = [
    ("org.assertj", "assertj-core byte-buddy"),
    ("org.hamcrest", "hamcrest"),
    ("org.mockito", "mockito-core byte-buddy byte-buddy-agent objenesis"),
    ("org.junit.jupiter.params", "univocity-parsers"),
];

pub fn for_calls(job: &Job, calls: &[Vec<u8>]) -> Result<Harnessed> {
    let harness = [
        template!("java", "Report.java"),
        template!("java", "Values.java"),
        template!("java", "Call.java"),
    ];
    let mut classes = job.compile_shared(javac(job, &[], &harness), harness.into())?;
    classes.extend(job.sources.products.iter().cloned());
    let package = job
        .sources
        .own
        .first()
        .and_then(|it| job.file(it))
        .map(scan::java_package)
        .unwrap_or_default();
    let supplied = Vec::from_iter(uncompiled(job, &job.sources.files));
    let libraries =
        Vec::from_iter(jars::files(job.settings, Some(job.language)).into_iter().cloned());
    let step = |source: File| {
        let sources = [supplied.clone(), vec![source]].concat();
        job.step(javac(job, &[], &sources), [&sources[..], &classes, &libraries].concat())
    };
    let calls = Vec::from_iter(calls.iter().map(|call| CallText::of(call)));
    let (source, lines) = source_of_calls(job, &package, &calls, &[]);
    let name = source.name.clone();
    // Only the compiler knows which calls have no value.
    let errors = errors::read(&job.compile(&step(source))?.messages);
    let voids =
        errors.iter().filter(|it| it.file == name && scan::mentions(it.message.as_bytes(), "void"));
    let voids =
        Vec::from_iter(voids.filter_map(|it| lines.iter().rposition(|line| *line <= it.line)));
    let source = source_of_calls(job, &package, &calls, &voids).0;
    let Mended { products, complaints } =
        errors::compile_what_can_be(job, step(source.clone()), &[name], &STUB)?;
    let Ok(products) = products else {
        bail!("the calls cannot be compiled with this code:\n{}", complaints.unwrap_or_default());
    };
    let files = [&job.sources.files[..], &classes, &products].concat();
    let arguments = vec!["casegrade.Call".to_owned(), format!("{package}{CALLS}")];
    let mut built = start(job, &[], arguments, &files)?;
    job.builder.use_quick_java(&mut built.program, job.sources.files.iter().chain([&source]));
    Ok(Harnessed { built: Some(built), ..Harnessed::default() })
}

/// Also gives the line on which each call starts.
fn source_of_calls(
    job: &Job,
    package: &str,
    calls: &[CallText],
    voids: &[usize],
) -> (File, Vec<usize>) {
    let mut source =
        package.strip_suffix('.').map_or(String::new(), |it| format!("package {it};\n"));
    source += "import java.util.*;\n";
    source.extend(calls.iter().map(|call| call.imports.as_str()));
    source += &format!("public class {CALLS} {{\n");
    let mut lines = Vec::new();
    for (number, CallText { statements, expression, .. }) in calls.iter().enumerate() {
        let last = match voids.contains(&number) {
            true => format!("{expression};\nreturn void.class;"),
            false => format!("return {expression};"),
        };
        lines.push(source.lines().count() + 1);
        let body = with_classes_named(job, &format!("{statements}\n{last}"));
        source += &format!("public static Object call{number}() throws Throwable {{\n{body}\n}}\n");
    }
    (ours(&format!("{CALLS}.java"), source + "}\n"), lines)
}

/// A call may name a static method without its class, whatever the student has called that.
fn with_classes_named(job: &Job, body: &str) -> String {
    static BARE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\bnew\s+|\.\s*)?\b([a-z_]\w*)\s*\(").expect("a fixed pattern")
    });
    let mut named = body.to_owned();
    let code = scan::code_only(body);
    let bare = BARE.captures_iter(&code).filter(|found| found.get(1).is_none());
    for method in Vec::from_iter(bare.filter_map(|found| found.get(2))).into_iter().rev() {
        let Ok(head) = Regex::new(&format!(r"\bstatic\b[^=;(){{}}]*\s{}\s*\(", method.as_str()))
        else {
            continue;
        };
        let owner = job.sources.own.iter().filter_map(|name| job.file(name)).find_map(|file| {
            let code = scan::code_only(&text::decode(&file.bytes));
            let at = head.find(&code)?.start();
            scan::java_classes(&code).into_iter().rfind(|(start, _)| *start < at)
        });
        if let Some((_, class)) = owner {
            named.insert_str(method.start(), &format!("{class}."));
        }
    }
    named
}

pub fn for_tests(job: &Job, suite: &Suite, folder: &TestFolder) -> Result<Harnessed> {
    let files = job.files_with(folder);
    let is_helper = |file: &&File| !scan::is_test_source(file) && files.contains(file);
    let theirs = folder.own.iter().chain(folder.borrowed.iter().filter(is_helper));
    let mut sources = Vec::from_iter(theirs.filter(|file| file.extension() == "java").cloned());
    let tests = Vec::from_iter(sources.iter().filter(|it| folder.own.contains(it)).cloned());
    sources.extend(
        uncompiled(job, &files)
            .filter(|it| !folder.own.contains(it) && !folder.borrowed.contains(it)),
    );

    sources.iter_mut().for_each(prefer_the_framework);
    if suite.runs_disabled {
        sources.iter_mut().for_each(remove_ignores);
    }
    let uses = |package: &str| sources.iter().any(|file| scan::mentions(&file.bytes, package));
    let own_jars = Vec::from_iter(files.iter().filter(|it| it.extension() == "jar").cloned());
    let (runner, class, system) = match uses("org.junit.jupiter") {
        true => (template!("java", "Junit5.java"), "casegrade.Junit5", JUNIT_5),
        false => (template!("java", "Junit4.java"), "casegrade.Junit4", JUNIT_4),
    };
    let mut jars = names(&own_jars);
    if !own_jars.iter().any(|jar| base_name(&jar.name).starts_with("junit")) {
        jars.extend(frameworks::jars(system).ok_or_else(|| frameworks::missing(Framework::Junit))?);
        let is_mixed = system == JUNIT_5 && uses("org.junit.Test");
        jars.extend(
            frameworks::jars("junit4 hamcrest junit-vintage-engine")
                .into_iter()
                .flatten()
                .filter(|_| is_mixed),
        );
    }
    jars.extend(
        EXTRAS.iter().filter(|it| uses(it.0)).filter_map(|it| frameworks::jars(it.1)).flatten(),
    );

    let harness = [template!("java", "Report.java"), runner];
    let mut classes =
        job.compile_shared(javac(job, &jars, &harness), [&harness, &own_jars[..]].concat())?;
    classes.extend(job.sources.products.iter().cloned());
    let step = job.step(javac(job, &jars, &sources), [&sources[..], &classes, &own_jars].concat());
    let cuttable = Vec::from_iter(sources.iter().map(|file| file.name.clone()));
    let Mended { products, complaints } = errors::compile_what_can_be(job, step, &cuttable, &STUB)?;
    let products = match products {
        Ok(products) => products,
        Err(error) => {
            let failures = vec![ReportEntry::failure("", &format!("{DOES_NOT_COMPILE}: {error}"))];
            return Ok(Harnessed { built: None, failures, complaints });
        }
    };

    // Build tools switch assertions on for tests.
    let mut arguments = words("-ea");
    arguments.extend(
        suite.runs_disabled.then(|| {
            "-Djunit.jupiter.conditions.deactivate=org.junit.*DisabledCondition".to_owned()
        }),
    );
    arguments.push(class.to_owned());
    for file in &tests {
        let declared = scan::java_classes(&scan::code_only(&text::decode(&file.bytes)));
        for class in declared.iter().map(|(_, name)| scan::java_package(file) + name) {
            let path = format!("{FOLDER}/{}.class", class.replace('.', "/"));
            arguments.extend(
                products.iter().any(|it| it.name == path).then(|| format!("{class}={}", file.name)),
            );
        }
    }
    let is_needed =
        |file: &&File| file.extension() != "java" || job.own_files().any(|own| own == *file);
    let files =
        Vec::from_iter(files.iter().filter(is_needed).chain(&classes).chain(&products).cloned());
    Ok(Harnessed {
        built: Some(start(job, &jars, arguments, &files)?),
        failures: Vec::new(),
        complaints,
    })
}

/// Under `import org.junit.*`, a student's own class `Test` or `Assert` would win. An import by name beats that.
fn prefer_the_framework(source: &mut File) {
    let mut code = text::decode(&source.bytes);
    for (package, class) in [("org.junit", "Assert"), ("org.junit.jupiter.api", "Assertions")] {
        let all = format!("import {package}.*;");
        let names = ["Test", class].into_iter().filter(|it| !code.contains(&format!(".{it};")));
        let by_name = String::from_iter(names.map(|it| format!(" import {package}.{it};")));
        code = code.replacen(&all, &format!("{all}{by_name}"), 1);
    }
    source.bytes = code.into_bytes();
}

/// JUnit 4 has no switch that runs a test marked `@Ignore`. Each line keeps its number.
fn remove_ignores(source: &mut File) {
    static IGNORE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"@(?:org\.junit\.)?Ignore\b(?:\s*\([^()]*\))?").expect("a fixed pattern")
    });
    let written = text::decode(&source.bytes);
    let code = scan::code_only(&written);
    source.bytes = written.into_bytes();
    for found in IGNORE.find_iter(&code) {
        source.bytes[found.range()].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
    }
}

/// The supplied sources among `files` that the student's own did not need.
fn uncompiled<'a>(job: &'a Job, files: &'a [File]) -> impl Iterator<Item = File> {
    let is_compiled =
        |file: &File| job.sources.products.iter().any(|it| stem(&it.name) == stem(&file.name));
    let is_left = move |file: &&File| {
        file.extension() == "java"
            && job.sources.supplied.contains(&file.name)
            && !is_compiled(file)
    };
    files.iter().filter(is_left).cloned()
}

/// The student's classes come last, so that none stands in for the framework's or the suite's.
fn class_path(jars: &[String]) -> Vec<String> {
    let places = [jars, &[FOLDER.to_owned(), ".".to_owned()]].concat();
    vec!["-cp".to_owned(), places.join(jars::SEPARATOR)]
}

fn javac(job: &Job, jars: &[String], sources: &[File]) -> Vec<String> {
    let template = job.language.build.as_deref().unwrap_or("javac");
    let command = Command::expand(template, &[("{sources}", Vec::new())], &[]);
    let options = words(&format!("-d {FOLDER} -proc:none -nowarn -Xmaxerrs 500"));
    [without_option(command.words(), "-d"), options, class_path(jars), names(sources)].concat()
}

fn start(job: &Job, jars: &[String], arguments: Vec<String>, files: &[File]) -> Result<Built> {
    let mut placeholders = program::sizes(job.limits).to_vec();
    placeholders.push(("{class}", Vec::new()));
    let java = Command::expand(&job.language.run, &placeholders, &[]);
    job.install(
        [without_option(java.words(), "-cp"), class_path(jars), arguments].concat(),
        files,
        None,
    )
}

/// Without its value too.
fn without_option(words: &[String], option: &str) -> Vec<String> {
    let mut words = words.to_vec();
    if let Some(at) = words.iter().position(|word| word == option) {
        words.drain(at..words.len().min(at + 2));
    }
    words
}
