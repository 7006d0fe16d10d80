//! Where to look: at the code that the failed case runs, and first at what few passing cases run.

use std::collections::HashMap;

use anyhow::Result;

use super::draft::{Candidate, Draft};
use super::panel::{Panel, Standing};
use super::workshop::Workshop;
use crate::edits::Source;

/// Fewer candidates are tried sooner than their places are probed.
const FEWEST_IN_PYTHON: usize = 60;
const FEWEST_IN_A_BUILD: usize = 300;
/// With more than this, the budget may end before the last, so their order matters.
const FEWEST_TO_RANK: usize = 400;
const MOST_WITNESSES: usize = 4;

/// Leaves out the candidates that cannot change the target's run, and puts the likeliest first.
pub fn rank(
    (workshop, panel): (&Workshop, &Panel),
    (draft, sources): (&Draft, &[Option<Source>]),
    standing: &Standing,
    candidates: Vec<Candidate>,
) -> Result<Vec<Candidate>> {
    let is_compiled = workshop.recipe.command.is_some();
    let fewest = if is_compiled { FEWEST_IN_A_BUILD } else { FEWEST_IN_PYTHON };
    let Some(target) = standing.target().filter(|_| candidates.len() >= fewest) else {
        return Ok(candidates);
    };
    let (mut probes, mut places) = (Vec::new(), HashMap::new());
    let probe_of = Vec::from_iter(candidates.iter().map(|Candidate { file, edit }| {
        let edit = sources[*file].as_ref()?.probe(edit)?;
        Some(*places.entry((*file, edit.splices.clone())).or_insert_with(|| {
            probes.push(Candidate { file: *file, edit });
            probes.len() - 1
        }))
    }));
    let shared = workshop.share(draft, sources, &probes)?;
    let base = shared.as_ref().map(|it| workshop.runner(&it.built));
    let passed = Vec::from_iter((0..standing.0.len()).filter(|&it| standing.0[it].distance == 0));
    let step = passed.len().div_ceil(MOST_WITNESSES).max(1);
    let witnesses = passed.into_iter().step_by(step).filter(|_| candidates.len() >= FEWEST_TO_RANK);
    let witnesses = Vec::from_iter(witnesses);

    // For each probe, how many passing cases come to it. `None` if the target does not.
    let mut visits = Vec::new();
    for (index, probe) in probes.iter().enumerate() {
        if workshop.budget.is_spent() {
            return Ok(Vec::new());
        }
        let own = if is_compiled { None } else { workshop.build(&draft.edited(probe))? };
        let switched = shared.as_ref().zip(base.as_ref());
        let switched = switched.and_then(|(it, base)| Some(base.variant(it.switch(index)?)));
        let Some(runner) = switched.or(own.as_ref().map(|it| workshop.runner(it))) else {
            visits.push(Some(witnesses.len()));
            continue;
        };
        let reaches =
            |case: usize| anyhow::Ok(panel.trial(&runner, case)?.ending != standing.0[case].ending);
        visits.push(match reaches(target)? {
            true => {
                Some(witnesses.iter().map(|&it| reaches(it).map(usize::from)).sum::<Result<_>>()?)
            }
            false => None,
        });
    }
    let rank = |(candidate, probe): (Candidate, Option<usize>)| {
        let visits = probe.map_or(Some(witnesses.len()), |it| visits[it])?;
        Some((2 * usize::from(candidate.edit.rarity) + visits, candidate))
    };
    let mut ranked = Vec::from_iter(candidates.into_iter().zip(probe_of).filter_map(rank));
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(ranked.into_iter().map(|(_, candidate)| candidate).collect())
}
