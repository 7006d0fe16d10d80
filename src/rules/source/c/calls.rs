//! Which function calls which.

use std::collections::{HashMap, HashSet};

use super::declarator::Name;
use super::outline::{Home, Outline};
use super::types::Fit;
use crate::rules::source::dead::dead_code;
use crate::rules::source::graph::{CallCertainty, CallGraph, Targets};
use crate::syntax::{Forest, Node};

pub struct Call<'a> {
    pub node: Node<'a>,
    /// `None` in the initialiser of a global.
    pub from: Option<usize>,
    pub to: usize,
    pub link: CallCertainty,
    pub arguments: Vec<Node<'a>>,
}

pub struct Calls<'a> {
    pub all: Vec<Call<'a>>,
    /// The nodes that can never run, by id.
    dead: HashSet<usize>,
    pub graph: CallGraph,
}

impl<'a> Calls<'a> {
    pub fn read(forest: &'a Forest, outline: &Outline<'a>) -> Self {
        let dead = dead_code(forest);
        let live = || forest.nodes().filter(|node| !dead.contains(&node.id));
        let mut finder = CallFinder { outline, bound: HashMap::new(), passed: Vec::new() };
        let mut all = Vec::new();
        let mut add = |node, arguments: &[Node<'a>], targets: Targets| {
            for (to, link) in targets {
                let from = Node::parent(node).and_then(|parent| outline.owner(parent));
                all.push(Call { node, from, to, link, arguments: arguments.to_vec() });
            }
        };
        live().for_each(|node| add(node, &[], finder.note_value(node)));
        for node in live() {
            let arguments: Vec<_> =
                node.field("arguments").into_iter().flat_map(Node::children).collect();
            add(node, &arguments, finder.targets(node, &arguments));
        }
        let mut graph = CallGraph::new(outline.functions.len());
        roots(forest, outline).into_iter().for_each(|(root, link)| graph.add(None, root, link));
        all.iter().for_each(|call| graph.add(call.from, call.to, call.link));
        Self { all, dead, graph }
    }

    pub fn is_dead(&self, node: Node) -> bool {
        self.dead.contains(&node.id)
    }
}

/// `main`, and what classes in use call by themselves. Without `main`, the instructor's code may
/// call anything.
fn roots(forest: &Forest, outline: &Outline) -> Targets {
    let is_main = |index: &usize| outline.functions[*index].path.is_empty();
    let has_main = outline.functions_named("main").iter().any(is_main);
    let words = forest.nodes().filter(|node| node.kind().ends_with("identifier"));
    let in_functions: HashSet<_> = words
        .filter(|word| word.ancestors().any(|it| it.is("compound_statement")))
        .map(Node::text)
        .collect();
    let link = |index: usize| {
        let function = &outline.functions[index];
        if function.is_special() {
            let is_named =
                outline.class_of(function).is_none_or(|class| in_functions.contains(class));
            return Some(if is_named || !has_main {
                CallCertainty::Indirect
            } else {
                CallCertainty::Possible
            });
        }
        let is_root = if has_main {
            function.name == "main" && is_main(&index)
        } else {
            !function.name.is_empty()
        };
        is_root.then_some(CallCertainty::Sure)
    };
    (0..outline.functions.len()).filter_map(|index| Some((index, link(index)?))).collect()
}

struct CallFinder<'o, 'a> {
    outline: &'o Outline<'a>,
    /// The functions that each variable is set to.
    bound: HashMap<usize, Vec<usize>>,
    /// Every function that is used as a value.
    passed: Vec<usize>,
}

impl<'a> CallFinder<'_, 'a> {
    /// Where `node` is a function used as a value, notes where that goes.
    fn note_value(&mut self, node: Node<'a>) -> Targets {
        let functions = self.functions_in(node);
        self.passed.extend(&functions);
        if functions.is_empty() {
            return Vec::new();
        }
        if let Some(variable) = self.stored_in(node) {
            self.bound.entry(variable).or_default().extend(functions);
            return Vec::new();
        }
        // A lambda written in place is part of the function around it.
        let link = match functions.len() {
            _ if node.is("lambda_expression") => CallCertainty::Sure,
            1 => CallCertainty::Indirect,
            _ => CallCertainty::Possible,
        };
        functions.into_iter().map(|function| (function, link)).collect()
    }

    fn functions_in(&self, node: Node<'a>) -> Vec<usize> {
        if node.is("lambda_expression") {
            return self.outline.owner(node).into_iter().collect();
        }
        let Some(name) = value_name(node) else { return Vec::new() };
        if self.outline.functions_named(name.last).is_empty()
            || self.outline.variable(&name, node).is_some()
        {
            return Vec::new();
        }
        let methods = name.qualifiers.last().map(|class| self.outline.methods(class, name.last));
        [self.outline.free_functions(&name, node), methods.unwrap_or_default()].concat()
    }

    fn stored_in(&self, value: Node<'a>) -> Option<usize> {
        let holder = value.ancestors().find(|it| !it.is("pointer_expression"))?;
        let target = match holder.kind() {
            "init_declarator" => holder.subtree().find(|it| it.is("identifier"))?,
            "assignment_expression" => holder.field("left")?,
            _ => return None,
        };
        self.outline.variable(&Name::read(target)?, value)
    }

    fn targets(&self, node: Node<'a>, arguments: &[Node<'a>]) -> Targets {
        let outline = self.outline;
        let found = match node.kind() {
            "call_expression" => node.field("function").map(|it| self.call(it.bare(), arguments)),
            "new_expression" => node
                .field("type")
                .and_then(Name::read)
                .map(|class| self.construct(class.last, arguments)),
            "delete_expression" => self.destroy(node),
            "binary_expression" => self.operator(node),
            // `int size(count(board));` is parsed as a prototype.
            "parameter_declaration" => node.field("type").and_then(Name::read).map(|name| {
                let functions = outline.free_functions(&name, node);
                let link = if functions.len() == 1 {
                    CallCertainty::Sure
                } else {
                    CallCertainty::Possible
                };
                functions.into_iter().map(|function| (function, link)).collect()
            }),
            _ => {
                let variable = value_name(node).and_then(|name| outline.variable(&name, node));
                let functions =
                    variable.filter(|_| node.role() != "left").and_then(|it| self.bound.get(&it));
                functions.map(|all| {
                    all.iter().map(|&function| (function, CallCertainty::Indirect)).collect()
                })
            }
        };
        found.unwrap_or_default()
    }

    fn call(&self, callee: Node<'a>, arguments: &[Node<'a>]) -> Targets {
        let outline = self.outline;
        let callee = callee
            .field("argument")
            .filter(|it| callee.is("pointer_expression") && !it.is("this"))
            .unwrap_or(callee);
        let name = Name::read(callee);
        let variable = name.as_ref().and_then(|name| outline.variable(name, callee));
        if let Some(class) = name.as_ref().filter(|name| outline.class(name.last).is_some()) {
            return self.construct(class.last, arguments);
        }
        let is_named = |name: &Name| !outline.functions_named(name.last).is_empty();
        let is_hidden =
            variable.is_some_and(|it| matches!(outline.variables[it].home, Home::Local(_)));
        let is_data = |field: Node| outline.variables_named(field.text()).next().is_some();
        let targets = if is_hidden { Vec::new() } else { outline.resolve(callee, arguments) };
        let is_value = match &name {
            Some(name) => is_hidden || (variable.is_some() && !is_named(name)),
            None => callee.field("field").map_or(!callee.is("primitive_type"), is_data),
        };
        if !targets.is_empty() || !is_value || callee.is("lambda_expression") {
            return targets;
        }
        self.call_value(callee, variable, arguments)
    }

    /// A call through a pointer, a `std::function` or an object.
    fn call_value(
        &self,
        callee: Node<'a>,
        variable: Option<usize>,
        arguments: &[Node<'a>],
    ) -> Targets {
        let outline = self.outline;
        if let Some(functions) = variable.and_then(|variable| self.bound.get(&variable)) {
            return outline.choose(functions.clone(), arguments, false);
        }
        if let Some(class) = outline.type_of(callee).and_then(|it| outline.class(it.name())) {
            return outline.choose(outline.methods(class.name, "operator()"), arguments, false);
        }
        // `self(self, …)` is how a lambda calls itself without `std::function`.
        if let Some(Home::Local(lambda)) = variable.map(|it| outline.variables[it].home)
            && lambda.is("lambda_expression")
            && let Some(owner) = outline.owner(lambda)
        {
            let passes_itself = arguments.iter().any(|argument| argument.text() == callee.text());
            return vec![(
                owner,
                if passes_itself { CallCertainty::Sure } else { CallCertainty::Possible },
            )];
        }
        let fits = |it: &&usize| outline.accepts(&outline.functions[**it], arguments.len());
        self.passed
            .iter()
            .filter(fits)
            .map(|&function| (function, CallCertainty::Possible))
            .collect()
    }

    fn construct(&self, class: &'a str, arguments: &[Node<'a>]) -> Targets {
        self.outline.choose(self.outline.methods(class, class), arguments, true)
    }

    fn destroy(&self, deletion: Node<'a>) -> Option<Targets> {
        let class = self.outline.type_of(deletion.children().last()?)?.element()?.name();
        Some(self.outline.choose(self.outline.methods(class, &format!("~{class}")), &[], false))
    }

    /// Only where the operands are known to be those that the student's operator takes.
    fn operator(&self, node: Node<'a>) -> Option<Targets> {
        let outline = self.outline;
        let operands = [node.field("left")?, node.field("right")?];
        let applies = |&&index: &&usize| {
            let function = &outline.functions[index];
            let class = outline.class_of(function);
            let arguments = &operands[usize::from(class.is_some())..];
            function.parameters.len() == arguments.len()
                && outline.fits(index, arguments).last() == Some(&Fit::Exact)
                && (class.is_none() || class == outline.type_of(operands[0]).map(|it| it.name()))
                && operands.iter().any(|&it| {
                    outline.type_of(it).and_then(|it| outline.class(it.name())).is_some()
                })
        };
        let named = outline.functions_named(&format!("operator{}", node.field("operator")?.text()));
        Some(named.iter().filter(applies).map(|&index| (index, CallCertainty::Sure)).collect())
    }
}

/// The name in `node`, where that is used as a value: neither called nor declared.
pub fn value_name(node: Node<'_>) -> Option<Name<'_>> {
    let parent = node.parent()?;
    let is_value =
        matches!(node.kind(), "identifier" | "qualified_identifier" | "template_function")
            && !matches!(node.role(), "function" | "declarator" | "name" | "type")
            && !matches!(
                parent.kind(),
                "reference_declarator" | "parenthesized_declarator" | "destructor_name"
            )
            && !matches!(
                parent.kind(),
                "using_declaration" | "lambda_capture_specifier" | "structured_binding_declarator"
            );
    Name::read(node).filter(|_| is_value)
}
