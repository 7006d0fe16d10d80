//! Whether what a program says of a calculation with its input is true.

use super::names::Beside;
use crate::compare::meaning::given::Given;
use crate::compare::meaning::printout::{Printout, Role};
use crate::text::is_among;

type Operation = fn(f64, f64) -> f64;

/// Each with its signs and its names.
const OPERATIONS: [(&str, Operation); 4] = [
    ("+ sum addition plus", |a, b| a + b),
    ("- difference subtraction minus", |a, b| a - b),
    ("* × product multiplication", |a, b| a * b),
    ("/ ÷ quotient division", |a, b| a / b),
];
/// The operands are among the first or, in a dialogue, the latest of the input.
const MOST_OPERANDS: usize = 3;

fn operation(name: &str) -> Option<Operation> {
    OPERATIONS.iter().find(|(names, _)| is_among(names, name)).map(|(_, operation)| *operation)
}

/// Loosely, since the program may round.
fn is_about(exact: f64, result: f64) -> bool {
    (exact - result).abs() < 1.0_f64.max(exact.abs() / 1e3)
}

/// `12 - 7 = 19`, and `55 is 10`, which gives the input as the result.
pub fn is_false_equation(printout: &Printout, at: usize) -> bool {
    let echo = |offset| printout.beside(at, offset).filter(|it| it.role == Role::Echo);
    let signs = |at| printout.gap_before(at).replace([' ', '(', ')'], "");
    let own = &printout.pieces[at];
    let other_side = if signs(at + 1) == "=" {
        echo(1)
    } else {
        echo(2).filter(|_| printout.pieces[at + 1].text == "is")
    };
    let is_last = |end: usize| {
        printout.text[end..]
            .trim_start_matches(['.', '!', ' '])
            .chars()
            .next()
            .is_none_or(|c| c == '\n')
    };
    if other_side.is_some_and(|it| it.is_number() && it.value != own.value && is_last(it.span.end))
    {
        return true;
    }
    echo(-1).is_some() && is_miscalculated(printout, at)
}

/// Whether a number ends an equation of two others that does not hold.
pub fn is_miscalculated(printout: &Printout, at: usize) -> bool {
    let signs = |at| printout.gap_before(at).replace([' ', '(', ')'], "");
    let number = |offset| printout.beside(at, offset)?.value;
    let is_times = printout.beside(at, -2).is_some_and(|it| it.text.eq_ignore_ascii_case("x"));
    let first = if is_times { -3 } else { -2 };
    let (Some(a), Some(b), Some(result)) = (number(first), number(-1), number(0)) else {
        return false;
    };
    let sign = if is_times { "*".to_owned() } else { signs(at - 1) };
    let clause = printout.pieces[at - 1].clause;
    let is_whole = printout
        .beside(at, first - 1)
        .is_none_or(|it| it.clause != clause || !(it.is_number() || it.text == "x"));
    let operation = operation(sign.strip_suffix('-').filter(|_| b < 0.0).unwrap_or(&sign));
    let may_be_unsigned = printout.may_be_unsigned(at.wrapping_add_signed(first));
    let holds = |it: Operation| {
        is_about(it(a, b), result) || (may_be_unsigned && is_about(it(-a, b), result))
    };
    operation.is_some_and(|it| is_whole && signs(at).starts_with('=') && !holds(it))
        && number(1).is_none_or(|_| !signs(at + 1).contains(['+', '-', '*', '/']))
}

/// "The product is 7", where 7 is the sum of the input.
pub fn wrong_name<'a>(beside: &Beside<'a>, result: Option<f64>, given: &Given) -> Option<&'a str> {
    let (name, named) = beside.stated_words().find_map(|word| Some((word, operation(word)?)))?;
    let (result, numbers) = (result?, given.numbers.iter().take(MOST_OPERANDS));
    let numbers = Vec::from_iter(numbers.filter_map(|it| it.parse::<f64>().ok()));
    let pairs = || numbers.windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]);
    let is_another =
        OPERATIONS.iter().any(|(_, other)| pairs().any(|(a, b)| other(a, b) == result));
    let is_short = given.latest.is_some() || given.numbers.len() <= MOST_OPERANDS;
    (is_short && is_another && !pairs().any(|(a, b)| is_about(named(a, b), result))).then_some(name)
}
