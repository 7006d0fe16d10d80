//! Rules about the source and the hand-in, from `problem.toml` to the result.

#![cfg(feature = "parser")]

use serde_json::Value;

use crate::diagnosis::remarks;
use crate::support::{ADDER, Desk, adding, zip};

const RULES: &str = r#"format = 1
build = { command = "gcc main.c -o program", run = "./program", files = ["main.c"] }
rule = [
    { name = "no-globals", kind = "no-globals", action = "deduct", points = 10 },
    { name = "no-goto", kind = "ban", constructs = ["goto"] },
    { name = "archive", kind = "archive-name", names = ["add.zip"] },
    { name = "history", kind = "work-history", names = [".git", "*history*"], action = "hold" },
]
"#;

fn desk() -> Desk {
    let desk = adding();
    desk.write("add/problem.toml", RULES);
    desk
}

fn outcomes(result: &Value) -> Vec<&str> {
    result["rules"]
        .as_array()
        .unwrap()
        .iter()
        .map(|rule| rule["outcome"].as_str().unwrap())
        .collect()
}

#[test]
fn only_the_files_of_the_program_are_held_to_the_source_rules() {
    let desk = desk();
    desk.write("class/ana/main.c", ADDER).write("class/ana/history/first.c", "int total;");
    desk.write("class/bo/main.c", format!("#include \"state.h\"\n{ADDER}"));
    desk.write("class/bo/state.h", "\nint total;").write("class/bo/history.txt", "Monday: began");
    desk.write("class/cy/main.c", ADDER).write("class/cy/.git/HEAD", "ref: refs/heads/main");
    desk.run("grade add class --out out").exits(0);
    let [ana, bo, cy] = ["ana", "bo", "cy"].map(|name| desk.result("out", name));
    assert_eq!((outcomes(&ana), &ana["score"]), (vec!["met"; 4], &100.into()));
    assert_eq!(remarks(&bo["rules"][0]["remarks"]), ["state.h:2: `total` is a global variable"]);
    assert_eq!(bo["score"], 90);
    assert_eq!((&cy["status"], &cy["provisional_score"]), (&"held".into(), &100.into()));
}

#[test]
fn test_checks_the_hand_in_rules_on_a_zip_but_not_on_a_bare_file() {
    let desk = desk();
    desk.write("main.c", ADDER);
    assert_eq!(outcomes(&desk.run("test add main.c --format json").result()), ["met", "met"]);
    desk.write("add.zip", zip(&[("hw/main.c", ADDER), ("hw/.git/objects/3f/a09c", "x")]));
    assert_eq!(outcomes(&desk.run("test add add.zip --format json").result()), ["met"; 4]);
    desk.write("homework.zip", zip(&[("main.c", ADDER)]));
    desk.run("test add homework.zip")
        .says("must be named add.zip")
        .says("there is no work history");
}

#[test]
fn an_unknown_construct_is_the_instructors_mistake() {
    let desk = desk();
    desk.write("main.c", ADDER)
        .write("add/problem.toml", RULES.replace("[\"goto\"]", "[\"go-to\"]"));
    desk.run("test add main.c").exits(2).says("problem.toml").says("did you mean `goto`");
}

const PYTHON_RULES: &str = r#"format = 1
rule = [
    { name = "recursion", kind = "recursion" },
    { name = "no-globals", kind = "no-globals", action = "deduct", points = 10 },
    { name = "no-sum", kind = "ban", calls = ["sum", "math.fsum"] },
]
"#;

#[test]
fn python_is_read_from_its_main_file_and_a_draft_does_no_harm() {
    let desk = adding();
    desk.write("add/problem.toml", PYTHON_RULES);
    let main = "from adder import add\na, b = map(int, input().split())\nprint(add(a, b))\n";
    desk.write("class/ana/main.py", main).write("class/ana/draft.py", "def f(): global n; sum(");
    desk.write("class/ana/adder.py", "def add(a, b):\n    return add(a + b, 0) if b else a\n");
    desk.write("class/bo/main.py", main).write(
        "class/bo/adder.py",
        "seen = []\ndef add(a, b):\n    seen.extend([a, b])\n    return sum(seen[-2:])\n",
    );
    desk.run("grade add class --out out").exits(0);
    let [ana, bo] = ["ana", "bo"].map(|name| desk.result("out", name));
    assert_eq!((outcomes(&ana), &ana["score"]), (vec!["met"; 3], &100.into()));
    assert_eq!((outcomes(&bo), &bo["score"]), (vec!["broken"; 3], &90.into()));
    assert_eq!(
        remarks(&bo["rules"][2]["remarks"]),
        ["adder.py:4: the program must not call `sum`"]
    );
}

#[test]
fn verify_refuses_a_rule_that_does_not_suit_the_language() {
    let desk = adding();
    let verify = |build: &str, rule: &str| {
        let problem = format!("format = 1\n{build}\n[[rule]]\nname = \"style\"\n{rule}\n");
        desk.write("add/problem.toml", problem).run("verify add")
    };
    let (python, goto) = ("build.files = [\"add.py\"]", "kind = \"ban\"\nconstructs = [\"goto\"]");
    verify("build.files = [\"add.js\"]", "kind = \"no-globals\"").exits(2).says("not javascript");
    verify(python, goto).exits(2).says("rule `style`: there is no construct `goto` in Python");
    verify(python, "kind = \"require\"\ncalls = [\"std::sort\"]").exits(2).says("`std::sort`");
    verify(python, "kind = \"no-globals\"").exits(0);
    desk.write("add/solution.py", "print(sum(map(int, input().split())))");
    verify("reference = \"solution.py\"", goto).exits(2).says("name their `files`");
    verify("reference = \"solution.py\"\nbuild.files = [\"add.c\"]", goto).exits(0);
}
