//! Runs one command under limits and reports the facts. Knows nothing of cases or scores.

mod capture;
mod environment;
mod folder;
mod guards;
mod inherited;
mod meter;
mod own_program;
mod quick_start;
mod relay;
mod signals;
#[cfg(unix)]
mod status;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable/mod.rs")]
mod os;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

use anyhow::{Context, Result, ensure};

use crate::model::{Execution, Hindrance, Isolation, Limits, Placed, QuickStart, Typing};
pub use guards::{Guard, Tier};
pub use inherited::{Ceiling, ceilings, survive_file_size_limit};
pub use os::serve_if_helper;
pub use own_program::OwnProgram;
pub use signals::signal_name;

#[derive(Clone, Default)]
pub struct Request<'a> {
    /// The program is absolute, relative to the working folder, or looked up on the run's `PATH`.
    pub command: Vec<String>,
    /// Laid over the small fixed environment.
    pub env: Vec<(String, String)>,
    pub stdin: &'a [u8],
    /// Without it, standard input is a file.
    pub typing: Option<Typing>,
    pub quick_start: Option<&'a QuickStart>,
    /// Fills the fresh working folder. A later entry replaces an earlier one of that name.
    pub files: Vec<&'a Placed>,
    /// Absolute files or folders to read and execute, beyond the system's.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "nothing is hidden there"))]
    pub readable: Vec<PathBuf>,
    pub limits: Limits,
    /// Regular files of the working folder to return.
    pub collect: Vec<String>,
    /// An existing folder that gets the working folder's regular files after exit status 0.
    pub keep: Option<PathBuf>,
    /// Whether to end the run as soon as it is proven that it would pass a time limit.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "nothing is proven there"))]
    pub ends_when_endless: bool,
}

impl Request<'_> {
    fn with_plain_start(&self) -> Self {
        Self { quick_start: None, ..self.clone() }
    }

    /// The whole input. Typed input ends in a newline.
    fn input(&self) -> Cow<'_, [u8]> {
        let Some(typing) = self.typing else { return self.stdin.into() };
        let mut input = self.stdin.to_vec();
        input.extend(self.stdin.last().filter(|last| **last != b'\n').map(|_| b'\n'));
        input.extend(typing.last_enter.then_some(b'\n'));
        input.into()
    }
}

/// How to run a program together with its interactor.
#[derive(Clone, Copy, PartialEq)]
pub enum Talk {
    Plain,
    /// Other runs are kept out.
    Alone,
    /// What each says is kept, in order. That slows both, so it is only for feedback.
    Recorded,
}

pub struct Conversation {
    pub program: Execution,
    pub interactor: Execution,
    pub interactor_ended_first: bool,
}

pub struct Sandbox {
    backend: os::Backend,
    /// Shared by ordinary runs; held alone by a run that wants the machine to itself.
    turn: RwLock<()>,
    scratch: Scratch,
}

impl Sandbox {
    /// Runs cannot read `hidden`, the home folder, the working directory or casegrade itself,
    /// except where a request names something as specific as readable.
    ///
    /// With `never_root`, root's runs are another user's even where nothing else confines them.
    pub fn new(tier: Tier, mut hidden: Vec<PathBuf>, never_root: bool) -> Result<Self> {
        let scratch = Scratch::new(never_root)?;
        hidden.push(scratch.0.clone());
        hidden.extend(std::env::home_dir());
        hidden.extend(std::env::current_dir());
        hidden.extend(OwnProgram::find().into_iter().flat_map(|own| own.files));
        let backend = os::Backend::new(tier, &hidden, &scratch.0, never_root)?;
        Ok(Self { backend, turn: RwLock::default(), scratch })
    }

    pub fn level(&self) -> Isolation {
        self.backend.level()
    }

    /// Each protection, whether it is on or not.
    pub fn guards(&self) -> Vec<Guard> {
        self.backend.guards()
    }

    /// What confines the runs, in a few words.
    pub fn mechanisms(&self) -> String {
        self.backend.mechanisms()
    }

    /// Differs between sandboxes in which a program could behave differently.
    pub fn identity(&self) -> String {
        use std::env::consts::{ARCH, OS};
        format!("{OS} {ARCH}: {}", self.mechanisms())
    }

    /// A private temporary folder, which goes when the sandbox does.
    pub fn scratch(&self) -> &Path {
        &self.scratch.0
    }

    /// What one of the user's own tools prints, if it succeeds. It runs unconfined, because this is
    /// how we learn which folders it needs. No student's file is involved.
    pub fn ask_installed_tool(&self, tool: &Path, arguments: &[String]) -> Option<Vec<u8>> {
        let mut command = std::process::Command::new(tool);
        command.args(arguments).current_dir(self.scratch()).stdin(std::process::Stdio::null());
        command.output().ok().filter(|output| output.status.success()).map(|output| output.stdout)
    }

    /// A run that could not be made, or that something killed, is made again alone.
    pub fn run(&self, request: &Request) -> Result<Execution> {
        let shared = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        let first = unless_interrupted(|| quick_start::run(request, |it| self.backend.run(it)));
        drop(shared);
        match first {
            Ok(mut run) if !run.ending.is_killed() => {
                inherited::note_hindrance(&mut run, &request.limits, false);
                Ok(run)
            }
            _ => self.run_alone(request),
        }
    }

    /// Waits until no other run is going, and keeps others out. It settles doubts, so it starts plainly.
    pub fn run_alone(&self, request: &Request) -> Result<Execution> {
        let _alone = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        // The look for a loop can disturb a run, and this one has no second try.
        let request = &Request { ends_when_endless: false, ..request.with_plain_start() };
        let kills_before = inherited::out_of_memory_kills();
        let mut run = unless_interrupted(|| self.backend.run(request))?;
        inherited::note_hindrance(&mut run, &request.limits, true);
        if run.ending.is_killed() && inherited::out_of_memory_kills() != kills_before {
            let cause = "the machine ran out of memory; close other programs, and run this again";
            run.hindrance = Some(Hindrance::Machine(cause.to_owned()));
        }
        Ok(run)
    }

    /// Runs both at once, each one's standard output being the other's standard input.
    pub fn converse(
        &self,
        program: &Request,
        interactor: &Request,
        talk: Talk,
    ) -> Result<Conversation> {
        let alone = talk == Talk::Alone;
        let _alone = alone.then(|| self.turn.write().unwrap_or_else(PoisonError::into_inner));
        let _shared = (!alone).then(|| self.turn.read().unwrap_or_else(PoisonError::into_inner));
        // Which of the two ends first decides the verdict.
        let program = &Request { ends_when_endless: false, ..program.clone() };
        // When both wait for the other, it is the program that runs out of time.
        let mut interactor = interactor.clone();
        interactor.limits.wall = interactor.limits.wall.saturating_add(program.limits.wall);
        let relay = relay::Relay::new(talk == Talk::Recorded);
        let mut done = unless_interrupted(|| self.backend.converse(program, &interactor, &relay))?;
        relay.finish(&mut done.program);
        inherited::note_hindrance(&mut done.program, &program.limits, alone);
        Ok(done)
    }
}

struct Scratch(PathBuf);

impl Scratch {
    /// Runs of another user must pass through it, though they cannot list it.
    fn new(#[cfg_attr(not(unix), expect(unused))] is_passable: bool) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_passable {
            0o711
        } else {
            0o700
        }));
        let parent = Self::parent();
        let made = dunce::canonicalize(&parent)
            .and_then(|parent| builder.prefix("casegrade-").tempdir_in(parent))
            .with_context(|| format!("cannot make a temporary folder in {}", parent.display()))?;
        Ok(Self(made.keep()))
    }

    /// Built programs are started from here, which hardened servers forbid in /tmp.
    fn parent() -> PathBuf {
        let usual = std::env::temp_dir();
        if !os::forbids_programs(&usual) {
            return usual;
        }
        let others = [Some("/var/tmp".into()), std::env::home_dir()].into_iter().flatten();
        let mut usable = others.filter(|folder| tempfile::tempfile_in(folder).is_ok());
        usable.find(|folder| !os::forbids_programs(folder)).unwrap_or(usual)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = folder::remove(&self.0);
    }
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ends all runs at once. They and all later ones return `Err`.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

/// A run that was cut short must never pass for the program's own ending.
fn unless_interrupted<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    ensure!(!interrupted(), "interrupted");
    let result = work();
    ensure!(!interrupted(), "interrupted");
    result
}
