//! A messy download of each kind gives every student the right mark.

use serde_json::json;

use crate::classroom::*;
use crate::support::{Desk, Ran, zip};

const GRADE: &str = "grade double download.zip --out out";

fn with_download(entries: &[(&str, Vec<u8>)]) -> Desk {
    let desk = classroom();
    desk.write("download.zip", zip(entries));
    desk
}

fn feedback_entries(desk: &Desk) -> Vec<String> {
    let mut names = desk.unzip("out/feedback.zip", "returned");
    names.sort();
    names
}

#[test]
fn canvas_zipped_or_unpacked() {
    let entries = [
        ("doejane_4101_88213_lab-1.zip", zipped(100)),
        ("doejane_4102_88214_main.c", worth(75)),
        ("núñezana_LATE_4103_88300_my_main.c", worth(50)),
        ("team_4_4104_88415_lab.zip", zipped(25)),
        ("LATE_anon_Xq7Rk_88420_main.c", worth(100)),
        ("pellinoreada_4105_text.html", b"<p>I will send it later</p>".into()),
        ("both_4106_88500_main.c", b"#include \"work.h\"\n".into()),
        (
            "both_4106_88501_lab.zip",
            zip(&[("main.c", b"#include \"work.h\"\n".into()), ("work.h", worth(100))]),
        ),
        ("both_4106_88502_history.zip", zipped(0)),
        ("emailed.zip", zipped(75)),
        ("notes.txt", b"mine".into()),
    ];
    let desk = with_download(&entries);
    write_all(&desk, "unpacked/submissions", &entries);
    for download in ["download.zip", "unpacked"] {
        desk.run(&format!("grade double {download} --out out"))
            .exits(0)
            .says("Canvas")
            .says("notes.txt");
        assert_marks(
            &desk,
            &[
                ("doejane-4101", "100"),
                ("doejane-4102", "75"),
                ("núñezana-4103", "50"),
                ("team_4-4104", "25"),
                ("Xq7Rk", "100"),
                ("pellinoreada-4105", "held"),
                ("both-4106", "100"),
                ("emailed", "75"),
            ],
        );
    }
    assert_eq!(
        desk.result("out", "doejane-4102")["student"],
        json!({"id": "4102", "name": "doejane"})
    );
    assert_tells(&desk, "núñezana-4103", "note", "late");
    assert!(feedback_entries(&desk).contains(&"team_4104_88415_feedback.zip".to_owned()));
}

#[test]
fn canvas_downloads_of_different_days_are_attempts() {
    let desk = with_download(&[("ada_41_900_main.c", worth(100)), ("bo_42_901_main.c", worth(50))]);
    desk.write(
        "later.zip",
        zip(&[
            ("ada_LATE_41_1000_main-1.c", worth(25)),
            ("ada_LATE_41_1001_main-2.c", worth(75)),
            ("bo_42_901_main.c", worth(50)),
        ]),
    );
    desk.run("grade double later.zip download.zip --out out").exits(0);
    assert_marks(&desk, &[("ada-41", "75"), ("bo-42", "50")]);
    assert_eq!(desk.result("out", "ada-41")["receipt"]["attempt"], json!([3, 3]));
    assert_eq!(desk.result("out", "bo-42")["receipt"].get("attempt"), None);
}

#[test]
fn moodle_in_each_layout() {
    let desk = with_download(&[
        ("Mara Quill_7301_assignsubmission_file/src/main.c", worth(100)),
        ("Mara Quill_7301_assignsubmission_onlinetext/onlinetext.html", b"done".into()),
        ("Mara Quill_7302_assignsubmission_file_/lab.zip", zipped(75)),
        ("Jun Vexley_7303_assignsubmission_file_my_main.c", worth(50)),
        ("Participant_7304_assignsubmission_file/main.c", worth(25)),
        ("Default group_assignsubmission_file/main.c", worth(100)),
        ("Sly Fox_7305_assignsubmission_file/main.c", worth(100)),
        ("Sly Fox_7305_assignsubmission_file/../../escaped.c", worth(100)),
    ]);
    desk.run(GRADE).exits(0).says("Moodle");
    assert_marks(
        &desk,
        &[
            ("Mara Quill-7301", "100"),
            ("Mara Quill-7302", "75"),
            ("Jun Vexley-7303", "50"),
            ("Participant-7304", "25"),
            ("Default group", "100"),
            ("Sly Fox-7305", "rejected"),
        ],
    );
    let entry = "Mara Quill_7301_assignsubmission_file/feedback.html".to_owned();
    assert!(feedback_entries(&desk).contains(&entry));
}

fn blackboard() -> Desk {
    let receipt = "Name: Mara Quill (m_quill)\r\nAssignment: Lab_3\r\n\r\nComments:\r\n\
                   Name: Jun Vexley (j_quill)\r\n\r\nFiles:\r\n\tOriginal filename: main.c\r\n\
                   \tFilename: Lab_3_m_quill_attempt_2026-02-11-08-00-00_main(1).c\r\n";
    with_download(&[
        ("Lab_3_m_quill_attempt_2026-02-08-10-00-00_main.c", worth(25)),
        ("Lab_3_m_quill_attempt_2026-02-11-08-00-00.txt", receipt.into()),
        ("Lab_3_m_quill_attempt_2026-02-11-08-00-00_main(1).c", worth(75)),
        ("Lab_3_m_quill_attempt_2026-02-09-21-14-05_main.c", worth(100)),
        ("Lab_3_j_quill_attempt_2026-02-10-00-10-00_lab.zip", zipped(100)),
        ("Lab_3_j_quill_attempt_2026-02-10-00-10-00_notes.txt", b"Name: X (quill)".into()),
        ("Lab_3_ada_attempt_2026-02-09-23-59-30.txt", b"Name: Ada Lin (ada)\n".into()),
    ])
}

#[test]
fn blackboard_counts_the_latest_attempt_or_the_best() {
    let desk = blackboard();
    let others = [("j_quill", "100"), ("Ada Lin-ada", "held")];
    desk.run(GRADE).exits(0).says("Blackboard");
    assert_marks(&desk, &[others[0], others[1], ("Mara Quill-m_quill", "75")]);
    assert_eq!(desk.result("out", "Mara Quill-m_quill")["student"]["id"], "m_quill");
    desk.run(&format!("{GRADE} --attempt best")).exits(0);
    assert_marks(&desk, &[others[0], others[1], ("Mara Quill-m_quill", "100")]);
}

#[test]
fn late_work_loses_points_for_each_day_begun_after_grace_and_extensions() {
    let desk = blackboard();
    let marks = |flags: &str| {
        desk.run(&format!("{GRADE} --due '2026-02-09 23:59' {flags}")).exits(0);
        ["Mara Quill-m_quill", "j_quill"].map(|id| desk.result("out", id)["score"].clone())
    };
    assert_eq!(marks(""), [75, 100]);
    assert_tells(&desk, "Mara Quill-m_quill", "note", "2 days late");
    assert_eq!(marks("--late-penalty 10"), [55, 90]);
    assert_eq!(marks("--late-penalty 10 --grace 15m"), [55, 100]);
    desk.write("out/marks.csv", "submission,extension\nm_quill,1\n");
    assert_eq!(marks("--late-penalty 10"), [65, 90]);
}

#[test]
fn brightspace_orders_attempts_by_time_and_completes_partial_ones() {
    let desk = with_download(&[
        ("index.html", b"<html>".into()),
        ("51007-220431 - Mara Quill - Feb 9, 2026 914 PM/main.c", worth(25)),
        ("51007-220431 - Mara Quill - Feb 10, 2026 1202 AM/main.c", worth(50)),
        ("51007-220431 - Mara Quill - Feb 10, 2026 1202 PM/main.c", worth(100)),
        ("51008-220431 - Mara Quill - Feb 9, 2026 9_14 PM/main.c", worth(75)),
        (
            "51012-220431 - Tobias Okafor - Brandt - Feb 9, 2026 1147 AM - lab - final.zip",
            zipped(50),
        ),
        (
            "51013-220431 - Jun Vexley - Feb 8, 2026 100 PM - main.c",
            b"#include \"work.h\"\n".into(),
        ),
        ("51013-220431 - Jun Vexley - Feb 8, 2026 100 PM - work.h", worth(0)),
        ("51013-220431 - Jun Vexley - Feb 8, 2026 130 PM - work.h", worth(100)),
    ]);
    desk.run(GRADE).exits(0).says("Brightspace").says("index.html");
    assert_marks(
        &desk,
        &[
            ("Mara Quill-51007", "100"),
            ("Mara Quill-51008", "75"),
            ("Tobias Okafor - Brandt-51012", "50"),
            ("Jun Vexley-51013", "100"),
        ],
    );
    assert_tells(&desk, "Jun Vexley-51013", "review", "took main.c from an earlier upload");
}

#[test]
fn gradescope_gives_each_member_a_result_and_converts_times() {
    let desk = with_download(&[
        (
            "assignment_7_export/submission_metadata.yml",
            include_bytes!("../fixtures/downloads/submission_metadata.yml").into(),
        ),
        ("assignment_7_export/submission_900112/main.c", worth(100)),
        ("assignment_7_export/submission_900187/lab/main.c", worth(50)),
    ]);
    let mut command = desk.command(GRADE.split(' '));
    Ran::of(command.env("TZ", "PST8"))
        .exits(0)
        .says("Gradescope")
        .says("submission_900190 (Ada Lin)");
    assert_marks(
        &desk,
        &[
            ("Mara Quill-0048213", "100"),
            ("Jun Vexley-jun@example.edu", "50"),
            ("Tobias Brandt-48300", "50"),
        ],
    );
    let time = |id| desk.result("out", id)["receipt"]["time"].clone();
    assert_eq!(time("Mara Quill-0048213"), "2026-02-09T21:14:05");
    assert_eq!(time("Tobias Brandt-48300"), "2026-02-10T06:00:00");
}

#[test]
fn git_clones_are_graded_as_checked_out() {
    let desk = classroom();
    write_all(
        &desk,
        "lab-submissions",
        &[
            ("lab-mquill/main.c", worth(100)),
            ("lab-mquill/.git/HEAD", b"ref: refs/heads/main\n".into()),
            ("lab-jun/src/main.c", worth(50)),
            ("lab-jun/.git/HEAD", b"ref: refs/heads/main\n".into()),
            ("grades.csv", b"github_username\n".into()),
        ],
    );
    desk.run("grade double lab-submissions --out out")
        .exits(0)
        .says("git clones")
        .says("grades.csv");
    assert_marks(&desk, &[("lab-mquill", "100"), ("lab-jun", "50")]);
}

#[test]
fn a_plain_class_may_be_a_folder_or_an_archive_and_is_never_changed() {
    let entries = [
        ("class/ada/main.c", worth(100)),
        ("class/ada.zip", zipped(75)),
        ("class/bo.c", worth(50)),
        ("class/cy_2026_11_30.zip", zipped(25)),
        ("class/di.pdf", b"%PDF".into()),
        ("class/README.md", Vec::new()),
        ("class/expected.toml", Vec::new()),
        ("class/.DS_Store", Vec::new()),
    ];
    let desk = with_download(&entries);
    write_all(&desk, ".", &entries);
    let before = contents(&desk, "class");
    for download in ["class", "download.zip"] {
        desk.run(&format!("grade double {download} --out out")).exits(0).says("README.md");
        assert_marks(
            &desk,
            &[
                ("ada", "100"),
                ("ada.zip", "75"),
                ("bo.c", "50"),
                ("cy_2026_11_30", "25"),
                ("di.pdf", "rejected"),
            ],
        );
    }
    assert!(contents(&desk, "class") == before);
}

#[test]
fn dated_names_are_not_taken_for_one_canvas_user() {
    let desk =
        with_download(&[("ada_2026_11_30.zip", zipped(100)), ("bo_2026_11_30.zip", zipped(50))]);
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("ada_2026_11_30", "100"), ("bo_2026_11_30", "50")]);
}

#[test]
fn students_can_be_named_one_by_one() {
    let desk = classroom();
    write_all(
        &desk,
        ".",
        &[
            ("class/ada/main.c", worth(100)),
            ("class/bo/lab/main.c", worth(75)),
            ("class/cy.zip", zipped(50)),
            ("class/di.zip", b"Rar!".into()),
            ("late/ed/main.c", worth(25)),
        ],
    );
    let class = [("ada", "100"), ("bo", "75"), ("cy", "50"), ("di", "rejected"), ("ed", "25")];
    for (paths, expected) in [
        ("class/ada", &class[..1]),
        ("class/cy.zip", &class[2..3]),
        ("class/ada/main.c", &[("main.c", "100")]),
        ("class/ada/main.c late/ed/main.c", &[class[0], class[4]]),
        ("class/ada class/bo class/cy.zip class/di.zip", &class[..4]),
        ("class late", &class),
    ] {
        desk.run(&format!("grade double {paths} --out out")).exits(0);
        assert_marks(&desk, expected);
    }
}

#[test]
fn a_missing_empty_or_damaged_download_is_an_error_that_names_it() {
    let desk = classroom();
    desk.write("empty/.DS_Store", "").write("cut.zip", &zipped(100)[..60]);
    desk.write("export/submission_metadata.yml", "[");
    for (path, cause) in [
        ("absent.zip", "No such file"),
        ("empty", "no submissions"),
        ("cut.zip", "damaged"),
        ("export", "submission_metadata.yml"),
    ] {
        desk.run(&format!("grade double {path} --out out")).exits(2).says(path).says(cause);
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn damage_to_the_download_is_never_a_students_zero() {
    let desk = classroom();
    let mut download = zip(&[("ada_41_900_main.c", worth(100)), ("bo_42_901_main.c", worth(50))]);
    download[80] ^= 0xff;
    desk.write("download.zip", download).run(GRADE).exits(2).says("download it again");
    assert_marks(&desk, &[("ada-41", "incomplete"), ("bo-42", "50")]);
}
