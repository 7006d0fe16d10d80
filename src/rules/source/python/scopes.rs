//! Which names each module, class and function binds, and which of them a name refers to.

use std::collections::{HashMap, HashSet};

use crate::model::Remark;
use crate::rules::source::parsed::{Parsed, too_large};
use crate::syntax::Node;

/// Each use of a name looks through the scopes around it, and through the `import *` lines.
const MOST_NESTED_SCOPES: usize = 50;
const MOST_LOOKUPS: usize = 500_000;
const MOST_WILDCARDS: usize = 30;
const MOST_CLASSES: usize = 500;
const MOST_ANCESTORS: usize = 24;

/// A name with the id of its scope.
pub type Key<'a> = (usize, &'a str);

#[derive(Default)]
pub struct Bindings<'a> {
    /// The `def` and `class` statements.
    pub definitions: Vec<Node<'a>>,
    /// Dotted paths.
    pub imports: Vec<String>,
    /// Each place where the name is a parameter or is assigned to.
    pub targets: Vec<Node<'a>>,
}

pub struct Scopes<'a> {
    pub parsed: &'a Parsed,
    around: Vec<Option<Node<'a>>>,
    annotations: Vec<Option<Node<'a>>>,
    pub bindings: HashMap<Key<'a>, Bindings<'a>>,
    /// The names in `global` statements, each with its module.
    globals: HashMap<Key<'a>, Node<'a>>,
    nonlocals: HashSet<Key<'a>>,
    /// Each import with its path. That of `import *` is the module's.
    pub imports: Vec<(Node<'a>, String)>,
    /// The modules of `import *` lines, each with the file that has the line.
    pub wildcards: Vec<(Node<'a>, String)>,
    /// The student's files, by each dotted path that could import them.
    pub modules: HashMap<String, Node<'a>>,
    /// The places where an attribute of that name is assigned to, on any object.
    pub attributes: HashMap<&'a str, Vec<Node<'a>>>,
    pub methods: HashMap<&'a str, Vec<Node<'a>>>,
    /// By the id of a class: itself, then the student's classes that it inherits from.
    lineages: HashMap<usize, Vec<Node<'a>>>,
}

impl<'a> Scopes<'a> {
    pub fn read(parsed: &'a Parsed) -> Result<Self, Remark> {
        let opens = |scope: Node, part: Node| match scope.kind() {
            "function_definition" | "lambda" | "class_definition" => part.role() == "body",
            _ => scope.is("module") || is_comprehension(scope),
        };
        let mut scopes = Self {
            parsed,
            around: parsed.forest.enclosing(opens),
            annotations: parsed.forest.enclosing(|it, _| it.is("type")),
            bindings: HashMap::new(),
            globals: HashMap::new(),
            nonlocals: HashSet::new(),
            imports: Vec::new(),
            wildcards: Vec::new(),
            modules: HashMap::new(),
            attributes: HashMap::new(),
            methods: HashMap::new(),
            lineages: HashMap::new(),
        };
        for (root, (name, _)) in parsed.roots().zip(&parsed.files) {
            let path =
                name.rsplit_once('.').map_or(&**name, |it| it.0).trim_end_matches("/__init__");
            let parts = Vec::from_iter(path.split('/'));
            for first in 0..parts.len() {
                scopes.modules.entry(parts[first..].join(".")).or_insert(root);
            }
        }
        for node in parsed.forest.nodes() {
            if node.role() == "body" && scopes.chain(node).nth(MOST_NESTED_SCOPES).is_some() {
                return Err(too_large());
            }
            scopes.bind(node);
        }
        let classes = Vec::from_iter(parsed.forest.nodes().filter(|it| it.is("class_definition")));
        if classes.len() > MOST_CLASSES || scopes.wildcards.len() > MOST_WILDCARDS {
            return Err(too_large());
        }
        let names = parsed.forest.nodes().filter(|it| it.is("identifier"));
        let namesakes = |name: Node| scopes.methods.get(name.text()).map_or(0, Vec::len);
        if names.map(|it| scopes.chain(it).count() + namesakes(it)).sum::<usize>() > MOST_LOOKUPS {
            return Err(too_large());
        }
        let named = classes.iter().filter_map(|&it| Some((it.field("name")?.text(), it))).collect();
        scopes.lineages = classes.iter().map(|&it| (it.id, lineage(it, &named))).collect();
        Ok(scopes)
    }

    /// The scopes around a node, from the innermost to its module.
    pub fn chain(&self, node: Node) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.around[node.id], |scope| self.around[scope.id])
    }

    pub fn lineage(&self, class: Node) -> &[Node<'a>] {
        self.lineages.get(&class.id).map_or(&[], Vec::as_slice)
    }

    /// The class that a function stands in directly.
    pub fn class_of(&self, function: Node) -> Option<Node<'a>> {
        self.around[function.id].filter(|it| it.is("class_definition"))
    }

    /// Whether a name or an attribute is used for its value.
    pub fn is_read(&self, node: Node) -> bool {
        let is_label = matches!(node.role(), "name" | "attribute" | "alias")
            || node.parent().is_some_and(|it| {
                matches!(
                    it.kind(),
                    "dotted_name" | "global_statement" | "nonlocal_statement" | "keyword_pattern"
                )
            });
        matches!(node.kind(), "identifier" | "attribute")
            && !is_label
            && self.annotations[node.id].is_none()
            && !is_target(node)
            && parameter_owner(node).is_none()
    }

    /// The scope that binds the name which stands at `node`.
    pub fn lookup(&self, node: Node<'a>) -> Option<Node<'a>> {
        let (name, mut module) = (node.text(), None);
        for (depth, scope) in self.chain(node).enumerate() {
            module = Some(scope);
            // The names of a class are not seen from its methods.
            if depth > 0 && scope.is("class_definition") {
                continue;
            }
            let home = self.globals.get(&(scope.id, name)).copied().unwrap_or(scope);
            if self.bindings.contains_key(&(home.id, name)) {
                return Some(home);
            }
        }
        let starred = self.wildcards.iter().filter(|(file, _)| Some(*file) == module);
        let mut own = starred.filter_map(|(_, path)| self.modules.get(path).copied());
        own.find(|file| self.bindings.contains_key(&(file.id, name)))
    }

    fn entry(&mut self, scope: Node<'a>, name: &'a str) -> Option<&mut Bindings<'a>> {
        let home = self.globals.get(&(scope.id, name)).copied().unwrap_or(scope);
        let is_outer = self.nonlocals.contains(&(scope.id, name));
        (!is_outer).then(|| self.bindings.entry((home.id, name)).or_default())
    }

    fn bind(&mut self, node: Node<'a>) -> Option<()> {
        let scope = self.around[node.id]?;
        let keys = node.children().map(|name| (scope.id, name.text()));
        match node.kind() {
            "global_statement" => {
                let module = self.chain(node).last()?;
                self.globals.extend(keys.map(|key| (key, module)));
            }
            "nonlocal_statement" => self.nonlocals.extend(keys),
            "function_definition" | "class_definition" => {
                let name = node.field("name")?.text();
                if scope.is("class_definition") && node.is("function_definition") {
                    self.methods.entry(name).or_default().push(node);
                }
                self.entry(scope, name)?.definitions.push(node);
            }
            "import_statement" | "import_from_statement" => self.bind_import(node, scope)?,
            "attribute" if is_target(node) => {
                self.attributes.entry(node.field("attribute")?.text()).or_default().push(node);
            }
            "identifier" => {
                let home = match parameter_owner(node) {
                    Some(function) => function,
                    None if !is_target(node) => return None,
                    None if node.has_parent("named_expression") => {
                        self.chain(node).find(|&it| !is_comprehension(it))?
                    }
                    None => scope,
                };
                self.entry(home, node.text())?.targets.push(node);
            }
            _ => {}
        }
        Some(())
    }

    fn bind_import(&mut self, statement: Node<'a>, scope: Node<'a>) -> Option<()> {
        let dotted = |node: Node| {
            let parts = node.subtree().filter(|it| it.is("identifier")).map(Node::text);
            Vec::from_iter(parts).join(".")
        };
        let from = statement.field("module_name").map(dotted);
        if statement.says("*") {
            self.wildcards.push((self.chain(statement).last()?, from.clone()?));
            self.imports.push((statement, from.clone()?));
        }
        for item in statement.fields("name") {
            let (name, alias) = (item.field("name").unwrap_or(item), item.field("alias"));
            let path = match from.as_deref() {
                None | Some("") => dotted(name),
                Some(module) => format!("{module}.{}", dotted(name)),
            };
            self.imports.push((item, path.clone()));
            // `import os.path` binds `os`.
            let bound = alias.or_else(|| name.children().next())?.text();
            let meant = if alias.is_none() && from.is_none() { bound.to_owned() } else { path };
            let known = &mut self.entry(scope, bound)?.imports;
            if known.last() != Some(&meant) {
                known.push(meant);
            }
        }
        Some(())
    }
}

fn lineage<'a>(class: Node<'a>, named: &HashMap<&str, Node<'a>>) -> Vec<Node<'a>> {
    let mut found = vec![class];
    for next in 0..MOST_ANCESTORS {
        let Some(&heir) = found.get(next) else { break };
        for base in bases(heir).take(MOST_ANCESTORS) {
            let own = named.get(base.field("attribute").unwrap_or(base).text());
            found.extend(own.filter(|it| found.len() < MOST_ANCESTORS && !found.contains(it)));
        }
    }
    found
}

/// What a class inherits from, `object` aside.
pub fn bases(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let listed = class.fields("superclasses").flat_map(Node::children);
    listed.filter(|it| !it.is("keyword_argument") && it.text() != "object")
}

pub fn is_comprehension(node: Node) -> bool {
    node.kind().ends_with("_comprehension") || node.is("generator_expression")
}

/// Whether a name, an attribute or an item is assigned to or deleted here.
pub fn is_target(node: Node) -> bool {
    let unpacks = |it: &Node| {
        matches!(
            it.kind(),
            "pattern_list"
                | "tuple_pattern"
                | "list_pattern"
                | "list_splat_pattern"
                | "tuple"
                | "list"
                | "expression_list"
                | "parenthesized_expression"
                | "dotted_name"
        )
    };
    let whole = node.ancestors().take(8).take_while(unpacks).last().unwrap_or(node);
    whole.parent().is_some_and(|holder| match holder.kind() {
        "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
            whole.role() == "left"
        }
        "named_expression" => whole.role() == "name",
        "except_clause" => whole.role() == "alias",
        "case_pattern" | "keyword_pattern" => {
            whole.is("dotted_name") && whole.text() == node.text()
        }
        "as_pattern" => whole.id > holder.id + 1,
        kind => matches!(kind, "as_pattern_target" | "delete_statement" | "splat_pattern"),
    })
}

/// The function that has this name as a parameter.
pub fn parameter_owner(name: Node<'_>) -> Option<Node<'_>> {
    let wraps = |it: &Node| it.kind().ends_with("_parameter") || it.kind().ends_with("_pattern");
    let list = name.ancestors().take(4).find(|it| !wraps(it))?;
    let is_declared =
        name.is("identifier") && name.role() != "value" && list.role() == "parameters";
    list.parent().filter(|_| is_declared)
}

/// What a plain assignment gives its target.
pub fn assigned(target: Node<'_>) -> Option<Node<'_>> {
    let holder = target.parent().filter(|it| it.is("assignment"));
    std::iter::successors(holder, |it| it.field("right").filter(|_| it.is("assignment")))
        .take(8)
        .find(|it| !it.is("assignment"))
}
