//! Finds the program's folder in a hand-in, and reads the files that belong to it.

use std::collections::BTreeMap;

use super::gather::{Candidate, Gathered};
use super::{Fault, Wanted, clutter, copies, limits, locate, names, source};
use crate::model::{File, Form, MIB, Submission};
use crate::text;

pub fn select(
    gathered: Gathered,
    wanted: &Wanted,
    submission: &mut Submission,
) -> Result<(), Fault> {
    let (anchor, anchor_name) = anchor(&gathered, wanted, submission)?;
    let aside = copies::set_aside(&gathered.files, anchor, wanted)?;
    let is_aside = |path: &str| {
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
        aside.contains(path) || folders.any(|folder| aside.contains(folder))
    };
    let current: Vec<_> = gathered.files.iter().filter(|file| !is_aside(&file.path)).collect();
    let root = root(anchor, anchor_name, &current, wanted);
    describe_packing(&gathered, root, submission);

    let mut left_out = gathered.left_out.clone();
    left_out.extend(aside.iter().cloned());
    let mut chosen = place(&current, root, wanted, &mut left_out);
    match anchor_name {
        Some(name) => rename(&mut chosen, anchor, name, submission),
        None => undisguise(&mut chosen, anchor, wanted, submission),
    }
    for name in wanted.required().filter(|_| anchor_name.is_some()) {
        if chosen.contains_key(name) {
            continue;
        }
        let is_free = |file: &&Candidate| {
            !wanted
                .files
                .iter()
                .any(|name| chosen.get(name).is_some_and(|taken| taken.path == file.path))
        };
        let free: Vec<_> = current.iter().copied().filter(is_free).collect();
        match locate::named(name, &free, wanted, submission)? {
            Some(file) => {
                left_out.retain(|path| *path != file.path);
                rename(&mut chosen, file, name, submission);
            }
            None if wanted.strict => return Err(missing(Some(name), &gathered, wanted)),
            None => {}
        }
    }
    submission.files = read(chosen, wanted, &mut left_out)?;
    submission.folder = root.to_owned();
    submission.data_outside = data_outside(&current, root, wanted)?;
    submission
        .repairs
        .extend(gathered.unreadable.iter().map(|it| format!("not opened: {}", it.cause)));
    if !left_out.is_empty() {
        left_out.sort_by_key(|path| (!wanted.is_code(path), path.clone()));
        submission.repairs.push(format!("not built: {}", crate::text::some_of(&left_out)));
    }
    submission.guesses.extend(gathered.unreadable.into_iter().map(|it| it.cause));
    submission.listing = gathered.listing;
    Ok(())
}

/// The file that shows where the program is, and the name that the problem has for it.
fn anchor<'a>(
    gathered: &'a Gathered,
    wanted: &'a Wanted,
    submission: &mut Submission,
) -> Result<(&'a Candidate, Option<&'a str>), Fault> {
    let first =
        wanted.required().min_by_key(|name| !wanted.extensions.contains(&names::extension(name)));
    if let Some(name) = first {
        let files: Vec<_> = gathered.files.iter().collect();
        match locate::named(name, &files, wanted, submission)? {
            Some(file) => return Ok((file, first)),
            None if wanted.strict => return Err(missing(first, gathered, wanted)),
            None => {}
        }
    }
    let file = locate::any_source(&gathered.files, wanted, submission)?;
    Ok((file.ok_or_else(|| missing(first, gathered, wanted))?, None))
}

fn root<'a>(
    anchor: &'a Candidate,
    name: Option<&str>,
    files: &[&'a Candidate],
    wanted: &Wanted,
) -> &'a str {
    if let Some(name) = name {
        let above =
            anchor.path.strip_suffix(name).filter(|rest| rest.is_empty() || rest.ends_with('/'));
        return above.map_or(names::folder(&anchor.path), |above| above.trim_end_matches('/'));
    }
    let code = files.iter().map(|file| file.path.as_str()).filter(|path| wanted.is_code(path));
    names::common_folder(code.chain([anchor.path.as_str()]))
}

fn describe_packing(gathered: &Gathered, root: &str, submission: &mut Submission) {
    let inside = format!("{root}/");
    let around =
        gathered.archives.iter().filter(|archive| names::below(&archive.folder, &inside).is_some());
    let around: Vec<_> = around.collect();
    if !around.is_empty() {
        submission.form = Form::Archive(around.iter().find_map(|archive| archive.name.clone()));
    }
    if !root.is_empty() {
        submission.repairs.push(format!("the program was found in the folder {inside}"));
    }
}

/// The files by their names below `root`. Data and headers that lie above it come along.
fn place<'a>(
    files: &[&'a Candidate],
    root: &str,
    wanted: &Wanted,
    left_out: &mut Vec<String>,
) -> BTreeMap<String, &'a Candidate> {
    let inside = |file: &&'a Candidate| Some((names::below(root, &file.path)?.to_owned(), *file));
    let mut placed: BTreeMap<_, _> = files.iter().filter_map(inside).collect();
    for file in files.iter().filter(|file| names::below(root, &file.path).is_none()) {
        let name = names::base(&file.path);
        let is_above = names::below(names::folder(&file.path), root).is_some();
        let is_extra = source::is_header(name) || !wanted.is_code(name);
        let is_free = !placed.keys().any(|path| names::parts(path).next() == Some(name));
        if is_above && is_extra && is_free {
            placed.insert(name.to_owned(), file);
        } else {
            left_out.push(file.path.clone());
        }
    }
    placed
}

fn rename<'a>(
    chosen: &mut BTreeMap<String, &'a Candidate>,
    file: &'a Candidate,
    name: &str,
    submission: &mut Submission,
) {
    let old =
        chosen.iter().find(|(_, placed)| placed.path == file.path).map(|(old, _)| old.clone());
    let old = old.unwrap_or_else(|| file.path.clone());
    chosen.retain(|path, placed| placed.path != file.path && names::below(name, path).is_none());
    chosen.insert(name.to_owned(), file);
    if old != name {
        submission.repairs.push(format!("took {old} as {name}"));
        submission.misnamed.push((old, name.to_owned()));
    }
}

/// Where the only sources are called `.txt`, they lose that ending.
fn undisguise(
    chosen: &mut BTreeMap<String, &Candidate>,
    anchor: &Candidate,
    wanted: &Wanted,
    submission: &mut Submission,
) {
    if wanted.undisguised(&anchor.path).is_none() {
        return;
    }
    for (name, file) in chosen.clone() {
        if let Some(plain) = wanted.undisguised(&name).filter(|plain| !chosen.contains_key(*plain))
        {
            rename(chosen, file, plain, submission);
        }
    }
}

fn read(
    chosen: BTreeMap<String, &Candidate>,
    wanted: &Wanted,
    left_out: &mut Vec<String>,
) -> Result<Vec<File>, Fault> {
    let (mut sources, mut data) = (0, 0);
    let mut files = Vec::new();
    let mut smallest_first: Vec<_> = chosen.into_iter().collect();
    smallest_first.sort_by_key(|(_, file)| file.blob.size);
    for (name, file) in smallest_first {
        if wanted.is_code(&name) {
            files.push(File { name, bytes: file.read_source()? });
            sources += file.blob.size;
            if sources > limits::ALL_SOURCES {
                let limit = limits::ALL_SOURCES / MIB;
                return Err(Fault::Theirs(format!(
                    "the sources are larger than the limit of {limit} MiB"
                )));
            }
        } else if file.blob.size > limits::ALL_DATA - data {
            left_out.push(format!("{} (too large)", file.path));
        } else {
            data += file.blob.size;
            match file.blob.read(&file.path)? {
                bytes if clutter::is_executable(&bytes) => left_out.push(file.path.clone()),
                bytes => files.push(File { name, bytes }),
            }
        }
    }
    files.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(files)
}

/// The smallest first, as far as the limit allows. One that is damaged is not needed yet.
fn data_outside(files: &[&Candidate], root: &str, wanted: &Wanted) -> Result<Vec<File>, Fault> {
    let mut outside = files.to_vec();
    outside.retain(|file| names::below(root, &file.path).is_none() && !wanted.is_code(&file.path));
    outside.sort_by_key(|file| file.blob.size);
    let (mut data, mut size) = (Vec::new(), 0);
    for file in outside.into_iter().take_while(|file| {
        size += file.blob.size;
        size <= limits::DATA_OUTSIDE
    }) {
        match file.blob.read(&file.path) {
            Ok(bytes) => data.push(File { name: file.path.clone(), bytes }),
            Err(Fault::Theirs(_)) => {}
            Err(ours) => return Err(ours),
        }
    }
    Ok(data)
}

fn missing(name: Option<&str>, gathered: &Gathered, wanted: &Wanted) -> Fault {
    if !gathered.unreadable.is_empty() {
        return Fault::Theirs(
            Vec::from_iter(gathered.unreadable.iter().map(|it| &*it.cause)).join("; "),
        );
    }
    let lack = name
        .map_or_else(|| "there is no source file".to_owned(), |name| format!("{name} is missing"));
    let mut seen: Vec<_> = gathered.files.iter().map(|file| file.path.as_str()).collect();
    seen.extend(gathered.left_out.iter().map(String::as_str));
    seen.retain(|path| !clutter::is_ignored(names::base(path.trim_end_matches('/'))));
    seen.sort_by_key(|path| (!wanted.is_code(path), *path));
    let others = seen.iter().map(|path| names::base(path)).filter(|base| !wanted.names(base));
    Fault::Theirs(match name.and_then(|name| text::nearest(names::base(name), others)) {
        Some(nearest) => format!("{lack}; the nearest match is {nearest}"),
        None if seen.is_empty() => format!("{lack}: the hand-in is empty"),
        None => format!("{lack}; the hand-in holds {}", crate::text::some_of(&seen)),
    })
}
