//! Reads a Kattis problem package, legacy or 2025-09, as it is.

mod data;
mod scoring;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

pub use submissions::samples;
use yaml::Settings;

use super::find::KATTIS_FILE;
use super::rubric;
use crate::digest::Digest;
use crate::disk;
use crate::model::{
    Calibration, CheckKind, Checker, Limits, MIB, Part, Problem, Protocol, Reference, Scoring,
};

/// What `problem.yaml` says about the kind of problem.
struct Kind {
    legacy: bool,
    scoring: bool,
    interactive: bool,
    /// A legacy validator that gives scores.
    scored_validator: bool,
}

pub fn read(problem: &mut Problem, digest: &mut Digest) -> Result<()> {
    let folder = problem.folder.clone();
    let settings = Settings::read(&folder.join(KATTIS_FILE), digest)?;
    let kind = kind(&settings, &folder)?;

    problem.checker = validator(&folder, &settings, &kind)?.map(|source| Checker {
        source,
        protocol: Protocol::Kattis,
        interactive: kind.interactive,
    });
    let check = if problem.checker.is_some() { CheckKind::Checker } else { CheckKind::Kattis };
    rubric::add_check(problem, "Output", check, settings.path.display().to_string());
    read_limits(problem, &settings, &kind)?;
    read_languages(problem, &settings);
    for language in disk::children(&folder.join("include"))? {
        let files = disk::read_tree(&language)?;
        match &*disk::file_name(&language) {
            "default" => problem.build.include = files,
            name => _ = problem.build.include_by_language.insert(name.to_owned(), files),
        }
    }
    problem.reference = submissions::accepted(&folder)?.into_iter().next().map(Reference::Source);

    let groups = data::read(problem, settings.words("validator_flags"), digest)?;
    let has_legacy_scores = kind.legacy || groups.has_legacy_scores();
    problem.cases.iter_mut().for_each(|case| case.may_exceed_full_score = has_legacy_scores);
    if !kind.scoring {
        problem.parts = vec![Part { scoring: Scoring::AllOrNothing, ..rubric::whole_part(1) }];
        Ok(())
    } else if has_legacy_scores {
        scoring::legacy(problem, &groups, kind.scored_validator)
    } else {
        scoring::current(problem, &groups)
    }
}

fn kind(settings: &Settings, folder: &Path) -> Result<Kind> {
    let version = settings.words("problem_format_version").join(" ");
    let legacy = match &*version {
        "" | "legacy" | "legacy-icpc" => true,
        "2025-09" | "2023-07" | "2023-07-draft" => false,
        other => return Err(settings.unsupported(&format!("the format version `{other}`"))),
    };
    let (types, validation) = (settings.words("type"), settings.words("validation"));
    if let Some(other) =
        types.iter().find(|name| !["pass-fail", "scoring", "interactive"].contains(&name.as_str()))
    {
        return Err(settings.unsupported(&format!("the problem type `{other}`")));
    }
    if let Some(other) = validation
        .iter()
        .find(|word| !["default", "custom", "interactive", "score"].contains(&word.as_str()))
    {
        return Err(settings.unsupported(&format!("the validation `{other}`")));
    }
    if settings.get("constants").is_some() {
        return Err(settings.unsupported("`constants`"));
    }
    if ["grading.objective", "scoring.objective"].iter().any(|key| settings.words(key) == ["min"]) {
        return Err(settings.unsupported("`objective: min`"));
    }
    for name in ["graders", "static_validator"] {
        ensure!(!folder.join(name).exists(), "{} is not supported", folder.join(name).display());
    }
    let has = |name: &str| types.iter().chain(&validation).any(|word| word == name);
    Ok(Kind {
        legacy,
        scoring: has("scoring"),
        interactive: has("interactive"),
        scored_validator: has("score"),
    })
}

fn validator(folder: &Path, settings: &Settings, kind: &Kind) -> Result<Option<PathBuf>> {
    let is_custom = settings.words("validation").iter().any(|word| word == "custom");
    let (single, several) = (folder.join("output_validator"), folder.join("output_validators"));
    if kind.legacy && !is_custom {
        return Ok(None);
    }
    if single.is_dir() {
        return Ok(Some(single));
    }
    let mut found = disk::children(&several)?;
    if found.len() > 1 {
        bail!("{}: more than one output validator is not supported", several.display());
    }
    ensure!(
        !found.is_empty() || !(is_custom || kind.interactive),
        "{} asks for an output validator, but the package has none",
        settings.path.display()
    );
    Ok(found.pop())
}

fn read_languages(problem: &mut Problem, settings: &Settings) {
    problem.build.allowed_languages = settings.words("languages");
    problem.build.allowed_languages.retain(|name| name != "all");
    // Kattis builds C++23, and older compilers know that by this name.
    for command in problem.build.languages.get_mut("cpp").into_iter().flat_map(|it| &mut it.build) {
        *command = command.replace("-std=c++17", "-std=gnu++2b");
    }
}

fn read_limits(problem: &mut Problem, settings: &Settings, kind: &Kind) -> Result<()> {
    let mebibytes =
        |key, default| anyhow::Ok((settings.number(key)?.unwrap_or(default) * MIB as f64) as u64);
    let seconds = |key| {
        let time = settings
            .number(key)?
            .map(|seconds| Duration::from_secs_f64(seconds.clamp(0.001, 86400.0)));
        anyhow::Ok(time)
    };
    problem.limits.memory = mebibytes("limits.memory", 2048.0)?;
    problem.limits.stack = problem.limits.memory;
    problem.limits.output = mebibytes("limits.output", 8.0)?;
    problem.build.limits.memory = mebibytes("limits.compilation_memory", 2048.0)?;
    problem.build.limits = problem
        .build
        .limits
        .with_cpu(seconds("limits.compilation_time")?.unwrap_or(Duration::from_secs(60)));

    if let Some(cpu) = seconds("limits.time_limit")?.or(time_limit_file(&problem.folder)?) {
        problem.limits = Limits::with_cpu(problem.limits, cpu);
        return Ok(());
    }
    let multiplier = match kind.legacy {
        true => settings.number("limits.time_multiplier")?.unwrap_or(5.0),
        false => settings.number("limits.time_multipliers.ac_to_time_limit")?.unwrap_or(2.0),
    };
    let resolution = seconds("limits.time_resolution")?.unwrap_or(Duration::from_secs(1));
    let solutions = submissions::accepted(&problem.folder)?;
    problem.calibration = Some(Calibration { solutions, multiplier, resolution });
    Ok(())
}

/// Legacy packages have no key for the time limit, so other tools keep it in `.timelimit`.
fn time_limit_file(folder: &Path) -> Result<Option<Duration>> {
    let path = folder.join(".timelimit");
    if !path.exists() {
        return Ok(None);
    }
    let seconds = crate::text::decode(&disk::read(&path, MIB)?).trim().parse::<f64>().ok();
    let seconds = seconds.filter(|seconds| (0.001..=86400.0).contains(seconds));
    let seconds =
        seconds.with_context(|| format!("{} must hold a number of seconds", path.display()))?;
    Ok(Some(Duration::from_secs_f64(seconds)))
}
