//! Why there is no mark yet, in words for the student.

use crate::model::{Concern, Grade, RaisedConcern, Remark, RuleOutcome};
use crate::text::count;

pub struct Hold<'a> {
    pub reason: String,
    pub remarks: &'a [Remark],
    pub advice: &'static str,
}

/// The open holds, with one for all unclear outputs.
pub fn holds(grade: &Grade) -> Vec<Hold<'_>> {
    const WAIT: &str = "There is nothing that you need to do.";
    let open = Vec::from_iter(grade.mark.open_concerns().filter(|it| it.is_hold));
    let mut holds: Vec<Hold> = Vec::new();
    for raised in &open {
        let exercise = raised.exercise.map(|index| &grade.evidence.exercises[index]);
        let place = match raised.exercise.map(|index| grade.evidence.exercise_name(index)) {
            None | Some("") => String::new(),
            Some(name) => format!(" in {name}"),
        };
        let (reason, advice) = match &raised.concern {
            Concern::Rule { name, outcome: RuleOutcome::Broken } => (
                format!("The rule {name} is not met{place}."),
                "Your instructor decides what that costs. Ask whether you may put it right and hand in again.",
            ),
            Concern::Rule { name, .. } => (
                format!(
                    "The rule {name} could not be checked automatically{place}, so a person will check it."
                ),
                WAIT,
            ),
            Concern::Unclear(_) => {
                let is_alike = |it: &&&RaisedConcern| {
                    it.exercise == raised.exercise && matches!(it.concern, Concern::Unclear(_))
                };
                let cases = count(open.iter().filter(is_alike).count(), "case");
                (
                    format!(
                        "Your output{place} can be read two ways in {cases}, so a person will read it."
                    ),
                    "There is nothing that you need to do now. Next time, print each result once, with its label.",
                )
            }
            Concern::Typed => (
                "You typed text or a link, and uploaded no file that could be graded.".to_owned(),
                "Ask your instructor whether to upload your program as a file.",
            ),
            Concern::Unmarked(part) => (
                format!("The part {part}{place} is marked by a person, who has yet to do so."),
                WAIT,
            ),
            Concern::Disagreement(_)
            | Concern::Unknown(_)
            | Concern::FixGone
            | Concern::Rescaled => ("The marking of this work is not finished.".to_owned(), WAIT),
            Concern::WorkArrived | Concern::MarkedEarlier => (
                "This work arrived after a mark was entered, so it will be looked at again."
                    .to_owned(),
                WAIT,
            ),
            _ => (
                "Your instructor has kept this mark back.".to_owned(),
                "Ask them if you need to know why.",
            ),
        };
        let rule = exercise.iter().flat_map(|it| &it.rules).find(
            |rule| matches!(&raised.concern, Concern::Rule { name, .. } if *name == rule.name),
        );
        if holds.iter().all(|hold| hold.reason != reason) {
            holds.push(Hold { reason, remarks: rule.map_or(&[], |rule| &rule.remarks), advice });
        }
    }
    holds
}
