//! In Python: an item for a list, a text for a number, and the wrong method.

use super::operators::slip_at;
use super::proposal::Proposal;
use crate::model::Slip;
use crate::syntax::Node;

const MISTAKEN_CALLS: [(&str, &str); 12] = [
    ("append", "extend add"),
    ("extend", "append"),
    ("add", "append"),
    ("pop", "remove"),
    ("remove", "pop"),
    ("int", "float round"),
    ("float", "int"),
    ("min", "max"),
    ("max", "min"),
    ("tuple", "list"),
    ("list", "tuple"),
    ("any", "all"),
];
const WITHOUT_RESULT: [&str; 6] = ["append", "extend", "remove", "sort", "reverse", "insert"];

pub fn proposals(node: Node) -> Vec<Proposal> {
    let text = node.text();
    let mut changes: Vec<(Slip, u8, String)> = Vec::new();
    let mut collection = |rarity, text: String| changes.push((Slip::Collection, rarity, text));
    let is_added =
        node.role() == "right" && node.parent().is_some_and(|it| it.says("+=") || it.says("+"));
    let inside = || text.get(1..text.len() - 1).unwrap_or_default();
    match node.kind() {
        "tuple" if text.starts_with('(') => {
            collection(2, format!("[{}]", inside().trim_end_matches(',')))
        }
        "list" if node.children().count() == 1 && is_added => {
            collection(2, format!("({},)", inside()))
        }
        "list" if node.children().count() == 0 => collection(3, "()".to_owned()),
        "identifier" | "subscript" | "parenthesized_expression" if is_added => {
            collection(2, format!("[{}]", node.bare().text()));
            collection(2, format!("({},)", node.bare().text()));
        }
        _ => {}
    }
    // An index is taken for an item, or an item for an index.
    if let Some(index) = node.field("subscript").filter(|it| it.is("identifier")) {
        collection(2, index.text().to_owned());
    }
    if node.role() == "right" && node.has_parent("for_statement") {
        match (node.callee(), &node.arguments()[..]) {
            (Some("len"), _) => collection(1, format!("range({text})")),
            (Some("range"), [only]) if only.is("identifier") => {
                collection(2, format!("range(len({}))", only.text()))
            }
            (None, _) if node.is("identifier") => {
                ["range(len(_))", "range(_)", "_[:]"]
                    .iter()
                    .for_each(|it| collection(2, it.replace('_', text)));
            }
            _ => {}
        }
    }
    if node.has_parent("return_statement") && node.is_any(&["identifier", "call"]) {
        ["list", "tuple"].iter().for_each(|it| collection(3, format!("{it}({text})")));
    }
    if let Some(call) = node.field("right").filter(|_| node.is("assignment"))
        && call.callee().is_some_and(|it| WITHOUT_RESULT.contains(&it))
    {
        collection(1, call.text().to_owned());
    }
    if node.callee() == Some("input")
        && !matches!(node.receiver().and_then(Node::callee), Some("int" | "float" | "eval"))
        && !node.has_parent("attribute")
    {
        changes.extend(["int", "float"].map(|it| (Slip::Type, 1, format!("{it}({text})"))));
    }
    if is_added && node.is("identifier") && node.ancestors().any(|it| it.callee() == Some("print"))
    {
        changes.push((Slip::Type, 2, format!("str({text})")));
    }
    changes.extend(emptiness(node).map(|text| (slip_at(node, Slip::Condition), 1, text)));
    let name = node.parent().filter(|_| node.role() == "attribute").unwrap_or(node);
    let others = MISTAKEN_CALLS.iter().filter(|(it, _)| *it == text && name.role() == "function");
    let slip = if ["int", "float"].contains(&text) { Slip::Type } else { Slip::Collection };
    changes.extend(others.flat_map(|(_, it)| it.split(' ')).map(|it| (slip, 2, it.to_owned())));
    changes
        .into_iter()
        .map(|(slip, rarity, text)| Proposal::replacing(slip, rarity, node, text))
        .collect()
}

/// An empty list does not equal an empty tuple, and neither is `None`.
fn emptiness(comparison: Node) -> Option<String> {
    let [left, right] = Vec::from_iter(comparison.children())[..] else { return None };
    let operator = comparison.field("operators").filter(|it| ["==", "!="].contains(&it.text()))?;
    let is_empty = ["[]", "()", "None", "False"].contains(&right.text());
    (is_empty && left.is("identifier"))
        .then(|| format!("len({}) {} 0", left.text(), operator.text()))
}
