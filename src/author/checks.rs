//! Writes what `mode = "meaning"` learned as `[[check]]` tables.

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};

use crate::judge::Judge;
use crate::model::CheckKind;

/// They judge as the mode does, in place of its `[compare]` table.
pub fn tables(judge: &Judge) -> Result<String> {
    let folder = judge.problem.folder.display();
    let lesson = judge.lesson().with_context(|| {
        format!("{folder} learns no checks; that takes `mode = \"meaning\"` in [compare]")
    })?;
    ensure!(!lesson.checks.is_empty(), "{folder}: {}", lesson.warnings.join("; "));
    let mut text = "# Put these in problem.toml in place of its [compare] table.\n".to_owned();
    text.extend(lesson.warnings.iter().map(|warning| format!("# Warning: {warning}\n")));
    for (check, description) in lesson.checks.iter().zip(&lesson.descriptions) {
        let (key, mut settings) = match &check.kind {
            CheckKind::Number(it) => ("number", Table::try_from(it)?),
            CheckKind::Choice(it) => ("choice", Table::try_from(it)?),
            CheckKind::Sequence(it) => ("sequence", Table::try_from(it)?),
            CheckKind::Message(it) => ("message", Table::try_from(it)?),
            _ => continue,
        };
        settings.retain(|_, value| !is_default(value));
        let (name, settings) = (Value::from(&*check.name), Value::from(settings));
        text += &format!("\n# Wants {description}\n[[check]]\nname = {name}\n{key} = {settings}\n");
    }
    Ok(
        text + "\n# As in that mode, the exit status does not count.\n[[cases]]\nmatch = \"*\"\nany-exit = true\n"
    )
}

fn is_default(value: &Value) -> bool {
    match value {
        Value::Boolean(is_set) => !is_set,
        Value::Array(items) => items.is_empty(),
        Value::Table(entries) => entries.is_empty(),
        _ => false,
    }
}
