//! Picks the Python or Java files that make the program, and parses them.

use super::facts::NOT_UNDERSTOOD;
use crate::model::{File, Place, Remark};
use crate::rules::language::SourceLanguage;
use crate::rules::{Sources, remark};
use crate::syntax::{self, Forest, Node};
use crate::{file_kinds, scan, text};

const MOST_BYTES: usize = 1_000_000;
const MOST_FILES: usize = 200;
/// In bytes, dotted paths too. A name is copied and compared at each of its uses.
pub const LONGEST_NAME: usize = 250;
/// Lists of arguments, parameters and the like are looked through again and again.
const MOST_PARTS: usize = 600;

pub fn too_large() -> Remark {
    remark("the program is too large or too deeply nested to follow", None)
}

pub struct Parsed {
    pub language: SourceLanguage,
    pub forest: Forest,
    /// Each file's name, with its first row in the forest. The program starts in the first.
    pub files: Vec<(String, usize)>,
    /// The instructor's code may call any function.
    pub is_driven: bool,
    /// Nothing says which of the files make the program, so all were taken.
    pub has_all_files: bool,
}

impl Parsed {
    /// Code with a syntax error does not run at all, and nobody knows what it was meant to say.
    pub fn read(
        sources: &Sources,
        language: SourceLanguage,
        grammar: &'static tree_sitter::Language,
        is_safe_to_parse: fn(&str) -> bool,
    ) -> Result<Self, Remark> {
        let is_code = |file: &&File| SourceLanguage::of_file(&file.name) == Some(language);
        let own = Vec::from_iter(sources.own.iter().copied().filter(is_code));
        let supplied = Vec::from_iter(sources.supplied.iter().copied().filter(is_code));
        if own.len() > MOST_FILES || own.iter().map(|it| it.bytes.len()).sum::<usize>() > MOST_BYTES
        {
            return Err(too_large());
        }
        let (chosen, has_all_files) = program_files(sources, &own, &supplied);
        let is_driven = sources.has_harness || !supplied.is_empty();
        let (forest, files) = Default::default();
        let mut parsed = Self { language, forest, files, is_driven, has_all_files };
        let mut row = 0;
        for file in chosen {
            let code = text::decode(&file.bytes).replace("\r\n", "\n").replace('\r', "\n") + "\n";
            let tree = is_safe_to_parse(&code).then(|| syntax::parse(&code, grammar)).flatten();
            // A missing line end is an error that has no node.
            let has_error = tree.as_ref().is_some_and(|tree| tree.root_node().has_error());
            if !parsed.forest.add(&code, tree.map(|tree| (tree, grammar))) {
                return Err(too_large());
            }
            parsed.files.push((file.name.clone(), row));
            row += code.lines().count();
            if has_error {
                let error = parsed.forest.nodes().find(|node| node.is_error());
                let place = error.or_else(|| parsed.roots().last()).map(|it| parsed.place(it));
                return Err(remark(NOT_UNDERSTOOD, place));
            }
        }
        if parsed.forest.nodes().any(is_oversized) { Err(too_large()) } else { Ok(parsed) }
    }

    /// One for each file.
    pub fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        self.forest.nodes().filter(|node| node.parent().is_none())
    }

    pub fn place(&self, node: Node) -> Place {
        let after = self.files.partition_point(|(_, first_row)| *first_row <= node.row());
        let (file, first_row) = &self.files[after - 1];
        Place { file: file.clone(), line: node.row() - first_row + 1 }
    }
}

fn is_oversized(node: Node) -> bool {
    match node.kind() {
        "identifier"
        | "type_identifier"
        | "dotted_name"
        | "scoped_identifier"
        | "scoped_type_identifier"
        | "dimensions" => node.text().len() > LONGEST_NAME,
        "argument_list" | "parameters" | "formal_parameters" | "modifiers" | "type_list"
        | "type_arguments" | "dict_pattern" => node.parts().nth(MOST_PARTS).is_some(),
        _ => false,
    }
}

/// The main file, the required ones and what they use, so that drafts and a student's own tests
/// do no harm. True where there is no such file to start from.
fn program_files<'a>(
    sources: &Sources,
    own: &[&'a File],
    supplied: &[&'a File],
) -> (Vec<&'a File>, bool) {
    let is_main = |file: &File| !sources.has_harness && sources.main == Some(&file.name);
    let is_start = |file: &File| is_main(file) || sources.required.contains(&file.name);
    let mut reached = reach(&[own, supplied].concat(), is_start);
    reached.retain(|file| own.iter().any(|it| it.name == file.name));
    reached.sort_by_key(|file| !is_main(file));
    if !reached.is_empty() {
        return (reached, false);
    }
    let without_tests = reach(own, |file| !scan::is_test_source(file));
    (if without_tests.is_empty() { own.to_vec() } else { without_tests }, true)
}

fn reach<'a>(files: &[&'a File], is_start: impl Fn(&File) -> bool) -> Vec<&'a File> {
    let (mut reached, others): (Vec<&File>, Vec<&File>) = files.iter().partition(|it| is_start(it));
    let mut others = Vec::from_iter(others.into_iter().map(|file| (file, other_paths(file))));
    let mut next = 0;
    while let Some(file) = reached.get(next).filter(|_| !others.is_empty()) {
        let uses = scan::Uses::of(file);
        let used = others.extract_if(.., |(file, paths)| {
            uses.includes(&file.name) || paths.iter().any(|path| uses.includes(path))
        });
        reached.extend(used.map(|(file, _)| file));
        next += 1;
    }
    reached
}

/// A Java file is also used by the name of any class in it, and a Python file by its package's.
fn other_paths(file: &File) -> Vec<String> {
    const MOST_CLASSES: usize = 50;
    if file_kinds::extension(&file.name) != "java" {
        return file.name.rsplit('/').skip(1).map(|folder| format!("{folder}.py")).collect();
    }
    let classes = scan::java_classes(&scan::code_only(&text::decode(&file.bytes)));
    classes.iter().take(MOST_CLASSES).map(|(_, name)| format!("{name}.java")).collect()
}
