//! Writes two things that the grammar lacks in forms that it has.

use super::tokens::Token;

/// `using a, b;` becomes two declarations, and a default argument `= {}` gets a type's name.
pub fn for_the_parser(tokens: Vec<Token>) -> Vec<Token> {
    let mut respelled: Vec<Token> = Vec::new();
    let (mut brackets, mut is_in_using) = (Vec::new(), false);
    for mut token in tokens {
        let follows_equals = respelled.last().is_some_and(|last| last.is("="));
        match &*token.text {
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
