//! Finds the code that can never run.

use std::collections::HashSet;

use crate::syntax::{Forest, Node};

/// What follows a `return`, what stands under `if (false)`, and what `sizeof` only looks at.
pub fn dead_code(forest: &Forest) -> HashSet<usize> {
    let mut dead = HashSet::new();
    let is_entry = |node: Node| matches!(node.kind(), "labeled_statement" | "case_statement");
    for node in forest.nodes() {
        let condition = node.field("condition").map(Node::bare).map(|it| match it.text() {
            "True" | "False" if !it.is("identifier") => it.kind(),
            text => text,
        });
        let never: Vec<_> = match (node.kind(), condition) {
            _ if dead.contains(&node.id) => continue,
            ("if_statement", Some("0" | "false")) => node.fields("consequence").collect(),
            ("if_statement", Some("1" | "true")) => node.fields("alternative").collect(),
            ("while_statement" | "for_statement", Some("0" | "false")) => {
                node.fields("body").collect()
            }
            ("sizeof_expression" | "decltype", _) => vec![node],
            ("compound_statement" | "block", _) => {
                let leaves = |it: &Node| {
                    matches!(
                        it.kind(),
                        "return_statement" | "break_statement" | "continue_statement"
                    )
                };
                node.children().skip_while(|it| !leaves(it)).skip(1).collect()
            }
            _ => continue,
        };
        let is_closed = |part: &Node| !part.subtree().any(is_entry);
        dead.extend(
            never.into_iter().take_while(is_closed).flat_map(Node::subtree).map(|it| it.id),
        );
    }
    dead
}
