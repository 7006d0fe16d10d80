//! `<name>_<participant>_assignsubmission_<plugin>`, as a folder or before each file's name.

use anyhow::Result;

use super::{Uploads, contents, extract, student};
use crate::intake::tree::Node;
use crate::model::{Lms, Receipt};

struct Name {
    /// All that comes before `_assignsubmission_`.
    owner: String,
    file: Option<String>,
    /// Some other plugin made it than the one for files, such as online text.
    is_typed: bool,
}

fn parse(entry: &str) -> Option<Name> {
    let (owner, rest) = entry.split_once("_assignsubmission_")?;
    let file = rest.split_once('_').map(|(_plugin, file)| file).filter(|file| !file.is_empty());
    Some(Name {
        owner: owner.to_owned(),
        file: file.map(str::to_owned),
        is_typed: !rest.starts_with("file"),
    })
}

pub fn take(nodes: &mut Vec<Node>, uploads: &mut Uploads) -> Result<()> {
    for (Name { owner, file, is_typed }, node) in extract(nodes, |node| parse(&node.name)) {
        // The default group has no number.
        let (name, number) = match owner.rsplit_once('_') {
            Some((name, number)) if number.parse::<u64>().is_ok() => (name, Some(number)),
            _ => (owner.as_str(), None),
        };
        // Moodle 4.1 dropped the final underscore.
        let end = if node.name.ends_with('_') || file.is_some() { "_" } else { "" };
        let receipt = Receipt {
            feedback_entry: number
                .map(|_| format!("{owner}_assignsubmission_file{end}/feedback.html")),
            ..Receipt::default()
        };
        let attempt =
            uploads.attempt((Lms::Moodle, &owner), student(number, Some(name)), receipt, 0);
        let files = contents(&node, file.as_deref())?;
        attempt.typed.extend(files.iter().filter(|_| is_typed).cloned());
        attempt.nodes.extend(files);
    }
    Ok(())
}
