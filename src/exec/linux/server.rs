//! The inner process of a helper. It confines itself once, then serves one run after another.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use rustix::process::{self, DumpableBehavior, Resource as Rlimit};

use super::access::Access;
use super::account::Account;
use super::layers::Layers;
use super::referee::Referee;
use super::spawn::{self, Launch};
use super::watch::Watch;
use super::wire::{self, Job, Order, Reply, Report, Setup};
use super::workspace::{self, Workspace};
use super::{landlock, seccomp, sys, tree, view};
use crate::exec::Tier;
use crate::exec::folder::Harvest;
use crate::model::{Ending, Placed, Resource};

/// Enough for a compiler, a program and its checker to take turns.
const ROOMS: usize = 4;

pub struct Server {
    layers: Layers,
    account: Account,
    system: Access,
    stage: PathBuf,
    referee: Option<Referee>,
    child_signals: OwnedFd,
    /// The most recently used last.
    workspaces: Vec<Workspace>,
}

impl Server {
    pub fn new(setup: &Setup, stage: &Path, account: Account, mut layers: Layers) -> Result<Self> {
        layers.landlock = match setup.tier {
            Tier::Best | Tier::NoNamespaces => landlock::usable_abi(),
            Tier::Landlock(most) => landlock::usable_abi().min(most),
            Tier::None => 0,
        };
        let account = if layers.confine_files() { account } else { account.unconfined() };
        account.prepare()?;
        layers.fixed_addresses = fix_inherited_state();
        tree::adopt_orphans()?;
        if layers.namespaces {
            view::prepare(stage)?;
        }
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        let mut referee = None;
        if layers.confine_files()
            && let Ok(listener) = seccomp::install(&layers)
        {
            (layers.seccomp, layers.referee) = (true, listener.is_some());
            referee = listener.map(Referee::new);
        }
        let (system, child_signals) = (Access::new(&setup.hidden), sys::child_signals()?);
        let stage = stage.to_owned();
        Ok(Self { layers, account, system, stage, referee, child_signals, workspaces: Vec::new() })
    }

    /// Returns when casegrade hangs up or dies.
    pub fn serve(mut self, socket: &UnixStream) {
        let mut sent = wire::send(socket, &Reply::Ok(&self.layers), &[]);
        while sent.is_ok()
            && let Ok((order, streams)) = wire::receive::<Order<Placed>>(socket)
        {
            if let Order::Run(job, files) = order {
                let reply = self.run(socket, &job, files, streams);
                sent = wire::send(socket, &reply.map_err(|error| format!("{error:#}")), &[]);
            }
        }
        // The keeper removes the folders, and the mounts go with the namespace.
        std::mem::forget(self.workspaces);
    }

    fn run(
        &mut self,
        socket: &UnixStream,
        job: &Job,
        files: Vec<Placed>,
        streams: Vec<OwnedFd>,
    ) -> Result<Report> {
        let streams = streams.try_into().map_err(|_| anyhow!("too many open files"))?;
        let mut workspace = self.workspace_for(job).context("cannot prepare the sandbox")?;
        workspace.fill(&files, &job.limits, &self.account)?;
        let allowance = job.limits.disk.saturating_add(workspace::placed_size(&files));
        drop(files);

        let launch =
            Launch { job, workspace: &workspace, account: &self.account, streams, allowance };
        let first = launch.start()?;
        let watch = Watch::new(first, job.limits, &workspace, job.ends_when_endless);
        let mut report = watch.follow(socket, &self.child_signals, self.referee.as_ref())?;
        // Only now may the other side of a conversation learn of the end.
        drop(launch);

        if !matches!(report.ending, Ending::Exceeded(Resource::Disk)) {
            report.is_disk_scarce =
                workspace.check_host_disk(report.ending != Ending::Exited(0), &job.limits)?;
        }
        let harvest = Harvest {
            collect: &job.collect,
            keep: job.keep.as_deref().map(Path::new),
            longest: job.limits.output,
            allowance,
        };
        report.files = harvest.take(workspace.folders()[0], &mut report.ending)?;
        if workspace.clear().is_ok() {
            self.workspaces.push(workspace);
        }
        Ok(report)
    }

    fn workspace_for(&mut self, job: &Job) -> Result<Workspace> {
        if let Some(index) =
            self.workspaces.iter().rposition(|workspace| workspace.suits(&job.readable))
        {
            return Ok(self.workspaces.remove(index));
        }
        if self.workspaces.len() >= ROOMS {
            self.workspaces.remove(0);
        }
        Workspace::new(&self.stage, &self.system, &job.readable, &self.layers, &self.account)
    }
}

/// Makes what programs inherit the same on every machine. True if addresses are fixed too.
fn fix_inherited_state() -> bool {
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // Where the machine runs out of memory, a run should go before the user's own programs.
    let _ = std::fs::write("/proc/self/oom_score_adj", "500");
    // A core size of 1, unlike 0, also keeps crashes from the system's crash reporter.
    let _ = spawn::limit(Rlimit::Core, 1);
    let _ = spawn::limit(Rlimit::Nofile, 4096);
    let _ = [Rlimit::As, Rlimit::Data].map(|resource| spawn::soft_limit(resource, u64::MAX));
    // SAFETY: takes only a number.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) != -1 }
}
