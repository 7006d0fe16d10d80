//! The problem and the downloads that made the folder, for evidence that the record does not keep.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::MakeBuilder;
use crate::batch::Grader;
use crate::build::{self, Purpose};
use crate::intake::{Attempt, Entry, HandIn, HandedInFile, Wanted};
use crate::judge::{self, Judge};
use crate::load;
use crate::marks_folder::{Manifest, read_class};
use crate::model::{Assignment, Evidence, Program};

pub struct Materials {
    pub assignment: Assignment,
    wanted: Wanted,
    entries: Vec<Entry>,
    private_paths: Vec<PathBuf>,
}

impl Materials {
    pub fn read(mut manifest: Manifest, folder: &Path) -> Result<Self> {
        let settings = &manifest.settings;
        let cases = settings.cases.as_ref().context(
            "An earlier casegrade wrote this folder, and did not record the problem or the downloads. Grade into it again.",
        )?;
        for path in [cases].into_iter().chain(&settings.downloads).chain(&settings.roster) {
            ensure!(
                path.exists(),
                "This needs {}, which is not there. Copy the folder that holds the problem, the downloads and the marks together.",
                path.display()
            );
        }
        let assignment = load::assignment(cases, settings.chosen_problem.as_deref())?;
        let wanted = build::wanted_by(&assignment, Purpose::Grading);
        let entries = read_class(&wanted, manifest.read_roster()?.as_ref(), &mut manifest)?.entries;
        let private_paths = manifest.private_paths(&assignment, folder);
        Ok(Self { assignment, wanted, entries, private_paths })
    }

    /// The attempt that was graded. What is shown must be the work that gets the mark.
    fn attempt(&self, evidence: &Evidence) -> Result<(&Attempt, HandIn)> {
        const CHANGED: &str =
            "The download has changed since it was graded. Run `casegrade regrade`.";
        let entry = self.entries.iter().find(|entry| entry.id == evidence.submission);
        let attempts = &entry.context("Nothing of this student's is in the download.")?.attempts;
        let counted = attempts.iter().rfind(|it| it.receipt.attempt == evidence.receipt.attempt);
        let attempt = counted.context(CHANGED)?;
        let hand_in = attempt.open(&self.wanted)?;
        let graded = evidence.exercises.iter().map(|it| it.provenance.submission_hash.clone());
        ensure!(hand_in.exercises.iter().map(|it| it.hash()).eq(graded), CHANGED);
        Ok((attempt, hand_in))
    }

    pub fn files(&self, evidence: &Evidence) -> Result<Vec<HandedInFile>> {
        Ok(self.attempt(evidence)?.0.files(&self.wanted))
    }

    /// Builds the student's program as grading did, and gives it to `work`.
    pub fn with_program<T>(
        &self,
        (evidence, exercise): (&Evidence, usize),
        make_builder: &MakeBuilder,
        work: impl FnOnce(&Grader, &Program) -> Result<T>,
    ) -> Result<T> {
        let (_, hand_in) = self.attempt(evidence)?;
        let recorded = evidence.exercises.get(exercise).context("There is no such exercise.")?;
        let mut problems = [self.assignment.exercises[exercise].clone()];
        let builder = make_builder(&problems, &self.private_paths)?;
        judge::find_tests(&mut problems, &builder)?;
        let judge = Judge::new(&problems[0], &builder)?;
        let grader = Grader::new(&judge, Purpose::Grading);
        let built = grader.build_as_graded(&hand_in.exercises[exercise], recorded)?;
        work(
            &grader,
            &built.context("There is no program to run, since it was not built.")?.program,
        )
    }
}
