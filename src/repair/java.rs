//! A public class in a file of another name, as when a student renames the file to hand it in.

use std::sync::LazyLock;

use regex::Regex;

use super::{Draft, pattern};
use crate::file_kinds::{base_name, extension};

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
