//! The result of `grade`: a row for each student, and what the instructor should know.

use std::collections::BTreeMap;

use anstyle::Style;

use super::{BAD, GOOD, NOTICE, Page, STRONG, paint};
use crate::model::{Action, Grade, Points, RuleOutcome, Status};
use crate::text::{self, printable};

const WIDEST_NOTE: usize = 90;

pub fn class(page: &mut Page, grades: &[Grade]) {
    table(page, grades);
    page.gap();
    let mut statuses = BTreeMap::<Status, usize>::new();
    for grade in grades {
        *statuses.entry(grade.status).or_default() += 1;
    }
    let counts: Vec<String> =
        statuses.iter().map(|(status, count)| format!("{count} {}", status.name())).collect();
    let marks: Vec<Points> = grades.iter().filter_map(|grade| grade.exact_score.clone()).collect();
    let mean = match (grades.first(), marks.len()) {
        (Some(first), 1..) => {
            let mean = &marks.iter().cloned().sum::<Points>() / &Points::from(marks.len() as i64);
            format!(
                ". Mean mark {} of {}",
                mean.round_below(&first.checked.max_points),
                first.max_score
            )
        }
        _ => String::new(),
    };
    page.line(
        0,
        paint(
            STRONG,
            format!("{}: {}{mean}.", text::count(grades.len(), "student"), counts.join(", ")),
        ),
    );
    widely_held(page, grades);
}

fn table(page: &mut Page, grades: &[Grade]) {
    let parts: Vec<String> = match grades.first().map(|grade| &grade.parts[..]) {
        Some(parts @ [_, _, ..]) => parts.iter().map(|part| printable(&part.name)).collect(),
        _ => Vec::new(),
    };
    let name_width = grades
        .iter()
        .map(|grade| printable(&grade.submission).chars().count())
        .fold(10, usize::max)
        .min(40);
    let row = |name: &str, status: String, score: String, part_cells: &[String], note: &str| {
        let cells = part_cells
            .iter()
            .zip(&parts)
            .map(|(cell, title)| format!("  {cell:>0$}", title.chars().count().max(6)));
        format!("{name:name_width$}  {status}  {score:>6}{}  {note}", cells.collect::<String>())
    };
    page.line(
        0,
        paint(
            STRONG,
            row("submission", format!("{:12}", "status"), "score".to_owned(), &parts, "note"),
        ),
    );
    for grade in grades {
        let style = match grade.status {
            Status::Graded if grade.score == Some(grade.max_score) => GOOD,
            Status::Graded => Style::new(),
            Status::Held | Status::Missing => NOTICE,
            Status::BuildFailed | Status::Rejected | Status::Incomplete => BAD,
        };
        let has_parts = !matches!(grade.checked.status, Status::Missing | Status::Incomplete);
        let cells: Vec<String> = grade
            .parts
            .iter()
            .map(|part| if has_parts { part.score.to_string() } else { "-".to_owned() })
            .collect();
        let score = grade.score.map_or_else(|| "-".to_owned(), |score| score.to_string());
        let mut note = printable(&grade.note);
        if let Some((cut, _)) =
            note.char_indices().nth(WIDEST_NOTE).filter(|_| grade.status == Status::Graded)
        {
            note.replace_range(cut.., "…");
        }
        page.line(
            0,
            row(
                &printable(&grade.submission),
                paint(style, format!("{:12}", grade.status.name())),
                score,
                &cells,
                &note,
            ),
        );
    }
}

/// A rule that holds most of a class says more about the course than about the students.
fn widely_held(page: &mut Page, grades: &[Grade]) {
    let mut held = BTreeMap::<&str, usize>::new();
    for rule in
        grades.iter().filter(|grade| grade.status == Status::Held).flat_map(|grade| &grade.rules)
    {
        let holds = rule.action == Action::Hold
            || (rule.outcome == RuleOutcome::Undetermined && rule.action != Action::Flag);
        *held.entry(&rule.name).or_default() += usize::from(holds && rule.needs_attention());
    }
    let built = grades.iter().filter(|grade| grade.checked.status == Status::Graded).count();
    for (rule, count) in held.into_iter().filter(|(_, count)| 2 * count > built) {
        let advice = format!(
            "The rule {rule} holds most of the class ({count} of {built}). To set it aside for all, add --waive {rule}"
        );
        page.line(0, paint(NOTICE, printable(advice)));
    }
}
