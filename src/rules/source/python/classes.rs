//! Describes the classes, with their methods.

use std::collections::{HashMap, HashSet};

use super::calls::is_special;
use super::scopes::{Scopes, bases};
use crate::rules::source::facts::{Class, Method};
use crate::rules::source::survey::Survey;
use crate::syntax::Node;

pub fn note<'a>(scopes: &Scopes<'a>, survey: &mut Survey<'a>) {
    let fields =
        scopes.bindings.iter().filter(|(_, it)| !it.targets.is_empty()).map(|(key, _)| key.0);
    let stores = scopes.attributes.values().flatten();
    let homes = stores.filter_map(|&it| scopes.chain(it).find(|it| it.is("class_definition")));
    let with_data: HashSet<_> = fields.chain(homes.map(|it| it.id)).collect();
    let mut methods: HashMap<usize, Vec<Method>> = HashMap::new();
    for (index, &function) in survey.functions.iter().enumerate() {
        if let Some(class) = scopes.class_of(function).filter(|_| !function.is("lambda")) {
            methods.entry(class.id).or_default().push(method(index, function));
        }
    }
    for class in scopes.parsed.forest.nodes().filter(|it| it.is("class_definition")) {
        let lineage = scopes.lineage(class);
        let has_library_base = lineage.len() == 1 && bases(class).next().is_some();
        survey.classes.push(Class {
            title: format!("class `{}`", class.field("name").map_or("", Node::text)),
            place: scopes.parsed.place(class),
            has_data: has_library_base || lineage.iter().any(|it| with_data.contains(&it.id)),
            methods: methods.remove(&class.id).unwrap_or_default(),
        });
    }
}

fn method(index: usize, function: Node) -> Method {
    let inner = |statement: Node<'_>| statement.children().next().map(|it| it.kind());
    let is_docstring = |it: &Node| it.is("expression_statement") && inner(*it) == Some("string");
    let statements = function.fields("body").flat_map(Node::children);
    let statements = Vec::from_iter(statements.filter(|it| !is_docstring(it)));
    let is_loop = |it: Node| it.is("for_statement") || it.is("while_statement");
    let is_small = statements.len() <= 1 && !function.subtree().any(is_loop);
    let is_call_operator = function.field("name").is_some_and(|it| it.text() == "__call__");
    Method {
        function: index,
        is_special: is_special(function) && (is_small || !is_call_operator),
        is_accessor: !statements.is_empty() && statements.iter().all(|&it| is_access(it)),
        is_small,
    }
}

/// `return self.row` or `self.row = row`.
fn is_access(statement: Node) -> bool {
    let is_plain =
        |node: Node| node.subtree().all(|it| matches!(it.kind(), "identifier" | "attribute" | "."));
    statement.children().next().is_some_and(|inner| match statement.kind() {
        "return_statement" => is_plain(inner.bare()),
        "expression_statement" => inner.is("assignment") && inner.children().all(is_plain),
        _ => false,
    })
}
