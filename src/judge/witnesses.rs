//! The cases whose runs show how a program says things. They are the same whatever case is being
//! judged, so a verdict does not depend on a filter, on the order of the runs or on the cache.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Result, ensure};

use super::{Judge, PreparedCase, Runner};
use crate::compare::Style;
use crate::model::{Ending, Execution, Finding, Hindrance, Resource};

const MOST_WITNESSES: usize = 32;
/// A style shows in a small output, and reading many large ones would take long.
const LONGEST_OUTPUT: usize = 32 << 10;
const MOST_TIME_OUTS: usize = 3;

/// What one program has shown on the witnesses.
#[derive(Default)]
pub struct Testimony {
    runs: [Mutex<Option<Execution>>; MOST_WITNESSES],
    /// From one run, which is enough to tell a plain error message from a title or a farewell.
    first_style: Arc<OnceLock<Style>>,
    style: Arc<OnceLock<Style>>,
}

impl Testimony {
    pub fn with_style_alone(&self) -> Self {
        Self { first_style: self.first_style.clone(), style: self.style.clone(), ..Self::default() }
    }
}

impl Judge<'_> {
    /// One of each kind in turn. A case that wants a result comes first.
    pub(super) fn choose_witnesses(&mut self) {
        let mut seen = BTreeMap::<_, usize>::new();
        let mut ranked = Vec::new();
        for (place, prepared) in self.cases.iter().chain(&self.unselected).enumerate() {
            let size = prepared.case.answer.as_ref().map_or(0, |answer| answer.stdout.len());
            if prepared.expected.reads_meaning() && size <= LONGEST_OUTPUT / 4 {
                ranked.push((place, prepared));
            }
        }
        ranked.sort_by(|left, right| {
            crate::text::natural_order(&left.1.case.name, &right.1.case.name)
        });
        let mut ranked = Vec::from_iter(ranked.into_iter().map(|(place, prepared)| {
            let turn = seen.entry(prepared.expected.kind()).or_default();
            *turn += 1;
            ((*turn, prepared.expected.wants_message()), place)
        }));
        ranked.sort_by_key(|(rank, _)| *rank);
        self.witnesses = ranked.into_iter().take(MOST_WITNESSES).map(|(_, place)| place).collect();
    }

    fn witness(&self, witness: usize) -> &PreparedCase<'_> {
        let place = self.witnesses[witness];
        self.cases.get(place).unwrap_or_else(|| &self.unselected[place - self.cases.len()])
    }

    /// A witness is run once, for its own verdict and for the style.
    pub(super) fn run_once(&self, runner: &Runner, prepared: &PreparedCase) -> Result<Execution> {
        if prepared.case.input.kind.only_test().is_some() {
            return self.run_test(runner, prepared);
        }
        let is_it = |&witness: &usize| std::ptr::eq(self.witness(witness).case, prepared.case);
        let Some(witness) = (0..self.witnesses.len()).find(is_it) else {
            return runner.run(&prepared.case.input);
        };
        let mut kept =
            runner.testimony.runs[witness].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(run) = &*kept {
            return Ok(run.clone());
        }
        let mut run = runner.run(&prepared.case.input)?;
        if run.hindrance == Some(Hindrance::Neighbours) {
            run = runner.run_alone(&prepared.case.input)?;
        }
        *kept = is_small(&run).then(|| run.clone());
        Ok(run)
    }

    /// One for each check. Other cases are run only where this run is not plain by itself.
    pub(super) fn findings(
        &self,
        runner: &Runner,
        prepared: &PreparedCase,
        run: &Execution,
    ) -> Result<Vec<Finding>> {
        let (expected, testimony) = (&prepared.expected, &runner.testimony);
        let run = &*self.with_prompts_apart(run);
        let plain = match expected.wants_message() {
            _ if self.problem.is_dialogue => None,
            true => {
                let style = self.style(runner, &testimony.first_style, 1)?;
                self.comparer.judge_if_plain(expected, run, Some(style))
            }
            false => (prepared.passed_runs)
                .findings(run, || self.comparer.judge_if_plain(expected, run, None)),
        };
        plain.map(Ok).unwrap_or_else(|| {
            let style = self.style(runner, &testimony.style, MOST_WITNESSES)?;
            Ok(self.comparer.judge(expected, run, Some(style)))
        })
    }

    /// At a terminal, the typed line stands between `Enter n` and `Prime`.
    fn with_prompts_apart<'r>(&self, run: &'r Execution) -> Cow<'r, Execution> {
        let mut apart = Cow::Borrowed(run);
        let is_visible = |at: usize| run.stdout.get(at).is_some_and(u8::is_ascii_graphic);
        let places = run
            .entered
            .iter()
            .map(|it| it.after)
            .filter(|&at| at > 0 && is_visible(at - 1) && is_visible(at));
        for at in places.rev().filter(|_| self.lesson().is_some() && !self.problem.is_dialogue) {
            apart.to_mut().stdout.insert(at, b'\n');
        }
        apart
    }

    fn style<'r>(
        &self,
        runner: &Runner,
        kept: &'r OnceLock<Style>,
        most: usize,
    ) -> Result<&'r Style> {
        if let Some(style) = kept.get() {
            return Ok(style);
        }
        let witnesses = 0..most.min(self.witnesses.len());
        // Several workers may be here at once. Each first takes the runs that nobody is busy with.
        let is_free =
            |&it: &usize| runner.testimony.runs[it].try_lock().is_ok_and(|it| it.is_none());
        self.runs(runner, witnesses.clone().filter(is_free))?;
        let mut runs = self.runs(runner, witnesses)?;
        for (_, run) in &mut runs {
            let start = self.start_of(run);
            *run = self.with_prompts_apart(start.as_ref().unwrap_or(run)).into_owned();
        }
        runs.retain(|(_, run)| is_small(run));
        // A run that broke off lacks some of the wording, unless they all end that way.
        let is_whole =
            |(prepared, run): &(&PreparedCase, Execution)| prepared.fault(run, runner).is_none();
        if 2 * runs.iter().filter(|it| is_whole(it)).count() >= runs.len() {
            runs.retain(is_whole);
        }
        let runs = Vec::from_iter(runs.iter().map(|(prepared, run)| (&prepared.expected, run)));
        Ok(kept.get_or_init(|| self.comparer.style(&runs)))
    }

    fn runs(
        &self,
        runner: &Runner,
        witnesses: impl Iterator<Item = usize>,
    ) -> Result<Vec<(&PreparedCase<'_>, Execution)>> {
        let (mut runs, mut time_outs) = (Vec::new(), 0);
        for prepared in witnesses.map(|witness| self.witness(witness)) {
            let run = self.run_once(runner, prepared)?;
            if let Some(Hindrance::Machine(cause)) = &run.hindrance {
                ensure!(prepared.fault(&run, runner).is_none(), "{cause}");
            }
            time_outs +=
                usize::from(matches!(run.ending, Ending::Exceeded(Resource::Cpu | Resource::Wall)));
            runs.push((prepared, run));
            if time_outs == MOST_TIME_OUTS {
                break;
            }
        }
        Ok(runs)
    }
}

fn is_small(run: &Execution) -> bool {
    run.stdout.len() + run.stderr.len() + run.files.values().map(Vec::len).sum::<usize>()
        <= LONGEST_OUTPUT
}
