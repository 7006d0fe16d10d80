//! Searches until a draft that passes every case also survives further inputs, and trims it.

use std::time::Instant;

use anyhow::Result;

use super::budget;
use super::draft::Draft;
use super::further::{Counterexample, Further};
use super::proof::{self, Proven};
use super::search;
use super::workshop::Workshop;
use crate::model::{Case, Slip, Verdict};

/// Each counterexample joins the cases, and the search starts again.
const MOST_SEARCHES: usize = 5;

pub fn best(workshop: &Workshop, verdicts: &[Verdict]) -> Result<Option<Draft>> {
    let Some(mut proven) = search::run(workshop, verdicts, &[])? else { return Ok(None) };
    let further = Further::new(workshop.judge)?;
    let (mut refuting, mut plausible) = (Vec::<Case>::new(), None);
    loop {
        let Some(Counterexample { case, is_rare }) = counterexample(workshop, &further, &proven)?
        else {
            return trimmed(workshop, Some(&further), proven.draft).map(Some);
        };
        // A slip in what is printed is one whatever else is wrong.
        let is_evident = proven.draft.causes.iter().all(|it| is_about_printing(it.slip));
        if !further.is_binding() && (is_rare || is_evident) {
            plausible.get_or_insert(proven.draft);
        }
        refuting.push(case);
        let has_room = refuting.len() < MOST_SEARCHES && !workshop.budget.is_spent();
        match has_room.then(|| search::run(workshop, verdicts, &refuting)).transpose()?.flatten() {
            Some(next) => proven = next,
            None => return plausible.map(|draft| trimmed(workshop, None, draft)).transpose(),
        }
    }
}

fn is_about_printing(slip: Slip) -> bool {
    matches!(
        slip,
        Slip::Punctuation
            | Slip::ExtraOutput
            | Slip::Wording
            | Slip::Spacing
            | Slip::NumberFormat
            | Slip::ExitStatus
    )
}

fn counterexample(
    workshop: &Workshop,
    further: &Further,
    proven: &Proven,
) -> Result<Option<Counterexample>> {
    let began = Instant::now();
    let found = further.counterexample(workshop.judge, &workshop.runner(&proven.built))?;
    workshop.budget.spend(budget::PROOF, began.elapsed());
    Ok(found)
}

/// An edit that helped on the way may not be needed in the end.
fn trimmed(workshop: &Workshop, further: Option<&Further>, mut draft: Draft) -> Result<Draft> {
    for cause in (0..draft.causes.len()).rev() {
        let Some(smaller) = draft.without(cause).filter(|it| !it.causes.is_empty()) else {
            continue;
        };
        let Some(proven) = proof::prove(workshop, smaller)? else { continue };
        if further.map(|it| counterexample(workshop, it, &proven)).transpose()?.flatten().is_none()
        {
            draft = proven.draft;
        }
    }
    Ok(draft)
}
