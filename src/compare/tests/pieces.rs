use super::*;

#[test]
fn contains_and_lacks_apply_where_the_answer_passes_them() {
    let contains = "contains = { text = 'leap year', ignore-case = true }";
    assert_eq!(verdict(contains, "a leap year", "\x1b[1mLeap\x1b[0m\r\n  Year!"), "passed");
    assert_eq!(verdict(contains, "a leap year", "leap"), "your output lacks \"leap year\"");
    assert_eq!(verdict(contains, "common", "common"), "does not apply");
    assert_eq!(
        verdict("contains = { text = 'a.', always = true }", "", "ab"),
        "your output lacks \"a.\""
    );
    let lacks = "lacks = { text = 'not' }";
    assert_eq!(verdict(lacks, "prime", "not prime"), "your output must not contain \"not\"");
    assert_eq!(verdict(lacks, "prime", "Prime"), "passed");
    assert_eq!(verdict(lacks, "not prime", "prime"), "does not apply");
}

#[test]
fn standard_error_is_searched_only_when_asked() {
    let complaining = Execution { stderr: "usage".into(), ..run("") };
    for (stream, passes) in [("stdout", false), ("stderr", true), ("both", true)] {
        let comparer =
            comparer(&format!("contains = {{ text = 'usage', stream = '{stream}' }}")).unwrap();
        let findings = comparer.judge(&expect(&comparer, "", "usage"), &complaining, None);
        assert_eq!(findings == [Finding::Passed], passes, "{stream}");
    }
}

#[test]
fn a_regex_takes_its_expected_groups_from_the_answer() {
    let check = r"regex = { pattern = '(\w+) wins$' }";
    assert_eq!(verdict(check, "Ana wins\n", "Hooray, Ana wins\r\n"), "passed");
    assert_eq!(verdict(check, "Ana wins\n", "Bo wins\n"), "expected \"Ana\", yours \"Bo\"");
    assert_eq!(verdict(check, "Ana wins\n", "Ana wins\nBo wins\n"), "\"Bo\" is one match too many");
    assert_eq!(
        verdict(check, "Ana wins\n", "Tie\n"),
        r#"your output lacks a match for "(\w+) wins$""#
    );
    assert_eq!(verdict(check, "Tie\n", "Tie\n"), "does not apply");
}

#[test]
fn lines_in_any_order_are_counted() {
    let check = "any-order = {}";
    assert_eq!(verdict(check, "a\nb\na\n", "b \r\na\na\n\n"), "passed");
    assert_eq!(verdict(check, "a\nb\na\n", "b\nb\na\n"), "missing \"a\"; not expected \"b\"");
    assert_eq!(verdict(check, "a\nb\nc\n", "c"), "missing \"a\" and 1 more line");
    assert_eq!(verdict("any-order = { ignore-case = true }", "a\nB\n", "b\nA\n"), "passed");
}

#[test]
fn a_written_file_is_compared_like_output() {
    let comparer = comparer("file = { name = 'out.txt', compare = { mode = 'tokens' } }").unwrap();
    let files = |text: &str| [("out.txt".to_owned(), text.into())].into();
    let answer = Answer { files: files("1 2"), ..Answer::default() };
    let expected = comparer.expect(&Input::default(), &answer, &[]).unwrap();
    let said_of =
        |files| said(&comparer.judge(&expected, &Execution { files, ..run("") }, None)[0]);
    assert_eq!(said_of(files("1\n2\n")), "passed");
    assert_eq!(said_of(files("1 3")), "line 1: expected \"2\", yours \"3\"");
    assert_eq!(said_of([].into()), "out.txt was not written");
}

#[test]
fn an_exit_status_is_compared() {
    assert_eq!(verdict("exit = { status = 0 }", "", ""), "passed");
    assert_eq!(verdict("exit = { status = 2 }", "", ""), "expected status 2, yours 0");
}

#[test]
fn a_check_that_cannot_work_is_refused() {
    for (check, words) in [
        ("regex = { pattern = '(' }", "not a regular expression"),
        ("contains = { text = ' ' }", "nothing to look for"),
        ("output = { tolerance = -1 }", "from 0 up"),
        ("output = { tolerance = nan }", "from 0 up"),
        ("output = { mode = 'exact', ignore-case = true }", "allows no tolerance"),
        ("grid = { rows = 0, columns = 3, cells = 'x' }", "1 to 1000 rows"),
        ("grid = { rows = 3, columns = 3, cells = '' }", "must list"),
        ("grid = { rows = 3, columns = 3, cells = 'xo', marks = 'X' }", "`X` is not among"),
        ("grid = { rows = 3, columns = 3, cells = 'xo', drawn-as = { x = 'o' } }", "two different"),
        ("number = { labels = [] }", "must name"),
        ("number = { labels = ['#'] }", "made of words"),
        (
            "number = { labels = ['sum'] }\n[[check]]\nnumber = { labels = ['Sums'] }",
            "another meaning",
        ),
    ] {
        let message = comparer(check).unwrap_err().message;
        assert!(message.contains(words), "{check}: {message}");
    }
}
