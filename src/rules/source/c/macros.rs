//! Defines and expands macros.

use std::collections::HashMap;
use std::rc::Rc;

use super::tokens::Token;

#[derive(Default)]
pub struct Macros(HashMap<Rc<str>, Macro>);

struct Macro {
    /// `None` where the macro takes no parentheses.
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

/// A token with the macros that it came out of, which must not expand it again.
#[derive(Clone)]
struct Pending {
    token: Token,
    from: Rc<[Rc<str>]>,
}

const MOST_NESTED: usize = 64;

impl Macros {
    /// Takes what follows `#define`.
    pub fn define(&mut self, definition: &[Token]) {
        let Some((name, rest)) = definition.split_first() else { return };
        let takes_arguments = rest.first().is_some_and(|next| next.is("(") && !next.spaced);
        let found = match rest.iter().position(|token| token.is(")")) {
            Some(close) if takes_arguments => {
                let names = rest[1..close].split(|token| token.is(",")).filter_map(<[_]>::first);
                let name = |token: &Token| {
                    if token.is(".") { "__VA_ARGS__".into() } else { token.text.clone() }
                };
                Macro {
                    parameters: Some(names.map(name).collect()),
                    body: rest[close + 1..].into(),
                }
            }
            _ => Macro { parameters: None, body: rest.into() },
        };
        self.0.insert(name.text.clone(), found);
    }

    pub fn forget(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// `None` once the expansion has used up `budget`, which counts characters.
    pub fn expand(&self, tokens: Vec<Token>, budget: &mut usize) -> Option<Vec<Token>> {
        let from: Rc<[Rc<str>]> = Rc::new([]);
        let mut stack: Vec<_> =
            tokens.into_iter().rev().map(|token| Pending { token, from: from.clone() }).collect();
        let mut expanded = Vec::new();
        while let Some(next) = stack.pop() {
            let name = &next.token.text;
            let is_called = stack.last().is_some_and(|after| after.token.is("("));
            let usable = |found: &&Macro| found.parameters.is_none() || is_called;
            let Some(found) = self.0.get(name).filter(usable).filter(|_| !next.from.contains(name))
            else {
                expanded.push(next.token);
                continue;
            };
            if next.from.len() > MOST_NESTED {
                return None;
            }
            let arguments = match &found.parameters {
                Some(parameters) => take_arguments(&mut stack, parameters.len())?,
                None => Vec::new(),
            };
            if let Some(after) = stack.last_mut() {
                after.token.spaced = true;
            }
            stack.extend(found.substitute(&next, &arguments, budget)?.into_iter().rev());
        }
        Some(expanded)
    }
}

impl Macro {
    fn substitute(
        &self,
        call: &Pending,
        arguments: &[Vec<Pending>],
        budget: &mut usize,
    ) -> Option<Vec<Pending>> {
        let from: Rc<[_]> = call.from.iter().chain([&call.token.text]).cloned().collect();
        let made = |text: Rc<str>, spaced| Pending {
            token: Token { text, line: call.token.line, spaced },
            from: from.clone(),
        };
        let mut result: Vec<Pending> = Vec::new();
        let (mut previous, mut was_argument) = ("", true);
        for token in &self.body {
            let position = self.parameters.iter().flatten().position(|name| *name == token.text);
            let mut piece = match position {
                _ if token.is("#") || token.is("##") => Vec::new(),
                Some(_) if previous == "#" => vec![made("\"\"".into(), true)],
                Some(index) => arguments.get(index).cloned().unwrap_or_default(),
                None => vec![made(token.text.clone(), token.spaced)],
            };
            if let Some(first) = piece.first_mut() {
                first.token.spaced |= was_argument || position.is_some();
                if previous == "##"
                    && let Some(left) = result.pop()
                {
                    *first = made(format!("{}{}", left.token.text, first.token.text).into(), true);
                }
            }
            let size: usize = piece.iter().map(|part| part.token.text.len()).sum();
            *budget = budget.checked_sub(size + 1)?;
            result.append(&mut piece);
            (previous, was_argument) = (&token.text, position.is_some());
        }
        Some(result)
    }
}

/// Takes `(a, b)` off the stack. The last of the `count` arguments gets any that are left over.
fn take_arguments(stack: &mut Vec<Pending>, count: usize) -> Option<Vec<Vec<Pending>>> {
    stack.pop();
    let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    loop {
        let next = stack.pop()?;
        match &*next.token.text {
            ")" if depth == 0 => break,
            "," if depth == 0 && arguments.len() + 1 < count => {
                arguments.push(std::mem::take(&mut current));
                continue;
            }
            "(" => depth += 1,
            ")" => depth -= 1,
            _ => {}
        }
        current.push(next);
    }
    arguments.push(current);
    Some(arguments)
}
