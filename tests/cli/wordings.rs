//! The bundled problems, on programs that word their output in their own way.

use serde_json::Value;

use crate::support::{Desk, repository, verdicts};

/// Grades the programs of a list as one class. Gives each one's result, and what its heading says
/// after its name.
fn grade(list: &str) -> Vec<(Value, String)> {
    let fixture = |name| {
        std::fs::read_to_string(repository(&format!("tests/fixtures/wordings/{name}"))).unwrap()
    };
    let (shared, list) = (fixture("go.h"), fixture(list));
    let desk = Desk::new();
    desk.copy("cases/go", "go");
    let mut headings = Vec::new();
    for program in list.split("\n== ").skip(1) {
        let (heading, body) = program.split_once('\n').unwrap();
        let (name, remark) = heading.split_once(": ").unwrap_or((heading, ""));
        desk.write(
            &format!("class/{name}/main.cpp"),
            format!("{shared}\nint main() {{\n{body}\n}}\n"),
        );
        desk.write(&format!("class/{name}/work-history.txt"), "Monday: wrote it.\n");
        headings.push((name, remark));
    }
    desk.run("grade go class --out marks").exits(0);
    headings.into_iter().map(|(name, remark)| (desk.result("marks", name), remark.into())).collect()
}

#[test]
fn right_programs_get_full_marks_in_any_wording() {
    let results = grade("right.txt");
    assert!(results.len() >= 40);
    let marked_down: Vec<_> = (results.iter().map(|(result, _)| result))
        .filter(|result| result["score"] != 100)
        .map(|result| (&result["submission"], &result["score"], &result["note"]))
        .collect();
    assert!(marked_down.is_empty(), "{marked_down:#?}");
}

#[test]
fn wrong_programs_lose_just_the_parts_that_they_get_wrong() {
    let results = grade("wrong.txt");
    assert!(results.len() >= 20);
    for (result, wrong_parts) in &results {
        let name = &result["submission"];
        let parts = result["parts"].as_array().unwrap().iter();
        let lost = parts.filter(|part| part["score"] != part["max_score"]);
        let lost: Vec<_> = lost.map(|part| part["name"].as_str().unwrap()).collect();
        assert_eq!(&lost.join(" "), wrong_parts, "{name}");
        assert_eq!(result["status"], "graded", "{name}");
        assert!(verdicts(result).iter().all(|v| v == "passed" || v == "wrong-output"), "{name}");
    }
    for name in ["no-liberties", "liberties-not-counted", "guesses-the-liberties"] {
        let (result, _) = results.iter().find(|(result, _)| result["submission"] == name).unwrap();
        assert_eq!(result["score"], 80, "{name}");
    }
}

#[test]
fn a_bill_is_marked_by_the_same_checks() {
    let desk = Desk::new();
    desk.copy("cases/bill", "bill").run("verify bill").exits(0);
    desk.run("test bill bill/submissions/tip-on-tax")
        .exits(1)
        .says("Tip: expected 7.50, yours 8.10");
}
