//! Exceptions and syntax errors in Python and Java: the student's own line, and what they mean.

use crate::diagnosis::remarks;
use crate::support::{Desk, adding, installed};

/// The diagnoses of the program in the folder `work`.
fn causes(desk: &Desk, problem: &str) -> Vec<String> {
    remarks(&desk.run(&format!("test {problem} work --format json")).exits(1).result()["diagnoses"])
}

#[track_caller]
fn assert_only(causes: &[String], start: &str) {
    assert!(matches!(causes, [only] if only.starts_with(start)), "{causes:#?} is not {start:?}");
}

/// Grades one program for each row, which `source` makes of its first half. The second half is how
/// the first diagnosis starts, after the file's name.
#[track_caller]
fn assert_class(file: &str, source: impl Fn(&str) -> String, rows: &[(&str, &str)]) {
    let desk = Desk::with(&[("add/1.in", "1 2\n"), ("add/1.ans", "3\n")]);
    for (at, (body, _)) in rows.iter().enumerate() {
        desk.write(&format!("class/s{at}/{file}"), source(body));
    }
    desk.run("grade add class --out marks").exits(0);
    let mut wrong = Vec::new();
    for (at, (body, start)) in rows.iter().enumerate() {
        let found = remarks(&desk.result("marks", &format!("s{at}"))["diagnoses"]);
        if !found.first().is_some_and(|it| it.starts_with(&format!("{file}:{start}"))) {
            wrong.push(format!("{body}\n{found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn pythons_usual_exceptions_are_told_apart() {
    if !installed("python3") {
        return;
    }
    let rows = [
        ("print(totl)", "2: NameError: `totl` is not defined"),
        ("def f():\n    n += 1\nf()", "3: UnboundLocalError: `n` is used before"),
        ("print([3, 1].sort()[0])", "2: TypeError: `None` is used as if"),
        ("print(print() + 1)", "2: TypeError: `None` is used as if"),
        ("print('sum ' + 3)", "2: TypeError: a string and a number are joined"),
        ("print(line > 3)", "2: TypeError: a string is compared with a number"),
        ("print(line[4 / 2:])", "2: TypeError: "),
        ("range(4 / 2)", "2: TypeError: a decimal number is used"),
        ("for word in line.split: pass", "2: TypeError: a function is used as if"),
        ("def f(a, b): pass\nf(1)", "3: TypeError: `f` is called without an argument"),
        ("int(line)", "2: ValueError: a text with several numbers"),
        ("int('1.5')", "2: ValueError: `int` is given a text with a decimal point"),
        ("int('one')", "2: ValueError: `int` is given a text that is not"),
        ("a, b, c = line.split()", "2: ValueError: there are fewer values"),
        ("line.split()[2]", "2: IndexError: an index is out of range"),
        ("{}[line]", "2: KeyError: a key is looked up"),
        ("line.append(1)", "2: AttributeError: the value before the dot does not have `append`"),
        ("1 % 0", "2: ZeroDivisionError: a number is divided by zero"),
        ("input(); input()", "2: EOFError: `input` is called when no input is left"),
        ("open('numbers')", "2: FileNotFoundError: a file or a folder is not found"),
        ("import maths", "2: ModuleNotFoundError: `maths` cannot be found"),
        ("def g(n): return n\ndef f(n):\n    g(n)\n    f(n)\nf(1)", "5: RecursionError: calls are"),
        ("raise IndexError('list index out of range')", "2: IndexError: your own code"),
        ("try:\n    1 / 0\nexcept Exception:\n    oops", "5: NameError: `oops`"),
        (
            "try:\n    1 / 0\nexcept Exception as e:\n    raise OSError() from e",
            "3: ZeroDivisionError: ",
        ),
        ("import random\nrandom.choice([])", "3: IndexError: "),
        ("eval(line)", "2: an exception is raised in code that this line calls"),
    ];
    assert_class("main.py", |body| format!("line = input()\n{body}\n"), &rows);
}

#[test]
fn pythons_syntax_errors_are_put_in_plain_words() {
    if !installed("python3") {
        return;
    }
    let rows = [
        ("if a > 1\n    pass", "2: SyntaxError: Python "),
        ("if a = 1:\n    pass", "2: SyntaxError: a condition has `=`"),
        ("print('sum)", "2: SyntaxError: a string on this line has no closing quote"),
        ("print(a))", "2: SyntaxError: a bracket on this line has no partner"),
        ("print(“a”)", "2: SyntaxError: this line holds a character"),
        ("return a", "2: SyntaxError: `return` stands outside any function"),
        ("else:\n    pass", "2: SyntaxError: Python cannot read this `else`"),
        ("if a:\nprint(a)", "3: IndentationError: a line that ends in `:`"),
        ("  print(a)", "2: IndentationError: this line is indented further"),
        ("if a:\n    a = 2\n  a = 3", "4: IndentationError: this line's indentation matches none"),
        ("if a:\n        a = 2\n\ta = 3", "4: TabError: the indentation mixes tabs and spaces"),
    ];
    assert_class("main.py", |body| format!("a = 1\n{body}\n"), &rows);
}

/// Its line 4 is `body`.
fn java(body: &str) -> String {
    format!(
        "import java.util.*;\npublic class Main {{ static int[] table;\n\
         public static void main(String[] args) {{ Scanner in = new Scanner(System.in);\n{body}\n}} }}\n"
    )
}

#[test]
fn javas_usual_exceptions_are_told_apart() {
    if !installed("javac") {
        return;
    }
    let rows = [
        ("table[0] = 1;", "4: NullPointerException: "),
        ("(new int[2])[2]++;", "4: ArrayIndexOutOfBoundsException: an index is past the end"),
        ("\"ab\".charAt(2);", "4: StringIndexOutOfBoundsException: a position lies outside"),
        ("new ArrayList<String>().get(0);", "4: IndexOutOfBoundsException: a position lies"),
        ("int a = 1 / args.length;", "4: ArithmeticException: a whole number is divided by zero"),
        ("in.nextBoolean();", "4: InputMismatchException: a `Scanner` is asked for one kind"),
        ("while (true) in.nextInt();", "4: NoSuchElementException: a `Scanner` is asked for more"),
        ("Integer.parseInt(in.nextLine());", "4: NumberFormatException: a text with several"),
        ("f(); }\nstatic void f() { Math.abs(1);\nf();", "6: StackOverflowError: calls are"),
        ("System.out.printf(\"%d\", 1.5);", "4: IllegalFormatConversionException: a format does"),
        ("throw new ArithmeticException(\"/ by zero\");", "4: ArithmeticException: your own code"),
        (
            "try { int a = 1 / args.length; }\ncatch (Exception e) { throw new RuntimeException(e); }",
            "4: ArithmeticException: a whole number",
        ),
    ];
    assert_class("Main.java", java, &rows);
}

#[test]
fn the_first_error_of_javac_is_put_in_plain_words() {
    if !installed("javac") {
        return;
    }
    let rows = [
        ("int a = 1", "4: Java expects a `;`"),
        ("if (true) {", "5: the file ends before all that it opened is closed. Usually a `}`"),
        ("int sum = 0; Sum++;", "4: `Sum` is not declared here"),
        ("in.nextint();", "4: no method `nextint` is found"),
        ("int a = in.nextDouble();", "4: a number is put where a narrower type"),
        ("int a; a++;", "4: `a` is not given a value on every path"),
        ("f(); }\nvoid f() {", "4: `f` belongs to an object"),
    ];
    assert_class("Main.java", java, &rows);
}

#[test]
fn the_line_is_the_innermost_of_the_students_own_files() {
    if !installed("python3") {
        return;
    }
    let desk = adding();
    desk.write("add/problem.toml", "")
        .write("add/include/course/sums.py", "def share(a):\n    return a // 0\n")
        .write("work/main.py", "import sums\nif __name__ == '__main__':\n    sums.go()\n")
        .write("work/sums.py", "from course.sums import share\ndef go():\n    share(1)\n");
    let start = "sums.py:3: ZeroDivisionError: in code that this line calls, a number is divided";
    assert_only(&causes(&desk, "add"), start);
}

#[test]
fn a_class_of_the_library_does_not_pass_for_the_students_of_that_name() {
    if !installed("javac") {
        return;
    }
    let stack = "package lab;\nclass Stack { static void top() {\nnew java.util.Stack<String>().peek(); } }";
    let main = "package lab;\nclass Main { public static void main(String[] a) { Stack.top(); } }";
    let desk = adding();
    desk.write("work/lab/Stack.java", stack.to_owned() + &"\n".repeat(200))
        .write("work/lab/Main.java", main);
    assert_only(&causes(&desk, "add"), "Stack.java:3: EmptyStackException: ");
    let shown = desk.run("test add work").says("    at lab.Stack.top(Stack.java:3)");
    assert!(!shown.stdout.contains("\\t"), "{}", shown.stdout);
}

#[test]
fn calls_and_suites_get_the_same_diagnosis() {
    let unittest = "import unittest\nfrom lab import half\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(half(4), 2)\n";
    let junit = "public class LabTest { @org.junit.Test public void t() { org.junit.Assert.assertEquals(2, Lab.half(4)); } }";
    let python = ("lab.py", "def half(n):\n    return n // BY\n", "lab.py:2: ZeroDivisionError: ");
    let java = (
        "Lab.java",
        "public class Lab { static int half(int n) {\nreturn n / BY; } }",
        "Lab.java:2: ArithmeticException: ",
    );
    let has_junit = std::path::Path::new("/usr/share/java/junit4.jar").exists();
    for (tool, (file, source, start), framework, case, text) in [
        ("python3", python, "", "1.call", "half(4)"),
        ("python3", python, "unittest", "test_lab.py", unittest),
        ("javac", java, "", "1.call", "half(4)"),
        (if has_junit { "javac" } else { "junit4" }, java, "junit", "LabTest.java", junit),
    ] {
        if !installed(tool) {
            continue;
        }
        let tests = format!("[tests]\nframework = '{framework}'");
        let tests = if framework.is_empty() { "" } else { &tests };
        let desk = Desk::new();
        desk.write("p/problem.toml", format!("reference = '{file}'\n{tests}"))
            .write(&format!("p/{file}"), source.replace("BY", "2"))
            .write(&format!("p/secret/{case}"), text)
            .write(&format!("work/{file}"), source.replace("BY", "(n - 4)"));
        desk.run("bless p").exits(0);
        assert_only(&causes(&desk, "p"), start);
        if tool == "python3" {
            desk.write("work/lab.py", "def half(n):\nreturn n\n");
            assert_only(&causes(&desk, "p"), "lab.py:2: IndentationError: ");
        }
    }
}

#[test]
fn nothing_of_a_secret_case_reaches_the_students_page() {
    if !installed("python3") {
        return;
    }
    let forged = |frame: &str, last: &str| {
        format!("import sys\nword = input()\nsys.exit(f'  File \"{frame}, in f\\n{last}')\n")
    };
    let programs = [
        ("name", "eval(input())\n".to_owned()),
        ("key", "{}[input()]\n".to_owned()),
        ("attribute", "getattr(1, input())\n".to_owned()),
        ("class", "raise type(input(), (Exception,), {})()\n".to_owned()),
        ("kind", forged("main.py\", line 1", "{word}: x")),
        ("file", forged("{word}.py\", line 1", "KeyError: x")),
        ("line", forged("main.py\", line {len(word) * 1111}", "KeyError: x")),
    ];
    let desk = Desk::with(&[("p/secret/1.in", "swordfish\n"), ("p/secret/1.ans", "1\n")]);
    for (name, source) in &programs {
        desk.write(&format!("class/{name}/main.py"), source);
    }
    desk.run("grade p class --out marks").exits(0);
    for (name, _) in programs {
        let found = remarks(&desk.result("marks", name)["diagnoses"]);
        assert_eq!(found.is_empty(), ["file", "line"].contains(&name), "{name}: {found:?}");
        let page = desk.read(&format!("marks/feedback/{name}.html"));
        assert_eq!(page.contains("Likely cause"), !found.is_empty(), "{name}");
        assert!(!page.contains("swordfish") && !found.concat().contains("swordfish"), "{name}");
    }
}

#[test]
fn an_exception_takes_the_place_of_a_guess_and_one_that_was_caught_is_not_named() {
    if !installed("python3") {
        return;
    }
    let desk = adding();
    // With the two numbers swapped, this would pass.
    desk.write("work/main.py", "a, b = map(int, input().split())\n[0][a < b]\nprint(a + b)\n");
    assert_only(&causes(&desk, "add"), "main.py:2: IndexError: ");
    desk.write("work/main.py", "import traceback\ntry: 1 / 0\nexcept: traceback.print_exc()\n");
    assert_eq!(causes(&desk, "add"), [""; 0]);
}
