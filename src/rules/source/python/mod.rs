//! Reads Python for the source rules: bind the names, then follow what each one means.

mod calls;
mod classes;
mod constructs;
mod globals;
mod meaning;
mod scopes;

use std::collections::HashMap;

use super::facts::Facts;
use super::parsed::Parsed;
use super::survey::Survey;
use crate::model::Remark;
use crate::rules::language::SourceLanguage;
use crate::rules::{Sources, remark};
use crate::syntax::Node;
use crate::syntax::python::{GRAMMAR, has_few_indents};
use scopes::Scopes;

pub fn read<T>(sources: &Sources, ask: impl FnOnce(&dyn Facts) -> T) -> Result<T, Remark> {
    let parsed = Parsed::read(sources, SourceLanguage::Python, &GRAMMAR, has_few_indents)?;
    ensure_one_version(&parsed)?;
    let mut survey = Survey::new(&parsed, is_function)?;
    let scopes = Scopes::read(&parsed)?;
    calls::note(&scopes, &mut survey);
    constructs::note(&scopes, &mut survey);
    globals::note(&scopes, &mut survey);
    classes::note(&scopes, &mut survey);
    survey.answer(ask)
}

/// Of two files that define one function, one may be a draft that is never run.
fn ensure_one_version(parsed: &Parsed) -> Result<(), Remark> {
    let mut homes = HashMap::new();
    for root in parsed.roots().filter(|_| parsed.has_all_files) {
        let functions = root.children().filter(|it| it.is("function_definition"));
        for name in functions.filter_map(|it| it.field("name")).filter(|it| it.text() != "main") {
            let first = *homes.entry(name.text()).or_insert(name);
            if !root.contains(first) {
                let message = format!(
                    "`{}` is also in {}, and it is not certain which file is the program",
                    name.text(),
                    parsed.place(first).file
                );
                return Err(remark(message, Some(parsed.place(name))));
            }
        }
    }
    Ok(())
}

/// The keyword `lambda` has the same kind as the expression, but no body.
fn is_function(node: Node) -> bool {
    node.is("function_definition") || (node.is("lambda") && node.field("body").is_some())
}
