//! What the reference's run makes of a case.

use std::path::PathBuf;

use anyhow::Result;

use super::{Fault, Judge, Runner, dialogue};
use crate::model::{Answer, Case, ReportEntry, RunKind};
use crate::{compare, text};

impl Judge<'_> {
    /// The reference's answer to a case, or why its run does not count as one.
    pub fn answer(&self, runner: &Runner, case: &Case) -> Result<Result<Answer, String>> {
        let run = runner.run_afresh(&case.input)?;
        let replies =
            if self.problem.is_dialogue { dialogue::replies(case, &run)? } else { Vec::new() };
        let is_call = case.input.kind == RunKind::Call;
        let entry = ReportEntry::deciding(&run.report, None).filter(|_| is_call);
        let value = match entry.map(compare::answer_of).transpose() {
            Ok(value) => value,
            Err(cause) => {
                return Ok(Err(format!("it cannot be called: {}", text::printable(cause))));
            }
        };
        let answer =
            Answer { stdout: run.stdout.clone().into(), files: run.files.clone(), replies, value };
        let blessed =
            Case { answer: Some(answer.clone()), answer_path: PathBuf::new(), ..case.clone() };
        let prepared = self.prepare(&blessed);
        // A check may excuse the exit status of an error message, but then there must be a message.
        let fault = match &prepared {
            Ok(prepared) if !run.stdout.is_empty() => prepared.fault(&run, runner),
            _ => Fault::of_case(&case.input.kind, &run, runner.limits(), case.any_exit),
        };
        Ok(match (fault, prepared) {
            (Some(fault), _) => Err(format!(
                "the reference {}\n{}",
                fault.description,
                text::excerpt(&run.stderr, 10)
            )),
            (None, Err(error)) => Err(format!("{error:#}")),
            (None, Ok(_)) => Ok(answer),
        })
    }
}
