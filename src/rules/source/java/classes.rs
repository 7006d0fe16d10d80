//! Describes the classes, with the methods of their objects. Static methods are plain functions.

use super::calls::OBJECT_METHODS;
use super::constructs::is_loop;
use super::outline::{Outline, has_modifier, is_named_class, name};
use crate::rules::source::facts::{Class, Method};
use crate::rules::source::survey::Survey;
use crate::syntax::Node;
use crate::text::is_among;

pub fn note<'a>(outline: &Outline<'a>, survey: &mut Survey<'a>) {
    let has_fields = |class: Node| {
        !class.is("class_declaration") || object_members(class).any(|it| it.is("field_declaration"))
    };
    let named = Vec::from_iter(outline.classes.iter().copied().filter(|&it| is_named_class(it)));
    let with_fields = Vec::from_iter(named.iter().copied().filter(|&it| has_fields(it)));
    for class in named {
        let methods = object_members(class)
            .filter(|it| it.is("method_declaration") && it.field("body").is_some());
        let methods = Vec::from_iter(methods.filter_map(|it| Some(method(survey.index(it)?, it))));
        // With Java 21's `void main()`, the methods beside it need no `static`.
        let starts_program = object_members(class).any(|it| name(it) == "main");
        if starts_program && !has_fields(class) {
            continue;
        }
        let is_base = |it: &&Node| !it.is("interface_declaration");
        survey.classes.push(Class {
            title: format!("{} `{}`", class.kind().trim_end_matches("_declaration"), name(class)),
            place: outline.parsed.place(class.field("name").unwrap_or(class)),
            has_data: outline
                .lineage(class)
                .iter()
                .filter(is_base)
                .any(|it| with_fields.contains(it)),
            methods,
        });
    }
}

/// The declarations in a class that are not static.
fn object_members(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let direct = class.fields("body").flat_map(Node::children);
    let in_enum =
        class.fields("body").flat_map(Node::children).filter(|it| it.is("enum_body_declarations"));
    direct.chain(in_enum.flat_map(Node::children)).filter(|&it| !has_modifier(it, "static"))
}

/// Whether a class is more than the holder of static methods that Java demands.
pub fn makes_objects(class: Node) -> bool {
    object_members(class).any(|member| match member.kind() {
        "field_declaration" => true,
        "method_declaration" => name(member) != "main",
        // A private constructor is the way to forbid objects.
        "constructor_declaration" => !has_modifier(member, "private"),
        _ => false,
    })
}

fn method(index: usize, function: Node) -> Method {
    let statements = Vec::from_iter(function.fields("body").flat_map(Node::children));
    Method {
        function: index,
        is_special: is_among(OBJECT_METHODS, name(function)) || name(function) == "compare",
        is_accessor: !statements.is_empty() && statements.iter().all(|&it| is_access(it)),
        is_small: statements.len() <= 1 && !function.subtree().any(is_loop),
    }
}

/// `return row;` or `this.row = row;`.
fn is_access(statement: Node) -> bool {
    let is_plain =
        |it: Node| matches!(it.kind(), "identifier" | "field_access" | "this" | "." | "=");
    let Some(inner) = statement.children().next().map(Node::bare) else { return false };
    let skipped = usize::from(inner.is("assignment_expression"));
    matches!(statement.kind(), "return_statement" | "expression_statement")
        && inner.subtree().skip(skipped).all(is_plain)
}
