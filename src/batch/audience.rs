//! The cases of a program whose author is waiting: failures are told early, and loops not waited out.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::judge::{self, Judge, PreparedCase, Runner};
use crate::model::{CaseResult, JudgedCase, Resource, STOPPED_EARLY, Verdict};
use crate::parallel;

/// A report that comes sooner needs no early word.
const QUIET: Duration = Duration::from_secs(2);
const MOST_TOLD: usize = 10;
/// Once time-outs have used this much, no further case starts. It is two at the usual limit.
const PATIENCE: Duration = Duration::from_secs(4);
/// A first case that takes longer may well time out, and is then tried typed. So that starts beside it.
const HEAD_START: Duration = Duration::from_millis(500);

pub struct Audience<'a> {
    tell: &'a (dyn Fn(&CaseResult) + Sync),
    may_stop: bool,
    since: Instant,
    told: AtomicUsize,
}

impl<'a> Audience<'a> {
    /// `tell` is given failures before the report. With `may_stop`, cases may be left out.
    pub fn new(tell: &'a (dyn Fn(&CaseResult) + Sync), may_stop: bool) -> Self {
        Self { tell, may_stop, since: Instant::now(), told: AtomicUsize::new(0) }
    }

    /// Whether nothing more should be started that may time out.
    fn has_waited_enough<'j>(
        &self,
        judge: &Judge,
        judged: impl IntoIterator<Item = &'j JudgedCase>,
    ) -> bool {
        let waited = judged.into_iter().map(|case| match case.exceeded {
            Some(Resource::Cpu) => judge.limits.cpu,
            Some(Resource::Wall) => judge.limits.wall,
            _ if case.result.is_left_out() => PATIENCE,
            _ => Duration::ZERO,
        });
        self.may_stop && waited.fold(Duration::ZERO, Duration::saturating_add) >= PATIENCE
    }

    /// An entry for each case. `is_first_try` unless this is a second opinion.
    pub(super) fn run_cases(
        &self,
        runner: &Runner,
        judge: &Judge,
        is_first_try: bool,
        judge_one: impl Fn(usize) -> Result<JudgedCase> + Sync,
    ) -> Result<Vec<JudgedCase>> {
        let (done, is_over) = (Mutex::new(BTreeMap::new()), AtomicBool::new(false));
        let follow = |index: usize| {
            let judged = judge_one(index)?;
            let is_time_out = judged.result.verdict == Verdict::TimeLimit;
            let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
            done.insert(index, judged);
            is_over.fetch_or(is_time_out && self.has_waited_enough(judge, done.values()), Relaxed);
            anyhow::Ok(())
        };

        let first = judge.cases.first().filter(|_| is_first_try);
        if let Some(first) = first {
            let (running, ended) = mpsc::channel::<()>();
            let (judged, tried) = parallel::both(
                || (follow(0), drop(running)).0,
                move || match ended.recv_timeout(HEAD_START) {
                    Err(mpsc::RecvTimeoutError::Timeout) => judge.begin_typing(runner, first),
                    _ => Ok(()),
                },
            );
            tried.and(judged)?;
        }
        // Cases start in order, and each that has started counts.
        let rest = Vec::from_iter(usize::from(first.is_some())..judge.cases.len());
        let follow = |&index: &usize| if is_over.load(Relaxed) { Ok(()) } else { follow(index) };
        parallel::map_until(&rest, follow, |()| false)?;

        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        let left_out = |it| judge::without_detail(it, Verdict::Skipped, Some(STOPPED_EARLY));
        let all = judge.cases.iter().enumerate();
        Ok(all.map(|(index, case)| done.remove(&index).unwrap_or_else(|| left_out(case))).collect())
    }

    /// Takes a case as it ends. Failures wait in `untold` until the report is late.
    pub(super) fn tell_failures<'j>(
        &self,
        runner: &Runner,
        judge: &Judge,
        untold: &Mutex<Vec<(&'j PreparedCase<'j>, JudgedCase)>>,
        (prepared, judged): (&'j PreparedCase<'j>, &JudgedCase),
    ) -> Result<()> {
        let mut untold = untold.lock().unwrap_or_else(PoisonError::into_inner);
        if judged.result.verdict.is_fault() && untold.len() + self.told.load(Relaxed) < MOST_TOLD {
            untold.push((prepared, judged.clone()));
        }
        let Some((prepared, first)) = untold.first().filter(|_| self.since.elapsed() >= QUIET)
        else {
            return Ok(());
        };
        // A program that only needs its input typed has not failed.
        if self.told.load(Relaxed) == 0 && judge.is_better_typed(runner, prepared, first)? {
            return Ok(());
        }
        self.told.fetch_add(untold.len(), Relaxed);
        untold.drain(..).for_each(|(_, failed)| (self.tell)(&failed.result));
        Ok(())
    }
}
