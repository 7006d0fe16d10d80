//! Plans the build of the student's own files, which comes before any harness and sees no test.

use super::compiler::Compiler;
use super::{FOLDER, Family, frameworks, ours};
use crate::build::plan::{Recipe, Unbuildable};
use crate::build::{Command, command, sources};
use crate::file_kinds::{base_name, is_header, stem};
use crate::model::{BuildSettings, File, Language, Placed, Sources};
use crate::{scan, text};

/// A submission's files without any that could stand in for the suite's or the framework's.
pub fn without_strays(
    files: &[File],
    settings: &BuildSettings,
    notes: &mut Vec<String>,
) -> Vec<File> {
    let is_stray = |file: &File| {
        let is_of_suite = settings.harness.suite.as_ref().is_some_and(|suite| {
            !settings.files.contains(&file.name) && frameworks::is_stray(suite, file)
        });
        is_of_suite || file.name.starts_with(FOLDER)
    };
    let (strays, kept): (Vec<File>, _) = files.iter().cloned().partition(is_stray);
    if !strays.is_empty() {
        let names = text::some_of(&Vec::from_iter(strays.iter().map(|it| &it.name)));
        notes.push(text::printable(format!("left out {names}: the problem has its own tests")));
    }
    kept
}

/// The language of the functions. A Makefile or a script beside them does not count.
pub fn language<'a>(
    files: &[File],
    settings: &'a BuildSettings,
) -> Result<(&'a String, &'a Language), Unbuildable> {
    let wanted = settings.harness.suite.as_ref().map(|suite| suite.framework.language());
    let fits = |(name, language): &(&String, &Language)| match (Family::of(language), wanted) {
        (Some(Family::C), Some("cpp")) | (Some(_), None) => true,
        (family, wanted) => family.is_some() && wanted == Some(name),
    };
    let fitting = Vec::from_iter(settings.languages.iter().filter(fits));
    let code = fitting.iter().flat_map(|(_, language)| sources::of_language(files, language));
    let of_headers = || {
        let has_header = files.iter().any(|file| is_header(&file.name));
        fitting.iter().copied().find(|(_, it)| has_header && Family::of(it) == Some(Family::Cpp))
    };
    let found = sources::language(&Vec::from_iter(code.cloned()), settings).filter(fits);
    found.or_else(of_headers).ok_or_else(|| {
        let names = Vec::from_iter(fitting.iter().map(|(name, _)| name.as_str()));
        Unbuildable::Unusable(format!("it holds no source file in {}", names.join(" or ")))
    })
}

/// For a problem that never starts the submission as a program: its sources are only compiled.
pub fn choose_commands(recipe: &mut Recipe, language: &Language) -> Result<(), Unbuildable> {
    let own = own_sources(recipe, language)?;
    recipe.main = own.first().cloned();
    let template = recipe.settings.command.as_ref().or(language.build.as_ref());
    recipe.tools =
        template.into_iter().chain([&language.run]).flat_map(|it| command::tools_of(it)).collect();
    let Some(template) = template.filter(|_| Family::of(language) != Some(Family::Python)) else {
        return Ok(());
    };
    let mut names = Vec::from_iter(own.iter().map(|name| command::argument(name)));
    if names.is_empty() {
        // Headers alone are compiled with the calls or the tests.
        let empty = ours("empty.cpp", "");
        names.push(empty.name.clone());
        recipe.supplied.push(empty.name.clone());
        recipe.files.push(empty);
    }
    let expanded = Command::expand(template, &[("{sources}", Vec::new())], &[]);
    let words = match (Family::of(language), expanded.words()) {
        (Some(Family::Java), words @ [_, ..]) => {
            let options = words.iter().filter(|word| !word.ends_with(".java")).cloned();
            options.chain(names).chain(supplied_in_use(recipe, &own)).collect()
        }
        (_, words) => {
            let mut compiler = Compiler::from_words(words).ok_or_else(|| {
                let rule = "with calls or a suite, `command` must be one call of the compiler";
                Unbuildable::Unusable(rule.to_owned())
            })?;
            if recipe.settings.command.is_none() && recipe.settings.harness.suite.is_some() {
                // A framework's macros take twice as long to optimise.
                compiler.flags.retain(|flag| !flag.starts_with("-O") && flag != "-g");
            }
            [compiler.words(), compiler.libraries, vec!["-c".to_owned()], names].concat()
        }
    };
    recipe.command = Some(Command::Direct(words));
    Ok(())
}

/// The one that the calls or the tests are about comes first.
fn own_sources(recipe: &Recipe, language: &Language) -> Result<Vec<String>, Unbuildable> {
    let mut own = recipe.clone();
    own.files.retain(|file| !recipe.is_supplied(file));
    let mut chosen = sources::choose(&own, language, false)?.sources;
    let started = sources::choose(&own, language, true).ok().and_then(|it| it.main);
    let harness = &recipe.settings.harness;
    let tests = harness.suite.iter().flat_map(|it| &it.folders).flat_map(|it| &it.own);
    let texts = Vec::from_iter(tests.map(|file| &file.bytes).chain(harness.calls()));
    chosen.sort_by_key(|file| {
        let is_named = texts.iter().any(|text| scan::mentions(text, stem(&file.name)));
        (!recipe.settings.files.contains(&file.name), !is_named, Some(*file) != started)
    });
    Ok(chosen.into_iter().map(|file| file.name.clone()).collect())
}

/// The instructor's classes that the student's use. The others may need the framework.
fn supplied_in_use(recipe: &Recipe, own: &[String]) -> Vec<String> {
    let mut reached = Vec::from_iter(own.iter().filter_map(|name| recipe.file(name)));
    let mut next = 0;
    while let Some(uses) = reached.get(next).map(|file| scan::Uses::of(file)) {
        for file in recipe.files.iter().filter(|it| it.extension() == "java") {
            let is_own_name = own.iter().any(|it| base_name(it) == base_name(&file.name));
            if !is_own_name && uses.includes(&file.name) && !reached.contains(&file) {
                reached.push(file);
            }
        }
        next += 1;
    }
    reached.iter().skip(own.len()).map(|file| command::argument(&file.name)).collect()
}

/// What a harness needs of a submission that has compiled. `None` where it can have no harness.
pub fn sources(recipe: &Recipe, products: &[Placed]) -> Option<Sources> {
    let settings = recipe.settings;
    let mut files = recipe.files.clone();
    files.retain(|file| !recipe.is_supplied(file));
    let (name, language) = language(&files, settings).ok()?;
    let mut command = recipe.command.as_ref().map_or(Vec::new(), |it| it.words().to_vec());
    if language.is_linked() && Compiler::from_words(&command).is_none() {
        command = shlex::split(language.build.as_ref()?)?;
    }
    let is_kept = |file: &File| settings.harness.serves_all_cases || file.extension() == "class";
    Some(Sources {
        language: name.clone(),
        files: recipe.files.clone(),
        supplied: recipe.supplied.clone(),
        own: own_sources(recipe, language).ok()?,
        command,
        products: products.iter().filter_map(Placed::as_file).filter(is_kept).collect(),
    })
}
