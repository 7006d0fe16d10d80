//! Draws a diff, or two boards side by side.

use anstyle::Style;

use super::{BAD, FAINT, GOOD, Page, paint};
use crate::model::{DiffLine, Difference, Grids, Side};

pub fn evidence(page: &mut Page, indent: usize, evidence: &Difference) {
    match evidence {
        Difference::Diff(lines) => diff(page, indent, lines),
        Difference::Grids(grids) => boards(page, indent, grids),
    }
}

fn diff(page: &mut Page, indent: usize, lines: &[DiffLine]) {
    page.line(indent, format!("{}  {}", paint(GOOD, "- expected"), paint(BAD, "+ actual")));
    let width = lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or(1);
    for line in lines {
        let (sign, style) = match line.side {
            Side::Gap => {
                page.line(indent, paint(FAINT, format!("  {:>width$} │", "…")));
                continue;
            }
            Side::Both => (' ', Style::new()),
            Side::Expected => ('-', GOOD),
            Side::Actual => ('+', BAD),
        };
        let spans: String = line
            .spans
            .iter()
            .map(|span| paint(if span.changed { style.invert() } else { style }, &span.text))
            .collect();
        page.line(
            indent,
            format!(
                "{} {} {spans}",
                paint(style, format!("{sign} {:>width$}", line.number)),
                paint(FAINT, '│')
            ),
        );
        let changed = line.spans.iter().filter(|span| span.changed).count();
        if changed > 0 && changed < line.spans.len() {
            let marks = line
                .spans
                .iter()
                .map(|span| if span.changed { "^" } else { " " }.repeat(span.text.chars().count()));
            let marks: String = marks.collect();
            page.line(
                indent,
                format!("  {:width$} {} {}", "", paint(FAINT, '│'), paint(style, marks.trim_end())),
            );
        }
    }
}

fn boards(page: &mut Page, indent: usize, grids: &Grids) {
    let columns = grids
        .expected
        .iter()
        .chain(&grids.actual)
        .map(|row| row.chars().count())
        .max()
        .unwrap_or(0);
    let width = (3 * columns + 3).max(12);
    let heading: String =
        (0..columns).map(|column| format!("{:^3}", column + grids.origin)).collect();
    page.line(indent, format!("    {:width$}    yours", "expected"));
    page.line(indent, paint(FAINT, format!("   {heading:width$}    {heading}").trim_end()));
    for (row, (expected, actual)) in grids.expected.iter().zip(&grids.actual).enumerate() {
        let cells = |cells: &str, style: Style| -> String {
            let cell = |(column, cell)| match grids.wrong.contains(&(row, column)) {
                true => paint(style.bold(), format!("[{cell}]")),
                false => format!(" {cell} "),
            };
            cells.chars().enumerate().map(cell).collect()
        };
        let number = paint(FAINT, format!("{:>2}", row + grids.origin));
        let padding = " ".repeat(width - 3 * expected.chars().count());
        page.line(
            indent,
            format!("{number} {}{padding} {number} {}", cells(expected, GOOD), cells(actual, BAD)),
        );
    }
}
