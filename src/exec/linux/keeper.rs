//! The outer process of a helper. It starts the server, outlives both it and casegrade, and then
//! removes whatever they left.

use std::ffi::c_int;
use std::io::{Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::account::Account;
use super::layers::Layers;
use super::server::Server;
use super::wire::{self, Reply, Setup};
use super::{sys, tree};
use crate::exec::{Tier, folder};

/// A helper is casegrade started under this name. Through a dynamic loader, it is the only argument.
pub const HELPER_NAME: &str = "casegrade-helper";
/// How the name begins of a helper's own folder in the scratch folder.
const STAGE: &str = ".runs-";

/// Never returns if this process was started as a helper. Must be the first call of `main`.
pub fn serve_if_helper() {
    if std::env::args_os().next_back().is_some_and(|name| name == HELPER_NAME)
        && std::env::args_os().len() <= 2
    {
        std::process::exit(i32::from(keep().is_err()));
    }
}

fn keep() -> Result<()> {
    close_inherited_files()?;
    sys::reset_signal_actions();
    // A helper ends when casegrade does, and not before it has cleaned up.
    sys::block_signals(&[libc::SIGCHLD, libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGXFSZ]);
    let _ = rustix::thread::set_name(c"casegrade-help");
    let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    let (setup, _): (Setup, _) = wire::receive(&socket)?;
    tree::adopt_orphans()?;

    let scratch = Path::new(&setup.scratch);
    let stage = scratch.join(format!("{STAGE}{}", std::process::id()));
    if let Err(error) = host_best(&socket, &setup, &stage) {
        let _ = wire::send(&socket, &Reply::<Layers>::Err(format!("{error:#}")), &[]);
    }
    let _ = socket.shutdown(std::net::Shutdown::Both);
    let _ = folder::remove(&stage);
    await_end_of(std::io::stdout().as_fd());
    // Other keepers do the same, and may take an entry from under us.
    let _ = (0..20).any(|_| remove_scratch(scratch).is_ok() || !scratch.exists());
    Ok(())
}

/// Spares other helpers' stages, where a program may still be running. The last keeper succeeds.
fn remove_scratch(scratch: &Path) -> std::io::Result<()> {
    let names = std::fs::read_dir(scratch)?.flatten().map(|entry| entry.file_name());
    let stages: Vec<_> = names.filter(|name| name.to_string_lossy().starts_with(STAGE)).collect();
    folder::empty(scratch, &stages)?;
    if stages.is_empty() { std::fs::remove_dir(scratch) } else { Ok(()) }
}

fn host_best(socket: &UnixStream, setup: &Setup, stage: &Path) -> Result<()> {
    std::fs::create_dir(stage).with_context(|| format!("cannot make {}", stage.display()))?;
    let mut plain = Layers::default();
    if setup.tier == Tier::Best {
        match host(socket, setup, stage, Layers { namespaces: true, ..Layers::default() }) {
            Ok(()) => return Ok(()),
            Err(refusal) => plain.refusal = Some(format!("{refusal:#}")),
        }
    }
    host(socket, setup, stage, plain)
}

fn await_end_of(lifeline: BorrowedFd) {
    while sys::readable([Some(lifeline)], Duration::MAX).is_ok_and(|ready| ready != [true]) {}
}

fn close_inherited_files() -> Result<()> {
    let names = std::fs::read_dir("/proc/self/fd")?.flatten().map(|entry| entry.file_name());
    let open: Vec<c_int> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for fd in open.into_iter().filter(|&fd| fd > 2) {
        // SAFETY: the process has just started, so nothing owns these descriptors.
        unsafe { libc::close(fd) };
    }
    Ok(())
}

/// Runs a server to its end. `Err` if it could not confine itself, which is how we find out what
/// the system allows.
fn host(socket: &UnixStream, setup: &Setup, stage: &Path, layers: Layers) -> Result<()> {
    let account = Account::choose(layers.namespaces, setup.never_root)?;
    let (mut complaints, mut complaint) = std::io::pipe()?;
    if fork(account.namespace_flags()).context("cannot make the namespaces")? {
        match Server::new(setup, stage, account, layers) {
            Ok(server) => server.serve(socket),
            Err(error) => drop(write!(complaint, "{error:#}")),
        }
        // SAFETY: ends the process, without running the keeper's exit handlers a second time.
        unsafe { libc::_exit(0) };
    }
    drop(complaint);
    let mut message = String::new();
    complaints.read_to_string(&mut message)?;
    tree::end_all(&[], drop);
    anyhow::ensure!(message.is_empty(), message);
    Ok(())
}

/// True in the child.
fn fork(flags: c_int) -> std::io::Result<bool> {
    // SAFETY: with no stack given this is `fork`, and the keeper has a single thread.
    let pid = unsafe { libc::syscall(libc::SYS_clone, flags | libc::SIGCHLD, 0, 0, 0, 0) };
    Ok(sys::checked(pid)? == 0)
}
