//! What a search may spend. It counts runs and builds, so that it ends alike on every machine.

use std::cell::Cell;
use std::time::Duration;

/// A unit is a run of a small compiled program, which takes about a millisecond.
const UNITS: usize = 6000;
/// Only a slow program comes to this before its units are spent.
const MOST_TIME: Duration = Duration::from_secs(30);

pub const RUN: usize = 1;
pub const PYTHON_RUN: usize = 3;
pub const TEST_RUN: usize = 40;
pub const TIME_OUT: usize = 100;
pub const BUILD: usize = 150;
pub const PROOF: usize = 200;

#[derive(Default)]
pub struct Budget {
    units: Cell<usize>,
    time: Cell<Duration>,
}

impl Budget {
    pub fn spend(&self, units: usize, time: Duration) {
        self.units.set(self.units.get() + units);
        self.time.set(self.time.get() + time);
    }

    pub fn is_spent(&self) -> bool {
        self.units.get() >= UNITS || self.is_out_of_time()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.time.get() >= MOST_TIME
    }
}
