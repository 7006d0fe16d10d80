//! Grading again: it says what changed, keeps what is not its own, and finishes the job.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use crate::classroom::*;
use crate::support::Desk;

const GRADE: &str = "grade double class --out out";

fn class() -> Desk {
    let desk = classroom();
    write_all(&desk, "class", &[("ada/main.c", worth(100)), ("bo/main.c", worth(75))]);
    desk
}

#[test]
fn it_says_whose_marks_changed_and_why() {
    let desk = class();
    desk.run(GRADE).exits(0);
    let first = contents(&desk, "out");
    desk.run(GRADE).exits(0).says("No marks changed");
    assert!(contents(&desk, "out") == first, "the same input gave other files");

    desk.write("double/sample/4.ans", "0\n");
    desk.run(GRADE)
        .exits(0)
        .says("ada: 100 -> 75 (the problem changed")
        .says("bo: 75 -> 100")
        .says("sample/4");

    desk.write("out/marks.csv", "submission,deduction\nbo,5\n");
    desk.run(GRADE).exits(0).says("1 mark changed").says("bo: 100 -> 95 (the marks file changed");

    write_all(&desk, "class", &[("ada/main.c", worth(25)), ("cy.zip", zipped(75))]);
    fs::remove_dir_all(desk.path("class/bo")).unwrap();
    desk.run(GRADE)
        .exits(0)
        .says("ada: 75 -> 50 (the submission changed")
        .says("cy: new, 100")
        .says("bo: no longer");
    assert!(!desk.path("out/feedback/bo.html").exists());
}

/// Ada is two days late and has no history. Bo has handed in nothing.
fn graded_with_every_flag() -> Desk {
    let desk = classroom();
    let rule =
        "[[rule]]\nname = 'history'\nkind = 'work-history'\nnames = ['log']\naction = 'hold'";
    desk.write("double/problem.toml", format!("{PROBLEM}{rule}"));
    desk.write("class/Lab_ada_attempt_2026-02-11-10-00-00_main.c", worth(100));
    desk.write("roster.csv", "id,name\nada,Ada Lin\nbo,Bo Tan\n");
    let flags = "--roster roster.csv --waive history --due '2026-02-09 23:59' --late-penalty 10";
    desk.run(&format!("{GRADE} {flags}")).exits(0);
    assert_marks(&desk, &[("ada", "80"), ("Bo Tan-bo", "missing")]);
    desk
}

#[test]
fn regrade_repeats_every_setting_from_any_folder() {
    let desk = graded_with_every_flag();
    let first = contents(&desk, "out");
    desk.run_in("double/sample", "regrade ../../out").exits(0).says("No marks changed");
    assert!(contents(&desk, "out") == first, "the same run gave other files");

    desk.run("regrade out --late-penalty 5").exits(0).says("ada: 80 -> 90");
    desk.run("regrade out").exits(0).says("No marks changed");
    assert!(desk.read("out/import-list.csv").contains("ada,Ada Lin,90"));
}

#[test]
fn regrade_follows_a_course_that_was_moved_and_names_what_is_gone() {
    let desk = graded_with_every_flag();
    fs::create_dir(desk.path("2026")).unwrap();
    for name in ["double", "class", "roster.csv", "out"] {
        fs::rename(desk.path(name), desk.path("2026").join(name)).unwrap();
    }
    desk.run("regrade 2026/out").exits(0).says("No marks changed");
    fs::remove_file(desk.path("2026/roster.csv")).unwrap();
    desk.run("regrade 2026/out").exits(2).says("roster.csv, which is not there now");
    desk.run("regrade 2026/double").exits(2).says("was not written by `casegrade grade`");
}

#[test]
fn grade_says_which_setting_of_the_last_run_is_gone() {
    let desk = graded_with_every_flag();
    let ran = desk.run(GRADE).exits(0).says("`casegrade regrade out` keeps every setting");
    ran.says("--roster")
        .says("--due '2026-02-09 23:59:")
        .says("--late-penalty 10")
        .says("--waive history");
}

#[test]
fn every_changed_mark_is_logged_with_its_time_and_its_cause() {
    let desk = class();
    desk.run(GRADE).exits(0);
    enter(&desk, "bo", "deduction", "5");
    desk.run("regrade out").exits(0);
    desk.run("regrade out").exits(0);
    desk.write("class/ada/main.c", worth(75)).run("regrade out").exits(0);
    let time = regex::Regex::new(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d [+-]\d\d:\d\d").unwrap();
    assert_eq!(
        time.replace_all(&desk.read("out/changes.csv"), "TIME"),
        "\u{feff}when,submission,from,to,why\n\
         TIME,bo,75,70,the marks file changed\n\
         TIME,ada,100,75,the submission changed; sample/4 is now wrong-output\n"
    );
}

#[test]
fn the_marks_of_another_problem_are_kept_but_a_problem_may_be_edited_or_moved() {
    let desk = Desk::with(&[
        ("hw1/cases/1.in", "1\n"),
        ("hw1/cases/1.ans", "2\n"),
        ("hw2/cases/1.in", "5\n"),
        ("hw2/cases/1.ans", "25\n"),
        ("class/ada/main.sh", "echo 2"),
    ]);
    desk.run("grade hw1/cases class --out out").exits(0);
    enter(&desk, "ada", "override", "90");
    desk.run("grade hw2/cases class --out out").exits(2).says("another problem").says("hw1/cases");

    desk.write("hw1/cases/2.in", "2\n").write("hw1/cases/2.ans", "4\n");
    desk.run("grade hw1/cases class --out out").exits(0);
    fs::rename(desk.path("hw1/cases"), desk.path("doubling")).unwrap();
    desk.run("grade doubling class --out out").exits(0);
    assert_marks(&desk, &[("ada", "90")]);
}

#[test]
fn results_record_what_produced_them() {
    let desk = class();
    desk.run(GRADE).exits(0);
    let [ada, bo] = ["ada", "bo"].map(|id| desk.result("out", id)["provenance"].clone());
    assert_eq!(ada["casegrade"], env!("CARGO_PKG_VERSION"));
    assert!(ada["compiler"].is_string() && ada["problem_hash"].is_string());
    assert_eq!(ada["problem_hash"], bo["problem_hash"]);
    assert_ne!(ada["submission_hash"], bo["submission_hash"]);
}

#[test]
fn a_folder_that_it_did_not_make_is_left_alone() {
    let desk = class();
    desk.write("out/gradebook.csv", "last term's\n");
    let before = contents(&desk, "");
    for out in ["out", "class", "double", "out/gradebook.csv"] {
        desk.run(&format!("grade double class --out {out}")).exits(2).says(out);
    }
    assert!(contents(&desk, "") == before);
}

#[test]
fn an_output_folder_among_the_submissions_is_no_student() {
    let desk = class();
    desk.run("grade double class --out class/marks").exits(0);
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "100"), ("bo", "75")]);
}

#[test]
fn two_runs_cannot_share_a_folder() {
    let desk = class();
    desk.run(GRADE).exits(0);
    let other_run = fs::File::open(desk.path("out/.casegrade-lock")).unwrap();
    other_run.lock().unwrap();
    desk.run(GRADE).exits(2).says("another casegrade is writing to out");
    other_run.unlock().unwrap();
    desk.run(GRADE).exits(0);
}

#[test]
fn a_run_killed_at_any_moment_is_finished_by_the_same_command() {
    let desk = classroom();
    write_all(
        &desk,
        "class",
        &[
            ("ada_41_900_lab.zip", zipped(100)),
            ("bo_42_901_main.c", worth(50)),
            ("cy_43_902_main.c", b"no C".into()),
            ("di_44_903_lab.zip", b"Rar!".into()),
        ],
    );
    desk.write("roster.csv", "Student,ID,Section,Lab (1)\nAda,41,A,\nBo,42,A,\nEd,45,A,\n");
    let grade = format!("{GRADE} --roster roster.csv");
    let start = Instant::now();
    desk.run(&grade).exits(0);
    let (whole_run, expected) = (start.elapsed(), contents(&desk, "out"));

    let mut dice = fastrand::Rng::with_seed(20);
    for round in 0..20 {
        fs::remove_dir_all(desk.path("out")).unwrap();
        fs::remove_dir_all(desk.cache()).unwrap();
        let mut run = desk
            .command(grade.split(' '))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        if round % 2 == 0 {
            std::thread::sleep(whole_run.mul_f64(dice.f64()));
        } else {
            // Writing is a sliver of the run, so half of the kills wait for it.
            let awaited = dice.choice([
                "import-canvas.csv",
                "feedback",
                "feedback.zip",
                "gradebook.csv",
                "marks.csv",
            ]);
            let awaited = desk.path("out").join(awaited.unwrap());
            while !awaited.exists() && run.try_wait().unwrap().is_none() {
                std::thread::sleep(std::time::Duration::from_micros(200));
            }
        }
        run.kill().unwrap();
        run.wait().unwrap();
        desk.run(&grade).exits(0);
        let finished = contents(&desk, "out");
        assert_eq!(
            finished.keys().collect::<Vec<_>>(),
            expected.keys().collect::<Vec<_>>(),
            "round {round}"
        );
        for (name, bytes) in &expected {
            assert!(finished[name] == *bytes, "round {round}: {name} differs");
        }
    }
}

#[test]
fn next_weeks_problem_in_the_same_folder_is_another_problem() {
    let desk = Desk::with(&[("hw/1.in", "1"), ("hw/1.ans", "2"), ("class/ada/main.sh", "echo 2")]);
    desk.run("grade hw class --out out").exits(0);
    desk.write("hw/1.in", "5").write("hw/1.ans", "25").write("class/ada/main.sh", "echo 25");
    desk.run("grade hw class --out out").exits(2).says("another problem");
}

#[test]
fn a_student_who_is_called_missing_gets_no_mark_in_the_import_file() {
    let desk = classroom();
    let class = ["ada", "old-bo", "old-cy"].map(|name| format!("class/{name}/main.c"));
    class.iter().for_each(|path| _ = desk.write(path, worth(100)));
    desk.write("roster.csv", "id,name\nada,Ada Lin\nbo,Bo Tan\ncy,Cy Fox\n");
    desk.run(&format!("{GRADE} --roster roster.csv")).exits(0).says("no hand-in: Bo Tan; Cy Fox");
    assert!(desk.read("out/import-list.csv").ends_with("100\nbo,Bo Tan,\ncy,Cy Fox,\n"));
}
