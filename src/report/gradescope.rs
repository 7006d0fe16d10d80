//! Gradescope's `results.json`. Students read it, so it is made from their view of the grade.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::view::View;
use super::{StudentView, plain, words};
use crate::model::{self, CaseResult, Grade, Score, Status, Verdict};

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
    let mark = &grade.mark;
    if mark.status == Status::Incomplete {
        return write_ungraded(out);
    }
    let student = StudentView::new(grade, None);
    let view = student.view();
    let visibility = |is_secret| if is_secret { secret } else { Visibility::Visible };
    let mut tests = Vec::new();
    for (index, exercise) in view.exercises.iter().enumerate() {
        let name = |name| grade.evidence.qualified(index, name);
        tests.extend(exercise.parts.iter().map(|part| Test {
            score: Some(part.score()),
            max_score: Some(part.max_points.round()),
            visibility: visibility(exercise.cases.iter().any(is_secret)),
            ..Test::new(&name(&part.name), part.points >= part.max_points, String::new())
        }));
        tests.extend(exercise.cases.iter().map(|case| Test {
            visibility: visibility(is_secret(case)),
            ..Test::new(&name(&case.name), case.verdict == Verdict::Passed, plain::case(case))
        }));
    }
    // Gradescope has no way to hold work, and would turn the lack of a score into a zero.
    // An open hold takes no points, and unclear output earns none.
    Results::new(Some(mark.rounded(&mark.points)), mark.status, overview(view), tests).write(out)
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

/// Students see this at once, so it does not tell how the secret cases went.
fn overview(view: &View) -> String {
    let mut paragraphs = Vec::from_iter(words::meaning(view.status).map(str::to_owned));
    if view.status == Status::Held {
        paragraphs.push("Until then, the score here is provisional.".to_owned());
    }
    paragraphs.extend(view.adjustments.iter().cloned());
    for exercise in &view.exercises {
        let mut remarks = Vec::from_iter(exercise.cause.clone());
        remarks.extend(
            (exercise.status == Status::BuildFailed).then(|| "does not compile".to_owned()),
        );
        remarks.extend(plain::remarks(exercise));
        paragraphs.extend(
            (view.is_assignment && !remarks.is_empty()).then(|| format!("== {} ==", exercise.name)),
        );
        paragraphs.extend(remarks);
    }
    paragraphs.extend(view.hand_in.iter().cloned());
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
    use crate::report::specimens::{aborted, held, leaky, written, wrong};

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
        let failed = results(&aborted("eli"));
        assert_eq!((failed.get("score"), &failed["tests"][0]["max_score"]), (None, &json!(0)));
    }
}
