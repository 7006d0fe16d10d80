//! Follows one run until its first process ends or a limit is passed, and then ends the rest.

use std::collections::HashMap;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::fs::OFlags;
use rustix::time::{ClockId, clock_gettime};

use super::endless::Lookout;
use super::referee::Referee;
use super::sys;
use super::tree;
use super::wire::Report;
use super::workspace::Workspace;
use crate::exec::meter::{Meter, Sample};
use crate::exec::status::Reaped;
use crate::model::{Ending, Limits, Resource};

const TICK: Duration = Duration::from_millis(10);
/// Where sampling is costly it is done less often, but at least this often.
const LONGEST_TICK: Duration = Duration::from_millis(50);

pub struct Started {
    pub first: i32,
    pub limits: Limits,
    /// What was spent for the run before it was forked.
    pub cpu: Duration,
}

pub struct Watch<'a> {
    first: i32,
    limits: Limits,
    workspace: &'a Workspace,
    /// The helper's children that are no part of the run.
    spared: &'a [i32],
    meter: Meter,
    /// Each process's own CPU time as last seen: nobody is told that of a child not waited for.
    seen_cpu: HashMap<(i32, u64), Duration>,
    reaped_cpu: Duration,
    peak_memory: u64,
    /// Tasks at the last census, and threads allowed since.
    tasks: u32,
    lookout: Option<Lookout>,
}

impl<'a> Watch<'a> {
    pub fn new(
        Started { first, limits, cpu }: Started,
        workspace: &'a Workspace,
        spared: &'a [i32],
        ends_when_endless: bool,
    ) -> Self {
        let (meter, seen_cpu) = (Meter::new(limits), HashMap::new());
        Self {
            first,
            limits,
            workspace,
            spared,
            meter,
            seen_cpu,
            reaped_cpu: cpu,
            peak_memory: 0,
            tasks: 1,
            lookout: ends_when_endless.then(|| Lookout::new(first)),
        }
    }

    pub fn follow(
        mut self,
        socket: &UnixStream,
        child_signals: &OwnedFd,
        referee: Option<&Referee>,
    ) -> Result<Report> {
        // Landlock's rule for the program's own folder in /proc lasts only while that is held.
        let _pinned = (self.workspace.root().is_none())
            .then(|| sys::handle(format!("/proc/{}", self.first).as_ref(), OFlags::empty()));
        let ending = self.wait(socket, child_signals, referee);
        let ended_at = Duration::try_from(clock_gettime(ClockId::Monotonic)).unwrap_or_default();
        let survivors = sys::reap(false).map(|reaped| reaped.map(|it| self.count(&it))).is_ok()
            && (self.spared.is_empty() || !tree::children_but(self.spared).is_empty());
        let last = if survivors { self.sample() } else { Ok(Sample::default()) };
        if survivors {
            tree::end_all(self.spared, |reaped| self.count(&reaped));
        }

        let mut last = last?;
        last.cpu = last.cpu.max(self.without_stepping(self.reaped_cpu));
        last.disk = last.disk.max(self.workspace.growth()?);
        if self.peak_memory > self.limits.memory && self.peak_memory > tree::own_peak_memory() {
            last.memory = self.peak_memory;
        }
        let ending = self.meter.conclude(ending?, &last);
        let (cpu, starved) = (self.meter.cpu(), self.meter.starved());
        Ok(Report {
            ending,
            cpu,
            starved,
            ended_at,
            files: Default::default(),
            is_disk_scarce: false,
        })
    }

    fn wait(
        &mut self,
        socket: &UnixStream,
        child_signals: &OwnedFd,
        referee: Option<&Referee>,
    ) -> Result<Ending> {
        let (mut sampled, mut tick) = (Instant::now(), TICK);
        loop {
            let sources =
                [Some(child_signals.as_fd()), Some(socket.as_fd()), referee.map(AsFd::as_fd)];
            let ready = sys::readable(sources, tick.saturating_sub(sampled.elapsed()))?;
            if ready[0]
                && let Some(ending) = self.reap(child_signals)
            {
                return self.lookout.as_ref().map_or(Ok(ending), |it| it.vouch_for(ending));
            }
            // casegrade speaks during a run only to stop it, when it has printed too much.
            if ready[1] {
                return Ok(Ending::Exceeded(Resource::Output));
            }
            if let Some(referee) = referee.filter(|_| ready[2])
                && !referee.answer(self.workspace.folders(), || self.admit_thread())
            {
                return Ok(Ending::Exceeded(Resource::Processes));
            }
            if sampled.elapsed() >= tick {
                let gap = std::mem::replace(&mut sampled, Instant::now()).elapsed();
                let sample = self.sample()?;
                if let Some(resource) = self.meter.observe(&sample, gap)? {
                    return Ok(Ending::Exceeded(resource));
                }
                tick = (sampled.elapsed() * 20).clamp(TICK, LONGEST_TICK);
                if let Some(lookout) = &mut self.lookout {
                    let began = Instant::now();
                    if let Some(resource) = lookout.prove(&sample, &self.meter)? {
                        return Ok(self.meter.skip_to(resource));
                    }
                    sampled += began.elapsed();
                }
            }
        }
    }

    fn without_stepping(&self, cpu: Duration) -> Duration {
        cpu.saturating_sub(self.lookout.as_ref().map_or(Duration::ZERO, Lookout::stepping_cpu))
    }

    /// Collects ended children, up to the first process.
    fn reap(&mut self, child_signals: &OwnedFd) -> Option<Ending> {
        let _ = rustix::io::read(child_signals, &mut [0; size_of::<libc::signalfd_siginfo>()]);
        while let Ok(Some(reaped)) = sys::reap(false) {
            self.count(&reaped);
            if reaped.pid == self.first && reaped.ending.is_some() {
                return reaped.ending;
            }
        }
        None
    }

    fn count(&mut self, reaped: &Reaped) {
        if reaped.ending.is_some() && !self.spared.contains(&reaped.pid) {
            self.reaped_cpu += reaped.cpu;
            self.peak_memory = self.peak_memory.max(reaped.peak_memory);
        }
    }

    fn admit_thread(&mut self) -> bool {
        if self.tasks >= self.limits.processes {
            self.tasks = tree::census().iter().map(|process| process.threads).sum();
        }
        self.tasks += 1;
        self.tasks <= self.limits.processes
    }

    fn sample(&mut self) -> Result<Sample> {
        let processes = tree::census();
        self.seen_cpu.extend(processes.iter().map(|it| ((it.pid, it.started), it.cpu)));
        let live: Duration = processes.iter().map(|it| it.cpu + it.children_cpu).sum();
        self.tasks = processes.iter().map(|process| process.threads.max(1)).sum();
        let nameless = match self.workspace.root() {
            Some(_) => 0,
            None => tree::nameless_files(&processes),
        };
        Ok(Sample {
            cpu: self.without_stepping((live + self.reaped_cpu).max(self.seen_cpu.values().sum())),
            memory: tree::memory(&processes, self.limits.memory),
            disk: self.workspace.growth()?.saturating_add(nameless),
            tasks: self.tasks,
            runnable: processes.iter().any(|process| process.runnable),
        })
    }
}
