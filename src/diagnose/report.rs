//! Reads what a sanitizer wrote on standard error.
//!
//! The program can write there too, and so pass on a secret case. Hence only a fixed sentence and
//! a line of the student's own source are ever taken from it.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{File, Place, Remark};
use crate::text;

pub const ENDLESS: &str = "the recursion never ends, or goes too deep for the stack. Check that \
    every path reaches a base case, and that a place is marked as visited before the next call.";
pub const LEAK: &str = "the memory allocated here is never freed";
const OUT_OF_BOUNDS: &str = "an index is out of bounds. Check it against the size before using it.";
const SHALLOW_COPY: &str = "two objects hold the same memory, and one of them has already freed \
    it. That comes from a shallow copy: the class needs a copy constructor and an `operator=` that \
    copy the contents, not the pointer.";
const DOUBLE_FREE: &str = "the same memory is freed twice";
const AFTER_FREE: &str = "memory is used after it was freed";

/// Words of a report, and what they mean. The first that fits counts.
const MEANINGS: [(&[&str], &str); 22] = [
    (&["Sanitizer: stack-overflow"], ENDLESS),
    (&["attempting double-free"], DOUBLE_FREE),
    (&["heap-use-after-free"], AFTER_FREE),
    (
        &["alloc-dealloc-mismatch"],
        "memory is freed the wrong way: `new[]` needs `delete[]`, `new` needs `delete`, and `malloc` needs `free`",
    ),
    (
        &["new-delete-type-mismatch"],
        "an object is deleted through a pointer to its base class, whose destructor is not `virtual`",
    ),
    (&["which was not malloc"], "this frees memory that did not come from `new` or `malloc`"),
    (
        &["stack-use-after-"],
        "a local variable is used through a pointer or a reference after it is gone",
    ),
    (
        &[
            "out of bounds for type",
            "buffer-overflow",
            "buffer-underflow",
            "Assertion '__n < this->size()",
            "Assertion '__pos <= size()",
            "insufficient space for an object",
        ],
        OUT_OF_BOUNDS,
    ),
    (
        &["instance of 'std::out_of_range'", "exception of type std::out_of_range"],
        "an index, a key or a number is out of range, and nothing catches the exception",
    ),
    (
        &["Assertion '!this->empty()", "Assertion '!empty()"],
        "this takes an element from a container that is empty",
    ),
    (
        &["instance of 'std::invalid_argument'", "exception of type std::invalid_argument"],
        "text that is not a number is converted to one, and nothing catches the exception",
    ),
    (
        &["terminate called after throwing", "uncaught exception of type"],
        "an exception is thrown here, and nothing catches it",
    ),
    (&["null pointer", "points to the zero page"], "a null pointer is used"),
    (&["division by zero", "Sanitizer: FPE"], "this divides by zero"),
    (
        &["signed integer overflow"],
        "the result is too large for its type; a wider one, such as `long long`, may hold it",
    ),
    (&["end of a value-returning function"], "the function reaches its end without a `return`"),
    (
        &["not a valid value for type"],
        "this reads a value that was never set, or that was overwritten",
    ),
    (
        &["variable length array bound", "allocation-size-too-big"],
        "the size given for this array is zero, negative or far too large",
    ),
    (
        &["Sanitizer: SEGV", "misaligned address"],
        "this uses memory that is not the program's, through a bad pointer or an index far out of bounds",
    ),
    (&["Assertion `", "Assertion failed: ("], "an `assert` fails"),
    (&["detected memory leaks"], LEAK),
    (
        &["runtime error: ", "ERROR: AddressSanitizer: "],
        "the program does something here whose result the language leaves undefined",
    ),
];

static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^\s*#\d+ 0x[0-9a-f]+ in (.+?):(\d+)(?::\d+)?$|^(.+?):(\d+):\d+: runtime error";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Debug)]
pub struct Report {
    pub meaning: &'static str,
    pub place: Option<Place>,
}

impl From<Report> for Remark {
    fn from(report: Report) -> Self {
        Self { message: report.meaning.to_owned(), place: report.place }
    }
}

pub fn read(stderr: &[u8], own: &[&File]) -> Option<Report> {
    let text = String::from_utf8_lossy(stderr);
    let is_start = |line: &&str| line.contains("Sanitizer: ") || line.contains(": runtime error: ");
    let start = text.lines().position(|line| is_start(&line))?;
    // An exception or an assertion speaks just before the abort that is reported.
    let before = if text.contains("Sanitizer: ABRT") { 6 } else { 0 };
    let head: Vec<_> = text.lines().skip(start.saturating_sub(before)).take(before + 3).collect();
    let fits =
        |signs: &[&str]| signs.iter().any(|sign| head.iter().any(|line| line.contains(sign)));
    let (_, meaning) = MEANINGS.iter().find(|(signs, _)| fits(signs))?;
    let stack = text.lines().skip(start).take_while(|line| !line.is_empty() || *meaning == LEAK);
    let places: Vec<_> = stack.filter_map(|line| frame(line, own)).collect();
    let place = match *meaning {
        // The stack may run out in any helper; the call that fills it is the one that repeats.
        ENDLESS => {
            places.iter().rev().max_by_key(|&place| places.iter().filter(|&it| it == place).count())
        }
        _ => places.first(),
    };
    let is_shared =
        [DOUBLE_FREE, AFTER_FREE].contains(meaning) && was_freed_by_an_owner(&text, own);
    Some(Report { meaning: if is_shared { SHALLOW_COPY } else { meaning }, place: place.cloned() })
}

/// Freed by the student's destructor, and not because they deleted the object itself.
fn was_freed_by_an_owner(report: &str, own: &[&File]) -> bool {
    let mut freeing = report.lines().skip_while(|line| !line.starts_with("freed by thread"));
    freeing.find(|line| frame(line, own).is_some()).is_some_and(|line| line.contains("::~"))
}

fn frame(line: &str, own: &[&File]) -> Option<Place> {
    let found = FRAME.captures(line)?;
    let (path, line) = (found.get(1).or(found.get(3))?, found.get(2).or(found.get(4))?);
    own_place(path.as_str(), line.as_str(), own)
}

/// The place, if it is a line of one of the student's files. `path` may have more in front.
pub fn own_place(path: &str, line: &str, own: &[&File]) -> Option<Place> {
    let is_meant = |file: &&&File| {
        path.strip_suffix(&file.name).is_some_and(|front| {
            (front.is_empty() || front.ends_with(['/', ' '])) && !front.contains("/usr/")
        })
    };
    let file = own.iter().filter(is_meant).max_by_key(|file| file.name.len())?;
    let lines = 1 + memchr::memchr2_iter(b'\n', b'\r', &file.bytes).count();
    let line = line.parse().ok().filter(|line| (1..=lines).contains(line))?;
    Some(Place { file: text::printable(&file.name), line })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const PIECES: [&str; 14] = [
        "\n",
        "main.c",
        ":2",
        ":99999999999999999999",
        ":3: runtime error: ",
        "SECRET",
        "é",
        "    #1 0x1 in ",
        "ERROR: AddressSanitizer: ",
        "stack-overflow",
        "ABRT",
        "freed by thread",
        ":1: warning: ",
        "'x' uninitialized",
    ];

    #[test]
    fn an_uncaught_exception_is_known_in_the_words_of_libcxx() {
        let printed = "libc++abi: terminating due to uncaught exception of type std::out_of_range: vector\n\
            ==7==ERROR: AddressSanitizer: ABRT on unknown address\n    #8 0x1003 in main main.cpp:2";
        let main = File { name: "main.cpp".into(), bytes: b"\n\n".into() };
        let remark = Remark::from(read(printed.as_bytes(), &[&main]).unwrap()).to_string();
        assert!(
            remark.starts_with("main.cpp:2: an index, a key or a number is out of range"),
            "{remark}"
        );
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn nothing_that_a_program_prints_gets_into_a_diagnosis(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..30)
        ) {
            let (main, printed) = (File { name: "main.c".into(), bytes: b"\n\n".into() }, pieces.concat());
            if let Some(report) = read(printed.as_bytes(), &[&main]) {
                prop_assert!(report.place.as_ref().is_none_or(|it| it.file == "main.c" && it.line <= 3));
                prop_assert!(!Remark::from(report).to_string().contains("SECRET"));
            }
            crate::diagnose::warnings::read(&printed, &[&main]);
        }
    }
}
