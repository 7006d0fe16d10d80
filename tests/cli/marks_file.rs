//! A person's judgement, kept in a spreadsheet, survives every regrade.

use crate::classroom::*;
use crate::support::Desk;

const GRADE: &str = "grade double class --out out";
const MARKS: &str = "out/marks.csv";

fn graded() -> Desk {
    let desk = classroom();
    for name in ["ada", "bo", "cy", "-di"] {
        desk.write(&format!("class/{name}/main.c"), worth(75));
    }
    desk.run(GRADE).exits(0);
    desk
}

#[test]
fn deductions_decisions_overrides_and_comments_apply_and_the_file_is_left_alone() {
    let desk = graded();
    enter(&desk, "ada", "deduction", "2.5");
    enter(&desk, "ada", "comment", "Name your variables.");
    enter(&desk, "bo", "decision", "Hold");
    enter(&desk, "cy", "override", "90");
    enter(&desk, "'-di", "decision", "zero");
    let edited = desk.read(MARKS);
    for _ in 0..2 {
        desk.run(GRADE).exits(0);
        assert_marks(&desk, &[("ada", "72.5"), ("bo", "held"), ("cy", "90"), ("-di", "0")]);
        assert_eq!(desk.read(MARKS), edited);
    }
    assert!(desk.read("out/feedback/ada.html").contains("Name your variables."));
}

#[test]
fn accepting_held_work_gives_it_the_mark_of_the_checks() {
    let desk = classroom();
    let rule = "[[rule]]\nname = 'history'\nkind = 'work-history'\nnames = ['*history*']\naction = 'hold'\n";
    desk.write("double/problem.toml", format!("{PROBLEM}{rule}"));
    write_all(
        &desk,
        "class",
        &[
            ("ada/main.c", worth(75)),
            ("bo/main.c", worth(75)),
            ("cy/main.c", worth(50)),
            ("cy/history/main.c", worth(0)),
        ],
    );
    desk.run(GRADE).exits(0).says("--waive history");
    enter(&desk, "ada", "decision", "accept");
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "75"), ("bo", "held"), ("cy", "50")]);
    desk.run(&format!("{GRADE} --waive history")).exits(0);
    assert_marks(&desk, &[("ada", "75"), ("bo", "75"), ("cy", "50")]);
}

#[test]
fn a_judgement_is_flagged_once_its_submission_has_changed() {
    let desk = graded();
    enter(&desk, "ada", "deduction", "5");
    enter(&desk, "bo", "deduction", "5");
    desk.write("class/ada/main.c", worth(100));
    for _ in 0..2 {
        desk.run(GRADE).exits(0);
        assert_tells(&desk, "ada", "review", "has changed since");
        assert_eq!(desk.result("out", "ada")["score"], 95);
        assert_eq!(desk.result("out", "bo").get("review"), None);
    }
    enter(&desk, "ada", "comment", "Seen again.");
    desk.run(GRADE).exits(0);
    assert_eq!(desk.result("out", "ada").get("review"), None);
}

#[test]
fn a_missing_students_row_follows_the_work_when_it_arrives() {
    let desk = classroom();
    desk.write("roster.csv", "id,name\nada,Ada Lin\nbo,Bo Tan\n")
        .write("class/ada/main.c", worth(75));
    let grade = format!("{GRADE} --roster roster.csv");
    desk.run(&grade).exits(0);
    enter(&desk, "Bo Tan-bo", "decision", "zero");
    desk.run(&grade).exits(0);
    assert!(desk.read("out/import-list.csv").ends_with("bo,Bo Tan,0\n"));
    desk.write("class/bo/main.c", worth(100)).run(&grade).exits(0).says("since you decided on it");
    assert_marks(&desk, &[("ada", "75"), ("bo", "held")]);
    assert_tells(&desk, "bo", "review", "has changed since");
}

#[test]
fn it_can_be_written_by_hand_saved_anyhow_and_kept_elsewhere() {
    let desk = graded();
    let sheet = "Week 7\r\n\r\nComments;SUBMISSION;Deduction;Seen by\r\n;;;\r\n\"Très; bien\";Ada;2,5;me\r\n;boo;1;me\r\n";
    desk.write("mine.csv", utf16(sheet));
    desk.run(&format!("{GRADE} --marks mine.csv")).exits(0).says("boo (row 6; the nearest is bo)");
    assert_marks(&desk, &[("ada", "72.5"), ("bo", "75"), ("cy", "75"), ("-di", "75")]);
    assert_tells(&desk, "ada", "judgement", "Très; bien");
}

#[test]
fn a_mistake_stops_the_run_and_names_the_row_the_value_and_the_fix() {
    let desk = graded();
    let results = desk.read("out/results.json");
    for (sheet, complaint) in [
        ("submission,deduction\n\nada,five\n", "row 3: deduction: \"five\" is not a number; write"),
        ("submission,deduction\nada,-5\n", "row 2: deduction: \"-5\" is negative; write 5"),
        ("submission,deduction\nada,2,5\n", "row 2: \"5\" stands beyond the last column"),
        ("submission,decision\nada,ok\n", "\"ok\" is not a decision; write accept, zero or hold"),
        ("submission,deducton,comment\nada,5,\n", "\"deducton\" but no column \"deduction\""),
        ("submission,deduction\nada,5\nada,6\n", "rows 2 and 3"),
        ("submission,deduction\n,5\n", "row 2: it names no submission"),
        ("submission,deduction,format\nada,5,2\n", "reads format 1"),
        ("submission,comment\nada,\"open\nbo,lost\n", "row 2: a quotation mark is never closed"),
    ] {
        desk.write(MARKS, sheet).run(GRADE).exits(2).says(MARKS).says(complaint);
        assert_eq!(
            (desk.read(MARKS), desk.read("out/results.json")),
            (sheet.into(), results.clone())
        );
    }
}
