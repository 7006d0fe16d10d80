//! Lines that are out of step with the file's own way of indenting.
//!
//! Only lines that start a statement are judged, so any style of braces and of continued lines
//! will do.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::statements::{Role, Source, Statement};
use super::suggestions::{Kind, Suggestion, Weighed};
use super::tokens::width;

/// In one function. A slip or two is not worth a marker's time.
const FEWEST_LINES: usize = 3;
/// The author's editor may have shown any of these, so the kindest counts.
const TABS: [usize; 4] = [4, 8, 2, 3];

/// The statements directly within one other, or at the top of the file, that start a line.
struct Body<'a> {
    owner: Option<&'a Statement>,
    lines: Vec<&'a Statement>,
}

pub fn find(source: &Source) -> Vec<Weighed> {
    let bodies = bodies(source);
    let uneven = TABS.iter().map(|tab| uneven(source, &bodies, *tab)).min_by_key(Vec::len);
    let mut by_function = BTreeMap::<Option<usize>, Vec<usize>>::new();
    for statement in uneven.unwrap_or_default() {
        by_function.entry(statement.function).or_default().push(source.first_token(statement).line);
    }
    let many = by_function.into_values().filter(|lines| lines.len() >= FEWEST_LINES);
    let weighed = many.filter_map(|lines| {
        let (line, last_line) = (*lines.iter().min()?, *lines.iter().max()?);
        Some((lines.len(), Suggestion { line, last_line, kind: Kind::UnevenIndentation }))
    });
    weighed.collect()
}

fn bodies<'a>(source: &'a Source) -> Vec<Body<'a>> {
    let mut bodies = BTreeMap::<Option<usize>, Vec<&Statement>>::new();
    for statement in &source.statements {
        let first = source.first_token(statement);
        // Styles differ on where labels and braces go.
        if first.starts_line && statement.role != Role::Label && !matches!(first.text, "{" | ";") {
            bodies.entry(statement.parent).or_default().push(statement);
        }
    }
    let body = |(parent, lines): (Option<usize>, _)| Body {
        owner: parent.map(|parent| &source.statements[parent]),
        lines,
    };
    bodies.into_iter().map(body).collect()
}

fn uneven<'a>(source: &Source, bodies: &[Body<'a>], tab: usize) -> Vec<&'a Statement> {
    let column = |statement: &Statement| width(source.first_token(statement).margin, tab);
    let bases: Vec<_> = bodies.iter().map(|body| base(source, body, tab)).collect();
    let steps = bodies.iter().zip(&bases).flat_map(|(body, base)| {
        body.lines.iter().filter_map(move |line| column(line).checked_sub((*base)?))
    });
    let step = commonest(steps.filter(|step| *step > 0));
    let mut uneven = Vec::new();
    for (body, base) in bodies.iter().zip(bases) {
        let usual = commonest(body.lines.iter().map(|line| column(line)));
        let expected = match (base, step) {
            (Some(base), Some(step)) => Some(base + step),
            // Nothing in the file is indented.
            (Some(_), None) => None,
            (None, _) => usual,
        };
        // A body that is even in itself, and only set in by another step, is one slip.
        let is_set_in = usual > base && usual != expected;
        let expected = if is_set_in { usual } else { expected };
        let (even, odd): (Vec<_>, Vec<_>) =
            body.lines.iter().copied().partition(|line| Some(column(line)) == expected);
        uneven.extend(odd.into_iter().chain(even.into_iter().take(usize::from(is_set_in))));
    }
    uneven
}

/// The column from which a body is set in by one step, where every style agrees that it is.
fn base(source: &Source, body: &Body, tab: usize) -> Option<usize> {
    let owner = body.owner.filter(|it| matches!(it.role, Role::Function | Role::Control))?;
    let (first, inner) = (source.first_token(owner), source.first_token(body.lines[0]));
    let brace = source.tokens.get(owner.head.end).filter(|token| token.text == "{");
    let is_stacked_loop = brace.is_none() && first.text == "for" && inner.text == "for";
    let follows_brace = source.before(owner.head.start, 1) == "}";
    if first.text == "switch" || is_stacked_loop || !(first.starts_line || follows_brace) {
        return None;
    }
    // GNU sets a body in from its brace, and Whitesmiths puts the two in one column.
    let (head, inner) = (width(first.margin, tab), width(inner.margin, tab));
    let brace = brace.filter(|brace| brace.starts_line).map(|brace| width(brace.margin, tab));
    Some(brace.filter(|brace| (head..inner).contains(brace)).unwrap_or(head))
}

/// The smallest, if several are as common.
fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::<usize, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().min_by_key(|(_, count)| Reverse(*count)).map(|(value, _)| value)
}
