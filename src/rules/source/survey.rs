//! The lists that the Python and Java readers fill in, and from which the rules are answered.

use std::collections::{HashMap, HashSet};

use super::dead::dead_code;
use super::facts::{
    Author, Class, Facts, Function, Imports, LastingVariable, Site, Topic, Use, VariableKind,
};
use super::graph::{CallCertainty, CallGraph};
use super::parsed::{LONGEST_NAME, Parsed, too_large};
use crate::model::{Place, Remark};
use crate::rules::language::SourceLanguage;
use crate::rules::{Construct, remark};
use crate::syntax::Node;
use crate::text::is_among;

const MOST_FUNCTIONS: usize = 2_000;
/// Each call is compared with every function of its name.
const MOST_NAMESAKES: usize = 100;
/// The search for recursion follows every link once for each function.
const MOST_FUNCTIONS_TIMES_LINKS: usize = 5_000_000;

/// Of functions and modules.
const MOST_USES: usize = 100_000;

/// Methods that only compare.
const SEARCHES: &str = "contains count endswith endsWith equals equalsIgnoreCase find index indexOf startswith startsWith";

pub struct Survey<'a> {
    pub parsed: &'a Parsed,
    /// Lambdas included.
    pub functions: Vec<Node<'a>>,
    indices: HashMap<usize, usize>,
    /// For each node, the function whose body holds it.
    owners: Vec<Option<Node<'a>>>,
    dead: HashSet<usize>,
    graph: CallGraph,
    links: HashSet<(Option<usize>, usize, CallCertainty)>,
    pub start: Option<Node<'a>>,
    pub calls: Vec<NamedCall<'a>>,
    /// Whether a name such as `list` or `Math` could be the type of an object.
    pub is_type: fn(&str) -> bool,
    pub imports: Vec<Import<'a>>,
    pub constructs: Vec<(Construct, Node<'a>)>,
    /// The text of each literal, at each place where it or its constant is written.
    written: Vec<(&'a str, Node<'a>)>,
    variables: Vec<LastingVariable>,
    pub classes: Vec<Class>,
    pub gaps: Vec<Gap<'a>>,
}

pub struct NamedCall<'a> {
    pub node: Node<'a>,
    /// With as much as is known of its module or class, such as `math.sqrt`.
    pub path: String,
    pub author: Author,
    /// It is called on an object that may be of other types than the path says.
    pub has_open_type: bool,
}

pub struct Import<'a> {
    pub node: Node<'a>,
    pub path: String,
    pub author: Author,
    /// It is a use in the code, which says nothing about the packages around it.
    pub is_implied: bool,
}

/// A call such as `eval`, whose effect shows only when the program runs.
pub struct Gap<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    pub hides: fn(Topic) -> bool,
}

impl<'a> Survey<'a> {
    pub fn new(parsed: &'a Parsed, is_function: fn(Node) -> bool) -> Result<Self, Remark> {
        let functions = Vec::from_iter(parsed.forest.nodes().filter(|&it| is_function(it)));
        let mut names =
            Vec::from_iter(functions.iter().filter_map(|it| it.field("name")).map(Node::text));
        names.sort_unstable();
        if functions.len() > MOST_FUNCTIONS
            || names.chunk_by(|left, right| left == right).any(|same| same.len() > MOST_NAMESAKES)
        {
            return Err(too_large());
        }
        Ok(Self {
            parsed,
            indices: functions.iter().enumerate().map(|(index, it)| (it.id, index)).collect(),
            owners: parsed.forest.enclosing(|it, part| is_function(it) && part.role() == "body"),
            dead: dead_code(&parsed.forest),
            graph: CallGraph::new(functions.len()),
            functions,
            links: HashSet::new(),
            start: parsed.forest.nodes().next(),
            calls: Vec::new(),
            is_type: |_| true,
            imports: Vec::new(),
            constructs: Vec::new(),
            written: Vec::new(),
            variables: Vec::new(),
            classes: Vec::new(),
            gaps: Vec::new(),
        })
    }

    pub fn answer<T>(&self, ask: impl FnOnce(&dyn Facts) -> T) -> Result<T, Remark> {
        if self.is_overfull() { Err(too_large()) } else { Ok(ask(self)) }
    }

    pub fn is_overfull(&self) -> bool {
        self.functions.len() * self.links.len() > MOST_FUNCTIONS_TIMES_LINKS
            || self.calls.len() + self.imports.len() > MOST_USES
    }

    pub fn index(&self, function: Node) -> Option<usize> {
        self.indices.get(&function.id).copied()
    }

    pub fn owner(&self, node: Node) -> Option<Node<'a>> {
        self.owners[node.id]
    }

    /// Notes that the code at `node` may call `function`. Without a node, outside code may.
    pub fn link(&mut self, node: Option<Node>, function: Node, certainty: CallCertainty) {
        let from = node.and_then(|node| self.index(self.owner(node)?));
        if let Some(to) = self.index(function)
            && !node.is_some_and(|node| self.dead.contains(&node.id))
            && !self.is_overfull()
            && self.links.insert((from, to, certainty))
        {
            self.graph.add(from, to, certainty);
        }
    }

    /// Notes that `node` stands for a literal, unless it is only compared there.
    pub fn note_literal(&mut self, node: Node<'a>, content: &'a str) {
        let Some(user) = node.ancestors().take(4).find(|it| !it.is("parenthesized_expression"))
        else {
            return;
        };
        let is_compared = match user.kind() {
            "comparison_operator" | "case_pattern" | "switch_label" => true,
            "binary_expression" => !user.says("+"),
            "list" | "tuple" | "set" => user.has_parent("comparison_operator"),
            "argument_list" => {
                let callee = user.parent().and_then(|it| it.field("name").or(it.field("function")));
                callee.is_some_and(|it| {
                    is_among(SEARCHES, it.field("attribute").unwrap_or(it).text())
                })
            }
            _ => node.role() == "object",
        };
        if !is_compared && content.len() <= LONGEST_NAME && !self.dead.contains(&node.id) {
            self.written.push((content, node));
        }
    }

    pub fn note_variable(&mut self, name: &str, node: Node, kind: VariableKind) {
        self.variables.push(LastingVariable {
            name: name.into(),
            place: self.parsed.place(node),
            kind,
        });
    }

    /// A function counts as its own holder, so that its definition runs only if it is called.
    fn site(&self, node: Node) -> Site {
        let owner = self.index(node).or_else(|| self.index(self.owner(node)?));
        Site { place: self.parsed.place(node), owner, is_dead: self.dead.contains(&node.id) }
    }
}

/// Whether `end` is the last part or parts of a dotted path.
fn ends_path(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Whether a name is in capitals, as that of a constant is.
pub fn is_in_capitals(name: &str) -> bool {
    name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

impl Facts for Survey<'_> {
    fn language(&self) -> SourceLanguage {
        self.parsed.language
    }

    fn start(&self) -> Option<Place> {
        self.start.map(|node| self.parsed.place(node))
    }

    fn graph(&self) -> &CallGraph {
        &self.graph
    }

    fn function(&self, index: usize) -> Function {
        let node = self.functions[index];
        let title = node.field("name").map_or("a lambda".into(), |it| format!("`{}`", it.text()));
        Function { title, site: self.site(node) }
    }

    fn writers(&self, literal: &str) -> Vec<usize> {
        let written = self.written.iter().filter(|(content, _)| content.trim() == literal.trim());
        written.filter_map(|(_, node)| self.index(self.owner(*node)?)).collect()
    }

    fn lasting_variables(&self) -> Vec<LastingVariable> {
        let mut variables = self.variables.clone();
        variables.sort_by(|left, right| left.place.cmp(&right.place));
        variables
    }

    fn classes(&self) -> Vec<Class> {
        self.classes.clone()
    }

    fn calls(&self, name: &str) -> Vec<Use> {
        let mut parts = name.rsplit('.');
        let (last, qualifier) = (parts.next().unwrap_or(name), parts.next());
        let as_use = |call: &NamedCall| {
            // Under `import java.util.*`, the call shows only a part of its path.
            let is_meant = ends_path(&call.path, name)
                || (call.path.contains('.') && ends_path(name, &call.path));
            let author = match qualifier {
                _ if is_meant => call.author,
                Some(qualifier) if call.has_open_type && (self.is_type)(qualifier) => {
                    Some(Author::UnknownType).filter(|_| call.author != Author::Student)?
                }
                _ => return None,
            };
            Some(Use { site: self.site(call.node), author })
        };
        self.calls.iter().filter(|call| ends_path(&call.path, last)).filter_map(as_use).collect()
    }

    fn imports(&self, name: &str) -> Imports {
        let wanted = name.trim_end_matches(".*");
        let gives = |import: &&Import| {
            let rest = import.path.strip_prefix(wanted);
            rest.is_some_and(|rest| {
                rest.is_empty() || (rest.starts_with('.') && !import.is_implied)
            })
        };
        let mut found = Vec::from_iter(self.imports.iter().filter(gives));
        if found.iter().any(|it| !it.is_implied) {
            found.retain(|it| !it.is_implied);
        }
        let as_use = |it: &Import| Use { site: self.site(it.node), author: it.author };
        let verb = if found.iter().any(|it| it.is_implied) { "use" } else { "import" };
        Imports {
            action: format!("{verb} `{name}`"),
            uses: found.into_iter().map(as_use).collect(),
        }
    }

    fn constructs(&self, construct: Construct) -> Vec<Site> {
        let found = self.constructs.iter().filter(|(kind, _)| *kind == construct);
        found.map(|(_, node)| self.site(*node)).collect()
    }

    fn gaps(&self, topic: Topic) -> Vec<Remark> {
        let doubt = |gap: &Gap| {
            let message = format!("what `{}` does here shows only when the program runs", gap.name);
            remark(message, Some(self.parsed.place(gap.node)))
        };
        self.gaps.iter().filter(|gap| (gap.hides)(topic)).take(3).map(doubt).collect()
    }
}
