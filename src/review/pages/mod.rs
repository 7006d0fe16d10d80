//! The screens, as pieces of HTML. The script only puts them in place and passes keys on.
//!
//! A button carries its action as JSON in `data-action`, and its key in `data-key`.

mod files;
mod overview;
mod rubric;
mod runs;
mod student;

use anyhow::{Result, bail};
use askama::Template;
use serde::{Deserialize, Serialize};

pub use self::overview::{overview, published};
pub use self::runs::own_run;
pub use self::student::student;
use super::Review;
use super::class::Member;
use crate::model::Grade;
use crate::report::findings::STYLE;
use crate::report::words;

const OWN_STYLE: &str = include_str!("../../../templates/review/review.css");
pub const SCRIPT: &str = concat!(
    include_str!("../../../templates/pages/dom.js"),
    include_str!("../../../templates/pages/search.js"),
    include_str!("../../../templates/pages/source.js"),
    include_str!("../../../templates/review/server.js"),
    include_str!("../../../templates/review/screen.js"),
    include_str!("../../../templates/review/lines.js"),
    include_str!("../../../templates/review/panes.js"),
    include_str!("../../../templates/review/dialogs.js"),
    include_str!("../../../templates/review/keys.js"),
);

/// The query of an address.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    /// Empty for the marker's first student to read.
    pub student: String,
    pane: String,
    exercise: usize,
    /// The index of a case, a file or a copy.
    pub item: Option<usize>,
}

#[derive(Template)]
#[template(path = "review/shell.html")]
struct Shell<'a> {
    title: &'a str,
    marker: &'a str,
}

pub fn shell(review: &Review) -> Result<String> {
    let class = super::lock(&review.class);
    Ok(Shell { title: &class.manifest.identity.problem, marker: &review.marker }.render()?)
}

#[derive(Serialize)]
pub struct Listed {
    id: String,
    name: String,
    /// All that the student can be found by.
    names: String,
    mark: String,
    state: &'static str,
    marker: Option<String>,
}

pub fn list(review: &Review) -> Result<Vec<Listed>> {
    let class = review.class()?;
    let listed = |member: &Member| Listed {
        id: member.id.clone(),
        name: class.name(member),
        names: match class.are_names_hidden {
            true => class.name(member),
            false => words::names(&member.grade.evidence).join(" "),
        },
        mark: member.grade.mark.score().map(|score| score.to_string()).unwrap_or_default(),
        state: state(member),
        marker: member.finisher.clone().or(member.assignee.clone()),
    };
    Ok(class.members.iter().map(listed).collect())
}

fn state(member: &Member) -> &'static str {
    match member {
        _ if member.is_held() => "Held",
        _ if !member.has_work() => "Not handed in",
        _ if member.is_to_read() => "To read",
        _ => "Finished",
    }
}

/// What can be shown in place of the source.
pub fn pane(review: &Review, asked: &Asked) -> Result<String> {
    // The form holds only the problem's own input, which must run as it is.
    if asked.pane == "run" {
        let grade = review.class()?.member(&asked.student)?.grade.clone();
        return runs::form(review, &grade, asked);
    }
    about_student(review, &asked.student, |grade| match &*asked.pane {
        "cases" => runs::cases(grade),
        "case" => runs::case(review, grade, asked),
        "files" => files::list(review, grade),
        "file" => files::file(review, grade, asked),
        "history" => files::history(review, grade),
        "copies" => files::copies(review, asked),
        "feedback" => files::feedback(review, asked),
        other => bail!("there is no pane called {other:?}"),
    })
}

/// `render` may take long, so the class is not kept locked for it.
fn about_student(
    review: &Review,
    id: &str,
    render: impl FnOnce(&Grade) -> Result<String>,
) -> Result<String> {
    let (grade, mask) = {
        let class = review.class()?;
        let member = class.member(id)?;
        (member.grade.clone(), class.mask([member]))
    };
    let html = render(&grade).map_err(|error| anyhow::anyhow!(mask.text(&format!("{error:#}"))))?;
    Ok(mask.html(html))
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default()
}
