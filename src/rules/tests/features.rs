use super::{assert_all, decide, file, remarks, strings};
use crate::model::Features;
use crate::model::RuleKind::{Ban, Require};
use crate::model::RuleOutcome::{Broken, Met};

pub fn call(name: &str) -> Features {
    Features { calls: strings(&[name]), ..Features::default() }
}

pub fn header(name: &str) -> Features {
    Features { headers: strings(&[name]), ..Features::default() }
}

pub fn construct(name: &str) -> Features {
    Features { constructs: strings(&[name]), ..Features::default() }
}

#[test]
fn a_banned_call_is_the_librarys_function_under_any_disguise() {
    assert_all(
        &Ban(call("sort")),
        Broken,
        &[
            "int main() { std::sort(a, b); }",
            "int main() { (sort)(a, b); }",
            "int main() { list<int> l; l.sort(); }",
            "#define ORDER(v) so##rt(v.begin(), v.end())\nint main() { ORDER(v); }",
            "int main() { auto f = &std::sort<int*>; }",
            "void sort(vector<int>& v) { sort(v.begin(), v.end()); }",
        ],
    );
    assert_all(
        &Ban(call("sort")),
        Met,
        &[
            "int main() { puts(\"sort(a)\"); /* sort(a); */ bubble_sort(a); }",
            "void sort(int* a, int n) {} int main() { int a[3]; sort(a, 3); }",
            "int main() { bool sort = true; return sort; }",
        ],
    );
    let result = decide(&Ban(call("system")), &[file("a.c", "int main() {\n system(\"cls\");\n}")]);
    assert_eq!(remarks(&result), ["a.c:2: the program must not call `system`"]);
}

#[test]
fn a_required_call_must_be_able_to_run() {
    let rule = Require(call("area"));
    assert_all(&rule, Met, &["int area() { return 1; } int main() { area(); }"]);
    assert_all(
        &rule,
        Broken,
        &[
            "int area() { return 1; } int main() {}",
            "void unused() { area(); } int main() { if (0) area(); }",
        ],
    );
}

#[test]
fn a_header_is_known_by_all_its_names() {
    let includes = [
        "#include <math.h>",
        " #  include<cmath>",
        "#include \"math.h\"",
        "#include <bits/stdc++.h>",
    ];
    assert_all(&Ban(header("cmath")), Broken, &includes);
    assert_all(&Require(header("<math.h>")), Met, &includes);
    assert_all(
        &Ban(header("string")),
        Met,
        &["#include <string.h>", "#if 0\n#include <string>\n#endif"],
    );
}

#[test]
fn each_construct_is_found_where_it_is_and_nowhere_else() {
    let plain =
        "#ifndef G\n#define G\n#endif\nint main(int argc, char* argv[]) { return argc * 2 & 1; }";
    for (name, program) in [
        ("array", "int a[3];"),
        ("asm", "void f() { asm(\"nop\"); }"),
        ("auto", "auto n = 1;"),
        ("break", "void f() { for (;;) break; }"),
        ("class", "class C {};"),
        ("constructor", "C::C() {}"),
        ("continue", "void f() { for (;;) continue; }"),
        ("copy-constructor", "struct C { C(const C& other) {} };"),
        ("delete", "void f() { delete[] p; }"),
        ("destructor", "C::~C() {}"),
        ("do-while", "void f() { do {} while (x); }"),
        ("enum", "enum E { A };"),
        ("exception", "void f() { throw 1; }"),
        ("for", "void f() { for (;;) {} }"),
        ("function", "void f() {}"),
        ("goto", "void f() { end: goto end; }"),
        ("if", "void f() { if (x) {} }"),
        ("inheritance", "struct B : A {};"),
        ("lambda", "void f() { g([] {}); }"),
        ("loop", "void f() { while (x) {} }"),
        ("macro", "#define N 9"),
        ("new", "void f() { new int; }"),
        ("operator-overload", "bool operator==(A a, A b) { return true; }"),
        ("pointer", "void f(int* p) {}"),
        ("range-for", "void f() { for (int n : all) {} }"),
        ("recursion", "void f() { f(); }"),
        ("reference", "void f(int& n) {}"),
        ("struct", "struct S {};"),
        ("switch", "void f() { switch (x) {} }"),
        ("template", "template <class T> void f(T) {}"),
        ("ternary", "int n = x ? 1 : 2;"),
        ("union", "union U { int n; };"),
        ("using-namespace", "using namespace std;"),
        ("virtual", "struct S { virtual void f(); };"),
        ("while", "void f() { while (x) {} }"),
    ] {
        assert_all(&Ban(construct(name)), Broken, &[program]);
        assert_all(&Require(construct(name)), Met, &[program]);
        assert_all(&Ban(construct(name)), Met, &[plain]);
        assert_all(&Require(construct(name)), Broken, &[plain]);
    }
}
