//! A scratch folder in which to use the real binary, as a person would.

use std::ffi::OsStr;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_casegrade");

/// A path in the repository, such as `cases/go`.
pub fn repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Whether `tool` is installed. If not, says that the test is skipped.
pub fn installed(tool: &str) -> bool {
    let asked =
        Command::new(tool).arg("--version").stdout(Stdio::null()).stderr(Stdio::null()).status();
    if asked.is_err() {
        skipped(tool);
    }
    asked.is_ok()
}

pub fn skipped(tool: &str) {
    // Written past the harness, which hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    _ = writeln!(std::io::stderr(), "SKIPPED in {test}: {tool} is not installed");
}

pub fn zip<N: AsRef<str>, B: AsRef<[u8]>>(entries: &[(N, B)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A working folder, with a cache and a temporary folder of its own beside it.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::create_dir(desk.path("")).unwrap();
        fs::create_dir(desk.temporary()).unwrap();
        desk
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self::new();
        files.iter().for_each(|(name, text)| _ = desk.write(name, text));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("desk").join(name)
    }

    pub fn cache(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    pub fn temporary(&self) -> PathBuf {
        self.0.path().join("tmp")
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Copies a file or folder of the repository here.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        let from = repository(from);
        for entry in walkdir::WalkDir::new(&from)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_file())
        {
            let below: PathBuf =
                Path::new(to).iter().chain(entry.path().strip_prefix(&from).unwrap()).collect();
            self.write(below.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
        self
    }

    /// casegrade, ready to start in this folder.
    pub fn command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.path("")).stdin(Stdio::null());
        command
            .env("CASEGRADE_CACHE_DIR", self.cache())
            .env("TMPDIR", self.temporary())
            .env("XDG_CONFIG_HOME", self.0.path());
        for name in
            ["CASEGRADE_LANGUAGES", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "CLICOLOR_FORCE"]
        {
            command.env_remove(name);
        }
        // CI names a file here, to run tests again with another compiler.
        command.envs(
            std::env::var_os("CASEGRADE_TEST_LANGUAGES").map(|it| ("CASEGRADE_LANGUAGES", it)),
        );
        command
    }

    /// Runs casegrade with a command line split as a shell would split it.
    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(shlex::split(line).unwrap()))
    }

    /// The same, after a line of bash such as `ulimit -s 64`.
    pub fn run_after(&self, prelude: &str, line: &str) -> Ran {
        let plain = self.command([""; 0]);
        let mut bash = Command::new("bash");
        bash.arg("-c").arg(format!("{prelude}; exec \"$0\" {line}")).arg(BINARY);
        bash.current_dir(self.path("")).stdin(Stdio::null());
        for (name, value) in plain.get_envs() {
            match value {
                Some(value) => bash.env(name, value),
                None => bash.env_remove(name),
            };
        }
        Ran::of(&mut bash)
    }

    pub fn run_in(&self, folder: &str, line: &str) -> Ran {
        Ran::of(self.command(shlex::split(line).unwrap()).current_dir(self.path(folder)))
    }

    /// Returns the names of the files.
    pub fn unzip(&self, zip: &str, folder: &str) -> Vec<String> {
        let mut archive = zip::ZipArchive::new(fs::File::open(self.path(zip)).unwrap()).unwrap();
        archive.extract(self.path(folder)).unwrap();
        archive.file_names().map(|name| name.unwrap().into_owned()).collect()
    }

    /// The entry of one submission in `FOLDER/results.json`.
    pub fn result(&self, folder: &str, submission: &str) -> Value {
        let all: Value =
            serde_json::from_str(&self.read(&format!("{folder}/results.json"))).unwrap();
        let results = all["results"].as_array().unwrap();
        let names: Vec<_> = results.iter().map(|result| &result["submission"]).collect();
        let found = results.iter().find(|result| result["submission"] == submission);
        found.unwrap_or_else(|| panic!("no {submission} among {names:?}")).clone()
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    /// The lines that a slow `test` prints before its report. They are not in `stdout`.
    pub early: Vec<String>,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("casegrade prints UTF-8");
        let stdout: String = text(stdout);
        let (early, report): (Vec<_>, Vec<_>) =
            stdout.split_inclusive('\n').partition(|line| line.starts_with("so far: "));
        let early = early.into_iter().map(str::to_owned).collect();
        Self { status: status.code(), stdout: report.concat(), early, stderr: text(stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }

    /// The first result of `--format json`.
    #[track_caller]
    pub fn result(&self) -> Value {
        self.json()["results"][0].clone()
    }

    #[track_caller]
    pub fn verdicts(&self) -> Vec<String> {
        verdicts(&self.result())
    }
}

pub fn verdicts(result: &Value) -> Vec<String> {
    result["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["verdict"].as_str().unwrap().to_owned())
        .collect()
}

/// A right answer to the problem of `adding`.
pub const ADDER: &str = "#include <stdio.h>
int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); return 0; }
";

/// A desk with the problem `add`: two numbers in, their sum out.
pub fn adding() -> Desk {
    Desk::with(&[
        ("add/sample/1.in", "1 2\n"),
        ("add/sample/1.ans", "3\n"),
        ("add/secret/1.in", "20 22\n"),
        ("add/secret/1.ans", "42\n"),
    ])
}
