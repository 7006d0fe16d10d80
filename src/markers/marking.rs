//! What stands about one student, and the `Marking` that follows from it.

use std::collections::BTreeMap;

use super::ledger::{Ledger, Stated};
use super::rubric::RubricItem;
use super::step::{Assessment, Change, SeenConcern, Statement, Subject, TOTAL, Whose};
use crate::model::{
    AppliedItem, Comment, Concern, ConcernReply, Disputed, Evidence, Item, Marking, Place, Points,
    Reply, Work,
};

pub struct StudentLedger<'a> {
    evidence: &'a Evidence,
    /// About the work that counts now.
    pub present: Vec<Stated<'a>>,
    /// About other work of the student's. None of it counts.
    pub earlier: Vec<Stated<'a>>,
}

impl Ledger {
    pub fn student<'a>(&'a self, evidence: &'a Evidence) -> StudentLedger<'a> {
        let standing = Vec::from_iter(self.of(&evidence.submission).flat_map(|(_, all)| all));
        let work = if standing.is_empty() { Work::default() } else { Work::of(evidence) };
        let is_present =
            |it: &Stated| it.statement.whose().is_some_and(|it| is_same_work(&it.work, &work));
        let (present, earlier) = standing.into_iter().partition(is_present);
        StudentLedger { evidence, present, earlier }
    }
}

/// An exercise that has been renamed is known by its work.
fn is_same_work(seen: &Work, now: &Work) -> bool {
    let added = || now.0.iter().filter(|(name, _)| !seen.0.contains_key(*name));
    let mut gone = seen.0.iter().filter(|(name, _)| !now.0.contains_key(*name));
    seen.is_still(now, None)
        && (added().next().is_none()
            || gone.all(|(_, print)| added().any(|(_, now)| now.starts_with(print))))
}

impl<'a> StudentLedger<'a> {
    pub fn about(&self, subject: &Subject) -> Vec<Stated<'a>> {
        self.present.iter().filter(|it| it.statement.subject() == *subject).copied().collect()
    }

    /// States something in place of what stands about its subject, for the present work.
    pub fn restate(&self, statement: Statement) -> Change {
        let standing = self.about(&statement.subject());
        Change { statement, replaces: standing.iter().map(|it| it.step.id.clone()).collect() }
    }

    /// The statements that disagree, with those about one subject together.
    pub fn disagreements(&self) -> impl Iterator<Item = &[Stated<'a>]> {
        let subjects = self.present.chunk_by(|a, b| a.statement.subject() == b.statement.subject());
        subjects.filter(|all| all.iter().any(|it| !it.statement.agrees_with(all[0].statement)))
    }

    pub fn is_assessment_disputed(&self) -> bool {
        self.disagreements().any(|all| all[0].statement.subject() == Subject::Assessment)
    }

    /// Of two that disagree, the first.
    pub fn assessment(&self) -> Assessment {
        let (mut joined, standing) = (Assessment::default(), self.about(&Subject::Assessment));
        for it in standing.iter().filter(|it| it.statement.agrees_with(standing[0].statement)) {
            if let Statement::Assessment { assessment, .. } = it.statement {
                joined.take_in(assessment);
            }
        }
        // A part that was added since has not been read.
        if joined.is_finished {
            let maxima = self.maxima();
            joined.is_finished = maxima.keys().all(|name| joined.out_of.contains_key(name))
                && !joined.is_rescaled(&maxima);
        }
        joined
    }

    /// Of each manual part, and under `TOTAL` of the whole.
    pub fn maxima(&self) -> BTreeMap<String, Points> {
        let (mut maxima, mut total) = (BTreeMap::new(), Points::zero());
        for (index, exercise) in self.evidence.exercises.iter().enumerate() {
            total = &total + &exercise.parts.iter().map(|it| it.max_points.clone()).sum();
            for part in &exercise.manual_parts {
                total = &total + &part.points;
                maxima.insert(self.evidence.qualified(index, &part.name), part.points.clone());
            }
        }
        maxima.insert(TOTAL.to_owned(), total);
        maxima
    }

    /// The marker who finished the present work.
    pub fn finisher(&self) -> Option<&'a str> {
        let finished = |it: &&Stated| matches!(it.statement, Statement::Assessment { assessment, .. } if assessment.is_finished);
        let finisher = self.present.iter().find(finished)?.step.marker.as_str();
        (self.assessment().is_finished || self.is_assessment_disputed()).then_some(finisher)
    }

    /// Comments change no mark, so where two markers wrote at one place, both are kept.
    pub fn comment(&self, place: Option<&Place>) -> String {
        let mut texts: Vec<&str> = Vec::new();
        for it in self.about(&Subject::Comment(place.cloned())) {
            match it.statement {
                Statement::Comment { text, .. }
                    if !text.is_empty() && !texts.contains(&&**text) =>
                {
                    texts.push(text);
                }
                _ => {}
            }
        }
        texts.join("\n\n")
    }

    /// What was said of earlier work and may still be meant: points and comments.
    pub fn left_over(&self) -> impl Iterator<Item = &Stated<'a>> {
        self.earlier.iter().filter(|it| match it.statement {
            Statement::Assessment { assessment, .. } => assessment.has_points(),
            Statement::Comment { text, .. } => !text.is_empty(),
            _ => false,
        })
    }

    /// Whether the points that are left over disagree, so that only one marker's can be kept.
    pub fn is_left_over_disputed(&self) -> bool {
        let all = self.left_over().filter(|it| it.statement.subject() == Subject::Assessment);
        let all = Vec::from_iter(all);
        all.iter().any(|it| !it.statement.agrees_with(all[0].statement))
    }

    /// Ends what is left over. What `is_kept` is first said again of the present work.
    pub fn carry_over(&self, whose: &Whose, is_kept: impl Fn(&Stated) -> bool) -> Vec<Change> {
        let left_over = Vec::from_iter(self.left_over());
        let change = |alike: &[&Stated]| {
            let kept = alike.iter().filter(|it| is_kept(it)).map(|it| it.statement);
            let whose = whose.clone();
            let mut change = self.restate(match alike[0].statement {
                Statement::Comment { place, .. } => {
                    let mut text = self.comment(place.as_ref());
                    for statement in kept {
                        if let Statement::Comment { text: earlier, .. } = statement {
                            text = format!("{text}\n\n{earlier}").trim().to_owned();
                        }
                    }
                    Statement::Comment { whose, place: place.clone(), text }
                }
                _ => {
                    let mut assessment = self.assessment();
                    for statement in kept {
                        if let Statement::Assessment { assessment: earlier, .. } = statement {
                            // What was finished or seen is the earlier work, and not this.
                            let (is_finished, seen) = (false, Vec::new());
                            assessment.take_in(&Assessment {
                                is_finished,
                                seen,
                                ..earlier.clone()
                            });
                        }
                    }
                    Statement::Assessment { whose, assessment }
                }
            });
            change.replaces.extend(alike.iter().map(|it| it.step.id.clone()));
            change
        };
        left_over
            .chunk_by(|a, b| a.statement.subject() == b.statement.subject())
            .map(change)
            .collect()
    }

    pub fn marking(&self, rubric: &[RubricItem]) -> Marking {
        if self.present.is_empty() && self.earlier.is_empty() {
            return Marking::default();
        }
        let assessment = self.assessment();
        let mut marking = Marking {
            replies: self.replies(&assessment),
            comments: self.comments(),
            parts: assessment.parts.clone(),
            fixes: assessment.fixes.clone(),
            mark: assessment.mark.clone(),
            is_finished: assessment.is_finished,
            ..Marking::default()
        };
        for disagreeing in self.disagreements() {
            marking.holds.push(Concern::Disagreement(match disagreeing[0].statement.subject() {
                Subject::Reply(name) => Disputed::Reply(name),
                _ => Disputed::Assessment,
            }));
        }
        marking.holds.extend(self.left_over().next().map(|_| Concern::MarkedEarlier));
        marking.holds.extend(assessment.is_rescaled(&self.maxima()).then_some(Concern::Rescaled));
        for entry in rubric {
            let (Some(places), Some(item)) = (assessment.items.get(&entry.name), entry.item())
            else {
                continue;
            };
            if entry.is_disputed() {
                marking.holds.push(Concern::Disagreement(Disputed::Item(item.text.clone())));
            }
            if self.has_place_for(item) {
                let (name, places) = (entry.name.clone(), places.iter().cloned().collect());
                marking.items.push(AppliedItem { name, item: item.clone(), places });
            }
        }
        for name in self.unknown(&assessment, rubric) {
            let entry = rubric.iter().find(|entry| entry.name == name);
            marking.holds.push(Concern::Unknown(entry.map_or(name, |it| it.text().to_owned())));
        }
        marking.holds.extend(
            assessment
                .fixes
                .iter()
                .any(|(name, edits)| !self.has_fix(name, *edits))
                .then_some(Concern::FixGone),
        );
        marking
    }

    fn has_fix(&self, exercise: &str, edits: usize) -> bool {
        let mut all = self.evidence.exercises.iter().enumerate();
        all.any(|(index, it)| {
            self.evidence.exercise_name(index) == exercise
                && it.fix.as_ref().is_some_and(|fix| fix.causes.len() == edits)
        })
    }

    /// The names of the items and parts in `assessment` that the problem and the rubric lack.
    pub fn unknown(&self, assessment: &Assessment, rubric: &[RubricItem]) -> Vec<String> {
        let is_item = |name: &String| {
            let entry = rubric.iter().find(|entry| entry.name == *name);
            entry.is_some_and(|entry| match entry.item() {
                Some(item) => self.has_place_for(item),
                None => entry.taken_from.contains(&self.evidence.submission),
            })
        };
        let maxima = self.maxima();
        let items = assessment.items.keys().filter(|name| !is_item(name));
        items
            .chain(assessment.parts.keys().filter(|name| !maxima.contains_key(*name)))
            .cloned()
            .collect()
    }

    fn has_place_for(&self, item: &Item) -> bool {
        let Some(name) = &item.exercise else { return item.part.is_none() };
        self.evidence.exercises.iter().enumerate().any(|(index, exercise)| {
            let has_part = |part: &String| exercise.manual_parts.iter().any(|it| it.name == *part);
            self.evidence.exercise_name(index) == name && item.part.as_ref().is_none_or(has_part)
        })
    }

    fn comments(&self) -> Vec<Comment> {
        let mut places = Vec::from_iter(self.present.iter().filter_map(|it| match it.statement {
            Statement::Comment { place, text, .. } if !text.is_empty() => Some(place.as_ref()),
            _ => None,
        }));
        places.dedup();
        let comment =
            |place: Option<&Place>| Comment { place: place.cloned(), text: self.comment(place) };
        places.into_iter().map(comment).collect()
    }

    /// Those that name a concern come before those that finishing or setting the mark implies.
    fn replies(&self, assessment: &Assessment) -> Vec<ConcernReply> {
        let disputed = Vec::from_iter(self.disagreements().map(|all| all[0].statement.subject()));
        let work = Work::of(self.evidence).shortened();
        let reply = |SeenConcern { exercise, concern }: &SeenConcern, reply, is_by_name| {
            let (exercise, concern, work) =
                (exercise.clone(), concern.clone(), work.at(exercise.as_deref()));
            ConcernReply { exercise, concern, reply, is_by_name, work }
        };
        let undisputed =
            self.present.iter().filter(|it| !disputed.contains(&it.statement.subject()));
        let named = undisputed.filter_map(|it| match it.statement {
            Statement::Reply { to, reply: given, .. } => Some(reply(to, (*given)?, true)),
            _ => None,
        });
        let implied = match assessment {
            Assessment { mark: Some(_), .. } => Some(Reply::Superseded),
            Assessment { is_finished, .. } => is_finished.then_some(Reply::Noted),
        };
        let implied = assessment.seen.iter().filter_map(|it| Some(reply(it, implied?, false)));
        named.chain(implied).collect()
    }
}
