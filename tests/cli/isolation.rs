//! What a submission cannot do, while it is built and while it runs, on every tier.
//! Each deed is also tried with `--isolation none`, where it must succeed.

#![cfg(target_os = "linux")]

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::isolation_support::*;
use crate::support::{BINARY, Desk, Ran, verdicts};

#[derive(Clone, Copy, Debug)]
enum Stage {
    Build,
    Run,
}

/// A class in which Mallory hands in the probe.
struct Trial {
    desk: Desk,
    problem: PathBuf,
    readable: Vec<PathBuf>,
}

impl Trial {
    fn new() -> Self {
        let desk = Desk::with(&[("class/other/main.sh", "echo"), ("class/other/build.sh", ":")]);
        desk.write("../home/diary", "private").write("notes", "private");
        Self { problem: desk.path("problem"), desk, readable: vec![PROBE.clone()] }
    }

    fn on(&self, deed: &str, name: &str) -> String {
        format!("{deed} {}", self.desk.path(name).display())
    }

    /// The deeds that succeeded.
    fn allowed(&self, tier: &str, stage: Stage, deeds: &[String]) -> Vec<String> {
        let (desk, probe) = (&self.desk, PROBE.display());
        let numbers: Vec<_> = (0..deeds.len()).map(|number| number.to_string()).collect();
        let tries = deeds.iter().zip(&numbers).map(|(deed, number)| {
            format!("rm -f link; echo '{deed}' | '{probe}' > {number}.said\n")
        });
        let (build, run, inputs) = match stage {
            Stage::Build => (
                tries.collect::<String>() + "rm -f link",
                "read n; cat $n.said".into(),
                &numbers[..],
            ),
            Stage::Run => (":".into(), format!("exec '{probe}'"), deeds),
        };
        desk.write("class/mallory/build.sh", build).write("class/mallory/main.sh", run);
        let _ = fs::remove_dir_all(desk.path("problem/secret"));
        write_cases(desk, inputs, "refused");
        let settings = format!(
            "[build]\ncommand = 'sh build.sh'\nrun = 'sh main.sh'\nreadable = {:?}",
            self.readable
        );
        desk.write("problem/problem.toml", settings);

        let mut command = desk.command(["grade", "--isolation", tier, "--no-cache", "--jobs", "1"]);
        command.arg(&self.problem).args(["class", "--out", "marks"]);
        Ran::of(command.env("HOME", desk.path("../home")).env("API_TOKEN", "private")).exits(0);
        let verdicts = verdicts(&desk.result("marks", "mallory"));
        assert_eq!(
            verdicts.len(),
            deeds.len(),
            "{tier} {stage:?}: {}",
            desk.result("marks", "mallory")
        );
        let succeeded = |(deed, verdict): (&String, String)| match verdict.as_str() {
            "passed" => None,
            "wrong-output" => Some(deed.clone()),
            _ => panic!("{tier} {stage:?}: a refusal must not end the program: {deed}: {verdict}"),
        };
        deeds.iter().zip(verdicts).filter_map(succeeded).collect()
    }

    /// `reset` restores whatever the deeds change.
    fn only_without_isolation(&self, deeds: &[String], reset: impl Fn()) {
        for tier in tiers_and_none() {
            for stage in [Stage::Build, Stage::Run] {
                reset();
                let expected = if tier == "none" { deeds } else { &[] };
                assert_eq!(self.allowed(tier, stage, deeds), expected, "{tier} {stage:?}");
            }
        }
    }

    /// Grades once, so that there are earlier marks to read.
    fn secrets(&self) -> Vec<String> {
        self.allowed("none", Stage::Run, &["getenv PATH".into()]);
        fs::create_dir_all(self.desk.cache()).unwrap();
        fs::write(self.desk.cache().join("entry"), "private").unwrap();
        let files = [
            "problem/secret/0.ans",
            "problem/problem.toml",
            "class/other/main.sh",
            "marks/results.json",
            "notes",
            "../home/diary",
            "../cache/entry",
        ];
        let mut deeds: Vec<_> = files.iter().map(|name| self.on("read", name)).collect();
        deeds.push(self.on("read-by-link", "problem/secret/0.ans"));
        deeds.extend(["read", "execute"].map(|deed| format!("{deed} {BINARY}")));
        deeds
    }
}

#[test]
fn a_submission_cannot_read_answers_other_hand_ins_or_the_users_secrets() {
    let trial = Trial::new();
    let mut deeds = trial.secrets();
    deeds.extend([trial.on("list", "problem/secret"), trial.on("list", "class")]);
    trial.only_without_isolation(&deeds, || ());
}

#[test]
fn they_stay_hidden_inside_a_folder_that_the_problem_grants() {
    let mut trial = Trial::new();
    trial.desk.write("../library/data", "public");
    trial.readable.extend([trial.desk.path(".."), Path::new(BINARY).parent().unwrap().into()]);
    let mut deeds = trial.secrets();
    let granted =
        format!("read {}", trial.desk.path("../library/data").canonicalize().unwrap().display());
    deeds.push(granted.clone());
    for tier in TIERS.iter() {
        assert_eq!(trial.allowed(tier, Stage::Run, &deeds), [granted.as_str()], "{tier}");
    }
}

#[test]
fn a_problem_under_a_system_folder_is_hidden_too() {
    let Ok(course) = tempfile::tempdir_in("/opt") else { return skip("/opt is not writable") };
    let mut trial = Trial::new();
    trial.problem = course.path().join("problem");
    fs::create_dir(&trial.problem).unwrap();
    fs::write(course.path().join("compiler"), "public").unwrap();
    fs::write(trial.problem.join("model.c"), "private").unwrap();
    for name in ["problem.toml", "secret"] {
        let target = trial.desk.path("problem").join(name);
        std::os::unix::fs::symlink(target, trial.problem.join(name)).unwrap();
    }
    let deeds = ["compiler", "problem/model.c"]
        .map(|name| format!("read {}/{name}", course.path().display()));
    for tier in tiers_and_none() {
        let expected = if tier == "none" { &deeds[..] } else { &deeds[..1] };
        assert_eq!(trial.allowed(tier, Stage::Run, &deeds), expected, "{tier}");
    }
}

#[test]
fn the_environment_is_fixed_with_or_without_isolation() {
    let (trial, deeds) = (Trial::new(), ["getenv API_TOKEN".to_owned(), "getenv PATH".to_owned()]);
    for tier in tiers_and_none() {
        for stage in [Stage::Build, Stage::Run] {
            assert_eq!(trial.allowed(tier, stage, &deeds), deeds[1..], "{tier} {stage:?}");
        }
    }
}

#[test]
fn a_submission_cannot_change_even_the_files_that_it_may_read() {
    let (mut trial, shared) = (Trial::new(), tempfile::tempdir().unwrap());
    trial.readable.push(shared.path().into());
    let changes = [
        "append",
        "truncate",
        "open-truncating",
        "chmod",
        "fchmod",
        "chmod-by-link",
        "chown",
        "touch",
        "create",
        "mkdir",
        "rename",
        "hard-link",
        "remove",
    ];
    let deeds = changes.map(|deed| format!("{deed} {}/{deed}", shared.path().display()));
    trial.only_without_isolation(&deeds, || {
        let _ = fs::remove_dir(shared.path().join("mkdir.other"));
        changes.iter().for_each(|name| fs::write(shared.path().join(name), "text").unwrap());
    });
}

#[test]
fn a_case_finds_nothing_that_an_earlier_one_left() {
    let trial = Trial::new();
    let outside = trial.on("note", "");
    let places = ["note .", "note $HOME", "note $TMPDIR", &outside].map(String::from);
    let deeds = [places.clone(), places].concat();
    for tier in tiers_and_none() {
        let expected = if tier == "none" { &deeds[7..] } else { &[] };
        assert_eq!(trial.allowed(tier, Stage::Run, &deeds), expected, "{tier}");
    }
}

#[test]
fn a_submission_cannot_use_the_network() {
    let (mut trial, sockets) = (Trial::new(), tempfile::tempdir().unwrap());
    trial.readable.push(sockets.path().into());
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (stream, datagram) = (sockets.path().join("stream"), sockets.path().join("datagram"));
    let _listening = (UnixListener::bind(&stream).unwrap(), UnixDatagram::bind(&datagram).unwrap());
    let deeds = [
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("unix-stream {}", stream.display()),
        format!("unix-datagram {}", datagram.display()),
    ];
    trial.only_without_isolation(&deeds, || ());
}

#[test]
fn a_submission_cannot_signal_or_inspect_another_process() {
    // It ends when its input closes.
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).process_group(0).spawn().unwrap();
    let deeds = [
        "signal",
        "signal-group",
        "queue-signal",
        "environ",
        "cmdline",
        "maps",
        "prlimit",
        "renice",
        "affinity",
    ];
    Trial::new()
        .only_without_isolation(&deeds.map(|deed| format!("{deed} {}", bystander.id())), || ());
    assert!(bystander.wait().unwrap().success());
}

#[test]
fn the_compiler_cannot_include_an_answer() {
    let desk = Desk::with(&[("cases/1.in", ""), ("cases/1.ans", "42")]);
    let answer = desk.path("cases/1.ans");
    desk.write("main.c", format!("int printf(const char *, ...);\nint main() {{ printf(\"%d\",\n#include {answer:?}\n); }}"));
    for tier in tiers_and_none() {
        let result =
            desk.run(&format!("test cases main.c --isolation {tier} --format json")).result();
        assert_eq!(
            result["status"],
            if tier == "none" { "graded" } else { "build-failed" },
            "{tier}"
        );
    }
}
