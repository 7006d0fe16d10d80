//! Cases, failures and rules as the public JSON has them.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::model::{self, Action, Difference, Disclosure, Side};

#[derive(Serialize)]
pub struct Case<'a> {
    name: &'a str,
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    disclosure: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symptom: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<Failure<'a>>,
}

#[derive(Serialize)]
pub struct Failure<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<&'a str>,
    mistakes: Vec<Mistake<'a>>,
    hints: &'a [String],
    args: &'a [String],
    stdin: &'a str,
    files: &'a BTreeMap<String, String>,
    stdout: &'a str,
    stderr: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    transcript: Vec<Value>,
    #[serde(skip_serializing_if = "str::is_empty")]
    judge_message: &'a str,
}

#[derive(Serialize)]
struct Mistake<'a> {
    check: &'a str,
    sort: &'a str,
    summary: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slot: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Rule<'a> {
    name: &'a str,
    outcome: &'static str,
    action: Value,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    waived: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<Remark>,
}

#[derive(Serialize)]
pub struct Remark {
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Value>,
}

impl<'a> Case<'a> {
    pub fn of(case: &'a model::CaseResult) -> Self {
        Self {
            name: &case.name,
            verdict: case.verdict.name(),
            disclosure: match case.disclosure {
                Disclosure::Verdict => Some("verdict"),
                Disclosure::Hint => Some("hint"),
                Disclosure::Input => Some("input"),
                Disclosure::Everything => None,
            },
            symptom: case.symptom.as_deref(),
            failure: case.failure.as_deref().map(Failure::of),
        }
    }
}

impl<'a> Failure<'a> {
    pub fn of(failure: &'a model::Failure) -> Self {
        let mistake = |mistake: &'a model::Mistake| Mistake {
            check: &mistake.check,
            sort: &mistake.sort,
            summary: &mistake.summary,
            evidence: mistake.evidence.as_ref().map(difference),
            slot: mistake.slot.as_deref(),
        };
        Self {
            ending: failure.ending.as_deref(),
            mistakes: failure.mistakes.iter().map(mistake).collect(),
            hints: &failure.hints,
            args: &failure.args,
            stdin: &failure.stdin,
            files: &failure.files,
            stdout: &failure.stdout,
            stderr: &failure.stderr,
            transcript: Vec::from_iter(failure.transcript.iter().map(|turn| {
                json!({"stream": if turn.is_input { "stdin" } else { "stdout" }, "text": turn.text})
            })),
            judge_message: &failure.judge_message,
        }
    }
}

fn difference(difference: &Difference) -> Value {
    let line = |line: &model::DiffLine| {
        let side = match line.side {
            Side::Both => "both",
            Side::Expected => "expected",
            Side::Actual => "actual",
            Side::Gap => "gap",
        };
        let spans =
            line.spans.iter().map(|span| json!({"text": span.text, "changed": span.changed}));
        json!({"side": side, "number": line.number, "spans": Value::from_iter(spans)})
    };
    match difference {
        Difference::Diff(lines) => json!({"diff": Value::from_iter(lines.iter().map(line))}),
        Difference::Grids(model::Grids { expected, actual, wrong, origin }) => {
            json!({"grids": {"expected": expected, "actual": actual, "wrong": wrong, "origin": origin}})
        }
    }
}

impl<'a> Rule<'a> {
    pub fn of(rule: &'a model::RuleResult, waived: bool) -> Self {
        Self {
            name: &rule.name,
            outcome: rule.outcome.name(),
            action: match &rule.action {
                Action::Flag => json!("flag"),
                Action::Deduct(points) => json!({"deduct": points}),
                Action::Hold => json!("hold"),
                Action::Zero => json!("zero"),
            },
            waived,
            remarks: rule.remarks.iter().map(Remark::of).collect(),
        }
    }
}

impl Remark {
    pub fn of(remark: &model::Remark) -> Self {
        let place = remark.place.as_ref().map(|it| json!({"file": it.file, "line": it.line}));
        Self { message: remark.message.clone(), place }
    }
}

#[derive(Serialize)]
pub struct Fix<'a> {
    edits: Vec<FixedLine<'a>>,
}

#[derive(Serialize)]
struct FixedLine<'a> {
    file: &'a str,
    line: usize,
    from: &'a str,
    to: &'a str,
}

impl<'a> Fix<'a> {
    /// `None` where its lines are withheld.
    pub fn of(fix: &'a model::Fix) -> Option<Self> {
        let edit = |model::FixedLine { file, line, from, to }: &'a _| FixedLine {
            file,
            line: *line,
            from,
            to,
        };
        (!fix.lines.is_empty()).then(|| Self { edits: fix.lines.iter().map(edit).collect() })
    }
}
