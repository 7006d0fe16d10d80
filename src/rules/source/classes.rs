//! The rule against a class that holds the program's functions.

use super::Analysis;
use super::outline::{Class, Function, Home};
use super::resolve::CallCertainty;
use super::syntax::Node;
use crate::rules::RuleFindings;

/// How far a member function goes beyond looking after its own data.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Data,
    Helper,
    Work,
}

pub(super) fn decide(program: &Analysis) -> RuleFindings {
    let mut findings = RuleFindings::default();
    let recursive = program.calls.recursive(CallCertainty::Sure);
    for class in &program.outline.classes {
        let functions = program.outline.functions.iter().enumerate();
        let methods: Vec<_> = functions
            .filter(|(_, it)| !it.name.is_empty() && it.path.last() == Some(&class.name))
            .map(|(index, it)| {
                (if recursive.contains(&index) { Role::Work } else { role(program, class, it) }, it)
            })
            .filter(|(role, _)| *role > Role::Data)
            .collect();
        let names: Vec<_> = methods.iter().take(4).map(|(_, method)| method.title()).collect();
        let names = names.join(", ") + if methods.len() > 4 { " and others" } else { "" };
        let keyword = class.node.kind().trim_end_matches("_specifier");
        let title = format!("{keyword} `{}`", class.name);
        match methods.iter().map(|(role, _)| *role).max() {
            Some(Role::Work) => {
                findings
                    .faults
                    .push(program.at(class.node, format!("{title} holds functions: {names}")));
            }
            Some(_) => {
                let message = format!(
                    "{title} is data with small helpers, which may or may not count: {names}"
                );
                findings.doubts.push(program.at(class.node, message));
            }
            None => {}
        }
    }
    let says_class =
        |function: Node| function.subtree().any(|it| matches!(it.text(), "class" | "struct"));
    let has_class =
        program.forest.nodes().any(|it| matches!(it.text(), "class" | "struct" | "union"));
    if has_class || !program.is_whole() {
        findings.doubts.extend(program.gaps(says_class));
    }
    findings
}

fn role(program: &Analysis, class: &Class, method: &Function) -> Role {
    let statements: Vec<_> = method.node.fields("body").flat_map(Node::children).collect();
    let is_small = statements.len() <= 1 && !method.node.subtree().any(Node::is_loop);
    let is_call_operator = method.name.replace(' ', "") == "operator()";
    if method.is_special() && (is_small || !is_call_operator) {
        return Role::Data;
    }
    let is_field = |it: &super::outline::Variable| {
        it.home == Home::Member(class.name) && !it.declaration.says("static")
    };
    if !program.outline.variables.iter().any(is_field) {
        return Role::Work;
    }
    match is_small {
        _ if !statements.is_empty() && statements.iter().all(|&it| is_access(it)) => Role::Data,
        true => Role::Helper,
        false => Role::Work,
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
