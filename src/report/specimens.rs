//! Grades for the tests of every format.

use anyhow::Result;
use regex::Regex;
use serde_json::{Value, json};

use crate::model::{Disclosure, Grade, Status};

pub const HOSTILE: &str =
    "</script><script>forged()</script>]]>\"'&\x1b[2J\0\u{ffff}\r\n\n::error::forged ##[error]";

/// A right answer with some fields replaced.
fn grade(submission: &str, changes: Value) -> Grade {
    let mut grade = json!({
        "problem": "go", "submission": submission, "isolation": "full", "status": "graded",
        "score": 100, "provisional_score": 100, "max_score": 100, "exact_score": "100", "note": "",
        "parts": parts(80, 20),
        "rules": [{"name": "no-globals", "outcome": "met", "action": "flag"}],
        "cases": [
            {"name": "sample/1", "verdict": "passed"},
            {"name": "sample/2", "verdict": "passed"},
            {"name": "secret/1", "verdict": "passed", "disclosure": "verdict"},
        ],
        "provenance": {"casegrade": "0.1.0", "problem_hash": "c0ffee"},
        "checked": {"status": "graded", "reason": "", "points": "100", "max_points": "100"},
    });
    grade.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    serde_json::from_value(grade).unwrap()
}

fn parts(group: u32, liberties: u32) -> Value {
    json!([
        {"name": "group", "score": group, "max_score": 80},
        {"name": "liberties", "score": liberties, "max_score": 20},
    ])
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
        "score": 75, "provisional_score": 80, "exact_score": "75", "note": "2 cases failed",
        "parts": parts(80, 0),
        "rules": [{
            "name": "no-globals", "outcome": "broken", "action": "flag",
            "remarks": [remark("`board` is a global variable", 2)],
        }],
        "cases": [
            {"name": "sample/1", "verdict": "wrong-output", "symptom": symptom, "failure": failure},
            {"name": "sample/2", "verdict": "passed"},
            {"name": "secret/1", "verdict": "wrong-output", "symptom": symptom, "disclosure": "verdict"},
        ],
        "adjustments": ["5 off for readability"],
        "review": ["no-globals is broken"],
        "diagnoses": [remark("`count` is used before it is set", 3)],
        "judgement": {"deduction": "5", "comment": "Name your variables."},
    });
    grade(submission, changes)
}

pub fn held(submission: &str) -> Grade {
    let changes = json!({
        "status": "held", "score": null, "exact_score": null, "note": "no work history",
        "review": ["work-history is broken"],
    });
    grade(submission, changes)
}

pub fn unrun(submission: &str, status: Status, note: &str) -> Grade {
    let did_not_build = status == Status::BuildFailed;
    let changes = json!({
        "status": status, "score": did_not_build.then_some(0), "provisional_score": 0,
        "exact_score": did_not_build.then_some("0"), "note": note,
        "parts": parts(0, 0), "rules": [], "cases": [],
        "build_log": did_not_build.then_some("main.cpp:3:9: error: 'vector' was not declared"),
    });
    grade(submission, changes)
}

pub fn class() -> Vec<Grade> {
    vec![
        right("ada"),
        wrong("ben"),
        unrun("cy", Status::BuildFailed, "it does not compile"),
        held("dee"),
        unrun("eli", Status::Incomplete, "the disk was full"),
        unrun("fay", Status::Missing, "nothing was handed in"),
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
    grade("lee", json!({"cases": [case], "review": ["REVIEW"], "first_output": "REVIEW"}))
}

/// `HOSTILE` in every place that a person or a program can write to.
pub fn hostile() -> Grade {
    let remarks = json!([{"message": HOSTILE, "place": {"file": HOSTILE, "line": 1}}]);
    let changes = json!({
        "student": {"id": HOSTILE, "name": HOSTILE}, "note": HOSTILE,
        "parts": [{"name": HOSTILE, "score": 0, "max_score": 100}],
        "rules": [{"name": HOSTILE, "outcome": "broken", "action": "flag", "remarks": remarks}],
        "cases": [{
            "name": HOSTILE, "verdict": "crashed", "symptom": HOSTILE, "failure": failure(|_| HOSTILE),
        }],
        "adjustments": [HOSTILE], "review": [HOSTILE], "repairs": [HOSTILE], "build_log": HOSTILE,
        "diagnoses": remarks, "smallest_failure": failure(|_| HOSTILE),
        "judgement": {"comment": HOSTILE},
    });
    grade(HOSTILE, changes)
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
