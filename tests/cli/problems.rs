//! A broken problem is refused by name, and never passes for a sound one.

use crate::support::{Desk, adding};

#[test]
fn an_input_without_an_answer_or_a_folder_without_cases_is_never_a_pass() {
    adding()
        .write("add/secret/2.in", "")
        .run("test add -- true")
        .exits(2)
        .says("add/secret/2.in has no expected output");
    adding()
        .write("add/secret/2.ans", "")
        .run("test add -- true")
        .exits(2)
        .says("add/secret/2.ans has no input");
    Desk::with(&[("empty/notes.txt", "")])
        .run("test empty -- true")
        .exits(2)
        .says("empty holds no cases");
    Desk::new().run("test nowhere -- true").exits(2).says("there is no folder nowhere");
}

#[test]
fn what_editors_and_archivers_leave_behind_is_no_case() {
    let desk = adding();
    desk.write("add/sample/._1.in", "").write("add/__MACOSX/sample/1.in", "");
    std::os::unix::fs::symlink("someone@host", desk.path("add/sample/.#1.in")).unwrap();
    desk.run("test add -- echo 3").exits(1).says("1 of 2 cases passed");
}

#[test]
fn each_mistake_in_problem_toml_is_shown_with_its_line() {
    let mistakes = [
        "format = 2",
        "format = 1\n[limits]\ncpu = \"2 parsecs\"",
        "[limits]\nmemroy = \"1GiB\"",
        "limits.cpu = 2",
        "build.command = \"gcc {source}\"",
        "[compare]\nmode = \"fuzzy\"",
        "reference = \"solution.cpp\"",
        "reference = \"builtin:chess\"",
        "[build]\ncommand = \"gcc 'main.c\"",
        "[[part]]\nname = \"sum\"\npoints = -1",
        "[[part]]\nname = \"sum\"\npoints = 1\n[[check]]\nname = \"Sum\"\npart = \"sun\"\noutput = {}",
        "[[check]]\nname = \"Sum\"",
        "[[cases]]\nmatch = \"secert\"\nweight = 2",
        "[[cases]]\nmatch = \"sample\"\nrequires = [\"secret\"]\n[[cases]]\nmatch = \"secret\"\nrequires = [\"sample\"]",
        "\n[[rule]]\nname = \"tidy\"\nkind = \"no-globals\"\naction = \"deduct\"",
    ];
    let desk = adding();
    let said = mistakes
        .map(|text| desk.write("add/problem.toml", text).run("test add -- true").exits(2).stderr);
    insta::assert_snapshot!(said.concat());
}

#[test]
fn problem_toml_is_read_as_editors_save_it() {
    let text = "format = 1\r\n# caf\u{e9}\r\n[[part]]\r\nname = \"sum\"\r\npoints = 10\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = text.chars().map(|character| character as u8).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16, latin1] {
        let result = adding()
            .write("add/problem.toml", bytes)
            .run("test add --format json -- echo 3")
            .result();
        assert_eq!((&result["score"], &result["max_score"]), (&5.into(), &10.into()));
    }
}

#[test]
fn oversized_configuration_and_cases_are_refused_with_the_limit() {
    adding()
        .write("add/problem.toml", "#".repeat(2 << 20))
        .run("test add -- true")
        .exits(2)
        .says("limit of 1 MiB");
    let desk = adding();
    std::fs::File::create(desk.path("add/sample/1.in")).unwrap().set_len(1 << 30).unwrap();
    desk.run("test add -- true").exits(2).says("sample/1.in").says("limit of 512 MiB");
}
