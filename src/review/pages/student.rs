//! The screen of one student: questions and results, the source, and the rubric.

use anyhow::Result;
use askama::Template;

use super::rubric::RubricPanel;
use super::{Asked, json};
use crate::markers::{Assessment, RubricItem, Stated, Statement, Subject};
use crate::model::{Concern, Disputed, Failure, Grade, Remark, Reply, Status, qualified};
use crate::report::findings::{Findings, Run};
use crate::report::listing::{self, Listing};
use crate::report::sum::signed;
use crate::report::{Audience, View, line_notes, words};
use crate::review::Review;
use crate::review::actions::Action;
use crate::review::class::{Class, Member};
use crate::review::questions::{self, Question};
use crate::review::rubric_actions;
use crate::review::student_actions::Student;
use crate::text::printable;

#[derive(Template)]
#[template(path = "review/student.html")]
struct Screen<'a> {
    class: &'a Class,
    member: &'a Member,
    /// Of the mark as it will be once the student is finished.
    view: &'a View<'a>,
    warnings: Vec<String>,
    questions: Vec<Question<'a>>,
    listing: Listing,
    rubric: RubricPanel<'a>,
    queue: Queue<'a>,
}

/// Where a student is among those of a marker.
struct Queue<'a> {
    previous: &'a str,
    next: &'a str,
    /// Empty once there is nobody else to read, or to decide on.
    next_to_do: &'a str,
    finished: usize,
    total: usize,
}

/// One side of a disagreement, or something said of earlier work.
struct Version {
    marker: String,
    lines: Vec<String>,
    /// What choosing it does, where it can be chosen.
    action: Option<Action>,
}

pub fn student(review: &Review, asked: &Asked) -> Result<String> {
    let class = &*review.class()?;
    anyhow::ensure!(!class.members.is_empty(), "This class has no students.");
    let share = class.share(&review.marker);
    let position = match asked.student.is_empty() {
        true => first_to_do(class, share.iter().copied()).unwrap_or(share[0]),
        false => class.position(&asked.student)?,
    };
    let member = &class.members[position];
    let finished = Grade { mark: class.preview(&member.grade, |_| ()), ..member.grade.clone() };
    let view = View::for_instructor(&finished);
    let sources = class.sources(member);
    let rubric = RubricPanel::of(class, member, &finished.mark, &sources);
    let suggestions = rubric.suggestions.iter().map(|it| it.note.clone()).collect();
    let notes = [line_notes::of_findings(&view), view.line_notes.clone(), suggestions].concat();
    let screen = Screen {
        class,
        member,
        view: &view,
        warnings: class.warnings(&review.marker),
        questions: questions::of(&member.grade),
        listing: Listing::of(sources, notes, listing::FOR_ONE_PAGE),
        rubric,
        queue: Queue::at(class, &share, position),
    };
    Ok(class.mask([member]).html(screen.render()?))
}

fn first_to_do(class: &Class, mut positions: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let to_read = positions.clone().find(|&it| class.members[it].is_to_read());
    to_read.or_else(|| positions.find(|&it| class.members[it].is_held()))
}

impl<'a> Queue<'a> {
    fn at(class: &'a Class, share: &[usize], position: usize) -> Self {
        let id = |position: Option<usize>| position.map_or("", |it| &class.members[it].id);
        let before = share.iter().copied().filter(|&it| it < position);
        let mut after = share.iter().copied().filter(|&it| it > position);
        let to_read =
            after.clone().chain(before.clone()).find(|&it| class.members[it].is_to_read());
        let with_work = || share.iter().map(|&it| &class.members[it]).filter(|it| it.has_work());
        Self {
            previous: id(before.clone().next_back()),
            next_to_do: id(to_read),
            next: id(after.next()),
            finished: with_work().filter(|it| it.finisher.is_some()).count(),
            total: with_work().count(),
        }
    }
}

impl Screen<'_> {
    /// What the header says in place of a mark, or beside it.
    fn standing(&self) -> String {
        match (&self.member.finisher, self.view.status) {
            (_, Status::Held | Status::Incomplete | Status::Missing) => {
                words::status(self.view.status).to_owned()
            }
            (Some(marker), _) => format!("Finished by {marker}"),
            (None, _) => "To read".to_owned(),
        }
    }

    /// What the key for the fix does, where there is a fix or a credit for one.
    fn crediting(&self) -> Option<(&'static str, Action)> {
        let grade = &self.member.grade;
        if grade.marking().is_some_and(|it| !it.fixes.is_empty()) {
            return Some((
                "Take back the credit for the fix",
                Action::CreditFix { credits: false },
            ));
        }
        let has_fix = grade.evidence.exercises.iter().any(|it| it.fix.is_some());
        has_fix.then_some(("Credit the fixed program", Action::CreditFix { credits: true }))
    }

    fn reply(&self, question: &Question, reply: Option<Reply>) -> String {
        json(Action::Reply { names: question.names(), reply })
    }

    /// The mark that an action would give.
    fn score_after(&self, action: &Action) -> String {
        let proposal = match action {
            Action::RestoreItem { item } => rubric_actions::restore(self.class, item),
            _ => Student::new(self.class, self.member).act(action, None),
        };
        proposal.map_or("–".to_owned(), |(_, changes)| {
            let mark = self.class.preview_changes(&self.member.grade, changes);
            mark.rounded(&mark.points).to_string()
        })
    }

    /// What puts back the removed item that has these words.
    fn restoring(&self, text: &str) -> Option<Action> {
        let has_words = |entry: &&RubricItem| entry.removed().is_some_and(|it| it.text == text);
        Some(Action::RestoreItem { item: self.class.items.iter().find(has_words)?.name.clone() })
    }

    /// Whether `review` gave the reply, and so can take it back.
    fn is_answered_here(&self, question: &Question) -> bool {
        let ledger = self.class.ledger_of(self.member);
        let mut standing =
            question.names().into_iter().flat_map(|it| ledger.about(&Subject::Reply(it)));
        standing.any(|it| matches!(it.statement, Statement::Reply { reply: Some(_), .. }))
    }

    fn source_path(&self, question: &Question, remark: &Remark) -> String {
        let exercise =
            question.first().exercise.map(|it| self.member.grade.evidence.exercise_name(it));
        let file = remark.place.as_ref().map_or("", |place| &place.file);
        printable(qualified(exercise.unwrap_or_default(), file))
    }

    fn run<'f>(&self, failure: &'f Failure) -> Run<'f> {
        Run::new(failure, Audience::Instructor)
    }

    /// What to choose between, or to keep or drop.
    fn versions(&self, question: &Question) -> Vec<Version> {
        let ledger = self.class.ledger_of(self.member);
        let (standing, reply_to) = match &question.first().concern {
            Concern::Disagreement(Disputed::Assessment) => {
                (ledger.about(&Subject::Assessment), None)
            }
            Concern::Disagreement(Disputed::Reply(name)) => {
                (ledger.about(&Subject::Reply(name.clone())), Some(name.clone()))
            }
            Concern::MarkedEarlier => (ledger.left_over().copied().collect(), None),
            _ => return Vec::new(),
        };
        let is_left_over = question.first().concern == Concern::MarkedEarlier;
        let choosing = |step: String, statement: &Statement| match is_left_over {
            false => Some(Action::Settle { step, reply_to: reply_to.clone() }),
            true => (ledger.is_left_over_disputed() && statement.subject() == Subject::Assessment)
                .then_some(Action::CarryOver { keeps: true, step: Some(step) }),
        };
        let version = |Stated { step, statement }| Version {
            marker: step.marker.clone(),
            lines: match statement {
                Statement::Assessment { assessment, .. } => self.describe(assessment),
                Statement::Comment { place: Some(it), text, .. } => {
                    vec![format!("{}:{}: {text}", it.file, it.line)]
                }
                Statement::Comment { text, .. } => vec![text.clone()],
                Statement::Reply { reply, .. } => vec![words::reply(*reply).to_owned()],
                _ => Vec::new(),
            },
            action: choosing(step.id.clone(), statement),
        };
        standing.into_iter().map(version).collect()
    }

    fn describe(&self, assessment: &Assessment) -> Vec<String> {
        let item = |name: &String| {
            let Some(entry) = self.class.items.iter().find(|it| it.name == *name) else {
                return Some(name.clone());
            };
            entry.item().map(|item| format!("{} {}", signed(item.change().round()), item.text))
        };
        let mut lines = Vec::from_iter(assessment.items.keys().filter_map(item));
        lines
            .extend(assessment.parts.iter().map(|(part, it)| format!("{} for {part}", it.round())));
        let credit =
            |&edits: &usize| format!("Credit for a fix of {}", crate::text::count(edits, "edit"));
        lines.extend(assessment.fixes.values().map(credit));
        lines.extend(assessment.mark.iter().map(|mark| format!("Mark set to {}", mark.round())));
        lines.extend(lines.is_empty().then(|| "No items".to_owned()));
        lines
    }
}
