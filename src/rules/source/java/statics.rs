//! Finds the static fields that change, or that may.

use std::collections::HashMap;

use super::outline::{Outline, has_modifier, name};
use super::types::Type;
use crate::rules::source::facts::VariableKind;
use crate::rules::source::survey::{Survey, is_in_capitals};
use crate::syntax::Node;
use crate::text::is_among;

const CHANGING_METHODS: &str = "add addAll addFirst addLast append clear compute computeIfAbsent \
    incrementAndGet getAndIncrement insert merge offer poll pop push put putAll putIfAbsent remove \
    removeFirst removeIf removeLast set setLength sort";
/// Those of `Arrays` and `Collections` that change their first argument.
const CHANGING_FUNCTIONS: &str = "fill reverse shuffle sort swap";
/// Many courses teach that one of these is shared by the whole program.
const TOOLS: &str = "Scanner BufferedReader BufferedWriter PrintWriter PrintStream Random";

pub fn note<'a>(outline: &Outline<'a>, survey: &mut Survey<'a>) {
    // By the id of the field's name: the first change, and whether it is sure.
    let mut changes: HashMap<usize, (Node, bool)> = HashMap::new();
    for node in outline.parsed.forest.nodes().filter(|&it| survey.owner(it).is_some()) {
        if let Some((field, is_sure)) = change(outline, node)
            && changes.get(&field.id).is_none_or(|known| is_sure && !known.1)
        {
            changes.insert(field.id, (node, is_sure));
        }
    }
    for declaration in outline.parsed.forest.nodes().filter(|&it| is_static_field(it)) {
        for declarator in declaration.fields("declarator") {
            let (Some(field), Some(declared)) =
                (declarator.field("name"), Type::declared(declarator))
            else {
                continue;
            };
            let is_table = declarator.field("value").is_some_and(is_listed);
            let (node, kind) = match changes.get(&field.id) {
                Some(&(node, true)) if !is_among(TOOLS, declared.name) => {
                    (node, VariableKind::ChangedStatic)
                }
                Some(_) => (field, VariableKind::SharedObject),
                None if declared.is_immutable() || is_in_capitals(field.text()) || is_table => {
                    continue;
                }
                None => (field, VariableKind::SharedObject),
            };
            survey.note_variable(field.text(), node, kind);
        }
    }
}

/// `{1, 2}`, or `new int[] {1, 2}`.
fn is_listed(value: Node) -> bool {
    value.field("value").unwrap_or(value).is("array_initializer")
}

fn is_static_field(node: Node) -> bool {
    match node.kind() {
        "field_declaration" => has_modifier(node, "static"),
        // Java 21 takes fields outside any class.
        "local_variable_declaration" => node.has_parent("program"),
        kind => kind == "constant_declaration",
    }
}

/// The variable that `node` changes, and whether it surely does.
fn change<'a>(outline: &Outline<'a>, node: Node<'a>) -> Option<(Node<'a>, bool)> {
    let (target, is_sure) = match node.kind() {
        "assignment_expression" => (node.field("left")?, true),
        "update_expression" => (node.children().next()?, true),
        "method_invocation" => {
            let object = node.field("object")?;
            if is_among("Arrays Collections", object.text())
                && is_among(CHANGING_FUNCTIONS, name(node))
            {
                (node.field("arguments")?.children().next()?, true)
            } else if is_among(CHANGING_METHODS, name(node)) {
                // The `add` of the student's own class may well give a new object.
                let receiver = outline.type_of(object).filter(|it| !it.is_immutable())?;
                (object, outline.own_class(receiver).is_none())
            } else {
                return None;
            }
        }
        _ => return None,
    };
    let holder = |it: &Node<'a>| it.bare().field("array").or(it.bare().field("object"));
    let parts = std::iter::successors(Some(target), holder).take(16);
    let is_static = |name: &Node| name.ancestors().nth(1).is_some_and(is_static_field);
    let field = parts.filter_map(|it| outline.variable_meant(it.bare())).find(is_static)?;
    Some((field, is_sure))
}
