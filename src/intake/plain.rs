//! Folders and archives that no LMS named: one entry for each student.

use super::tree::{Content, Node};
use super::{Wanted, clutter, copies, exercise_names, limits, names, source, suffix};

/// Why an entry at the top of a download is nobody's hand-in.
pub fn why_not_a_hand_in(node: &Node, is_beside_lms: bool, wanted: &Wanted) -> Option<String> {
    const SHEETS: [&str; 5] = ["csv", "tsv", "xls", "xlsx", "ods"];
    let is_work = node.is_folder() || node.is_archive() || wanted.is_source(&node.name);
    let reason = match &node.content {
        Content::Unsafe(cause) => return Some(format!("{cause}, so it was not opened")),
        _ if clutter::is_ignored(&node.name) => "a hidden or system file",
        _ if is_work => return None,
        _ if is_beside_lms => "not named like a student's upload",
        _ if SHEETS.contains(&names::extension(&node.name).as_str()) => "a spreadsheet",
        _ if names::stem(&node.name).eq_ignore_ascii_case("readme") => "not a hand-in",
        _ => return None,
    };
    Some(format!("{}: {reason}", node.name))
}

/// The instructor may gather a class from links to folders and archives.
pub fn follow_link(node: Node) -> Node {
    match &node.content {
        Content::Link(_, Some(path)) => {
            Node::at(path).ok().filter(|to| to.is_folder() || to.is_archive()).unwrap_or(node)
        }
        _ => node,
    }
}

/// The entry's name without an archive's extension.
pub fn id(node: &Node) -> &str {
    names::archive_stem(&node.name)
        .filter(|stem| !stem.is_empty() && !node.is_folder())
        .unwrap_or(&node.name)
}

/// What the entries of a folder suggest: one student's project, or several students' work.
pub struct Looks {
    /// It holds `main.cpp`, a Makefile or the like.
    pub is_project: bool,
    /// How many other entries could each be somebody's whole hand-in.
    pub programs: usize,
}

pub fn looks(nodes: &[Node], wanted: &Wanted) -> Looks {
    let is_exercise = |name: &str| {
        exercise_names::is_exercise(name, wanted)
            || suffix::unsuffixed(name, wanted)
                .is_some_and(|it| exercise_names::is_exercise(&it.name, wanted))
    };
    let is_sign = |node: &&Node| match node.is_folder() {
        // Students' folders may be numbered, as the exercises are.
        _ if is_exercise(&node.name) && node.name.contains(char::is_alphabetic) => true,
        true => node.name == "src",
        false => {
            wanted.names(&node.name)
                || source::is_build_file(&node.name)
                || (source::is_called_main(&node.name) && wanted.is_source(&node.name))
        }
    };
    let signs: Vec<_> = nodes.iter().filter(is_sign).collect();
    let mut programs = 0;
    for node in nodes.iter().filter(|node| !clutter::is_ignored(&node.name) && !is_sign(node)) {
        let is_program = if node.is_folder() || node.is_archive() {
            !is_usual_in_a_project(id(node))
        } else if !wanted.is_source(&node.name) || source::is_header(&node.name) {
            false
        } else if signs.is_empty() {
            true
        } else {
            let text = node.text(limits::ONE_SOURCE).unwrap_or_default().unwrap_or_default();
            source::has_entry_point(&text)
                && !signs.iter().any(|sign| copies::is_copy_name(&node.name, &sign.name))
        };
        programs += usize::from(is_program);
    }
    Looks { is_project: !signs.is_empty(), programs }
}

fn is_usual_in_a_project(folder: &str) -> bool {
    const NAMES: &str = "include lib test tests data doc docs cases assets";
    crate::text::is_among(NAMES, &folder.to_lowercase())
        || clutter::is_build_folder(folder)
        || clutter::is_tool_folder(folder)
        || clutter::suggests_old_version(folder)
}
