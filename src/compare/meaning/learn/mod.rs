//! Learns from a problem's answers what matters in them, and writes that down as checks.
//!
//! The answers are read together as any program's outputs are. What is news in them is an error
//! message, a sequence, a number or a choice. Each check is tried on the answers before it is kept.

mod choice;
mod cues;
mod errors;
mod labels;
mod numbers;
mod samples;
mod sequence;

use samples::Samples;

use crate::compare::tolerance::Tolerance;
use crate::model::{Answer, Check, CheckKind, Input};
use crate::text::count;

/// With fewer results, a program's wording can be taken for its answer.
const FEWEST_RESULTS: usize = 5;
/// Fewer values than this can stand in the wrong place by chance.
const FEWEST_VALUES: usize = 3;

#[derive(Debug, Default)]
pub struct Lesson {
    pub checks: Vec<Check>,
    /// What each check wants, in plain words.
    pub descriptions: Vec<String>,
    /// Something changes from answer to answer that no check covers.
    pub is_partial: bool,
    /// Where the cases are too few or too alike.
    pub warnings: Vec<String>,
}

impl Lesson {
    fn add(&mut self, name: &str, kind: CheckKind, description: String) {
        let mut name = name.to_owned();
        if let Some(first) = name.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        let is_twin = |check: &&Check| check.name.split(" #").next() == Some(&name);
        let name = match self.checks.iter().filter(is_twin).count() {
            0 => name,
            twins => format!("{name} #{}", twins + 1),
        };
        self.checks.push(Check { name, kind });
        self.descriptions.push(description);
    }
}

pub fn lesson(cases: &[(&Input, &Answer)], is_dialogue: bool, tolerance: Tolerance) -> Lesson {
    let (mut lesson, mut samples) = (Lesson::default(), Samples::of(cases, is_dialogue));
    sequence::learn_list(&mut samples, tolerance, &mut lesson);
    let label_words = numbers::learn(&mut samples, tolerance, &mut lesson);
    choice::learn(&samples, &label_words, &mut lesson);
    errors::learn(&samples, &mut lesson);

    let results = samples.results.len();
    if lesson.is_partial || lesson.checks.is_empty() {
        let what = match lesson.is_partial {
            true => "something changes from answer to answer that is no number, choice or sequence",
            false => "nothing in the answers changes with the input, other than by repeating it",
        };
        lesson.warnings.push(format!(
            "{what}, so any output that differs from its answer is left to a person; \
             add cases that differ, write checks, or use another mode"
        ));
    } else if results < FEWEST_RESULTS {
        lesson.warnings.push(format!(
            "there is too little to learn from in {} with a result; with {FEWEST_RESULTS} or more, \
             fewer programs are left to a person",
            count(results, if is_dialogue { "step" } else { "case" })
        ));
    }
    lesson
}
