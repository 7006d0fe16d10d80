//! Rosters and marks files that a spreadsheet saved as `.xlsx`.

use std::fs;

use crate::classroom::*;
use crate::support::{Desk, zip};

const GRADE: &str = "grade double class --out out";

/// The smallest workbook that ECMA-376 allows. A cell that reads as a number is stored as one.
fn workbook(sheets: &[&[&[&str]]]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |text: &&str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    let row = |cells: &&[&str]| format!("<row>{}</row>", String::from_iter(cells.iter().map(cell)));
    let (mut parts, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (rows, n) in sheets.iter().zip(1..) {
        let rows = String::from_iter(rows.iter().map(row));
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/sheet{n}.xml"), sheet));
        names += &format!("<sheet name=\"Sheet{n}\" sheetId=\"{n}\" r:id=\"r{n}\"/>");
        links += &format!(
            "<Relationship Id=\"r{n}\" Type=\"{TYPES}/worksheet\" Target=\"worksheets/sheet{n}.xml\"/>"
        );
    }
    let main = format!(
        "<Relationship Id=\"r\" Type=\"{TYPES}/officeDocument\" Target=\"xl/workbook.xml\"/>"
    );
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{main}</Relationships>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r=\"{TYPES}\"><sheets>{names}</sheets></workbook>"),
        ),
    ]);
    zip(&parts)
}

fn class() -> Desk {
    let desk = classroom();
    write_all(&desk, "class", &[("4101/main.c", worth(100)), ("4102/main.c", worth(75))]);
    desk
}

#[test]
fn a_roster_is_read_from_a_workbook() {
    let desk = class();
    let roster: &[&[&str]] =
        &[&["id", "name"], &["4101", "Ada Lin"], &["4102", "Zoë"], &["4103", "Cy"]];
    desk.write("roster.xlsx", workbook(&[roster]));
    desk.run(&format!("{GRADE} --roster roster.xlsx")).exits(0);
    assert_holds(&desk.read("out/import-list.csv"), "4101,Ada Lin,100\n4102,Zoë,75\n4103,Cy,\n");
}

#[test]
fn the_marks_file_may_be_saved_as_a_workbook_beside_itself() {
    let desk = class();
    desk.run(GRADE).exits(0);
    let notes: &[&[&str]] = &[&["To do"], &["Book a room"]];
    let marks: &[&[&str]] =
        &[&["submission", "deduction", "comment"], &["4102", "2.4999999999999996", "Très bien"]];
    desk.write("out/marks.xlsx", workbook(&[notes, marks]));
    desk.run("regrade out").exits(0).says("out/marks.xlsx");
    assert_marks(&desk, &[("4101", "100"), ("4102", "72.5")]);
    assert_holds(&page(&desk, "feedback/4102"), "Très bien");

    enter(&desk, "4101", "deduction", "1");
    desk.run("regrade out").exits(2).says("hold different decisions");
    fs::remove_file(desk.path("out/marks.csv")).unwrap();
    desk.run("regrade out").exits(0).says("No marks changed");
}

#[test]
fn a_workbook_that_could_be_read_two_ways_or_not_at_all_is_refused() {
    let desk = class();
    let marks: &[&[&str]] = &[&["submission", "deduction"], &["4102", "5"]];
    let other: &[&[&str]] = &[&["submission", "deduction"], &["4102", "7"]];
    let whole = workbook(&[marks]);
    for (bytes, complaint) in [
        (workbook(&[marks, other]), "Sheet2"),
        (whole[..whole.len() / 2].to_vec(), "save it as CSV"),
    ] {
        desk.write("mine.xlsx", bytes);
        desk.run(&format!("{GRADE} --marks mine.xlsx")).exits(2).says("mine.xlsx").says(complaint);
    }
}
