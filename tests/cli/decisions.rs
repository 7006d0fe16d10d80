//! A decision reaches only its own student, and only the work and the holds that its author saw.

use std::fs;

use serde_json::json;

use crate::classroom::*;
use crate::support::Desk;

const GRADE: &str = "grade double class --out out";
const REGRADE: &str = "regrade out";
const READS_A_TOTAL: &str = "[[check]]\nname = 'Total'\nnumber = { labels = ['total'] }\n";
const WANTS_A_HISTORY: &str =
    "[[rule]]\nname = 'history'\nkind = 'work-history'\nnames = ['*history*']\naction = 'hold'\n";
const RIGHT: &str = "read n; echo Total: $((2 * n))";
/// Right on the first two cases. On the others it gives two totals, of which one is right.
const TWO_MINDED: &str = "read n; echo Total: $((2 * n)); [ $n -le 2 ] || echo Total: 99";

/// Eight cases of 12.5 points.
fn totals(more: &str) -> Desk {
    let desk =
        Desk::with(&[("double/problem.toml", &format!("format = 1\n{READS_A_TOTAL}{more}"))]);
    for number in 1..=8 {
        desk.write(&format!("double/sample/{number}.in"), format!("{number}\n"));
        desk.write(&format!("double/sample/{number}.ans"), format!("Total: {}\n", 2 * number));
    }
    desk
}

fn decide(desk: &Desk, submission: &str, decision: &str, mark: &str) {
    enter(desk, submission, "decision", decision);
    desk.run(REGRADE).exits(0);
    assert_marks(desk, &[(submission, mark)]);
}

#[test]
fn accepting_one_hand_in_does_not_release_the_next() {
    let desk = totals(WANTS_A_HISTORY);
    desk.write("class/ada/main.sh", RIGHT).run(GRADE).exits(0);
    decide(&desk, "ada", "accept", "100");

    desk.write("class/ada/main.sh", "yes noise | head -c 1500000");
    desk.run(REGRADE).exits(0).says("the work of ada has changed since you decided on it");
    assert_marks(&desk, &[("ada", "held")]);
    desk.run(REGRADE).exits(0);
    assert_marks(&desk, &[("ada", "held")]);

    desk.write("class/ada/main.sh", RIGHT).run(REGRADE).exits(0);
    assert_marks(&desk, &[("ada", "100")]);
}

#[test]
fn accepting_does_not_release_a_hold_that_came_later() {
    let desk = totals("");
    desk.write("class/ada/main.sh", TWO_MINDED).run(GRADE).exits(0);
    decide(&desk, "ada", "accept", "100");
    desk.write("double/problem.toml", format!("{READS_A_TOTAL}{WANTS_A_HISTORY}"));
    desk.run(REGRADE).exits(0).says("ada is held for history, which you had not been shown");
    assert_marks(&desk, &[("ada", "held")]);
}

#[test]
fn each_hold_can_be_decided_alone_and_what_accept_gives_is_shown_first() {
    let desk = totals(WANTS_A_HISTORY);
    desk.write("class/ada/main.sh", TWO_MINDED);
    desk.run(GRADE).exits(0).says("`accept` gives 100 / 100");
    let ada = desk.result("out", "ada");
    assert_eq!((&ada["provisional_score"], &ada["score_if_accepted"]), (&json!(25), &json!(100)));
    assert_eq!(ada["holds"].as_array().unwrap().len(), 7);
    (3..=8).for_each(|case| assert_holds(&page(&desk, "report"), &format!("sample/{case}")));

    decide(&desk, "ada", "accept history", "held");
    decide(&desk, "ada", "accept history; reject unclear", "25");
    decide(&desk, "ada", "accept history; reject unclear; accept sample/3", "37.5");
    decide(&desk, "ada", "accept; reject sample/8", "87.5");
    assert_holds(
        &page(&desk, "feedback/ada"),
        "cases 25 / 100 Unclear output, as the instructor read it +62.5 Total 87.5 / 100",
    );
    decide(&desk, "ada", "accept; reject history", "0");

    enter(&desk, "ada", "decision", "accept histroy");
    desk.run(REGRADE).exits(0).says("names `histroy`, which was no hold or flag");
    assert_marks(&desk, &[("ada", "held")]);
}

#[test]
fn a_held_students_page_starts_with_the_reason_and_what_to_do() {
    let desk = totals(WANTS_A_HISTORY);
    desk.write("class/ada/main.sh", "echo Total: 2").run(GRADE).exits(0);
    let page = page(&desk, "feedback/ada");
    let place = |text| page.find(text).unwrap_or_else(|| panic!("no {text:?} in {page}"));
    assert!(place("The rule history is not met") < place("hand in again"));
    assert!(place("hand in again") < place("What went wrong"));
    assert!(!page.contains("12.5"), "a number would be taken for the mark");
}

#[test]
fn flagged_work_leaves_the_queue_once_it_was_seen_and_returns_when_it_changes() {
    let desk = totals(&WANTS_A_HISTORY.replace("hold", "flag"));
    let names = ["ada", "bo", "cy", "di"];
    names.iter().for_each(|name| _ = desk.write(&format!("class/{name}/main.sh"), RIGHT));
    desk.run(GRADE).exits(0).says("4 submissions to review");
    enter(&desk, "ada", "decision", "accept");
    enter(&desk, "bo", "decision", "zero");
    enter(&desk, "cy", "comment", "Keep a history next time.");
    desk.run(REGRADE).exits(0).says("1 submission to review");
    let queue = || names.map(|name| desk.result("out", name).get("review").is_some());
    assert_eq!(queue(), [false, false, false, true]);
    desk.write("class/cy/main.sh", format!("{RIGHT} # new")).run(REGRADE).exits(0);
    assert_eq!(queue(), [false, false, true, true]);
}

#[test]
fn a_marks_file_kept_elsewhere_still_applies_when_the_flag_is_forgotten() {
    let desk = totals("");
    desk.write("class/ada/main.sh", RIGHT).write("mine.csv", "submission,deduction\nada,5\n");
    desk.run(&format!("{GRADE} --marks mine.csv")).exits(0);
    desk.run(GRADE).exits(0).says("the marks file is still").says("mine.csv");
    assert_marks(&desk, &[("ada", "95")]);
    fs::remove_file(desk.path("mine.csv")).unwrap();
    desk.run(GRADE).exits(2).says("rest on a marks file");
    assert_marks(&desk, &[("ada", "95")]);
}

#[test]
fn a_marks_file_that_is_saved_while_grading_runs_is_applied() {
    let desk = totals("");
    desk.write("class/ada/main.sh", RIGHT).run(GRADE).exits(0);
    // Unconfined, this hand-in can stand in for an instructor who saves at the wrong moment.
    let marks = desk.path("out/marks.csv");
    let saves = format!("printf 'submission,deduction\\nada,5\\n' > '{}'", marks.display());
    desk.write("class/bo/main.sh", format!("{RIGHT}; [ $n != 1 ] || {saves}"));
    desk.run(&format!("{GRADE} --isolation none")).exits(0).says("ada: 100 -> 95");
}

#[test]
fn a_row_for_007_is_not_one_for_7() {
    let desk = totals("");
    desk.write("class/007/main.sh", RIGHT).write("class/7/main.sh", format!("{RIGHT} # 7"));
    desk.run(GRADE).exits(0);
    desk.write("out/marks.csv", "submission,decision,comment\n007,zero,See me.\n");
    desk.run(REGRADE).exits(0);
    assert_marks(&desk, &[("007", "0"), ("7", "100")]);
    assert!(!page(&desk, "feedback/7").contains("See me."));

    // A spreadsheet has dropped the zeros, and nothing tells the rows apart.
    desk.write("out/marks.csv", "submission,decision\n7,zero\n7,\n");
    desk.run(REGRADE).exits(0).says("applied to nobody, as it could mean");
    assert_marks(&desk, &[("007", "100"), ("7", "100")]);
}

#[test]
fn a_page_explains_an_emptied_part_and_a_scaled_mark() {
    let parts = "[[part]]\nname = 'sums'\npoints = 30\ngiveaways = ['sample/1']\n\
                 [[part]]\nname = 'start'\npoints = 10\ncases = ['sample/1']\n";
    let desk = totals(parts);
    desk.write("download/ada_41_900_main.sh", "echo Total: 2");
    desk.write("roster.csv", "Student,ID,Section,double (7)\nPoints Possible,,,20\nAda,41,A,\n");
    desk.run("grade double download --out out --roster roster.csv").exits(0);
    let page = page(&desk, "feedback/ada-41");
    for piece in ["passes by chance", "0 / 30", "start 10 / 10", "Total 10 / 40", "5 / 20"] {
        assert_holds(&page, piece);
    }
}

#[test]
fn test_refuses_a_part_without_cases_as_grade_does() {
    let parts = "[[part]]\nname = 'sums'\npoints = 70\n[[part]]\nname = 'means'\npoints = 30\n\
                 [[check]]\nname = 'Mean'\npart = 'means'\nnumber = { labels = ['mean'] }\n";
    let desk = totals(&format!("part = 'sums'\n{parts}"));
    desk.write("class/ada/main.sh", RIGHT);
    for command in [GRADE, "test double class/ada/main.sh"] {
        desk.run(command).exits(2).says("no case counts for the part `means`");
    }
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be made to panic")]
fn a_panic_while_one_hand_in_is_opened_leaves_only_that_one_incomplete() {
    let desk = totals("");
    desk.write("class/ada/main.sh", RIGHT).write("class/casegrade-test-panic/main.sh", RIGHT);
    desk.run(GRADE).exits(2);
    assert_marks(&desk, &[("ada", "100"), ("casegrade-test-panic", "incomplete")]);
}

#[test]
fn the_bundled_go_holds_what_its_statement_forbids() {
    let desk = Desk::new();
    desk.copy("cases/go", "go").copy("cases/go/submissions/globals-and-loops", "class/ada");
    desk.run("grade go class --out out").exits(0);
    let ada = desk.result("out", "ada");
    let names =
        |field: &str| Vec::from_iter(ada[field].as_array().unwrap().iter().map(|it| &it["name"]));
    assert_eq!((&ada["status"], &ada["score"]), (&json!("held"), &json!(null)));
    assert_eq!(names("holds"), ["recursion", "no-globals"]);
    assert_eq!(names("flags"), ["recursive-liberties"]);
}

#[test]
fn a_leak_in_the_bundled_n_in_a_row_costs_only_the_part_for_memory() {
    let desk = Desk::new();
    desk.copy("cases/n-in-a-row", "games");
    let result = desk.run("test games games/submissions/leaking --format json").exits(1).result();
    let parts = result["parts"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(parts.map(|part| &part["score"])), [40, 40, 10, 0]);
}

#[test]
fn a_rule_that_decides_by_itself_is_overruled_only_by_its_name() {
    let desk =
        totals(&WANTS_A_HISTORY.replace("action = 'hold'", "action = 'deduct'\npoints = 10"));
    desk.write("class/ada/main.sh", RIGHT).run(GRADE).exits(0);
    decide(&desk, "ada", "accept", "90");
    decide(&desk, "ada", "accept history", "100");

    let desk = totals(&WANTS_A_HISTORY.replace("hold", "flag"));
    desk.write("class/ada/main.sh", RIGHT).run(GRADE).exits(0);
    decide(&desk, "ada", "reject history", "0");
}

#[test]
fn a_row_that_was_away_for_a_run_is_not_taken_for_a_new_one() {
    let desk = totals(WANTS_A_HISTORY);
    desk.write("class/ada/main.sh", RIGHT).run(GRADE).exits(0);
    decide(&desk, "ada", "accept", "100");
    let decided = desk.read("out/marks.csv");
    desk.write("out/marks.csv", "submission,decision\n").write("class/ada/main.sh", "echo");
    desk.run(REGRADE).exits(0);
    desk.write("out/marks.csv", decided).run(REGRADE).exits(0);
    assert_marks(&desk, &[("ada", "held")]);

    decide(&desk, "ada", "", "held");
    decide(&desk, "ada", "accept", "0");
}

#[test]
fn each_attempt_keeps_its_replies_when_the_best_one_counts() {
    let desk = totals(WANTS_A_HISTORY);
    desk.write("class/Lab_ada_attempt_2026-02-08-10-00-00_main.sh", RIGHT);
    desk.write("class/Lab_ada_attempt_2026-02-09-10-00-00_main.sh", "echo Total: 2");
    desk.run(&format!("{GRADE} --attempt best")).exits(0);
    decide(&desk, "ada", "reject history", "held");
    decide(&desk, "ada", "accept history", "12.5");
    desk.run(REGRADE).exits(0).says("No marks changed");
}

#[test]
fn two_rows_that_a_spreadsheet_named_alike_are_told_apart_by_their_work() {
    let desk = totals("");
    desk.write("class/007/main.sh", RIGHT).write("class/7/main.sh", format!("{RIGHT} # 7"));
    desk.run(GRADE).exits(0);
    enter(&desk, "007", "deduction", "1");
    enter(&desk, "7", "deduction", "2");
    enter(&desk, "007", "submission", "7");
    desk.run(REGRADE).exits(0);
    assert_marks(&desk, &[("007", "99"), ("7", "98")]);
}
