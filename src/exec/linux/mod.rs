//! Linux: a pool of small long-lived helper processes, each confining one run at a time.
//!
//! In casegrade itself, `link` starts a helper and `exchange` gives it a run and reads the output.
//! In the helper, `keeper` cleans up after `server`, which confines itself once and then, for each
//! run, prepares a `room`, lets `spawn` start the program and `watch` follow it.

mod access;
mod account;
mod exchange;
mod keeper;
mod landlock;
mod layers;
mod link;
mod policy;
mod referee;
mod room;
mod seccomp;
mod server;
mod spawn;
mod sys;
mod tree;
mod view;
mod watch;
mod wire;

use std::io::{PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail, ensure};

use super::{Conversation, Guard, Request, Tier};
use crate::model::{Ending, Execution, Isolation, Resource};
pub use keeper::serve_if_helper;
use layers::Layers;
use link::{Link, State};
pub use sys::{forbids_programs, unlock};
use wire::Setup;

pub struct Backend {
    setup: Setup,
    layers: Layers,
    /// Helpers learn that casegrade is gone when this pipe closes. Dropped before they are awaited.
    lifeline: (PipeReader, PipeWriter),
    idle: Mutex<Vec<Link>>,
    /// Helpers that failed. They stay until the end, as they wait on the lifeline.
    retired: Mutex<Vec<Link>>,
}

impl Backend {
    pub fn new(tier: Tier, hidden: &[PathBuf], scratch: &Path) -> Result<Self> {
        let hidden = hidden.iter().flat_map(std::path::absolute).map(Into::into).collect();
        let setup = Setup { tier, hidden, scratch: scratch.into() };
        let (layers, lifeline) = (Layers::default(), std::io::pipe()?);
        let (idle, retired) = Default::default();
        let mut backend = Self { setup, layers, lifeline, idle, retired };
        let links = backend.idle.get_mut().unwrap_or_else(PoisonError::into_inner);
        // A second is nearly always wanted, and starts in the shadow of the first.
        for _ in 0..2 {
            links.insert(0, Link::start(&backend.setup, &backend.lifeline.0)?);
        }
        backend.layers = links[1].greet()?;
        Ok(backend)
    }

    pub fn level(&self) -> Isolation {
        self.layers.level()
    }

    pub fn guards(&self) -> Vec<Guard> {
        self.layers.guards(self.setup.tier)
    }

    pub fn mechanisms(&self) -> String {
        self.layers.to_string()
    }

    pub fn run(&self, request: &Request) -> Result<Execution> {
        self.with_link(|link| exchange::run(link, request))
    }

    pub fn converse(&self, program: &Request, interactor: &Request) -> Result<Conversation> {
        let (mut program, mut interactor) = (program.clone(), interactor.clone());
        // A program that waits for an interactor that waits for a CPU is not at fault either.
        for _ in 0..4 {
            let (conversation, interactor_starved) = self.with_link(|first| {
                self.with_link(|second| exchange::converse([first, second], &program, &interactor))
            })?;
            let timed_out = conversation.program.ending == Ending::Exceeded(Resource::Wall);
            if !timed_out || interactor_starved < program.limits.wall / 4 {
                return Ok(conversation);
            }
            for limits in [&mut program.limits, &mut interactor.limits] {
                limits.wall = limits.wall.saturating_mul(2);
            }
        }
        bail!("the machine is too busy: the interactor kept waiting for a processor")
    }

    fn with_link<T>(&self, work: impl FnOnce(&mut Link) -> Result<T>) -> Result<T> {
        let idle = locked(&self.idle).pop();
        let mut link = idle.map_or_else(|| Link::start(&self.setup, &self.lifeline.0), Ok)?;
        let checked = self.check(&mut link);
        let sound = checked.is_ok();
        let result = checked.and_then(|()| work(&mut link));
        if sound && link.state() == State::Idle {
            locked(&self.idle).push(link);
        } else {
            link.hang_up();
            locked(&self.retired).push(link);
        }
        result
    }

    /// Isolation must not weaken on the way, as when the system runs out of namespaces.
    fn check(&self, link: &mut Link) -> Result<()> {
        if link.state() == State::Starting {
            let (layers, first) = (link.greet()?.to_string(), self.layers.to_string());
            ensure!(layers == first, "a sandbox helper has {layers}, where the first has {first}");
        }
        Ok(())
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        // All at once, so that they wind down side by side.
        locked(&self.idle).iter().for_each(Link::hang_up);
    }
}

fn locked(links: &Mutex<Vec<Link>>) -> MutexGuard<'_, Vec<Link>> {
    links.lock().unwrap_or_else(PoisonError::into_inner)
}
