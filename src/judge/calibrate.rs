//! The time limit of a Kattis package that leaves it to the speed of its accepted solutions.

use std::time::Duration;

use anyhow::Result;

use super::{Judge, Runner};
use crate::exec;
use crate::model::Limits;

const WHILE_MEASURING: Duration = Duration::from_secs(60);

impl Judge<'_> {
    /// Solutions that cannot be built here are passed over. With none left, the default stands.
    pub(super) fn calibrated_limits(&self) -> Result<Limits> {
        let Some(calibration) = &self.problem.calibration else { return Ok(self.limits) };
        let mut slowest = None;
        for path in &calibration.solutions {
            let built = match self.builder.solution(path, self.problem) {
                Ok(built) => built,
                Err(error) if exec::interrupted() => return Err(error),
                Err(_) => continue,
            };
            let runner = Runner::new(self, &built.program, self.limits.with_cpu(WHILE_MEASURING));
            for prepared in self.every_case() {
                slowest = slowest.max(Some(self.examine(&runner, prepared, Runner::run)?.run.cpu));
            }
        }
        let Some(slowest) = slowest else { return Ok(self.limits) };
        let steps = (slowest.as_secs_f64() * calibration.multiplier
            / calibration.resolution.as_secs_f64())
        .ceil();
        Ok(self.limits.with_cpu(calibration.resolution.saturating_mul(steps.max(1.0) as u32)))
    }
}
