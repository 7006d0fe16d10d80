//! Whether anything in a run but its first thread could change what that thread does.

use libc::*;

use super::super::tree;
use super::{hex, read};

/// Runtimes handle these. Only a fault, a call, another process or a timer that /proc lists
/// can raise them.
const HARMLESS_HANDLERS: [c_int; 11] =
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPIPE, SIGCHLD];
const THREAD_LIBRARY_HANDLERS: [c_int; 2] = [32, 33];

pub fn is_only_thread(pid: i32) -> bool {
    matches!(&tree::census()[..], [only] if only.pid == pid && only.threads == 1)
}

/// A signal without a handler can still come, but can only end the run badly.
pub fn is_deaf_to_signals(pid: i32) -> bool {
    let harmless: u64 = HARMLESS_HANDLERS.into_iter().chain(THREAD_LIBRARY_HANDLERS).map(bit).sum();
    let is_deaf = || {
        let status = read(pid, "status")?;
        let set = |label| hex(status.lines().find_map(|line| line.strip_prefix(label))?);
        let pending = (set("SigPnd:")? | set("ShdPnd:")?) & !set("SigBlk:")?;
        // A single step would undo the blocking or ignoring of its signal.
        let shuns_steps = (set("SigBlk:")? | set("SigIgn:")?) & bit(SIGTRAP) != 0;
        Some(set("SigCgt:")? & !harmless == 0 && pending == 0 && !shuns_steps)
    };
    is_deaf() == Some(true) && read(pid, "timers").is_some_and(|timers| timers.is_empty())
}

fn bit(signal: c_int) -> u64 {
    1 << (signal - 1)
}
