//! A student's holds and flags as questions to a marker, each with what either answer gives.

use super::class::Class;
use crate::markers::SeenConcern;
use crate::model::{
    Concern, ConcernReply, Failure, Grade, RaisedConcern, Remark, Reply, Score, Work,
};
use crate::report::reasons::Reasons;
use crate::report::words;
use crate::text::count;

/// One concern, or all the unclear outputs of an exercise that have the same reply.
pub struct Question<'a> {
    grade: &'a Grade,
    pub raised: Vec<&'a RaisedConcern>,
}

/// Open holds first, then open flags, then what has been answered.
pub fn of(grade: &Grade) -> Vec<Question<'_>> {
    // Finishing the student answers these.
    let asked = grade.mark.concerns.iter().filter(|it| !matches!(it.concern, Concern::Unmarked(_)));
    let alike = words::gather(asked.enumerate(), |(index, it)| match it.concern {
        Concern::Unclear(_) => (it.exercise, words::state(it), 0),
        _ => (None, "", *index),
    });
    let question =
        |all: Vec<(usize, _)>| Question { grade, raised: all.into_iter().map(|it| it.1).collect() };
    let mut questions = Vec::from_iter(alike.into_iter().map(question));
    questions.sort_by_key(|it| (!it.is_open(), !it.first().is_hold));
    questions
}

pub fn seen(grade: &Grade, raised: &RaisedConcern) -> SeenConcern {
    let exercise = raised.exercise.map(|index| grade.evidence.exercise_name(index).to_owned());
    SeenConcern { exercise, concern: raised.concern.clone() }
}

impl<'a> Question<'a> {
    pub fn first(&self) -> &'a RaisedConcern {
        self.raised[0]
    }

    pub fn is_open(&self) -> bool {
        self.first().reply.is_none()
    }

    /// Whether accepting and rejecting it mean anything. Other flags can only be seen.
    pub fn takes_ruling(&self) -> bool {
        matches!(self.first().concern, Concern::Unclear(_) | Concern::Rule { .. } | Concern::Typed)
    }

    /// Whether a reply can end it.
    pub fn is_answerable(&self) -> bool {
        self.first().concern.name().is_some()
    }

    /// What a reply calls its concerns.
    pub fn names(&self) -> Vec<String> {
        self.raised.iter().filter_map(|it| Reasons::of(self.grade).name(it)).collect()
    }

    pub fn sentence(&self) -> String {
        let sentence = Reasons::of(self.grade).sentence(self.first());
        match self.raised.len() - 1 {
            0 => sentence,
            others => format!("{sentence}, as can that of {}", count(others, "more case")),
        }
    }

    /// The same for every student who is held, or flagged, for the same reason.
    pub fn reason(&self) -> String {
        let RaisedConcern { exercise, concern, .. } = self.first();
        let likeness = exercise.and_then(|it| self.grade.evidence.exercises[it].likeness.as_ref());
        match (concern, likeness) {
            (Concern::Unclear(_), Some(likeness)) => likeness.clone(),
            _ => self.sentence(),
        }
    }

    /// The mark after this reply.
    pub fn score_if(&self, class: &Class, reply: Reply) -> Score {
        let work = Work::of(&self.grade.evidence);
        let replies = self.raised.iter().map(|raised| {
            let SeenConcern { exercise, concern } = seen(self.grade, raised);
            ConcernReply { exercise, concern, reply, is_by_name: true, work: work.clone() }
        });
        let mark = class.preview(self.grade, |it| drop(it.replies.splice(..0, replies)));
        mark.rounded(&mark.points)
    }

    /// Why a rule is not met.
    pub fn remarks(&self) -> &'a [Remark] {
        let (Some(index), Concern::Rule { name, .. }) =
            (self.first().exercise, &self.first().concern)
        else {
            return &[];
        };
        let mut rules = self.grade.evidence.exercises[index].rules.iter();
        rules.find(|rule| rule.name == *name).map_or(&[], |rule| &rule.remarks)
    }

    /// Each unclear case as a question of its own, with its name and its run.
    pub fn unclear_cases(&self) -> Vec<(Self, &'a str, Option<&'a Failure>)> {
        let case = |&raised: &&'a RaisedConcern| {
            let Concern::Unclear(unclear) = &raised.concern else { return None };
            let cases = &self.grade.evidence.exercises[raised.exercise?].cases;
            let run = cases.iter().find(|it| it.name == unclear.name)?.failure.as_deref();
            Some((Self { grade: self.grade, raised: vec![raised] }, &*unclear.name, run))
        };
        self.raised.iter().filter_map(case).collect()
    }
}
