//! Which system calls a run may not make, and which it must ask the referee about.

use std::ffi::{c_int, c_long};

use libc::*;

use super::layers::Layers;

/// The kernel's `AUDIT_ARCH_*` for this machine.
pub const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xC000_00B7)
} else {
    None
};

/// Calls from `fchmodat2` on do not exist for a run, and libraries fall back on older ones. So a
/// new kernel brings no new way out.
pub const FIRST_UNKNOWN_CALL: u32 = 452;

/// Calls that only x86-64 still has.
#[cfg(target_arch = "x86_64")]
pub mod legacy {
    use libc::*;
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const OWNERS_AND_TIMES: &[c_long] =
        &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
}
#[cfg(not(target_arch = "x86_64"))]
pub mod legacy {
    pub const CHMOD: &[libc::c_long] = &[];
    pub const OPEN: &[libc::c_long] = &[];
    pub const OWNERS_AND_TIMES: &[libc::c_long] = &[];
}

/// Things that outlive a run, hold memory that we cannot count, or hide their arguments from us.
const ABSENT: &[c_long] = &[
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_add_key,
    SYS_request_key,
    SYS_keyctl,
    SYS_memfd_create,
    SYS_memfd_secret,
    SYS_io_uring_setup,
    SYS_clone3,
    SYS_openat2,
];

/// Ways deep into the kernel, or of giving up one's share of the CPU, that no exercise needs.
const FORBIDDEN: &[c_long] = &[
    SYS_unshare,
    SYS_setns,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_fanotify_init,
    SYS_open_by_handle_at,
    SYS_syslog,
    SYS_setpriority,
    SYS_ioprio_set,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_sched_setattr,
];

const ATTRIBUTES: &[c_long] = &[
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
];

/// Each takes a process or thread id first.
pub const SIGNALLING: &[c_long] =
    &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

#[derive(Clone, Copy)]
pub enum Action {
    Refuse(c_int),
    Ask,
}

/// About the lower half of the argument with that index.
#[derive(Clone, Copy)]
pub enum Test {
    Always,
    AnyBit(u32, u32),
    /// The argument under a mask has this value.
    Masked(u32, u32, u32),
}

pub struct Rule {
    pub calls: &'static [c_long],
    pub test: Test,
    pub action: Action,
}

fn refuse(calls: &'static [c_long], test: Test, error: c_int) -> Rule {
    Rule { calls, test, action: Action::Refuse(error) }
}

fn ask(calls: &'static [c_long], test: Test) -> Rule {
    Rule { calls, test, action: Action::Ask }
}

fn equals(index: u32, value: u32) -> Test {
    Test::Masked(index, !0, value)
}

pub fn rules(layers: &Layers) -> Vec<Rule> {
    let mut rules = everywhere();
    if !layers.namespaces {
        rules.extend(on_the_host());
    }
    if !layers.namespaces && layers.landlock < 3 {
        rules.extend(without_truncation_rights());
    }
    if !layers.confine_signals() {
        rules.extend(without_signal_scope());
    }
    rules
}

fn everywhere() -> Vec<Rule> {
    let namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET;
    // A request of `ioctl` has its family in the second byte.
    let family = |letter: u8| Test::Masked(1, 0xFF00, u32::from(letter) << 8);
    vec![
        refuse(ABSENT, Test::Always, ENOSYS),
        refuse(FORBIDDEN, Test::Always, EPERM),
        refuse(ATTRIBUTES, Test::Always, EOPNOTSUPP),
        refuse(&[SYS_socket, SYS_connect, SYS_bind], Test::Always, EACCES),
        // A pair of stream sockets is a pipe; one for datagrams can send to any address.
        refuse(&[SYS_socketpair], Test::AnyBit(1, SOCK_DGRAM as u32), EACCES),
        refuse(&[SYS_socketpair], Test::AnyBit(0, !(AF_UNIX as u32)), EACCES),
        refuse(&[SYS_clone], Test::AnyBit(0, namespaces as u32), EPERM),
        refuse(&[SYS_prlimit64], Test::AnyBit(0, !0), EPERM),
        // These change a file's flags through a descriptor that is open only for reading.
        refuse(&[SYS_ioctl], family(b'f'), ENOTTY),
        refuse(&[SYS_ioctl], family(b'X'), ENOTTY),
        refuse(&[SYS_ioctl], family(b'v'), ENOTTY),
        refuse(&[SYS_ioctl], family(0x94), ENOTTY),
        // A typed run has a terminal, on which these load drivers or push input.
        refuse(&[SYS_ioctl], equals(1, TIOCSETD as u32), EPERM),
        refuse(&[SYS_ioctl], equals(1, TIOCSTI as u32), EPERM),
        // Sockets' requests, which reach the network interfaces and can send signals.
        refuse(&[SYS_ioctl], family(0x89), ENOTTY),
        // Threads can come and go between two samples. `fork` is not asked about, since a signal
        // during the question would make it fail, where thread libraries block signals first.
        ask(&[SYS_clone], Test::AnyBit(0, CLONE_THREAD as u32)),
    ]
}

/// Landlock does not cover a file's mode, owner and dates, nor the scheduling of other processes.
fn on_the_host() -> Vec<Rule> {
    let nameless = (O_TMPFILE & !O_DIRECTORY) as u32;
    vec![
        ask(&[SYS_fchmod, SYS_fchmodat, SYS_utimensat], Test::Always),
        ask(legacy::CHMOD, Test::Always),
        refuse(&[SYS_fchown, SYS_fchownat], Test::Always, EPERM),
        refuse(legacy::OWNERS_AND_TIMES, Test::Always, EPERM),
        ask(&[SYS_sched_setaffinity], Test::AnyBit(0, !0)),
        ask(&[SYS_openat], Test::AnyBit(2, nameless)),
        // It would close the process's open files to our count of the disk.
        refuse(&[SYS_prctl], equals(0, PR_SET_DUMPABLE as u32), EPERM),
        // It could fill the disk between two samples.
        refuse(&[SYS_fallocate], Test::Always, EOPNOTSUPP),
        // It would tell the names of files that others open in hidden folders.
        refuse(&[SYS_inotify_add_watch], Test::Always, EACCES),
    ]
}

fn without_truncation_rights() -> Vec<Rule> {
    let mask = (O_ACCMODE | O_TRUNC) as u32;
    let mut rules = vec![ask(&[SYS_truncate], Test::Always)];
    // Neither of these modes needs the right to write.
    for flags in [O_RDONLY | O_TRUNC, O_ACCMODE | O_TRUNC].map(c_int::cast_unsigned) {
        rules.push(refuse(&[SYS_openat], Test::Masked(2, mask, flags), EACCES));
        rules.push(refuse(legacy::OPEN, Test::Masked(1, mask, flags), EACCES));
    }
    rules
}

fn without_signal_scope() -> Vec<Rule> {
    const F_SETOWN_EX: u32 = 15;
    vec![
        ask(SIGNALLING, Test::Always),
        refuse(&[SYS_pidfd_send_signal], Test::Always, ENOSYS),
        // The owner of a file is sent signals about it.
        refuse(&[SYS_fcntl], equals(1, F_SETOWN as u32), EPERM),
        refuse(&[SYS_fcntl], equals(1, F_SETOWN_EX), EPERM),
    ]
}
