//! What is left of the example that `casegrade new` wrote.

use crate::disk;
use crate::model::{MIB, Problem, Reference, SmallestFailure};
use crate::text;

const GENERATOR: &str = include_str!("../../templates/new/generator.cpp");
const SOLUTION: &str = include_str!("../../templates/new/solution.cpp");

/// The example's generator would give students of another problem inputs that make no sense.
pub fn set_aside_stale_generator(problem: &mut Problem) {
    let is_example = |path, example: &str| {
        let plain = text::with_plain_line_ends;
        disk::read(path, MIB).is_ok_and(|bytes| plain(bytes) == plain(example.into()))
    };
    let is_sum =
        matches!(&problem.reference, Some(Reference::Source(path)) if is_example(path, SOLUTION));
    let Some(generator) =
        problem.generator.as_ref().filter(|it| !is_sum && is_example(it, GENERATOR))
    else {
        return;
    };
    problem.warnings.push(format!(
        "{} still makes the example's inputs, so it is not used; rewrite it, or take `generator` and `smallest-failure` out of problem.toml",
        generator.display()
    ));
    (problem.generator, problem.smallest_failure) = (None, SmallestFailure::Off);
}
