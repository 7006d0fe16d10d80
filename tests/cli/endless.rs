//! A run that is proven endless is not waited for, and one that only looks so passes.
//!
//! The limits are a minute, and an alarm kills each program sooner. So `time-limit` shows a proof.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use crate::isolation_support::{TIERS, write_cases};
use crate::support::{Desk, installed};

const LOOPS: [&str; 4] = ["empty", "counter", "float-that-stalls", "failed-stream"];
const SLEEPS: [&str; 4] = ["sleep", "sleep-for", "select", "pause"];

fn problem(inputs: &[&str], build: &str) -> Desk {
    let desk = Desk::new();
    write_cases(&desk, inputs, "done");
    desk.write("problem/problem.toml", format!("[limits]\ncpu = '60s'\nwall = '100s'\n{build}"));
    desk
}

fn compiled(deeds: &[&str], level: &str) -> Desk {
    let command = format!("g++ {level} -std=c++17 main.cpp -o main -pthread");
    let desk = problem(deeds, &format!("[build]\ncommand = '{command}'\nrun = './main'"));
    desk.write("main.cpp", include_str!("../fixtures/isolation/endless.cpp"));
    desk
}

fn verdicts(desk: &Desk, rest: &str) -> Vec<String> {
    desk.run(&format!("test problem {rest} --format json")).verdicts()
}

/// Each deed follows a proven loop in the same helper, and so gets the longest look.
#[track_caller]
fn all_pass(deeds: &[&str], level: &str) {
    let inputs: Vec<_> = deeds.iter().flat_map(|deed| ["empty", deed]).collect();
    let found = verdicts(&compiled(&inputs, level), "main.cpp --jobs 1");
    assert_eq!(found.len(), inputs.len());
    for (input, verdict) in inputs.into_iter().zip(found) {
        assert_eq!(verdict, if input == "empty" { "time-limit" } else { "passed" }, "{input}");
    }
}

#[test]
fn endless_loops_and_sleeps_are_not_waited_for() {
    for level in ["-O0", "-O2"] {
        let desk = compiled(&[LOOPS, SLEEPS].concat(), level);
        for tier in TIERS.iter().take(2) {
            let found = verdicts(&desk, &format!("main.cpp --jobs 1 --isolation {tier}"));
            assert_eq!(found, ["time-limit"; 8], "{level} {tier}");
        }
    }
}

#[test]
fn the_ending_names_the_limit_that_would_have_been_met() {
    let desk = compiled(&["empty", "sleep"], "-O0");
    let ran = desk.run("test problem main.cpp --format json");
    ran.says("60 s of CPU time").says("100 s on the clock");
}

#[test]
fn without_shortcuts_a_loop_is_waited_for() {
    let desk = problem(&[""], "");
    desk.write("main.c", "#include <unistd.h>\nint main() { alarm(1); for (;;) {} }");
    assert_eq!(verdicts(&desk, "main.c --no-shortcuts"), ["crashed"]);
}

#[test]
fn a_signal_that_comes_during_a_long_look_is_not_lost() {
    let desk = compiled(&["empty", "killed-soon"], "-O0");
    assert_eq!(verdicts(&desk, "main.cpp --jobs 1"), ["time-limit", "crashed"]);
}

#[test]
fn waiting_for_a_clock_passes() {
    all_pass(&["time", "clock", "steady-clock", "rdtsc", "short-sleep"], "-O2");
}

#[test]
fn waiting_for_a_signal_a_thread_or_a_child_passes() {
    let flags = ["alarm-flag", "cpu-alarm-flag", "timer-flag", "thread-flag", "child-flag"];
    let sleeps = ["sleep-cut-short", "pause-cut-short", "child-sleep-cut-short"];
    all_pass(&[&flags[..], &sleeps].concat(), "-O2");
}

#[test]
fn a_long_computation_passes() {
    let counts = ["unsigned-wraps", "int-wraps", "float-bound", "x87-bound", "delayed"];
    let oddities = ["upper-lane", "kept-flags", "rep", "division-faults", "address-faults"];
    all_pass(&counts, "-O0");
    all_pass(&[counts, oddities].concat(), "-O2");
}

#[test]
fn python_is_proven_or_passes_alike() {
    if !installed("python3") {
        return;
    }
    let cases = [
        ("while True: pass", "time-limit"),
        ("while i < 9: total += i", "time-limit"),
        ("time.sleep(1000)", "time-limit"),
        ("while i < 3000000: i += 1", "passed"),
        ("while time.time() < start + 0.3: pass", "passed"),
        ("time.sleep(0.3)", "passed"),
    ];
    let desk = problem(&cases.map(|it| it.0), "");
    let start = "import signal, time\nsignal.alarm(20)\ni, total, start = 0, 0, time.time()";
    desk.write("main.py", format!("{start}\nexec(input())\nprint('done')\n"));
    assert_eq!(verdicts(&desk, "main.py --jobs 1"), cases.map(|it| it.1));
}
