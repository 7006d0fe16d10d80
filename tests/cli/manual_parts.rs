//! Parts that a person marks, as `problem.toml` declares them and the marks file gives them.

use crate::review_support::{PROBLEM, assert_has, class, graded, mark};
use crate::support::ADDER;

#[test]
fn work_is_held_until_its_manual_part_has_points_in_the_marks_file() {
    let desk = graded(class());
    assert_has(&desk.read("marks/marks.csv"), &["status,style,deduction"]);
    assert_has(
        &desk.read("marks/gradebook.csv"),
        &["ada,,,held,,100,the part style has yet to be marked,90,\n"],
    );
    assert_has(&desk.read("marks/feedback/ada.html"), &["No mark yet", "marked by a person"]);

    let file = "submission,Style,decision\nada,\"7,5\",\nben,,accept\ncy,0,accept\n";
    desk.write("marks/marks.csv", file);
    assert_eq!(["ada", "ben", "cy"].map(|who| mark(&desk, who)), ["97.5", "held", "90"]);
    assert_eq!(desk.result("marks", "ada")["parts"][1]["score"], 7.5);
    assert_eq!(desk.read("marks/marks.csv"), file);
}

#[test]
fn points_for_earlier_work_do_not_mark_new_work() {
    let desk = graded(class());
    desk.write("marks/marks.csv", "submission,style\nada,7\n");
    assert_eq!(mark(&desk, "ada"), "97");
    desk.write("class/ada/main.c", format!("// tidied\n{ADDER}"));
    assert_eq!(mark(&desk, "ada"), "held");
}

#[test]
fn an_override_needs_no_manual_points_and_nothing_usable_waits_for_none() {
    let desk = class();
    desk.write("class/dee/essay.txt", "I ran out of time.");
    let desk = graded(desk);
    desk.write("marks/marks.csv", "submission,override\nada,80\n");
    assert_eq!(["ada", "dee"].map(|who| mark(&desk, who)), ["80", "0"]);
}

#[test]
fn more_points_than_the_part_has_are_refused_with_their_row() {
    let desk = graded(class());
    desk.write("marks/marks.csv", "submission,style\nada,85\n");
    desk.run("regrade marks").exits(2).says("marks.csv: row 2: style: \"85\" is not from 0 to 10");
}

#[test]
fn a_student_who_tests_is_told_of_the_part_and_passes_without_it() {
    let tested = class().run("test add class/ada/main.c").exits(0);
    tested.says("90").says("The part style (10 points) is marked by a person.");
}

#[test]
fn in_an_assignment_a_manual_part_keeps_its_share_of_the_exercise() {
    let desk = class();
    for exercise in ["one", "two"] {
        desk.write(&format!("lab/{exercise}/problem.toml"), PROBLEM);
        desk.write(&format!("lab/{exercise}/1.in"), "1 2\n")
            .write(&format!("lab/{exercise}/1.ans"), "3\n");
        desk.write(&format!("handed/ada/{exercise}.c"), ADDER);
    }
    let exercise = |name, points| format!("[[exercise]]\nproblem = '{name}'\npoints = {points}\n");
    desk.write("lab/assignment.toml", exercise("one", 10) + &exercise("two", 20));
    desk.run("grade lab handed --out marks").exits(0);
    desk.write("marks/marks.csv", "submission,style\nada,1\n");
    desk.run("regrade marks").exits(2).says("fits several parts; name one, such as one/style");
    desk.write("marks/marks.csv", "submission,one/style,two/style\nada,0.5,2\n");
    desk.run("regrade marks").exits(0);
    assert_has(&desk.read("marks/gradebook.csv"), &["ada,,,graded,29.5,30,,9.5,20"]);
}

#[test]
fn mistakes_in_the_rubric_are_named() {
    let desk = class();
    for (from, to, message) in [
        (
            "part = 'style'",
            "part = 'stlye'",
            "there is no manual [[part]] `stlye`; did you mean `style`?",
        ),
        ("name = 'layout'", "name = 'names'", "there are two items called `names`"),
        (
            "manual = true",
            "manual = true\ncases = ['sample']",
            "a manual part has only a name and points",
        ),
        (
            "points = 90",
            "points = 90\nrequires = ['style']",
            "`style` is manual, so no part can require it",
        ),
    ] {
        desk.write("add/problem.toml", PROBLEM.replace(from, to));
        desk.run("grade add class --out marks").exits(2).says("problem.toml").says(message);
    }
}
