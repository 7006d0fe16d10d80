mod shapes;
mod suggestions;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::{File, Shape};

fn file(name: &str, text: &str) -> File {
    File { name: name.to_owned(), bytes: text.into() }
}

/// The same text as other editors would save it.
fn resaved(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\t', "        ").replace("    ", "\t").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
    ]
}

#[test]
fn a_shape_counts_unless_it_is_common_in_the_class() {
    let shape = |digest: &str, tokens| Shape { digest: digest.to_owned(), tokens };
    let (short, long) = (shape("a", 150), shape("b", 900));
    let class = |shape, alike: usize, size: usize| {
        let mut shapes = vec![Some(shape); alike];
        shapes.resize(size, None);
        copies(&shapes).len()
    };
    assert_eq!([class(&short, 2, 2), class(&short, 4, 30), class(&short, 10, 200)], [1; 3]);
    assert_eq!([class(&short, 1, 2), class(&short, 5, 30), class(&short, 11, 200)], [0; 3]);
    assert_eq!([class(&long, 5, 30), class(&long, 20, 30), class(&long, 21, 30)], [1, 1, 0]);
    let (one, other, lone) = (Some(&long), Some(&short), shape("c", 150));
    assert_eq!(copies(&[one, None, other, Some(&lone), None, other, one]), [[0, 6], [2, 5]]);
}

#[test]
fn nesting_of_any_depth_leaves_the_stack_alone() {
    for (name, open, close) in [("a.c", "if (a) {", "}"), ("a.c", "do ", ";"), ("a.py", "f(", ")")]
    {
        let file = file(name, &(open.repeat(20_000) + &close.repeat(20_000)));
        suggestions(&file);
        shape(&[file], &[]);
    }
}

fn scrambled() -> impl Strategy<Value = String> {
    const PIECES: &str = "{|}|{|}|(|)|[|]|<|>|;|;|:|::|,|.|=|*|->|@|#|\\|\"|'|\"\"\"|f\"|R\"|/*|*/|//|\n|\n|\
        \n  |\t|é|0|1e|a |b |f()|if |else |for |in |do |case |def |class |struct |enum |int |lambda |\
        operator|package |#define |#include |import |try ";
    let pieces = select(PIECES.split('|').collect::<Vec<_>>());
    prop::collection::vec(pieces, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn no_text_panics(text in scrambled(), name in select(&["a.c", "a.cpp", "a.java", "a.py"])) {
        for found in suggestions(&file(name, &text.repeat(8))) {
            prop_assert!(1 <= found.line && found.line <= found.last_line);
        }
        shape(&[file(name, &("x = 1;\n".repeat(40) + &text))], &[file(name, &text)]);
    }
}
