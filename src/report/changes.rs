//! Whose marks differ from the previous run's, and why.

use std::collections::HashMap;
use std::fmt;

use anyhow::Result;

use super::reasons::Reasons;
use crate::model::{
    Decisions, Evidence, ExerciseEvidence, Grade, MarksRow, PastResult, Policy, Score, Standing,
    Status, Work,
};
use crate::sheets::text_cell;
use crate::text;

/// The log's columns. Its lines are only ever added to.
pub const LOG_HEADER: &str = "\u{feff}when,submission,from,to,why\n";

pub struct Change {
    submission: String,
    /// None for a student who is new, or gone.
    from: Option<String>,
    to: Option<String>,
    why: String,
}

/// What the previous run had for one student.
pub struct Before<'a> {
    pub result: &'a PastResult,
    pub decisions: Option<&'a Decisions>,
    pub policy: &'a Policy,
}

impl Change {
    /// None where the status and the mark are as they were.
    pub fn between(before: Option<Before>, grade: &Grade, policy: &Policy) -> Option<Self> {
        let (from, to) = (before.as_ref().map(|it| it.result.standing), grade.mark.standing());
        let is_rescaled = from.is_some_and(|from| from.max_score != to.max_score);
        let (from, to) =
            (from.map(|it| standing(it, is_rescaled)), Some(standing(to, is_rescaled)));
        if from == to {
            return None;
        }
        let why = before.map_or("new".to_owned(), |before| causes(&before, grade, policy));
        Some(Self { submission: grade.evidence.submission.clone(), from, to, why })
    }

    pub fn gone(past: &PastResult) -> Self {
        Self {
            submission: past.evidence.submission.clone(),
            from: Some(standing(past.standing, false)),
            to: None,
            why: "no longer among the submissions".to_owned(),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { submission, why, .. } = self;
        match (self.from.as_deref(), self.to.as_deref()) {
            (Some(from), Some(to)) => write!(f, "{submission}: {from} -> {to} ({why})"),
            (Some(from), None) => write!(f, "{submission}: {why}, was {from}"),
            (None, to) => write!(f, "{submission}: {why}, {}", to.unwrap_or_default()),
        }
    }
}

/// Lines of CSV to add to the log.
pub fn log_lines(changes: &[Change], when: &str) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for Change { submission, from, to, why } in changes {
        let [from, to] = [from, to].map(|it| it.clone().unwrap_or_default());
        table.write_record(
            [when, submission, &from, &to, why].map(|cell| text_cell(cell).into_owned()),
        )?;
    }
    Ok(table.into_inner()?)
}

fn standing(standing: Standing, shows_maximum: bool) -> String {
    let Standing { status, score, provisional_score, max_score } = standing;
    let out_of = if shows_maximum { format!(" / {max_score}") } else { String::new() };
    match score {
        Some(score) if status == Status::Graded => format!("{score}{out_of}"),
        Some(score) => format!("{score}{out_of} {}", status.name()),
        None if provisional_score == Score::default() => status.name().to_owned(),
        None => format!("{} with {provisional_score}{out_of} from the checks", status.name()),
    }
}

fn causes(before: &Before, grade: &Grade, policy: &Policy) -> String {
    let (was, is, old) = (&before.result.evidence, &grade.evidence, before.policy);
    let pairs = Vec::from_iter(same_exercises(was, is));
    let provenances = || {
        pairs
            .iter()
            .map(|&(old, new)| (&was.exercises[old].provenance, &is.exercises[new].provenance))
    };
    let row = |it: &Decisions| MarksRow { hand_in: None, ..it.row.clone() };
    let replies = |it: &Decisions| (it.replies.clone(), it.group_replies.clone());
    let undecided = Decisions::default();
    let [decided, decides] =
        [before.decisions, grade.decisions.as_ref()].map(|it| it.unwrap_or(&undecided));
    let timing =
        |Evidence { receipt, .. }: &Evidence| (receipt.time, receipt.late, receipt.deadline);
    let late_policy = |it: &Policy| (it.due, it.grace, it.late_penalty.clone());
    let has_other_exercises = pairs.len() != was.exercises.len().max(is.exercises.len());
    // Format 1 gave unusable work no fingerprint, so only its start is known.
    let is_other_work = !Work::of(was).is_still(&Work::of(is), None);
    let possible = [
        (is_other_work, "the submission changed"),
        (!is_other_work && timing(was) != timing(is), "its time or its deadline changed"),
        (
            has_other_exercises
                || provenances().any(|(old, new)| old.problem_hash != new.problem_hash),
            "the problem changed",
        ),
        (
            row(decided) != row(decides) || replies(decided) != replies(decides),
            "the marks file changed",
        ),
        (!is_other_work && decided.marking != decides.marking, "the marking in review changed"),
        (old.waived != policy.waived, "the waived rules changed"),
        (late_policy(old) != late_policy(policy), "the deadline or the late penalty changed"),
        (old.best_attempt != policy.best_attempt, "--attempt changed"),
        (
            provenances().any(|(old, new)| {
                old.compiler.as_ref().zip(new.compiler.as_ref()).is_some_and(|(a, b)| a != b)
            }),
            "the compiler changed",
        ),
        (provenances().any(|(old, new)| old.casegrade != new.casegrade), "casegrade changed"),
    ];
    let mut causes = Vec::from_iter(
        possible.iter().filter(|(holds, _)| *holds).map(|(_, cause)| (*cause).to_owned()),
    );
    let has_program = |it: &ExerciseEvidence| it.provenance.submission_hash.is_some();
    let lost = pairs.iter().filter(|&&(old, new)| {
        is.assignment.is_some()
            && has_program(&was.exercises[old])
            && !has_program(&is.exercises[new])
    });
    causes.extend(lost.map(|&(_, new)| format!("it now lacks {}", is.exercise_name(new))));
    causes.extend(turned_cases(was, is, &pairs));
    if causes.is_empty() {
        let note = Reasons::of(grade).note();
        causes.push(if note.is_empty() {
            "it could now be judged in full".to_owned()
        } else {
            note
        });
    }
    causes.join("; ")
}

/// The places of each exercise that both runs have.
fn same_exercises<'a>(
    was: &'a Evidence,
    is: &'a Evidence,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let place =
        |new| (0..was.exercises.len()).find(|&old| was.exercise_name(old) == is.exercise_name(new));
    (0..is.exercises.len()).filter_map(move |new| Some((place(new)?, new)))
}

fn turned_cases(was: &Evidence, is: &Evidence, pairs: &[(usize, usize)]) -> Option<String> {
    let mut turned = pairs.iter().flat_map(|&(old, new)| {
        let verdicts: HashMap<&str, _> =
            was.exercises[old].cases.iter().map(|case| (&*case.name, case.verdict)).collect();
        let cases = is.exercises[new].cases.iter();
        cases
            .filter(move |case| verdicts.get(&*case.name).is_some_and(|it| *it != case.verdict))
            .map(move |case| (new, case))
    });
    let (exercise, first) = turned.next()?;
    let others = match turned.count() {
        0 => String::new(),
        count => format!(", and {} ended differently", text::count(count, "more case")),
    };
    Some(format!("{} is now {}{others}", is.qualified(exercise, &first.name), first.verdict.name()))
}
