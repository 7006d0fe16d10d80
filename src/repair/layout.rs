//! An IDE runs a program in its project's folder, so paths start there and not at the sources.

use std::sync::LazyLock;

use regex::Regex;

use super::{Draft, pattern};
use crate::file_kinds::base_name;
use crate::model::File;

const LONGEST_PATH: usize = 200;

/// Puts every file back where it was in the project, if the problem expects none in a fixed place.
pub fn keep_project(draft: &mut Draft) {
    let (settings, submission) = (draft.recipe.settings, &draft.submission);
    let is_free = settings.files.is_empty()
        && draft.recipe.supplied.is_empty()
        && settings.command.is_none()
        && settings.run.is_none()
        && draft.recipe.language.is_some_and(|language| language.markers.is_empty());
    let imports_from_above = submission
        .folder
        .split('/')
        .any(|name| draft.complaints.contains(&format!("No module named '{name}'")));
    if !is_free || submission.folder.is_empty() || !(imports_from_above || uses_data(draft)) {
        return;
    }
    let folders = Vec::from_iter(submission.folder.split('/'));
    let shared_depth =
        |file: &File| file.name.split('/').zip(&folders).take_while(|(a, b)| a == *b).count();
    let depths = submission.data_outside.iter().map(shared_depth);
    let sources = folders.iter().position(|name| ["src", "source"].contains(name));
    let depth = depths.chain(sources).min().unwrap_or(folders.len() - 1).min(folders.len() - 1);

    let (inner, outside) = (folders[depth..].join("/"), submission.data_outside.clone());
    for file in &mut draft.submission.files {
        file.name = format!("{inner}/{}", file.name);
    }
    for File { name, bytes } in outside {
        let name = Vec::from_iter(name.split('/').skip(depth)).join("/");
        draft.submission.files.push(File { name, bytes });
    }
    draft.note(format!("ran it from the project's folder, with the sources in {inner}/"));
}

/// Makes each relative path in the code lead to the one file of the hand-in that has its name.
pub fn provide_named_files(draft: &mut Draft) {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"["']((?:\.\.[/\\]+)*)([\w[^\x00-\x7f]./\\ -]+\.\w{1,10})["']"#)
    });
    let (mut copies, mut shortened) = (Vec::<File>::new(), Vec::new());
    let own = &draft.submission.files;
    if !uses_data(draft) {
        return;
    }
    for (index, file) in own.iter().enumerate().filter(|(_, file)| draft.is_code(&file.name)) {
        for literal in PATH.captures_iter(&String::from_utf8_lossy(&file.bytes)) {
            // Java's resources start with a slash. Here a backslash is a letter like any other.
            let name = literal[2]
                .replace("\\\\", "\\")
                .trim_start_matches("./")
                .trim_start_matches('/')
                .to_owned();
            let base = name.rsplit(['/', '\\']).next().unwrap_or_default();
            let is_meant = |it: &&File| {
                base_name(&it.name).eq_ignore_ascii_case(base) && !draft.is_code(&it.name)
            };
            let mut found = own.iter().chain(&draft.submission.data_outside).filter(is_meant);
            let Some(data) = found.next().filter(|first| found.all(|it| it.bytes == first.bytes))
            else {
                continue;
            };
            if draft.case_files.iter().any(|it| base_name(it).eq_ignore_ascii_case(base))
                || name.len() > LONGEST_PATH
                || name.split('/').any(|part| ["", ".", ".."].contains(&part))
            {
                continue;
            }
            if !literal[1].is_empty() {
                shortened.push((
                    index,
                    format!("{}{}", &literal[1], &literal[2]),
                    literal[2].to_owned(),
                ));
            }
            let is_in_the_way =
                |it: &File| it.name == name || name.starts_with(&format!("{}/", it.name));
            if !own.iter().chain(&copies).any(is_in_the_way) {
                copies.push(File { name, bytes: data.bytes.clone() });
            }
        }
    }
    for (index, long, short) in shortened {
        let file = &mut draft.submission.files[index];
        file.bytes = String::from_utf8_lossy(&file.bytes).replace(&long, &short).into_bytes();
        draft.note(format!("read the path {long} as {short}"));
    }
    for copy in copies {
        draft.note(format!("put the data file where the program looks for it, at {}", copy.name));
        draft.submission.files.push(copy);
    }
}

fn uses_data(draft: &Draft) -> bool {
    let mut files = draft.submission.files.iter().chain(&draft.submission.data_outside);
    files.any(|file| !draft.is_code(&file.name) && draft.mentions(&file.name))
}
