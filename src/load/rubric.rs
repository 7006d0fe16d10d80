//! The checks and parts of `problem.toml`.

use anyhow::Result;
use toml::Spanned;

use super::config::{CheckConfig, Config, PartConfig};
use super::source::Source;
use crate::model::{
    Check, CheckKind, Part, Points, Problem, Reference, RunKind, Selector, TEST_CHECK, VALUE_CHECK,
};
use crate::text;

pub fn read_checks(problem: &mut Problem, config: &Config, source: &Source) -> Result<()> {
    if let Some(compare) = &config.compare
        && (!config.checks.is_empty() || config.checker.is_some())
    {
        let message = "[compare] has no effect beside a [[check]] or a [checker]; \
                       write it as a check with `output = { … }`";
        return Err(source.mistake(compare.span(), message));
    }
    if config.checks.is_empty() {
        let comparison = config.compare.clone().map(Spanned::into_inner).unwrap_or_default();
        let kind = if config.checker.is_some() {
            CheckKind::Checker
        } else {
            CheckKind::Output(comparison)
        };
        let origin = source.origin(config.compare.as_ref().map(Spanned::span).unwrap_or_default());
        add_check(problem, "Output", kind, origin);
        return Ok(());
    }
    for declared in &config.checks {
        let (check, span) = (declared.get_ref(), declared.span());
        let kind = kind_of(check).map_err(|message| source.mistake(span.clone(), message))?;
        if matches!(kind, CheckKind::Checker) && config.checker.is_none() {
            return Err(source.mistake(span, "this check needs a [checker] table"));
        }
        problem.checks.push(Check { name: check.name.clone(), kind });
        problem.check_hints.push(check.hint.clone());
        problem.origins.checks.push(source.origin(span));
    }
    let is_used = problem.checks.iter().any(|check| matches!(check.kind, CheckKind::Checker));
    match &config.checker {
        Some(checker) if !is_used => Err(source.mistake(
            checker.source.span(),
            "no check uses the checker; add one with `checker = {}`",
        )),
        _ => Ok(()),
    }
}

pub fn read_dialogue(problem: &mut Problem, config: &Config, source: &Source) -> Result<()> {
    let Some(key) = config.dialogue.as_ref().filter(|it| *it.get_ref()) else { return Ok(()) };
    problem.is_dialogue = true;
    let reads_replies = |check: &Check| check.kind.is_learned() || check.kind.reads_meaning();
    let message = if problem.is_interactive() {
        "an interactive [checker] does the talking itself; take out `dialogue`"
    } else if !problem.checks.iter().any(reads_replies) {
        "a dialogue needs `mode = \"meaning\"` in [compare], or a check of one of the kinds \
         number, choice, sequence, message and grid"
    } else {
        return Ok(());
    };
    Err(source.mistake(key.span(), message))
}

/// Calls and tests bring their own checks, which belong to every part.
pub fn add_harness_checks(problem: &mut Problem, config: &Config, source: &Source) -> Result<()> {
    let has_calls = problem.cases.iter().any(|case| case.input.kind == RunKind::Call);
    if !has_calls && config.tests.is_none() {
        return Ok(());
    }
    let is_builtin = matches!(problem.reference, Some(Reference::Builtin(_)));
    if problem.is_dialogue || problem.checker.is_some() || is_builtin {
        let others = "`dialogue`, a [checker] or a built-in reference";
        let message = format!("calls and [tests] do not go with {others}; make two problems of it");
        return Err(
            source.mistake(config.tests.as_ref().map(Spanned::span).unwrap_or_default(), message)
        );
    }
    let origin = source.origin(config.compare.as_ref().map(Spanned::span).unwrap_or_default());
    if problem.checks.iter().all(|check| matches!(check.kind, CheckKind::Sanitizers)) {
        add_check(problem, "Output", CheckKind::Output(Default::default()), origin.clone());
    }
    let of_output = problem.checks.iter().find_map(|check| match &check.kind {
        CheckKind::Output(comparison) => Some(comparison.clone()),
        _ => None,
    });
    add_check(
        problem,
        VALUE_CHECK,
        CheckKind::Value(of_output.unwrap_or_default()),
        origin.clone(),
    );
    add_check(problem, TEST_CHECK, CheckKind::Test, origin);
    Ok(())
}

pub fn add_check(problem: &mut Problem, name: &str, kind: CheckKind, origin: String) {
    problem.checks.push(Check { name: name.to_owned(), kind });
    problem.check_hints.push(None);
    problem.origins.checks.push(origin);
}

fn kind_of(check: &CheckConfig) -> Result<CheckKind, &'static str> {
    let given = [
        check.output.clone().map(CheckKind::Output),
        check.grid.clone().map(CheckKind::Grid),
        check.number.clone().map(CheckKind::Number),
        check.choice.clone().map(CheckKind::Choice),
        check.sequence.clone().map(CheckKind::Sequence),
        check.message.clone().map(CheckKind::Message),
        check.contains.clone().map(CheckKind::Contains),
        check.lacks.clone().map(CheckKind::Lacks),
        check.regex.clone().map(CheckKind::Regex),
        check.any_order.clone().map(CheckKind::AnyOrder),
        check.file.clone().map(CheckKind::File),
        check.exit.clone().map(CheckKind::Exit),
        check.checker.as_ref().map(|_| CheckKind::Checker),
        check.sanitizers.as_ref().map(|_| CheckKind::Sanitizers),
    ];
    let mut given = given.into_iter().flatten();
    match (given.next(), given.next()) {
        (Some(kind), None) => Ok(kind),
        _ => Err("a check needs exactly one of: output, grid, number, choice, sequence, message, \
                  contains, lacks, regex, any-order, file, exit, checker, sanitizers"),
    }
}

/// The one part of a problem that names none.
pub fn whole_part(check_count: usize) -> Part {
    Part {
        name: "cases".to_owned(),
        points: Points::from(100),
        checks: (0..check_count).collect(),
        ..Part::default()
    }
}

pub fn read_parts(problem: &mut Problem, config: &Config, source: &Source) -> Result<()> {
    let names = || config.parts.iter().map(|part| part.get_ref().name.as_str());
    for name in config.checks.iter().filter_map(|check| check.get_ref().part.as_ref()) {
        let wanted = name.get_ref();
        if !names().any(|known| known == wanted) {
            let message =
                format!("there is no [[part]] `{wanted}`{}", text::suggestion(wanted, names()));
            return Err(source.mistake(name.span(), message));
        }
    }
    for (index, declared) in config.parts.iter().enumerate() {
        let name = &declared.get_ref().name;
        if names().take(index).any(|earlier| earlier == name) {
            let message = format!("there are two parts called `{name}`");
            return Err(source.mistake(declared.span(), message));
        }
        if !declared.get_ref().manual {
            let part = part(problem, declared, config, source)?;
            problem.parts.push(part);
        }
    }
    if problem.parts.is_empty() {
        let mut whole = whole_part(problem.checks.len());
        if !config.parts.is_empty() {
            whole.points = Points::zero();
            problem.warnings.push(format!(
                "{}: every part is manual, so the cases earn nothing; add a [[part]] for them",
                source.path.display()
            ));
        }
        problem.parts.push(whole);
    }
    Ok(())
}

fn part(
    problem: &Problem,
    declared: &Spanned<PartConfig>,
    config: &Config,
    source: &Source,
) -> Result<Part> {
    let part = declared.get_ref();
    let index_of = |name: &str| problem.parts.iter().position(|earlier| earlier.name == name);
    let belongs = |index: &usize| {
        let owner = config.checks.get(*index).and_then(|check| check.get_ref().part.as_ref());
        owner.is_none_or(|owner| *owner.get_ref() == part.name)
    };
    let checks: Vec<usize> = (0..problem.checks.len()).filter(belongs).collect();
    if checks.is_empty() {
        return Err(source
            .mistake(declared.span(), format!("no check belongs to the part `{}`", part.name)));
    }
    let required = |name: &Spanned<String>| {
        let (span, name) = (name.span(), name.get_ref());
        let message = match config.parts.iter().map(Spanned::get_ref).find(|it| it.name == *name) {
            Some(other) if other.manual => format!("`{name}` is manual, so no part can require it"),
            _ => format!("no earlier part is called `{name}`"),
        };
        index_of(name).ok_or_else(|| source.mistake(span, message))
    };
    Ok(Part {
        name: part.name.clone(),
        points: part.points.0.clone(),
        scoring: part.scoring,
        checks,
        cases: part.cases.as_ref().map(|it| Selector::new(it.iter().map(Spanned::get_ref))),
        // These may match nothing, so that a copy of a problem can drop cases freely.
        giveaways: part.giveaways.as_ref().map(Selector::new),
        requires: part.requires.iter().map(required).collect::<Result<_>>()?,
        hint: part.hint.clone(),
    })
}
