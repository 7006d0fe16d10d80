//! Reads a problem in casegrade's own layout, with or without a `problem.toml`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use toml::Spanned;

use super::config::{BuildConfig, CheckerConfig, Config, Hunting, LimitsConfig};
use super::source::Source;
use super::{PROBLEM_FILE, cases, groups, kit, languages, libraries, manual, rubric, rules, suite};
use crate::digest::Digest;
use crate::model::{
    Case, Checker, File, Framework, Layout, Limits, Problem, Protocol, Reference, RunKind,
    SmallestFailure, Solver, Test, is_secret, is_withheld,
};
use crate::{disk, scan, text};

pub fn read(problem: &mut Problem, digest: &mut Digest) -> Result<()> {
    let folder = problem.folder.clone();
    let source = match problem.layout {
        Layout::Native => Source::read(&folder.join(PROBLEM_FILE))?,
        _ => Source::default(),
    };
    digest.add(&source.text);
    let config: Config = source.parse()?;
    let existing = |name: &Spanned<String>| existing(&source, &folder, name);

    problem.reference =
        config.reference.as_ref().map(|name| reference(&source, &folder, name)).transpose()?;
    problem.model = config.model.as_ref().map(existing).transpose()?;
    problem.generator = config.generator.as_ref().map(existing).transpose()?;
    problem.input_validator = config.input_validator.as_ref().map(existing).transpose()?;
    problem.checker =
        config.checker.as_ref().map(|config| checker(&source, &folder, config)).transpose()?;
    let framework = config.tests.as_ref().map(|tests| tests.get_ref().framework);
    problem.limits = limits(&config.limits, framework);
    problem.stop_after_timeouts = config.limits.stop_after_timeouts.map(usize::from);
    problem.smallest_failure = match config.feedback.smallest_failure {
        None | Some(Hunting::Always(false)) => SmallestFailure::Off,
        Some(Hunting::Always(true)) => SmallestFailure::Always,
        Some(Hunting::Only(_)) => SmallestFailure::IfFailing,
    };
    super::example::set_aside_stale_generator(problem);
    problem.diagnosis = config.feedback.diagnosis;
    problem.shows_fix = config.feedback.show_fix;
    problem.fix_deduction = config.feedback.fix_deduction.as_ref().map(|it| it.0.clone());
    languages::extend(&mut problem.build.languages, config.languages.clone(), &source.path)?;
    read_build(problem, &config.build, &source)?;
    libraries::read(problem, &config.build, &source)?;
    rubric::read_checks(problem, &config, &source)?;
    rubric::read_dialogue(problem, &config, &source)?;
    rules::read(problem, &config.rules, &source)?;

    if let Some(tests) = &config.tests {
        suite::read(problem, tests.get_ref())?;
    }
    cases::read(problem, &folder)?;
    for case in &mut problem.cases {
        case.disclosure =
            config.feedback.secret.filter(|_| is_secret(&case.name)).unwrap_or(case.disclosure);
        case.checker_args =
            config.checker.iter().flat_map(|checker| checker.args.clone()).collect();
    }
    problem.build.harness.serves_all_cases =
        problem.cases.iter().all(|it| it.input.kind != RunKind::Program);
    rubric::add_harness_checks(problem, &config, &source)?;
    problem.rubric = manual::rubric(&config, &source)?;
    rubric::read_parts(problem, &config, &source)?;
    if config.tests.is_none() {
        return settle_cases(problem, &config, &source);
    }
    suite::listed(problem)?.map_or(Ok(()), |tests| add_tests(problem, tests))
}

/// Completes a problem that has a suite. Each test comes with the name of its folder.
pub fn add_tests(problem: &mut Problem, tests: Vec<(String, Test)>) -> Result<()> {
    let source = Source::read(&problem.folder.join(PROBLEM_FILE))?;
    let config: Config = source.parse()?;
    let cases = suite::cases(problem, tests, config.feedback.secret)?;
    problem.cases.extend(cases);
    problem.cases.sort_by(|left, right| text::natural_order(&left.name, &right.name));
    problem.build.harness.suite.iter_mut().for_each(|suite| suite.is_listed = true);
    settle_cases(problem, &config, &source)
}

/// What can be done only once all the cases are known.
fn settle_cases(problem: &mut Problem, config: &Config, source: &Source) -> Result<()> {
    problem.is_kit = kit::is_kit(problem, &source.text);
    for patterns in config.parts.iter().filter_map(|part| part.get_ref().cases.as_ref()) {
        groups::selector(problem, patterns, source)?;
    }
    groups::apply(problem, &config.groups, source)?;
    let calls = problem.cases.iter().filter(|case| case.input.kind == RunKind::Call);
    let (withheld, shown): (Vec<_>, Vec<_>) =
        calls.partition(|it| is_withheld(&it.name, it.disclosure));
    let texts = |cases: Vec<&Case>| Vec::from_iter(cases.iter().map(|it| it.input.stdin.clone()));
    (problem.build.harness.shown_calls, problem.build.harness.withheld_calls) =
        (texts(shown), texts(withheld));
    if problem.build.harness.has_calls() {
        let called = problem.build.harness.calls().flat_map(|call| scan::bare_calls(call));
        let (mut called, own) = (BTreeSet::from_iter(called), suite::files_of_reference(problem));
        called.retain(|name| {
            own.iter().any(|file| file.extension() != "java" && scan::defines(file, name))
        });
        problem.build.harness.called_functions = called.into_iter().collect();
    }
    Ok(())
}

fn existing(source: &Source, folder: &Path, name: &Spanned<String>) -> Result<PathBuf> {
    let path = folder.join(name.get_ref());
    match path.exists() {
        true => Ok(path),
        false => Err(source.mistake(name.span(), format!("there is no {}", path.display()))),
    }
}

fn reference(source: &Source, folder: &Path, name: &Spanned<String>) -> Result<Reference> {
    let Some(builtin) = name.get_ref().strip_prefix("builtin:") else {
        return existing(source, folder, name).map(Reference::Source);
    };
    let solver = Solver::ALL.into_iter().find(|solver| solver.name() == builtin);
    solver.map(Reference::Builtin).ok_or_else(|| {
        let known = Solver::ALL.map(Solver::name).join(", ");
        source.mistake(
            name.span(),
            format!("there is no built-in solver `{builtin}`; there are: {known}"),
        )
    })
}

fn checker(source: &Source, folder: &Path, config: &CheckerConfig) -> Result<Checker> {
    if config.interactive && config.protocol == Protocol::Testlib {
        let message = "testlib interactors are not supported; use the `kattis` protocol";
        return Err(source.mistake(config.source.span(), message));
    }
    let path = existing(source, folder, &config.source)?;
    Ok(Checker { source: path, protocol: config.protocol, interactive: config.interactive })
}

fn limits(config: &LimitsConfig, framework: Option<Framework>) -> Limits {
    // A framework takes time to start.
    let seconds = framework.map(|it| if it == Framework::Junit { 10 } else { 5 });
    let default = Limits::default();
    let default = seconds.map_or(default, |it| default.with_cpu(Duration::from_secs(it)));
    let cpu = config.cpu.map_or(default.cpu, |time| time.0);
    Limits {
        cpu,
        wall: config.wall.map_or(Limits::wall_for(cpu), |time| time.0),
        memory: config.memory.map_or(default.memory, |size| size.0),
        output: config.output.map_or(default.output, |size| size.0),
        disk: config.disk.map_or(default.disk, |size| size.0),
        processes: config.processes.map_or(default.processes, |count| count.get().into()),
        stack: config.stack.map_or(default.stack, |size| size.0),
    }
}

fn read_build(problem: &mut Problem, config: &BuildConfig, source: &Source) -> Result<()> {
    let build = &mut problem.build;
    let include = problem.folder.join("include");
    if problem.layout == Layout::Native && include.is_dir() {
        build.include = disk::read_tree(&include)?;
    }
    let mut words = Vec::new();
    for command in config.command.iter().chain(&config.run) {
        languages::check_placeholders(command.get_ref())
            .map_err(|message| source.mistake(command.span(), message))?;
        let split = shlex::split(command.get_ref()).filter(|words| !words.is_empty());
        words.extend(split.ok_or_else(|| {
            source.mistake(command.span(), "the command is empty, or a quote is not closed")
        })?);
    }
    build.command = config.command.clone().map(Spanned::into_inner);
    build.run = config.run.clone().map(Spanned::into_inner);
    build.files = config.files.clone().unwrap_or_else(|| {
        let mut named: Vec<String> = Vec::new();
        for word in &words {
            let file = File { name: word.trim_start_matches("./").to_owned(), bytes: Vec::new() };
            let is_source = build
                .languages
                .values()
                .any(|language| language.extensions.contains(&file.extension()));
            let is_supplied = build.include.iter().any(|supplied| supplied.name == file.name);
            let is_plain =
                !word.contains(['*', '?', '{', ' ', '=']) && !word.starts_with(['-', '/']);
            if is_source && is_plain && !is_supplied && !named.contains(&file.name) {
                named.push(file.name);
            }
        }
        named
    });
    for path in &config.readable {
        build.readable.push(dunce::canonicalize(existing(source, &problem.folder, path)?)?);
    }
    build.limits = config.cpu.map_or(build.limits, |time| build.limits.with_cpu(time.0));
    build.limits.memory = config.memory.map_or(build.limits.memory, |size| size.0);
    Ok(())
}
