//! System calls that neither `std` nor `rustix` offers in the form that we need.

use std::ffi::{CString, c_int, c_long};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};

use crate::exec::status::{self, Reaped};

/// The helper lives under the seccomp filter that it hands down. Its own `kill`, `chmod` and
/// `utimensat` get through by carrying this random number as their unused sixth argument, so it
/// must make them through this module: any other would wait for its own permission for ever.
pub static PASS: OnceLock<u64> = OnceLock::new();

fn pass() -> u64 {
    PASS.get().copied().unwrap_or(0)
}

pub fn checked(result: impl Into<c_long>) -> io::Result<c_long> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}

/// Kills a process, or with a negative number a group.
pub fn kill(target: i32) {
    // SAFETY: takes only numbers.
    unsafe { libc::syscall(libc::SYS_kill, target, libc::SIGKILL, 0, 0, 0, pass()) };
}

pub fn chmod(path: &Path, mode: u32) -> io::Result<()> {
    let path = c_path(path)?;
    // SAFETY: the path is a C string that outlives the call.
    checked(unsafe {
        libc::syscall(libc::SYS_fchmodat, libc::AT_FDCWD, path.as_ptr(), mode, 0, 0, pass())
    })
    .map(drop)
}

/// `times` holds two `timespec`s; without it both become now.
pub fn set_times(path: &Path, times: Option<&[u8; 32]>) -> io::Result<()> {
    let (path, times) = (c_path(path)?, times.map_or(std::ptr::null(), |times| times.as_ptr()));
    // SAFETY: the path is a C string, and `times` is null or as long as the kernel reads.
    checked(unsafe {
        libc::syscall(libc::SYS_utimensat, libc::AT_FDCWD, path.as_ptr(), times, 0, 0, pass())
    })
    .map(drop)
}

/// Gives the owner every permission on a file or folder, never through a link.
pub fn unlock(path: &Path) -> io::Result<()> {
    let handle = handle(path, OFlags::NOFOLLOW)?;
    // A running program could have swapped a folder on the way for a link.
    let parent = path.parent().unwrap_or(path);
    if std::fs::read_link(path_of(&handle))?.parent() != Some(parent) {
        return Err(io::ErrorKind::NotFound.into());
    }
    chmod(&path_of(&handle), 0o700)
}

/// Pins a file without opening it for reading.
pub fn handle(path: &Path, flags: OFlags) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC | flags, Mode::empty())?)
}

pub fn path_of(handle: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", handle.as_raw_fd()).into()
}

pub fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_encoded_bytes())?)
}

/// Waits until some can be read or have closed, and says which. `None` is never ready.
pub fn readable<'a>(
    sources: impl IntoIterator<Item = Option<BorrowedFd<'a>>>,
    timeout: Duration,
) -> io::Result<Vec<bool>> {
    let sources: Vec<_> = sources.into_iter().collect();
    let mut polled: Vec<_> =
        sources.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(timeout).ok();
    rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, timeout.as_ref()))?;
    let mut answers = polled.iter().map(|fd| !fd.revents().is_empty());
    Ok(sources.iter().map(|source| source.is_some() && answers.next() == Some(true)).collect())
}

fn signal_set(signals: &[c_int]) -> libc::sigset_t {
    // SAFETY: all zeros is the empty set, and `sigaddset` only writes inside it.
    unsafe {
        let mut set = std::mem::zeroed();
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}

/// Blocks exactly these signals.
pub fn block_signals(signals: &[c_int]) {
    // SAFETY: the set is valid, and the old one is not asked for.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &signal_set(signals), std::ptr::null_mut()) };
}

/// An ignored signal would stay ignored in every program that we start.
pub fn reset_signal_actions() {
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// Becomes readable when a child has ended. `SIGCHLD` must be blocked.
pub fn child_signals() -> io::Result<OwnedFd> {
    let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
    // SAFETY: the set is valid, and the new descriptor is ours alone.
    unsafe {
        let fd = checked(libc::signalfd(-1, &signal_set(&[libc::SIGCHLD]), flags))?;
        Ok(OwnedFd::from_raw_fd(fd as c_int))
    }
}

/// Collects one ended child. `Ok(None)` if all still run, and `Err` if there is none.
pub fn reap(wait: bool) -> io::Result<Option<Reaped>> {
    status::reap(-1, libc::__WALL | if wait { 0 } else { libc::WNOHANG })
}

pub fn kernel_is_at_least(major: u32, minor: u32) -> bool {
    let name = rustix::system::uname();
    let release = name.release().to_string_lossy();
    release.split(['.', '-']).map_while(|part| part.parse::<u32>().ok()).ge([major, minor])
}

pub fn forbids_programs(folder: &Path) -> bool {
    let noexec = rustix::fs::StatVfsMountFlags::NOEXEC;
    rustix::fs::statvfs(folder).is_ok_and(|found| found.f_flag.contains(noexec))
}
