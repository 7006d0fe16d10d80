//! One entry of the public JSON: a submission at one problem, or its total for an assignment.

use jiff::civil::DateTime;
use serde::Serialize;

use super::findings::{Case, Failure, Fix, Remark, Rule};
use crate::model::{self, Decision, Grade, Points, Reply, Score};
use crate::report::fix;
use crate::report::problem_mark::ProblemMark;
use crate::report::reasons::{self, Reasons};

#[derive(Serialize)]
pub struct ProblemResult<'a> {
    problem: &'a str,
    submission: &'a str,
    isolation: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    student: Option<Student<'a>>,
    status: &'static str,
    score: Option<Score>,
    provisional_score: Score,
    max_score: Score,
    exact_score: Option<&'a Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score_if_accepted: Option<Score>,
    note: String,
    parts: Vec<Part<'a>>,
    rules: Vec<Rule<'a>>,
    cases: Vec<Case<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    adjustments: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    review: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    holds: Vec<Concern>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    flags: Vec<Concern>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    repairs: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    build_log: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnoses: Vec<Remark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    smallest_failure: Option<Failure<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_output: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    same_as: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    judgement: Option<Judgement<'a>>,
    receipt: Receipt<'a>,
    provenance: Provenance<'a>,
    checked: Checked<'a>,
}

#[derive(Serialize)]
pub struct Total<'a> {
    assignment: &'a str,
    submission: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    student: Option<Student<'a>>,
    status: &'static str,
    score: Option<Score>,
    provisional_score: Score,
    max_score: Score,
    exact_score: Option<&'a Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score_if_accepted: Option<Score>,
    note: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    adjustments: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    review: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    holds: Vec<Concern>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    flags: Vec<Concern>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    repairs: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    judgement: Option<Judgement<'a>>,
    receipt: Receipt<'a>,
}

#[derive(Serialize)]
struct Student<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    email: Option<&'a str>,
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    /// None only for a manual part that is not marked.
    score: Option<Score>,
    max_score: Score,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    manual: bool,
}

#[derive(Serialize)]
struct Concern {
    kind: &'static str,
    name: Option<String>,
    message: String,
    reply: Option<&'static str>,
}

#[derive(Serialize)]
struct Judgement<'a> {
    deduction: Option<&'a Points>,
    decision: Option<&'static str>,
    r#override: Option<&'a Points>,
    extension: Option<&'a Points>,
    comment: Option<&'a str>,
    hand_in: String,
}

#[derive(Serialize)]
struct Receipt<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    lms: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    late: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<DateTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deadline: Option<DateTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attempt: Option<(usize, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    feedback_entry: Option<&'a str>,
}

#[derive(Serialize)]
struct Provenance<'a> {
    casegrade: &'a str,
    compiler: Option<&'a str>,
    problem_hash: &'a str,
    submission_hash: Option<&'a str>,
}

#[derive(Serialize)]
struct Checked<'a> {
    status: &'static str,
    reason: String,
    points: Points,
    max_points: &'a Points,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unclear: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points_if_accepted: Option<&'a Points>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    doubts: &'a [String],
}

impl<'a> ProblemResult<'a> {
    pub fn of(grade: &'a Grade, index: usize) -> Self {
        let Grade { evidence, decisions, mark: whole, .. } = grade;
        let (found, mark) = (&evidence.exercises[index], &whole.exercises[index]);
        let (reasons, provenance) = (Reasons::of_exercise(grade, index), &found.provenance);
        let ProblemMark { status, points, max_points } = ProblemMark::of(grade, index);
        let part = |part: &'a model::PartMark| Part {
            name: &part.name,
            score: Some(part.score()),
            max_score: part.max_points.round(),
            manual: false,
        };
        let manual_parts = mark.manual_parts.iter().map(|part| Part {
            name: &part.name,
            score: part.score(),
            max_score: part.max_points.round(),
            manual: true,
        });
        let if_accepted = whole.if_accepted.as_ref().filter(|_| evidence.assignment.is_none());
        Self {
            problem: &found.problem,
            submission: &evidence.submission,
            isolation: found.isolation.name(),
            student: evidence.student.as_ref().map(Student::of),
            status: status.name(),
            score: points.map(|points| mark.rounded(points)),
            provisional_score: mark.rounded(&mark.checked_points()),
            max_score: max_points.round(),
            exact_score: points,
            score_if_accepted: if_accepted.map(|points| whole.rounded(points)),
            note: reasons.note(),
            parts: mark.parts.iter().map(part).chain(manual_parts).collect(),
            rules: found
                .rules
                .iter()
                .map(|it| Rule::of(it, mark.waived_rules.contains(&it.name)))
                .collect(),
            cases: found.cases.iter().map(Case::of).collect(),
            adjustments: reasons.adjustments(),
            review: reasons.review(),
            holds: concerns(reasons, true),
            flags: concerns(reasons, false),
            repairs: &found.repairs,
            build_log: found.stage.log(),
            diagnoses: found
                .fix
                .iter()
                .flat_map(|it| fix::hints(it, &found.diagnoses))
                .chain(fix::set_apart(found))
                .map(|it| Remark::of(&it))
                .collect(),
            fix: found.fix.as_ref().and_then(Fix::of),
            smallest_failure: found.smallest_failure.as_deref().map(Failure::of),
            first_output: found.first_output.as_deref(),
            same_as: Vec::from_iter(
                grade.same_as.iter().filter(|(it, _)| *it == index).map(|(_, name)| name.as_str()),
            ),
            judgement: decisions.as_ref().filter(|it| it.are_from_marks_file()).map(Judgement::of),
            receipt: Receipt::of(&evidence.receipt),
            provenance: Provenance {
                casegrade: &provenance.casegrade,
                compiler: provenance.compiler.as_deref(),
                problem_hash: &provenance.problem_hash,
                submission_hash: provenance.submission_hash.as_deref(),
            },
            checked: Checked {
                status: mark.judged_status.name(),
                reason: reasons::outcome(found),
                points: mark.checked_points(),
                max_points,
                unclear: found.unclear.iter().map(|case| &*case.name).collect(),
                points_if_accepted: mark.points_if_unclear_accepted.as_ref(),
                doubts: &found.guesses,
            },
        }
    }
}

impl<'a> Total<'a> {
    pub fn of(grade: &'a Grade) -> Self {
        let (Grade { evidence, mark, .. }, reasons) = (grade, Reasons::of(grade));
        Self {
            assignment: evidence.title(),
            submission: &evidence.submission,
            student: evidence.student.as_ref().map(Student::of),
            status: mark.status.name(),
            score: mark.score(),
            provisional_score: mark.standing().provisional_score,
            max_score: mark.max_points.round(),
            exact_score: mark.status.has_mark().then_some(&mark.points),
            score_if_accepted: mark.if_accepted.as_ref().map(|points| mark.rounded(points)),
            note: reasons.note(),
            adjustments: reasons.adjustments(),
            review: reasons.review(),
            holds: concerns(reasons, true),
            flags: concerns(reasons, false),
            repairs: &evidence.repairs,
            judgement: grade
                .decisions
                .as_ref()
                .filter(|it| it.are_from_marks_file())
                .map(Judgement::of),
            receipt: Receipt::of(&evidence.receipt),
        }
    }
}

fn concerns(reasons: Reasons, are_holds: bool) -> Vec<Concern> {
    let concern = |raised: &model::RaisedConcern| Concern {
        kind: raised.concern.kind(),
        name: reasons.name(raised),
        message: reasons.sentence(raised),
        reply: raised.reply.map(|reply| match reply {
            Reply::Accepted => "accepted",
            Reply::Rejected => "rejected",
            Reply::Superseded | Reply::Noted => "seen",
        }),
    };
    reasons.concerns().filter(|raised| raised.is_hold == are_holds).map(concern).collect()
}

impl<'a> Student<'a> {
    fn of(model::Student { id, name, email, .. }: &'a model::Student) -> Self {
        Self { id: id.as_deref(), name: name.as_deref(), email: email.as_deref() }
    }
}

impl<'a> Judgement<'a> {
    fn of(model::Decisions { row, work, .. }: &'a model::Decisions) -> Self {
        Self {
            deduction: row.deduction.as_ref(),
            decision: row.decision.map(|decision| match decision {
                Decision::Accept => "accept",
                Decision::Zero => "zero",
                Decision::Hold => "hold",
            }),
            r#override: row.overriding.as_ref(),
            extension: row.extension.as_ref(),
            comment: row.comment.as_deref(),
            hand_in: work.label(),
        }
    }
}

impl<'a> Receipt<'a> {
    fn of(receipt: &'a model::Receipt) -> Self {
        Self {
            lms: receipt.lms.map(|lms| lms.name().to_lowercase()),
            late: receipt.late,
            time: receipt.time,
            deadline: receipt.deadline,
            attempt: receipt.attempt,
            feedback_entry: receipt.feedback_entry.as_deref(),
        }
    }
}
