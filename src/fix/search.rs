//! Tries single edits, and builds on the few that bring the program nearest to passing.

use std::time::Duration;

use anyhow::Result;

use super::draft::{Candidate, Draft};
use super::panel::{Panel, Standing};
use super::proof::{self, Proven};
use super::suspects;
use super::workshop::Workshop;
use crate::edits::{Edit, Source};
use crate::model::{Case, Slip, Verdict};

const MOST_EDITS: usize = 3;
/// How many of the edits that help are built on, after no edit and after one.
const BEAM: [usize; MOST_EDITS] = [3, 2, 0];
const MOST_IN_A_BUILD: usize = 600;
/// For edits that cannot share a build, in one round.
const MOST_OWN_BUILDS: usize = 8;

struct Search<'a> {
    workshop: &'a Workshop<'a>,
    panel: Panel<'a>,
}

enum Round {
    Proven(Box<Proven>),
    /// The drafts that do better, in the order in which they were tried.
    Helped(Vec<(Draft, Standing)>),
}

/// The first draft that passes every case, and the `further` ones too.
pub fn run(workshop: &Workshop, verdicts: &[Verdict], further: &[Case]) -> Result<Option<Proven>> {
    let (draft, judge) = (Draft::of(workshop.recipe), workshop.judge);
    let Some(is_python) = draft.files.first().map(|it| it.file.extension() == "py") else {
        return Ok(None);
    };
    let further = further.iter().map(|it| judge.prepare(it)).collect::<Result<Vec<_>>>()?;
    let panel = Panel::new(judge, workshop.budget, (verdicts, &further), is_python);
    let search = Search { workshop, panel };
    let Some(built) = workshop.build(&draft)? else { return search.make_it_build(&draft) };
    let standing = search.panel.standing(&workshop.runner(&built))?;
    // Many edits loop for ever. Python is forked only where its start is a small part of the limit.
    let least = Duration::from_millis(if is_python { 200 } else { 40 });
    let hasty = workshop.with_cpu(least + 4 * search.panel.slowest.get());
    Search { workshop: &hasty, ..search }.explore(&draft, &standing)
}

fn candidates(sources: &[Option<Source>], edits: impl Fn(&Source) -> Vec<Edit>) -> Vec<Candidate> {
    let of_file = |(file, source): (usize, &Option<Source>)| {
        source.iter().flat_map(&edits).map(move |edit| Candidate { file, edit }).collect::<Vec<_>>()
    };
    let mut all = Vec::from_iter(sources.iter().enumerate().flat_map(of_file));
    all.sort_by_key(|it| it.edit.rarity);
    all
}

fn sources(draft: &Draft) -> Vec<Option<Source>> {
    draft.files.iter().map(|it| Source::read(&it.file)).collect()
}

impl Search<'_> {
    fn make_it_build(&self, draft: &Draft) -> Result<Option<Proven>> {
        for candidate in
            candidates(&sources(draft), Source::punctuation).iter().take(MOST_OWN_BUILDS)
        {
            let edited = draft.edited(candidate);
            if let Some(built) = self.workshop.build(&edited)? {
                let standing = self.panel.standing(&self.workshop.runner(&built))?;
                return match standing.target() {
                    Some(_) => self.explore(&edited, &standing),
                    None => proof::prove(self.workshop, edited),
                };
            }
        }
        Ok(None)
    }

    /// What the output or the source points to is tried before any guess.
    fn explore(&self, draft: &Draft, standing: &Standing) -> Result<Option<Proven>> {
        let (sources, outputs) = (sources(draft), self.panel.outputs(standing));
        let mut evident = candidates(&sources, |it| it.edits(&outputs));
        let guesses = evident.split_off(evident.partition_point(|it| it.edit.rarity == 0));
        for (mut tier, is_evident) in [(evident, true), (guesses, false)] {
            if self.workshop.budget.is_spent() {
                break;
            }
            let mut helped = Vec::new();
            if !is_evident {
                tier = suspects::rank(
                    (self.workshop, &self.panel),
                    (draft, &sources),
                    standing,
                    tier,
                )?;
            }
            for chunk in tier.chunks(MOST_IN_A_BUILD) {
                match self.try_each(draft, &sources, standing, chunk)? {
                    Round::Proven(found) => return Ok(Some(*found)),
                    Round::Helped(more) => helped.extend(more),
                }
            }
            helped.sort_by_key(|(_, standing)| standing.distance());
            // Edits that end equally far mostly do the same.
            helped.dedup_by_key(|(_, standing)| standing.distance());
            let beam = BEAM[draft.causes.len()].min(if is_evident { 1 } else { usize::MAX });
            for (next, standing) in helped.iter().take(beam) {
                if let Some(found) = self.explore(next, standing)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    fn try_each(
        &self,
        draft: &Draft,
        sources: &[Option<Source>],
        plain: &Standing,
        candidates: &[Candidate],
    ) -> Result<Round> {
        let (workshop, mut helped) = (self.workshop, Vec::new());
        if workshop.budget.is_spent() || candidates.is_empty() {
            return Ok(Round::Helped(helped));
        }
        let shared = workshop.share(draft, sources, candidates)?;
        let base = shared.as_ref().map(|it| workshop.runner(&it.built));
        // A variable that is not set behaves otherwise in a shared build, and may even be lucky there.
        let in_shared = base.as_ref().map(|it| self.panel.standing(it)).transpose()?;
        let shared =
            shared.as_ref().zip(base.as_ref()).zip(in_shared.filter(|it| it.target().is_some()));
        let is_lucky = base.is_some() && shared.is_none();
        let mut own_builds = 0;
        for (index, candidate) in candidates.iter().enumerate() {
            let switched = shared
                .as_ref()
                .and_then(|((it, base), before)| Some((base.variant(it.switch(index)?), before)));
            let is_refused =
                shared.as_ref().is_some_and(|((it, _), _)| it.refused.contains(&index));
            let standing = match switched {
                _ if workshop.budget.is_spent() => break,
                Some((runner, before)) => self.panel.improvement(&runner, before)?,
                None if is_refused || own_builds == MOST_OWN_BUILDS => None,
                None if is_lucky && candidate.edit.slip != Slip::FirstValue => None,
                None => {
                    own_builds += usize::from(workshop.recipe.command.is_some());
                    let built = workshop.build(&draft.edited(candidate))?;
                    let improvement = |it| self.panel.improvement(&workshop.runner(it), plain);
                    built.as_ref().map(improvement).transpose()?.flatten()
                }
            };
            let Some(standing) = standing else { continue };
            let edited = draft.edited(candidate);
            if standing.target().is_some() {
                helped.push((edited, standing));
            } else if let Some(proven) = proof::prove(workshop, edited)? {
                return Ok(Round::Proven(proven.into()));
            }
        }
        Ok(Round::Helped(helped))
    }
}
