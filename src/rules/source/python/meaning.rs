//! What an expression can stand for, as far as the text shows that.

use std::cell::Cell;

use super::scopes::{Key, Scopes, assigned, parameter_owner};
use crate::rules::source::parsed::LONGEST_NAME;
use crate::syntax::Node;
use crate::text::is_among;

/// Bounds the work on one expression, and the depth of the recursion over it.
const MOST_STEPS: usize = 32;
/// A name that is given more values than this could be anything.
const MOST_VALUES: usize = 8;

pub const BUILTIN_TYPES: &str =
    "list dict set frozenset tuple str bytes int float deque defaultdict Counter OrderedDict";

#[derive(Clone, PartialEq)]
pub enum Meaning<'a> {
    /// A `def` or a lambda of the student's.
    Function(Node<'a>),
    Class(Node<'a>),
    /// An object of one of the student's classes.
    Instance(Node<'a>),
    /// What `super()` gives in that class.
    Super(Node<'a>),
    /// One of the student's files.
    Module(Node<'a>),
    /// Something that the student did not write, by its dotted path.
    Library(String),
    /// An object of the library's type with this name.
    Object(String),
    Unknown,
}

pub type Meanings<'a> = Vec<Meaning<'a>>;

impl<'a> Scopes<'a> {
    /// Never empty.
    pub fn meanings(&self, node: Node<'a>) -> Meanings<'a> {
        Resolver { scopes: self, steps: Cell::new(MOST_STEPS) }.expression(node)
    }

    /// What the first class in the lineage that has the name binds it to.
    pub fn member(&self, lineage: &[Node<'a>], name: &'a str) -> Option<Key<'a>> {
        lineage.iter().map(|class| (class.id, name)).find(|key| self.bindings.contains_key(key))
    }

    /// The variable of the student's that a dotted path imports.
    pub fn imported(&self, path: &str) -> Option<Key<'a>> {
        let (module, name) = path.rsplit_once('.')?;
        let file = self.modules.get(module)?;
        let found = self.bindings.get(&(file.id, name))?;
        let mut names = found.definitions.iter().filter_map(|it| it.field("name"));
        Some((file.id, names.next().or(found.targets.first().copied())?.text()))
    }
}

struct Resolver<'s, 'a> {
    scopes: &'s Scopes<'a>,
    steps: Cell<usize>,
}

impl<'a> Resolver<'_, 'a> {
    fn expression(&self, node: Node<'a>) -> Meanings<'a> {
        let Some(steps) = self.steps.get().checked_sub(1) else { return vec![Meaning::Unknown] };
        self.steps.set(steps);
        let node = node.bare();
        let inner = |role| node.field(role).map(|it| self.expression(it)).unwrap_or_default();
        let object = |name: &str| vec![Meaning::Object(name.into())];
        let found = match node.kind() {
            "identifier" => self.name(node),
            "attribute" => {
                let name = node.field("attribute").map_or("", Node::text);
                inner("object").iter().flat_map(|it| self.attribute(it, name)).collect()
            }
            "call" => inner("function").iter().map(|it| self.result(node, it)).collect(),
            "lambda" => vec![Meaning::Function(node)],
            "list" | "list_comprehension" => object("list"),
            "dictionary" | "dictionary_comprehension" => object("dict"),
            "set" | "set_comprehension" => object("set"),
            "string" | "concatenated_string" => object("str"),
            "tuple" => object("tuple"),
            _ => Vec::new(),
        };
        let mut distinct = Vec::new();
        for meaning in found {
            if distinct.len() < MOST_STEPS && !distinct.contains(&meaning) {
                distinct.push(meaning);
            }
        }
        if distinct.is_empty() { vec![Meaning::Unknown] } else { distinct }
    }

    fn name(&self, node: Node<'a>) -> Meanings<'a> {
        let (scopes, name) = (self.scopes, node.text());
        if let Some(home) = scopes.lookup(node).filter(|&home| !self.is_before_binding(node, home))
        {
            return self.bound((home.id, name));
        }
        let file = scopes.chain(node).last();
        let starred = scopes.wildcards.iter().filter(|it| Some(it.0) == file).map(|it| &*it.1);
        let modules = starred.filter(|it| !scopes.modules.contains_key(*it)).chain(["builtins"]);
        modules.map(|module| Meaning::Library(format!("{module}.{name}"))).collect()
    }

    /// In `max = max(scores)` at the top level, the call still means the library's function.
    fn is_before_binding(&self, node: Node<'a>, home: Node<'a>) -> bool {
        let bindings = &self.scopes.bindings[&(home.id, node.text())];
        let first = bindings.targets.first().and_then(|it| it.parent());
        node.role() == "function"
            && home.is("module")
            && self.scopes.chain(node).next() == Some(home)
            && (bindings.definitions.is_empty() && bindings.imports.is_empty())
            && first.is_some_and(|it| node.id < it.id || (it.is("assignment") && it.contains(node)))
    }

    fn bound(&self, key: Key<'a>) -> Meanings<'a> {
        let Some(bindings) = self.scopes.bindings.get(&key) else { return Vec::new() };
        // A definition that is sure to run replaces all before it.
        let is_sure = |it: &Node| it.parent().is_some_and(|it| it.id == key.0);
        let latest = bindings.definitions.iter().rposition(is_sure).unwrap_or(0);
        let defined = bindings.definitions[latest..].iter().map(|&it| match it.kind() {
            "class_definition" => Meaning::Class(it),
            _ => Meaning::Function(it),
        });
        let imported = bindings.imports.iter().take(MOST_VALUES).flat_map(|path| self.path(path));
        defined.chain(imported).chain(self.values(&bindings.targets)).collect()
    }

    fn values(&self, targets: &[Node<'a>]) -> Meanings<'a> {
        if targets.len() > MOST_VALUES {
            return vec![Meaning::Unknown];
        }
        let value = |&target: &Node<'a>| match assigned(target) {
            // `None` only keeps the place for another value.
            Some(value) if value.is("none") && targets.len() > 1 => Vec::new(),
            Some(value) => self.expression(value),
            None => vec![self.receiver(target).unwrap_or(Meaning::Unknown)],
        };
        targets.iter().flat_map(value).collect()
    }

    /// What the first parameter of a method is, whatever its name.
    fn receiver(&self, parameter: Node<'a>) -> Option<Meaning<'a>> {
        let method = parameter_owner(parameter)?;
        let class = self.scopes.class_of(method)?;
        let is_first = method.field("parameters")?.children().next()?.contains(parameter);
        let decorators = method.parent().filter(|it| it.is("decorated_definition"));
        let has = |name| decorators.is_some_and(|it| it.parts().take(8).any(|it| it.says(name)));
        match is_first && !has("staticmethod") {
            true if has("classmethod") => Some(Meaning::Class(class)),
            true => Some(Meaning::Instance(class)),
            false => None,
        }
    }

    fn path(&self, path: &str) -> Meanings<'a> {
        if let Some(&file) = self.scopes.modules.get(path) {
            return vec![Meaning::Module(file)];
        }
        match (self.scopes.imported(path), self.steps.get().checked_sub(1)) {
            _ if path.len() > LONGEST_NAME => vec![Meaning::Unknown],
            (None, _) => vec![Meaning::Library(path.into())],
            (Some(_), None) => vec![Meaning::Unknown],
            (Some(key), Some(steps)) => {
                self.steps.set(steps);
                self.bound(key)
            }
        }
    }

    fn attribute(&self, object: &Meaning<'a>, name: &'a str) -> Meanings<'a> {
        let scopes = self.scopes;
        let member = |lineage| scopes.member(lineage, name).map(|key| self.bound(key));
        let found = match *object {
            Meaning::Library(ref path) => self.path(&format!("{path}.{name}")),
            Meaning::Object(ref kind) => vec![Meaning::Library(format!("{kind}.{name}"))],
            Meaning::Module(file) if scopes.bindings.contains_key(&(file.id, name)) => {
                self.bound((file.id, name))
            }
            Meaning::Module(_) => {
                Vec::from_iter(scopes.modules.get(name).map(|&it| Meaning::Module(it)))
            }
            Meaning::Class(class) => member(scopes.lineage(class)).unwrap_or_default(),
            Meaning::Super(class) => member(&scopes.lineage(class)[1..])
                .unwrap_or_else(|| vec![Meaning::Library(name.into())]),
            Meaning::Instance(class) if name == "__class__" => vec![Meaning::Class(class)],
            Meaning::Instance(class) => {
                let mut found = member(scopes.lineage(class)).unwrap_or_default();
                found.extend(
                    scopes.attributes.get(name).map(|it| self.values(it)).unwrap_or_default(),
                );
                found
            }
            Meaning::Function(_) | Meaning::Unknown => Vec::new(),
        };
        if found.is_empty() { vec![Meaning::Unknown] } else { found }
    }

    fn result(&self, call: Node<'a>, callee: &Meaning<'a>) -> Meaning<'a> {
        match callee {
            Meaning::Class(class) => Meaning::Instance(*class),
            Meaning::Library(path) => match path.rsplit('.').next().unwrap_or(path) {
                "super" => {
                    let class = self.scopes.chain(call).find(|it| it.is("class_definition"));
                    class.map_or(Meaning::Unknown, Meaning::Super)
                }
                "sorted" => Meaning::Object("list".into()),
                "input" => Meaning::Object("str".into()),
                name if is_among(BUILTIN_TYPES, name) || name.starts_with(char::is_uppercase) => {
                    Meaning::Object(name.into())
                }
                _ => Meaning::Unknown,
            },
            _ => Meaning::Unknown,
        }
    }
}
