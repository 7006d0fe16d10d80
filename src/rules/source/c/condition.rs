//! Evaluates the condition of an `#if`.

use super::macros::Macros;
use super::tokens::{Token, is_word};

/// From the loosest binding to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||", "or"],
    &["&&", "and"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
/// Keeps the recursion below shallow.
const MOST_TOKENS: usize = 200;

/// `None` where it is not understood.
pub fn holds(condition: &[Token], macros: &Macros, budget: &mut usize) -> Option<bool> {
    let tokens = macros.expand(resolve_defined(condition, macros), budget)?;
    if tokens.len() > MOST_TOKENS {
        return None;
    }
    let mut words: Vec<String> = Vec::new();
    for token in tokens {
        let joins = |last: &String| binding(&format!("{last}{}", token.text)).is_some();
        match words.last_mut() {
            Some(last) if !token.spaced && joins(last) => last.push_str(&token.text),
            _ => words.push(token.text.to_string()),
        }
    }
    words.reverse();
    let value = expression(&mut words, 0)?;
    words.is_empty().then_some(value != 0)
}

fn resolve_defined(mut rest: &[Token], macros: &Macros) -> Vec<Token> {
    let mut resolved = Vec::new();
    while let Some((first, after)) = rest.split_first() {
        let (name, after) = match after {
            [open, name, _, after @ ..] if first.is("defined") && open.is("(") => {
                (Some(name), after)
            }
            [name, after @ ..] if first.is("defined") => (Some(name), after),
            _ => (None, after),
        };
        let truth = name.map(|name| if macros.has(&name.text) { "1" } else { "0" });
        resolved.push(Token { text: truth.map_or(first.text.clone(), Into::into), ..*first });
        rest = after;
    }
    resolved
}

fn binding(operator: &str) -> Option<usize> {
    OPERATORS.iter().position(|level| level.contains(&operator))
}

fn expression(words: &mut Vec<String>, loosest: usize) -> Option<i64> {
    let mut left = operand(words)?;
    while let Some(level) = words.last().and_then(|word| binding(word)).filter(|&at| at >= loosest)
    {
        let operator = words.pop()?;
        left = apply(left, &operator, expression(words, level + 1)?)?;
    }
    Some(left)
}

fn operand(words: &mut Vec<String>) -> Option<i64> {
    match words.pop()?.as_str() {
        "(" => expression(words, 0).filter(|_| words.pop().is_some_and(|close| close == ")")),
        "!" | "not" => Some((operand(words)? == 0).into()),
        "-" => operand(words)?.checked_neg(),
        "+" => operand(words),
        "~" => Some(!operand(words)?),
        "true" => Some(1),
        word if word.starts_with(|first: char| first.is_ascii_digit()) => {
            let digits = word.trim_end_matches(['u', 'U', 'l', 'L']);
            match digits.strip_prefix("0x") {
                Some(digits) => i64::from_str_radix(digits, 16).ok(),
                None => {
                    i64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok()
                }
            }
        }
        word => word.chars().all(is_word).then_some(0),
    }
}

fn apply(left: i64, operator: &str, right: i64) -> Option<i64> {
    Some(match operator {
        "||" | "or" => (left != 0 || right != 0).into(),
        "&&" | "and" => (left != 0 && right != 0).into(),
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        "<=" => (left <= right).into(),
        ">" => (left > right).into(),
        ">=" => (left >= right).into(),
        "<<" => left.checked_shl(right.try_into().ok()?)?,
        ">>" => left.checked_shr(right.try_into().ok()?)?,
        "+" => left.checked_add(right)?,
        "-" => left.checked_sub(right)?,
        "*" => left.checked_mul(right)?,
        "/" => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    })
}
