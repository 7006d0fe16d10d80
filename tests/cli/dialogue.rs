//! `dialogue = true`: the reply to each typed line is judged apart.

#![cfg(target_os = "linux")]

use serde_json::json;

use crate::support::Desk;

const LEARNED: &str = "[compare]\nmode = 'meaning'";
const DECLARED: &str = "[[check]]\nname = 'Stock'\nnumber = { labels = ['stock'] }\n\
                        [[check]]\nname = 'Refusal'\nmessage = {}";
const VISITS: [&str; 6] =
    ["1 5 3 4", "3 2 7 3 1 30 3 4", "2 99 3 4", "8 1 12 2 1 3 4", "2 20 3 2 1 4", "4"];

/// A store that starts with 20 crates. Each argument is what Python prints at that point.
fn store([menu, changed, stock, short, unknown]: [&str; 5]) -> String {
    format!(
        "n = 20\nfor _ in range(99):\n    choice = input({menu})\n    if choice == '4': break\n    \
         elif choice == '3': print({stock})\n    elif choice in ('1', '2'):\n        \
         by = int(input('How many? ')) * (1 if choice == '1' else -1)\n        \
         if n + by < 0: print({short})\n        else: n += by; print({changed}, end='')\n    \
         else: print({unknown})\n"
    )
}

fn desk(checks: &str) -> Desk {
    let reference =
        ["'Choice: '", "''", "'Stock:', n", "'Error: too few'", "'Error: no such choice'"];
    let desk = Desk::with(&[("store/solution.py", &store(reference))]);
    desk.write(
        "store/problem.toml",
        format!("reference = 'solution.py'\ndialogue = true\n{checks}"),
    );
    for (at, visit) in VISITS.iter().enumerate() {
        let folder = if at < 3 { "sample" } else { "secret" };
        desk.write(&format!("store/{folder}/{at}.in"), visit.replace(' ', "\n") + "\n");
    }
    desk.run("bless store").exits(0);
    let menu = "'1) In 2) Out 3) Stock 4) Quit\\n> '";
    let chatty = [
        menu,
        "f'Done. Stock is now {n}\\n'",
        "'We hold', n, 'crates'",
        "f'Too many. We have only {n} left'",
        "'Huh?'",
    ];
    desk.write("class/chatty/main.py", store(chatty));
    desk.write("class/silent/main.py", store([menu, "''", "n", "''", "'Invalid'"]));
    desk.write(
        "class/stale/main.py",
        store([menu, "f'Stock: {n}\\n'", "'Stock: 20'", "'No'", "'No'"]),
    );
    desk
}

#[test]
fn each_reply_is_judged_and_what_is_added_elsewhere_does_no_harm() {
    for checks in [LEARNED, DECLARED] {
        let desk = desk(checks);
        desk.run("test store class/chatty").exits(0);
        desk.run("test store class/silent")
            .exits(1)
            .says("after \"99\" (line 2): expected an error message");
        desk.run("test store class/stale")
            .exits(1)
            .says("after \"3\" (line 3): expected 25, yours 20");
    }
}

#[test]
fn a_kit_has_the_replies_without_the_reference() {
    let desk = desk(LEARNED);
    desk.run("pack store --for students --out kit.zip").exits(0);
    let files = desk.unzip("kit.zip", "kit");
    assert!(
        files.iter().any(|it| it.ends_with("0.replies"))
            && !files.iter().any(|it| it.contains("solution"))
    );
    desk.run("test kit/cases class/chatty").exits(0);
    desk.run("test kit/cases class/stale").exits(1).says("expected 25, yours 20");
}

#[test]
fn a_program_that_reads_everything_first_is_held() {
    let desk = desk(DECLARED);
    let source = desk.read("store/solution.py");
    desk.write(
        "main.py",
        format!("lines = iter(list(open(0)))\ninput = lambda _: next(lines).strip()\n{source}"),
    );
    let result = desk.run("test store main.py --case sample/0 --format json").result();
    assert_eq!(result["cases"][0]["verdict"], json!("unclear"));
}

#[test]
fn a_dialogue_needs_checks_that_read_replies_and_answers_that_are_fresh() {
    let desk = desk(LEARNED);
    desk.write("store/sample/0.ans", "Stock: 1\n")
        .run("verify store")
        .exits(2)
        .says("0.ans is not what the reference prints");
    desk.write("store/problem.toml", "dialogue = true")
        .run("verify store")
        .exits(2)
        .says("a dialogue needs");
}
