//! One hunt: find a failure, shrink it, then look for a rival that shrinks further.

use std::collections::HashSet;

use anyhow::Result;

use super::supply::{LARGEST_SIZE, Order};
use super::{Find, Hunt, Hunter, fingerprint, is_failure};
use crate::digest::Digest;
use crate::judge::Runner;
use crate::model::{Case, Input, Limits, Program, Verdict};
use crate::parallel::{self, Tick};

/// How many inputs are in hand at once.
const BATCH: usize = 32;
/// Shrinking stops after this many runs, a time-out counting for many.
const MOST_EFFORT: usize = 6000;
const EFFORT_OF_A_TIME_OUT: usize = 150;
/// Rivals that fail but shrink to nothing smaller. After so many, more are unlikely to.
const MOST_SETBACKS: usize = 8;

pub struct Search<'a> {
    hunter: &'a Hunter<'a>,
    runner: Runner<'a>,
    /// For shrinking a time-out, where each step would otherwise last the whole limit.
    hasty_runner: Runner<'a>,
    is_hasty: bool,
    seeds: fastrand::Rng,
    /// Inputs that have been run. A failure among them has been shrunk already.
    seen: HashSet<String>,
    runs: usize,
    time_outs: usize,
    tally: Hunt,
}

impl<'a> Search<'a> {
    pub fn new(hunter: &'a Hunter<'a>, program: &'a Program) -> Self {
        let judge = hunter.judge;
        let short =
            Limits { cpu: judge.limits.cpu / 8, wall: judge.limits.wall / 8, ..judge.limits };
        Self {
            hunter,
            runner: judge.runner(program),
            hasty_runner: Runner::new(judge, program, short),
            is_hasty: false,
            seeds: fastrand::Rng::with_seed(hunter.seed),
            seen: HashSet::new(),
            runs: 0,
            time_outs: 0,
            tally: Hunt::default(),
        }
    }

    pub fn run(mut self, budget: usize, input_done: Tick) -> Result<Hunt> {
        let first = self.first_find(budget, input_done)?;
        let mut hunt =
            Hunt { tried: std::mem::take(&mut self.runs), ..std::mem::take(&mut self.tally) };
        if let Some((find, size)) = first {
            hunt.find = Some(self.smallest(find, size)?);
            hunt.tried_to_shrink = self.runs;
        }
        Ok(hunt)
    }

    /// With the size at which it was generated.
    pub fn first_find(&mut self, budget: usize, input_done: Tick) -> Result<Option<(Find, u32)>> {
        // A generator may have few distinct inputs to give.
        let draws = budget.saturating_mul(2);
        self.generated((0..draws).map(size_of_draw), budget, &|_| true, input_done)
    }

    fn smallest(&mut self, first: Find, mut size: u32) -> Result<Find> {
        let supply = &self.hunter.supply;
        let mut best = self.shrunk(first)?;
        let mut setbacks = 0;
        while self.hunter.seeks_rivals && setbacks < MOST_SETBACKS && self.has_effort_left() {
            let weight = supply.weigh(&best.case.input)?;
            let sizes = supply.sizes_to_beat(weight, size);
            // A generated input may hold many small games, so it is shrunk before its size is compared.
            let is_promising = |input: &Input| {
                supply.is_built_in() || supply.weigh(input).is_ok_and(|its| its < weight)
            };
            let rival = self.generated(sizes.into_iter(), usize::MAX, &is_promising, &|| {})?;
            let Some((rival, its_size)) = rival else { break };
            let rival = self.shrunk(rival)?;
            match supply.weigh(&rival.case.input)? < weight {
                true => (best, size) = (rival, its_size),
                false => setbacks += 1,
            }
        }
        Ok(best)
    }

    /// The first failure among at most `most` new inputs of these sizes, with its size.
    fn generated(
        &mut self,
        mut sizes: impl Iterator<Item = u32>,
        most: usize,
        is_wanted: &dyn Fn(&Input) -> bool,
        input_done: Tick,
    ) -> Result<Option<(Find, u32)>> {
        let (supply, last_run) = (&self.hunter.supply, self.runs.saturating_add(most));
        while self.runs < last_run {
            // A seed must fit the `int` of a generator in C.
            let order = |size| (self.seeds.u32(..1 << 31), size);
            let orders: Vec<Order> =
                sizes.by_ref().take(BATCH.min(last_run - self.runs)).map(order).collect();
            if orders.is_empty() {
                break;
            }
            let cases = parallel::map(&orders, |order| supply.generate(*order))?;
            self.tally.refused += cases.iter().filter(|case| case.is_none()).count();
            let sized =
                cases.into_iter().zip(orders).filter_map(|(case, (_, size))| Some((case?, size)));
            let wanted: Vec<_> = sized.filter(|(case, _)| is_wanted(&case.input)).collect();
            let take = |(case, _): &(Case, u32)| {
                input_done();
                Ok(Some(case.clone()))
            };
            if let Some((index, find)) =
                self.first_failure(&wanted, |(case, _)| &case.input, take)?
            {
                return Ok(Some((find, wanted[index].1)));
            }
        }
        Ok(None)
    }

    fn shrunk(&mut self, first: Find) -> Result<Find> {
        // A failure under the shortened time limit is only suspected. `sure` is the smallest that needs no second run.
        let (mut sure, mut suspects) = (first, Vec::<Case>::new());
        self.is_hasty = sure.result.verdict == Verdict::TimeLimit;
        let mut start = 0;
        while let Some((index, find)) =
            self.smaller(&suspects.last().unwrap_or(&sure.case).input, start)?
        {
            start = index;
            let timed_out = find.result.verdict == Verdict::TimeLimit;
            if timed_out && self.is_hasty {
                suspects.push(find.case);
            } else {
                (sure, suspects) = (find, Vec::new());
            }
            self.is_hasty = timed_out;
        }
        self.is_hasty = false;
        // The last suspect, or failing that ever earlier ones, with the whole time limit.
        while let Some(case) = suspects.pop() {
            let result = super::trial(self.hunter.judge, &self.runner, &case)?;
            if is_failure(&result) {
                return Ok(Find { case, result });
            }
            suspects.truncate(suspects.len() / 2);
        }
        Ok(sure)
    }

    /// The first smaller input that fails. Going on from the place of the last success, and then
    /// round, spares trying the boldest steps again after each small one.
    fn smaller(&mut self, input: &Input, start: usize) -> Result<Option<(usize, Find)>> {
        let supply = &self.hunter.supply;
        let all = || supply.shrink(input).enumerate();
        let mut candidates = all().skip(start).chain(all().take(start));
        while self.has_effort_left() {
            let some: Vec<(usize, Input)> = candidates.by_ref().take(BATCH).collect();
            if some.is_empty() {
                break;
            }
            let accept = |(_, input): &(usize, Input)| supply.accept(input);
            if let Some((index, find)) = self.first_failure(&some, |(_, input)| input, accept)? {
                return Ok(Some((some[index].0, find)));
            }
        }
        Ok(None)
    }

    fn has_effort_left(&self) -> bool {
        self.runs + self.time_outs * EFFORT_OF_A_TIME_OUT < MOST_EFFORT
    }

    /// Runs those of `items` that are new, up to the first that fails.
    fn first_failure<T: Sync>(
        &mut self,
        items: &[T],
        input_of: impl Fn(&T) -> &Input,
        case_of: impl Fn(&T) -> Result<Option<Case>> + Sync,
    ) -> Result<Option<(usize, Find)>> {
        let hunter = self.hunter;
        let mut fresh: Vec<(usize, String)> = Vec::new();
        for (index, input) in items.iter().map(input_of).enumerate() {
            let key = Digest::default().add(&input.stdin).add_files(&input.files).hex();
            let is_new = !self.seen.contains(&key) && fresh.iter().all(|(_, other)| *other != key);
            if is_new && (hunter.barred.is_empty() || !hunter.barred.contains(&fingerprint(input)))
            {
                fresh.push((index, key));
            }
        }
        let runner = if self.is_hasty { &self.hasty_runner } else { &self.runner };
        let attempt = |(index, _): &(usize, String)| {
            let Some(case) = case_of(&items[*index])? else { return Ok(None) };
            Ok(Some(Find { result: super::trial(hunter.judge, runner, &case)?, case }))
        };
        let fails =
            |trial: &Option<Find>| trial.as_ref().is_some_and(|trial| is_failure(&trial.result));
        let trials = parallel::map_until(&fresh, attempt, fails)?;
        for ((index, key), trial) in fresh.into_iter().zip(trials) {
            self.seen.insert(key);
            self.runs += 1;
            let Some(trial) = trial else { continue };
            self.tally.unclear += usize::from(trial.result.verdict == Verdict::Unclear);
            self.time_outs += usize::from(trial.result.verdict == Verdict::TimeLimit);
            if is_failure(&trial.result) {
                return Ok(Some((index, trial)));
            }
        }
        Ok(None)
    }
}

/// Sizes climb from 1 to the largest again and again, lingering on the small ones.
fn size_of_draw(draw: usize) -> u32 {
    let step = draw % LARGEST_SIZE;
    (1 + step * step / (LARGEST_SIZE - 1)) as u32
}
