//! What passes and what fails when whole outputs are compared, and what the student is told.
#![cfg(unix)]

use crate::support::{Desk, Ran};

/// Tests a program that prints `output` against one case.
fn test(compare: &str, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Ran {
    let desk = Desk::with(&[
        ("p/problem.toml", &format!("format = 1\n[compare]\n{compare}\n")),
        ("p/sample/1.in", ""),
    ]);
    desk.write("p/sample/1.ans", answer).write("p/sample/1.files/output", output);
    desk.run("test p -- cat output")
}

#[test]
fn an_empty_answer_wants_empty_output() {
    test("", "", "").exits(0);
    test("", "", "0\n").exits(1).says("expected nothing more");
}

#[test]
fn more_or_less_than_the_answer_fails() {
    test("", "a\nb\n", "a\nb\nc\n").exits(1).says("goes on with \"c\"");
    test("", "a\nb\n", "a\n").exits(1).says("stops at line 1");
}

#[test]
fn lines_must_keep_their_shape() {
    for (answer, output) in [("12\n", "1 2\n"), ("a\nb\n", "a b\n"), ("a\n\nb\n", "a\nb\n")] {
        test("", answer, output).exits(1);
    }
    test("mode = 'tokens'", "a\n\nb\n", "a b").exits(0);
}

#[test]
fn a_tolerance_lets_no_wrong_number_through() {
    let loose = "mode = 'tokens'\nrelative-tolerance = 1e-4";
    test(loose, "2.5 1000000\n", "2.5001 1000000\n").exits(0);
    for output in ["nan 1000000", "inf 1000000", "2.5 1000001"] {
        test(loose, "2.5 1000000\n", output).exits(1);
    }
}

#[test]
fn files_pass_however_they_were_saved_except_in_exact_mode() {
    let utf16: Vec<_> = "\u{feff}é\r\nb\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in ["é\r\nb\r\n".as_bytes(), "\u{feff}é\nb\n".as_bytes(), "é  \nb".as_bytes(), &utf16]
    {
        test("", saved, "é\nb\n").exits(0);
        test("", "é\nb\n", saved).exits(0);
        test("mode = 'exact'", saved, "é\nb\n").exits(1);
    }
}

#[test]
fn invisible_differences_are_shown_and_named() {
    test("", "a b\n", "a\tb\n").exits(1).says("has a tab where a space should be").says("\\t");
    test("", "a b\n", "a  b\n").exits(1).says("has a space too many").says("·");
    test("", "a b\n", "a\u{a0}b\n").exits(1).says("a no-break space").says("\\u{a0}");
    test("mode = 'exact'", "a\n", "a\r\n").exits(1).says("carriage return").says("\\r");
}

#[test]
fn the_diff_goes_to_the_first_difference() {
    let answer: String = (1..=6000).map(|line| format!("entry {line}.\n")).collect();
    let ran = test("", &answer, answer.replace("entry 5000.", "entry 5000!")).exits(1);
    ran.says("line 5000").says("entry 4999.").says("entry 5001.");
}

#[test]
fn strange_and_huge_output_is_shown_escaped_and_cut() {
    let ran = test("", "ok\n", b"o\xff\0\x1b[2Jk\n").exits(1).says("\\xff\\x00\\x1b[2J");
    assert!(!ran.stdout.contains(['\0', '\x1b']));
    for (answer, output) in
        [("x\n".into(), "x".repeat(8_000_000)), ("a\n".repeat(1_000_000), "b\n".repeat(1_000_000))]
    {
        assert!(test("", answer, output).exits(1).stdout.len() < 5000);
    }
}

#[test]
fn a_check_that_cannot_work_is_the_authors_mistake() {
    let problem = "format = 1\n[[check]]\nname = 'Winner'\nregex = { pattern = '(' }\n";
    let desk =
        Desk::with(&[("p/problem.toml", problem), ("p/sample/1.in", ""), ("p/sample/1.ans", "a")]);
    desk.run("test p -- true").exits(2).says("Winner").says("not a regular expression");
}
