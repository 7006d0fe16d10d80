//! What it costs to run and compare, with no compiler involved.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::measure::{Bench, GO, row, seconds, side_by_side, succeed};

const ADDER: &str = r#"#include <stdio.h>
int main(void) { int a, b; if (scanf("%d %d", &a, &b) != 2) return 1; printf("%d\n", a + b); }
"#;

/// Two workers that start the program on each input and read its output, and do nothing else.
fn spawn_loop(program: &Path, inputs: &[PathBuf]) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(input) = inputs.get(next.fetch_add(1, Ordering::Relaxed)) {
            let mut command = Command::new(program);
            command.env_clear().stdin(File::open(input).unwrap()).stderr(Stdio::inherit());
            if input.with_extension("files").is_dir() {
                command.current_dir(input.with_extension("files"));
            }
            assert!(!command.output().unwrap().stdout.is_empty());
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(work);
        work();
    });
}

pub fn trivial_cases(bench: &Bench) {
    bench.write("add.c", ADDER);
    bench.shell("gcc -O2 add.c -o add");
    let mut inputs = Vec::new();
    for number in 0..2000 {
        bench.write(&format!("test/{number}.in"), format!("{number} 1\n"));
        bench.write(&format!("test/{number}.out"), format!("{}\n", number + 1));
        inputs.push(bench.path(&format!("test/{number}.in")));
    }
    let ours = || succeed(&mut bench.casegrade(&["test", "test", "add", "--no-cache"]));
    let times = side_by_side(9, ours, || spawn_loop(&bench.path("add"), &inputs));
    row("2,000 trivial cases", "a bare spawn loop", times);

    let peer = Path::new(env!("CARGO_TARGET_TMPDIR")).join("oj");
    if !peer.join("bin/oj").exists() {
        succeed(bench.command("python3", &["-m", "venv"]).arg(&peer));
        succeed(&mut bench.command(
            peer.join("bin/pip"),
            &["install", "--quiet", "online-judge-tools", "setuptools"],
        ));
    }
    // A fresh record of its last look for updates keeps `oj` from going to the network.
    let checked = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let record = format!(r#"{{"time": {checked}, "version": "0.0.0"}}"#);
    let records =
        format!(r#"{{"online-judge-tools": {record}, "online-judge-api-client": {record}}}"#);
    bench.write("oj-cache/online-judge-tools/pypi.json", records);
    let mut oj = bench.command(peer.join("bin/oj"), &["test", "-j", "2", "-c", "./add"]);
    oj.env("XDG_CACHE_HOME", bench.path("oj-cache")).stderr(Stdio::null());
    row("2,000 trivial cases", "`oj test -j 2`", (times.0, seconds(|| succeed(&mut oj))));
}

pub fn students_test(bench: &Bench) {
    bench.shell(&format!("g++ -g -std=c++17 '{GO}/submissions/right/main.cpp' -o program.exe"));
    let paths = walkdir::WalkDir::new(GO).into_iter().map(|entry| entry.unwrap().into_path());
    let inputs: Vec<PathBuf> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "in")).collect();
    let ours = || succeed(&mut bench.casegrade(&["test", GO, "program.exe"]));
    let times = side_by_side(41, ours, || spawn_loop(&bench.path("program.exe"), &inputs));
    row(
        &format!("`test` of a built program on {} Go cases", inputs.len()),
        "a bare spawn loop",
        times,
    );
}

/// End to end: the program is `cat` of the output, so `cmp` reads from a `cat` as well.
pub fn large_output(bench: &Bench) {
    for (megabytes, line_end, work) in [
        (100, "\n", "equal"),
        (100, "\r\n", "with other line ends"),
        (25, "\r\n", "with other line ends"),
    ] {
        let text = |end: &str| {
            (0..megabytes * 25_000).map(|number| format!("{number:039}{end}")).collect::<String>()
        };
        bench.write("data/output", text(line_end));
        bench.write("big/1.in", "");
        bench.write("big/1.ans", text("\n"));
        bench.write(
            "big/problem.toml",
            "[build]\nreadable = [\"../data\"]\n[limits]\noutput = \"200MB\"\n",
        );
        bench.write("print.c", format!("#include <unistd.h>\nint main(void) {{ execlp(\"cat\", \"cat\", {:?}, (char *)0); }}", bench.path("data/output")));
        bench.shell("gcc print.c -o print && cp big/1.ans data/same");
        let ours = || succeed(&mut bench.casegrade(&["test", "big", "print"]));
        let times = side_by_side(7, ours, || bench.shell("cat data/same | cmp - big/1.ans"));
        row(&format!("{megabytes} MB of output, {work}"), "`cat` into `cmp`", times);
    }
}
