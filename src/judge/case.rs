//! One run of one case, turned into a verdict and a credit for each part.

use anyhow::{Result, ensure};

use super::checker::CheckerReply;
use super::ending::{has_run_dry, without_breakdown};
use super::passed_runs::PassedRuns;
use super::shown::LINES_OF_OUTPUT;
use super::{Fault, Judge, Runner};
use crate::compare::{self, Expected};
use crate::exec;
use crate::model::{
    Case, CaseResult, CheckKind, Credit, Ending, Execution, ExitStatus, Failure, Finding,
    Hindrance, Input, JudgedCase, Mistake, Points, Problem, Verdict,
};
use crate::text;

/// A case with what its checks expect.
pub struct PreparedCase<'a> {
    pub case: &'a Case,
    pub expected: Expected,
    /// For each part, those of its checks that apply to this case.
    pub checks_by_part: Vec<Vec<usize>>,
    any_exit: bool,
    pub(super) passed_runs: PassedRuns,
}

/// A run, with what each check made of it.
pub struct Examined {
    pub run: Execution,
    pub fault: Option<Fault>,
    /// One for each check; none where there is a fault.
    pub findings: Vec<Finding>,
    /// The share that a checker or a test gave, if it gave one.
    pub share: Option<Points>,
    /// What a checker wrote for the judges alone.
    pub judge_message: String,
    /// What may have failed it, other than a mistake of the student's.
    pub outside_cause: Option<String>,
}

impl Examined {
    fn new(run: Execution, fault: Option<Fault>, findings: Vec<Finding>) -> Self {
        Self {
            run,
            fault,
            findings,
            share: None,
            judge_message: String::new(),
            outside_cause: None,
        }
    }

    pub fn is_flawless(&self) -> bool {
        self.fault.is_none() && self.findings.iter().all(Finding::is_no_mistake)
    }

    /// Leaves it to a person, since `cause` would explain all that is wrong.
    pub(super) fn doubt(&mut self, sort: &str, cause: &str) {
        for finding in &mut self.findings {
            if let Finding::Failed(mistake) = finding {
                let (sort, summary) = (sort.to_owned(), cause.to_owned());
                *finding = Finding::Unclear(Mistake { sort, summary, ..mistake.clone() });
            }
        }
        self.outside_cause = Some(cause.to_owned());
    }
}

impl<'a> PreparedCase<'a> {
    pub(super) fn new(case: &'a Case, expected: Expected, problem: &Problem) -> Self {
        let applying = |checks: &[usize]| {
            checks.iter().copied().filter(|&check| expected.applies(check)).collect()
        };
        let checks_by_part = problem
            .parts
            .iter()
            .map(|part| if part.covers(case) { applying(&part.checks) } else { Vec::new() })
            .collect();
        let excuses_exit =
            problem.checks.iter().enumerate().any(|(index, check)| match &check.kind {
                CheckKind::Message(message) => message.any_exit && expected.applies(index),
                CheckKind::Exit(_) => expected.applies(index),
                // A terminal does not show the status, so it is no part of what a program says.
                kind => kind.is_learned(),
            });
        Self {
            passed_runs: PassedRuns::default(),
            case,
            expected,
            checks_by_part,
            any_exit: case.any_exit || excuses_exit,
        }
    }

    pub fn fault(&self, run: &Execution, runner: &Runner) -> Option<Fault> {
        Fault::of_case(&self.case.input.kind, run, runner.limits(), self.any_exit)
    }
}

/// An outcome that earns nothing and has no run to show.
pub fn without_detail(
    prepared: &PreparedCase,
    verdict: Verdict,
    symptom: Option<&str>,
) -> JudgedCase {
    let credit =
        |checks: &Vec<usize>| if checks.is_empty() { Credit::NotCounted } else { Credit::Nothing };
    let Case { name, disclosure, .. } = prepared.case;
    JudgedCase {
        result: CaseResult {
            name: name.clone(),
            verdict,
            disclosure: *disclosure,
            symptom: symptom.map(Into::into),
            failure: None,
        },
        credits: prepared.checks_by_part.iter().map(credit).collect(),
        output: None,
        exceeded: None,
        stderr: Vec::new(),
        has_paused: false,
        outside_cause: None,
    }
}

/// An outcome for which casegrade, the machine or the problem answers.
pub(super) fn unjudged(prepared: &PreparedCase, cause: &str) -> JudgedCase {
    let mut outcome = without_detail(prepared, Verdict::GraderError, Some("could not be judged"));
    let ending = Some(text::excerpt(format!("could not be judged: {cause}").as_bytes(), 12));
    outcome.result.failure = Some(Box::new(Failure { ending, ..Failure::default() }));
    outcome
}

impl Judge<'_> {
    /// Our own failure becomes a `grader-error`, so `Err` means only that we were interrupted.
    /// `amend` fills in the findings that need another run.
    pub fn case(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        amend: impl FnOnce(&mut Examined) -> Result<()>,
    ) -> Result<JudgedCase> {
        self.case_by(runner, prepared, |runner, _| self.run_once(runner, prepared), amend)
    }

    pub(super) fn case_by<'r>(
        &self,
        runner: &Runner<'r>,
        prepared: &PreparedCase,
        run: impl FnOnce(&Runner<'r>, &Input) -> Result<Execution>,
        amend: impl FnOnce(&mut Examined) -> Result<()>,
    ) -> Result<JudgedCase> {
        let judge = || {
            let mut examined = self.examine(runner, prepared, run)?;
            if examined.run.hindrance == Some(Hindrance::Neighbours) && !examined.is_flawless() {
                examined = self.examine(runner, prepared, Runner::run_alone)?;
            }
            if let Some(Hindrance::Machine(cause)) = &examined.run.hindrance {
                ensure!(examined.is_flawless(), "{cause}");
            }
            self.look_for_outside_cause(runner, prepared, &mut examined)?;
            if examined.is_flawless() && examined.outside_cause.is_none() {
                examined.outside_cause = self.sign_of_kept_state(runner, prepared);
            }
            amend(&mut examined)?;
            Ok(self.outcome(prepared, examined))
        };
        judge().or_else(|error| match exec::interrupted() {
            true => Err(error),
            false => Ok(unjudged(prepared, &format!("{error:#}"))),
        })
    }

    /// `run` is `Runner::run`, or `Runner::run_afresh` for an input that is not worth remembering.
    pub fn examine<'r>(
        &self,
        runner: &Runner<'r>,
        prepared: &PreparedCase,
        run: impl FnOnce(&Runner<'r>, &Input) -> Result<Execution>,
    ) -> Result<Examined> {
        let (run, reply) = match self.problem.is_interactive() {
            true => self.converse(runner, prepared)?,
            false => (run(runner, &prepared.case.input)?, None),
        };
        let examined = self.examine_run(runner, prepared, run, reply)?;
        self.weigh_pause(runner, prepared, examined)
    }

    /// `reply` is an interactor's.
    pub(super) fn examine_run(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        run: Execution,
        reply: Option<CheckerReply>,
    ) -> Result<Examined> {
        // An interactor that has rejected the program is not kept waiting for it to end well.
        let is_rejected = matches!(&reply, Some(reply) if reply.finding != Finding::Passed);
        let (run, mut findings) = match prepared.fault(&run, runner).filter(|_| !is_rejected) {
            None => {
                let findings = self.findings(runner, prepared, &run)?;
                (run, findings)
            }
            Some(fault) => match self.before_asking_on(runner, prepared, &run)? {
                Some(start) => start,
                None => return Ok(Examined::new(run, Some(fault), Vec::new())),
            },
        };
        let reply = match reply {
            None if self.checker.is_some() => Some(self.consult_checker(prepared.case, &run)?),
            reply => reply,
        };
        for (check, finding) in self.problem.checks.iter().zip(&mut findings) {
            if let (CheckKind::Checker, Some(reply)) = (&check.kind, &reply) {
                *finding = reply.finding_for(&check.name);
            }
        }
        let (share, judge_message) =
            reply.map(|it| (it.share, it.judge_message)).unwrap_or_default();
        let of_test = prepared.case.input.kind.only_test().and_then(|it| compare::share(it, &run));
        let share = share.or(of_test);
        Ok(Examined { share, judge_message, ..Examined::new(run, None, findings) })
    }

    /// Where only the meaning counts, a program may answer and then ask for more than there is.
    /// Gives the run up to that point, with its findings.
    fn before_asking_on(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        run: &Execution,
    ) -> Result<Option<(Execution, Vec<Finding>)>> {
        let Some(start) = self.start_of(run) else { return Ok(None) };
        let findings = self.findings(runner, prepared, &start)?;
        let is_absent = |it: &Finding| matches!(it, Finding::Failed(it) | Finding::Unclear(it) if it.is_absence());
        Ok((!findings.iter().any(is_absent)).then_some((start, findings)))
    }

    /// A run that went wrong only once its input was used up, as if it had ended there.
    pub(super) fn start_of(&self, run: &Execution) -> Option<Execution> {
        // A dialogue that goes on after its last line did not quit when it was told to.
        self.lesson().filter(|_| !self.problem.is_dialogue)?;
        match (run.ending, run.paused_at) {
            (Ending::Exited(_), _) if has_run_dry(run) => Some(without_breakdown(run)),
            (Ending::Exceeded(_), Some(pause)) => {
                let stdout = run.stdout.get(..pause)?.to_vec();
                Some(Execution { stdout, stderr: Vec::new(), ..without_breakdown(run) })
            }
            _ => None,
        }
    }

    pub fn outcome(&self, prepared: &PreparedCase, examined: Examined) -> JudgedCase {
        let Examined { run, fault, findings, share, judge_message, outside_cause } = examined;
        let has_paused = run.paused_at.is_some();
        let exceeded = match run.ending {
            Ending::Exceeded(resource) => Some(resource),
            _ => None,
        };
        if let Some(Fault { verdict, description, hint }) = fault {
            let mut outcome = without_detail(prepared, verdict, Some(&description));
            let hints =
                hint.map(str::to_owned).into_iter().chain(prepared.case.hints.clone()).collect();
            outcome.result.failure = Some(Box::new(Failure {
                ending: Some(description),
                hints,
                ..self.shown(prepared.case, &run)
            }));
            return JudgedCase {
                stderr: run.stderr,
                exceeded,
                has_paused,
                outside_cause,
                ..outcome
            };
        }
        let mistakes: Vec<(usize, &Mistake)> = findings
            .iter()
            .enumerate()
            .filter_map(|(index, finding)| match finding {
                Finding::Failed(mistake) | Finding::Unclear(mistake)
                    if self.counts(prepared, index) =>
                {
                    Some((index, mistake))
                }
                _ => None,
            })
            .collect();
        let credits: Vec<Credit> = prepared
            .checks_by_part
            .iter()
            .map(|checks| self.credit(checks, &findings, &share))
            .collect();
        let wants_success = |check: usize| matches!(&self.problem.checks[check].kind, CheckKind::Exit(exit) if exit.status == ExitStatus::Exactly(0));
        let verdict = if mistakes.is_empty() {
            Verdict::Passed
        } else if mistakes.iter().all(|(check, _)| wants_success(*check)) {
            Verdict::BadExit
        } else if credits.contains(&Credit::Unclear)
            || mistakes.iter().all(|(index, _)| matches!(findings[*index], Finding::Unclear(_)))
                && share.is_none()
        {
            Verdict::Unclear
        } else {
            Verdict::WrongOutput
        };
        let symptoms: Vec<String> = mistakes
            .iter()
            .map(|(_, mistake)| format!("{}: {}", mistake.check, mistake.sort))
            .collect();
        let mut result = without_detail(
            prepared,
            verdict,
            (!symptoms.is_empty()).then(|| symptoms.join("; ")).as_deref(),
        )
        .result;
        if !mistakes.is_empty() {
            let hints = self.hints(prepared.case, mistakes.iter().map(|(index, _)| *index));
            let mistakes = mistakes.into_iter().map(|(_, mistake)| mistake.clone()).collect();
            result.failure = Some(Box::new(Failure {
                mistakes,
                hints,
                judge_message,
                ..self.shown(prepared.case, &run)
            }));
        }
        let is_first = self.cases.first().is_some_and(|first| std::ptr::eq(first, prepared));
        let output = (is_first && verdict == Verdict::Passed)
            .then(|| text::excerpt(&run.stdout, LINES_OF_OUTPUT));
        let stderr = if verdict.is_fault() { run.stderr } else { Vec::new() };
        JudgedCase { result, credits, output, stderr, exceeded, has_paused, outside_cause }
    }

    /// A case that no part covers is still judged, by every check.
    fn counts(&self, prepared: &PreparedCase, check: usize) -> bool {
        let mut counted = prepared.checks_by_part.iter().flatten().peekable();
        counted.peek().is_none() || counted.any(|&counted| counted == check)
    }

    fn credit(&self, checks: &[usize], findings: &[Finding], share: &Option<Points>) -> Credit {
        let gives_share = |check: usize| {
            matches!(self.problem.checks[check].kind, CheckKind::Checker | CheckKind::Test)
        };
        let share = share.as_ref().filter(|_| checks.iter().any(|&check| gives_share(check)));
        let decisive = || {
            checks
                .iter()
                .filter(|&&check| share.is_none() || !gives_share(check))
                .map(|&check| &findings[check])
        };
        if checks.is_empty() {
            Credit::NotCounted
        } else if decisive().any(|finding| matches!(finding, Finding::Failed(_))) {
            Credit::Nothing
        } else if decisive().any(|finding| matches!(finding, Finding::Unclear(_))) {
            Credit::Unclear
        } else {
            share.cloned().map_or(Credit::Full, Credit::Partial)
        }
    }

    fn hints(&self, case: &Case, failed_checks: impl Iterator<Item = usize>) -> Vec<String> {
        let mut hints = case.hints.clone();
        for check in failed_checks {
            let parts = self
                .problem
                .parts
                .iter()
                .filter(|part| part.checks.contains(&check) && part.covers(case));
            for hint in [&self.problem.check_hints[check]]
                .into_iter()
                .chain(parts.map(|part| &part.hint))
                .flatten()
            {
                if !hints.contains(hint) {
                    hints.push(hint.clone());
                }
            }
        }
        hints
    }
}
