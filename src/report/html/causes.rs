//! Why the class fails, where that is known: by a fix, or else by a diagnosis.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::model::{ExerciseEvidence, FixedLine, Grade};
use crate::report::fix;
use crate::report::words::gather;

/// What ten minutes of a lecture can cover.
const MOST_LESSONS: usize = 3;

/// A cause that several students share.
pub struct Lesson<'a> {
    pub exercise: &'a str,
    pub title: String,
    pub students: Vec<&'a Grade>,
    /// The shortest line that has it, where it is proven.
    pub example: Option<&'a FixedLine>,
}

/// The same words for the same mistake, whatever the student's names are.
pub fn of(exercise: &ExerciseEvidence) -> BTreeSet<String> {
    if let Some(fix) = &exercise.fix {
        return fix.causes.iter().map(|it| fix::title(it.slip).to_owned()).collect();
    }
    let Some(diagnosis) = exercise.diagnoses.first() else { return BTreeSet::new() };
    let sentence = diagnosis.message.split_inclusive(". ").next().unwrap_or_default().trim_end();
    let is_name = |code: &str| code.chars().all(|it| it.is_alphanumeric() || it == '_');
    let parts = sentence.split('`').enumerate();
    let parts = parts.map(|(at, part)| if at % 2 == 1 && is_name(part) { "…" } else { part });
    BTreeSet::from([Vec::from_iter(parts).join("`")])
}

/// The commonest first.
pub fn lessons<'a>(grades: &'a [Grade]) -> Vec<Lesson<'a>> {
    let mut all = Vec::new();
    for grade in grades {
        for (index, exercise) in grade.evidence.exercises.iter().enumerate() {
            let name = grade.evidence.exercise_name(index);
            all.extend(of(exercise).into_iter().map(|title| ((name, title), grade, exercise)));
        }
    }
    let mut groups = gather(all, |(key, ..)| key.clone());
    groups.retain(|group| group.len() > 1);
    groups.sort_by_key(|group| Reverse(group.len()));
    let lesson = |group: Vec<((&'a str, String), &'a Grade, &'a ExerciseEvidence)>| {
        let (exercise, title) = group[0].0.clone();
        let examples = group.iter().filter_map(|(.., exercise)| example(exercise, &title));
        let example = examples.min_by_key(|it| it.from.len() + it.to.len());
        Lesson { exercise, title, students: group.iter().map(|it| it.1).collect(), example }
    };
    groups.into_iter().take(MOST_LESSONS).map(lesson).collect()
}

fn example<'a>(exercise: &'a ExerciseEvidence, title: &str) -> Option<&'a FixedLine> {
    let fix = exercise.fix.as_ref()?;
    let cause = fix.causes.iter().find(|it| fix::title(it.slip) == title)?;
    fix.lines.iter().find(|it| it.file == cause.file && cause.lines.contains(&it.line))
}
