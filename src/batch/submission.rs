//! One submission from its files to its grade.

use anyhow::Result;

use super::failures::{keep_first_failures, summary};
use crate::build::{self, Build, Built, Purpose, Recipe, Unbuildable};
use crate::diagnose::{JudgedProgram, Sanitized, SanitizerCheck};
use crate::digest::Digest;
use crate::hunt::Hunter;
use crate::intake::Opened;
use crate::judge::{self, Judge, Runner};
use crate::model::{
    CaseOutcome, Checked, Effort, Form, Grade, Policy, Program, Provenance, Remark, Rule, RuleKind,
    RuleOutcome, RuleResult, Score, Status, Submission, Verdict,
};
use crate::parallel::{self, Tick};
use crate::{exec, rules, score, text};

pub struct Grader<'a> {
    pub judge: &'a Judge<'a>,
    pub purpose: Purpose,
    /// Every failure keeps its evidence, not only the first few.
    pub keeps_all: bool,
    pub case_done: Tick<'a>,
    /// Looks for the smallest failing input.
    pub hunter: Option<&'a Hunter<'a>>,
    pub diagnosis: Effort,
}

impl<'a> Grader<'a> {
    pub fn new(judge: &'a Judge<'a>, purpose: Purpose) -> Self {
        Self {
            judge,
            purpose,
            keeps_all: false,
            case_done: &|| {},
            hunter: None,
            diagnosis: Effort::Off,
        }
    }

    /// A program that needs no build, and has no source to hold to the rules.
    pub fn program(&self, name: &str, program: &Program) -> Result<Grade> {
        let mut grade = self.unjudged(name, Status::Graded, "");
        self.run(&mut grade, program, None)?;
        if Sanitized::is_wanted(self.judge) {
            grade.repairs.push("the sanitizers need the source, so they were not run".to_owned());
        }
        score::settle(&mut grade, &Policy::default());
        Ok(grade)
    }

    pub fn hand_in(&self, name: &str, opened: &Opened) -> Result<Grade> {
        match opened {
            Opened::Usable(submission) => self.submission(name, submission),
            Opened::Rejected(reason) => Ok(self.unjudged(name, Status::Rejected, reason)),
        }
    }

    /// `Err` means that we were interrupted, or could not build at all, as with no compiler.
    fn submission(&self, name: &str, submission: &Submission) -> Result<Grade> {
        let mut grade = match build::plan(submission, &self.judge.problem.build, self.purpose) {
            Ok(recipe) => self.build_and_run(name, submission, &recipe)?,
            Err(Unbuildable(reason)) => self.unjudged(name, Status::Rejected, &reason),
        };
        grade.repairs.splice(..0, submission.repairs.iter().cloned());
        grade.checked.doubts.splice(..0, submission.doubts.iter().cloned());
        grade.provenance.submission_hash =
            Some(Digest::default().add_files(&submission.files).hex());
        score::settle(&mut grade, &Policy::default());
        Ok(grade)
    }

    /// A grade with no case run.
    pub fn unjudged(&self, name: &str, status: Status, reason: &str) -> Grade {
        let problem = self.judge.problem;
        let nothing: Vec<_> = self
            .judge
            .cases
            .iter()
            .map(|prepared| judge::without_detail(prepared, Verdict::Skipped, None))
            .collect();
        let tally = score::tally(problem, &nothing);
        let mut grade = Grade {
            problem: problem.name.clone(),
            submission: name.to_owned(),
            isolation: self.judge.builder.sandbox.level(),
            student: None,
            status,
            score: None,
            provisional_score: Score::default(),
            max_score: Score::default(),
            exact_score: None,
            note: String::new(),
            parts: tally.parts,
            rules: Vec::new(),
            cases: Vec::new(),
            adjustments: Vec::new(),
            review: Vec::new(),
            repairs: Vec::new(),
            build_log: None,
            diagnoses: Vec::new(),
            smallest_failure: None,
            first_output: None,
            judgement: None,
            receipt: Default::default(),
            provenance: Provenance {
                casegrade: env!("CARGO_PKG_VERSION").to_owned(),
                problem_hash: problem.hash.clone(),
                ..Provenance::default()
            },
            checked: Checked {
                status,
                reason: reason.to_owned(),
                max_points: tally.max_points,
                ..Checked::default()
            },
        };
        score::settle(&mut grade, &Policy::default());
        grade
    }

    fn build_and_run(&self, name: &str, submission: &Submission, recipe: &Recipe) -> Result<Grade> {
        let mut grade;
        match self.judge.builder.build(recipe, &self.judge.limits)? {
            Build::Failed(log) => {
                self.judge.ensure_model_builds()?;
                grade = self.unjudged(name, Status::BuildFailed, "does not compile");
                grade.build_log = Some(log);
            }
            Build::Ready(built) => {
                grade = self.unjudged(name, Status::Graded, "");
                self.run(&mut grade, &built.program, Some((recipe, &built)))?;
            }
        }
        grade.repairs.clone_from(&recipe.notes);
        grade.checked.doubts.extend(recipe.doubt.clone());
        grade.rules = self.rules(submission, recipe, std::mem::take(&mut grade.rules));
        Ok(grade)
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
        let from_source = rules::check(&declared, submission, &recipe.own_files());
        let mut from_runs = from_runs.into_iter();
        from_source.into_iter().filter_map(|result| result.or_else(|| from_runs.next())).collect()
    }

    fn run(
        &self,
        grade: &mut Grade,
        program: &Program,
        source: Option<(&Recipe, &Built)>,
    ) -> Result<()> {
        let (problem, runner) = (self.judge.problem, self.judge.runner(program));
        let to_sanitize = source.filter(|_| Sanitized::is_wanted(self.judge));
        let sanitized = to_sanitize.map(|(recipe, _)| Sanitized::build(self.judge, recipe));
        let mut outcomes =
            self.run_cases(&runner, sanitized.as_ref().map(Sanitized::check).as_ref())?;
        score::skip_unmet_prerequisites(problem, &mut outcomes);
        let tally = score::tally(problem, &outcomes);
        (grade.parts, grade.checked.points) = (tally.parts, tally.points);
        let unclear = outcomes.iter().filter(|outcome| outcome.result.verdict == Verdict::Unclear);
        grade.checked.unclear = unclear.map(|outcome| outcome.result.name.clone()).collect();
        grade.checked.points_if_accepted = score::points_if_accepted(problem, &outcomes);
        grade.first_output = outcomes.first_mut().and_then(|first| first.output.take());
        grade.cases = outcomes.into_iter().map(|outcome| outcome.result).collect();
        (grade.checked.status, grade.checked.reason) = summary(&grade.cases);
        if !self.keeps_all {
            keep_first_failures(&mut grade.cases);
        }
        grade.provenance.compiler.clone_from(&program.toolchain);
        if let Some((recipe, built)) = source {
            let judged = JudgedProgram {
                judge: self.judge,
                recipe,
                built,
                runner: &runner,
                results: &grade.cases,
            };
            grade.diagnoses = judged.diagnose(self.diagnosis)?;
        }
        if let Some(hunter) = self.hunter {
            let passed_all = grade.passed_cases() == grade.cases.len();
            grade.smallest_failure = hunter.smallest_failure(program, passed_all)?;
        }
        if source.is_some() {
            grade.rules = self.rules_from_runs(&runner)?;
        }
        Ok(())
    }

    fn rules_from_runs(&self, runner: &Runner) -> Result<Vec<RuleResult>> {
        let decide = |rule: &Rule| {
            let (outcome, remarks) = match self.judge.extra_input(runner) {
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
                waived: false,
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

    fn run_cases(
        &self,
        runner: &Runner,
        sanitized: Option<&SanitizerCheck>,
    ) -> Result<Vec<CaseOutcome>> {
        let judge_one = |prepared: &judge::PreparedCase| {
            let amend =
                |examined: &mut _| sanitized.map_or(Ok(()), |it| it.amend(prepared, examined));
            self.judge.case(runner, prepared, amend).inspect(|_| (self.case_done)())
        };
        let Some(patience) = self.judge.problem.stop_after_timeouts else {
            return parallel::map(&self.judge.cases, judge_one);
        };
        // One at a time, so that "in a row" means the same on every machine.
        let stopped = format!("skipped after {} in a row", text::count(patience, "time-out"));
        let (mut outcomes, mut in_a_row) = (Vec::new(), 0);
        for prepared in &self.judge.cases {
            if in_a_row >= patience {
                outcomes.push(judge::without_detail(prepared, Verdict::Skipped, Some(&stopped)));
                continue;
            }
            let outcome = judge_one(prepared)?;
            in_a_row = if outcome.result.verdict == Verdict::TimeLimit { in_a_row + 1 } else { 0 };
            outcomes.push(outcome);
        }
        Ok(outcomes)
    }
}
