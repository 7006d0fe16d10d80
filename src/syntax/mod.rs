//! The parser's trees, copied into one flat list so that no walk over them needs recursion.

pub mod c;
pub mod python;

use std::ops::{ControlFlow, Range};

use tree_sitter::{Language, ParseOptions, ParseState, Parser};

/// Walks up the tree cost its depth, so deeper code is given up on.
const MOST_DEPTH: usize = 2_000;
/// Reports of progress, of which the parser makes one for every hundred steps.
const MOST_EFFORT: usize = 20_000;
/// Steps cost this much more while the parser looks for a way out of an error.
const EFFORT_OF_RECOVERY: usize = 40;
/// The parser is handed the text in pieces of this size, so that its reading can be counted.
const PIECE: usize = 4096;
/// For each comment in Python, the parser reads all the comments that follow it again.
const MOST_PIECES: usize = 8_000;

#[derive(Default)]
pub struct Forest {
    text: String,
    /// Each node comes before its descendants.
    entries: Vec<NodeData>,
    rows: usize,
}

struct NodeData {
    kind: &'static str,
    field: &'static str,
    is_named: bool,
    is_error: bool,
    parent: Option<usize>,
    /// The first entry that is not a descendant.
    end: usize,
    bytes: Range<usize>,
    row: usize,
}

impl Forest {
    /// Adds a file whose rows follow those so far. False where it was too much for the parser.
    pub fn add(
        &mut self,
        text: &str,
        parsed: Option<(tree_sitter::Tree, &'static Language)>,
    ) -> bool {
        let start = self.entries.len();
        let is_read = parsed.is_some_and(|(tree, language)| self.copy(&tree, language));
        if !is_read {
            self.entries.truncate(start);
        }
        self.text.push_str(text);
        self.rows += text.lines().count();
        is_read
    }

    fn copy(&mut self, tree: &tree_sitter::Tree, language: &'static Language) -> bool {
        let (mut cursor, mut open) = (tree.walk(), Vec::new());
        while open.len() < MOST_DEPTH {
            let node = cursor.node();
            let field = cursor.field_id().and_then(|id| language.field_name_for_id(id.get()));
            self.entries.push(NodeData {
                kind: language.node_kind_for_id(node.kind_id()).unwrap_or("ERROR"),
                field: field.unwrap_or_default(),
                is_named: node.is_named(),
                is_error: node.is_error() || node.is_missing(),
                parent: open.last().copied(),
                end: self.entries.len() + 1,
                bytes: self.text.len() + node.start_byte()..self.text.len() + node.end_byte(),
                row: self.rows + node.start_position().row,
            });
            if cursor.goto_first_child() {
                open.push(self.entries.len() - 1);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return true };
                self.entries[parent].end = self.entries.len();
                cursor.goto_parent();
            }
        }
        false
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|id| Node { forest: self, id })
    }

    /// For each node by its id, the nearest ancestor that `encloses` the part in which it lies.
    pub fn enclosing<'a>(&'a self, encloses: impl Fn(Node, Node) -> bool) -> Vec<Option<Node<'a>>> {
        let mut found: Vec<Option<Node>> = Vec::with_capacity(self.entries.len());
        for node in self.nodes() {
            let nearest = |parent: Node<'a>| {
                if encloses(parent, node) { Some(parent) } else { found[parent.id] }
            };
            found.push(node.parent().and_then(nearest));
        }
        found
    }
}

/// Each `<` may open a list of types, and the parser keeps every reading in memory.
pub fn has_few_angles(text: &str) -> bool {
    const MOST_IN_A_STATEMENT: usize = 64;
    let lone_angles =
        |statement: &str| statement.matches('<').count() - 2 * statement.matches("<<").count();
    let code = crate::scan::code_only(text);
    code.split([';', '{', '}']).all(|it| lone_angles(it) <= MOST_IN_A_STATEMENT)
}

/// `None` where that would take too long.
pub fn parse(text: &str, language: &Language) -> Option<tree_sitter::Tree> {
    let mut parser = Parser::new();
    parser.set_language(language).ok()?;
    let mut effort = 0;
    let mut watch = |state: &ParseState| {
        effort += if state.has_error() { EFFORT_OF_RECOVERY } else { 1 };
        if effort > MOST_EFFORT { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut pieces = 0;
    let mut read = |at: usize, _| {
        pieces += 1;
        let rest = text.as_bytes().get(at..).filter(|_| pieces <= MOST_PIECES).unwrap_or_default();
        &rest[..rest.len().min(PIECE)]
    };
    let options = ParseOptions::new().progress_callback(&mut watch);
    parser.parse_with_options(&mut read, None, Some(options)).filter(|_| pieces <= MOST_PIECES)
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    forest: &'a Forest,
    /// Grows in the order of the text.
    pub id: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a NodeData {
        &self.forest.entries[self.id]
    }

    fn at(self, id: usize) -> Self {
        Self { id, ..self }
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    /// What it is to its parent, such as `body`.
    pub fn role(self) -> &'static str {
        self.entry().field
    }

    pub fn has_parent(self, kind: &str) -> bool {
        self.parent().is_some_and(|parent| parent.is(kind))
    }

    pub fn is_error(self) -> bool {
        self.entry().is_error
    }

    pub fn bytes(self) -> Range<usize> {
        self.entry().bytes.clone()
    }

    pub fn text(self) -> &'a str {
        self.forest.text.get(self.bytes()).unwrap_or_default()
    }

    /// From 0, counted through the whole forest.
    pub fn row(self) -> usize {
        self.entry().row
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|id| self.at(id))
    }

    /// From the parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn contains(self, other: Self) -> bool {
        (self.id..self.entry().end).contains(&other.id)
    }

    /// Itself and all below it.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.id..self.entry().end).map(move |id| self.at(id))
    }

    /// Keywords and punctuation included.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let within = move |id: usize| (id < self.entry().end).then(|| self.at(id));
        std::iter::successors(within(self.id + 1), move |part| within(part.entry().end))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let is_extra =
            |part: &Self| part.kind().ends_with("comment") || part.is("line_continuation");
        self.parts().filter(move |part| part.entry().is_named && !is_extra(part))
    }

    pub fn fields(self, role: &'static str) -> impl Iterator<Item = Self> {
        self.parts().filter(move |part| part.role() == role)
    }

    pub fn field(self, role: &'static str) -> Option<Self> {
        self.fields(role).next()
    }

    /// Whether a word such as `const` or `static` is one of its own parts.
    pub fn says(self, keyword: &str) -> bool {
        self.parts().any(|part| part.text() == keyword)
    }

    /// The expression inside any parentheses.
    pub fn bare(self) -> Self {
        let inner = |node: &Self| match node.kind() {
            "parenthesized_expression" | "condition_clause" => node.children().last(),
            _ => None,
        };
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }
}
