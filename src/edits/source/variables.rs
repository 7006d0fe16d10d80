//! Which variables a place can see, and the use of a wrong one.

use super::Source;
use super::operators::slip_at;
use super::proposal::Proposal;
use crate::model::Slip;
use crate::syntax::Node;
use crate::text::is_among;

const MOST_OTHERS: usize = 8;
const FRACTIONS: &str = "float double";
const NUMBERS: &str = "int long short unsigned signed char float double size_t bool auto";
const BUILT_IN: &str = "True False None abs all any bool chr dict divmod enumerate filter float \
    input int isinstance len list map max min open ord print range repr reversed round set sorted \
    str sum tuple type zip";

pub struct Variables<'a> {
    pub source: &'a Source,
    pub all: Vec<Variable<'a>>,
    /// What a Python file defines or imports, other than variables.
    other_names: Vec<&'a str>,
    functions: Vec<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    /// Where it is first named.
    pub name: Node<'a>,
    pub scope: Node<'a>,
    /// In C and C++.
    pub declaration: Option<Node<'a>>,
    /// How many `*` and `[]` it has.
    pub depth: usize,
}

impl<'a> Variable<'a> {
    pub fn type_name(&self) -> &'a str {
        self.declaration.and_then(|it| it.field("type")).map_or("", Node::text)
    }

    pub fn holds_numbers(&self) -> bool {
        self.type_name().split_whitespace().all(|word| is_among(NUMBERS, word))
    }

    pub fn holds_fractions(&self) -> bool {
        self.type_name().split_whitespace().any(|word| is_among(FRACTIONS, word))
    }

    /// All but its declaration.
    pub fn uses(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let name = self.name;
        let is_use =
            move |it: &Node| it.id > name.id && it.is("identifier") && it.text() == name.text();
        self.scope.subtree().filter(is_use)
    }

    fn can_stand_for(&self, other: &Self) -> bool {
        let are_numbers = self.depth == 0 && self.holds_numbers() && other.holds_numbers();
        self.depth == other.depth && (are_numbers || self.type_name() == other.type_name())
    }
}

impl<'a> Variables<'a> {
    pub fn of(source: &'a Source) -> Self {
        let (mut all, mut other_names) = (Vec::<Variable>::new(), Vec::new());
        for name in source.forest.nodes().filter(|it| it.is("identifier")) {
            let found = if source.is_python { bound(name) } else { declared(name) };
            let is_known = |new: &Variable| {
                all.iter().any(|it| it.scope == new.scope && it.name.text() == name.text())
            };
            all.extend(found.filter(|it| !is_known(it)));
            let is_import = name.ancestors().any(|it| it.kind().starts_with("import_"));
            if is_import || name.parent().is_some_and(|it| it.kind().ends_with("_definition")) {
                other_names.push(name.text());
            }
        }
        let defined = source.forest.nodes().filter(|it| it.is("function_definition"));
        let functions = defined.filter_map(|it| Some(it.field("name")?.text())).collect();
        Self { source, all, other_names, functions }
    }

    /// The innermost first, and among those the last declared.
    pub fn visible(&self, node: Node<'a>) -> Vec<Variable<'a>> {
        let is_declared = |it: &&Variable| self.source.is_python || it.name.id <= node.id;
        let visible = self.all.iter().filter(|it| it.scope.contains(node)).filter(is_declared);
        let mut visible = Vec::from_iter(visible.copied());
        visible.sort_by_key(|it| (std::cmp::Reverse(it.scope.id), it.name.id.abs_diff(node.id)));
        visible
    }

    pub fn named(&self, name: Node) -> Option<Variable<'a>> {
        let is_it = |it: &&Variable| it.name.text() == name.text() && it.scope.contains(name);
        self.all.iter().filter(is_it).max_by_key(|it| it.scope.id).copied()
    }

    /// Whether a Python file has a function or a method of this name, and no variable.
    pub fn is_function(&self, name: &str) -> bool {
        self.functions.contains(&name) && self.all.iter().all(|it| it.name.text() != name)
    }

    /// Whether it is plainly a text, a pointer or an object.
    pub fn is_no_number(&self, node: Node) -> bool {
        match node.kind() {
            "string_literal" => true,
            "identifier" => self.named(node).is_some_and(|it| it.depth > 0 || !it.holds_numbers()),
            "binary_expression" if node.says("+") || node.says("<<") || node.says(">>") => {
                node.children().any(|it| self.is_no_number(it))
            }
            _ => false,
        }
    }

    pub fn has_fraction(&self, node: Node) -> bool {
        node.subtree().any(|it| match it.kind() {
            "number_literal" => it.text().contains('.'),
            "identifier" => self.named(it).is_some_and(|it| it.holds_fractions()),
            _ => is_among(FRACTIONS, it.text()),
        })
    }

    pub fn proposals(&self, node: Node<'a>) -> Vec<Proposal> {
        let is_label = matches!(node.role(), "attribute" | "name" | "declarator")
            || node.ancestors().any(|it| it.is_any(&["parameters", "dotted_name", "type"]));
        if !node.is("identifier") || is_label {
            return Vec::new();
        }
        let Some(variable) = self.named(node) else { return self.for_unknown(node) };
        let mut others = self.visible(node);
        others.retain(|it| it.name.text() != node.text() && it.can_stand_for(&variable));
        let slip = match slip_at(node, Slip::Variable) {
            Slip::LoopStep => Slip::LoopStep,
            _ => Slip::Variable,
        };
        let change = |other: &Variable| {
            let around = node.parent().unwrap_or(node);
            let likeness = format!("{} {} {}", around.text(), node.text(), other.name.text());
            Proposal::replacing(slip, 3, node, other.name.text()).alike(likeness)
        };
        others.iter().take(MOST_OTHERS).map(change).collect()
    }

    /// Python finds a misspelt name only when it comes to it.
    fn for_unknown(&self, name: Node<'a>) -> Vec<Proposal> {
        let word = name.text();
        let is_known = is_among(BUILT_IN, word) || self.other_names.contains(&word);
        if !self.source.is_python || is_known || word.starts_with("__") || word.ends_with("Error") {
            return Vec::new();
        }
        let distance = |it: &str| strsim::osa_distance(&it.to_lowercase(), &word.to_lowercase());
        let known = self.other_names.iter().copied().chain(BUILT_IN.split_whitespace());
        let mut others = Vec::from_iter(known.filter(|it| distance(it) <= word.len() / 4 + 1));
        if name.role() != "function" {
            others.extend(self.visible(name).iter().take(MOST_OTHERS).map(|it| it.name.text()));
        }
        others.sort_by_key(|it| distance(it));
        others.into_iter().map(|it| Proposal::replacing(Slip::UnknownName, 0, name, it)).collect()
    }
}

fn declared(name: Node<'_>) -> Option<Variable<'_>> {
    let is_declarator = |it: &Node| it.kind().ends_with("_declarator");
    let layers = Vec::from_iter(name.ancestors().take_while(is_declarator));
    let is_named = name.role() == "declarator" || name.has_parent("reference_declarator");
    if !is_named || layers.iter().any(|it| it.is("function_declarator")) {
        return None;
    }
    let declaration = layers.last().unwrap_or(&name).parent()?;
    let scope = match declaration.kind() {
        "parameter_declaration" => declaration.ancestors().nth(2).filter(|it| it.is_function())?,
        "for_range_loop" => declaration,
        _ => declaration.parent()?,
    };
    let depth = layers.iter().filter(|it| it.is_any(&["pointer_declarator", "array_declarator"]));
    Some(Variable { name, scope, declaration: Some(declaration), depth: depth.count() })
}

fn bound(name: Node<'_>) -> Option<Variable<'_>> {
    let is_pattern = |it: &Node| it.kind().contains("pattern") || it.is("typed_parameter");
    let target = name.ancestors().take_while(is_pattern).last().unwrap_or(name);
    let parent = target.parent()?;
    let is_bound = match parent.kind() {
        "parameters" | "lambda_parameters" => true,
        "default_parameter" | "typed_default_parameter" | "named_expression" => {
            name.role() == "name"
        }
        "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
            target.role() == "left"
        }
        _ => name.has_parent("as_pattern_target"),
    };
    let scope = name.ancestors().find(|it| it.is_any(&["function_definition", "lambda", "module"]));
    is_bound.then_some(Variable { name, scope: scope?, declaration: None, depth: 0 })
}
