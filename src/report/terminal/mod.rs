//! Results as a person reads them on a terminal. Nothing is told by colour alone.

mod class;
mod evidence;
mod failure;
mod program;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub use class::class;
pub use failure::{failure, mistake};
pub use program::{early_failure, fix, program};

use crate::text;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTICE: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Lines of text with their styles, which the output stream strips where colour is off.
#[derive(Default)]
pub struct Page {
    text: String,
    /// Lines that have been printed stand above it.
    is_continued: bool,
}

impl Page {
    /// `line` must already be safe to print.
    pub fn line(&mut self, indent: usize, line: impl Display) {
        self.text.push_str(format!("{:indent$}{line}", "").trim_end_matches(' '));
        self.text.push('\n');
    }

    /// Text from anywhere, of any number of lines.
    pub fn text(&mut self, indent: usize, text: &str) {
        for line in text.lines() {
            self.line(indent, text::printable(line));
        }
    }

    /// An empty line, unless there is one already.
    pub fn gap(&mut self) {
        if (self.is_continued || !self.text.is_empty()) && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// What it holds so far, to be printed ahead of the rest.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { text: String::new(), is_continued: true })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}
