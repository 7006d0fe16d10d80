//! Proves that a run will never end within its limits, so that nobody need wait for it.
//!
//! The run must be one thread that no signal can steer (`solitude`). Then it is lost if it is in a
//! long `sleep`, or in a loop with a `period` that repeats for ever. Any doubt means no proof.

mod effect;
mod memory;
mod period;
mod places;
mod sleep;
mod solitude;
mod tracee;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::exec::meter::{Meter, Sample};
use crate::model::{Ending, Resource};
use tracee::Tracee;

/// The CPU time at the first look for a loop. Each later look comes at four times as much.
const FIRST_LOOK: Duration = Duration::from_millis(30);
/// A step takes up to 25 µs, so a right program is held up by a few percent.
const CPU_PER_STEP: Duration = Duration::from_micros(600);
/// Enough for a loop over a whole board.
const EXTRA_STEPS: usize = 8000;
const DISTURBED: &str = "the program was disturbed by a look for an endless loop";

/// Whether this helper's last slow run was endless. A program that loops on one case mostly loops
/// on the next, so only then is a long look worth its cost.
static EXPECTS_LOOP: AtomicBool = AtomicBool::new(false);

pub struct Lookout {
    pid: i32,
    started: Instant,
    next_look: Duration,
    /// The kernel's count of the run's reads and writes, a sample ago.
    transfers: Option<String>,
    /// `None` before the first look.
    extra_steps: Option<usize>,
    had_extra_steps: bool,
    stepping_cpu: Duration,
}

impl Lookout {
    pub fn new(pid: i32) -> Self {
        Self {
            pid,
            started: Instant::now(),
            next_look: FIRST_LOOK,
            transfers: None,
            extra_steps: None,
            had_extra_steps: false,
            stepping_cpu: Duration::ZERO,
        }
    }

    /// CPU time that the kernel has charged to the run, but that we caused.
    pub fn stepping_cpu(&self) -> Duration {
        self.stepping_cpu
    }

    /// The limit that the run is sure to pass. `Err` if looking has disturbed the run, which must
    /// then be made again.
    pub fn prove(&mut self, sample: &Sample, meter: &Meter) -> Result<Option<Resource>> {
        if meter.cpu_left().is_zero() && !self.had_extra_steps {
            EXPECTS_LOOP.store(true, Relaxed);
        }
        if sample.tasks != 1 {
            Ok(None)
        } else if !sample.runnable {
            let is_lost = sleep::outlasts(self.pid, self.started, meter.wall_left());
            Ok(is_lost.then_some(Resource::Wall))
        } else if self.is_look_due(sample.cpu) && self.loops(sample.cpu)? {
            EXPECTS_LOOP.store(true, Relaxed);
            Ok(Some(meter.first_limit_of_a_loop()))
        } else {
            Ok(None)
        }
    }

    /// The run's own timers went on while it was held, so one that killed it may have been early.
    pub fn vouch_for(&self, ending: Ending) -> Result<Ending> {
        use libc::{SIGALRM, SIGPROF, SIGVTALRM, SIGXCPU};
        let is_timed = matches!(ending, Ending::Signalled(SIGALRM | SIGVTALRM | SIGPROF | SIGXCPU));
        ensure!(!is_timed || self.stepping_cpu.is_zero(), DISTURBED);
        Ok(ending)
    }

    /// A run that reads or writes has no period that we could prove, and is the easiest to disturb.
    fn is_look_due(&mut self, cpu: Duration) -> bool {
        if cpu < self.next_look {
            return false;
        }
        let now = Some(read(self.pid, "io").unwrap_or_default());
        std::mem::replace(&mut self.transfers, now) == self.transfers
    }

    fn loops(&mut self, cpu: Duration) -> Result<bool> {
        (self.next_look, self.transfers) = (cpu.saturating_mul(4), None);
        let Some(before) = tracee::cpu_time(self.pid) else { return Ok(false) };
        let Some(mut tracee) = Tracee::stop(self.pid)? else { return Ok(false) };
        let extra = self.extra_steps.get_or_insert_with(|| {
            self.had_extra_steps = EXPECTS_LOOP.swap(false, Relaxed);
            if self.had_extra_steps { EXTRA_STEPS } else { 0 }
        });
        let earned = (cpu.as_micros() / CPU_PER_STEP.as_micros()) as usize;
        let mut steps = EXTRA_STEPS.min(earned + *extra);
        let is_proven = period::find(&mut tracee, &mut steps).is_some();
        *extra = steps.min(*extra);
        self.stepping_cpu += tracee::cpu_time(self.pid).unwrap_or(before).saturating_sub(before);
        Ok(is_proven)
    }
}

fn read(pid: i32, name: &str) -> Option<String> {
    let bytes = std::fs::read(format!("/proc/{pid}/{name}")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok()
}
