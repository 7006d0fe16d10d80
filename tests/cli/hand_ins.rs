//! What students really hand in: wrapped, cluttered, misnamed, broken or hostile.

use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use zip::write::SimpleFileOptions;

use crate::classroom::*;
use crate::support::{Desk, zip};

const GRADE: &str = "grade double class --out out";
const NAME_RULES: &str = r#"
[[rule]]
name = "archive-name"
kind = "archive-name"
names = ["lab.zip"]
action = "flag"

[[rule]]
name = "file-names"
kind = "file-names"
names = ["main.c"]
action = "flag"
"#;

fn graded(hand_ins: &[(&str, Vec<u8>)]) -> Desk {
    let desk = classroom();
    write_all(&desk, "class", hand_ins);
    desk.run(GRADE).exits(0);
    desk
}

fn tar(entries: &[(&str, tar::EntryType, Vec<u8>)]) -> Vec<u8> {
    let mut tarball = tar::Builder::new(Vec::new());
    for (name, kind, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        // Written raw, as the builder refuses an unsafe name.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(*kind);
        let content = if kind.is_file() { &bytes[..] } else { &[] };
        if !kind.is_file() {
            header.set_link_name_literal(bytes).unwrap();
        }
        header.set_size(content.len() as u64);
        header.set_cksum();
        tarball.append(&header, content).unwrap();
    }
    tarball.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for start in memchr::memmem::find_iter(&bytes.clone(), old) {
        bytes[start..start + new.len()].copy_from_slice(new);
    }
    bytes
}

/// Overwrites a field of the last entry in a zip's central directory.
fn patched(mut zip: Vec<u8>, offset: usize, field: &[u8]) -> Vec<u8> {
    let start = memchr::memmem::rfind(&zip, b"PK\x01\x02").unwrap() + offset;
    zip[start..start + field.len()].copy_from_slice(field);
    zip
}

const FLAGS: usize = 8;
const METHOD: usize = 10;
const UNPACKED_SIZE: usize = 24;

#[test]
fn the_source_is_found_among_wrappers_and_clutter_and_built_afresh() {
    let desk = graded(&[
        ("wrapped.zip", zip(&[("Desktop/lab 7/lab/main.c", worth(100))])),
        (
            "mac.zip",
            zip(&[
                ("lab/main.c", worth(75)),
                ("lab/._main.c", b"\0\x05\x16\x07".into()),
                ("__MACOSX/lab/._main.c", b"\0\x05\x16\x07".into()),
                (".DS_Store", b"Bud1".into()),
            ]),
        ),
        ("ide/main.c", worth(50)),
        ("ide/program.exe", b"#!/bin/sh\nread n; echo $((2 * n))\n".into()),
        ("ide/cmake-build-debug/CMakeFiles/3.28/CompilerIdC/CMakeCCompilerId.c", worth(0)),
        ("ide/x64/Debug/main.c", worth(0)),
        ("ide/.history/main.c", worth(0)),
        ("only-in-build/build/main.c", worth(25)),
    ]);
    assert_marks(
        &desk,
        &[("wrapped", "100"), ("mac", "75"), ("ide", "50"), ("only-in-build", "25")],
    );
    assert_tells(&desk, "wrapped", "repairs", "found in the folder Desktop/lab 7/lab/");
    assert_tells(&desk, "ide", "repairs", "program.exe");
}

#[test]
fn huge_clutter_and_a_tools_links_do_not_count_against_a_student() {
    let desk = classroom();
    let with_cache = zip(&[("main.c", worth(100)), (".vs/lab/v17/Browse.VC.db", vec![0])]);
    let with_video =
        zip(&[("main.c", worth(100)), ("history.mp4", vec![0]), ("trace.log", vec![0])]);
    write_all(
        &desk,
        "class",
        &[
            ("studio.zip", patched(with_cache, UNPACKED_SIZE, &900_000_000_u32.to_le_bytes())),
            ("logger.zip", patched(with_video, UNPACKED_SIZE, &100_000_000_u32.to_le_bytes())),
            ("python/main.c", worth(100)),
            ("python/env/pyvenv.cfg", Vec::new()),
        ],
    );
    symlink(desk.path("double/problem.toml"), desk.path("class/python/env/python3")).unwrap();
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("studio", "100"), ("logger", "100"), ("python", "100")]);
    assert_tells(&desk, "logger", "repairs", "trace.log (too large)");
}

#[test]
fn archives_are_read_whatever_made_them() {
    let tarball = tar(&[("./lab/main.c", tar::EntryType::Regular, worth(100))]);
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    bzip2.write_all(&tarball).unwrap();
    let includes = |header: &str| format!("#include \"{header}\"\n").into_bytes();
    let cp437 = zip(&[("main.c", includes("café.h")), ("caf#.h", worth(100))]);
    let desk = graded(&[
        ("nested.zip", zip(&[("upload/lab.zip", zipped(100))])),
        (
            "backslashes.zip",
            zip(&[("lab\\main.c", includes("sub/a.h")), ("lab\\sub\\a.h", worth(100))]),
        ),
        ("unpacked/lab\\main.c", worth(100)),
        ("cp437.zip", replaced(cp437, b"caf#", b"caf\x82")),
        ("decomposed.zip", zip(&[("main.c", includes("café.h")), ("cafe\u{301}.h", worth(100))])),
        ("O'Neil, Pat.zip", zip(&[("Pat's \"lab\" $(x)/main.c", worth(100))])),
        ("plain.tar", tarball.clone()),
        ("gzip.tar.gz", gzip(&tarball)),
        ("gzip-named-zip.zip", gzip(&tarball)),
        ("bzip2.tar.bz2", bzip2.finish().unwrap()),
        ("xz.tar.xz", include_bytes!("../fixtures/hand_ins/right.tar.xz").into()),
        (
            "linked.tar",
            tar(&[
                ("main.c", tar::EntryType::Symlink, b"src/real.txt".into()),
                ("src/real.txt", tar::EntryType::Regular, worth(100)),
            ]),
        ),
    ]);
    let names = [
        "nested",
        "backslashes",
        "unpacked",
        "cp437",
        "decomposed",
        "O'Neil, Pat",
        "plain",
        "gzip",
        "gzip-named-zip",
        "bzip2",
        "xz",
        "linked",
    ];
    assert_marks(&desk, &names.map(|name| (name, "100")));
}

#[test]
fn a_suffix_from_the_lms_is_no_fault_but_a_wrong_name_is() {
    let desk = classroom();
    desk.write("double/problem.toml", format!("{PROBLEM}{NAME_RULES}"));
    write_all(
        &desk,
        "class",
        &[
            ("ada_101_9001_lab-1.zip", zipped(100)),
            ("bo_102_9002_main-2.c", b"#include \"work.h\"\n".into()),
            ("bo_102_9003_work-1.h", worth(100)),
            ("cy_103_9004_main-0b7e41c2-5a9d-4f60-8c13-7d2e9a64b5f1.c", worth(100)),
            ("di_104_9005_mine.zip", zip(&[("Main.c", worth(100))])),
            ("ed_105_9006_main.c", b"#include \"part-1.h\"\n".into()),
            ("ed_105_9007_part-1.h", worth(100)),
        ],
    );
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &["ada-101", "bo-102", "cy-103", "di-104", "ed-105"].map(|id| (id, "100")));
    let outcome = |id, rule: usize| desk.result("out", id)["rules"][rule]["outcome"].clone();
    assert_eq!([outcome("ada-101", 0), outcome("bo-102", 1), outcome("cy-103", 1)], ["met"; 3]);
    assert_eq!([outcome("di-104", 0), outcome("di-104", 1)], ["broken"; 2]);
    assert_tells(&desk, "ada-101", "repairs", "lab-1.zip is lab.zip");
}

#[test]
fn a_misnamed_source_is_still_built() {
    let desk = graded(&[
        ("capital/Main.c", worth(100)),
        ("notepad/main.c.txt", worth(100)),
        ("browser/main (1).c", worth(100)),
        ("other/double.c", worth(100)),
        ("other/helper.c", b"int helper(void) { return 1; }".into()),
        ("other/history/main.c", worth(0)),
    ]);
    assert_marks(&desk, &["capital", "notepad", "browser", "other"].map(|id| (id, "100")));
    assert_tells(&desk, "capital", "repairs", "took Main.c as main.c");
    assert_tells(&desk, "notepad", "repairs", "took main.c.txt as main.c");
    assert_tells(&desk, "other", "review", "graded double.c, not history/main.c");
}

#[test]
fn old_copies_are_set_aside_but_real_rivals_are_refused() {
    let includes = b"#include \"work.h\"\n".to_vec();
    let twice = zip(&[("main.c", worth(100)), ("mai#.c", worth(0))]);
    let desk = graded(&[
        ("careful/lab/main.c", worth(100)),
        ("careful/lab/main_old.c", worth(0)),
        ("careful/WorkHistory/monday/main.c", worth(0)),
        ("careful/backup/main.c", worth(25)),
        ("numbered/lab-v2/main.c", worth(100)),
        ("numbered/Work Log/main.c", worth(0)),
        ("finished/final version/main.c", worth(100)),
        ("finished/version 1/main.c", worth(0)),
        ("twins/a/main.c", worth(100)),
        ("twins/b/main.c", worth(100)),
        ("upper/main.c", worth(100)),
        ("upper/monday/main.c", worth(0)),
        ("rivals/a/main.c", worth(100)),
        ("rivals/b/main.c", worth(0)),
        ("headers/a/main.c", includes.clone()),
        ("headers/a/work.h", worth(0)),
        ("headers/b/main.c", includes),
        ("headers/b/work.h", worth(100)),
        ("twice.zip", replaced(twice, b"mai#", b"main")),
    ]);
    assert_marks(
        &desk,
        &[
            ("careful", "100"),
            ("numbered", "100"),
            ("finished", "100"),
            ("twins", "100"),
            ("upper", "100"),
            ("rivals", "rejected"),
            ("headers", "rejected"),
            ("twice", "rejected"),
        ],
    );
    assert_eq!(desk.result("out", "careful").get("review"), None);
    assert_tells(&desk, "upper", "review", "monday/main.c");
    assert_tells(&desk, "rivals", "note", "a/main.c, b/main.c");
    assert_tells(&desk, "twice", "note", "two different main.c");
}

#[test]
fn with_no_file_prescribed_a_project_keeps_its_folders_and_loses_its_old_copies() {
    let desk = classroom();
    desk.write("double/problem.toml", "format = 1\n");
    let module = String::from_utf8(worth(100)).unwrap().replace("main", "work");
    write_all(
        &desk,
        "class",
        &[
            (
                "ada/lab/src/main.c",
                b"#include \"../include/work.h\"\nint main(void) { work(); }\n".into(),
            ),
            ("ada/lab/include/work.h", b"int work(void);\n".into()),
            ("ada/lab/history/work.c", module.into()),
            ("ada/lab/old/main.c", worth(0)),
            ("bo/solution.c.txt", worth(75)),
            ("cy.c", worth(50)),
        ],
    );
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &[("ada", "100"), ("bo", "75"), ("cy.c", "50")]);
}

fn assert_rejected(hand_ins: &[(&str, Vec<u8>, &str)]) -> Desk {
    let desk = classroom();
    desk.write("class/honest/main.c", worth(100));
    let mut expected = vec![("honest", "100")];
    for (name, bytes, _) in hand_ins {
        desk.write(&format!("class/{name}"), bytes);
        expected.push((name.split(['.', '/']).next().unwrap(), "rejected"));
    }
    let before = contents(&desk, "");
    desk.run(GRADE).exits(0);
    assert_marks(&desk, &expected);
    for ((id, _), (.., cause)) in expected[1..].iter().zip(hand_ins) {
        assert_tells(&desk, id, "note", cause);
    }
    let mut after = contents(&desk, "");
    after.retain(|name, _| !name.starts_with("out/"));
    assert!(after == before, "something was written outside the output folder");
    desk
}

#[test]
fn an_unusable_hand_in_is_told_the_cause_and_the_rest_are_graded() {
    let nothing: [(&str, &str); 0] = [];
    assert_rejected(&[
        ("rar.zip", b"Rar!\x1a\x07\x01\x00rest".into(), "RAR"),
        ("seven.7z", b"7z\xbc\xaf\x27\x1c".into(), "7z"),
        ("empty.zip", zip(&nothing), "empty"),
        ("blank.zip", Vec::new(), "0 bytes"),
        ("renamed.zip", worth(100), "not an archive"),
        ("locked.zip", patched(zipped(100), FLAGS, &[1]), "encrypted"),
        ("exotic.zip", patched(zipped(100), METHOD, &[98]), "usual settings"),
        ("cut.zip", zipped(100)[..60].into(), "damaged"),
        ("essay/main.docx", b"PK".into(), "main.c is missing; the nearest match is main.docx"),
        ("notes/readme.txt", b"hello".into(), "main.c is missing; the hand-in holds readme.txt"),
    ]);
}

#[test]
fn a_hand_in_that_reaches_outside_is_rejected() {
    let with = |name: &str| zip(&[("main.c", worth(100)), (name, b"x".into())]);
    let mut linking = zip::ZipWriter::new(Cursor::new(Vec::new()));
    linking.add_symlink("main.c", "../honest/main.c", SimpleFileOptions::default()).unwrap();
    let tar_with = |name, kind, bytes: &[u8]| {
        tar(&[("main.c", tar::EntryType::Regular, worth(100)), (name, kind, bytes.into())])
    };
    let scratch = Desk::new();
    let absolute = scratch.path("escaped.txt").display().to_string();
    let desk = assert_rejected(&[
        ("up.zip", with("../escaped.txt"), "../escaped.txt leads outside"),
        ("back.zip", with("a\\..\\..\\escaped.txt"), "leads outside"),
        ("absolute.zip", with(&absolute), "absolute path"),
        ("drive.zip", with("C:\\escaped.txt"), "absolute path"),
        ("link.zip", linking.finish().unwrap().into_inner(), "is a link to ../honest/main.c"),
        ("tarup.tar", tar_with("../escaped.txt", tar::EntryType::Regular, b"x"), "leads outside"),
        ("soft.tar", tar_with("key", tar::EntryType::Symlink, b"../../double"), "is a link"),
        ("hard.tar", tar_with("key", tar::EntryType::Link, b"../honest/main.c"), "is a link"),
    ]);
    assert!(!scratch.path("escaped.txt").exists());

    desk.write("class/borrower/notes.txt", "");
    symlink("../honest/main.c", desk.path("class/borrower/main.c")).unwrap();
    desk.run(GRADE).exits(0);
    assert_eq!(desk.result("out", "borrower")["status"], "rejected");
}

#[test]
fn a_hand_in_beyond_a_limit_is_rejected_without_being_unpacked() {
    let padded = zip(&[("main.c", worth(100)), ("zeros.bin", vec![0; 1000])]);
    let many: Vec<_> =
        (0..10_001).map(|number| (format!("{number}.c"), tar::EntryType::Regular)).collect();
    let many: Vec<_> = many.iter().map(|(name, kind)| (name.as_str(), *kind, Vec::new())).collect();
    let mut endless = tar::Header::new_gnu();
    endless.set_path("zeros.bin").unwrap();
    endless.set_size(3 << 30);
    endless.set_cksum();
    assert_rejected(&[
        ("bomb.zip", patched(padded, UNPACKED_SIZE, &(3_u32 << 30).to_le_bytes()), "512 MiB"),
        ("tarbomb.tgz", gzip(endless.as_bytes()), "512 MiB"),
        ("liar.zip", patched(zipped(100), UNPACKED_SIZE, &9_u32.to_le_bytes()), "damaged"),
        ("many.tar", tar(&many), "10000 files"),
        ("onion.zip", (0..5).fold(zipped(100), |inner, _| zip(&[("in.zip", inner)])), "nested"),
        ("long/main.c", vec![b' '; 5 << 20], "4 MiB"),
    ]);
}

#[test]
fn testing_a_whole_kit_takes_only_the_students_work() {
    let desk = classroom();
    write_all(
        &desk,
        ".",
        &[
            ("mine.c", worth(100)),
            ("double/submissions/wrong/main.c", worth(0)),
            ("target/CACHEDIR.TAG", Vec::new()),
            ("target/main.c", worth(0)),
            ("lab.zip", zipped(0)),
        ],
    );
    symlink(desk.temporary(), desk.path("scratch")).unwrap();
    assert_eq!(desk.run("test double . --format json").exits(0).result()["score"], 100);
}
