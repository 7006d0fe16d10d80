//! Java that works in its author's project, and is named, packaged or hidden otherwise than is needed here.

use std::sync::LazyLock;

use regex::Regex;

use super::{Draft, pattern};
use crate::file_kinds::{base_name, extension};
use crate::scan;

/// Each file, with the class that `javac` wants it named for.
fn misnamed(log: &str) -> impl Iterator<Item = (&str, &str)> {
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(?:\./)?(.+):\d+: error: \w+ (\S+) is public, should be declared in a file named",
        )
    });
    COMPLAINT.captures_iter(log).map(|found| found.extract().1.into())
}

pub fn name_file_after_class(draft: &mut Draft) {
    for (old, class) in misnamed(draft.log) {
        let new = format!("{}{class}.java", &old[..old.len() - base_name(old).len()]);
        draft.rename(old, &new, "the name of its public class");
    }
}

/// Where the problem fixes the file's name, the class has to give way.
pub fn allow_other_file_name(draft: &mut Draft) {
    let (log, required) = (draft.log, &draft.recipe.settings.files);
    draft.edit(
        |name| extension(name) == "java",
        |name, source| {
            let (_, class) = misnamed(log)
                .find(|(file, _)| *file == name && required.iter().any(|it| it == name))?;
            let head =
                Regex::new(&format!(r"\bpublic(\s+(?:\w+\s+){{1,2}}{}\b)", regex::escape(class)))
                    .ok()?;
            let what =
                format!("made the class {class} not public, since its file has another name");
            Some((head.replace(source, "$1").into_owned(), what))
        },
    );
}

/// An IDE puts a class in a package, where tests that have none cannot see it.
pub fn leave_package(draft: &mut Draft) {
    static PACKAGE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^[ \t]*package\s+[\w.]+[ \t]*;"));
    let Some(suite) = &draft.recipe.settings.harness.suite else { return };
    let mut tests = suite.folders.iter().flat_map(|folder| &folder.own);
    let Some(test) = tests.find(|it| it.extension() == "java" && scan::is_test_source(it)) else {
        return;
    };
    let wanted = scan::java_package(test);
    let line = wanted.strip_suffix('.').map_or(String::new(), |name| format!("package {name};"));
    draft.edit(
        |name| extension(name) == "java",
        |_, source| {
            let moved = match PACKAGE.is_match(source) {
                true => PACKAGE.replace(source, &line).into_owned(),
                false => format!("{line}{source}"),
            };
            Some((moved, "put it in the package of the tests".to_owned()))
        },
    );
}

/// Beside its own `main`, a method works just as well when it is private.
pub fn open_called_methods(draft: &mut Draft) {
    static HEAD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\bprivate(\s+static\s[^=;(){}]*?\b(\w+)\s*\()"));
    let harness = &draft.recipe.settings.harness;
    let open = |head: &regex::Captures| {
        let is_called = harness.calls().any(|call| scan::mentions(call, &head[2]));
        head[usize::from(is_called)].to_owned()
    };
    draft.edit(
        |name| extension(name) == "java",
        |_, source| {
            Some((
                HEAD.replace_all(source, open).into_owned(),
                "made the static methods that are called not private".to_owned(),
            ))
        },
    );
}
