//! Shares the files of one hand-in out among an assignment's exercises.
//!
//! An exercise gets the folder that is named for it, the files that are named for it, and whatever
//! those use. A file that no exercise gets is reported.

use std::collections::BTreeSet;

use wildmatch::WildMatch;

use super::exercise_names::{self, NameFit};
use super::gather::{Candidate, Gathered};
use super::{Fault, HandIn, Wanted, clutter, names, source};
use crate::digest::Digest;
use crate::model::File;
use crate::{file_kinds, scan};

/// More than anyone reads, and it bounds the memory that they take.
const MOST_UNPLACED_TO_READ: usize = 20;

/// One exercise's part of a hand-in.
pub struct Portion {
    pub gathered: Gathered,
    pub guesses: Vec<String>,
    /// What to tell the student where there is no code for it.
    pub lack: Option<String>,
}

/// What its path says about one file.
struct Placement<'a> {
    file: &'a Candidate,
    is_source: bool,
    /// The exercise whose folder it lies in.
    folder: Option<usize>,
    /// That folder has just the exercise's name. Otherwise it may be a wrapper, such as `quiz1`.
    is_folder_exact: bool,
    named: Option<(NameFit, Vec<usize>)>,
    /// It lies in one exercise's folder, and is plainly another's.
    is_astray: bool,
}

/// A portion for each exercise, and a hand-in that holds only what is left over.
pub fn share_out(gathered: Gathered, wanted: &Wanted) -> Result<(Vec<Portion>, HandIn), Fault> {
    let placements = placements(&gathered.files, wanted);
    let exercise_of = |path: &str| {
        let named = || Some(exercise_names::of_file(path, wanted)?.1[0]);
        exercise_names::of_folders(path, wanted).map(|(_, exercise)| exercise).or_else(named)
    };
    let (mut portions, mut taken, mut rest) = (Vec::new(), BTreeSet::new(), HandIn::default());
    for (index, exercise) in wanted.exercises.iter().enumerate() {
        let (mut chosen, guess) = own_files(&placements, index);
        add_used_files(&mut chosen, &gathered.files, exercise)?;
        let files = Vec::from_iter(chosen.iter().map(|&file| gathered.files[file].clone()));
        let has_code = files
            .iter()
            .any(|file| exercise.is_code(exercise.undisguised(&file.path).unwrap_or(&file.path)));
        let mut unreadable = gathered.unreadable.clone();
        // An archive that is named for no exercise may hold any that is lacking.
        unreadable.retain(|it| exercise_of(&it.path).map_or(!has_code, |named| named == index));
        let mut left_out = gathered.left_out.clone();
        left_out.retain(|path| exercise_of(path) == Some(index));
        let is_empty = files.is_empty() && unreadable.is_empty() && left_out.is_empty();
        let named = files.iter().map(|it| &it.path).chain(&left_out);
        let named = named.chain(unreadable.iter().map(|it| &it.path));
        let unusable = Vec::from_iter(
            named.filter(|path| exercise_of(path).is_some() && !is_expected_extra(path, wanted)),
        );
        if !has_code && !unusable.is_empty() {
            let (name, files) = (&exercise.name, crate::text::some_of(&unusable));
            rest.guesses.push(format!("{name} has no source that can be read, only {files}"));
        }
        taken.extend(chosen);
        portions.push(Portion {
            lack: is_empty.then(|| lack(exercise)),
            guesses: Vec::from_iter(guess),
            gathered: Gathered {
                files,
                left_out,
                unreadable,
                listing: gathered.listing.clone(),
                archives: gathered.archives.clone(),
            },
        });
    }

    let mut passed_over = Vec::new();
    for (_, placement) in placements.iter().enumerate().filter(|(at, _)| !taken.contains(at)) {
        let file = placement.file;
        if !file.asides.is_empty() || is_expected_extra(&file.path, wanted) {
            passed_over.push(file.path.as_str());
            continue;
        }
        match &placement.named {
            Some((_, exercises)) if placement.is_source => portions[exercises[0]]
                .guesses
                .push(format!("{} is named for it too, and was not graded", file.path)),
            _ => rest.unplaced.push(file.path.clone()),
        }
        if wanted.is_code(&file.path) && rest.to_read.len() < MOST_UNPLACED_TO_READ {
            rest.to_read.push(File {
                name: names::join("unplaced", &file.path),
                bytes: file.text()?.into(),
            });
        }
    }
    rest.unplaced_code_hash =
        (!rest.to_read.is_empty()).then(|| Digest::default().add_files(&rest.to_read).hex());
    for path in gathered.left_out.iter().filter(|path| exercise_of(path).is_none()) {
        if clutter::is_document(path) && !is_expected_extra(path, wanted) {
            rest.unplaced.push(path.clone());
        } else {
            passed_over.push(path);
        }
    }
    let unnamed = gathered.unreadable.iter().filter(|it| exercise_of(&it.path).is_none());
    rest.guesses.extend(unnamed.map(|it| it.cause.clone()));
    if !passed_over.is_empty() {
        rest.repairs.push(format!("not built: {}", crate::text::some_of(&passed_over)));
    }
    Ok((portions, rest))
}

fn placements<'a>(files: &'a [Candidate], wanted: &Wanted) -> Vec<Placement<'a>> {
    let place = |file: &'a Candidate| {
        let plain = wanted.undisguised(&file.path).unwrap_or(&file.path);
        let is_source = wanted.is_source(plain) && !source::is_header(plain);
        let (folder_fit, folder) = exercise_names::of_folders(&file.path, wanted).unzip();
        let is_folder_exact = folder_fit == Some(NameFit::Exact);
        let named = exercise_names::of_file(&file.path, wanted);
        let is_anothers = |(fit, named): &(NameFit, Vec<usize>)| {
            (*fit != NameFit::Loose || !is_folder_exact)
                && folder.is_some_and(|folder| !named.contains(&folder))
        };
        let is_astray =
            is_source && !source::is_called_main(plain) && named.as_ref().is_some_and(is_anothers);
        Placement { file, is_source, folder, is_folder_exact, named, is_astray }
    };
    let mut placements = Vec::from_iter(files.iter().map(place));
    // The only source in an exercise's own folder is that exercise's, whatever it is called.
    let folders = Vec::from_iter(placements.iter().filter(|it| it.is_source).map(|it| it.folder));
    for it in placements.iter_mut().filter(|it| it.is_astray && it.is_folder_exact) {
        it.is_astray = folders.iter().filter(|folder| **folder == it.folder).count() > 1;
    }
    place_by_numbers(&mut placements, wanted);
    placements
}

/// Gives an exercise that has no source those with its number in their path.
fn place_by_numbers(placements: &mut [Placement], wanted: &Wanted) {
    let sources = placements.iter().filter(|it| it.is_source);
    let named = sources.clone().flat_map(|it| &it.named).flat_map(|(_, all)| all.clone());
    let served = BTreeSet::from_iter(named.chain(sources.filter_map(|it| it.folder)));
    let is_nameless = |it: &&mut Placement| {
        it.is_source && it.folder.is_none() && it.named.is_none() && it.file.asides.is_empty()
    };
    let nameless = Vec::from_iter(placements.iter_mut().filter(is_nameless));
    let paths = Vec::from_iter(nameless.iter().map(|it| it.file.path.as_str()));
    for (found, placement) in exercise_names::by_numbers(&paths, wanted).into_iter().zip(nameless) {
        let unserved = found.filter(|exercise| !served.contains(exercise));
        placement.named = unserved.map(|exercise| (NameFit::Number, vec![exercise]));
    }
}

/// The files in the exercise's folder and the best of those named for it, with any doubt about them.
fn own_files(placements: &[Placement], exercise: usize) -> (BTreeSet<usize>, Option<String>) {
    let in_folder = |it: &Placement| it.folder == Some(exercise) && !it.is_astray;
    let has_folder = placements.iter().any(|it| in_folder(it) && it.is_source);
    let rank = |it: &Placement| {
        let (fit, named) = it.named.as_ref()?;
        let is_free = it.folder.is_none() || (it.is_astray && !has_folder);
        (is_free && named.contains(&exercise)).then(|| (it.is_astray, it.file.remoteness(), *fit))
    };
    let best = placements.iter().filter(|it| it.is_source).filter_map(rank).min();
    let is_named =
        |it: &Placement| rank(it).is_some_and(|rank| !it.is_source || Some(rank) == best);
    let named_sources = placements.iter().filter(|it| it.is_source && is_named(it));
    let mut rivals = Vec::from_iter(named_sources.map(|it| it.file.path.as_str()));
    if best.is_some_and(|(_, remoteness, fit)| fit == NameFit::Required || remoteness > 0) {
        // The problem asks for each of them, and `select` chooses among versions.
        rivals.clear();
    }
    rivals.extend(
        placements.iter().find(|it| in_folder(it) && it.is_source).map(|it| it.file.path.as_str()),
    );
    let files = crate::text::some_of(&rivals);
    let guess = match best {
        Some((_, _, NameFit::Number)) => Some(format!("took {files} for it, by the number alone")),
        _ => (rivals.len() > 1).then(|| format!("several files could be it: {files}")),
    };
    let own =
        (0..placements.len()).filter(|&it| in_folder(&placements[it]) || is_named(&placements[it]));
    (own.collect(), guess)
}

/// Adds the headers, modules and data files that the chosen code uses, and what those use.
fn add_used_files(
    chosen: &mut BTreeSet<usize>,
    files: &[Candidate],
    exercise: &Wanted,
) -> Result<(), Fault> {
    let mut unread = Vec::from_iter(chosen.iter().copied());
    while let Some(user) = unread.pop().map(|index| &files[index]) {
        if !exercise.is_code(&user.path) {
            continue;
        }
        let uses = scan::Uses::of(&File { name: user.path.clone(), bytes: user.text()?.into() });
        let mut used =
            Vec::from_iter((0..files.len()).filter(|&it| uses.includes(&files[it].path)));
        // Of two files with one name, the one beside its user is meant.
        used.sort_by_key(|&it| {
            (names::folder(&files[it].path) != names::folder(&user.path), files[it].remoteness())
        });
        for index in used {
            let path = &files[index].path;
            let is_had = chosen.iter().any(|&it| names::base(&files[it].path) == names::base(path));
            // `ex1.h` may be shared, but `ex1.c` with its `main` is a program of its own.
            let is_program = || -> Result<bool, Fault> {
                Ok(file_kinds::is_c_or_cpp_source(path)
                    && !uses.names(path)
                    && source::has_entry_point(&files[index].text()?))
            };
            if !is_had && !is_program()? {
                chosen.insert(index);
                unread.push(index);
            }
        }
    }
    Ok(())
}

/// What a project, a kit or a hand-in rule brings along, and nobody means as an exercise.
fn is_expected_extra(path: &str, wanted: &Wanted) -> bool {
    const STEMS: &str = "readme license licence testing statement";
    const PROJECT_FILES: &str = "sln vcxproj filters user iml cbp layout depend gradle properties";
    let is_asked_for = |pattern: &String| {
        let pattern = WildMatch::new_case_insensitive(pattern.trim_matches('/'));
        pattern.matches(path) || names::parts(path).any(|part| pattern.matches(part))
    };
    source::is_build_file(path)
        || (!wanted.is_code(path)
            && crate::text::is_among(STEMS, &names::stem(path).to_lowercase()))
        || crate::text::is_among(PROJECT_FILES, &names::extension(path))
        || names::parts(path).any(|part| part == "statements")
        || wanted
            .supplied
            .iter()
            .any(|file| names::base(file) == names::base(path) && !source::is_called_main(file))
        || wanted.extras.iter().any(is_asked_for)
}

fn lack(exercise: &Wanted) -> String {
    match exercise.required().next() {
        Some(file) => format!("{file} is missing"),
        None => format!("no file or folder is named {}", exercise.name),
    }
}
