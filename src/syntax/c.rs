//! Parses C and C++, and names the kinds of their nodes.

use std::sync::LazyLock;

use tree_sitter::{Language, Tree};

use super::Node;

static C: LazyLock<Language> = LazyLock::new(|| tree_sitter_c::LANGUAGE.into());
static CPP: LazyLock<Language> = LazyLock::new(|| tree_sitter_cpp::LANGUAGE.into());

/// `None` where that was too much for the parser.
pub fn parse(text: &str, is_c: bool) -> Option<(Tree, &'static Language)> {
    if !super::has_few_angles(text) {
        return None;
    }
    // A `.c` file may be meant for a C++ compiler.
    let as_c = is_c.then(|| super::parse(text, &C)).flatten().map(|tree| (tree, &*C));
    let is_clean = |(tree, _): &(Tree, _)| !tree.root_node().has_error();
    let as_cpp = || super::parse(text, &CPP).map(|tree| (tree, &*CPP));
    match as_c {
        Some(c) if is_clean(&c) => Some(c),
        Some(c) => as_cpp().filter(is_clean).or(Some(c)),
        None => as_cpp(),
    }
}

impl Node<'_> {
    pub fn is_class(self) -> bool {
        matches!(self.kind(), "class_specifier" | "struct_specifier" | "union_specifier")
            && self.field("body").is_some()
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), "function_definition" | "lambda_expression")
    }

    pub fn is_loop(self) -> bool {
        matches!(
            self.kind(),
            "for_statement" | "for_range_loop" | "while_statement" | "do_statement"
        )
    }
}
