//! The one place that decides what a student may see.

use crate::model::{
    CaseResult, Disclosure, Failure, Grade, Judgement, Mistake, Score, Status, Verdict,
};

/// A grade with nothing left in it that its student may not see.
pub struct StudentView(Grade);

impl StudentView {
    pub fn grade(&self) -> &Grade {
        &self.0
    }
}

pub fn for_student(grade: &Grade) -> StudentView {
    let mut shown = grade.clone();
    let is_for_staff =
        |piece: &&str| grade.review.iter().chain(&grade.adjustments).any(|said| said == piece);
    shown.note =
        Vec::from_iter(grade.note.split("; ").filter(|piece| !is_for_staff(piece))).join("; ");
    shown.review.clear();
    shown.first_output = None;
    shown.checked = Default::default();
    if grade.checked.status == Status::Incomplete {
        // It tells of our own failure, and may quote the instructor's code.
        (shown.build_log, shown.note) = (None, String::new());
    }
    shown.cases.iter_mut().for_each(redact_case);
    shown.judgement = shown
        .judgement
        .map(|judgement| Judgement { comment: judgement.comment, ..Judgement::default() });
    // A student would take any number for the mark.
    if shown.score.is_none() {
        shown.provisional_score = Score::default();
        shown.exact_score = None;
        shown.parts.clear();
        shown.adjustments.clear();
    }
    StudentView(shown)
}

fn redact_case(case: &mut CaseResult) {
    match case.disclosure {
        // A failing checker's words may quote anything.
        _ if case.verdict == Verdict::GraderError => case.failure = None,
        Disclosure::Everything => {}
        Disclosure::Verdict => (case.symptom, case.failure) = (None, None),
        level @ (Disclosure::Hint | Disclosure::Input) => {
            // The symptom names the exit status, with which a program can spell out the input.
            case.symptom.take_if(|_| case.verdict == Verdict::BadExit);
            case.failure = case.failure.take().map(|failure| Box::new(in_part(*failure, level)));
        }
    }
}

/// Copies only what is allowed, so that a field added later stays hidden.
fn in_part(failure: Failure, level: Disclosure) -> Failure {
    let without_data = |Mistake { check, sort, .. }| Mistake {
        check,
        summary: sort.clone(),
        sort,
        evidence: None,
    };
    let hinted = Failure {
        mistakes: failure.mistakes.into_iter().map(without_data).collect(),
        hints: failure.hints,
        ..Failure::default()
    };
    if level < Disclosure::Input {
        return hinted;
    }
    Failure { args: failure.args, stdin: failure.stdin, files: failure.files, ..hinted }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::specimens::{held, leaky};

    fn disclosed_at(level: Disclosure) -> Vec<&'static str> {
        let shown = format!("{:?}", for_student(&leaky(level)).grade());
        let secrets =
            "SYMPTOM SORT HINT ARGUMENT STDIN FILE SUMMARY EVIDENCE STDOUT STDERR ENDING REVIEW";
        secrets.split(' ').filter(|secret| shown.contains(secret)).collect()
    }

    #[test]
    fn each_level_discloses_what_it_names_and_no_more() {
        assert_eq!(disclosed_at(Disclosure::Verdict).join(" "), "");
        assert_eq!(disclosed_at(Disclosure::Hint).join(" "), "SYMPTOM SORT HINT");
        assert_eq!(
            disclosed_at(Disclosure::Input).join(" "),
            "SYMPTOM SORT HINT ARGUMENT STDIN FILE"
        );
        assert_eq!(
            disclosed_at(Disclosure::Everything).join(" "),
            "SYMPTOM SORT HINT ARGUMENT STDIN FILE SUMMARY EVIDENCE STDOUT STDERR ENDING"
        );
    }

    #[test]
    fn neither_an_exit_status_nor_our_own_failure_carries_a_secret_out() {
        let shown = |level, verdict| {
            let mut grade = leaky(level);
            grade.cases[0].verdict = verdict;
            format!("{:?}", for_student(&grade).grade())
        };
        assert!(!shown(Disclosure::Hint, Verdict::BadExit).contains("SYMPTOM"));
        assert!(!shown(Disclosure::Everything, Verdict::GraderError).contains("ENDING"));
    }

    #[test]
    fn held_work_keeps_no_number_that_looks_like_a_mark() {
        let view = for_student(&held("kim"));
        assert_eq!(view.grade().provisional_score, Score::default());
        assert!(view.grade().parts.is_empty());
    }
}
