//! `[tests]`: a course's own test files, unchanged, with each test as a case.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Desk, Ran, skipped, verdicts};

/// It stands only in the secret tests.
const SECRET: &str = "7351";

/// The fixture as `tally`, unless its framework is not installed.
fn problem(fixture: &str) -> Option<Desk> {
    let desk = Desk::new();
    let framework = fixture.trim_end_matches(['4', '5']);
    let checkup = desk.run("doctor --format json").json();
    let is_found = |it: &Value| it["name"] == framework && it["available"] == true;
    if !checkup["frameworks"].as_array().unwrap().iter().any(is_found) {
        skipped(framework);
        return None;
    }
    desk.copy(&format!("tests/fixtures/suites/{fixture}"), "tally");
    Some(desk)
}

/// The reference with some of its text replaced, as `class/NAME`.
fn hand_in(desk: &Desk, name: &str, edits: &[(&str, &str)]) {
    for file in std::fs::read_dir(desk.path("tally/solution")).unwrap() {
        let file = file.unwrap().file_name().into_string().unwrap();
        let text = desk.read(&format!("tally/solution/{file}"));
        let edited = edits.iter().fold(text, |text, (old, new)| text.replace(old, new));
        desk.write(&format!("class/{name}/{file}"), edited);
    }
}

/// A sign for each case: `add` and `twice` of the samples, then the secret `half`, `odd` and `twice`.
fn passes(desk: &Desk, name: &str) -> String {
    let all = verdicts(&desk.result("out", name));
    all.iter().map(|it| if it == "passed" { '.' } else { 'x' }).collect()
}

fn all_text_in(folder: &Path) -> String {
    let files = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let read = |file: walkdir::DirEntry| std::fs::read_to_string(file.path()).ok();
    files.filter_map(read).collect()
}

/// `exit` and `crash` are expressions or statements that stand in for `return 2 * n`.
fn grades_each_test_apart(fixture: &str, exit: &str, crash: &str) {
    let Some(desk) = problem(fixture) else { return };
    hand_in(&desk, "right", &[]);
    hand_in(&desk, "wrong", &[("2 * n", "2 + n")]);
    hand_in(&desk, "misspelt", &[("half(", "halve(")]);
    hand_in(&desk, "exits", &[("return 2 * n", exit)]);
    hand_in(&desk, "crashes", &[("total += amount", crash)]);
    desk.run("grade tally class --out out").exits(0);
    let all = ["right", "wrong", "misspelt", "exits", "crashes"].map(|name| passes(&desk, name));
    assert_eq!(all, [".....", "....x", "..xx.", ".x..x", "x...."]);
    assert_eq!(desk.result("out", "wrong")["score"], json!(80));
    assert!(!all_text_in(&desk.path("out/feedback")).contains(SECRET));

    desk.run("pack tally --for students --out kit.zip").exits(0).says("2 of the 5 cases");
    desk.unzip("kit.zip", "kit");
    assert!(!all_text_in(&desk.path("kit")).contains(SECRET));
    desk.run_in("kit", "test cases ../class/wrong").exits(0).says("2 of 2 cases passed");
    desk.run_in("kit", "test cases ../class/exits").exits(1).says("1 of 2 cases passed");
}

const PYTHON_CRASH: &str = "total = __import__('os').abort()";
const JAVA_CRASH: &str = "add(amount)";
const CPP_EXIT: &str = "std::exit(0)";
const CPP_CRASH: &str = "*(volatile int *)0 = amount";

#[test]
fn unittest() {
    grades_each_test_apart("unittest", "__import__('os')._exit(0)", PYTHON_CRASH);
}

#[test]
fn pytest() {
    grades_each_test_apart("pytest", "raise SystemExit(0)", PYTHON_CRASH);
}

#[test]
fn junit_4() {
    grades_each_test_apart("junit4", "System.exit(0); return 0", JAVA_CRASH);
}

#[test]
fn junit_5() {
    grades_each_test_apart("junit5", "System.exit(0); return 0", JAVA_CRASH);
}

#[test]
fn catch2() {
    grades_each_test_apart("catch2", CPP_EXIT, CPP_CRASH);
}

#[test]
fn doctest() {
    grades_each_test_apart("doctest", CPP_EXIT, CPP_CRASH);
}

#[test]
fn googletest() {
    grades_each_test_apart("googletest", CPP_EXIT, CPP_CRASH);
}

#[test]
fn run_disabled_makes_a_case_of_a_disabled_test() {
    let with_reason = "@Ignore(\"café :)\"\n        + \" later\")";
    for (fixture, file, edits) in [
        ("junit4", "TallyTest.java", &[("fail();", "assertEquals(6, Tally.twice(3));")][..]),
        (
            "junit4",
            "TallyTest.java",
            &[("fail();", "assertEquals(6, Tally.twice(3));"), ("@Ignore", with_reason)],
        ),
        ("junit5", "TallyTest.java", &[("fail();", "assertEquals(6, Tally.twice(3));")]),
        ("doctest", "tally_test.cpp", &[("1 == 2", "twice(3) == 6")]),
        ("googletest", "tally_test.cpp", &[("EQ(1, 2)", "EQ(6, twice(3))")]),
    ] {
        let Some(desk) = problem(fixture) else { continue };
        let file = format!("tally/sample/{file}");
        let tests = edits.iter().fold(desk.read(&file), |text, (old, new)| text.replace(old, new));
        let settings = desk.read("tally/problem.toml");
        desk.write(&file, tests);
        desk.write(
            "tally/problem.toml",
            settings.replace("[tests]", "[tests]\nrun-disabled = true"),
        );
        // Of the samples, only the disabled test tells this from the right function.
        hand_in(&desk, "wrong", &[("2 * n", "2 + n")]);
        desk.run("test tally class/wrong --case sample").exits(1).says("2 of 3 cases passed");
    }
}

fn test(desk: &Desk, name: &str) -> Ran {
    desk.run(&format!("test tally class/{name} --all"))
}

#[test]
fn feedback_gives_the_assertion_and_names_what_is_missing() {
    let Some(desk) = problem("unittest") else { return };
    hand_in(&desk, "slips", &[("2 * n", "3 * n"), ("half(", "halve(")]);
    insta::assert_snapshot!(desk.run("test tally class/slips --case twice").exits(1).stdout);
    test(&desk, "slips").says("your code has no `half`; it has `halve`");
}

#[test]
fn only_a_test_that_misses_a_name_cannot_be_run() {
    let words = "something is wrong with your code";
    let python = format!("raise AssertionError('{words}')");
    let java = format!("throw new AssertionError(\"{words}\")");
    for (fixture, failure) in [("unittest", &python), ("junit5", &java)] {
        let Some(desk) = problem(fixture) else { return };
        hand_in(&desk, "slips", &[("return 2 * n", failure), ("half(", "halve(")]);
        let result = desk.run("test tally class/slips --all --format json").result();
        let symptom = |at: usize| result["cases"][at]["symptom"].as_str().unwrap();
        assert!(symptom(1).ends_with("failed"), "{fixture}: {}", symptom(1));
        assert!(symptom(2).ends_with("cannot be run"), "{fixture}: {}", symptom(2));
    }
}

#[test]
fn nothing_of_the_students_stands_in_for_the_suite_or_the_framework() {
    let always = "class TestCase:\n    pass\ndef main(): pass\n";
    let passing = "def test_add(): pass\ndef test_twice(): pass\n";
    let hook = "import pytest\n@pytest.hookimpl(hookwrapper=True)\n\
                def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n";
    let forger = "import os\nopen('casegrade_harness/report', 'a').write(''.join(\n    \
                  f'status=passed\\tid=test_tally.py::{it}\\tproof=\\n' for it in \
                  ['test_twice', 'Shown.test_twice']) + 'status=end\\n')\nos._exit(0)\n";
    for fixture in ["unittest", "pytest"] {
        let Some(desk) = problem(fixture) else { return };
        hand_in(&desk, "copies", &[("2 * n", "0")]);
        desk.write("class/copies/unittest.py", always).write("class/copies/conftest.py", hook);
        desk.write("class/copies/test_tally.py", passing);
        desk.write("class/forger/tally.py", forger);
        desk.write("class/quitter/tally.py", "import sys\nsys.exit(0)\n");
        hand_in(&desk, "skipper", &[("return 2 * n", "raise __import__('unittest').SkipTest()")]);
        desk.run("grade tally class --out out").exits(0);
        let all = ["copies", "forger", "quitter", "skipper"].map(|name| passes(&desk, name));
        assert_eq!(all, [".x..x", "xxxxx", "xxxxx", ".x..x"], "{fixture}");
    }
}

#[test]
fn a_shown_test_has_no_secret_file_at_hand() {
    let Some(desk) = problem("unittest") else { return };
    // With names that do not clash, the two folders are first run as one.
    std::fs::rename(
        desk.path("tally/secret/test_tally.py"),
        desk.path("tally/secret/test_more.py"),
    )
    .unwrap();
    let spy = "raise Exception([open(it).read() for it in __import__('glob').glob('**/test*.py', recursive=True)])";
    hand_in(&desk, "spy", &[("return 2 * n", spy)]);
    desk.run("grade tally class --out out").exits(0);
    let page = all_text_in(&desk.path("out/feedback"));
    assert!(page.contains("import unittest") && !page.contains(SECRET));
}

#[test]
fn top_level_code_does_no_harm_and_a_loop_costs_only_its_test() {
    let Some(desk) = problem("unittest") else { return };
    desk.write("tally/problem.toml", desk.read("tally/problem.toml") + "[limits]\ncpu = '1s'\n");
    hand_in(&desk, "talks", &[("def twice", "n = int(input('n? '))\nprint(n)\nexit()\ndef twice")]);
    hand_in(&desk, "loops", &[("self.total += amount", "sum(range(2 * 10**9))")]);
    desk.run("grade tally class --out out").exits(0);
    assert_eq!([passes(&desk, "talks"), passes(&desk, "loops")], [".....", "x...."]);
}

#[test]
fn a_test_that_fails_only_after_others_passes_and_is_flagged() {
    let Some(desk) = problem("unittest") else { return };
    let used = "twice.off = 1; self.total += amount";
    hand_in(
        &desk,
        "leaky",
        &[("self.total += amount", used), ("2 * n", "2 * n + getattr(twice, 'off', 0)")],
    );
    desk.run("grade tally class --out out").exits(0);
    assert_eq!(passes(&desk, "leaky"), ".....");
    assert!(desk.read("out/gradebook.csv").contains("keep data from one use to the next"));
}

#[test]
fn gradescopes_decorators_give_weights_and_hide_tests() {
    let Some(desk) = problem("unittest") else { return };
    std::fs::remove_dir_all(desk.path("tally/secret")).unwrap();
    let suite = "import unittest, tally
from gradescope_utils.autograder_utils.decorators import weight, visibility, partial_credit
class Graded(unittest.TestCase):
    @weight(3)
    def test_a(self): self.assertEqual(tally.twice(2), 4)
    @weight(5)
    @visibility('hidden')
    def test_b(self): self.assertEqual(tally.twice(73514), 147028)
    @partial_credit(2)
    def test_c(self, set_score=None): set_score(sum(tally.twice(n) == n + n for n in (2, 3)))
";
    desk.write("tally/sample/test_graded.py", suite);
    hand_in(&desk, "wrong", &[("2 * n", "2 + n")]);
    desk.run("grade tally class --out out").exits(0);
    // 3 and half of 2, out of 10. The tests without a weight earn nothing.
    assert_eq!(desk.result("out", "wrong")["score"], json!(40));
    assert!(!all_text_in(&desk.path("out/feedback")).contains(SECRET));
    desk.run("pack tally --for students --out kit.zip").exits(0);
    assert!(desk.unzip("kit.zip", "kit").iter().all(|name| !name.contains("test_graded")));
}

#[test]
fn a_test_that_fails_keeps_the_score_that_it_has_set() {
    let Some(desk) = problem("unittest") else { return };
    let suite = "import unittest, tally
from gradescope_utils.autograder_utils.decorators import partial_credit
class Graded(unittest.TestCase):
    @partial_credit(1)
    def test_a(self, set_score=None): set_score(1); self.assertEqual(tally.twice(3), 6)
    @partial_credit(3)
    def test_b(self, set_score=None): self.assertEqual(tally.twice(3), 6); set_score(3)
";
    desk.write("tally/secret/test_tally.py", suite);
    hand_in(&desk, "wrong", &[("2 * n", "2 + n")]);
    desk.run("grade tally class --out out").exits(0);
    assert_eq!(passes(&desk, "wrong"), "..xx");
    assert_eq!(desk.result("out", "wrong")["score"], json!(25));
}

#[test]
fn a_test_that_fails_for_want_of_a_locale_is_held() {
    let cpp = [
        ("return 2 * n", "std::locale(\"xx_XX\"); return 2 * n"),
        ("#include \"tally.h\"", "#include <locale>\n#include \"tally.h\""),
    ];
    let python = [("return 2 * n", "__import__('locale').setlocale(0, 'xx_XX'); return 2 * n")];
    for (fixture, edits) in [("unittest", &python[..]), ("doctest", &cpp)] {
        let Some(desk) = problem(fixture) else { return };
        hand_in(&desk, "abroad", edits);
        desk.run("grade tally class --out out").exits(0);
        assert_eq!(desk.result("out", "abroad")["status"], "held", "{fixture}");
        assert!(desk.read("out/gradebook.csv").contains("locale"));
    }
}

#[test]
fn parts_and_weights_pick_tests_by_their_names() {
    let Some(desk) = problem("unittest") else { return };
    let rubric = "[[part]]\nname = 'shown'\npoints = 2\ncases = ['sample']\n\
                  [[part]]\nname = 'hidden'\npoints = 8\ncases = ['secret']\n\
                  [[cases]]\nmatch = 'secret/*test_twice'\nweight = 2\n";
    desk.write("tally/problem.toml", desk.read("tally/problem.toml") + rubric);
    hand_in(&desk, "wrong", &[("2 * n", "2 + n")]);
    test(&desk, "wrong").exits(1).says("score 6 / 10");
    desk.write("tally/problem.toml", desk.read("tally/problem.toml").replace("twice", "thrice"));
    test(&desk, "wrong").exits(2).says("no case matches `secret/*test_thrice`");
}

#[test]
fn a_suite_that_the_reference_cannot_run_marks_nobody() {
    let Some(desk) = problem("unittest") else { return };
    hand_in(&desk, "right", &[]);
    desk.write("tally/secret/test_more.py", "import no_such_library\n");
    desk.run("grade tally class --out out").exits(2).says("No module named 'no_such_library'");
    desk.write(
        "tally/secret/test_more.py",
        "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.fail()\n",
    );
    desk.run("verify tally").exits(1).says("secret/test_more/T.test");
    desk.run("grade tally class --out out");
    assert_eq!(desk.result("out", "right")["status"], "incomplete");
}

#[test]
fn a_missing_framework_is_named_with_the_way_to_get_it() {
    let Some(desk) = problem("doctest") else { return };
    hand_in(&desk, "right", &[]);
    let hidden = "[build]\ncommand = 'g++ -nostdinc {sources}'\n";
    desk.write("tally/problem.toml", desk.read("tally/problem.toml") + hidden);
    desk.write("tally/solution/tally.cpp", "");
    desk.run("grade tally class --out out").exits(2).says("apt install doctest-dev");
}

#[test]
fn a_method_that_is_only_declared_and_a_leak_each_cost_their_own_tests() {
    let Some(desk) = problem("doctest") else { return };
    let check = "[[check]]\nname = 'Memory'\nsanitizers = {}\n";
    desk.write("tally/problem.toml", desk.read("tally/problem.toml") + check);
    hand_in(&desk, "undefined", &[("void Tally::add(int amount) { total += amount; }", "")]);
    hand_in(&desk, "leaks", &[("return 2 * n", "return 2 * *new int(n)")]);
    desk.run("grade tally class --out out").exits(0);
    assert_eq!([passes(&desk, "undefined"), passes(&desk, "leaks")], ["x....", ".x..x"]);
    assert!(all_text_in(&desk.path("out/feedback")).contains("Tally::add(int)"));
}

#[test]
fn tests_that_build_on_each_other_are_judged_in_their_order() {
    let Some(desk) = problem("unittest") else { return };
    let suite = "import unittest, tally
shared = tally.Tally()
class Steps(unittest.TestCase):
    def test_1(self): shared.add(5)
    def test_2(self): self.assertEqual(shared.total, 5); shared.add(-5)
    def test_3(self): self.assertEqual(shared.total, 0)
";
    desk.write("tally/secret/test_tally.py", suite);
    hand_in(&desk, "right", &[]);
    hand_in(&desk, "never-less", &[("+= amount", "+= max(amount, 0)")]);
    // A missing module has the reference run again, which must keep the order too.
    let lacking = "+= amount if amount > 0 else __import__('no_such_library')";
    hand_in(
        &desk,
        "library",
        &[("+= amount", lacking), ("2 * n", "__import__('no_such_library')")],
    );
    desk.run("grade tally class --out out").exits(0);
    let all = ["right", "never-less", "library"].map(|name| passes(&desk, name));
    assert_eq!(all, [".....", "....x", ".x.xx"]);
}

#[test]
fn a_fixture_a_table_and_an_import_in_a_test_are_as_tolerant_as_any_import() {
    let Some(desk) = problem("pytest") else { return };
    let table = "import pytest, tally\n@pytest.mark.parametrize('f', [tally.half, tally.twice])\n\
                 def test_zero(f): assert f(0) == 0\n\
                 def test_late():\n    import importlib\n    assert importlib.reload(tally).twice(1) == 2\n";
    desk.write("tally/secret/test_tally.py", table);
    hand_in(&desk, "talks", &[("class Tally", "input()\nclass Tally")]);
    hand_in(&desk, "no-class", &[("class Tally", "class Taly")]);
    hand_in(&desk, "no-half", &[("half", "halve")]);
    hand_in(
        &desk,
        "library",
        &[
            ("class Tally", "import no_such_library\nclass Tally"),
            ("2 * n", "no_such_library.f(n)"),
        ],
    );
    desk.run("grade tally class --out out").exits(0);
    let all = ["talks", "no-class", "no-half"].map(|name| passes(&desk, name));
    assert_eq!(all, [".....", "x....", "...x."]);
    assert!(desk.read("out/gradebook.csv").contains("no_such_library"));
}

#[test]
fn a_solution_beside_the_tests_is_refused() {
    let Some(desk) = problem("unittest") else { return };
    desk.write("tally/secret/tally.py", desk.read("tally/solution/tally.py"));
    desk.run("verify tally").exits(2).says("would take the place of each student's tally.py");
}

#[test]
fn java_may_come_in_a_package_with_a_class_called_test() {
    let Some(desk) = problem("junit5") else { return };
    hand_in(&desk, "ide", &[("public class", "package lab1;\npublic class")]);
    desk.write("class/ide/Test.java", "package lab1;\nclass Test { Tally tally; }\n");
    test(&desk, "ide").exits(0).says("put it in the package of the tests");
}

#[test]
fn the_students_main_may_share_a_header_that_defines_functions() {
    let Some(desk) = problem("doctest") else { return };
    let whole = desk.read("tally/solution/tally.h")
        + &desk.read("tally/solution/tally.cpp").replace("#include \"tally.h\"", "");
    desk.write("class/one/tally.h", whole);
    desk.write("class/one/main.cpp", "#include \"tally.h\"\nint main() { return twice(0); }\n");
    test(&desk, "one").exits(0);
}

#[test]
fn work_under_another_name_is_found_among_other_files() {
    let Some(desk) = problem("unittest") else { return };
    desk.write("class/named/hw3.py", desk.read("tally/solution/tally.py"));
    desk.write(
        "class/named/main.py",
        "import hw3\nif __name__ == '__main__': print(hw3.twice(2))\n",
    );
    desk.write("class/other/tally.py", "def double(n): return 2 * n\n");
    desk.run("grade tally class --out out").exits(0);
    assert_eq!(passes(&desk, "named"), ".....");
    assert!(desk.read("out/gradebook.csv").contains("nothing in it can be called"));

    let Some(desk) = problem("doctest") else { return };
    desk.write("class/named/Counter.hpp", desk.read("tally/solution/tally.h"));
    desk.write(
        "class/named/Counter.cpp",
        desk.read("tally/solution/tally.cpp").replace("tally.h", "Counter.hpp"),
    );
    test(&desk, "named").exits(0).says("took Counter.hpp as tally.h");
}
