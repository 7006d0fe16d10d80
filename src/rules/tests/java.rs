use super::features::{call, construct, header};
use super::{assert_all_in, decide, file, remarks};
use crate::model::RuleKind::{self, Ban, NoClass, NoGlobals, Require};
use crate::model::RuleOutcome::{self, Broken, Met, Undetermined};

const RECURSION: RuleKind = RuleKind::Recursion { touching: None };

/// Each text is the inside of a class `Main`, after any imports and a `|`.
#[track_caller]
fn assert_all(kind: &RuleKind, expected: RuleOutcome, members: &[&str]) {
    let program = |text: &&str| {
        let (imports, members) = text.split_once('|').unwrap_or(("", text));
        format!("{imports} public class Main {{ {members} }}")
    };
    assert_all_in("Main.java", kind, expected, &Vec::from_iter(members.iter().map(program)));
}

#[test]
fn recursion_is_found_in_all_its_forms() {
    let programs = [
        "static int f(int n) { return f(n - 1); } public static void main(String[] a) { f(3); }",
        "static void f() { Main.g(); } static void g() { f(); }",
        "void f(int n) { this.f(n - 1); } public static void main(String[] a) { new Main().f(3); }",
        "int f(int[] a) { return f(a, 0); } private int f(int[] a, int i) { return f(a, i + 1); }",
        "void f(int n) { f(n / 2); } void f(String s) {}",
        "Main left; int size() { return 1 + left.size(); }",
        "List<Main> kids; int size() { return kids.get(0).size(); }",
        "void f(List<Main> all) { all.forEach(it -> f(all)); }",
        "int f(Main[] all) { for (Main it : all) it.f(all); return 0; }",
    ];
    assert_all(&RECURSION, Met, &programs);
    assert_all(&Ban(construct("recursion")), Broken, &programs);
}

#[test]
fn an_overload_a_namesake_or_code_that_never_runs_is_no_recursion() {
    assert_all(
        &RECURSION,
        Broken,
        &[
            "int f(int n) { return f(n, 0); } int f(int n, int m) { return n; }",
            "void f(int n) { f(\"\" + n); } void f(String s) {}",
            "void f(int[][] rows) { f(rows[0]); } void f(int[] row) {}",
            "int max(int a, int b) { return Math.max(a, b); }",
            "List<String> items; int size() { return items.size(); }",
            "void println(String s) { System.out.println(s); }",
            "public String toString() { return super.toString(); }",
            "void f() { Charset.forName(\"UTF-8\"); }",
            "Main() { this(1); } Main(int n) {}",
            "static void f() { f(); } public static void main(String[] a) {}",
            "void f() { if (false) f(); }",
        ],
    );
    assert_all(
        &RECURSION,
        Undetermined,
        &[
            "void f(int n) { f(Other.get()); } void f(String s) {}",
            "int size() { return Other.get().size(); }",
            "Main next; public String toString() { return \"\" + next; }",
            "static IntUnaryOperator f = n -> Main.f.applyAsInt(n - 1);",
            "void f() throws Exception { getClass().getMethod(\"f\").invoke(this); }",
            "void f() { int n = 1 }",
        ],
    );
    let rule = RuleKind::Recursion { touching: Some("*".into()) };
    assert_all(
        &rule,
        Met,
        &["static final char MARK = '*'; void f(char[] b) { b[0] = MARK; f(b); }"],
    );
    assert_all(&rule, Undetermined, &["void f(char[] b) { if (b[0] == '*') f(b); }"]);
}

#[test]
fn a_global_is_a_static_field_that_changes() {
    assert_all(
        &NoGlobals,
        Met,
        &[
            "static final int SIZE = 9; static double rate = 0.2; static int[] steps = {1, 0, -1};",
            "static final Scanner IN = new Scanner(System.in);",
            "int count; void f() { count++; }",
            "static String[] days = new String[] {\"Mon\"};",
            "static int n = 1; void f(int n) { n++; } void g() { int n = 0; n = 2; }",
            "static final Map<String, String> NAMES = new HashMap<>(); static { NAMES.put(\"a\", \"b\"); }",
            "static final BigInteger TWO = BigInteger.TWO; void f() { TWO.add(TWO); }",
        ],
    );
    assert_all(
        &NoGlobals,
        Broken,
        &[
            "static int count; void f() { count++; }",
            "static int count; class B { void f(int count) { Main.count = count; } }",
            "static final long[] MEMO = new long[9]; void f() { MEMO[1] = 1; }",
            "static final List<String> names = new ArrayList<>(); void f() { names.add(\"a\"); }",
            "static int cells[] = {1}; void f() { Arrays.fill(cells, 0); }",
        ],
    );
    assert_all(
        &NoGlobals,
        Undetermined,
        &[
            "static Scanner in = new Scanner(System.in);",
            "static Scanner in; void f() { in = new Scanner(System.in); }",
            "static int[] board = new int[9]; void f() { g(board); }",
        ],
    );
    let files = [
        file("Main.java", "class Main {\n  void f() {\n    State.count += 1;\n  }\n}"),
        file("State.java", "class State { static int count; }"),
    ];
    assert!(
        remarks(&decide(&NoGlobals, &files))[0].starts_with("Main.java:3: `count` is changed here")
    );
}

#[test]
fn the_class_that_java_demands_is_no_fault() {
    let point = "record P(int x) {} class Q { int x; Q() {} int getX() { return x; } \
        void setX(int x) { this.x = x; } public String toString() { return \"\" + x; } }";
    let anonymous = "static void f() { g(new Runnable() { public void run() { f(); f(); } }); }";
    assert_all(&NoClass, Met, &["static int n; static void f() { f(); g(); }", point, anonymous]);
    assert_all(&NoClass, Undetermined, &["int n; boolean isBig() { return n > 9; }"]);
    assert_all(&NoClass, Broken, &["int n; void f() { n++; g(); }", "int f() { return 1; }"]);
}

#[test]
fn a_banned_call_is_the_librarys_under_any_name() {
    let sorts = [
        "import java.util.*;|void f(int[] a) { Arrays.sort(a); }",
        "import java.util.Arrays;|void sort(int[] a) { Arrays.sort(a); }",
        "void f(int[] a) { java.util.Arrays.sort(a); }",
        "import static java.util.Arrays.sort;|void f(int[] a) { sort(a); }",
        "import static java.util.Arrays.*;|void f(int[] a) { sort(a); }",
        "import java.util.*;|void f(List<int[]> all) { all.forEach(Arrays::sort); }",
    ];
    for name in ["sort", "Arrays.sort", "java.util.Arrays.sort"] {
        assert_all(&Ban(call(name)), Broken, &sorts);
        assert_all(&Require(call(name)), Met, &sorts);
        assert_all(
            &Ban(call(name)),
            Met,
            &["void sort(int[] a) {} void f(Main m) { sort(null); m.sort(null); }"],
        );
    }
    assert_all(&Ban(header("java.util.Arrays")), Broken, &sorts);
    assert_all(&Ban(header("java.util")), Broken, &sorts);
    assert_all(&Ban(header("java.util.Arrays")), Met, &["import java.util.*;|Scanner in;"]);
    assert_all(
        &Ban(call("Arrays.sort")),
        Met,
        &["void f(List<String> a) { a.sort(null); Collections.sort(a); }"],
    );
    assert_all(&Ban(call("String.split")), Broken, &["void f(String s) { s.split(\" \"); }"]);
    assert_all(
        &Ban(call("String.split")),
        Undetermined,
        &["void f() { Other.get().split(\" \"); }"],
    );
    assert_all(&Ban(call("ArrayList")), Broken, &["Object a = new ArrayList<String>();"]);
    assert_all(
        &Require(call("System.out.printf")),
        Met,
        &["void f() { System.out.printf(\"\"); }"],
    );
}

#[test]
fn each_construct_is_found_where_it_is_and_nowhere_else() {
    let plain = "public static void main(String[] args) throws Exception { List<String> all; }";
    for (name, program) in [
        ("array", "int[] a;"),
        ("auto", "{ var n = 1; }"),
        ("break", "{ for (;;) break; }"),
        ("class", "int n;"),
        ("constructor", "Main() {}"),
        ("continue", "{ for (;;) continue; }"),
        ("copy-constructor", "Main(Main other) {}"),
        ("do-while", "{ do {} while (x); }"),
        ("enum", "enum E { A }"),
        ("exception", "{ throw x; }"),
        ("for", "{ for (;;) {} }"),
        ("function", "void f() {}"),
        ("if", "{ if (x) {} }"),
        ("inheritance", "class B extends A {}"),
        ("lambda", "{ f(() -> 1); }"),
        ("loop", "{ while (x) {} }"),
        ("new", "{ new A(); }"),
        ("range-for", "{ for (int n : all) {} }"),
        ("switch", "{ switch (x) {} }"),
        ("template", "class Box<T> {}"),
        ("ternary", "int n = x ? 1 : 2;"),
        ("while", "{ while (x) {} }"),
    ] {
        assert_all(&Ban(construct(name)), Broken, &[program]);
        assert_all(&Require(construct(name)), Met, &[program]);
        assert_all(&Ban(construct(name)), Met, &[plain]);
        assert_all(&Require(construct(name)), Broken, &[plain]);
    }
}

#[test]
fn what_is_too_much_to_follow_is_undetermined() {
    let members = [
        format!("int n = {}1{};", "(".repeat(20_000), ")".repeat(20_000)),
        format!("{}n++;{}", "{".repeat(1_000), "}".repeat(1_000)),
        format!("int n = a{};", ".a()".repeat(100_000)),
        format!("int n = {}", "a<".repeat(400_000)),
        "void f() { f(); }".repeat(1_000),
    ];
    let outcome =
        |text| decide(&NoGlobals, &[file("A.java", format!("class A {{ {text} }}"))]).outcome;
    assert_eq!(members.map(outcome), [Undetermined; 5]);
}
