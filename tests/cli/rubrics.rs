//! From verdicts to marks: parts, weights, prerequisites, and what a broken rule does.

use serde_json::{Value, json};

use crate::support::{ADDER, Desk, Ran, adding, repository, verdicts};

/// The result of a program that passes just the cases whose input is `yes`.
fn marked(problem: &str, cases: &[(&str, &str)]) -> Value {
    let desk = Desk::with(&[("p/problem.toml", problem)]);
    for (name, input) in cases {
        desk.write(&format!("p/{name}.in"), input).write(&format!("p/{name}.ans"), "yes");
    }
    desk.run("test p --format json -- cat").result()
}

const THREE: [(&str, &str); 3] = [("a/1", "yes"), ("a/2", "no"), ("b/1", "yes")];

#[test]
fn cases_share_a_hundred_points_by_weight() {
    assert_eq!(marked("", &THREE)["score"], 66.67);
    assert_eq!(marked("[[cases]]\nmatch = 'a/2'\nweight = 0.5", &THREE)["score"], 80);
    assert_eq!(marked("[[cases]]\nmatch = 'a'\ngroup-weight = 1", &THREE)["score"], 75);
}

#[test]
fn nearly_everything_is_not_full_marks_and_three_thirds_are() {
    assert_eq!(marked("[[cases]]\nmatch = 'a/2'\nweight = 0.00001", &THREE)["score"], 99.99);
    assert_eq!(marked("", &[("1", "yes"), ("2", "yes"), ("3", "yes")])["score"], 100);
}

#[test]
fn the_total_is_rounded_once() {
    let result =
        marked("[[part]]\nname = 'x'\npoints = 1\n[[part]]\nname = 'y'\npoints = 1", &THREE);
    assert_eq!((&result["parts"][0]["score"], &result["score"]), (&json!(0.67), &json!(1.33)));
}

#[test]
fn a_part_can_be_all_or_nothing_and_can_require_another() {
    let parts = "[[part]]\nname = 'a'\npoints = 60\ncases = ['a']\nscoring = 'all-or-nothing'\n[[part]]\nname = 'b'\npoints = 40\ncases = ['b']\n";
    assert_eq!(marked(parts, &THREE)["score"], 40);
    assert_eq!(marked(&format!("{parts}requires = ['a']"), &THREE)["score"], 0);
}

#[test]
fn a_case_whose_prerequisite_failed_is_skipped() {
    let result = marked("[[cases]]\nmatch = 'b'\nrequires = ['a']", &THREE);
    assert_eq!(verdicts(&result), ["passed", "wrong-output", "skipped"]);
    assert_eq!(result["score"], 33.33);
}

#[test]
fn a_case_can_have_arguments_and_a_hint() {
    let desk = adding();
    desk.write("add/problem.toml", "[[cases]]\nmatch = 'secret'\nargs = ['42']\n[[cases]]\nmatch = 'sample'\nhint = 'Add them.'");
    desk.run("test add -- echo").exits(1).says("1 of 2 cases passed").says("hint: Add them.");
}

#[test]
fn the_instructor_chooses_what_a_broken_rule_does() {
    let desk = adding();
    desk.write("class/ana.c", format!("int counter;\n{ADDER}"));
    for (action, status, score) in [
        ("'flag'", "graded", json!(100)),
        ("'deduct'\npoints = 7.5", "graded", json!(92.5)),
        ("'zero'", "graded", json!(0)),
        ("'hold'", "held", json!(null)),
    ] {
        desk.write(
            "add/problem.toml",
            format!("[[rule]]\nname = 'tidy'\nkind = 'no-globals'\naction = {action}"),
        );
        let result = desk.run("grade add class --out marks --format json").exits(0).result();
        assert_eq!(
            (&result["status"], &result["score"], &result["provisional_score"]),
            (&json!(status), &score, &json!(100))
        );
    }
    desk.run("grade add class --out marks")
        .says("holds most of the class (1 of 1)")
        .says("--waive tidy");
    assert_eq!(
        desk.run("grade add class --out marks --waive tidy --format json").result()["score"],
        100
    );
    desk.run("grade add class --out marks --waive tidi").exits(2).says("did you mean `tidy`");
}

#[test]
fn a_rule_that_cannot_be_decided_holds_instead_of_deducting() {
    let desk = adding();
    desk.write("add/problem.toml", "[[rule]]\nname = 'tidy'\nkind = 'no-globals'\naction = 'zero'")
        .write("class/ana.sh", "echo 3");
    assert_eq!(desk.run("grade add class --out marks --format json").result()["status"], "held");
}

#[test]
fn asking_for_more_input_is_flagged_but_a_last_pause_is_not() {
    let outcome = |script: &str| {
        let desk = adding();
        desk.write("add/problem.toml", "[[rule]]\nname = 'extra-input'\nkind = 'extra-input'")
            .write("main.sh", script);
        desk.run("test add main.sh --format json").result()["rules"][0]["outcome"].clone()
    };
    assert_eq!(outcome("read a b; echo $((a + b))"), "met");
    assert_eq!(outcome("read a b; echo $((a + b)); read pause; true"), "met");
    assert_eq!(outcome("while read a b; do echo $((a + b)); done"), "broken");
    assert_eq!(
        outcome("read a b; echo $((a + b)); read again; [ \"$again\" != y ] || echo next"),
        "broken"
    );
    assert_eq!(outcome("read a b; echo $((a + b)); date +%N"), "undetermined");
}

#[test]
fn a_problem_can_ask_to_stop_after_some_time_outs_in_a_row() {
    let desk =
        Desk::with(&[("p/problem.toml", "[limits]\nwall = '200ms'\nstop-after-timeouts = 2")]);
    (1..=4).for_each(|case| {
        _ = desk.write(&format!("p/{case}.in"), "").write(&format!("p/{case}.ans"), "")
    });
    assert_eq!(
        desk.run("test p --format json -- sleep 20").verdicts(),
        ["time-limit", "time-limit", "skipped", "skipped"]
    );
    desk.run("test p -- sleep 20").says("skipped after 2 time-outs in a row");
}

#[test]
fn grade_runs_nothing_unconfined_unless_told_to_but_test_goes_ahead() {
    let desk = adding();
    desk.write("class/ana.sh", "read a b; echo $((a + b))");
    let unconfined =
        |line: &str| Ran::of(desk.command(line.split(' ')).env("CASEGRADE_ISOLATION", "none"));
    unconfined("grade add class --out marks").exits(2).says("add --isolation none");
    unconfined("grade add class --out marks --isolation none").exits(0);
    assert_eq!(desk.result("marks", "ana.sh")["isolation"], "none");
    unconfined("test add class/ana.sh").exits(0);
}

#[test]
fn the_readme_class_gets_its_table() {
    let desk = Desk::new();
    let ran = desk
        .run(&format!("grade {0} {0}/submissions --out marks", repository("cases/go")))
        .exits(0);
    insta::assert_snapshot!(ran.stdout.split_once('\n').unwrap().1);
    assert!(
        desk.read("marks/gradebook.csv")
            .contains("submission,student_id,name,status,score,max_score,note,group,liberties")
    );
    assert_eq!(desk.result("marks", "group-only")["score"], 80);
}

#[test]
fn an_unclear_sample_holds_the_work_and_accepting_it_reads_it_as_right() {
    let desk = adding();
    let rubric = "[[part]]\nname = 'sum'\npoints = 10\ncases = ['secret']\n[[cases]]\nmatch = 'secret'\nrequires = ['sample']";
    desk.write(
        "add/problem.toml",
        format!("{rubric}\n[[check]]\nname = 'Sum'\nnumber.labels = ['sum']"),
    );
    desk.write("add/sample/1.ans", "Sum: 3").write("add/secret/1.ans", "Sum: 42");
    desk.write("class/ana.sh", "read a b; echo Sum: $((a + b)); echo Sum: 7");
    let held = desk.run("grade add class --out marks --format json").result();
    assert_eq!((verdicts(&held), &held["status"]), (vec!["unclear".to_owned(); 2], &json!("held")));
    desk.write("marks/marks.csv", "submission,decision\nana.sh,accept\n");
    assert_eq!(desk.run("grade add class --out marks --format json").result()["score"], 10);
    desk.run("grade add class --out marks --marks mraks.csv").exits(2).says("rest on a marks file");
}

#[test]
fn a_stub_that_always_counts_no_liberties_gets_exactly_the_groups_points() {
    let desk = Desk::new();
    desk.copy("cases/go", "go");
    let model = desk.read("go/submissions/right/main.cpp");
    desk.write(
        "main.cpp",
        model.replace("liberties = markLiberties(board, seen, row, col)", "liberties = 0"),
    );
    assert_eq!(desk.run("test go main.cpp --format json").result()["score"], 80);
    desk.run("test go main.cpp --case secret/no-liberties").exits(0);
}
