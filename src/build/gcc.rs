//! Reads a command line in the style of GCC.

use std::path::Path;

use super::Recipe;
use crate::file_kinds::is_c_or_cpp_source;
use crate::model::File;

pub struct Gcc<'a> {
    pub words: &'a [String],
    pub sources: Vec<&'a File>,
    /// The flags that bear on compiling, or `None` if there is one whose effect is not known here.
    /// No shortcut is taken then: `-I.`, for one, lets a student's file stand in for `<vector>`.
    pub compile_flags: Option<Vec<String>>,
}

impl Gcc<'_> {
    pub fn compiler(&self) -> &str {
        &self.words[0]
    }
}

/// Of C or C++, such as `/usr/bin/g++-11`.
pub fn is_compiler(word: &str) -> bool {
    let name = Path::new(word).file_name().unwrap_or_default().to_string_lossy();
    let mut parts = name.trim_end_matches(".exe").split('-');
    parts.any(|part| ["gcc", "g++", "cc", "c++", "clang", "clang++"].contains(&part))
}

impl Recipe<'_> {
    /// `None` unless the build is one call of a C or C++ compiler that names its sources.
    pub(super) fn gcc(&self) -> Option<Gcc<'_>> {
        let words = self.command.as_ref()?.words();
        let (compiler, arguments) = words.split_first()?;
        if !is_compiler(compiler) {
            return None;
        }
        let (mut sources, mut flags, mut is_understood) = (Vec::new(), Vec::new(), true);
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let starts =
                |prefixes: &[&str]| prefixes.iter().any(|prefix| argument.starts_with(prefix));
            if let Some(source) = self.file(argument).filter(|file| is_c_or_cpp_source(&file.name))
            {
                sources.push(source);
            } else if argument == "-o" {
                arguments.next();
            } else if starts(&["-l", "-Wl,", "-static"]) || ["-s", "-c"].contains(&&**argument) {
                // These bear only on linking.
            } else if starts(&[
                "-g",
                "-O",
                "-std=",
                "-W",
                "-w",
                "-f",
                "-m",
                "-D",
                "-pedantic",
                "-ansi",
                "-pthread",
                "-pipe",
            ]) && !starts(&["-Wp,"])
            {
                flags.push(argument.clone());
            } else {
                is_understood = false;
            }
        }
        (!sources.is_empty()).then(|| Gcc {
            words,
            sources,
            compile_flags: is_understood.then_some(flags),
        })
    }
}
