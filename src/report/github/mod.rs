//! GitHub Actions: annotations, the step summary, and a guard against forged commands.

mod guard;

use std::io::Write;

use anyhow::Result;

pub use guard::{Guard, Syntax};

use super::plain;
use super::words::{self, html};
use crate::model::{Grade, Place, Remark, Status, Verdict};
use crate::text::{count, printable};

/// GitHub shows no more than this many of each level for a step.
const MOST_ANNOTATIONS: usize = 10;
/// Two of these stay well under the 1 MiB beyond which GitHub drops a summary.
const MOST_SECTION_BYTES: usize = 400_000;

struct Annotation<'a> {
    title: String,
    message: String,
    place: Option<&'a Place>,
}

pub fn annotate(grades: &[Grade], mut out: impl Write) -> Result<()> {
    // In a class, the students' files are not those of the repository that the step runs in.
    let is_class = grades.windows(2).any(|pair| pair[0].problem == pair[1].problem);
    for (level, find) in
        [("error", errors as fn(&Grade) -> Vec<Annotation<'_>>), ("warning", warnings)]
    {
        let found =
            grades.iter().flat_map(|grade| find(grade).into_iter().map(move |a| (grade, a)));
        for (grade, Annotation { title, message, place }) in found.take(MOST_ANNOTATIONS) {
            write!(out, "::{level} ")?;
            if let Some(Place { file, line }) = place.filter(|_| !is_class) {
                write!(out, "file={},line={line},", property(file))?;
            }
            let owner = if is_class { &grade.submission } else { &grade.problem };
            writeln!(out, "title={}::{}", property(&format!("{owner}: {title}")), data(&message))?;
        }
    }
    Ok(())
}

fn errors(grade: &Grade) -> Vec<Annotation<'_>> {
    let unplaced = |title: &str, message| Annotation { title: title.into(), message, place: None };
    let mut found = Vec::new();
    if grade.status != Status::Graded {
        let message = grade.build_log.as_ref().unwrap_or(&grade.note);
        found.push(unplaced(words::status(grade.status), message.clone()));
    }
    for cases in words::alike(grade) {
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

fn warnings(grade: &Grade) -> Vec<Annotation<'_>> {
    fn placed<'a>(title: &str, remark: &'a Remark) -> Annotation<'a> {
        Annotation {
            title: title.into(),
            message: remark.to_string(),
            place: remark.place.as_ref(),
        }
    }
    let mut found = Vec::from_iter(grade.diagnoses.iter().map(|why| placed("likely cause", why)));
    for rule in grade.rules.iter().filter(|rule| rule.needs_attention()) {
        found.extend(rule.remarks.iter().map(|remark| placed(&rule.name, remark)));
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
        within_limit(grades.iter().filter_map(summary_details), "<p>… and more</p>\n"),
    )
}

fn summary_row(grade: &Grade) -> String {
    let passed = format!("{} of {}", grade.passed_cases(), grade.cases.len());
    let cells = [&grade.problem, &grade.submission, &words::mark(grade), &passed, &grade.note];
    let cells = cells.map(|cell| html(&printable(cell)));
    format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))
}

fn summary_details(grade: &Grade) -> Option<String> {
    let failures = grade.cases.iter().filter(|case| case.failure.is_some());
    let mut paragraphs =
        Vec::from_iter(failures.map(|case| format!("{}: {}", case.name, plain::case(case))));
    paragraphs.extend(plain::remarks(grade));
    let title = html(&printable(format!("{}: {}", grade.problem, grade.submission)));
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
        insta::assert_snapshot!(written(|out| annotate(&[wrong("main.cpp")], out)));
    }

    #[test]
    fn a_right_program_has_no_annotation() {
        assert_eq!(written(|out| annotate(&[right("main.cpp")], out)), "");
    }

    #[test]
    fn hostile_text_stays_inside_its_annotation() {
        let log = written(|out| annotate(&[hostile()], out));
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
        assert_eq!(written(|out| annotate(&class, out)).lines().count(), 20);
        let summary = summary(&class);
        assert!(summary.len() < 1 << 20 && summary.contains("… and more"));
    }
}
