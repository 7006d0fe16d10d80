//! A scratch folder, a stopwatch, and a row of the table.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

pub const GO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/cases/go");

pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        // Cargo's library path would slow the start of the programs that casegrade is measured against.
        command.args(args).current_dir(self.0.path()).env_remove("LD_LIBRARY_PATH");
        command.stdin(Stdio::null()).stdout(Stdio::null());
        command
    }

    pub fn casegrade(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_casegrade"), args);
        command.args(["--jobs", "2"]).env("CASEGRADE_CACHE_DIR", self.path("cache"));
        command
    }

    pub fn shell(&self, line: &str) {
        succeed(&mut self.command("sh", &["-c", line]));
    }
}

pub fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed");
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The median times of two pieces of work, taken in turn so that both meet the same machine.
pub fn side_by_side(rounds: usize, ours: impl Fn(), theirs: impl Fn()) -> (f64, f64) {
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    let (ours, theirs) = (0..rounds).map(|_| (seconds(&ours), seconds(&theirs))).unzip();
    (median(ours), median(theirs))
}

pub fn row(work: &str, against: &str, (ours, theirs): (f64, f64)) {
    println!("| {work} | {ours:.3} s | {against}, {theirs:.3} s | {:.3} |", ours / theirs);
}
