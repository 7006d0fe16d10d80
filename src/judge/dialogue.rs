//! Where the answer of a dialogue is cut into replies. Only a typed run of the reference shows that.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};

use super::Judge;
use crate::model::{Answer, Case, Execution};
use crate::parallel;

impl Judge<'_> {
    /// The answer of each case that has one. In a dialogue, it has its replies.
    pub fn answers<'c>(&self, cases: &[&'c Case]) -> Result<Vec<Option<Cow<'c, Answer>>>> {
        let stored = |case: &&'c Case| case.answer.as_ref().map(Cow::Borrowed);
        let folder = self.problem.folder.display();
        ensure!(
            cfg!(target_os = "linux") || !self.problem.is_dialogue,
            "{folder} is a dialogue, and only on Linux can casegrade see when a program waits for a line"
        );
        let is_uncut = |case: &&Case| case.answer.as_ref().is_some_and(|it| !fit(&it.replies, it));
        if !self.problem.is_dialogue || !cases.iter().any(is_uncut) {
            return Ok(cases.iter().map(stored).collect());
        }
        let reference = self
            .reference()
            .context("a dialogue needs its reference, to tell each line's reply")?;
        let runner = self.runner(&reference.program);
        parallel::map(cases, |case| {
            let Some(answer) = case.answer.as_ref().filter(|_| is_uncut(case)) else {
                return Ok(stored(case));
            };
            let replies = replies(case, &runner.run(&case.input)?)?;
            ensure!(
                fit(&replies, answer),
                "{} is not what the reference prints; `casegrade bless --check` shows how",
                case.answer_path.display()
            );
            Ok(Some(Cow::Owned(Answer { replies, ..answer.clone() })))
        })
    }
}

pub(super) fn replies(case: &Case, run: &Execution) -> Result<Vec<String>> {
    ensure!(
        !run.entered.is_empty() || case.input.stdin.is_empty(),
        "the reference read no typed line of {}; a dialogue needs one that reads standard input, \
         and a machine with terminals",
        case.name
    );
    Ok(run.replies().map(|reply| String::from_utf8_lossy(reply).into_owned()).collect())
}

/// Whether the replies add up to the answer, whatever an editor did to its white space.
fn fit(replies: &[String], answer: &Answer) -> bool {
    let is_visible = |c: &char| !c.is_whitespace() && *c != '\u{feff}';
    let whole = crate::text::decode(&answer.stdout);
    let cut = replies.iter().flat_map(|reply| reply.chars());
    !replies.is_empty() && cut.filter(is_visible).eq(whole.chars().filter(is_visible))
}
