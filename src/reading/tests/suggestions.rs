use super::*;

fn found(name: &str, text: &str) -> Vec<(usize, usize, Kind)> {
    let found = suggestions(&file(name, text));
    for bytes in resaved(text) {
        assert_eq!(suggestions(&File { name: name.into(), bytes }), found);
    }
    found.into_iter().map(|it| (it.line, it.last_line, it.kind)).collect()
}

/// Lines that all differ.
fn steps(range: std::ops::Range<usize>) -> String {
    range.map(|n| format!("    total = total * {n} + step(total);\n")).collect()
}

#[test]
fn tidy_code_in_any_style_has_none() {
    let styles = [
        "int f(int a) {\n    if (a) {\n        g(a,\n          1);\n    } else if (b)\n        h();\n    \
         else {\n        do {\n            i();\n        } while (a);\n    }\n    return 0;\n}\n",
        "int f(int a)\n{\n    while (a)\n    {\n        if (a)\n            g();\n        h();\n    }\n}\n",
        "int\nf (int a)\n{\n  while (a)\n    {\n      if (a)\n\tg ();\n      else\n\t{\n\t  h ();\n\t}\n    }\n}\n",
        "int f(int a)\n    {\n    while (a)\n        {\n        g();\n        }\n    }\n",
        "namespace n {\nclass A {\n public:\n  A() : a{1},\n        b(2) {\n    g();\n  }\n\n private:\n  int a;\n};\n}\n",
        "void f() {\n    switch (a) {\n    case 1:\n        g();\n        break;\n    case 2: {\n        h();\n    }\n    \
         default:\n        i();\n    }\n#if A\n    j();\n#endif\nend:\n    k();\n}\n",
    ];
    for style in styles {
        // Thrice in one function's worth, so that even one doubtful line would show.
        let (head, rest) = style.split_at(style.find("{\n").unwrap() + 2);
        let (body, end) = rest.split_at(rest.trim_end().rfind('\n').unwrap() + 1);
        let text = format!("{head}{}{end}", body.repeat(3));
        assert_eq!(found("a.cpp", &text).iter().find(|it| it.2 == Kind::UnevenIndentation), None);
        assert_eq!(found("a.cpp", style), [], "{style}");
    }
    let chain: String =
        (0..12).map(|n| format!("    else if (a == {n})\n        g({n});\n")).collect();
    let table = "        {1, 2, 3},\n".repeat(80);
    let text = format!(
        "void f() {{\n    int t[][3] = {{\n{table}    }};\n    if (a)\n        g();\n{chain}}}"
    );
    assert_eq!(found("a.c", &text), []);
}

#[test]
fn the_three_longest_functions_of_over_fifty_lines() {
    let function =
        |name: &str, at, lines| format!("int {name}() {{\n{}}}\n", steps(at..at + lines));
    assert_eq!(found("a.c", &function("f", 0, 49)), []);
    let text = [("a", 0, 50), ("b", 100, 70), ("c", 200, 60), ("d", 300, 80)]
        .map(|(name, at, lines)| function(name, at, lines))
        .concat();
    let long = |name: &str, lines| Kind::LongFunction { name: name.into(), lines };
    let expected = [(187, 268, long("d", 82)), (53, 124, long("b", 72)), (125, 186, long("c", 62))];
    assert_eq!(found("a.c", &text), expected);
    assert_eq!(
        found("a.py", &format!("def f():\n{}\nf()", steps(0..60))),
        [(1, 61, long("f", 61))]
    );
}

#[test]
fn nesting_from_the_fifth_level() {
    let nest = |head: &str, depth: usize| -> String {
        let line = |level, text| format!("{}{text}\n", "    ".repeat(level));
        (1..=depth).map(|level| line(level, head)).chain([line(depth + 1, "g();")]).collect()
    };
    let java = |depth| format!("class A {{ void f() {{\n{}}} }}", nest("if (a)", depth));
    assert_eq!(found("A.java", &java(4)), []);
    assert_eq!(found("A.java", &java(6)), [(6, 8, Kind::DeepNesting { depth: 6 })]);
    let python = format!("def f():\n{}", nest("while a:", 5));
    assert_eq!(found("a.py", &python), [(6, 7, Kind::DeepNesting { depth: 5 })]);
}

#[test]
fn a_block_of_six_statements_said_again() {
    let twice = |block: &str| format!("void f() {{\n{block}}}\nvoid g() {{\n{block}}}\n");
    let repeat = Kind::RepeatedBlock { first_line: 2, lines: 6 };
    assert_eq!(found("a.c", &twice(&steps(0..6))), [(10, 15, repeat)]);
    assert_eq!(found("a.c", &twice(&steps(0..5))), []);
    assert_eq!(found("a.c", &twice(&steps(0..1).repeat(20))), []);
}

#[test]
fn three_lines_out_of_step() {
    let text =
        "void f() {\n    a();\n b();\n    if (c) {\n    d();\n    }\n     e();\n    g();\n}\n";
    assert_eq!(found("a.c", text), [(3, 7, Kind::UnevenIndentation)]);
    assert_eq!(found("a.c", &text.replace("\n b", "\n    b")), []);
    assert_eq!(found("a.c", "void f() {\na();\nb();\nc();\n}"), [(2, 4, Kind::UnevenIndentation)]);
    assert_eq!(found("a.c", &text.replace("}\n", "\n")), []);
}
