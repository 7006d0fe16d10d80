mod repository;

use std::fs;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use self::repository::Repository;
use super::folder::{Folder, Stored};
use super::*;
use crate::intake::{Course, Wanted, read_class};

impl Stored for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        Ok(self.clone())
    }
}

/// A busy machine must not cut a history short.
fn patient() -> Budget {
    Budget { deadline: Instant::now() + Duration::from_secs(3600), ..Budget::usual() }
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

fn files(repository: &Repository) -> Vec<HandedInFile> {
    let wanted = Wanted::default();
    let time_zone = jiff::tz::TimeZone::UTC;
    let course = Course { wanted: &wanted, time_zone, canvas_users: Default::default() };
    read_class(&[repository.class.path().into()], &course).unwrap().entries[0].attempts[0]
        .files(&wanted)
}

fn read(repository: &Repository, budget: Budget) -> Result<History> {
    log::read(&folder::locate(&files(repository)).unwrap(), budget)
}

#[track_caller]
fn assert_log(history: Result<History>, expected: &[String], is_cut: bool) {
    let history = history.unwrap();
    let line = |Commit { id, time, author, subject, files, added, removed }: &Commit| {
        let time = time.strftime("%FT%T%:z");
        format!("{id}|{time}|{author}|{subject}|{files} +{added} -{removed}")
    };
    assert_eq!(Vec::from_iter(history.commits.iter().map(line)), expected);
    assert_eq!(history.is_cut, is_cut);
}

#[test]
fn agrees_with_git_on_loose_objects_and_both_kinds_of_delta() {
    for options in ["", "--object-format=sha256"] {
        let Some(repository) = Repository::busy(options) else { continue };
        let log = repository.log("HEAD");
        assert_eq!(log.len(), 9);
        for step in ["status", "gc", "-c repack.useDeltaBaseOffset=false repack -adf"] {
            repository.git(step);
            assert_log(read(&repository, patient()), &log, false);
        }
        repository.commit("After packing", &[("go.c", "new\n")]);
        assert_log(read(&repository, patient()), &repository.log("HEAD"), false);
    }
}

#[test]
fn starts_from_a_detached_head_or_else_from_all_branches() {
    let Some(repository) = Repository::busy("") else { return };
    repository.git("checkout side");
    repository.commit("Not merged", &[("more", "more\n")]);
    repository.git("checkout main~3");
    assert_log(read(&repository, patient()), &repository.log("HEAD"), false);
    let all = repository.log("--branches");
    for head in ["ref: refs/heads/gone\n", "ref: HEAD", "ref: ../notes", ""] {
        fs::write(repository.path(".git/HEAD"), head).unwrap();
        assert_log(read(&repository, patient()), &all, false);
    }
}

#[test]
fn a_shallow_clone_is_cut() {
    let Some(repository) = Repository::busy("") else { return };
    repository.git("clone --no-local --depth 2 . ../clone");
    fs::remove_dir_all(repository.path(".git")).unwrap();
    fs::rename(repository.path("../clone/.git"), repository.path(".git")).unwrap();
    fs::remove_dir_all(repository.path("../clone")).unwrap();
    assert_log(read(&repository, patient()), &repository.log("HEAD"), true);
}

#[test]
fn limits_and_missing_objects_cut_it_or_say_why_there_is_none() {
    let Some(repository) = Repository::busy("") else { return };
    let log = repository.log("HEAD");
    let error = |budget| format!("{:#}", read(&repository, budget).unwrap_err());
    assert_log(read(&repository, Budget { commits: 3, ..patient() }), &log[..3], true);
    assert_log(read(&repository, Budget { commits: 9, ..patient() }), &log, false);
    assert!(error(Budget { bytes: 200, ..patient() }).ends_with("too large"));
    assert!(error(Budget { deadline: Instant::now(), ..patient() }).ends_with("too long to read"));
    let remove = |name: &str| {
        let id = repository.git(&format!("rev-parse {name}"));
        let path = format!(".git/objects/{}/{}", &id[..2], id[2..].trim());
        fs::remove_file(repository.path(&path)).unwrap();
    };
    remove("HEAD~3");
    assert_log(read(&repository, patient()), &log[..2], true);
    remove("HEAD~1");
    assert!(error(patient()).ends_with("it is missing"));
    for branch in ["main", "side"] {
        fs::write(repository.path(&format!(".git/refs/heads/{branch}")), "").unwrap();
    }
    assert!(error(patient()).ends_with("missing or damaged"));
}

#[test]
fn finds_the_repository_that_has_commits() {
    let Some(repository) = Repository::new("") else { return };
    assert_log(read(&repository, patient()), &[], false);
    repository.commit("Start", &[("main.c", "int main;\n")]);
    let log = repository.log("HEAD");
    fs::create_dir(repository.path("lab")).unwrap();
    fs::rename(repository.path(".git"), repository.path("lab/.git")).unwrap();
    repository.git("init");
    assert_log(read(&repository, patient()), &log, false);
    let mut files = files(&repository);
    files.retain(|file| !file.path.contains(".git/"));
    assert!(find(&files).is_none());
}

#[test]
fn damaged_files_never_panic() {
    let Some(repository) = Repository::busy("") else { return };
    repository.git("gc");
    repository.commit("After packing", &[("go.c", "new\n")]);
    let files = files(&repository);
    let sound = folder::locate(&files).unwrap().0.into_iter();
    let sound = sound.filter(|(path, _)| !path.starts_with("hooks/") && !path.contains("/info/"));
    let sound: Vec<_> = sound.map(|(path, file)| (path, file.bytes().unwrap())).collect();
    proptest!(seeded(), |(harms in prop::collection::vec(any::<(Index, Index, Option<u8>)>(), 1..6))| {
        let mut files = sound.clone();
        for (file, place, byte) in harms {
            let (_, bytes) = file.get_mut(&mut files);
            let place = place.index(bytes.len() + 1);
            match (bytes.get_mut(place), byte) {
                (Some(old), Some(new)) => *old = new,
                _ => bytes.truncate(place),
            }
        }
        let folder = Folder(files.iter().map(|(path, bytes)| (*path, bytes as _)).collect());
        _ = log::read(&folder, patient());
    });
}

proptest! {
    #![proptest_config(seeded())]

    /// Damage to a file rarely gets past zlib's checksum to these.
    #[test]
    fn damaged_contents_never_panic(bytes in any::<Vec<u8>>(), date in "-?[0-9]{0,20} [-+][0-9]{0,6}") {
        _ = delta::apply(b"base", &[&[4], &bytes[..]].concat(), &mut patient());
        _ = pack::entry(&bytes, 0, 20);
        _ = commit::parse(&bytes);
        let text = format!("tree {:040}\nauthor A <a> {date}\ncommitter A <a> {date}\n", 0);
        prop_assert!(commit::parse(text.as_bytes()).is_some());
    }
}
