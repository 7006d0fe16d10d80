//! Keeps the runner from obeying text that a student's program or file name put in the log.
//!
//! The runner obeys a line that starts with `::`, and `##[` anywhere in a line. Its own switch,
//! `::stop-commands::`, would spoil JSON and XML on standard output, so these are escaped instead.

use std::io::{self, Write};
use std::sync::LazyLock;

use regex::Regex;

/// What is being written, which decides how a character is escaped.
#[derive(Clone, Copy)]
pub enum Syntax {
    Text,
    Json,
    Xml,
}

impl Syntax {
    pub(super) fn defuse(self, text: &str) -> String {
        // Colour codes may be taken out further down the line, so they hide nothing.
        static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
            let colours = r"(?:\x1b\[[0-9;]*m)*";
            let modern = format!(r"(?mR)^{colours}(?:\s{colours})*:{colours}:");
            Regex::new(&format!(r"{modern}|#{colours}#{colours}\[")).expect("a fixed pattern")
        });
        let escape_last = |found: &regex::Captures| {
            let (start, last) = found[0].split_at(found[0].len() - 1);
            let code = last.as_bytes()[0];
            match self {
                Self::Text => format!("{start}\\x{code:02x}"),
                Self::Json => format!("{start}\\u{code:04x}"),
                Self::Xml => format!("{start}&#{code};"),
            }
        };
        COMMAND.replace_all(text, escape_last).into_owned()
    }
}

/// Passes on whole lines with their commands escaped. JSON and XML keep their meaning.
pub struct Guard<W: Write> {
    out: W,
    syntax: Syntax,
    unfinished: Vec<u8>,
}

impl<W: Write> Guard<W> {
    pub fn new(out: W, syntax: Syntax) -> Self {
        Self { out, syntax, unfinished: Vec::new() }
    }

    fn pass_on(&mut self) -> io::Result<()> {
        let lines = self.syntax.defuse(&String::from_utf8_lossy(&self.unfinished));
        self.unfinished.clear();
        self.out.write_all(lines.as_bytes())
    }
}

impl<W: Write> Write for Guard<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (lines, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1));
        if !lines.is_empty() {
            self.unfinished.extend_from_slice(lines);
            self.pass_on()?;
        }
        self.unfinished.extend_from_slice(rest);
        Ok(bytes.len())
    }

    /// An unfinished line waits, since its end could complete a command.
    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl<W: Write> Drop for Guard<W> {
    fn drop(&mut self) {
        _ = self.pass_on();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::specimens::written;

    fn guarded(syntax: Syntax, text: &str) -> String {
        written(|out| {
            let mut guard = Guard::new(out, syntax);
            Ok(text.bytes().try_for_each(|byte| guard.write_all(&[byte]))?)
        })
    }

    #[test]
    fn both_forms_of_command_are_escaped_however_they_arrive() {
        for (text, shown) in [
            ("::error::x\n", ":\\x3aerror::x\n"),
            ("ok\n \u{a0}::add-mask::x", "ok\n \u{a0}:\\x3aadd-mask::x"),
            ("ok\r::error::x\n", "ok\r:\\x3aerror::x\n"),
            ("\x1b[31m :\x1b[0m:error::x\n", "\x1b[31m :\x1b[0m\\x3aerror::x\n"),
            ("  | a ###[error]x\n", "  | a ###\\x5berror]x\n"),
            ("std::cout << é;\n", "std::cout << é;\n"),
        ] {
            assert_eq!(guarded(Syntax::Text, text), shown);
        }
    }

    #[test]
    fn json_and_xml_keep_their_meaning() {
        let json = guarded(Syntax::Json, r#"["a ##[error]x"]"#);
        assert!(!json.contains("##["));
        assert_eq!(serde_json::from_str::<Vec<String>>(&json).unwrap(), ["a ##[error]x"]);
        assert_eq!(guarded(Syntax::Xml, "<a>\n::x ##[y]</a>"), "<a>\n:&#58;x ##&#91;y]</a>");
    }
}
