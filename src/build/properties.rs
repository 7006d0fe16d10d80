//! Planning a build never panics, whatever the files hold and whatever they are called.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Command, Purpose, plan};
use crate::load;
use crate::model::{BuildSettings, File, Submission};
use crate::scan;

const PIECES: &str = r#"(#include ?["<](a\.h|\.\./a|vector|)[">]?|#ifndef A_H|#define A_H|/\*|\*/|//|\\|\n|"|'|int main\(\) \{|\}|class A|void main\(|import a|package a;|#!python2|é| ){0,24}"#;
const NAMES: &str =
    r"(-|\.|é/|a/|\{main\}| )?(main|a|test|)(\.cpp|\.c|\.h|\.py|\.java|\.sh|Makefile|)";

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_files_give_a_plan_or_a_reason(files in prop::collection::vec((NAMES, PIECES), 0..4), supplied in 0..2usize) {
        let files: Vec<File> = files.into_iter().map(|(name, text)| File { name, bytes: text.into_bytes() }).collect();
        files.iter().for_each(|file| _ = (scan::java_class(file), scan::python_imports(file)));
        let include = files.iter().take(supplied).cloned().collect();
        let settings = BuildSettings { languages: load::languages().unwrap(), include, ..BuildSettings::default() };
        match plan(&Submission { files, ..Submission::default() }, &settings, Purpose::Trying) {
            Ok(recipe) => prop_assert!(recipe.own_files().iter().all(|file| !recipe.is_supplied(file))),
            Err(reason) => prop_assert!(!reason.to_string().is_empty()),
        }
    }

    #[test]
    fn a_files_name_stays_one_word_in_a_shells_line(name in "[^\0]{1,12}") {
        let argv = Command::expand("cc {sources} && true", &[("{sources}", vec![name.clone()])], &[]).argv();
        prop_assert_eq!(shlex::split(argv.last().unwrap()).unwrap(), ["cc", &name, "&&", "true"]);
    }

    #[test]
    fn any_text_is_a_quantity_or_is_quoted_in_its_refusal(text in r"[0-9.eé -]{0,24}(s|ms|d|MiB|B|)") {
        for refusal in [load::parse_duration(&text).err(), load::parse_size(&text).err()].into_iter().flatten() {
            prop_assert!(refusal.contains(&text));
        }
    }
}
