//! Which failed runs are kept, to be shown.

use crate::model::{CaseResult, Verdict};

/// How many different failures keep their evidence.
const MOST_SYMPTOMS: usize = 4;
/// Where there are fewer symptoms than this, further failures fill up to it.
const FEWEST_FAILURES: usize = 3;
/// A person decides each unclear output, so all are kept, up to this many.
const MOST_UNCLEAR: usize = 200;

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
    let unclear = failed.iter().filter(|&&index| cases[index].verdict == Verdict::Unclear);
    kept.extend(unclear.take(MOST_UNCLEAR));
    for index in failed.into_iter().filter(|index| !kept.contains(index)) {
        cases[index].failure = None;
    }
}
