//! What a class is graded on: one problem, or several that count together.

use std::path::PathBuf;

use super::Problem;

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
