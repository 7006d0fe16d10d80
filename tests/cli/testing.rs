//! `casegrade test`: the programs it takes, the verdicts it gives, and what it shows.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use crate::support::{ADDER, Desk, Ran, adding, installed, repository, zip};

/// The verdicts of a shell script on the two cases of `adding`.
fn verdicts_of(script: &str) -> Vec<String> {
    adding().write("main.sh", script).run("test add main.sh --format json").verdicts()
}

#[test]
fn every_bundled_reference_passes_its_own_cases() {
    let results =
        Desk::new().run(&format!("test {} --format json", repository("cases"))).exits(0).json();
    let scores: Vec<_> = results["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| (result["problem"].clone(), result["score"].clone()))
        .collect();
    let lab = [("lab/piggy", 30), ("lab/speed", 30), ("lab/words", 40)];
    let all = [&[("bill", 100), ("go", 100)], &lab[..], &[("n-in-a-row", 100)]].concat();
    assert_eq!(scores, Vec::from_iter(all.into_iter().map(|it| (it.0.into(), it.1.into()))));
}

#[test]
fn a_program_may_be_a_source_a_folder_a_zip_an_executable_or_a_command() {
    let desk = adding();
    desk.write("add.c", ADDER)
        .write("work/add.c", ADDER)
        .write("work.zip", zip(&[("work/add.c", ADDER)]));
    desk.write("lib.sh", "read a b").write("main.sh", ". ./lib.sh; echo $((a + b))");
    Ran::of(
        std::process::Command::new("gcc").args(["add.c", "-o", "adder"]).current_dir(desk.path("")),
    )
    .exits(0);
    for program in [
        "add.c",
        "work",
        "work.zip",
        "adder",
        "-- ./adder",
        "-- sh main.sh",
        "-- sh -c 'sh main.sh'",
    ] {
        desk.run(&format!("test add {program}")).exits(0).says("2 of 2 cases passed");
    }
}

#[test]
fn a_command_finds_the_modules_beside_its_script() {
    if installed("python3") {
        let desk = adding();
        desk.write("src/main.py", "from sums import add\nprint(add(input()))");
        desk.write("src/sums.py", "def add(line): return sum(map(int, line.split()))");
        desk.run("test add -- python3 src/main.py").exits(0);
        desk.run("test add -- 'python3 src/main.py'").exits(0);
        desk.run("test add src/main.py").exits(0);
        desk.run(&format!("test add -- python3 {}", desk.path("src/main.py").display())).exits(0);
    }
}

#[test]
fn a_lone_file_is_the_program_and_several_problems_need_a_choice() {
    let desk = Desk::with(&[
        ("cases/add/problem.toml", ""),
        ("cases/add/1.in", "1 2"),
        ("cases/add/1.ans", "3"),
        ("main.c", ADDER),
    ]);
    desk.run("test main.c").exits(0);
    desk.write("cases/other/problem.toml", "");
    desk.write("cases/other/1.in", "").write("cases/other/1.ans", "");
    desk.run("test main.c").exits(2).says("--problem NAME: add, other");
    desk.run("test main.c --problem add").exits(0);
    desk.run("test mian.c --problem add").exits(2).says("there is no program mian.c");
}

#[test]
fn a_failure_shows_input_diff_standard_error_and_how_to_rerun() {
    let desk = adding();
    desk.write("my try.sh", "read a b; echo \"a is $a\" >&2; echo $((a * b))");
    let ran = desk.run("test add 'my try.sh'").exits(1);
    insta::assert_snapshot!(ran.stdout);
    let rerun =
        ran.stdout.lines().find_map(|line| line.trim().strip_prefix("rerun: casegrade ")).unwrap();
    desk.run(rerun).exits(1).says("0 of 1 case passed");
    assert!(!ran.stdout.contains('\x1b'));
    desk.run("test add 'my try.sh' --color always").says("\x1b[31m");
}

#[test]
fn boards_are_shown_side_by_side_with_the_wrong_cells_in_brackets() {
    let desk = Desk::new();
    desk.copy("cases/go", "go");
    insta::assert_snapshot!(
        desk.run("test go go/submissions/group-only --case sample/1").exits(1).stdout
    );
}

#[test]
fn right_output_does_not_excuse_a_crash_or_a_bad_exit() {
    assert_eq!(verdicts_of("read a b; echo $((a + b)); exit 1"), ["bad-exit"; 2]);
    let desk = adding();
    desk.write("crash.c", ADDER.replace("return 0", "fflush(stdout); return *(volatile int *)0"));
    assert_eq!(desk.run("test add crash.c --format json").exits(1).verdicts(), ["crashed"; 2]);
    desk.run("test add crash.c").says("segmentation fault");
}

#[test]
fn a_problem_can_allow_any_exit_status() {
    let desk = adding();
    desk.write("add/problem.toml", "[[cases]]\nmatch = 'secret'\nany-exit = true")
        .write("main.sh", "read a b; echo $((a + b)); exit 1");
    assert_eq!(desk.run("test add main.sh --format json").verdicts(), ["bad-exit", "passed"]);
}

#[test]
fn standard_error_is_ignored_and_no_case_sees_another_cases_files() {
    assert_eq!(
        verdicts_of("read a b; echo debug >&2; [ -e note ] || echo $((a + b)); touch note"),
        ["passed"; 2]
    );
}

#[test]
fn large_input_and_output_neither_break_a_pipe_nor_deadlock() {
    let (input, output) = ("x\n".repeat(1_000_000), "y\n".repeat(500_000));
    let desk = Desk::with(&[("big/1.in", &input), ("big/1.ans", &output)]);
    desk.write("deaf.sh", "yes | head -n 500000").run("test big deaf.sh").exits(0);
    desk.write("late.sh", "yes | head -n 500000; cat > /dev/null").run("test big late.sh").exits(0);
}

#[test]
fn inputs_get_plain_line_ends_except_in_exact_mode() {
    let desk = Desk::with(&[
        ("p/1.in", "\u{feff}a\r\n"),
        ("p/1.files/data", "b\r\n"),
        ("p/1.ans", "4\n"),
        ("count.sh", "cat - data | wc -c"),
    ]);
    desk.run("test p count.sh").exits(0);
    desk.write("p/problem.toml", "compare.mode = 'exact'").write("p/1.ans", "9\n");
    desk.run("test p count.sh").exits(0);
}

#[test]
fn sources_build_however_they_were_saved_and_pauses_run_to_their_end() {
    let source = ADDER
        .replace("return 0", "system(\"cls\"); system(\"pause\"); getchar(); return 0")
        .replace('\n', "\r\n");
    let source = format!("#include <stdlib.h>\r\n{source}");
    let desk = adding();
    desk.write("bom.c", format!("\u{feff}{source}")).run("test add bom.c").exits(0);
    desk.write("latin.c", [b"/* Jos\xe9 */\r\n", source.as_bytes()].concat())
        .run("test add latin.c")
        .exits(0);
}

#[test]
fn the_users_locale_time_zone_and_secrets_do_not_reach_the_program() {
    let desk = Desk::with(&[
        ("p/1.in", ""),
        ("p/1.ans", "[] +0000\n"),
        ("main.sh", "echo \"[$TOKEN$LC_NUMERIC]\" $(date +%z)"),
    ]);
    let mut command = desk.command(["test", "p", "main.sh"]);
    Ran::of(command.env("TOKEN", "secret").env("LC_NUMERIC", "de_DE.UTF-8").env("TZ", "EST5"))
        .exits(0);
}

#[test]
fn a_program_that_prints_the_samples_by_heart_fails_the_secret_cases() {
    assert_eq!(verdicts_of("echo 3"), ["passed", "wrong-output"]);
}

#[test]
fn cases_run_in_natural_order_and_can_be_picked_by_name() {
    let desk = Desk::new();
    for name in ["10", "2", "1", "ring/a"] {
        desk.write(&format!("p/{name}.in"), "").write(&format!("p/{name}.out"), "");
    }
    let names = |filter: &str| {
        let result = desk.run(&format!("test p --format json {filter} -- true")).exits(0).result();
        result["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(""), ["1", "2", "10", "ring/a"]);
    assert_eq!(names("--case 1"), ["1"]);
    assert_eq!(names("--case p/ring/a.in"), ["ring/a"]);
    assert_eq!(names("--case '1*' --case rin"), ["1", "10", "ring/a"]);
    desk.run("test p --case square -- true").exits(2).says("no case matches `square`");
}

#[test]
fn a_partial_judge_problem_takes_function_bodies_or_a_whole_program() {
    let desk = Desk::new();
    desk.write("p/problem.toml", "build.files = ['function.c']")
        .write("p/1.in", "1 2")
        .write("p/1.ans", "3");
    desk.write(
        "p/include/main.c",
        ADDER.replace("int main", "int add(int, int);\nint main").replace("a + b", "add(a, b)"),
    );
    desk.write("class/ana/function.c", "int add(int a, int b) { return a + b; }")
        .write("class/ana/main.c", "int main() { return 1; }");
    desk.write("class/bo/whole.c", ADDER);
    desk.run("test p class/ana").exits(0);
    desk.run("test p class/bo/whole.c").exits(0).says("the supplied files are left out");
    desk.run("grade p class --out marks").exits(0);
    assert_eq!(desk.result("marks", "ana")["score"], 100);
    assert!(desk.result("marks", "bo")["note"].as_str().unwrap().contains("function.c is missing"));
}

#[test]
fn a_build_failure_shows_the_compilers_messages() {
    adding()
        .write("main.c", "int main() { return oops; }")
        .run("test add main.c")
        .exits(1)
        .says("oops")
        .says("build-failed");
}

#[test]
fn a_closed_or_full_standard_output_is_no_panic() {
    let desk = adding();
    let mut child = desk
        .command(["test", "add", "--", "true"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
    if let Ok(full) = std::fs::File::options().write(true).open("/dev/full") {
        Ran::of(desk.command(["test", "add", "--", "true"]).stdout(full))
            .exits(2)
            .says("cannot write to standard output");
    }
}

#[test]
fn watch_runs_again_on_save() {
    let desk = adding();
    desk.write("main.sh", "echo 3");
    let mut child = desk
        .command(["test", "add", "main.sh", "--watch"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (sender, summaries) = std::sync::mpsc::channel();
    let lines =
        BufReader::new(child.stdout.take().unwrap().take(1 << 20)).lines().map_while(Result::ok);
    std::thread::spawn(move || {
        lines.filter(|line| line.contains("cases passed")).try_for_each(|line| sender.send(line))
    });
    let next = || summaries.recv_timeout(std::time::Duration::from_secs(120)).unwrap_or_default();
    let first = next();
    desk.write("saved", "read a b; echo $((a + b))");
    std::fs::rename(desk.path("saved"), desk.path("main.sh")).unwrap();
    let second = next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(
        [first, second],
        ["1 of 2 cases passed, score 50 / 100", "2 of 2 cases passed, score 100 / 100"]
    );
}

#[test]
fn rerunning_one_case_gives_the_verdict_that_it_had_among_all() {
    let desk = Desk::new();
    desk.copy("cases/go", "go");
    let model = desk.read("go/submissions/right/main.cpp");
    let silent = model.replace("\"No tile at \" << row << ' ' << col << '\\n'", "\"\"");
    desk.write("main.cpp", silent.replace("    if (board[row][col] == '-') {\n        std::cout", "    std::cout << \"No guarantees.\\n\";\n    if (board[row][col] == '-') {\n        std::cout"));
    assert_eq!(
        desk.run("test go main.cpp --case sample --format json").verdicts(),
        ["passed", "passed", "wrong-output"]
    );
    assert_eq!(
        desk.run("test go main.cpp --case sample/3 --format json").verdicts(),
        ["wrong-output"]
    );
}

#[test]
fn an_interpreters_complaint_is_not_the_programs_error_message() {
    if installed("python3") {
        let desk = Desk::new();
        desk.copy("cases/go", "go");
        for (source, verdict) in
            [("exit('No stone there')", "passed"), ("print(", "bad-exit"), ("oops", "bad-exit")]
        {
            assert_eq!(
                desk.write("main.py", source)
                    .run("test go main.py --case sample/3 --format json")
                    .verdicts(),
                [verdict]
            );
        }
    }
}
