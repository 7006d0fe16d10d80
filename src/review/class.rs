//! The class as the folder has it now, with every marker's work in its marks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::names::{self, Mask};
use crate::digest::Digest;
use crate::markers::{self, Change, Ledger, RubricItem, Step, StepIds, StudentLedger};
use crate::marks_folder::{self, Manifest, Snapshot, Stamp};
use crate::model::{Decisions, File, Grade, Mark, Marking, Standing, Status, Work};
use crate::report::words;
use crate::score;

#[derive(Default)]
pub struct Class {
    pub folder: PathBuf,
    pub manifest: Manifest,
    /// In the order in which they are shown.
    pub members: Vec<Member>,
    pub ledger: Ledger,
    pub items: Vec<RubricItem>,
    pub are_names_hidden: bool,
    /// Rises each time that the results are read.
    pub generation: usize,
    /// Says what is wrong, where a marker's file lacks what was published.
    loss: Option<String>,
    published_steps: StepIds,
    results: Stamp,
    markers: Option<Stamp>,
}

pub struct Member {
    /// Stands for the student in addresses, and gives no name away.
    pub id: String,
    pub grade: Grade,
    /// The marker whose share this is.
    pub assignee: Option<String>,
    pub finisher: Option<String>,
    published: (Standing, Marking),
}

impl Class {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut class = Self { folder: folder.to_owned(), ..Self::default() };
        class.refresh()?;
        Ok(class)
    }

    /// Each stamp is taken before its files are read, so that no later change is missed.
    pub fn refresh(&mut self) -> Result<()> {
        let results = Stamp::of_results(&self.folder, &self.manifest);
        if results != self.results {
            let Snapshot { manifest, grades, published, steps } = Snapshot::read(&self.folder)?;
            let member = |(grade, published): (Grade, _)| {
                let id = names::id(&grade.evidence.submission);
                Member { id, grade, assignee: None, finisher: None, published }
            };
            self.members = grades.into_iter().zip(published).map(member).collect();
            (self.manifest, self.results, self.markers) = (manifest, results, None);
            self.published_steps = steps;
            self.generation += 1;
        }
        let markers = Some(Stamp::of_markers(&self.folder));
        if markers != self.markers {
            let steps = markers::read_steps(&self.folder)?;
            let whole = markers::ensure_none_lost(&self.folder, &steps, &self.published_steps);
            self.loss = whole.err().map(|error| format!("Marking is missing: {error}"));
            self.take_steps(steps);
            self.markers = markers;
        }
        Ok(())
    }

    fn ledger_from(&self, steps: Vec<Step>) -> Ledger {
        Ledger::new(
            steps,
            &Vec::from_iter(self.members.iter().map(|it| it.grade.evidence.member())),
        )
    }

    fn take_steps(&mut self, steps: Vec<Step>) {
        self.ledger = self.ledger_from(steps);
        self.items = self.ledger.items(&self.manifest.rubric);
        self.are_names_hidden = self.ledger.are_names_hidden();
        let shares = self.ledger.shares();
        let assignees: HashMap<_, _> = shares
            .iter()
            .flat_map(|(marker, all)| all.iter().map(move |it| (it, marker)))
            .collect();
        for Member { grade, assignee, finisher, .. } in &mut self.members {
            let student = self.ledger.student(&grade.evidence);
            *finisher = student.finisher().map(str::to_owned);
            *assignee = assignees.get(&grade.evidence.submission).map(|it| it.to_string());
            let marking = student.marking(&self.items);
            if grade.marking().map_or(!marking.is_empty(), |it| *it != marking) {
                let without_row = || Decisions::without_row(&grade.evidence);
                let decisions = grade.decisions.get_or_insert_with(without_row);
                decisions.marking = marking;
                let policy = &self.manifest.settings.policy;
                grade.mark = score::mark(&grade.evidence, policy, Some(decisions));
            }
        }
        // The order of the alphabet would give hidden names away.
        let is_by_id = self.are_names_hidden;
        self.members.sort_by(|one, other| match is_by_id {
            true => one.id.cmp(&other.id),
            false => crate::text::natural_order(one.submission(), other.submission()),
        });
    }

    pub fn save(&mut self, step: &Step) -> Result<()> {
        markers::append(&self.folder, step)?;
        self.markers = None;
        Ok(())
    }

    pub fn position(&self, id: &str) -> Result<usize> {
        let position = self.members.iter().position(|member| member.id == id);
        position.context("That student is no longer in this class.")
    }

    pub fn member(&self, id: &str) -> Result<&Member> {
        Ok(&self.members[self.position(id)?])
    }

    pub fn item(&self, name: &str) -> Result<&RubricItem> {
        self.items.iter().find(|entry| entry.name == name).context("That item is gone.")
    }

    /// The students whose marks the item counts in.
    pub fn users(&self, item: &str) -> impl Iterator<Item = &Member> {
        let has_it = move |marking: &Marking| marking.items.iter().any(|it| it.name == item);
        self.members.iter().filter(move |member| member.grade.marking().is_some_and(has_it))
    }

    pub fn ledger_of<'a>(&'a self, member: &'a Member) -> StudentLedger<'a> {
        self.ledger.student(&member.grade.evidence)
    }

    pub fn sources(&self, member: &Member) -> Vec<File> {
        marks_folder::read_sources(&self.folder, member.submission())
    }

    pub fn name(&self, member: &Member) -> String {
        if self.are_names_hidden { names::alias(&member.id) } else { words::who(&member.grade) }
    }

    /// It hides nothing unless names are hidden.
    pub fn mask<'a>(&self, members: impl IntoIterator<Item = &'a Member>) -> Mask {
        let mut mask = Mask::default();
        for member in members.into_iter().filter(|_| self.are_names_hidden) {
            mask.add(&member.grade.evidence);
        }
        mask
    }

    /// Of all that a marker sees before acting on a student. An action on another version is refused.
    pub fn version(&self, member: &Member) -> String {
        let (Grade { evidence, mark, .. }, ledger) = (&member.grade, self.ledger_of(member));
        let steps = ledger.present.iter().chain(&ledger.earlier).map(|it| &it.step.id);
        let items = Vec::from_iter(self.items.iter().map(|it| &it.versions));
        let seen = format!("{:?}", (Work::of(evidence), &mark.concerns, items));
        Digest::default().add(seen).add_all(&Vec::from_iter(steps)).hex()[..16].to_owned()
    }

    /// The mark once the student is finished, and `change` is made.
    pub fn preview(&self, grade: &Grade, change: impl FnOnce(&mut Marking)) -> Mark {
        let mut decisions =
            grade.decisions.clone().unwrap_or_else(|| Decisions::without_row(&grade.evidence));
        decisions.marking.is_finished = true;
        change(&mut decisions.marking);
        score::mark(&grade.evidence, &self.manifest.settings.policy, Some(&decisions))
    }

    /// The mark once `changes` are saved, and the student is finished.
    pub fn preview_changes(&self, grade: &Grade, changes: Vec<Change>) -> Mark {
        let step = Step::new("", String::new(), changes);
        let ledger = self.ledger_from([self.ledger.steps(), &[step]].concat());
        let marking = ledger.student(&grade.evidence).marking(&ledger.items(&self.manifest.rubric));
        self.preview(grade, |it| *it = Marking { is_finished: true, ..marking })
    }

    /// What a marker should know before marking anyone.
    pub fn warnings(&self, marker: &str) -> Vec<String> {
        let others = words::distinct(self.members.iter().filter_map(|it| it.assignee.as_deref()));
        let has_no_share = !others.is_empty() && !self.has_share(marker);
        let unshared = has_no_share.then(|| {
            let others = crate::text::some_of(&others);
            format!(
                "{marker} has no share, and sees everyone. The class is divided among {others}."
            )
        });
        self.loss.iter().cloned().chain(unshared).collect()
    }

    fn has_share(&self, marker: &str) -> bool {
        self.members.iter().any(|member| member.is_assigned_to(marker))
    }

    /// The students of a marker who has a share, with those in nobody's. Otherwise everyone.
    pub fn share(&self, marker: &str) -> Vec<usize> {
        let has_share = self.has_share(marker);
        let is_in = |it: &Member| !has_share || it.assignee.is_none() || it.is_assigned_to(marker);
        (0..self.members.len()).filter(|&index| is_in(&self.members[index])).collect()
    }

    pub fn unpublished(&self) -> usize {
        self.members.iter().filter(|member| !member.is_published()).count()
    }
}

impl Member {
    pub fn submission(&self) -> &str {
        &self.grade.evidence.submission
    }

    pub fn is_assigned_to(&self, marker: &str) -> bool {
        self.assignee.as_ref().is_some_and(|it| it.to_lowercase() == marker.to_lowercase())
    }

    pub fn has_work(&self) -> bool {
        self.grade.mark.exercises.iter().any(|it| it.judged_status != Status::Missing)
    }

    pub fn is_to_read(&self) -> bool {
        self.has_work() && self.finisher.is_none()
    }

    /// Whether a person has something to decide, beside giving points to a manual part.
    pub fn is_held(&self) -> bool {
        let mut open = self.grade.mark.open_concerns();
        open.any(|it| it.is_hold && !matches!(it.concern, crate::model::Concern::Unmarked(_)))
    }

    fn is_published(&self) -> bool {
        let (standing, marking) = &self.published;
        *standing == self.grade.mark.standing()
            && self.grade.marking().map_or(marking.is_empty(), |it| it == marking)
    }
}
