//! Conditions that are written as they are said: `c == 'a' or 'e'`, and in C `0 < x < 9`.

use super::Source;
use super::operators::{COMPARISONS, slip_at};
use super::proposal::Proposal;
use crate::model::Slip;
use crate::syntax::Node;

const LITERALS: [&str; 5] =
    ["char_literal", "number_literal", "string_literal", "string", "integer"];

pub fn proposals(source: &Source, node: Node) -> Option<Proposal> {
    let (left, right) = (node.field("left")?, node.field("right")?);
    let slip = slip_at(node, Slip::Condition);
    if ["||", "or", "&&", "and"].iter().any(|it| node.says(it)) && right.is_any(&LITERALS) {
        let earlier = left.subtree().filter(|it| it.says("==") || it.says("!=")).last()?;
        let start = &source.text[earlier.bytes().start..earlier.children().last()?.bytes().start];
        return Some(
            Proposal::replacing(slip, 1, right, format!("{start}{}", right.text())).alike(start),
        );
    }
    let compares =
        |it: Node| it.is("binary_expression") && COMPARISONS[..4].iter().any(|sign| it.says(sign));
    let middle = left.field("right").filter(|_| compares(node) && compares(left))?;
    Some(Proposal::appending(slip, 1, left, &format!(" && {}", middle.text())).alike("a chain"))
}
