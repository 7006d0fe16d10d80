//! Writes a few things that the grammar lacks in forms that it has.

use super::tokens::Token;

/// `using a, b;` becomes two declarations, a default argument `= {}` gets a type's name,
/// `new char*[9]` loses its star, and `delete[] *p` its brackets.
pub fn for_the_parser(tokens: Vec<Token>) -> Vec<Token> {
    let mut respelled: Vec<Token> = Vec::new();
    let (mut brackets, mut is_in_using, mut is_in_new) = (Vec::new(), false, false);
    for mut token in tokens {
        let follows_equals = respelled.last().is_some_and(|last| last.is("="));
        is_in_new = token.is("new")
            || (is_in_new && !token.text.starts_with(['[', '(', '{', ';', ',', ')']));
        match &*token.text {
            "*" if is_in_new => continue,
            "*" if ends_with(&respelled, &["delete", "[", "]"]) => {
                respelled.truncate(respelled.len() - 2)
            }
            "using" => is_in_using = true,
            ";" | "=" | "<" => is_in_using = false,
            "," if is_in_using => token.text = "; using ".into(),
            "{" => {
                if follows_equals && brackets.last() == Some(&'(') {
                    token.text = " Braced{".into();
                }
                brackets.push('{');
            }
            "(" => brackets.push('('),
            ")" | "}" => _ = brackets.pop(),
            _ => {}
        }
        respelled.push(token);
    }
    respelled
}

fn ends_with(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().rev().take(words.len()).map(|token| &*token.text).eq(words.iter().rev().copied())
}
