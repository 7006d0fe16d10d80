//! A wrong number or truth value, and a result that is one off.

use std::collections::BTreeSet;

use super::Source;
use super::operators::{COMPARISONS, slip_at};
use super::proposal::Proposal;
use super::variables::Variables;
use crate::model::Slip;
use crate::syntax::Node;

const NUMBERS: [&str; 4] = ["number_literal", "preproc_arg", "integer", "float"];
const MOST_BORROWED: usize = 4;

/// The slips that `audit` plants too.
pub fn common(node: Node) -> Vec<Proposal> {
    let others = match (node.kind(), written(node)) {
        ("true" | "false", _) => {
            let opposites = [["true", "false"], ["True", "False"]];
            let pair = opposites.into_iter().find(|pair| pair.contains(&node.text()));
            let other = pair.into_iter().flatten().filter(|it| *it != node.text());
            return other.map(|it| Proposal::replacing(Slip::Constant, 2, node, it)).collect();
        }
        (_, None) => Vec::new(),
        (_, Some(written)) => match (written.parse::<i32>(), written.parse::<f64>()) {
            (Ok(0), _) => vec!["1".into()],
            (Ok(number), _) => [1, -1].map(|step| (i64::from(number) + step).to_string()).into(),
            (_, Ok(number)) if written.contains('.') => vec![format!("{:?}", number + 1.0)],
            _ => Vec::new(),
        },
    };
    others.into_iter().map(|other| change(node, 2, other)).collect()
}

/// A new number comes from the old one or from the program, and never from an answer.
pub fn proposals(source: &Source, variables: &Variables) -> Vec<Proposal> {
    let whole = |node: Node| written(node)?.parse::<i32>().ok().map(i64::from);
    let own = BTreeSet::from_iter(source.code().filter_map(whole).filter(|it| *it > 2));
    let mut found = Vec::new();
    for node in source.code() {
        found.extend(without_step(node));
        found.extend(common(node));
        if let Some(number) = whole(node) {
            let scaled = [number * 10, number / 10].into_iter().filter(|it| *it > 2 && number > 2);
            let near = [-1].into_iter().filter(|_| number == 0 && is_start(node));
            let plain = [0, 1].into_iter().filter(|_| number > 2 && is_start(node));
            let borrowed = own.iter().copied().filter(|_| number > 2).take(MOST_BORROWED);
            let others = scaled.chain(near).chain(plain).chain(borrowed);
            found.extend(others.map(|other| change(node, 3, other.to_string())));
        }
        if may_be_one_off(node) && !variables.is_no_number(node) {
            let slip = slip_at(node, Slip::OffByOne);
            found.extend([" + 1", " - 1"].map(|step| Proposal::appending(slip, 3, node, step)));
        }
    }
    found
}

fn written(node: Node<'_>) -> Option<&str> {
    let text = Some(node.text()).filter(|_| node.is_any(&NUMBERS))?;
    let written = text.split(['/', ' ', '\t', '\r']).next()?;
    let is_whole = text[written.len()..].trim().is_empty() || text.contains("//");
    (is_whole && written.ends_with(|last: char| last.is_ascii_digit())).then_some(written)
}

fn change(node: Node, rarity: u8, other: String) -> Proposal {
    let (start, written) = (node.bytes().start, written(node).unwrap_or_default());
    let slip = if is_start(node) && !node.has_parent("return_statement") {
        Slip::FirstValue
    } else {
        slip_at(node, Slip::Constant)
    };
    // Zeros and ones stand everywhere, for many reasons.
    let around = node.parent().filter(|_| ["0", "1"].contains(&written)).unwrap_or(node);
    let likeness = format!("{} {} {other}", around.text(), start - around.bytes().start);
    Proposal::new(slip, rarity, start..start + written.len(), other).alike(likeness)
}

/// A number that is a variable's or a function's whole value.
fn is_start(node: Node) -> bool {
    node.parent().is_some_and(|it| {
        it.is_any(&["init_declarator", "return_statement"])
            || (it.is_any(&["assignment", "assignment_expression"])
                && it.says("=")
                && !it.ancestors().any(|outer| outer.role() == "body" && is_loop_body(outer)))
    })
}

fn is_loop_body(node: Node) -> bool {
    node.parent().is_some_and(Node::is_loop)
}

/// `n - 1` as `n`.
fn without_step(node: Node) -> Option<Proposal> {
    let is_sum = node.is_any(&["binary_expression", "binary_operator"])
        && (node.says("+") || node.says("-"));
    let left = node.field("left").filter(|_| is_sum)?;
    let is_step = node.field("right")?.text() == "1";
    is_step.then(|| Proposal::replacing(slip_at(node, Slip::OffByOne), 1, node, left.text()))
}

/// A count or a position that is used as a bound, an index or a result.
fn may_be_one_off(node: Node) -> bool {
    let is_value = node.is_any(&["identifier", "call", "call_expression"]);
    let Some(parent) = node.parent().filter(|_| is_value) else { return false };
    let is_bound = || {
        COMPARISONS.iter().any(|it| parent.says(it))
            && parent.children().last() == Some(node)
            && slip_at(node, Slip::OffByOne) == Slip::LoopCondition
    };
    let callee = node.receiver().and_then(Node::callee);
    matches!(callee, Some("range" | "printf" | "print"))
        || matches!(node.role(), "index" | "subscript")
        || parent.is_any(&["return_statement", "slice", "subscript_argument_list"])
        || is_bound()
}
