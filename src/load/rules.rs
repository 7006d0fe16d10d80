//! The `[[rule]]` tables of `problem.toml`.

use anyhow::Result;
use toml::Spanned;

use super::config::{ActionName, RuleConfig, RuleName};
use super::source::Source;
use crate::model::{Action, Features, Problem, Rule, RuleKind};

pub fn read(problem: &mut Problem, rules: &[Spanned<RuleConfig>], source: &Source) -> Result<()> {
    for declared in rules {
        let config = declared.get_ref();
        let mistake = |message: &str| {
            source.mistake(declared.span(), format!("rule `{}`: {message}", config.name))
        };
        if problem.rules.iter().any(|earlier| earlier.name == config.name) {
            return Err(mistake("another rule has this name"));
        }
        let (kind, action) = (kind(config).map_err(mistake)?, action(config).map_err(mistake)?);
        problem.rules.push(Rule { name: config.name.clone(), kind, action });
        problem.origins.rules.push(source.origin(declared.span()));
    }
    Ok(())
}

fn action(config: &RuleConfig) -> Result<Action, &'static str> {
    match (config.action, &config.points) {
        (ActionName::Deduct, Some(points)) => Ok(Action::Deduct(points.0.clone())),
        (ActionName::Deduct, None) => Err("`deduct` needs `points`"),
        (_, Some(_)) => Err("`points` goes only with `action = \"deduct\"`"),
        (ActionName::Flag, None) => Ok(Action::Flag),
        (ActionName::Hold, None) => Ok(Action::Hold),
        (ActionName::Zero, None) => Ok(Action::Zero),
    }
}

fn kind(config: &RuleConfig) -> Result<RuleKind, &'static str> {
    let (mut touching, mut names) = (config.touching.clone(), config.names.clone());
    let mut lists = [&config.calls, &config.headers, &config.constructs].map(Clone::clone);
    let mut take_names =
        || names.take().filter(|names| !names.is_empty()).ok_or("this kind needs `names`");
    let mut take_features = || {
        let [calls, headers, constructs] =
            std::mem::take(&mut lists).map(Option::unwrap_or_default);
        match calls.len() + headers.len() + constructs.len() {
            0 => Err("this kind needs `calls`, `headers` or `constructs`"),
            _ => Ok(Features { calls, headers, constructs }),
        }
    };
    let kind = match config.kind {
        RuleName::Recursion => RuleKind::Recursion { touching: touching.take() },
        RuleName::NoGlobals => RuleKind::NoGlobals,
        RuleName::NoClass => RuleKind::NoClass,
        RuleName::Require => RuleKind::Require(take_features()?),
        RuleName::Ban => RuleKind::Ban(take_features()?),
        RuleName::ExtraInput => RuleKind::ExtraInput,
        RuleName::ArchiveName => match <[String; 1]>::try_from(take_names()?) {
            Ok([name]) => RuleKind::ArchiveName(name),
            Err(_) => return Err("`names` must hold exactly one name"),
        },
        RuleName::FileNames => RuleKind::FileNames(take_names()?),
        RuleName::WorkHistory => RuleKind::WorkHistory(take_names()?),
    };
    if touching.is_some() {
        Err("`touching` goes only with the kind `recursion`")
    } else if names.is_some() {
        Err("`names` goes only with `archive-name`, `file-names` and `work-history`")
    } else if lists.iter().any(Option::is_some) {
        Err("`calls`, `headers` and `constructs` go only with `require` and `ban`")
    } else {
        Ok(kind)
    }
}
