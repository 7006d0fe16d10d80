//! The rule that asks for recursion.

use super::Analysis;
use super::literal::Trail;
use super::resolve::CallCertainty;
use super::syntax::Node;
use crate::model::Remark;
use crate::rules::{RuleFindings, remark};

pub(super) fn decide(program: &Analysis, touching: Option<&str>) -> RuleFindings {
    let in_use = program.calls.in_use(CallCertainty::Indirect);
    let (used, unused): (Vec<_>, Vec<_>) = program
        .calls
        .recursive(CallCertainty::Sure)
        .into_iter()
        .partition(|&function| in_use[function]);
    match touching {
        _ if used.is_empty() => without_recursion(program, &unused),
        Some(literal) if !touches(program, &used, literal) => {
            let message = format!(
                "nothing shows that the recursion deals with `{literal}`: \
                 no recursive function, nor anything it calls, writes it"
            );
            let doubt = program.at(program.outline.functions[used[0]].node, message);
            RuleFindings { faults: Vec::new(), doubts: vec![doubt] }
        }
        _ => RuleFindings::default(),
    }
}

fn without_recursion(program: &Analysis, unused: &[usize]) -> RuleFindings {
    let in_use = program.calls.in_use(CallCertainty::Possible);
    let mut doubts = suspects(program, |function| in_use[function]);
    doubts.extend(program.gaps(|function| calls_own_code(program, function)));
    if !doubts.is_empty() {
        return RuleFindings { faults: Vec::new(), doubts };
    }
    let functions = &program.outline.functions;
    let never_called = |&index: &usize| {
        let message =
            format!("{} is recursive, but the program never calls it", functions[index].title());
        program.at(functions[index].node, message)
    };
    let mut faults: Vec<_> = unused.iter().map(never_called).collect();
    if faults.is_empty() {
        let place = program.start();
        faults.push(remark("no function calls itself, directly or through others", place));
    }
    RuleFindings { faults, doubts }
}

/// Functions that are recursive on some reading of their calls.
pub(super) fn suspects(program: &Analysis, matters: impl Fn(usize) -> bool) -> Vec<Remark> {
    let doubt = |index: usize| {
        let function = &program.outline.functions[index];
        let message = format!(
            "{} may be recursive, but it is not certain which function each call means",
            function.title()
        );
        program.at(function.node, message)
    };
    let suspects = program.calls.recursive(CallCertainty::Possible).into_iter();
    suspects.filter(|&function| matters(function)).map(doubt).collect()
}

/// Whether a function that was not understood names any function, and so could hide a call.
pub(super) fn calls_own_code(program: &Analysis, function: Node) -> bool {
    let words = function.fields("body").flat_map(Node::subtree);
    words
        .map(Node::text)
        .any(|word| word == "[" || !program.outline.functions_named(word).is_empty())
}

fn touches(program: &Analysis, recursive: &[usize], literal: &str) -> bool {
    let trail = Trail::follow(program, literal);
    let is_reached = program.calls.reached(recursive.iter().copied(), CallCertainty::Indirect);
    let is_used_there = |node: Node| program.outline.owner(node).is_some_and(|it| is_reached[it]);
    let is_signature = |node: Node| {
        node.role() == "declarator" || node.ancestors().any(|outer| outer.is("parameter_list"))
    };
    program
        .live_nodes()
        .any(|node| trail.is_written(node) && is_used_there(node) && !is_signature(node))
}
