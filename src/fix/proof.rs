//! Judges an edited program as a hand-in is judged, and then hunts for an input that it gets wrong.

use std::cell::{OnceCell, RefCell};
use std::time::Instant;

use anyhow::Result;

use super::budget;
use super::draft::Draft;
use super::workshop::Workshop;
use crate::diagnose::Sanitized;
use crate::hunt::{self, Hunter};
use crate::model::{Case, Program, Verdict};

/// Of the inputs that `hunt` tries.
const SHARE_OF_A_HUNT: usize = 4;

#[derive(Default)]
pub struct Prover<'a> {
    hunter: OnceCell<Hunter<'a>>,
    /// Those that refuted earlier drafts.
    counterexamples: RefCell<Vec<Case>>,
}

impl<'a> Prover<'a> {
    pub fn proves(&self, workshop: &Workshop<'a>, draft: &Draft) -> Result<bool> {
        let Some(built) = workshop.build(draft)? else { return Ok(false) };
        let began = Instant::now();
        let is_proven =
            passes(workshop, draft, &built.program)? && self.survives(workshop, &built.program)?;
        workshop.budget.spend(budget::PROOF, began.elapsed());
        Ok(is_proven)
    }

    fn survives(&self, Workshop { judge, .. }: &Workshop<'a>, program: &Program) -> Result<bool> {
        if hunt::obstacle(judge.problem).is_some() {
            return Ok(true);
        }
        let hunter = match self.hunter.get() {
            Some(hunter) => hunter,
            None => {
                let mut hunter = Hunter::new(judge)?;
                hunter.budget /= SHARE_OF_A_HUNT;
                self.hunter.get_or_init(|| hunter)
            }
        };
        let runner = judge.runner(program).uncached();
        for case in self.counterexamples.borrow().iter() {
            if hunt::is_failure(&hunter.trial(&runner, case)?) {
                return Ok(false);
            }
        }
        let found = hunter.first_failure(program)?;
        let has_survived = found.is_none();
        self.counterexamples.borrow_mut().extend(found);
        Ok(has_survived)
    }
}

fn passes(
    Workshop { judge, recipe, .. }: &Workshop,
    draft: &Draft,
    program: &Program,
) -> Result<bool> {
    let (recipe, runner) = (draft.recipe(recipe), judge.runner(program).uncached());
    let sanitized =
        Sanitized::is_wanted(judge).then(|| Sanitized::build(judge, &recipe, program.typing));
    let check = sanitized.as_ref().map(Sanitized::check);
    for prepared in &judge.cases {
        let amend =
            |examined: &mut _| check.as_ref().map_or(Ok(()), |it| it.amend(prepared, examined));
        if judge.case(&runner, prepared, amend)?.result.verdict != Verdict::Passed {
            return Ok(false);
        }
    }
    Ok(true)
}
