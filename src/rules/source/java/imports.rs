//! What a program imports, and which classes of the library it names.

use std::collections::{HashMap, HashSet};

use super::outline::Outline;
use crate::model::Remark;
use crate::rules::source::facts::Author;
use crate::rules::source::parsed::too_large;
use crate::rules::source::survey::{Import, Survey};
use crate::syntax::Node;

/// Each name of a class is tried in every package that is imported with `*`.
const MOST_WILDCARDS: usize = 50;

/// Those of all the files together.
#[derive(Default)]
pub struct Imports<'a> {
    /// The paths of classes and static members, by their last part.
    pub single: HashMap<&'a str, String>,
    /// The classes of `import static … .*`.
    pub static_wildcards: Vec<String>,
    packages: Vec<String>,
}

pub fn note<'a>(outline: &Outline<'a>, survey: &mut Survey<'a>) -> Result<Imports<'a>, Remark> {
    let mut imports = Imports { packages: vec!["java.lang".into()], ..Imports::default() };
    let nodes = || outline.parsed.forest.nodes();
    let mut add = |node, path, is_implied| {
        survey.imports.push(Import { node, path, author: Author::Library, is_implied });
    };
    for line in nodes().filter(|it| it.is("import_declaration")) {
        let path = dotted(line);
        add(line, path.clone(), false);
        let list =
            if line.says("static") { &mut imports.static_wildcards } else { &mut imports.packages };
        if !line.says("*") {
            imports.single.extend(words(line).last().zip(Some(path)));
        } else if !list.contains(&path) {
            list.push(path);
        }
        if imports.packages.len() + imports.static_wildcards.len() > MOST_WILDCARDS {
            return Err(too_large());
        }
    }
    let mut named = HashSet::new();
    for node in nodes() {
        let is_class = match node.kind() {
            "type_identifier" | "scoped_type_identifier" => {
                !node.has_parent("scoped_type_identifier")
            }
            "identifier" | "field_access" => {
                (node.role() == "object" || node.has_parent("method_reference"))
                    && outline.is_class_name(node)
            }
            _ => false,
        };
        let Some(first) = words(node).next().filter(|it| is_class && outline.class(it).is_none())
        else {
            continue;
        };
        // `java.util.List` needs no import.
        if first.starts_with(char::is_lowercase) && dotted(node) != first {
            add(node, dotted(node), false);
        }
        let name = words(node).find(|it| it.starts_with(char::is_uppercase)).unwrap_or(first);
        // One place in each function is enough, and bounds the list.
        if named
            .insert((name, outline.chain(node).find(|&it| super::is_function(it)).map(|it| it.id)))
        {
            add(node, name.into(), true);
            if name == first && !imports.single.contains_key(name) {
                imports
                    .packages
                    .iter()
                    .for_each(|package| add(node, format!("{package}.{name}"), true));
            }
        }
    }
    Ok(imports)
}

fn words(node: Node<'_>) -> impl Iterator<Item = &str> {
    let parts = node.subtree().take(64);
    parts.filter(|it| it.is("identifier") || it.is("type_identifier")).map(Node::text)
}

pub fn dotted(node: Node) -> String {
    Vec::from_iter(words(node)).join(".")
}
