//! In Python: a missing `f`, `self.` or `()`, and a result that is not kept.

use super::proposal::Proposal;
use super::template::BRACES;
use super::variables::Variables;
use crate::model::Slip;
use crate::syntax::Node;
use crate::text::is_among;

/// These give a new text, and leave their own as it is.
const TEXT_METHODS: &str = "lower upper strip lstrip rstrip title capitalize replace split";
const OTHER_METHODS: &str =
    "isdigit isalpha isupper islower keys values items sort reverse pop copy";

pub fn proposals(variables: &Variables, node: Node) -> Vec<Proposal> {
    let (text, mut found) = (node.text(), Vec::new());
    let is_formatted = node.parent().is_some_and(|it| it.says("format"));
    if node.is("string") && text.starts_with(['"', '\'']) && BRACES.is_match(text) && !is_formatted
    {
        found.push(Proposal::replacing(Slip::Placeholder, 1, node, format!("f{text}")).alike("f"));
    }
    let is_variable = node.is("identifier") && !matches!(node.role(), "attribute" | "name");
    let in_method =
        node.function().and_then(|it| it.field("parameters")).filter(|it| it.mentions("self"));
    if is_variable && in_method.is_some_and(|it| !it.mentions(text)) {
        let member = format!("self.{text}");
        let class = node.ancestors().find(|it| it.is("class_definition"));
        let names_it = |it: Node| it.text() == member || (it.role() == "name" && it.text() == text);
        if class.is_some_and(|it| it.subtree().any(names_it)) {
            found.push(Proposal::replacing(Slip::MissingSelf, 1, node, member));
        }
    }
    let name = node.field("attribute").or(is_variable.then_some(node)).map_or("", Node::text);
    let is_method =
        node.is("attribute") && (is_among(TEXT_METHODS, name) || is_among(OTHER_METHODS, name));
    if (is_method || variables.is_function(name)) && node.role() != "function" {
        found.push(Proposal::appending(Slip::MissingCall, 1, node, "()"));
    }
    let owner =
        node.field("function").and_then(|it| it.field("object")).filter(|it| it.is("identifier"));
    let is_dropped = node.has_parent("expression_statement")
        && node.callee().is_some_and(|it| is_among(TEXT_METHODS, it));
    if let Some(owner) = owner.filter(|_| is_dropped) {
        found.push(Proposal::replacing(
            Slip::DroppedResult,
            1,
            node,
            format!("{} = {text}", owner.text()),
        ));
    }
    found
}
