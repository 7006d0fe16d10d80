//! The classes, methods and variables of a program, and what a name refers to.

use std::collections::{HashMap, HashSet};

use crate::model::Remark;
use crate::rules::source::parsed::{Parsed, too_large};
use crate::syntax::Node;

/// Each use of a name looks through the blocks around it, and through the ancestors of its class.
const MOST_NESTED_BLOCKS: usize = 100;
const MOST_LOOKUPS: usize = 1_000_000;
const MOST_CLASSES: usize = 500;
const MOST_ANCESTORS: usize = 24;

pub struct Outline<'a> {
    pub parsed: &'a Parsed,
    around: Vec<Option<Node<'a>>>,
    /// The anonymous ones are `new` expressions or enum constants.
    pub classes: Vec<Node<'a>>,
    named: HashMap<&'a str, Node<'a>>,
    /// By the id of a class: itself, then the student's types that it extends or implements.
    lineages: HashMap<usize, Vec<Node<'a>>>,
    /// The methods and constructors of each name.
    functions: HashMap<&'a str, Vec<Node<'a>>>,
    /// The name in each declaration, by the id of its block or class and its text.
    variables: HashMap<(usize, &'a str), Node<'a>>,
    /// Such as `T` in `<T extends Shape>`, which may stand for one of the student's types.
    pub bounded: HashSet<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn read(parsed: &'a Parsed) -> Result<Self, Remark> {
        let opens = |scope: Node, part: Node| match scope.kind() {
            "object_creation_expression" | "enum_constant" => part.is("class_body"),
            "program"
            | "block"
            | "constructor_body"
            | "switch_block"
            | "for_statement"
            | "enhanced_for_statement"
            | "catch_clause"
            | "try_with_resources_statement" => true,
            _ => is_named_class(scope) || super::is_function(scope),
        };
        let mut outline = Self {
            parsed,
            around: parsed.forest.enclosing(opens),
            classes: Vec::new(),
            named: HashMap::new(),
            lineages: HashMap::new(),
            functions: HashMap::new(),
            variables: HashMap::new(),
            bounded: HashSet::new(),
        };
        for node in parsed.forest.nodes() {
            if node.is("identifier") && outline.chain(node).nth(MOST_NESTED_BLOCKS).is_some() {
                return Err(too_large());
            }
            outline.declare(node);
        }
        if outline.classes.len() > MOST_CLASSES {
            return Err(too_large());
        }
        outline.lineages =
            outline.classes.iter().map(|&it| (it.id, outline.ancestry(it))).collect();
        let mut lookups = 0;
        for name in parsed.forest.nodes().filter(|it| it.is("identifier")) {
            lookups += outline.chain(name).map(|it| 1 + outline.lineage(it).len()).sum::<usize>();
            lookups += outline.functions_named(name.text()).len() * MOST_ANCESTORS / 2;
            if lookups > MOST_LOOKUPS {
                return Err(too_large());
            }
        }
        Ok(outline)
    }

    fn declare(&mut self, node: Node<'a>) -> Option<()> {
        match node.kind() {
            _ if is_named_class(node) => {
                self.classes.push(node);
                self.named.insert(name(node), node);
            }
            "class_body" if !is_named_class(node.parent()?) => self.classes.push(node.parent()?),
            // Java 21 takes methods outside any class.
            "program" => self.classes.push(node),
            "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration" => {
                self.functions.entry(name(node)).or_default().push(node);
            }
            "type_bound" => _ = self.bounded.insert(node.parent()?.children().next()?.text()),
            "identifier" if is_declared(node) => {
                self.variables.entry((self.around[node.id]?.id, node.text())).or_insert(node);
            }
            _ => {}
        }
        Some(())
    }

    fn ancestry(&self, class: Node<'a>) -> Vec<Node<'a>> {
        let mut found = vec![class];
        let mut next = 0;
        while let Some(&heir) = found.get(next) {
            let holder = heir.is("enum_constant").then(|| self.class_of(heir)).flatten();
            let named = supertypes(heir).into_iter().filter_map(|it| self.class(simple_name(it)));
            for base in named.chain(holder) {
                if found.len() < MOST_ANCESTORS && !found.contains(&base) {
                    found.push(base);
                }
            }
            next += 1;
        }
        found
    }

    /// The blocks, functions and classes around a node, from the innermost.
    pub fn chain(&self, node: Node) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.around[node.id], |scope| self.around[scope.id])
    }

    pub fn classes_around(&self, node: Node) -> impl Iterator<Item = Node<'a>> {
        self.chain(node).filter(|it| self.lineages.contains_key(&it.id) || is_named_class(*it))
    }

    pub fn class_of(&self, node: Node) -> Option<Node<'a>> {
        self.classes_around(node).next()
    }

    pub fn class(&self, name: &str) -> Option<Node<'a>> {
        self.named.get(name).copied()
    }

    pub fn lineage(&self, class: Node) -> &[Node<'a>] {
        self.lineages.get(&class.id).map_or(&[], Vec::as_slice)
    }

    /// Whether a class has methods from the library, beyond those of `Object`.
    pub fn extends_library(&self, class: Node) -> bool {
        let mut bases = self.lineage(class).iter().flat_map(|&it| supertypes(it));
        bases.any(|it| self.class(simple_name(it)).is_none())
    }

    pub fn functions_named(&self, name: &str) -> &[Node<'a>] {
        self.functions.get(name).map_or(&[], Vec::as_slice)
    }

    /// The methods of that name which these classes declare, the nearest class first.
    pub fn methods(&self, lineage: &[Node<'a>], name: &str) -> Vec<Node<'a>> {
        let rank =
            |it: &Node<'a>| lineage.iter().position(|&class| self.around[it.id] == Some(class));
        let mut ranked = Vec::from_iter(
            self.functions_named(name).iter().filter_map(|it| Some((rank(it)?, *it))),
        );
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, method)| method).collect()
    }

    pub fn field(&self, class: Node, name: &'a str) -> Option<Node<'a>> {
        self.lineage(class).iter().find_map(|it| self.variables.get(&(it.id, name)).copied())
    }

    /// The name in the declaration of the variable that an identifier means.
    pub fn variable(&self, identifier: Node<'a>) -> Option<Node<'a>> {
        let name = identifier.text();
        self.chain(identifier).find_map(|scope| {
            let local = self.variables.get(&(scope.id, name)).filter(|it| it.id <= identifier.id);
            local.copied().or_else(|| self.field(scope, name))
        })
    }
}

pub fn is_named_class(node: Node) -> bool {
    matches!(
        node.kind(),
        "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration"
    )
}

pub fn name(node: Node<'_>) -> &str {
    node.field("name").map_or("", Node::text)
}

/// `List` for `java.util.List<String>`, and `int` for `int[]`.
pub fn simple_name(written: Node<'_>) -> &str {
    let plain = written.text().split(['<', '[']).next().unwrap_or_default();
    plain.rsplit('.').next().unwrap_or_default().trim()
}

/// The types that a class extends or implements.
pub fn supertypes(class: Node<'_>) -> Vec<Node<'_>> {
    if !is_named_class(class) {
        return Vec::from_iter(
            class.is("object_creation_expression").then(|| class.field("type")).flatten(),
        );
    }
    let is_clause =
        |it: &Node| matches!(it.kind(), "superclass" | "super_interfaces" | "extends_interfaces");
    let listed = class.children().filter(is_clause).flat_map(Node::children);
    let types =
        listed.flat_map(|it| if it.is("type_list") { it.children().collect() } else { vec![it] });
    types.take(MOST_ANCESTORS).collect()
}

pub fn has_modifier(declaration: Node, word: &str) -> bool {
    declaration.parts().next().is_some_and(|it| it.is("modifiers") && it.says(word))
}

pub fn parameters(function: Node<'_>) -> Vec<Node<'_>> {
    // Java allows no more.
    function.fields("parameters").flat_map(Node::children).take(255).collect()
}

/// Whether an identifier is the name in the declaration of a variable.
pub fn is_declared(identifier: Node) -> bool {
    identifier.parent().is_some_and(|holder| match holder.kind() {
        "variable_declarator"
        | "formal_parameter"
        | "enhanced_for_statement"
        | "resource"
        | "catch_formal_parameter"
        | "instanceof_expression"
        | "enum_constant" => identifier.role() == "name",
        "lambda_expression" => identifier.role() == "parameters",
        kind => matches!(kind, "inferred_parameters" | "type_pattern" | "record_pattern_component"),
    })
}
