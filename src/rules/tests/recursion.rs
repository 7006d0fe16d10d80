use super::{assert_all, decide, file, remarks};
use crate::model::RuleKind;
use crate::model::RuleOutcome::{Broken, Met, Undetermined};

const RECURSION: RuleKind = RuleKind::Recursion { touching: None };

fn touching_star() -> RuleKind {
    RuleKind::Recursion { touching: Some("*".into()) }
}

#[test]
fn functions_recurse_directly_or_through_each_other() {
    assert_all(
        &RECURSION,
        Met,
        &[
            "int f(int n) { return n ? f(n - 1) : 0; } int main() { f(3); }",
            "void b(int); void a(int n) { if (n) b(n); } void b(int n) { a(n - 1); } int main() { a(1); }",
            "void f(int, int = 0); int main() { f(1); } void f(int n, int d) { if (n) f(n - 1); }",
            "template <class T> T f(T n) { return n ? f<T>(n - 1) : n; } int main() { f(2); }",
            "template <size_t N> void f(char (&b)[N][N], int r) { if (r) f(b, r - 1); } int main() { char b[9][9]; f(b, 1); }",
            "namespace go { void f(int n) { if (n) go::f(n - 1); } } using namespace go; int main() { f(1); }",
            "namespace go { void f(int); } void go::f(int n) { if (n) f(n - 1); } int main() { go::f(1); }",
            "namespace { void f(int n) { if (n) ::f(n - 1); } } int main() { f(1); }",
            "int f(int n) { return n ? f(n - 1) : 0; } const int X = f(3); int main() {}",
            "int f(int n) { return n ? f(n - 1) : 0; } int main() { int x(f(3)); }",
            "int f(int n) { return n ? f(n - 1) : 0; } int main() { int k = 2; int x(f(k)); }",
            "void f(int n) { switch (n) { case 0: return; default: f(n - 1); } } int main() try { f(1); } catch (...) {}",
            "int count(vector<string>& b, int r, int c) { return r ? count(b, r - 1, c) : 0; } int main() { vector<string> b; count(b, 1, 2); }",
            "void fill(char b[][9], int r, int c) { for (auto [x, y] : D) fill(b, r + x, c + y); } int main() { char b[9][9]; fill(b, 1, 2); }",
            "void search(Board& b, Point p) { search(b, {p.r + 1, p.c}); } int main() { Board b; search(b, {1, 2}); }",
        ],
    );
}

#[test]
fn methods_lambdas_pointers_and_macros_recurse_too() {
    assert_all(
        &RECURSION,
        Met,
        &[
            "struct B { void f(int n) { if (n) this->f(n - 1); } }; int main() { B b; b.f(1); }",
            "class B { public: void f(int n = 2); }; void B::f(int n) { if (n) f(n - 1); } int main() { B().f(); }",
            "struct N { N* next; int size() { return next ? next->size() + 1 : 1; } }; int main() { N n; n.size(); }",
            "struct N { vector<unique_ptr<N>> all; void clear() { for (auto& n : all) n->clear(); } }; int main() { N n; n.clear(); }",
            "struct N { N* next; ~N() { delete next; } }; int main() { N n; }",
            "struct F { void operator()(int n) { if (n) (*this)(n - 1); } }; int main() { F f; f(2); }",
            "int main() { std::function<void(int)> f = [&](int n) { if (n) f(n - 1); }; f(2); }",
            "int main() { function<int(int, int)> f; f = [&](int r, int c) -> int { return r ? f(r - 1, c) : 0; }; f(2, 1); }",
            "int main() { auto f = [&](auto&& self, int n) -> void { if (n) self(self, n - 1); }; f(f, 2); }",
            "void f(int n) { auto step = [&](int d) { f(n - d); }; if (n) step(1); } int main() { f(1); }",
            "void f(int n) { each(n, [&](int m) { f(m); }); } int main() { f(1); }",
            "void f(int n) { void (*again)(int) = &f; if (n) (*again)(n - 1); } int main() { f(1); }",
            "void f(int n) { if (n) f(n - 1); } void run(void (*g)(int)) { g(1); } int main() { run(f); }",
            "#define GO(d) f(n - (d))\nvoid f(int n) { if (n) GO(1); } int main() { f(1); }",
            "#define EACH(i, n) for (int i = 0; i < n; \\\n i++)\nvoid f(int n) { EACH(i, n) { f(i); } } int main() { f(1); }",
            "#if 0\nit's old {\n#elif defined(__cplusplus) && 1 + 1 == 2\nvoid f() { f(); }\n#endif\nint main() { f(); }",
        ],
    );
}

#[test]
fn what_only_looks_like_recursion_is_not() {
    assert_all(
        &RECURSION,
        Broken,
        &[
            "void f(int n); void f(int n) { while (n--) {} } int main() { f(1); }",
            "void f() { /* f(); */ puts(\"f();\"); puts(R\"x(\" f(); )x\"); // f(); \\\n f();\n } int main() { f(); }",
            "void f(int a, int b) {} void f(int a) { f(a, 0); } int main() { f(1); }",
            "void f(char c) {} void f(string s) { for (char c : s) f(c); f(s[0]); } int main() { f(\"a\"); }",
            "void f(int n) {} void f(double x) { f((int)x); f(static_cast<int>(x)); f(1); } int main() { f(1.5); }",
            "typedef vector<char> Row; void f(const Row& r) {} void f(const vector<Row>& b) { for (const auto& r : b) f(r); } int main() { vector<Row> b; f(b); }",
            "int max(int a, int b) { return std::max(a, b); } int main() { max(1, 2); }",
            "struct P { int x; }; void swap(P& a, P& b) { swap(a.x, b.x); } int main() { P p; swap(p, p); }",
            "struct S { vector<int> v; int size() { return v.size(); } }; int main() { S s; s.size(); }",
            "void close(ifstream& in) { in.close(); } int main() { ifstream in; close(in); }",
            "void f() {} struct S { void f() { ::f(); } }; int main() { S s; s.f(); }",
            "struct A { virtual void f() {} }; struct B : A { void f() { A::f(); } }; int main() { B b; b.f(); }",
            "namespace a { void f() {} } namespace b { void f() { a::f(); } } int main() { b::f(); }",
            "int size(int n) { int size = n; return size; } int main() { size(1); }",
            "struct P { int x; }; ostream& operator<<(ostream& o, P p) { return o << p.x; } int main() { cout << P(); }",
            "int f() { return sizeof(f()); } int main() { f(); }",
            "",
        ],
    );
}

#[test]
fn recursion_that_never_runs_does_not_count() {
    assert_all(
        &RECURSION,
        Broken,
        &[
            "void f() {\n#if 0\nf();\n#endif\n} int main() { f(); }",
            "void f() {\n#ifdef DEBUG\nf();\n#endif\n} int main() { f(); }",
            "void f() { if (false) f(); return; f(); } int main() { f(); }",
            "void f() { f(); } void unused() { f(); } int main() { void f(); }",
            "int main() { function<void()> f = [&] { f(); }; }",
        ],
    );
    let result = decide(&RECURSION, &[file("main.cpp", "\nvoid f() { f(); }\nint main() {}")]);
    assert_eq!(remarks(&result), ["main.cpp:2: `f` is recursive, but the program never calls it"]);
}

#[test]
fn what_cannot_be_told_is_undetermined() {
    assert_all(
        &RECURSION,
        Undetermined,
        &[
            "void f(int) {} void f(char c) { f(mystery(c)); } int main() { f('a'); }",
            "void run(void (*g)()) { g(); } void f() { run(f); } int main() { f(); }",
            "void f(int n) { @@ f $ n ]] ; } int main() { f(1); }",
            "#if __has_include(<x>)\nvoid f() { f(); }\n#endif\nint main() { f(); }",
        ],
    );
}

#[test]
fn without_main_the_instructors_code_may_call_anything() {
    assert_all(
        &RECURSION,
        Met,
        &["int Board::count(int n) const { return n ? count(n - 1) : 0; }"],
    );
    assert_all(&RECURSION, Broken, &["Board::Board() { reset(); } void Board::reset() {}"]);
}

#[test]
fn calls_are_followed_across_files() {
    let mut files = vec![
        file(
            "a.c",
            "#include \"inc/ab.h\"\nvoid a(int n) { if (n) NEXT(n); }\nint main(void) { a(2); }",
        ),
        file("inc/ab.h", "#pragma once\n#define NEXT b\nvoid a(int), b(int);"),
        file("b.c", "#include \"inc/ab.h\"\nvoid b(int new) { a(new - 1); }"),
    ];
    assert_eq!(decide(&RECURSION, &files).outcome, Met);
    files[2] = file("b.c", "static void a(int n) {}\nvoid b(int n) { a(n); }");
    assert_eq!(decide(&RECURSION, &files).outcome, Broken);
}

#[test]
fn the_mark_is_found_however_it_gets_there() {
    let program = |before: &str, mark: &str, argument: &str| {
        format!(
            "{before}\nvoid f(char* b, int n, char m = '-') {{ b[n] = {mark}; if (n) f(b, n - 1, m); }}
             void start(char* b, char m) {{ f(b, 8, m); }}
             int main() {{ char b[9]; const char LOCAL = '*'; start(b, {argument}); }}"
        )
    };
    let programs = [
        program("", "'*'", "'x'"),
        program("", "\"*\"[0]", "'x'"),
        program("", "'\\x2a'", "'x'"),
        program("const char STAR = '*', MARK = STAR;", "MARK", "'x'"),
        program("#define MARK '*'", "MARK", "'x'"),
        program("enum class Cell : char { Free = '*' };", "char(Cell::Free)", "'x'"),
        program("struct Marks { static constexpr char FREE{'*'}; };", "Marks::FREE", "'x'"),
        program("const string MARK(\"*\");", "MARK[0]", "'x'"),
        program("char mark() { return '*'; }", "mark()", "'x'"),
        program("", "m", "'*'"),
        program("", "m", "LOCAL"),
        "void f(char* b, char m = '*'); int main() { f(0); } void f(char* b, char m) { *b = m; f(b + 1, m); }".into(),
    ];
    assert_all(&touching_star(), Met, &programs.each_ref().map(String::as_str));
}

#[test]
fn recursion_that_never_touches_the_mark_goes_to_review() {
    assert_all(
        &touching_star(),
        Undetermined,
        &[
            "void f(char* b, int n) { *b = n * 2; /* '*' */ f(b, n); } int main() { char b[9]; b[0] = '*'; f(b, 1); }",
            "const char M = '*'; void f(char M) { f(M); } void g(char* b) { *b = M; } int main() { f('b'); g(0); }",
            "void f() { puts(\"*** here ***\"); f(); } int main() { f(); }",
            "void f() { f(); } void unused(char* b) { *b = '*'; unused(b); } int main() { f(); }",
            "int g(char m) { return 1; } void f(int n) { f(n); } int main() { int n = g('*'); f(n); }",
        ],
    );
    assert_all(&touching_star(), Broken, &["int main() { putchar('*'); }"]);
}

#[test]
fn comparing_with_the_mark_is_no_sign_of_writing_it() {
    let program = |body: &&str| {
        format!(
            "enum Cell {{ Free = '*' }}; bool is(char a, char b) {{ return a == b; }}
             void put(char& cell, char m) {{ cell = m; }}
             void f(char* b, char m) {{ {body} f(b + 1, m); }}
             int main() {{ char b[9]; f(b, '*'); for (char& c : b) c = '*'; }}"
        )
    };
    let comparing = [
        "if (*b == '*') return;",
        "if (('*') != *b || *b == char(Cell::Free)) return;",
        "const char star = '*'; if (*b == star || *b == m) return;",
        "switch (*b) { case '*': return; }",
        "if (is(*b, '*') || strchr(b, '*')) return;",
    ];
    let writing = ["if (*b != '*') *b = '*';", "put(*b, m);", "memset(b, '*', 1);", "cout << m;"];
    for (outcome, bodies) in [(Undetermined, &comparing[..]), (Met, &writing)] {
        let programs: Vec<_> = bodies.iter().map(program).collect();
        assert_all(
            &touching_star(),
            outcome,
            &programs.iter().map(String::as_str).collect::<Vec<_>>(),
        );
    }
}
