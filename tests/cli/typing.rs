//! A failing program is tried as a person at a terminal would try it.

#![cfg(target_os = "linux")]

use serde_json::json;

use crate::classroom::{assert_holds, assert_marks, assert_tells, page};
use crate::isolation_support::tiers_and_none;
use crate::support::{Desk, installed};

const GRADE: &str = "grade add class --out out";
const PAUSING: &str = "print(int(input()) + int(input()))\ninput()";

/// Each number has its own line, and the last line of the secret case has no newline.
fn adding() -> Desk {
    Desk::with(&[
        ("add/sample/1.in", "1\n2\n"),
        ("add/sample/1.ans", "3\n"),
        ("add/secret/1.in", "20\n22"),
        ("add/secret/1.ans", "42\n"),
    ])
}

#[test]
fn a_last_pause_gets_its_enter_on_every_tier() {
    let desk = adding();
    desk.write("main.py", PAUSING);
    for tier in tiers_and_none() {
        desk.run(&format!("test add main.py --isolation {tier}")).exits(0).says("input was typed");
    }
}

#[test]
fn each_scanner_gets_its_own_line() {
    if installed("javac") {
        let ask = "new java.util.Scanner(System.in).nextInt()";
        let body = format!(
            "System.out.println({ask} + {ask}); new java.util.Scanner(System.in).nextLine();"
        );
        let desk = adding();
        desk.write(
            "Sum.java",
            format!("class Sum {{ public static void main(String[] a) {{ {body} }} }}"),
        );
        desk.run("test add Sum.java").exits(0);
    }
}

#[test]
fn typed_input_ends_in_a_newline() {
    let desk = adding();
    desk.write("main.sh", "read a && read b && echo $((a + b))").run("test add main.sh").exits(0);
}

#[test]
fn typing_lets_no_wrong_program_pass() {
    let desk = adding();
    desk.write("class/wrong/main.py", PAUSING.replace('+', "-"));
    desk.write(
        "class/greedy/main.py",
        "a, b, c = input(), input(), input()\nprint(int(a) + int(b))",
    );
    desk.write("class/prompting/main.py", PAUSING.replace("\ninput()", "\ninput('Press Enter')"));
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("wrong", "0"), ("greedy", "0"), ("prompting", "held")]);
}

#[test]
fn where_every_byte_counts_nothing_is_typed() {
    let desk = adding();
    desk.write("add/problem.toml", "compare.mode = 'exact'").write("main.py", PAUSING);
    assert_eq!(desk.run("test add main.py --format json").verdicts(), ["bad-exit", "bad-exit"]);
}

#[test]
fn a_program_that_asks_for_more_is_still_reported() {
    let desk = adding();
    desk.write(
        "add/problem.toml",
        "[[rule]]\nname = 'once'\nkind = 'extra-input'\naction = 'flag'",
    );
    let again = "while True:\n print(int(input()) + int(input()))\n if input() != 'y': break";
    desk.write("class/again/main.py", again).write("class/pause/main.py", PAUSING).run(GRADE);
    assert_marks(&desk, &[("again", "100"), ("pause", "100")]);
    let outcome = |name| desk.result("out", name)["rules"][0]["outcome"].clone();
    assert_eq!([outcome("again"), outcome("pause")], ["broken", "met"]);
}

#[test]
fn what_was_printed_before_a_crash_is_shown() {
    let desk = adding();
    let source = "#include <stdio.h>\nint main(void) { puts(\"so far\"); *(volatile int *)0 = 1; }";
    desk.write("main.c", source).run("test add main.c").exits(1).says("│ so far");
}

#[test]
fn feedback_shows_prompts_input_and_replies_in_order() {
    let desk = adding();
    desk.write("class/ada/main.py", "print(int(input('A? ')) * int(input('B? ')))");
    desk.run("test add class/ada").exits(1).says("│ A? «1»\n    │ B? «2»\n    │ 2\n");
    desk.run(GRADE).exits(0);
    assert_holds(&page(&desk, "feedback/ada"), "A? 1 B? 2 2");
    assert!(!page(&desk, "feedback/ada").contains("440"));
    let turn = &desk.result("out", "ada")["cases"][0]["failure"]["transcript"][1];
    assert_eq!(turn, &json!({"stream": "stdin", "text": "1\n"}));
}

#[test]
fn what_a_terminal_would_hide_is_flagged() {
    let desk = adding();
    let right = "read a; read b; echo $((a + b))";
    desk.write("class/status/main.sh", format!("{right}; exit 1"));
    desk.write("class/clearing/main.sh", format!("printf '\\033[2J'; {right}"));
    desk.write("class/twice/main.py", format!("{PAUSING}\ninput()")).run(GRADE).exits(0);
    assert_tells(&desk, "twice", "review", "then waits for more input");
    assert_tells(&desk, "status", "review", "the exit status is not 0");
    assert_tells(&desk, "clearing", "review", "codes that a terminal does not show");
}

#[test]
fn an_answer_on_standard_error_is_held() {
    let desk = adding();
    let read = "read a; read b";
    desk.write("class/right/main.sh", format!("{read}; echo $((a + b)) >&2"));
    desk.write("class/wrong/main.sh", format!("{read}; echo $((a - b)) >&2"));
    desk.write("class/tracing/main.sh", format!("{read}; echo $((a + b)) >&2; echo 0"));
    desk.run(GRADE);
    assert_eq!(desk.result("out", "right")["status"], "held");
    assert_tells(&desk, "right", "review", "on standard error");
    assert_eq!(desk.result("out", "wrong")["score"], 0);
    assert_eq!(desk.result("out", "tracing")["score"], 0);
}

#[test]
fn hunt_types_too() {
    let desk = adding();
    desk.write("add/problem.toml", "reference = 'right.sh'\ngenerator = 'generator.sh'");
    desk.write("add/right.sh", "read a; read b; echo $((a + b))");
    desk.write("add/generator.sh", "echo 5; echo 6").write("main.py", PAUSING);
    desk.run("hunt add main.py --budget 3").exits(0);
}

#[test]
fn a_pause_is_seen_after_a_sleep_and_beside_output_that_varies() {
    let desk = adding();
    let slow = "import time\nn = int(input()) + int(input())\ntime.sleep(0.2)\nprint(n)\ninput()";
    desk.write("slow.py", slow).run("test add slow.py").exits(0);
    desk.write("add/problem.toml", "[[check]]\nname = 'Sum'\nnumber = { labels = ['sum'] }");
    desk.write("add/sample/1.ans", "Sum: 3").write("add/secret/1.ans", "Sum: 42");
    let dated = "import time\nprint('Sum:', int(input()) + int(input()))\nprint('Time:', time.time())\ninput()";
    desk.write("dated.py", dated).run("test add dated.py").exits(0);
}
