//! The default output validator of the Kattis problem package format.

use super::{
    Pair, Texts, explain, first_different_token, is_space, skip, skip_common, split_token,
};
use crate::compare::quoted;
use crate::compare::tolerance::{Tolerance, value};
use crate::model::{Mistake, Mode};

#[derive(Debug, Default)]
pub struct KattisFlags {
    case_sensitive: bool,
    space_change_sensitive: bool,
    tolerance: Tolerance,
}

impl KattisFlags {
    pub fn parse(args: &[String]) -> Result<Self, String> {
        let mut flags = Self::default();
        let mut args = args.iter();
        while let Some(flag) = args.next() {
            let Tolerance { absolute, relative } = &mut flags.tolerance;
            match flag.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => set(flag, args.next(), [absolute])?,
                "float_relative_tolerance" => set(flag, args.next(), [relative])?,
                "float_tolerance" => set(flag, args.next(), [absolute, relative])?,
                _ => return Err(format!("the default validator has no flag {}", quoted(flag))),
            }
        }
        flags.tolerance.ensure_not_negative()?;
        Ok(flags)
    }

    pub fn compare(&self, expected: &[u8], actual: &[u8]) -> Option<Mistake> {
        if expected == actual {
            return None;
        }
        let texts = Pair { expected, actual };
        let alike = |expected: &[u8], actual: &[u8]| self.accepts(expected, actual);
        if let Some(rest) = first_different_token(texts, &alike) {
            return Some(explain(Mode::Tokens, texts, rest, &alike));
        }
        let rest = self.space_change_sensitive.then(|| first_different_space(texts))??;
        Some(explain(Mode::Exact, texts, rest, &alike))
    }

    fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        match self.tolerance.is_set().then(|| value(expected)).flatten() {
            Some(wanted) => value(actual)
                .is_some_and(|got| (got - wanted).abs() <= self.tolerance.around(wanted)),
            None if self.case_sensitive => expected == actual,
            None => expected.eq_ignore_ascii_case(actual),
        }
    }
}

fn set<const N: usize>(
    flag: &str,
    argument: Option<&String>,
    limits: [&mut Option<f64>; N],
) -> Result<(), String> {
    let number = argument.and_then(|argument| value(argument.as_bytes()));
    let number = number.ok_or_else(|| format!("{flag} must be followed by a number"))?;
    // A group's flags follow the problem's, and replace them.
    limits.into_iter().for_each(|limit| *limit = Some(number));
    Ok(())
}

/// For texts whose tokens agree.
fn first_different_space(mut rest: Texts) -> Option<Texts> {
    while !rest.expected.is_empty() || !rest.actual.is_empty() {
        let spaces = rest.map(|text| &text[..text.len() - skip(text, is_space).len()]);
        if spaces.expected != spaces.actual {
            return Some(skip_common(rest));
        }
        rest = rest.map(|text| split_token(skip(text, is_space)).1);
    }
    None
}
