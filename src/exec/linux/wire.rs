//! The messages between casegrade and a helper.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::exec::Tier;
use crate::model::{Ending, ForkPoint, Limits};

/// Paths travel as `OsString`, since serde refuses a `PathBuf` that is not UTF-8.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub tier: Tier,
    pub hidden: Vec<OsString>,
    pub scratch: OsString,
    pub never_root: bool,
}

/// `File` is a `Placed` or a reference to one.
#[derive(Serialize, Deserialize)]
pub enum Order<File> {
    /// Comes with standard input, output and error.
    Run(Box<Job>, Vec<File>),
    /// Ends the current run, if there is one.
    Stop,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    pub fork_point: Option<ForkPoint>,
    pub readable: Vec<OsString>,
    pub limits: Limits,
    pub collect: Vec<String>,
    pub keep: Option<OsString>,
    pub ends_when_endless: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub ending: Ending,
    pub cpu: Duration,
    pub starved: Duration,
    /// On the system's monotonic clock, read before the run's pipes were closed.
    pub ended_at: Duration,
    pub files: BTreeMap<String, Vec<u8>>,
    /// Other runs could have filled the disk meanwhile.
    pub is_disk_scarce: bool,
}

/// A helper's answer, or its own failure in words.
pub type Reply<T> = Result<T, String>;

const HEADER: usize = size_of::<u64>();

pub fn send(socket: &UnixStream, message: &impl Serialize, fds: &[BorrowedFd]) -> Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; HEADER])?;
    let length = (frame.len() - HEADER) as u64;
    frame[..HEADER].copy_from_slice(&length.to_le_bytes());
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut rights = SendAncillaryBuffer::new(&mut space);
    ensure!(fds.is_empty() || rights.push(SendAncillaryMessage::ScmRights(fds)), "too many files");
    let mut rest = &frame[..];
    while !rest.is_empty() {
        let sent = retry_on_intr(|| {
            rustix::net::sendmsg(socket, &[IoSlice::new(rest)], &mut rights, SendFlags::NOSIGNAL)
        })?;
        rights.clear();
        rest = &rest[sent..];
    }
    Ok(())
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> Result<(T, Vec<OwnedFd>)> {
    let mut header = [0; HEADER];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut rights = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        let buffers = &mut [IoSliceMut::new(&mut header)];
        rustix::net::recvmsg(socket, buffers, &mut rights, RecvFlags::CMSG_CLOEXEC)
    })?;
    ensure!(received.bytes > 0, "the connection is closed");
    let mut fds = Vec::new();
    for message in rights.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            fds.extend(received);
        }
    }
    socket.read_exact(&mut header[received.bytes..])?;
    let mut body = vec![0; usize::try_from(u64::from_le_bytes(header))?];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body)?, fds))
}
