use super::{decide_for, file, remarks, strings};
use crate::model::RuleOutcome::{Broken, Met};
use crate::model::{Form, RuleKind, RuleResult, Submission};

fn listing(entries: &[&str]) -> Submission {
    Submission { listing: strings(entries), ..Submission::default() }
}

fn history(submission: &Submission) -> RuleResult {
    decide_for(&RuleKind::WorkHistory(strings(&[".git", "*history*"])), submission)
}

#[test]
fn only_an_archive_that_the_student_named_can_have_the_wrong_name() {
    let decide = |form| {
        let submission = Submission { form, ..Submission::default() };
        decide_for(&RuleKind::ArchiveName("assign7.zip".into()), &submission)
    };
    for form in
        [Form::Folder, Form::Loose, Form::Archive(None), Form::Archive(Some("assign7.zip".into()))]
    {
        assert_eq!(decide(form).outcome, Met);
    }
    assert_eq!(
        remarks(&decide(Form::Archive(Some("Assign7.zip".into())))),
        ["the archive is named Assign7.zip, but must be named assign7.zip"]
    );
}

#[test]
fn a_file_that_had_to_be_renamed_or_is_missing_is_named() {
    let rule = RuleKind::FileNames(strings(&["main.cpp", "README.md"]));
    let submission = Submission {
        files: vec![file("main.cpp", "")],
        misnamed: vec![("Main.cpp".into(), "main.cpp".into())],
        ..listing(&["hw/Main.cpp", "hw/readme.md"])
    };
    assert_eq!(
        remarks(&decide_for(&rule, &submission)),
        [
            "Main.cpp must be named main.cpp",
            "there is no file named README.md; the nearest is readme.md"
        ]
    );
    let renamed_by_lms =
        Submission { files: vec![file("main.cpp", "")], ..listing(&["main-2.cpp", "README.md"]) };
    assert_eq!(decide_for(&rule, &renamed_by_lms).outcome, Met);
}

#[test]
fn a_history_is_a_commit_or_a_file_so_named_or_in_a_folder_so_named() {
    for entry in [
        "hw/.git/objects/3f/a09c",
        "hw/.git/packed-refs",
        "hw/Work History.docx",
        "hw/.history/main_20260101.cpp",
        "hw/HISTORY/monday/main.cpp",
    ] {
        assert_eq!(history(&listing(&["hw/main.cpp", entry])).outcome, Met, "{entry}");
    }
}

#[test]
fn an_empty_history_is_none() {
    let fresh = ["main.cpp", ".git/", ".git/HEAD", ".git/objects/", ".git/hooks/update.sample"];
    assert_eq!(
        remarks(&history(&listing(&fresh))),
        ["there is no work history: .git holds no commit"]
    );
    for entry in
        [".git/", ".git", "history/", "history/.DS_Store", "__MACOSX/._history.txt", ".gitignore"]
    {
        assert_eq!(history(&listing(&["main.cpp", entry])).outcome, Broken, "{entry}");
    }
    let blank =
        Submission { files: vec![file("history.txt", "\r\n")], ..listing(&["hw/history.txt"]) };
    assert_eq!(remarks(&history(&blank)), ["there is no work history: hw/history.txt is empty"]);
    assert_eq!(
        remarks(&history(&listing(&["with-history/", "with-history/main.cpp"]))),
        ["there is no work history: with-history is the folder around the whole hand-in"]
    );
}
