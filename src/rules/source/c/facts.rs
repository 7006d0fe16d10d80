//! Answers the rules' questions about C and C++.

use super::literal::Trail;
use super::{Analysis, classes, features, globals};
use crate::model::{Place, Remark};
use crate::rules::Construct;
use crate::rules::language::SourceLanguage;
use crate::rules::source::facts::{
    Class, Facts, Function, Imports, LastingVariable, Site, Topic, Use,
};
use crate::rules::source::graph::CallGraph;
use crate::syntax::Node;

impl Facts for Analysis<'_> {
    fn language(&self) -> SourceLanguage {
        SourceLanguage::C
    }

    fn start(&self) -> Option<Place> {
        let main =
            self.outline.functions_named("main").first().map(|&it| self.outline.functions[it].node);
        main.or_else(|| self.forest.nodes().nth(1)).map(|node| self.place(node))
    }

    fn graph(&self) -> &CallGraph {
        &self.calls.graph
    }

    fn function(&self, index: usize) -> Function {
        let function = &self.outline.functions[index];
        Function { title: function.title(), site: self.site(function.node) }
    }

    fn writers(&self, literal: &str) -> Vec<usize> {
        let trail = Trail::follow(self, literal);
        let is_signature = |node: Node| {
            node.role() == "declarator" || node.ancestors().any(|outer| outer.is("parameter_list"))
        };
        let written = self.live_nodes().filter(|&it| trail.is_written(it) && !is_signature(it));
        written.filter_map(|node| self.outline.owner(node)).collect()
    }

    fn lasting_variables(&self) -> Vec<LastingVariable> {
        globals::lasting_variables(self)
    }

    fn classes(&self) -> Vec<Class> {
        classes::classes(self)
    }

    fn calls(&self, name: &str) -> Vec<Use> {
        features::calls(self, name)
    }

    fn imports(&self, name: &str) -> Imports {
        features::includes(self, name)
    }

    fn constructs(&self, construct: Construct) -> Vec<Site> {
        features::constructs(self, construct)
    }

    fn gaps(&self, topic: Topic) -> Vec<Remark> {
        let says = |node: Node, words: &[&str]| node.subtree().any(|it| words.contains(&it.text()));
        let is_absent = |words: &[&str]| {
            self.is_whole() && !self.forest.nodes().any(|it| words.contains(&it.text()))
        };
        match topic {
            Topic::Recursion => self.misread(|function| self.may_call_own_code(function)),
            Topic::Variables => self.misread(|function| says(function, &["static"])),
            Topic::Classes if is_absent(&["class", "struct", "union"]) => Vec::new(),
            Topic::Classes => self.misread(|function| says(function, &["class", "struct"])),
            Topic::Calls(name) if is_absent(&[name]) => Vec::new(),
            Topic::Calls(name) => self.misread(|function| says(function, &[name])),
            Topic::Imports => self.unread(),
            Topic::Constructs => self.misread(|_| true),
        }
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn site(&self, node: Node<'a>) -> Site {
        let (owner, is_dead) = (self.outline.owner(node), self.calls.is_dead(node));
        Site { place: self.place(node), owner, is_dead }
    }

    /// Whether a function that was not understood names any function, and so could hide a call.
    fn may_call_own_code(&self, function: Node) -> bool {
        let mut words = function.fields("body").flat_map(Node::subtree).map(Node::text);
        words.any(|word| word == "[" || !self.outline.functions_named(word).is_empty())
    }
}
