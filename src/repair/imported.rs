//! Work in a file of another name than the one that a suite's tests import or include.

use super::Draft;
use crate::file_kinds::{base_name, extension, is_c_or_cpp, is_header};
use crate::model::File;
use crate::{judge, scan};

/// The file that defines the most of what the tests call gets that name as well.
pub fn provide_imported_file(draft: &mut Draft) {
    let Some(suite) = &draft.recipe.settings.harness.suite else { return };
    let theirs =
        Vec::from_iter(suite.folders.iter().flat_map(|it| it.own.iter().chain(&it.borrowed)));
    let tests = Vec::from_iter(theirs.iter().copied().filter(|it| scan::is_test_source(it)));
    let module = judge::missing_module(&draft.complaints).map(|it| format!("{it}.py"));
    let imports = tests
        .iter()
        .flat_map(|it| scan::python_imports(it))
        .filter(|it| Some(it) == module.as_ref());
    let includes = tests
        .iter()
        .flat_map(|it| scan::quoted_includes(it))
        .filter(|it| !scan::is_framework_header(it));
    let is_absent = |name: &String| {
        let mut files = theirs.iter().copied().chain(&draft.recipe.files);
        !name.contains("..") && files.all(|file| base_name(&file.name) != base_name(name))
    };
    let Some(wanted) = imports.chain(includes).find(is_absent) else { return };

    let words = tests
        .iter()
        .flat_map(|it| it.bytes.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_'));
    let words =
        std::collections::BTreeSet::from_iter(words.filter_map(|it| str::from_utf8(it).ok()));
    let is_python = extension(&wanted) == "py";
    let merit = |file: &File| {
        let is_head = |word: &&&str| match is_python {
            true => ["def", "class"]
                .iter()
                .any(|it| scan::mentions(&file.bytes, &format!("{it} {word}"))),
            false => word.starts_with(char::is_alphabetic) && scan::defines(file, word),
        };
        (is_header(&file.name), words.iter().filter(is_head).count())
    };
    let is_candidate = |it: &&File| {
        if is_python {
            it.extension() == "py" && !scan::is_test_source(it)
        } else {
            is_c_or_cpp(&it.name)
        }
    };
    let mut ranked = Vec::from_iter(
        draft.submission.files.iter().filter(is_candidate).map(|it| (merit(it), it)),
    );
    ranked.sort_by_key(|(merit, _)| std::cmp::Reverse(*merit));
    let best = match ranked[..] {
        [(first, _), (second, _), ..] if first == second => return,
        [((_, 1..), best), ..] => best.clone(),
        _ => return,
    };
    let bytes = if is_python { best.bytes } else { format!("#include \"{}\"\n", best.name).into() };
    draft.note(format!("took {} as {wanted}, which the tests ask for", best.name));
    draft.submission.files.push(File { name: wanted, bytes });
}
