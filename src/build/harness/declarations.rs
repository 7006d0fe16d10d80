//! Cuts the declarations that do not compile out of a source in C, C++ or Java. Lines keep their numbers.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern;

use crate::{scan, text};

/// How a function's body is written so that whatever reaches it fails with a message.
pub struct Stub {
    pub before: &'static str,
    pub after: &'static str,
}

struct Declaration {
    whole: Range<usize>,
    /// A function's, between its braces.
    body: Option<Range<usize>>,
}

/// `errors` are lines with their messages. A function first loses only its body, since taking out a
/// set-up or an overload could let a test pass. `None` where nothing can be cut.
pub fn without_errors(source: &[u8], errors: &[(usize, String)], stub: &Stub) -> Option<Vec<u8>> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*#(?:.*\\\n)*.*"));
    let mut source = text::decode(source);
    let blank = |found: &regex::Captures| blanked(&found[0]);
    let code = DIRECTIVE.replace_all(&scan::code_only(&source), blank).into_owned();
    let starts = Vec::from_iter([0].into_iter().chain(code.match_indices('\n').map(|it| it.0 + 1)));
    let declarations = declarations(&code);
    let mut cuts: Vec<(Range<usize>, String)> = Vec::new();
    for (number, message) in errors {
        let Some(&start) = starts.get(number.wrapping_sub(1)) else { continue };
        let line = start..starts.get(*number).map_or(code.len(), |next| next - 1);
        let overlap = |one: &Range<usize>, other: &Range<usize>| {
            one.start < other.end && other.start < one.end
        };
        // A class ends after its members, so they are found first.
        let cut = match declarations.iter().find(|it| overlap(&it.whole, &line)) {
            _ if source[line.clone()].trim_start().starts_with("#include") => (line, String::new()),
            Some(Declaration { body: Some(body), .. })
                if !source[body.clone()].starts_with(stub.before) =>
            {
                (body.clone(), format!("{}{}{}", stub.before, literal(message), stub.after))
            }
            Some(declaration) => (declaration.whole.clone(), String::new()),
            None => continue,
        };
        if cuts.iter().all(|(other, _)| !overlap(other, &cut.0)) {
            cuts.push(cut);
        }
    }
    cuts.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    for (range, text) in &cuts {
        let line_ends = "\n".repeat(source[range.clone()].matches('\n').count());
        source.replace_range(range.clone(), &format!("{text}{line_ends}"));
    }
    (!cuts.is_empty()).then(|| source.into_bytes())
}

/// Each one after those that it holds. `code` has no comments, literals or directives.
fn declarations(code: &str) -> Vec<Declaration> {
    static CONTAINER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:^|\s)(?:(?:namespace|class|struct|interface|extern)\b[^()=]*|record\s[^=]*)$")
    });
    let (mut found, mut containers, mut at) = (Vec::new(), Vec::new(), 0);
    let first_word = |from: usize| code.len() - code[from..].trim_start().len();
    let mut start = first_word(0);
    while let Some(byte) = code.as_bytes().get(at) {
        let (mut end, mut body) = (at + 1, None);
        match byte {
            b'{' if CONTAINER.is_match(&code[start..at]) => containers.push(start),
            b'}' => start = containers.pop().unwrap_or(start),
            b';' => {}
            b'(' | b'[' | b'{' => {
                end = after_closing(code, at);
                let is_function =
                    *byte == b'{' && is_head_of_function(&code[start..at], &code[end..]);
                body = (is_function && code[..end].ends_with('}')).then(|| at + 1..end - 1);
            }
            _ => {
                at += 1;
                continue;
            }
        }
        let is_opening = containers.last() == Some(&start) && *byte == b'{';
        if body.is_some() || b";}".contains(byte) {
            found.push(Declaration { whole: start.min(at)..end, body });
            start = first_word(end);
        } else if is_opening {
            start = first_word(end);
        }
        at = end;
    }
    found
}

/// Other braces hold first values, and the declaration goes on to its `;`.
fn is_head_of_function(head: &str, after_braces: &str) -> bool {
    let (before, _) = head.split_once('(').unwrap_or((head, ""));
    let is_assigned = before.contains('=') && !before.contains("operator");
    !is_assigned
        && (head.contains('(') || ["", "static"].contains(&head.trim()))
        && !after_braces.trim_start().starts_with([',', '{'])
}

fn after_closing(code: &str, opening: usize) -> usize {
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        depth == 0
    };
    code.bytes().skip(opening).position(closes).map_or(code.len(), |at| opening + at + 1)
}

fn blanked(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

/// In the form that C and Java share.
fn literal(message: &str) -> String {
    let plain =
        message.replace(['‘', '’'], "'").replace('\\', "/").replace('"', "\\\"").replace("??", "?");
    format!("\"{}\"", plain.replace(|it: char| !it.is_ascii() || it.is_control(), " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(source: &str, lines: &[usize]) -> String {
        let errors = Vec::from_iter(lines.iter().map(|line| (*line, "no \"x\"".to_owned())));
        let stub = Stub { before: "fail(", after: ");" };
        String::from_utf8(without_errors(source.as_bytes(), &errors, &stub).unwrap()).unwrap()
    }

    #[test]
    fn a_function_loses_its_body_first_and_its_head_next() {
        let source = "TEST(a, \"}\") {\n  if (x) { y(); }\n}\nTEST(b) { z(); }\n";
        let once = cut(source, &[2]);
        assert_eq!(once, "TEST(a, \"}\") {fail(\"no \\\"x\\\"\");\n\n}\nTEST(b) { z(); }\n");
        assert_eq!(cut(&once, &[1]), "\n\n\nTEST(b) { z(); }\n");
    }

    #[test]
    fn a_member_goes_and_its_class_stays() {
        let source = "import a.B;\nclass T {\n  B[] b = {new B()};\n  @Of(ints = {1})\n  void t() { b(); }\n}\n";
        assert_eq!(
            cut(source, &[1, 3, 5]),
            "\nclass T {\n  \n  @Of(ints = {1})\n  void t() {fail(\"no \\\"x\\\"\");}\n}\n"
        );
    }

    #[test]
    fn any_text_can_be_cut_without_a_panic() {
        let pieces = ["{", "}", "(", ")", ";", "class a", "\n", "é", "\"", "#if", "=", " ", "//"];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..3000 {
            let source = String::from_iter((0..12).map(|_| pieces[random.usize(..pieces.len())]));
            let errors = [(1, String::new()), (2, String::new())];
            let cut =
                without_errors(source.as_bytes(), &errors, &Stub { before: "f(", after: ");" });
            let lines = |text: &[u8]| text.iter().filter(|byte| **byte == b'\n').count();
            assert!(cut.is_none_or(|cut| lines(&cut) == lines(source.as_bytes())), "{source:?}");
        }
    }
}
