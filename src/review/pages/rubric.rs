//! The rubric beside the source: items with their keys, manual parts, and suggestions.

use askama::Template;

use super::json;
use crate::markers::RubricItem;
use crate::model::{File, Item, ManualMark, Mark, Marking, Points, qualified};
use crate::reading::{self, Kind};
use crate::report::line_notes::{self, LineNote};
use crate::report::sum::signed;
use crate::report::words;
use crate::review::actions::{Action, ItemForm};
use crate::review::class::{Class, Member};
use crate::review::rubric_actions::Target;

/// Commands have the lower-case letters.
const KEYS: &str = "1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[derive(Template)]
#[template(path = "review/rubric.html")]
pub struct RubricPanel<'a> {
    marking: Marking,
    groups: Vec<Group<'a>>,
    /// Each with its name.
    removed: Vec<(&'a str, &'a Item)>,
    pub suggestions: Vec<Suggestion<'a>>,
}

/// The items that count in one place.
struct Group<'a> {
    /// None for those whose part or exercise is gone.
    label: Option<String>,
    /// With its qualified name.
    part: Option<(String, ManualMark)>,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    entry: &'a RubricItem,
    item: &'a Item,
    key: Option<char>,
    /// How many students have it.
    users: usize,
}

pub struct Suggestion<'a> {
    pub note: LineNote,
    /// The item that taking it applies. Without one it becomes a comment.
    item: Option<&'a Item>,
    action: String,
}

impl<'a> RubricPanel<'a> {
    pub fn of(class: &'a Class, member: &Member, mark: &Mark, sources: &[File]) -> Self {
        let evidence = &member.grade.evidence;
        let marking = member.grade.marking().cloned().unwrap_or_default();
        // Keys follow the order in which items were made, so that a new or removed one moves none.
        let keyed = class.items.iter().zip(KEYS.chars().map(Some).chain(std::iter::repeat(None)));
        let items = Vec::from_iter(keyed.filter_map(|(it, key)| Some(((it, it.item()?), key))));
        let row = |&((entry, item), key): &((&'a RubricItem, &'a Item), _)| Row {
            entry,
            item,
            key,
            users: class.users(&entry.name).count(),
        };
        let parts = mark.exercises.iter().enumerate().flat_map(|(index, exercise)| {
            exercise
                .manual_parts
                .iter()
                .map(move |part| (evidence.qualified(index, &part.name), part.clone()))
        });
        let group = |target: Target| {
            let name = target
                .part
                .as_ref()
                .map(|it| qualified(target.exercise.as_deref().unwrap_or(""), it));
            Group {
                part: parts.clone().find(|(it, _)| Some(it) == name.as_ref()),
                rows: items.iter().filter(|((_, item), _)| target.holds(item)).map(row).collect(),
                label: Some(target.label),
            }
        };
        let targets = Target::all(class);
        let strays = items.iter().filter(|((_, item), _)| !targets.iter().any(|it| it.holds(item)));
        let strays = Group { label: None, part: None, rows: strays.map(row).collect() };
        let is_assignment = evidence.assignment.is_some();
        let suggestions =
            sources.iter().flat_map(|it| suggestions(class, &marking, it, is_assignment));
        Self {
            suggestions: suggestions.collect(),
            groups: targets.into_iter().map(group).chain([strays]).collect(),
            removed: class.items.iter().filter_map(|it| Some((&*it.name, it.removed()?))).collect(),
            marking,
        }
    }

    /// Such as "lines 12, 40". None where the student does not have the item.
    fn places(&self, row: &Row) -> Option<String> {
        let applied = self.marking.items.iter().find(|it| it.name == row.entry.name)?;
        let lines = Vec::from_iter(applied.places.iter().map(|place| place.line.to_string()));
        Some(match lines.len() {
            0 => String::new(),
            1 => format!("line {}", lines[0]),
            _ => format!("lines {}", lines.join(", ")),
        })
    }

    fn comment(&self) -> &str {
        self.marking.comments.iter().find(|it| it.place.is_none()).map_or("", |it| &it.text)
    }

    fn given(&self, part: &str) -> String {
        shown(self.marking.parts.get(part))
    }
}

fn shown(points: Option<&Points>) -> String {
    points.map(|points| points.round().to_string()).unwrap_or_default()
}

/// Those that have not been taken yet.
fn suggestions<'a>(
    class: &'a Class,
    marking: &Marking,
    file: &File,
    is_assignment: bool,
) -> Vec<Suggestion<'a>> {
    let exercise = file.name.split_once('/').filter(|_| is_assignment).map_or("", |it| it.0);
    let suggestion = |found: reading::Suggestion| {
        let (note, name) = (
            line_notes::of_suggestion(&file.name, &found),
            qualified(exercise, item_for(&found.kind)),
        );
        let item = class.items.iter().find(|it| it.name == name).and_then(RubricItem::item);
        let comment = marking.comments.iter().find(|it| it.place.as_ref() == Some(&note.place));
        let comment = comment.map_or("", |it| &it.text);
        let has_item =
            marking.items.iter().any(|it| it.name == name && it.places.contains(&note.place));
        let action = match item {
            Some(_) => Action::Toggle { item: name },
            None => Action::Comment { text: format!("{comment}\n\n{}", note.text) },
        };
        (!has_item && !comment.contains(&note.text)).then(|| Suggestion {
            note,
            item,
            action: json(action),
        })
    };
    reading::suggestions(file).into_iter().filter_map(suggestion).collect()
}

/// The name of the declared item that a suggestion stands for.
fn item_for(kind: &Kind) -> &'static str {
    match kind {
        Kind::LongFunction { .. } => "long-function",
        Kind::DeepNesting { .. } => "deep-nesting",
        Kind::RepeatedBlock { .. } => "repeated-block",
        Kind::UnevenIndentation => "uneven-indentation",
    }
}
