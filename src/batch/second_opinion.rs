//! Before a submission loses marks, tries it with the repairs that its failure suggests.

use anyhow::Result;

use super::Grader;
use crate::build::{self, Build, Built, Purpose, Recipe, Unbuildable};
use crate::model::{ExerciseEvidence, Layout, Stage, Submission, Verdict};
use crate::repair::{self, Draft, Repair};

/// A compiler stops at its first kind of error, so one repair may bring the need for another to light.
const MOST_ROUNDS: usize = 4;
const STANDS_ALONE: &str =
    "it does not build with the supplied files, so it would get no marks if it were handed in";

/// A submission, as it came or repaired, and how its build ended.
pub struct Version<'a> {
    pub submission: Submission,
    pub recipe: Recipe<'a>,
    pub build: Build,
    pub repairs: Vec<String>,
}

impl Version<'_> {
    fn failed_log(&self) -> Option<&str> {
        match &self.build {
            Build::Failed(log) => Some(log),
            _ => None,
        }
    }

    fn is_built(&self) -> bool {
        matches!(self.build, Build::Ready(_))
    }
}

impl<'a> Grader<'a> {
    /// The evidence for the version that counts, which is `first` unless a repair helps.
    pub(super) fn best_version(
        &self,
        first: Version<'a>,
    ) -> Result<(Version<'a>, ExerciseEvidence)> {
        let (version, mut causes) =
            if self.may_repair() { self.until_it_builds(first)? } else { (first, Vec::new()) };
        let built = match &version.build {
            Build::Ready(built) => built,
            Build::Failed(log) => {
                self.judge.ensure_model_builds(log)?;
                if causes.is_empty() && self.may_repair() {
                    causes = repair::causes_in_build(log);
                }
                let evidence = self.not_run(Stage::BuildFailed { log: log.clone() });
                return Ok((version, ExerciseEvidence { outside_causes: causes, ..evidence }));
            }
            Build::Stopped { limit, log } => {
                let cause = format!(
                    "the build was stopped at {limit}, and may work where there is no limit"
                );
                let evidence =
                    self.not_run(Stage::BuildStopped { limit: limit.clone(), log: log.clone() });
                return Ok((version, ExerciseEvidence { outside_causes: vec![cause], ..evidence }));
            }
        };
        let evidence = self.run(&built.program, Some((&version.recipe, built)))?;
        if !self.may_repair() || !has_fault(&evidence) {
            return Ok((version, evidence));
        }
        let messages = format!("{}\n{}", built.log, complaints(&evidence));
        if let Some(repaired) = self.repaired(&version, repair::OF_RUNS, &messages)?
            && let Build::Ready(built) = &repaired.build
        {
            let mut other = self.run(&built.program, Some((&repaired.recipe, built)))?;
            if is_better(&other, &evidence) {
                add_causes(&mut other, &repaired.recipe, built);
                return Ok((repaired, other));
            }
        }
        let mut evidence = evidence;
        add_causes(&mut evidence, &version.recipe, built);
        Ok((version, evidence))
    }

    /// A Kattis package says how its programs are built, and takes them as they are.
    fn may_repair(&self) -> bool {
        !self.is_reference && self.judge.problem.layout != Layout::Kattis
    }

    /// Also gives the cause where only a repair that the problem forbids would help.
    fn until_it_builds(&self, first: Version<'a>) -> Result<(Version<'a>, Vec<String>)> {
        let Some(log) = first.failed_log() else { return Ok((first, Vec::new())) };
        let mut best = self.repeatedly(&first, &[repair::OF_FILES])?;
        // The problem's own command is the rule of the course.
        let command = self.judge.problem.build.command.as_ref();
        let is_choice_ours = command.is_none_or(|command| command.contains("{sources}"));
        if is_choice_ours && !best.as_ref().is_some_and(Version::is_built) {
            let trimmed =
                self.repeatedly(best.as_ref().unwrap_or(&first), &[repair::LEAVING_OUT])?;
            best = trimmed.filter(Version::is_built).or(best);
        }
        if best.as_ref().is_some_and(Version::is_built) {
            return Ok((best.unwrap_or(first), Vec::new()));
        }
        let edited = self.repeatedly(&first, &[repair::OF_FILES, repair::OF_SOURCES])?;
        let trimmed = match edited.is_some() || !is_choice_ours {
            true => self.repeatedly(edited.as_ref().unwrap_or(&first), &[repair::LEAVING_OUT])?,
            false => None,
        };
        match trimmed.filter(Version::is_built).or(edited) {
            // Even where it still fails, the messages are now those that the student would get.
            Some(edited) if command.is_none() && edited.failed_log() != Some(log) => {
                Ok((edited, Vec::new()))
            }
            Some(edited) if edited.is_built() => {
                let cause = format!(
                    "the problem's command refuses it, and would not after this: {}",
                    edited.repairs.join("; ")
                );
                Ok((first, vec![cause]))
            }
            _ => Ok((self.standing_alone(&first)?.unwrap_or(first), Vec::new())),
        }
    }

    /// Repairs a failed build for as long as there is something to repair. None if there is nothing.
    fn repeatedly(
        &self,
        start: &Version<'a>,
        repairs: &[&[Repair]],
    ) -> Result<Option<Version<'a>>> {
        let (repairs, mut last) = (repairs.concat(), None);
        for _ in 0..MOST_ROUNDS {
            let version: &Version = last.as_ref().unwrap_or(start);
            let Some(log) = version.failed_log() else { break };
            let Some(next) = self.repaired(version, &repairs, log)? else { break };
            last = Some(next);
        }
        Ok(last)
    }

    fn repaired(
        &self,
        version: &Version<'a>,
        repairs: &[Repair],
        messages: &str,
    ) -> Result<Option<Version<'a>>> {
        let given = self.judge.problem.cases.iter().flat_map(|case| &case.input.files);
        let given = Vec::from_iter(given.map(|file| file.name.as_str()));
        match Draft::after(repairs, &version.submission, &version.recipe, messages, &given) {
            Some(Draft { submission, notes, .. }) => {
                self.version(submission, [version.repairs.clone(), notes].concat())
            }
            None => Ok(None),
        }
    }

    /// `test` takes a whole program too, whose files may have the names of the supplied ones.
    fn standing_alone(&self, first: &Version<'a>) -> Result<Option<Version<'a>>> {
        let is_replaced = |file: &crate::model::File| {
            first.recipe.file(&file.name).is_some_and(|used| used != file)
        };
        if self.purpose != Purpose::Trying || !first.submission.files.iter().any(is_replaced) {
            return Ok(None);
        }
        let submission = Submission { stands_alone: true, ..first.submission.clone() };
        Ok(self.version(submission, vec![STANDS_ALONE.to_owned()])?.filter(Version::is_built))
    }

    fn version(&self, submission: Submission, repairs: Vec<String>) -> Result<Option<Version<'a>>> {
        let recipe = match build::plan(&submission, &self.judge.problem.build, self.purpose) {
            Ok(recipe) => recipe,
            Err(ours @ Unbuildable::SeveralDrivers(_)) => return Err(ours.into()),
            Err(_) => return Ok(None),
        };
        let build = self.judge.builder.build(&recipe, &self.judge.limits)?;
        Ok(Some(Version { submission, recipe, build, repairs }))
    }
}

fn has_fault(evidence: &ExerciseEvidence) -> bool {
    evidence.cases.iter().any(|case| case.verdict.is_fault())
}

fn complaints(evidence: &ExerciseEvidence) -> String {
    let failures = evidence.cases.iter().filter_map(|case| case.failure.as_ref());
    Vec::from_iter(failures.map(|failure| failure.stderr.as_str())).join("\n")
}

/// Some case does better, and none does worse.
fn is_better(repaired: &ExerciseEvidence, plain: &ExerciseEvidence) -> bool {
    let pairs = repaired.cases.iter().zip(&plain.cases);
    let mut orders = pairs.map(|(new, old)| new.verdict.merit().cmp(&old.verdict.merit()));
    orders.clone().any(|order| order.is_gt()) && orders.all(|order| order.is_ge())
}

fn add_causes(evidence: &mut ExerciseEvidence, recipe: &Recipe, built: &Built) {
    if has_fault(evidence) {
        let is_cut_short = |verdict: Verdict| verdict.is_fault() && verdict != Verdict::WrongOutput;
        let has_crashed = evidence.cases.iter().any(|case| is_cut_short(case.verdict));
        let causes = repair::causes_in_runs(
            &recipe.own_files(),
            &built.log,
            &complaints(evidence),
            has_crashed,
        );
        evidence.outside_causes.extend(causes);
    }
}
