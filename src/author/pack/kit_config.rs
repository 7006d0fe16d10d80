//! The `problem.toml` of a kit: the same rubric, with nothing about solutions or secret cases.

use anyhow::Result;
use toml::{Table, Value};

use crate::load::{PROBLEM_FILE, SIGNATURE};
use crate::model::{Case, Layout, MIB, Problem, Selector};
use crate::{disk, text};

/// Written afresh from its values, since comments may give things away.
pub fn for_students(problem: &Problem, samples: &[&Case]) -> Result<String> {
    if problem.layout == Layout::Plain {
        return Ok(format!("{SIGNATURE}\nformat = 1\n"));
    }
    let bytes = text::with_plain_line_ends(disk::read(&problem.folder.join(PROBLEM_FILE), MIB)?);
    let mut config: Table = text::decode(&bytes).parse()?;
    config.retain(|key, value| match key {
        "model" | "generator" | "input-validator" | "item" => false,
        "tests" => samples.iter().any(|case| case.input.kind.only_test().is_some()),
        "reference" => value.as_str().is_some_and(|name| name.starts_with("builtin:")),
        _ => true,
    });
    let picks_a_sample = |pattern: &Value| {
        let selector = Selector::new(pattern.as_str());
        samples.iter().any(|case| selector.matches(&case.name))
    };
    if let Some(groups) = array(&mut config, "cases") {
        groups.retain(|group| group.get("match").is_some_and(picks_a_sample));
        for required in tables(groups).filter_map(|group| array(group, "requires")) {
            required.retain(picks_a_sample);
        }
    }
    let parts = array(&mut config, "part").into_iter().flat_map(|parts| tables(parts));
    for part in parts {
        array(part, "giveaways").into_iter().for_each(|patterns| patterns.retain(picks_a_sample));
        let Some(patterns) = array(part, "cases") else { continue };
        patterns.retain(picks_a_sample);
        if patterns.is_empty() {
            patterns.push("secret".into());
        }
    }
    Ok(format!("{SIGNATURE}\n{}", toml::to_string(&config)?))
}

fn array<'a>(table: &'a mut Table, key: &str) -> Option<&'a mut Vec<Value>> {
    table.get_mut(key)?.as_array_mut()
}

fn tables(values: &mut [Value]) -> impl Iterator<Item = &mut Table> {
    values.iter_mut().filter_map(Value::as_table_mut)
}
