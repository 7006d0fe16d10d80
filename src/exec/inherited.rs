//! The limits that casegrade was started under. One that is below a problem's can fail a right program.

use std::sync::LazyLock;
use std::time::Duration;

use serde::Serialize;

use crate::model::{Ending, Execution, Hindrance, Limits, Resource};
use crate::text;

/// With fewer processes than this for the user, one run can leave another none.
#[cfg(unix)]
const AMPLE_PROCESSES: u64 = 1 << 13;
/// What runtimes say when they are refused address space, of which they reserve more than they use.
const REFUSED_SPACE: [&str; 8] = [
    "Cannot allocate memory",
    "ould not reserve",
    "ould not allocate",
    "ailed to reserve",
    "ailed to allocate",
    "insufficient memory",
    "unable to create native thread",
    "failed to map segment",
];

/// A limit that runs inherit and that casegrade cannot raise.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Ceiling {
    /// The letter that `ulimit` has for it.
    pub option: char,
    /// In bytes, seconds or processes.
    pub value: u64,
}

pub fn ceilings() -> &'static [Ceiling] {
    static FOUND: LazyLock<Vec<Ceiling>> = LazyLock::new(read_ceilings);
    &FOUND
}

#[cfg(unix)]
fn read_ceilings() -> Vec<Ceiling> {
    let resources = [
        ('v', libc::RLIMIT_AS),
        ('d', libc::RLIMIT_DATA),
        ('f', libc::RLIMIT_FSIZE),
        ('s', libc::RLIMIT_STACK),
        ('t', libc::RLIMIT_CPU),
        ('u', libc::RLIMIT_NPROC),
    ];
    let read = |(option, resource)| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: writes only the limit that it is given.
        let is_read = unsafe { libc::getrlimit(resource, &mut limit) } == 0;
        // A user namespace keeps the soft limit on processes, and only Linux's helpers raise any.
        let is_soft = option == 'u' || (!cfg!(target_os = "linux") && option != 's');
        let value = if is_soft { limit.rlim_cur } else { limit.rlim_max };
        let is_ample = value == libc::RLIM_INFINITY || (option == 'u' && value >= AMPLE_PROCESSES);
        (is_read && !is_ample).then_some(Ceiling { option, value })
    };
    resources.into_iter().filter_map(read).collect()
}

#[cfg(not(unix))]
fn read_ceilings() -> Vec<Ceiling> {
    Vec::new()
}

/// Makes a write past `ulimit -f` an error that can be reported, where it would end casegrade.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code of ours.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

impl Ceiling {
    pub fn is_below(self, limits: &Limits) -> bool {
        self.value
            < match self.option {
                'v' | 'd' => limits.memory,
                'f' => limits.disk,
                's' => limits.stack,
                't' => limits.cpu.as_secs() + 1,
                _ => limits.processes.into(),
            }
    }

    fn may_have_failed(self, run: &Execution, limits: &Limits) -> bool {
        let has_ended_badly = run.ending != Ending::Exited(0);
        let says = |words: &&str| run.complains(words) || run.prints(words);
        let fits = match self.option {
            'v' | 'd' if has_ended_badly && REFUSED_SPACE.iter().any(says) => return true,
            's' => {
                matches!(run.ending, Ending::Signalled(_) | Ending::Exited(139))
                    || run.complains("Segmentation fault")
            }
            // The kernel counts in ticks, and on a busy machine may end a run that we measure as short.
            't' => {
                matches!(run.ending, Ending::Signalled(9 | 24) | Ending::Exited(137 | 152))
                    || run.cpu >= Duration::from_secs(self.value).mul_f64(0.9)
            }
            'u' => has_complained(run),
            'f' => {
                matches!(
                    run.ending,
                    Ending::Exceeded(Resource::Disk) | Ending::Signalled(25) | Ending::Exited(153)
                ) || ["File too large", "File size limit"].iter().any(says)
            }
            // An exception that is not about memory has another cause.
            _ if ["Traceback", "Exception in thread"].iter().any(says) => {
                run.complains("MemoryError")
            }
            _ => has_ended_badly,
        };
        fits && self.is_below(limits)
    }
}

impl std::fmt::Display for Ceiling {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (option, size) = (self.option, text::size(self.value));
        match option {
            'v' | 'd' => write!(f, "`ulimit -{option}` allows {size} of memory"),
            'f' => write!(f, "`ulimit -f` allows files of {size}"),
            's' => write!(f, "`ulimit -s` allows a stack of {size}"),
            't' => write!(f, "`ulimit -t` allows {} s of CPU time", self.value),
            _ => write!(f, "`ulimit -u` allows {} processes", self.value),
        }
    }
}

fn has_complained(run: &Execution) -> bool {
    run.ending != Ending::Exited(0) || !run.stderr.is_empty()
}

/// Says what, if the run failed, would make that no proof of a fault in the program.
pub fn note_hindrance(run: &mut Execution, limits: &Limits, was_alone: bool) {
    let is_shared = |ceiling: &Ceiling| ceiling.option == 'u' && !was_alone;
    let is_scarce = |it: &Ceiling| is_shared(it) && (has_complained(run) || it.is_below(limits));
    let is_crowded = ceilings().iter().any(is_scarce) || (run.hindrance.is_some() && !was_alone);
    let ceiling = ceilings().iter().find(|it| !is_shared(it) && it.may_have_failed(run, limits));
    run.hindrance = match ceiling {
        Some(ceiling) => Some(Hindrance::Machine(format!(
            "{ceiling}, which is less than the run may need; raise that, or lower the problem's limit"
        ))),
        None => is_crowded.then_some(Hindrance::Neighbours),
    };
}

/// How many processes Linux has ended for want of memory.
pub fn out_of_memory_kills() -> Option<u64> {
    let counts = std::fs::read_to_string("/proc/vmstat").ok()?;
    counts.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}
