//! How far a failed run is from passing. It steers the search, and proves nothing.

use std::sync::LazyLock;

use regex::Regex;

use crate::judge::Examined;
use crate::model::{Case, Ending, EntryStatus, RunKind};

/// Any failure is this far, so that one more case passed outweighs any likeness.
const FAILED: u32 = 3000;
/// Of an output, only this much is compared.
pub const LONGEST: usize = 600;

pub fn of_failure(case: &Case, Examined { run, fault, findings, .. }: &Examined) -> u32 {
    if matches!(run.ending, Ending::Exceeded(_)) {
        return FAILED + 2500;
    }
    let has_raised = run.report.iter().any(|it| it.status == EntryStatus::Raised);
    let has_broken_down = !run.stderr.is_empty() && (fault.is_some() || has_raised);
    let is_named =
        |error| run.complains(error) || run.report.iter().any(|it| it.text.contains(error));
    let signs = [
        (fault.is_some(), 100),
        (has_broken_down || matches!(run.ending, Ending::Signalled(_)), 500),
        // These stop a program whatever else is wrong with it.
        (is_named("NameError"), 200),
        (is_named("SyntaxError") || is_named("IndentationError"), 1000),
    ];
    let mistakes = findings.iter().filter(|it| !it.is_no_mistake()).count().min(4) as u32;
    let of_signs: u32 = signs.iter().map(|&(is_there, cost)| u32::from(is_there) * cost).sum();
    let answer = case.answer.as_ref().filter(|_| case.input.kind == RunKind::Program);
    FAILED
        + of_signs
        + 50 * mistakes
        + answer.map_or(0, |it| of_outputs(&start(&run.stdout), &start(&it.stdout)))
}

pub fn start(output: &[u8]) -> String {
    String::from_utf8_lossy(&output[..output.len().min(LONGEST)]).into_owned()
}

/// The numbers and the text count apart, since they have different causes.
fn of_outputs(printed: &str, expected: &str) -> u32 {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-?[0-9]+(\.[0-9]+)?").expect("a fixed pattern"));
    let numbers = |text: &str| {
        let value =
            |it: regex::Match| it.as_str().parse().map(|it: f64| (it * 100.0).round() as i64).ok();
        Vec::from_iter(NUMBER.find_iter(text).map(value))
    };
    let shape = |text: &str| {
        let zeros = |it: &regex::Captures| {
            let decimals = it.get(1).map_or(0, |it| it.len());
            let is_filled = it[0].len() > 1 + decimals && it[0].starts_with('0');
            "0".repeat(1 + decimals + usize::from(is_filled))
        };
        NUMBER.replace_all(text, zeros).into_owned()
    };
    let share = |edits: usize| (500 * edits / (edits + 4)) as u32 + edits.min(100) as u32;
    share(
        3 * strsim::generic_levenshtein::<Vec<_>, Vec<_>, _, _>(
            &numbers(printed),
            &numbers(expected),
        ),
    ) + share(strsim::levenshtein(&shape(printed), &shape(expected)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mending_either_the_text_or_a_number_comes_nearer() {
        let distance = |printed| of_outputs(printed, "Mean: 2.50\n");
        assert_eq!(distance("Mean: 2.50\n"), 0);
        assert!(distance("Mean: 7.00\n") < distance("mean 7.00"));
        assert!(distance("mean 2.50") < distance("mean 7.00"));
        assert!(distance("Mean: 7.00\n") < distance("Mean: 7.000000\n"));
    }
}
