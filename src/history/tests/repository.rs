//! Repositories that the real `git` makes, and what it says of them.

use std::cell::Cell;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

pub struct Repository {
    /// A class of one student, whose folder is the repository.
    pub class: tempfile::TempDir,
    clock: Cell<u64>,
}

impl Repository {
    /// `None` if there is no git, or one that lacks these options.
    pub fn new(options: &str) -> Option<Self> {
        let repository = Self { class: tempfile::tempdir().unwrap(), clock: 1_700_000_000.into() };
        fs::create_dir(repository.path("")).unwrap();
        let init = format!("init -b main {options}");
        if !repository.command(&init).output().is_ok_and(|output| output.status.success()) {
            _ = writeln!(std::io::stderr(), "SKIPPED: `git {init}` does not work here");
            return None;
        }
        Some(repository)
    }

    /// Nine commits, with edits, renames, a binary file and a merge.
    pub fn busy(options: &str) -> Option<Self> {
        let it = Self::new(options)?;
        let program = |edit: usize| -> String {
            (0..200).map(|n| format!("int line{n} = {};\n", usize::from(n % 50 < edit))).collect()
        };
        it.commit("Start", &[("src/main.c", &program(0)), ("notes", "one\ntwo"), ("empty", "")]);
        it.commit("Edit\nand wrap\n\nThe body.", &[("src/main.c", &program(1))]);
        it.git("checkout -b side");
        it.commit("Añade", &[("logo.png", "\0\n\n"), ("notes", "one\ntwo\nthree\n")]);
        it.git("checkout main");
        it.commit("Edit again", &[("src/main.c", &program(2))]);
        it.git("merge side -m Merge");
        it.git("mv src code");
        it.commit("Move", &[]);
        it.git("mv code/main.c go.c");
        it.commit("Move and edit", &[("go.c", &program(3))]);
        it.git("rm notes");
        it.commit("Make a folder of a file", &[("notes/monday", "other\r\nwords\r\n")]);
        it.commit("Change nothing", &[]);
        Some(it)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.class.path().join("ada").join(name)
    }

    pub fn commit(&self, message: &str, files: &[(&str, &str)]) {
        for (name, text) in files {
            fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
            fs::write(self.path(name), text).unwrap();
        }
        self.git("add --all");
        assert!(
            self.command("commit --allow-empty -m").arg(message).output().unwrap().status.success()
        );
    }

    pub fn git(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// One line a commit: its id, time, author and subject, and the sums of `--numstat`.
    pub fn log(&self, from: &str) -> Vec<String> {
        let format = "--format=@%h|%aI|%an|%s --abbrev=7";
        let log = self.git(&format!("log --numstat --diff-merges=first-parent {format} {from}"));
        let summed = log.split('@').skip(1).map(|commit| {
            let (title, files) = commit.split_once('\n').unwrap();
            let files: Vec<_> = files.lines().filter(|line| !line.is_empty()).collect();
            let number = |line: &str, at| line.split('\t').nth(at)?.parse::<usize>().ok();
            let sum = |at| files.iter().filter_map(|line| number(line, at)).sum::<usize>();
            format!("{title}|{} +{} -{}", files.len(), sum(0), sum(1))
        });
        summed.collect()
    }

    fn command(&self, arguments: &str) -> Command {
        self.clock.set(self.clock.get() + 600);
        let mut command = Command::new("git");
        command.args(arguments.split_whitespace()).current_dir(self.path(""));
        // A hook that runs the tests sets these, and they would lead to its own repository.
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("GIT_") {
                command.env_remove(name);
            }
        }
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", self.path(".git/none"));
        for (role, name, zone) in [("AUTHOR", "Zoë Ada", "-0330"), ("COMMITTER", "Bob", "+0100")] {
            command.env(format!("GIT_{role}_NAME"), name);
            command.env(format!("GIT_{role}_EMAIL"), "someone@example.org");
            command.env(format!("GIT_{role}_DATE"), format!("{} {zone}", self.clock.get()));
        }
        command
    }
}
