//! Whether a run is in a sleep that outlasts its wall limit.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use super::{hex, read, solitude};

/// The meter's clock is coarse, so a sleep that ends near the limit is waited for.
const MARGIN: Duration = Duration::from_millis(250);

pub fn outlasts(pid: i32, started: Instant, wall_left: Duration) -> bool {
    let needed = wall_left.saturating_add(wall_left / 10).saturating_add(MARGIN);
    let is_long = || time_left(pid, started).is_some_and(|left| left > needed);
    if !is_long() {
        return false;
    }
    // The status counts the thread's wakings. If it stays the same, all was read of one sleep.
    let (status, call) = (read(pid, "status"), read(pid, "syscall"));
    status.as_ref().is_some_and(|status| status.contains("\nState:\tS"))
        && solitude::is_only_thread(pid)
        && solitude::is_deaf_to_signals(pid)
        && is_long()
        && call == read(pid, "syscall")
        && status == read(pid, "status")
}

/// At least this much of the sleep is still to come.
fn time_left(pid: i32, started: Instant) -> Option<Duration> {
    const MONOTONIC: u64 = libc::CLOCK_MONOTONIC as u64;
    const REALTIME: u64 = libc::CLOCK_REALTIME as u64;
    const ABSOLUTE: u64 = libc::TIMER_ABSTIME as u64;
    let call = read(pid, "syscall")?;
    let (number, arguments) = call.split_once(' ')?;
    let arguments: Vec<u64> = arguments.split(' ').map(hex).collect::<Option<_>>()?;
    let time = |address: u64, nanoseconds_per_unit: u64| {
        let mut words = [[0; 8]; 2];
        let memory = File::open(format!("/proc/{pid}/mem")).ok()?;
        memory.read_exact_at(words.as_flattened_mut(), address).ok()?;
        let [seconds, units] = words.map(u64::from_ne_bytes);
        let rest = Duration::from_nanos(units.checked_mul(nanoseconds_per_unit)?);
        Duration::from_secs(seconds).checked_add(rest)
    };
    // The sleep began no earlier than the run.
    let relative = |address, unit| time(address, unit)?.checked_sub(started.elapsed());
    match (number.parse().ok()?, &arguments[..]) {
        (libc::SYS_pause, _) | (libc::SYS_select | libc::SYS_pselect6, &[0, _, _, _, 0, ..]) => {
            Some(Duration::MAX)
        }
        (libc::SYS_select, &[0, _, _, _, length, ..]) => relative(length, 1000),
        (libc::SYS_nanosleep, &[length, ..])
        | (libc::SYS_pselect6, &[0, _, _, _, length, ..])
        | (libc::SYS_clock_nanosleep, &[REALTIME | MONOTONIC, 0, length, ..]) => {
            relative(length, 1)
        }
        (libc::SYS_clock_nanosleep, &[MONOTONIC, ABSOLUTE, deadline, ..]) => {
            time(deadline, 1)?.checked_sub(clock_gettime(ClockId::Monotonic).try_into().ok()?)
        }
        _ => None,
    }
}
