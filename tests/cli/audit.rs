//! `audit`: how many planted bugs the cases catch.

#![cfg(feature = "parser")]

use crate::hunt::with_largest;
use crate::support::{Desk, Ran, repository};

#[test]
fn strong_cases_catch_more_bugs_than_weak_ones() {
    let desk = with_largest();
    let weak = desk.run("audit problem --no-hunt --format json").exits(0).json();
    for (name, input, answer) in [
        ("negative", "3\n-7 -3 -9\n", "-3 1\n"),
        ("repeated", "6\n2 2 8 1 8 8\n", "8 3\n"),
        ("last", "2\n1 2\n", "2 1\n"),
    ] {
        desk.write(&format!("problem/secret/{name}.in"), input);
        desk.write(&format!("problem/secret/{name}.ans"), answer);
    }
    let strong = desk.run("audit problem --no-hunt --format json").exits(0).json();
    let number = |audit: &serde_json::Value, key: &str| audit[key].as_u64().unwrap();
    assert!(number(&strong, "caught") > number(&weak, "caught"));
    // One number alone shows neither of these.
    for bug in ["number >= largest", "dropped `times = 0;`"] {
        assert!(weak["survivors"].to_string().contains(bug), "{weak}");
        assert!(!strong["survivors"].to_string().contains(bug), "{strong}");
    }
    let planted = |audit| number(audit, "caught") + number(audit, "survived");
    assert_eq!(planted(&weak), planted(&strong));
    desk.run("audit problem --no-hunt --at-least 100").exits(1);
    desk.run("audit problem --no-hunt --at-least 50").exits(0);
}

#[test]
fn survivors_are_shown_as_diffs_and_the_offered_cases_catch_them() {
    let desk = with_largest();
    let first = desk.run("audit problem --inputs 60 --save").exits(1);
    first
        .says("-         if (number > largest) {\n  +         if (number >= largest) {")
        .says("saved as found/");
    let second = desk.run("audit problem --inputs 60 --format json").exits(0).json();
    assert_eq!(second["exposed"], 0);
    assert!(!second["survivors"].to_string().contains("number >= largest"));
}

#[test]
fn bugs_that_do_not_compile_are_not_counted() {
    let model = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", &n);\n  \
                 switch (n) { case 1: case 2: case 3: puts(\"few\"); }\n}\n";
    let desk = Desk::with(&[("problem/1.in", "2"), ("problem/1.ans", "few"), ("model.c", model)]);
    let audit = desk.run("audit problem --model model.c --format json").exits(0).json();
    assert!(audit["not_compiling"].as_u64().unwrap() > 0, "{audit}");
    assert!(audit["exposed"].is_null());
}

#[test]
fn a_model_that_is_missing_wrong_or_in_another_language_is_refused() {
    let desk = Desk::with(&[
        ("problem/1.in", ""),
        ("problem/1.ans", "2\n"),
        ("wrong.c", "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", 1 + 2); }"),
        ("right.sh", "echo 2"),
    ]);
    desk.run("audit problem").exits(2).says("has no solution to plant bugs in");
    desk.run("audit problem --model wrong.c").exits(2).says("on 1 it gets wrong-output");
    desk.run("audit problem --model right.sh").exits(2).says("only in C or C++");
}

#[test]
#[ignore = "takes minutes"]
fn slow_no_survivor_of_the_bundled_assignments_can_be_exposed() {
    for problem in ["cases/go", "cases/n-in-a-row"] {
        Ran::of(&mut Desk::new().command(["audit", &repository(problem)])).exits(0);
    }
}
