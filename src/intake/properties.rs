//! Seeded properties of everything here that parses. `PROPTEST_CASES=100000` makes it a fuzzer.

use std::io::{Cursor, Write};
use std::path::{Component, Path};

use anyhow::Result;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

fn course(wanted: &Wanted) -> Course<'_> {
    Course { wanted, time_zone: jiff::tz::TimeZone::UTC, canvas_users: Default::default() }
}

fn wanted(is_named: bool) -> Wanted {
    Wanted {
        files: if is_named { vec!["main.c".into()] } else { Vec::new() },
        extensions: vec!["c".into(), "py".into()],
        strict: true,
        ..Wanted::default()
    }
}

fn glued(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![12 => select(pieces).prop_map(str::to_owned), 1 => ".{0,3}"];
    prop::collection::vec(piece, 1..most).prop_map(|pieces| pieces.concat())
}

fn path() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "/", "/", "\\", "..", ".", "C:", "a", "a/", "b/", "old/", "build/", ".git/", "main.c",
        "main.c", "Main.c", "x.h", ".txt", "-1", ".zip", "e\u{301}", " ", "\0",
    ];
    glued(PIECES, 5)
}

fn lms_name() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "_",
        "ada",
        "é",
        "LATE_",
        "anon_",
        "_41_882_",
        "7",
        "text.html",
        "main.c",
        "-1",
        "/",
        "..",
        "_7301_assignsubmission_file",
        "_attempt_",
        "_attempt_2026-02-09-21-14-05",
        ".txt",
        " - ",
        "51-22 - ",
        "51-22 - Ada - Feb 9, 2026 914 PM",
        "99999999999999999999999",
        "submission_1/",
    ];
    glued(PIECES, 7)
}

fn zipped(entries: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in entries {
        if zip.start_file(name, options).is_ok() {
            zip.write_all(bytes).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn tarred(entries: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut tarball = tar::Builder::new(Vec::new());
    for (name, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tarball.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    tarball.into_inner().unwrap()
}

fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    read(&path)
}

/// A hand-in's faults are its own, and the files that come out of it can all be written inside
/// one folder.
fn assert_is_safe(opened: Result<Opened>) {
    let Opened::Usable(Submission { files, .. }) = opened.unwrap() else { return };
    assert!(!files.is_empty());
    for file in &files {
        let is_plain = |part| matches!(part, Component::Normal(_));
        assert!(Path::new(&file.name).components().all(is_plain), "{:?}", file.name);
        assert!(!file.name.is_empty() && !file.name.contains(['\\', '\0']), "{:?}", file.name);
        let folder = format!("{}/", file.name);
        assert!(files.iter().all(|other| !other.name.starts_with(&folder)), "{:?}", file.name);
    }
}

fn damaged(mut bytes: Vec<u8>, changes: &[(Index, u8)]) -> Vec<u8> {
    for (place, byte) in changes {
        *place.get_mut(&mut bytes) = *byte;
    }
    bytes
}

const RECEIPT: &str = "Name: Ada Lin (a_lin)\nFiles:\n\tOriginal filename: main.c\n\
                       \tFilename: Lab_a_lin_attempt_2026-02-09-21-14-05_m.c\n";
const METADATA: &str = "submission_1:\n  :submitters:\n  - &1\n    :name: Ada\n    :sid: '007'\n  \
                        :created_at: 2026-02-10 05:14:05.120000000 Z\n";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_entry_name_leads_out_of_the_hand_in(names in prop::collection::vec(path(), 1..6), is_named: bool) {
        let entries: Vec<_> = names.iter().map(|name| (name.clone(), name.clone().into_bytes())).collect();
        let opened = with_file("a.zip", &zipped(&entries), |path| open_path(path, &wanted(is_named)));
        if names.iter().any(|name| name.split(['/', '\\']).any(|part| part == "..")) {
            prop_assert!(matches!(opened, Ok(Opened::Rejected { .. })), "it was not rejected");
        }
        assert_is_safe(opened);
    }

    #[test]
    fn no_link_leads_above_its_floor(target in path()) {
        if let Some(path) = names::link_target("top/inner", 1, &target) {
            prop_assert_eq!(path.split('/').next(), Some("top"));
            prop_assert!(path.split('/').all(|part| part != ".."));
        }
    }

    #[test]
    fn damage_is_the_hand_ins_fault_and_a_zip_never_yields_other_bytes(
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..6),
        is_zip: bool,
    ) {
        let source = b"int main() { return 0; }".to_vec();
        let entries = [("a/main.c".to_owned(), source.clone())];
        let bytes = damaged(if is_zip { zipped(&entries) } else { tarred(&entries) }, &changes);
        let opened = with_file("a.zip", &bytes, |path| open_path(path, &wanted(true)));
        if let (true, Ok(Opened::Usable(submission))) = (is_zip, &opened) {
            prop_assert_eq!(&submission.files[0].bytes, &source);
        }
        assert_is_safe(opened);
    }

    #[test]
    fn any_download_gives_ids_that_differ_and_can_name_files(
        names in prop::collection::vec(lms_name(), 1..8),
        changes in prop::collection::vec(any::<(Index, u8)>(), 0..3),
        has_metadata: bool,
    ) {
        let mut entries: Vec<_> = names.into_iter().map(|name| (name, b"int main() {}".to_vec())).collect();
        let (name, text) = match has_metadata {
            true => ("submission_metadata.yml", METADATA),
            false => ("Lab_a_lin_attempt_2026-02-09-21-14-05.txt", RECEIPT),
        };
        entries.push((name.to_owned(), damaged(text.into(), &changes)));
        with_file("submissions.zip", &zipped(&entries), |path| {
            let Ok(class) = read_class(&[path.to_owned()], &course(&wanted(false))) else { return };
            let mut seen = std::collections::HashSet::new();
            for Entry { id, attempts, .. } in &class.entries {
                assert!(seen.insert(id.to_lowercase()), "{id:?}");
                assert!(!id.starts_with('.') && !id.contains(['/', '\\', '\0', '\n']), "{id:?}");
                assert_is_safe(attempts.last().unwrap().open(&wanted(false)).map(|mut it| it.exercises.remove(0)));
            }
        });
    }

    #[test]
    fn a_canvas_name_gives_back_its_parts(
        name in "[a-zé]{1,9}",
        late: bool,
        (user, attachment) in (100_u32..999_999, 1_u32..99_999_999),
        file in "[a-z0-9_ ]{0,9}[a-z]\\.c",
    ) {
        let entry = format!("{name}{}_{user}_{attachment}_{file}", if late { "_LATE" } else { "" });
        let (class, opened) = with_file(&entry, b"", |path| {
            let class = read_class(&[path.to_owned()], &course(&wanted(false))).unwrap();
            let opened = class.entries[0].attempts[0].open(&wanted(false)).unwrap().exercises.remove(0);
            (class, opened)
        });
        prop_assert_eq!(&class.entries[0].id, &format!("{name}-{user}"));
        prop_assert_eq!(class.entries[0].attempts[0].receipt.late, late);
        prop_assert!(matches!(opened, Opened::Usable(submission) if submission.files[0].name == file));
    }

    #[test]
    fn a_written_time_is_read_back(minutes in 0_i64..9_000_000) {
        let time = jiff::civil::date(2015, 1, 1).at(0, 0, 0, 0) + jiff::SignedDuration::from_mins(minutes);
        for layout in ["%b %-d, %Y %-I%M %p", "%b %-d, %Y %-I_%M %p", "%A, %-d %B %Y, %-I:%M %p", "%A, %B %-d, %Y, %H:%M", "%F %R"] {
            prop_assert_eq!(written_time(&time.strftime(layout).to_string()), Some(time));
        }
    }

    #[test]
    fn a_date_in_digits_is_not_guessed_at(text in "[0-9]{1,2}[/.][0-9]{1,2}[/.]20[0-9]{2} [0-9]{1,2}:[0-9]{2}") {
        prop_assert_eq!(written_time(&text), None);
    }
}
