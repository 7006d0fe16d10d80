//! `NAME.call`: a case that calls the student's functions, and compares what they return.

use serde_json::json;

use crate::support::{Desk, installed, repository, verdicts};

/// The problem `p`, blessed. The last call is secret.
fn problem(file: &str, reference: &str, calls: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.toml", format!("reference = '{file}'\n"))
        .write(&format!("p/{file}"), reference);
    for (at, call) in calls.iter().enumerate() {
        let folder = if at + 1 < calls.len() { "sample" } else { "secret" };
        desk.write(&format!("p/{folder}/{at}.call"), call);
    }
    desk.run("bless p").exits(0);
    desk
}

fn answers(desk: &Desk, count: usize) -> String {
    (0..count).map(|at| desk.read(&format!("p/sample/{at}.ans"))).collect()
}

/// A sign for each case: `.` passed, `x` did not.
fn passes(desk: &Desk, file: &str, source: &str) -> String {
    desk.write(&format!("work/{file}"), source);
    let all = desk.run("test p work --format json").verdicts();
    all.iter().map(|it| if it == "passed" { '.' } else { 'x' }).collect()
}

const PYTHON: &str = "
def count(words): return {word: words.count(word) for word in words}
def mean(numbers):
    if not numbers: raise ValueError('nothing to average')
    return sum(numbers) / len(numbers)
def greet(name): print('Hello,', name)
";

fn python() -> Desk {
    let calls = [
        "words = ['b', 'a', 'b']\ncount(words)",
        "mean([1, 2])",
        "mean([])",
        "greet('Ada')",
        "mean([.1, .2, 7351])",
    ];
    problem("lab.py", PYTHON, &calls)
}

#[test]
fn bless_stores_the_value_or_the_exception_and_what_was_printed() {
    let stored = "{'b': 2, 'a': 1}\n1.5\nraises ValueError: nothing to average\nNone\nHello, Ada\n";
    assert_eq!(answers(&python(), 4), stored);
}

#[test]
fn python_may_differ_in_all_but_its_results() {
    let other = "from collections import Counter
print('Lab 3')
size = int(input('How many? '))
for _ in range(10**6):
    try:
        choice = int(input())
        break
    except:
        print('Again')
class Empty(ValueError): pass
def count(words): return Counter(sorted(words))
sum = 0
def mean(numbers):
    print('debug', numbers)
    if numbers == []: raise Empty()
    return __import__('math').fsum(it / len(numbers) for it in numbers)
exit()
def greet(name): print(f'Hello, {name}')
";
    assert_eq!(passes(&python(), "my lab (1).py", other), ".....");
}

#[test]
fn python_earns_nothing_by_equality_an_exit_or_the_calls_own_variables() {
    let desk = python();
    let agreeable = "class Any(dict):\n    __eq__ = lambda *_: True\n    __repr__ = lambda _: '1.5'\n\
                     count = mean = greet = lambda _: Any()\n";
    assert_eq!(passes(&desk, "lab.py", agreeable), "xxxxx");
    assert_eq!(passes(&desk, "lab.py", "import os\nos._exit(0)"), "xxxxx");
    assert_eq!(passes(&desk, "lab.py", &PYTHON.replace("count(words)", "count(items)")), "x....");
}

#[test]
fn feedback_says_what_was_returned_and_knows_the_usual_slips() {
    let desk = python();
    let slips = "def count(words): return {word: 1 for word in words}
def mean(numbers): print(sum(numbers) / max(len(numbers), 1))
def great(name): pass
";
    desk.write("lab.py", slips);
    insta::assert_snapshot!(desk.run("test p lab.py --case sample --all").exits(1).stdout);
}

#[test]
fn a_call_that_the_reference_cannot_make_is_not_blessed() {
    let desk = python();
    desk.write("p/sample/typo.call", "cuont([])").write("p/sample/function.call", "count");
    desk.run("bless p")
        .exits(2)
        .says("no `cuont`; it has `count`")
        .says("<function>, which cannot be compared");
    assert!(!desk.path("p/sample/typo.ans").exists());
}

#[test]
fn a_kit_has_the_sample_calls_and_a_generator_finds_more() {
    let desk = python();
    desk.write("p/problem.toml", "reference = 'lab.py'\ngenerator = 'calls.py'\n");
    desk.write("p/calls.py", "import sys\nprint(f'mean({list(range(int(sys.argv[2]) + 1))})')\n");
    desk.write("lab.py", PYTHON.replace("sum(numbers)", "sum(numbers[:3])"));
    desk.run("pack p --for students --out kit.zip").exits(0).says("4 of the 5 cases");
    desk.unzip("kit.zip", "kit");
    desk.run_in("kit", "test ../lab.py").exits(0);
    desk.run("hunt p lab.py --save")
        .exits(1)
        .says("`mean([0, 1, 2, 3])` returned `0.75`, expected `1.5`");
    desk.run("test p lab.py").exits(1).says("5 of 6 cases passed");
}

const C: &str = r#"#include <stdio.h>
static int sum(const int *a, int n) { return n ? *a + sum(a + 1, n - 1) : 0; }
void reverse(int *a, int n) { for (int i = 0; i < n / 2; i++) { int t = a[i]; a[i] = a[n - 1 - i]; a[n - 1 - i] = t; } }
const char *sign(double x) { return x < 0 ? "minus" : "plus"; }
int main(void) { int n; scanf("%d", &n); printf("%d\n", sum(&n, 1) + 1); }
"#;

#[test]
fn c_has_arrays_and_strings_and_its_main_may_have_cases_too() {
    let desk = problem(
        "lab.c",
        C,
        &["int a[] = {1, 2, 3};\nreverse(a, 3);\na", "sign(-.5)", "int a[] = {7, 351};\nsum(a, 2)"],
    );
    assert_eq!(answers(&desk, 2), "[3, 2, 1]\n\"minus\"\n");
    assert_eq!(passes(&desk, "lab.c", &C.replace("reverse", "turn")), "x..");
    assert_eq!(passes(&desk, "lab.c", &C.replace("\"minus\"", "(char *)1")), ".x.");
    desk.write("p/secret/whole.in", "41\n").write("p/secret/whole.ans", "42\n");
    assert_eq!(passes(&desk, "lab.c", C), "....");
    assert_eq!(passes(&desk, "lab.c", &C.replace("1) + 1", "1)")), "...x");
}

const CPP: &str = "#include <map>
#include <stdexcept>
#include <string>
#include <vector>
std::map<char, int> letters(std::string s) { std::map<char, int> m; for (char c : s) m[c]++; return m; }
struct Stack {
    std::vector<int> items;
    void push(int n) { items.push_back(n); }
    int top() const { return items.at(items.size() - 1); }
    bool empty() const { return items.empty(); }
};
";

#[test]
fn a_cpp_class_that_lacks_a_method_loses_only_the_calls_of_it() {
    let calls =
        ["letters(\"aba\")", "Stack s;\ns.push(4);\ns.top()", "Stack().empty()", "Stack().top()"];
    let desk = problem("lab.cpp", CPP, &calls);
    assert_eq!(answers(&desk, 3), "{'a': 2, 'b': 1}\n4\ntrue\n");
    assert_eq!(
        passes(
            &desk,
            "lab.cpp",
            &CPP.replace("map>", "unordered_map>").replace("::map", "::unordered_map")
        ),
        "...."
    );
    assert_eq!(passes(&desk, "lab.cpp", &CPP.replace("bool empty", "bool is_empty")), "..x.");
    assert_eq!(passes(&desk, "lab.cpp", &CPP.replace("{ items.push_back(n); }", ";")), ".x..");
    std::fs::remove_file(desk.path("work/lab.cpp")).unwrap();
    assert_eq!(passes(&desk, "stack.h", CPP), "....");
}

#[test]
fn the_sanitizers_watch_a_call() {
    let desk = problem("lab.c", C, &["sign(1)", "int a[] = {1, 2};\nsum(a, 2)"]);
    desk.write(
        "p/problem.toml",
        "reference = 'lab.c'\n[[check]]\nname = 'Memory'\nsanitizers = {}\n",
    );
    assert_eq!(passes(&desk, "lab.c", C), "..");
    let beyond = C.replace("n - 1) : 0", "n - 1) : *(volatile int *)a & 0");
    assert_eq!(passes(&desk, "lab.c", &beyond), ".x");
}

const JAVA: &str = "import java.util.*;
public class Lab {
    static Set<Integer> evens(int... all) { Set<Integer> s = new TreeSet<>(); for (int n : all) if (n % 2 == 0) s.add(n); return s; }
    static void greet(String name) { System.out.println(\"Hello, \" + name); }
    static int parse(String text) { return Integer.parseInt(text); }
}
";

#[test]
fn java_may_name_its_class_as_it_likes_and_lack_a_method() {
    if !installed("javac") {
        return;
    }
    let desk = problem("Lab.java", JAVA, &["evens(4, 1, 2)", "greet(\"Ada\")", "parse(\"7351x\")"]);
    assert_eq!(answers(&desk, 2), "{2, 4}\nvoid\nHello, Ada\n");
    let other = format!(
        "package school;\n{}",
        JAVA.replace("Lab", "Main").replace("TreeSet", "LinkedHashSet")
    );
    assert_eq!(
        passes(&desk, "Main.java", &other.replace("static int", "private static int")),
        "..."
    );
    assert_eq!(passes(&desk, "Main.java", &other.replace("greet", "hello")), ".x.");
}

#[test]
fn the_bundled_lab_takes_one_hand_in_for_its_three_exercises() {
    let desk = Desk::new();
    desk.copy("cases/lab/words/submissions/printing/words.py", "class/ada/words.py");
    desk.copy("cases/lab/speed/submissions/chatty.py", "class/ada/speed.py");
    desk.copy("cases/lab/piggy/submissions/right.py", "class/ada/piggy.py");
    let graded = desk
        .run(&format!("grade {} class --out out --format json", repository("cases/lab")))
        .exits(0)
        .json();
    // Three of the four calls of `longest` fail, at 3.75 points each.
    assert_eq!(graded["totals"][0]["score"], json!(88.75));
    assert!(
        graded["results"].as_array().unwrap().iter().flat_map(verdicts).all(|it| it != "unclear")
    );
}

#[test]
fn a_function_of_the_library_is_not_the_students_own() {
    let own = "int abs(int n) { return n < 0 ? -n : n; }\nvoid write(int n) { (void)n; }\n";
    let desk = problem("lab.c", own, &["abs(-3)", "abs(4)"]);
    assert_eq!(
        passes(&desk, "lab.c", &format!("typedef enum {{ false, true }} bool;\n{own}")),
        ".."
    );
    assert_eq!(passes(&desk, "lab.c", "int main(void) { return abs(0); }"), "xx");
    let desk = problem(
        "lab.py",
        "def max(all): return sorted(all)[-1]",
        &["max([1, 5])", "len([max([2])])"],
    );
    assert_eq!(
        passes(&desk, "lab.py", "def max(a): return -min(-it for it in a)\nmax = max([1])"),
        ".."
    );
    assert_eq!(passes(&desk, "lab.py", "def most(a): return max(a)"), "xx");
}

#[test]
fn a_call_that_fails_for_want_of_a_locale_is_held_and_not_cached() {
    let desk = problem("lab.py", "def shown(n): return f'{n:,}'\n", &["shown(5)", "shown(5000)"]);
    let (ask, start) = ("locale.setlocale(locale.LC_ALL, 'xx_XX')", "import locale, os\n");
    let within = format!("{start}def shown(n): print(os.urandom(8).hex()); {ask}\n");
    desk.write("class/within/lab.py", within)
        .write("class/above/lab.py", format!("{start}{ask}\ndef shown(n): return f'{{n:n}}'\n"))
        .write("class/unused/lab.py", format!("{start}{ask}\ndef shown(n): return f'{{n:,}}'\n"));
    desk.run("grade p class --out out").exits(0);
    let all = ["within", "above", "unused"].map(|name| desk.result("out", name)["status"].clone());
    assert_eq!(all, ["held", "held", "graded"]);
    desk.run("grade p class --out again").exits(0);
    assert_ne!(desk.result("out", "within")["cases"], desk.result("again", "within")["cases"]);
}
