//! Languages are data, and trouble with their tools marks nobody down.

use crate::support::{ADDER, Ran, adding, installed};

#[test]
fn each_built_in_language_builds_and_runs() {
    let java = "package sums;\npublic class Add { static class Pair {} public static void main(String[] args) {
        var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }";
    let rust = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", line.split(' ').map(|n| n.parse::<i32>().unwrap()).sum::<i32>()); }";
    let node =
        "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' '); console.log(+a + +b)";
    let programs: [(&str, &[(&str, &str)]); 6] = [
        ("g++", &[("main.cpp", ADDER), ("tests.cpp", "int main() { return 1; }")]),
        (
            "python3",
            &[
                ("add.py", "import words\nprint(sum(words.numbers()))"),
                ("words.py", "def numbers(): return map(int, input().split())"),
            ],
        ),
        ("javac", &[("sums/Add.java", java)]),
        ("rustc", &[("my add.rs", rust)]),
        ("node", &[("add.js", node)]),
        (
            "make",
            &[
                ("Makefile", "adder: add.c\n\tgcc -Dtotal=main add.c -o adder"),
                ("add.c", &ADDER.replace("main", "total")),
            ],
        ),
    ];
    for (tool, files) in programs.iter().filter(|(tool, _)| installed(tool)) {
        let desk = adding();
        files.iter().for_each(|(name, text)| _ = desk.write(&format!("{tool}/{name}"), text));
        desk.run(&format!("test add {tool}")).exits(0);
    }
}

const AWK: &str = "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {main}'";

#[test]
fn a_problem_or_a_user_can_add_a_language() {
    let desk = adding();
    desk.write("add.awk", "{ print $1 + $2 }").write("mine.toml", AWK);
    Ran::of(desk.command(["test", "add", "add.awk"]).env("CASEGRADE_LANGUAGES", "mine.toml"))
        .exits(0);
    desk.write("add/problem.toml", AWK).run("test add add.awk").exits(0);
}

#[test]
fn a_missing_compiler_is_named_and_gives_no_mark() {
    let desk = adding();
    desk.write("add/problem.toml", "[languages.cobol]\nextensions = ['cob']\nbuild = 'no-such-cobol {sources}'\nrun = './a.out'\ninstall = 'ask the lab'");
    desk.write("class/ana.cob", "STOP RUN.").write("class/bo.c", ADDER);
    desk.run("grade add class --out marks")
        .exits(2)
        .says("`no-such-cobol` is not installed, or not on the PATH; ask the lab");
    let ana = desk.result("marks", "ana.cob");
    assert_eq!((&ana["status"], ana["score"].is_null()), (&"incomplete".into(), true));
    assert_eq!(desk.result("marks", "bo.c")["score"], 100);
    desk.run("test add class/ana.cob").exits(2).says("no-such-cobol");
}

#[test]
fn a_mistaken_build_command_is_not_the_students_zero() {
    for build in
        ["command = 'gcc -std=c1999 main.c'", "command = 'gcc main.c -o one'\nrun = './other'"]
    {
        let desk = adding();
        desk.write("add/problem.toml", format!("[build]\n{build}"))
            .write("class/ana/main.c", ADDER);
        desk.run("grade add class --out marks").exits(2);
        assert_eq!(desk.result("marks", "ana")["status"], "incomplete");
    }
}

#[test]
fn file_names_stay_names_in_a_build_command() {
    for command in ["gcc {sources} -o p", "gcc {sources} -o p && true", "gcc *.c -o p"] {
        let desk = adding();
        desk.write("add/problem.toml", format!("build.command = '{command}'"))
            .write("ana/-o $(exit) it's; {main}.c", ADDER);
        desk.run("test add ana").exits(0);
    }
}

#[test]
fn a_script_beside_the_program_is_not_taken_for_it() {
    let desk = adding();
    desk.write("class/ana/sum.c", ADDER).write("class/ana/make_tests.py", "print(1, 2)");
    let result = desk.run("grade add class --out marks --format json").exits(0).result();
    assert_eq!(result["score"], 100);
    assert_eq!(result["review"][0], "taken for a c program, leaving out make_tests.py");
}

#[test]
fn a_module_that_tests_itself_is_still_run_through_the_instructors_driver() {
    if installed("python3") {
        let desk = adding();
        desk.write("add/problem.toml", "build.files = ['sums.py']");
        desk.write(
            "add/include/driver.py",
            "import sums\nif __name__ == '__main__': print(sums.add(input()))",
        );
        desk.write("sums.py", "def add(line): return sum(map(int, line.split()))\nif __name__ == '__main__': print('ok')");
        desk.run("test add sums.py").exits(0);
    }
}

#[test]
fn a_broken_driver_or_model_is_not_the_students_zero() {
    for (problem, file, cause) in [
        ("", "add/include/driver.c", "the supplied driver.c does not compile"),
        (
            "model = 'main.c'\nbuild.command = 'gcc main.c && false'",
            "add/main.c",
            "add/main.c does not build",
        ),
    ] {
        let desk = adding();
        desk.write("add/problem.toml", problem)
            .write(file, "oops")
            .write("class/ana/main.c", ADDER);
        desk.run("grade add class --out marks").exits(2).says(cause);
        assert_eq!(desk.result("marks", "ana")["status"], "incomplete");
    }
}
