//! A parsed source in C, C++ or Python. Each file beside this one proposes one family of edits.

mod c_declarations;
mod c_statements;
mod conditions;
mod constants;
mod formats;
mod operators;
mod planting;
mod printing;
mod proposal;
mod punctuation;
mod python_omissions;
mod python_statements;
mod python_values;
mod switches;
mod template;
mod variables;

pub use planting::mutants;

use super::{Edit, Outputs};
use crate::file_kinds;
use crate::model::File;
use crate::syntax::{self, Forest, Node};

/// A program that is longer has too many edits to try.
const MOST_BYTES: usize = 64 << 10;
const MOST_NODES: usize = 20_000;
const MOST_EDITS: usize = 6000;
/// An expression with more nodes is a table of data.
const LARGEST_EXPRESSION: usize = 400;

pub struct Source {
    bytes: Vec<u8>,
    /// With each of `bytes` in its place, in any encoding.
    text: String,
    forest: Forest,
    is_python: bool,
}

impl Source {
    /// `None` for another language, and for a file that is too much for the parser.
    pub fn read(file: &File) -> Option<Self> {
        let is_known = file.extension() == "py" || file_kinds::is_c_or_cpp(&file.name);
        let source =
            Self::parse(Some(file).filter(|_| is_known && file.bytes.len() <= MOST_BYTES)?)?;
        (source.forest.nodes().count() <= MOST_NODES).then_some(source)
    }

    fn parse(file: &File) -> Option<Self> {
        let ascii = |&byte: &u8| if byte.is_ascii() { byte.into() } else { '_' };
        let text = String::from_utf8(file.bytes.clone())
            .unwrap_or_else(|_| file.bytes.iter().map(ascii).collect());
        let (is_python, grammar) = (file.extension() == "py", &*syntax::python::GRAMMAR);
        let tree = match is_python {
            true if !syntax::python::has_few_indents(&text) => None,
            true => syntax::parse(&text, grammar).map(|tree| (tree, grammar)),
            false => syntax::c::parse(&text, file.name.ends_with(".c")),
        };
        let mut forest = Forest::default();
        let is_read = forest.add(&text, tree);
        is_read.then(|| Self { bytes: file.bytes.clone(), text, forest, is_python })
    }

    /// The likeliest first. Some may not compile, and most change nothing for the better.
    pub fn edits(&self, outputs: &Outputs) -> Vec<Edit> {
        let variables = variables::Variables::of(self);
        if self.is_python && self.forest.nodes().any(Node::is_error) {
            return self.punctuation();
        }
        let mut found = printing::proposals(self, outputs);
        found.extend(constants::proposals(self, &variables));
        for node in self.code() {
            found.extend(operators::proposals(self, &variables, node));
            found.extend(variables.proposals(node));
            found.extend(conditions::proposals(self, node));
            if self.is_python {
                found.extend(python_statements::proposals(self, &variables, node));
                found.extend(python_omissions::proposals(&variables, node));
                found.extend(python_values::proposals(node));
            } else {
                found.extend(c_statements::proposals(self, node));
                found.extend(formats::proposals(&variables, node));
            }
        }
        if !self.is_python {
            found.extend(c_declarations::proposals(&variables));
        }
        let mut edits = proposal::into_edits(self, found);
        edits.truncate(MOST_EDITS);
        edits
    }

    /// The nodes that are worth editing.
    fn code(&self) -> impl Iterator<Item = Node<'_>> {
        let mut left_out = None::<Node>;
        self.forest.nodes().filter(move |&node| {
            if left_out.is_some_and(|it| it.contains(node)) {
                return false;
            }
            let is_value = node.is("expression_statement")
                || matches!(node.role(), "value" | "condition")
                || node.is("return_statement");
            let is_table = is_value && node.subtree().nth(LARGEST_EXPRESSION).is_some();
            let is_idle =
                !self.is_python && node.is("expression_statement") && is_beside_the_answer(node);
            left_out = (is_table || is_idle).then_some(node);
            left_out.is_none()
        })
    }

    /// For a source that does not compile.
    pub fn punctuation(&self) -> Vec<Edit> {
        proposal::into_edits(self, punctuation::proposals(self))
    }

    fn is_statement(&self, node: Node) -> bool {
        let is_in_block = node.has_parent("block") || node.has_parent("module");
        let kind = node.kind();
        kind.ends_with("_statement")
            || (self.is_python && is_in_block && !kind.ends_with("comment"))
    }

    /// The innermost statement or declaration that holds `node`.
    fn statement_of<'a>(&self, node: Node<'a>) -> Option<Node<'a>> {
        node.and_ancestors().find(|it| self.is_statement(*it) || it.is("declaration"))
    }

    /// The white space before `node`, if it starts its line.
    fn indent(&self, node: Node) -> Option<&str> {
        let before = &self.text[..node.bytes().start];
        let start = before.rsplit('\n').next().unwrap_or_default();
        start.trim().is_empty().then_some(start)
    }
}

impl<'a> Node<'a> {
    fn and_ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.ancestors())
    }

    fn is_any(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    fn function(self) -> Option<Self> {
        self.ancestors().find(|it| it.is("function_definition"))
    }

    /// The name of what it calls, without what stands before a `.` or a `::`.
    fn callee(self) -> Option<&'a str> {
        let function = self.field("function").filter(|_| self.is_any(&["call", "call_expression"]));
        function?.text().rsplit(['.', ':']).next()
    }

    /// Reading values into other variables only renames them, and passes a few cases by luck.
    fn reads_input(self) -> bool {
        self.callee().is_some_and(|it| it.ends_with("scanf"))
    }

    fn arguments(self) -> Vec<Self> {
        self.fields("arguments")
            .filter(|it| it.is("argument_list"))
            .flat_map(Self::children)
            .collect()
    }

    /// The call of which it is an argument.
    fn receiver(self) -> Option<Self> {
        self.parent().filter(|it| it.is("argument_list"))?.parent()
    }

    fn next_sibling(self) -> Option<Self> {
        self.parent()?.children().find(|it| it.id > self.id)
    }

    fn previous_sibling(self) -> Option<Self> {
        self.parent()?.children().take_while(|it| it.id < self.id).last()
    }

    fn mentions(self, name: &str) -> bool {
        self.subtree().any(|it| it.is("identifier") && it.text() == name)
    }
}

/// Code in which a bug shows in no output, so that no case could catch it.
fn is_beside_the_answer(node: Node) -> bool {
    const IDLE: [&str; 9] =
        ["cerr", "clog", "stderr", "assert", "sync_with_stdio", "tie", "reserve", "free", "delete"];
    let statement =
        node.and_ancestors().find(|it| it.is_any(&["expression_statement", "compound_statement"]));
    statement.is_some_and(|it| {
        it.is("expression_statement") && it.subtree().any(|word| IDLE.contains(&word.text()))
    })
}
