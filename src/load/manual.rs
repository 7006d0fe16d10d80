//! The manual parts and the items of `problem.toml`.

use anyhow::Result;
use toml::Spanned;

use super::config::{Config, ItemConfig, PartConfig};
use super::source::Source;
use crate::model::{DeclaredItem, Item, ManualPart, Points, Rubric, Scoring};
use crate::text;

pub fn rubric(config: &Config, source: &Source) -> Result<Rubric> {
    let mut rubric = Rubric::default();
    for declared in config.parts.iter().filter(|part| part.get_ref().manual) {
        rubric.parts.push(part(declared, config, source)?);
    }
    for declared in &config.items {
        let item = item(declared, &rubric, source)?;
        rubric.items.push(item);
    }
    Ok(rubric)
}

fn part(declared: &Spanned<PartConfig>, config: &Config, source: &Source) -> Result<ManualPart> {
    let PartConfig { name, points, scoring, cases, giveaways, requires, hint, manual: _ } =
        declared.get_ref();
    if cases.is_some()
        || giveaways.is_some()
        || hint.is_some()
        || !requires.is_empty()
        || *scoring != Scoring::default()
    {
        return Err(source.mistake(declared.span(), "a manual part has only a name and points"));
    }
    let mut owners = config.checks.iter().filter_map(|check| check.get_ref().part.as_ref());
    if let Some(owner) = owners.find(|owner| owner.get_ref() == name) {
        let message = format!("`{name}` is manual, so no check can belong to it");
        return Err(source.mistake(owner.span(), message));
    }
    Ok(ManualPart { name: name.clone(), points: points.0.clone() })
}

fn item(declared: &Spanned<ItemConfig>, rubric: &Rubric, source: &Source) -> Result<DeclaredItem> {
    let ItemConfig { name, text, points, credit, part } = declared.get_ref();
    if rubric.items.iter().any(|earlier| earlier.name == *name) {
        return Err(source.mistake(declared.span(), format!("there are two items called `{name}`")));
    }
    if text.trim().is_empty() {
        return Err(source.mistake(declared.span(), "an item needs a text for the student to read"));
    }
    let parts = || rubric.parts.iter().map(|part| part.name.as_str());
    if let Some(part) = part.as_ref().filter(|it| parts().all(|known| known != it.get_ref())) {
        let advice = text::suggestion(part.get_ref(), parts());
        let message = format!("there is no manual [[part]] `{}`{advice}", part.get_ref());
        return Err(source.mistake(part.span(), message));
    }
    let item = Item {
        text: text.clone(),
        points: if *credit { &Points::zero() - &points.0 } else { points.0.clone() },
        exercise: None,
        part: part.clone().map(Spanned::into_inner),
    };
    Ok(DeclaredItem { name: name.clone(), item })
}
