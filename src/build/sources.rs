//! Which language a submission is in, and which of its files make the program.

use super::plan::{Recipe, Unbuildable};
use super::scan;
use crate::model::{BuildSettings, File, Language};

pub fn of_language<'a>(files: &'a [File], language: &Language) -> Vec<&'a File> {
    files.iter().filter(|file| language.extensions.contains(&file.extension())).collect()
}

/// The language of the required file; else a marker's, such as a Makefile's; else that of most sources.
pub fn language<'a>(
    files: &[File],
    settings: &'a BuildSettings,
) -> Option<(&'a String, &'a Language)> {
    let asks_for = |file: &File, wanted: &str| {
        let first_line = file.bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        first_line.starts_with(b"#!") && String::from_utf8_lossy(first_line).contains(wanted)
    };
    let rank = |(name, language): (&'a String, &'a Language)| {
        let sources = of_language(files, language);
        let fits = language
            .shebang
            .as_ref()
            .is_none_or(|wanted| sources.iter().any(|file| asks_for(file, wanted)));
        let is_required = sources.iter().any(|file| settings.files.contains(&file.name));
        // A script beside other sources is there to build or test them.
        let rank = (is_required, name != "bash", sources.len(), language.shebang.is_some());
        (fits && !sources.is_empty()).then_some((rank, (name, language)))
    };
    let best = settings.languages.iter().filter_map(rank).max_by_key(|(rank, _)| *rank);
    let marked = settings
        .languages
        .iter()
        .find(|(_, language)| files.iter().any(|file| language.markers.contains(&file.name)));
    match best {
        Some(((is_required, ..), found)) if is_required || found.1.build.is_none() => Some(found),
        best => marked.or(best.map(|(_, found)| found)),
    }
}

pub struct Chosen<'a> {
    pub sources: Vec<&'a File>,
    pub main: Option<&'a File>,
    /// Other programs that lie beside it.
    pub left_out: Vec<&'a File>,
}

/// The supplied and the required files are part of the program whatever they hold.
pub fn choose<'a>(recipe: &'a Recipe, language: &Language) -> Result<Chosen<'a>, Unbuildable> {
    let files = &recipe.files;
    let mut sources = of_language(files, language);
    if sources.len() <= 1 {
        return Ok(Chosen { main: sources.first().copied(), sources, left_out: Vec::new() });
    }
    let included: Vec<String> = sources
        .iter()
        .flat_map(|root| scan::closure(&[root], files).into_iter().skip(1))
        .map(|file| file.name.clone())
        .collect();
    if sources.iter().any(|file| !included.contains(&file.name)) {
        sources.retain(|file| !included.contains(&file.name));
    }
    let mains = scan::with_main(&sources, language);
    let is_compiled = language.build.is_some();
    let main = match (mains.as_slice(), is_compiled) {
        ([], true) => None,
        ([only], true) => Some(*only),
        (_, true) => Some(pick_main(&mains, &mains, recipe)?),
        (_, false) => Some(pick_main(&sources, &mains, recipe)?),
    };
    // A class may have a `main` of its own for trying it out; a C file may not.
    let is_linked = language.run.starts_with("./");
    let is_rival = |file: &&File| {
        is_linked
            && mains.contains(file)
            && Some(*file) != main
            && !recipe.is_supplied(file)
            && !recipe.settings.files.contains(&file.name)
    };
    let (left_out, sources) = sources.into_iter().partition(is_rival);
    Ok(Chosen { sources, main, left_out })
}

fn pick_main<'a>(
    candidates: &[&'a File],
    marked: &[&File],
    recipe: &Recipe,
) -> Result<&'a File, Unbuildable> {
    let uses = |user: &File, used: &File| {
        user.name != used.name && scan::mentions(&user.bytes, scan::stem(&used.name))
    };
    let is_unused = |file: &File| !candidates.iter().any(|other| uses(other, file));
    let is_called_main = |file: &File| {
        ["main", "__main__", "index"].contains(&&*scan::stem(&file.name).to_lowercase())
    };
    let is_driver = |file: &File| {
        let calls_student =
            candidates.iter().any(|other| !recipe.is_supplied(other) && uses(file, other));
        recipe.is_supplied(file)
            && (marked.contains(&file) || is_called_main(file) || calls_student)
    };
    // Each sign narrows the candidates, unless none has it.
    let signs: [&dyn Fn(&File) -> bool; 8] = [
        &is_driver,
        &|file| !recipe.is_supplied(file),
        &|file| recipe.settings.files.contains(&file.name),
        &is_called_main,
        &|file| !file.name.to_lowercase().contains("test"),
        &is_unused,
        &|file| marked.contains(&file),
        &|file| !file.name.contains('/'),
    ];
    let mut left = candidates.to_vec();
    for sign in signs {
        if left.iter().any(|file| sign(file)) {
            left.retain(|file| sign(file));
        }
    }
    match left.as_slice() {
        [only] => Ok(only),
        several => {
            let names: Vec<&str> = several.iter().map(|file| file.name.as_str()).collect();
            Err(Unbuildable(format!(
                "the program could start in any of {}; name one of them `main`",
                names.join(", ")
            )))
        }
    }
}
