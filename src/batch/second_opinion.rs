//! Before a submission loses marks, tries it with the repairs that its failure suggests.

use anyhow::Result;

use super::Grader;
use crate::build::{self, Build, Built, Purpose, Recipe, Unbuildable};
use crate::diagnose;
use crate::model::{CaseResult, ExerciseEvidence, Layout, Stage, Submission};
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
    /// As for a `Draft`.
    pub is_in_doubt: bool,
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
    /// The submission as it came.
    pub(super) fn first_version(
        &self,
        submission: &Submission,
        recipe: Recipe<'a>,
    ) -> Result<Version<'a>> {
        let build = self.judge.builder.build(&recipe, &self.judge.limits)?;
        let submission = submission.clone();
        Ok(Version { submission, recipe, build, repairs: Vec::new(), is_in_doubt: false })
    }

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
                self.judge.ensure_model_builds(build::lacks_something(log.as_bytes()))?;
                if causes.is_empty() && self.may_repair() {
                    causes =
                        repair::causes_in_build(log, self.judge.problem.build.command.is_some());
                }
                let mut evidence = self.not_run(Stage::BuildFailed { log: log.clone() });
                evidence.diagnoses = diagnose::failed_build(&version.recipe, log, self.diagnosis);
                return Ok((version, ExerciseEvidence { outside_causes: causes, ..evidence }));
            }
            Build::Stopped { limit, log } => {
                self.judge.ensure_model_builds(true)?;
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
        if let Some(repaired) =
            self.repaired(&version, repair::OF_RUNS, (&built.log, &evidence.cases))?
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

    /// Also gives the cause where the only repair that helps is one that we may not make.
    fn until_it_builds(&self, first: Version<'a>) -> Result<(Version<'a>, Vec<String>)> {
        if first.failed_log().is_none() {
            return Ok((first, Vec::new()));
        }
        // The problem's own command is the rule of the course, so nothing is edited to suit it.
        let command = self.judge.problem.build.command.as_ref();
        if let Some(command) = command {
            let renamed = self.repeatedly(&first, &[repair::OF_FILES])?;
            let allowed = if command.contains("{sources}") {
                self.trimmed(&first, renamed)?
            } else {
                renamed
            };
            if let Some(allowed) = allowed.filter(|it| it.is_built() && !it.is_in_doubt) {
                return Ok((allowed, Vec::new()));
            }
        }
        let edited = self.repeatedly(&first, &[repair::OF_FILES, repair::OF_SOURCES])?;
        match self.trimmed(&first, edited)? {
            Some(best) if best.is_built() && (command.is_some() || best.is_in_doubt) => {
                let repairs = best.repairs.join("; ");
                Ok((
                    first,
                    vec![format!(
                        "it would build after this repair, which was not made: {repairs}"
                    )],
                ))
            }
            // Even where it still fails, the messages are now those that the student would get.
            Some(best) if command.is_none() && best.failed_log() != first.failed_log() => {
                Ok((best, Vec::new()))
            }
            _ => Ok((self.standing_alone(&first)?.unwrap_or(first), Vec::new())),
        }
    }

    /// `repaired`, or else `first`, without its faulty sources if it then builds.
    fn trimmed(
        &self,
        first: &Version<'a>,
        repaired: Option<Version<'a>>,
    ) -> Result<Option<Version<'a>>> {
        let trimmed =
            self.repeatedly(repaired.as_ref().unwrap_or(first), &[repair::LEAVING_OUT])?;
        Ok(trimmed.filter(Version::is_built).or(repaired))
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
            let Some(next) = self.repaired(version, &repairs, (log, &[]))? else { break };
            last = Some(next);
        }
        Ok(last)
    }

    fn repaired(
        &self,
        version: &Version<'a>,
        repairs: &[Repair],
        failure: (&str, &[CaseResult]),
    ) -> Result<Option<Version<'a>>> {
        let given = self.judge.problem.cases.iter().flat_map(|case| &case.input.files);
        let given = Vec::from_iter(given.map(|file| file.name.as_str()));
        let Some(draft) =
            Draft::after(repairs, &version.submission, &version.recipe, failure, &given)
        else {
            return Ok(None);
        };
        let is_in_doubt = version.is_in_doubt || draft.is_in_doubt;
        let repaired =
            self.version(draft.submission, [version.repairs.clone(), draft.notes].concat())?;
        Ok(repaired.map(|it| Version { is_in_doubt, ..it }))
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
        Ok(Some(Version { submission, recipe, build, repairs, is_in_doubt: false }))
    }
}

fn has_fault(evidence: &ExerciseEvidence) -> bool {
    evidence.cases.iter().any(|case| case.verdict.may_be_fault())
}

/// Some case does better, and none does worse.
fn is_better(repaired: &ExerciseEvidence, plain: &ExerciseEvidence) -> bool {
    let pairs = repaired.cases.iter().zip(&plain.cases);
    let pairs = pairs.filter(|(new, old)| !new.is_left_out() && !old.is_left_out());
    let mut orders = pairs.map(|(new, old)| new.verdict.merit().cmp(&old.verdict.merit()));
    orders.clone().any(|order| order.is_gt()) && orders.all(|order| order.is_ge())
}

fn add_causes(evidence: &mut ExerciseEvidence, recipe: &Recipe, built: &Built) {
    if has_fault(evidence) {
        let causes = repair::causes_in_runs(&recipe.own_files(), &built.log, &evidence.cases);
        evidence.outside_causes.extend(causes);
    }
}
