//! Many programs of a class print just the same, and reading output for its meaning takes time.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::digest::Digest;
use crate::model::{Execution, Finding};

const MOST_KEPT: usize = 32;
/// Hashing more would take as long as a plain comparison.
const LONGEST_OUTPUT: usize = 16 << 10;

/// The findings for runs of one case in which no check found a mistake, by a hash of the run.
#[derive(Default)]
pub struct PassedRuns(Mutex<HashMap<String, Vec<Finding>>>);

impl PassedRuns {
    /// `judge` must depend on nothing but the run's ending and output.
    pub fn findings(
        &self,
        run: &Execution,
        judge: impl FnOnce() -> Option<Vec<Finding>>,
    ) -> Option<Vec<Finding>> {
        let has_more = !run.files.is_empty() || !run.report.is_empty();
        if run.stdout.len() + run.stderr.len() > LONGEST_OUTPUT || has_more {
            return judge();
        }
        let key = Digest::default()
            .add(&run.stdout)
            .add(&run.stderr)
            .add(format!("{:?}", run.ending))
            .hex();
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(findings) = known().get(&key) {
            return Some(findings.clone());
        }
        let findings = judge()?;
        let mut known = known();
        if known.len() < MOST_KEPT && findings.iter().all(Finding::is_no_mistake) {
            known.insert(key, findings.clone());
        }
        Some(findings)
    }
}
