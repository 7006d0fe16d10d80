//! A fault of the problem or of the machine costs no student a mark.

use crate::classroom::{assert_holds, assert_marks, assert_tells, page};
use crate::support::{ADDER, Desk, adding};

const GRADE: &str = "grade add class --out out";
const RIGHT: &str = "read a b; echo $((a + b))";

#[test]
fn a_case_that_the_reference_fails_too_is_incomplete() {
    let desk = adding();
    let program = "import coursetools\nprint(coursetools.add(input()))";
    desk.write("class/ada/main.py", program).write("class/bo/main.py", program);
    let ran = desk.run(GRADE).exits(0);
    assert_holds(ran.stdout.lines().nth(2).unwrap(), "2 of 2 hand-ins fail for one cause");
    assert_holds(&page(&desk, "report"), "2 of 2 hand-ins fail for one cause");
    assert_tells(&desk, "ada", "review", "`coursetools`");

    desk.write("add/problem.toml", "reference = 'right.py'").write("add/right.py", program);
    desk.run(GRADE).exits(2).says("needs the module `coursetools`").says("pip install --user");
    assert_marks(&desk, &[("ada", "incomplete"), ("bo", "incomplete")]);
}

#[test]
fn a_slow_reference_excuses_no_wrong_answer() {
    let desk = adding();
    desk.write("add/problem.toml", "reference = 'slow.sh'\nlimits.wall = '1s'");
    desk.write("add/slow.sh", "sleep 5").write("class/ada/main.sh", "echo 0").run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "0")]);
}

#[test]
fn an_answer_that_was_pasted_from_a_terminal_is_named() {
    let desk = Desk::with(&[
        ("add/1.in", "20\n22\n"),
        ("add/1.ans", "First: 20\nSecond: 22\n42\n"),
        ("class/ada/main.py", "print(int(input('First: ')) + int(input('Second: ')))"),
    ]);
    desk.run("verify add").says("copied from a terminal");
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "held")]);
    assert_tells(&desk, "ada", "review", "copied from a terminal");
}

#[test]
fn bless_refuses_answers_that_differ_between_two_runs() {
    for program in [
        "import random\nprint(random.random())",
        "print(set('abcdefghijk'))",
        "import time\nprint(int(time.time()))",
    ] {
        let desk = Desk::with(&[
            ("p/problem.toml", "reference = 'r.py'"),
            ("p/r.py", program),
            ("p/1.in", ""),
        ]);
        desk.run("bless p").exits(2).says("another answer each time").says("checker");
        assert!(!desk.path("p/1.ans").exists());
    }
}

#[test]
fn the_order_of_a_python_set_gives_one_mark() {
    let desk =
        Desk::with(&[("p/1.in", ""), ("p/1.ans", "?"), ("main.py", "print(set('abcdefghijk'))")]);
    let result = || desk.run("test p main.py --no-cache --format json").result();
    assert_eq!(result(), result());
}

#[test]
fn a_tolerance_that_passes_anything_is_refused_and_lone_carriage_returns_are_read() {
    let desk = Desk::with(&[("p/1.in", "1\r2\r"), ("p/1.ans", "2\r1\r"), ("main.sh", "tac")]);
    desk.run("test p main.sh").exits(0);
    desk.write("p/problem.toml", "compare.relative-tolerance = 1e6");
    desk.run("test p main.sh").exits(2).says("would let any answer pass");
}

#[cfg(target_os = "linux")]
mod machine {
    use super::*;

    /// A right program that needs what `body` takes.
    fn needing(body: &str) -> String {
        format!(
            "#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n{}",
            ADDER.replace("int a, b;", &format!("int a, b; {body}"))
        )
    }

    #[test]
    fn an_inherited_limit_is_named_and_its_result_is_not_cached() {
        for (ulimit, body) in [
            ("-s 1024", "volatile char s[3 << 20]; memset((char *)s, 1, sizeof s); s[0] = s[9];"),
            ("-v 1500000", "volatile char *m = malloc(1800L << 20); m[0] = 1;"),
            (
                "-f 2048",
                "FILE *f = fopen(\"big\", \"w\"); fseek(f, 4 << 20, 0); fputc(1, f); if (fclose(f)) return 1;",
            ),
            // The limit binds casegrade too, whose debug build takes a second on a slow machine.
            ("-t 3", "while (clock() < CLOCKS_PER_SEC * 3.3) {}"),
        ] {
            let desk = adding();
            desk.write("add/problem.toml", "[limits]\nmemory = '2GiB'\ncpu = '5s'");
            desk.write("class/ada/main.c", needing(body));
            let (prelude, name) =
                (format!("ulimit {ulimit}"), format!("`ulimit {}`", &ulimit[..2]));
            desk.run_after(&prelude, GRADE).exits(2).says(&name);
            assert_marks(&desk, &[("ada", "incomplete")]);
            desk.run_after(&prelude, "doctor").says(&name);
            desk.run(GRADE).exits(0);
            assert_marks(&desk, &[("ada", "100")]);
        }
    }

    /// The signal stands in for a kernel that has counted more CPU time than the run reports.
    #[test]
    fn a_run_that_is_killed_under_a_low_cpu_limit_is_not_marked() {
        let desk = adding();
        desk.write("add/problem.toml", "[limits]\ncpu = '60s'");
        desk.write("class/killed/main.sh", "kill -KILL $$")
            .write("class/crashing/main.sh", "kill -SEGV $$");
        desk.run_after("ulimit -t 30", GRADE).exits(2).says("`ulimit -t`");
        assert_marks(&desk, &[("killed", "incomplete"), ("crashing", "0")]);
    }

    #[test]
    fn a_limit_that_had_no_part_in_a_failure_excuses_nothing() {
        let desk = adding();
        desk.write("class/wrong/main.py", "print(0)")
            .write("class/dividing/main.py", "print(1 / 0)");
        desk.run_after("ulimit -f 20000 -d 400000", GRADE).exits(0);
        assert_marks(&desk, &[("wrong", "0"), ("dividing", "0")]);
    }

    /// Unconfined, a program can tell its first run from its second, and so stand in for a passing fault.
    fn failing_once(desk: &Desk, fault: &str) {
        let mark = desk.path("has-run");
        desk.write("class/ada/main.sh", format!("mkdir '{}' && {fault}; {RIGHT}", mark.display()));
    }

    #[test]
    fn a_run_that_was_killed_from_outside_is_made_again() {
        let desk = adding();
        failing_once(&desk, "kill -KILL $$");
        desk.run(&format!("{GRADE} --isolation none")).exits(0);
        assert_marks(&desk, &[("ada", "100")]);
    }

    #[test]
    fn where_processes_are_scarce_a_failed_run_is_made_again_alone() {
        let desk = adding();
        failing_once(&desk, "exit 1");
        desk.run_after("ulimit -u 4000", &format!("{GRADE} --isolation none")).exits(0);
        assert_marks(&desk, &[("ada", "100")]);
    }

    #[test]
    fn on_a_small_disk_a_failed_run_is_made_again_alone() {
        let desk = adding();
        let mount = "mount -t tmpfs -o size=200m tmpfs \"$TMPDIR\"";
        if desk.run_after(&format!("unshare -rm sh -c '{mount}' || exit"), "--version").status
            != Some(0)
        {
            return crate::isolation_support::skip("no small disk can be mounted here");
        }
        failing_once(&desk, "exit 0");
        let grade = format!(
            "exec unshare -rm sh -c '{mount} && exec \"$0\" {GRADE} --isolation none' \"$0\""
        );
        desk.run_after(&grade, "").exits(0);
        assert_marks(&desk, &[("ada", "100")]);
    }

    #[test]
    fn a_build_that_was_stopped_says_so_and_is_not_cached() {
        let desk = adding();
        let (quick, script) =
            (desk.path("quick"), "[ -e \"$1\" ] || timeout 9 sh -c 'while :; do :; done'");
        let build = format!(
            "[build]\ncommand = \"sh build.sh '{}'\"\nrun = 'sh main.sh'\ncpu = '1s'",
            quick.display()
        );
        desk.write("add/problem.toml", build).write("add/include/build.sh", script);
        desk.write("class/ada/main.sh", RIGHT);
        let grade = format!("{GRADE} --isolation none");
        desk.run(&grade).exits(0).says("the build went over its limit of 1 s");
        assert_tells(&desk, "ada", "review", "the build was stopped");
        desk.write("quick", "").run(&grade).exits(0);
        assert_marks(&desk, &[("ada", "100")]);
    }

    #[test]
    fn gradescope_runs_no_program_that_could_read_the_answers() {
        let desk = adding();
        let answer = desk.path("add/secret/1.ans");
        desk.write(
            "upload/main.sh",
            format!("echo \"user $(id -u).\"; cat '{}'", answer.display()),
        );
        desk.write("add/secret/1.ans", "THE ANSWER\n");
        let gradescope = "gradescope add upload --out results.json --isolation none";
        let ran = desk.run_after("chmod go+x .. ../tmp; chmod go-rwx add", gradescope);
        if ran.status == Some(0) {
            let results = desk.read("results.json");
            assert!(!results.contains("user 0.") && !results.contains("THE ANSWER"), "{results}");
            assert_holds(&results, "Permission denied");
        } else {
            ran.exits(2).says("could read the answers");
        }
    }
}
