//! Finds the constructs and the literals.

use super::classes::makes_objects;
use super::outline::{Outline, is_declared, is_named_class, name, parameters, supertypes};
use super::types::Type;
use crate::rules::Construct;
use crate::rules::source::survey::Survey;
use crate::syntax::Node;

pub fn note<'a>(outline: &Outline<'a>, survey: &mut Survey<'a>) {
    for node in outline.parsed.forest.nodes() {
        survey.constructs.extend(constructs(node).iter().map(|&it| (it, node)));
        if is_named_class(node) && !supertypes(node).is_empty() {
            survey.constructs.push((Construct::Inheritance, node));
        }
        let is_named = !matches!(node.role(), "name" | "field" | "left") && !is_declared(node);
        let declarator = outline.variable_meant(node).filter(|_| is_named).and_then(Node::parent);
        let value = declarator.and_then(|it| it.field("value")).unwrap_or(node);
        if let Some(content) = literal(value).filter(|_| !node.has_parent("variable_declarator")) {
            survey.note_literal(node, content);
        }
    }
}

fn literal(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        "decimal_integer_literal" | "decimal_floating_point_literal" => Some(node.text()),
        "string_literal" | "character_literal" => {
            node.text().get(1..node.text().len().saturating_sub(1))
        }
        _ => None,
    }
}

pub fn is_loop(node: Node) -> bool {
    matches!(
        node.kind(),
        "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement"
    )
}

fn constructs(node: Node) -> &'static [Construct] {
    use Construct::*;
    match node.kind() {
        "if_statement" => &[If],
        "switch_expression" => &[Switch],
        "ternary_expression" => &[Ternary],
        "for_statement" => &[For, Loop],
        "enhanced_for_statement" => &[For, RangeFor, Loop],
        "while_statement" => &[While, Loop],
        "do_statement" => &[DoWhile, Loop],
        "break_statement" => &[Break],
        "continue_statement" => &[Continue],
        "try_statement" | "try_with_resources_statement" | "throw_statement" => &[Exception],
        "lambda_expression" => &[Lambda],
        "type_parameters" => &[Template],
        "object_creation_expression" => &[New],
        "array_creation_expression" => &[New, Array],
        "dimensions" if !is_parameter_of_main(node) => &[Array],
        "type_identifier" if node.text() == "var" => &[Auto],
        "enum_declaration" => &[Enum],
        "record_declaration" => &[Class],
        "class_declaration" if makes_objects(node) => &[Class],
        "method_declaration" if name(node) != "main" => &[Function],
        "constructor_declaration" if is_copy_constructor(node) => &[Constructor, CopyConstructor],
        "constructor_declaration" | "compact_constructor_declaration" => &[Constructor],
        _ => &[],
    }
}

/// `String[] args` is not the student's choice.
fn is_parameter_of_main(node: Node) -> bool {
    let list = node.ancestors().take(3).find(|it| it.is("formal_parameters"));
    list.and_then(Node::parent).is_some_and(|it| name(it) == "main")
}

fn is_copy_constructor(constructor: Node) -> bool {
    let is_own = |it: Type| it.name == name(constructor) && it.dimensions == 0;
    matches!(parameters(constructor)[..], [only] if Type::declared(only).is_some_and(is_own))
}
