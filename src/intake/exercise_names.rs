//! Which exercise the name of a file or a folder points to.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Wanted, copies, names, source, suffix};
use crate::file_kinds;

/// How well a name fits an exercise, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameFit {
    /// The exercise asks for this file.
    Required,
    /// `Ex_01.c` for `ex1`.
    Exact,
    /// `ada-ex1-final.c` for `ex1`. An exercise with more words in its name fits better.
    Within(Reverse<usize>),
    /// `exercise1.c` for `ex1`, and `sum.c` for `1-sum`.
    Loose,
    /// `q1.c` for `ex1`, where nothing fits that exercise better.
    Number,
}

/// The exercises that a file is named for. Only a required file can be several exercises'.
pub fn of_file(path: &str, wanted: &Wanted) -> Option<(NameFit, Vec<usize>)> {
    let name = names::base(wanted.undisguised(path).unwrap_or(path));
    of_name(name, wanted).or_else(|| of_name(&suffix::unsuffixed(name, wanted)?.name, wanted))
}

fn of_name(name: &str, wanted: &Wanted) -> Option<(NameFit, Vec<usize>)> {
    let stem = words(names::archive_stem(name).unwrap_or_else(|| file_kinds::stem(name)));
    best(wanted, |exercise| {
        let is_asked_for = |file: &str| {
            names::base(file).eq_ignore_ascii_case(name)
                || (source::same_language(file, name)
                    && joined(&words(file_kinds::stem(file))) == joined(&stem))
        };
        if exercise.required().any(is_asked_for) {
            return Some(NameFit::Required);
        }
        let is_copy = || exercise.required().any(|file| copies::is_copy_name(name, file));
        fit(&stem, &words(&exercise.name)).or_else(|| is_copy().then_some(NameFit::Loose))
    })
}

/// The exercise that the innermost folder or archive around a file is named for.
pub fn of_folders(path: &str, wanted: &Wanted) -> Option<(NameFit, usize)> {
    names::folder(path).rsplit('/').find_map(|folder| {
        let folder = words(names::archive_stem(folder).unwrap_or(folder));
        // A word of an exercise's name, such as `list`, may as well be a module's folder.
        let is_telling =
            |fit: &NameFit| *fit != NameFit::Loose || folder.iter().any(|it| is_number(it));
        let found =
            best(wanted, |exercise| fit(&folder, &words(&exercise.name)).filter(is_telling));
        found.map(|(fit, exercises)| (fit, exercises[0]))
    })
}

/// For each path, the exercise that has its number. Of several numbers, as in `lab3_1.c`, the one
/// counts that tells most of the paths apart.
pub fn by_numbers(paths: &[&str], wanted: &Wanted) -> Vec<Option<usize>> {
    const MOST_NUMBERS: usize = 4;
    let numbers = |name: &str| Vec::from_iter(words(name).into_iter().filter(|it| is_number(it)));
    let own = Vec::from_iter(wanted.exercises.iter().map(|it| numbers(&it.name).pop()));
    let exercise_of = |path: &str, place: usize| {
        let plain = suffix::unsuffixed(names::base(path), wanted).filter(|it| it.is_certain);
        let path = plain.map_or(path.to_owned(), |it| names::join(names::folder(path), &it.name));
        let number = numbers(&path).into_iter().nth(place)?;
        let mut having = (0..own.len()).filter(|&it| own[it].as_ref() == Some(&number));
        having.next().filter(|_| having.next().is_none())
    };
    let readings = (0..MOST_NUMBERS)
        .rev()
        .map(|place| Vec::from_iter(paths.iter().map(|path| exercise_of(path, place))));
    readings.max_by_key(|it| BTreeSet::from_iter(it.iter().flatten()).len()).unwrap_or_default()
}

/// Whether a file or folder has just the name of an exercise.
pub fn is_exercise(name: &str, wanted: &Wanted) -> bool {
    let stems = [name, names::archive_stem(name).unwrap_or_else(|| file_kinds::stem(name))];
    let is_named = |exercise: &Wanted| {
        stems.iter().any(|it| joined(&words(it)) == joined(&words(&exercise.name)))
    };
    wanted.exercises.iter().any(is_named)
}

pub fn exercises_of_file(name: &str, wanted: &Wanted) -> Vec<usize> {
    of_file(name, wanted).map(|(_, exercises)| exercises).unwrap_or_default()
}

pub fn is_archive(path: &std::path::Path) -> bool {
    names::archive_stem(&crate::disk::file_name(path)).is_some()
}

/// The exercises that one file or folder on disk is for, where a student names it.
pub fn exercises_of_path(path: &std::path::Path, wanted: &Wanted) -> Vec<usize> {
    let (name, folder) = (crate::disk::file_name(path), crate::disk::folder_of(path));
    let by_folder =
        |folder: &str| Vec::from_iter(of_folders(&format!("{folder}/"), wanted).map(|it| it.1));
    if path.is_dir() || is_archive(path) {
        return if is_exercise(&name, wanted) { by_folder(&name) } else { Vec::new() };
    }
    let (around, named) = (by_folder(&crate::disk::file_name(folder)), of_file(&name, wanted));
    match named {
        Some((_, named))
            if around.is_empty() || (named.len() == 1 && !source::is_called_main(&name)) =>
        {
            named
        }
        _ => around,
    }
}

fn best(
    wanted: &Wanted,
    fit: impl Fn(&Wanted) -> Option<NameFit>,
) -> Option<(NameFit, Vec<usize>)> {
    let fits = Vec::from_iter(wanted.exercises.iter().map(fit));
    let best = fits.iter().flatten().min().copied()?;
    let fitting = Vec::from_iter((0..fits.len()).filter(|&index| fits[index] == Some(best)));
    (best == NameFit::Required || fitting.len() == 1).then_some((best, fitting))
}

fn fit(name: &[String], exercise: &[String]) -> Option<NameFit> {
    let holds = |whole: &[String], part: &[String]| {
        let part = joined(part);
        (1..=whole.len()).flat_map(|length| whole.windows(length)).any(|run| joined(run) == part)
    };
    let is_abbreviated = |pair: &[String]| match exercise {
        [.., word, number] if is_number(number) && pair[1] == *number && !is_number(word) => {
            word.starts_with(&pair[0]) || pair[0].starts_with(word)
        }
        _ => false,
    };
    if name.is_empty() || exercise.is_empty() {
        None
    } else if joined(name) == joined(exercise) {
        Some(NameFit::Exact)
    } else if holds(name, exercise) {
        Some(NameFit::Within(Reverse(exercise.len())))
    } else {
        (holds(exercise, name) || name.windows(2).any(is_abbreviated)).then_some(NameFit::Loose)
    }
}

/// The words and the numbers in a name: `myEx_01b` gives `my`, `ex`, `1`, `b`.
fn words(name: &str) -> Vec<String> {
    const MOST_WORDS: usize = 24;
    let characters = Vec::from_iter(name.chars());
    let belong_together = |left: &char, right: &char| {
        (left.is_ascii_digit() && right.is_ascii_digit())
            || (left.is_alphabetic()
                && right.is_alphabetic()
                && !(left.is_lowercase() && right.is_uppercase()))
    };
    let runs = characters.chunk_by(belong_together).filter(|run| run[0].is_alphanumeric());
    let word = |run: &[char]| {
        let word = String::from_iter(run).to_lowercase();
        word.parse::<u64>().map_or(word, |number| number.to_string())
    };
    runs.map(word).take(MOST_WORDS).collect()
}

/// `max_value` and `maxvalue` join alike, but `1_2` and `12` do not.
fn joined(words: &[String]) -> String {
    words
        .iter()
        .map(|word| if is_number(word) { format!(" {word} ") } else { word.clone() })
        .collect()
}

fn is_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exercise_of(file: &str, exercises: &[&'static str]) -> Option<&'static str> {
        let named = |name: &&str| Wanted {
            name: (*name).to_owned(),
            extensions: vec!["c".into()],
            ..Wanted::default()
        };
        let wanted = Wanted::of_assignment(exercises.iter().map(named).collect());
        of_file(file, &wanted).map(|(_, found)| exercises[found[0]])
    }

    #[test]
    fn a_name_fits_however_it_is_spelt_but_a_number_fits_only_itself() {
        for file in
            ["ex1.c", "Ex_01.c", "EX 1.c.txt", "ada-ex1-final.c", "ex1 (2).c", "exercise1.c"]
        {
            assert_eq!(exercise_of(file, &["ex1", "ex2", "ex10", "ex12"]), Some("ex1"), "{file}");
        }
        for file in ["ex11.c", "ex1-ex2.c", "ex.c", "main.c"] {
            assert_eq!(exercise_of(file, &["ex1", "ex2", "ex10"]), None, "{file}");
        }
    }

    #[test]
    fn the_longer_of_two_names_wins_and_a_part_of_one_will_do() {
        let exercises = ["sum", "sum-of-squares", "3-mean"];
        assert_eq!(exercise_of("MySumOfSquares.c", &exercises), Some("sum-of-squares"));
        assert_eq!(exercise_of("sum.c", &exercises), Some("sum"));
        assert_eq!(exercise_of("mean.c", &exercises), Some("3-mean"));
        assert_eq!(exercise_of("summary.c", &exercises), None);
    }
}
