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

const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 2}\n";
/// Gives the score in its first argument to a right output, and writes to the judges of a wrong one.
const VALIDATOR: &str = r#"[ "$(cat)" = "$(cat "$2")" ] || { echo FOR-JUDGES > "$3/judgemessage.txt"; exit 43; }
[ -z "$4" ] || echo "$4" > "$3/score.txt"; exit 42"#;

#[test]
fn the_stack_may_fill_the_memory_and_our_own_problems_can_set_it() {
    let deep = "#include <stdio.h>\nint down(int n) { volatile char s[64] = {0}; return n ? down(n - 1) + s[0] : 0; }\n\
        int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + down(500000)); }";
    let desk = package(CURRENT);
    assert_eq!(score(desk.write("deep.c", deep), "k deep.c"), 100);
    let desk = adding();
    assert_eq!(score(desk.write("deep.c", deep), "add deep.c"), 0);
    assert_eq!(score(desk.write("add/problem.toml", "limits.stack = '128MiB'"), "add deep.c"), 100);
}

#[test]
fn what_is_for_the_judges_does_not_reach_the_student() {
    let desk = package(CURRENT);
    desk.write("k/output_validator/v.sh", VALIDATOR).write("upload/main.sh", "echo WRONG");
    let told = || {
        desk.run("gradescope k upload --out results.json").exits(0);
        desk.read("results.json")
    };
    desk.run("test k upload").exits(1).says("FOR-JUDGES");
    assert!(told().contains("WRONG") && !told().contains("FOR-JUDGES"));
    desk.write("k/data/sample/test_group.yaml", "full_feedback: false");
    assert!(!told().contains("WRONG"));

    desk.write("k/problem.yaml", format!("{CURRENT}type: interactive"));
    desk.write("k/data/sample/test_group.yaml", "").write("k/data/sample/1.in", "HIDDEN");
    desk.write("k/output_validator/v.sh", "echo guess; read reply; exit 43");
    desk.write("upload/main.sh", "read word; echo WRONG");
    assert!(told().contains("«guess»\\n    │ WRONG") && !told().contains("HIDDEN"), "{}", told());
}

#[test]
fn scores_keep_to_the_bounds_that_the_package_gives() {
    let desk = package(&format!("{CURRENT}type: scoring"));
    desk.write("k/output_validator/v.sh", VALIDATOR);
    desk.write("k/data/secret/test_group.yaml", "output_validator_args: ['100']");
    desk.run("test k small.sh").exits(2).says("the most for this case");

    let desk = package("type: scoring\nvalidation: custom score\nvalidator_flags: '20'");
    desk.write("k/.timelimit", "2").write("k/output_validators/v/v.sh", VALIDATOR);
    desk.write(
        "k/data/testdata.yaml",
        "range: 0 60\non_reject: continue\ngrader_flags: ignore_sample",
    );
    desk.run("test k right.sh").exits(0).says("score 60 / 60");
    assert_eq!(score(&desk, "k small.sh"), 40);
}

#[test]
fn a_group_that_is_always_accepted_does_not_end_the_judging() {
    let desk = package("type: scoring");
    desk.write("k/.timelimit", "2").write("k/data/testdata.yaml", "grader_flags: ignore_sample");
    desk.write(
        "k/data/secret/easy/testdata.yaml",
        "accept_score: 30\ngrader_flags: min always_accept",
    );
    desk.write("k/data/secret/hard/testdata.yaml", "accept_score: 70\ngrader_flags: min");
    assert_eq!(score(desk.write("even.sh", "read a b; echo $((a + b + a % 2))"), "k even.sh"), 70);
}

#[test]
fn languages_and_flags_are_read_as_problemtools_reads_them() {
    let desk = package(CURRENT);
    let newer = "#include <iostream>\n#include <set>\n\
        int main() { int a, b; std::cin >> a >> b; if (std::set{a}.contains(a)) std::cout << a + b; }";
    desk.write("sum.C", newer).write("sum.py3", "print(sum(map(int, input().split())))");
    assert_eq!([score(&desk, "k sum.C"), score(&desk, "k sum.py3")], [100, 100]);
    desk.write("k/problem.yaml", format!("{CURRENT}languages: [cpp]"));
    desk.run("test k sum.py3").exits(1).says("allows only cpp");

    let desk = package("validator_flags: float_tolerance 1e-9");
    desk.write("k/.timelimit", "2")
        .write("k/data/testdata.yaml", "output_validator_flags: float_tolerance 0.1");
    assert_eq!(score(desk.write("near.sh", "read a b; echo $((a + b)).01"), "k near.sh"), 100);
}
