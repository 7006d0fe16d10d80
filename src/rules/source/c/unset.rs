//! A quick look for variables that start without a value. It only tells where a compiler's
//! slower and better look is worth its time.

use super::Analysis;
use super::declarator;
use super::outline::{Home, Variable};
use crate::model::Place;
use crate::syntax::Node;

pub(super) fn suspects(program: &Analysis) -> Vec<(String, Place)> {
    let suspects = program.outline.variables.iter().filter(|it| is_suspect(program, it));
    suspects.map(|it| (it.declarator.name.last.to_owned(), program.place(it.declaration))).collect()
}

fn is_suspect<'a>(program: &Analysis<'a>, variable: &Variable<'a>) -> bool {
    let Variable { declaration, declarator, home } = variable;
    let Some(written) = declaration.field("type") else { return false };
    let is_plain = matches!(written.kind(), "primitive_type" | "sized_type_specifier")
        || program.outline.aliases.contains_key(written.text())
        || declarator.layers.iter().any(|&layer| declarator::is_pointer(layer));
    if !is_plain || declarator.value.is_some() || declaration.says("static") {
        return false;
    }
    let is_mention = |node: &Node| {
        node.kind().ends_with("identifier")
            && node.text() == declarator.name.last
            && !declaration.contains(*node)
    };
    match home {
        Home::Local(scope) if declaration.is("declaration") => {
            let Some(first) = scope.subtree().filter(is_mention).find(|it| it.id > declaration.id)
            else {
                return false;
            };
            let is_array = declarator.layers.iter().any(|&layer| declarator::is_array(layer));
            // Text and boards are handed to a function that fills them.
            let is_filled = is_array
                && written.text() == "char"
                && first.parent().is_some_and(|it| it.is("argument_list"));
            let may_be_skipped = |outer: Node| {
                let is_body = matches!(outer.role(), "consequence" | "alternative" | "body");
                is_body && outer != *scope && scope.contains(outer)
            };
            !is_filled && (!is_set(first) || (!is_array && first.ancestors().any(may_be_skipped)))
        }
        Home::Member(_) => !program.live_nodes().filter(is_mention).any(is_set),
        _ => false,
    }
}

/// Whether this mention gives the variable a value, without reading it.
fn is_set(mention: Node) -> bool {
    let is_part = |it: &Node| matches!(it.kind(), "subscript_expression" | "field_expression");
    let is_index = |it: &Node| matches!(it.role(), "index" | "indices");
    let outer = mention.ancestors().take_while(is_part).last();
    let target = outer.filter(|_| !is_index(&mention)).unwrap_or(mention);
    target.parent().is_some_and(|parent| match parent.kind() {
        "assignment_expression" => {
            let mut read = parent.fields("right").flat_map(Node::subtree);
            parent.says("=")
                && target.role() == "left"
                && !read.any(|it| it.text() == mention.text())
        }
        "binary_expression" => parent.says(">>") && target.role() == "right",
        "pointer_expression" => {
            parent.says("&")
                && parent.ancestors().nth(1).is_some_and(|call| call.text().contains("scanf"))
        }
        "field_initializer" => true,
        _ => false,
    })
}
