//! Walks a hand-in, opening archives as needed, and lists the files that could be part of the
//! program. Their content is not read yet.

use super::archive::{self, Refusal};
use super::clutter::{self, FolderKind};
use super::limits::{self, Budget};
use super::member::Maker;
use super::tree::{Blob, Content, Node};
use super::{Fault, Origin, Wanted, names};
use crate::model::MIB;
use crate::text;

#[derive(Default)]
pub struct Gathered {
    pub files: Vec<Candidate>,
    pub listing: Vec<String>,
    /// The archives that were opened, outermost first.
    pub archives: Vec<OpenArchive>,
    pub left_out: Vec<String>,
    pub unreadable: Vec<UnreadableArchive>,
}

#[derive(Clone)]
pub struct UnreadableArchive {
    pub path: String,
    pub cause: String,
}

#[derive(Clone)]
pub struct OpenArchive {
    /// The folder that stands for it in the paths.
    pub folder: String,
    /// Where the student chose it.
    pub name: Option<String>,
}

#[derive(Clone)]
pub struct Candidate {
    pub path: String,
    pub blob: Blob,
    /// The folders above it that suggest that it is not the work to be marked, outermost first.
    pub asides: Vec<(String, FolderKind)>,
}

impl Candidate {
    /// How strongly its folders say that it is not the work to be marked. `lab-v2` may well be it.
    pub fn remoteness(&self) -> usize {
        let weight = |(folder, kind): &(String, FolderKind)| {
            if *kind == FolderKind::Generated || clutter::says_old(names::base(folder)) {
                2
            } else {
                1
            }
        };
        self.asides.iter().map(weight).sum()
    }

    pub fn read_source(&self) -> Result<Vec<u8>, Fault> {
        if self.blob.size > limits::ONE_SOURCE {
            let (path, limit) = (&self.path, limits::ONE_SOURCE / MIB);
            return Err(Fault::Theirs(format!(
                "{path} is larger than the limit of {limit} MiB for a source file"
            )));
        }
        self.blob.read(&self.path)
    }

    /// For choosing between files. One that is too large or damaged counts as empty.
    pub fn text(&self) -> Result<String, Fault> {
        match self.read_source() {
            Err(Fault::Theirs(_)) => Ok(String::new()),
            bytes => Ok(text::decode(&bytes?)),
        }
    }
}

/// Where the walk is.
#[derive(Clone, Default)]
struct Position {
    folder: String,
    asides: Vec<(String, FolderKind)>,
    nesting: usize,
    /// How many parts of `folder` lie outside the innermost archive.
    floor: usize,
}

impl Position {
    fn is_generated(&self) -> bool {
        self.asides.iter().any(|(_, kind)| *kind == FolderKind::Generated)
    }

    fn enter(&self, folder: String, kind: FolderKind) -> Self {
        let mut inner = Self { folder, ..self.clone() };
        if kind != FolderKind::Ordinary {
            inner.asides.push((inner.folder.clone(), kind));
        }
        inner
    }
}

struct Walk<'a> {
    wanted: &'a Wanted,
    origin: Origin,
    gathered: Gathered,
    own_work: Budget,
    archives: Budget,
    closed: Vec<(Position, Node)>,
    /// Links within the hand-in: where each is, and the path of its target.
    links: Vec<(Position, String, String)>,
}

pub fn gather(nodes: Vec<Node>, origin: Origin, wanted: &Wanted) -> Result<Gathered, Fault> {
    let mut walk = Walk {
        wanted,
        origin,
        gathered: Gathered::default(),
        own_work: Budget::OWN_WORK,
        archives: Budget::ARCHIVES,
        closed: Vec::new(),
        links: Vec::new(),
    };
    let is_alone = nodes.len() == 1;
    walk.folder(&Position::default(), nodes)?;
    // Each upload is meant to be seen. Other archives are opened only in search of the program.
    let mut must_open = origin != Origin::Folder;
    while !walk.closed.is_empty() && (must_open || !walk.has_program()) {
        for (position, node) in std::mem::take(&mut walk.closed) {
            let is_whole = is_alone && position.folder.is_empty() && position.nesting == 0;
            walk.open(&position, &node, is_whole)?;
        }
        must_open = false;
    }
    Ok(walk.finish())
}

impl Walk<'_> {
    fn has_program(&self) -> bool {
        // Any archive may hold another exercise.
        if self.wanted.is_assignment() {
            return false;
        }
        let mut files = self.gathered.files.iter().filter(|file| file.asides.is_empty());
        match self.wanted.required().next() {
            Some(first) => files.any(|file| super::source::same_language(&file.path, first)),
            None => files.any(|file| self.wanted.is_source(&file.path)),
        }
    }

    fn folder(&mut self, position: &Position, nodes: Vec<Node>) -> Result<(), Fault> {
        let is_problem = nodes.iter().any(|node| node.name == "problem.toml");
        for node in nodes {
            let path = names::join(&position.folder, &node.name);
            let size = node.blob().map_or(0, |blob| blob.size);
            if position.is_generated() {
                self.archives.spend(&path, 0)?;
            } else {
                self.own_work.spend(&path, size)?;
            }
            self.gathered.listing.push(listed(&path, &node));
            if !node.is_folder() {
                self.leaf(position, path, node)?;
            } else if is_problem && clutter::belongs_to_problem(&node.name) {
                self.gathered.left_out.push(format!("{path}/"));
            } else {
                self.subfolder(position, path, &node)?;
            }
        }
        Ok(())
    }

    fn subfolder(&mut self, position: &Position, path: String, node: &Node) -> Result<(), Fault> {
        let kind = clutter::folder_kind(&path, node);
        if kind == FolderKind::Tool || node.name.len() > limits::NAME_BYTES {
            sample(&path, node, &[64, 4, 4], &mut self.gathered.listing);
            self.gathered.left_out.push(format!("{path}/"));
            return Ok(());
        }
        if names::parts(&path).count() > limits::DEPTH {
            return Err(Fault::Theirs(format!("{path} lies too many folders deep")));
        }
        self.folder(&position.enter(path, kind), node.children()?)
    }

    fn leaf(&mut self, position: &Position, path: String, node: Node) -> Result<(), Fault> {
        let is_clutter = node.name.len() > limits::NAME_BYTES
            || path.len() > limits::PATH_BYTES
            || (!self.wanted.names(&node.name)
                && (clutter::is_ignored(&node.name) || clutter::is_of_no_use(&node.name)));
        match &node.content {
            Content::Unsafe(cause) => return Err(Fault::Theirs(cause.clone())),
            Content::Link(target, on_disk) if !clutter::is_ignored(&node.name) => {
                // In one's own folder, a link to a tool or to the cases is no offence.
                let is_own =
                    on_disk.is_some() && !self.wanted.strict && !self.wanted.is_code(&path);
                match names::link_target(&position.folder, position.floor, target) {
                    Some(target) => self.links.push((position.clone(), path, target)),
                    None if is_own || position.is_generated() => self.gathered.left_out.push(path),
                    None => {
                        return Err(Fault::Theirs(format!(
                            "{path} is a link to {target}, which is outside the hand-in"
                        )));
                    }
                }
            }
            _ if is_clutter => self.gathered.left_out.push(path),
            Content::Twice if self.wanted.is_code(&path) && position.asides.is_empty() => {
                return Err(Fault::Theirs(format!("the archive holds two different {path}")));
            }
            _ if node.is_archive() && !self.wanted.names(&node.name) => {
                self.closed.push((position.clone(), node));
            }
            Content::File(blob) => {
                let asides = position.asides.clone();
                self.gathered.files.push(Candidate { path, blob: blob.clone(), asides });
            }
            _ => self.gathered.left_out.push(path),
        }
        Ok(())
    }

    /// An archive that is the whole hand-in adds nothing to the paths.
    fn open(&mut self, position: &Position, node: &Node, is_whole: bool) -> Result<(), Fault> {
        let Some(blob) = node.blob() else { return Ok(()) };
        let path = names::join(&position.folder, &node.name);
        if position.nesting == limits::NESTING {
            return Err(Fault::Theirs(format!(
                "archives are nested deeper than the limit of {} (reached at {path})",
                limits::NESTING
            )));
        }
        self.archives.spend(&path, blob.size)?;
        let nodes = match archive::open(&path, blob, Maker::Student, &mut self.archives) {
            Ok(tree) => tree.nodes(),
            Err(Refusal::Unreadable(Fault::Theirs(cause))) => {
                self.gathered.unreadable.push(UnreadableArchive { path, cause });
                return Ok(());
            }
            Err(refusal) => return Err(refusal.into()),
        };
        if nodes.is_empty() {
            let cause = format!("{path} is an empty archive");
            self.gathered.unreadable.push(UnreadableArchive { path: path.clone(), cause });
        }
        let stem = names::archive_stem(&node.name).unwrap_or_default();
        let is_old = !is_whole && clutter::suggests_old_version(stem);
        let kind = if is_old { FolderKind::History } else { FolderKind::Ordinary };
        let mut inner = position.enter(if is_whole { String::new() } else { path }, kind);
        inner.nesting += 1;
        inner.floor = names::parts(&inner.folder).count();
        let name = (!is_whole || self.origin != Origin::Labelled).then(|| node.name.clone());
        self.gathered.archives.push(OpenArchive { folder: inner.folder.clone(), name });
        if is_whole {
            self.gathered.listing.clear();
        }
        self.folder(&inner, nodes)
    }

    fn finish(mut self) -> Gathered {
        for (position, path, target) in self.links {
            match self.gathered.files.iter().find(|file| file.path == target) {
                Some(Candidate { blob, .. }) => {
                    let link = Candidate { path, blob: blob.clone(), asides: position.asides };
                    self.gathered.files.push(link);
                }
                None => self.gathered.left_out.push(path),
            }
        }
        let closed = self.closed.iter().map(|(at, node)| names::join(&at.folder, &node.name));
        self.gathered.left_out.extend(closed);
        self.gathered
    }
}

fn listed(path: &str, node: &Node) -> String {
    if node.is_folder() { format!("{path}/") } else { path.to_owned() }
}

/// Lists the first few entries at each level: enough to tell a used `.git` from a new one.
fn sample(path: &str, folder: &Node, widths: &[usize], listing: &mut Vec<String>) {
    let Some((width, deeper)) = widths.split_first() else { return };
    for child in folder.children().unwrap_or_default().iter().take(*width) {
        let path = names::join(path, &child.name);
        listing.push(listed(&path, child));
        sample(&path, child, deeper, listing);
    }
}
