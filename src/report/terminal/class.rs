//! The result of `grade`: a row for each student, and what the instructor should know.

use std::collections::BTreeMap;

use anstyle::Style;

use super::{BAD, GOOD, NOTICE, Page, STRONG, paint};
use crate::model::{Concern, Grade, Points, Status};
use crate::report::reasons::Reasons;
use crate::report::{alike, common_causes, words};
use crate::text::{self, printable};

const WIDEST_NOTE: usize = 90;
const MOST_HELD_LISTED: usize = 15;

pub fn class(page: &mut Page, grades: &[Grade]) {
    for cause in common_causes(grades) {
        page.line(0, paint(NOTICE, cause));
        page.gap();
    }
    table(page, grades);
    page.gap();
    let mut statuses = BTreeMap::<Status, usize>::new();
    for grade in grades {
        *statuses.entry(grade.mark.status).or_default() += 1;
    }
    let counts =
        Vec::from_iter(statuses.iter().map(|(status, count)| format!("{count} {}", status.name())));
    let marks = Vec::from_iter(
        grades.iter().map(|grade| &grade.mark).filter(|mark| mark.status.has_mark()),
    );
    let mean = marks.first().map_or(String::new(), |first| {
        let sum: Points = marks.iter().map(|mark| mark.points.clone()).sum();
        let mean = first.rounded(&(&sum / &Points::from(marks.len() as i64)));
        format!(". Mean mark {mean} of {}", first.max_points.round())
    });
    let students = text::count(grades.len(), "student");
    page.line(0, paint(STRONG, format!("{students}: {}{mean}.", counts.join(", "))));
    widely_held(page, grades);
    held(page, grades);
    held_alike(page, grades);
}

fn table(page: &mut Page, grades: &[Grade]) {
    let mut parts = words::column_names(grades);
    if parts.len() == 1 {
        parts.clear();
    }
    let titles = Vec::from_iter(parts.iter().map(printable));
    let name_width = name_width(grades.iter()).max(10);
    let row = |name: &str, status: String, score: String, part_cells: &[String], note: &str| {
        let cells = part_cells.iter().zip(&titles);
        let cells =
            cells.map(|(cell, title)| format!("  {cell:>0$}", title.chars().count().max(6)));
        format!("{name:name_width$}  {status}  {score:>6}{}  {note}", cells.collect::<String>())
    };
    page.line(
        0,
        paint(
            STRONG,
            row("submission", format!("{:12}", "status"), "score".to_owned(), &titles, "note"),
        ),
    );
    for grade @ Grade { evidence, mark, .. } in grades {
        let style = match mark.status {
            Status::Graded if mark.points == mark.max_points => GOOD,
            Status::Graded => Style::new(),
            Status::Held | Status::Missing => NOTICE,
            Status::BuildFailed | Status::Rejected | Status::Incomplete => BAD,
        };
        let cell =
            |score: Option<_>| score.as_ref().map_or_else(|| "-".to_owned(), ToString::to_string);
        let cells = Vec::from_iter(words::column_scores(grade, &parts).into_iter().map(cell));
        let mut note = printable(Reasons::of(grade).note());
        let may_be_cut = mark.status == Status::Graded || evidence.assignment.is_some();
        if let Some((cut, _)) = note.char_indices().nth(WIDEST_NOTE).filter(|_| may_be_cut) {
            note.replace_range(cut.., "…");
        }
        let status = paint(style, format!("{:12}", mark.status.name()));
        page.line(
            0,
            row(&printable(&evidence.submission), status, cell(mark.score()), &cells, &note),
        );
    }
}

fn name_width<'a>(grades: impl Iterator<Item = &'a Grade>) -> usize {
    grades.map(|it| printable(&it.evidence.submission).chars().count()).max().unwrap_or(0).min(40)
}

/// What `accept` would give, and the names by which each hold can be decided alone.
fn held(page: &mut Page, grades: &[Grade]) {
    let held = Vec::from_iter(grades.iter().filter_map(|it| Some((it, words::if_accepted(it)?))));
    if held.is_empty() {
        return;
    }
    page.gap();
    page.line(
        0,
        paint(
            STRONG,
            "To decide in the marks file, with `accept`, `accept NAME` or `reject NAME`:",
        ),
    );
    let width = name_width(held.iter().map(|(grade, _)| *grade));
    for (grade, accepted) in held.iter().take(MOST_HELD_LISTED) {
        let holds = grade.mark.open_concerns().filter(|raised| raised.is_hold);
        let names = Vec::from_iter(holds.filter_map(|raised| Reasons::of(grade).name(raised)));
        page.text(
            2,
            &format!(
                "{:width$}  {accepted}; held for {}",
                grade.evidence.submission,
                text::some_of(&names)
            ),
        );
    }
    if held.len() > MOST_HELD_LISTED {
        page.line(2, format!("and {} more, in the report", held.len() - MOST_HELD_LISTED));
    }
}

fn held_alike(page: &mut Page, grades: &[Grade]) {
    let groups = alike::find(grades);
    if groups.is_empty() {
        return;
    }
    page.gap();
    let title =
        "These print alike. To decide a group, add a row with its name, and `accept` or `reject`:";
    page.line(0, paint(STRONG, title));
    for group in groups.iter().take(MOST_HELD_LISTED) {
        let names = Vec::from_iter(group.members.iter().map(|it| &it.evidence.submission));
        let (case, mistake) = group.example;
        page.text(2, &format!("{}  {}", group.name, text::some_of(&names)));
        page.text(4, &format!("{case}: {}: {}", mistake.check, mistake.summary));
        group.slots.iter().for_each(|slot| page.text(4, &format!("│ {slot}")));
    }
}

/// A rule that holds most of a class says more about the course than about the students.
fn widely_held(page: &mut Page, grades: &[Grade]) {
    let mut held = BTreeMap::<&str, usize>::new();
    for grade in grades {
        let holds = grade.mark.open_concerns().filter(|raised| raised.is_hold);
        let rules = holds.filter_map(|raised| match &raised.concern {
            Concern::Rule { name, .. } => Some(name.as_str()),
            _ => None,
        });
        words::distinct(rules).into_iter().for_each(|rule| *held.entry(rule).or_default() += 1);
    }
    let has_run =
        |grade: &&Grade| grade.mark.exercises.iter().any(|it| it.judged_status == Status::Graded);
    let built = grades.iter().filter(has_run).count();
    for (rule, count) in held.into_iter().filter(|(_, count)| 2 * count > built) {
        let advice = format!(
            "The rule {rule} holds most of the class ({count} of {built}). To set it aside for all, add --waive {rule}"
        );
        page.line(0, paint(NOTICE, printable(advice)));
    }
}
