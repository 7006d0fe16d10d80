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
use crate::exec::Request;
use crate::model::Placed;

const LOST: &str = "the sandbox helper ended unexpectedly";

pub struct Link {
    socket: UnixStream,
    keeper: Child,
    /// Whether every job has had its reply.
    ready: bool,
}

impl Link {
    pub fn start(setup: &Setup, lifeline: &PipeReader) -> Result<(Self, Layers)> {
        let (socket, theirs) = UnixStream::pair()?;
        // This path still works when the binary has been replaced or deleted.
        let mut keeper = Command::new("/proc/self/exe")
            .arg0(HELPER_NAME)
            .env_clear()
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .stdin(OwnedFd::from(theirs))
            .stdout(lifeline.try_clone()?)
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start the sandbox helper from /proc/self/exe")?;
        let greeting = wire::send(&socket, setup, &[]).and_then(|()| wire::receive(&socket));
        match greeting.context(LOST).and_then(|(reply, _)| accept(reply)) {
            Ok(layers) => Ok((Self { socket, keeper, ready: true }, layers)),
            Err(error) => {
                let _ = keeper.kill().and_then(|()| keeper.wait());
                Err(error.context("cannot set up the sandbox"))
            }
        }
    }

    pub fn begin(&mut self, request: &Request, streams: [BorrowedFd; 3]) -> Result<()> {
        let job = Job {
            command: request.command.clone(),
            env: request.env.clone(),
            readable: request.readable.iter().map(Into::into).collect(),
            limits: request.limits,
            collect: request.collect.clone(),
            keep: request.keep.as_ref().map(Into::into),
        };
        self.ready = false;
        wire::send(&self.socket, &Order::Run(job, request.files.clone()), &streams).context(LOST)
    }

    pub fn stop(&self) -> Result<()> {
        wire::send(&self.socket, &Order::<Placed>::Stop, &[]).context(LOST)
    }

    pub fn report(&mut self) -> Result<Report> {
        let (reply, _) = wire::receive(&self.socket).context(LOST)?;
        self.ready = true;
        accept(reply)
    }

    pub fn is_ready(&self) -> bool {
        self.ready
    }

    /// Makes the helper end its run and wind down.
    pub fn hang_up(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

fn accept<T>(reply: Reply<T>) -> Result<T> {
    reply.map_err(|message| anyhow!(message))
}

impl AsFd for Link {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.hang_up();
        let _ = self.keeper.wait();
    }
}
