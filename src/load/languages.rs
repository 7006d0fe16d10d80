//! The built-in languages, and those that the user adds.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::source::Source;
use crate::disk;
use crate::model::Languages;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LanguagesFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default)]
    languages: Languages,
}

pub fn languages() -> Result<Languages> {
    let mut languages = toml::from_str::<LanguagesFile>(include_str!("languages.toml"))?.languages;
    if let Some(path) = users_file() {
        extend(&mut languages, Source::read(&path)?.parse::<LanguagesFile>()?.languages, &path)?;
    }
    Ok(languages)
}

fn users_file() -> Option<PathBuf> {
    disk::path_variable("CASEGRADE_LANGUAGES").or_else(|| {
        let base =
            disk::path_variable("XDG_CONFIG_HOME").or_else(|| disk::path_variable("APPDATA"));
        let base = base.or_else(|| Some(std::env::home_dir()?.join(".config")))?;
        Some(base.join("casegrade/languages.toml")).filter(|path| path.exists())
    })
}

/// Adds the languages declared in the file at `path`. They take their extensions from any others.
pub fn extend(languages: &mut Languages, more: Languages, path: &Path) -> Result<()> {
    for (name, mut language) in more {
        let about = || format!("{}: [languages.{name}]", path.display());
        ensure!(
            !(language.extensions.is_empty() && language.markers.is_empty()),
            "{} needs `extensions` or `markers`",
            about()
        );
        for command in language.build.iter().chain([&language.run]) {
            check_placeholders(command).map_err(anyhow::Error::msg).with_context(about)?;
            let is_sound = shlex::split(command).is_some_and(|words| !words.is_empty());
            ensure!(is_sound, "{}: a command is empty, or a quote is not closed", about());
        }
        language.main.as_deref().map(regex::bytes::Regex::new).transpose().with_context(about)?;
        for extension in &mut language.extensions {
            *extension = extension.trim_start_matches('.').to_lowercase();
        }
        for other in languages.values_mut().filter(|other| other.shebang == language.shebang) {
            other.extensions.retain(|extension| !language.extensions.contains(extension));
        }
        languages.insert(name, language);
    }
    Ok(())
}

/// A misspelt placeholder would reach the compiler as a file's name, and fail every student.
pub fn check_placeholders(command: &str) -> Result<(), String> {
    const KNOWN: [&str; 6] = ["sources", "main", "class", "executable", "heap", "stack"];
    let pieces: Vec<&str> = command.split('{').collect();
    for pair in pieces.windows(2).filter(|pair| !pair[0].ends_with(['$', '\''])) {
        let name = pair[1].split_once('}').unwrap_or_default().0;
        if name.len() > 1
            && name.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !KNOWN.contains(&name)
        {
            return Err(format!("`{{{name}}}` is no placeholder; there are: {}", KNOWN.join(", ")));
        }
    }
    Ok(())
}
