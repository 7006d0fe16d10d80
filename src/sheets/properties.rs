//! Seeded properties of everything here that parses. `PROPTEST_CASES=100000` makes it a fuzzer.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::Points;

const SHEETS: &[&str] = &[
    "submission,deduction,decision,comment,format\nada,2.5,hold,\"a, b\",1\nbo,,zero,,1\n",
    "Student,ID,Section,Lab (5)\n    Points Possible,,,20.00\n\"Lin, Ada\",41,A,EX\n",
    "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\nParticipant 7,Ada Lin,,20,\"9 May 2026, 9:14 PM\"\n",
    "Last Name\tUsername\tLab [Total Pts: 20 Score] |77\nLin\tada\t\n",
    "OrgDefinedId;Lab Points Grade <Numeric MaxPoints:20>;End-of-Line Indicator\n#007;;#\n",
    "name,email\nAda Lin,ada@example.edu\n",
];

fn encoded(text: &str, encoding: u8) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        0 => text.into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_row_is_the_same_however_the_file_was_saved(
        hundredths in 0_i64..10_000,
        comment in "[a-zé=@]([a-zé,;\"\t\n ]{0,12}[a-z])?",
        separator in select(&[",", ";", "\t"][..]),
        decimal in select(&[".", ","][..]),
        title in select(&["", "Marks, week 7\n\n", "sep=;\n"][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        encoding in 0_u8..5,
    ) {
        let amount = format!("{}{decimal}{:02}", hundredths / 100, hundredths % 100);
        let row = ["José", &amount, &text_cell(&comment)].map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")));
        let [header, empty] = [["Submission", "DEDUCTION", " comment"], [""; 3]].map(|row| row.join(separator));
        let text = format!("{title}{header}\n{empty}\n{}\n\n", row.join(separator)).replace('\n', line_end);
        let marks = MarksFile::parse(&encoded(&text, encoding), &[]).unwrap();
        let content = marks.entries()[0].1;
        prop_assert_eq!(marks.entries()[0].0, "José");
        prop_assert_eq!(&content.deduction, &Some(&Points::from(hundredths) / &Points::from(100)));
        prop_assert_eq!(&content.comment, &Some(comment));
    }

    #[test]
    fn a_text_cell_is_no_formula_and_can_be_undone(text in "['=+@ \ta-c-]{0,5}") {
        let cell = text_cell(&text);
        prop_assert!(!cell.trim_start_matches(' ').starts_with(['=', '+', '-', '@']));
        prop_assert_eq!(plain_cell(&cell), &text);
    }

    #[test]
    fn a_damaged_sheet_is_read_or_refused_by_name(
        sheet in select(SHEETS),
        changes in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), select(&b",;\"\n|([:.0"[..])]), 0..5),
    ) {
        let mut bytes = sheet.as_bytes().to_vec();
        for (place, byte) in changes {
            bytes.insert(place.index(bytes.len()), byte);
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let filled = Roster::read(file.path(), None, "lab").and_then(|roster| roster.fill(&[]));
        for error in [MarksFile::read(file.path(), &[]).err(), filled.err()].into_iter().flatten() {
            prop_assert!(error.to_string().contains(file.path().to_str().unwrap()));
        }
    }

    #[test]
    fn a_number_has_the_sign_that_was_written(cell in "[-+0-9., 'é]{0,9}") {
        if let Ok(number) = number::parse(&cell, b';') {
            prop_assert!(number.is_zero() || (number < Points::zero()) == cell.contains('-'));
        }
    }
}
