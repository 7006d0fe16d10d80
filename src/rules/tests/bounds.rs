//! What cannot be read in bounded time and memory, or without the library's headers, is undetermined.

use super::assert_all;
use crate::model::RuleKind;
use crate::model::RuleOutcome::{Broken, Met, Undetermined};

const RECURSION: RuleKind = RuleKind::Recursion { touching: None };

#[test]
fn code_under_a_macro_of_the_library_is_not_guessed_at() {
    let recursive = "#include <climits>\nint f(int n) {\n#if INT_MAX > 40000\nif (n) f(n - 1);\n#endif\nreturn 0; }\nint main() { f(1); }";
    assert_all(&RECURSION, Undetermined, &[recursive]);
    let under =
        |condition| format!("#include <cstdio>\n{condition}\nint count;\n#endif\nint main() {{}}");
    assert_all(&RuleKind::NoGlobals, Undetermined, &[&under("#ifdef EOF"), &under("#ifndef EOF")]);
    assert_all(&RuleKind::NoGlobals, Broken, &[&under("#ifndef DEBUG")]);
    assert_all(
        &RuleKind::NoGlobals,
        Met,
        &["#ifndef M_PI\n#define M_PI 3.14\n#endif\nint main() {}"],
    );
}

#[test]
fn very_many_overloads_and_text_that_is_no_code_are_given_up_on() {
    let overload = |n| format!("struct S{n} {{}}; int f(S{n} s) {{ return f(nothing()); }}\n");
    let overloads = String::from_iter((0..1600).map(overload));
    let heirs = String::from_iter(
        (1..2000).map(|n| format!("struct S{n} : S{} {{ int g() {{ return h(); }} }};\n", n - 1)),
    );
    let (prose, nested) =
        ("It is a truth, and one that we hold. ".repeat(24_000), "a<".repeat(450_000));
    assert_all(&RECURSION, Undetermined, &[&overloads, &heirs, &prose, &nested]);
}
