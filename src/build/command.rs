//! Command lines with placeholders. A shell is used only where the line needs one.

use wildmatch::WildMatch;

use crate::model::File;

const OPERATORS: [char; 9] = ['&', '|', ';', '<', '>', '$', '`', '(', '\n'];
const SHELL_WORDS: [&str; 20] = [
    "cd", "test", "[", "set", "export", "exit", "echo", "if", "then", "else", "fi", "for", "do",
    "done", "while", "exec", "ulimit", "true", "{", "}",
];

#[derive(Clone, Debug)]
pub enum Command {
    Direct(Vec<String>),
    Shell(String),
}

impl Command {
    /// Each placeholder stands for some words, which stay words whatever they hold.
    pub fn expand(template: &str, placeholders: &[(&str, Vec<String>)], files: &[File]) -> Self {
        let words = shlex::split(template).unwrap_or_default();
        if template.contains(OPERATORS) || words.first().is_none_or(|first| first.contains('=')) {
            let quote = |words: &[String]| {
                shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
            };
            return Self::Shell(substitute(template, placeholders, quote));
        }
        let expand_word = |word: &String| match placeholders.iter().find(|(name, _)| name == word) {
            Some((_, words)) => words.clone(),
            None if word.contains('*') => glob(word, files),
            None => vec![substitute(word, placeholders, |words| words.join(" "))],
        };
        Self::Direct(words.iter().flat_map(expand_word).collect())
    }

    /// Empty for a shell's line.
    pub fn words(&self) -> &[String] {
        match self {
            Self::Direct(words) => words,
            Self::Shell(_) => &[],
        }
    }

    pub fn argv(&self) -> Vec<String> {
        match self {
            Self::Direct(words) => words.clone(),
            Self::Shell(line) if cfg!(windows) => vec!["cmd".into(), "/C".into(), line.clone()],
            Self::Shell(line) => vec!["/bin/sh".into(), "-c".into(), line.clone()],
        }
    }
}

/// The installed programs that a command line starts.
pub fn tools_of(template: &str) -> Vec<String> {
    let first_word =
        |simple: &str| shlex::split(simple)?.into_iter().find(|word| !word.contains('='));
    let is_installed = |word: &String| {
        let is_local = word.contains('/') && !word.starts_with('/');
        !is_local
            && !word.contains(['$', '{', '(', ')', '`'])
            && !SHELL_WORDS.contains(&word.as_str())
    };
    let line = template.replace(">&", ">").replace("&>", ">");
    line.split(['&', '|', ';', '\n']).filter_map(first_word).filter(is_installed).collect()
}

/// A file's name in a form that no tool takes for an option.
pub fn argument(name: &str) -> String {
    if name.starts_with(['-', '@', '+']) { format!("./{name}") } else { name.to_owned() }
}

/// A word as a person would type it in a shell.
pub fn quoted(word: &str) -> String {
    match cfg!(windows) {
        true if word.contains(' ') => format!("\"{word}\""),
        true => word.to_owned(),
        false => shlex::try_quote(word).unwrap_or_default().into_owned(),
    }
}

/// One pass, so that a file named like a placeholder is not expanded again.
fn substitute(
    text: &str,
    placeholders: &[(&str, Vec<String>)],
    join: impl Fn(&[String]) -> String,
) -> String {
    let expand = |piece: &str| {
        let found =
            placeholders.iter().find_map(|(name, words)| Some((piece.strip_suffix(name)?, words)));
        found.map_or_else(|| piece.to_owned(), |(before, words)| format!("{before}{}", join(words)))
    };
    text.split_inclusive('}').map(expand).collect()
}

fn glob(word: &str, files: &[File]) -> Vec<String> {
    let pattern = word.trim_start_matches("./");
    let (matcher, depth) = (WildMatch::new(pattern), pattern.matches('/').count());
    let matching = files
        .iter()
        .filter(|file| file.name.matches('/').count() == depth && matcher.matches(&file.name));
    let names: Vec<String> = matching.map(|file| argument(&file.name)).collect();
    if names.is_empty() { vec![word.to_owned()] } else { names }
}
