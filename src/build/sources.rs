//! Which language a submission is in, and which of its files make the program.

use super::plan::{Recipe, Unbuildable};
use crate::file_kinds;
use crate::model::{BuildSettings, File, Language};
use crate::scan;

pub fn of_language<'a>(files: &'a [File], language: &Language) -> Vec<&'a File> {
    // Compilers take a capital `.C` for C++.
    let extension =
        |file: &File| if file.name.ends_with(".C") { "cpp".to_owned() } else { file.extension() };
    files.iter().filter(|file| language.extensions.contains(&extension(file))).collect()
}

/// The language of the required file; else a marker's, such as a Makefile's; else the likeliest.
pub fn language<'a>(
    files: &[File],
    settings: &'a BuildSettings,
) -> Option<(&'a String, &'a Language)> {
    let asks_for = |file: &File, wanted: &str| {
        let first_line = file.bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        first_line.starts_with(b"#!") && String::from_utf8_lossy(first_line).contains(wanted)
    };
    let fits = |(_, language): &(&String, &Language)| {
        let is_asked_for =
            |file: &&File| language.shebang.as_ref().is_none_or(|wanted| asks_for(file, wanted));
        of_language(files, language).iter().any(is_asked_for)
    };
    let present: Vec<_> = settings.languages.iter().filter(fits).collect();
    let is_required = |language| {
        of_language(files, language).iter().any(|file| settings.files.contains(&file.name))
    };
    let rank = |&(name, language): &(&String, &'a Language)| {
        let sources = of_language(files, language);
        let starts = present.len() > 1
            && language.build.is_some()
            && !scan::with_main(&sources, language).is_empty();
        // A script beside other sources is there to build or test them.
        let role = (
            is_required(language),
            name != "bash",
            sources.iter().any(|file| is_called_main(file)),
            starts,
        );
        (role, sources.len(), language.shebang.is_some())
    };
    let is_marked = |(_, language): &(&String, &Language)| {
        files.iter().any(|file| language.markers.contains(&file.name))
    };
    match present.iter().copied().max_by_key(rank) {
        Some(best) if is_required(best.1) || !best.1.is_linked() => Some(best),
        best => settings.languages.iter().find(is_marked).or(best),
    }
}

/// What to tell a person where sources of another language were passed over.
pub fn guess(
    files: &[File],
    (name, chosen): (&String, &Language),
    settings: &BuildSettings,
) -> Option<String> {
    let is_rival = |(other, language): &(&String, &Language)| {
        *other != "bash" && language.extensions != chosen.extensions
    };
    let rival = settings
        .languages
        .iter()
        .filter(is_rival)
        .find_map(|(_, language)| of_language(files, language).pop())?;
    let is_open = settings.files.is_empty()
        && chosen.markers.is_empty()
        && !chosen.extensions.contains(&rival.extension());
    is_open.then(|| format!("taken for a {name} program, leaving out {}", rival.name))
}

fn is_called_main(file: &File) -> bool {
    ["main", "__main__", "index"].contains(&&*file_kinds::stem(&file.name).to_lowercase())
}

pub struct Chosen<'a> {
    pub sources: Vec<&'a File>,
    pub main: Option<&'a File>,
    /// Other programs that lie beside it.
    pub left_out: Vec<&'a File>,
}

/// The supplied and the required files are part of the program whatever they hold.
///
/// `is_main_named` says whether a command needs to know where the program starts.
pub fn choose<'a>(
    recipe: &'a Recipe,
    language: &Language,
    is_main_named: bool,
) -> Result<Chosen<'a>, Unbuildable> {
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
        _ if !is_main_named && !language.is_linked() => None,
        ([only], true) => Some(*only),
        (_, true) => Some(pick_main(&mains, &mains, recipe)?),
        (_, false) => Some(pick_main(&sources, &mains, recipe)?),
    };
    // A class may have a `main` of its own for trying it out; a C file may not.
    let is_rival = |file: &&File| {
        language.is_linked()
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
        user.name != used.name && scan::mentions(&user.bytes, file_kinds::stem(&used.name))
    };
    let is_unused = |file: &File| !candidates.iter().any(|other| uses(other, file));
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
            let names = several.iter().map(|file| file.name.clone()).collect();
            Err(match several.iter().all(|file| recipe.is_supplied(file)) {
                true => Unbuildable::SeveralDrivers(names),
                false => Unbuildable::SeveralMains(names),
            })
        }
    }
}
