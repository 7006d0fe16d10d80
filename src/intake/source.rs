//! Telling source files from the rest, by name and by a glance at the text.

use std::sync::LazyLock;

use regex::Regex;

use super::{Wanted, names};
use crate::file_kinds::is_cpp_source;
pub use crate::file_kinds::is_header;

impl Wanted {
    /// The files that only the student can provide.
    pub(super) fn required(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|file| !self.supplied.contains(file)).map(String::as_str)
    }

    /// Whether the problem knows a file by this name.
    pub(super) fn names(&self, name: &str) -> bool {
        self.files.iter().chain(&self.supplied).any(|file| names::base(file) == name)
    }

    pub(super) fn is_source(&self, path: &str) -> bool {
        let extension = names::extension(path);
        let is_like = |file: &str| match extension.as_str() {
            "" | "txt" | "md" | "pdf" => names::base(file).eq_ignore_ascii_case(names::base(path)),
            _ => names::extension(file) == extension,
        };
        self.extensions.contains(&extension) || self.required().any(is_like)
    }

    /// A source, a header, or a file that says how to build them.
    pub fn is_code(&self, path: &str) -> bool {
        self.is_source(path) || is_header(path) || is_build_file(path)
    }

    /// `main.cpp` for `main.cpp.txt`, as Notepad saves it.
    pub(super) fn undisguised<'a>(&self, path: &'a str) -> Option<&'a str> {
        let (rest, ending) = path.rsplit_once('.')?;
        (ending.eq_ignore_ascii_case("txt") && self.is_code(rest)).then_some(rest)
    }
}

pub fn is_build_file(path: &str) -> bool {
    const NAMES: [&str; 7] = [
        "makefile",
        "gnumakefile",
        "cmakelists.txt",
        "cargo.toml",
        "go.mod",
        "pom.xml",
        "package.json",
    ];
    NAMES.contains(&names::base(path).to_lowercase().as_str())
}

pub fn is_called_main(path: &str) -> bool {
    names::stem(path).eq_ignore_ascii_case("main")
}

pub fn same_language(left: &str, right: &str) -> bool {
    names::extension(left) == names::extension(right)
        || (is_cpp_source(left) && is_cpp_source(right))
}

/// Whether a program starts here. A guess, used only to choose between files.
pub fn has_entry_point(text: &str) -> bool {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)(^|[;}])[a-z0-9_ \t]*(?-u:\b)main[ \t]*\(|__main__")
            .expect("the pattern is fixed")
    });
    MAIN.is_match(text)
}
