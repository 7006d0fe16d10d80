//! What editors, compilers and operating systems leave in a student's folder.

use super::names;
use super::tree::Node;
use crate::file_kinds::is_hidden_or_junk;
use crate::text::is_among;

/// A folder that `grade` wrote, or had just begun to.
pub fn is_our_output(folder: &Node) -> bool {
    folder.holds(".casegrade") || folder.holds(".casegrade-lock")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderKind {
    Ordinary,
    /// Never holds the student's work, and is not looked into.
    Tool,
    /// Build products or a problem's cases: used only where the program is nowhere else.
    Generated,
    /// Named like a place for earlier versions.
    History,
}

pub fn folder_kind(path: &str, folder: &Node) -> FolderKind {
    const MARKERS: [&str; 4] = ["CMakeCache.txt", "pyvenv.cfg", "problem.toml", "problem.yaml"];
    // `src/bin` and a Java package called `build` are source.
    let is_in_source = names::parts(names::folder(path)).any(|part| part == "src");
    if is_tool_folder(&folder.name)
        || is_our_output(folder)
        || folder.holds("CACHEDIR.TAG")
        || is_kits_cases(path, folder)
    {
        FolderKind::Tool
    } else if (is_build_folder(&folder.name) && !is_in_source)
        || MARKERS.iter().any(|marker| folder.holds(marker))
    {
        FolderKind::Generated
    } else if suggests_old_version(&folder.name) {
        FolderKind::History
    } else {
        FolderKind::Ordinary
    }
}

/// `cases/lab` in an unpacked kit. Its folders have the exercises' names, and hold no one's work.
fn is_kits_cases(path: &str, folder: &Node) -> bool {
    folder.holds("assignment.toml") && names::base(names::folder(path)) == "cases"
}

pub fn is_tool_folder(name: &str) -> bool {
    const NAMES: &str = "node_modules site-packages cmakefiles deriveddata \
        ipch nbproject $recycle.bin";
    const ENDINGS: &str = "dsym xcodeproj xcworkspace tlog egg-info";
    is_hidden_or_junk(name)
        || is_among(NAMES, &name.to_lowercase())
        || is_among(ENDINGS, &names::extension(name))
}

pub fn is_build_folder(name: &str) -> bool {
    const NAMES: &str = "build bin obj out debug release x64 x86 arm64 target dist venv";
    let name = name.to_lowercase();
    is_among(NAMES, &name) || name.starts_with("cmake-build-")
}

pub fn is_in_tool_folder(entry: &str) -> bool {
    names::entry_path(entry).parts.iter().rev().skip(1).any(|folder| is_tool_folder(folder))
}

pub fn is_in_build_folder(entry: &str) -> bool {
    names::entry_path(entry).parts.iter().rev().skip(1).any(|folder| is_build_folder(folder))
}

/// The folders beside a problem file that are the problem's, not the student's.
pub fn belongs_to_problem(name: &str) -> bool {
    matches!(name, "sample" | "secret" | "submissions" | "include" | "data")
}

pub fn suggests_old_version(name: &str) -> bool {
    let words = names::words(name);
    let is_current = words.iter().any(|word| is_among("final current latest", word));
    says_old(name) || (!is_current && words.iter().any(|word| is_old_word(word)))
}

/// `copy` and `v2` leave some doubt; these names do not.
pub fn says_old(name: &str) -> bool {
    let words = names::words(name);
    words.iter().any(|word| is_among("old older bak previous", word))
        || ["histor", "backup", "worklog"].iter().any(|sign| words.concat().contains(sign))
}

pub fn is_old_word(word: &str) -> bool {
    const WORDS: &str = "archive archived attempt bak backup broken checkpoint copy copies \
        draft earlier iteration old older orig original prev previous progress \
        rev revision scratch snapshot starter template unused v ver version \
        wip worklog";
    word.contains("histor")
        || is_among(WORDS, word)
        || word.strip_suffix('s').is_some_and(|one| one != "v" && is_among(WORDS, one))
}

/// Hidden, junk, or an editor's scratch copy.
pub fn is_ignored(name: &str) -> bool {
    is_hidden_or_junk(name) || name.starts_with("tempCodeRunnerFile.") || name.ends_with('~')
}

/// Build products, documents, recordings and answers: nothing that a build or a run needs.
pub fn is_of_no_use(name: &str) -> bool {
    const ENDINGS: &str = "exe o obj pdb ilk idb gch pch class pyc dll so dylib sdf suo lnk ans";
    is_among(ENDINGS, &names::extension(name))
        || is_document(name)
        || name == "a.out"
        || name == "CMakeCache.txt"
}

/// Or a recording.
pub fn is_document(path: &str) -> bool {
    is_among("pdf doc docx odt pages pptx mp4 mov mkv webm avi", &names::extension(path))
}

/// An ELF or Mach-O file. A stale one would make `make` think that there is nothing to do.
pub fn is_executable(bytes: &[u8]) -> bool {
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"]
        .iter()
        .any(|magic| bytes.starts_with(*magic))
}
