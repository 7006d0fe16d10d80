//! A small problem for the tests that grade a class, and programs that earn a known mark on it.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::support::{Desk, zip};

pub const PROBLEM: &str = r#"format = 1
[build]
command = "gcc main.c -o program.exe"
run = "./program.exe"
"#;

/// A desk with the problem `double`: four cases of 25 points, to be solved in `main.c`.
pub fn classroom() -> Desk {
    let desk = Desk::with(&[("double/problem.toml", PROBLEM)]);
    add_cases(&desk, 4);
    desk
}

pub fn add_cases(desk: &Desk, count: u32) {
    for number in 1..=count {
        desk.write(&format!("double/sample/{number}.in"), format!("{number}\n"));
        desk.write(&format!("double/sample/{number}.ans"), format!("{}\n", 2 * number));
    }
}

/// A program that is right on the first `cases` cases.
pub fn passing(cases: u32) -> Vec<u8> {
    format!(
        "#include <stdio.h>\nint main(void) {{\n  int n;\n  scanf(\"%d\", &n);\n  \
         printf(\"%d\\n\", n <= {cases} ? 2 * n : 0);\n}}\n"
    )
    .into_bytes()
}

/// A program that earns this mark on the four cases.
pub fn worth(mark: u32) -> Vec<u8> {
    passing(mark / 25)
}

pub fn zipped(mark: u32) -> Vec<u8> {
    zip(&[("lab/main.c", worth(mark))])
}

pub fn write_all(desk: &Desk, folder: &str, files: &[(&str, Vec<u8>)]) {
    for (name, bytes) in files {
        desk.write(&format!("{folder}/{name}"), bytes);
    }
}

/// Checks every result in `out`: its name, and its mark or, unless it is graded, its status.
#[track_caller]
pub fn assert_marks(desk: &Desk, expected: &[(&str, &str)]) {
    let all: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    let results = all["results"].as_array().unwrap();
    let marks = results.iter().map(|result| {
        let mark = match result["status"].as_str().unwrap() {
            "graded" => result["score"].to_string(),
            status => status.to_owned(),
        };
        (result["submission"].as_str().unwrap(), mark)
    });
    let expected: BTreeMap<_, _> =
        expected.iter().map(|(id, mark)| (*id, mark.to_string())).collect();
    assert_eq!(marks.collect::<BTreeMap<_, _>>(), expected, "\n{}", desk.read("out/gradebook.csv"));
}

/// Checks that one field of a result in `out` holds some text.
#[track_caller]
pub fn assert_tells(desk: &Desk, submission: &str, field: &str, text: &str) {
    let told = desk.result("out", submission)[field].to_string();
    assert!(told.contains(text), "{submission}: no {text:?} in {field}: {told}");
}

/// Every file below a folder, with its content.
pub fn contents(desk: &Desk, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let root = desk.path(folder);
    let entries = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
        let name = entry.path().strip_prefix(&root).unwrap().display().to_string();
        (name, fs::read(entry.path()).unwrap())
    });
    files.collect()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Types into one cell of the marks file in `out`.
pub fn enter(desk: &Desk, submission: &str, column: &str, value: &str) {
    let text = desk.read("out/marks.csv");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    let cells = |row: csv::StringRecord| Vec::from_iter(row.iter().map(str::to_owned));
    let mut rows = Vec::from_iter(reader.records().map(Result::unwrap).map(cells));
    let column = rows[0].iter().position(|heading| heading == column).unwrap();
    rows.iter_mut().find(|row| row[0] == submission).unwrap()[column] = value.to_owned();
    let mut writer = csv::Writer::from_path(desk.path("out/marks.csv")).unwrap();
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
}

/// The words of a page in `out`, with one space between them.
pub fn page(desk: &Desk, name: &str) -> String {
    let markup = regex::Regex::new(r"(?s)<head>.*</head>|<[^>]*>").unwrap();
    let html = desk.read(&format!("out/{name}.html"));
    Vec::from_iter(markup.replace_all(&html, " ").split_whitespace()).join(" ")
}

#[track_caller]
pub fn assert_holds(text: &str, piece: &str) {
    assert!(text.contains(piece), "no {piece:?} in:\n{text}");
}
