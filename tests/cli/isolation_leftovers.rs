//! No process and no file outlives a run, however it or casegrade ends.

#![cfg(target_os = "linux")]

use std::process::{Child, Command, Stdio};

use crate::isolation_support::*;
use crate::support::{Desk, Ran};

fn start(desk: &Desk, tier: &str) -> Child {
    let mut command = desk.command(["test", "problem", "--isolation", tier]);
    command.arg(&*PROBE).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn signal(name: &str, id: &str) {
    Ran::of(Command::new("sh").args(["-c", "kill -s $0 $1", name, id])).exits(0);
}

#[test]
fn a_child_that_holds_the_output_after_setsid_neither_delays_the_verdict_nor_survives() {
    let (desk, name) = (Desk::new(), unique_name());
    write_cases(&desk, &[format!("linger {name}")], "allowed");
    for tier in tiers_and_none() {
        assert!(start(&desk, tier).wait().unwrap().success(), "{tier}");
        assert_eq!(processes_with("comm", &name), [""; 0], "{tier}");
        assert_eq!((helpers(&desk), leftover_files(&desk)), (vec![], vec![]), "{tier}");
    }
}

#[test]
fn the_same_child_does_survive_without_casegrade() {
    let (desk, name) = (Desk::new(), unique_name());
    let input = std::fs::File::open(desk.write("input", format!("linger {name}")).path("input"));
    Command::new(&*PROBE)
        .stdin(input.unwrap())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    let survivors = processes_with("comm", &name);
    assert_eq!(survivors.len(), 1);
    signal("KILL", &survivors[0]);
}

#[test]
fn a_build_leaves_no_process_either() {
    let (desk, name) = (Desk::new(), unique_name());
    write_cases(&desk, &[""], "allowed");
    desk.write(
        "problem/problem.toml",
        format!("[build]\ncommand = 'sh build.sh'\nrun = 'cat said'\nreadable = [{:?}]", *PROBE),
    );
    desk.write("program/build.sh", format!("echo linger {name} | {:?} > said", *PROBE));
    for tier in tiers_and_none() {
        desk.run(&format!("test problem program --isolation {tier}")).exits(0);
        assert_eq!(processes_with("comm", &name), [""; 0], "{tier}");
    }
}

#[test]
fn nothing_is_left_when_casegrade_is_interrupted_or_killed() {
    let (desk, name) = (Desk::new(), unique_name());
    write_cases(&desk, &[format!("linger-and-wait {name}")], "allowed");
    desk.write("problem/problem.toml", "[limits]\nwall = '60s'");
    for tier in tiers_and_none() {
        for (how, status) in [("INT", Some(130)), ("KILL", None)] {
            let mut casegrade = start(&desk, tier);
            await_that("the program runs", || !processes_with("comm", &name).is_empty());
            assert!(!helpers(&desk).is_empty() && !leftover_files(&desk).is_empty());
            signal(how, &casegrade.id().to_string());
            assert_eq!(casegrade.wait().unwrap().code(), status, "{tier} {how}");
            await_that("its child is gone", || processes_with("comm", &name).is_empty());
            await_that("the helpers are gone", || helpers(&desk).is_empty());
            assert!(leftover_files(&desk).is_empty(), "{tier} {how}");
        }
    }
}

#[test]
fn folders_made_unreadable_are_cleaned_up_all_the_same() {
    let desk = Desk::new();
    write_cases(&desk, &["locked-folders 40"; 3], "done");
    for tier in tiers_and_none() {
        desk.run(&format!("test problem {:?} --isolation {tier}", *HOG)).exits(0);
        assert!(leftover_files(&desk).is_empty(), "{tier}");
    }
}

#[test]
fn a_helper_that_dies_is_not_the_students_fault() {
    let (desk, name) = (Desk::new(), unique_name());
    write_cases(&desk, &[format!("linger-and-wait {name}")], "allowed");
    desk.write("problem/problem.toml", "[limits]\nwall = '60s'");
    for tier in tiers_and_none() {
        let mut casegrade = start(&desk, tier);
        let mut ended = String::new();
        // The case is run once more before casegrade gives up.
        for _ in 0..2 {
            let running = || processes_with("comm", &name).into_iter().find(|id| *id != ended);
            await_that("the program runs", || running().is_some());
            ended = running().unwrap();
            let server = parent_of(&parent_of(&ended));
            assert!(helpers(&desk).contains(&parent_of(&server)));
            signal("KILL", &server);
        }
        assert_eq!(casegrade.wait().unwrap().code(), Some(2), "{tier}");
        assert_eq!(processes_with("comm", &name), [""; 0], "{tier}");
    }
}

fn parent_of(id: &str) -> String {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
    status.lines().find_map(|line| line.strip_prefix("PPid:")).unwrap().trim().to_owned()
}
