//! How much of one case its student may see. Only what is allowed is copied.

use crate::model::{CaseResult, Disclosure, Failure, Mistake, Reply, Verdict};

pub fn case_for_student(case: &CaseResult, reply: Option<Reply>) -> CaseResult {
    let (name, verdict, disclosure) = (case.name.clone(), case.verdict, case.disclosure);
    let bare = CaseResult { name, verdict, disclosure, symptom: None, failure: None };
    match disclosure {
        _ if reply == Some(Reply::Accepted) => CaseResult {
            verdict: Verdict::Passed,
            symptom: Some("Read as right by the instructor".into()),
            ..bare
        },
        Disclosure::Verdict => bare,
        // A failing checker's words may quote anything.
        _ if verdict == Verdict::GraderError => bare,
        level => CaseResult {
            // The symptom names the exit status, with which a program can spell out the input.
            symptom: case
                .symptom
                .clone()
                .filter(|_| level.is_everything() || verdict != Verdict::BadExit),
            failure: case
                .failure
                .as_deref()
                .map(|failure| Box::new(disclosed(failure.clone(), level))),
            ..bare
        },
    }
}

fn disclosed(failure: Failure, level: Disclosure) -> Failure {
    let without_data = |Mistake { check, sort, .. }| Mistake {
        check,
        summary: sort.clone(),
        sort,
        evidence: None,
        slot: None,
    };
    let mut shown = Failure { hints: failure.hints, ..Failure::default() };
    if level >= Disclosure::Input {
        (shown.args, shown.files) = (failure.args, failure.files);
        shown.stdin = if failure.is_input_for_judges { String::new() } else { failure.stdin };
    }
    if !level.is_everything() {
        return Failure {
            mistakes: failure.mistakes.into_iter().map(without_data).collect(),
            ..shown
        };
    }
    let Failure { ending, mistakes, stdout, stderr, transcript, .. } = failure;
    Failure { ending, mistakes, stdout, stderr, transcript, ..shown }
}
