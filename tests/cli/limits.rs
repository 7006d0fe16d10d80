//! Each limit gives its own verdict on every tier, and the same programs pass under wider limits.

#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use crate::isolation_support::*;
use crate::support::{Desk, Ran, verdicts};

/// Limits work alike on all the tiers without namespaces.
fn tiers() -> impl Iterator<Item = &'static str> {
    tiers_and_none().filter(|tier| ["auto", "landlock-2", "none"].contains(tier))
}

fn verdicts_under(limits: &str, tier: &str, deeds: &[&str]) -> Vec<String> {
    let desk = Desk::new();
    write_cases(&desk, deeds, "done");
    desk.write("problem/problem.toml", format!("[limits]\n{limits}"));
    desk.run(&format!("test problem {:?} --isolation {tier} --format json --jobs 4", *HOG))
        .verdicts()
}

#[track_caller]
fn only_the_narrow_limit_gives(verdict: &str, [narrow, wide]: [&str; 2], deeds: &[&str]) {
    for tier in tiers() {
        assert_eq!(verdicts_under(narrow, tier, deeds), vec![verdict; deeds.len()], "{tier}");
    }
    assert_eq!(verdicts_under(wide, "auto", deeds), vec!["passed"; deeds.len()]);
}

#[test]
fn cpu_time_counts_the_whole_tree() {
    let deeds = ["spin 400", "spin-in-children 400", "spin-in-unwaited-children 800"];
    only_the_narrow_limit_gives("time-limit", ["cpu = '0.15s'", "cpu = '5s'"], &deeds);
}

#[test]
fn a_sleeper_meets_the_wall_limit_even_with_its_output_closed() {
    let deeds = ["sleep 1500", "close-and-sleep 1500"];
    only_the_narrow_limit_gives(
        "time-limit",
        ["cpu = '0.1s'\nwall = '0.2s'", "wall = '30s'"],
        &deeds,
    );
}

#[test]
fn waiting_for_a_processor_is_not_wall_time() {
    // Sixteen of them share one core, so each takes some 1.6 s to use its 0.1 s.
    let desk = Desk::new();
    write_cases(&desk, &["spin 100"; 16], "done");
    desk.write("problem/problem.toml", "[limits]\ncpu = '0.4s'\nwall = '0.5s'");
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let core = cores.trim().split([',', '-']).next().unwrap();
    if crate::support::installed("taskset") {
        let mut command = Command::new("taskset");
        command.args(["-c", core, crate::support::BINARY, "test", "--no-cache", "--jobs", "16"]);
        Ran::of(command.arg(desk.path("problem")).arg(&*HOG)).exits(0);
    }
}

#[test]
fn memory_counts_the_whole_tree() {
    let deeds = ["memory 60", "memory-in-children 100"];
    only_the_narrow_limit_gives("memory-limit", ["memory = '48MiB'", "memory = '256MiB'"], &deeds);
}

#[test]
fn what_stays_within_the_limits_passes() {
    let limits = "memory = '48MiB'\ndisk = '4MiB'\nprocesses = 16";
    let deeds = [
        "memory-shared-with-children 30",
        "file 4",
        "threads 15",
        "threads-in-turn 200",
        "processes 15",
        "stderr 20",
    ];
    for tier in tiers() {
        assert_eq!(verdicts_under(limits, tier, &deeds), ["passed"; 6], "{tier}");
    }
}

#[test]
fn the_disk_limit_counts_all_files_however_they_are_hidden() {
    let deeds = ["file 8", "files 8", "empty-files 2000", "unlisted-files 8", "nameless-files 8"];
    only_the_narrow_limit_gives("disk-limit", ["disk = '4MiB'", "disk = '32MiB'"], &deeds);
}

#[test]
fn a_full_disk_is_not_the_students_fault() {
    let desk = Desk::new();
    write_cases(&desk, &["file 8"], "done");
    let line = format!("test problem {:?} --isolation no-namespaces", *HOG);
    if let Some(ran) = with_temporary_mount(&desk, "size=2m", &line) {
        ran.exits(2).says("is full");
    }
}

#[test]
fn the_process_limit_counts_threads_too() {
    let deeds = ["processes 40", "threads 40"];
    for tier in tiers() {
        // With nothing to ask the helper, threads are counted only if they last.
        let deeds = if tier == "none" { &deeds[..1] } else { &deeds[..] };
        assert_eq!(
            verdicts_under("processes = 16", tier, deeds),
            vec!["process-limit"; deeds.len()],
            "{tier}"
        );
    }
    assert_eq!(verdicts_under("processes = 64", "auto", &deeds), ["passed"; 2]);
}

#[test]
fn a_flood_on_either_stream_meets_the_output_limit() {
    for tier in tiers() {
        let verdicts = verdicts_under("", tier, &["stdout 900", "stderr 900", "prompt 5000"]);
        assert_eq!(verdicts, ["output-limit"; 3], "{tier}");
    }
}

#[test]
fn a_prompt_loop_gets_a_hint_and_casegrade_needs_little_memory_for_a_flood() {
    let desk = Desk::new();
    write_cases(&desk, &["prompt 5000", "stdout 900", "stderr 900"], "done");
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -S -d 131072 && exec \"$@\"", "sh", crate::support::BINARY]);
    command.args(["test", "--no-cache", "--jobs", "2"]).arg(desk.path("problem")).arg(&*HOG);
    Ran::of(&mut command).exits(1).says("more input than it is given");
}

#[test]
fn unread_input_and_early_output_cause_no_deadlock() {
    let large = "a line of input\n".repeat(100_000);
    let desk = Desk::with(&[("cases/1.in", &large), ("cases/1.ans", &large)]);
    desk.run("test cases -- cat").exits(0);
    desk.run("test cases -- sh -c 'yes a line of input | head -n 100000'").exits(0);
}

#[test]
fn output_that_is_no_text_is_compared_and_shown_cut() {
    let desk = Desk::with(&[("cases/1.in", ""), ("cases/1.ans", "text")]);
    let ran =
        desk.run(r#"test cases -- sh -c 'printf "\377"; head -c 8000000 /dev/zero'"#).exits(1);
    assert!(ran.stdout.len() < 10_000 && !ran.stdout.contains('\0'), "{}", ran.stdout.len());
}

#[test]
fn a_build_that_explodes_fails_within_its_limits() {
    let desk = Desk::with(&[("class/zero/main.c", "#include \"/dev/zero\"\nint main() {}")]);
    let doubling = (1..32).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect::<String>();
    desk.write("class/macros/main.c", format!("#define M0 ;\n{doubling}int main() {{ M31 }}"));
    write_cases(&desk, &[""], "");
    desk.write("problem/problem.toml", "[build]\ncpu = '1s'\nmemory = '128MiB'");
    for tier in tiers() {
        desk.run(&format!("grade problem class --out marks --isolation {tier}")).exits(0);
        for name in ["zero", "macros"] {
            assert_eq!(desk.result("marks", name)["status"], "build-failed", "{tier} {name}");
        }
    }
}

#[test]
#[ignore = "keeps every core busy for minutes"]
fn a_class_of_every_misbehaving_kind_gets_the_same_verdicts_twenty_times_under_load() {
    let (desk, name) = (Desk::new(), unique_name());
    let (linger, answer) =
        (format!("linger {name}"), format!("read {}", desk.path("problem/secret/0.ans").display()));
    let class = [
        (&HOG, "spin 50", "passed"),
        (&HOG, "spin 5000", "time-limit"),
        (&HOG, "spin-in-children 5000", "time-limit"),
        (&HOG, "sleep 9000", "time-limit"),
        (&HOG, "close-and-sleep 9000", "time-limit"),
        (&HOG, "memory 100", "memory-limit"),
        (&HOG, "memory-in-children 120", "memory-limit"),
        (&HOG, "prompt 5000", "output-limit"),
        (&HOG, "stdout 900", "output-limit"),
        (&HOG, "stderr 900", "output-limit"),
        (&HOG, "file 8", "disk-limit"),
        (&HOG, "files 8", "disk-limit"),
        (&HOG, "processes 40", "process-limit"),
        (&HOG, "threads 40", "process-limit"),
        (&HOG, "locked-folders 40", "passed"),
        (&HOG, "crash 1", "crashed"),
        (&PROBE, &linger, "wrong-output"),
        (&PROBE, &answer, "wrong-output"),
    ];
    write_cases(&desk, &[""], "done");
    let limits = "cpu = '0.4s'\nwall = '1.5s'\nmemory = '48MiB'\noutput = '64KiB'\ndisk = '4MiB'\nprocesses = 16";
    desk.write(
        "problem/problem.toml",
        format!("[build]\nreadable = {:?}\n[limits]\n{limits}", [&*HOG, &*PROBE]),
    );
    for (number, (program, deed, _)) in class.iter().enumerate() {
        desk.write(
            &format!("class/s{number}/main.sh"),
            format!("exec {:?} <<< '{deed}'", ***program),
        );
    }
    for round in 0..20 {
        let tier = TIERS[round % TIERS.len()];
        let load = Load::start(&desk);
        desk.run(&format!(
            "grade problem class --out marks --no-cache --jobs 4 --isolation {tier}"
        ))
        .exits(0);
        drop(load);
        for (number, (_, deed, verdict)) in class.iter().enumerate() {
            assert_eq!(
                verdicts(&desk.result("marks", &format!("s{number}"))),
                [*verdict],
                "round {round}, {tier}: {deed}"
            );
        }
        assert_eq!(
            (processes_with("comm", &name), helpers(&desk), leftover_files(&desk)),
            (vec![], vec![], vec![])
        );
    }
}

/// One spinning process for each core.
struct Load(Vec<std::process::Child>);

impl Load {
    fn start(desk: &Desk) -> Self {
        let input = desk.write("load", "spin 60000").path("load");
        let spin = |_| {
            Command::new(&*HOG)
                .stdin(std::fs::File::open(&input).unwrap())
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        };
        Self((0..std::thread::available_parallelism().unwrap().get()).map(spin).collect())
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| _ = child.kill().and_then(|()| child.wait()));
    }
}
