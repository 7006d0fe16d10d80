//! From the paths that the instructor names to one entry for each student.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::archive;
use super::limits::Budget;
use super::lms::{self, Uploader, Uploads};
use super::member::Maker;
use super::tree::{Content, Node, Place, Tree};
use super::{Attempt, Class, Course, Entry, Fault, Ids, Origin, Wanted, clutter, names, plain};
use crate::model::Student;
use crate::text;

#[derive(Default)]
struct Download {
    uploads: Uploads,
    /// Hand-ins that are known by their entry's name alone.
    named: Vec<Node>,
}

/// What a path seems to be.
enum Shape {
    Download(Download),
    HandIn,
    /// A class with these entries, or one student's work in several parts.
    Unsure {
        entries: Vec<Node>,
        has_several: bool,
    },
}

/// Lists a class. No hand-in is unpacked yet.
pub fn read_class(paths: &[PathBuf], course: &Course) -> Result<Class> {
    let wanted = course.wanted;
    let mut shapes = Vec::new();
    for path in paths {
        let given = Node::at(path)?;
        let shape = shape(&given, paths.len() == 1, course)
            .with_context(|| format!("cannot read the submissions in {}", path.display()))?;
        let is_nameless = paths.len() > 1 && is_prescribed(&given.name, wanted);
        shapes.push((if is_nameless { with_folder(path, given) } else { given }, shape));
    }
    // A path that could be either is read as most of the others are: `class late` names two
    // classes, and `class/*` names students.
    let is_class = |shape: &Shape| {
        matches!(shape, Shape::Download(_) | Shape::Unsure { has_several: true, .. })
    };
    let classes = shapes.iter().filter(|(_, shape)| is_class(shape)).count();
    let are_classes = paths.len() == 1 || 2 * classes >= paths.len();
    let (mut downloads, mut singles) = (Vec::new(), Vec::new());
    for (given, shape) in shapes {
        match shape {
            Shape::Download(download) => downloads.push(download),
            Shape::Unsure { entries, .. } if are_classes => {
                downloads.push(sort_out(entries, course)?)
            }
            _ => singles.push(given),
        }
    }
    downloads.push(sort_out(singles, course)?);
    let class = assemble(downloads, wanted);
    let shown = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    let passed_over: String =
        class.leftovers.iter().take(5).map(|why| format!("\n  {why}")).collect();
    ensure!(!class.entries.is_empty(), "no submissions in {shown}{passed_over}");
    Ok(class)
}

/// A name that the problem asks for tells nothing about whose file it is.
fn is_prescribed(name: &str, wanted: &Wanted) -> bool {
    wanted.names(name) || wanted.archive.as_deref() == Some(name)
}

/// `ada/main.cpp` as a folder `ada` with that one file.
fn with_folder(path: &Path, given: Node) -> Node {
    let Some(Ok(folder)) = path.parent().map(Node::at) else { return given };
    let mut tree = Tree::default();
    tree.insert(&given.name, given.content);
    Node { name: folder.name, content: Content::Folder(tree) }
}

fn shape(given: &Node, is_only: bool, course: &Course) -> Result<Shape> {
    let wanted = course.wanted;
    let says_class = |name: &str| name.to_lowercase().contains("submissions");
    if !given.is_folder() && !given.is_archive() {
        return Ok(Shape::HandIn);
    }
    let top = match entries(given) {
        // One student's broken archive among many must not stop the rest.
        Err(_) if !is_only && given.is_archive() && !says_class(&given.name) => {
            return Ok(Shape::HandIn);
        }
        top => top?,
    };
    let (wrappers, inner) = unwrapped(top.clone());
    // An LMS's names are sure signs, however deep the download lies.
    for level in [&top].into_iter().chain(&inner) {
        let download = sort_out(level.clone(), course)?;
        if !download.uploads.students.is_empty() {
            return Ok(Shape::Download(download));
        }
    }
    if let Some(depth) = wrappers.iter().rposition(|name| says_class(name)) {
        return Ok(Shape::Download(sort_out(inner[depth].clone(), course)?));
    }
    // Zipping a folder puts that folder around its entries.
    let innermost = inner.last().filter(|_| given.is_archive()).unwrap_or(&top);
    let plain::Looks { is_project, programs } = plain::looks(innermost, wanted);
    let has_several = programs > 1;
    Ok(if is_prescribed(&given.name, wanted) && programs <= 2 {
        Shape::HandIn
    } else if says_class(&given.name) || (is_only && top.is_empty()) {
        Shape::Download(sort_out(if has_several { innermost.clone() } else { top }, course)?)
    } else if !has_several && (given.is_archive() || (is_project && programs == 0)) {
        Shape::HandIn
    } else {
        Shape::Unsure { entries: innermost.clone(), has_several }
    })
}

/// The entries of a folder or an archive, without those that are casegrade's own.
fn entries(node: &Node) -> Result<Vec<Node>> {
    let mut nodes = match node.blob() {
        Some(blob) => archive::open(&node.name, blob, Maker::Lms, &mut { Budget::DOWNLOAD })
            .map_err(|refusal| Fault::from(refusal).into_error())?
            .nodes(),
        None => node.children()?,
    };
    nodes.retain(|node| node.name != "expected.toml" && !clutter::is_our_output(node));
    Ok(nodes.into_iter().map(plain::follow_link).collect())
}

/// Goes down while there is just one way down. Returns each wrapper's name and its entries.
fn unwrapped(mut nodes: Vec<Node>) -> (Vec<String>, Vec<Vec<Node>>) {
    const MOST_WRAPPERS: usize = 4;
    let (mut wrappers, mut levels) = (Vec::new(), Vec::new());
    while wrappers.len() < MOST_WRAPPERS {
        nodes.retain(|node| !clutter::is_ignored(&node.name));
        let [only] = &nodes[..] else { break };
        // Listing a zip on disk costs little. Any other archive would have to be unpacked.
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

fn sort_out(mut nodes: Vec<Node>, course: &Course) -> Result<Download> {
    let is_no_upload = |node: &mut Node| {
        clutter::is_ignored(&node.name) || matches!(node.content, Content::Unsafe(_))
    };
    let strays: Vec<_> = nodes.extract_if(.., is_no_upload).collect();
    let mut uploads = lms::recognise(&mut nodes, course)?;
    let mut named = Vec::new();
    for node in nodes.into_iter().chain(strays) {
        match plain::why_not_a_hand_in(&node, !uploads.students.is_empty(), course.wanted) {
            Some(reason) => uploads.leftovers.push(reason),
            None => named.push(node),
        }
    }
    Ok(Download { uploads, named })
}

fn assemble(downloads: Vec<Download>, wanted: &Wanted) -> Class {
    let (mut uploads, mut named) = (Uploads::default(), Vec::new());
    for download in downloads {
        uploads.absorb(download.uploads);
        named.extend(download.named);
    }
    let clones = named.iter().filter(|node| node.holds(".git")).count();
    let format = match uploads.students.keys().next() {
        Some((lms, _)) => lms.name(),
        None if clones * 2 > named.len() => "git clones",
        None => "plain folder",
    };
    let mut ids = Ids::default();
    let mut entries: Vec<_> =
        uploads.students.into_values().map(|uploader| lms_entry(uploader, &mut ids)).collect();
    // Beside the folder `ada`, the archive keeps its whole name, `ada.zip`.
    named.sort_by_key(Node::is_archive);
    for node in named {
        let origin =
            if is_prescribed(&node.name, wanted) { Origin::Uploads } else { Origin::Labelled };
        let wish = plain::id(&node);
        let id = ids.claim(if ids.is_taken(wish) { &node.name } else { wish });
        entries.push(Entry { id, student: None, attempts: vec![Attempt::of(node, origin)] });
    }
    entries.sort_by(|left, right| text::natural_order(&left.id, &right.id));
    Class { format, entries, leftovers: uploads.leftovers.iter().map(text::printable).collect() }
}

fn lms_entry(mut uploader: Uploader, ids: &mut Ids) -> Entry {
    uploader.sort();
    let Student { id, name, email, .. } = &uploader.student;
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
