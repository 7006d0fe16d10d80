//! `report.html`: the whole class on one page that needs nothing beside it.
//!
//! What is not on the first screen is kept as inert text, which a browser skims in no time. The
//! page's script turns it into elements when it is asked for.

mod causes;
mod groups;
mod matrix;
mod overview;

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::Result;
use askama::Template;

use self::groups::Group;
use self::overview::Overview;
use super::alike::{self, Alike};
use super::findings::{Findings, STYLE};
use super::line_notes;
use super::listing::Listing;
use super::reasons::Reasons;
use super::view::View;
use super::words;
use crate::model::{File, Grade, Isolation, RaisedConcern, Status};
use crate::text::{count, printable};

const OWN_STYLE: &str = include_str!("../../../templates/pages/report.css");
const SCRIPT: &str = concat!(
    include_str!("../../../templates/pages/dom.js"),
    include_str!("../../../templates/pages/search.js"),
    include_str!("../../../templates/pages/matrix.js"),
    include_str!("../../../templates/pages/source.js"),
    include_str!("../../../templates/pages/work.js"),
);

#[derive(Template)]
#[template(path = "pages/report.html")]
struct Report<'a> {
    title: String,
    grades: &'a [Grade],
    notes: &'a [String],
    overview: Overview<'a>,
    queue: Vec<&'a Grade>,
    alike: Vec<Alike<'a>>,
    groups: Vec<Group<'a>>,
    matrix: String,
    sources: &'a dyn Fn(&Grade) -> Vec<File>,
}

/// `notes` concern the class as a whole. `sources` is asked for one submission at a time.
pub fn write(
    grades: &[Grade],
    notes: &[String],
    sources: &dyn Fn(&Grade) -> Vec<File>,
    mut out: impl Write,
) -> Result<()> {
    let overview = Overview::of(grades);
    let mut queue = Vec::from_iter(grades.iter().filter(|grade| grade.mark.needs_review()));
    queue.sort_by_key(|grade| {
        (grade.mark.status != Status::Incomplete, grade.mark.status != Status::Held)
    });
    let report = Report {
        title: words::distinct(grades.iter().map(|grade| grade.evidence.title())).join(", "),
        matrix: matrix::data(grades, &overview)?,
        alike: alike::find(grades),
        groups: groups::find(grades),
        grades,
        notes,
        overview,
        queue,
        sources,
    };
    Ok(report.write_into(&mut out)?)
}

struct ConcernRow {
    is_open: bool,
    state: &'static str,
    sentence: String,
    name: Option<String>,
}

/// Open holds first, then open flags, then what has been answered.
fn concern_rows(grade: &Grade) -> Vec<ConcernRow> {
    let reasons = Reasons::of(grade);
    let mut concerns = Vec::from_iter(reasons.concerns());
    concerns.sort_by_key(|raised| (raised.reply.is_some(), !raised.is_hold));
    let row = |raised: &RaisedConcern| ConcernRow {
        is_open: raised.reply.is_none(),
        state: words::state(raised),
        sentence: reasons.sentence(raised),
        name: reasons.name(raised),
    };
    concerns.into_iter().map(row).collect()
}

/// Names a submission in the page's address, the same from one run to the next.
fn anchor(grade: &Grade) -> String {
    anchor_of(&grade.evidence.submission)
}

fn anchor_of(submission: &str) -> String {
    let Ok(name) = askama::filters::urlencode_strict(submission);
    format!("of-{name}")
}

impl Report<'_> {
    fn listing(&self, grade: &Grade, view: &View) -> Listing {
        // So many bytes of source keep the report quick to open.
        let for_the_class: usize = if grade.mark.needs_review() { 96 << 20 } else { 24 << 20 };
        let budget = (for_the_class / self.grades.len().max(1)).clamp(8 << 10, 256 << 10);
        let notes = [line_notes::of_findings(view), view.line_notes.clone()].concat();
        Listing::of((self.sources)(grade), notes, budget)
    }

    /// The tools that produced the results.
    fn tools(&self) -> String {
        let exercises = self.grades.iter().flat_map(|grade| &grade.evidence.exercises);
        let tools = exercises.flat_map(|exercise| {
            let casegrade = format!("casegrade {}", exercise.provenance.casegrade);
            [Some(casegrade), exercise.provenance.compiler.clone()].into_iter().flatten()
        });
        Vec::from_iter(BTreeSet::from_iter(tools)).join(" · ")
    }

    fn weakest_isolation(&self) -> Option<Isolation> {
        let exercises = self.grades.iter().flat_map(|grade| &grade.evidence.exercises);
        exercises.filter(|it| !it.cases.is_empty()).map(|it| it.isolation).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Disclosure;
    use crate::report::specimens::{HOSTILE, class, hostile, leaky, written};

    fn report(grades: &[Grade], source: &str) -> String {
        let sources = |_: &Grade| vec![File { name: "main.cpp".into(), bytes: source.into() }];
        written(|out| write(grades, &[source.to_owned()], &sources, out))
    }

    #[test]
    fn hostile_text_opens_and_closes_no_element() {
        let page = report(&[hostile()], &HOSTILE.replace('\0', "<!--"));
        assert!(!page.contains("<script>") && !page.contains("<!--"));
        assert_eq!(page.matches("</script>").count(), page.matches("<script type=").count());
    }

    #[test]
    fn the_instructor_sees_secret_cases_in_full() {
        let page = report(&[leaky(Disclosure::Verdict)], "");
        assert!(["STDIN", "STDOUT", "EVIDENCE", "REVIEW"].iter().all(|text| page.contains(text)));
    }

    #[test]
    fn the_queue_starts_with_the_work_that_has_no_mark() {
        let page = report(&class(), "");
        let queue = page.split("id=\"review\"").nth(1).unwrap().split("</section>").next().unwrap();
        let linked = queue.split("#of-").skip(1).map(|rest| &rest[..3]);
        assert_eq!(Vec::from_iter(linked), ["eli", "dee", "ben"]);
    }

    #[test]
    fn an_empty_class_has_a_report() {
        assert!(report(&[], "").contains("0 submissions"));
    }
}
