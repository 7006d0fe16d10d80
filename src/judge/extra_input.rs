//! Whether a program would go on if more input followed what the assignment gives it.

use anyhow::Result;

use super::{Judge, PreparedCase, Runner};
use crate::model::{Ending, Execution, Input, Remark, Resource, RuleOutcome, RunKind};

/// What a program that asks "again?" might be waiting for. A number also feeds one that reads on.
const REPLIES: [&str; 4] = ["1", "y", "Y", "yes"];
const MOST_PROBED_CASES: usize = 3;

impl Judge<'_> {
    /// A last pause reads more too, but prints the same either way, so it is no fault.
    pub fn extra_input(&self, runner: &Runner) -> Result<(RuleOutcome, Vec<Remark>)> {
        let Some(first) = self.cases.first() else {
            return Ok((RuleOutcome::Undetermined, Vec::new()));
        };
        let remark = |message: &str| vec![Remark { message: message.to_owned(), place: None }];
        for (index, prepared) in self.cases_of_each_kind().into_iter().enumerate() {
            let input = &prepared.case.input;
            let plain = runner.run(input)?;
            let is_slow = matches!(plain.ending, Ending::Exceeded(Resource::Cpu | Resource::Wall));
            for reply in &REPLIES[..if index == 0 && !is_slow { REPLIES.len() } else { 1 }] {
                let more = &first.case.input.stdin[..];
                let stdin = [
                    input.stdin.trim_ascii_end(),
                    b"\n",
                    reply.as_bytes(),
                    b"\n",
                    more,
                    b"\n",
                    more,
                ]
                .concat();
                if !went_on(&plain, &runner.run(&Input { stdin, ..input.clone() })?) {
                    continue;
                }
                // Spaces at the end of a line change nothing for a program that is the same every time.
                let padded = Input {
                    stdin: [input.stdin.trim_ascii_end(), b" \n"].concat(),
                    ..input.clone()
                };
                return Ok(match !is_slow && went_on(&plain, &runner.run(&padded)?) {
                    true => (
                        RuleOutcome::Undetermined,
                        remark("it prints something else each time it runs"),
                    ),
                    false => (
                        RuleOutcome::Broken,
                        remark(
                            "it goes on when more input follows, so it asks for more than the assignment gives",
                        ),
                    ),
                });
            }
        }
        Ok((RuleOutcome::Met, Vec::new()))
    }

    /// A program may ask again only after an error, so one case is taken for each set of checks that apply.
    fn cases_of_each_kind(&self) -> Vec<&PreparedCase<'_>> {
        let mut kinds: Vec<&PreparedCase> = Vec::new();
        for prepared in self.cases.iter().filter(|it| it.case.input.kind == RunKind::Program) {
            if kinds.len() < MOST_PROBED_CASES
                && !kinds.iter().any(|kind| kind.checks_by_part == prepared.checks_by_part)
            {
                kinds.push(prepared);
            }
        }
        kinds
    }
}

fn went_on(plain: &Execution, with_more: &Execution) -> bool {
    let is_stopped = |run: &Execution| matches!(run.ending, Ending::Exceeded(_));
    plain.stdout.trim_ascii_end() != with_more.stdout.trim_ascii_end()
        || is_stopped(plain) != is_stopped(with_more)
}
