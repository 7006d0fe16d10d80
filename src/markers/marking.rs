//! What stands about one student, and the `Marking` that follows from it.

use super::ledger::{Ledger, Standing};
use super::rubric::RubricItem;
use super::step::{Assessment, Change, SeenConcern, Statement, Subject, Whose};
use crate::model::{
    AppliedItem, Comment, Concern, ConcernReply, Disputed, Evidence, Item, Marking, Place, Reply,
    Work,
};

pub struct StudentLedger<'a> {
    evidence: &'a Evidence,
    /// About the work that counts now.
    pub present: Vec<Standing<'a>>,
    /// About other work of the student's. None of it counts.
    pub earlier: Vec<Standing<'a>>,
}

impl Ledger {
    pub fn student<'a>(&'a self, evidence: &'a Evidence) -> StudentLedger<'a> {
        let standing = Vec::from_iter(self.of(&evidence.submission).flat_map(|(_, all)| all));
        let work = if standing.is_empty() { Work::default() } else { Work::of(evidence) };
        let is_present =
            |it: &Standing| it.statement.whose().is_some_and(|it| it.work.is_still(&work, None));
        let (present, earlier) = standing.into_iter().partition(is_present);
        StudentLedger { evidence, present, earlier }
    }
}

impl<'a> StudentLedger<'a> {
    pub fn about(&self, subject: &Subject) -> Vec<Standing<'a>> {
        self.present.iter().filter(|it| it.statement.subject() == *subject).copied().collect()
    }

    /// States something in place of what stands about its subject, for the present work.
    pub fn restate(&self, statement: Statement) -> Change {
        let standing = self.about(&statement.subject());
        Change { statement, replaces: standing.iter().map(|it| it.step.id.clone()).collect() }
    }

    /// The statements that disagree, with those about one subject together.
    pub fn disagreements(&self) -> impl Iterator<Item = &[Standing<'a>]> {
        let subjects = self.present.chunk_by(|a, b| a.statement.subject() == b.statement.subject());
        subjects.filter(|all| all.iter().any(|it| !it.statement.agrees_with(all[0].statement)))
    }

    /// Of two that disagree, the first.
    pub fn assessment(&self) -> Assessment {
        let (mut joined, standing) = (Assessment::default(), self.about(&Subject::Assessment));
        for it in standing.iter().filter(|it| it.statement.agrees_with(standing[0].statement)) {
            if let Statement::Assessment { assessment, .. } = it.statement {
                joined.take_in(assessment);
            }
        }
        joined
    }

    /// The marker who finished the present work.
    pub fn finisher(&self) -> Option<&'a str> {
        let finished = |it: &&Standing| matches!(it.statement, Statement::Assessment { assessment, .. } if assessment.is_finished);
        self.present.iter().find(finished).map(|it| it.step.marker.as_str())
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
    pub fn left_over(&self) -> impl Iterator<Item = &Standing<'a>> {
        self.earlier.iter().filter(|it| match it.statement {
            Statement::Assessment { assessment, .. } => assessment.has_points(),
            Statement::Comment { text, .. } => !text.is_empty(),
            _ => false,
        })
    }

    /// Ends what is left over. With `keeps`, it is first said again of the present work.
    pub fn carry_over(&self, whose: &Whose, keeps: bool) -> Vec<Change> {
        let left_over = Vec::from_iter(self.left_over());
        let change = |alike: &[&Standing]| {
            let kept = alike.iter().filter(|_| keeps).map(|it| it.statement);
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
        marking.holds.extend(self.unknown(&assessment, rubric).into_iter().map(Concern::Unknown));
        marking
    }

    /// The names of the items and parts in `assessment` that the problem and the rubric lack.
    pub fn unknown(&self, assessment: &Assessment, rubric: &[RubricItem]) -> Vec<String> {
        let is_item = |name: &String| {
            let entry = rubric.iter().find(|entry| entry.name == *name);
            entry.is_some_and(|entry| entry.item().is_none_or(|item| self.has_place_for(item)))
        };
        let is_part = |name: &String| {
            self.evidence.exercises.iter().enumerate().any(|(index, exercise)| {
                let mut parts = exercise.manual_parts.iter();
                parts.any(|part| self.evidence.qualified(index, &part.name) == *name)
            })
        };
        let items = assessment.items.keys().filter(|name| !is_item(name));
        items.chain(assessment.parts.keys().filter(|name| !is_part(name))).cloned().collect()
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
