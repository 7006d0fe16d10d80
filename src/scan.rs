//! What can be told of a source from its text without parsing it: its includes, its imports, its `main`.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::file_kinds::{base_name, extension, is_c_or_cpp, is_c_or_cpp_source, stem};
use crate::model::{File, Language};
use crate::text;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("a fixed pattern")
}

/// A comment or a literal of C and its relatives.
static COMMENT_OR_LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\bR"\w*\((?s:.*?)\)\w*"|"""[ \t\r]*\n(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|//(?:\\[ \t\r]*\n|[^\n])*|/\*(?s:.*?)\*/"#,
    )
});

/// The text with each C-style comment turned into a space.
pub fn without_comments(bytes: &[u8]) -> Vec<u8> {
    let keep_literals = |found: &regex::bytes::Captures| match &found[0] {
        [b'/', ..] => b" ".to_vec(),
        literal => literal.to_vec(),
    };
    COMMENT_OR_LITERAL.replace_all(&text::without_bom(bytes), keep_literals).into_owned()
}

/// The text with its comments and literals blanked, so that all else keeps its place.
pub fn code_only(source: &str) -> String {
    let blank = |found: &regex::bytes::Captures| {
        Vec::from_iter(found[0].iter().map(|&byte| if byte == b'\n' { byte } else { b' ' }))
    };
    String::from_utf8_lossy(&COMMENT_OR_LITERAL.replace_all(source.as_bytes(), blank)).into_owned()
}

/// The sources among `files` in which a program of this language can start.
pub fn with_main<'a>(files: &[&'a File], language: &Language) -> Vec<&'a File> {
    let Some(main) = language.main.as_deref().and_then(|main| Regex::new(main).ok()) else {
        return Vec::new();
    };
    files.iter().copied().filter(|file| main.is_match(&without_comments(&file.bytes))).collect()
}

/// The names in a file's `#include "…"` lines.
pub fn quoted_includes(file: &File) -> Vec<String> {
    static INCLUDE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)""#));
    captured(&INCLUDE, file)
}

/// The same, with those in `<…>`.
pub fn includes(file: &File) -> Vec<String> {
    static INCLUDE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]"#));
    captured(&INCLUDE, file)
}

fn captured(line: &Regex, file: &File) -> Vec<String> {
    let text = without_comments(&file.bytes);
    line.captures_iter(&text).map(|found| String::from_utf8_lossy(&found[1]).into_owned()).collect()
}

/// The files that a Python source's `import` lines could stand for.
pub fn python_imports(file: &File) -> Vec<String> {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+\.*(\w+)[\w.]*[ \t]+import|import[ \t]+([\w., \t]+))",
        )
    });
    let found = IMPORT.captures_iter(if file.extension() == "py" { &file.bytes } else { &[] });
    let lists = found.filter_map(|found| found.get(1).or(found.get(2)));
    let modules = lists.flat_map(|list| list.as_bytes().split(|&byte| byte == b','));
    let first_words =
        modules.filter_map(|it| it.trim_ascii().split(|byte| b". \t".contains(byte)).next());
    first_words.map(|module| format!("{}.py", String::from_utf8_lossy(module))).collect()
}

/// Whether what a file includes could depend on a macro, or on which files exist.
pub fn includes_indirectly(file: &File) -> bool {
    static INDIRECT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"#[ \t]*(include[ \t]*[^ \t"<]|embed)|__has_include"#));
    INDIRECT.is_match(&file.bytes)
}

/// The name that `#include "name"` in the file `from` stands for.
pub fn resolve(from: &str, name: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in name.split('/') {
        match part {
            "." | "" => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

/// The place among `paths` of the file that an include means: beside the including file, or else
/// wherever a `-I` flag could lead.
pub fn find_include<'a>(
    from: &str,
    name: &str,
    mut paths: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let (beside, ending) = (resolve(from, name), format!("/{name}"));
    // `<queue>` is the library's, whatever files the student has.
    let is_elsewhere = |path: &str| name.contains('.') && (path == name || path.ends_with(&ending));
    paths.clone().position(|path| path == beside).or_else(|| paths.position(is_elsewhere))
}

/// `roots`, and all of `files` that they include, directly or not.
pub fn closure<'a>(roots: &[&'a File], files: &'a [File]) -> Vec<&'a File> {
    let mut reached = roots.to_vec();
    let mut next = 0;
    while let Some(file) = reached.get(next).copied() {
        for name in quoted_includes(file) {
            let paths = files.iter().map(|file| file.name.as_str());
            let found = find_include(&file.name, &name, paths).map(|index| &files[index]);
            reached
                .extend(found.filter(|found| !reached.iter().any(|seen| seen.name == found.name)));
        }
        next += 1;
    }
    reached
}

/// The other files that one source uses. Its comments do not count.
pub struct Uses {
    extension: String,
    code: Vec<u8>,
    /// The same without its string literals.
    names: Vec<u8>,
    /// The stems of the headers that it includes, or the modules that it imports.
    modules: Vec<String>,
}

impl Uses {
    pub fn of(file: &File) -> Self {
        static HASH_COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)(^|[ \t])#.*$"));
        static DOCSTRING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?s)""".*?""""#));
        static LITERAL: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:\\.|[^"\\\n])*""#));
        let extension = file.extension();
        let code = match &*extension {
            "py" | "sh" => {
                HASH_COMMENT.replace_all(&DOCSTRING.replace_all(&file.bytes, b""), b"").into_owned()
            }
            _ => without_comments(&file.bytes),
        };
        let modules = quoted_includes(file).into_iter().chain(python_imports(file));
        Self {
            names: LITERAL.replace_all(&code, b"").into_owned(),
            modules: modules.map(|path| stem(&path).to_owned()).collect(),
            extension,
            code,
        }
    }

    /// Whether it gives the file's name as a string or a path, as an include or an `open` does.
    pub fn names(&self, path: &str) -> bool {
        let name = base_name(path);
        let is_script = self.extension == "sh";
        let quoted = |start: &str| {
            memchr::memmem::find(&self.code, format!("{start}{name}").as_bytes()).is_some()
        };
        mentions(&self.code, name) && (is_script || ["\"", "'", "/", "\\"].into_iter().any(quoted))
    }

    pub fn includes(&self, path: &str) -> bool {
        let (module, is_same_kind) = (stem(path), extension(path) == self.extension);
        let is_imported = |name: &str| self.modules.iter().any(|it| it == name);
        self.names(path)
            || match &*self.extension {
                "py" => {
                    is_same_kind
                        && (is_imported(module) || path.rsplit('/').nth(1).is_some_and(is_imported))
                }
                "java" => is_same_kind && mentions(&self.names, module),
                "rs" => is_same_kind && mentions(&self.names, &format!("mod {module}")),
                "js" | "mjs" | "cjs" => {
                    is_same_kind && mentions(&self.code, &format!("./{module}"))
                }
                // A header stands for the source of the same name too.
                _ => is_c_or_cpp(path) && is_imported(module),
            }
    }
}

/// The qualified name of the Java class that holds `main`.
pub fn java_class(file: &File) -> String {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bvoid\s+main\s*\("));
    let code = code_only(&text::decode(&file.bytes));
    let main = MAIN.find(code.as_bytes()).map_or(code.len(), |found| found.start());
    let class = java_classes(&code).into_iter().rfind(|(start, _)| *start < main);
    java_package(file) + class.as_ref().map_or(stem(&file.name), |(_, name)| name)
}

/// With a dot after it, or else empty.
pub fn java_package(file: &File) -> String {
    static PACKAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*package\s+([\w.]+)\s*;"));
    captured(&PACKAGE, file).first().map_or(String::new(), |name| format!("{name}."))
}

/// The top-level classes of `code_only`, each with the place where it starts.
pub fn java_classes(code: &str) -> Vec<(usize, String)> {
    static PIECE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[{}]|\b(?:class|enum|interface|record)\s+(\w+)"));
    let (mut classes, mut depth) = (Vec::new(), 0);
    for piece in PIECE.captures_iter(code.as_bytes()) {
        depth += i32::from(piece[0][0] == b'{') - i32::from(piece[0][0] == b'}');
        if let Some(name) = piece.get(1).filter(|_| depth == 0) {
            classes.push((name.start(), String::from_utf8_lossy(name.as_bytes()).into_owned()));
        }
    }
    classes
}

/// Whether an `#include` of this name brings in a test framework.
pub fn is_framework_header(name: &str) -> bool {
    let names = "catch.hpp catch_amalgamated.hpp doctest.h gtest.h gmock.h";
    text::is_among(names, base_name(name)) || name.contains("catch2/catch_")
}

/// Whether a source holds tests, going by its name or by what it imports.
pub fn is_test_source(file: &File) -> bool {
    let name = stem(&file.name).to_lowercase();
    match &*file.extension() {
        "py" if name == "conftest" || name == "__init__" => false,
        "py" => {
            let has_tests = memchr::memmem::find(&file.bytes, b"def test").is_some();
            let is_named =
                name.starts_with("test") || name.ends_with("test") || name.ends_with("tests");
            let imports = python_imports(file);
            is_named
                || (has_tests && imports.iter().any(|it| it == "unittest.py" || it == "pytest.py"))
        }
        "java" => ["org.junit", "junit.framework"]
            .iter()
            .any(|it| mentions(&without_comments(&file.bytes), it)),
        _ => {
            is_c_or_cpp_source(&file.name)
                && includes(file).iter().any(|it| is_framework_header(it))
        }
    }
}

/// The functions that a piece of code calls by their names alone.
pub fn bare_calls(code: &[u8]) -> Vec<String> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\.|::|->)?\s*\b(\w+)\s*\("));
    let code = code_only(&text::decode(code));
    let bare = CALL.captures_iter(code.as_bytes()).filter(|found| found.get(1).is_none());
    bare.map(|found| String::from_utf8_lossy(&found[2]).into_owned()).collect()
}

/// Whether a source in Python, C or C++ seems to give a meaning of its own to a name. In doubt it does.
pub fn defines(file: &File, name: &str) -> bool {
    let definition = match &*file.extension() {
        _ if !mentions(&file.bytes, name) => return false,
        "py" => format!(
            r"\b(?:def|class|import|as)\b[ \t\w,(]*\b{name}\b[ \t]*(?:[(:,)#\r\n]|$)|\b{name}[ \t]*[=:,]"
        ),
        _ => format!(r"(\w+)[\s*&>]+{name}\s*[(=;{{:]|define\s+{name}\b|\*\s*{name}\s*\)"),
    };
    let is_use = |word: &[u8]| [&b"return"[..], b"else"].contains(&word);
    let code =
        if file.extension() == "py" { file.bytes.clone() } else { without_comments(&file.bytes) };
    pattern(&definition)
        .captures_iter(&code)
        .any(|found| !found.get(1).is_some_and(|it| is_use(it.as_bytes())))
}

/// Whether `word` stands in `text` as a whole name.
pub fn mentions(text: &[u8], word: &str) -> bool {
    let is_boundary =
        |byte: Option<&u8>| byte.is_none_or(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    !word.is_empty()
        && memchr::memmem::find_iter(text, word)
            .any(|at| is_boundary(text[..at].last()) && is_boundary(text.get(at + word.len())))
}
