use std::path::Path;

use super::*;
use crate::model::{Difference, Mode, Side};

const EXACT: &str = "output = { mode = 'exact' }";
const LINES: &str = "output = {}";
const TOKENS: &str = "output = { mode = 'tokens' }";

#[test]
fn lines_forgives_line_ends_and_trailing_space() {
    let utf16: Vec<_> =
        "\u{feff}a b\r\n\r\nc\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for same in [
        &b"a b\r\n\r\nc\r\n"[..],
        b"a b \t\n \nc",
        b"a b\n\nc\n\n \n",
        b"\xef\xbb\xbfa b\n\nc\n",
        &utf16,
    ] {
        assert_eq!(verdict(LINES, "a b\n\nc\n", same), "passed");
        assert_eq!(verdict(TOKENS, "a b\n\nc\n", same), "passed");
        assert_eq!(compare_text(&Comparison::default(), same, b"a b\n\nc\n"), None);
        assert_ne!(verdict(EXACT, "a b\n\nc\n", same), "passed");
    }
}

#[test]
fn each_difference_is_named() {
    for (check, answer, actual, words) in [
        (LINES, "12\n", "1 2\n", "line 1 has a space too many, at column 2"),
        (LINES, "a\n b\n", "a\nb\n", "line 2 lacks a space, at column 1"),
        (LINES, "a b\n", "a\tb\n", "line 1 has a tab where a space should be, at column 2"),
        (
            LINES,
            "é b\n",
            "é\u{a0}b\n",
            "line 1 has a no-break space where a space should be, at column 2",
        ),
        (LINES, "ab\n", "a\rb\n", "line 1 has a carriage return too many, at column 2"),
        (LINES, "ab\n", "ab\0\n", "line 1 has a NUL byte too many, at column 3"),
        (LINES, "ab\n", "a\u{200b}b\n", "line 1 has an invisible character too many, at column 2"),
        (LINES, "a\nb\n", "a b\n", r#"line 1: expected "a", yours "a b""#),
        (LINES, "a\n\nb\n", "a\nb\n", r#"line 2: expected an empty line, yours "b""#),
        (
            LINES,
            "Tie\n",
            "tie\n",
            r#"line 1: expected "Tie", yours "tie" (upper and lower case differ)"#,
        ),
        (LINES, "abc\n", "ab", r#"line 1: expected "abc", yours "ab""#),
        (LINES, "a\nb\n", "a", r#"yours stops at line 1; "b" should follow"#),
        (LINES, "a\n", "a\n\nb\n", r#"line 3: expected nothing more, yours goes on with "b""#),
        (LINES, "", "b\n", r#"line 1: expected nothing more, yours goes on with "b""#),
        (LINES, "a\n", "\n", r#"expected "a", yours is empty"#),
        (TOKENS, "1 23 4", "1\n2 34", r#"line 2: expected "23", yours "2""#),
        (EXACT, "a\n", "a", "line 1 lacks the newline at its end"),
        (EXACT, "a", "a\n", "line 1 should not end with a newline"),
        (EXACT, "a\n", "a\n\n", "line 2 is an empty line too many"),
        (EXACT, "a\n", "a \n", "line 1 has a space too many, at column 2"),
        (EXACT, "a\n", "\u{feff}a\n", "line 1 has a byte-order mark too many, at column 1"),
        (
            EXACT,
            "a\nb\n",
            "a\r\nb\r\n",
            "line 1 ends with a carriage return and a newline (CRLF), not a newline alone",
        ),
    ] {
        assert_eq!(verdict(check, answer, actual), words, "{answer:?} {actual:?}");
    }
}

#[test]
fn a_tolerance_is_for_decimals_only() {
    for mode in ["lines", "tokens"] {
        let check = format!("output = {{ mode = '{mode}', tolerance = 0.001 }}");
        let passes = |answer, actual: &str| verdict(&check, answer, actual) == "passed";
        assert!(passes("x=0.500, 1000000.0 7", "x=.5009, 1.0009e6 7.0"));
        assert!(passes("0.00", "-0.00"));
        for wrong in ["nan", "inf", "-inf", "1e999", "0.502", "0x1p-1", "0.5x", ""] {
            assert!(!passes("0.5", wrong), "{wrong}");
        }
        assert!(!passes("1000000", "1000001"));
        assert!(!passes("1000000", "1000000.5"));
        assert!(!passes("12345678901234567890", "12345678901234567891"));
    }
    assert_ne!(verdict(TOKENS, "0.5", "0.50"), "passed");
}

#[test]
fn case_counts_unless_it_is_ignored() {
    assert_ne!(verdict(TOKENS, "Été", "éTÉ"), "passed");
    assert_eq!(verdict("output = { ignore-case = true }", "Été\nx", "éTÉ \r\nX\n"), "passed");
}

fn drawn(mode: Mode, expected: &str, actual: impl AsRef<[u8]>) -> Vec<String> {
    let comparison = Comparison { mode, ..Comparison::default() };
    let mistake = compare_text(&comparison, expected.as_bytes(), actual.as_ref()).unwrap();
    let Some(Difference::Diff(lines)) = mistake.evidence else { panic!("no diff") };
    let lines = lines.iter().map(|line| {
        let spans = line.spans.iter().map(|span| match span.changed {
            true => format!("[{}]", span.text),
            false => span.text.clone(),
        });
        let sign = match line.side {
            Side::Both => ' ',
            Side::Expected => '-',
            Side::Actual => '+',
            Side::Gap => return "…".into(),
        };
        format!("{sign}{} {}", line.number, spans.collect::<String>())
    });
    lines.collect()
}

#[test]
fn the_diff_shows_the_place_and_marks_the_characters() {
    let expected: String = (1..=9000).map(|line| format!("n {line}\n")).collect();
    let actual = expected.replace("n 5000\n", "n  5x00\n").replace('\n', "\r\n");
    let around = [
        "…",
        " 4998 n 4998",
        " 4999 n 4999",
        "-5000 n 5[0]00",
        "+5000 n [·]5[x]00",
        " 5001 n 5001",
        " 5002 n 5002",
        "…",
    ];
    assert_eq!(drawn(Mode::Lines, &expected, actual), around);
    let around = ["…", " 6 n 6", " 7 n 7", "-8 [n 8]", " 8 n 9", " 9 n 10", "…"];
    assert_eq!(drawn(Mode::Lines, &expected, expected.replace("n 8\n", "")), around);
    let stopped = ["…", " 2 b", " 3 c", "-4 [d]"];
    assert_eq!(drawn(Mode::Lines, "a\nb\nc\nd\n", "a\nb\nc\n"), stopped);
    assert_eq!(drawn(Mode::Exact, "a\nb\n", "a\r\nb"), ["-1 a", "-2 b[\\n]", "+1 a[\\r]", "+2 b"]);
    assert_eq!(drawn(Mode::Lines, "ab", b"a\xff\x1b[2Jb"), ["-1 ab", "+1 a[\\xff\\x1b[2J]b"]);
    assert_eq!(drawn(Mode::Tokens, "a  b\nc", "a b\nd"), [" 1 a b", "-2 [c]", "+2 [d]"]);
}

#[test]
fn the_diff_stays_small() {
    let line = "x".repeat(200_000);
    let shown = drawn(Mode::Lines, &format!("{line}a{line}"), format!("{line}b{line}"));
    assert!(shown[1].contains("x[b]x") && shown.concat().len() < 400, "{shown:?}");
    assert!(drawn(Mode::Lines, &"a\n".repeat(100_000), "b\n".repeat(100_000)).len() < 20);
}

fn kattis(flags: &str, answer: &[u8], actual: &[u8]) -> Result<bool, String> {
    let comparer = compiled(&[Check { name: "Output".into(), kind: CheckKind::Kattis }]).unwrap();
    let flags: Vec<_> = flags.split_whitespace().map(String::from).collect();
    let answer = Answer { stdout: Vec::from(answer).into(), ..Answer::default() };
    let expected =
        comparer.expect(&Input::default(), &answer, &flags).map_err(|bad| bad.message)?;
    Ok(comparer.judge(&expected, &run(actual), None) == [Finding::Passed])
}

#[test]
fn the_kattis_validator_follows_its_specification() {
    for (flags, answer, actual, is_accepted) in [
        ("", "Yes  no\n", "yES\x0b\x0cNO", true),
        ("", "É", "é", false),
        ("", "1.0", "1.00", false),
        ("case_sensitive", "Yes", "yes", false),
        ("space_change_sensitive", "a b\n", "A B\n", true),
        ("space_change_sensitive", "a b\n", "a b", false),
        ("space_change_sensitive float_tolerance 0", "1 2\n", "1.0 2e0\n", true),
        ("float_relative_tolerance 1e-5", "1000000", "1000001", true),
        ("float_absolute_tolerance 1e-5", "1000000", "1000001", false),
        ("float_absolute_tolerance 1 float_relative_tolerance 0", "0", "-.5", true),
        ("float_tolerance 1", "inf", "INF", true),
        ("float_tolerance 1", "16", "0x10", false),
        ("float_tolerance 1", "1", "nan", false),
        ("float_tolerance 1", "x1.0", "x1.1", false),
    ] {
        let found = kattis(flags, answer.as_bytes(), actual.as_bytes());
        assert_eq!(found, Ok(is_accepted), "{flags}: {answer:?} {actual:?}");
    }
    for (flags, words) in [
        ("case_insensitive", "has no flag \"case_insensitive\""),
        ("float_tolerance", "must be followed by a number"),
        ("float_tolerance -1", "from 0 up"),
    ] {
        assert!(kattis(flags, b"", b"").unwrap_err().contains(words), "{flags}");
    }
}

#[test]
#[ignore = "needs the folder that CASEGRADE_OUTSIDE_DATA names"]
fn outside_vectors_of_the_kattis_validator_agree() {
    let data =
        std::env::var_os("CASEGRADE_OUTSIDE_DATA").expect("CASEGRADE_OUTSIDE_DATA is not set");
    let entries = std::fs::read_dir(Path::new(&data).join("kattis-default-validator")).unwrap();
    let vectors: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|p| p.is_dir()).collect();
    assert_eq!(vectors.len(), 24);
    for vector in vectors {
        let read = |name| std::fs::read(vector.join(name)).unwrap();
        let flags = std::fs::read_to_string(vector.join("args.txt")).unwrap_or_default();
        let is_accepted = read("expected_exit_code.txt").trim_ascii() == b"42";
        assert_eq!(
            kattis(&flags, &read("judge.ans"), &read("user.out")),
            Ok(is_accepted),
            "{vector:?}"
        );
    }
}
