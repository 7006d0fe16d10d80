//! Follows a literal through constants, variables, parameters and returned values.

use std::collections::HashSet;

use super::Analysis;
use super::declarator::Name;
use crate::syntax::Node;

/// Bounds the passes over the program, and the recursion over an expression.
const MOST_STEPS: usize = 16;

/// Library functions that only compare.
const SEARCHES: [&str; 8] =
    ["find", "count", "contains", "compare", "strchr", "strcmp", "strncmp", "memchr"];

pub struct Trail<'p, 'a> {
    program: &'p Analysis<'a>,
    literal: &'p str,
    variables: HashSet<usize>,
    /// Calls that return it, by the id of their node.
    calls: HashSet<usize>,
}

impl<'p, 'a> Trail<'p, 'a> {
    pub fn follow(program: &'p Analysis<'a>, literal: &'p str) -> Self {
        let mut trail = Self { program, literal, variables: HashSet::new(), calls: HashSet::new() };
        let settings = settings(program);
        let returns: Vec<_> =
            program.live_nodes().filter(|node| node.is("return_statement")).collect();
        for _ in 0..MOST_STEPS {
            let before = trail.variables.len() + trail.calls.len();
            for &(variable, value) in &settings {
                if trail.is_in(value) {
                    trail.variables.insert(variable);
                }
            }
            let giving = returns.iter().filter(|it| it.children().any(|value| trail.is_in(value)));
            let givers: HashSet<_> = giving.filter_map(|&it| program.outline.owner(it)).collect();
            let calls = program.calls.all.iter().filter(|call| givers.contains(&call.to));
            trail.calls.extend(calls.map(|call| call.node.id));
            if before == trail.variables.len() + trail.calls.len() {
                break;
            }
        }
        trail
    }

    /// Whether the value of `expression` can be the literal.
    fn is_in(&self, expression: Node<'a>) -> bool {
        self.carries(expression, MOST_STEPS)
    }

    /// Whether the literal is stored or printed here, and not just compared or handed on.
    pub fn is_written(&self, expression: Node<'a>) -> bool {
        let user = expression.parent().filter(|&user| self.is_in(expression) && !self.is_in(user));
        user.is_some_and(|user| match user.kind() {
            "binary_expression" => {
                !["==", "!=", "<", ">", "<=", ">="].iter().any(|it| user.says(it))
            }
            "case_statement" | "switch_statement" | "init_declarator" | "return_statement" => false,
            "call_expression" => {
                let callee = user.field("function").map_or("", Node::text);
                let name = callee.rsplit([':', '.', '>']).next().unwrap_or_default();
                let is_own = self.program.calls.all.iter().any(|call| call.node == user);
                !is_own && !SEARCHES.contains(&name)
            }
            _ => true,
        })
    }

    fn carries(&self, node: Node<'a>, steps: usize) -> bool {
        let Some(steps) = steps.checked_sub(1) else { return false };
        let node = node.bare();
        let inner = |part: Node<'a>| self.carries(part, steps);
        match node.kind() {
            "char_literal" | "string_literal" => content(node.text()).trim() == self.literal.trim(),
            "number_literal" => node.text() == self.literal,
            "identifier" | "qualified_identifier" | "field_expression" => {
                variable_meant(self.program, node).is_some_and(|it| self.variables.contains(&it))
            }
            "conditional_expression" => node.children().skip(1).any(inner),
            "initializer_list" | "argument_list" => node.children().any(inner),
            "cast_expression" => node.fields("value").any(inner),
            "subscript_expression" => node.fields("argument").any(inner),
            "call_expression" => {
                let converts =
                    |it: Node| it.is("primitive_type") || it.text().starts_with("static_cast");
                self.calls.contains(&node.id)
                    || (node.fields("function").any(converts)
                        && node.fields("arguments").any(inner))
            }
            _ => false,
        }
    }
}

/// Every place where a variable is given a value. Cells of an array are left out, or a board that
/// is marked in one place would carry the mark everywhere.
fn settings<'a>(program: &Analysis<'a>) -> Vec<(usize, Node<'a>)> {
    let outline = &program.outline;
    let variables = outline.variables.iter().enumerate();
    let initialised =
        variables.filter(|(_, it)| !it.declaration.is("optional_parameter_declaration"));
    let mut settings: Vec<_> = Vec::new();
    for (index, variable) in initialised {
        let Some(value) = variable.declarator.value else { continue };
        let name = &variable.declarator.name;
        let member = name.qualifiers.last().and_then(|class| outline.member(class, name.last));
        settings.push((member.unwrap_or(index), value));
    }
    for node in program.live_nodes() {
        let (target, value) = match node.kind() {
            "assignment_expression" if node.says("=") => (node.field("left"), node.field("right")),
            "field_initializer" => (node.children().next(), node.children().last()),
            _ => continue,
        };
        settings.extend(target.and_then(|target| variable_meant(program, target)).zip(value));
    }
    for call in &program.calls.all {
        let function = &outline.functions[call.to];
        for (position, &parameter) in function.parameters.iter().enumerate() {
            let given = call.arguments.get(position).copied();
            let value = given.or_else(|| outline.default_argument(function, position));
            settings.extend(outline.parameter(parameter).zip(value));
        }
    }
    settings
}

fn variable_meant<'a>(program: &Analysis<'a>, node: Node<'a>) -> Option<usize> {
    let outline = &program.outline;
    match node.kind() {
        "field_expression" => {
            let name = node.field("field").map_or("", Node::text);
            outline.receiver(node).and_then(|class| outline.member(class, name))
        }
        "field_identifier" => {
            outline.path_at(node).last().and_then(|class| outline.member(class, node.text()))
        }
        _ => Name::read(node).and_then(|name| outline.variable(&name, node)),
    }
}

/// What stands between the quotes, with a lone `\x2a` or `\52` as its character.
fn content(quoted: &str) -> String {
    let inside = quoted.trim_start_matches(['L', 'u', 'U', '8']).trim_matches(['"', '\'']);
    let code = inside.strip_prefix('\\').and_then(|digits| match digits.strip_prefix('x') {
        Some(digits) => u8::from_str_radix(digits, 16).ok(),
        None => u8::from_str_radix(digits, 8).ok(),
    });
    code.map_or_else(|| inside.to_owned(), |code| char::from(code).to_string())
}
