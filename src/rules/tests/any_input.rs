//! Whatever a file holds, the rules end, and without a panic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{decide, file, strings};
use crate::model::RuleOutcome::{Broken, Met, Undetermined};
use crate::model::{Action, Features, Rule, RuleKind, Submission};
use crate::rules::{Sources, check, compiled_lines};

const PIECES: &str = "int |char |const |static |auto |void |struct S |class T : S |enum |typedef |\
    using |namespace |template <class T> |operator|~|f|g|S|main|this|new |delete |return |if |for |\
    (|)|{|}|[|]|<|>|;|,|*|&|=|.|->|::|...|?|:|!|-|/|<<|0|9223372036854775807|1.5e+|'*'|'|\"|R\"x(|\\|\
    /*|*/|//|\n|\r|\0|\u{e9}|#|##|\n#define f(|\n#define g |\n#if |\n#elif |\n#else\n|\n#endif\n|\
    defined |\n#include \"main.cpp\"\n|void f(int n) { |f(n - 1);|int main() { f(1); }|[&](auto f) { |\
    struct S { S* g; void f() { |g->f();|typedef S S;|auto g = g;|S operator+(S) { |return S() + S();";

/// Whole statements, since Python and Java with a syntax error are not read any further.
const PYTHON_LINES: &str = "f = g|g = f|f = f.f|f = lambda f: f(f)|from main import f|from main import *|\
    import main as g|from . import g|class f(g): g = f|class g(f, g):\n def f(g): g.f = g.f.f(super().f)|\
    def f(g=[]): global f; g.append(f)|def g(): nonlocal f; f += 1|f.g[f].f = g|del f, g.f|f(*g)(f)|\
    @f\ndef g(): return [f for f in g if (g := f)]|with f as (g, f.g): f: g|global g|print f|\
    def f(): global h; h.add(main.g)|match f:\n case g(f=[g, *f]) as f: '*'";
const JAVA_MEMBERS: &str = "class f extends g { f f; }|class g extends f implements g { g() { super(); } }|\
    static f f = f.f, g[] = {};|f f(f... f) { return f.f(f).f(); }|static { var f = f; f.f++; }|\
    void g() { var g = g.f(); g.add(g[0] + g); }|enum f { f { void f() { f(); } } }|g g = f -> g.g(f::new);|\
    record g(g g) { g { this.g(); } }|void main(Main this) { new f() { f f() { super.f(this); } }; }|\
    interface f { int f = '*'; <f extends g> f f(); }|Main() { this(); }";

fn decide_everything(bytes: &[u8]) {
    let features = Features {
        calls: strings(&["f"]),
        headers: strings(&["math.h"]),
        constructs: strings(&["recursion", "pointer", "copy-constructor"]),
    };
    let rules = [
        RuleKind::Recursion { touching: Some("*".into()) },
        RuleKind::NoGlobals,
        RuleKind::NoClass,
        RuleKind::Ban(features.clone()),
        RuleKind::Require(features),
    ]
    .map(|kind| Rule { name: String::new(), kind, action: Action::Flag });
    for source in ["main.cpp", "main.c", "main.py", "Main.java"].map(|name| file(name, bytes)) {
        let sources = Sources { own: vec![&source], ..Sources::default() };
        for result in check(&rules, &Submission::default(), &sources).into_iter().flatten() {
            assert_eq!(result.outcome == Met, result.remarks.is_empty());
        }
        _ = crate::edits::mutants(&source, &compiled_lines(&source));
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_jumble_of_code_gets_a_result(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..50)
    ) {
        decide_everything(pieces.concat().as_bytes());
    }

    #[test]
    fn any_tangle_of_python_or_java_gets_a_result(
        lines in prop::collection::vec(prop::sample::select(Vec::from_iter(PYTHON_LINES.split('|'))), 0..10),
        members in prop::collection::vec(prop::sample::select(Vec::from_iter(JAVA_MEMBERS.split('|'))), 0..8),
    ) {
        decide_everything(lines.join("\n").as_bytes());
        decide_everything(format!("class Main {{ {} }}", members.concat()).as_bytes());
    }

    #[test]
    fn any_bytes_get_a_result(bytes in prop::collection::vec(any::<u8>(), 0..100)) {
        decide_everything(&bytes);
    }
}

#[test]
fn deep_nesting_is_followed_or_undetermined() {
    let nested = |depth, open: &str, close: &str| {
        let text =
            format!("int n; int main() {{ {}n{}; }}", open.repeat(depth), close.repeat(depth));
        decide(&RuleKind::NoGlobals, &[file("main.cpp", text)]).outcome
    };
    for (open, close) in [("(", ")"), ("{", ";}"), ("n + ", ""), ("if (n) n; else ", "")] {
        assert_eq!(nested(300, open, close), Broken, "{open}");
        assert_eq!(nested(20_000, open, close), Undetermined, "{open}");
    }
}

#[test]
fn macros_and_includes_that_explode_are_undetermined() {
    let doubling: String = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    let includes_itself = "#include \"main.cpp\"\n".repeat(2);
    for text in [doubling + "M0", "#define f(x) x(x)\nf(f(f))(".into(), includes_itself] {
        assert_eq!(
            decide(&RuleKind::NoGlobals, &[file("main.cpp", &text)]).outcome,
            Undetermined,
            "{text}"
        );
    }
}
