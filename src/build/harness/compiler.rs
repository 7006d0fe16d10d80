//! A C or C++ build command without its files, to compile other files with.

use crate::build::gcc;
use crate::file_kinds::is_c_or_cpp;

#[derive(Clone)]
pub struct Compiler {
    pub name: String,
    pub flags: Vec<String>,
    /// The flags that only the linker reads.
    pub libraries: Vec<String>,
}

impl Compiler {
    /// `None` unless the words are one call of GCC or Clang.
    pub fn from_words(words: &[String]) -> Option<Self> {
        let (name, arguments) = words.split_first().filter(|(name, _)| gcc::is_compiler(name))?;
        let (mut flags, mut libraries, mut arguments) = (Vec::new(), Vec::new(), arguments.iter());
        while let Some(argument) = arguments.next() {
            if argument == "-o" {
                arguments.next();
            } else if argument == "-include" {
                flags.extend([argument].into_iter().chain(arguments.next()).cloned());
            } else if ["-l", "-L", "-Wl,"].iter().any(|start| argument.starts_with(start)) {
                libraries.push(argument.clone());
            } else if !is_c_or_cpp(argument) && !["-c", "{sources}"].contains(&argument.as_str()) {
                flags.push(argument.clone());
            }
        }
        Some(Self { name: name.clone(), flags, libraries })
    }

    pub fn words(&self) -> Vec<String> {
        [std::slice::from_ref(&self.name), &self.flags].concat()
    }

    /// For code that all submissions share, and that no sanitizer needs to watch.
    pub fn plain(&self) -> Self {
        let is_for_checking = |flag: &String| {
            let starts = ["-g", "-O", "-W", "-w", "-f", "-pedantic", "-D_GLIBCXX_ASSERTIONS"];
            starts.iter().any(|start| flag.starts_with(start))
        };
        let flags = self.flags.iter().filter(|flag| !is_for_checking(flag)).cloned().collect();
        Self { flags, ..self.clone() }
    }
}
