//! Which of a gradebook's columns the marks go into.

use anyhow::{Context, Result, bail};

use crate::model::Points;
use crate::sheets::number;
use crate::sheets::table::{Table, key};
use crate::text;

pub struct ColumnChoice<'a> {
    /// What the instructor asked for.
    pub column: Option<&'a str>,
    pub problem: &'a str,
}

pub struct Target {
    pub column: usize,
    /// The heading without what the LMS adds to it.
    pub title: String,
}

/// Whether a column is meant, by its heading and its title.
type Fits<'a> = &'a dyn Fn(&str, &str) -> bool;

/// `title` gives the assignment's title for each column that takes marks.
pub fn choose<'a>(
    table: &'a Table,
    choice: &ColumnChoice,
    title: impl Fn(usize, &'a str) -> Option<&'a str>,
) -> Result<Target> {
    let headings = table.header.iter().enumerate();
    let candidates: Vec<_> = headings
        .filter_map(|(column, heading)| Some((column, heading, title(column, heading)?.trim())))
        .collect();
    let asked = choice.column.unwrap_or(choice.problem);
    let tests: [Fits; 5] = [
        &|heading, _| heading == asked,
        &|_, title| title.eq_ignore_ascii_case(asked),
        &|heading, title| key(heading) == key(asked) || key(title) == key(asked),
        &|heading, title| {
            words(if choice.column.is_some() { heading } else { title }).contains(&words(asked))
        },
        &|_, _| choice.column.is_none(),
    ];
    for test in tests {
        let fitting: Vec<_> =
            candidates.iter().filter(|(_, heading, title)| test(heading, title)).collect();
        match fitting[..] {
            [] => {}
            [(column, _, title)] => {
                return Ok(Target { column: *column, title: (*title).to_owned() });
            }
            _ => break,
        }
    }
    let listed: String = candidates
        .iter()
        .map(|(_, heading, _)| format!("\n  {}", text::printable(heading)))
        .collect();
    match choice.column {
        _ if candidates.is_empty() => {
            bail!("it has no column that takes marks; create the assignment, then export again")
        }
        Some(asked) => bail!(
            "{asked:?} does not name exactly one column that takes marks; --column can be:{listed}"
        ),
        None => bail!("several columns could take the marks; choose one with --column:{listed}"),
    }
}

/// With a space around each word, so that `Lab 1` is not found in `Lab 10`.
fn words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase())
}

impl Target {
    /// The number that follows `label`, given in lower case, in the column's heading.
    pub fn maximum_after(&self, label: &str, table: &Table) -> Result<Option<Points>> {
        let heading = &table.header[self.column];
        let lower = heading.to_lowercase();
        let Some((_, rest)) = lower.rsplit_once(label) else { return Ok(None) };
        let digits = rest.trim_start().split([' ', '>', ']']).next().unwrap_or_default();
        number::parse(digits, table.separator)
            .map(Some)
            .with_context(|| format!("the maximum in {heading:?}"))
    }
}
