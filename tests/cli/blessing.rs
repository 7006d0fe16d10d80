//! `bless` writes expected outputs, and `verify` checks sample submissions against their record.

use crate::support::{Desk, adding};

fn with_reference(script: &str) -> Desk {
    let desk = adding();
    desk.write("add/problem.toml", "reference = 'solution.sh'").write("add/solution.sh", script);
    desk
}

const RIGHT: &str = "read a b; echo $((a + b))";

#[test]
fn bless_writes_what_is_missing_or_different_and_says_so() {
    let desk = with_reference(RIGHT);
    desk.write("add/secret/1.ans", "41\n").write("add/secret/2.in", "5 5\n");
    insta::assert_snapshot!(desk.run("bless add --check").exits(1).stdout);
    assert_eq!(desk.read("add/secret/1.ans"), "41\n");
    assert!(!desk.path("add/secret/2.ans").exists());

    desk.run("bless add")
        .exits(0)
        .says("changed add/secret/1.ans")
        .says("created add/secret/2.ans");
    assert_eq!([desk.read("add/secret/1.ans"), desk.read("add/secret/2.ans")], ["42\n", "10\n"]);
    desk.run("bless add --check").exits(0).says("3 cases up to date");
}

#[test]
fn other_line_ends_are_no_drift_but_other_spaces_are() {
    let desk = with_reference(RIGHT);
    desk.write("add/sample/1.ans", "\u{feff}3\r\n").run("bless add --check").exits(0);
    desk.write("add/sample/1.ans", "3 \n").run("bless add --check").exits(1);
}

#[test]
fn the_output_of_a_failed_run_is_never_stored() {
    let desk = with_reference("echo half; echo broken >&2; exit 3");
    desk.run("bless add")
        .exits(2)
        .says("nothing is stored for sample/1")
        .says("exit status 3")
        .says("broken");
    assert_eq!(desk.read("add/sample/1.ans"), "3\n");
}

#[test]
fn a_malformed_input_to_a_built_in_solver_is_not_blessed() {
    let desk = Desk::new();
    desk.copy("cases/go", "go").write("go/secret/no-board.in", "3 4\n");
    desk.run("bless go --case no-board").exits(2).says("go.txt");
    assert!(!desk.path("go/secret/no-board.ans").exists());
}

#[test]
fn bless_stores_the_files_that_a_check_reads() {
    let desk = with_reference("read a b; echo $((a + b)) > sum.txt");
    desk.write(
        "add/problem.toml",
        "reference = 'solution.sh'\n[[check]]\nname = 'Sum'\nfile = { name = 'sum.txt' }",
    );
    desk.run("bless add").exits(0);
    assert_eq!(desk.read("add/secret/1.expected/sum.txt"), "42\n");
    desk.write("stale/main.sh", "true").write("stale/sum.txt", "3\n");
    desk.run("test add stale --case sample").exits(1).says("sum.txt was not written");
}

#[test]
fn verify_fails_when_a_sample_gets_another_result_than_recorded() {
    let desk = with_reference(RIGHT);
    desk.write("add/submissions/by-heart.sh", "echo 3");
    desk.run("verify add").exits(2).says("by-heart.sh has no recorded result");
    let record = |score| {
        format!(
            "[submissions.'by-heart.sh']\nscore = {score}\nverdicts = ['passed', 'wrong-output']"
        )
    };
    desk.write("add/submissions/expected.toml", record(50)).run("verify add").exits(0);
    desk.write("add/submissions/expected.toml", record(100))
        .run("verify add")
        .exits(1)
        .says("score: expected 100, got 50");
    desk.run("verify add --format junit").exits(1).says("<failure");
}

#[test]
fn verify_fails_when_the_reference_fails_a_case() {
    let verified = with_reference("echo 3").run("verify add --format json").exits(1).json();
    assert_eq!(verified["verified"][0]["result"], "failed");
}
