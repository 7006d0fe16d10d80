//! `mode = "meaning"`: the checks are learned from the answers, and hold in any wording.

use serde_json::{Value, json};

use crate::support::Desk;

const REFERENCE: &str = r#"
km = float(input("Kilometres: "))
hours = float(input("Hours: "))
if hours <= 0:
    print("Error: no time has passed")
else:
    speed = km / hours
    print(f"Speed: {speed:.2f}")
    print("Pace:", "slow" if speed < 10 else "steady" if speed < 30 else "fast")
"#;
const TRIPS: [&str; 10] =
    ["12 2", "45 2", "100 3", "7 4", "80 6", "310 4", "5 0", "19 3", "61 2.5", "9 -1"];

/// `result` and `pace` are Python's format strings.
fn program(result: &str, paces: &str) -> String {
    format!(
        "import sys\nprint('Trip meter 2000')\nkm = float(input())\nhours = float(input())\n\
         if hours <= 0: sys.exit('Too little time')\nv = km / hours\n\
         print(f'{result}', '{paces}'.split()[(v >= 10) + (v >= 30)], sep='\\n')\n"
    )
}

fn trips() -> Desk {
    let desk = Desk::with(&[
        ("trip/problem.toml", "reference = 'solution.py'\n[compare]\nmode = 'meaning'\n"),
        ("trip/solution.py", REFERENCE),
    ]);
    for (at, trip) in TRIPS.iter().enumerate() {
        let folder = if at == 0 { "sample" } else { "secret" };
        desk.write(&format!("trip/{folder}/{at}.in"), trip.replace(' ', "\n") + "\n");
    }
    desk.run("bless trip").exits(0);
    desk
}

fn class(desk: &Desk) {
    let english = "slow steady fast";
    for (name, source) in [
        ("english", program("{km} km in {hours} h is {v} km/h", english)),
        ("german", program("Tempo {v:.1f}", "langsam mittel schnell")),
        ("three-wrong", program("Tempo {v + (km > 70):.3f}", english)),
        ("swapped", program("{v:.2f}", "fast steady slow")),
        ("whole-a", program("You went at {v:.0f}", english)),
        ("whole-b", program("you went at: {round(v)}", english).replace("at:", "at")),
        ("whole-c", program("Velocity {v:.0f}", english)),
    ] {
        desk.write(&format!("class/{name}/main.py"), source);
    }
}

fn score(desk: &Desk, submission: &str) -> Value {
    desk.result("out", submission)["score"].clone()
}

fn verdicts(result: &Value) -> Vec<Value> {
    result["cases"].as_array().unwrap().iter().map(|case| case["verdict"].clone()).collect()
}

#[test]
fn verify_says_what_was_learned() {
    let desk = trips();
    desk.run("verify trip")
        .exits(0)
        .says("Speed: a number, as in Speed: «6.00»")
        .says(r#"Pace: a choice among "slow", "steady", "fast""#)
        .says("Error message: an error message in any words");
    let learned = &desk.run("verify trip --format json").json()["learned"][0];
    assert_eq!(learned["checks"][1]["name"], "Pace");
    assert_eq!(learned["warnings"], json!([]));
}

#[test]
fn a_class_is_marked_alike_by_the_mode_and_by_the_checks_that_it_writes_out() {
    let desk = trips();
    class(&desk);
    let scores = |desk: &Desk| {
        desk.run("grade trip class --out out");
        ["english", "german", "three-wrong", "swapped", "whole-a"].map(|name| score(desk, name))
    };
    let wanted = [json!(100), json!(100), json!(70), json!(50), Value::Null];
    assert_eq!(scores(&desk), wanted);
    let checks = desk.run("verify trip --checks").exits(0).stdout;
    desk.write("trip/problem.toml", format!("reference = 'solution.py'\n{checks}"));
    assert_eq!(scores(&desk), wanted);
}

#[test]
fn a_case_gets_the_same_verdict_alone_and_from_the_cache() {
    let desk = trips();
    class(&desk);
    let test = |more: &str| {
        verdicts(&desk.run(&format!("test trip class/three-wrong --format json {more}")).result())
    };
    let alone =
        ["sample/0", "secret/1", "secret/2"].map(|case| test(&format!("--case {case} --no-cache")));
    assert_eq!(alone.concat(), ["passed", "passed", "wrong-output"]);
    let all = test("");
    assert_eq!(all[..3], alone.concat());
    assert_eq!(test(""), all);
}

#[test]
fn hunt_reads_a_wording_as_the_cases_do() {
    let desk = trips();
    class(&desk);
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(1, 99))\nprint(random.randint(1, 7))";
    desk.write("trip/generate.py", generator);
    desk.write(
        "trip/problem.toml",
        format!("generator = 'generate.py'\n{}", desk.read("trip/problem.toml")),
    );
    let hunt = desk.run("hunt trip class/german --budget 15 --format json").exits(0).json();
    assert_eq!(hunt["unclear"], 0);
    desk.run("hunt trip class/three-wrong --budget 15").exits(1).says("Speed");
}

#[test]
fn one_row_decides_the_held_programs_that_print_alike() {
    let desk = trips();
    class(&desk);
    let shown = desk.run("grade trip class --out out").says("You went at «22»").stdout;
    let line = shown.lines().find(|line| line.contains("alike-")).unwrap();
    let (group, members) = line.trim().split_once("  ").unwrap();
    assert_eq!(members, "whole-a, whole-b");
    assert!(desk.read("out/report.html").contains("You went at <mark>22</mark>"));

    let decide = |rows: &str| {
        desk.write("out/marks.csv", format!("submission,decision\n{rows}\n")).run("regrade out")
    };
    let scores = || ["whole-a", "whole-b", "whole-c"].map(|name| score(&desk, name));
    let decided = decide(&format!("{group},accept")).stdout;
    assert!(!decided.contains(group), "{decided}");
    assert_eq!(scores(), [json!(100), json!(100), Value::Null]);
    decide(&format!("{group},accept\nwhole-b,reject unclear"));
    assert_eq!(scores(), [json!(100), json!(30), Value::Null]);
    decide(&format!("{group},reject\nwhole-a,accept"));
    assert_eq!(scores(), [json!(100), json!(30), Value::Null]);

    // A row that is left alone never reaches later work.
    desk.write("class/late/main.py", desk.read("class/whole-a/main.py") + "# late");
    for _ in 0..2 {
        desk.run("regrade out").says("before you were shown the work of late");
        assert_eq!([score(&desk, "late"), score(&desk, "whole-b")], [Value::Null, json!(30)]);
    }
    decide(&format!("{group},zero")).exits(2).says("only the decision accept or reject");
    decide("alike-000000,accept").says("no program is in that group");
    assert_eq!(scores(), [Value::Null, Value::Null, Value::Null]);
}

#[test]
fn in_a_small_kit_labels_decide_and_doubt_is_unclear() {
    let desk = trips();
    class(&desk);
    desk.write("labelled.py", program("Your speed is {v}", "slow steady fast"));
    desk.run("pack trip --for students --out kit.zip").exits(0);
    desk.unzip("kit.zip", "kit");
    let test = |program: &str| {
        verdicts(&desk.run(&format!("test kit/cases {program} --format json")).result())
    };
    assert_eq!(test("labelled.py"), ["passed"]);
    assert_eq!(test("class/german"), ["unclear"]);
}

#[test]
fn a_program_may_answer_and_then_ask_for_more() {
    let desk = trips();
    let again = program("{v}", "slow steady fast") + "while input('Again? ') != 'n': pass";
    desk.write("again.py", again).write("greedy.py", "for _ in range(9): input()");
    desk.run("test trip again.py").exits(0);
    let silent = program("{v}", "slow steady fast")
        .replace("sys.exit('Too little time')", "[input() for _ in range(9)]");
    desk.write("silent.py", silent)
        .run("test trip silent.py")
        .exits(1)
        .says("8 of 10 cases passed");
    desk.run("test trip greedy.py").exits(1).says("EOFError");
}

#[test]
fn the_mode_goes_with_no_check_that_reads_meaning() {
    let desk = trips();
    let both = "[[check]]\nname = 'All'\noutput = { mode = 'meaning' }\n\
                [[check]]\nname = 'Speed'\nnumber = { labels = ['speed'] }";
    desk.write("trip/problem.toml", both)
        .run("verify trip")
        .exits(2)
        .says("problem.toml:4")
        .says("--checks");
}

#[test]
fn any_status_but_0_can_be_wanted() {
    let desk = Desk::with(&[
        (
            "usage/problem.toml",
            "[[check]]\nname = 'Message'\nmessage = {}\n[[check]]\nname = 'Status'\nexit = { status = 'not 0' }",
        ),
        ("usage/1.in", ""),
        ("usage/1.ans", "Error: give a file\n"),
        ("fails.py", "print('Too few arguments')\nexit(3)"),
        ("succeeds.py", "print('Error')"),
    ]);
    desk.run("test usage fails.py").exits(0);
    desk.run("test usage succeeds.py").exits(1).says("expected any status but 0, yours 0");
}

#[test]
fn new_starts_a_problem_in_this_mode() {
    let desk = Desk::new();
    desk.run("new order --meaning").exits(0);
    desk.run("bless order --check").exits(0);
    let verified = desk.run("verify order").exits(0).says("Total: a number").says("a choice among");
    assert!(!verified.stderr.contains("warning"), "{}", verified.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_counts_as_it_looks_at_a_terminal() {
    let desk = trips();
    let program = |start: &str, speed: &str, end: &str| {
        format!(
            r#"#include <stdio.h>
            int main(void) {{ double km, h; {start} {{
              printf("Distance and time"); scanf("%lf %lf", &km, &h);
              if (h <= 0) puts("Impossible");
              else printf("%s at %.2f\n", km / h < 10 ? "slow" : km / h < 30 ? "steady" : "fast", {speed});
            }} {end} }}"#
        )
    };
    let menu = "for (int turn = 0; turn < 1000000; turn++)";
    desk.write("class/again/main.c", program(menu, "km / h", ""));
    desk.write("class/again-wrong/main.c", program(menu, "km * h", ""));
    desk.write("class/run-on/main.c", program("", "km / h", ""));
    desk.write("class/locale/main.py", "import locale\nlocale.setlocale(locale.LC_ALL, 'xx_XX')\n");
    desk.run("grade trip class --out out");
    assert_eq!([score(&desk, "again"), score(&desk, "run-on")], [json!(100), json!(100)]);
    assert_ne!(score(&desk, "again-wrong"), json!(100));
    assert_eq!(desk.result("out", "locale")["status"], "held");
}
