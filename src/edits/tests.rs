use super::Mutant;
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
