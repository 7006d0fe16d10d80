//! Stands in for the proofs on processors other than x86-64.

use std::time::Duration;

use crate::exec::meter::{Meter, Sample};
use crate::model::{Ending, Resource};

pub struct Lookout;

impl Lookout {
    pub fn new(_pid: i32) -> Self {
        Self
    }

    pub fn stepping_cpu(&self) -> Duration {
        Duration::ZERO
    }

    pub fn prove(&mut self, _: &Sample, _: &Meter) -> anyhow::Result<Option<Resource>> {
        Ok(None)
    }

    pub fn vouch_for(&self, ending: Ending) -> anyhow::Result<Ending> {
        Ok(ending)
    }
}
