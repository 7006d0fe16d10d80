//! Tries a run's quick start. It gets less than the limits, so where it fails for want of
//! something, only a plain start shows whether the program would.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::Request;
use crate::model::{Ending, Execution, Limits, OtherCommand, QuickStart, Resource};

pub fn run(request: &Request, send: impl Fn(&Request) -> Result<Execution>) -> Result<Execution> {
    let sound = match request.quick_start {
        Some(QuickStart::Fork(_)) => Some(send(request)?).filter(|run| {
            !matches!(run.ending, Ending::Exceeded(Resource::Memory | Resource::Processes))
        }),
        Some(QuickStart::Other(other)) if !other.is_given_up.load(Relaxed) => {
            let run = Some(send(&by_other_command(request, other))?).filter(|run| {
                let is_said = |words: &&str| run.complains(words) || run.prints(words);
                matches!(run.ending, Ending::Exited(_)) && !other.doubtful.iter().any(is_said)
            });
            other.is_given_up.fetch_or(run.is_none(), Relaxed);
            run
        }
        _ => None,
    };
    sound.map_or_else(|| send(&request.with_plain_start()), Ok)
}

fn by_other_command<'a>(request: &Request<'a>, other: &OtherCommand) -> Request<'a> {
    let Limits { cpu, memory, .. } = request.limits;
    let mut quick = request.with_plain_start();
    quick.command.splice(..other.words.min(quick.command.len()), other.command.iter().cloned());
    quick.readable.push(other.readable.clone());
    quick.limits = Limits { cpu: cpu / 4, memory: memory / 2, ..request.limits };
    quick
}
