//! Grades a class. Nothing that one submission does stops the others.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};

use super::Grader;
use crate::build::{self, Purpose};
use crate::hunt::Hunter;
use crate::intake::{Attempt, Entry, Opened, Wanted};
use crate::judge::Judge;
use crate::model::{Effort, File, Grade, Status, Student};
use crate::parallel::{self, Tick};
use crate::{exec, text};

pub struct Class<'a> {
    pub judge: &'a Judge<'a>,
    pub hunter: Option<&'a Hunter<'a>>,
    pub wanted: &'a Wanted,
    pub best_attempt: bool,
    /// Applies the instructor's policy and judgement.
    pub settle: &'a (dyn Fn(&mut Grade) + Sync),
    /// Is given each student's own files, from the attempt that counts.
    pub keep_sources: &'a (dyn Fn(&Grade, &[File]) -> Result<()> + Sync),
    pub student_done: Tick<'a>,
}

impl Class<'_> {
    /// The grades in natural order, with one for each student who handed in nothing.
    pub fn grade(&self, entries: &[Entry], missing: Vec<(String, Student)>) -> Result<Vec<Grade>> {
        let settings = &self.judge.problem.build;
        super::share_headers(self.judge.builder, entries, |entry, take| {
            if let Some(Ok(Opened::Usable(submission))) =
                entry.attempts.last().map(|attempt| attempt.open(self.wanted))
                && let Ok(recipe) = build::plan(&submission, settings, Purpose::Grading)
            {
                take(&recipe);
            }
        })?;
        let mut grades =
            parallel::map(entries, |entry| self.student(entry).inspect(|_| (self.student_done)()))?;
        for (name, student) in missing {
            let mut grade = self.grader().unjudged(&name, Status::Missing, "nothing was handed in");
            grade.student = Some(student);
            (self.settle)(&mut grade);
            grades.push(grade);
        }
        grades.sort_by(|left, right| text::natural_order(&left.submission, &right.submission));
        Ok(grades)
    }

    fn grader(&self) -> Grader<'_> {
        let diagnosis = self.judge.problem.diagnosis.unwrap_or(Effort::Quick);
        Grader { hunter: self.hunter, diagnosis, ..Grader::new(self.judge, Purpose::Grading) }
    }

    fn student(&self, entry: &Entry) -> Result<Grade> {
        let considered = if self.best_attempt { entry.attempts.len() } else { 1 };
        let attempts = entry
            .attempts
            .iter()
            .rev()
            .take(considered)
            .rev()
            .map(|attempt| self.attempt(entry, attempt));
        let attempts = attempts.collect::<Result<Vec<_>>>()?;
        // An attempt that could not be judged might have been the best. Among equals the latest counts.
        let merit = |(grade, _): &(Grade, _)| {
            let points = grade.exact_score.clone().unwrap_or_else(|| grade.checked.points.clone());
            (
                grade.checked.status == Status::Incomplete,
                points,
                grade.score.is_some(),
                grade.checked.points.clone(),
            )
        };
        let Some((grade, files)) = attempts.into_iter().max_by_key(merit) else {
            return Ok(self.grader().unjudged(
                &entry.id,
                Status::Rejected,
                "nothing was handed in",
            ));
        };
        (self.keep_sources)(&grade, &files)?;
        Ok(grade)
    }

    fn attempt(&self, entry: &Entry, attempt: &Attempt) -> Result<(Grade, Vec<File>)> {
        let (grader, mut files) = (self.grader(), Vec::new());
        let open_and_grade = || {
            let opened = attempt.open(self.wanted)?;
            let grade = grader.hand_in(&entry.id, &opened);
            if let Opened::Usable(submission) = opened {
                files = submission.files;
            }
            grade
        };
        // A stranger's files may find a bug of ours, which must cost neither them nor the class.
        let graded = catch_unwind(AssertUnwindSafe(open_and_grade))
            .unwrap_or_else(|_| Err(anyhow!("a bug in casegrade stopped it")));
        let mut grade = match graded {
            Ok(grade) => grade,
            Err(error) if exec::interrupted() => return Err(error),
            Err(error) => {
                let cause = format!("{error:#}");
                let mut grade = grader.unjudged(
                    &entry.id,
                    Status::Incomplete,
                    &text::printable(
                        cause.lines().next().unwrap_or_default().trim_end_matches(':'),
                    ),
                );
                grade.build_log =
                    cause.split_once('\n').map(|(_, log)| text::excerpt(log.as_bytes(), 40));
                grade
            }
        };
        (grade.student, grade.receipt) = (entry.student.clone(), attempt.receipt.clone());
        (self.settle)(&mut grade);
        files.retain(|file| {
            self.wanted.is_code(&file.name) && !self.wanted.supplied.contains(&file.name)
        });
        Ok((grade, files))
    }
}
