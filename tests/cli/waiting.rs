//! `test` tells of failures early and does not wait out a loop on every case. Marks always do.

use crate::support::{Desk, Ran};

/// Eight cases that echo their number. One time-out on the clock uses up `test`'s patience.
fn echoing(source: &str) -> Desk {
    let desk = Desk::with(&[("echo/problem.toml", "limits.wall = '6s'"), ("main.sh", source)]);
    for case in 1..=8 {
        desk.write(&format!("echo/{case}.in"), format!("{case}\n"));
        desk.write(&format!("echo/{case}.ans"), format!("{case}\n"));
    }
    desk
}

const STALLS_AT_FIRST: &str =
    "read n; if [ $n = 1 ]; then for i in {1..10}; do sleep 1; done; fi; echo $n";

#[test]
fn test_tells_of_a_time_out_before_its_report_and_says_that_it_stopped() {
    let ran = echoing(STALLS_AT_FIRST).run("test echo main.sh").exits(1);
    assert_eq!(
        ran.early,
        ["so far: FAIL 1: took too long (went over its limit of 6 s on the clock)\n"]
    );
    assert!(!ran.stdout.contains("score 0"), "{}", ran.stdout);
    ran.says("Stopped early: 0 of 1 case passed, and 7 not run. There is no score yet; --all runs every case.");
}

#[test]
fn a_time_out_is_told_early_where_the_problem_stops_after_some() {
    let desk = echoing(STALLS_AT_FIRST);
    desk.write("echo/problem.toml", "limits = { wall = '3s', stop-after-timeouts = 1 }");
    let ran = desk.run("test echo main.sh").exits(1).says("skipped after 1 time-out in a row");
    assert_eq!(ran.early.len(), 1, "{:?}", ran.early);
}

#[test]
fn every_case_is_run_for_a_score() {
    let desk = echoing(STALLS_AT_FIRST);
    desk.run("test echo main.sh --all").exits(1).says("7 of 8 cases passed, score 87.5");
    assert_eq!(desk.run("test echo main.sh --format json").result()["score"], 87.5);
    assert!(!desk.run("test echo main.sh --format junit").stdout.contains("<skipped"));
    Ran::of(desk.command(["test", "echo", "main.sh"]).env("GITHUB_ACTIONS", "true")).says("7 of 8");
}

#[test]
fn a_time_out_is_shown_although_a_slow_case_beside_it_passes() {
    let source = "import time\nn = int(input())\ntime.sleep({2: 1, 3: 20}.get(n, 0))\nprint(n)\n";
    let desk = echoing("");
    desk.write("main.py", source)
        .run("test echo main.py -j2")
        .exits(1)
        .says("FAIL 3: took too long");
}

#[test]
fn a_program_that_only_needs_typed_input_is_not_told_that_it_fails() {
    let waits = "read n; [ -t 0 ] || for i in {1..10}; do sleep 1; done; echo $n";
    let ran = echoing(waits).run("test echo main.sh").exits(0).says("8 of 8 cases passed");
    assert_eq!(ran.early, [""; 0]);
}
