//! What a graded class looks like in a browser, and what a run looks like on GitHub Actions.

use std::process::Command;

use crate::browser::Browser;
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
    let mut browser = Browser::start(&desk.path(""));
    browser.new_tab().narrow_to(400);
    browser.open(&format!("file://{}", desk.path("marks/report.html").display()));
    let students = "#matrix tbody th";
    assert_eq!(browser.texts(students), ["ada", "ben", "cy", "zoë"]);
    assert_eq!(browser.texts(".group > summary > b"), ["2 students", "1 student"]);
    browser.click("#matrix thead button", "Mark");
    assert_eq!(browser.texts(students), ["ben", "zoë", "cy", "ada"]);
    browser.click("[data-show='case:sample/1']", "");
    assert_eq!(browser.texts(students), ["ben", "zoë"]);
    browser.evaluate("document.getElementById('find').focus()");
    browser.type_text("ZOE");
    assert_eq!(browser.texts(students), ["zoë"]);
    browser.click(".group:not([open]) > summary", "");
    assert_eq!(browser.texts(".group a").last().unwrap(), "cy");

    browser.click("#review a", "");
    assert_eq!(browser.text("dialog[open] #whose"), "ada");
    assert!(browser.text("dialog .remarked").starts_with("int two = 2;"));
    assert_eq!(browser.texts("dialog .findings pre"), ["4"]);

    // A reload keeps the place in the list in which the link was followed.
    browser.click(".group a", "ben");
    browser.reload();
    assert_eq!([browser.text("#whose"), browser.text("#position")], ["ben", "1 of 2"]);
    browser.click("#next", "");
    assert_eq!(browser.text("dialog[open] #whose"), "zoë");
    assert!(browser.texts("img").is_empty());
    assert_eq!(browser.evaluate("performance.getEntriesByType('resource').length"), 0);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth > innerWidth"), false);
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
