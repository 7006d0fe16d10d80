//! What a graded class looks like in a browser, and what a run looks like on GitHub Actions.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Desk, Ran, installed};

const FORGER: &str = "echo '::error::forged'; echo 'a ##[error]forged ]]> <img src=x>'; cat >&2";

fn problem() -> Desk {
    Desk::with(&[
        ("double/problem.toml", "[[rule]]\nname = 'no-globals'\nkind = 'no-globals'"),
        ("double/sample/1.in", "2\n"),
        ("double/sample/1.ans", "4\n"),
        ("double/secret/1.in", "98765\n"),
        ("double/secret/1.ans", "197530\n"),
    ])
}

fn graded_class() -> Desk {
    let desk = problem();
    let program = |global: &str, body: &str| {
        format!(
            "#include <stdio.h>\n{global}\nint main(void) {{ int n; scanf(\"%d\", &n); {body}; }}"
        )
    };
    let echoing =
        program("", r#"fprintf(stderr, "%d", n); printf("</script><img src=x> %d\n", n)"#);
    desk.write("class/ada/main.c", program("int two = 2;", r#"printf("%d\n", two * n)"#))
        .write("class/ben/main.c", &echoing)
        .write("class/cy/main.c", program("", "puts(\"4\"); return n > 2"))
        .write("class/zoë/main.c", &echoing);
    desk.run("grade double class --out marks").exits(0);
    desk
}

#[test]
fn the_instructor_sees_a_secret_case_and_the_student_does_not() {
    let desk = graded_class();
    let feedback = desk.read("marks/feedback/ben.html");
    assert!(feedback.contains("secret/1") && feedback.contains("&#60;img src=x&#62; 2"));
    assert!(
        !feedback.contains("98765") && !feedback.contains("197530") && !feedback.contains("<img")
    );
    assert!(desk.read("marks/report.html").contains("98765"));
}

#[test]
fn the_report_sorts_filters_and_shows_the_source_in_a_browser() {
    if !installed("chromium") {
        return;
    }
    let desk = graded_class();
    let driver = include_str!("../fixtures/reports/drive.js");
    let report = desk.read("marks/report.html");
    desk.write("driven.html", format!("{report}<script type=\"module\">{driver}</script>"));
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--window-size=500,800", "--virtual-time-budget=20000", "--dump-dom"]);
    // Chromium refuses to start as root with its sandbox.
    chromium.args((desk.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", desk.path("profile").display()));
    let page =
        Ran::of(chromium.env("HOME", desk.path("")).arg(desk.path("driven.html"))).exits(0).stdout;
    let title = page.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
    assert_eq!(
        serde_json::from_str::<Value>(title).expect(title),
        json!({
            "listed": "ada ben cy zoë",
            "groups": ["2 students", "1 student"],
            "byMark": "ben zoë cy ada",
            "failing": "ben zoë",
            "found": "zoë",
            "secondGroup": "cy",
            "reviewing": ["ada"],
            "highlighted": ["int two = 2;"],
            "output": ["4"],
            "next": ["zoë"],
            "injected": 0,
            "requests": 0,
            "scrollsSideways": false,
        })
    );
}

/// Tests a program that tries to forge commands, and makes sure that it cannot.
fn on_actions(desk: &Desk, format: &str) -> Ran {
    desk.write("##[error]forged.sh", FORGER);
    let mut command = desk.command(["test", "double", "##[error]forged.sh", "--format", format]);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", desk.path("summary.md"));
    let ran = Ran::of(&mut command).exits(1).says("::error title=double%3A sample/1");
    for line in ran.stdout.lines().chain(ran.stderr.lines()) {
        let is_ours = line.starts_with("::error title=") || line.starts_with("::warning ");
        assert!(
            !line.contains("##[") && (is_ours || !line.trim_start().starts_with("::")),
            "{line}"
        );
    }
    ran
}

#[test]
fn on_actions_failures_are_annotated_and_summed_up_after_earlier_steps() {
    let desk = problem();
    desk.write("summary.md", "earlier\n");
    on_actions(&desk, "text");
    let summary = desk.read("summary.md");
    assert!(summary.starts_with("earlier\n") && summary.contains("<td>0 / 100</td>"), "{summary}");
    assert!(summary.contains("&#60;img") && !summary.contains("<img"), "{summary}");
}

#[test]
fn on_actions_json_and_junit_keep_their_meaning() {
    let desk = problem();
    let guarded = on_actions(&desk, "json").json();
    assert_eq!(guarded, desk.run("test double '##[error]forged.sh' --format json").json());
    desk.write("junit.xml", on_actions(&desk, "junit").stdout);
    if installed("python3") {
        let script =
            "import xml.etree.ElementTree as E; print(E.parse('junit.xml').findtext('.//failure'))";
        let mut python = Command::new("python3");
        python.args(["-X", "utf8", "-c", script]).current_dir(desk.path(""));
        Ran::of(&mut python).exits(0).says("a ##[error]forged ]]> <img src=x>");
    }
}
