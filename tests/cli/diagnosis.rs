//! Why a program failed, and the part that is scored under the sanitizers.

use serde_json::Value;

use crate::support::{ADDER, Desk, Ran, adding, verdicts};

/// As "file:line: message".
pub fn remarks(list: &Value) -> Vec<String> {
    let shown = |remark: &Value| {
        let (place, message) = (&remark["place"], remark["message"].as_str().unwrap());
        place["file"]
            .as_str()
            .map_or(message.to_owned(), |file| format!("{file}:{}: {message}", place["line"]))
    };
    list.as_array().into_iter().flatten().map(shown).collect()
}

#[track_caller]
fn assert_cause(result: &Value, start: &str) {
    let causes = remarks(&result["diagnoses"]);
    assert!(
        causes.first().is_some_and(|cause| cause.starts_with(start)),
        "{causes:?} is not {start:?}"
    );
}

/// A C program whose line 4 is `body`, which runs once `a` and `b` are read.
fn with_body(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b);\n{body}\nreturn 0; }}\n"
    )
}

#[test]
fn grade_names_the_cause_with_its_line_and_leaves_the_marks_alone() {
    let programs = [
        ("unset", "int sum; while (b--) sum += a; printf(\"%d!\\n\", sum);", "unset.c:4: `sum` "),
        (
            "index",
            "int t[2] = {0}; t[a * 99999999L] = b; printf(\"%d\\n\", t[b]);",
            "index.c:4: an index is out of bounds",
        ),
        ("null", "int *volatile p = 0; printf(\"%d\", *p);", "null.c:4: a null pointer is used"),
        ("zero", "printf(\"%d\\n\", a / (b / 100));", "zero.c:4: this divides by zero"),
        (
            "path",
            "FILE *f = fopen(\"C:\\\\Users\\\\me\\\\in.txt\", \"r\"); if (!f) return 1;",
            "path.c:4: \"C:\\\\Users\\\\me\\\\in.txt\" is a path on your own computer",
        ),
        (
            "again",
            "char c = 'y'; while (c == 'y') { printf(\"%d\\n\", a + b); scanf(\" %c\", &c); }",
            "the program waits for more input",
        ),
        (
            "one",
            "printf(\"%d\\n\", (a - 1) + (b - 1));",
            "the output is right when the first two numbers of the input are one higher",
        ),
    ];
    let desk = adding();
    for (name, body, _) in programs {
        desk.write(&format!("class/{name}.c"), with_body(body));
    }
    desk.write("class/right.c", ADDER)
        .write("class/plain.c", with_body("printf(\"%d\\n\", a * b);"));
    desk.run("grade add class --out on").exits(0);
    desk.write("add/problem.toml", "format = 1\n[feedback]\ndiagnosis = \"off\"\n");
    desk.run("grade add class --out off").exits(0);
    let result = |folder, name| desk.result(folder, &format!("{name}.c"));
    for (name, _, cause) in programs {
        let (on, off) = (result("on", name), result("off", name));
        assert_cause(&on, cause);
        assert_eq!((&on["score"], verdicts(&on)), (&off["score"], verdicts(&off)));
        assert!(off["diagnoses"].is_null());
    }
    assert!(
        !result("on", "one")["diagnoses"].to_string().contains("count from 1"),
        "it has no board"
    );
    for name in ["right", "plain"] {
        assert!(result("on", name)["diagnoses"].is_null(), "{name}");
    }
}

#[test]
fn a_shallow_copy_and_endless_recursion_are_told_in_plain_words() {
    let desk = adding();
    desk.write(
        "copy.cpp",
        "struct Board {
        int* cells = new int[9]();
        ~Board() { delete[] cells; }
    };
    int main() { Board first; Board second = first; }",
    );
    assert_cause(
        &desk.run("test add copy.cpp --format json").exits(1).result(),
        "copy.cpp:3: two objects hold the same memory",
    );
    desk.write(
        "deep.c",
        "#include <stdio.h>
    int step(int n) { return n % 7 + 1; }
    void walk(int n) { if (n > 0)
        walk(step(n)); puts(\"back\"); }
    int main(void) { walk(1); }",
    );
    desk.run("test add deep.c").exits(1).says("deep.c:4: the recursion never ends");
}

#[test]
fn rows_and_columns_and_the_files_name_are_recognised_from_the_run() {
    let desk = Desk::new();
    for (case, point, answer) in [("1", "0 1", "b"), ("2", "2 0", "g"), ("3", "1 2", "f")] {
        desk.write(&format!("pick/{case}.in"), point).write(&format!("pick/{case}.ans"), answer);
        desk.write(&format!("pick/{case}.files/grid.txt"), "abc\ndef\nghi\n");
    }
    let cause_for = |name: &str, cell: &str| {
        let body = format!(
            "char t[3][9]; FILE *f = fopen(\"{name}\", \"r\"); if (!f) return 1;
             fscanf(f, \"%s %s %s\", t[0], t[1], t[2]); putchar({cell});"
        );
        desk.write("main.c", with_body(&body))
            .run("test pick main.c --format json")
            .exits(1)
            .result()
    };
    // A fix, where one is found, comes before it.
    assert_eq!(
        remarks(&cause_for("grid.txt", "t[b][a]")["diagnoses"]).last().unwrap(),
        "the output is right when the first two numbers of the input change places."
    );
    assert_cause(
        &cause_for("Grid.txt", "t[a][b]"),
        "main.c:4: \"Grid.txt\" is not there when the program is graded. Open \"grid.txt\"",
    );
}

#[test]
fn a_diagnosis_holds_nothing_of_a_secret_case() {
    let desk = adding();
    desk.write("add/secret/1.in", "731953 1\n").write("add/secret/1.ans", "731954\n");
    let body = "int t[9] = {0}; t[a] = b; printf(\"%d\\n\", a < 9 ? a + b : t[b]);";
    desk.write("class/ana.c", with_body(body)).run("grade add class --out out").exits(0);
    let result = desk.result("out", "ana.c");
    assert_cause(&result, "ana.c:4: an index is out of bounds");
    assert!(!result["diagnoses"].to_string().contains("73195"));
}

#[test]
fn a_side_build_that_fails_changes_nothing() {
    let desk = adding();
    desk.write("main.c", with_body("\n#ifdef _GLIBCXX_ASSERTIONS\n#error no\n#endif\nabort();"));
    let result = desk.run("test add main.c --format json").exits(1).result();
    assert_eq!(
        (&result["status"], verdicts(&result)),
        (&"graded".into(), vec!["crashed".into(); 2])
    );
}

#[test]
fn clean_under_the_sanitizers_can_be_a_scored_part() {
    let desk = adding();
    desk.write("add/problem.toml", r#"format = 1
        part = [{ name = "sum", points = 70 }, { name = "memory", points = 30 }]
        check = [{ name = "Sum", part = "sum", output = {} }, { name = "Memory", part = "memory", sanitizers = {} }]"#);
    let sum = "int *p = malloc(sizeof *p); *p = a + b; printf(\"%d\\n\", *p);";
    for (name, end) in
        [("clean", "free(p);"), ("leaks", "p = malloc(1); p = 0;"), ("stale", "free(p); a = *p;")]
    {
        desk.write(&format!("class/{name}.c"), with_body(&format!("{sum} {end}")));
    }
    desk.run("grade add class --out out").exits(0);
    let scores =
        ["clean.c", "leaks.c", "stale.c"].map(|name| desk.result("out", name)["score"].clone());
    assert_eq!(scores, [100, 70, 70]);
    desk.run("test add class/leaks.c")
        .exits(1)
        .says("leaks.c:4: the memory allocated here is never freed");
}

#[test]
fn a_warning_is_explained_whichever_flags_the_compiler_knows() {
    let desk = adding();
    desk.write("main.c", with_body("if (a = 0) b = 1; printf(\"%d\\n\", a + b);"));
    let result = desk.run("test add main.c --format json").exits(1).result();
    assert_cause(&result, "main.c:4: this condition assigns with `=`");
}

#[test]
fn an_annotation_names_the_file_from_the_repositorys_root() {
    let desk = adding();
    desk.write("hw1/main.c", with_body("int *volatile p = 0; printf(\"%d\", *p);"));
    let mut test = desk.command(["test", "add", "hw1/main.c"]);
    test.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", desk.path(""));
    Ran::of(&mut test).exits(1).says("::warning file=hw1/main.c,line=4,");
}

#[test]
fn sanitizers_that_abort_by_default_still_name_the_cause() {
    // These functions give the sanitizers the default that they have on macOS.
    let defaults = "const char *__asan_default_options(void) { return \"abort_on_error=1\"; }\n\
        const char *__ubsan_default_options(void) { return \"abort_on_error=1\"; }\n";
    let desk = adding();
    desk.write("main.c", with_body("int *volatile p = 0; printf(\"%d\", *p);") + defaults);
    let result = desk.run("test add main.c --format json").exits(1).result();
    assert_cause(&result, "main.c:4: a null pointer is used");
}
