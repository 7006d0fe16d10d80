//! What a pack carries of the libraries that its problems declare.

use anyhow::Result;

use crate::build;
use crate::model::{Assignment, File, Package, Problem};

/// The packages of all exercises as arguments for pip. Empty where there are none.
pub fn pip_arguments(assignment: &Assignment) -> String {
    Package::arguments(assignment.exercises.iter().flat_map(|problem| &problem.build.packages))
}

/// Jars travel in the pack, so one that is missing here would be missing for everyone.
pub fn jars(problem: &Problem) -> Result<Vec<File>> {
    problem.build.jars.iter().map(|jar| build::require_jar(jar).cloned()).collect()
}

/// The paragraphs for a kit's guide, each after an empty line.
pub fn guide(assignment: &Assignment) -> Result<String> {
    let (mut text, packages) = (String::new(), pip_arguments(assignment));
    if !packages.is_empty() {
        text += &format!(
            include_str!("../../../templates/pack/TESTING-packages.md"),
            packages = packages
        );
    }
    let mut names = Vec::new();
    for problem in &assignment.exercises {
        names.extend(jars(problem)?.iter().map(|jar| format!("`{}`", jar.name)));
    }
    names.sort();
    names.dedup();
    if !names.is_empty() {
        text += &format!(
            include_str!("../../../templates/pack/TESTING-jars.md"),
            jars = names.join(", ")
        );
    }
    Ok(text)
}
