//! Ordinary programs notice nothing of the sandbox, and `doctor` tells the truth about it.

#![cfg(target_os = "linux")]

use crate::isolation_support::*;
use crate::support::{Desk, Ran, installed};

fn doubling_problem(language: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(&format!("tests/fixtures/isolation/ordinary/{language}"), "program");
    write_cases(&desk, &["21"], "42");
    desk
}

/// The best tier and the least, between which the others lie.
fn passes_on_the_outer_tiers(desk: &Desk) {
    for tier in [TIERS.first(), TIERS.last()].into_iter().flatten() {
        desk.run(&format!("test problem program --isolation {tier}")).exits(0);
    }
}

#[test]
fn c_with_threads_system_signals_temporary_files_and_a_deep_stack() {
    let desk = doubling_problem("c");
    for tier in tiers_and_none() {
        desk.run(&format!("test problem program --isolation {tier}")).exits(0);
    }
}

#[test]
fn cpp_with_threads_and_the_file_system() {
    passes_on_the_outer_tiers(&doubling_problem("cpp"));
}

#[test]
fn other_languages_wherever_they_are_installed() {
    let tools = [
        ("python", "python3"),
        ("java", "javac"),
        ("javascript", "node"),
        ("rust", "rustc"),
        ("make", "make"),
    ];
    for (language, _) in tools.into_iter().filter(|(_, tool)| installed(tool)) {
        passes_on_the_outer_tiers(&doubling_problem(language));
    }
}

#[test]
fn a_sanitizer_build_runs_and_still_finds_a_leak() {
    let desk = Desk::new();
    write_cases(&desk, &["0", "1"], "");
    desk.write(
        "problem/problem.toml",
        "[build]\ncommand = 'gcc -fsanitize=address,undefined main.c -o main'\nrun = './main'",
    );
    desk.write("main.c", "#include <stdio.h>\n#include <stdlib.h>\nint main() { if (getchar() == '1') for (int n = 9; n--;) malloc(9); }");
    for tier in TIERS.iter() {
        let line = format!("test problem main.c --isolation {tier}");
        assert_eq!(
            desk.run(&format!("{line} --format json")).verdicts(),
            ["passed", "bad-exit"],
            "{tier}"
        );
        desk.run(&line).says("detected memory leaks");
    }
}

#[test]
fn compilers_work_when_casegrade_is_started_in_a_system_folder() {
    let desk = doubling_problem("c");
    for (tier, folder) in TIERS.iter().take(2).flat_map(|tier| [(tier, "/"), (tier, "/usr")]) {
        let mut command = desk.command(["test", "--no-cache", "--isolation", tier]);
        Ran::of(command.args([desk.path("problem"), desk.path("program")]).current_dir(folder))
            .exits(0);
    }
}

#[test]
fn programs_run_where_the_temporary_folder_forbids_them() {
    let desk = doubling_problem("c");
    if let Some(ran) = with_temporary_mount(&desk, "noexec", "test problem program") {
        ran.exits(0);
    }
}

#[test]
fn full_isolation_gives_the_same_paths_and_addresses_every_time() {
    let desk = Desk::new();
    write_cases(&desk, &[""], "");
    let program = "sh -c 'pwd; echo x > /tmp/x && grep stack /proc/self/maps'";
    if desk.run("doctor --format json").json()["isolation"] != "full" {
        return skip("this machine has no full isolation");
    }
    let [first, second] =
        [(); 2].map(|()| desk.run(&format!("test problem --no-cache -- {program}")));
    assert_eq!(first.says("/run/casegrade").says("[stack]").stdout, second.stdout);
}

#[test]
fn doctor_names_each_missing_guard_with_its_remedy() {
    let desk = Desk::new();
    let guard = |report: &serde_json::Value, name: &str| {
        report["guards"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
    };
    let report = desk.run("doctor --isolation none --format json").exits(0).json();
    assert_eq!(report["isolation"], "none");
    for name in ["reading", "writing", "network", "processes", "private-view"] {
        assert_eq!(guard(&report, name)["on"], false, "{name}");
        assert!(guard(&report, name)["remedy"].as_str().unwrap().contains("--isolation"));
    }
    let c = report["languages"].as_array().unwrap().iter().find(|it| it["name"] == "c").unwrap();
    assert_eq!(c["available"], true);

    if TIERS.contains(&"landlock-2") {
        let report = desk.run("doctor --isolation landlock-2 --format json").json();
        assert_eq!(report["isolation"], "partial");
        assert_eq!(guard(&report, "reading")["on"], true);
        assert_eq!(guard(&report, "private-view")["on"], false);
    }
}

#[test]
fn doctor_says_how_to_get_a_missing_compiler() {
    let desk = Desk::new();
    let ran = Ran::of(desk.command(["doctor", "--isolation", "none"]).env("PATH", desk.path("")));
    ran.exits(0).says("Isolation: none").says("apt install g++");
}
