//! `no-class`: no class may hold the program's functions. One that only holds data may stay.
//!
//! The fields of such a class serve as globals do, so it is the usual way around `no-globals`.
//!
//! ```python
//! class Game:
//!     def __init__(self): self.board = []   # met, with this alone
//!     def play(self):                       # broken
//!         while self.board: self.board.pop()
//! ```

use super::facts::{Class, Facts, Method, Topic};
use super::graph::CallCertainty;
use crate::rules::{RuleFindings, remark};

/// How far a method goes beyond looking after its own data.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Data,
    Helper,
    Work,
}

pub(super) fn decide(facts: &dyn Facts) -> RuleFindings {
    let mut findings = RuleFindings::default();
    let recursive = facts.graph().recursive(CallCertainty::Sure);
    for class in facts.classes() {
        let roles = class.methods.iter().map(|it| (role(&class, it, &recursive), it.function));
        let methods: Vec<_> = roles.filter(|(role, _)| *role > Role::Data).collect();
        let names: Vec<_> =
            methods.iter().take(4).map(|(_, it)| facts.function(*it).title).collect();
        let names = names.join(", ") + if methods.len() > 4 { " and others" } else { "" };
        let (list, words) = match methods.iter().map(|(role, _)| *role).max() {
            Some(Role::Work) => (&mut findings.faults, "holds functions"),
            Some(_) => {
                (&mut findings.doubts, "is data with small helpers, which may or may not count")
            }
            None => continue,
        };
        list.push(remark(format!("{} {words}: {names}", class.title), Some(class.place)));
    }
    findings.doubts.extend(facts.gaps(Topic::Classes));
    findings
}

fn role(class: &Class, method: &Method, recursive: &[usize]) -> Role {
    match method {
        _ if recursive.contains(&method.function) => Role::Work,
        Method { is_special: true, .. } => Role::Data,
        _ if !class.has_data => Role::Work,
        Method { is_accessor: true, .. } => Role::Data,
        Method { is_small: true, .. } => Role::Helper,
        _ => Role::Work,
    }
}
