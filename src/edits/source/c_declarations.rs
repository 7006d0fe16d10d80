//! In C and C++: a variable with no first value, and one of the wrong type.

use super::formats;
use super::proposal::Proposal;
use super::variables::{Variable, Variables};
use crate::model::Slip;
use crate::syntax::Node;

const MOST_OTHERS: usize = 4;
/// Each takes a look through all the code.
const MOST_VARIABLES: usize = 60;

pub fn proposals(variables: &Variables) -> Vec<Proposal> {
    let mut found = Vec::new();
    for variable in variables.all.iter().take(MOST_VARIABLES) {
        let is_local = variable.declaration.is_some_and(|it| it.is("declaration"));
        if is_local && variable.holds_numbers() {
            found.extend(first_values(variables, variable));
        }
        if variable.holds_numbers() && !variable.holds_fractions() && is_local {
            let along = with_dependants(variables, variable);
            for (type_name, conversion) in [("double", "lf"), ("long long", "lld")] {
                found.extend(retype(variables, &along, type_name, conversion));
                found.extend(retype(variables, &[*variable], type_name, conversion));
            }
        }
    }
    for division in variables.source.code().filter(|it| it.is("binary_expression")) {
        let is_whole = division.says("/") && !variables.has_fraction(division);
        if let Some(left) = division.field("left").filter(|_| is_whole) {
            found.push(Proposal::replacing(
                Slip::Type,
                1,
                left,
                format!("(double) {}", left.text()),
            ));
        }
    }
    found
}

fn first_values(variables: &Variables, variable: &Variable) -> Vec<Proposal> {
    let Some(declarator) = declarator(variable).filter(|it| !it.is("init_declarator")) else {
        return Vec::new();
    };
    let Some(first) = variable.uses().next() else { return Vec::new() };
    let statement = first.ancestors().find(|it| it.parent() == Some(variable.scope));
    let is_set = first.has_parent("pointer_expression")
        || first.parent().is_some_and(|it| it.says(">>"))
        || (first.role() == "left" && first.parent().is_some_and(|it| it.says("=")));
    let is_always_run = |statement: Node| {
        statement.is("expression_statement")
            || statement.field("initializer").is_some_and(|it| it.contains(first))
    };
    let is_read_there = first.parent().and_then(|it| it.field("right"));
    let is_read_there = is_read_there.is_some_and(|it| it != first && it.mentions(first.text()));
    if variable.scope.is("translation_unit")
        || (is_set && !is_read_there && statement.is_some_and(is_always_run))
    {
        return Vec::new();
    }
    let give = |rarity, value: &str| {
        Proposal::appending(Slip::FirstValue, rarity, declarator, &format!(" = {value}"))
    };
    if variable.depth > 0 {
        return Vec::from_iter(declarator.is("array_declarator").then(|| give(1, "{0}")));
    }
    let mut found = vec![give(1, "0").alike(if is_set { "" } else { "0 at first" }), give(1, "1")];
    // The largest so far starts as one of the values.
    let before =
        statement.and_then(Node::previous_sibling).filter(|it| it.is("expression_statement"));
    if let Some(before) = before {
        let mut others = variables.visible(before);
        others.retain(|it| {
            it.depth == 0 && it.holds_numbers() && it.uses().any(|it| it.id < first.id)
        });
        others.sort_by_key(|it| it.name.id);
        found.extend(others.iter().take(MOST_OTHERS).map(|other| {
            let assignment = format!(" {} = {};", first.text(), other.name.text());
            // Unlike a number, it is right whatever the values are.
            Proposal::appending(Slip::FirstValue, 0, before, &assignment)
        }));
    }
    found
}

fn declarator<'a>(variable: &Variable<'a>) -> Option<Node<'a>> {
    variable.name.and_ancestors().find(|it| it.parent() == variable.declaration)
}

/// With the whole-number variables that are given values from it.
fn with_dependants<'a>(variables: &Variables<'a>, variable: &Variable<'a>) -> Vec<Variable<'a>> {
    let (mut found, mut next) = (vec![*variable], 0);
    while let Some(&from) = found.get(next).filter(|_| next < MOST_OTHERS) {
        for mention in from.uses() {
            let is_store = |it: &Node| it.is_any(&["assignment_expression", "init_declarator"]);
            let target = mention.ancestors().find(is_store).and_then(|it| it.children().next());
            let target = target.and_then(|it| variables.named(it));
            let is_new = |it: &Variable| found.iter().all(|other| other.name != it.name);
            found.extend(target.filter(|it| is_new(it) && it.type_name() == from.type_name()));
        }
        next += 1;
    }
    found
}

/// The formats that read and print them change with them.
fn retype(
    variables: &Variables,
    chosen: &[Variable],
    type_name: &str,
    conversion: &str,
) -> Option<Proposal> {
    let is_whole_use = |mention: Node| {
        let is_remainder = mention.parent().is_some_and(|it| it.says("%") || it.says("%="));
        is_remainder
            || mention.has_parent("update_expression")
            || mention.role() == "index"
            || mention.has_parent("subscript_argument_list")
    };
    let mentions = Vec::from_iter(chosen.iter().flat_map(Variable::uses));
    if chosen[0].type_name() == "char"
        || (type_name == "double" && mentions.iter().copied().any(is_whole_use))
    {
        return None;
    }
    let mut declarations = Vec::from_iter(chosen.iter().filter_map(|it| it.declaration));
    declarations.sort_by_key(|it| it.id);
    declarations.dedup();
    let mut splices = Vec::new();
    for declaration in declarations {
        let written = declaration.field("type")?;
        let is_chosen = |it: &Node| chosen.iter().any(|variable| declarator(variable) == Some(*it));
        let (changed, kept): (Vec<_>, Vec<_>) =
            declaration.fields("declarator").partition(is_chosen);
        let list = |nodes: &[Node]| Vec::from_iter(nodes.iter().map(|it| it.text())).join(", ");
        splices.push(match kept.is_empty() {
            true => (written.bytes(), type_name.to_owned()),
            false if declaration.has_parent("for_statement") => return None,
            false => {
                let text =
                    format!("{} {}; {type_name} {};", written.text(), list(&kept), list(&changed));
                (written.bytes().start..declaration.bytes().end, text)
            }
        });
    }
    for call in variables.source.code().filter(|it| it.is("call_expression")) {
        let is_chosen = |argument: Node| mentions.iter().any(|it| argument.contains(*it));
        splices.extend(formats::with_conversion(call, is_chosen, conversion));
    }
    let ((bytes, text), rarity) = (splices.pop()?, if type_name == "double" { 2 } else { 4 });
    let first = Proposal::new(Slip::Type, rarity, bytes, text);
    Some(splices.into_iter().fold(first, |proposal, (bytes, text)| proposal.and(bytes, text)))
}
