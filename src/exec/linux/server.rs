//! The inner process of a helper. It confines itself once, then serves one run after another.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::process::{self, DumpableBehavior, Resource as Rlimit};

use super::access::Access;
use super::account::Account;
use super::interpreters::Interpreters;
use super::layers::Layers;
use super::referee::Referee;
use super::spawn::{self, Launch, Role};
use super::watch::{Started, Watch};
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
    interpreters: Interpreters,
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
        let (stage, (workspaces, interpreters)) = (stage.to_owned(), Default::default());
        Ok(Self {
            layers,
            account,
            system,
            stage,
            referee,
            child_signals,
            workspaces,
            interpreters,
        })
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
                self.interpreters.keep_only_those_of(&self.workspaces);
            }
        }
        // The keeper removes the folders, and the mounts and interpreters go with the namespaces.
        std::mem::forget((self.workspaces, self.interpreters));
    }

    fn run(
        &mut self,
        socket: &UnixStream,
        job: &Job,
        files: Vec<Placed>,
        streams: Vec<OwnedFd>,
    ) -> Result<Report> {
        let streams: [OwnedFd; 3] =
            streams.try_into().map_err(|_| anyhow!("too many open files"))?;
        let mut workspace = self.workspace_for(job).context("cannot prepare the sandbox")?;
        let allowance = job.limits.disk.saturating_add(workspace::placed_size(&files));
        let started = self.start(job, files, &streams, &mut workspace, allowance)?;
        let spared = self.interpreters.ids();
        let watch = Watch::new(started, &workspace, &spared, job.ends_when_endless);
        let mut report = watch.follow(socket, &self.child_signals, self.referee.as_ref())?;
        // Only now may the other side of a conversation learn of the end.
        drop(streams);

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

    fn start(
        &mut self,
        job: &Job,
        mut files: Vec<Placed>,
        streams: &[OwnedFd; 3],
        workspace: &mut Workspace,
        allowance: u64,
    ) -> Result<Started> {
        let (account, referee) = (&self.account, self.referee.as_ref());
        let is_warm = self.layers.can_shield_interpreters()
            && self.interpreters.choose((job, &files), streams, workspace, account, referee)?;
        let warm = self.interpreters.last().filter(|_| is_warm);
        let warm = warm.and_then(|it| Some((it, it.limits_for(&job.limits, &files)?)));
        if let Some(point) = job.fork_point.as_ref().filter(|_| warm.is_some()) {
            files.retain(|file| !point.own_modules.contains(&file.name));
        }
        workspace.fill(&files, &job.limits, account)?;
        drop(files);

        let interpreters = self.interpreters.ids().len();
        let kernel_limits = &spawn::kernel_limits(&job.limits, allowance, account, interpreters);
        let Some((interpreter, limits)) = warm else {
            let (streams, role) = (streams.each_ref().map(AsFd::as_fd), Role::Run(kernel_limits));
            let first = Launch { job, workspace, account, streams, role }.start()?;
            return Ok(Started { first, limits: job.limits, cpu: Duration::ZERO });
        };
        let cpu = interpreter.cpu;
        // After a failure casegrade makes the run again, plainly and with new streams.
        let forked = interpreter.fork(job, streams, kernel_limits);
        let first = forked.inspect_err(|_| self.interpreters.give_up_last())?;
        Ok(Started { first, limits, cpu })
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
