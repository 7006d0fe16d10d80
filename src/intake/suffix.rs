//! The `-1` or `-<UUID>` that an LMS adds to a name that it has seen before.

use std::sync::LazyLock;

use regex::Regex;

use super::tree::Node;
use super::{Fault, Wanted, exercise_names, limits, names, source};

pub struct Unsuffixed {
    pub name: String,
    /// The suffix cannot be the student's own, as that of `part-1.py` can.
    pub is_certain: bool,
}

pub fn unsuffixed(name: &str, wanted: &Wanted) -> Option<Unsuffixed> {
    static SUFFIXED: LazyLock<Regex> = LazyLock::new(|| {
        let uuid = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";
        Regex::new(&format!(r"^(.+?)-(?:({uuid})|[1-9][0-9]{{0,2}})((?:\.[A-Za-z0-9+]+){{0,2}})$"))
            .expect("the pattern is fixed")
    });
    let is_expected = |name: &str| {
        let mut expected = wanted.files.iter().chain(&wanted.supplied).chain(&wanted.archive);
        expected.any(|file| names::base(file).eq_ignore_ascii_case(name))
            || exercise_names::is_exercise(name, wanted)
    };
    let pieces = SUFFIXED.captures(name).filter(|_| !is_expected(name))?;
    let name = format!("{}{}", &pieces[1], &pieces[3]);
    let is_certain = pieces.get(2).is_some()
        || is_expected(&name)
        || (source::is_called_main(&name) && wanted.is_source(&name))
        || source::is_build_file(&name)
        || names::extension(&name) == "java";
    Some(Unsuffixed { name, is_certain })
}

/// Gives files their names back where the problem or another of the files expects that name.
pub fn remove_all(nodes: &mut [Node], wanted: &Wanted) -> Result<Vec<String>, Fault> {
    const MOST_UPLOADS: usize = 200;
    let plain = |node: &Node| node.blob().and_then(|_| unsuffixed(&node.name, wanted));
    let candidates: Vec<_> = nodes.iter().map(plain).collect();
    if nodes.len() > MOST_UPLOADS || candidates.iter().all(Option::is_none) {
        return Ok(Vec::new());
    }
    let mut repairs = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let Some(Unsuffixed { name, is_certain }) = candidate else { continue };
        let is_contested = nodes.iter().any(|node| node.name == *name)
            || candidates.iter().flatten().filter(|other| other.name == *name).count() > 1;
        if !is_contested
            && (*is_certain || is_referred_to(nodes, &nodes[index].name, name, wanted)?)
        {
            let suffixed = std::mem::replace(&mut nodes[index].name, name.clone());
            repairs.push(format!("removed the LMS's suffix: {suffixed} is {name}"));
        }
    }
    Ok(repairs)
}

/// Whether the problem or the other files use the plain name, and none the suffixed one.
fn is_referred_to(
    nodes: &[Node],
    suffixed: &str,
    plain: &str,
    wanted: &Wanted,
) -> Result<bool, Fault> {
    // Imports and object files go by the stem; headers and data by the whole name.
    let goes_by_stem = wanted.is_source(plain) && !source::is_header(plain);
    let word = if goes_by_stem { names::stem(plain) } else { plain };
    let mut is_used = crate::scan::mentions(&wanted.instructors_text, word);
    for node in nodes.iter().filter(|node| node.name != suffixed && wanted.is_code(&node.name)) {
        let text = node.text(limits::ONE_SOURCE)?.unwrap_or_default();
        if text.contains(suffixed) {
            return Ok(false);
        }
        is_used |= crate::scan::mentions(text.as_bytes(), word);
    }
    Ok(is_used)
}
