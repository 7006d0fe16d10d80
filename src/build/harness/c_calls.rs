//! The harness for calls in C and C++.

use anyhow::{Result, bail};

use super::call_text::CallText;
use super::errors::Mended;
use super::{Harnessed, Job, link, ours, template};
use crate::file_kinds::{is_header, stem};
use crate::model::{File, ReportEntry};
use crate::scan;

/// What a C++ call may use with no `std::` and no `#include`: each header, then its names.
const STANDARD: [(&str, &str); 14] = [
    ("string", "string to_string"),
    ("vector", "vector"),
    ("array", "array"),
    ("list", "list"),
    ("deque", "deque"),
    ("map", "map multimap"),
    ("set", "set multiset"),
    ("unordered_map", "unordered_map"),
    ("unordered_set", "unordered_set"),
    ("utility", "pair make_pair"),
    ("tuple", "tuple make_tuple"),
    ("memory", "make_unique make_shared"),
    ("sstream", "stringstream istringstream ostringstream"),
    ("iostream", "cout endl"),
];

pub fn for_calls(job: &Job, calls: &[Vec<u8>], is_c: bool) -> Result<Harnessed> {
    let compiler = link::compiler_of(job)?;
    let included = included(job);
    let values = if is_c { template!("c", "values.h") } else { template!("c", "values.hpp") };
    let source = ours(
        if is_c { "calls.c" } else { "calls.cpp" },
        source_of_calls(job, calls, &values, &included, is_c),
    );
    let files = [&job.sources.files[..], &[values]].concat();
    let Mended { products, complaints } =
        link::compile(job, link::step_for(job, &compiler, &source, &files), &source)?;
    let mut objects = match products {
        Ok(objects) => objects,
        // A header that no source includes is first compiled here.
        Err(error)
            if job.own_files().any(|it| is_header(&it.name) && error.starts_with(&it.name)) =>
        {
            let failure = ReportEntry::failure("", &format!("your code does not compile: {error}"));
            return Ok(Harnessed { failures: vec![failure], ..Harnessed::default() });
        }
        Err(_) => bail!(
            "the calls cannot be compiled with this code:\n{}",
            complaints.unwrap_or_default()
        ),
    };
    objects.extend(link::runtime(job, &compiler)?);
    let included = scan::closure(&included, &job.sources.files);
    link::link(job, &compiler, (objects, &included), "", &job.sources.files)
}

/// What the calls see: a source itself, unless it is one of several and has a header.
fn included<'a>(job: &'a Job) -> Vec<&'a File> {
    let (files, own) = (&job.sources.files, &job.sources.own);
    let headers = || files.iter().filter(|file| is_header(&file.name));
    let has_header = |name: &str| own.len() > 1 && headers().any(|it| stem(&it.name) == stem(name));
    let mut roots = Vec::from_iter(
        own.iter().filter(|name| !has_header(name)).filter_map(|name| job.file(name)),
    );
    // A header that nothing includes may be a draft, unless there are only headers.
    let sources = Vec::from_iter(own.iter().filter_map(|name| job.file(name)));
    let in_use = scan::closure(&sources, files);
    let is_wanted = |it: &&File| {
        own.is_empty() || in_use.contains(it) || job.sources.supplied.contains(&it.name)
    };
    let mut wanted = Vec::from_iter(headers().filter(is_wanted));
    // Those that include the most come first, since a header may have no guard.
    wanted.sort_by_key(|header| std::cmp::Reverse(scan::closure(&[header], files).len()));
    for header in wanted {
        if !scan::closure(&roots, files).contains(&header) {
            roots.push(header);
        }
    }
    roots
}

fn source_of_calls(
    job: &Job,
    calls: &[Vec<u8>],
    values: &File,
    included: &[&File],
    is_c: bool,
) -> String {
    let is_declared = |name: &str| {
        let declares = |file: &File| {
            ["class", "struct"]
                .iter()
                .any(|it| scan::mentions(&file.bytes, &format!("{it} {name}")))
        };
        job.own_files().any(declares)
    };
    let mut source = format!("#include \"{}\"\n", values.name);
    let (mut usings, mut rest) = (String::new(), String::new());
    for (header, names) in STANDARD.iter().filter(|_| !is_c) {
        for name in names
            .split(' ')
            .filter(|name| calls.iter().any(|it| scan::mentions(it, name)) && !is_declared(name))
        {
            source += &format!("#include <{header}>\n");
            usings += &format!("using std::{name}; ");
        }
    }
    source.extend(included.iter().map(|file| format!("#include \"{}\"\n", file.name)));
    if is_c
        && !job
            .own_files()
            .any(|it| scan::mentions(&it.bytes, "bool") || scan::mentions(&it.bytes, "true"))
    {
        source += "#include <stdbool.h>\n";
    }
    // Some programs for contests redefine it.
    source += "#undef int\n";
    let (linkage, mut table) = (if is_c { "" } else { "extern \"C\" " }, String::new());
    for (number, call) in calls.iter().enumerate() {
        let CallText { imports, statements, expression } = CallText::of(call);
        source += &imports;
        rest += &format!(
            "static void casegrade_call_{number}(void) {{ {usings}{{\n{statements}\nCASEGRADE_GIVE(({expression}));\n}} }}\n"
        );
        table += &format!("casegrade_call_{number}, ");
    }
    format!(
        "{source}{rest}static void (*const casegrade_calls[])(void) = {{{table}}};\n\
         {linkage}int __wrap_main(int casegrade_count, char **casegrade_arguments) {{\n\
         return casegrade_make(casegrade_calls[casegrade_number(casegrade_arguments[casegrade_count - 1])]);\n}}\n"
    )
}
