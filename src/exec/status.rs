//! Collects an ended child process together with what it used, which `std` cannot.

use std::ffi::c_int;
use std::io;
use std::time::Duration;

use crate::model::Ending;

pub struct Reaped {
    #[cfg(target_os = "linux")]
    pub pid: i32,
    /// `None` for a program that asked to be traced and has only stopped.
    pub ending: Option<Ending>,
    pub cpu: Duration,
    #[cfg(target_os = "linux")]
    pub peak_memory: u64,
}

/// As `wait4`: `Ok(None)` if nothing has ended yet, and `Err` if there is no such child.
pub fn reap(pid: i32, flags: c_int) -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers are to our own locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(pid, &mut status, flags, &mut usage), usage)
    };
    if pid <= 0 {
        let error = io::Error::last_os_error();
        return if pid == 0 || error.kind() == io::ErrorKind::Interrupted {
            Ok(None)
        } else {
            Err(error)
        };
    }
    let exited = libc::WIFEXITED(status).then(|| Ending::Exited(libc::WEXITSTATUS(status)));
    let signalled = libc::WIFSIGNALED(status).then(|| Ending::Signalled(libc::WTERMSIG(status)));
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(Some(Reaped {
        #[cfg(target_os = "linux")]
        pid,
        ending: exited.or(signalled),
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        #[cfg(target_os = "linux")]
        peak_memory: usage.ru_maxrss as u64 * 1024,
    }))
}
