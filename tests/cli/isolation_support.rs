//! What the tests of isolation and limits share: the tiers, and the misbehaving programs.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use crate::support::{BINARY, Desk, Ran, repository};

/// The tiers that confine anything on this machine. Landlock changes at ABI 2, 3 and 6.
pub static TIERS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let desk = Desk::with(&[("cases/1.in", ""), ("cases/1.ans", "")]);
    let confines = |tier: &&str| {
        let ran = desk.run(&format!("test cases --isolation {tier} --format json -- true"));
        let confines = ran.exits(0).result()["isolation"] != "none";
        if !confines {
            skip(&format!("the tier {tier} confines nothing on this machine"));
        }
        confines
    };
    ["auto", "no-namespaces", "landlock-5", "landlock-2", "landlock-1"]
        .into_iter()
        .filter(confines)
        .collect()
});

pub static PROBE: LazyLock<PathBuf> = LazyLock::new(|| compile("probe"));
pub static HOG: LazyLock<PathBuf> = LazyLock::new(|| compile("hog"));

/// Last comes `none`, since what it allows may change things.
pub fn tiers_and_none() -> impl Iterator<Item = &'static str> {
    TIERS.iter().copied().chain(["none"])
}

pub fn skip(reason: &str) {
    // Written past the harness, which hides what a passing test prints.
    std::io::stderr().write_all(format!("SKIPPED: {reason}\n").as_bytes()).unwrap();
}

fn compile(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::create_dir_all(folder).unwrap();
    // Put in place whole, since another test process may be running it.
    let (fresh, program) =
        (folder.join(format!("{name}.{}", std::process::id())), folder.join(name));
    let source = repository(&format!("tests/fixtures/isolation/{name}.c"));
    Ran::of(Command::new("gcc").args([&source, "-pthread", "-o"]).arg(&fresh)).exits(0);
    std::fs::rename(fresh, &program).unwrap();
    program
}

/// Writes the cases of `problem/`, one for each input, all with the same answer.
pub fn write_cases(desk: &Desk, inputs: &[impl AsRef<str>], answer: &str) {
    for (number, input) in inputs.iter().enumerate() {
        desk.write(&format!("problem/secret/{number}.in"), format!("{}\n", input.as_ref()));
        desk.write(&format!("problem/secret/{number}.ans"), answer);
    }
}

/// casegrade with a small file system of its own as `TMPDIR`, where the system lets us mount one.
pub fn with_temporary_mount(desk: &Desk, options: &str, line: &str) -> Option<Ran> {
    let unshare = |script: &str| {
        let mut command = Command::new("unshare");
        let mounted = format!("mount -t tmpfs -o {options} tmpfs \"$TMPDIR\" && {script}");
        command.args(["-Urm", "sh", "-c", &mounted, BINARY]).current_dir(desk.path(""));
        command.env("TMPDIR", desk.temporary());
        command
    };
    if !unshare("true").output().is_ok_and(|output| output.status.success()) {
        skip("no file system can be mounted here");
        return None;
    }
    Some(Ran::of(&mut unshare(&format!("exec \"$0\" {line} --no-cache"))))
}

/// A process name that nothing else has.
pub fn unique_name() -> String {
    format!("cg{:012x}", fastrand::u64(..1 << 48))
}

/// The ids of the living processes whose file of that name in /proc contains `text`.
pub fn processes_with(file: &str, text: &str) -> Vec<String> {
    let matches = |id: &String| {
        let read = |name| std::fs::read(format!("/proc/{id}/{name}")).unwrap_or_default();
        !read("cmdline").is_empty() && String::from_utf8_lossy(&read(file)).contains(text)
    };
    let names =
        std::fs::read_dir("/proc").unwrap().flatten().flat_map(|it| it.file_name().into_string());
    names.filter(|name| name.parse::<u32>().is_ok()).filter(matches).collect()
}

/// The casegrade helpers that were started on this desk.
pub fn helpers(desk: &Desk) -> Vec<String> {
    let here = desk.path("").canonicalize().unwrap();
    let mut helpers = processes_with("cmdline", "casegrade-helper");
    helpers.retain(|id| std::fs::read_link(format!("/proc/{id}/cwd")).is_ok_and(|it| it == here));
    helpers
}

pub fn leftover_files(desk: &Desk) -> Vec<PathBuf> {
    std::fs::read_dir(desk.temporary()).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Gives up before the lingering programs would stop by themselves.
#[track_caller]
pub fn await_that(what: &str, holds: impl Fn() -> bool) {
    for _ in 0..2000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never came true that {what}");
}
