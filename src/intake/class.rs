//! From the paths that the instructor names to one entry for each student.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::archive::{self, Maker};
use super::limits::Budget;
use super::lms::{self, Uploader, Uploads};
use super::tree::{Content, Node, Place};
use super::{Attempt, Class, Entry, Fault, Ids, Origin, Wanted, clutter, names, plain};
use crate::model::Student;
use crate::text;

#[derive(Default)]
struct Download {
    uploads: Uploads,
    /// Hand-ins that are known by their entry's name alone.
    named: Vec<(Node, Origin)>,
}

/// Lists a class. No hand-in is unpacked yet.
pub fn read_class(paths: &[PathBuf], wanted: &Wanted) -> Result<Class> {
    let mut all = Download::default();
    for path in paths {
        let download = read_download(path, paths.len() == 1, wanted)?;
        all.uploads.absorb(download.uploads);
        all.named.extend(download.named);
    }
    let class = assemble(all);
    let shown = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    let passed_over = class.leftovers.iter().take(5).map(|why| format!("\n  {why}"));
    ensure!(
        !class.entries.is_empty(),
        "no submissions in {shown}{}",
        passed_over.collect::<String>()
    );
    Ok(class)
}

fn read_download(path: &Path, is_only: bool, wanted: &Wanted) -> Result<Download> {
    let given = Node::at(path)?;
    let alone = |origin| Download { named: vec![(given.clone(), origin)], ..Download::default() };
    if !given.is_folder() && !given.is_archive() {
        return sort_out(vec![given], wanted);
    }
    let top = entries(&given).with_context(|| format!("cannot read {}", path.display()))?;
    let (wrappers, inner) = unwrapped(top.clone());
    // An LMS's names are sure signs, however deep the download lies.
    for level in [&top].into_iter().chain(&inner) {
        let download = sort_out(level.clone(), wanted)?;
        if !download.uploads.students.is_empty() {
            return Ok(download);
        }
    }
    let says_class = |name: &str| name.to_lowercase().contains("submissions");
    let innermost = inner.last().unwrap_or(&top);
    let class = match wrappers.iter().rposition(|name| says_class(name)) {
        Some(depth) => &inner[depth],
        None if top.is_empty() => &top,
        None if given.is_folder() => {
            let looks = plain::looks(if is_only { &top } else { innermost }, wanted);
            if looks.is_project
                && looks.programs < if is_only { 1 } else { 2 }
                && !says_class(&given.name)
            {
                return Ok(alone(Origin::Folder));
            }
            &top
        }
        None if wanted.archive.as_ref() == Some(&given.name) => return Ok(alone(Origin::Uploads)),
        None if plain::looks(innermost, wanted).programs > 1 => innermost,
        None if says_class(&given.name) => &top,
        None => return Ok(alone(Origin::Labelled)),
    };
    sort_out(class.clone(), wanted)
}

/// The entries of a folder or an archive, without those that are casegrade's own.
fn entries(node: &Node) -> Result<Vec<Node>> {
    let mut nodes = match node.blob() {
        Some(blob) => archive::open(&node.name, blob, Maker::Lms, &mut { Budget::DOWNLOAD })
            .map_err(|refusal| Fault::from(refusal).into_error())?
            .nodes(),
        None => node.children()?,
    };
    nodes.retain(|node| node.name != "expected.toml" && !node.holds(clutter::OUR_OUTPUT));
    Ok(nodes.into_iter().map(plain::follow_link).collect())
}

/// Goes down while there is just one way down. Returns each wrapper's name and its entries.
fn unwrapped(mut nodes: Vec<Node>) -> (Vec<String>, Vec<Vec<Node>>) {
    const MOST_WRAPPERS: usize = 4;
    let (mut wrappers, mut levels) = (Vec::new(), Vec::new());
    while wrappers.len() < MOST_WRAPPERS {
        nodes.retain(|node| !clutter::is_litter(&node.name));
        let [only] = &nodes[..] else { break };
        // Any other lone archive may be a student's, and is opened under a student's limits.
        let is_download = only.is_archive()
            && matches!(only.blob().map(|blob| &blob.place), Some(Place::Disk(_)))
            && names::extension(&only.name) == "zip";
        let Some(inside) = (only.is_folder() || is_download).then(|| entries(only).ok()).flatten()
        else {
            break;
        };
        wrappers.push(only.name.clone());
        levels.push(inside.clone());
        nodes = inside;
    }
    (wrappers, levels)
}

fn sort_out(mut nodes: Vec<Node>, wanted: &Wanted) -> Result<Download> {
    let is_no_upload = |node: &mut Node| {
        clutter::is_litter(&node.name) || matches!(node.content, Content::Unsafe(_))
    };
    let strays: Vec<_> = nodes.extract_if(.., is_no_upload).collect();
    let mut uploads = lms::recognise(&mut nodes, wanted)?;
    let mut named = Vec::new();
    for node in nodes.into_iter().chain(strays) {
        match plain::why_not_a_hand_in(&node, !uploads.students.is_empty(), wanted) {
            Some(reason) => uploads.leftovers.push(reason),
            None => named.push((node, Origin::Labelled)),
        }
    }
    Ok(Download { uploads, named })
}

fn assemble(Download { uploads, mut named }: Download) -> Class {
    let clones = named.iter().filter(|(node, _)| node.holds(".git")).count();
    let format = match uploads.students.keys().next() {
        Some((lms, _)) => lms.name(),
        None if clones * 2 > named.len() => "git clones",
        None => "plain folder",
    };
    let mut ids = Ids::default();
    let mut entries: Vec<_> =
        uploads.students.into_values().map(|uploader| lms_entry(uploader, &mut ids)).collect();
    // Beside the folder `ada`, the archive keeps its whole name, `ada.zip`.
    named.sort_by_key(|(node, _)| node.is_archive());
    for (node, origin) in named {
        let wish = plain::id(&node);
        let id = ids.claim(if ids.is_taken(wish) { &node.name } else { wish });
        entries.push(Entry { id, student: None, attempts: vec![Attempt::of(node, origin)] });
    }
    entries.sort_by(|left, right| text::natural_order(&left.id, &right.id));
    Class { format, entries, leftovers: uploads.leftovers.iter().map(text::printable).collect() }
}

fn lms_entry(mut uploader: Uploader, ids: &mut Ids) -> Entry {
    uploader.sort();
    let Student { id, name, email } = &uploader.student;
    let wish: Vec<_> =
        [name.as_deref(), id.as_deref().or(email.as_deref())].into_iter().flatten().collect();
    let id = ids.claim(&wish.join("-"));
    let count = uploader.attempts.len();
    let mut attempts: Vec<_> = uploader.attempts.into_iter().map(|(_, attempt)| attempt).collect();
    for (index, attempt) in attempts.iter_mut().enumerate().filter(|_| count > 1) {
        attempt.receipt.attempt = Some((index + 1, count));
    }
    Entry { id, student: Some(uploader.student), attempts }
}
