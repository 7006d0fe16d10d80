//! Runs a program built with AddressSanitizer and UndefinedBehaviorSanitizer.

use anyhow::{Context, Result, bail};

use super::report::{self, Report};
use super::{Failed, Patient, side_build};
use crate::build::{Built, Recipe};
use crate::judge::{Examined, Judge, Ready, Runner};
use crate::model::{
    CheckKind, Ending, Execution, File, Finding, Limits, MIB, Mistake, Remark, Verdict,
};
use crate::text;

const FLAGS: [&str; 5] = [
    "-g1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
    "-w",
];
/// Tells a finding from the program's own exit status.
const STATUS: i32 = 86;
const SLOWDOWN: u32 = 5;
const MOST_RERUNS: usize = 3;

/// The program for the `sanitizers` check, or why there is none.
pub struct Sanitized<'a> {
    judge: &'a Judge<'a>,
    own: Vec<&'a File>,
    built: Result<Built>,
}

impl<'a> Sanitized<'a> {
    pub fn is_wanted(judge: &Judge) -> bool {
        judge.problem.checks.iter().any(|check| matches!(check.kind, CheckKind::Sanitizers))
    }

    pub fn build(judge: &'a Judge<'a>, recipe: &'a Recipe) -> Self {
        Self { judge, own: recipe.own_files(), built: build(judge, recipe, true) }
    }

    /// Fills in the findings of the `sanitizers` checks. `Err` where they could not be run.
    pub fn amend(&self, ready: &Ready, examined: &mut Examined) -> Result<()> {
        let checks = self.judge.problem.checks.iter().zip(&mut examined.findings).enumerate();
        let is_covered = |index| ready.checks_by_part.iter().flatten().any(|&check| check == index);
        for (index, (check, finding)) in checks {
            if matches!(check.kind, CheckKind::Sanitizers) && is_covered(index) {
                *finding =
                    self.finding(ready, &check.name).context("the sanitizers cannot be used")?;
            }
        }
        Ok(())
    }

    fn finding(&self, ready: &Ready, check: &str) -> Result<Finding> {
        let built = match &self.built {
            Ok(built) => built,
            Err(error) => bail!("{error:#}"),
        };
        if self.judge.problem.checker.as_ref().is_some_and(|checker| checker.interactive) {
            bail!("the problem is interactive");
        }
        let run = runner(self.judge, built, SLOWDOWN).run(&ready.case.input)?;
        let mistake = |sort: &str, summary| Mistake {
            check: check.to_owned(),
            ..Mistake::new(sort, summary)
        };
        Ok(match (reported(&run, &self.own), run.ending) {
            // The sanitizers themselves take time, memory and stack.
            (Some(Report { meaning: report::ENDLESS, .. }), _) | (None, Ending::Exceeded(_)) => {
                let summary = "it went over a limit under the sanitizers, so they could not finish";
                Finding::Unclear(mistake("over a limit", summary.to_owned()))
            }
            (Some(report), _) => {
                let sort =
                    if report.meaning == report::LEAK { "memory leak" } else { "memory error" };
                Finding::Failed(mistake(sort, Remark::from(report).to_string()))
            }
            (None, Ending::Exited(STATUS) | Ending::Signalled(_)) => {
                bail!("{}", text::excerpt(&run.stderr, 5))
            }
            (None, Ending::Exited(_)) => Finding::Passed,
        })
    }
}

/// What the sanitizers see in a few of the failed cases.
pub(super) fn find(patient: &Patient, failed: &[Failed]) -> Result<Vec<Remark>> {
    if patient.is_interactive() {
        return Ok(Vec::new());
    }
    let built = build(patient.judge, patient.recipe, false)?;
    let (runner, own) = (runner(patient.judge, &built, 1), patient.recipe.own_files());
    // One case of each verdict, then others.
    let is_first =
        |index: usize| failed[..index].iter().all(|it| it.verdict != failed[index].verdict);
    let (firsts, others): (Vec<_>, Vec<_>) = (0..failed.len()).partition(|&index| is_first(index));
    let mut found = Vec::new();
    for case in firsts.into_iter().chain(others).take(MOST_RERUNS).map(|index| failed[index]) {
        let run = runner.run(&case.ready.case.input)?;
        // A run that came to its end had stack enough without the sanitizers.
        let is_ours =
            |it: &Report| it.meaning == report::ENDLESS && case.verdict == Verdict::WrongOutput;
        found.extend(reported(&run, &own).filter(|it| !is_ours(it)).map(Remark::from));
        if !found.is_empty() || matches!(run.ending, Ending::Exceeded(_)) {
            break;
        }
    }
    Ok(found)
}

fn reported(run: &Execution, own: &[&File]) -> Option<Report> {
    report::read(&run.stderr, own).filter(|_| run.ending == Ending::Exited(STATUS))
}

fn build(judge: &Judge, recipe: &Recipe, finds_leaks: bool) -> Result<Built> {
    // Some programs link only once a constant or an inline function has been optimised away.
    let choices = ["-O0", "-O1"].map(|level| [&FLAGS[..], &[level]].concat());
    let mut built = side_build::build(judge, recipe, &choices)?;
    let address = format!(
        "exitcode={STATUS}:handle_abort=1:detect_stack_use_after_return=1:detect_leaks={}",
        u8::from(finds_leaks)
    );
    let undefined = format!("exitcode={STATUS}:print_stacktrace=1");
    built
        .program
        .env
        .extend([("ASAN_OPTIONS".into(), address), ("UBSAN_OPTIONS".into(), undefined)]);
    Ok(built)
}

fn runner<'r>(judge: &'r Judge, built: &'r Built, slowdown: u32) -> Runner<'r> {
    // Writing a report takes time too.
    let cpu = judge.limits.cpu.saturating_mul(slowdown).max(Limits::default().cpu);
    let memory = judge.limits.memory.saturating_mul(3).saturating_add(512 * MIB);
    let processes = judge.limits.processes.saturating_add(2);
    let limits = Limits { cpu, wall: Limits::wall_for(cpu), memory, processes, ..judge.limits };
    Runner::new(judge.builder, &built.program, limits, judge.problem.written_files())
}
