//! Where much of a class fails in one way, the problem or the machine is the likelier culprit.

use std::collections::BTreeMap;

use super::words;
use crate::model::{ExerciseEvidence, Grade, Stage, Status, Verdict, count_passed};
use crate::text::printable;

/// A sentence for each exercise at which at least half of the hand-ins share a cause.
pub fn common_causes(grades: &[Grade]) -> Vec<String> {
    let Some(first) = grades.first() else { return Vec::new() };
    let sentence = |index: usize| {
        let all = grades.iter().filter(|grade| grade.mark.status != Status::Missing);
        let all = Vec::from_iter(all.filter_map(|grade| grade.evidence.exercises.get(index)));
        let mut counts = BTreeMap::<String, usize>::new();
        all.iter().filter_map(|it| cause(it)).for_each(|it| *counts.entry(it).or_default() += 1);
        let (cause, count) = counts.into_iter().max_by_key(|(_, count)| *count)?;
        let place = match first.evidence.exercise_name(index) {
            "" => String::new(),
            name => format!(" at {name}"),
        };
        (count > 1 && 2 * count >= all.len()).then(|| {
            printable(format!("{count} of {} hand-ins fail{place} for one cause, so check the problem and this machine first: {cause}", all.len()))
        })
    };
    (0..first.evidence.exercises.len()).filter_map(sentence).collect()
}

/// None for a wrong answer, which many students can share through no fault of ours.
fn cause(exercise: &ExerciseEvidence) -> Option<String> {
    let failures =
        || exercise.cases.iter().filter_map(|case| Some((case, case.failure.as_deref()?)));
    let of_ours = failures().find(|(case, _)| case.verdict == Verdict::GraderError);
    if let Some(ending) = of_ours.and_then(|(_, failure)| failure.ending.as_deref()) {
        return Some(ending.lines().next()?.trim_start_matches("could not be judged: ").to_owned());
    }
    match &exercise.stage {
        _ if !exercise.outside_causes.is_empty() => exercise.outside_causes.first().cloned(),
        Stage::Rejected { cause, .. } | Stage::Aborted { cause, .. } => {
            Some(cause.split(';').next()?.to_owned())
        }
        Stage::BuildFailed { log } => words::first_error(log).map(str::to_owned),
        _ if count_passed(&exercise.cases) > 0 => None,
        _ => {
            let (_, failure) = failures().next()?;
            let ending = format!("the program {}", failure.ending.as_ref()?);
            let complaint = failure.last_complaint();
            Some(complaint.map_or(ending.clone(), |words| format!("{ending}: {words}")))
        }
    }
}
