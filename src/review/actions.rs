//! What a marker can ask for, and the step that it becomes. Nothing here writes.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::class::{Class, Member};
use super::questions;
use super::rubric_actions::{self, ItemForm};
use crate::markers::{self, Assessment, Change, Statement, Step, StudentLedger, Subject, Whose};
use crate::model::{Place, Points, Reply};
use crate::report::reasons::Reasons;
use crate::report::words;
use crate::sheets::parse_number;
use crate::text::{count, printable};

const LONGEST_TEXT: usize = 20_000;

#[derive(Deserialize)]
pub struct Request {
    /// The student on the screen.
    student: Option<Shown>,
    /// The chosen line.
    place: Option<Place>,
    action: Action,
}

#[derive(Serialize, Deserialize)]
pub struct Shown {
    pub id: String,
    pub version: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Action {
    /// Puts an item on the chosen line or the whole, or takes it off.
    Toggle {
        item: String,
    },
    Comment {
        text: String,
    },
    /// An empty text takes the points away again, here and in `SetMark`.
    SetPart {
        part: String,
        points: String,
    },
    SetMark {
        points: String,
    },
    Finish,
    Reopen,
    Reply {
        names: Vec<String>,
        reply: Option<Reply>,
    },
    /// Of statements that disagree, keeps that of this step.
    Settle {
        step: String,
        reply_to: Option<String>,
    },
    CarryOver {
        keeps: bool,
    },
    DropUnknown,
    SaveItem(ItemForm),
    RemoveItem {
        item: String,
    },
    SettleItem {
        item: String,
        author: String,
    },
    ReplyToAll {
        students: Vec<(Shown, Vec<String>)>,
        reply: Reply,
    },
    Divide {
        markers: String,
    },
    HideNames {
        hides: bool,
    },
    Undo,
    Redo,
}

/// A summary in words, and the changes.
pub type Proposal = (String, Vec<Change>);

impl Request {
    pub fn step(self, class: &Class, marker: &str) -> Result<Step> {
        let student =
            || Student::as_shown(class, self.student.as_ref().context("no student is named")?);
        let (summary, changes) = match &self.action {
            Action::Undo => {
                let step = class.ledger.to_undo(marker).map_err(anyhow::Error::msg)?;
                return Ok(undoing(marker, step, format!("Undone: {}", step.summary)));
            }
            Action::Redo => {
                let (step, undone) =
                    class.ledger.to_redo(marker).context("You have nothing to redo.")?;
                return Ok(undoing(marker, step, format!("Redone: {}", undone.summary)));
            }
            Action::Divide { markers } => divide(class, markers)?,
            Action::HideNames { hides } => (
                if *hides { "Names hidden" } else { "Names shown" }.to_owned(),
                vec![class.ledger.restate(Statement::Names { are_hidden: *hides })],
            ),
            Action::ReplyToAll { students, reply } => {
                ensure!(!students.is_empty(), "Tick the students to decide for.");
                let mut changes = Vec::new();
                for (shown, names) in students {
                    changes.extend(Student::as_shown(class, shown)?.reply(names, Some(*reply))?.1);
                }
                (
                    format!(
                        "{} for {}",
                        words::reply(Some(*reply)),
                        count(students.len(), "student")
                    ),
                    changes,
                )
            }
            action => student()?.act(action, self.place.as_ref())?,
        };
        Ok(Step::new(marker, summary, changes))
    }
}

fn undoing(marker: &str, step: &Step, summary: String) -> Step {
    Step { undoes: Some(step.id.clone()), ..Step::new(marker, summary, Vec::new()) }
}

/// Whoever has finished a student keeps them, and the others are dealt out in even runs.
fn divide(class: &Class, markers: &str) -> Result<Proposal> {
    let names = markers.split([',', ';', '\n']).map(str::trim).filter(|name| !name.is_empty());
    let names = words::distinct(names);
    names.iter().try_for_each(|name| markers::check_name(name))?;
    let mut shares = BTreeMap::<String, Vec<String>>::new();
    let to_read = Vec::from_iter(class.members.iter().filter(|member| member.is_to_read()));
    for (index, member) in to_read.iter().enumerate().filter(|_| !names.is_empty()) {
        let marker = names[index * names.len() / to_read.len()];
        shares.entry(marker.to_owned()).or_default().push(member.submission().to_owned());
    }
    for member in class.members.iter().filter(|_| !names.is_empty()) {
        if let Some(marker) = &member.finisher {
            shares.entry(marker.clone()).or_default().push(member.submission().to_owned());
        }
    }
    let summary = match names.len() {
        0 => "The class is no longer divided".to_owned(),
        number => format!("Class divided among {}", count(number, "marker")),
    };
    Ok((summary, vec![class.ledger.restate(Statement::Division { shares })]))
}

/// None for an empty text.
pub fn read_points(text: &str, most: Option<&Points>) -> Result<Option<Points>> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let points = parse_number(text, b',')?;
    ensure!(points >= Points::zero(), "{text:?} is negative; write 0 or more");
    match most {
        Some(most) if points.round() > most.round() => {
            bail!("{text:?} is more than {}", most.round())
        }
        Some(most) => Ok(Some(points.min(most.clone()))),
        None => Ok(Some(points)),
    }
}

pub fn read_text(text: &str) -> Result<String> {
    ensure!(text.len() <= LONGEST_TEXT, "That is longer than {LONGEST_TEXT} bytes.");
    Ok(text.trim().to_owned())
}

pub struct Student<'a> {
    pub class: &'a Class,
    member: &'a Member,
    ledger: StudentLedger<'a>,
}

impl<'a> Student<'a> {
    fn as_shown(class: &'a Class, shown: &Shown) -> Result<Self> {
        let member = class.member(&shown.id)?;
        ensure!(
            class.version(member) == shown.version,
            "Something changed in another tab, by another marker or in a regrade. Look again, then repeat it."
        );
        Ok(Self { class, member, ledger: class.ledger_of(member) })
    }

    fn act(&self, action: &Action, place: Option<&Place>) -> Result<Proposal> {
        if let Some(place) = place {
            let is_there =
                self.class.sources(self.member).iter().any(|it| printable(&it.name) == place.file);
            ensure!(
                is_there && place.line > 0,
                "There is no line {} in {}.",
                place.line,
                place.file
            );
        }
        let grade = &self.member.grade;
        let open = grade.mark.open_concerns().filter(|raised| raised.concern.name().is_some());
        let open = open.map(|raised| questions::seen(grade, raised));
        match action {
            Action::Toggle { item } => {
                let text = &rubric_actions::find(self.class, item)?
                    .item()
                    .context("That item is gone.")?
                    .text;
                self.toggle(item, text, place)
            }
            Action::Comment { text } => {
                let text = read_text(text)?;
                let summary = if text.is_empty() { "Comment removed" } else { "Comment saved" };
                let statement =
                    Statement::Comment { whose: self.whose(), place: place.cloned(), text };
                Ok((summary.to_owned(), vec![self.ledger.restate(statement)]))
            }
            Action::SetPart { part, points } => {
                let known = self.class.manifest.rubric.parts.iter().find(|it| it.name == *part);
                let points =
                    read_points(points, Some(&known.context("That part is gone.")?.points))?;
                self.assess(|it| match points {
                    Some(points) => {
                        let summary = format!("{part} set to {}", points.round());
                        it.parts.insert(part.clone(), points);
                        summary
                    }
                    None => {
                        it.parts.remove(part);
                        format!("{part} follows its items")
                    }
                })
            }
            Action::SetMark { points } => {
                let mark = read_points(points, None)?;
                self.assess(|it| {
                    it.note(open);
                    it.mark = mark;
                    let set = it.mark.as_ref().map(|mark| format!("Mark set to {}", mark.round()));
                    set.unwrap_or("The mark is no longer set".to_owned())
                })
            }
            Action::Finish => {
                let is_settled = self.ledger.left_over().next().is_none();
                ensure!(is_settled, "First keep or drop what was made for the earlier version.");
                self.assess(|it| {
                    it.note(open);
                    it.is_finished = true;
                    if self.member.is_held() { "Finished, and still held" } else { "Finished" }
                        .to_owned()
                })
            }
            Action::Reopen => self.assess(|it| {
                it.is_finished = false;
                "Opened again".to_owned()
            }),
            Action::DropUnknown => self.assess(|it| {
                for name in self.ledger.unknown(it, &self.class.items) {
                    it.items.remove(&name);
                    it.parts.remove(&name);
                }
                "Took off what the rubric lacks".to_owned()
            }),
            Action::Reply { names, reply } => self.reply(names, *reply),
            Action::Settle { step, reply_to } => {
                let subject = reply_to.clone().map_or(Subject::Assessment, Subject::Reply);
                let chosen = self.ledger.about(&subject).into_iter().find(|it| it.step.id == *step);
                let chosen = chosen.context("That has been settled already.")?;
                let summary = format!("Settled as {} had it", chosen.step.marker);
                Ok((summary, vec![self.ledger.restate(chosen.statement.clone())]))
            }
            Action::CarryOver { keeps } => {
                let summary =
                    if *keeps { "Kept for this version" } else { "Earlier marking dropped" };
                Ok((summary.to_owned(), self.ledger.carry_over(&self.whose(), *keeps)))
            }
            Action::SaveItem(form) => rubric_actions::save(self, form, place),
            Action::RemoveItem { item } => rubric_actions::remove(self.class, item),
            Action::SettleItem { item, author } => rubric_actions::settle(self.class, item, author),
            _ => bail!("that action is not about one student"),
        }
    }

    fn whose(&self) -> Whose {
        Whose::of(&self.member.grade.evidence, None)
    }

    fn assess(&self, change: impl FnOnce(&mut Assessment) -> String) -> Result<Proposal> {
        let mut disputed = self.ledger.disagreements().map(|all| all[0].statement.subject());
        ensure!(
            !disputed.any(|it| it == Subject::Assessment),
            "First choose whose marking counts."
        );
        let mut assessment = self.ledger.assessment();
        let summary = change(&mut assessment);
        let statement = Statement::Assessment { whose: self.whose(), assessment };
        Ok((summary, vec![self.ledger.restate(statement)]))
    }

    pub fn toggle(&self, item: &str, text: &str, place: Option<&Place>) -> Result<Proposal> {
        ensure!(self.member.has_work(), "Nothing was handed in. To give points, set the mark.");
        self.assess(|Assessment { items, .. }| {
            let is_there =
                items.get(item).is_some_and(|all| place.is_none_or(|it| all.contains(it)));
            let places = items.entry(item.to_owned()).or_default();
            if !is_there {
                places.extend(place.cloned());
                return format!("Applied “{text}”");
            }
            places.retain(|other| place.is_some_and(|it| it != other));
            if places.is_empty() {
                items.remove(item);
            }
            format!("Took off “{text}”")
        })
    }

    fn reply(&self, names: &[String], reply: Option<Reply>) -> Result<Proposal> {
        let (grade, mut changes) = (&self.member.grade, Vec::new());
        for name in names {
            let is_it = |it: &&_| Reasons::of(grade).name(it).as_ref() == Some(name);
            let raised = grade.mark.concerns.iter().find(is_it);
            let to = questions::seen(
                grade,
                raised.with_context(|| format!("{name} is no hold or flag now."))?,
            );
            let whose = Whose::of(&grade.evidence, to.exercise.as_deref());
            changes.push(self.ledger.restate(Statement::Reply { whose, to, reply }));
        }
        Ok((format!("{}: {}", words::reply(reply), crate::text::some_of(names)), changes))
    }
}
