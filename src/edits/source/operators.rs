//! A wrong operator, operands in the wrong order, and a bound that is one off.

use super::Source;
use super::proposal::Proposal;
use super::variables::Variables;
use crate::model::Slip;
use crate::syntax::Node;

/// Each operator with what it is often mistaken for, and then what it seldom is.
const CONFUSIONS: [(&str, &str, &str); 31] = [
    ("<", "<= >", ">= == !="),
    ("<=", "< ==", ">= > !="),
    (">", ">= <", "<= == !="),
    (">=", "> ==", "<= < !="),
    ("==", "!=", "<= >= < >"),
    ("!=", "==", "< >"),
    ("&&", "||", ""),
    ("||", "&&", ""),
    ("and", "or", ""),
    ("or", "and", ""),
    ("+", "-", "*"),
    ("-", "+", "*"),
    ("*", "+", "/"),
    ("/", "*", "% //"),
    ("%", "/", "//"),
    ("&", "|", "% && and"),
    ("|", "&", "|| or"),
    ("+=", "-= =", "*="),
    ("-=", "+=", "="),
    ("*=", "+=", "="),
    ("/=", "*=", "%= //="),
    ("++", "--", ""),
    ("--", "++", ""),
    ("=", "", "+= == >= <="),
    ("%=", "", "/= //="),
    ("//", "", "/ %"),
    ("^", "", "**"),
    ("in", "", "not_in"),
    ("not in", "", "in"),
    ("is", "", "=="),
    ("is not", "", "!="),
];
const ONLY_IN_PYTHON: [&str; 5] = ["//", "//=", "**", "and", "or"];
const OPERATIONS: [&str; 8] = [
    "binary_expression",
    "assignment_expression",
    "update_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "augmented_assignment",
    "assignment",
];
pub const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// The slips that `audit` plants too.
pub fn common(node: Node) -> Vec<Proposal> {
    let not = node.parts().next().filter(|it| ["!", "not"].contains(&it.text()));
    if let Some(not) = not.filter(|_| node.is_any(&["unary_expression", "not_operator"])) {
        let end = node.children().next().map_or(not.bytes().end, |it| it.bytes().start);
        return vec![Proposal::new(slip_at(node, Slip::Condition), 2, not.bytes().start..end, "")];
    }
    let mut found = Vec::new();
    for (operator, often, _) in confusions(node) {
        // `<` for `<=` is commoner than any other.
        let rarity = |other: &str| if other.starts_with(&operator.kind()[..1]) { 1 } else { 2 };
        found.extend(often.split_whitespace().map(|it| swap(node, operator, rarity(it), it)));
        let is_bound = ["<", ">"].contains(&operator.text()) && node.role() == "condition";
        // `<=` goes one step too far; this stops one step short.
        if let Some(bound) = node.field("right").filter(|it| is_bound && !it.is("number_literal")) {
            let step = if operator.text() == "<" { " - 1" } else { " + 1" };
            found.push(Proposal::appending(slip_at(node, Slip::OffByOne), 2, bound, step));
        }
    }
    found
}

pub fn proposals(source: &Source, variables: &Variables, node: Node) -> Vec<Proposal> {
    let is_comparison = confusions(node).any(|(it, ..)| COMPARISONS.contains(&it.text()));
    let is_logic = node.says("&&") || node.says("||") || node.says("!");
    // Another operator seldom compiles with a text or a pointer.
    if !is_comparison && !is_logic && node.children().any(|it| variables.is_no_number(it)) {
        return Vec::new();
    }
    let mut found = common(node);
    if let Some(at) = node.text().find("=+").or(node.text().find("=-")).filter(|_| node.says("=")) {
        let (start, turned) =
            (node.bytes().start + at, format!("{}=", &node.text()[at + 1..at + 2]));
        found.push(Proposal::new(Slip::Operator, 1, start..start + 2, turned));
    }
    // A chain of tests on one value tends to have one slip in each.
    let subject = node.children().next().filter(|_| is_comparison).map(Node::text);
    for (proposal, subject) in common(node).into_iter().zip(subject) {
        let likeness = format!("{subject} {}", proposal.edit.splices[0].text);
        found.push(proposal.alike(likeness));
    }
    let is_statement = node.has_parent("expression_statement");
    for (operator, _, seldom) in confusions(node) {
        let fits = |other: &&str| match *other {
            "==" | ">=" | "<=" if operator.text() == "=" => {
                !is_statement && node.bare_role() == "condition"
            }
            "+=" if operator.text() == "=" => node.ancestors().any(Node::is_loop),
            "%" | "%=" if variables.has_fraction(node) => false,
            "&&" | "||" => !source.is_python,
            other => source.is_python || !ONLY_IN_PYTHON.contains(&other),
        };
        let others = seldom.split_whitespace().filter(fits);
        found.extend(others.map(|it| swap(node, operator, 2, &it.replace('_', " "))));
        if operator.text() == "==" && is_statement {
            found.push(swap(node, operator, 1, "="));
        }
        if let [left, right] = Vec::from_iter(node.children())[..]
            && ["-", "/", "%", "//", "+"].contains(&operator.text())
            && (source.is_python || operator.text() != "+")
        {
            found.push(exchange(source, left, right));
        }
    }
    let arguments = if node.reads_input() { Vec::new() } else { node.arguments() };
    let is_plain = |it: &Node| !it.is_any(&["string_literal", "string", "keyword_argument"]);
    let pairs = arguments.windows(2).filter(|pair| pair.iter().all(is_plain));
    let pairs = pairs.filter(|it| variables.is_no_number(it[0]) == variables.is_no_number(it[1]));
    found.extend(pairs.map(|pair| exchange(source, pair[0], pair[1])));
    found
}

/// Any slip in a condition is told as that.
pub fn slip_at(node: Node, otherwise: Slip) -> Slip {
    let is_in_head = |it: &Node| !it.kind().ends_with("_statement") && !it.is("block");
    let mut around = node.and_ancestors().take_while(is_in_head);
    let head = around.find(|it| matches!(it.role(), "condition" | "update"));
    match head.and_then(|it| Some((it.role(), it.parent()?.is_loop()))) {
        Some(("update", _)) => Slip::LoopStep,
        Some((_, true)) => Slip::LoopCondition,
        Some((_, false)) => Slip::Condition,
        None => otherwise,
    }
}

impl Node<'_> {
    /// Its role, apart from any parentheses around it.
    fn bare_role(self) -> &'static str {
        let outer = self.and_ancestors().take_while(|it| it.bare() == self).last();
        outer.unwrap_or(self).role()
    }
}

fn confusions(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, &'static str, &'static str)> {
    node.parts().filter(move |_| node.is_any(&OPERATIONS)).filter_map(|part| {
        let (_, often, seldom) = CONFUSIONS.iter().find(|(it, ..)| *it == part.kind())?;
        Some((part, *often, *seldom))
    })
}

fn swap(operation: Node, operator: Node, rarity: u8, other: &str) -> Proposal {
    let right = operator.parent().and_then(|it| it.parts().find(|part| part.id > operator.id));
    let likeness = format!("{} {other} {}", operator.text(), right.map_or("", Node::text));
    Proposal::replacing(slip_at(operation, Slip::Operator), rarity, operator, other).alike(likeness)
}

fn exchange(source: &Source, left: Node, right: Node) -> Proposal {
    let between = &source.text[left.bytes().end..right.bytes().start];
    let text = format!("{}{between}{}", right.text(), left.text());
    Proposal::new(Slip::Order, 2, left.bytes().start..right.bytes().end, &text).alike(text)
}
