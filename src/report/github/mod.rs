//! GitHub Actions: annotations, the step summary, and a guard against forged commands.

mod guard;

use std::io::Write;

use anyhow::Result;

pub use guard::{Guard, Syntax};

use super::plain;
use super::problem_mark::ProblemMark;
use super::reasons::Reasons;
use super::view::{ExerciseView, View};
use super::words::{self, html};
use crate::model::{Grade, Place, Remark, Status, Verdict, count_passed};
use crate::text::{count, printable};

/// GitHub shows no more than this many of each level for a step.
const MOST_ANNOTATIONS: usize = 10;
/// Two of these stay well under the 1 MiB beyond which GitHub drops a summary.
const MOST_SECTION_BYTES: usize = 400_000;

struct Annotation {
    title: String,
    message: String,
    place: Option<Place>,
}

/// One submission at one problem.
struct ProblemWork<'a> {
    grade: &'a Grade,
    index: usize,
    view: ExerciseView<'a>,
}

fn all_work(grades: &[Grade]) -> impl Iterator<Item = ProblemWork<'_>> {
    grades.iter().flat_map(|grade| {
        let views = View::for_instructor(grade).exercises.into_iter().enumerate();
        views.map(move |(index, view)| ProblemWork { grade, index, view })
    })
}

/// `path_of` gives the path in the repository of a program's file.
pub fn annotate(
    grades: &[Grade],
    path_of: &dyn Fn(&str) -> String,
    mut out: impl Write,
) -> Result<()> {
    // In a class, the students' files are not those of the repository that the step runs in.
    let is_class =
        grades.windows(2).any(|pair| pair[0].evidence.title() == pair[1].evidence.title());
    for (level, find) in
        [("error", errors as fn(&ProblemWork) -> Vec<Annotation>), ("warning", warnings)]
    {
        let found = all_work(grades).flat_map(|work| {
            let owner = if is_class { &work.grade.evidence.submission } else { work.view.name };
            find(&work).into_iter().map(move |annotation| (owner, annotation))
        });
        for (owner, Annotation { title, message, place }) in found.take(MOST_ANNOTATIONS) {
            write!(out, "::{level} ")?;
            if let Some(Place { file, line }) = place.filter(|_| !is_class) {
                write!(out, "file={},line={line},", property(&path_of(&file)))?;
            }
            writeln!(out, "title={}::{}", property(&format!("{owner}: {title}")), data(&message))?;
        }
    }
    Ok(())
}

fn errors(ProblemWork { grade, index, view }: &ProblemWork) -> Vec<Annotation> {
    let unplaced = |title: &str, message| Annotation { title: title.into(), message, place: None };
    let mut found = Vec::new();
    let status = ProblemMark::of(grade, *index).status;
    if status != Status::Graded {
        let note = || Reasons::of_exercise(grade, *index).plain_note();
        found
            .push(unplaced(words::status(status), view.build_log.map_or_else(note, str::to_owned)));
    }
    for cases in words::alike(&view.cases) {
        let Some((first, others)) = cases.split_first() else { continue };
        let title = match others.len() {
            0 => first.name.to_string(),
            more => format!("{} and {}", first.name, count(more, "more case")),
        };
        if first.verdict != Verdict::Skipped {
            found.push(unplaced(&title, plain::case(first)));
        }
    }
    found
}

fn warnings(ProblemWork { view, .. }: &ProblemWork) -> Vec<Annotation> {
    let placed = |title: &str, remark: &Remark| Annotation {
        title: title.into(),
        message: remark.to_string(),
        place: remark.place.clone(),
    };
    let mut found = Vec::from_iter(view.hints().iter().map(|why| placed("where to look", why)));
    let title = view.title_of_diagnoses().to_lowercase();
    found.extend(view.diagnoses.iter().map(|why| placed(&title, why)));
    for rule in view.unmet_rules() {
        found.extend(rule.remarks.iter().map(|remark| placed(rule.name, remark)));
    }
    found
}

fn data(text: &str) -> String {
    let text = Syntax::Text.defuse(&words::printable_lines(text));
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Markdown made of HTML blocks alone, inside which no text is read as Markdown.
pub fn summary(grades: &[Grade]) -> String {
    format!(
        "<table>\n<tr><th>Problem</th><th>Submission</th><th>Mark</th><th>Cases passed</th>\
         <th>Note</th></tr>\n{}</table>\n{}\n",
        within_limit(grades.iter().map(summary_row), "<tr><td>… and more</td></tr>\n"),
        within_limit(all_work(grades).filter_map(summary_details), "<p>… and more</p>\n"),
    )
}

fn summary_row(grade: &Grade) -> String {
    let Grade { evidence, .. } = grade;
    let cases = || evidence.exercises.iter().map(|exercise| &exercise.cases[..]);
    let (passed, all): (usize, usize) =
        (cases().map(count_passed).sum(), cases().map(<[_]>::len).sum());
    let (passed, note) = (format!("{passed} of {all}"), Reasons::of(grade).plain_note());
    let cells = [evidence.title(), &evidence.submission, &words::mark(grade), &passed, &note];
    let cells = cells.map(|cell| html(&printable(cell)));
    format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))
}

fn summary_details(ProblemWork { grade, view, .. }: ProblemWork) -> Option<String> {
    let failures = view.cases.iter().filter(|case| case.failure.is_some());
    let mut paragraphs =
        Vec::from_iter(failures.map(|case| format!("{}: {}", case.name, plain::case(case))));
    paragraphs.extend(plain::remarks(&view));
    let title = html(&printable(format!("{}: {}", view.name, grade.evidence.submission)));
    // An empty line would end the HTML block.
    let text = html(&words::printable_lines(&paragraphs.join("\n\n"))).replace('\n', "&#10;");
    (!text.is_empty())
        .then(|| format!("<details><summary>{title}</summary><pre>{text}</pre></details>\n"))
}

fn within_limit(pieces: impl Iterator<Item = String>, ellipsis: &str) -> String {
    let mut kept = String::new();
    for piece in pieces {
        if kept.len() + piece.len() > MOST_SECTION_BYTES {
            return kept + ellipsis;
        }
        kept.push_str(&piece);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::specimens::{hostile, right, written, wrong};

    #[test]
    fn alike_failures_share_an_annotation_and_remarks_point_at_their_lines() {
        insta::assert_snapshot!(written(|out| annotate(&[wrong("main.cpp")], &str::to_owned, out)));
    }

    #[test]
    fn a_right_program_has_no_annotation() {
        assert_eq!(written(|out| annotate(&[right("main.cpp")], &str::to_owned, out)), "");
    }

    #[test]
    fn hostile_text_stays_inside_its_annotation() {
        let log = written(|out| annotate(&[hostile()], &str::to_owned, out));
        assert!(log.contains("forged") && !log.contains("##[") && !log.contains('\r'), "{log}");
        for line in log.lines() {
            assert!(line.starts_with("::error title=") || line.starts_with("::warning file="));
        }
    }

    #[test]
    fn hostile_text_cannot_leave_the_summarys_html() {
        let summary = summary(&[hostile()]);
        assert!(summary.contains("forged") && !summary.contains("<script"), "{summary}");
        assert!(summary.trim_end().lines().all(|line| line.starts_with('<')), "{summary}");
    }

    #[test]
    fn a_large_class_stays_within_githubs_limits() {
        let class = vec![wrong("ben"); 1500];
        assert_eq!(written(|out| annotate(&class, &str::to_owned, out)).lines().count(), 20);
        let summary = summary(&class);
        assert!(summary.len() < 1 << 20 && summary.contains("… and more"));
    }
}
