//! Inputs beyond the cases. A few cases can be passed by luck, and a fix should be right.

use anyhow::Result;

use crate::hunt::{self, Hunter};
use crate::judge::{Judge, Runner};
use crate::model::{Case, Input, Reference, RunKind};

/// A fix gets one in this many of the inputs that `hunt` tries.
const SHARE_OF_A_HUNT: usize = 4;
const MOST_VARIATIONS: usize = 60;

pub enum Further<'a> {
    Generated(Box<Hunter<'a>>),
    /// With the reference's answers. Some may be illegal, so they only choose among fixes.
    Varied(Vec<Case>),
}

/// An input that an edited program gets wrong.
pub struct Counterexample {
    pub case: Case,
    /// So few varied inputs fail that the edits may still be the right ones.
    pub is_rare: bool,
}

impl<'a> Further<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Result<Self> {
        if hunt::obstacle(judge.problem).is_none() {
            let mut hunter = Hunter::new(judge)?;
            hunter.budget /= SHARE_OF_A_HUNT;
            return Ok(Self::Generated(hunter.into()));
        }
        if !matches!(judge.problem.reference, Some(Reference::Source(_)))
            || judge.problem.is_interactive()
        {
            return Ok(Self::Varied(Vec::new()));
        }
        let reference = judge.reference()?;
        // Each new call in C, C++ or Java would need a build.
        let is_interpreted = reference.program.sources.iter().all(|it| it.command.is_empty());
        let is_cheap = |it: &&Input| {
            it.kind == RunKind::Program || (it.kind == RunKind::Call && is_interpreted)
        };
        let inputs = Vec::from_iter(judge.cases.iter().map(|it| &it.case.input).filter(is_cheap));
        let (runner, mut cases) = (judge.runner(&reference.program).uncached(), Vec::new());
        for input in hunt::variations(&inputs, MOST_VARIATIONS) {
            let case = Case::new("varied", input, None);
            let Ok(answer) = judge.answer(&runner, &case)? else { continue };
            if !answer.value.as_ref().is_some_and(|it| it.starts_with("raises")) {
                cases.push(Case { answer: Some(answer), ..case });
            }
        }
        Ok(Self::Varied(cases))
    }

    pub fn is_binding(&self) -> bool {
        matches!(self, Self::Generated(_))
    }

    pub fn counterexample(&self, judge: &Judge, runner: &Runner) -> Result<Option<Counterexample>> {
        let cases = match self {
            Self::Generated(hunter) => {
                let found = hunter.first_failure(runner.program())?;
                return Ok(found.map(|case| Counterexample { case, is_rare: false }));
            }
            Self::Varied(cases) => cases,
        };
        let (mut failed, few) = (Vec::new(), cases.len() / 10);
        for case in cases {
            failed.extend(hunt::is_failure(&hunt::trial(judge, runner, case)?).then_some(case));
            if failed.len() > few {
                break;
            }
        }
        Ok(failed
            .first()
            .map(|&case| Counterexample { case: case.clone(), is_rare: failed.len() <= few }))
    }
}
