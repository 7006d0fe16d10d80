//! Nothing of a secret case but its name and its verdict reaches a student.

use crate::classroom::{assert_holds, contents};
use crate::support::{Desk, zip};

/// Each piece of the secret case holds this word.
const MARKER: &str = "ZEBRA";
const PROBLEM: [(&str, &str); 11] = [
    (
        "problem.toml",
        r#"format = 1
        reference = "solution.sh"
        generator = "generator.sh"
        [feedback]
        smallest-failure = true
        diagnosis = "thorough"
        [[check]]
        name = "Output"
        output = {}
        [[check]]
        name = "Log"
        file = { name = "log" }
        [[cases]]
        match = "secret/1"
        args = ["ZEBRA-argument"]
        hint = "ZEBRA-hint"
        "#,
    ),
    ("solution.sh", "read word; echo ${word/input/answer}; echo ${word/input/written} > log"),
    ("generator.sh", "echo generated"),
    ("sample/1.in", "plain\n"),
    ("sample/1.ans", "plain\n"),
    ("sample/1.expected/log", "plain\n"),
    ("secret/1.in", "ZEBRA-input\n"),
    ("secret/1.ans", "ZEBRA-answer\n"),
    ("secret/1.files/ZEBRA-name", "ZEBRA-file\n"),
    ("secret/1.expected/log", "ZEBRA-written\n"),
    ("statement.md", "Say it again."),
];

/// Each passes the sample, and spills all that it can see of any other case.
const SPIES: [(&str, &str); 3] = [
    (
        "wrong.sh",
        r#"read word; [ $word = plain ] || word="$word $* $(ls) $(cat Z*)"; echo $word | tee log; echo $word >&2"#,
    ),
    (
        "failing.sh",
        r#"read word; echo $word | tee log; [ $word = plain ] || { cat Z* "$word $*" >&2; exit 3; }"#,
    ),
    (
        "crashing.c",
        r#"#include <assert.h>
        #include <stdio.h>
        #include <string.h>
        int main(int count, char **arguments) {
            char word[40], small[6];
            scanf("%39s", word);
            fprintf(fopen("log", "w"), "%s\n", word);
            fprintf(stderr, "%s %s\n", word, arguments[count - 1]);
            puts(strcpy(small, word));
            assert(strlen(word) == 5);
        }"#,
    ),
];

fn with_problems(folders: &[&str]) -> Desk {
    let desk = Desk::new();
    for (folder, (name, text)) in folders.iter().flat_map(|it| PROBLEM.map(|file| (it, file))) {
        desk.write(&format!("{folder}/{name}"), text);
    }
    desk
}

/// Looks inside every archive too.
#[track_caller]
fn assert_no_marker(desk: &Desk, folder: &str) {
    let files = contents(desk, folder);
    assert!(!files.is_empty(), "{folder} is empty");
    for (name, bytes) in files {
        let text = format!("{name}\n{}", String::from_utf8_lossy(&bytes));
        assert!(!text.contains(MARKER), "{folder}/{name} gives a secret away:\n{text}");
        if name.ends_with(".zip") {
            let unpacked = format!("unpacked/{folder}/{name}");
            desk.unzip(&format!("{folder}/{name}"), &unpacked);
            assert_no_marker(desk, &unpacked);
        }
    }
}

fn assert_keeps_secrets(desk: &Desk, problem: &str, hand_in: impl Fn(&str) -> String) {
    for (student, (name, code)) in (1..).zip(SPIES) {
        let name = hand_in(name);
        desk.write(&format!("download/plain_{student}_9{student}_{name}"), code);
        desk.write(
            &format!("download/zipped_2{student}_8{student}_lab.zip"),
            zip(&[(&name, code)]),
        );
        desk.write(&format!("one{student}/{name}"), code);
        desk.run(&format!("gradescope {problem} one{student} --out gradescope/{student}.json"))
            .exits(0);
    }
    desk.run(&format!("grade {problem} download --out out")).exits(0);
    desk.run(&format!("pack {problem} --for students --out packs/kit.zip")).exits(0);
    desk.run(&format!(
        "pack {problem} --for github --install-from kit.tar.gz --out packs/tests.yml"
    ))
    .exits(0);
    desk.unzip("out/feedback.zip", "returned");
    for folder in ["out/feedback", "returned", "packs", "gradescope"] {
        assert_no_marker(desk, folder);
    }

    // The search means something only if the markers were there to be found.
    let report = desk.read("out/results.json");
    for piece in ["argument", "hint", "input", "answer", "name", "file", "written"] {
        assert_holds(&report, &format!("{MARKER}-{piece}"));
    }
    assert_holds(&desk.read("out/feedback/plain-1.html"), "The smallest failing input");
}

#[test]
fn nothing_made_for_students_holds_a_piece_of_a_secret_case() {
    assert_keeps_secrets(&with_problems(&["echo"]), "echo", str::to_owned);
}

#[test]
fn nor_does_it_in_an_assignment() {
    assert_keeps_secrets(&with_problems(&["lab/ex1", "lab/ex2"]), "lab", |name| {
        format!("ex1-{name}")
    });
}
