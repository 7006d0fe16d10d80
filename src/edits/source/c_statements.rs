//! In C and C++: a statement too many, too few, or in the wrong block.

use super::Source;
use super::operators::COMPARISONS;
use super::proposal::Proposal;
use crate::model::Slip;
use crate::syntax::Node;

/// The slip that `audit` plants too. Line ends stay, so that the lines below keep their numbers.
pub fn removal(node: Node) -> Option<Proposal> {
    let is_removable = match node.kind() {
        "break_statement" | "continue_statement" => true,
        "return_statement" => is_early(node),
        kind => kind == "expression_statement" && node.text() != ";",
    };
    let rest = if node.has_parent("compound_statement") { "" } else { ";" };
    let line_ends: String = node.text().matches(['\r', '\n']).collect();
    let text = || format!("{rest}{line_ends}");
    is_removable.then(|| Proposal::replacing(Slip::NeedlessStatement, 3, node, text()))
}

pub fn proposals(source: &Source, node: Node) -> Vec<Proposal> {
    let mut found = Vec::from_iter(removal(node));
    let in_main = || {
        node.function().and_then(|it| it.field("declarator")).is_some_and(|it| it.mentions("main"))
    };
    match node.kind() {
        "return_statement" if in_main() => {
            let zero = Proposal::replacing(Slip::ExitStatus, 0, node, "return 0;");
            found.extend(node.children().any(|it| it.text() != "0").then(|| zero.alike("status")));
        }
        "if_statement" => found.extend(missing_else(source, node)),
        "case_statement" if node.next_sibling().is_some() => {
            let last = node.children().last().filter(|it| it.is("expression_statement"));
            let stop = |it| Proposal::appending(Slip::Nesting, 1, it, " break;").alike("break");
            found.extend(last.map(stop));
        }
        "while_statement" => found.extend(missing_steps(node)),
        _ => {}
    }
    if let Some(body) =
        node.field("body").or(node.field("consequence")).filter(|_| source.is_statement(node))
    {
        found.extend(nesting(source, node, body));
    }
    found
}

/// Without its last `return` a function is undefined rather than wrong.
fn is_early(statement: Node) -> bool {
    let function = statement.ancestors().find(|outer| outer.is_function());
    let last = function.and_then(|it| it.fields("body").flat_map(Node::children).last());
    last.is_some_and(|last| !last.contains(statement))
}

fn missing_else(source: &Source, node: Node) -> Option<Proposal> {
    let before = node.previous_sibling().filter(|it| it.is("if_statement"))?;
    let last = std::iter::successors(Some(before), |it| it.field("alternative")?.children().next());
    last.last().filter(|it| it.is("if_statement"))?;
    let bytes = before.bytes().end - 1..node.bytes().start + "if".len();
    let text = format!("{}else if", source.text.get(bytes.start..node.bytes().start)?);
    Some(Proposal::new(Slip::Nesting, 2, bytes, text).alike("else"))
}

/// For a loop whose body changes none of what its condition compares.
fn missing_steps(node: Node) -> Vec<Proposal> {
    let (Some(condition), Some(body)) = (node.field("condition"), node.field("body")) else {
        return Vec::new();
    };
    let condition = condition.bare();
    let last = body.children().last().filter(|_| body.is("compound_statement"));
    let Some(last) = last.filter(|_| COMPARISONS.iter().any(|it| condition.says(it))) else {
        return Vec::new();
    };
    let is_changed = |name: &Node| {
        let changes = |it: &Node| it.is_any(&["update_expression", "assignment_expression"]);
        let direct = body.children().flat_map(Node::children);
        direct
            .filter(changes)
            .any(|it| it.children().next().is_some_and(|it| it.text() == name.text()))
    };
    let names = Vec::from_iter(condition.children().filter(|it| it.is("identifier")));
    if names.iter().any(is_changed) {
        return Vec::new();
    }
    // The splice takes in the closing brace, since the step belongs to the loop and not to `last`.
    let rest = &body.text()[last.bytes().end - body.bytes().start..];
    let steps =
        names.iter().flat_map(|name| ["++", "--"].map(|it| format!(" {}{it};{rest}", name.text())));
    steps
        .map(|text| Proposal::new(Slip::LoopStep, 1, last.bytes().end..body.bytes().end, text))
        .collect()
}

/// The end of a loop or a branch comes a statement too early or too late.
fn nesting(source: &Source, node: Node, body: Node) -> Vec<Proposal> {
    if node.is_any(&["do_statement", "switch_statement"]) || node.field("alternative").is_some() {
        return Vec::new();
    }
    let (text, mut found) = (&source.text, Vec::new());
    let next = node
        .next_sibling()
        .filter(|it| source.is_statement(*it) && node.has_parent("compound_statement"));
    let end = body.bytes().end;
    let span = |rarity, bytes, text: String| Proposal::new(Slip::Nesting, rarity, bytes, text);
    if body.is("compound_statement") {
        if let Some(last) =
            body.children().skip(1).last().filter(|_| node.has_parent("compound_statement"))
        {
            let start = last.bytes().start;
            let moved = span(3, start..end, format!("}} {}", &text[start..end - 1]));
            // The splice reaches past the body, since the statement leaves it.
            found.push(reaching_on(source, moved));
        }
        if let Some(next) = next.filter(|it| !it.is("return_statement")) {
            found.push(span(
                3,
                end - 1..next.bytes().end,
                format!("{} }}", &text[end..next.bytes().end]),
            ));
        }
    } else if let Some(next) = next {
        let (start, last) = (body.bytes().start, next.bytes().end);
        if body.text() == ";" {
            found.push(Proposal::new(Slip::Punctuation, 1, start..last, &text[end..last]));
        } else {
            let is_indented = source.indent(next) > source.indent(node);
            found.push(span(
                if is_indented { 1 } else { 4 },
                start..last,
                format!("{{ {} }}", &text[start..last]),
            ));
        }
    }
    found
}

fn reaching_on(source: &Source, mut proposal: Proposal) -> Proposal {
    for splice in &mut proposal.edit.splices {
        let next = source.text[splice.bytes.end..].chars().next();
        splice.bytes.end += next.map_or(0, char::len_utf8);
        splice.text.extend(next);
    }
    proposal
}
