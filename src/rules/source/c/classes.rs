//! Describes the classes and structs, with their member functions.

use super::Analysis;
use super::outline::{Function, Home, Variable};
use crate::rules::source::facts::{Class, Method};
use crate::syntax::Node;

pub(super) fn classes(program: &Analysis) -> Vec<Class> {
    let outline = &program.outline;
    let describe = |class: &super::outline::Class| {
        let is_field =
            |it: &Variable| it.home == Home::Member(class.name) && !it.declaration.says("static");
        let functions = outline.functions.iter().enumerate();
        let methods =
            functions.filter(|(_, it)| !it.name.is_empty() && it.path.last() == Some(&class.name));
        Class {
            title: format!("{} `{}`", class.node.kind().trim_end_matches("_specifier"), class.name),
            place: program.place(class.node),
            has_data: outline.variables.iter().any(is_field),
            methods: methods.map(|(index, function)| method(index, function)).collect(),
        }
    };
    outline.classes.iter().map(describe).collect()
}

fn method(index: usize, function: &Function) -> Method {
    let statements: Vec<_> = function.node.fields("body").flat_map(Node::children).collect();
    let is_small = statements.len() <= 1 && !function.node.subtree().any(Node::is_loop);
    let is_call_operator = function.name.replace(' ', "") == "operator()";
    Method {
        function: index,
        is_special: function.is_special() && (is_small || !is_call_operator),
        is_accessor: !statements.is_empty() && statements.iter().all(|&it| is_access(it)),
        is_small,
    }
}

/// `return row;` or `row = newRow;`.
fn is_access(statement: Node) -> bool {
    let is_plain = |node: Node| {
        matches!(node.kind(), "identifier" | "field_expression")
            && !node.subtree().any(|it| it.is("call_expression"))
    };
    statement.children().next().is_some_and(|inner| match statement.kind() {
        "return_statement" => is_plain(inner.bare()),
        "expression_statement" => {
            inner.is("assignment_expression") && inner.says("=") && inner.children().all(is_plain)
        }
        _ => false,
    })
}
