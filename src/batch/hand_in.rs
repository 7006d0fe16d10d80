//! One student's hand-in at every exercise. A failure of ours costs only the exercise that it hits.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Grader, catch_panic};
use crate::intake::{HandIn, Opened};
use crate::model::{Assignment, Evidence, ExerciseEvidence, Stage};
use crate::{exec, file_kinds, parallel, text};

pub struct HandInGrader<'a> {
    pub assignment: &'a Assignment,
    /// One for each exercise.
    pub graders: Vec<Grader<'a>>,
}

impl HandInGrader<'_> {
    /// `Err` means only that we were interrupted.
    pub fn grade(&self, submission: &str, hand_in: &HandIn) -> Result<Evidence> {
        let pairs = Vec::from_iter(self.graders.iter().zip(&hand_in.exercises));
        Ok(Evidence {
            files: file_names(hand_in),
            unplaced: hand_in.unplaced.clone(),
            unplaced_code_hash: hand_in.unplaced_code_hash.clone(),
            guesses: hand_in.guesses.clone(),
            repairs: hand_in.repairs.clone(),
            ..self.evidence(submission, parallel::map(&pairs, |(grader, it)| exercise(grader, it))?)
        })
    }

    /// For a hand-in that we could not open.
    pub fn aborted(&self, submission: &str, error: &anyhow::Error) -> Evidence {
        self.not_run(submission, &aborted(error))
    }

    pub fn not_run(&self, submission: &str, stage: &Stage) -> Evidence {
        self.evidence(submission, self.graders.iter().map(|it| it.not_run(stage.clone())).collect())
    }

    fn evidence(&self, submission: &str, exercises: Vec<ExerciseEvidence>) -> Evidence {
        let Assignment { name, is_lone_problem, .. } = self.assignment;
        Evidence {
            submission: submission.to_owned(),
            assignment: (!is_lone_problem).then(|| name.clone()),
            exercises,
            ..Evidence::default()
        }
    }
}

/// Of a git repository, only the folder is named.
fn file_names(hand_in: &HandIn) -> Vec<String> {
    const MOST_NAMES: usize = 100;
    let listings = hand_in.exercises.iter().flat_map(|opened| match opened {
        Opened::Usable(submission) => &submission.listing[..],
        _ => &[],
    });
    let named = listings.filter_map(|path| match format!("/{path}").find("/.git/") {
        Some(start) => Some(&path[..start + ".git/".len()]),
        None => (!path.ends_with('/') && !path.split('/').any(file_kinds::is_junk)).then_some(path),
    });
    BTreeSet::from_iter(named).into_iter().take(MOST_NAMES).map(text::printable).collect()
}

fn exercise(grader: &Grader, opened: &Opened) -> Result<ExerciseEvidence> {
    match catch_panic(|| grader.opened(opened)) {
        Err(error) if !exec::interrupted() => {
            let mut evidence = grader.not_run(aborted(&error));
            evidence.provenance.submission_hash = opened.hash();
            Ok(evidence)
        }
        graded => graded,
    }
}

fn aborted(error: &anyhow::Error) -> Stage {
    let message = format!("{error:#}");
    let (cause, log) = message.split_once('\n').map_or((&*message, None), |(a, b)| (a, Some(b)));
    Stage::Aborted {
        cause: text::printable(cause.trim_end_matches(':')),
        log: log.map(|log| text::excerpt(log.as_bytes(), 40)),
    }
}
