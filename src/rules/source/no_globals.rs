//! `no-globals`: functions must not share a variable that outlives their calls. Constants may.
//!
//! A beginner who keeps the data in globals never learns to use parameters and returned values.
//!
//! ```python
//! LIMIT = 10          # met
//! seen = []
//! def note(item):
//!     seen.append(item)   # broken
//! ```

use super::facts::{Facts, LastingVariable, Topic, VariableKind};
use crate::rules::{RuleFindings, remark};

pub(super) fn decide(facts: &dyn Facts) -> RuleFindings {
    let mut findings = RuleFindings::default();
    for LastingVariable { name, place, kind } in facts.lasting_variables() {
        let (faults, doubts) = (&mut findings.faults, &mut findings.doubts);
        let (list, words) = match &kind {
            VariableKind::Global => (faults, "is a global variable"),
            VariableKind::StaticMember(class) => (
                faults,
                &*format!(
                    "is a static member of `{class}`, which is a global variable by another name"
                ),
            ),
            VariableKind::StaticLocal => (
                faults,
                "is a static local variable, which keeps its value between calls as a global does",
            ),
            VariableKind::DeclaredGlobal => {
                (faults, "is a global variable: this `global` statement makes it one")
            }
            VariableKind::ChangedGlobal => {
                (faults, "is a global variable: it is made outside this function, and changed here")
            }
            VariableKind::ReadGlobal => {
                (faults, "is a global variable: this function uses it without being passed it")
            }
            VariableKind::ChangedStatic => (
                faults,
                "is changed here and keeps its value between calls, so it is a global variable by another name",
            ),
            VariableKind::GlobalOrFunction => (doubts, "could be a function or a global variable"),
            VariableKind::UnmarkedConstant => (
                doubts,
                "could be a constant or a global variable: it does not seem to change, but its name is not in capitals",
            ),
            VariableKind::ResetConstant => (
                doubts,
                "could be a constant or a global variable: its name is in capitals, but it is set more than once",
            ),
            VariableKind::SharedObject => (
                doubts,
                "holds an object that all calls share, which may or may not count as a global variable",
            ),
        };
        list.push(remark(format!("`{name}` {words}"), Some(place)));
    }
    findings.doubts.extend(facts.gaps(Topic::Variables));
    findings
}
