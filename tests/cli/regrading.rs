//! Running `grade` again: it says what changed, keeps what is not its own, and finishes the job.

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
