//! casegrade's end of one helper.

use std::io::PipeReader;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow};

use super::keeper::HELPER_NAME;
use super::layers::Layers;
use super::wire::{self, Job, Order, Reply, Report, Setup};
use crate::exec::{OwnProgram, Request};
use crate::model::{Placed, QuickStart};

const LOST: &str = "the sandbox helper ended unexpectedly";

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// It has yet to say what it could set up.
    Starting,
    Idle,
    /// It owes a reply.
    Busy,
}

pub struct Helper {
    socket: UnixStream,
    keeper: Child,
    state: State,
}

impl Helper {
    /// Returns without waiting for the helper.
    pub fn start(setup: &Setup, lifeline: &PipeReader) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        // This path still works when the binary has been replaced or deleted.
        let mut command = Command::new("/proc/self/exe");
        if let Some(own) = OwnProgram::find().ok().filter(|own| own.command.len() > 1) {
            command.args(&own.command[1..]).arg(HELPER_NAME);
        }
        let keeper = command
            .arg0(HELPER_NAME)
            .env_clear()
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .stdin(OwnedFd::from(theirs))
            .stdout(lifeline.try_clone()?)
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start the sandbox helper from /proc/self/exe")?;
        // If this fails, so will `greet`.
        let _ = wire::send(&socket, setup, &[]);
        Ok(Self { socket, keeper, state: State::Starting })
    }

    pub fn greet(&mut self) -> Result<Layers> {
        let layers = wire::receive(&self.socket).context(LOST).and_then(|(reply, _)| accept(reply));
        self.state = if layers.is_ok() { State::Idle } else { State::Busy };
        layers.context("cannot set up the sandbox")
    }

    pub fn begin(&mut self, request: &Request, streams: [BorrowedFd; 3]) -> Result<()> {
        let job = Job {
            command: request.command.clone(),
            env: request.env.clone(),
            fork_point: match request.quick_start {
                Some(QuickStart::Fork(point)) => Some(point.clone()),
                _ => None,
            },
            readable: request.readable.iter().map(Into::into).collect(),
            limits: request.limits,
            collect: request.collect.clone(),
            keep: request.keep.as_ref().map(Into::into),
            ends_when_endless: request.ends_when_endless,
        };
        self.state = State::Busy;
        wire::send(&self.socket, &Order::Run(Box::new(job), request.files.clone()), &streams)
            .context(LOST)
    }

    pub fn stop(&self) -> Result<()> {
        wire::send(&self.socket, &Order::<Placed>::Stop, &[]).context(LOST)
    }

    pub fn report(&mut self) -> Result<Report> {
        let (reply, _) = wire::receive(&self.socket).context(LOST)?;
        self.state = State::Idle;
        accept(reply)
    }

    pub fn id(&self) -> i32 {
        self.keeper.id().cast_signed()
    }

    pub fn state(&self) -> State {
        self.state
    }

    /// Makes the helper end its run and wind down.
    pub fn hang_up(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

fn accept<T>(reply: Reply<T>) -> Result<T> {
    reply.map_err(|message| anyhow!(message))
}

impl AsFd for Helper {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.hang_up();
        let _ = self.keeper.wait();
    }
}
