//! Tries single edits, and builds on the few that bring the program nearest to passing.

use std::time::Duration;

use anyhow::Result;

use super::budget::Budget;
use super::describe::describe;
use super::draft::{Candidate, Draft};
use super::panel::{Panel, Standing};
use super::proof::Prover;
use super::workshop::Workshop;
use super::{Failing, suspects};
use crate::build::Recipe;
use crate::edits::{Edit, Source};
use crate::judge::Judge;
use crate::model::{Fix, Limits, MIB, Slip};

const MOST_EDITS: usize = 3;
/// How many of the edits that help are built on, after no edit and after one.
const BEAM: [usize; MOST_EDITS] = [3, 2, 0];
const MOST_IN_A_BUILD: usize = 600;
/// For edits that cannot share a build, in one round.
const MOST_OWN_BUILDS: usize = 8;

struct Search<'a> {
    workshop: Workshop<'a>,
    panel: Panel<'a>,
    prover: Prover<'a>,
}

enum Round {
    Proven(Draft),
    /// The drafts that do better, in the order in which they were tried.
    Helped(Vec<(Draft, Standing)>),
}

pub fn run(
    judge: &Judge,
    recipe: &Recipe,
    Failing { is_typed, verdicts, .. }: &Failing,
) -> Result<Option<Fix>> {
    let (draft, budget) = (Draft::of(recipe), Budget::default());
    if draft.files.is_empty() {
        return Ok(None);
    }
    let is_python = draft.files[0].file.extension() == "py";
    let limits = brief(judge, Duration::from_millis(400));
    let mut search = Search {
        workshop: Workshop { judge, recipe, is_typed: *is_typed, budget: &budget, limits },
        panel: Panel::new(judge, &budget, verdicts, is_python),
        prover: Prover::default(),
    };
    let found = match search.workshop.build(&draft)? {
        Some(built) => {
            let standing = search.panel.standing(&search.workshop.runner(&built))?;
            // Many edits loop for ever. Python is forked only where its start is a small part of the limit.
            let least = Duration::from_millis(if is_python { 200 } else { 40 });
            search.workshop.limits = brief(judge, least + 4 * search.panel.slowest.get());
            search.explore(&draft, &standing)?
        }
        None => search.make_it_build(&draft)?,
    };
    let Some(found) = found else { return Ok(None) };
    Ok(Some(describe(judge, verdicts, search.trimmed(found)?)))
}

fn brief(judge: &Judge, cpu: Duration) -> Limits {
    let answers = judge.cases.iter().filter_map(|it| it.case.answer.as_ref());
    let longest = answers.map(|it| it.stdout.len() as u64).max().unwrap_or(0);
    let Limits { wall, output, .. } = judge.limits;
    Limits {
        cpu: judge.limits.cpu.min(cpu),
        wall: wall.min(3 * cpu + Duration::from_secs(1)),
        output: output.min(4 * longest + MIB / 16),
        ..judge.limits
    }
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
    fn make_it_build(&self, draft: &Draft) -> Result<Option<Draft>> {
        for candidate in
            candidates(&sources(draft), Source::punctuation).iter().take(MOST_OWN_BUILDS)
        {
            let edited = draft.edited(candidate);
            if let Some(built) = self.workshop.build(&edited)? {
                let standing = self.panel.standing(&self.workshop.runner(&built))?;
                return match standing.target() {
                    Some(_) => self.explore(&edited, &standing),
                    None => Ok(self.prover.proves(&self.workshop, &edited)?.then_some(edited)),
                };
            }
        }
        Ok(None)
    }

    /// What the output or the source points to is tried before any guess.
    fn explore(&self, draft: &Draft, standing: &Standing) -> Result<Option<Draft>> {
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
                    (&self.workshop, &self.panel),
                    (draft, &sources),
                    standing,
                    tier,
                )?;
            }
            for chunk in tier.chunks(MOST_IN_A_BUILD) {
                match self.try_each(draft, &sources, standing, chunk)? {
                    Round::Proven(found) => return Ok(Some(found)),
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
        let (workshop, mut helped) = (&self.workshop, Vec::new());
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
            } else if self.prover.proves(workshop, &edited)? {
                return Ok(Round::Proven(edited));
            }
        }
        Ok(Round::Helped(helped))
    }

    /// An edit that helped on the way may not be needed in the end.
    fn trimmed(&self, mut draft: Draft) -> Result<Draft> {
        for cause in (0..draft.causes.len()).rev() {
            if let Some(smaller) = draft.without(cause).filter(|it| !it.causes.is_empty())
                && self.prover.proves(&self.workshop, &smaller)?
            {
                draft = smaller;
            }
        }
        Ok(draft)
    }
}
