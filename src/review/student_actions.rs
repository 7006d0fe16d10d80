//! What a marker does to one student: items, points, comments and replies.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use super::actions::{Action, Proposal, Shown, read_mark, read_points, read_text};
use super::class::{Class, Member};
use super::questions;
use crate::markers::{Assessment, Stated, Statement, StudentLedger, Subject, TOTAL, Whose};
use crate::model::{Concern, Place, Reply};
use crate::report::reasons::Reasons;
use crate::report::words;
use crate::text::printable;

pub struct Student<'a> {
    pub class: &'a Class,
    member: &'a Member,
    ledger: StudentLedger<'a>,
}

impl<'a> Student<'a> {
    pub fn as_shown(class: &'a Class, shown: &Shown) -> Result<Self> {
        let member = class.member(&shown.id)?;
        ensure!(
            class.version(member) == shown.version,
            "Something changed in another tab, by another marker or in a regrade. Look again, then repeat it."
        );
        Ok(Self::new(class, member))
    }

    pub fn new(class: &'a Class, member: &'a Member) -> Self {
        Self { class, member, ledger: class.ledger_of(member) }
    }

    pub fn ensure_has(&self, Place { file, line }: &Place) -> Result<()> {
        let is_there =
            self.class.sources(self.member).iter().any(|it| printable(&it.name) == *file);
        ensure!(is_there && *line > 0, "There is no line {line} in {file}.");
        Ok(())
    }

    pub fn act(&self, action: &Action, place: Option<&Place>) -> Result<Proposal> {
        let mut maxima = self.ledger.maxima();
        let grade = &self.member.grade;
        let open = grade.mark.open_concerns().filter(|raised| raised.concern.name().is_some());
        let open = open.map(|raised| questions::seen(grade, raised));
        match action {
            Action::Toggle { item } => {
                let text = &self.class.item(item)?.item().context("That item is gone.")?.text;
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
                self.ensure_has_work()?;
                let known = maxima.remove_entry(part).filter(|_| part != TOTAL);
                let known = known.context("That part is gone.")?;
                let points = read_points(points, Some(&known.1))?;
                self.assess(|it| match points {
                    Some(points) => {
                        let summary = format!("{part} set to {}", points.round());
                        it.parts.insert(part.clone(), points);
                        it.out_of.extend([known]);
                        summary
                    }
                    None => {
                        it.parts.remove(part);
                        format!("{part} follows its items")
                    }
                })
            }
            Action::SetMark { points } => {
                let mark = read_mark(points, &grade.mark.max_points)?;
                self.assess(|it| {
                    it.note(open);
                    it.mark = mark;
                    it.out_of.extend(maxima.remove_entry(TOTAL));
                    let set = it.mark.as_ref().map(|mark| format!("Mark set to {}", mark.round()));
                    set.unwrap_or("The mark is no longer set".to_owned())
                })
            }
            Action::CreditFix { credits } => {
                let exercises = grade.evidence.exercises.iter().enumerate().filter(|_| *credits);
                let fixes = BTreeMap::from_iter(exercises.filter_map(|(index, it)| {
                    let name = grade.evidence.exercise_name(index).to_owned();
                    Some((name, it.fix.as_ref()?.causes.len()))
                }));
                ensure!(!credits || !fixes.is_empty(), "No fix was found for this work.");
                self.assess(|it| {
                    it.fixes = fixes;
                    if *credits {
                        "Credited the fixed program"
                    } else {
                        "Took back the credit for the fix"
                    }
                    .to_owned()
                })
            }
            Action::Finish => {
                let is_settled = self.ledger.left_over().next().is_none();
                ensure!(is_settled, "First keep or drop what was made for the earlier version.");
                self.assess(|it| {
                    it.note(open);
                    (it.is_finished, it.out_of) = (true, maxima);
                    let mut holds = grade.mark.open_concerns().filter(|it| it.is_hold);
                    match holds
                        .all(|it| matches!(it.concern, Concern::Unmarked(_) | Concern::Rescaled))
                    {
                        true => "Finished".to_owned(),
                        false => "Finished, and still held".to_owned(),
                    }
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
            Action::CarryOver { keeps, step } => self.carry_over(*keeps, step.as_deref()),
            _ => bail!("that action is not about one student"),
        }
    }

    fn whose(&self) -> Whose {
        Whose::of(&self.member.grade.evidence, None)
    }

    fn ensure_has_work(&self) -> Result<()> {
        ensure!(self.member.has_work(), "Nothing was handed in. To give points, set the mark.");
        Ok(())
    }

    fn ensure_undisputed(&self) -> Result<()> {
        ensure!(!self.ledger.is_assessment_disputed(), "First choose whose marking counts.");
        Ok(())
    }

    fn carry_over(&self, keeps: bool, step: Option<&str>) -> Result<Proposal> {
        self.ensure_undisputed()?;
        let is_clear = !keeps || step.is_some() || !self.ledger.is_left_over_disputed();
        ensure!(is_clear, "Choose whose points to keep.");
        let is_kept = |it: &Stated| {
            let has_points = it.statement.subject() == Subject::Assessment;
            keeps && (!has_points || step.is_none_or(|id| id == it.step.id))
        };
        let summary = if keeps { "Kept for this version" } else { "Earlier marking dropped" };
        Ok((summary.to_owned(), self.ledger.carry_over(&self.whose(), is_kept)))
    }

    fn assess(&self, change: impl FnOnce(&mut Assessment) -> String) -> Result<Proposal> {
        self.ensure_undisputed()?;
        let mut assessment = self.ledger.assessment();
        let summary = change(&mut assessment);
        let statement = Statement::Assessment { whose: self.whose(), assessment };
        Ok((summary, vec![self.ledger.restate(statement)]))
    }

    pub fn toggle(&self, item: &str, text: &str, place: Option<&Place>) -> Result<Proposal> {
        self.ensure_has_work()?;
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

    pub fn reply(&self, names: &[String], reply: Option<Reply>) -> Result<Proposal> {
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
