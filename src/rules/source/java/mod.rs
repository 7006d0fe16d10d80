//! Reads Java for the source rules: outline the declarations, then follow the declared types.

mod calls;
mod classes;
mod constructs;
mod imports;
mod outline;
mod statics;
mod types;

use std::sync::LazyLock;

use super::facts::Facts;
use super::parsed::Parsed;
use super::survey::Survey;
use crate::model::Remark;
use crate::rules::Sources;
use crate::rules::language::SourceLanguage;
use crate::syntax::{Node, has_few_angles};
use outline::Outline;

static GRAMMAR: LazyLock<tree_sitter::Language> =
    LazyLock::new(|| tree_sitter_java::LANGUAGE.into());

pub fn read<T>(sources: &Sources, ask: impl FnOnce(&dyn Facts) -> T) -> Result<T, Remark> {
    let parsed = Parsed::read(sources, SourceLanguage::Java, &GRAMMAR, has_few_angles)?;
    let mut survey = Survey::new(&parsed, is_function)?;
    let outline = Outline::read(&parsed)?;
    let imports = imports::note(&outline, &mut survey)?;
    calls::note(&outline, &imports, &mut survey);
    constructs::note(&outline, &mut survey);
    statics::note(&outline, &mut survey);
    classes::note(&outline, &mut survey);
    survey.answer(ask)
}

fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration"
            | "lambda_expression"
    )
}
