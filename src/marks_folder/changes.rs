//! Whose marks differ from the previous run's, and why.

use std::collections::{HashMap, HashSet};

use crate::model::{Grade, Judgement};
use crate::text;

/// A grade without the evidence, which is large and plays no part in comparing.
pub fn outline(mut grade: Grade) -> Grade {
    (grade.build_log, grade.smallest_failure) = (None, None);
    for case in &mut grade.cases {
        (case.symptom, case.failure) = (None, None);
    }
    grade
}

/// A line for each submission that is new, gone, or has another status or mark.
pub fn changes(previous: &HashMap<String, Grade>, grades: &[Grade]) -> Vec<String> {
    let mut lines = Vec::new();
    for grade in grades {
        match previous.get(&grade.submission) {
            None => lines.push(format!("{}: new, {}", grade.submission, standing(grade))),
            Some(old) if standing(old) != standing(grade) => {
                lines.push(format!(
                    "{}: {} -> {} ({})",
                    grade.submission,
                    standing(old),
                    standing(grade),
                    causes(old, grade)
                ));
            }
            Some(_) => {}
        }
    }
    let present: HashSet<&str> = grades.iter().map(|grade| &*grade.submission).collect();
    let mut gone: Vec<&Grade> =
        previous.values().filter(|old| !present.contains(&*old.submission)).collect();
    gone.sort_by(|left, right| text::natural_order(&left.submission, &right.submission));
    lines.extend(gone.iter().map(|old| {
        format!("{}: no longer among the submissions, was {}", old.submission, standing(old))
    }));
    lines
}

fn standing(grade: &Grade) -> String {
    match grade.score {
        Some(score) if grade.status == crate::model::Status::Graded => score.to_string(),
        Some(score) => format!("{score} {}", grade.status.name()),
        None if grade.provisional_score == Default::default() => grade.status.name().to_owned(),
        None => format!("{} at {}", grade.status.name(), grade.provisional_score),
    }
}

fn causes(old: &Grade, new: &Grade) -> String {
    let (was, is) = (&old.provenance, &new.provenance);
    let row = |grade: &Grade| {
        grade.judgement.clone().map(|judgement| Judgement { hand_in: None, ..judgement })
    };
    let waived = |grade: &Grade| grade.rules.iter().filter(|rule| rule.waived).count();
    let both_built = was.compiler.is_some() && is.compiler.is_some();
    let possible = [
        (
            was.submission_hash != is.submission_hash || old.receipt != new.receipt,
            "the submission changed",
        ),
        (was.problem_hash != is.problem_hash, "the problem changed"),
        (row(old) != row(new), "the marks file changed"),
        (waived(old) != waived(new), "the waived rules changed"),
        (both_built && was.compiler != is.compiler, "the compiler changed"),
        (was.casegrade != is.casegrade, "casegrade changed"),
    ];
    let mut causes: Vec<String> =
        possible.iter().filter(|(holds, _)| *holds).map(|(_, cause)| (*cause).to_owned()).collect();
    let verdicts: HashMap<&str, _> =
        old.cases.iter().map(|case| (&*case.name, case.verdict)).collect();
    let mut turned = new
        .cases
        .iter()
        .filter(|case| verdicts.get(&*case.name).is_some_and(|verdict| *verdict != case.verdict));
    if let Some(first) = turned.next() {
        let others = match turned.count() {
            0 => String::new(),
            count => format!(", and {} differently", text::count(count, "more case") + " ended"),
        };
        causes.push(format!("{} is now {}{others}", first.name, first.verdict.name()));
    }
    if causes.is_empty() {
        causes.push(if new.note.is_empty() {
            format!("it was: {}", old.note)
        } else {
            new.note.clone()
        });
    }
    causes.join("; ")
}
