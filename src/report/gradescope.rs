//! Gradescope's `results.json`. Students read it, so it is made from their view of the grade.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::{StudentView, for_student, plain, words};
use crate::model::{self, CaseResult, Grade, Score, Status, Verdict};
use crate::score;

/// When Gradescope shows a test to its student.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterDueDate,
    #[default]
    AfterPublished,
    Hidden,
}

#[derive(Serialize)]
struct Results {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Score>,
    output: String,
    /// By default `vector<int>` would be read as HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    stdout_visibility: Visibility,
    extra_data: serde_json::Value,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Score>,
    output: String,
    visibility: Visibility,
}

impl Visibility {
    pub const ALL: [Self; 4] =
        [Self::Visible, Self::AfterDueDate, Self::AfterPublished, Self::Hidden];

    pub fn name(self) -> &'static str {
        match self {
            Self::Visible => "visible",
            Self::AfterDueDate => "after_due_date",
            Self::AfterPublished => "after_published",
            Self::Hidden => "hidden",
        }
    }
}

/// `secret` is the visibility of the secret cases, and of the scores that they go into.
pub fn write(grade: &Grade, secret: Visibility, out: impl Write) -> Result<()> {
    if grade.status == Status::Incomplete {
        return write_ungraded(out);
    }
    // Gradescope has no way to hold work, and would turn the lack of a score into a zero.
    let score =
        grade.score.or_else(|| score::if_accepted(grade)).unwrap_or(grade.provisional_score);
    let view = for_student(grade);
    let shown = view.grade();
    let visibility = |is_secret| if is_secret { secret } else { Visibility::Visible };
    let parts = shown.parts.iter().map(|part| Test {
        score: Some(part.score),
        max_score: Some(part.max_score),
        visibility: visibility(shown.cases.iter().any(is_secret)),
        ..Test::new(&part.name, part.score >= part.max_score, String::new())
    });
    let cases = shown.cases.iter().map(|case| Test {
        visibility: visibility(is_secret(case)),
        ..Test::new(&case.name, case.verdict == Verdict::Passed, plain::case(case))
    });
    Results::new(Some(score), grade.status, overview(&view), parts.chain(cases).collect())
        .write(out)
}

/// Says that grading failed. It awards 0 of 0, as the format wants a score somewhere.
pub fn write_ungraded(out: impl Write) -> Result<()> {
    let advice = "Tell your instructor, who can see the cause and run the grader again.";
    let notice = Test {
        score: Some(Score::default()),
        max_score: Some(Score::default()),
        ..Test::new("Not graded", false, advice.to_owned())
    };
    let meaning = words::meaning(Status::Incomplete).unwrap_or_default();
    Results::new(None, Status::Incomplete, meaning.to_owned(), vec![notice]).write(out)
}

fn is_secret(case: &CaseResult) -> bool {
    model::is_withheld(&case.name, case.disclosure)
}

fn overview(view: &StudentView) -> String {
    let grade = view.grade();
    let mut paragraphs = Vec::from_iter(words::meaning(grade.status).map(str::to_owned));
    // The note of work that ran counts the failed cases, the secret ones included.
    if matches!(grade.status, Status::BuildFailed | Status::Rejected) {
        paragraphs.push(grade.note.clone());
    }
    if grade.status == Status::Held {
        paragraphs.push("Until then, the score here is provisional.".to_owned());
    }
    paragraphs.extend(grade.adjustments.iter().cloned());
    paragraphs.extend(plain::remarks(grade));
    words::printable_lines(&paragraphs.join("\n\n"))
}

impl Test {
    fn new(name: &str, passed: bool, output: String) -> Self {
        Self {
            name: name.to_owned(),
            status: if passed { "passed" } else { "failed" },
            score: None,
            max_score: None,
            output,
            visibility: Visibility::Visible,
        }
    }
}

impl Results {
    fn new(score: Option<Score>, status: Status, output: String, tests: Vec<Test>) -> Self {
        Self {
            score,
            output,
            output_format: "text",
            test_output_format: "text",
            test_name_format: "text",
            stdout_visibility: Visibility::Hidden,
            extra_data: serde_json::json!({ "status": status }),
            tests,
        }
    }

    fn write(&self, mut out: impl Write) -> Result<()> {
        Ok(writeln!(out, "{}", serde_json::to_string_pretty(self)?)?)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::Disclosure;
    use crate::report::specimens::{held, leaky, unrun, written, wrong};

    fn results(grade: &Grade) -> Value {
        serde_json::from_str(&written(|out| write(grade, Visibility::default(), out))).unwrap()
    }

    #[test]
    fn samples_show_at_once_and_secret_cases_after_publication() {
        let results = results(&wrong("ben"));
        let tests = results["tests"].as_array().unwrap().iter();
        let rows = tests.map(|test| json!([test["name"], test["status"], test["visibility"]]));
        assert_eq!(
            Value::from_iter(rows),
            json!([
                ["group", "passed", "after_published"],
                ["liberties", "failed", "after_published"],
                ["sample/1", "failed", "visible"],
                ["sample/2", "passed", "visible"],
                ["secret/1", "failed", "after_published"],
            ])
        );
        assert_eq!((&results["score"], &results["output_format"]), (&json!(75), &json!("text")));
    }

    #[test]
    fn a_secret_case_gives_nothing_away() {
        let results = results(&leaky(Disclosure::Verdict)).to_string();
        assert!(["STDIN", "STDOUT", "SUMMARY", "REVIEW"].iter().all(|s| !results.contains(s)));
    }

    #[test]
    fn held_work_has_a_provisional_score_and_our_own_failure_has_none() {
        let provisional = results(&held("dee"));
        assert_eq!(provisional["score"], 100);
        assert!(provisional["output"].as_str().unwrap().contains("provisional"));
        let failed = results(&unrun("eli", Status::Incomplete, "the disk was full"));
        assert_eq!((failed.get("score"), &failed["tests"][0]["max_score"]), (None, &json!(0)));
    }
}
