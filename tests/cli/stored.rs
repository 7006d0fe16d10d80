//! What users stored with a released casegrade still opens. The fixtures are never regenerated.

use crate::classroom::{assert_marks, assert_tells};
use crate::review_support::{Server, assert_has};
use crate::support::Desk;

#[test]
fn a_problem_results_and_a_marks_file_of_format_1_are_read_whole() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/format-1", ".");
    desk.run("grade add class --out marks").exits(0).says("No marks changed");
    let ana = desk.result("marks", "ana.sh");
    assert_eq!((&ana["score"], &ana["judgement"]["comment"]), (&8.5.into(), &"Indent it.".into()));
    assert_eq!(ana.get("review"), None);
    assert_eq!(desk.result("marks", "bo.sh")["score"], 5);
}

/// What commit 0ce1711 gave for `format-1-holds`.
const MARKS_OF_FORMAT_1: [(&str, &str); 5] = [
    ("accepted", "100"),
    ("unclear", "100"),
    ("waiting", "held"),
    ("changed", "28.33"),
    ("Z-absent", "0"),
];

#[test]
fn decisions_of_format_1_hold_for_the_work_that_they_were_made_on() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/format-1-holds", ".");
    std::fs::rename(desk.path("marks"), desk.path("out")).unwrap();
    desk.run("regrade out").exits(2).says("casegrade grade PROBLEM SUBMISSIONS --out out --roster");
    desk.run("grade sum class --out out --roster roster.csv").exits(0).says("No marks changed");
    assert_marks(&desk, &MARKS_OF_FORMAT_1);
    assert_tells(&desk, "changed", "review", "has changed since");
    desk.write("class/accepted/main.sh", "echo").run("regrade out").exits(0);
    assert_eq!(desk.result("out", "accepted")["status"], "held");
}

#[test]
fn shards_of_format_1_are_merged() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/format-1-holds", ".");
    desk.run("merge shard-1 shard-2 --out out --roster roster.csv --marks marks/marks.csv")
        .exits(0);
    assert_marks(&desk, &MARKS_OF_FORMAT_1);
}

#[test]
fn an_assignment_and_a_marks_folder_of_format_2_are_read_whole() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/format-2", ".");
    desk.run("regrade out").exits(0).says("No marks changed");
    let gradebook = desk.read("out/gradebook.csv");
    for row in ["ada,,,graded,4.5,5", "bo,,,graded,3,5", "cy,,,held,,5"] {
        assert!(gradebook.contains(row), "no {row} in {gradebook}");
    }
}

#[test]
fn a_marks_folder_of_format_2_can_be_marked_in_review() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/format-2", ".");
    let server = Server::start(&desk, "out", "ana");
    server.press("cy", &["accepted"]).post("publish", serde_json::json!({})).ok();
    assert_has(&desk.read("out/gradebook.csv"), &["ada,,,graded,4.5,5", "cy,,,graded,5,5"]);
}

#[test]
fn two_markers_files_and_a_marks_folder_of_format_3_are_read_whole() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/format-3", ".");
    desk.run("regrade out").exits(0).says("No marks changed");
    assert_marks(&desk, &[("ada.sh", "9"), ("bo.sh", "9.5"), ("cy.sh", "8"), ("di.sh", "held")]);
    assert_has(&desk.read("out/feedback/ada.sh.html"), &["Name the second number too."]);
}
