//! Finds the variables that live as long as the program.

use super::Analysis;
use super::declarator::{self, Declarator, Name};
use super::outline::{Function, Home, Variable};
use crate::rules::source::facts::{LastingVariable, VariableKind};
use crate::syntax::Node;

pub(super) fn lasting_variables(program: &Analysis) -> Vec<LastingVariable> {
    let mut found = Vec::new();
    let mut add = |name: &str, node, kind| {
        found.push(LastingVariable { name: name.into(), place: program.place(node), kind });
    };
    for (index, variable) in program.outline.variables.iter().enumerate() {
        let Some(kind) = lasting_kind(program, variable) else { continue };
        if !is_constant(program, index) && !program.is_garbled(variable.declaration) {
            add(variable.declarator.name.last, variable.declaration, kind);
        }
    }
    for prototype in program.outline.prototypes.iter().filter(|it| may_be_variable(program, it)) {
        add(prototype.name, prototype.node, VariableKind::GlobalOrFunction);
    }
    found
}

fn lasting_kind(program: &Analysis, variable: &Variable) -> Option<VariableKind> {
    let Variable { declaration, declarator, home } = variable;
    let is_static = declaration.says("static") || declaration.says("thread_local");
    let is_member = |class: &&str| program.outline.member(class, declarator.name.last).is_some();
    match home {
        _ if declaration.is("enumerator") => None,
        // Both are reported where the variable is defined or first declared.
        Home::Global if declaration.says("extern") && declarator.value.is_none() => None,
        Home::Global if declarator.name.qualifiers.last().is_some_and(is_member) => None,
        Home::Global => Some(VariableKind::Global),
        Home::Member(class) if is_static => Some(VariableKind::StaticMember((*class).into())),
        Home::Local(_) if is_static => Some(VariableKind::StaticLocal),
        _ => None,
    }
}

fn is_constant(program: &Analysis, index: usize) -> bool {
    let Variable { declaration, declarator, .. } = &program.outline.variables[index];
    let is_value = |kind| declarator.value.is_some_and(|value| value.is(kind));
    let type_name = declaration.field("type").map_or("", Node::text);
    if declaration.says("constexpr") || (type_name == "auto" && is_value("lambda_expression")) {
        return true;
    }
    let alias = program.outline.aliases.get(type_name);
    let is_const = declaration.says("const") || alias.is_some_and(|alias| alias.says("const"));
    match declarator.layers.iter().find(|&&layer| declarator::is_pointer(layer)) {
        None => is_const,
        Some(pointer) if pointer.says("const") => {
            is_const || !(is_value("new_expression") || is_value("call_expression"))
        }
        // `const char *NAME = "go.txt"` could be pointed elsewhere, but is meant as a constant.
        Some(_) => is_const && declarator.value.is_some() && !is_repointed(program, index),
    }
}

fn is_repointed(program: &Analysis, index: usize) -> bool {
    let changed = program.live_nodes().filter_map(|node| match node.kind() {
        "assignment_expression" => node.field("left"),
        "update_expression" => node.field("argument"),
        _ => None,
    });
    changed.into_iter().any(|target| {
        let target = target
            .field("argument")
            .filter(|_| target.is("subscript_expression"))
            .unwrap_or(target);
        Name::read(target.bare()).and_then(|name| program.outline.variable(&name, target))
            == Some(index)
    })
}

/// `vector<int> cells(BUFSIZ);` is a variable if the word comes from a header as a value.
fn may_be_variable(program: &Analysis, prototype: &Function) -> bool {
    let outline = &program.outline;
    let is_unknown_word = |parameter: &Node| {
        let word = parameter.text();
        Declarator::all(*parameter).is_empty()
            && word.chars().all(|letter| letter.is_ascii_uppercase() || letter == '_')
            && outline.class(word).is_none()
            && !outline.aliases.contains_key(word)
    };
    prototype.node.is("declaration")
        && !prototype.node.says("void")
        && !prototype.node.ancestors().any(|it| it.is_function() || it.is("template_declaration"))
        && outline.functions_named(prototype.name).is_empty()
        && prototype.parameters.iter().any(is_unknown_word)
}
