//! A file as statements within statements, alike for every language.

use std::ops::Range;

use super::tokens::{Class, Token, tokens};
use super::words::Language;
use super::{braced, indented};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It has no body. Tables and lambdas lie inside such a statement.
    Simple,
    /// `case 1:`, `public:` and the like.
    Label,
    /// A branch or a loop.
    Control,
    Function,
    /// A class, a structure or an enumeration.
    Type,
    /// Any other statement with a body, such as a namespace or a `try`.
    Block,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub role: Role,
    /// Its tokens, without its body and the braces around that.
    pub head: Range<usize>,
    /// The place after its last token, with the body.
    pub end: usize,
    pub parent: Option<usize>,
    pub depth: usize,
    /// The outermost function that it is, or lies in.
    pub function: Option<usize>,
    /// The token that names a function.
    pub name: Option<usize>,
}

pub struct Source<'a> {
    pub language: Language,
    pub tokens: Vec<Token<'a>>,
    /// In the order of the text, so a parent comes before its children.
    pub statements: Vec<Statement>,
    /// For each opening bracket, the place of the one that closes it. For the rest, their own.
    closers: Vec<usize>,
    /// Every bracket has its partner, so the statements can be trusted.
    pub is_balanced: bool,
}

impl<'a> Source<'a> {
    pub fn read(text: &'a str, language: Language) -> Self {
        let tokens = tokens(text, language);
        let (closers, is_balanced) = match_brackets(&tokens);
        let mut source = Self { language, tokens, statements: Vec::new(), closers, is_balanced };
        match language {
            Language::Python => indented::read(&mut source),
            _ => braced::read(&mut source),
        }
        source
    }

    /// Empty beyond the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The text of the token so many places before `at`.
    pub fn before(&self, at: usize, places: usize) -> &'a str {
        at.checked_sub(places).map_or("", |at| self.text(at))
    }

    pub fn is(&self, at: usize, class: Class) -> bool {
        self.tokens.get(at).is_some_and(|token| token.class == class)
    }

    /// The place after a token, or after all that it opens.
    pub fn skip(&self, at: usize) -> usize {
        self.closers.get(at).map_or(at, |closer| closer + 1)
    }

    /// The places in `range` that are not within brackets.
    pub fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |at| Some(self.skip(*at)))
            .take_while(move |at| *at < range.end)
    }

    pub fn first_token(&self, statement: &Statement) -> &Token<'a> {
        &self.tokens[statement.head.start]
    }

    pub fn last_line(&self, statement: &Statement) -> usize {
        self.tokens[statement.end - 1].last_line()
    }

    /// Adds a statement, and returns its index.
    pub fn add(&mut self, role: Role, head: Range<usize>, parent: Option<usize>) -> usize {
        let index = self.statements.len();
        let outer = parent.map(|parent| &self.statements[parent]);
        let own = (role == Role::Function).then_some(index);
        self.statements.push(Statement {
            role,
            end: head.end.max(head.start + 1),
            name: own.and_then(|_| self.function_name(head.clone())),
            head,
            parent,
            depth: outer.map_or(0, |outer| outer.depth + 1),
            function: outer.and_then(|outer| outer.function).or(own),
        });
        index
    }

    fn function_name(&self, head: Range<usize>) -> Option<usize> {
        self.outer(head).find(|&at| {
            let is_called = self.is(at, Class::Name) && self.text(at + 1) == "(";
            self.text(at) == "operator" || (is_called && self.before(at, 1) != "@")
        })
    }
}

fn match_brackets(tokens: &[Token]) -> (Vec<usize>, bool) {
    let mut closers = Vec::from_iter(0..tokens.len());
    let (mut open, mut is_balanced) = (Vec::new(), true);
    for (at, token) in tokens.iter().enumerate() {
        let opening = match token.text {
            _ if token.is_directive || token.class != Class::Symbol => continue,
            "(" | "[" | "{" => {
                open.push(at);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        // A brace also ends the round and square brackets that were left open within it.
        while opening == "{" && open.pop_if(|last| tokens[*last].text != "{").is_some() {
            is_balanced = false;
        }
        match open.pop_if(|last| tokens[*last].text == opening) {
            Some(opener) => closers[opener] = at,
            None => is_balanced = false,
        }
    }
    (closers, is_balanced && open.is_empty())
}
