//! The functions, variables and classes of a program, and what a name refers to.

use std::collections::HashMap;

use super::declarator::{Declarator, Name};
use crate::syntax::{Forest, Node};

#[derive(Default)]
pub struct Outline<'a> {
    /// Those with a body, lambdas included.
    pub functions: Vec<Function<'a>>,
    pub prototypes: Vec<Function<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub classes: Vec<Class<'a>>,
    /// Each `typedef` or `using` by the name that it introduces.
    pub aliases: HashMap<&'a str, Node<'a>>,
    pub namespaces: Vec<&'a str>,
    functions_by_name: HashMap<&'a str, Vec<usize>>,
    functions_by_node: HashMap<usize, usize>,
    variables_by_name: HashMap<&'a str, Vec<usize>>,
}

pub struct Function<'a> {
    pub node: Node<'a>,
    /// Empty for a lambda.
    pub name: &'a str,
    /// The namespaces and classes that it belongs to, from the outermost.
    pub path: Vec<&'a str>,
    pub parameters: Vec<Node<'a>>,
    pub is_variadic: bool,
}

pub struct Variable<'a> {
    pub declaration: Node<'a>,
    pub declarator: Declarator<'a>,
    pub home: Home<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home<'a> {
    Global,
    Member(&'a str),
    /// With the block or function in which it can be seen.
    Local(Node<'a>),
}

pub struct Class<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    pub bases: Vec<&'a str>,
}

impl<'a> Function<'a> {
    fn new(node: Node<'a>, name: &Name<'a>, list: Option<Node<'a>>) -> Self {
        let is_friend = node.parent().is_some_and(|parent| parent.is("friend_declaration"));
        let scopes = node.ancestors().filter_map(|scope| match scope.kind() {
            "namespace_definition" => scope.field("name").map(Node::text),
            _ => (scope.is_class() && !is_friend).then(|| class_name(scope)),
        });
        let mut path: Vec<_> = scopes.flat_map(|name| name.rsplit("::")).collect();
        path.reverse();
        path.extend(&name.qualifiers);
        let parts = || list.into_iter().flat_map(Node::parts);
        let is_fixed = |part: &Node| {
            matches!(part.kind(), "parameter_declaration" | "optional_parameter_declaration")
        };
        let parameters = parts().filter(is_fixed).filter(|part| part.text() != "void").collect();
        let is_variadic = parts().any(|part| part.is("...") || part.kind().starts_with("variadic"));
        Self { node, name: name.last, path, parameters, is_variadic }
    }

    pub fn is_operator(&self) -> bool {
        let sign = self.name.strip_prefix("operator");
        sign.is_some_and(|sign| sign.starts_with(|first| !super::tokens::is_word(first)))
    }

    pub fn is_constructor(&self) -> bool {
        self.path.last() == Some(&self.name) && self.node.field("type").is_none()
    }

    /// Called without being named.
    pub fn is_special(&self) -> bool {
        self.is_operator() || self.is_constructor() || self.name.starts_with('~')
    }

    pub fn title(&self) -> String {
        if self.name.is_empty() { "a lambda".into() } else { format!("`{}`", self.name) }
    }
}

impl<'a> Outline<'a> {
    pub fn read(forest: &'a Forest) -> Self {
        let mut outline = Self::default();
        for node in forest.nodes() {
            match node.kind() {
                "function_definition" | "lambda_expression" => outline.add_function(node),
                "declaration"
                | "field_declaration"
                | "for_range_loop"
                | "parameter_declaration"
                | "optional_parameter_declaration" => outline.add_declaration(node),
                "enumerator" => outline.add_enumerator(node),
                "type_definition" => outline
                    .aliases
                    .extend(Declarator::all(node).iter().map(|alias| (alias.name.last, node))),
                "alias_declaration" => outline
                    .aliases
                    .extend(node.field("name").map(Node::text).zip(node.field("type"))),
                "namespace_definition" => outline
                    .namespaces
                    .extend(node.field("name").iter().flat_map(|name| name.text().split("::"))),
                _ if node.is_class() => outline.add_class(node),
                _ => {}
            }
        }
        outline
    }

    fn add_function(&mut self, node: Node<'a>) {
        let declarator = Declarator::all(node).pop();
        let list = declarator.as_ref().and_then(Declarator::parameters);
        let function =
            Function::new(node, &declarator.map(|found| found.name).unwrap_or_default(), list);
        if node.field("body").is_none() && !node.children().any(|part| part.is("try_statement")) {
            return self.prototypes.push(function);
        }
        self.functions_by_name.entry(function.name).or_default().push(self.functions.len());
        self.functions_by_node.insert(node.id, self.functions.len());
        self.functions.push(function);
    }

    fn add_declaration(&mut self, declaration: Node<'a>) {
        let Some(home) = home_of(declaration) else { return };
        for declarator in Declarator::all(declaration) {
            let is_parameter = declaration.kind().ends_with("parameter_declaration");
            match declarator.parameters().filter(|_| !is_parameter) {
                Some(list) if !self.holds_values(list, declaration) => {
                    self.prototypes.push(Function::new(declaration, &declarator.name, Some(list)));
                }
                _ => self.add_variable(Variable { declaration, declarator, home }),
            }
        }
    }

    /// `ifstream in(name);` reads like a prototype, until one knows that `name` is a variable.
    fn holds_values(&self, list: Node<'a>, declaration: Node<'a>) -> bool {
        let is_value = |parameter: Node<'a>| {
            let Some(name) = parameter.field("type").and_then(Name::read) else { return false };
            let is_named = Declarator::all(parameter).iter().any(|it| !it.name.last.is_empty());
            !is_named
                && self.class(name.last).is_none()
                && !self.aliases.contains_key(name.last)
                && (self.variable(&name, parameter).is_some()
                    || !self.functions_named(name.last).is_empty()
                    || ["time", "cin", "cout", "stdin", "stdout"].contains(&name.last))
        };
        !declaration.is("field_declaration") && list.children().any(is_value)
    }

    fn add_enumerator(&mut self, declaration: Node<'a>) {
        let name = declaration.field("name").and_then(Name::read).unwrap_or_default();
        let declarator = Declarator { name, layers: Vec::new(), value: declaration.field("value") };
        self.add_variable(Variable { declaration, declarator, home: Home::Global });
    }

    fn add_variable(&mut self, variable: Variable<'a>) {
        let name = variable.declarator.name.last;
        self.variables_by_name.entry(name).or_default().push(self.variables.len());
        self.variables.push(variable);
    }

    fn add_class(&mut self, node: Node<'a>) {
        let clauses = node.children().filter(|part| part.is("base_class_clause"));
        let bases = clauses.flat_map(Node::children).filter_map(Name::read).map(|base| base.last);
        self.classes.push(Class { node, name: class_name(node), bases: bases.collect() });
    }

    pub fn functions_named(&self, name: &str) -> &[usize] {
        self.functions_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn variables_named(&self, name: &str) -> impl DoubleEndedIterator<Item = usize> {
        self.variables_by_name.get(name).into_iter().flatten().copied()
    }

    /// The innermost function that is `node` or holds it.
    pub fn owner(&self, node: Node<'a>) -> Option<usize> {
        let function = std::iter::once(node).chain(node.ancestors()).find(|it| it.is_function())?;
        self.functions_by_node.get(&function.id).copied()
    }

    /// The namespaces and classes in which names are looked up from `node`.
    pub fn path_at(&self, node: Node<'a>) -> &[&'a str] {
        let definition = node.ancestors().find(|outer| outer.is("function_definition"));
        let index = definition.and_then(|definition| self.owner(definition));
        index.map_or(&[], |index| &self.functions[index].path)
    }

    pub fn class(&self, name: &str) -> Option<&Class<'a>> {
        self.classes.iter().find(|class| class.name == name)
    }

    /// Also where the class is declared in a header that is not the student's.
    pub fn class_of(&self, function: &Function<'a>) -> Option<&'a str> {
        function.path.last().copied().filter(|last| !self.namespaces.contains(last))
    }

    /// The class, then its bases from the nearest.
    pub fn lineage(&self, class: &'a str) -> Vec<&'a str> {
        let (mut lineage, mut next) = (vec![class], 0);
        while let Some(name) = lineage.get(next) {
            for base in self.class(name).iter().flat_map(|class| &class.bases) {
                if !lineage.contains(base) {
                    lineage.push(base);
                }
            }
            next += 1;
        }
        lineage
    }

    pub fn member(&self, class: &'a str, name: &str) -> Option<usize> {
        self.lineage(class).into_iter().find_map(|class| {
            self.variables_named(name).find(|&it| self.variables[it].home == Home::Member(class))
        })
    }

    /// The variable that `name` means at the place `at`.
    pub fn variable(&self, name: &Name<'a>, at: Node<'a>) -> Option<usize> {
        self.variables_by_name.get(name.last)?;
        let find = |fits: &dyn Fn(&Variable<'a>) -> bool| {
            self.variables_named(name.last).rfind(|&index| fits(&self.variables[index]))
        };
        let global = || {
            let is_global = |it: &Variable| it.home == Home::Global;
            find(&|it| is_global(it) && it.declarator.value.is_some()).or_else(|| find(&is_global))
        };
        if let Some(qualifier) = name.qualifiers.last() {
            return self.member(qualifier, name.last).or_else(global);
        }
        let is_visible = |it: &Variable<'a>| matches!(it.home, Home::Local(scope) if scope.contains(at) && it.declaration.id < at.id);
        find(&is_visible)
            .or_else(|| {
                self.path_at(at).iter().rev().find_map(|class| self.member(class, name.last))
            })
            .or_else(global)
    }

    pub fn parameter(&self, declaration: Node<'a>) -> Option<usize> {
        self.variables.binary_search_by_key(&declaration.id, |it| it.declaration.id).ok()
    }
}

/// A class without a name of its own goes by that of its `typedef` or its variable.
fn class_name(class: Node<'_>) -> &str {
    let declared = || Some(Declarator::all(class.parent()?).pop()?.name);
    class.field("name").and_then(Name::read).or_else(declared).map_or("(unnamed)", |name| name.last)
}

/// `None` for what declares no variable, such as a parameter of a prototype.
fn home_of(declaration: Node<'_>) -> Option<Home<'_>> {
    if declaration.kind().ends_with("parameter_declaration") {
        let is_inner =
            |node: &Node| node.is("parameter_list") || node.kind().ends_with("declarator");
        let holder = declaration.ancestors().find(|node| !is_inner(node))?;
        return (holder.is_function() || holder.is("catch_clause")).then_some(Home::Local(holder));
    }
    for scope in std::iter::once(declaration).chain(declaration.ancestors()) {
        if scope.is_class() {
            return Some(Home::Member(class_name(scope)));
        }
        let is_block =
            matches!(scope.kind(), "compound_statement" | "if_statement" | "switch_statement");
        if is_block || scope.is_loop() || scope.is_function() {
            return Some(Home::Local(scope));
        }
    }
    Some(Home::Global)
}
