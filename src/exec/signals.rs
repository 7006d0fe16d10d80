//! Plain words for the ways in which a system ends a program.

#[cfg(unix)]
const NAMES: &[(i32, &str)] = &[
    (libc::SIGSEGV, "a segmentation fault (SIGSEGV)"),
    (libc::SIGABRT, "an abort (SIGABRT)"),
    (libc::SIGFPE, "an arithmetic error such as division by zero (SIGFPE)"),
    (libc::SIGILL, "an illegal instruction (SIGILL)"),
    (libc::SIGBUS, "a bad memory access (SIGBUS)"),
    (libc::SIGTRAP, "a trap (SIGTRAP)"),
    (libc::SIGPIPE, "a write to a closed pipe (SIGPIPE)"),
    (libc::SIGALRM, "its own alarm (SIGALRM)"),
    (libc::SIGKILL, "a kill signal (SIGKILL)"),
    (libc::SIGTERM, "a request to end (SIGTERM)"),
    (libc::SIGINT, "an interrupt (SIGINT)"),
    (libc::SIGQUIT, "a request to quit (SIGQUIT)"),
    (libc::SIGHUP, "a hang-up (SIGHUP)"),
    (libc::SIGSYS, "a bad system call (SIGSYS)"),
];
#[cfg(not(unix))]
const NAMES: &[(i32, &str)] = &[];

/// Known on every system, as results travel between machines.
const WINDOWS_EXCEPTIONS: &[(u32, &str)] = &[
    (0x8000_0003, "a trap"),
    (0xC000_0005, "an access violation"),
    (0xC000_001D, "an illegal instruction"),
    (0xC000_0094, "a division by zero"),
    (0xC000_0095, "an integer overflow"),
    (0xC000_00FD, "a stack overflow"),
    (0xC000_0135, "a missing DLL"),
    (0xC000_0374, "a corrupted heap"),
    (0xC000_0409, "an abort or a buffer overrun"),
];

pub fn signal_name(signal: i32) -> String {
    if signal < 0 {
        let code = signal.cast_unsigned();
        let known = WINDOWS_EXCEPTIONS.iter().find(|(known, _)| *known == code);
        return format!("{} (0x{code:08X})", known.map_or("an exception", |(_, name)| name));
    }
    match NAMES.iter().find(|(known, _)| *known == signal) {
        Some((_, name)) => (*name).to_owned(),
        None => format!("signal {signal}"),
    }
}
