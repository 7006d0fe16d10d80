//! What a class is graded on: one problem, or several that count together.

use std::path::PathBuf;

use super::{DeclaredItem, Item, ManualPart, Problem, Rubric, qualified};

pub struct Assignment {
    pub name: String,
    pub folder: PathBuf,
    /// Never empty. Each has its name within the assignment, and the points that it has there.
    pub exercises: Vec<Problem>,
    /// The user named one problem, and not a folder of them.
    pub is_lone_problem: bool,
    /// Beside those of its exercises.
    pub warnings: Vec<String>,
}

impl Assignment {
    /// The rubrics of its exercises, as one.
    pub fn rubric(&self) -> Rubric {
        let mut rubric = Rubric::default();
        for problem in &self.exercises {
            let exercise = if self.is_lone_problem { "" } else { &problem.name };
            rubric.parts.extend(problem.rubric.parts.iter().map(|part| ManualPart {
                name: qualified(exercise, &part.name),
                points: part.points.clone(),
            }));
            rubric.items.extend(problem.rubric.items.iter().map(|it| DeclaredItem {
                name: qualified(exercise, &it.name),
                item: Item { exercise: Some(exercise.to_owned()), ..it.item.clone() },
            }));
        }
        rubric
    }
}
