//! Spreads work over the cores. The only user of `rayon`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result};
use rayon::prelude::*;

/// Called once for each finished piece of work.
pub type Tick<'a> = &'a (dyn Fn() + Sync);

/// Sets how much runs at once; by default one thing for each core.
pub fn set_jobs(jobs: Option<usize>) -> Result<()> {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    // A waiting worker takes up other work on its own stack.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.unwrap_or_else(cores))
        .stack_size(16 << 20);
    pool.build_global().context("cannot start the workers")
}

pub fn jobs() -> usize {
    rayon::current_num_threads()
}

/// The results in the order of `items`, or an error. Any worker may take any item, so none idles.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync + Send,
) -> Result<Vec<R>> {
    items.par_iter().with_max_len(1).map(work).collect()
}

/// The results up to the first that `is_last` or is an error, as if worked out one by one.
pub fn map_until<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync + Send,
    is_last: impl Fn(&R) -> bool + Sync + Send,
) -> Result<Vec<R>> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(items.len()));
    let take_next = |_| {
        let index = Some(next.fetch_add(1, Relaxed)).filter(|index| *index < end.load(Relaxed))?;
        let result = work(&items[index]);
        if result.as_ref().map_or(true, &is_last) {
            end.fetch_min(index + 1, Relaxed);
        }
        Some((index, result))
    };
    let mut done: Vec<_> = items.par_iter().with_max_len(1).filter_map(take_next).collect();
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
}

pub fn both<A: Send, B: Send>(
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    rayon::join(one, other)
}
