//! Takes a call in C, C++ or Java apart, so that it can become the body of a function.

use crate::{scan, text};

#[derive(Debug, PartialEq)]
pub struct CallText {
    /// Its `#include` and `import` lines, which cannot stand in a function.
    pub imports: String,
    pub statements: String,
    pub expression: String,
}

impl CallText {
    pub fn of(call: &[u8]) -> Self {
        let whole = text::decode(&scan::without_comments(call));
        let is_import = |line: &&str| {
            ["#include", "import "].iter().any(|it| line.trim_start().starts_with(it))
        };
        let (imports, rest): (Vec<_>, Vec<_>) = whole.lines().partition(is_import);
        let rest = rest.join("\n");
        let rest = rest.trim_end_matches(|it: char| it.is_whitespace() || it == ';');
        let (statements, expression) = rest.split_at(start_of_last(&scan::code_only(rest)));
        let imports = imports.iter().map(|line| format!("{line}\n")).collect();
        Self {
            imports,
            statements: statements.to_owned(),
            expression: expression.trim().to_owned(),
        }
    }
}

/// After the last `;`, or the last `}` that ends a block and not a list of values.
fn start_of_last(code: &str) -> usize {
    let (mut depth, mut start) = (0, 0);
    for (at, character) in code.char_indices() {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        let goes_on_with_a_name = || code[at + 1..].trim_start().starts_with(char::is_alphabetic);
        if depth == 0 && (character == ';' || (character == '}' && goes_on_with_a_name())) {
            start = at + 1;
        }
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_expression_is_found_after_statements_and_blocks() {
        let last = |call: &str| CallText::of(call.as_bytes()).expression;
        assert_eq!(last("int a[] = {1, 2};\nsum(a, 2);\n"), "sum(a, 2)");
        assert_eq!(
            last("Stack s;\nfor (int i = 0; i < 3; i++) { s.push(i); }\ns.pop()"),
            "s.pop()"
        );
        assert_eq!(last("vector<int>{1, 2}.size() // two; or so"), "vector<int>{1, 2}.size()");
        assert_eq!(last("#include <map>\nsplit(\"a;b\", ';')"), "split(\"a;b\", ';')");
    }
}
