//! Which method calls which, and what is called in the library.

use std::collections::HashMap;

use super::imports::{Imports, dotted};
use super::outline::{Outline, has_modifier, is_named_class, name, parameters, simple_name};
use super::types::Type;
use crate::rules::source::facts::{Author, Topic};
use crate::rules::source::graph::CallCertainty::{self, Indirect, Possible, Sure};
use crate::rules::source::survey::{Gap, NamedCall, Survey};
use crate::syntax::Node;
use crate::text::is_among;

/// Classes with static methods only, so that no object is one of them.
const UTILITY_CLASSES: &str = "Arrays Collections Collectors Files Math Objects System";
const REFLECTION: &str =
    "getMethod getMethods getDeclaredMethod getDeclaredMethods forName findStatic findVirtual";
/// The library calls these without the student's code naming them.
pub const OBJECT_METHODS: &str = "toString equals hashCode compareTo clone iterator";

type Targets<'a> = Vec<(Node<'a>, CallCertainty)>;
/// The types of a call's arguments. A method reference has no list of them.
type Arguments<'s, 'a> = Option<&'s [Option<Type<'a>>]>;

pub fn note<'a>(outline: &Outline<'a>, imports: &Imports<'a>, survey: &mut Survey<'a>) {
    survey.is_type = |name| !is_among(UTILITY_CLASSES, name);
    let mut stored: HashMap<&str, Node> = HashMap::new();
    for &function in &survey.functions {
        let holder = function.parent().filter(|_| function.is("lambda_expression"));
        let variable = holder.and_then(|it| it.field("name").or(it.field("left")));
        stored.extend(variable.map(|it| (simple_name(it), function)));
    }
    let signature =
        |&it: &Node<'a>| (it.id, parameters(it).into_iter().map(Type::declared).collect());
    let signatures = survey.functions.iter().map(signature).collect();
    let mut finder = CallFinder { outline, imports, survey, stored, signatures };
    for node in outline.parsed.forest.nodes() {
        if finder.survey.is_overfull() {
            return;
        }
        finder.visit(node);
    }
    note_roots(outline, survey);
}

fn note_roots<'a>(outline: &Outline<'a>, survey: &mut Survey<'a>) {
    let main = outline.functions_named("main").first().copied();
    survey.start = main.or(survey.start);
    let is_open = outline.parsed.is_driven || main.is_none();
    for function in survey.functions.clone() {
        let Some(class) = outline.class_of(function).filter(|_| !function.is("lambda_expression"))
        else {
            continue;
        };
        let is_private = has_modifier(function, "private");
        let may_override = !is_private
            && !has_modifier(function, "static")
            && (outline.extends_library(class) || is_among(OBJECT_METHODS, name(function)));
        if name(function) == "main" || (is_open && !is_private) {
            survey.link(None, function, Sure);
        } else if may_override || !function.is("method_declaration") {
            // An enum or a subclass runs a constructor without a `new`.
            survey.link(None, function, if may_override { Indirect } else { Possible });
        }
    }
}

struct CallFinder<'s, 'a> {
    outline: &'s Outline<'a>,
    imports: &'s Imports<'a>,
    survey: &'s mut Survey<'a>,
    /// Lambdas, by the name of the variable that holds them.
    stored: HashMap<&'a str, Node<'a>>,
    /// The types of each function's parameters, by its id.
    signatures: HashMap<usize, Vec<Option<Type<'a>>>>,
}

impl<'a> CallFinder<'_, 'a> {
    fn visit(&mut self, node: Node<'a>) -> Option<()> {
        let outline = self.outline;
        let arguments = || {
            let given = node.fields("arguments").flat_map(Node::children);
            Vec::from_iter(given.map(|it| outline.type_of(it)))
        };
        match node.kind() {
            // A lambda is part of the method around it.
            "lambda_expression" => self.survey.link(Some(node), node, Sure),
            "method_invocation" => {
                self.call(node, node.field("object"), name(node), Some(&arguments()))
            }
            "method_reference" if node.says("new") => {
                self.construct(node, node.children().next()?, None)
            }
            "method_reference" => {
                self.call(node, node.children().next(), node.children().last()?.text(), None)
            }
            "object_creation_expression" => {
                self.construct(node, node.field("type")?, Some(&arguments()))
            }
            "explicit_constructor_invocation" => {
                let class = outline.own_class(outline.type_of(node.field("constructor")?)?)?;
                let constructors = outline.methods(&[class], name(class));
                // `this(…)` only hands on to another constructor.
                for (function, _) in self.choose(constructors, Some(&arguments())) {
                    if self.survey.owner(node) != Some(function) {
                        self.survey.link(Some(node), function, Indirect);
                    }
                }
            }
            // `"" + next` calls `toString`.
            "binary_expression" if node.field("operator")?.is("+") => {
                let operands = node.children().filter(|it| !it.is("binary_expression"));
                for class in operands.filter_map(|it| outline.own_class(outline.type_of(it)?)) {
                    for method in outline.methods(outline.lineage(class), "toString") {
                        self.survey.link(Some(node), method, Possible);
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    fn construct(&mut self, node: Node<'a>, written: Node<'a>, arguments: Arguments<'_, 'a>) {
        let (name, class) = (simple_name(written), self.outline.class(simple_name(written)));
        for (function, certainty) in
            self.choose(self.outline.methods(class.as_slice(), name), arguments)
        {
            self.survey.link(Some(node), function, certainty);
        }
        let author = if class.is_some() { Author::Student } else { Author::Library };
        let path = self.imports.single.get(name).cloned().unwrap_or_else(|| name.into());
        self.survey.calls.push(NamedCall { node, path, author, has_open_type: false });
    }

    fn call(
        &mut self,
        node: Node<'a>,
        object: Option<Node<'a>>,
        called: &'a str,
        arguments: Arguments<'_, 'a>,
    ) {
        let outline = self.outline;
        let receiver = object.and_then(|it| outline.type_of(it));
        let has_method =
            |class: &Node<'a>| !outline.methods(outline.lineage(*class), called).is_empty();
        let class = match object {
            None => outline
                .classes_around(node)
                .find(has_method)
                .or_else(|| self.imported_class(called)),
            Some(this) if this.is("this") => outline.class_of(node),
            Some(_) => receiver.and_then(|it| outline.own_class(it)),
        };
        let targets = match class {
            Some(class) => {
                self.members(class, called, arguments, object.is_some_and(|it| it.is("super")))
            }
            None if object.is_some() && receiver.is_none() => {
                let fitting =
                    outline.functions_named(called).iter().filter(|it| self.takes(**it, arguments));
                fitting.map(|&it| (it, Possible)).collect()
            }
            None => Vec::new(),
        };
        for &(function, certainty) in &targets {
            self.survey.link(Some(node), function, certainty);
        }
        if let Some(&lambda) =
            object.and_then(|it| self.stored.get(it.field("field").unwrap_or(it).text()))
        {
            self.survey.link(Some(node), lambda, Possible);
        }
        let author = match class {
            _ if targets.is_empty() => Author::Library,
            Some(class) if !outline.extends_library(class) => Author::Student,
            _ => Author::from_own_link(targets.iter().map(|it| it.1).max()),
        };
        let is_charset = receiver.is_some_and(|it| it.name == "Charset");
        if author == Author::Library && is_among(REFLECTION, called) && !is_charset {
            let hides =
                |it: Topic| matches!(it, Topic::Recursion | Topic::Calls(_) | Topic::Imports);
            self.survey.gaps.push(Gap { node, name: called, hides });
        }
        let is_static = object.is_none_or(|it| outline.is_class_name(it));
        let has_open_type = !is_static && !receiver.is_some_and(Type::is_immutable);
        for path in self.paths(object, class.map(name).or(receiver.map(|it| it.name)), called) {
            self.survey.calls.push(NamedCall { node, path, author, has_open_type });
        }
    }

    /// The student's class from which a static method is imported.
    fn imported_class(&self, called: &str) -> Option<Node<'a>> {
        let single = self.imports.single.get(called).and_then(|it| it.rsplit('.').nth(1));
        let starred = self.imports.static_wildcards.iter().filter_map(|it| it.rsplit('.').next());
        let mut classes = single.into_iter().chain(starred).filter_map(|it| self.outline.class(it));
        classes.find(|&it| !self.outline.methods(&[it], called).is_empty())
    }

    /// The names by which an instructor may mean this call.
    fn paths(&self, object: Option<Node<'a>>, class: Option<&str>, called: &str) -> Vec<String> {
        let single = &self.imports.single;
        let mut paths = Vec::from_iter(
            class.map(|it| format!("{}.{called}", single.get(it).map_or(it, |it| it))),
        );
        match object {
            // `System.out.println` goes through a field.
            Some(field) if field.is("field_access") && field.subtree().nth(16).is_none() => {
                paths.push(format!("{}.{called}", dotted(field)));
            }
            None if class.is_none() => match single.get(called) {
                Some(path) => paths.push(path.clone()),
                None => paths.extend(
                    self.imports.static_wildcards.iter().map(|it| format!("{it}.{called}")),
                ),
            },
            _ => {}
        }
        if paths.is_empty() { vec![called.into()] } else { paths }
    }

    fn members(
        &self,
        class: Node<'a>,
        called: &str,
        arguments: Arguments<'_, 'a>,
        is_super: bool,
    ) -> Targets<'a> {
        let outline = self.outline;
        let mut targets = self.choose(outline.methods(outline.lineage(class), called), arguments);
        // The library's class may have an overload that fits better.
        if let [(only, certainty)] = &mut targets[..]
            && (outline.extends_library(class) || called == "equals")
            && !self.is_exact(*only, arguments)
        {
            *certainty = Possible;
        }
        let overrides = outline.functions_named(called).iter().filter(|&&other| {
            let heir = outline.class_of(other).filter(|&it| it != class && is_named_class(class));
            !is_super
                && heir.is_some_and(|it| outline.lineage(it).contains(&class))
                && self.takes(other, arguments)
        });
        targets.extend(overrides.map(|&it| (it, Indirect)));
        targets
    }

    /// Picks among overloads. Of several that could fit, each is only possible.
    fn choose(&self, candidates: Vec<Node<'a>>, arguments: Arguments<'_, 'a>) -> Targets<'a> {
        let mut fitting: Vec<Node> = Vec::new();
        for method in candidates.into_iter().filter(|&it| self.takes(it, arguments)) {
            // A nearer class overrides it.
            let is_same = |it: &Node| {
                it.parent() != method.parent()
                    && self.signatures[&it.id] == self.signatures[&method.id]
            };
            if !fitting.first().is_some_and(is_same) {
                fitting.push(method);
            }
        }
        if fitting.iter().any(|&it| self.is_exact(it, arguments)) {
            fitting.retain(|&it| self.is_exact(it, arguments));
        }
        let certainty = if fitting.len() == 1 { Sure } else { Possible };
        fitting.into_iter().map(|it| (it, certainty)).collect()
    }

    /// False only where the arguments surely do not fit.
    fn takes(&self, function: Node<'a>, arguments: Arguments<'_, 'a>) -> bool {
        let (Some(arguments), wanted) = (arguments, &self.signatures[&function.id]) else {
            return true;
        };
        let last =
            function.field("parameters").and_then(|it| it.children().take(wanted.len()).last());
        if last.is_some_and(|it| it.is("spread_parameter")) {
            return arguments.len() + 1 >= wanted.len();
        }
        let is_closed = |it: Type| it.is_number() || it.name == "String" || it.dimensions > 0;
        let clashes = |(given, wanted): (&Option<Type>, &Option<Type>)| {
            given.zip(*wanted).is_some_and(|(given, wanted)| {
                is_closed(given)
                    && is_closed(wanted)
                    && wanted.name.len() > 1
                    && wanted.name != "Object"
                    && (given.dimensions != wanted.dimensions
                        || given.is_number() != wanted.is_number())
            })
        };
        function.is("compact_constructor_declaration")
            || (arguments.len() == wanted.len() && !arguments.iter().zip(wanted).any(clashes))
    }

    fn is_exact(&self, function: Node<'a>, arguments: Arguments<'_, 'a>) -> bool {
        let shape = |it: &Option<Type<'a>>| it.map(|it| (it.name, it.dimensions));
        arguments.is_some_and(|given| {
            !given.contains(&None)
                && given.iter().map(shape).eq(self.signatures[&function.id].iter().map(shape))
        })
    }
}
