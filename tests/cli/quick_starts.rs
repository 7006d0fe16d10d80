//! A forked Python and Java's class archives save time, and no program can tell.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Desk, adding, installed, repository, skipped};

const SUM: &str = "print(sum(map(int, input().split())))\n";

/// The system's Python is the one that has numpy.
const SYSTEM_FIRST: &str = "PATH=${CASEGRADE_TEST_PYTHON:-/usr/bin}:$PATH";

/// With all that each failed case printed.
fn results(desk: &Desk, line: &str) -> Value {
    desk.run_after(SYSTEM_FIRST, &format!("{line} --no-cache --format json")).json()["results"]
        .clone()
}

fn outputs(result: &Value) -> Vec<&str> {
    let cases = result["cases"].as_array().unwrap().iter();
    cases.map(|case| case["failure"]["stdout"].as_str().unwrap()).collect()
}

/// Six cases that no program here passes, so that their outputs are kept.
fn unanswerable() -> Desk {
    let desk =
        Desk::with(&[("lab/problem.toml", "[[cases]]\nmatch = '1'\nargs = ['é', 'b c', '']")]);
    for case in 0..6 {
        desk.write(&format!("lab/{case}.in"), format!("{case} 1\nmore"));
        desk.write(&format!("lab/{case}.ans"), "never\n");
    }
    desk
}

fn forks(desk: &Desk) -> bool {
    let is_full = desk.run("doctor").stdout.contains("(namespaces, Landlock ABI 6");
    if !is_full {
        skipped("a kernel with namespaces and Landlock ABI 6");
    }
    is_full && installed("python3")
}

#[test]
fn varied_python_programs_do_the_same_forked_and_started_plainly() {
    let desk = unanswerable();
    let programs = std::fs::read_to_string(repository("tests/fixtures/starts/python.txt")).unwrap();
    let mut folders = BTreeSet::new();
    for (name, source) in programs.split("\n== ").skip(1).filter_map(|it| it.split_once('\n')) {
        desk.write(name, format!("{source}\n"));
        folders.insert(name.split('/').next().unwrap());
    }
    assert!(folders.len() > 20);
    for folder in folders.into_iter().filter(|_| installed("python3")) {
        let line = format!("test lab {folder} --all --case 1 --case 2");
        let plain = results(&desk, &format!("{line} --no-shortcuts"));
        assert_eq!(outputs(&plain[0]).len(), 2);
        assert_eq!(results(&desk, &line), plain, "{folder}");
    }
}

#[test]
fn python_is_really_forked_unless_shortcuts_are_off() {
    let desk = adding();
    // The kernel marks a process that has not executed a program since its fork.
    let is_forked = "int(open('/proc/self/stat').read().split()[8]) & 0x40";
    desk.write("main.py", format!("import random\nassert {is_forked}\n{SUM}"));
    if forks(&desk) {
        desk.run("test add main.py --no-cache").exits(0);
        desk.run("test add main.py --no-cache --no-shortcuts").exits(1).says("AssertionError");
    }
}

#[test]
fn each_fork_has_random_numbers_of_its_own_and_nothing_of_earlier_runs() {
    let desk = unanswerable();
    let mut sources = vec![("random", "random.random()")];
    match desk
        .write("has.py", "import numpy\nprint('never')")
        .run_after(SYSTEM_FIRST, "test lab has.py")
        .status
    {
        Some(0) => sources.push(("numpy.random", "numpy.random.rand()")),
        _ => skipped("numpy"),
    }
    for (module, draw) in sources.into_iter().filter(|_| installed("python3")) {
        let marks = format!(
            "assert not hasattr({module}, 'mark') and not os.path.exists('/tmp/mark')\n\
             {module}.mark = open('/tmp/mark', 'w')"
        );
        desk.write("main.py", format!("import os, {module}\n{marks}\nprint({draw})\n"));
        let result = results(&desk, "test lab main.py --all -j1");
        assert_eq!(BTreeSet::from_iter(outputs(&result[0])).len(), 6, "{result}");
    }
}

#[test]
fn a_run_can_neither_read_nor_signal_the_interpreter() {
    let desk = adding();
    // It asks only after the few processes of its own namespace.
    let meddles = format!(
        "import os\nfor other in range(2, os.getpid()):\n    \
         assert not os.path.exists(f'/proc/{{other}}/mem')\n    \
         try:\n        os.kill(other, 0)\n        print(other)\n    except OSError:\n        pass\n{SUM}"
    );
    desk.write("class/ann/main.py", meddles).write("class/bob/main.py", SUM);
    if forks(&desk) {
        desk.run("grade add class --out marks -j1").exits(0);
        assert_eq!(
            ["ann", "bob"].map(|name| desk.result("marks", name)["score"].clone()),
            [100, 100]
        );
    }
}

#[test]
fn varied_java_programs_do_the_same_with_and_without_class_archives() {
    let desk = adding();
    let programs = [
        ("right", "System.out.println(in.nextInt() + in.nextInt());"),
        ("throws", "System.out.println(in.nextInt() / 0);"),
        ("exits", "System.out.printf(\"%.2f%n\", in.nextDouble()); System.exit(4);"),
        ("typo", "System.out.println(in.nextint());"),
        (
            "hashes",
            "Set<Object> all = new HashSet<>(Arrays.asList(Thread.State.values())); System.out.println(all);",
        ),
        (
            "large",
            "System.out.println(new byte[400 << 20].length > 0 ? in.nextInt() + in.nextInt() : 0);",
        ),
        (
            "looks",
            "System.out.println(java.nio.file.Files.readString(java.nio.file.Path.of(\"/proc/self/cmdline\")).contains(\"SharedArchiveFile\"));",
        ),
    ];
    for (name, body) in programs {
        let main = "public static void main(String[] args) throws Exception";
        let source = format!(
            "import java.util.*;\npublic class Main {{ {main} {{\nScanner in = new Scanner(System.in);\n{body}\n}} }}\n"
        );
        desk.write(&format!("class/{name}/Main.java"), source);
    }
    if installed("javac") && cfg!(target_os = "linux") {
        let [mut quick, mut plain] = ["", "--no-shortcuts"]
            .map(|flag| results(&desk, &format!("grade add class --out marks {flag}")));
        let has_archive = [&mut quick, &mut plain].map(|all| {
            let all = all.as_array_mut().unwrap();
            let looks = all.remove(all.iter().position(|it| it["submission"] == "looks").unwrap());
            looks["cases"][0]["failure"]["stdout"].as_str().unwrap().trim().to_owned()
        });
        assert_eq!(has_archive, ["true", "false"]);
        assert_eq!(quick, plain);
        assert_eq!(
            ["right", "large"].map(|name| desk.result("marks", name)["score"].clone()),
            [100, 100]
        );
    }
}
