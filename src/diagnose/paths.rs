//! Finds a file that a program opens by a name which it will not have when graded.

use std::sync::LazyLock;

use regex::Regex;

use super::{Failed, JudgedProgram};
use crate::model::{File, Place, Remark};
use crate::text;

/// A quoted name with an extension, or a quoted path from a root.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"["']((?:[A-Za-z]:|~)?[\\/][^"'\n%]+[\\/][^"'\n%]+\w|[\w./\\-]*\w\.[A-Za-z]{2,4})["']"#;
    Regex::new(pattern).expect("the pattern is valid")
});
const READERS: [&str; 5] = ["ifstream", "freopen", "\"r\"", "Scanner", "FileReader"];

struct Mention {
    path: String,
    place: Place,
    is_read: bool,
}

pub(super) fn wrong_file(judged: &JudgedProgram, case: Failed) -> Option<Remark> {
    let mentions: Vec<_> = judged.recipe.own_files().into_iter().flat_map(mentions).collect();
    let given = &case.prepared.case.input.files;
    let is_named =
        |file: &File| mentions.iter().any(|it| it.path.trim_start_matches("./") == file.name);
    if given.iter().any(is_named) {
        return None;
    }
    let written = judged.judge.problem.written_files();
    let mut strays = mentions.iter().filter(|mention| {
        judged.recipe.file(&mention.path).is_none() && !written.contains(&mention.path)
    });
    let resembled = |mention: &Mention| {
        let extension = mention.path.rsplit('.').next().map(str::to_lowercase);
        given.iter().find(|file| Some(file.extension()) == extension)
    };
    // With arguments, the program may take the name from them.
    let has_arguments = !case.prepared.case.input.args.is_empty();
    let stray = strays.find(|it| it.is_read || (resembled(it).is_some() && !has_arguments))?;
    let is_absolute = stray.path.starts_with(['/', '\\', '~']) || stray.path.contains(':');
    let fault = if is_absolute {
        "is a path on your own computer"
    } else {
        "is not there when the program is graded"
    };
    let advice = match resembled(stray).or(given.first()) {
        Some(file) if case.is_open() => {
            format!("Open \"{}\", by just that name.", text::printable(&file.name))
        }
        _ if case.is_open() => "The input comes on standard input.".to_owned(),
        _ => "Read the input from where the assignment says.".to_owned(),
    };
    let message = format!("\"{}\" {fault}. {advice}", text::excerpt(stray.path.as_bytes(), 1));
    Some(Remark { message, place: Some(stray.place.clone()) })
}

fn mentions(file: &File) -> Vec<Mention> {
    let source = text::decode(&file.bytes);
    let is_code = |line: &str| {
        !line.starts_with(['/', '*']) && (!line.starts_with('#') || line.contains("define"))
    };
    let mut found = Vec::new();
    for (index, line) in
        source.lines().map(str::trim_start).enumerate().filter(|(_, line)| is_code(line))
    {
        let code = line.split(" //").next().unwrap_or_default();
        let is_written = ["ofstream", "\"w\"", "stdout", "cout", "cerr", "print"]
            .iter()
            .any(|it| code.contains(it));
        found.extend(PATH.captures_iter(code).filter(|_| !is_written).map(|path| Mention {
            path: path[1].to_owned(),
            place: Place { file: text::printable(&file.name), line: index + 1 },
            is_read: READERS.iter().any(|reader| code.contains(reader)),
        }));
    }
    found
}
