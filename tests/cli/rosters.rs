//! The instructor's export comes back filled in, in the form that its LMS imports.

use crate::classroom::*;
use crate::support::{Desk, Ran, zip};

const GRADE: &str = "grade double download.zip --out out --roster roster.csv";

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (5520),Lab 3: Double (5521),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,20.00,(read only)
\"Núñez, Ana \"\"Annie\"\"\",4101,0048213,anunez,A,9.00,,90
\"Doe, Jane\",4102,0048214,jdoe,A,8.00,12.00,80
\"Doe, Jane\",4103,0048215,jdoe2,B,7.00,19.00,70
\"Quill, Mara\",4104,0048216,mquill,B,,EX,
\"Vexley, Jun\",4105,0048217,jvexley,B,,18.00,
\"Student, Test\",4199,,,A,,,
";

const CANVAS_IMPORT: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 3: Double (5521)
    Points Possible,,,,,20.00
\"Núñez, Ana \"\"Annie\"\"\",4101,0048213,anunez,A,20
\"Doe, Jane\",4102,0048214,jdoe,A,15
";

fn class(entries: &[(&str, Vec<u8>)], roster: impl AsRef<[u8]>) -> Desk {
    let desk = classroom();
    desk.write("download.zip", zip(entries)).write("roster.csv", roster);
    desk
}

fn canvas_class(roster: impl AsRef<[u8]>) -> Desk {
    let entries = [
        ("núñezanaannie_4101_901_main.c", worth(100)),
        ("doejane_4102_902_main.c", worth(75)),
        ("quillmara_4104_903_main.c", worth(50)),
        ("vexleyjun_4105_904_main.c", worth(50)),
        ("doejane_4777_905_main.c", worth(25)),
    ];
    let desk = class(&entries, roster);
    desk.write("out/marks.csv", "submission,decision\nvexleyjun-4105,hold\n");
    desk
}

#[test]
fn canvas_gets_scaled_marks_and_no_row_that_would_clear_a_grade() {
    let desk = canvas_class(CANVAS);
    desk.run(GRADE)
        .exits(0)
        .says("scaled from 100 to 20 points")
        .says("with no hand-in: Doe, Jane\n")
        .says("not matched to the roster: doejane-4777")
        .says("left out (held): vexleyjun-4105")
        .says("left out (excused): quillmara-4104")
        .says("replaces another grade: doejane-4102");
    assert_eq!(desk.read("out/import-canvas.csv"), CANVAS_IMPORT);
    assert_eq!(desk.result("out", "doejane-4103")["status"], "missing");
    assert!(
        desk.read("out/gradebook.csv").contains("4101,\"Núñez, Ana \"\"Annie\"\"\",graded,100")
    );
    assert_eq!(desk.read("roster.csv"), CANVAS);
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    let separated = |by: &str| CANVAS.replace(", ", "\0").replace(',', by).replace('\0', ", ");
    let desk = canvas_class("");
    for saved in [
        format!("\u{feff}{}", CANVAS.replace('\n', "\r\n")).into_bytes(),
        utf16(&separated("\t")),
        encoding_rs::WINDOWS_1252.encode(&separated(";").replace(".00", ",00")).0.into(),
        CANVAS.replace("4101", "4101.0").into(),
        format!("CS 162, winter\n\n{}", CANVAS.replace('\n', "\n,,,\n\n")).into(),
        CANVAS.replace("Student,ID,SIS User ID", "STUDENT,id, sis user id ").into(),
    ] {
        desk.write("roster.csv", saved).run(GRADE).exits(0);
        assert_eq!(desk.read("out/import-canvas.csv"), CANVAS_IMPORT);
    }
}

#[test]
fn an_unclear_column_is_asked_for_before_anything_is_graded() {
    let desk = canvas_class(CANVAS.replace("Lab 3: Double", "Lab 3"));
    let refused =
        desk.run(GRADE).exits(2).says("--column").says("Quiz 1 (5520)").says("Lab 3 (5521)");
    assert!(!refused.stderr.contains("Final Score") && !desk.path("out/results.json").exists());
    desk.run(&format!("{GRADE} --column 'Lab 4'")).exits(2).says("Lab 3 (5521)");
    desk.run(&format!("{GRADE} --column 'quiz 1'")).exits(0);
    assert!(
        desk.read("out/import-canvas.csv")
            .ends_with("jdoe,A,7.5\n\"Quill, Mara\",4104,0048216,mquill,B,5\n")
    );
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_with_the_cause() {
    let desk = canvas_class("");
    for (roster, cause) in [
        ("PK\x03\x04".to_owned(), "save it as CSV"),
        ("a,b\n1,2\n".to_owned(), "no header"),
        (CANVAS.replace("4103", "4101"), "rows 4 and 6 have the same id"),
        (CANVAS.replace("20.00", "\"1,250\""), "two ways"),
        (CANVAS.replace("\"Student, Test\"", "\"Student, Test"), "row 9: a quotation mark"),
        (
            CANVAS
                .replace("\"Quill, Mara\",4104,0048216,mquill,B,,EX,", "Quill, Mara,4104,,,B,,,9"),
            "row 7",
        ),
    ] {
        desk.write("roster.csv", roster).run(GRADE).exits(2).says("roster.csv").says(cause);
    }
}

#[test]
fn moodle_takes_times_and_groups_from_the_worksheet() {
    let entries = [
        ("Mara Quill_7301_assignsubmission_file/main.c", worth(100)),
        ("Team Four_7302_assignsubmission_file/main.c", worth(50)),
    ];
    let desk = class(&entries, "\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Feedback comments
Participant 7301,Mara Quill,Submitted for grading - 1 hour late,,,20.00,\"Tuesday, 10 February 2026, 1:00 AM\",-,Good
Participant 7302,Ada Lin,No submission,,,20.00,-,-,
Participant 7303,Jun Vexley,Submitted for grading,Team Four,,20.00,\"Monday, 9 February 2026, 9:14 PM\",-,
Participant 7304,Bo Tan,Submitted for grading,Team Four,,20.00,\"Monday, 9 February 2026, 9:14 PM\",-,
");
    desk.run(&format!("{GRADE} --due 2026-02-09 --late-penalty 10")).exits(0);
    assert_marks(
        &desk,
        &[("Mara Quill-7301", "90"), ("Team Four-7302", "50"), ("Ada Lin-7302", "missing")],
    );
    assert_eq!(
        desk.read("out/import-moodle.csv"),
        "\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)
Participant 7301,Mara Quill,Submitted for grading - 1 hour late,18,20.00,-
Participant 7303,Jun Vexley,Submitted for grading,10,20.00,-
Participant 7304,Bo Tan,Submitted for grading,10,20.00,-
"
    );
}

#[test]
fn a_moodle_worksheet_keeps_its_own_language() {
    let desk = class(
        &[("Mara Quill_7301_assignsubmission_file/main.c", worth(75))],
        "\
ID;Vollständiger Name;Bewertung;Bestwertung;Änderbar;Geändert (Abgabe);Geändert (Bewertung);Feedback
Teilnehmer/in7301;Mara Quill;;10,00;Ja;Montag, 9. Februar 2026, 21:14;-;
",
    );
    desk.run(GRADE).exits(0);
    assert_eq!(
        desk.read("out/import-moodle.csv"),
        "ID,Bewertung,Bestwertung,Geändert (Bewertung)\nTeilnehmer/in7301,7.5,10.00,-\n"
    );
    assert_eq!(desk.result("out", "Mara Quill-7301")["receipt"]["time"], "2026-02-09T21:14:00");
}

#[test]
fn blackboard_keeps_the_columns_number() {
    let roster = "Last Name\tFirst Name\tUsername\tStudent ID\tTotal [Total Pts: up to 20 Score] |771200\t\
                  Lab 3 [Total Pts: 30 Score] |771204\nQuill\tMara\tmquill\t48\t\tNeeds Grading\n\
                  Lin\tAda\talin\t49\t\t12\n";
    let desk =
        class(&[("Lab 3_mquill_attempt_2026-02-09-21-14-05_main.c", worth(75))], utf16(roster));
    desk.run(GRADE).exits(0).says("Ada Lin");
    assert_eq!(
        desk.read("out/import-blackboard.csv"),
        r#""Last Name","First Name","Username","Lab 3 [Total Pts: 30 Score] |771204"
"Quill","Mara","mquill","22.5"
"#
    );
}

#[test]
fn brightspace_matches_by_name_and_never_guesses() {
    let entries = [
        ("51007-220431 - Jose\u{301} Díaz - Feb 9, 2026 914 PM/main.c", worth(75)),
        ("51008-220431 - Ada Lin - Feb 9, 2026 914 PM/main.c", worth(100)),
    ];
    let desk = class(&entries, "\
OrgDefinedId,Username,Last Name,First Name,Lab 3 Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator
#0048213,#jdiaz,Diaz,José,,#
#51007,#alin,Lin,Ada,,#
#0048215,#alin2,Lin,Ada,,#
Total,,,,0,
");
    desk.run(GRADE)
        .exits(0)
        .says("not unique, so enter the mark by hand): Ada Lin-51008")
        .says("with no hand-in: Ada Lin; Ada Lin\n");
    assert_eq!(
        desk.read("out/import-brightspace.csv"),
        "\
OrgDefinedId,Username,Lab 3 Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator
#0048213,#jdiaz,15,#
"
    );
}

#[test]
fn work_from_elsewhere_is_matched_by_number_login_or_name() {
    let yaml = "submission_1:\n  :submitters:\n  - :name: Janie D\n    :sid: 48215\n";
    let clones = [("lab-3-jdoe2/main.c", worth(50)), ("lab-3-Jun Vexley/main.c", worth(25))];
    let export = [("submission_metadata.yml", yaml.into()), ("submission_1/main.c", worth(100))];
    for (entries, rows) in [
        (&clones, "jdoe2,B,10\n\"Vexley, Jun\",4105,0048217,jvexley,B,5\n"),
        (&export, "20.00\n\"Doe, Jane\",4103,0048215,jdoe2,B,20\n"),
    ] {
        let desk = class(entries, CANVAS);
        desk.run(GRADE).exits(0);
        assert!(desk.read("out/import-canvas.csv").ends_with(rows));
    }
}

#[test]
fn a_plain_list_comes_back_whole_and_its_names_stay_text() {
    let entries = [("ada/main.c", worth(50)), ("cy/main.c", worth(0))];
    let desk = class(&entries, "Name,Email\n=1+1,ada@example.edu\nBo Tan,bo@example.edu\n");
    desk.run(GRADE).exits(0).says("Bo Tan").says("not matched to the roster: cy");
    assert_eq!(
        desk.read("out/import-list.csv"),
        "Name,Email,double\n'=1+1,ada@example.edu,50\nBo Tan,bo@example.edu,\n"
    );
    for file in ["out/gradebook.csv", "out/marks.csv"] {
        assert!(desk.read(file).contains(",'=1+1,"), "{file}");
    }
}

fn one_student(cases: u32, passed: u32, maximum: &str) -> (Desk, Ran) {
    let roster = format!("Student,ID,Section,Lab (1)\nPoints Possible,,,{maximum}\nAda,41,A,\n");
    let desk = class(&[("ada_41_900_main.c", passing(passed))], roster);
    add_cases(&desk, cases);
    let ran = desk.run(GRADE).exits(0);
    (desk, ran)
}

#[test]
fn all_cases_but_one_of_200_are_never_full_marks_and_cases_are_in_natural_order() {
    let (desk, ran) = one_student(200, 199, "1");
    ran.says("99.5");
    assert_marks(&desk, &[("ada-41", "99.5")]);
    assert!(desk.read("out/import-canvas.csv").ends_with("Ada,41,A,0.99\n"));
    let cases = &desk.result("out", "ada-41")["cases"];
    assert_eq!([&cases[1]["name"], &cases[9]["name"]], ["sample/2", "sample/10"]);
}

#[test]
fn a_mark_is_scaled_before_it_is_rounded() {
    let (desk, _) = one_student(6, 2, "300");
    assert_marks(&desk, &[("ada-41", "33.33")]);
    assert!(desk.read("out/import-canvas.csv").ends_with("Ada,41,A,100\n"));
}

#[test]
fn three_equal_shares_make_exactly_full_marks() {
    let desk = class(
        &[("ada_41_900_main.c", worth(100))],
        "Student,ID,Section,Lab (1)\nPoints Possible,,,10\nAda,41,A,\n",
    );
    std::fs::remove_dir_all(desk.path("double/sample")).unwrap();
    add_cases(&desk, 3);
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("ada-41", "100")]);
    assert!(desk.read("out/import-canvas.csv").ends_with("Ada,41,A,10\n"));
}
