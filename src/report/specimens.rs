//! Grades for the tests of every format.

use anyhow::Result;
use regex::Regex;
use serde_json::{Value, json};

use crate::model::{Decisions, Disclosure, Evidence, Grade, MarksRow, Points, Policy, Stage, Work};
use crate::score;

pub const HOSTILE: &str =
    "</script><script>forged()</script>]]>\"'&\x1b[2J\0\u{ffff}\r\n\n::error::forged ##[error]";

/// A right answer with some fields of its evidence replaced.
fn evidence(submission: &str, changes: Value) -> Evidence {
    let mut exercise = json!({
        "problem": "go", "isolation": "full", "parts": parts("full", "full"),
        "rules": [{"name": "no-globals", "outcome": "met", "action": "flag"}],
        "cases": [
            {"name": "sample/1", "verdict": "passed"},
            {"name": "sample/2", "verdict": "passed"},
            {"name": "secret/1", "verdict": "passed", "disclosure": "verdict"},
        ],
        "provenance": {"casegrade": "0.1.0", "problem_hash": "c0ffee"},
    });
    exercise.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Evidence::of_program(submission, serde_json::from_value(exercise).unwrap())
}

fn grade(submission: &str, changes: Value) -> Grade {
    score::grade(evidence(submission, changes), &Policy::default(), None)
}

fn with_deduction(evidence: Evidence, comment: &str) -> Grade {
    let row = MarksRow {
        deduction: Some(Points::from(5)),
        comment: Some(comment.to_owned()),
        ..MarksRow::default()
    };
    let decisions = Decisions { row, work: Work::of(&evidence), ..Decisions::default() };
    score::grade(evidence, &Policy::default(), Some(decisions))
}

fn part(name: &str, points: &str, credit: &str) -> Value {
    json!({"name": name, "max_points": points, "shares": [{"weight": "1", "credit": credit}]})
}

fn parts(group: &str, liberties: &str) -> Value {
    json!([part("group", "80", group), part("liberties", "20", liberties)])
}

pub fn right(submission: &str) -> Grade {
    grade(submission, json!({}))
}

pub fn wrong(submission: &str) -> Grade {
    let symptom = "Liberties: too low";
    let grids = json!({
        "expected": ["B*", "*-"], "actual": ["B*", "--"], "wrong": [[1, 0]], "origin": 0,
    });
    let failure = json!({
        "mistakes": [{
            "check": "Liberties", "sort": "too low", "summary": "row 1, column 0 should be *",
            "evidence": {"grids": grids},
        }],
        "hints": ["Look in all four directions."],
        "stdin": "0 0", "files": {"go.txt": "b  -\n-  -"}, "stdout": "B *\n- -\nLiberties: 1",
    });
    let remark =
        |message, line| json!({"message": message, "place": {"file": "main.cpp", "line": line}});
    let changes = json!({
        "parts": parts("full", "nothing"),
        "rules": [{
            "name": "no-globals", "outcome": "broken", "action": "flag",
            "remarks": [remark("`board` is a global variable", 2)],
        }],
        "cases": [
            {"name": "sample/1", "verdict": "wrong-output", "symptom": symptom, "failure": failure},
            {"name": "sample/2", "verdict": "passed"},
            {"name": "secret/1", "verdict": "wrong-output", "symptom": symptom, "disclosure": "verdict"},
        ],
        "diagnoses": [remark("`count` is used before it is set", 3)],
    });
    with_deduction(evidence(submission, changes), "Name your variables.")
}

pub fn held(submission: &str) -> Grade {
    grade(
        submission,
        json!({"rules": [{"name": "work-history", "outcome": "broken", "action": "hold"}]}),
    )
}

pub fn unrun(submission: &str, stage: Stage) -> Grade {
    grade(
        submission,
        json!({"stage": stage, "parts": parts("nothing", "nothing"), "rules": [], "cases": []}),
    )
}

pub fn aborted(submission: &str) -> Grade {
    unrun(submission, Stage::Aborted { cause: "the disk was full".to_owned(), log: None })
}

pub fn class() -> Vec<Grade> {
    let log = "main.cpp:3:9: error: 'vector' was not declared".to_owned();
    vec![
        right("ada"),
        wrong("ben"),
        unrun("cy", Stage::BuildFailed { log }),
        held("dee"),
        aborted("eli"),
        unrun("fay", Stage::Missing),
    ]
}

/// A failed run whose every text is made from the name of its field.
fn failure(text: impl Fn(&'static str) -> &'static str) -> Value {
    let line = json!({"side": "actual", "number": 1, "spans": [{"text": text("EVIDENCE"), "changed": true}]});
    json!({
        "ending": text("ENDING"),
        "mistakes": [{
            "check": "Output", "sort": text("SORT"), "summary": text("SUMMARY"),
            "evidence": {"diff": [line]},
        }],
        "hints": [text("HINT")], "args": [text("ARGUMENT")], "files": {text("FILE"): text("FILE")},
        "stdin": text("STDIN"), "stdout": text("STDOUT"), "stderr": text("STDERR"),
    })
}

/// A secret case with a word in capitals in every place that could give something away.
pub fn leaky(disclosure: Disclosure) -> Grade {
    let case = json!({
        "name": "secret/1", "verdict": "crashed", "disclosure": disclosure, "symptom": "SYMPTOM",
        "failure": failure(|field| field),
    });
    grade("lee", json!({"cases": [case], "guesses": ["REVIEW"], "first_output": "REVIEW"}))
}

/// `HOSTILE` in every place that a person or a program can write to.
pub fn hostile() -> Grade {
    let remarks = json!([{"message": HOSTILE, "place": {"file": HOSTILE, "line": 1}}]);
    let changes = json!({
        "parts": [part(HOSTILE, "100", "nothing")],
        "rules": [{"name": HOSTILE, "outcome": "broken", "action": "hold", "remarks": remarks}],
        "cases": [{
            "name": HOSTILE, "verdict": "crashed", "symptom": HOSTILE, "failure": failure(|_| HOSTILE),
        }],
        "problem": HOSTILE, "guesses": [HOSTILE], "repairs": [HOSTILE],
        "diagnoses": remarks, "smallest_failure": failure(|_| HOSTILE),
    });
    let mut evidence = evidence(HOSTILE, changes);
    evidence.student = serde_json::from_value(json!({"id": HOSTILE, "name": HOSTILE})).unwrap();
    (evidence.assignment, evidence.unplaced) = (Some(HOSTILE.to_owned()), vec![HOSTILE.to_owned()]);
    let unbuilt = unrun(HOSTILE, Stage::BuildFailed { log: HOSTILE.to_owned() });
    evidence.exercises.extend(unbuilt.evidence.exercises);
    with_deduction(evidence, HOSTILE)
}

pub fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The words of a page, a line for each line of it that has any.
pub fn visible_text(page: &str) -> String {
    let markup = Regex::new(r"(?s)<head>.*</head>|<[^>]*>").unwrap();
    let text = markup.replace_all(page, " ");
    let lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
}
