//! `recursion`: a function that the program reaches must call itself, directly or through others.
//!
//! An exercise on recursion can be passed with a loop, and its output would not show that.
//!
//! ```python
//! def total(items):
//!     return items[0] + total(items[1:]) if items else 0   # met; `return sum(items)` is broken
//! ```

use super::facts::{Facts, Topic};
use super::graph::CallCertainty;
use crate::model::Remark;
use crate::rules::{RuleFindings, remark};

pub(super) fn decide(facts: &dyn Facts, touching: Option<&str>) -> RuleFindings {
    let in_use = facts.graph().in_use(CallCertainty::Indirect);
    let recursive = facts.graph().recursive(CallCertainty::Sure);
    let (used, unused): (Vec<_>, Vec<_>) = recursive.into_iter().partition(|&it| in_use[it]);
    match touching {
        _ if used.is_empty() => without_recursion(facts, &unused),
        Some(literal) if !touches(facts, &used, literal) => {
            let message = format!(
                "nothing shows that the recursion deals with `{literal}`: \
                 no recursive function, nor anything it calls, writes it"
            );
            let doubt = remark(message, Some(facts.function(used[0]).site.place));
            RuleFindings { faults: Vec::new(), doubts: vec![doubt] }
        }
        _ => RuleFindings::default(),
    }
}

fn without_recursion(facts: &dyn Facts, unused: &[usize]) -> RuleFindings {
    let in_use = facts.graph().in_use(CallCertainty::Possible);
    let mut doubts = suspects(facts, |function| in_use[function]);
    doubts.extend(facts.gaps(Topic::Recursion));
    if !doubts.is_empty() {
        return RuleFindings { faults: Vec::new(), doubts };
    }
    let never_called =
        |&index: &usize| about(facts, index, "is recursive, but the program never calls it");
    let mut faults: Vec<_> = unused.iter().map(never_called).collect();
    if faults.is_empty() {
        faults.push(remark("no function calls itself, directly or through others", facts.start()));
    }
    RuleFindings { faults, doubts }
}

/// Functions that are recursive on some reading of their calls.
pub(super) fn suspects(facts: &dyn Facts, matters: impl Fn(usize) -> bool) -> Vec<Remark> {
    let doubt = "may be recursive, but it is not certain which function each call means";
    let suspects = facts.graph().recursive(CallCertainty::Possible).into_iter();
    suspects.filter(|&it| matters(it)).map(|it| about(facts, it, doubt)).collect()
}

fn about(facts: &dyn Facts, index: usize, words: &str) -> Remark {
    let function = facts.function(index);
    remark(format!("{} {words}", function.title), Some(function.site.place))
}

fn touches(facts: &dyn Facts, recursive: &[usize], literal: &str) -> bool {
    let is_reached = facts.graph().reached(recursive.iter().copied(), CallCertainty::Indirect);
    facts.writers(literal).into_iter().any(|function| is_reached[function])
}
