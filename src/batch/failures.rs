//! What a grade says and keeps of its failed cases.

use crate::model::{CaseResult, Status, Verdict};
use crate::text;

/// How many different failures keep their evidence.
const MOST_SYMPTOMS: usize = 4;
/// Where there are fewer symptoms than this, further failures fill up to it.
const FEWEST_FAILURES: usize = 3;

pub fn summary(cases: &[CaseResult]) -> (Status, String) {
    let with = |verdict| cases.iter().filter(move |case| case.verdict == verdict).count();
    if with(Verdict::GraderError) > 0 {
        return (
            Status::Incomplete,
            format!("{} could not be judged", text::count(with(Verdict::GraderError), "case")),
        );
    }
    let mut verdicts: Vec<Verdict> = cases
        .iter()
        .map(|case| case.verdict)
        .filter(|verdict| *verdict != Verdict::Passed)
        .collect();
    verdicts.sort();
    verdicts.dedup();
    if verdicts.is_empty() {
        return (Status::Graded, String::new());
    }
    let counts: Vec<String> = verdicts
        .into_iter()
        .map(|verdict| format!("{} {}", with(verdict), verdict.name()))
        .collect();
    (
        Status::Graded,
        format!(
            "{} of {} passed ({})",
            with(Verdict::Passed),
            text::count(cases.len(), "case"),
            counts.join(", ")
        ),
    )
}

/// Forty failures that are alike teach no more than one.
pub fn keep_first_failures(cases: &mut [CaseResult]) {
    let mut failed: Vec<usize> =
        (0..cases.len()).filter(|&index| cases[index].failure.is_some()).collect();
    // A person has to see these; after them, what the student may see in full comes first.
    let urgency = |case: &CaseResult| {
        (matches!(case.verdict, Verdict::Unclear | Verdict::GraderError), case.disclosure)
    };
    failed.sort_by_key(|&index| std::cmp::Reverse(urgency(&cases[index])));
    let mut kept: Vec<usize> = Vec::new();
    for &index in &failed {
        if kept.len() < MOST_SYMPTOMS
            && kept.iter().all(|&other| cases[other].symptom != cases[index].symptom)
        {
            kept.push(index);
        }
    }
    let mistakes = |index: usize| cases[index].failure.as_ref().map(|failure| &failure.mistakes);
    for &index in &failed {
        if kept.len() < FEWEST_FAILURES
            && kept.iter().all(|&other| mistakes(other) != mistakes(index))
        {
            kept.push(index);
        }
    }
    for index in failed.into_iter().filter(|index| !kept.contains(index)) {
        cases[index].failure = None;
    }
}
