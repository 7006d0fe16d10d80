//! `ban`: none of the named calls, headers and constructs may stand anywhere in the code.
//!
//! The library could do the work that the exercise is there to teach. A function that the student
//! wrote is not the banned one, whatever its name.
//!
//! ```python
//! def smallest(items):
//!     return sorted(items)[0]   # broken, with `calls = ["sorted"]`
//! ```

use super::facts::Facts;
use super::search::{Found, search};
use crate::model::Features;
use crate::rules::language::Feature;
use crate::rules::{RuleFindings, remark};

pub(super) fn decide(facts: &dyn Facts, features: &Features) -> RuleFindings {
    let mut findings = RuleFindings::default();
    for feature in Feature::all(features).filter(|&it| facts.language().lacks(it).is_none()) {
        let Found { action, uses, doubts } = search(facts, feature, false, |_| true);
        if uses.is_empty() {
            findings.doubts.extend(doubts);
        }
        let message = format!("the program must not {action}");
        findings.faults.extend(uses.into_iter().map(|it| remark(&message, Some(it.site.place))));
    }
    findings
}
