//! Kattis packages as they are, and custom checkers in problems of our own.

use crate::support::{Desk, adding};

const RIGHT: &str = "read a b; echo $((a + b))";
/// Right only where the first number is small.
const SMALL: &str = "read a b; [ $a -lt 10 ] && echo $((a + b)) || echo 0";

fn package(yaml: &str) -> Desk {
    let desk = Desk::with(&[("k/problem.yaml", yaml), ("right.sh", RIGHT), ("small.sh", SMALL)]);
    for (name, input, answer) in [
        ("sample/1", "1 1", "2"),
        ("secret/easy/1", "1 2", "3"),
        ("secret/hard/1", "2 2", "4"),
        ("secret/hard/2", "20 22", "42"),
    ] {
        desk.write(&format!("k/data/{name}.in"), format!("{input}\n"))
            .write(&format!("k/data/{name}.ans"), format!("{answer}\n"));
    }
    desk
}

fn score(desk: &Desk, line: &str) -> serde_json::Value {
    desk.run(&format!("test {line} --format json")).result()["score"].clone()
}

#[test]
fn a_pass_fail_package_is_all_or_nothing_and_verify_reads_its_folders() {
    let desk = package("name: Add");
    assert_eq!([score(&desk, "k right.sh"), score(&desk, "k small.sh")], [100, 0]);
    desk.write("k/submissions/accepted/a.sh", RIGHT)
        .write("k/submissions/accepted/a.cob", "STOP RUN.");
    desk.write("k/submissions/wrong_answer/a.sh", SMALL)
        .write("k/submissions/run_time_error/a.sh", "exit 1");
    desk.run("verify k").exits(0).says("skip accepted/a.cob");
    desk.write("k/submissions/time_limit_exceeded/a.sh", RIGHT)
        .run("verify k")
        .exits(1)
        .says("one of [time-limit]");
}

#[test]
fn groups_score_as_the_2025_format_says() {
    let desk = package("problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1.5}");
    assert_eq!(score(&desk, "k small.sh"), 66.67);
    desk.write("k/data/secret/easy/test_group.yaml", "max_score: 30")
        .write("k/data/secret/hard/test_group.yaml", "max_score: 70");
    assert_eq!(score(&desk, "k small.sh"), 30);
    desk.write(
        "k/data/secret/hard/test_group.yaml",
        "max_score: 70\nscore_aggregation: sum\nrequire_pass: sample",
    );
    assert_eq!(score(&desk, "k small.sh"), 65);
    desk.write("k/data/sample/1.ans", "5");
    assert_eq!(score(&desk, "k small.sh"), 30);
}

#[test]
fn groups_score_as_the_legacy_format_says() {
    let desk = package("type: scoring");
    desk.write("k/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    desk.write("k/data/secret/easy/testdata.yaml", "accept_score: 40")
        .write("k/data/secret/hard/testdata.yaml", "accept_score: 60\ngrader_flags: min");
    assert_eq!([score(&desk, "k right.sh"), score(&desk, "k small.sh")], [100, 40]);
}

#[test]
fn validator_flags_included_files_and_case_files_are_honoured() {
    let desk = package("problem_format_version: 2025-09");
    desk.write("near.sh", ". ./lib.sh; read a b; echo $((a + b)).$DECIMALS")
        .write("k/include/default/lib.sh", "DECIMALS=001");
    desk.run("test k near.sh").exits(1);
    desk.write("k/data/test_group.yaml", "output_validator_args: [float_tolerance, 0.01]")
        .run("test k near.sh")
        .exits(0);
    desk.write("k/data/sample/1.files/lib.sh", "DECIMALS=5")
        .run("test k near.sh")
        .exits(1)
        .says("3 of 4 cases passed");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (yaml, name) in [
        ("problem_format_version: 2025-09\ntype: [pass-fail, multi-pass]", "`multi-pass`"),
        ("problem_format_version: 2099-01", "`2099-01`"),
        ("constants: {n: 5}", "`constants`"),
    ] {
        package(yaml).run("test k right.sh").exits(2).says(name).says("not supported");
    }
}

#[test]
fn an_interactive_problem_is_judged_by_its_interactor() {
    let desk = package("problem_format_version: 2025-09\ntype: interactive");
    desk.write("k/output_validator/talk.sh", "cat $1; read sum; [ \"$sum\" = $(cat $2) ] && exit 42; echo \"not $sum\" > $3/teammessage.txt; exit 43");
    desk.run("test k right.sh").exits(0);
    desk.run("test k small.sh").exits(1).says("not 0");
    assert_eq!(
        desk.write("quits.sh", format!("{RIGHT}; exit 1"))
            .run("test k quits.sh --format json")
            .verdicts(),
        ["bad-exit"; 4]
    );
}

fn checked(protocol: &str, checker: &str) -> Desk {
    let desk = adding();
    desk.write(
        "add/problem.toml",
        format!("[checker]\nsource = 'check.sh'\nprotocol = '{protocol}'"),
    );
    desk.write("add/check.sh", checker).write("class/ana.sh", "echo 3");
    desk
}

#[test]
fn checkers_accept_reject_and_score_in_both_conventions() {
    for (protocol, checker, expected) in [
        ("kattis", "cmp -s - $2 && exit 42; exit 43", 50),
        ("kattis", "echo 0.25 > $3score_multiplier.txt; exit 42", 25),
        ("testlib", "cmp -s $2 $3 && exit 0; echo wrong answer >&2; exit 1", 50),
        ("testlib", "echo 'partially correct (0) nothing' >&2; exit 0", 0),
        ("testlib", "echo 'points 0.75 nearly' >&2; exit 7", 75),
    ] {
        assert_eq!(score(&checked(protocol, checker), "add class/ana.sh"), expected, "{checker}");
    }
}

#[test]
fn a_checker_that_fails_is_never_the_students_fault() {
    for (protocol, checker) in [
        ("kattis", "exit 0"),
        ("kattis", "kill -SEGV $$"),
        ("kattis", "echo 100 > $3score.txt; exit 42"),
        ("testlib", "if then"),
        ("testlib", "echo FAIL no answer >&2; exit 3"),
    ] {
        let ran = checked(protocol, checker)
            .run("grade add class --out marks --format json")
            .exits(2)
            .says("the checker");
        assert_eq!(ran.verdicts(), ["grader-error"; 2]);
        assert_eq!(
            (&ran.result()["status"], ran.result()["score"].is_null()),
            (&"incomplete".into(), true)
        );
    }
}
