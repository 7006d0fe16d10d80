//! The class as a whole: progress, what is held for one reason, copies, and publishing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;

use super::json;
use crate::marks_folder::Written;
use crate::model::{Grade, Marking, Reply, Status};
use crate::report::words;
use crate::review::Review;
use crate::review::actions::{Action, Shown};
use crate::review::class::{Class, Member};
use crate::review::questions::{self, Question};
use crate::text::count;

#[derive(Template)]
#[template(path = "review/overview.html")]
struct Overview<'a> {
    class: &'a Class,
    marker: &'a str,
    /// The students with one open question each, the holds first.
    alike: Vec<Vec<(&'a Member, Question<'a>)>>,
}

#[derive(Template)]
#[template(path = "review/published.html")]
struct Published<'a> {
    written: &'a Written,
    files: Vec<(String, &'static str)>,
    without_mark: usize,
    to_read: usize,
    /// A ruling may have made another attempt the best, and only a regrade chooses again.
    needs_regrade: bool,
    /// The notes name students.
    shows_notes: bool,
}

pub fn overview(review: &Review) -> Result<String> {
    let class = &*review.class()?;
    let open = class.members.iter().flat_map(|member| {
        questions::of(&member.grade)
            .into_iter()
            .filter(Question::is_open)
            .map(move |it| (member, it))
    });
    let mut alike =
        words::gather(open, |(_, question)| (question.first().is_hold, question.reason()));
    alike.sort_by_key(|all| (!all[0].1.first().is_hold, Reverse(all.len())));
    Ok(Overview { class, marker: &review.marker, alike }.render()?)
}

pub fn published(class: &Class, written: &Written) -> Result<String> {
    let inside = |name| Some(class.folder.join(name));
    let files = [
        (inside("gradebook.csv"), "a row for each student"),
        (written.import_file.clone(), "your roster, filled in and ready to import"),
        (inside("feedback"), "a page for each student"),
        (written.feedback_zip.clone(), "the same feedback, for the LMS to take back"),
    ];
    let files =
        files.into_iter().filter_map(|(path, what)| Some((path?.display().to_string(), what)));
    let lacks_mark = |status| matches!(status, Status::Held | Status::Incomplete);
    let without_mark = written.grades.iter().filter(|it| lacks_mark(it.mark.status)).count();
    let has_ruling = |it: &Marking| it.replies.iter().any(|it| it.reply.is_ruling());
    let page = Published {
        written,
        files: files.collect(),
        without_mark,
        to_read: class.members.iter().filter(|member| member.is_to_read()).count(),
        needs_regrade: class.manifest.settings.policy.best_attempt
            && written.grades.iter().filter_map(Grade::marking).any(has_ruling),
        shows_notes: !class.are_names_hidden,
    };
    Ok(page.render()?)
}

impl<'a> Overview<'a> {
    fn number(&self, is_counted: fn(&Member) -> bool) -> usize {
        self.class.members.iter().filter(|member| is_counted(member)).count()
    }

    fn figures(&self) -> [(usize, &'static str); 4] {
        [
            (self.number(|it| it.has_work() && !it.is_to_read()), "Finished"),
            (self.number(Member::is_to_read), "To read"),
            (self.number(Member::is_held), "Held"),
            (self.number(|it| !it.has_work()), "Not handed in"),
        ]
    }

    /// By marker: how many of their students are finished, and how many they have.
    fn progress(&self) -> BTreeMap<&'a str, (usize, usize)> {
        let mut progress = BTreeMap::<&str, (usize, usize)>::new();
        for member in self.class.members.iter().filter(|it| it.has_work()) {
            let marker = member.assignee.as_ref().or(member.finisher.as_ref());
            let (finished, total) = progress.entry(marker.map_or("", |it| it)).or_default();
            *finished += usize::from(member.finisher.is_some());
            *total += 1;
        }
        progress
    }

    fn toggle_names(&self) -> Action {
        Action::HideNames { hides: !self.class.are_names_hidden }
    }

    fn markers(&self) -> String {
        Vec::from_iter(self.class.ledger.shares().into_keys()).join(", ")
    }

    /// What the box beside a student stands for.
    fn choice(&self, member: &Member, question: &Question) -> String {
        json((
            Shown { id: member.id.clone(), version: self.class.version(member) },
            question.names(),
        ))
    }

    /// As HTML.
    fn masked(&self, member: &Member, text: &str) -> String {
        self.class.mask([member]).html(words::prose(text))
    }

    /// A line of what the question rests on, as HTML.
    fn evidence(&self, member: &Member, question: &Question) -> String {
        let cases = question.unclear_cases();
        let mistake =
            cases.iter().filter_map(|(_, _, run)| *run).flat_map(|it| &it.mistakes).next();
        let html = match (mistake, question.remarks().first()) {
            (Some(mistake), _) => match &mistake.slot {
                Some(slot) => format!(
                    "<samp>{}</samp> {}",
                    words::marked(slot),
                    words::prose(&mistake.summary)
                ),
                None => words::prose(&mistake.summary),
            },
            (None, Some(remark)) => words::prose(&remark.to_string()),
            (None, None) => String::new(),
        };
        self.class.mask([member]).html(html)
    }

    /// Each group of students who have the same program, with its exercise.
    fn copies(&self) -> Vec<(&'a str, Vec<&'a Member>)> {
        let members = self.class.members.iter().flat_map(|member| {
            let exercises = member.grade.same_as.chunk_by(|one, other| one.0 == other.0);
            exercises.map(move |others| (others[0].0, member))
        });
        let shape =
            |&(index, it): &(usize, &'a Member)| (index, &it.grade.evidence.exercises[index].shape);
        let group = |all: Vec<(usize, &'a Member)>| {
            (
                all[0].1.grade.evidence.exercise_name(all[0].0),
                all.into_iter().map(|it| it.1).collect(),
            )
        };
        words::gather(members, shape).into_iter().map(group).collect()
    }
}
