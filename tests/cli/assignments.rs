//! A folder of problems is graded as one assignment.

use serde_json::{Value, json};

use crate::classroom::{assert_holds, contents, enter, page};
use crate::support::{Desk, zip};

const GRADE: &str = "grade lab class --out out";
const DOUBLE: &str = "read n; echo $((2 * n))";
const TRIPLE: &str = "read n; echo $((3 * n))";
const SQUARE: &str = "read n; echo $((n * n))";
const POINTS: &str = "format = 1\n\
    [[exercise]]\nproblem = 'ex1'\npoints = 2\n\
    [[exercise]]\nproblem = 'ex2'\npoints = 3\n\
    [[exercise]]\nproblem = 'ex10'\npoints = 5\n";

/// ex1 doubles for 2 points, ex2 triples for 3, and ex10 squares for 5.
fn lab() -> Desk {
    let desk = Desk::with(&[("lab/assignment.toml", POINTS)]);
    for (name, answers) in [("ex1", [4, 10]), ("ex2", [6, 15]), ("ex10", [4, 25])] {
        for (case, input, answer) in [("sample/1", 2, answers[0]), ("secret/1", 5, answers[1])] {
            desk.write(&format!("lab/{name}/{case}.in"), format!("{input}\n"));
            desk.write(&format!("lab/{name}/{case}.ans"), format!("{answer}\n"));
        }
    }
    desk
}

fn hand_in(desk: &Desk, prefix: &str, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, code)| _ = desk.write(&format!("{prefix}{name}"), code));
}

fn all_right(desk: &Desk, prefix: &str) {
    hand_in(desk, prefix, &[("ex1.sh", DOUBLE), ("ex2.sh", TRIPLE), ("ex10.sh", SQUARE)]);
}

/// The gradebook's rows, as "submission score", or with the status where there is no score.
fn totals(desk: &Desk) -> Vec<String> {
    let text = desk.read("out/gradebook.csv");
    let rows = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap);
    rows.map(|row| format!("{} {}", &row[0], if row[4].is_empty() { &row[3] } else { &row[4] }))
        .collect()
}

fn results(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("out/results.json")).unwrap()
}

#[test]
fn each_student_gets_one_row_and_one_page_and_a_fault_costs_only_its_exercise() {
    let desk = lab();
    all_right(&desk, "class/ada/");
    hand_in(&desk, "class/bo/", &[("Ex_01.sh", DOUBLE), ("ex10.c", "int main( {")]);
    hand_in(
        &desk,
        "class/cy/",
        &[("ex2/main.sh", TRIPLE), ("ex10/main.sh", DOUBLE), ("extra.sh", SQUARE)],
    );
    let ran = desk.run(GRADE).exits(0);
    insta::assert_snapshot!(ran.stdout.split_once('\n').unwrap().1);
    assert_eq!(totals(&desk), ["ada 10", "bo 2", "cy 5.5"]);
    assert_eq!(
        Vec::from_iter(contents(&desk, "out/feedback").into_keys()),
        ["ada.html", "bo.html", "cy.html"]
    );
    assert_holds(&page(&desk, "feedback/cy"), "ex1 0 / 2 ex2 3 / 3 ex10 2.5 / 5 Total 5.5 / 10");
    assert_holds(&page(&desk, "feedback/cy"), "extra.sh fits no exercise");

    let all = results(&desk);
    let of_bo = all["results"].as_array().unwrap().iter().filter(|it| it["submission"] == "bo");
    assert_eq!(
        Value::from_iter(of_bo.map(|it| json!([it["problem"], it["status"], it["score"]]))),
        json!([["ex1", "graded", 2], ["ex2", "rejected", 0], ["ex10", "build-failed", 0]])
    );
    assert_eq!(all["totals"][2]["review"], json!(["extra.sh fits no exercise"]));
}

#[test]
fn without_an_assignment_file_each_problem_keeps_its_points() {
    let desk = lab();
    std::fs::remove_file(desk.path("lab/assignment.toml")).unwrap();
    desk.write("lab/ex1/problem.toml", "[[part]]\nname = 'all'\npoints = 7\n");
    desk.write("lab/ex2/problem.toml", "").write("lab/ex10/problem.toml", "");
    all_right(&desk, "class/ada/");
    desk.run(GRADE).exits(0);
    assert_eq!(totals(&desk), ["ada 207"]);
}

#[test]
fn files_that_canvas_renamed_find_their_exercises_and_fill_one_column() {
    let desk = lab();
    desk.write("lab/ex10/problem.toml", "[build]\nfiles = ['power.sh']\n");
    hand_in(
        &desk,
        "class/linada_41_",
        &[("900_ex1-2.sh", DOUBLE), ("901_ex2-1.sh", TRIPLE), ("902_power-3.sh", SQUARE)],
    );
    desk.write("class/tanbo_42_903_lab.zip", zip(&[("lab/ex2.sh", TRIPLE)]));
    desk.write(
        "roster.csv",
        "Student,ID,Section,lab (7)\nPoints Possible,,,20\nAda,41,A,\nBo,42,A,\nCy,43,A,\n",
    );
    desk.run(&format!("{GRADE} --roster roster.csv")).exits(0);
    assert_eq!(totals(&desk), ["cy-43 missing", "linada-41 10", "tanbo-42 3"]);
    assert!(desk.read("out/import-canvas.csv").ends_with("Ada,41,A,20\nBo,42,A,6\n"));
    assert_eq!(desk.unzip("out/feedback.zip", "returned").len(), 2);
}

#[test]
fn an_exercise_gets_the_shared_files_that_it_uses() {
    let desk = lab();
    let program = |by| format!("#include \"times.h\"\nint main(void) {{ return times({by}); }}");
    let shared = "#include <stdio.h>\nstatic int times(int by) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", by * n); return 0; }";
    hand_in(
        &desk,
        "class/ada/",
        &[("ex1.c", &program(2)), ("ex2.c", &program(3)), ("times.h", shared)],
    );
    desk.run(GRADE).exits(0);
    assert_eq!(totals(&desk), ["ada 5"]);
    assert_eq!(results(&desk)["totals"][0].get("review"), None);
}

#[test]
fn lateness_attempts_and_the_marks_file_work_on_the_whole() {
    let desk = lab();
    all_right(&desk, "class/Lab_ada_attempt_2026-02-10-10-00-00_");
    hand_in(&desk, "class/Lab_ada_attempt_2026-02-11-10-00-00_", &[("ex10.sh", SQUARE)]);
    desk.run(&format!("{GRADE} --due '2026-02-09 23:59' --late-penalty 10")).exits(0);
    assert_eq!(totals(&desk), ["ada 3"]);
    desk.run("regrade out --attempt best").exits(0);
    assert_eq!(totals(&desk), ["ada 9"]);
    enter(&desk, "ada", "deduction", "0.5");
    desk.run("regrade out").exits(0);
    assert_holds(
        &page(&desk, "feedback/ada"),
        "1 day late −1 The instructor’s deduction −0.5 Total 8.5 / 10",
    );
}

#[test]
fn a_decision_on_one_exercise_outlasts_new_work_on_another() {
    let desk = lab();
    let rule =
        "[[rule]]\nname = 'name'\nkind = 'file-names'\nnames = ['double.sh']\naction = 'hold'\n";
    desk.write("lab/ex1/problem.toml", rule);
    all_right(&desk, "class/ada/");
    desk.run(GRADE).exits(0).says("held for ex1/name");
    assert_eq!(totals(&desk), ["ada held"]);
    enter(&desk, "ada", "decision", "reject ex1/name");
    desk.run("regrade out").exits(0);
    assert_eq!(totals(&desk), ["ada 8"]);
    desk.write("class/ada/ex2.sh", "echo").run("regrade out").exits(0);
    assert_eq!(totals(&desk), ["ada 5"]);
    desk.write("class/ada/ex1.sh", "echo").run("regrade out").exits(0);
    assert_eq!(totals(&desk), ["ada held"]);
}

#[test]
fn merged_shards_equal_a_single_run_and_can_be_regraded() {
    let desk = lab();
    (1..=6).for_each(|student| all_right(&desk, &format!("class/s{student}/")));
    desk.write("class/s3/ex2.sh", "echo 6");
    desk.run("grade lab class --out single").exits(0);
    (1..=2)
        .for_each(|k| _ = desk.run(&format!("grade lab class --out {k} --shard {k}/2")).exits(0));
    desk.run("merge 1 2 --out out").exits(0);
    for file in ["results.json", "gradebook.csv", "report.html", "feedback/s3.html"] {
        assert!(
            desk.read(&format!("single/{file}")) == desk.read(&format!("out/{file}")),
            "{file}"
        );
    }
    desk.run("regrade out").exits(0).says("6 students").says("No marks changed");
}

#[test]
fn gradescope_gets_the_total() {
    let desk = lab();
    hand_in(&desk, "upload/", &[("ex1.sh", DOUBLE), ("ex10.sh", DOUBLE)]);
    desk.run("gradescope lab upload --out results.json").exits(0);
    let results: Value = serde_json::from_str(&desk.read("results.json")).unwrap();
    assert_eq!(results["score"], 4.5);
}

#[test]
fn in_the_one_kit_test_finds_each_exercises_file() {
    let desk = lab();
    desk.write("lab/ex1/starter/ex1.sh", "read n").write("lab/ex1/statement.md", "Double it.");
    desk.run("pack lab --for students --out kit.zip").exits(0);
    let names = desk.unzip("kit.zip", "kit");
    assert!(
        names.contains(&"ex1.sh".to_owned()) && names.iter().all(|it| !it.contains("secret")),
        "{names:?}"
    );
    desk.write("kit/ex2.sh", TRIPLE);
    let ran = desk.run_in("kit", "test").exits(1);
    insta::assert_snapshot!(ran.stdout);
    desk.run_in("kit", "test ex2.sh").exits(0).says("score 3 / 3");
    all_right(&desk, "kit/");
    desk.run_in("kit", "test").exits(0).says("10 / 10");
    desk.run_in("kit", "test cases . --case ex10/sample/1").exits(0).says("5 / 5");
}

#[test]
fn verify_checks_every_exercise() {
    let desk = lab();
    for (name, code) in [("ex1", DOUBLE), ("ex2", TRIPLE), ("ex10", SQUARE)] {
        desk.write(&format!("lab/{name}/problem.toml"), "reference = 'solution.sh'");
        desk.write(&format!("lab/{name}/solution.sh"), code);
    }
    desk.run("verify lab").exits(0).says("ex10");
    desk.write("lab/ex2/solution.sh", DOUBLE).run("verify lab").exits(1);
}

#[test]
fn a_mistake_in_the_assignment_file_is_named_with_its_line() {
    let desk = lab();
    all_right(&desk, "class/ada/");
    for (from, to, complaint) in [
        ("'ex2'", "'ex22'", "there is no folder `ex22` beside it"),
        ("'ex2'", "'ex1'", "`ex1` is listed twice"),
        ("points = 3", "point = 3", "point"),
        ("points = 3", "points = -3", "assignment.toml:7"),
        ("format = 1", "format = 2", "reads format 1, not 2"),
    ] {
        desk.write("lab/assignment.toml", POINTS.replace(from, to));
        desk.run(GRADE).exits(2).says("assignment.toml").says(complaint);
    }
}

fn review(desk: &Desk, student: usize) -> String {
    results(desk)["totals"][student]["review"].to_string()
}

#[test]
fn a_wrapper_with_a_number_in_its_name_takes_no_other_exercises_files() {
    let desk = lab();
    hand_in(&desk, "class/ada/exercises1/", &[("ex2.sh", TRIPLE), ("exercise10.sh", SQUARE)]);
    desk.run(GRADE).exits(0);
    assert_eq!(totals(&desk), ["ada 8"]);
}

#[test]
fn a_number_alone_finds_an_exercise_and_is_flagged() {
    let desk = lab();
    hand_in(&desk, "class/ada/", &[("q1.sh", DOUBLE), ("q2-1.sh", TRIPLE)]);
    hand_in(&desk, "class/bo/", &[("lab2_1.sh", DOUBLE), ("lab2_10.sh", SQUARE)]);
    hand_in(&desk, "class/cy/", &[("ex1.sh", DOUBLE), ("try1.sh", SQUARE)]);
    desk.run(GRADE).exits(0);
    assert_eq!(totals(&desk), ["ada 5", "bo 7", "cy 2"]);
    assert_holds(&review(&desk, 0), "ex1: took q1.sh for it, by the number alone");
    assert_holds(&review(&desk, 2), "try1.sh fits no exercise");
}

#[test]
fn whatever_is_not_graded_is_flagged() {
    let desk = lab();
    hand_in(&desk, "class/ada_41_", &[("1_main.sh", DOUBLE), ("2_main-1.sh", TRIPLE)]);
    hand_in(&desk, "class/bo_42_", &[("3_ex1.sh", DOUBLE), ("4_ex1_v2.sh", SQUARE)]);
    hand_in(&desk, "class/cy_43_", &[("5_ex1.docx", DOUBLE), ("6_ex2.rar", "Rar!")]);
    desk.run(GRADE).exits(0);
    assert_eq!(totals(&desk), ["ada-41 0", "bo-42 2", "cy-43 0"]);
    assert_holds(&review(&desk, 0), "main.sh, main-1.sh fit no exercise");
    assert_holds(&review(&desk, 1), "ex1: ex1_v2.sh is named for it too");
    assert_holds(&review(&desk, 2), "only ex1.docx");
    assert_holds(&review(&desk, 2), "only ex2.rar");
}

#[test]
fn an_override_is_flagged_once_an_unplaced_file_or_the_maximum_changes() {
    let desk = lab();
    desk.write("class/ada/all.sh", DOUBLE).run(GRADE).exits(0);
    enter(&desk, "ada", "override", "7");
    desk.run("regrade out").exits(0);
    assert_eq!(review(&desk, 0), "null");
    desk.write("class/ada/all.sh", TRIPLE).run("regrade out").exits(0);
    assert_holds(&review(&desk, 0), "the submission has changed");
    desk.write("lab/assignment.toml", POINTS.replace("points = 5", "points = 95"));
    desk.run("regrade out").exits(0).says("ada: 7 / 10 -> 7 / 100");
    assert_holds(&review(&desk, 0), "the maximum has changed");
}
