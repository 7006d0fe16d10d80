//! Linux: a pool of small long-lived helper processes, each confining one run at a time.
//!
//! In casegrade itself, `helper` starts a helper and `exchange` gives it a run and reads the output.
//! In the helper, `keeper` cleans up after `server`, which confines itself once and then, for each
//! run, prepares a `workspace`, lets `spawn` start the program and `watch` follow it.

mod access;
mod account;
#[cfg_attr(not(target_arch = "x86_64"), path = "endless/absent.rs")]
mod endless;
mod exchange;
mod helper;
mod interpreters;
mod keeper;
mod landlock;
mod layers;
mod policy;
mod referee;
mod seccomp;
mod server;
mod spawn;
mod sys;
mod tree;
mod typist;
mod view;
mod warm;
mod watch;
mod wire;
mod workspace;

use std::io::{PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail, ensure};

use super::relay::Relay;
use super::{Conversation, Guard, Request, Tier};
use crate::model::{Ending, Execution, Isolation, Resource};
use helper::{Helper, State};
pub use keeper::serve_if_helper;
use layers::Layers;
pub use sys::{forbids_programs, unlock};
use wire::Setup;

pub struct Backend {
    setup: Setup,
    layers: Layers,
    /// Helpers learn that casegrade is gone when this pipe closes. Dropped before they are awaited.
    lifeline: (PipeReader, PipeWriter),
    idle: Mutex<Vec<Helper>>,
    /// Helpers that failed. They stay until the end, as they wait on the lifeline.
    retired: Mutex<Vec<Helper>>,
}

impl Backend {
    pub fn new(tier: Tier, hidden: &[PathBuf], scratch: &Path, never_root: bool) -> Result<Self> {
        let hidden = hidden.iter().flat_map(std::path::absolute).map(Into::into).collect();
        let setup = Setup { tier, hidden, scratch: scratch.into(), never_root };
        let (layers, lifeline) = (Layers::default(), std::io::pipe()?);
        let (idle, retired) = Default::default();
        let mut backend = Self { setup, layers, lifeline, idle, retired };
        let helpers = backend.idle.get_mut().unwrap_or_else(PoisonError::into_inner);
        // A second helper is nearly always needed, so it starts while the first does.
        for _ in 0..2 {
            helpers.insert(0, Helper::start(&backend.setup, &backend.lifeline.0)?);
        }
        backend.layers = helpers[1].greet()?;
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
        self.with_helper(|helper| exchange::run(helper, request))
    }

    pub fn converse(
        &self,
        program: &Request,
        interactor: &Request,
        relay: &Relay,
    ) -> Result<Conversation> {
        let (mut program, mut interactor) =
            (program.with_plain_start(), interactor.with_plain_start());
        // A program that waits for an interactor that waits for a CPU is not at fault either.
        for _ in 0..4 {
            let (conversation, interactor_starved) = self.with_helper(|first| {
                self.with_helper(|second| {
                    exchange::converse([first, second], &program, &interactor, relay)
                })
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

    fn with_helper<T>(&self, work: impl FnOnce(&mut Helper) -> Result<T>) -> Result<T> {
        let idle = locked(&self.idle).pop();
        let mut helper = idle.map_or_else(|| Helper::start(&self.setup, &self.lifeline.0), Ok)?;
        let checked = self.check(&mut helper);
        let sound = checked.is_ok();
        let result = checked.and_then(|()| work(&mut helper));
        if sound && helper.state() == State::Idle {
            locked(&self.idle).push(helper);
        } else {
            helper.hang_up();
            locked(&self.retired).push(helper);
        }
        result
    }

    /// Isolation must not weaken on the way, as when the system runs out of namespaces.
    fn check(&self, helper: &mut Helper) -> Result<()> {
        if helper.state() == State::Starting {
            let (layers, first) = (helper.greet()?.to_string(), self.layers.to_string());
            ensure!(layers == first, "a sandbox helper has {layers}, where the first has {first}");
        }
        Ok(())
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        // All at once, so that they wind down side by side.
        locked(&self.idle).iter().for_each(Helper::hang_up);
    }
}

fn locked(helpers: &Mutex<Vec<Helper>>) -> MutexGuard<'_, Vec<Helper>> {
    helpers.lock().unwrap_or_else(PoisonError::into_inner)
}
