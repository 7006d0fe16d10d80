//! Hunts on a student's behalf while a class is graded. Nothing here touches a mark.

use anyhow::Result;

use super::search::Search;
use super::{Hunter, fingerprint};
use crate::digest::Digest;
use crate::exec;
use crate::judge::Judge;
use crate::model::{Failure, Program, SmallestFailure, is_withheld};

impl<'a> Hunter<'a> {
    /// `None` unless the problem asks for it. Its finds are never cases that students may not see.
    pub fn for_feedback(judge: &'a Judge<'a>) -> Result<Option<Self>> {
        if judge.problem.smallest_failure == SmallestFailure::Off {
            return Ok(None);
        }
        let (hidden, public): (Vec<_>, Vec<_>) =
            judge.problem.cases.iter().partition(|case| is_withheld(&case.name, case.disclosure));
        let mut hunter = Self::new(judge)?;
        hunter.barred = hidden.iter().map(|case| fingerprint(&case.input)).collect();
        hunter.seeks_rivals = judge.problem.smallest_failure == SmallestFailure::Always;
        // A find is shown with its arguments, so they must be those of a case that students see.
        hunter.supply.template = public.last().copied();
        Ok(Some(hunter))
    }

    /// `Err` means only that we were interrupted. Anything else is kept as `trouble`.
    pub fn smallest_failure(
        &self,
        program: &Program,
        passed_all: bool,
    ) -> Result<Option<Box<Failure>>> {
        if passed_all && self.judge.problem.smallest_failure == SmallestFailure::IfFailing {
            return Ok(None);
        }
        // Most of a class is right, and a hunt that finds nothing uses its whole budget.
        let budget = if passed_all { self.budget / 6 } else { self.budget };
        let (cache, key) = (&self.judge.builder.cache, self.key(program, budget));
        let stored = key.as_ref().and_then(|key| cache.get::<String>(key));
        if let Some(failure) = stored.and_then(|json| serde_json::from_str(&json).ok()) {
            return Ok(failure);
        }
        match Search::new(self, program).run(budget, &|| {}) {
            Ok(hunt) => {
                let failure = hunt.find.and_then(|find| find.result.failure);
                if let (Some(key), Ok(json)) = (key, serde_json::to_string(&failure)) {
                    cache.put(&key, &json);
                }
                Ok(failure)
            }
            Err(error) if exec::interrupted() => Err(error),
            Err(error) => {
                self.trouble.get_or_init(|| {
                    format!("some feedback has no smallest failing input: {error:#}")
                });
                Ok(None)
            }
        }
    }

    pub fn trouble(&self) -> Option<&str> {
        self.trouble.get().map(String::as_str)
    }

    fn key(&self, program: &Program, budget: usize) -> Option<String> {
        let judge = self.judge;
        let mut digest = Digest::default();
        digest.add("hunt").add(program.key.as_ref()?).add_all(&self.supply.keys()?);
        digest.add(&judge.problem.hash).add(judge.builder.sandbox.identity());
        Some(
            digest
                .add(format!("{:?} {:?} {} {budget}", judge.limits, program.typing, self.seed))
                .hex(),
        )
    }
}
