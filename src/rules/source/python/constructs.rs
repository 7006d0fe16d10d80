//! Finds the constructs and the literals.

use super::calls::is_special;
use super::scopes::{Scopes, bases, is_comprehension};
use crate::rules::Construct;
use crate::rules::source::survey::Survey;
use crate::syntax::Node;
use crate::text::is_among;

/// Special methods that stand for no operator.
const NO_OPERATORS: &str =
    "init post_init new del str repr format hash len iter next bool enter exit";

pub fn note<'a>(scopes: &Scopes<'a>, survey: &mut Survey<'a>) {
    for node in scopes.parsed.forest.nodes() {
        survey.constructs.extend(constructs(scopes, node).iter().map(|&it| (it, node)));
        if let Some(content) = literal(node) {
            survey.note_literal(node, content);
        }
    }
}

/// The text of a number, or what stands between a string's quotes.
pub fn literal(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        "integer" | "float" => Some(node.text()),
        "string" => node.children().find(|it| it.is("string_content")).map(Node::text),
        _ => None,
    }
}

fn constructs(scopes: &Scopes, node: Node) -> &'static [Construct] {
    use Construct::*;
    match node.kind() {
        "if_statement" if !is_main_guard(node) => &[If],
        "match_statement" => &[Switch],
        "conditional_expression" => &[Ternary],
        "for_statement" => &[For, Loop],
        "while_statement" => &[While, Loop],
        _ if is_comprehension(node) => &[Comprehension, Loop],
        "break_statement" => &[Break],
        "continue_statement" => &[Continue],
        "try_statement" | "raise_statement" => &[Exception],
        "lambda" if super::is_function(node) => &[Lambda],
        "class_definition" if bases(node).next().is_some() => &[Class, Inheritance],
        "class_definition" => &[Class],
        "function_definition" => match node.field("name").map_or("", Node::text) {
            "main" => &[],
            _ if !is_special(node) || scopes.class_of(node).is_none() => &[Function],
            "__init__" => &[Function, Constructor],
            name if is_among(NO_OPERATORS, name.trim_matches('_')) => &[Function],
            _ => &[Function, OperatorOverload],
        },
        _ => &[],
    }
}

/// `if __name__ == "__main__":` is not the student's choice.
fn is_main_guard(statement: Node) -> bool {
    statement.field("condition").is_some_and(|it| it.bare().says("__name__"))
}
