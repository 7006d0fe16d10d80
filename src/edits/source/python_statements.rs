//! In Python: a statement too many, too few, or in the wrong block.

use super::Source;
use super::proposal::Proposal;
use super::variables::Variables;
use crate::model::Slip;
use crate::syntax::Node;

const MOST_RESULTS: usize = 6;

pub fn proposals(source: &Source, variables: &Variables, node: Node) -> Vec<Proposal> {
    let mut found = Vec::new();
    if node.is("function_definition") {
        found.extend(last_returns(source, variables, node));
        found.extend(first_values(source, variables, node));
    }
    if node.is("else_clause") {
        found.extend(outdents(source, node));
    }
    if !source.is_statement(node) {
        return found;
    }
    let inner = node.children().next().filter(|_| node.is("expression_statement"));
    let is_simple = inner.is_some_and(|it| !it.is("string"))
        || node.is_any(&["return_statement", "break_statement", "continue_statement"]);
    if is_simple {
        let is_alone = node.previous_sibling().or(node.next_sibling()).is_none();
        let rest = if is_alone || source.indent(node).is_none() { "pass" } else { "" };
        found.push(Proposal::replacing(Slip::NeedlessStatement, 3, node, rest));
    }
    if let Some(inner) = inner.filter(|_| node.function().is_some()) {
        found.extend(returned(node, inner));
    }
    match node.kind() {
        "break_statement" => found.push(Proposal::replacing(Slip::Nesting, 3, node, "continue")),
        "continue_statement" => found.push(Proposal::replacing(Slip::Nesting, 3, node, "break")),
        "if_statement"
            if node.previous_sibling().is_some_and(|it| {
                it.is("if_statement") && !it.parts().any(|it| it.is("else_clause"))
            }) =>
        {
            let start = node.bytes().start;
            found.push(
                Proposal::new(Slip::Nesting, 2, start..start + "if".len(), "elif").alike("elif"),
            );
        }
        "while_statement" => found.extend(missing_steps(source, node)),
        _ => {}
    }
    found.extend(outdents(source, node));
    found.extend(hoisted(source, node));
    let inside = node.previous_sibling().and_then(last_in_block).and_then(|it| source.indent(it));
    found.extend(inside.and_then(|indent| reindented(source, node, 3, indent)));
    found
}

/// A value that is printed or dropped, where it should be returned.
fn returned(statement: Node, inner: Node) -> Option<Proposal> {
    match (inner.callee(), &inner.arguments()[..]) {
        (Some("print"), [value]) => {
            let text = format!("return {}", value.text());
            Some(Proposal::replacing(Slip::PrintForReturn, 1, statement, text).alike("print"))
        }
        _ if inner.is_any(&["assignment", "augmented_assignment", "string"]) => None,
        _ => {
            let text = format!("return {}", inner.text());
            let is_last = statement.next_sibling().is_none();
            is_last.then(|| Proposal::replacing(Slip::MissingReturn, 2, statement, text))
        }
    }
}

/// For a function that can come to its end with no value.
fn last_returns(source: &Source, variables: &Variables, function: Node) -> Vec<Proposal> {
    let statements = function.fields("body").flat_map(Node::children);
    let is_filler = |it: &Node| {
        it.is("pass_statement")
            || it.children().any(|it| it.is("string") && it.has_parent("expression_statement"))
    };
    let Some(last) = statements.filter(|it| !is_filler(it)).last() else { return Vec::new() };
    let is_bare = last.is("return_statement") && last.children().all(|it| it.is("none"));
    let Some(indent) = source.indent(last).filter(|_| is_bare || !last.is("return_statement"))
    else {
        return Vec::new();
    };
    // A result is one that the function gives elsewhere, a variable of its own, or the plainest.
    let returns = function.subtree().filter(|it| it.is("return_statement"));
    let mut results =
        Vec::from_iter(returns.flat_map(Node::children).map(|it| it.text().to_owned()));
    let is_test = results.iter().any(|it| it == "True" || it == "False");
    results.truncate(MOST_RESULTS);
    results.extend(
        if is_test { &["False", "True"][..] } else { &["0", "-1"] }
            .iter()
            .map(|it| (*it).to_owned()),
    );
    for variable in variables.all.iter().filter(|it| it.scope == function).take(MOST_RESULTS) {
        let name = variable.name.text();
        results.extend([name.to_owned(), format!("len({name})")]);
    }
    let add = |result: String| match is_bare {
        true => Proposal::replacing(Slip::MissingReturn, 2, last, format!("return {result}")),
        false => after(source, Slip::MissingReturn, last, &format!("{indent}return {result}")),
    };
    results.into_iter().map(add).collect()
}

/// For a variable that gets its first value only inside a loop or a branch.
fn first_values(source: &Source, variables: &Variables, function: Node) -> Vec<Proposal> {
    let mut found = Vec::new();
    for variable in variables.all.iter().filter(|it| it.scope == function) {
        let body = function.field("body");
        let Some(outer) = variable.name.ancestors().find(|it| it.parent() == body) else {
            continue;
        };
        let is_used_later = variable.uses().any(|it| !outer.contains(it));
        let is_added_to = variable.name.has_parent("augmented_assignment");
        let indent = source
            .indent(outer)
            .filter(|_| is_added_to || (is_used_later && !outer.is("expression_statement")));
        let start = outer.bytes().start;
        found.extend(indent.into_iter().flat_map(|indent| {
            ["0", "[]", "False"].map(|value| {
                let text = format!("{} = {value}\n{indent}", variable.name.text());
                Proposal::new(Slip::FirstValue, 2, start..start, text)
            })
        }));
    }
    found
}

fn missing_steps(source: &Source, node: Node) -> Vec<Proposal> {
    let Some((last, indent)) = last_in_block(node).and_then(|it| Some((it, source.indent(it)?)))
    else {
        return Vec::new();
    };
    let is_changed = |name: &Node| {
        let direct = node.fields("body").flat_map(Node::children).flat_map(Node::children);
        direct.filter_map(|it| it.field("left")).any(|it| it.text() == name.text())
    };
    let names = node.fields("condition").flat_map(|it| it.bare().children());
    let names = Vec::from_iter(names.filter(|it| it.is("identifier")));
    let steps = names.iter().filter(|_| !names.iter().any(is_changed));
    let steps =
        steps.flat_map(|name| ["+", "-"].map(|it| format!("{indent}{} {it}= 1", name.text())));
    steps.map(|line| after(source, Slip::LoopStep, last, &line)).collect()
}

/// A first value that is given again in each round of its loop.
fn hoisted(source: &Source, node: Node) -> Option<Proposal> {
    let value = node.children().next().filter(|it| it.is("assignment"))?.field("right")?;
    let is_fixed = !value.subtree().any(|it| it.is("identifier")) && node.next_sibling().is_some();
    let around = node.ancestors().nth(1).filter(|it| it.is_loop() && is_fixed)?;
    let (start, line) =
        (around.bytes().start, format!("{}\n{}", node.text(), source.indent(around)?));
    Some(Proposal::new(Slip::Nesting, 1, start..start, line).and(node.bytes(), ""))
}

/// A new line below `node`.
fn after(source: &Source, slip: Slip, node: Node, line: &str) -> Proposal {
    let end = node.bytes().start + node.text().trim_end().len();
    let end = source.text[end..].find('\n').map_or(source.text.len(), |at| end + at);
    Proposal::new(slip, 2, end..end, format!("\n{line}"))
}

fn last_in_block(compound: Node<'_>) -> Option<Node<'_>> {
    let last = compound.children().last()?;
    let block = if last.is("block") { last } else { last.children().last()? };
    block.children().last().filter(|_| block.is("block") && !compound.is("function_definition"))
}

/// To the depth of each loop or branch that it ends. An `else` may so become its loop's.
fn outdents(source: &Source, node: Node) -> Vec<Proposal> {
    let ends =
        |outer: &Node| outer.text().trim_end().len() + outer.bytes().start <= node.bytes().end;
    let around = node.ancestors().take_while(|it| !it.is("function_definition") && ends(it));
    let mut targets = Vec::from_iter(around.filter(|it| source.is_statement(*it)));
    if node.is("else_clause") {
        targets.retain(|it| it.is_loop());
    } else if node.previous_sibling().is_none() {
        return without_else(source, node, &targets);
    }
    targets.iter().filter_map(|it| reindented(source, node, 1, source.indent(*it)?)).collect()
}

/// `else: return False` in a loop gives up at the first item. It belongs after the loop.
fn without_else(source: &Source, node: Node, targets: &[Node]) -> Vec<Proposal> {
    let clause =
        node.ancestors().nth(1).filter(|it| it.is("else_clause") && node.is("return_statement"));
    let moved = |target: &Node| {
        let (clause, indent) = (clause?, source.indent(*target)?);
        let start = clause.bytes().start - source.indent(clause)?.len();
        let text = format!("\n{indent}{}", node.text());
        Some(Proposal::new(Slip::Nesting, 1, start..node.bytes().end, &text).alike(text))
    };
    targets.iter().filter(|it| it.is_loop()).filter_map(moved).collect()
}

fn reindented(source: &Source, node: Node, rarity: u8, indent: &str) -> Option<Proposal> {
    let old = source.indent(node)?;
    let bytes = node.bytes().start - old.len()..node.bytes().end;
    let line =
        |line: &str| line.strip_prefix(old).map_or(line.to_owned(), |it| format!("{indent}{it}"));
    let text = Vec::from_iter(source.text[bytes.clone()].split('\n').map(line)).join("\n");
    Some(Proposal::new(Slip::Nesting, rarity, bytes, &text).alike(text))
}
