//! The harnesses for Python.

use anyhow::Result;

use super::{FOLDER, Harnessed, Job, frameworks, names, template, words};
use crate::build::command;
use crate::build::fork_point::first_imports;
use crate::model::{File, ForkPoint, Framework, QuickStart, Suite, TestFolder};
use crate::scan;

/// These modules do nothing as they load, so a warm interpreter may hold them.
const INERT: [&str; 4] =
    ["casegrade_call", "casegrade_report", "casegrade_student", "casegrade_values"];

pub fn for_calls(job: &Job) -> Result<Harnessed> {
    let modules = [
        template!("python", "casegrade_values.py"),
        template!("python", "casegrade_call.py"),
        template!("python", "casegrade_start.py"),
    ];
    let supplied = job.sources.supplied.iter().filter(|name| name.ends_with(".py"));
    let arguments = job.sources.own.iter().chain(supplied).map(|name| command::argument(name));
    let mut harnessed = start(job, &modules, arguments.collect(), &job.sources.files)?;
    // Every call loads the main file.
    let main = job.sources.own.first().and_then(|name| job.file(name));
    import_ahead(&mut harnessed, main);
    Ok(harnessed)
}

pub fn for_tests(job: &Job, suite: &Suite, folder: &TestFolder) -> Result<Harnessed> {
    let files = job.files_with(folder);
    let is_pytest = suite.framework == Framework::Pytest;
    let has_pytest = folder.borrowed.iter().any(|file| file.name.starts_with("lib/pytest/"));
    // Some suites for unittest use pytest's marks.
    let imports_pytest = |file: &File| scan::python_imports(file).contains(&"pytest.py".to_owned());
    let library = match !has_pytest && (is_pytest || folder.own.iter().any(imports_pytest)) {
        true => Some(
            frameworks::pytest_folder(job).ok_or_else(|| frameworks::missing(Framework::Pytest))?,
        ),
        false => None,
    };
    let modules = [
        template!("python", "casegrade_gradescope.py"),
        template!("python", "casegrade_suite.py"),
        match is_pytest {
            true => template!("python", "casegrade_pytest.py"),
            false => template!("python", "casegrade_unittest.py"),
        },
    ];
    let mut arguments = vec![library.iter().map(|it| it.to_string_lossy()).collect()];
    let tests = folder.own.iter().filter(|file| scan::is_test_source(file));
    arguments.extend(tests.map(|file| file.name.clone()).chain(["--".to_owned()]));
    let own = job.own_files().filter(|file| file.extension() == "py" && files.contains(file));
    arguments.extend(own.map(|file| file.name.clone()));
    let mut harnessed = start(job, &modules, arguments, &files)?;
    harnessed.built.iter_mut().for_each(|built| built.program.readable.extend(library.clone()));
    Ok(harnessed)
}

pub fn interpreter(job: &Job) -> String {
    let run = job.settings.run.as_ref().unwrap_or(&job.language.run);
    command::tools_of(run).into_iter().next().unwrap_or_default()
}

/// The last of `modules` is the one that starts. They are compiled once, and not at each start.
fn start(job: &Job, modules: &[File], arguments: Vec<String>, files: &[File]) -> Result<Harnessed> {
    let shared =
        [template!("python", "casegrade_report.py"), template!("python", "casegrade_student.py")];
    let sources = [&shared, modules].concat();
    let main = format!("{}c", names(modules).pop().unwrap_or_default());
    let compile = [vec![interpreter(job)], words(&format!("-B -m compileall -b -q {FOLDER}"))];
    let compiled = job.compile_shared(compile.concat(), sources.clone())?;
    let command = [vec![interpreter(job), "-B".to_owned(), main], arguments].concat();
    let built = job.install(command, &[files, &compiled].concat(), None)?;
    let mut harnessed = Harnessed { built: Some(built), ..Harnessed::default() };
    import_ahead(&mut harnessed, &sources);
    if let Some(point) = fork_point(&mut harnessed) {
        let is_inert = |file: &&File| INERT.iter().any(|name| file.name.contains(name));
        point.own_modules = compiled.iter().filter(is_inert).map(|it| it.name.clone()).collect();
    }
    Ok(harnessed)
}

fn import_ahead<'a>(harnessed: &mut Harnessed, sources: impl IntoIterator<Item = &'a File>) {
    if let Some(point) = fork_point(harnessed) {
        point.imports.extend(sources.into_iter().flat_map(|it| first_imports(&it.bytes)));
    }
}

fn fork_point(harnessed: &mut Harnessed) -> Option<&mut ForkPoint> {
    match harnessed.built.as_mut()?.program.quick_start.as_deref_mut() {
        Some(QuickStart::Fork(point)) => Some(point),
        _ => None,
    }
}
