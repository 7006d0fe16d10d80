//! What a marker can see of a hand-in: every case, every file, its history, and its copies.

use std::process::Command;

use serde_json::json;

use crate::review_support::{Server, assert_has, attributes, class, graded, mark};
use crate::support::{ADDER, Desk, Ran, installed, repository};

#[test]
fn any_of_many_failed_cases_can_be_inspected_with_its_cost() {
    let desk = class();
    for number in 2..=29 {
        desk.write(&format!("add/secret/{number}.in"), format!("{number}00 7\n"));
        desk.write(&format!("add/secret/{number}.ans"), format!("{number}07\n"));
    }
    desk.write("class/ada/main.c", ADDER.replace("a + b", "a < 2 ? a + b : a - b"));
    let desk = graded(desk);
    let server = Server::start(&desk, "marks", "ana");
    assert_eq!(attributes(&server.pane("ada", "cases"), "data-detail").len(), 30);
    assert_has(
        &server.pane("ada", "case&item=29"),
        &["secret/29", "2900 7", "2907", "2893", "Points lost: 3 in sum", "CPU time"],
    );
    assert_has(&server.pane("ada", "case&item=0"), &["Passed", "1 2", "Worth 3 in sum"]);

    desk.write("class/ada/main.c", ADDER);
    assert_has(
        &server.pane("ada", "case&item=29"),
        &["The download has changed since it was graded"],
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_on_the_markers_own_input_is_confined() {
    let desk = class();
    let reader = "#include <stdio.h>\nint main(void) { char name[999]; scanf(\"%998s\", name); puts(fopen(name, \"r\") ? \"opened\" : \"shut out\"); }";
    desk.write("class/ada/main.c", reader);
    let desk = graded(desk);
    let server = Server::start(&desk, "marks", "ana");
    let stdin = desk.path("marks/gradebook.csv");
    let form = json!({ "student": server.screen("ada").id, "exercise": 0, "case": "", "arguments": "", "stdin": stdin, "files": {} });
    assert_has(&server.post("run", form).ok(), &["shut out"]);
}

#[test]
fn every_file_is_listed_in_the_report_and_opens_in_review() {
    let desk = class();
    let files: [(&str, &[u8]); 4] = [
        ("lab/main.c", ADDER.as_bytes()),
        ("lab/commits.png", b"\x89PNG\r\n\x1a\n"),
        ("lab/journal.txt", b"\xff\xfeM\0o\0n\0"),
        ("lab/report.pdf", b"%PDF-1.4"),
    ];
    desk.write("class/dee.zip", crate::support::zip(&files));
    let desk = graded(desk);
    assert_has(&desk.read("marks/report.html"), &["lab/journal.txt", "lab/commits.png"]);
    let server = Server::start(&desk, "marks", "ana");
    let list = server.pane("dee", "files");
    let open = |name: &str| {
        let row = list.split("<button").find(|row| row.contains(name)).unwrap();
        server.pane(
            "dee",
            &attributes(row, "data-detail")[0].replace("pane=", "").replace("&amp;", "&"),
        )
    };
    assert_has(&open("journal.txt"), &["<li>Mon"]);
    assert_has(&open("commits.png"), &["data-type=\"image/png\""]);
    assert_has(&open("report.pdf"), &["data-type=\"application/pdf\""]);
}

#[test]
fn a_history_is_read_without_git_and_nothing_of_the_repository_runs() {
    if !installed("git") {
        return;
    }
    let desk = class();
    let git = |line: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Ada", "-c", "user.email=ada@example.invalid"])
            .args(line.split(' '));
        Ran::of(git.current_dir(desk.path("class/ada")).env("GIT_CONFIG_GLOBAL", "/dev/null"))
            .exits(0);
    };
    ["init -q", "add .", "commit -qm <start> --date=2026-02-03T21:15:00+09:00"]
        .into_iter()
        .for_each(git);
    git(&format!("config core.fsmonitor touch${{IFS}}{}", desk.path("ran").display()));
    let desk = graded(desk);
    let server = Server::of(desk.command(["review", "marks", "--no-open"]).env("PATH", ""));
    assert_has(
        &server.pane("ada", "history"),
        &["1 commit", "Tue 2026-02-03 21:15", "&#60;start&#62;", "+2"],
    );
    assert!(!desk.path("ran").exists());
}

/// The bundled model answer, and the same under other names, comments and spacing.
fn go_class() -> Desk {
    let desk = Desk::new();
    let model = std::fs::read_to_string(repository("cases/go/submissions/right/main.cpp")).unwrap();
    desk.copy("cases/go", "go").copy("cases/go/submissions/other-words", "class/cy");
    desk.write("class/ada/main.cpp", &model);
    desk.write(
        "class/ben/main.cpp",
        format!("// all my own\n{}", model.replace("onBoard", "fits").replace("    ", "\t")),
    );
    desk
}

#[test]
fn copies_are_pointed_out_to_the_instructor_alone_and_change_no_mark() {
    let desk = go_class();
    desk.run("grade go class --out marks --waive work-history").exits(0).says("ada = ben");
    let [ada, ben, cy] = ["ada", "ben", "cy"].map(|who| desk.result("marks", who));
    assert_eq!(
        [&ada["same_as"], &ben["same_as"], &ada["score"]],
        [&json!(["ben"]), &json!(["ada"]), &json!(100)]
    );
    assert!(cy.get("same_as").is_none() && !desk.read("marks/feedback/ada.html").contains("ben"));
    assert_has(&Server::start(&desk, "marks", "ana").pane("ada", "copies"), &["onBoard", "fits"]);

    // Once it is what everybody was given, it points to nothing.
    desk.write("go/starter/main.cpp", desk.read("class/ada/main.cpp"));
    desk.run("regrade marks").exits(0);
    assert!(desk.result("marks", "ada").get("same_as").is_none());
}

#[test]
fn short_programs_are_no_copies() {
    let desk = class();
    desk.write("class/ben/main.c", ADDER);
    assert!(graded(desk).result("marks", "ada").get("same_as").is_none());
}

#[test]
fn a_suggestion_costs_nothing_until_it_is_taken() {
    let desk = class();
    let nested = String::from_iter(
        (1..=7).map(|depth| format!("{}if (a > -{depth}) {{\n", "  ".repeat(depth))),
    );
    let closed =
        String::from_iter((1..=7).rev().map(|depth| format!("{}}}\n", "  ".repeat(depth))));
    let body = format!(
        "  int a, b;\n  scanf(\"%d %d\", &a, &b);\n{nested}{}printf(\"%d\\n\", a + b);\n{closed}",
        "  ".repeat(8)
    );
    desk.write("class/ada/main.c", format!("#include <stdio.h>\nint main(void) {{\n{body}}}\n"));
    desk.write(
        "add/problem.toml",
        desk.read("add/problem.toml").replace("'layout'", "'deep-nesting'"),
    );
    let desk = graded(desk);
    let server = Server::start(&desk, "marks", "ana");
    let screen = server.finish("ada").screen("ada");
    assert_eq!(mark(&desk, "ada"), "100");
    assert!(!desk.read("marks/feedback/ada.html").contains("nested"));

    let suggested = screen.html.split("class=\"suggested\"").nth(1).unwrap();
    let mut request =
        screen.request(serde_json::from_str(&attributes(suggested, "data-action")[0]).unwrap());
    request["place"] = serde_json::from_str(&attributes(suggested, "data-place")[0]).unwrap();
    server.post("act", request).ok();
    assert_eq!(mark(&desk, "ada"), "97");
    assert!(!server.screen("ada").html.contains("class=\"suggested\""));
}

#[test]
fn a_java_trace_is_indented() {
    if !installed("javac") {
        return;
    }
    let desk = crate::support::adding();
    desk.write(
        "class/ada/Main.java",
        "public class Main { public static void main(String[] all) { all[0] = null; } }",
    );
    let page = graded(desk).read("marks/feedback/ada.html");
    assert!(page.contains("\n    at Main.main") && !page.contains("\\tat"), "{page}");
}
