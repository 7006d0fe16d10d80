//! Does the preprocessor's work on the student's own files, so that the parser sees what the
//! compiler does. Other headers are noted, not read.

use std::collections::HashSet;

use super::macros::Macros;
use super::tokens::{self, Token};
use super::{condition, respell};
use crate::file_kinds::{is_c_or_cpp_source, is_header};
use crate::model::{File, Place};
use crate::scan;

/// Characters that one submission may be or expand to.
const BUDGET: usize = 1_000_000;
const MOST_NESTED_INCLUDES: usize = 20;
const PREDEFINED: &str = "__GNUC__ 12\n__linux__ 1\n__unix__ 1\n__STDC__ 1";

const LIBRARY_CONDITION: &str =
    "whether this code is built depends on a macro of the library or the compiler";

/// A line of one of the files, by their index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub file: usize,
    pub line: usize,
}

/// A source file with its headers in place and its macros expanded.
#[derive(Default)]
pub struct Unit {
    pub is_c: bool,
    pub text: String,
    /// One for each line of the text.
    pub origins: Vec<Origin>,
}

#[derive(Default)]
pub struct Preprocessed {
    pub names: Vec<String>,
    pub units: Vec<Unit>,
    pub includes: Vec<(String, Origin)>,
    /// Macros that stand for something, which include guards do not.
    pub macros: Vec<Origin>,
    /// What could not be worked out, so that code may be missing.
    pub failures: Vec<(&'static str, Origin)>,
}

impl Preprocessed {
    pub fn place(&self, origin: Origin) -> Place {
        Place { file: self.names.get(origin.file).cloned().unwrap_or_default(), line: origin.line }
    }
}

pub fn run(files: &[&File]) -> Preprocessed {
    let mut preprocessor = Preprocessor { files, budget: BUDGET, ..Preprocessor::default() };
    preprocessor.result.names = files.iter().map(|file| file.name.clone()).collect();
    let (sources, mut others): (Vec<_>, Vec<_>) =
        (0..files.len()).partition(|&index| is_c_or_cpp_source(&files[index].name));
    others.retain(|&index| is_header(&files[index].name));
    // A source that another includes is read in its place there, so the includers go first.
    let (includers, sources): (Vec<_>, Vec<_>) = sources.into_iter().partition(|&index| {
        let bytes = &files[index].bytes;
        [".cpp\"", ".c\"", ".cc\""]
            .iter()
            .any(|end| memchr::memmem::find(bytes, end.as_bytes()).is_some())
    });
    for index in [includers, sources, others].concat() {
        if !preprocessor.done.contains(&index) {
            preprocessor.read_unit(index);
        }
    }
    preprocessor.result
}

#[derive(Default)]
struct Preprocessor<'a> {
    files: &'a [&'a File],
    result: Preprocessed,
    budget: usize,
    /// Files that an earlier unit holds. They are read again for their macros alone.
    done: HashSet<usize>,
    unit: Unit,
    macros: Macros,
    read: HashSet<usize>,
    once: HashSet<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    Waiting,
    Past,
    /// It turns on a macro of a header that is not read, so none of its branches counts.
    InDoubt,
}

impl Preprocessor<'_> {
    fn read_unit(&mut self, file: usize) {
        self.unit.is_c = self.files[file].name.ends_with(".c");
        self.macros = Macros::default();
        let language =
            if self.unit.is_c { "__STDC_VERSION__ 201710L" } else { "__cplusplus 201703L" };
        for definition in tokens::lines(&format!("{PREDEFINED}\n{language}")) {
            self.macros.define(&definition);
        }
        self.once.clear();
        self.read_file(file, 0);
        self.done.extend(self.read.drain());
        self.result.units.push(std::mem::take(&mut self.unit));
    }

    fn read_file(&mut self, file: usize, depth: usize) {
        self.read.insert(file);
        let bytes = &self.files[file].bytes;
        let left = self.budget.checked_sub(bytes.len() + 1);
        let Some(left) = left.filter(|_| depth < MOST_NESTED_INCLUDES) else {
            self.budget = 0;
            return self.result.failures.push(("there is too much code", Origin { file, line: 1 }));
        };
        self.budget = left;
        let (mut branches, mut code) = (Vec::new(), Vec::new());
        for line in tokens::lines(&crate::text::decode(bytes)) {
            match line.as_slice() {
                [hash, directive @ ..] if hash.is("#") => {
                    self.write(file, std::mem::take(&mut code));
                    if let Some((name, rest)) = directive.split_first() {
                        let origin = Origin { file, line: hash.line };
                        self.branch(&name.text, rest, origin, &mut branches);
                        if is_live(&branches) {
                            self.obey(&name.text, rest, origin, depth);
                        }
                    }
                }
                _ if is_live(&branches) => code.extend(line),
                [first, ..] if branches.contains(&Branch::InDoubt) => {
                    let failure = (LIBRARY_CONDITION, Origin { file, line: first.line });
                    if self.result.failures.last().is_none_or(|last| last.0 != failure.0) {
                        self.result.failures.push(failure);
                    }
                }
                _ => {}
            }
        }
        self.write(file, code);
    }

    fn branch(&mut self, name: &str, rest: &[Token], origin: Origin, branches: &mut Vec<Branch>) {
        if matches!(name, "if" | "ifdef" | "ifndef") {
            branches.push(if is_live(branches) { Branch::Waiting } else { Branch::Past });
        } else if name == "endif" {
            branches.pop();
            return;
        }
        let Some(branch) = branches.last_mut() else { return };
        let is_librarys =
            |token: &Token| is_library_macro(&token.text) && !self.macros.has(&token.text);
        let asks = *branch == Branch::Waiting && name.contains("if");
        if *branch == Branch::InDoubt || (asks && rest.iter().any(is_librarys)) {
            return *branch = Branch::InDoubt;
        }
        let is_defined = rest.first().is_some_and(|name| self.macros.has(&name.text));
        let is_waiting = *branch == Branch::Waiting;
        let holds = match name {
            "ifdef" | "elifdef" => is_defined,
            "ifndef" | "elifndef" => !is_defined,
            "else" => true,
            "if" | "elif" => is_waiting && self.holds(rest, origin),
            _ => return,
        };
        *branch = match (is_waiting, holds) {
            (true, true) => Branch::Taken,
            (true, false) => Branch::Waiting,
            (false, _) => Branch::Past,
        };
    }

    fn holds(&mut self, tokens: &[Token], origin: Origin) -> bool {
        condition::holds(tokens, &self.macros, &mut self.budget).unwrap_or_else(|| {
            self.result.failures.push(("this condition could not be worked out", origin));
            false
        })
    }

    fn obey(&mut self, name: &str, rest: &[Token], origin: Origin, depth: usize) {
        match (name, rest) {
            ("define", [_, body @ ..]) => {
                self.macros.define(rest);
                self.result.macros.extend((!body.is_empty()).then_some(origin));
            }
            ("undef", [name, ..]) => self.macros.forget(&name.text),
            ("pragma", [word]) if word.is("once") => _ = self.once.insert(origin.file),
            ("include" | "import", _) => self.include(rest, origin, depth),
            _ => {}
        }
    }

    fn include(&mut self, written: &[Token], origin: Origin, depth: usize) {
        let mut tokens = written.to_vec();
        if written.first().is_some_and(|first| self.macros.has(&first.text)) {
            tokens = self.macros.expand(tokens, &mut self.budget).unwrap_or_default();
        }
        let text: String = tokens.iter().map(|token| &*token.text).collect();
        let name = text.split(['<', '>', '"']).nth(1).unwrap_or_default().replace('\\', "/");
        let paths = self.files.iter().map(|file| file.name.as_str());
        let own = scan::find_include(&self.files[origin.file].name, &name, paths)
            .filter(|file| !self.once.contains(file));
        self.result.includes.push((name, origin));
        if let Some(file) = own {
            self.read_file(file, depth + 1);
        }
    }

    fn write(&mut self, file: usize, code: Vec<Token>) {
        let Some(line) = code.first().map(|token| token.line) else { return };
        if self.done.contains(&file) {
            return;
        }
        let Some(tokens) = self.macros.expand(code, &mut self.budget) else {
            let reason = "the macros from here on could not be expanded";
            return self.result.failures.push((reason, Origin { file, line }));
        };
        let Unit { is_c, text, origins } = &mut self.unit;
        for token in if *is_c { tokens } else { respell::for_the_parser(tokens) } {
            let origin = Origin { file, line: token.line };
            if origins.last() != Some(&origin) {
                text.extend((!origins.is_empty()).then_some('\n'));
                origins.push(origin);
            } else if token.spaced {
                text.push(' ');
            }
            text.push_str(&token.text.replace('\n', " "));
        }
    }
}

/// A branch inside a dead one starts as `Past`, so the innermost tells all.
fn is_live(branches: &[Branch]) -> bool {
    branches.last().is_none_or(|branch| *branch == Branch::Taken)
}

/// Whether the standard headers, or a compiler for Linux, may define it.
fn is_library_macro(name: &str) -> bool {
    const NAMES: &str = "EOF NULL BUFSIZ CHAR_BIT RAND_MAX PATH_MAX SIZE_MAX FILENAME_MAX EXIT_SUCCESS \
        EXIT_FAILURE CLOCKS_PER_SEC INFINITY NAN HUGE_VAL M_PI M_E M_SQRT2 SEEK_SET WEOF EDOM ERANGE \
        stdin stdout stderr errno assert offsetof va_start linux unix";
    const STARTS: &str = "INT_M INT8_ INT16_ INT32_ INT64_ UINT_M UINT8_ UINT16_ UINT32_ UINT64_ INTPTR_ \
        LONG_M ULONG_M LLONG_M ULLONG_M SHRT_M USHRT_M CHAR_M SCHAR_M UCHAR_M FLT_ DBL_ LDBL_ _GLIBCXX \
        __GLIBC _GNU_SOURCE _POSIX_ _STDIO_H _STDLIB_H __GNUG __GNUC_M __GXX __cpp_ __SIZEOF __x86_64 \
        __aarch64 __LP64 __OPTIMIZE __BYTE_ORDER __INT_ __STDC_HOSTED __clang";
    crate::text::is_among(NAMES, name) || STARTS.split(' ').any(|start| name.starts_with(start))
}
