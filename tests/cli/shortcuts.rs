//! The cache, precompiled headers and the shared driver save work and never change a result.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::{ADDER, Desk, Ran, adding};

const SUM: &str = "int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";

fn results(desk: &Desk, flags: &str) -> Value {
    desk.run(&format!("grade add class --out marks --format json {flags}")).exits(0).json()["results"].clone()
}

/// Puts a `g++` on the PATH that passes `flags` to the real one.
fn with_compiler(desk: &Desk, flags: &str, line: &str) -> Ran {
    let path = std::env::var("PATH").unwrap();
    let real = std::env::split_paths(&path)
        .map(|folder| folder.join("g++"))
        .find(|path| path.exists())
        .unwrap();
    desk.write(
        "../tools/bin/g++",
        format!("#!/bin/sh\n{}\n", flags.replace("GXX", real.to_str().unwrap())),
    );
    fs::set_permissions(desk.path("../tools/bin/g++"), fs::Permissions::from_mode(0o755)).unwrap();
    let tools = desk.path("../tools/bin").canonicalize().unwrap();
    Ran::of(desk.command(line.split(' ')).env("PATH", format!("{}:{path}", tools.display())))
}

fn class_of_streams(desk: &Desk) {
    for student in 0..8 {
        desk.write(
            &format!("class/right-{student}.cpp"),
            format!("// {student}\n#include <iostream>\n#include <map>\n{SUM}"),
        );
    }
}

#[test]
fn results_are_the_same_with_every_shortcut_on_and_off() {
    let desk = adding();
    class_of_streams(&desk);
    desk.write(
        "class/forgot.cpp",
        format!("#include <iostream>\nstd::map<int, int> unused;\n{SUM}"),
    );
    desk.write("class/defines.cpp", format!("#define _GLIBCXX_DEBUG\n#include <iostream>\n#include <map>\nstd::__debug::map<int, int> checked;\n{SUM}"));
    desk.write(
        "class/spliced.cpp",
        format!(
            "// off \\\n#include <map>\n#include <iostream>\nstd::map<int, int> unused;\n{SUM}"
        ),
    );
    desk.write(
        "class/typo.cpp",
        format!("#include <iostream>\n#include <map>\n{}", SUM.replace("cout", "cuot")),
    );
    for student in 0..4 {
        let crashes = SUM.replace(
            "int a, b;",
            &format!("int a, b, *none = nullptr; *(volatile int *)none = {student};"),
        );
        desk.write(
            &format!("class/crash-{student}.cpp"),
            format!("#include <iostream>\n#include <map>\n{crashes}"),
        );
    }
    let plain = results(&desk, "--no-cache --no-shortcuts");
    assert_eq!(results(&desk, ""), plain);
    assert_eq!(results(&desk, ""), plain, "from the cache");
    let statuses = ["defines", "forgot", "right-0", "spliced", "typo"]
        .map(|name| desk.result("marks", &format!("{name}.cpp"))["status"].clone());
    assert_eq!(statuses, ["graded", "build-failed", "graded", "build-failed", "build-failed"]);
}

#[test]
fn a_class_is_really_built_with_a_precompiled_header() {
    let desk = adding();
    class_of_streams(&desk);
    // This compiler refuses a student's source unless `-H` shows that a precompiled header was used.
    let insists =
        "case \"$*\" in *right*) GXX -H \"$@\" 2>&1 | grep '^! .*gch';; *) exec GXX \"$@\";; esac";
    with_compiler(&desk, insists, "grade add class --out marks").exits(0).says("8 graded");
}

#[test]
fn a_changed_header_compiler_case_or_limit_is_never_answered_from_the_cache() {
    let desk = adding();
    desk.write(
        "add/include/main.cpp",
        ADDER
            .replace("int main", "#include \"extra.h\"\nint add(int, int);\nint main")
            .replace("a + b", "add(a, b) + EXTRA"),
    );
    desk.write("add/include/extra.h", "#define EXTRA 0").write("add/problem.toml", "");
    desk.write(
        "add.cpp",
        "#ifndef BIAS\n#define BIAS 0\n#endif\nint add(int a, int b) { return a + b + BIAS; }",
    );
    with_compiler(&desk, "exec GXX \"$@\"", "test add add.cpp").exits(0);
    with_compiler(&desk, "exec GXX -DBIAS=1 \"$@\"", "test add add.cpp").exits(1);

    desk.run("test add add.cpp").exits(0);
    desk.write("add/include/extra.h", "#define EXTRA 1").run("test add add.cpp").exits(1);
    desk.write("add/sample/1.in", "1 1").run("test add add.cpp --case sample").exits(0);
    desk.write("add/problem.toml", "limits.output = '1B'")
        .run("test add add.cpp --case sample")
        .exits(1)
        .says("printed too much");
}

#[test]
fn only_what_changed_is_run_again() {
    let desk = adding();
    // Each real run prints another number, so an unchanged output shows that there was none.
    desk.write("main.sh", "date +%N");
    let outputs = || {
        let result = desk.run("test add main.sh --all --format json").result();
        [0, 1].map(|case| result["cases"][case]["failure"]["stdout"].as_str().unwrap().to_owned())
    };
    let first = outputs();
    desk.write("add/problem.toml", "[[part]]\nname = 'sum'\npoints = 5")
        .write("add/secret/1.in", "2 40");
    let second = outputs();
    assert_eq!(first[0], second[0]);
    assert_ne!(first[1], second[1]);
    desk.run("cache clear").exits(0).says("0 items");
    assert_ne!(outputs()[0], first[0]);
}

#[test]
fn the_cache_is_private_bounded_and_survives_damage_and_company() {
    let desk = adding();
    desk.write("add.c", ADDER);
    std::thread::scope(|scope| {
        (0..3).for_each(|_| _ = scope.spawn(|| desk.run("test add add.c").exits(0)))
    });
    let entries = desk.cache().join("casegrade-entries");
    assert_eq!(entries.metadata().unwrap().permissions().mode() & 0o077, 0);
    for entry in fs::read_dir(&entries).unwrap().map(|entry| entry.unwrap().path()) {
        let damaged = fs::read(&entry)
            .unwrap()
            .into_iter()
            .map(|byte| if byte == b'3' { b'4' } else { byte });
        fs::write(entry, damaged.collect::<Vec<u8>>()).unwrap();
    }
    desk.run("test add add.c").exits(0);
    assert!(desk.run("cache --format json").json()["bytes"].as_u64().unwrap() > 4096);
    desk.write("add.c", format!("{ADDER}\n")).run("test add add.c --cache-limit 4KiB").exits(0);
    assert!(desk.run("cache --format json").json()["bytes"].as_u64().unwrap() <= 4096);
}
