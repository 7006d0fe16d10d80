//! The `sanitizers` check: the one use of a side build that counts toward a mark.

use anyhow::{Context, Result, bail};

use super::report::{self, Report};
use super::sanitizers::{STATUS, build, reported, runner};
use crate::build::{Built, Recipe};
use crate::judge::{Examined, Judge, PreparedCase, Runner};
use crate::model::{CheckKind, Ending, File, Finding, MIB, Mistake, Remark, Typing};
use crate::text;

const SLOWDOWN: u32 = 5;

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

    pub fn build(judge: &'a Judge<'a>, recipe: &'a Recipe, typing: Option<Typing>) -> Self {
        let mut built = build(judge, recipe, true);
        built.iter_mut().for_each(|built| built.program.typing = typing);
        Self { judge, own: recipe.own_files(), built }
    }

    pub fn check(&self) -> SanitizerCheck<'_> {
        // A right program must be able to finish, with all that the sanitizers keep beside its data.
        let memory = self.judge.limits.memory.saturating_mul(3).saturating_add(512 * MIB);
        let runner = self.built.as_ref().map(|built| runner(self.judge, built, SLOWDOWN, memory));
        SanitizerCheck { judge: self.judge, own: &self.own, runner }
    }
}

/// One runner for all the cases, so that their runs are cached together.
pub struct SanitizerCheck<'a> {
    judge: &'a Judge<'a>,
    own: &'a [&'a File],
    runner: Result<Runner<'a>, &'a anyhow::Error>,
}

impl SanitizerCheck<'_> {
    /// Fills in the findings of the `sanitizers` checks. `Err` where they could not be run.
    pub fn amend(&self, prepared: &PreparedCase, examined: &mut Examined) -> Result<()> {
        let checks = self.judge.problem.checks.iter().zip(&mut examined.findings).enumerate();
        let is_covered =
            |index| prepared.checks_by_part.iter().flatten().any(|&check| check == index);
        for (index, (check, finding)) in checks {
            if matches!(check.kind, CheckKind::Sanitizers) && is_covered(index) {
                *finding =
                    self.finding(prepared, &check.name).context("the sanitizers cannot be used")?;
            }
        }
        Ok(())
    }

    fn finding(&self, prepared: &PreparedCase, check: &str) -> Result<Finding> {
        let runner = match &self.runner {
            Ok(runner) => runner,
            Err(error) => bail!("{error:#}"),
        };
        if self.judge.problem.is_interactive() {
            bail!("the problem is interactive");
        }
        let run = runner.run(&prepared.case.input)?;
        let mistake = |sort: &str, summary| Mistake {
            check: check.to_owned(),
            ..Mistake::new(sort, summary)
        };
        Ok(match (reported(&run, self.own), run.ending) {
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
