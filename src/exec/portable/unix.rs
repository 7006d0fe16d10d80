//! macOS and the BSDs: a process group, polled with `ps`.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::exec::meter::{self, Sample};
use crate::exec::status;
use crate::model::{Ending, Limits};

pub const MECHANISM: &str = "process groups";
/// A process can leave its group, and the group outlives a casegrade that is killed.
pub const HOLDS_EVERY_PROCESS: bool = false;
pub const TICK: Duration = Duration::from_millis(100);

/// Named after its first process, which is collected last so that the id stays ours.
pub struct Group(libc::pid_t);

impl Group {
    pub fn start(command: &mut Command, limits: &Limits) -> io::Result<Self> {
        let seconds = meter::cpu_backstop(limits) as libc::rlim_t;
        let most_stack = crate::exec::ceilings().iter().find(|ceiling| ceiling.option == 's');
        let stack = most_stack.map_or(limits.stack, |most| most.value.min(limits.stack));
        let restrict = move || {
            for (resource, value) in
                [(libc::RLIMIT_CPU, seconds), (libc::RLIMIT_CORE, 0), (libc::RLIMIT_STACK, stack)]
            {
                // SAFETY: reads only the limit that it is given.
                unsafe {
                    libc::setrlimit(resource, &libc::rlimit { rlim_cur: value, rlim_max: value })
                };
            }
            Ok(())
        };
        // SAFETY: the closure makes only system calls, so it is safe after `fork`.
        let child = unsafe { command.process_group(0).pre_exec(restrict) }.spawn()?;
        Ok(Self(child.id() as libc::pid_t))
    }

    pub fn ends_within(&mut self, pause: Duration) -> io::Result<bool> {
        std::thread::sleep(pause);
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: `siginfo_t` is plain numbers, and the pointer is to our own local.
        unsafe {
            let mut found: libc::siginfo_t = std::mem::zeroed();
            match libc::waitid(libc::P_PID, self.0 as libc::id_t, &mut found, flags) {
                -1 => Err(io::Error::last_os_error()),
                _ => Ok(found.si_signo != 0),
            }
        }
    }

    pub fn sample(&mut self) -> Result<Sample> {
        let listing = Command::new("/bin/ps")
            .args(["-A", "-o", "pgid=", "-o", "rss=", "-o", "time=", "-o", "state="])
            .env_clear()
            .stdin(Stdio::null())
            .output()
            .context("cannot measure the program with /bin/ps")?;
        ensure!(listing.status.success(), "cannot measure the program: /bin/ps failed");
        Ok(add_up(&String::from_utf8_lossy(&listing.stdout), self.0))
    }

    /// Ends what still runs. Returns the first process's ending, and the run's totals.
    pub fn finish(self) -> io::Result<(Ending, Sample)> {
        // SAFETY: both take only numbers. The second reaches a first process that left the group.
        unsafe {
            libc::kill(-self.0, libc::SIGKILL);
            libc::kill(self.0, libc::SIGKILL);
        }
        loop {
            if let Some(reaped) = status::reap(self.0, 0)?
                && let Some(ending) = reaped.ending
            {
                return Ok((ending, Sample { cpu: reaped.cpu, ..Sample::default() }));
            }
        }
    }
}

fn add_up(listing: &str, group: libc::pid_t) -> Sample {
    let mut sample = Sample::default();
    for line in listing.lines() {
        if let [id, kibibytes, time, state] = line.split_whitespace().collect::<Vec<_>>()[..]
            && id.parse() == Ok(group)
        {
            let parts = time.split(':').filter_map(|part| part.parse::<f64>().ok());
            let seconds = parts.fold(0.0, |total, part| total * 60.0 + part);
            sample.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
            sample.memory += kibibytes.parse().unwrap_or(0) * 1024;
            sample.tasks += 1;
            sample.runnable |= state.starts_with('R');
        }
    }
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_groups_own_lines_are_added_up() {
        let sample = add_up("  7  100 1:02.50 S+\n 70  999 0:09.00 R\n  7   28 0:00.25 R\n", 7);
        assert_eq!((sample.memory, sample.tasks, sample.runnable), (128 * 1024, 2, true));
        assert_eq!(sample.cpu, Duration::from_millis(62_750));
    }
}
