//! Decides from periodic samples when a run has passed a limit. Pure.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::model::{Ending, Limits, Resource};

/// A longer gap between samples means that the machine slept or stalled, not the program.
const LONGEST_GAP: Duration = Duration::from_millis(500);

/// What the whole process tree uses at one moment.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    /// Since the start.
    pub cpu: Duration,
    pub memory: u64,
    pub disk: u64,
    pub tasks: u32,
    /// Whether any thread is running or waiting for a CPU.
    pub runnable: bool,
}

pub struct Meter {
    limits: Limits,
    cpu: Duration,
    asleep: Duration,
    runnable: Duration,
}

/// A run may go a little past its limit, so that the judge can tell a borderline time.
fn cpu_cutoff(limits: &Limits) -> Duration {
    limits.cpu.saturating_add(limits.cpu / 4)
}

/// The seconds of CPU time at which the kernel should step in, should we fail to.
#[cfg(unix)]
pub fn cpu_backstop(limits: &Limits) -> u64 {
    cpu_cutoff(limits).as_secs().min(u32::MAX.into()) + 2
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        Self { limits, cpu: Duration::ZERO, asleep: Duration::ZERO, runnable: Duration::ZERO }
    }

    /// Takes a sample made `gap` after the one before. `Err` if the machine is hopelessly busy.
    pub fn observe(&mut self, sample: &Sample, gap: Duration) -> Result<Option<Resource>> {
        self.cpu = self.cpu.max(sample.cpu);
        *(if sample.runnable { &mut self.runnable } else { &mut self.asleep }) +=
            gap.min(LONGEST_GAP);
        let exceeded =
            self.exceeded(sample).or((self.wall() > self.limits.wall).then_some(Resource::Wall));
        let patience = self.limits.wall.saturating_mul(20).saturating_add(Duration::from_secs(60));
        ensure!(
            exceeded.is_some() || self.starved() < patience,
            "the machine is too busy: the program waited {} s for a processor",
            self.starved().as_secs()
        );
        Ok(exceeded)
    }

    /// The ending to report, given the run's totals: a limit counts even if no sample caught it.
    pub fn conclude(&mut self, ending: Ending, last: &Sample) -> Ending {
        self.cpu = self.cpu.max(last.cpu);
        match ending {
            Ending::Exceeded(_) => ending,
            #[cfg(unix)]
            Ending::Signalled(libc::SIGXFSZ) => Ending::Exceeded(Resource::Disk),
            _ => self.exceeded(last).map_or(ending, Ending::Exceeded),
        }
    }

    pub fn cpu(&self) -> Duration {
        self.cpu
    }

    /// Time spent waiting for a CPU, which is no fault of the program.
    pub fn starved(&self) -> Duration {
        self.runnable.saturating_sub(self.cpu)
    }

    fn wall(&self) -> Duration {
        self.asleep + self.runnable - self.starved()
    }

    fn exceeded(&self, sample: &Sample) -> Option<Resource> {
        [
            (sample.tasks > self.limits.processes, Resource::Processes),
            (sample.memory > self.limits.memory, Resource::Memory),
            (sample.disk > self.limits.disk, Resource::Disk),
            (self.cpu > cpu_cutoff(&self.limits), Resource::Cpu),
        ]
        .into_iter()
        .find_map(|(over, resource)| over.then_some(resource))
    }
}

/// For a run that is proven endless.
#[cfg(target_os = "linux")]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "nothing is proven there"))]
impl Meter {
    pub fn cpu_left(&self) -> Duration {
        self.limits.cpu.saturating_sub(self.cpu)
    }

    pub fn wall_left(&self) -> Duration {
        self.limits.wall.saturating_sub(self.wall())
    }

    pub fn first_limit_of_a_loop(&self) -> Resource {
        let until_cutoff = cpu_cutoff(&self.limits).saturating_sub(self.cpu);
        if self.wall_left() < until_cutoff { Resource::Wall } else { Resource::Cpu }
    }

    /// The ending that waiting would have given.
    pub fn skip_to(&mut self, resource: Resource) -> Ending {
        if resource == Resource::Cpu {
            self.cpu = self.cpu.max(self.limits.cpu);
        }
        Ending::Exceeded(resource)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAP: Duration = Duration::from_millis(100);

    /// Samples a run that gets `share` percent of a CPU until it is ended; gives the sample count.
    fn until_ended(runnable: bool, share: u32) -> Result<(Resource, u32)> {
        let mut meter = Meter::new(Limits::default());
        let mut count = 0;
        loop {
            count += 1;
            let sample = Sample { cpu: GAP * count * share / 100, runnable, ..Sample::default() };
            if let Some(resource) = meter.observe(&sample, GAP)? {
                return Ok((resource, count));
            }
        }
    }

    #[test]
    fn a_sleeper_is_ended_at_the_wall_limit() {
        assert_eq!(until_ended(false, 0).unwrap(), (Resource::Wall, 81));
    }

    #[test]
    fn a_busy_program_gets_a_quarter_more_than_its_cpu_limit() {
        assert_eq!(until_ended(true, 100).unwrap(), (Resource::Cpu, 26));
    }

    #[test]
    fn waiting_for_a_cpu_is_not_wall_time() {
        assert_eq!(until_ended(true, 10).unwrap(), (Resource::Cpu, 251));
    }

    #[test]
    fn hopeless_starvation_is_not_the_programs_fault() {
        assert!(until_ended(true, 0).unwrap_err().to_string().contains("too busy"));
    }

    #[test]
    fn a_suspended_machine_does_not_use_up_the_wall_limit() {
        let mut meter = Meter::new(Limits::default());
        assert_eq!(meter.observe(&Sample::default(), Duration::from_secs(3600)).unwrap(), None);
    }
}
