//! A digest of a program that its names, comments and spacing do not change.

use std::collections::{HashMap, HashSet};

use super::names::{Meaning, Named, resolve};
use super::statements::Source;
use super::tokens::{Class, plain_text};
use super::words::Language;
use crate::digest::Digest;
use crate::model::{File, Shape};

/// Many would write the same program of fewer tokens than this.
const FEWEST_TOKENS: usize = 100;
/// So many tokens in a row that are also in the starter code are not the student's.
const STARTER_RUN: usize = 8;

/// Equal for programs that are the same but for names, comments and spacing. `None` where the
/// student added too little to `starter`. Files in other languages are passed over.
pub fn shape(files: &[File], starter: &[File]) -> Option<Shape> {
    let (texts, starter_texts) = (texts(files), texts(starter));
    let sources = sources(&texts);
    let tokens = added_tokens(&sources, &self::sources(&starter_texts));
    (tokens >= FEWEST_TOKENS).then(|| Shape { digest: digest(&sources), tokens })
}

fn texts(files: &[File]) -> Vec<(&str, Language, String)> {
    let known = files.iter().filter_map(|file| Some((file, Language::of(&file.name)?)));
    known.map(|(file, language)| (&*file.name, language, plain_text(&file.bytes))).collect()
}

/// Files with nothing but comments are left out.
fn sources<'a>(texts: &'a [(&str, Language, String)]) -> Vec<(&'a str, Source<'a>)> {
    let all = texts.iter().map(|(path, language, text)| (*path, Source::read(text, *language)));
    all.filter(|(_, source)| !parts(source).is_empty()).collect()
}

/// A token that counts, or the start of a statement of Python at some depth.
enum Part {
    Token(usize),
    Statement(usize),
}

fn parts(source: &Source) -> Vec<Part> {
    if source.language != Language::Python {
        return (0..source.tokens.len()).map(Part::Token).collect();
    }
    let statements = source.statements.iter();
    statements
        .flat_map(|it| {
            [Part::Statement(it.depth)].into_iter().chain(it.head.clone().map(Part::Token))
        })
        .collect()
}

fn added_tokens(sources: &[(&str, Source)], starter: &[(&str, Source)]) -> usize {
    let given: Vec<_> = starter.iter().map(|(_, source)| nameless(source)).collect();
    let runs: HashSet<_> = given.iter().flat_map(|tokens| tokens.windows(STARTER_RUN)).collect();
    let mut added = 0;
    for (_, source) in sources {
        let tokens = nameless(source);
        let mut given_until = 0;
        for at in 0..tokens.len() {
            if tokens.get(at..at + STARTER_RUN).is_some_and(|run| runs.contains(run)) {
                given_until = at + STARTER_RUN;
            }
            added += usize::from(at >= given_until);
        }
    }
    added
}

/// The tokens with all names alike, and without the includes and imports that everybody writes.
fn nameless<'a>(source: &Source<'a>) -> Vec<&'a str> {
    let is_import = |start| matches!(source.text(start), "import" | "from" | "package" | "using");
    let heads =
        source.statements.iter().map(|it| it.head.clone()).filter(|it| !is_import(it.start));
    let tokens = heads.flatten().map(|at| source.tokens[at]);
    tokens.map(|token| if token.class == Class::Name { "" } else { token.text }).collect()
}

/// Own names are numbered as they appear, so the files need an order that no name decides.
fn digest(sources: &[(&str, Source)]) -> String {
    let named = resolve(sources);
    let mut alike = HashMap::<String, Vec<usize>>::new();
    let mut numbers = HashMap::new();
    let of_file = |file: usize, numbers: &_| digest_file(&sources[file].1, &named[file], numbers);
    for file in 0..sources.len() {
        alike.entry(of_file(file, &numbers).0).or_default().push(file);
    }
    let mut alike = Vec::from_iter(alike);
    alike.sort_by(|left, right| (left.1.len(), &left.0).cmp(&(right.1.len(), &right.0)));
    let mut digest = Digest::default();
    for (_, mut files) in alike {
        // Files that are alike by themselves differ in how the earlier ones use them.
        files.sort_by_cached_key(|file| of_file(*file, &numbers).0);
        for file in files {
            let (hex, globals) = of_file(file, &numbers);
            digest.add(hex);
            for name in globals {
                numbers.insert(name, numbers.len());
            }
        }
    }
    digest.hex()[..16].to_owned()
}

/// Also returns the global names that have no number yet, in the order of their appearance.
fn digest_file<'a>(
    source: &Source,
    named: &Named<'a>,
    numbers: &HashMap<Meaning<'a>, usize>,
) -> (String, Vec<Meaning<'a>>) {
    let (mut own_numbers, mut globals) = (HashMap::new(), Vec::new());
    let mut spell = |meaning| match (meaning, numbers.get(&meaning)) {
        (Meaning::Fixed(text), _) => format!("={text}"),
        (_, Some(number)) => format!("known {number}"),
        _ => {
            let next = own_numbers.len();
            let number = *own_numbers.entry(meaning).or_insert(next);
            let is_global = matches!(meaning, Meaning::Global(_));
            globals.extend((is_global && number == next).then_some(meaning));
            format!("{} {number}", if is_global { "global" } else { "local" })
        }
    };
    let mut digest = Digest::default();
    digest.add(named.module.map(Meaning::Global).map(&mut spell).unwrap_or_default());
    for part in parts(source) {
        match part {
            Part::Statement(depth) => digest.add(format!("depth {depth}")),
            Part::Token(at) if source.tokens[at].is_directive => {
                digest.add("directive").add(spell(named.meanings[at]))
            }
            Part::Token(at) => digest.add(spell(named.meanings[at])),
        };
    }
    (digest.hex(), globals)
}
