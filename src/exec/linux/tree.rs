//! The processes below this one, as /proc tells of them. Orphans are adopted, so none gets away.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use super::access::entries;
use super::sys;
use crate::exec::folder;
use crate::exec::status::Reaped;

const FORKED_WITHOUT_EXEC: u64 = 0x40;

pub struct Process {
    pub pid: i32,
    parent: i32,
    session: u64,
    /// Tells it from a later process with the same id.
    pub started: u64,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub threads: u32,
    pub runnable: bool,
    /// Stopped by a tracer, as during the look for a loop.
    pub held: bool,
    resident: u64,
    blocked: bool,
    forked: bool,
}

pub fn adopt_orphans() -> std::io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?)
}

fn own_id() -> i32 {
    rustix::process::getpid().as_raw_nonzero().get()
}

pub fn children_but(spared: &[i32]) -> Vec<i32> {
    let mut children = Family::new().children(own_id(), &[own_id()]);
    children.retain(|child| !spared.contains(child));
    children
}

/// The run's processes. Parents come before their children, so that no CPU time is counted twice.
pub fn census() -> Vec<Process> {
    census_below(own_id())
}

/// The same, below another process of a helper.
pub fn census_below(top: i32) -> Vec<Process> {
    let mut all = family_of(top);
    // A run starts a session of its own, and the helper's processes do not.
    let helpers = all.first().map(|top| top.session);
    all.retain(|process| Some(process.session) != helpers);
    all
}

fn family_of(top: i32) -> Vec<Process> {
    let (family, mut waiting) = (Family::new(), vec![top]);
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    while let Some(pid) = waiting.pop() {
        let Some(mut process) = read_stat(&format!("/proc/{pid}/stat"), pid) else { continue };
        if !seen.insert(pid) {
            continue;
        }
        let threads =
            if process.threads > 1 { numbered(&format!("/proc/{pid}/task")) } else { vec![pid] };
        for id in threads.iter().filter(|&&id| id != pid) {
            let Some(thread) = read_stat(&format!("/proc/{pid}/task/{id}/stat"), pid) else {
                continue;
            };
            process.runnable |= thread.runnable;
            process.blocked |= thread.blocked;
            // A first thread that has exited reports no memory.
            process.resident = process.resident.max(thread.resident);
        }
        waiting.extend(family.children(pid, &threads));
        found.push(process);
    }
    found
}

/// What a sleeping process waits for. The later ones say more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wait {
    /// A clock, a child or another thread.
    NoInput,
    /// Several descriptors, or else we may not look.
    PerhapsInput,
    Input,
}

pub fn wait_of(Process { pid, .. }: &Process) -> Wait {
    let of_thread = |id| {
        let Some(state) = read(&format!("/proc/{pid}/task/{id}/syscall")) else {
            return Wait::PerhapsInput;
        };
        let mut words = state.split(' ');
        let (call, is_first_zero) =
            (words.next().and_then(|it| it.parse().ok()), words.next() == Some("0x0"));
        match call {
            Some(libc::SYS_read | libc::SYS_readv) if is_first_zero => Wait::Input,
            Some(libc::SYS_pselect6) if is_first_zero => Wait::NoInput,
            Some(
                libc::SYS_nanosleep | libc::SYS_clock_nanosleep | libc::SYS_futex | libc::SYS_wait4,
            )
            | None => Wait::NoInput,
            Some(_) => Wait::PerhapsInput,
        }
    };
    numbered(&format!("/proc/{pid}/task")).into_iter().map(of_thread).max().unwrap_or(Wait::NoInput)
}

/// Kills and collects every process below this one but the `spared`. Only children are signalled,
/// and their groups: until we collect them, those ids cannot pass to anybody else.
pub fn end_all(spared: &[i32], mut collected: impl FnMut(Reaped)) {
    loop {
        match sys::reap(false) {
            Err(_) => return,
            Ok(Some(reaped)) => collected(reaped),
            Ok(None) => {
                let children = children_but(spared);
                if children.is_empty() && !spared.is_empty() {
                    return;
                }
                for &child in &children {
                    sys::kill(-child);
                    sys::kill(child);
                }
                sys::reap(!children.is_empty()).into_iter().flatten().for_each(&mut collected);
            }
        }
    }
}

/// Bytes resident. The exact figure is slow to get, so it is got only when the sum passes `limit`.
pub fn memory(processes: &[Process], limit: u64) -> u64 {
    let sum = processes.iter().map(|process| process.resident).sum();
    if sum <= limit || processes.len() == 1 {
        return sum;
    }
    // After `vfork` the parent is blocked, and the child is in the very same memory.
    let borrows = |child: &Process| {
        let lends =
            |it: &Process| it.pid == child.parent && it.blocked && it.resident == child.resident;
        child.forked && processes.iter().any(lends)
    };
    let share = |process: &Process| {
        kibibytes(&format!("/proc/{}/smaps_rollup", process.pid), "Pss:")
            .or_else(|| Some(read_stat(&format!("/proc/{}/stat", process.pid), 0)?.resident))
    };
    processes.iter().filter(|process| !borrows(process)).filter_map(share).sum()
}

/// The most memory that this process has held, which the peak of its children starts from.
pub fn own_peak_memory() -> u64 {
    kibibytes("/proc/self/status", "VmHWM:").unwrap_or(u64::MAX)
}

/// The bytes in files that have no name any more, but are still open.
pub fn nameless_files(processes: &[Process]) -> u64 {
    let mut seen = HashSet::new();
    let open = processes.iter().flat_map(|it| entries(format!("/proc/{}/fd", it.pid).as_ref()));
    let size = |link: std::path::PathBuf| {
        let found = link.metadata().ok().filter(|it| it.is_file() && it.nlink() == 0)?;
        let is_input = fs::read_link(&link).ok()?.to_string_lossy().starts_with("/memfd:");
        (!is_input && seen.insert(found.ino())).then(|| folder::blocks(found.len()))
    };
    open.filter_map(size).fold(0, u64::saturating_add)
}

/// Who is whose child: asked of each thread where the kernel tells, or else found by a search.
struct Family(Option<Vec<Process>>);

impl Family {
    fn new() -> Self {
        static TOLD: LazyLock<bool> =
            LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
        let read = |pid| read_stat(&format!("/proc/{pid}/stat"), pid);
        Self((!*TOLD).then(|| numbered("/proc").into_iter().filter_map(read).collect()))
    }

    fn children(&self, pid: i32, threads: &[i32]) -> Vec<i32> {
        if let Some(all) = &self.0 {
            return all.iter().filter(|it| it.parent == pid).map(|it| it.pid).collect();
        }
        let lists =
            threads.iter().filter_map(|id| read(&format!("/proc/{pid}/task/{id}/children")));
        lists.collect::<String>().split_whitespace().filter_map(|id| id.parse().ok()).collect()
    }
}

/// Whether a process or thread is below this one.
pub fn contains(mut id: i32) -> bool {
    for _ in 0..10_000 {
        match read_stat(&format!("/proc/{id}/stat"), id) {
            Some(process) if process.parent == own_id() => return true,
            Some(process) => id = process.parent,
            None => break,
        }
    }
    false
}

fn numbered(folder: &str) -> Vec<i32> {
    entries(folder.as_ref()).filter_map(|path| path.file_name()?.to_str()?.parse().ok()).collect()
}

/// A program chooses its own name, so these files need not be UTF-8.
fn read(path: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn kibibytes(path: &str, label: &str) -> Option<u64> {
    let text = read(path)?;
    let value = text.lines().find_map(|line| line.strip_prefix(label))?;
    Some(value.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

fn read_stat(path: &str, pid: i32) -> Option<Process> {
    parse_stat(&read(path)?, pid)
}

fn parse_stat(text: &str, pid: i32) -> Option<Process> {
    let fields: Vec<_> = text.rsplit_once(')')?.1.split_whitespace().collect();
    // Numbered as in the manual page proc_pid_stat(5).
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let tick = 1_000_000 / rustix::param::clock_ticks_per_second();
    let time = |user| Some(Duration::from_micros((field(user)? + field(user + 1)?) * tick));
    let state = *fields.first()?;
    Some(Process {
        pid,
        parent: field(4)?.try_into().ok()?,
        session: field(6)?,
        started: field(22)?,
        cpu: time(14)?,
        children_cpu: time(16)?,
        threads: field(20)?.try_into().ok()?,
        runnable: state == "R",
        held: state == "t",
        resident: field(24)? * rustix::param::page_size() as u64,
        blocked: state == "D",
        forked: field(9)? & FORKED_WITHOUT_EXEC != 0,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_cannot_forge_its_figures_with_its_name() {
        let text = "7 (a) Z 1 (b) R 3 7 7 0 -1 64 0 0 0 0 150 50 10 20 20 0 4 0 999 4096 2 0";
        let process = parse_stat(text, 7).unwrap();
        assert_eq!((process.parent, process.threads, process.runnable), (3, 4, true));
        assert_eq!(process.cpu, Duration::from_secs(2));
        assert_eq!(process.children_cpu, Duration::from_millis(300));
    }
}
