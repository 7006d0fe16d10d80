//! One program at one problem: from its files to the evidence.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use super::Audience;
use super::cases::{TYPED, TypingNotes};
use super::failures::keep_first_failures;
use super::parts::part_evidence;
use super::second_opinion::Version;
use crate::build::{self, Built, Purpose, Recipe, Unbuildable};
use crate::diagnose::{JudgedProgram, Sanitized};
use crate::digest::Digest;
use crate::fix::{self, Failing};
use crate::hunt::Hunter;
use crate::intake::Opened;
use crate::judge::{self, Judge, Runner};
use crate::model::{
    CaseResult, Effort, ExerciseEvidence, Form, JudgedCase, Program, Provenance, Remark, Resource,
    Rule, RuleKind, RuleOutcome, RuleResult, Stage, Submission, UnclearCase, Verdict, count_passed,
};
use crate::parallel::Tick;
use crate::{exec, repair, rules, text};

pub struct Grader<'a> {
    pub judge: &'a Judge<'a>,
    pub purpose: Purpose,
    /// Every failure keeps its evidence, not only the first few.
    pub keeps_all: bool,
    pub case_done: Tick<'a>,
    pub audience: Option<&'a Audience<'a>>,
    /// Looks for the smallest failing input.
    pub hunter: Option<&'a Hunter<'a>>,
    pub diagnosis: Effort,
    /// Takes a failing program, where the search for its fix is to wait until the results are out.
    pub postponed: Option<&'a OnceLock<Failing>>,
    /// The reference gets no second opinion: it must pass as it is.
    pub is_reference: bool,
}

impl<'a> Grader<'a> {
    pub fn new(judge: &'a Judge<'a>, purpose: Purpose) -> Self {
        Self {
            judge,
            purpose,
            keeps_all: false,
            case_done: &|| {},
            audience: None,
            hunter: None,
            diagnosis: Effort::Off,
            postponed: None,
            is_reference: false,
        }
    }

    /// As every student's work is graded, in a class or on Gradescope.
    pub fn for_students(judge: &'a Judge<'a>) -> Self {
        let diagnosis = judge.problem.diagnosis.unwrap_or(Effort::Quick);
        Self { diagnosis, ..Self::new(judge, Purpose::Grading) }
    }

    /// A program that needs no build, and has no source to hold to the rules.
    pub fn program(&self, program: &Program) -> Result<ExerciseEvidence> {
        let mut evidence = self.run(program, None)?;
        if Sanitized::is_wanted(self.judge) {
            evidence
                .repairs
                .push("the sanitizers need the source, so they were not run".to_owned());
        }
        Ok(evidence)
    }

    /// `Err` means that we were interrupted, or could not build at all, as with no compiler.
    pub fn opened(&self, opened: &Opened) -> Result<ExerciseEvidence> {
        let submission = match opened {
            Opened::Usable(submission) => submission,
            Opened::Rejected { cause, digest } => {
                let (cause, digest) = (cause.clone(), digest.clone());
                return Ok(self.not_run(Stage::Rejected { cause, digest }));
            }
            Opened::Typed { digest } => {
                return Ok(self.not_run(Stage::Typed { digest: digest.clone() }));
            }
        };
        let mut evidence = match build::plan(submission, &self.judge.problem.build, self.purpose) {
            Ok(recipe) => self.build_and_run(submission, recipe)?,
            Err(ours @ Unbuildable::SeveralDrivers(_)) => return Err(ours.into()),
            Err(unbuildable) => {
                let cause = text::printable(unbuildable.to_string());
                let is_in_doubt = matches!(unbuildable, Unbuildable::SeveralMains(_));
                let doubt = is_in_doubt.then(|| {
                    "it holds several programs, of which an IDE knows which to start".to_owned()
                });
                let evidence = self.not_run(Stage::Rejected { cause, digest: String::new() });
                ExerciseEvidence { outside_causes: Vec::from_iter(doubt), ..evidence }
            }
        };
        evidence.repairs.splice(..0, submission.repairs.iter().cloned());
        evidence.guesses.splice(..0, submission.guesses.iter().cloned());
        evidence.provenance.submission_hash = opened.hash();
        Ok(evidence)
    }

    pub fn not_run(&self, stage: Stage) -> ExerciseEvidence {
        let skipped = |prepared| judge::without_detail(prepared, Verdict::Skipped, None);
        self.evidence(stage, &mut Vec::from_iter(self.judge.cases.iter().map(skipped)))
    }

    fn evidence(&self, stage: Stage, judged: &mut [JudgedCase]) -> ExerciseEvidence {
        let problem = self.judge.problem;
        ExerciseEvidence {
            problem: problem.name.clone(),
            isolation: self.judge.builder.sandbox.level(),
            stage,
            parts: part_evidence(problem, judged),
            provenance: Provenance {
                casegrade: env!("CARGO_PKG_VERSION").to_owned(),
                problem_hash: problem.hash.clone(),
                ..Provenance::default()
            },
            ..ExerciseEvidence::default()
        }
    }

    fn build_and_run(
        &self,
        submission: &Submission,
        recipe: Recipe<'a>,
    ) -> Result<ExerciseEvidence> {
        let first = self.first_version(submission, recipe)?;
        let (Version { submission: judged, recipe, repairs, .. }, mut evidence) =
            self.best_version(first)?;
        evidence.repairs.splice(..0, repairs.into_iter().chain(recipe.notes.clone()));
        evidence.guesses.extend(recipe.guess.clone());
        if 2 * count_passed(&evidence.cases) < self.judge.cases.len() {
            evidence.outside_causes.extend(repair::other_programs(&recipe));
        }
        evidence.rules = self.rules(submission, &recipe, std::mem::take(&mut evidence.rules));
        if let Some(failing) = self.failing(judged, &evidence) {
            match self.postponed {
                Some(slot) => _ = slot.set(failing),
                None => evidence.fix = fix::find(self.judge, &failing)?,
            }
        }
        Ok(evidence)
    }

    /// `None` unless a fix is wanted, and the failure is surely the program's.
    fn failing(&self, submission: Submission, evidence: &ExerciseEvidence) -> Option<Failing> {
        let verdicts = Vec::from_iter(evidence.cases.iter().map(|case| case.verdict));
        let is_failing = match evidence.stage {
            Stage::BuildFailed { .. } => true,
            _ => verdicts.iter().any(|it| it.is_fault()),
        };
        let is_in_doubt = verdicts.contains(&Verdict::GraderError)
            || evidence.cases.iter().any(CaseResult::is_left_out)
            || !self.judge.problem.unselected.is_empty();
        let is_typed = evidence.repairs.iter().any(|it| it == TYPED);
        (self.diagnosis == Effort::Thorough && is_failing && !is_in_doubt && !self.is_reference)
            .then_some(Failing { submission, purpose: self.purpose, is_typed, verdicts })
    }

    /// In the problem's order. `from_runs` are those that running the program decided.
    fn rules(
        &self,
        submission: &Submission,
        recipe: &Recipe,
        from_runs: Vec<RuleResult>,
    ) -> Vec<RuleResult> {
        // A student's file or folder is work in progress; only an archive is a hand-in.
        let is_hand_in =
            self.purpose == Purpose::Grading || matches!(submission.form, Form::Archive(_));
        let mut declared = self.judge.problem.rules.clone();
        declared.retain(|rule| is_hand_in || !rules::is_about_hand_in(&rule.kind));
        // A repair may have taken out just what a rule bans.
        let mut own = recipe.own_files();
        for file in &mut own {
            *file = submission.files.iter().find(|it| it.name == file.name).unwrap_or(file);
        }
        let sources = rules::Sources {
            own,
            supplied: recipe.files.iter().filter(|file| recipe.is_supplied(file)).collect(),
            language: recipe.language,
            required: &recipe.settings.files,
            main: recipe.main.as_deref(),
            has_harness: recipe.settings.harness.is_needed(),
        };
        let from_source = rules::check(&declared, submission, &sources);
        let mut from_runs = from_runs.into_iter();
        from_source.into_iter().filter_map(|result| result.or_else(|| from_runs.next())).collect()
    }

    pub(super) fn run(
        &self,
        program: &Program,
        source: Option<(&Recipe, &Built)>,
    ) -> Result<ExerciseEvidence> {
        let to_sanitize = source.filter(|_| Sanitized::is_wanted(self.judge));
        let sanitized =
            |typing| to_sanitize.map(|(recipe, _)| Sanitized::build(self.judge, recipe, typing));
        let plain_runner = self.judge.runner(program);
        let mut judged = self.run_cases(&plain_runner, sanitized(None).as_ref(), &[])?;

        let typed = if self.is_reference {
            None
        } else {
            self.judge.try_typing(&plain_runner, &mut judged)?
        };
        let typed = typed.as_ref().map(|program| (program, self.judge.runner(program)));
        let mut notes = None;
        if let Some((program, runner)) = &typed {
            let again = self.run_cases(runner, sanitized(program.typing).as_ref(), &judged)?;
            self.catch_up(&plain_runner, &mut judged, &again)?;
            notes = self.keep_better(&mut judged, again);
        }
        let (program, runner) = match &typed {
            Some((program, runner)) if notes.is_some() => (*program, runner),
            _ => (program, &plain_runner),
        };
        if !self.is_reference {
            self.judge.consult_reference(&mut judged)?;
        }

        let is_in_haste = judged.iter().any(|it| it.result.is_left_out());
        // The hint for a program that only waits says all there is to say.
        let mut failed = judged.iter().filter(|it| it.result.verdict.is_fault());
        let has_only_slept = failed.all(|it| it.exceeded == Some(Resource::Wall));
        let effort = if has_only_slept { Effort::Off } else { self.diagnosis };

        let mut evidence = self.evidence(Stage::Ran, &mut judged);
        if let Some(TypingNotes { repair, guess }) = notes {
            (evidence.repairs, evidence.guesses) = (vec![repair], Vec::from_iter(guess));
        }
        let causes =
            BTreeSet::from_iter(judged.iter_mut().filter_map(|it| it.outside_cause.take()));
        evidence.outside_causes.extend(causes);
        evidence.first_output = judged.first_mut().and_then(|first| first.output.take());
        let stderr: Vec<Vec<u8>>;
        (evidence.cases, stderr) = judged.into_iter().map(|it| (it.result, it.stderr)).unzip();
        for (result, prepared) in evidence.cases.iter().zip(&self.judge.cases) {
            if result.verdict == Verdict::Unclear {
                let digest = Digest::default().add_case(prepared.case).hex();
                evidence.unclear.push(UnclearCase { name: result.name.clone(), digest });
            }
        }
        evidence.likeness = evidence.find_likeness();
        if !self.keeps_all {
            keep_first_failures(&mut evidence.cases);
        }
        evidence.provenance.compiler.clone_from(&program.toolchain);
        if let Some((recipe, built)) = source {
            let (judge, results) = (self.judge, &evidence.cases);
            let judged = JudgedProgram { judge, recipe, built, runner, results, stderr: &stderr };
            evidence.diagnoses = judged.diagnose(effort)?;
            evidence.rules = self.rules_from_runs(runner, is_in_haste)?;
        }
        if let Some(hunter) = self.hunter {
            let passed_all = count_passed(&evidence.cases) == evidence.cases.len();
            evidence.smallest_failure = hunter.smallest_failure(program, passed_all)?;
        }
        Ok(evidence)
    }

    fn rules_from_runs(&self, runner: &Runner, is_in_haste: bool) -> Result<Vec<RuleResult>> {
        let decide = |rule: &Rule| {
            let decided = match is_in_haste {
                true => Err(anyhow!("not tried, after the time-outs above; --all tries it")),
                false => self.judge.extra_input(runner),
            };
            let (outcome, remarks) = match decided {
                Err(error) if exec::interrupted() => return Err(error),
                Err(error) => (
                    RuleOutcome::Undetermined,
                    vec![Remark { message: format!("{error:#}"), place: None }],
                ),
                Ok(decided) => decided,
            };
            Ok(RuleResult {
                name: rule.name.clone(),
                outcome,
                action: rule.action.clone(),
                remarks,
            })
        };
        self.judge
            .problem
            .rules
            .iter()
            .filter(|rule| matches!(rule.kind, RuleKind::ExtraInput))
            .map(decide)
            .collect()
    }
}
