//! A Python interpreter that has started already, and forks for each run.
//!
//! It is confined as a run is, starts in an empty folder, and runs no code of a student's. Its own
//! side is `templates/warm/sitecustomize.py`.

use std::collections::BTreeSet;
use std::io::IoSlice;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::FileType;
use rustix::net::{self, SendAncillaryBuffer, SendAncillaryMessage, SendFlags};

use super::account::Account;
use super::referee::Referee;
use super::spawn::{self, KernelLimit, Launch, Role};
use super::wire::Job;
use super::workspace::Workspace;
use super::{sys, view};
use crate::exec::status;
use crate::model::{Content, ForkPoint, Limits, Placed};

const HOOK: &str = include_str!("../../../templates/warm/sitecustomize.py");
const HOOK_FOLDER: &str = "casegrade_warm";
/// As in the hook.
const LONGEST_ORDER: usize = 1 << 15;
/// An interpreter that takes longer to answer is given up, and the run starts plainly.
const PATIENCE: Duration = Duration::from_secs(5);

/// All that an interpreter has taken in before it forks.
#[derive(PartialEq)]
pub struct Beginning {
    /// Up to the script's name.
    command: Vec<String>,
    env: Vec<(String, String)>,
    point: ForkPoint,
    stack: u64,
    stdin: FileType,
}

impl Beginning {
    pub fn of(job: &Job, streams: &[OwnedFd; 3]) -> Option<Self> {
        let point = job.fork_point.clone()?;
        let kind = |fd| rustix::fs::fstat(fd).ok().map(|it| FileType::from_raw_mode(it.st_mode));
        let size: usize = job.command.iter().map(|word| word.len() + 1).sum();
        let fits = size < LONGEST_ORDER / 2 && job.command.iter().all(|it| !it.contains('\0'));
        // Python has chosen how to buffer its output by then.
        (fits && kind(&streams[1])? == FileType::Fifo).then_some(Self {
            command: job.command.get(..point.words)?.to_vec(),
            env: job.env.clone(),
            point,
            stack: job.limits.stack,
            stdin: kind(&streams[0])?,
        })
    }
}

pub struct Interpreter {
    pub pid: i32,
    /// A byte written here makes it fork.
    bell: OwnedFd,
    /// Its children take their orders here, and all answer here.
    control: OwnedFd,
    /// How many words of a command it has had.
    words: usize,
    /// What starting took, which each run would have spent.
    pub cpu: Duration,
    memory: u64,
    threads: u32,
    /// The modules that its imports looked for.
    sought: BTreeSet<String>,
}

impl Interpreter {
    /// `Err` where this Python cannot be kept warm. The workspace is left to be cleared.
    pub fn start(
        beginning: &Beginning,
        (job, files): (&Job, &[Placed]),
        stdin: &OwnedFd,
        workspace: &mut Workspace,
        account: &Account,
        referee: Option<&Referee>,
    ) -> Result<Self> {
        let name = format!("{HOOK_FOLDER}/sitecustomize.py");
        let hook = Placed { name, content: Content::Bytes(HOOK.into()) };
        let ForkPoint { imports, own_modules, .. } = &beginning.point;
        // Of two files with one name, the later is ours.
        let own = own_modules.iter().filter_map(|name| files.iter().rfind(|it| it.name == *name));
        workspace.fill(&Vec::from_iter(own.cloned().chain([hook])), &job.limits, account)?;
        let (kind, flags) = (net::SocketType::SEQPACKET, net::SocketFlags::CLOEXEC);
        let pair = || net::socketpair(net::AddressFamily::UNIX, kind, flags, None);
        let ((bell, its_bell), (control, its_control)) = (pair()?, pair()?);
        let (output, writer) = std::io::pipe()?;

        let ruleset = workspace.ruleset.as_ref().context("there is no Landlock")?;
        let settings = format!(
            "{} {} {} {} {};{};{}",
            its_bell.as_raw_fd(),
            its_control.as_raw_fd(),
            ruleset.as_raw_fd(),
            libc::SYS_clone,
            libc::SYS_landlock_restrict_self,
            Vec::from_iter(imports.iter().cloned()).join(" "),
            own_modules.join(" ")
        );
        let mut env = beginning.env.clone();
        env.push(("PYTHONPATH".to_owned(), format!("{}/{HOOK_FOLDER}", view::WORK)));
        env.push(("WARM".to_owned(), settings));
        let files = [ruleset, &its_bell, &its_control].map(AsFd::as_fd);
        let launch = Launch {
            job: &Job { command: beginning.command.clone(), env, ..job.clone() },
            workspace,
            account,
            streams: [stdin.as_fd(), writer.as_fd(), writer.as_fd()],
            role: Role::Interpreter(&files),
        };
        let (pid, words) = (launch.start()?, beginning.command.len());
        drop((its_bell, its_control));
        let (cpu, memory, threads, sought) = Default::default();
        let mut started = Self { pid, bell, control, words, cpu, memory, threads, sought };

        let greeting = started.answer(referee.map(|referee| (referee, &*workspace)))?;
        let mut facts = greeting.split_whitespace();
        let mut number = || anyhow::Ok(facts.next().context("it said too little")?.parse::<u64>()?);
        (started.cpu, started.memory) = (Duration::from_micros(number()?), number()?);
        started.threads = number()?.try_into()?;
        started.sought = facts.map(str::to_owned).collect();
        let has_printed = sys::readable([Some(output.as_fd())], Duration::ZERO)?[0];
        ensure!(!has_printed && workspace.growth()? == 0, "a run would miss what starting does");
        Ok(started)
    }

    /// What is left of `limits` for a fork, which holds less memory and fewer threads than a
    /// plain start. `None` where the run should start plainly.
    pub fn limits_for(&self, limits: &Limits, files: &[Placed]) -> Option<Limits> {
        let mut names = files.iter().flat_map(|file| file.name.split(['/', '.']));
        let is_shadowed = names.any(|name| self.sought.contains(name));
        let memory = limits.memory.checked_sub(self.memory.saturating_mul(2))? + self.memory;
        let processes = limits.processes.checked_sub(self.threads)? + 1;
        // So the little that the hook adds cannot carry a run past the point where it is cut off.
        let is_cheap = self.cpu < limits.cpu / 4;
        (is_cheap && !is_shadowed).then_some(Limits { memory, processes, ..*limits })
    }

    /// Returns the run's process id.
    pub fn fork(&self, job: &Job, streams: &[OwnedFd; 3], limits: &[KernelLimit]) -> Result<i32> {
        let numbers = limits.iter().map(|&(resource, value)| {
            format!("{} {} ", resource as u32, spawn::within_own_limit(resource, value))
        });
        let order = [&[numbers.collect()], &job.command[self.words..]].concat().join("\0");
        let streams = streams.each_ref().map(AsFd::as_fd);
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut rights = SendAncillaryBuffer::new(&mut space);
        rights.push(SendAncillaryMessage::ScmRights(&streams));
        let order = [IoSlice::new(order.as_bytes())];
        net::sendmsg(&self.control, &order, &mut rights, SendFlags::NOSIGNAL)?;
        net::send(&self.bell, b"!", SendFlags::NOSIGNAL)?;
        Ok(self.answer(None)?.parse()?)
    }

    /// A library that starts threads as it is imported needs the referee's leave.
    fn answer(&self, referee: Option<(&Referee, &Workspace)>) -> Result<String> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let sources = [Some(self.control.as_fd()), referee.map(|(it, _)| it.as_fd())];
            let ready = sys::readable(sources, deadline.saturating_duration_since(Instant::now()))?;
            match referee {
                _ if ready[0] => break,
                Some((referee, workspace)) if ready[1] => {
                    referee.answer(workspace.folders(), || true)
                }
                _ => bail!("the interpreter does not answer"),
            };
        }
        let mut answer = Vec::with_capacity(LONGEST_ORDER);
        rustix::io::read(&self.control, rustix::buffer::spare_capacity(&mut answer))?;
        ensure!((1..answer.capacity()).contains(&answer.len()), "the interpreter has ended");
        Ok(String::from_utf8(answer)?)
    }
}

impl Drop for Interpreter {
    /// It is collected here, so that its time is not put down to a run.
    fn drop(&mut self) {
        if status::reap(self.pid, libc::WNOHANG).is_ok_and(|ended| ended.is_none()) {
            sys::kill(self.pid);
            let _ = status::reap(self.pid, 0);
        }
    }
}
