use super::{assert_all, decide, file, remarks};
use crate::model::RuleKind::{NoClass, NoGlobals};
use crate::model::RuleOutcome::{Broken, Met, Undetermined};

#[test]
fn constants_types_and_prototypes_are_not_globals() {
    assert_all(
        &NoGlobals,
        Met,
        &[
            "const int N = 9, M = 9; constexpr char C = '*'; static const int D[4][2] = {{0, 1}}; int const K{1};",
            "enum Cell { A, B }; enum class E : char { X }; struct P { int r, c; }; struct Q; typedef char Board[9][9];",
            "const char* NAME = \"go.txt\"; char const* const B = \"b\"; const char* WORDS[] = {\"a\"};",
            "const std::string NAME(\"go.txt\"); const vector<pair<int, int>> D = {{0, 1}}; using Row = vector<char>;",
            "int f(int), *g(); void h(Board); Board read(string); vector<int> k(const Board&, int n = 0); int (*rows())[9];",
            "const int N = 9; void f(char[][N], char (&)[N][N], int); bool g(char b[N][N]); int h(array<int, N>);",
            "extern int errno; extern const int N; extern \"C\" { int f(void); } using namespace std; using std::cout;",
            "#define N 9\n#if 0\nint old;\n#endif\n// int gone;\nint main() { int local; static const int D[] = {1}; }",
            "#define CONSTANT const int\nCONSTANT N = 9; typedef const int Fixed; Fixed M = 9;",
            "struct S { static const int N; static int f(); int x = 0; }; const int S::N = 9; static int g();",
            "template <class T, int N = 3> T f(T); template <class T> struct V; auto twice = [](int n) { int m = n; return m; };",
            "struct P { P(); ~P(); operator int(); friend bool operator<(P, P); }; P::P() = default; static_assert(true, \"\");",
            "using std::cout, std::cin; using P = pair<int, int>; void f(vector<int> v = {}, P p = {1, 2});",
            "int main() { static const int D[] = {1}; char** b = new char*[9]; delete[] *b; delete[] b; }",
            "int main() { for (int i = 0;;) { @ } }",
        ],
    );
}

#[test]
fn every_kind_of_lasting_variable_is_a_global() {
    assert_all(
        &NoGlobals,
        Broken,
        &[
            "int count;",
            "int size = 9;",
            "static bool seen[9][9];",
            "const int N = 9; char board[N][N] = {};",
            "ifstream in(\"go.txt\");",
            "const char NAME[] = \"go.txt\"; std::ifstream in(NAME);",
            "const int N = 9; vector<vector<char>> board(N, vector<char>(N));",
            "#define N 9\nvector<int> cells(N);",
            "enum { N = 9 }; vector<int> cells(N);",
            "random_device const seed; mt19937 random(seed());",
            "int f(), total;",
            "void (*step)(int);",
            "struct { int n; } state;",
            "struct P { int n; } *first;",
            "enum Turn { A } turn;",
            "namespace go { namespace { int n; } }",
            "extern int n = 1;",
            "extern \"C\" { int n; }",
            "vector<const char*> names;",
            "const char* at = \"ab\"; int main() { at++; }",
            "const char* name;",
            "int* const cells = new int[81];",
            "struct S { static int n; };",
            "struct S { inline static int n = 0; };",
            "void f() { static int calls = 0; }",
            "#define DECLARE(name) int name##_count\nDECLARE(stone);",
            "#ifndef DEBUG\nint n;\n#endif",
            "int n; int main() { @ }",
        ],
    );
}

#[test]
fn what_may_hide_a_global_is_undetermined() {
    assert_all(
        &NoGlobals,
        Undetermined,
        &[
            "vector<char> buffer(BUFSIZ);",
            "@@ ?? int",
            "int main() { if (1) } int n = 0; return n; }",
        ],
    );
}

#[test]
fn each_global_is_reported_once_at_its_own_line() {
    let files = [
        file("a.cpp", "#include \"go.h\"\n/* two\nlines */\nint total;\nint S::made = 0;"),
        file("b.cpp", "#include \"go.h\"\nvoid f() {\n  static int calls;\n}"),
        file(
            "go.h",
            "#ifndef GO_H\n#define GO_H\nextern int total;\nstruct S { static int made; };\n#endif",
        ),
    ];
    assert_eq!(
        remarks(&decide(&NoGlobals, &files)),
        [
            "go.h:4: `made` is a static member of `S`, which is a global variable by another name",
            "a.cpp:4: `total` is a global variable",
            "b.cpp:3: `calls` is a static local variable, which keeps its value between calls as a global does",
        ]
    );
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let text = "// caf\u{e9}\n#define A \\\n 1\nint total = A;\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = text.chars().map(|letter| letter as u8).collect();
    let with_bom = format!("\u{feff}{text}").into_bytes();
    let [crlf, cr] = ["\r\n", "\r"].map(|end| text.replace('\n', end).into_bytes());
    for bytes in [utf16, latin1, with_bom, crlf, cr] {
        let result = decide(&NoGlobals, &[file("main.cpp", bytes)]);
        assert_eq!(remarks(&result), ["main.cpp:4: `total` is a global variable"]);
    }
}

#[test]
fn plain_data_is_not_a_class_around_the_functions() {
    assert_all(
        &NoClass,
        Met,
        &[
            "struct P { int r, c; }; class Q { public: char cells[9][9]; }; enum class E { A }; template <class T> void f(T) {}",
            "struct P { int r; P(int r = 0) : r(r) {} ~P() {} bool operator==(const P& o) const { return r == o.r; } };",
            "struct B { char c[9]; B(); }; B::B() { for (char& x : c) x = '-'; }",
            "class P { int r; public: int row() const { return r; } void setRow(int r) { this->r = r; } };",
            "struct Less { bool operator()(P a, P b) const { return a.r < b.r; } };",
            "struct P { int r; friend void show(P p) { cout << p.r; cout << endl; } };",
            "namespace go { void f() { f(); } } // class Go { void f() {} };",
            "void Board::play() { while (true) {} }",
        ],
    );
}

#[test]
fn a_class_or_struct_that_does_the_work_is_one() {
    assert_all(
        &NoClass,
        Broken,
        &[
            "class Go { char b[9][9]; public: void mark(int r) { b[r][0] = 'B'; mark(r + 1); } };",
            "struct Go { char b[9]; void print(); }; void Go::print() { for (char c : b) cout << c; }",
            "struct Tools { static int twice(int n) { return 2 * n; } };",
            "struct Go { int n; int count(int r) { return r ? count(r - 1) : n; } };",
            "template <int N> class Go { int n; void f(); }; template <int N> void Go<N>::f() { n++; cout << n; }",
            "int main() { struct Fill { int n; void operator()(int r) { n++; (*this)(r); } } fill; }",
        ],
    );
    assert_all(
        &NoClass,
        Undetermined,
        &["struct P { int r; bool ok() const { return r >= 0 && r < 9; } };"],
    );
}
