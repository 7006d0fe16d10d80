use std::fs;
use std::io::{Cursor, Write};

use super::*;

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tarred(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tarball = tar::Builder::new(Vec::new());
    for (name, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tarball.append_data(&mut header, name, *bytes).unwrap();
    }
    tarball.into_inner().unwrap()
}

fn folder_of(entries: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in entries {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn files_at(path: &std::path::Path) -> Vec<HandedInFile> {
    Attempt::of(Node::at(path).unwrap(), Origin::Uploads).files(&Wanted::default())
}

fn paths(files: &[HandedInFile]) -> Vec<&str> {
    files.iter().map(|file| &*file.path).collect()
}

const WORK: [(&str, &[u8]); 6] = [
    (".DS_Store", b"junk"),
    (".git/HEAD", b"ref: refs/heads/main\n"),
    ("__MACOSX/._main.c", b"junk"),
    ("a.out", b"\x7fELF"),
    ("docs/report.pdf", b"%PDF"),
    ("main.c", b"int main;"),
];

#[test]
fn a_folder_a_zip_and_a_tarball_list_all_but_junk() {
    let archives = folder_of(&[("work.zip", &zipped(&WORK)), ("work.tar", &tarred(&WORK))]);
    let folder = folder_of(&WORK);
    for path in
        [folder.path().into(), archives.path().join("work.zip"), archives.path().join("work.tar")]
    {
        let files = files_at(&path);
        assert_eq!(paths(&files), [".git/HEAD", "a.out", "docs/report.pdf", "main.c"]);
        for file in files {
            let (_, bytes) = WORK.iter().find(|(name, _)| *name == file.path).unwrap();
            assert_eq!(file.size, bytes.len() as u64);
            assert_eq!(std::thread::spawn(move || file.read().unwrap()).join().unwrap(), *bytes);
        }
    }
}

#[test]
fn inner_archives_are_folders_unless_they_cannot_be_opened() {
    let inner = zipped(&[("v1.tar", &tarred(&[("main.c", b"old")]))]);
    let folder = folder_of(&[
        ("cut.zip", &inner[..40]),
        ("empty.zip", &zipped(&[])),
        ("old.zip", &inner),
        ("unsafe.zip", &zipped(&[("../main.c", b"")])),
    ]);
    let files = files_at(folder.path());
    assert_eq!(paths(&files), ["cut.zip", "empty.zip", "old.zip/v1.tar/main.c", "unsafe.zip"]);
    assert_eq!(files[0].read().unwrap(), &inner[..40]);
    assert_eq!(files[2].read().unwrap(), b"old");
}

#[test]
fn the_fifth_archive_within_archives_stays_closed() {
    let nest = (0..6).fold(zipped(&[("main.c", b"")]), |inner, _| zipped(&[("a.zip", &inner)]));
    let folder = folder_of(&[("work.zip", &nest)]);
    assert_eq!(paths(&files_at(&folder.path().join("work.zip"))), ["a.zip/a.zip/a.zip/a.zip"]);
}

#[test]
fn uploads_lose_their_suffix_and_never_share_a_path() {
    let folder = folder_of(&[("file", b"")]);
    let node = Node::at(&folder.path().join("file")).unwrap();
    let names = ["main-1.c", "notes.txt", "notes.txt", "notes (2).txt"];
    let attempt = Attempt {
        nodes: names.map(|name| node.renamed(name)).into(),
        typed: vec![node.renamed("text.html")],
        ..Attempt::default()
    };
    let files = attempt.files(&Wanted { files: vec!["main.c".into()], ..Wanted::default() });
    assert_eq!(
        paths(&files),
        ["main.c", "notes.txt", "notes (3).txt", "notes (2).txt", "text.html"]
    );
}

#[cfg(unix)]
#[test]
fn only_a_link_within_the_hand_in_is_followed() {
    let folder = folder_of(&[("ada/main.c", b"mine"), ("bob/main.c", b"theirs")]);
    let (ada, bob) = (folder.path().join("ada"), folder.path().join("bob"));
    let link = |target: &std::path::Path, name| std::os::unix::fs::symlink(target, ada.join(name));
    link(&bob.join("main.c"), "absolute").unwrap();
    link("../bob".as_ref(), "folder").unwrap();
    link("main.c".as_ref(), "inside").unwrap();
    link("folder/main.c".as_ref(), "through").unwrap();
    let files = files_at(&ada);
    assert_eq!(paths(&files), ["absolute", "folder", "inside", "main.c", "through"]);
    let read: Vec<_> = files.iter().filter_map(|file| file.read().ok()).collect();
    assert_eq!(read, [b"mine", b"mine"]);
}
