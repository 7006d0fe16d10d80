//! Puts problems together as one assignment.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::cases::require_answers;
use super::find::{self, ASSIGNMENT_FILE, FoundProblem};
use crate::digest::Digest;
use crate::model::{Action, Assignment, Points, Problem};
use crate::parallel;

/// What `folder` holds, or just the problem called `name` there, ready to grade with.
pub fn assignment(folder: &Path, name: Option<&str>) -> Result<Assignment> {
    let found = find::named(folder, name)?;
    if name.is_some() {
        find::only(folder, &found)?;
    }
    let assignment = assemble(folder, &found, parallel::map(&found, FoundProblem::read)?)?;
    assignment.exercises.iter().try_for_each(require_answers)?;
    Ok(assignment)
}

/// `problems` are those that were `found` in `folder`, read.
pub fn assemble(
    folder: &Path,
    found: &[FoundProblem],
    mut problems: Vec<Problem>,
) -> Result<Assignment> {
    let file = &found[0].listed_in;
    if let Some(other) = found.iter().find(|other| other.listed_in != *file) {
        let listing = file.iter().chain(&other.listed_in).next().map_or(folder, |it| &it.folder);
        bail!(
            "{} holds more than one assignment; name one, such as {}",
            folder.display(),
            listing.display()
        );
    }
    if let (None, [only]) = (file, &problems[..]) {
        let (name, folder) = (only.name.clone(), only.folder.clone());
        return Ok(Assignment {
            name,
            folder,
            exercises: problems,
            is_lone_problem: true,
            warnings: Vec::new(),
        });
    }
    let folder = file.as_ref().map_or(folder, |file| &file.folder);
    let mut names = Vec::new();
    for (problem, found) in problems.iter_mut().zip(found) {
        problem.name = find::own_name(&problem.folder);
        ensure!(
            !names.contains(&problem.name.to_lowercase()),
            "{} has two exercises called `{}`, so their files could not be told apart; rename one",
            folder.display(),
            problem.name
        );
        names.push(problem.name.to_lowercase());
        if let Some(points) = &found.points {
            scale(problem, points)?;
        }
    }
    let mut unused = find::folders_with_cases(folder);
    unused.retain(|path| found.iter().all(|exercise| !exercise.folder.starts_with(path)));
    let warnings = Vec::from_iter(unused.iter().map(|path| {
        let list = folder.join(ASSIGNMENT_FILE);
        format!(
            "{} holds cases, and is no exercise until {} lists it",
            path.display(),
            list.display()
        )
    }));
    let name = find::own_name(folder);
    Ok(Assignment {
        name,
        folder: folder.to_owned(),
        exercises: problems,
        is_lone_problem: false,
        warnings,
    })
}

/// Makes a problem worth `points`. Its parts, items and deductions keep their shares of it.
fn scale(problem: &mut Problem, points: &Points) -> Result<()> {
    let own = problem.points();
    ensure!(
        !own.is_zero() || points.is_zero(),
        "{}: its parts have no points to scale",
        problem.folder.display()
    );
    let factor = points / &own;
    let parts = problem.parts.iter_mut().map(|part| &mut part.points);
    let manual_parts = problem.rubric.parts.iter_mut().map(|part| &mut part.points);
    let items = problem.rubric.items.iter_mut().map(|it| &mut it.item.points);
    for points in parts.chain(manual_parts).chain(items) {
        *points = &*points * &factor;
    }
    for rule in &mut problem.rules {
        if let Action::Deduct(points) = &mut rule.action {
            *points = &*points * &factor;
        }
    }
    problem.hash = Digest::default().add(&problem.hash).add(points.round().to_string()).hex();
    Ok(())
}
