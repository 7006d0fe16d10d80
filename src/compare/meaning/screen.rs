//! Output as a person at a terminal would see it.

use std::str::Chars;

use crate::text::without_bom;

/// Drops colour codes and carriage returns, and obeys backspaces. A byte that is not UTF-8, such
/// as a line of the DOS box-drawing set, becomes U+FFFD.
pub fn screen(output: &[u8]) -> String {
    let output = without_bom(output);
    let text = String::from_utf8_lossy(&output);
    let mut seen = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\x1b' => seen.extend(skip_escape(&mut characters)),
            '\r' if characters.as_str().starts_with(['\r', '\n']) => {}
            '\r' if seen.ends_with('\n') => {}
            '\r' | '\x0b' | '\x0c' => seen.push('\n'),
            '\x08' if !seen.ends_with('\n') => _ = seen.pop(),
            '\0' | '\x07' | '\x08' => {}
            _ => seen.push(character),
        }
    }
    seen
}

/// Gives a newline where the sequence clears the screen.
fn skip_escape(characters: &mut Chars) -> Option<char> {
    match characters.next()? {
        '[' => characters.find(|c| !(' '..='?').contains(c)).filter(|&c| c == 'J').map(|_| '\n'),
        ']' => {
            if characters.find(|c| matches!(c, '\x07' | '\x1b' | '\n')) == Some('\x1b') {
                characters.next();
            }
            None
        }
        '(' | ')' => characters.next().and(None),
        'c' | '\n' => Some('\n'),
        _ => None,
    }
}
