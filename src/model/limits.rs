//! What one run may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Resource;
use crate::text;

pub const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    /// Bytes resident, over the whole process tree.
    pub memory: u64,
    /// Bytes written to standard output.
    pub output: u64,
    /// Bytes that the run may add to its folder.
    pub disk: u64,
    /// Threads included.
    pub processes: u32,
    pub stack: u64,
}

impl Limits {
    pub const USUAL_STACK: u64 = 8 * MIB;

    /// What a compiler or a checker gets unless the problem says otherwise.
    pub const TOOL: Self = Self {
        cpu: Duration::from_secs(30),
        wall: Self::wall_for(Duration::from_secs(30)),
        memory: 2048 * MIB,
        output: 8 * MIB,
        disk: 512 * MIB,
        processes: 256,
        stack: Self::USUAL_STACK,
    };

    /// With another CPU limit, and the wall limit that goes with it.
    pub fn with_cpu(self, cpu: Duration) -> Self {
        Self { cpu, wall: Self::wall_for(cpu), ..self }
    }

    /// "2 s of CPU time".
    pub fn describe(&self, resource: Resource) -> String {
        match resource {
            Resource::Cpu => format!("{} s of CPU time", self.cpu.as_secs_f64()),
            Resource::Wall => format!("{} s on the clock", self.wall.as_secs_f64()),
            Resource::Memory => format!("{} of memory", text::size(self.memory)),
            Resource::Output => format!("{} of output", text::size(self.output)),
            Resource::Disk => format!("{} of files", text::size(self.disk)),
            Resource::Processes => format!("{} processes and threads", self.processes),
        }
    }

    /// Wall time is only a backstop for programs that sleep, so it is generous.
    pub const fn wall_for(cpu: Duration) -> Duration {
        cpu.saturating_mul(3).saturating_add(Duration::from_secs(2))
    }
}

impl Default for Limits {
    fn default() -> Self {
        let cpu = Duration::from_secs(2);
        Self {
            cpu,
            wall: Self::wall_for(cpu),
            memory: 512 * MIB,
            output: 8 * MIB,
            disk: 64 * MIB,
            processes: 128,
            stack: Self::USUAL_STACK,
        }
    }
}
