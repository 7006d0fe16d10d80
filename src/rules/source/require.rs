//! `require`: each of the named calls, headers and constructs must stand in code that can run.
//!
//! An exercise on one feature can be passed without it, and a line that never runs is no practice.
//!
//! ```python
//! def unused():
//!     while True: pass
//! print(6)   # broken, with `constructs = ["while"]`
//! ```

use super::facts::{Facts, Use};
use super::graph::CallCertainty;
use super::search::{Found, search};
use crate::model::Features;
use crate::rules::language::Feature;
use crate::rules::{RuleFindings, remark};

pub(super) fn decide(facts: &dyn Facts, features: &Features) -> RuleFindings {
    let in_use = facts.graph().in_use(CallCertainty::Possible);
    let can_run = |it: &Use| !it.site.is_dead && it.site.owner.is_none_or(|owner| in_use[owner]);
    let mut findings = RuleFindings::default();
    for feature in Feature::all(features) {
        if let Some(reason) = facts.language().lacks(feature) {
            findings.doubts.push(remark(reason, None));
            continue;
        }
        let is_standard = |name: &str| name.rsplit_once("::").is_some_and(|it| it.0 == "std");
        let takes_own = !matches!(feature, Feature::Call(name) if is_standard(name));
        let Found { action, uses, doubts } = search(facts, feature, takes_own, |it| in_use[it]);
        if uses.iter().any(can_run) {
            continue;
        }
        if doubts.is_empty() {
            let message = format!("the program must {action}, but never does");
            findings.faults.push(remark(message, facts.start()));
        }
        findings.doubts.extend(doubts);
    }
    findings
}
