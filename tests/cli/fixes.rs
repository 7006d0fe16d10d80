//! A failing program is shown the line, and an edit after which every case passes is the proof.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::classroom::{assert_holds, assert_marks, page};
use crate::review_support::{Server, assert_has};
use crate::support::{Desk, installed, repository};

const THOROUGH: &str = "[feedback]\ndiagnosis = 'thorough'\n";
const GRADE: &str = "grade p class --out out";

/// The sum of the numbers from 1 to the one that is read.
fn summing() -> Desk {
    let desk = Desk::with(&[("p/problem.toml", THOROUGH)]);
    for (name, last, sum) in [("sample/1", 3, 6), ("sample/2", 10, 55), ("secret/1", 100, 5050)] {
        desk.write(&format!("p/{name}.in"), format!("{last}\n"));
        desk.write(&format!("p/{name}.ans"), format!("Sum: {sum}\n"));
    }
    desk
}

const IN_C: &str = r#"#include <stdio.h>
int main(void) {
    int n, sum = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++)
        sum += i;
    printf("Sum: %d\n", sum);
    return 0;
}
"#;
const IN_CPP: &str = r#"#include <iostream>
int main() {
    int n, sum = 0;
    std::cin >> n;
    while (n > 0) {
        sum += n;
        n--;
    }
    std::cout << "Sum: " << sum << std::endl;
}
"#;
const IN_PYTHON: &str = r#"def total(n):
    sum = 0
    for i in range(1, n + 1):
        sum += i
    return sum

print("Sum:", total(int(input())))
"#;

fn with_edits(source: &str, fix: &Value) -> String {
    let mut lines = Vec::from_iter(source.lines().map(str::to_owned));
    for edit in fix["edits"].as_array().expect("there is a fix") {
        let line = &mut lines[edit["line"].as_u64().unwrap() as usize - 1];
        *line = line.replacen(edit["from"].as_str().unwrap(), edit["to"].as_str().unwrap(), 1);
    }
    lines.join("\n")
}

/// Each slip is what the right source has, what the student wrote, and the line that is named.
fn assert_fixed(file: &str, right: &str, slips: &[(&str, &str, u64)]) {
    let desk = summing();
    let wrong = |(good, bad, _): &(&str, &str, u64)| right.replacen(good, bad, 1);
    for (number, slip) in slips.iter().enumerate() {
        desk.write(&format!("class/{number}/{file}"), wrong(slip));
    }
    desk.run(GRADE).exits(0);
    for (number, slip) in slips.iter().enumerate() {
        let result = desk.result("out", &number.to_string());
        assert_eq!(result["score"], 0, "{slip:?}");
        assert_eq!(result["diagnoses"][0]["place"]["line"], slip.2, "{slip:?}: {result:#}");
        desk.write(&format!("fixed/{number}/{file}"), with_edits(&wrong(slip), &result["fix"]));
    }
    desk.write("p/secret/2.in", "41\n").write("p/secret/2.ans", "Sum: 861\n");
    desk.run("grade p fixed --out again").exits(0);
    for (number, slip) in slips.iter().enumerate() {
        assert_eq!(desk.result("again", &number.to_string())["score"], 100, "{slip:?}");
    }
}

#[test]
fn the_usual_slips_in_c_are_fixed_on_their_line() {
    let slips = [
        ("i <= n", "i < n", 5),
        ("sum = 0", "sum = 1", 3),
        ("sum += i", "sum = i", 6),
        ("sum += i", "sum += n", 6),
        ("Sum: %d", "The sum is %d.", 7),
        ("scanf", "printf(\"Last: \"); scanf", 4),
        ("&n", "n", 4),
        ("sum += i;", "sum += i", 6),
        ("return 0", "return sum", 8),
    ];
    assert_fixed("main.c", IN_C, &slips);
}

#[test]
fn the_usual_slips_in_cpp_are_fixed_on_their_line() {
    let slips = [("n > 0", "n > 1", 5), ("\"Sum: \"", "\"sum = \"", 9), ("n--;", "", 6)];
    assert_fixed("main.cpp", IN_CPP, &slips);
}

#[test]
fn the_usual_slips_in_python_are_fixed_on_their_line() {
    let slips = [
        ("n + 1", "n", 3),
        ("    return sum", "        return sum", 5),
        ("return sum", "print(sum)", 5),
        ("sum += i", "sum += j", 4),
        ("input()", "input('Last: ')", 7),
        ("int(input())", "input()", 7),
        ("(n):", "(n)", 1),
        ("sum += i", "sum =+ i", 4),
        ("\"Sum:\", total(int(input()))", "\"Sum: {total(int(input()))}\"", 7),
        (
            "    sum = 0\n    for i in range(1, n + 1):\n",
            "    for i in range(1, n + 1):\n        sum = 0\n",
            2,
        ),
    ];
    assert_fixed("main.py", IN_PYTHON, &slips);
}

#[test]
fn three_slips_are_fixed_together_and_four_are_not() {
    let (desk, mut source) = (summing(), IN_C.to_owned());
    for (good, bad) in
        [("i <= n", "i < n"), ("Sum: ", "Total "), ("scanf", "puts(\"Last?\"); scanf")]
    {
        source = source.replace(good, bad);
    }
    desk.write("class/three/main.c", &source)
        .write("class/four/main.c", source.replace("return 0", "return 1"));
    desk.run(GRADE).exits(0);
    assert_eq!(
        with_edits(&source, &desk.result("out", "three")["fix"])
            .replace("  scanf", " scanf")
            .split_whitespace()
            .collect::<Vec<_>>(),
        IN_C.split_whitespace().collect::<Vec<_>>()
    );
    assert!(desk.result("out", "four")["fix"].is_null());
}

#[test]
fn test_gives_its_results_and_then_the_line_but_not_the_edit() {
    let desk = summing();
    desk.write("main.c", IN_C.replace("i <= n", "i < n"));
    insta::assert_snapshot!(desk.run("test p main.c").exits(1).stdout);
    desk.write("p/problem.toml", format!("{THOROUGH}show-fix = true"));
    desk.run("test p main.c").exits(1).says("+ for (int i = 1; i <= n; i++)");
    // An edit that passes one case proves nothing.
    assert!(!desk.run("test p main.c --case sample/1").stdout.contains("Where to look"));
}

#[test]
fn a_student_gets_the_hint_and_the_instructor_the_edit_and_no_mark_changes() {
    let desk = summing();
    desk.write("class/ada/main.c", IN_C.replace("i <= n", "i < n"));
    desk.write("class/bo/main.c", IN_C.replace("i <= n", "i != n"));
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "0"), ("bo", "0")]);
    let (from, to) = ("for (int i = 1; i < n; i++)", "for (int i = 1; i <= n; i++)");
    let edit = json!({ "file": "main.c", "line": 5, "from": from, "to": to });
    assert_eq!(desk.result("out", "ada")["fix"], json!({ "edits": [edit] }));
    let (own, report) = (page(&desk, "feedback/ada"), page(&desk, "report"));
    assert_holds(&own, "look at the loop");
    assert!(!own.contains("for (int i"), "{own}");
    assert_has(&report, &["1 character from passing", "Worth ten minutes", "2 students:"]);

    desk.run("pack p --for students --out kit.zip").exits(0);
    desk.unzip("kit.zip", "kit");
    let result = desk.run("test kit class/ada/main.c --format json").result();
    assert!(result["fix"].is_null() && result["diagnoses"][0]["place"]["line"] == 5, "{result:#}");
}

#[test]
fn a_warning_that_did_not_cause_the_failure_is_set_apart() {
    let desk = summing();
    let source = IN_C.replace("printf(\"Sum:", "if (n = 1) printf(\"sum:");
    desk.write("class/ada/main.c", source).run(GRADE).exits(0);
    let own = page(&desk, "feedback/ada");
    let (proven, others) = own.split_once("Also noticed").expect("the warning is there");
    assert!(proven.contains("letter by letter") && !proven.contains("assigns"), "{own}");
    assert_holds(others, "assigns");
}

#[test]
fn grade_looks_for_a_fix_only_when_it_is_thorough() {
    let desk = summing();
    desk.write("p/problem.toml", "").write("class/ada/main.c", IN_C.replace("i <= n", "i < n"));
    desk.run(GRADE).exits(0);
    assert!(desk.result("out", "ada")["fix"].is_null());
}

#[test]
fn no_answer_is_pasted_in_and_no_secret_word_is_shown() {
    let desk = Desk::with(&[
        ("p/problem.toml", &format!("{THOROUGH}show-fix = true")),
        ("p/sample/1.in", "1\n"),
        ("p/sample/1.ans", "fine\n"),
        ("p/secret/1.in", "2\n"),
        ("p/secret/1.ans", "ZEBRA\n"),
        ("class/near/main.py", "print('fine' if input() == '1' else 'zebra')"),
        ("class/far/main.py", "print('fine' if input() == '1' else 'no idea')"),
    ]);
    desk.run(GRADE).exits(0);
    assert!(desk.result("out", "far")["fix"].is_null());
    assert_holds(desk.result("out", "near")["fix"]["edits"][0]["to"].as_str().unwrap(), "ZEBRA");
    let own = page(&desk, "feedback/near");
    assert!(own.contains("letter by letter") && !own.contains("ZEBRA"), "{own}");
}

#[test]
fn no_drawing_is_pasted_in_and_no_secret_number_is_shown() {
    let desk = Desk::with(&[
        ("p/problem.toml", &format!("{THOROUGH}show-fix = true")),
        ("p/sample/1.in", "1\n"),
        ("p/sample/1.ans", "fine\n"),
        ("p/secret/1.in", "4711\n"),
        ("p/secret/1.ans", "#..#|.##.\n"),
        ("class/ada/main.py", "print('?' if int(input()) == 4711 else 'fine')"),
        ("class/bo/main.py", "n = int(input())\nprint('#..#|.##.' if n == 4712 else 'Fine')"),
    ]);
    desk.run(GRADE).exits(0);
    assert!(desk.result("out", "ada")["fix"].is_null());
    let own = page(&desk, "feedback/bo");
    assert!(own.contains("Where to look") && !own.contains("4711"), "{own}");
}

/// Its two cases are passed by `a + b` and by `a * b` alike.
fn multiplying(keys: &str) -> Desk {
    let desk = Desk::with(&[
        ("p/problem.toml", &format!("{keys}\n{THOROUGH}")),
        ("p/right.py", "a, b = map(int, input().split())\nprint(a * b)\n"),
        ("p/make.py", "import sys\nprint(int(sys.argv[1]) % 50, sys.argv[2])\n"),
        ("class/ada/main.py", "a, b = map(int, input().split())\nprint(a - b)\n"),
    ]);
    desk.write("p/1.in", "2 2\n")
        .write("p/1.ans", "4\n")
        .write("p/2.in", "0 0\n")
        .write("p/2.ans", "0\n");
    desk
}

#[test]
fn an_edit_that_passes_the_cases_by_luck_must_survive_generated_inputs() {
    let fix_under = |keys| {
        let desk = multiplying(keys);
        desk.run(GRADE).exits(0);
        desk.result("out", "ada")["fix"]["edits"][0]["to"].clone()
    };
    assert_eq!(fix_under(""), "print(a + b)");
    assert_eq!(fix_under("reference = 'right.py'\ngenerator = 'make.py'"), "print(a * b)");
}

#[test]
fn a_function_that_is_called_is_fixed_too() {
    let desk = Desk::with(&[
        ("p/problem.toml", THOROUGH),
        ("p/1.call", "twice(4)"),
        ("p/1.ans", "8\n"),
        ("p/2.call", "twice(-3)"),
        ("p/2.ans", "-6\n"),
        ("class/ada/main.py", "def twice(n):\n    print(2 * n)\n"),
        ("class/bo/main.c", "int twice(int n) {\n    return 2 + n;\n}\n"),
    ]);
    desk.run(GRADE).exits(0);
    assert_eq!(desk.result("out", "ada")["fix"]["edits"][0]["to"], "return 2 * n");
    assert_eq!(desk.result("out", "bo")["fix"]["edits"][0]["to"], "return 2 * n;");
}

#[test]
fn a_source_from_windows_gets_the_same_fix() {
    let (desk, source) =
        (summing(), IN_C.replace("i <= n", "i < n").replace("return 0;", "return 0; // é"));
    let windows = source.replace('\n', "\r\n");
    desk.write("class/plain/main.c", &source)
        .write("class/bom/main.c", format!("\u{feff}{windows}"));
    desk.write("class/latin/main.c", Vec::from_iter(windows.chars().map(|it| it as u8)))
        .run(GRADE)
        .exits(0);
    let fix = desk.result("out", "plain")["fix"].clone();
    assert!(!fix.is_null());
    assert_eq!(
        [desk.result("out", "bom")["fix"].clone(), desk.result("out", "latin")["fix"].clone()],
        [fix.clone(), fix]
    );
}

#[test]
fn a_marker_credits_the_fixed_program_and_the_credit_is_held_once_the_fix_is_gone() {
    let desk = summing();
    desk.write("class/ada/main.c", IN_C.replace("i <= n", "i < n").replace("Sum", "sum"));
    desk.run(GRADE).exits(0);
    let server = Server::start(&desk, "out", "ana");
    assert_has(
        &server.screen("ada").html,
        &["Credit the fixed program: <b>80</b>", "data-key=\"z\""],
    );
    server.press("ada", &["credit-fix", "true"]);
    drop(server);
    desk.run("regrade out").exits(0);
    assert_marks(&desk, &[("ada", "80")]);
    assert_holds(
        &page(&desk, "feedback/ada"),
        "Credit for the program as it would be when fixed, less 20",
    );

    desk.write("p/problem.toml", "");
    desk.run("regrade out").exits(0);
    assert_marks(&desk, &[("ada", "held")]);
    Server::start(&desk, "out", "ana").press("ada", &["credit-fix", "false"]);
    desk.run("regrade out").exits(0);
    assert_marks(&desk, &[("ada", "0")]);
}

#[test]
fn one_key_credits_the_fixed_program() {
    if !installed("chromium") {
        return;
    }
    let desk = summing();
    desk.write("p/problem.toml", format!("{THOROUGH}fix-deduction = 2.5"));
    desk.write("class/ada/main.c", IN_C.replace("i <= n", "i < n")).run(GRADE).exits(0);
    let (server, mut browser) =
        (Server::start(&desk, "out", "ana"), Browser::start(&desk.path("")));
    browser.new_tab().open(&server.address);
    browser.press("z");
    assert_eq!(browser.text(".who .mark"), "97.5 / 100");
    browser.press("z");
    assert_eq!(browser.text(".who .mark"), "0 / 100");
}

#[test]
fn a_failure_in_secret_cases_alone_gets_the_check_the_hint_and_an_input_to_try() {
    let desk = Desk::new();
    desk.copy("cases/go/submissions/last-column", "class/ada")
        .copy("cases/go/submissions/right", "class/bo");
    desk.run(&format!("grade {} class --out out", repository("cases/go"))).exits(0);
    let own = page(&desk, "feedback/ada");
    assert_has(
        &own,
        &["Liberties", "An empty point counts once", "The smallest failing input found"],
    );
    assert!(desk.result("out", "bo")["smallest_failure"].is_null());
}

#[test]
fn a_new_problem_shows_a_failing_input_until_its_generator_is_out_of_date() {
    let desk = Desk::new();
    desk.run("new p").exits(0);
    desk.run("grade p p/submissions --out out").exits(0);
    assert!(desk.result("out", "first-only")["smallest_failure"].is_object());
    desk.write("p/solution.cpp", desk.read("p/solution.cpp").replace("+=", "-="));
    desk.run("bless p").exits(0).says("still makes the example's inputs");
}
