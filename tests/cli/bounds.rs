//! Input of any size or shape ends in a result or a clear message.

use std::fs;

use crate::classroom::{assert_marks, assert_tells};
use crate::support::{ADDER, adding, zip};

const GRADE: &str = "grade add class --out out";

#[test]
fn cases_that_are_too_large_are_refused_from_their_sizes() {
    let desk = adding();
    for case in 2..=13 {
        fs::File::create(desk.path(&format!("add/secret/{case}.in")))
            .unwrap()
            .set_len(400 << 20)
            .unwrap();
    }
    desk.run_after("ulimit -v 2000000", "verify add").exits(2).says("pass the limit of 4 GiB");
}

#[test]
fn a_file_with_a_very_long_path_is_left_out() {
    let desk = adding();
    let long = format!("{}/notes.txt", vec!["x".repeat(200); 30].join("/"));
    desk.write("class/ada.zip", zip(&[("main.c", ADDER), (&long, "")]));
    desk.write("class/bo/main.c", ADDER).run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "100"), ("bo", "100")]);
    assert_tells(&desk, "ada", "repairs", "not built: xxx");
}

#[test]
#[cfg(target_os = "linux")]
fn a_build_over_its_memory_is_not_said_not_to_compile() {
    let desk = adding();
    desk.write("add/problem.toml", "build.memory = '64MiB'");
    desk.write(
        "class/ada/main.cpp",
        "#include <bits/stdc++.h>\nint main() { std::regex r(\"a\"); }",
    );
    desk.run(GRADE).exits(0);
    assert_tells(&desk, "ada", "note", "the build went over its limit of 64 MiB of memory");
    desk.write("add/problem.toml", "reference = 'right.cpp'\nbuild.memory = '64MiB'");
    desk.write("add/right.cpp", desk.read("class/ada/main.cpp")).run(GRADE).exits(2);
    assert_marks(&desk, &[("ada", "incomplete")]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_diagnosis_stays_within_its_bound_of_memory() {
    let desk = adding();
    desk.write("add/problem.toml", "limits.memory = '64MiB'");
    let hog = "#include <stdlib.h>\n#include <string.h>\nint main(void) {\n\
        for (int i = 0; i < 300; i++) { char *volatile m = malloc(1 << 20); memset(m, 1, 1 << 20); }\n\
        return *(volatile int *)0; }";
    let result = desk.write("main.c", hog).run("test add main.c --format json").exits(1).result();
    // With more than 64 + 128 MiB the sanitizers would get as far as the null pointer.
    assert_eq!(result.get("diagnoses"), None);
}

#[test]
fn a_limit_on_casegrades_own_files_and_a_damaged_folder_get_a_remedy() {
    let desk = adding();
    desk.write("class/ada/main.sh", "echo 3");
    desk.run_after("ulimit -f 8", GRADE).exits(2).says("`ulimit -f`");
    desk.write("out/.casegrade", "{").run(GRADE).exits(2).says("grade into a new folder");
}

#[test]
fn a_name_cannot_steer_the_terminal_that_shows_a_csv_file() {
    let desk = adding();
    desk.write("class/a\u{202e}da/main.c", ADDER).write("roster.csv", "id,name\nbo,B\u{1b}[2Jo\n");
    desk.run(&format!("{GRADE} --roster roster.csv")).exits(0);
    for file in ["gradebook.csv", "marks.csv"] {
        let text = desk.read(&format!("out/{file}"));
        assert!(!text.contains(['\u{1b}', '\u{202e}']) && text.contains("B\\x1b[2Jo"), "{text}");
    }
}
