//! `<assignment>_<username>_attempt_<time>_<file name>`, with a receipt for each attempt.

use std::collections::{HashMap, HashSet};

use jiff::civil::DateTime;

use super::{Uploads, as_uploaded, extract, student};
use crate::intake::tree::Node;
use crate::model::{Lms, MIB, Receipt};

struct Name {
    /// The assignment and the username, either of which may hold `_`.
    owner: String,
    time: DateTime,
    /// None for the receipt.
    file: Option<String>,
}

fn parse(entry: &str) -> Option<Name> {
    const STAMP: &str = "2026-02-09-21-14-05";
    entry.match_indices("_attempt_").find_map(|(start, marker)| {
        let (stamp, rest) = entry[start + marker.len()..].split_at_checked(STAMP.len())?;
        let time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", stamp).ok()?;
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?.to_owned()) };
        Some(Name { owner: entry[..start].to_owned(), time, file })
    })
}

/// What the receipts say. Students write part of each, so only what fits the names is believed.
#[derive(Default)]
struct Receipts {
    /// The full name and the username, by owner.
    people: HashMap<String, (String, String)>,
    /// The name that the student gave a file, by the entry's name.
    originals: HashMap<String, String>,
}

impl Receipts {
    fn read(&mut self, owner: &str, entry: &str, text: &str) {
        let person = text.lines().find(|line| !line.trim().is_empty()).and_then(|line| {
            let (name, username) =
                line.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
            owner.ends_with(&format!("_{username}")).then(|| (name.to_owned(), username.to_owned()))
        });
        self.people.extend(person.map(|person| (owner.to_owned(), person)));
        let prefix = entry.trim_end_matches(".txt");
        for (line, next) in text.lines().zip(text.lines().skip(1)) {
            let original = line.trim().strip_prefix("Original filename:");
            let stored = next.trim().strip_prefix("Filename:").map(str::trim);
            if let (Some(original), Some(stored)) =
                (original, stored.filter(|s| s.starts_with(prefix)))
            {
                self.originals.insert(stored.to_owned(), original.trim().to_owned());
            }
        }
    }

    /// Without a receipt, the others' receipts show where the assignment's title ends.
    fn username<'a>(&'a self, owner: &'a str) -> &'a str {
        if let Some((_, username)) = self.people.get(owner) {
            return username;
        }
        let titles = self.people.iter().filter_map(|(owner, (_, user))| owner.strip_suffix(user));
        let after_title =
            titles.filter_map(|title| owner.strip_prefix(title)).min_by_key(|rest| rest.len());
        after_title.unwrap_or_else(|| owner.rsplit('_').next().unwrap_or(owner))
    }
}

pub fn take(nodes: &mut Vec<Node>, uploads: &mut Uploads) {
    let entries = extract(nodes, |node| parse(&node.name));
    let mut receipts = Receipts::default();
    for (name, node) in entries.iter().filter(|(name, _)| name.file.is_none()) {
        match node.text(MIB) {
            Ok(Some(text)) => receipts.read(
                &name.owner,
                &node.name,
                &text.replace("\r\n", "\n").replace('\r', "\n"),
            ),
            _ => uploads.leftovers.push(format!("{}: a receipt that cannot be read", node.name)),
        }
    }
    let uploaded = entries.iter().filter(|(name, _)| name.file.is_some());
    let has_files: HashSet<_> = uploaded.map(|(name, _)| (&name.owner, &name.time)).collect();
    for (Name { owner, time, file }, node) in &entries {
        let name = receipts.people.get(owner).map(|(name, _)| name.as_str());
        let student = student(Some(receipts.username(owner)), name);
        let receipt = Receipt { time: Some(*time), ..Receipt::default() };
        let attempt = uploads.attempt((Lms::Blackboard, owner), student, receipt, 0);
        if let Some(file) = file {
            attempt
                .nodes
                .push(as_uploaded(node, receipts.originals.get(&node.name).unwrap_or(file)));
        } else if !has_files.contains(&(owner, time)) {
            // The receipt holds whatever was typed into the submission field.
            attempt.typed.push(node.renamed("receipt.txt"));
        }
    }
}
