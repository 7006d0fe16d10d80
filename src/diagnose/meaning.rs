//! Finds the plain words for an error in a table.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::build::Memo;
use crate::{scan, text};

/// A pattern for an error's fixed wording, and a sentence that holds whenever it matches. The
/// pattern may catch a name, which then takes the place of the words in braces.
pub type Meaning = (&'static str, &'static str);

/// The names of some exceptions with spaces between them, and their meanings. The first that
/// matches counts, and one with an empty pattern is for any other wording.
pub type Exception = (&'static str, &'static [Meaning]);

/// `line` is the student's. A name that does not stand on it is never shown.
pub fn find<'m>(
    meanings: impl IntoIterator<Item = &'m Meaning>,
    wording: &str,
    line: &str,
) -> Option<String> {
    // Few of the patterns are ever needed, so each is compiled when it is.
    static PATTERNS: LazyLock<Memo<Arc<Regex>>> = LazyLock::new(Memo::default);
    meanings.into_iter().find_map(|(pattern, sentence)| {
        let compiled = PATTERNS.get(pattern, || Ok(Regex::new(pattern)?.into())).ok()?;
        let found = compiled.captures(wording)?;
        let name = found.iter().skip(1).flatten().next().map(|name| name.as_str());
        Some(filled(sentence, name.filter(|name| is_name_on(line, name))))
    })
}

pub fn is_name_on(line: &str, name: &str) -> bool {
    const LONGEST_NAME: usize = 60;
    name.starts_with(|it: char| it.is_alphabetic() || it == '_')
        && name.chars().all(|it| it.is_alphanumeric() || it == '_')
        && name.len() <= LONGEST_NAME
        && scan::mentions(line.as_bytes(), name)
}

fn filled(sentence: &str, name: Option<&str>) -> String {
    let parts =
        sentence.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    match (parts, name) {
        // A brace that the sentence quotes is no placeholder.
        (Some((before, _)), _) if before.ends_with('`') => sentence.to_owned(),
        (Some((before, (_, after))), Some(name)) => {
            format!("{before}`{}`{after}", text::printable(name))
        }
        (Some((before, (words, after))), None) => [before, words, after].concat(),
        (None, _) => sentence.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::{java_errors, java_exceptions, python_exceptions, python_syntax};
    use super::*;

    #[test]
    fn a_pattern_catches_a_name_just_where_its_sentence_has_a_place_for_one() {
        let exceptions = python_exceptions::MEANINGS.iter().chain(java_exceptions::MEANINGS);
        let others = python_syntax::MEANINGS.iter().chain(java_errors::MEANINGS);
        for (pattern, sentence) in exceptions.flat_map(|it| it.1).chain(others) {
            let catches = Regex::new(pattern).unwrap().captures_len() > 1;
            assert_eq!(filled(sentence, Some("zzz")).contains("zzz"), catches, "{pattern}");
        }
    }
}
