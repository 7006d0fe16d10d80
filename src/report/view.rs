//! What is shown of one student's work. This is the one place that decides what a student may see.
//!
//! A student's view is made by copying what is allowed, so a new field of the evidence starts hidden.

use std::borrow::Cow;

use super::disclosure::case_for_student;
use super::fix::{self, FixView};
use super::holds::{Hold, holds};
use super::line_notes::{self, LineNote};
use super::listing::{self, Listing};
use super::reasons::{self, Reasons};
use super::sum::Sum;
use super::words;
use crate::model::{
    Action, CaseResult, Decisions, Evidence, Failure, File, Grade, PartMark, Points, RaisedConcern,
    Remark, Reply, RuleOutcome, RuleResult, Score, Stage, Status, Verdict, count_passed,
};
use crate::text::{count, printable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    Student,
    Instructor,
}

/// The formats that students read take only this.
pub struct StudentView<'a>(View<'a>);

pub struct View<'a> {
    pub audience: Audience,
    pub title: &'a str,
    pub is_assignment: bool,
    pub who: String,
    pub status: Status,
    pub score: Option<Score>,
    pub max_score: Score,
    /// The score and its maximum in the LMS, where that has another scale.
    pub scaled: Option<(Score, Score)>,
    /// Why there is no mark yet.
    pub holds: Vec<Hold<'a>>,
    pub sum: Option<Sum>,
    pub adjustments: Vec<String>,
    /// Those about the whole.
    pub comments: Vec<&'a str>,
    /// What markers put on lines.
    pub line_notes: Vec<LineNote>,
    /// For a student: the files that have such notes.
    pub marked_source: Option<Listing>,
    /// For the instructor: the names of what was handed in.
    pub files: &'a [String],
    pub exercises: Vec<ExerciseView<'a>>,
    /// When and how it arrived, and what was done to make it usable.
    pub hand_in: Vec<String>,
    pub tools: String,
}

pub struct ExerciseView<'a> {
    pub name: &'a str,
    /// Before any hold.
    pub status: Status,
    /// Why nothing was run.
    pub cause: Option<String>,
    pub parts: &'a [PartMark],
    /// In an assignment; a lone problem's is that of the whole.
    pub sum: Option<Sum>,
    pub build_log: Option<&'a str>,
    pub fix: Option<FixView<'a>>,
    pub diagnoses: Vec<Remark>,
    pub cases: Cow<'a, [CaseResult]>,
    pub smallest_failure: Option<&'a Failure>,
    pub first_output: Option<&'a str>,
    pub rules: Vec<RuleView<'a>>,
    pub repairs: &'a [String],
}

pub struct RuleView<'a> {
    pub name: &'a str,
    pub outcome: RuleOutcome,
    pub action: &'a Action,
    pub remarks: &'a [Remark],
    pub is_waived: bool,
    pub reply: Option<Reply>,
}

impl<'a> StudentView<'a> {
    /// `lms_maximum` is what the gradebook's column is out of.
    pub fn new(grade: &'a Grade, lms_maximum: Option<&Points>) -> Self {
        let other_scale = lms_maximum.filter(|maximum| **maximum != grade.mark.max_points);
        let scaled = other_scale.and_then(|it| Some((grade.mark.score_out_of(it)?, it.round())));
        Self(View { scaled, ..View::new(grade, Audience::Student) })
    }

    /// `sources` is asked only where a marker has put something on a line.
    pub fn with_sources(mut self, sources: impl FnOnce() -> Vec<File>) -> Self {
        let notes = &self.0.line_notes;
        if !notes.is_empty() {
            let mut files = sources();
            files.retain(|file| notes.iter().any(|note| note.place.file == printable(&file.name)));
            self.0.marked_source = Some(Listing::of(files, notes.clone(), listing::FOR_ONE_PAGE));
        }
        self
    }

    pub(super) fn view(&self) -> &View<'a> {
        &self.0
    }
}

impl<'a> View<'a> {
    pub fn for_instructor(grade: &'a Grade) -> Self {
        Self::new(grade, Audience::Instructor)
    }

    fn new(grade: &'a Grade, audience: Audience) -> Self {
        let Grade { evidence, decisions, mark, .. } = grade;
        // A student would take any number for the mark.
        let shows_points = match audience {
            Audience::Student => mark.status.has_mark(),
            Audience::Instructor => mark.status.was_checked(),
        };
        let exercises =
            (0..evidence.exercises.len()).map(|it| exercise(grade, it, audience, shows_points));
        Self {
            audience,
            title: evidence.title(),
            is_assignment: evidence.assignment.is_some(),
            who: words::who(grade),
            status: mark.status,
            score: mark.score(),
            max_score: mark.max_points.round(),
            scaled: None,
            holds: if mark.status == Status::Held { holds(grade) } else { Vec::new() },
            sum: shows_points.then(|| Sum::of(grade)),
            adjustments: if shows_points { Reasons::of(grade).adjustments() } else { Vec::new() },
            comments: decisions.iter().flat_map(comments).collect(),
            line_notes: Vec::from_iter(
                grade.marking().iter().flat_map(|it| line_notes::of_markers(it, shows_points)),
            ),
            marked_source: None,
            files: if audience == Audience::Instructor { &evidence.files } else { &[] },
            exercises: exercises.collect(),
            hand_in: hand_in(evidence),
            tools: tools(evidence),
        }
    }
}

impl ExerciseView<'_> {
    pub fn passed(&self) -> String {
        format!("{} of {} passed", count_passed(&self.cases), count(self.cases.len(), "case"))
    }

    /// The proven causes, which come before any guess.
    pub fn hints(&self) -> &[Remark] {
        self.fix.as_ref().map_or(&[], |fix| &fix.hints)
    }

    /// Beside a proof, a guess may be true and still not be the cause.
    pub fn title_of_diagnoses(&self) -> &'static str {
        if self.fix.is_some() { "Also noticed" } else { "Likely cause" }
    }

    pub fn unmet_rules(&self) -> impl Iterator<Item = &RuleView<'_>> {
        self.rules.iter().filter(|rule| rule.is_unmet())
    }
}

impl RuleView<'_> {
    pub fn is_unmet(&self) -> bool {
        self.outcome != RuleOutcome::Met && !self.is_waived
    }

    pub fn standing(&self) -> &'static str {
        match (self.outcome, self.action, self.reply) {
            (RuleOutcome::Met, ..) => "met",
            _ if self.is_waived => "set aside by the instructor",
            (RuleOutcome::Undetermined, _, Some(Reply::Accepted)) => "accepted by the instructor",
            (RuleOutcome::Undetermined, _, Some(Reply::Rejected)) => {
                "not met, as the instructor found"
            }
            (RuleOutcome::Undetermined, ..) => "could not be decided automatically",
            (_, Action::Flag | Action::Hold, Some(Reply::Accepted)) => {
                "not met, and accepted by the instructor"
            }
            (_, Action::Flag, Some(Reply::Rejected)) => "not met",
            (_, Action::Flag, _) => "not met; pointed out to the instructor",
            _ => "not met",
        }
    }

    /// The verdict whose sign and colour suit it.
    pub fn verdict(&self) -> Verdict {
        match self.outcome {
            RuleOutcome::Met => Verdict::Passed,
            _ if self.is_waived => Verdict::Skipped,
            RuleOutcome::Undetermined => Verdict::Unclear,
            RuleOutcome::Broken => Verdict::WrongOutput,
        }
    }
}

fn exercise(
    grade: &Grade,
    index: usize,
    audience: Audience,
    shows_points: bool,
) -> ExerciseView<'_> {
    let (found, mark) = (&grade.evidence.exercises[index], &grade.mark.exercises[index]);
    let is_instructor = audience == Audience::Instructor;
    let replies = Vec::from_iter(
        grade.mark.concerns.iter().filter(|it| it.exercise == Some(index) && it.reply.is_some()),
    );
    let reply_to = |name: &str, kind: &str| {
        let is_it = |it: &&&RaisedConcern| {
            it.concern.kind() == kind && it.concern.name().as_deref() == Some(name)
        };
        replies.iter().find(is_it)?.reply
    };
    // What tells of our own failure may quote the instructor's code.
    let shows_cause = is_instructor || mark.judged_status != Status::Incomplete;
    let for_student = |case: &CaseResult| case_for_student(case, reply_to(&case.name, "unclear"));
    ExerciseView {
        name: &found.problem,
        status: mark.judged_status,
        cause: matches!(found.stage, Stage::Rejected { .. } | Stage::Aborted { .. })
            .then(|| reasons::outcome(found))
            .filter(|_| shows_cause),
        parts: if shows_points { &mark.parts } else { &[] },
        sum: (shows_points && grade.evidence.assignment.is_some()).then(|| Sum::of_exercise(mark)),
        build_log: found.stage.log().filter(|_| shows_cause),
        fix: found.fix.as_ref().map(|fix| FixView::of(fix, &found.diagnoses, audience)),
        diagnoses: fix::set_apart(found),
        cases: if is_instructor {
            Cow::Borrowed(&found.cases)
        } else {
            found.cases.iter().map(for_student).collect()
        },
        smallest_failure: found.smallest_failure.as_deref(),
        first_output: found.first_output.as_deref().filter(|_| is_instructor),
        rules: Vec::from_iter(found.rules.iter().map(
            |RuleResult { name, outcome, action, remarks }| RuleView {
                name,
                outcome: *outcome,
                action,
                remarks,
                is_waived: mark.waived_rules.contains(name),
                reply: reply_to(name, "rule"),
            },
        )),
        repairs: &found.repairs,
    }
}

fn comments(Decisions { row, marking, .. }: &Decisions) -> impl Iterator<Item = &str> {
    let in_review = marking.comments.iter().filter(|it| it.place.is_none()).map(|it| &it.text);
    row.comment.iter().chain(in_review).map(String::as_str)
}

fn hand_in(Evidence { receipt, unplaced, repairs, .. }: &Evidence) -> Vec<String> {
    let clock = |time: jiff::civil::DateTime| time.strftime("%Y-%m-%d at %H:%M").to_string();
    let facts = [
        receipt.time.map(|time| format!("Received {}", clock(time))),
        receipt.deadline.map(|time| format!("Your own deadline was {}", clock(time))),
        receipt.late.then(|| "The LMS marked it late".to_owned()),
        receipt.is_draft.then(|| "The LMS has it as a draft that was never submitted".to_owned()),
        receipt.attempt.map(|(attempt, attempts)| format!("Attempt {attempt} of {attempts}")),
    ];
    let unplaced = unplaced
        .iter()
        .map(|file| format!("{file} fits no exercise by its name, so it was not graded"));
    facts.into_iter().flatten().chain(unplaced).chain(repairs.iter().cloned()).collect()
}

fn tools(evidence: &Evidence) -> String {
    let provenances = || evidence.exercises.iter().map(|it| &it.provenance);
    let version = provenances().next().map_or("", |it| &it.casegrade);
    match words::distinct(provenances().filter_map(|it| it.compiler.as_deref())).join(" and ") {
        compilers if compilers.is_empty() => format!("casegrade {version}"),
        compilers => format!("casegrade {version} with {compilers}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Disclosure;
    use crate::report::specimens::{held, leaky};

    fn shown_of(grade: &Grade) -> String {
        let student = StudentView::new(grade, None);
        let exercise = &student.view().exercises[0];
        format!(
            "{:?}",
            (&exercise.cases, exercise.first_output, &student.view().hand_in, exercise.repairs)
        )
    }

    fn disclosed_at(level: Disclosure) -> String {
        let shown = shown_of(&leaky(level));
        let secrets =
            "SYMPTOM SORT HINT ARGUMENT STDIN FILE SUMMARY EVIDENCE STDOUT STDERR ENDING REVIEW";
        Vec::from_iter(secrets.split(' ').filter(|secret| shown.contains(secret))).join(" ")
    }

    #[test]
    fn each_level_discloses_what_it_names_and_no_more() {
        assert_eq!(disclosed_at(Disclosure::Verdict), "");
        assert_eq!(disclosed_at(Disclosure::Hint), "SYMPTOM SORT HINT");
        assert_eq!(disclosed_at(Disclosure::Input), "SYMPTOM SORT HINT ARGUMENT STDIN FILE");
        assert_eq!(
            disclosed_at(Disclosure::Everything),
            "SYMPTOM SORT HINT ARGUMENT STDIN FILE SUMMARY EVIDENCE STDOUT STDERR ENDING"
        );
    }

    #[test]
    fn neither_an_exit_status_nor_our_own_failure_carries_a_secret_out() {
        let shown = |level, verdict| {
            let mut grade = leaky(level);
            grade.evidence.exercises[0].cases[0].verdict = verdict;
            shown_of(&grade)
        };
        assert!(!shown(Disclosure::Hint, Verdict::BadExit).contains("SYMPTOM"));
        assert!(!shown(Disclosure::Everything, Verdict::GraderError).contains("ENDING"));
    }

    #[test]
    fn held_work_keeps_no_number_that_looks_like_a_mark() {
        let grade = held("kim");
        let student = StudentView::new(&grade, Some(&Points::from(20)));
        let view = student.view();
        assert!(view.sum.is_none() && view.scaled.is_none() && view.exercises[0].parts.is_empty());
    }
}
