//! `casegrade doctor`: which isolation, compilers and libraries this machine offers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use serde::Serialize;

use super::format::Format;
use super::{Common, console};
use crate::exec::{self, Ceiling, Guard};
use crate::load;
use crate::model::{BuildSettings, Isolation, Limits, Problem};
use crate::report::terminal::{FAINT, GOOD, NOTICE, Page, STRONG, paint};
use crate::text::printable;

/// Say which isolation, compilers and libraries this machine offers, and how to get the rest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade doctor
  casegrade doctor cases/lab                    also the packages and jars of these problems
  casegrade doctor --isolation no-namespaces    as on a machine without user namespaces
  casegrade doctor --format json")]
pub struct Args {
    /// A problem's folder, or any folder above some [default: cases, if that holds any]
    cases: Option<PathBuf>,
}

#[derive(Serialize)]
struct Checkup {
    format: u32,
    isolation: Isolation,
    mechanisms: String,
    guards: Vec<Guard>,
    /// The limits that casegrade was started under.
    ulimits: &'static [Ceiling],
    languages: Vec<Tool>,
    frameworks: Vec<Tool>,
    /// Those that the problems declare.
    libraries: Vec<Tool>,
}

#[derive(Serialize)]
struct Tool {
    name: String,
    available: bool,
    /// Its tools' versions, or what is missing and how to get it.
    detail: String,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let problems = match &args.cases {
        Some(folder) => with_libraries(folder)?,
        // The machine can be checked anywhere, whatever lies in a folder of this name.
        None => with_libraries(Path::new("cases")).unwrap_or_default(),
    };
    let builder = common.builder(&problems, &[])?;
    let mut libraries =
        Vec::from_iter(problems.iter().flat_map(|it| builder.survey_libraries(&it.build)));
    let mut seen = HashSet::new();
    libraries.retain(|(name, found)| seen.insert((name.clone(), found.is_ok())));
    let settings = BuildSettings { languages: load::languages()?, ..BuildSettings::default() };
    let tool = |(name, found): (String, Result<String>)| Tool {
        name,
        available: found.is_ok(),
        detail: found.unwrap_or_else(|error| format!("{error:#}")),
    };
    let checkup = Checkup {
        format: 1,
        isolation: builder.sandbox.level(),
        mechanisms: builder.sandbox.mechanisms(),
        guards: builder.sandbox.guards(),
        ulimits: exec::ceilings(),
        languages: builder.survey(&settings.languages).into_iter().map(tool).collect(),
        frameworks: builder.survey_frameworks(&settings).into_iter().map(tool).collect(),
        libraries: libraries.into_iter().map(tool).collect(),
    };
    match common.format {
        Format::Text => console::print(&page(&checkup))?,
        Format::Json => console::print_json(&checkup)?,
        Format::Junit => bail!("doctor has no JUnit form; use --format text or json"),
    }
    Ok(ExitCode::SUCCESS)
}

/// The problems in or below `folder` that declare any.
fn with_libraries(folder: &Path) -> Result<Vec<Problem>> {
    let found = load::named(folder, None)?;
    let mut problems =
        found.iter().map(load::FoundProblem::read_unhashed).collect::<Result<Vec<_>>>()?;
    problems.retain(|it| !it.build.packages.is_empty() || !it.build.jars.is_empty());
    Ok(problems)
}

fn page(checkup: &Checkup) -> Page {
    let mut page = Page::default();
    let title = paint(STRONG, format!("Isolation: {}", checkup.isolation.name()));
    page.line(0, format!("{title} ({})", checkup.mechanisms));
    for guard in &checkup.guards {
        row(&mut page, if guard.on { Ok("on") } else { Err("off") }, guard.name, guard.promise);
    }
    // Guards that are off for one reason share their remedy.
    for same in checkup
        .guards
        .iter()
        .filter(|guard| !guard.on)
        .collect::<Vec<_>>()
        .chunk_by(|a, b| a.remedy == b.remedy)
    {
        let names: Vec<_> = same.iter().map(|guard| guard.name).collect();
        let remedy = same[0].remedy.as_deref().unwrap_or_default();
        page.text(2, &format!("To switch on {}: {remedy}.", names.join(", ")));
    }
    if checkup.isolation == Isolation::None {
        page.line(
            2,
            paint(FAINT, "`test` runs your own code all the same; `grade` needs --isolation none."),
        );
    }
    if !checkup.ulimits.is_empty() {
        page.gap();
        page.line(0, paint(STRONG, "Inherited limits"));
    }
    for ceiling in checkup.ulimits {
        let warning = match ceiling.is_below(&Limits::default()) {
            true => ": less than a problem's default, so failing programs may get no mark",
            false => "",
        };
        page.text(2, &format!("{ceiling}{warning}"));
    }
    let lists = [
        ("Languages", &checkup.languages),
        ("Test frameworks", &checkup.frameworks),
        ("Libraries", &checkup.libraries),
    ];
    for (title, tools) in lists.into_iter().filter(|(_, tools)| !tools.is_empty()) {
        page.gap();
        page.line(0, paint(STRONG, title));
        for Tool { name, available, detail } in tools {
            row(&mut page, if *available { Ok("found") } else { Err("missing") }, name, detail);
        }
    }
    page
}

fn row(page: &mut Page, state: Result<&str, &str>, name: &str, detail: &str) {
    let (style, word) = state.map_or_else(|word| (NOTICE, word), |word| (GOOD, word));
    let state = paint(style, format!("{word:7}"));
    page.line(2, format!("{state} {:15} {}", printable(name), printable(detail)));
}
