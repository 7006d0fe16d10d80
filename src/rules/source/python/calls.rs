//! Which function calls which, and what is called in the library.

use std::collections::BTreeMap;

use super::meaning::{BUILTIN_TYPES, Meaning};
use super::scopes::{Scopes, assigned, bases};
use crate::file_kinds;
use crate::rules::source::facts::{Author, Topic};
use crate::rules::source::graph::CallCertainty::{self, Indirect, Possible, Sure};
use crate::rules::source::survey::{Gap, Import, NamedCall, Survey};
use crate::syntax::Node;
use crate::text::is_among;

/// Names that beginners give their own methods, and that the built-in types also have.
const BUILTIN_METHODS: &str = "add append appendleft capitalize casefold center choice clear close \
    conjugate copy count decode difference discard elements encode endswith extend find flush \
    format get hex index insert intersection is_integer isalnum isalpha isdigit isdisjoint islower \
    isnumeric isspace issubset issuperset isupper items join keys ljust lower lstrip most_common \
    partition pop popitem popleft randint random read readline readlines remove replace reverse \
    rfind rjust rotate rstrip sample seek setdefault shuffle sort split splitlines startswith strip \
    subtract swapcase symmetric_difference title total translate union update upper values write \
    writelines zfill";
/// Modules that bring in no objects with further methods.
const PLAIN_MODULES: &str =
    "abc collections copy dataclasses enum functools heapq itertools math random string sys typing";
const TAKE_NO_FUNCTION: &str = "enumerate isinstance issubclass len print range type zip";
/// The usual names for the link from one node of a list or a tree to the next.
const LINKS: &str = "children left next rest right tail";

pub fn note<'a>(scopes: &Scopes<'a>, survey: &mut Survey<'a>) {
    survey.is_type = |name| is_among(BUILTIN_TYPES, name);
    let mut has_other_objects = false;
    for (node, path) in &scopes.imports {
        let top = path.split('.').next().unwrap_or(path);
        let is_own = scopes.modules.contains_key(top) || scopes.modules.contains_key(path);
        let author = if is_own { Author::Student } else { Author::Library };
        has_other_objects |= !is_own && !is_among(PLAIN_MODULES, top);
        survey.imports.push(Import { node: *node, path: path.clone(), author, is_implied: false });
    }
    let (passed, blind_calls) = Default::default();
    let mut finder =
        CallFinder { scopes, survey, has_other_objects, has_start: false, passed, blind_calls };
    for node in scopes.parsed.forest.nodes() {
        match node.kind() {
            _ if finder.survey.is_overfull() => return,
            "call" => finder.call(node),
            "lambda" if super::is_function(node) && !is_stored(node) => {
                finder.pass(node, node, Sure)
            }
            "print_statement" => {
                finder.name_call(node, "builtins.print".into(), Author::Library, false)
            }
            "exec_statement" => {
                finder.survey.gaps.push(Gap { node, name: "exec", hides: |_| true })
            }
            _ if scopes.is_read(node) => finder.value(node),
            _ => {}
        }
    }
    finder.finish();
}

struct CallFinder<'s, 'a> {
    scopes: &'s Scopes<'a>,
    survey: &'s mut Survey<'a>,
    /// An import may have brought in objects whose methods are not known.
    has_other_objects: bool,
    /// The top level calls something, so the files do more than define functions.
    has_start: bool,
    /// The functions that are used as values, by id.
    passed: BTreeMap<usize, Node<'a>>,
    /// For each function that calls a value which is not known, one such call.
    blind_calls: BTreeMap<Option<usize>, Node<'a>>,
}

impl<'a> CallFinder<'_, 'a> {
    fn call(&mut self, call: Node<'a>) {
        let Some(callee) = call.field("function").map(Node::bare) else { return };
        self.has_start |= self.survey.owner(call).is_none();
        let meanings = self.scopes.meanings(callee);
        let certainty = if meanings.len() == 1 { Sure } else { Possible };
        let is_own = |it: &Meaning| matches!(it, Meaning::Function(_) | Meaning::Class(_));
        let is_library = |it: &Meaning| matches!(it, Meaning::Library(_));
        let author = match (meanings.iter().any(is_own), meanings.iter().any(is_library)) {
            (true, true) => Author::StudentOrLibrary,
            (true, false) => Author::Student,
            (false, _) => Author::Library,
        };
        for meaning in &meanings {
            match *meaning {
                Meaning::Function(function) => {
                    self.survey.link(Some(call), function, certainty);
                    self.link_overrides(call, callee, function);
                    self.name_call(call, self.own_path(function, callee), author, false);
                }
                Meaning::Class(class) => {
                    self.link_member(call, class, "__init__", certainty);
                    self.name_call(call, self.own_path(class, callee), author, false);
                }
                Meaning::Instance(class) => self.link_member(call, class, "__call__", certainty),
                Meaning::Library(ref path) => self.library(call, path, author),
                _ => self.unknown_call(call, callee),
            }
        }
    }

    /// Such as `Stack.push` or `helpers.area`.
    fn own_path(&self, definition: Node<'a>, callee: Node<'a>) -> String {
        let name = definition.field("name").or(callee.field("attribute"));
        let name = name.or(callee.is("identifier").then_some(callee)).map_or("", Node::text);
        match self.scopes.class_of(definition).and_then(|class| class.field("name")) {
            Some(class) => format!("{}.{name}", class.text()),
            None => {
                format!("{}.{name}", file_kinds::stem(&self.scopes.parsed.place(definition).file))
            }
        }
    }

    fn name_call(&mut self, node: Node<'a>, path: String, author: Author, has_open_type: bool) {
        self.survey.calls.push(NamedCall { node, path, author, has_open_type });
    }

    fn link_member(
        &mut self,
        call: Node<'a>,
        class: Node<'a>,
        name: &'a str,
        certainty: CallCertainty,
    ) {
        let key = self.scopes.member(self.scopes.lineage(class), name);
        if let Some(&method) = key.and_then(|key| self.scopes.bindings[&key].definitions.last()) {
            self.survey.link(Some(call), method, certainty);
        }
    }

    /// `self.area()` may run the `area` of a subclass.
    fn link_overrides(&mut self, call: Node<'a>, callee: Node<'a>, method: Node<'a>) -> Option<()> {
        let (scopes, class) = (self.scopes, self.scopes.class_of(method)?);
        let objects = scopes.meanings(callee.field("object")?);
        objects.iter().find(|it| matches!(it, Meaning::Instance(_)))?;
        for &other in scopes.methods.get(method.field("name")?.text())? {
            if scopes.lineage(scopes.class_of(other)?)[1..].contains(&class) {
                self.survey.link(Some(call), other, Indirect);
            }
        }
        Some(())
    }

    fn unknown_call(&mut self, call: Node<'a>, callee: Node<'a>) {
        let name = callee.field("attribute").map(Node::text);
        if name.is_none_or(|name| self.scopes.attributes.contains_key(name)) {
            self.blind_calls.insert(self.survey.owner(call).map(|it| it.id), call);
        }
        let Some(name) = name else {
            // `area = memoize(area)` is still the student's `area`.
            if callee.is("identifier") {
                self.name_call(call, callee.text().into(), Author::Student, false);
            }
            return;
        };
        let methods = self.scopes.methods.get(name).map_or(&[][..], Vec::as_slice);
        let is_own =
            !self.has_other_objects && !is_among(BUILTIN_METHODS, name) && !name.ends_with("__");
        let author = match methods {
            [] => Author::Library,
            _ if is_own => Author::Student,
            _ => Author::StudentOrLibrary,
        };
        for &method in methods {
            let certainty = if is_own && methods.len() == 1 { Sure } else { Possible };
            self.survey.link(Some(call), method, certainty);
            if author == Author::Student {
                self.name_call(call, self.own_path(method, callee), author, false);
            }
        }
        self.name_call(call, name.into(), author, true);
    }

    fn library(&mut self, node: Node<'a>, path: &str, author: Author) {
        self.name_call(node, path.into(), author, false);
        let first = node.field("arguments").and_then(|it| it.children().next());
        let (name, hides): (_, fn(Topic) -> bool) = match path.trim_start_matches("builtins.") {
            // Some textbooks read a number so. The text comes from the case, not from the student.
            "eval" if first.is_some_and(is_input) => return,
            "eval" => ("eval", |_| true),
            "exec" => ("exec", |_| true),
            "__import__" => ("__import__", |_| true),
            "importlib.import_module" => ("import_module", |_| true),
            "globals" => ("globals", |it| {
                matches!(it, Topic::Recursion | Topic::Calls(_) | Topic::Variables)
            }),
            "getattr" => ("getattr", |it| matches!(it, Topic::Recursion | Topic::Calls(_))),
            "__builtins__" => ("__builtins__", |it| matches!(it, Topic::Calls(_))),
            _ => return,
        };
        self.survey.gaps.push(Gap { node, name, hides });
    }

    /// Notes a name or an attribute that is read, where it stands for a function or a literal.
    fn value(&mut self, node: Node<'a>) {
        let Some(user) = node.parent() else { return };
        let home = node.is("identifier").then(|| self.scopes.lookup(node)).flatten();
        let bindings = home.map(|it| &self.scopes.bindings[&(it.id, node.text())]);
        if let Some([target]) = bindings.map(|it| it.targets.as_slice())
            && let Some(content) = assigned(*target).and_then(super::constructs::literal)
        {
            self.survey.note_literal(node, content);
        }
        let callee =
            user.parent().filter(|_| user.is("argument_list")).and_then(|it| it.field("function"));
        let callee = callee.map_or("", Node::text);
        // A mistyped name, as in `for x in list`, is no call.
        let is_passed_on = match user.kind() {
            "argument_list" => user.role() != "superclasses" && !is_among(TAKE_NO_FUNCTION, callee),
            kind => is_among("keyword_argument default_parameter pair list", kind),
        };
        for meaning in self.scopes.meanings(node) {
            match meaning {
                Meaning::Function(function) if !matches!(node.role(), "function" | "object") => {
                    let is_key = user.is("keyword_argument") && user.says("key");
                    let is_called = is_key || is_among("map filter reduce", callee);
                    self.pass(node, function, if is_called { Sure } else { Indirect });
                }
                Meaning::Library(path) => {
                    if is_passed_on || node.text() == "__builtins__" {
                        self.library(node, &path, Author::Library);
                    }
                    if path.starts_with("builtins.") || bindings.is_some() {
                        continue;
                    }
                    self.survey.imports.push(Import {
                        node,
                        path,
                        author: Author::Library,
                        is_implied: true,
                    });
                }
                // It may be a property, which is called by being read.
                Meaning::Unknown if node.is("attribute") && node.role() != "function" => {
                    let name = node.field("attribute").map_or("", Node::text);
                    for &method in self.scopes.methods.get(name).into_iter().flatten() {
                        self.survey.link(Some(node), method, Possible);
                    }
                    self.link_operator(node, name);
                }
                Meaning::Instance(_) if node.is("attribute") => self.link_operator(node, "next"),
                _ => {}
            }
        }
    }

    /// `len(self.next)` in `__len__` is recursion, though it does not name the method.
    fn link_operator(&mut self, node: Node<'a>, attribute: &str) {
        if let Some(method) = self.survey.owner(node).filter(|&it| is_special(it))
            && is_among(LINKS, attribute)
            && node.role() != "object"
            && method.field("name").is_some_and(|it| it.text() != "__init__")
        {
            self.survey.link(Some(node), method, Possible);
        }
    }

    fn pass(&mut self, node: Node<'a>, function: Node<'a>, certainty: CallCertainty) {
        self.passed.insert(function.id, function);
        self.survey.link(Some(node), function, certainty);
    }

    fn finish(self) {
        let (scopes, survey) = (self.scopes, self.survey);
        for &call in self.blind_calls.values() {
            if survey.is_overfull() {
                return;
            }
            self.passed.values().for_each(|&function| survey.link(Some(call), function, Possible));
        }
        let is_open = scopes.parsed.is_driven || !self.has_start;
        for function in survey.functions.clone() {
            let is_nested = survey.owner(function).is_some();
            let class = scopes.class_of(function);
            // Python itself, a decorator or a base class of the library may call these.
            let is_hooked = is_special(function)
                || class
                    .is_some_and(|it| scopes.lineage(it).len() == 1 && bases(it).next().is_some());
            if is_open && !is_nested {
                survey.link(None, function, Sure);
            } else if is_hooked {
                survey.link(None, function, Indirect);
            } else if function.has_parent("decorated_definition") {
                survey.link(None, function, Possible);
            }
        }
    }
}

/// Whether a lambda is given a name, so that it runs only where that name is used.
fn is_stored(lambda: Node) -> bool {
    let holder = lambda.parent().filter(|it| it.is("assignment"));
    holder.and_then(|it| it.field("left")).is_some_and(|it| it.is("identifier"))
}

/// `input()`, or `input().strip()`.
fn is_input(node: Node) -> bool {
    node.is("call")
        && node.text().split('(').next().is_some_and(|it| is_among("input raw_input", it.trim()))
}

/// Whether a function has a name such as `__init__`.
pub fn is_special(function: Node) -> bool {
    function
        .field("name")
        .map(Node::text)
        .is_some_and(|it| it.starts_with("__") && it.ends_with("__"))
}
