//! Starts a run's first process. It shares the helper's memory until it executes the program, as
//! after `vfork`, which is why a confined start costs little more than a bare one.

use std::convert::Infallible;
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{self, Resource, Rlimit, Signal};

use super::account::Account;
use super::wire::Job;
use super::workspace::Workspace;
use super::{landlock, sys};
use crate::exec::{environment, meter, status};
use crate::model::Limits;

/// Where the kernel counts all of a user's processes together, this many more stop a fork bomb.
const SHARED_PROCESS_MARGIN: u64 = 4096;

pub type KernelLimit = (Resource, u64);

pub struct Launch<'a> {
    pub job: &'a Job,
    pub workspace: &'a Workspace,
    pub account: &'a Account,
    pub streams: [BorrowedFd<'a>; 3],
    pub role: Role<'a>,
}

pub enum Role<'a> {
    /// It gets a session of its own.
    Run(&'a [KernelLimit]),
    /// With further files that stay open, under the numbers that they have here.
    Interpreter(&'a [BorrowedFd<'a>]),
}

/// All that the child needs, made beforehand because it must not allocate.
struct Child<'a> {
    launch: &'a Launch<'a>,
    root: Option<CString>,
    folder: CString,
    candidates: Vec<CString>,
    arguments: Strings,
    environment: Strings,
    failure: Option<io::Error>,
}

impl Launch<'_> {
    /// Returns the process id.
    pub fn start(&self) -> Result<i32> {
        let name = self.job.command.first().context("the command is empty")?;
        let attempt = || {
            let mut child = self.prepare(name)?;
            // A file that casegrade has just written can stay open for a moment in a new helper.
            for _ in 0..100 {
                match child.start() {
                    Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                        std::thread::sleep(Duration::from_millis(10));
                    }
                    result => return result,
                }
            }
            child.start()
        };
        attempt().with_context(|| format!("cannot start {name}"))
    }

    fn prepare(&self, name: &str) -> io::Result<Child<'_>> {
        let [work, temporary] = self.workspace.folders_inside();
        let variables = environment::variables(temporary, &self.job.env);
        let candidates: Vec<PathBuf> = match variables.get("PATH") {
            Some(path) if !name.contains('/') => {
                std::env::split_paths(path).map(|folder| folder.join(name)).collect()
            }
            _ => vec![name.into()],
        };
        let assignments = variables
            .iter()
            .map(|(name, value)| [name.as_bytes(), b"=", OsStr::as_encoded_bytes(value)].concat());
        Ok(Child {
            launch: self,
            root: self.workspace.root().map(sys::c_path).transpose()?,
            folder: sys::c_path(work)?,
            candidates: candidates
                .iter()
                .map(|path| sys::c_path(Path::new(path)))
                .collect::<Result<_, _>>()?,
            arguments: Strings::new(self.job.command.iter().map(|word| word.as_bytes().to_vec()))?,
            environment: Strings::new(assignments)?,
            failure: None,
        })
    }
}

/// The kernel's limits lie just beyond ours, so that the watch sees the excess and names it.
/// No file may pass `allowance`. `interpreters` count as the same user's processes.
pub fn kernel_limits(
    limits: &Limits,
    allowance: u64,
    account: &Account,
    interpreters: usize,
) -> [KernelLimit; 3] {
    let others = match account.is_counted_alone() {
        true => 2 + interpreters as u64,
        false => u64::from(rustix::system::sysinfo().procs) + SHARED_PROCESS_MARGIN,
    };
    [
        (Resource::Cpu, meter::cpu_backstop(limits)),
        (Resource::Fsize, allowance.min(1 << 60) + 1),
        (Resource::Nproc, u64::from(limits.processes) + others),
    ]
}

impl Child<'_> {
    fn start(&mut self) -> io::Result<i32> {
        extern "C" fn enter(child: *mut c_void) -> c_int {
            // SAFETY: this is the `Child` given to `clone`, whose owner is suspended meanwhile.
            let child = unsafe { &mut *child.cast::<Child>() };
            let Err(error) = child.become_program();
            child.failure = Some(error);
            127
        }
        let mut stack = std::mem::MaybeUninit::<[u128; 4096]>::uninit();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child gets the aligned end of a stack of its own. The helper has one thread
        // and no signal handlers, and sleeps until the child has executed or exited.
        let pid = sys::checked(unsafe {
            libc::clone(enter, stack.as_mut_ptr().add(1).cast(), flags, (&raw mut *self).cast())
        })?;
        match self.failure.take() {
            Some(error) => status::reap(pid as i32, 0).and(Err(error)),
            None => Ok(pid as i32),
        }
    }

    fn become_program(&self) -> io::Result<Infallible> {
        let Launch { workspace, account, streams, role, .. } = self.launch;
        match role {
            Role::Run(_) => drop(process::setsid()?),
            Role::Interpreter(files) => {
                files.iter().try_for_each(|file| fcntl_setfd(file, FdFlags::empty()))?
            }
        }
        for (target, stream) in (0..).zip(streams) {
            // SAFETY: replaces only the child's own standard streams.
            sys::checked(unsafe { libc::dup2(stream.as_raw_fd(), target) })?;
        }
        if let Some(root) = &self.root {
            process::chroot(root.as_c_str())?;
        }
        process::chdir(self.folder.as_c_str())?;
        if let Some(ruleset) = &workspace.ruleset {
            if self.root.is_none() {
                landlock::allow_own_process(ruleset)?;
            }
            landlock::enter(ruleset)?;
        }
        account.enter()?;
        if let Role::Run(limits) = role {
            limits.iter().try_for_each(|&(resource, value)| limit(resource, value))?;
        }
        soft_limit(Resource::Stack, self.launch.job.limits.stack)?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        sys::block_signals(&[]);
        Err(self.execute())
    }

    fn execute(&self) -> io::Error {
        let mut failure = io::Error::from_raw_os_error(libc::ENOENT);
        for path in &self.candidates {
            // SAFETY: a C string, and two null-terminated lists of them.
            unsafe {
                libc::execve(
                    path.as_ptr(),
                    self.arguments.pointers.as_ptr(),
                    self.environment.pointers.as_ptr(),
                )
            };
            let error = io::Error::last_os_error();
            match error.raw_os_error() {
                Some(libc::ENOENT | libc::ENOTDIR) => {}
                Some(libc::EACCES) => failure = error,
                _ => return error,
            }
        }
        failure
    }
}

/// Lowers a limit for good, or as near to `value` as the user's own limit allows.
pub fn limit(resource: Resource, value: u64) -> rustix::io::Result<()> {
    let value = Some(within_own_limit(resource, value));
    process::setrlimit(resource, Rlimit { current: value, maximum: value })
}

pub fn within_own_limit(resource: Resource, value: u64) -> u64 {
    process::getrlimit(resource).maximum.map_or(value, |most| most.min(value))
}

/// Sets a limit that a program may raise, as compilers do with their stack.
pub fn soft_limit(resource: Resource, value: u64) -> rustix::io::Result<()> {
    let maximum = process::getrlimit(resource).maximum;
    let current = Some(value.min(maximum.unwrap_or(u64::MAX)));
    process::setrlimit(resource, Rlimit { current, maximum })
}

struct Strings {
    _owned: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl Strings {
    fn new(strings: impl Iterator<Item = Vec<u8>>) -> io::Result<Self> {
        let owned = strings.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers = owned.iter().map(|it| it.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self { _owned: owned, pointers })
    }
}
