//! The statements that stand, once those that were replaced or undone are left out.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::step::{Change, Statement, Step, Subject};
use crate::model::ClassMember;
use crate::text::some_of;

/// By marker.
pub type StepIds = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
pub struct Ledger {
    steps: Vec<Step>,
    /// Indexes of steps.
    undone: HashSet<usize>,
    /// The steps of which some statement was replaced.
    built_upon: HashSet<String>,
    /// By submission, which is empty for the class: the indexes of each step and change, oldest first.
    standing: HashMap<String, BTreeMap<Subject, Vec<(usize, usize)>>>,
    /// The submissions that were marked, and are not in the class.
    absent: BTreeSet<String>,
}

/// A statement that stands, with the step that made it.
#[derive(Clone, Copy)]
pub struct Stated<'a> {
    pub step: &'a Step,
    pub statement: &'a Statement,
}

impl Ledger {
    /// A marker's own `steps` are in the order in which they were taken.
    pub fn new(steps: Vec<Step>, class: &[ClassMember]) -> Self {
        let (mut undone, mut taken_back) = (HashSet::new(), HashSet::new());
        for (index, step) in steps.iter().enumerate().rev() {
            match taken_back.contains(&step.id) {
                true => _ = undone.insert(index),
                false => taken_back.extend(&step.undoes),
            }
        }
        // Joined by hand, a step may come after the one that takes it back.
        undone.extend((0..steps.len()).filter(|&it| taken_back.contains(&steps[it].id)));

        let names = Names::of(class);
        let mut ledger = Self::default();
        let (mut made, mut replaced) = (Vec::new(), BTreeSet::new());
        let in_force = steps.iter().enumerate().filter(|(it, _)| !undone.contains(it));
        let changes = in_force.clone().flat_map(|(_, step)| &step.changes);
        let built_upon = HashSet::from_iter(changes.flat_map(|it| it.replaces.iter().cloned()));
        let counts = |step: &Step| step.undoes.as_ref().is_none_or(|id| built_upon.contains(id));
        for (index, step) in in_force.filter(|(_, step)| counts(step)) {
            for (place, Change { statement, replaces }) in step.changes.iter().enumerate() {
                let owner = match statement.whose() {
                    None => "",
                    Some(it) => {
                        names.find(&it.submission, it.student_id.as_deref()).unwrap_or_else(|| {
                            ledger.absent.insert(it.submission.clone());
                            &it.submission
                        })
                    }
                };
                replaced.extend(replaces.iter().map(|id| (owner, statement.subject(), id)));
                made.push((owner, statement.subject(), (index, place)));
            }
        }
        made.sort_by_key(|(.., (index, _))| (steps[*index].at, &steps[*index].id));
        for (owner, subject, place) in made {
            if !replaced.contains(&(owner, subject.clone(), &steps[place.0].id)) {
                let subjects = ledger.standing.entry(owner.to_owned()).or_default();
                subjects.entry(subject).or_default().push(place);
            }
        }
        Self { steps, undone, built_upon, ..ledger }
    }

    /// All that stands about one student. With an empty name, about the class.
    pub(super) fn of(&self, submission: &str) -> impl Iterator<Item = (&Subject, Vec<Stated<'_>>)> {
        let standing = |&(step, change): &(usize, usize)| {
            let step = &self.steps[step];
            Stated { step, statement: &step.changes[change].statement }
        };
        let subjects = self.standing.get(submission).into_iter().flatten();
        subjects.map(move |(subject, places)| (subject, places.iter().map(standing).collect()))
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn step_ids(&self) -> StepIds {
        let mut ids = StepIds::new();
        for step in &self.steps {
            ids.entry(step.marker.clone()).or_default().insert(step.id.clone());
        }
        ids
    }

    fn about_class(&self, subject: &Subject) -> Vec<Stated<'_>> {
        self.of("").find(|(it, _)| *it == subject).map(|(_, all)| all).unwrap_or_default()
    }

    /// States something about the class, in place of all that stands about its subject.
    pub fn restate(&self, statement: Statement) -> Change {
        let standing = self.about_class(&statement.subject());
        Change { statement, replaces: standing.iter().map(|it| it.step.id.clone()).collect() }
    }

    /// The submissions of each marker. No mark depends on it, so the latest division counts.
    pub fn shares(&self) -> BTreeMap<String, Vec<String>> {
        match self.about_class(&Subject::Division).last().map(|it| it.statement) {
            Some(Statement::Division { shares }) => shares.clone(),
            _ => BTreeMap::new(),
        }
    }

    pub fn are_names_hidden(&self) -> bool {
        let mut standing = self.about_class(&Subject::Names).into_iter();
        standing.any(|it| *it.statement == Statement::Names { are_hidden: true })
    }

    fn in_force<'a>(&'a self, marker: &str) -> impl Iterator<Item = &'a Step> {
        let steps = self.steps.iter().enumerate().rev();
        let steps = steps.filter(|(index, _)| !self.undone.contains(index)).map(|(_, step)| step);
        steps.filter(move |step| step.marker == marker)
    }

    /// The marker's last step, unless someone else has built on it.
    pub fn to_undo(&self, marker: &str) -> Result<&Step, &'static str> {
        match self.in_force(marker).find(|step| step.undoes.is_none()) {
            None => Err("You have nothing to undo."),
            Some(step) if self.built_upon.contains(&step.id) => {
                Err("Another marker has changed that since, so it cannot be undone.")
            }
            Some(step) => Ok(step),
        }
    }

    /// The marker's last undoing, if they have done nothing else since, with what it took back.
    pub fn to_redo(&self, marker: &str) -> Option<(&Step, &Step)> {
        let undone_by =
            |step: &Step| self.steps.iter().find(|it| step.undoes.as_ref() == Some(&it.id));
        let undoings = self.in_force(marker).map_while(|step| Some((step, undone_by(step)?)));
        undoings.into_iter().find(|(_, undone)| undone.undoes.is_none())
    }

    /// The one submission that a step is about, or that the step which it takes back was.
    pub fn student_of<'a>(&'a self, step: &'a Step) -> Option<&'a str> {
        let undone =
            |step: &&Step| self.steps.iter().find(|it| step.undoes.as_ref() == Some(&it.id));
        // A redoing takes back an undoing, which takes back the step itself.
        let changes = std::iter::successors(Some(step), undone).take(3).flat_map(|it| &it.changes);
        let all = changes.filter_map(|it| Some(it.statement.whose()?.submission.as_str()));
        Some(BTreeSet::from_iter(all)).filter(|all| all.len() == 1)?.pop_first()
    }

    /// A sentence on marking that has no effect.
    pub fn note(&self) -> Option<String> {
        let absent = Vec::from_iter(&self.absent);
        (!absent.is_empty()).then(|| {
            format!("marked in review, and not among the submissions now: {}", some_of(&absent))
        })
    }
}

/// Finds a student whose submission has had another name, as a missing student's may.
struct Names<'a> {
    present: HashSet<&'a str>,
    /// None for an id that several have.
    by_id: HashMap<&'a str, Option<&'a str>>,
}

impl<'a> Names<'a> {
    fn of(class: &'a [ClassMember]) -> Self {
        let mut by_id = HashMap::new();
        for (submission, id) in class.iter().filter_map(|(it, id)| Some((it, id.as_deref()?))) {
            by_id.entry(id).and_modify(|it| *it = None).or_insert(Some(submission.as_str()));
        }
        Self { present: class.iter().map(|(submission, _)| submission.as_str()).collect(), by_id }
    }

    /// The id comes first, since a name can pass to a namesake.
    fn find(&self, submission: &str, student_id: Option<&str>) -> Option<&'a str> {
        let by_id = student_id.and_then(|id| *self.by_id.get(id)?);
        by_id.or(self.present.get(submission).copied())
    }
}
