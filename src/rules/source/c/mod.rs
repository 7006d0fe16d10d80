//! Reads C and C++ for the source rules: preprocess, parse, outline, then follow the calls.

mod calls;
mod classes;
mod condition;
mod declarator;
mod facts;
mod features;
mod globals;
mod literal;
mod macros;
mod outline;
mod preprocess;
mod resolve;
mod respell;
mod tokens;
mod types;
mod unset;

use super::facts::{Facts, NOT_UNDERSTOOD};
use crate::model::{File, Place, Remark};
use crate::rules::remark;
use crate::syntax::{Forest, Node};
use calls::Calls;
use outline::Outline;
use preprocess::{Origin, Preprocessed};

/// Looking names up takes longer than in proportion to these.
const MOST_DECLARATIONS: usize = 5_000;

const MOST_ANCESTORS: usize = 24;
/// Each use of a name compares its overloads in pairs.
const MOST_OVERLOAD_COMPARISONS: usize = 3_000_000;

pub fn read<T>(own_files: &[&File], ask: impl FnOnce(&dyn Facts) -> T) -> Result<T, Remark> {
    analyse(own_files, |program| ask(program)).map_err(|reason| remark(reason, None))
}

/// Variables that are declared without a value and not plainly given one before they are used.
/// `None` where the source cannot be read well enough to tell.
pub fn possibly_unset(own_files: &[&File]) -> Option<Vec<(String, Place)>> {
    let is_understood = |program: &Analysis| program.is_whole() && program.errors.is_empty();
    analyse(own_files, |program| is_understood(program).then(|| unset::suspects(program))).ok()?
}

/// The lines of a file that no `#if` leaves out.
pub fn compiled_lines(file: &File) -> Vec<usize> {
    let files = preprocess::run(&[file]);
    let origins = files.units.iter().flat_map(|unit| &unit.origins).chain(&files.macros);
    origins.map(|origin| origin.line).collect()
}

fn analyse<T>(own_files: &[&File], ask: impl FnOnce(&Analysis) -> T) -> Result<T, &'static str> {
    let mut files = preprocess::run(own_files);
    if files.units.is_empty() {
        return Err("there is no C or C++ file");
    }
    let (mut forest, mut origins) = (Forest::default(), Vec::new());
    for unit in std::mem::take(&mut files.units) {
        if !forest.add(&unit.text, crate::syntax::c::parse(&unit.text, unit.is_c)) {
            let origin = unit.origins.first().copied().unwrap_or_default();
            files.failures.push(("the code is too large or too deeply nested to follow", origin));
        }
        origins.extend(unit.origins);
    }
    let outline = Outline::read(&forest);
    if outline.functions.len() + outline.classes.len() + outline.variables.len() / 4
        > MOST_DECLARATIONS
        || outline.classes.iter().any(|class| outline.lineage(class.name).len() > MOST_ANCESTORS)
        || overload_comparisons(&forest, &outline) > MOST_OVERLOAD_COMPARISONS
    {
        return Err("the program is too large to follow");
    }
    let calls = Calls::read(&forest, &outline);
    let errors = forest.nodes().filter(|node| node.is_error()).collect();
    Ok(ask(&Analysis { files: &files, origins, forest: &forest, errors, outline, calls }))
}

fn overload_comparisons(forest: &Forest, outline: &Outline) -> usize {
    let names = forest.nodes().filter(|node| {
        node.is("identifier") || node.is("field_identifier") || node.is("operator_name")
    });
    let prototypes = 1 + outline.prototypes.len() / 16;
    let pairs = |name: Node| {
        let overloads = outline.functions_named(name.text()).len();
        overloads * (overloads + prototypes)
    };
    names.map(pairs).sum()
}

/// All that is known of the student's code.
struct Analysis<'a> {
    files: &'a Preprocessed,
    /// One for each row of the forest.
    origins: Vec<Origin>,
    forest: &'a Forest,
    errors: Vec<Node<'a>>,
    outline: Outline<'a>,
    calls: Calls<'a>,
}

impl<'a> Analysis<'a> {
    fn live_nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.forest.nodes().filter(|&node| !self.calls.is_dead(node))
    }

    fn place(&self, node: Node) -> Place {
        let origin = self.origins.get(node.row()).or(self.origins.last());
        self.files.place(origin.copied().unwrap_or_default())
    }

    /// Whether all of the code got as far as the parser.
    fn is_whole(&self) -> bool {
        self.files.failures.is_empty()
    }

    fn unread(&self) -> Vec<Remark> {
        let failures = self.files.failures.iter();
        failures.map(|(reason, origin)| remark(reason, Some(self.files.place(*origin)))).collect()
    }

    /// The first places that were not understood and could hide something. Of a function that
    /// holds such a place and is otherwise sound, `matters` tells whether it could.
    fn misread(&self, matters: impl Fn(Node<'a>) -> bool) -> Vec<Remark> {
        let mut known = None;
        let mut could_hide = |error: Node<'a>| match (confining_function(error), known) {
            (Some(function), Some((last, answer))) if function == last => answer,
            (Some(function), _) => known.insert((function, matters(function))).1,
            (None, _) => true,
        };
        let errors = self.errors.iter().filter(|&&error| could_hide(error)).take(3);
        let mut gaps = self.unread();
        gaps.extend(errors.map(|&error| remark(NOT_UNDERSTOOD, Some(self.place(error)))));
        gaps
    }

    /// Whether the parser may have misread `node`. After one lost brace, it takes the rest of a
    /// function for globals.
    fn is_garbled(&self, node: Node<'a>) -> bool {
        let unit = node.ancestors().last().unwrap_or(node);
        self.errors.iter().any(|&error| {
            let is_before = unit.contains(error) && error.id < node.id;
            node.contains(error) || error.contains(node) || (is_before && upsets_braces(error))
        }) || self.errors.iter().any(|&error| unit.contains(error) && error.text().trim() == "}")
    }
}

fn upsets_braces(error: Node) -> bool {
    let count = |brace| error.subtree().filter(|part| part.is(brace)).count();
    count("{") != count("}")
}

fn confining_function(error: Node<'_>) -> Option<Node<'_>> {
    let body = error.ancestors().filter(|outer| outer.is("compound_statement")).last()?;
    body.parent().filter(|function| function.is_function() && !upsets_braces(error))
}
