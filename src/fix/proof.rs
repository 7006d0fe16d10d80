//! Judges an edited program as a hand-in is judged: in its own build, on every case.

use std::time::Instant;

use anyhow::Result;

use super::budget;
use super::draft::Draft;
use super::workshop::Workshop;
use crate::build::Built;
use crate::diagnose::Sanitized;
use crate::model::Verdict;

/// A draft that passes every case.
pub struct Proven {
    pub draft: Draft,
    pub built: Built,
}

pub fn prove(workshop: &Workshop, draft: Draft) -> Result<Option<Proven>> {
    let Some(built) = workshop.build(&draft)? else { return Ok(None) };
    let (began, recipe, judge) = (Instant::now(), draft.recipe(workshop.recipe), workshop.judge);
    let passes = || {
        let runner = judge.runner(&built.program).uncached();
        let sanitized = || Sanitized::build(judge, &recipe, built.program.typing);
        let sanitized = Sanitized::is_wanted(judge).then(sanitized);
        let check = sanitized.as_ref().map(Sanitized::check);
        for prepared in &judge.cases {
            let amend =
                |examined: &mut _| check.as_ref().map_or(Ok(()), |it| it.amend(prepared, examined));
            if judge.case(&runner, prepared, amend)?.result.verdict != Verdict::Passed {
                return Ok(false);
            }
        }
        anyhow::Ok(true)
    };
    let has_passed = passes()?;
    workshop.budget.spend(budget::PROOF, began.elapsed());
    Ok(has_passed.then_some(Proven { draft, built }))
}
