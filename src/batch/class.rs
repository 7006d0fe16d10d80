//! Grades a class. Nothing that one submission does stops the others.

use anyhow::Result;

use super::{HandInGrader, catch_panic};
use crate::build::{self, Purpose};
use crate::intake::{Attempt, Entry, Opened, Wanted};
use crate::model::{Evidence, File, Mark, Stage, Status, Student};
use crate::parallel::{self, Tick};
use crate::{reading, text};

pub struct ClassGrader<'a> {
    pub grader: HandInGrader<'a>,
    pub wanted: &'a Wanted,
    /// For each exercise, the code that every student was given.
    pub starters: Vec<Vec<File>>,
    /// The best attempt counts, not the latest.
    pub best_attempt: bool,
    /// Marks an attempt, to find the best.
    pub mark: &'a (dyn Fn(&Evidence) -> Mark + Sync),
    /// Is given each student's own files, from the attempt that counts.
    pub keep_sources: &'a (dyn Fn(&str, &[File]) -> Result<()> + Sync),
    pub student_done: Tick<'a>,
}

impl ClassGrader<'_> {
    /// The evidence in natural order, with an entry for each student who handed in nothing.
    pub fn grade(
        &self,
        entries: &[Entry],
        missing: Vec<(String, Student)>,
    ) -> Result<Vec<Evidence>> {
        self.prepare_shortcuts(entries)?;
        let mut class =
            parallel::map(entries, |entry| self.student(entry).inspect(|_| (self.student_done)()))?;
        for (name, student) in missing {
            (self.keep_sources)(&name, &[])?;
            let mut evidence = self.grader.not_run(&name, &Stage::Missing);
            self.add_what_people_read(&mut evidence, &[]);
            class.push(Evidence { student: Some(student), ..evidence });
        }
        class.sort_by(|left, right| text::natural_order(&left.submission, &right.submission));
        Ok(class)
    }

    fn prepare_shortcuts(&self, entries: &[Entry]) -> Result<()> {
        let graders = &self.grader.graders;
        super::prepare_shortcuts(graders[0].judge.builder, entries, |entry, take| {
            let Some(Ok(hand_in)) = entry.attempts.last().map(|it| it.open(self.wanted)) else {
                return;
            };
            for (grader, opened) in graders.iter().zip(&hand_in.exercises) {
                let settings = &grader.judge.problem.build;
                if let Opened::Usable(submission) = opened
                    && let Ok(recipe) = build::plan(submission, settings, Purpose::Grading)
                {
                    take(&recipe);
                }
            }
        })
    }

    fn student(&self, entry: &Entry) -> Result<Evidence> {
        let (latest, earlier) = entry.attempts.split_last().expect("an entry has an attempt");
        let mut counted = self.attempt(entry, latest)?;
        // An attempt that could not be judged might have been the best. Among equals the latest counts.
        let merit = |evidence: &Evidence| {
            let mark = (self.mark)(evidence);
            (
                mark.status == Status::Incomplete,
                mark.points.clone(),
                mark.status.has_mark(),
                mark.checked_points(),
            )
        };
        for attempt in earlier.iter().rev().filter(|_| self.best_attempt) {
            let other = self.attempt(entry, attempt)?;
            if merit(&other.0) > merit(&counted.0) {
                counted = other;
            }
        }
        let (mut evidence, sources) = counted;
        self.point_to_other_attempts(entry, &mut evidence);
        (self.keep_sources)(&entry.id, &sources)?;
        Ok(evidence)
    }

    fn attempt(&self, entry: &Entry, attempt: &Attempt) -> Result<(Evidence, Vec<File>)> {
        let (mut evidence, sources) = match catch_panic(|| attempt.open(self.wanted)) {
            Ok(hand_in) => {
                (self.grader.grade(&entry.id, &hand_in)?, hand_in.into_sources(self.wanted))
            }
            Err(error) => (self.grader.aborted(&entry.id, &error), Vec::new()),
        };
        self.add_what_people_read(&mut evidence, &sources);
        Ok((
            Evidence {
                student: entry.student.clone(),
                receipt: attempt.receipt.clone(),
                ..evidence
            },
            sources,
        ))
    }

    /// The manual parts and the programs' shapes, which only a class has a use for.
    fn add_what_people_read(&self, evidence: &mut Evidence, sources: &[File]) {
        for (index, problem) in self.grader.assignment.exercises.iter().enumerate() {
            let folder = evidence.qualified(index, "");
            let own = sources.iter().filter(|file| file.name.starts_with(&folder)).cloned();
            let (own, exercise) = (Vec::from_iter(own), &mut evidence.exercises[index]);
            exercise.manual_parts = problem.rubric.parts.clone();
            exercise.shape =
                catch_panic(|| Ok(reading::shape(&own, &self.starters[index]))).unwrap_or_default();
        }
    }

    /// A student may hand in an assignment one exercise at a time, though only one attempt counts.
    fn point_to_other_attempts(&self, entry: &Entry, evidence: &mut Evidence) {
        let is_lacking = |stage: &Stage| matches!(stage, Stage::Rejected { .. });
        if evidence.assignment.is_none()
            || !evidence.exercises.iter().any(|it| is_lacking(&it.stage))
        {
            return;
        }
        for (index, attempt) in entry.attempts.iter().enumerate() {
            if attempt.receipt.attempt == evidence.receipt.attempt {
                continue;
            }
            let Ok(other) = catch_panic(|| attempt.open(self.wanted)) else { continue };
            for (exercise, opened) in evidence.exercises.iter_mut().zip(&other.exercises) {
                if is_lacking(&exercise.stage) && matches!(opened, Opened::Usable(_)) {
                    let number = index + 1;
                    exercise
                        .guesses
                        .push(format!("attempt {number} has work for it, and was not counted"));
                }
            }
        }
    }
}
