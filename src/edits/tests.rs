use super::{Mismatch, Mutant, Outputs, Revision, Source};
use crate::model::File;

fn file(name: &str, text: impl AsRef<[u8]>) -> File {
    File { name: name.to_owned(), bytes: text.as_ref().to_vec() }
}

fn mutants(file: &File) -> anyhow::Result<Vec<Mutant>> {
    super::mutants(file, &crate::rules::compiled_lines(file))
}

const PROGRAM: &str = "#define LIMIT 9 // a side
int sum(int n) {
    if (!n) return 0;
    int total = 0; // 1 < 2
    for (int i = 2; i < n; i++)
        total += i;
#if 0
    total = 5;
#endif
    cerr << total + 1;
    return total;
}
";

#[test]
fn bugs_are_planted_in_order_and_only_in_code_that_matters() {
    let planted = mutants(&file("sum.cpp", PROGRAM)).unwrap();
    let found: Vec<_> =
        planted.iter().map(|it| format!("{}: {}", it.line, it.description)).collect();
    assert_eq!(
        found,
        [
            "1: changed `9` to `10`",
            "1: changed `9` to `8`",
            "3: dropped `!`",
            "3: dropped `return 0;`",
            "3: changed `0` to `1`",
            "4: changed `0` to `1`",
            "5: changed `2` to `3`",
            "5: changed `2` to `1`",
            "5: changed `<` to `<=`",
            "5: changed `<` to `>`",
            "5: changed `n` to `n - 1`",
            "5: changed `++` to `--`",
            "6: dropped `total += i;`",
            "6: changed `+=` to `-=`",
            "6: changed `+=` to `=`",
        ]
    );
    for mutant in planted {
        let source = String::from_utf8(mutant.source).unwrap();
        let pairs = (1..).zip(source.lines().zip(PROGRAM.lines()));
        let changed: Vec<_> =
            pairs.filter(|(_, (new, old))| new != old).map(|(line, _)| line).collect();
        assert_eq!(changed, [mutant.line], "{source}");
    }
}

#[test]
fn the_other_bytes_stay_as_they_were_saved() {
    let planted = mutants(&file("a.c", b"char *s = \"caf\xe9\";\r\nint n = 0;\r\n")).unwrap();
    let sources: Vec<_> = planted.iter().map(|mutant| mutant.source.as_slice()).collect();
    assert_eq!(sources, [b"char *s = \"caf\xe9\";\r\nint n = 1;\r\n"]);
}

#[test]
fn another_language_is_refused_by_name() {
    let error = mutants(&file("model.py", "print(1 + 1)")).unwrap_err();
    assert_eq!(error.to_string(), "cannot plant bugs in model.py: it is not C or C++");
}

const EVERY_KIND: [(&str, &str); 2] = [
    (
        "main.cpp",
        "int f(int *a, int n) { int s, t[3]; while (n > 0) { if (!n) s = 1; if (a[n] / 2); s += n; }\n\
         for (;;) n--; switch (n) { case 1: f(a, n); case 2: break; } return s; } // é\n\
         int main() { float x; scanf(\"%d,%f\", n, &x); printf(\"é %2d%%\\n\", x); cout << \"a\" << x << endl; return 1; }\n",
    ),
    (
        "main.py",
        "def f(a, b=()):\n    for i in a:\n        if not i or b == []:\n            c += i\n        else:\n\
         \x20           return False\n    while a < b:\n        print(f'é {a:3} {{', 'x' % a, a[i])\n\nf(input('é'), [1])\n",
    ),
];

#[test]
fn whatever_is_cut_from_a_program_every_edit_of_it_can_be_made_and_keeps_the_lines() {
    let expected = "Sum: 02.50 é\n1 2\n".to_owned();
    let mismatch = Mismatch { printed: "é a 2".to_owned(), expected: expected.clone() };
    let outputs = Outputs { mismatches: vec![mismatch], answers: vec![expected] };
    let (mut random, mut made) = (fastrand::Rng::with_seed(7), 0);
    for (name, program) in EVERY_KIND.iter().cycle().take(200) {
        let mut bytes = program.as_bytes().to_vec();
        let start = random.usize(..bytes.len());
        bytes.drain(start..bytes.len().min(start + random.usize(..12)));
        let first = Revision::of(&file(name, bytes));
        let source = Source::read(&first.file).unwrap();
        let edits = [source.edits(&outputs), source.punctuation()].concat();
        for edit in edits.iter().cloned().chain(edits.iter().filter_map(|it| source.probe(it))) {
            assert_eq!(first.edited(&edit).lines().count(), first.lines().count());
            made += 1;
        }
        let shared = (1..).zip(&edits).filter(|(_, it)| source.can_share_build(it));
        assert!(source.with_switches(&Vec::from_iter(shared)).len() > first.file.bytes.len());
    }
    assert!(made > 5000, "{made}");
}
